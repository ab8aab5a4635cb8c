# SPDX-License-Identifier: MIT
"""Writes a job as the PyTorch profiler would on AMD devices, with stacks, shapes and memory."""

import gzip
import json
from pathlib import Path
from typing import Any

from .cluster import MAIN_THREAD, Event
from .job import EPOCH, Recipe, Step, microseconds
from .training import Training


def format_event(event: Event, origin: int) -> str:
    process = 0 if event.category in ("kernel", "gpu_memcpy") else MAIN_THREAD
    duration = f' "dur": {microseconds(event.duration)},' if event.phase == "X" else ""
    return (
        f'  {{\n    "ph": "{event.phase}", "cat": "{event.category}", "name": "{event.name}",'
        f' "pid": {process}, "tid": {event.track},\n'
        f'    "ts": {microseconds(origin + event.start)},{duration}\n    {event.more}\n  }}'
    )


def describe(recipe: Recipe, rank: int) -> dict[str, Any]:
    group = {
        "pg_name": "0", "pg_desc": "dp", "pg_size": recipe.ranks, "ranks": list(range(recipe.ranks))
    }
    return {
        "schemaVersion": 1,
        "deviceProperties": [{"id": 0, "name": "Made-up GPU", "totalGlobalMem": 16 << 30}],
        "distributedInfo": {
            "backend": "nccl", "rank": rank, "world_size": recipe.ranks, "pg_config": [group]
        },
        "record_shapes": 1, "with_stack": 1, "profile_memory": 1,
        "environment": recipe.environment(rank),
    }


def write(folder: Path, recipe: Recipe) -> list[Step]:
    training = Training(recipe)
    steps = training.run()
    for number, rank in enumerate(training.cluster.ranks):
        origin = recipe.clock(number) - EPOCH + 10**9
        head = "".join(f'  "{k}": {json.dumps(v)},\n' for k, v in describe(recipe, number).items())
        events = ",\n".join(format_event(event, origin) for event in rank.events)
        text = (
            f'{{\n{head}  "traceEvents": [\n{events}\n  ],\n'
            f'  "baseTimeNanoseconds": {EPOCH - 10**9}\n}}\n'
        ).encode()
        name = f"worker{number}.pt.trace.json"
        if recipe.gzip:
            (folder / f"{name}.gz").write_bytes(gzip.compress(text, 6, mtime=0))
        else:
            (folder / name).write_bytes(text)
    return steps
