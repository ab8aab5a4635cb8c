# SPDX-License-Identifier: MIT
"""Writes analysis panels in the form that rocprofiler-compute uses."""

from pathlib import Path

from .job import Recipe

# Title, and for each metric its name, counter and unit.
SUBJECTS = [
    ("Compute Pipeline", [
        ("Matrix Utilisation", "MATRIX_BUSY", "pct"), ("Vector Utilisation", "VECTOR_BUSY", "pct"),
        ("Issue Stalls", "ISSUE_STALL", "pct"), ("Branch Rate", "BRANCHES", "pct"),
    ]),
    ("L2 Cache", [
        ("Hit Rate", "L2_HITS", "pct"), ("Read Bandwidth", "L2_READS", "GB/s"),
        ("Write Bandwidth", "L2_WRITES", "GB/s"), ("Evictions", "L2_EVICTIONS", "lines"),
    ]),
    ("Interconnect", [
        ("Link Utilisation", "LINK_BUSY", "pct"), ("Sent", "LINK_SENT", "GB/s"),
        ("Received", "LINK_RECEIVED", "GB/s"), ("Retries", "LINK_RETRIES", "packets"),
    ]),
]
METRICS_PER_PANEL = 4


def format_panel(number: int, title: str, metrics: list[tuple[str, str, str]], line: int) -> str:
    text = (
        f"Panel Config:\n  id: {number}\n  title: {title}\n  data source:\n  - metric_table:\n"
        f"      id: {number + 1}\n      title: Overview\n"
        "      header: {metric: Metric, avg: Avg, max: Max, unit: Unit}\n      metric:\n"
    )
    for name, counter, unit in metrics:
        formula = f"({line if unit == 'GB/s' else 100} * {counter}) / $denom"
        text += (
            f"        {name}:\n          avg: AVG({formula})\n          max: MAX({formula})\n"
            f"          unit: {unit}\n"
        )
    text += "  metrics_description:\n"
    for name, counter, _ in metrics:
        text += f"    {name}: A made-up metric, from the counter {counter}.\n"
    return text


def write(folder: Path, recipe: Recipe) -> None:
    folder.mkdir(exist_ok=True)
    for index in range(max(recipe.metrics // METRICS_PER_PANEL, 1)):
        title, metrics = SUBJECTS[index % len(SUBJECTS)]
        line = 128 if recipe.change_setting and index == 1 else 64
        if recipe.change_setting and index == 0:
            metrics = metrics[:-1] + [("Fused Kernel Share", "FUSED_BUSY", "pct")]

        number = (index + 1) * 100
        name = f"{number:04}_{title.lower().replace(' ', '_')}.yaml"
        (folder / name).write_text(format_panel(number, title, metrics, line))
