#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Adds up the test cases in the logs of build folders. Meson counts whole programs only.

Where there are samples, a test of them that skips has failed, and the exit status is 1.
"""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path

SAMPLES = os.environ.get("LOCKSTEP_SAMPLES", Path(__file__).resolve().parents[2] / "shared/samples")


def judge(program: str, case: str) -> str:
    if "# SKIP" not in case:
        return "passed"
    if Path(SAMPLES).is_dir() and ("sample" in program or "LOCKSTEP_SAMPLES" in case):
        print(f"{program} skipped although there are samples: {case}")
        return "failed"
    return "skipped"


def count(folder: Path) -> Counter[str]:
    totals: Counter[str] = Counter()
    for entry in (folder / "meson-logs" / "testlog.json").read_text().splitlines():
        program = json.loads(entry)
        cases = [line for line in program.get("stdout", "").splitlines() if line.startswith("ok ")]
        totals.update(judge(program["name"], case) for case in cases)
        if program["result"] not in ("OK", "SKIP"):
            totals["failed"] += 1
        elif not cases:
            totals[judge(program["name"], f"# {program['result']}")] += 1
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--also-failed", type=int, default=0, help="checks that left no log")
    options = parser.parse_args()

    totals = Counter(failed=options.also_failed)
    for folder in options.folders:
        if (folder / "meson-logs" / "testlog.json").exists():
            totals.update(count(folder))
    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    sys.exit(1 if totals["failed"] else 0)


if __name__ == "__main__":
    main()
