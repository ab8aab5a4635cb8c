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

sys.dont_write_bytecode = True

from madeup import ascend, graph, kineto, log, panels  # noqa: E402
from madeup.job import Recipe, simulate  # noqa: E402

NOTICE = "This profile is made up. It was generated for Lockstep, not measured on any machine.\n"

EXAMPLE_BEFORE = Recipe(ranks=8, steps=6, operators=6, nodes=34, metrics=12)
EXAMPLE_AFTER = dataclasses.replace(
    EXAMPLE_BEFORE, run=1, late_rank=5, fuse=True, change_setting=True, slow_link=True
)


def write_profile(folder: Path, recipe: Recipe) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "README.txt").write_text(NOTICE)
    if recipe.ranks > 0:
        writer = ascend if recipe.format == "ascend" else kineto
        steps = simulate(recipe)
        writer.write(folder, recipe, steps)
        log.write(folder, recipe, steps)
    if recipe.nodes > 0:
        graph.write(folder / "graphs", recipe)
    if recipe.metrics > 0:
        panels.write(folder / "analysis_configs", recipe)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--example", action="store_true", help="make both sides of the example")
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
    if options.pop("example"):
        write_profile(folder / "example-before", EXAMPLE_BEFORE)
        write_profile(folder / "example-after", EXAMPLE_AFTER)
    else:
        write_profile(folder, Recipe(**options))


if __name__ == "__main__":
    main()
