#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""check-docs.py [BUILD]: checks the manual's links, and runs its commands on the made-up example.

A block of commands is run if it names the example. Each line that is shown below a
command has to be in its output, apart from spacing and from what “…” stands for.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SESSION = r"(?:^    \$ .*\n(?:(?:    .*)?\n)*)+"


def list_anchors(page: Path) -> set[str]:
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def check_links(page: Path) -> Iterator[str]:
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            yield f"{page.name}: nothing is at {name}#{anchor}"


def check_commands(page: Path, build: Path) -> Iterator[str]:
    path = f"{build / 'src'}:{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "LC_ALL": "C.UTF-8", "LANGUAGE": "C"}
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(build / "src/example", scratch, dirs_exist_ok=True)
        for session in re.findall(SESSION, page.read_text("utf-8"), re.MULTILINE):
            if "example-" not in session:
                continue
            for part in re.split(r"^    \$ ", session.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = part.splitlines()
                output = subprocess.run(["sh", "-c", command], cwd=scratch, env=environment,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                        encoding="utf-8").stdout
                for piece in (piece for line in shown for piece in line.split("…")):
                    if " ".join(piece.split()) not in " ".join(output.split()):
                        yield f"{page.name}: “{command}” does not print “{piece.strip()}”"


if __name__ == "__main__":
    built = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "_build").resolve()
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    faults = [fault for page in pages
              for fault in [*check_links(page), *check_commands(page, built)]]
    sys.exit("\n".join(faults) or None)
