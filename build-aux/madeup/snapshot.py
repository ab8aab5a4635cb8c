# SPDX-License-Identifier: MIT
"""Makes up a PyTorch memory snapshot of a training loop, for the tests and the benchmark."""

import argparse
import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MIB = 1024 * 1024
WEIGHTS = 100 * MIB
LIBRARY = "/env/lib/python3.12/site-packages/torch/"
Record = dict[str, Any]


@dataclass
class Allocator:
    """As in PyTorch's own snapshots, stacks are lists of their own whose frames are shared."""

    native_depth: int
    shift: int
    entries: list[Record] = field(default_factory=list)
    live: dict[int, Record] = field(default_factory=dict)
    frames: dict[tuple[str, int, str], Record] = field(default_factory=dict)
    time: int = 1_700_000_000_000_000

    def stack(self, operator: str, *calls: tuple[str, int, str]) -> list[Record]:
        native = [("??", 0, f"c10::dispatch_{i}()") for i in range(self.native_depth)]
        python = [(file, line + self.shift, name) for file, line, name in reversed(calls)]
        return [self.frames.setdefault(f, {"name": f[2], "filename": f[0], "line": f[1]})
                for f in [*native, ("??", 0, f"at::_ops::{operator}::call(at::Tensor)"), *python]]

    def note(self, action: str, frames: list[Record], **more: int) -> None:
        self.time += 7
        self.entries.append(
            {"action": action, **more, "stream": 0, "time_us": self.time, "frames": frames})

    def allocate(self, size: int, frames: list[Record]) -> int:
        address = (1 << 40) + len(self.live) * (1 << 30)
        self.note("alloc", list(frames), addr=address, size=size)
        self.live[address] = {"address": address, "size": size + 512, "requested_size": size,
                              "state": "active_allocated", "frames": frames}
        return address

    def free(self, address: int) -> None:
        block = self.live.pop(address)
        frames = list(block["frames"])
        for action in "free_requested", "free_completed":
            self.note(action, frames, addr=address, size=block["requested_size"])


def make(options: argparse.Namespace) -> Record:
    allocator = Allocator(options.native_depth, options.shift)
    module = (LIBRARY + "nn/modules/module.py", 1700, "_call_impl")
    attend = allocator.stack("softmax_int", ("/job/train.py", 20, "main"), module,
                             ("/job/model.py", 39, "attend"),
                             (LIBRARY + "nn/functional.py", 2100, "softmax"))
    update = allocator.stack("mul_Tensor", ("/job/train.py", 22, "main"))
    keep = allocator.stack("clone", ("/job/train.py", 23, "main"), ("/job/train.py", 9, "keep"))
    annotations = []

    allocator.allocate(WEIGHTS, [])
    allocator.entries.clear()
    for _ in range(options.steps):
        blocks = [allocator.allocate(options.size * MIB, attend) for _ in range(options.layers)]
        for address in reversed(blocks):
            allocator.free(address)
        allocator.free(allocator.allocate(MIB // 2, update))
        if options.leak:
            allocator.allocate(options.leak, keep)
        annotations.append({"stage": "END", "name": "Optimizer.step#SGD.step", "device": 0,
                            "time_us": allocator.time + 1})
    if options.oom:
        allocator.note("oom", attend, size=options.oom, device_free=3 * MIB)

    segment = {"device": 0, "address": 1 << 40, "total_size": options.reserved * MIB,
               "blocks": list(allocator.live.values())}
    return {"segments": [segment], "device_traces": [allocator.entries[-options.ring:]],
            "external_annotations": [] if options.unmarked else annotations}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    for name, default, meaning in [
        ("steps", 5, "steps of the loop"), ("layers", 4, "blocks that a step holds at its peak"),
        ("size", 10, "MiB in each of those"), ("reserved", 200, "MiB"),
        ("leak", 0, "bytes that each step keeps"), ("oom", 0, "bytes of a last request that fails"),
        ("shift", 0, "lines added at the top of each file"), ("ring", 0, "entries that are kept"),
        ("native-depth", 2, "C++ frames in a stack"), ("protocol", 4, "of the pickle"),
    ]:
        parser.add_argument(f"--{name}", type=int, default=default, help=meaning)
    parser.add_argument("--unmarked", action="store_true", help="leave out the optimizer's marks")
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    with options.output.open("wb") as file:
        pickle.dump(make(options), file, options.protocol)


if __name__ == "__main__":
    main()
