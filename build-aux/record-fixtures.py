#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Records the traces in tests/fixtures/h100: one small job, with one known edit each.

Needs a GPU and PyTorch. Usage: record-fixtures.py FOLDER [RUN]
"""

import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch  # type: ignore
from torch.profiler import ProfilerActivity, profile, record_function, schedule  # type: ignore

STEPS = 8


@dataclass(frozen=True)
class Job:
    width: int = 2048
    batch: int = 2048
    pinned: bool = True
    bfloat16: bool = False
    logs_norms: bool = False
    graphed: bool = False
    blocking: bool = False
    pause_s: float = 0


RUNS = {
    "plain": Job(),
    "again": Job(),
    "sync": Job(logs_norms=True),
    "bfloat16": Job(bfloat16=True),
    "pageable": Job(pinned=False),
    "batch": Job(batch=4096),
    "blocking": Job(blocking=True),
    "pause": Job(pause_s=0.008),
    "small": Job(width=256, batch=64),
    "small-graph": Job(width=256, batch=64, graphed=True),
}


def make_step(job: Job) -> Callable[[], None]:
    layers = []
    for _ in range(4):
        layers += [torch.nn.Linear(job.width, job.width), torch.nn.ReLU()]
    model = torch.nn.Sequential(*layers).cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    on_host = torch.randn(job.batch, job.width, pin_memory=job.pinned)
    batch = on_host.cuda()

    def train() -> None:
        optimizer.zero_grad()
        precision = torch.autocast("cuda", torch.bfloat16, job.bfloat16, cache_enabled=False)
        with record_function("forward"), precision:
            loss = model(batch).square().mean()
        loss.backward()
        optimizer.step()

    graph = torch.cuda.CUDAGraph()
    if job.graphed:
        with torch.cuda.stream(torch.cuda.Stream()):
            train()
        with torch.cuda.graph(graph):
            train()

    def step() -> None:
        if job.pause_s:
            with record_function("tokenize"):
                time.sleep(job.pause_s)
        batch.copy_(on_host, non_blocking=True)
        (graph.replay if job.graphed else train)()
        if job.logs_norms:
            with record_function("log_norms"):
                for parameter in model.parameters():
                    parameter.norm().item()

    return step


def record(job: Job, path: Path) -> None:
    step = make_step(job)
    for _ in range(20):
        step()
    torch.cuda.synchronize()
    plan = schedule(wait=1, warmup=2, active=STEPS, repeat=1)
    activities = [ProfilerActivity.CPU, ProfilerActivity.CUDA]
    with profile(activities=activities, schedule=plan, record_shapes=True) as run:
        for _ in range(3 + STEPS):
            step()
            run.step()
    with tempfile.TemporaryDirectory() as folder:
        run.export_chrome_trace(f"{folder}/trace.json")
        trace = json.loads(Path(folder, "trace.json").read_bytes())
    for about_the_machine in ("host_name", "traceName"):
        trace.pop(about_the_machine, None)
    path.write_bytes(lzma.compress(json.dumps(trace).encode()))


def main() -> None:
    folder = Path(sys.argv[1])
    if len(sys.argv) > 2:
        record(RUNS[sys.argv[2]], folder / f"{sys.argv[2]}.json.xz")
        return
    folder.mkdir(parents=True, exist_ok=True)
    for name, job in RUNS.items():
        environment = dict(os.environ, CUDA_LAUNCH_BLOCKING=str(int(job.blocking)))
        subprocess.run([sys.executable, __file__, folder, name], env=environment, check=True)


if __name__ == "__main__":
    main()
