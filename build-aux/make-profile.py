#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Makes up a profile folder of any size, with the differences it is told to plant.

The same seed and options give the same bytes. Make a baseline and a candidate from one seed, and
plant differences in the candidate. Nothing in the output was measured.
"""

import argparse
import dataclasses
import sys
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True

from madeup import ascend, graph, kineto, log, panels  # noqa: E402
from madeup.job import Recipe  # noqa: E402

NOTICE = "This profile is made up. It was generated for Lockstep, not measured on any machine.\n"

# The second run of a pair turns on a fusion, which saves time and memory. It also leaves rank 5
# with one thread, so that its loader is slow and the others wait for it, which costs more.
CHANGES: dict[str, Any] = {"run": 1, "late_rank": 5, "fuse": True, "change_setting": True}

# The traces and the graphs have four blocks.
EXAMPLE = Recipe(format="kineto", gzip=True, ranks=8, steps=6, operators=10, nodes=66, metrics=12)

# Only Ascend's files record links, so the tests of the window use this pair.
ASCEND_PAIR = Recipe(ranks=8, steps=6, operators=6, nodes=34, metrics=12)


def write_profile(folder: Path, recipe: Recipe) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "README.txt").write_text(NOTICE)
    if recipe.ranks > 0:
        writer = ascend if recipe.format == "ascend" else kineto
        log.write(folder, recipe, writer.write(folder, recipe))
    if recipe.nodes > 0:
        graph.write(folder / "graphs", recipe)
    if recipe.metrics > 0:
        panels.write(folder / "analysis_configs", recipe)


def write_pair(folder: Path, recipe: Recipe, changes: dict[str, Any]) -> None:
    write_profile(folder / "example-before", recipe)
    write_profile(folder / "example-after", dataclasses.replace(recipe, **changes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--example", action="store_true", help="make both sides of the example")
    parser.add_argument("--ascend-pair", action="store_true", help="make a like pair for tests")
    for field in dataclasses.fields(Recipe):
        option = "--" + field.name.replace("_", "-")
        if isinstance(field.default, bool):
            parser.add_argument(option, action="store_true", help=field.metadata["help"])
        else:
            parser.add_argument(
                option, type=type(field.default), default=field.default, **field.metadata
            )

    options = vars(parser.parse_args())
    folder = options.pop("folder")
    is_example, is_ascend_pair = options.pop("example"), options.pop("ascend_pair")
    if is_example:
        write_pair(folder, EXAMPLE, CHANGES)
    elif is_ascend_pair:
        write_pair(folder, ASCEND_PAIR, CHANGES | {"slow_link": True})
    else:
        write_profile(folder, Recipe(**options))


if __name__ == "__main__":
    main()
