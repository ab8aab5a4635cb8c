#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Checks that includes follow the flow of docs/architecture.md, and that POTFILES is complete."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLOW = ["base", "model", "formats", "analysis", "compare", "document", "layout", "render", "export"]
FRONT_ENDS = ["ui", "cli"]
TRANSLATED = ["src/**/*.[ch]*", "resources/**/*.ui", "data/*.in", "data/*.xml"]

# Headers of libraries, and the only folders that may include them.
LIBRARIES = {
    "gtk/": ["ui"], "adwaita.h": ["ui"], "gvc.h": ["layout"], "cgraph.h": ["formats"],
    "sqlite3.h": ["formats"], "yaml.h": ["formats"], "capnp/": ["formats"], "archive": ["formats"],
}


def may_include(folder: str, header: str) -> bool:
    for library, users in LIBRARIES.items():
        if header.startswith(library):
            return folder in users
    target = header.split("/")[0]
    if target in FRONT_ENDS or (folder, target) == ("compare", "formats"):
        return folder == target
    return target not in FLOW or folder in FRONT_ENDS or FLOW.index(target) <= FLOW.index(folder)


def check_includes() -> Iterator[str]:
    for path in sorted((ROOT / "src").rglob("*.[ch]*")):
        folder = path.relative_to(ROOT / "src").parts[0]
        for header in re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE):
            if not may_include(folder, header):
                yield f"{path.relative_to(ROOT)}: {folder}/ may not include {header}"


def check_potfiles() -> Iterator[str]:
    listed = set((ROOT / "po" / "POTFILES").read_text().split())
    marks = r"\b(N?C?_|ngettext) \(|translatable=|<summary>|^Comment="
    for path in sorted(path for pattern in TRANSLATED for path in ROOT.glob(pattern)):
        name = str(path.relative_to(ROOT))
        if re.search(marks, path.read_text(), re.MULTILINE) and name not in listed:
            yield f"po/POTFILES lacks {name}"


if __name__ == "__main__":
    sys.exit("\n".join([*check_includes(), *check_potfiles()]) or None)
