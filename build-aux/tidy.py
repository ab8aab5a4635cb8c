#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs clang-tidy on every C file of a build, several files at a time.

Half of clang-tidy's time goes into GLib's and GTK's headers, once for each file. So files that
have the same flags and no private name in common are joined, and read the headers once. If a
joined file has a warning, its parts are checked one by one, and only that result counts.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# More would gain little, and make a warning slow to find.
FILES_A_BATCH = 16

# What a file defines at its top level, as clang-format lays it out.
FUNCTIONS = r"^([a-z_]\w*) \("
OTHER_NAMES = [
    r"^#define (\w+)", r"^} (\w+)", r"^(?:typedef )?struct (\w+)\n",
    r"^typedef .*?(\w+)(?:;|\) \()",
    r"^static [^(=\n]*?(\w+)(?:\[.*\])?(?: =|;)", r"^  ([A-Z][A-Z_0-9]+)(?:,| =|$)",
]


class Batch:
    def __init__(self, path: Path, flags: list[str]) -> None:
        text = re.sub(r"(?s)/\*.*?\*/", "", path.read_text())
        self.files = [path]
        self.flags = flags
        self.words = set(re.findall(r"\w+", text))
        self.functions = set(re.findall(FUNCTIONS, text, re.M))
        self.others = {name for pattern in OTHER_NAMES for name in re.findall(pattern, text, re.M)}

    def take(self, later: "Batch") -> bool:
        """A function clashes with one of its name, and anything else with any use of its name."""
        if (later.flags != self.flags or len(self.files) == FILES_A_BATCH
                or self.functions & (later.functions | later.others) or self.others & later.words):
            return False
        self.files += later.files
        self.functions |= later.functions
        self.others |= later.others
        return True


def make_batches(build: Path) -> list[Batch]:
    batches: list[Batch] = []
    seen = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = (build / entry["file"]).resolve()
        if path.suffix != ".c" or path.is_relative_to(build) or path in seen:
            continue
        seen.add(path)

        # Each target has a folder of its own for generated headers, which none uses.
        flags = [word for word in shlex.split(entry["command"])
                 if re.match(r"-(I|isystem|D|W|std|pthread)", word) and not word.endswith(".p")]
        alone = Batch(path, flags)
        if not any(batch.take(alone) for batch in batches):
            batches.append(alone)
    return batches


def tidy(build: Path, path: Path, flags: list[str]) -> str:
    """Returns the warnings."""
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(path), "--"]
    result = subprocess.run(command + flags, cwd=build, capture_output=True, text=True)
    return f"{path}:\n{result.stdout}{result.stderr}" if result.returncode != 0 else ""


def check(build: Path, batch: Batch) -> str:
    # The analyser looks into included files only if the main file has this name.
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".c") as joined:
        joined.writelines(f'#include "{path}" // NOLINT\n' for path in batch.files)
        joined.flush()
        if len(batch.files) > 1 and not tidy(build, Path(joined.name), batch.flags):
            return ""
    return "".join(tidy(build, path, batch.flags) for path in batch.files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    build = parser.parse_args().build.resolve()

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        warnings = "".join(pool.map(lambda batch: check(build, batch), make_batches(build)))
    sys.exit(warnings or None)


if __name__ == "__main__":
    main()
