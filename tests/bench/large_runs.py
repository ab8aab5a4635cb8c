"""Runs of many steps, ranks, call paths or groups."""

import gzip
import json
import os
from pathlib import Path
from typing import Any

Event = dict[str, Any]

IDS = ["correlation", "Sequence number"]
MEMBERS = ["Process Group Ranks", "Group size", "Global rank start", "Global rank stride"]


def repeat_trace(sample: Path, path: Path, copies: int) -> None:
    """A real trace's steps again and again. It states no rank, so the file's name decides."""
    events = [event for event in json.load(gzip.open(sample))["traceEvents"]
              if event["ph"] == "X"]
    marks = [event for event in events if event["name"].startswith("ProfilerStep#")
             and event["cat"] == "user_annotation"]
    period = max(mark["ts"] + mark["dur"] for mark in marks) - min(mark["ts"] for mark in marks)
    for event in events:
        event["args"] = {key: value for key, value in event.get("args", {}).items()
                         if key not in MEMBERS}
    with path.open("w") as trace:
        trace.write('{"traceEvents": [')
        for copy in range(copies):
            trace.write("," * (copy > 0) + json.dumps(events)[1:-1])
            for mark in marks:
                mark["name"] = f"ProfilerStep#{int(mark['name'].split('#')[1]) + len(marks)}"
            for event in events:
                event["ts"] = round(event["ts"] + round(period, -3) + 1000, 3)
                for key in IDS:
                    if key in event["args"]:
                        event["args"][key] += 1_000_000
        trace.write("]}")


def link_ranks(digests: Path, folder: Path, n_ranks: int) -> Path:
    """A run whose ranks are the digests of a few, in turn."""
    models = sorted(digests.glob("*.digest"))
    folder.mkdir()
    for rank in range(n_ranks):
        os.link(models[rank % len(models)], folder / f"rank{rank}.json.digest")
    return folder


def write_run(folder: Path, steps: int = 4, paths: int = 100, groups: int = 1) -> Path:
    """Two made-up ranks. In each step, each call path launches a kernel and each group meets."""
    folder.mkdir()
    for rank in range(2):
        events: list[Event] = []

        def add(category: str, name: str, start: int, length: int, arguments: Event) -> None:
            events.append({"ph": "X", "cat": category, "name": name, "pid": 1, "tid": 1,
                           "ts": start, "dur": length, "args": arguments})

        period = 20 * (paths + groups)
        for first in range(period, (steps + 1) * period, period):
            add("user_annotation", f"ProfilerStep#{first // period}", first, period, {})
            for i in range(paths + groups):
                start = first + 20 * i
                launch: Event = {"correlation": start}
                if i < paths:
                    add("python_function", f"model.py({i}): layer{i}", start + 1, 12, {})
                    add("cpu_op", "aten::mm", start + 2, 9, {})
                else:
                    launch |= {"Collective name": "allreduce", "Process Group Name": f"{i}",
                               "Process Group Ranks": "[0, 1]"}
                add("cuda_runtime", "cudaLaunchKernel", start + 3, 2, {"correlation": start})
                add("kernel", "gemm" if i < paths else "ncclDevKernel", start + 8 + rank, 9 - rank,
                    launch)
        (folder / f"rank{rank}.json").write_text(json.dumps(
            {"distributedInfo": {"rank": rank}, "traceEvents": events}))
    return folder
