# SPDX-License-Identifier: MIT
"""Writes a job as the PyTorch profiler would on NVIDIA devices."""

import gzip
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .job import EPOCH, Recipe, Step, microseconds

LAUNCH_NS = 4_000


def format_event(category: str, name: str, start: int, duration: int, args: dict[str, Any]) -> str:
    process, thread = (0, 7) if category == "kernel" else (4242, 4242)
    return (
        f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", "pid": {process},'
        f' "tid": {thread},\n    "ts": {microseconds(start)}, "dur": {microseconds(duration)},\n'
        f'    "args": {json.dumps(args)}\n  }}'
    )


def list_events(recipe: Recipe, rank: int, steps: list[Step]) -> Iterator[str]:
    origin = recipe.clock(rank) - EPOCH + 10**9
    correlations = itertools.count(1)

    def launch(name: str, start: int, duration: int, args: dict[str, Any]) -> Iterator[str]:
        link = {"correlation": next(correlations)}
        called = origin + start - LAUNCH_NS
        yield format_event("cuda_runtime", "cudaLaunchKernel", called, 900, link)
        yield format_event("kernel", name, origin + start, duration, link | args)

    for step in steps:
        name = f"ProfilerStep#{step.number}"
        yield format_event("user_annotation", name, origin + step.start, step.end - step.start, {})
        for collective in step.collectives:
            for name, start, duration in collective.kernels(rank, recipe.kernel_names()):
                yield from launch(name, start, duration, {})
            arrival = collective.arrivals[rank]
            arguments = {
                "Collective name": collective.kind.lower(),
                "In msg nelems": collective.size // 4,
                "Out msg nelems": collective.size // 4,
                "dtype": "Float",
                "Process Group Name": "0",
            }
            yield from launch("ncclDevKernel_Generic", arrival, collective.end - arrival, arguments)


def write(folder: Path, recipe: Recipe, steps: list[Step]) -> None:
    group = {
        "pg_name": "0", "pg_desc": "default_pg", "pg_size": recipe.ranks,
        "ranks": list(range(recipe.ranks)),
    }
    for rank in range(recipe.ranks):
        job = {"backend": "nccl", "rank": rank, "world_size": recipe.ranks, "pg_config": [group]}
        events = ",\n".join(list_events(recipe, rank, steps))
        text = (
            f'{{\n  "schemaVersion": 1,\n  "distributedInfo": {json.dumps(job)},\n'
            f'  "traceEvents": [\n{events}\n  ],\n  "baseTimeNanoseconds": {EPOCH}\n}}\n'
        ).encode()
        name = f"worker{rank}.pt.trace.json"
        if recipe.gzip:
            (folder / f"{name}.gz").write_bytes(gzip.compress(text, 6, mtime=0))
        else:
            (folder / name).write_bytes(text)
