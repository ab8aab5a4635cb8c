#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Times `diff` of made-up runs with many process groups of the same two members.

Usage: groups.py LOCKSTEP-CLI
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def write_run(folder: Path, n_groups: int, first_name: int) -> Path:
    """Each group runs one all-reduce."""
    names = [str(first_name + i) for i in range(n_groups)]
    events = [{"ph": "X", "cat": "kernel", "name": "nccl", "ts": 100 + 20 * i, "dur": 10,
               "args": {"Collective name": "allreduce", "Process Group Name": name,
                        "In msg nelems": 8, "dtype": "Float"}} for i, name in enumerate(names)]
    groups = [{"pg_name": name, "pg_size": 2, "ranks": [0, 1]} for name in names]
    folder.mkdir()
    for rank in range(2):
        (folder / f"{rank}.json").write_text(json.dumps({
            "distributedInfo": {"rank": rank, "world_size": 2, "pg_config": groups},
            "traceEvents": events}))
    return folder


def main() -> None:
    for n_groups in 400, 4000, 40000:
        with tempfile.TemporaryDirectory() as scratch:
            runs = [write_run(Path(scratch, str(side)), n_groups, side * n_groups)
                    for side in range(2)]
            with subprocess.Popen([sys.argv[1], "diff", *runs], stdout=subprocess.DEVNULL) as cli:
                usage = os.wait4(cli.pid, 0)[2]
            print(f"{n_groups} groups: {usage.ru_utime + usage.ru_stime:.2f} s of processor time, "
                  f"{usage.ru_maxrss // 1024} MB", flush=True)


if __name__ == "__main__":
    main()
