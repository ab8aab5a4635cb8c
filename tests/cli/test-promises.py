#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Checks that all which release 0.1.0 offered is still there, and that what it stored opens.

    test-promises.py LOCKSTEP-CLI            prints TAP
    test-promises.py LOCKSTEP-CLI --record   prints interface.json, if given that release's program
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests/fixtures/release-0.1"

COMMANDS = ["diff", "show", "table", "first-diff", "dot-diff", "config-delta", "config-apply",
            "digest"]
TABLES = ["timeline", "durations", "operators", "bandwidth", "packets", "matrix", "slow-ranks",
          "advice", "kernels", "config"]
CALLS = [
    *(f"{command} --help" for command in COMMANDS),
    *(f"table {table} before after" for table in TABLES),
    "diff before after --format json",
    "diff before after --format json --group-by shapes",
    "show after --format json",
    "first-diff before after --format json",
    "diff before after --format markdown",
    "diff before after --step 11-12 --baseline-step 10-11 --rank 1 --align raw --rank-map 0=1,1=0",
    "diff before after --warmup 1 --noise 5 --align step-start --expand 1",
    "table matrix before after --entry total --self-links --measure size --range 0:",
    "first-diff before before --exact --ignore x --ignore-pattern y",
    *(f"diff before {other} --fail-on {condition}" for other in ["before", "after"]
      for condition in ["slower=1", "graphs", "config", "divergence"]),
    "diff before nowhere",
    "table nothing before",
]


def list_keys(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from list_keys(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from list_keys(item, f"{path}[]")


def run(program: str, *words: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([program, *words], cwd=STORED, capture_output=True, encoding="utf-8")


def observe(program: str, call: str) -> dict[str, Any]:
    """The exit status, and the options, columns or keys that the call shows."""
    outcome = run(program, *call.split())
    names: list[str] = []
    if call.endswith("--help"):
        starts = re.findall(r"^  (-.*?)(?:  |=|$)", outcome.stdout, re.MULTILINE)
        names = sorted(option for start in starts for option in start.split(", "))
    elif call.startswith("table") and outcome.returncode == 0:
        names = outcome.stdout.splitlines()[0].split(",")
    elif "json" in call and outcome.stdout:
        names = sorted(set(list_keys(json.loads(outcome.stdout))))
    return {"status": outcome.returncode, "names": names}


def check_call(program: str, call: str, promised: dict[str, Any]) -> str:
    found = observe(program, call)
    missing = [name for name in promised["names"] if name not in found["names"]]
    if found["status"] != promised["status"]:
        return f"exits {found['status']} and not {promised['status']}"
    if missing:
        return f"lacks {', '.join(missing)}"
    is_table = call.startswith("table") and not call.endswith("--help")
    if is_table and found["names"][:len(promised["names"])] != promised["names"]:
        return "has its columns in other places"
    return ""


def check_digests(program: str) -> str:
    report = json.loads(run(program, "diff", "before", "after", "--format", "json").stdout)
    errors = [problem for problem in report["problems"] if problem["severity"] == "error"]
    found = [errors, report["candidate"]["ranks"], report["communication"]["operators"]]
    expected = [[], [0, 1, 2, 3], {"paired": 40, "added": 20, "removed": 0}]
    return "" if found == expected else str(found)


def check_delta(program: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        panels, applied = "after/analysis_configs", f"{scratch}/applied"
        outcome = run(program, "config-apply", "before/analysis_configs", "delta.yaml", applied)
        if outcome.returncode == 0:
            outcome = run(program, "diff", applied, panels, "--fail-on", "config")
        return "" if outcome.returncode == 0 else outcome.stderr


def list_settings(path: Path) -> set[str]:
    """A stored value is read if its path, name and type are the same, and it is in range."""
    return {
        f"{schema.get('path')}{key.get('name')}:{key.get('type')}"
        f"{[limits.attrib for limits in key.iter('range')]}"
        for schema in ElementTree.parse(path).iter("schema") for key in schema.iter("key")
    }


def check_settings() -> str:
    present = list_settings(ROOT / "data/io.github.lockstep.Lockstep.gschema.xml")
    return ", ".join(sorted(list_settings(STORED / "settings.gschema.xml") - present))


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    if sys.argv[2:] == ["--record"]:
        print(json.dumps({call: observe(program, call) for call in CALLS}, indent=1))
        return
    interface = json.loads((STORED / "interface.json").read_text())
    faults = {call: check_call(program, call, promised) for call, promised in interface.items()}
    faults |= {"digests": check_digests(program), "delta": check_delta(program),
               "settings": check_settings()}
    print(f"1..{len(faults)}")
    for number, (name, fault) in enumerate(faults.items(), 1):
        print(f"not ok {number} {name}: {fault!r}" if fault else f"ok {number} {name}")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
