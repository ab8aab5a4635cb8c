# SPDX-License-Identifier: MIT
"""Writes the log of a job, with the clock and process id that differ on every run."""

from datetime import datetime, timezone
from pathlib import Path

from .job import Recipe, Step


def write(folder: Path, recipe: Recipe, steps: list[Step]) -> None:
    events = [(0, f"starting {recipe.ranks} ranks"), (0, "loaded checkpoint 9")]
    for index, step in enumerate(steps):
        drift = 0.0001 * index if recipe.fuse else 0
        events.append((step.start, f"step {step.number} reads shard {step.number % 7}"))
        events.append((step.end, f"step {step.number} loss {2.5 * 0.97**index + drift:.4f}"))

    with (folder / "train.log").open("w") as log:
        for time, text in events:
            stamp = datetime.fromtimestamp((recipe.clock(0) + time) / 1e9, timezone.utc)
            print(f"{stamp:%Y-%m-%d %H:%M:%S.%f} pid={4242 + recipe.run} {text}", file=log)
