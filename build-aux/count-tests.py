#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Adds up the test cases in the logs of build folders. Meson counts whole programs only."""

import argparse
import json
from collections import Counter
from pathlib import Path


def count(folder: Path) -> Counter[str]:
    totals: Counter[str] = Counter()
    for entry in (folder / "meson-logs" / "testlog.json").read_text().splitlines():
        program = json.loads(entry)
        cases = [line for line in program.get("stdout", "").splitlines() if line.startswith("ok ")]
        totals.update("skipped" if "# SKIP" in case else "passed" for case in cases)
        if program["result"] not in ("OK", "SKIP"):
            totals["failed"] += 1
        elif not cases:
            totals["passed" if program["result"] == "OK" else "skipped"] += 1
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


if __name__ == "__main__":
    main()
