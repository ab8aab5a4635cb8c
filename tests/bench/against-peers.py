#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Times Lockstep and its peers on the same input, and prints the ratios."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Sequence, Union

Command = Sequence[Union[str, Path]]


def measure(command: Command, runs: int) -> float:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def race(title: str, ours: Command, peer: Command, peer_runs: int = 5) -> None:
    our_time, peer_time = measure(ours, 5), measure(peer, peer_runs)
    print(f"{title}: Lockstep {our_time:.3f} s, peer {peer_time:.3f} s, "
          f"peer/Lockstep {peer_time / our_time:.2f}", flush=True)


def race_graphs(build: Path, shapes: Path, dot_diff: Command, scratch: Path) -> None:
    large, changed = shapes / "shape_20000.dot", scratch / "changed.dot"
    for title, share in ("renumbered", "0"), ("renumbered, 4% changed", "0.02"):
        mutate: Command = [build / "tests/mutate", large, share]
        changed.write_bytes(subprocess.check_output(mutate))
        race(f"20,000 nodes, {title}, against gc",
             [build / "src/lockstep-cli", "diff", large, changed], ["gc", large, changed])

    medium = shapes / "shape_5000.dot"
    changed.write_text(medium.read_text().replace('label="Multiply(', 'label="Multiply fused(', 3))
    race("First picture, 3 of 5,000 nodes changed, against dot_diff.py",
         [build / "tests/first-picture", medium, changed, scratch / "first.png"],
         [*dot_diff, medium, changed, "-o", scratch / "peer"], peer_runs=1)


def race_deltas(build: Path, configs: Path, script: Command, scratch: Path) -> None:
    operands = [configs / "gfx942", configs / "gfx950", scratch / "delta.yaml"]
    race("gfx942 to gfx950, against generate_config_deltas.py",
         [build / "src/lockstep-cli", "config-delta", *operands], [*script, *operands])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="the folder of samples")
    parser.add_argument("peers", type=Path, help="holds dot_diff.py and config_management")
    parser.add_argument("--build", type=Path, default=Path("_build"))
    parser.add_argument("--python", default="/usr/bin/python3", help="one that has ruamel.yaml")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        script = args.peers / "config_management/generate_config_deltas.py"
        race_deltas(args.build, args.samples / "rocm/configs/2025-08-develop",
                    [args.python, "-B", script], Path(scratch))
        race_graphs(args.build, args.samples / "graphs/rocroller-synthetic",
                    [args.python, "-B", args.peers / "dot_diff.py"], Path(scratch))


if __name__ == "__main__":
    main()
