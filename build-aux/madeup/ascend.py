# SPDX-License-Identifier: MIT
"""Writes a job as the Ascend PyTorch profiler would."""

import json
from pathlib import Path
from typing import Any

from .job import MS, RANKS_PER_HOST, Collective, Recipe, Step, microseconds, simulate

TRANSPORTS = ["RDMA", "HCCS", "PCIE", "SDMA", "SIO"]
PACKETS = 8


def hash_group(group_id: str) -> int:
    high = low = 0
    for byte in group_id.encode():
        high, low = (high * 29 + byte) % 2**32, (low * 131 + byte) % 2**32
    return high << 32 | low


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0


def describe_link(recipe: Recipe, rank: int, collective: Collective) -> tuple[str, float, float]:
    """The transport, megabytes and milliseconds from a rank to the next in the ring."""
    leaves_host = rank // RANKS_PER_HOST != (rank + 1) % recipe.ranks // RANKS_PER_HOST
    slowdown = 2 if recipe.slow_link and rank == 2 else 1
    milliseconds = collective.transit * slowdown / MS
    return "RDMA" if leaves_host else "HCCS", collective.size / 1e6, milliseconds


def describe_traffic(megabytes: float, milliseconds: float, has_packets: bool) -> dict[str, Any]:
    return {
        "Transit Size(MB)": megabytes,
        "Transit Time(ms)": milliseconds,
        "Bandwidth(GB/s)": ratio(megabytes, milliseconds),
        "Large Packet Ratio": 0,
        "Size Distribution": {megabytes / PACKETS: [PACKETS, milliseconds]} if has_packets else {},
    }


def describe_operator(recipe: Recipe, rank: int, collective: Collective) -> dict[str, Any]:
    arrival = collective.arrivals[rank]
    transit = collective.transit / MS
    wait = (collective.end - collective.transit - arrival) / MS
    transport, megabytes, milliseconds = describe_link(recipe, rank, collective)

    traffic = {name: describe_traffic(0, 0, False) for name in TRANSPORTS}
    traffic[transport] = describe_traffic(megabytes, milliseconds, True)
    if transport != "RDMA":
        traffic["SDMA"] = describe_traffic(megabytes, milliseconds, False)

    return {
        "Communication Time Info": {
            "Start Timestamp(us)": (recipe.clock(rank) + arrival) / 1000,
            "Elapse Time(ms)": (collective.end - arrival) / MS,
            "Transit Time(ms)": transit,
            "Wait Time(ms)": wait,
            "Synchronization Time(ms)": wait,
            "Idle Time(ms)": 0,
            "Wait Time Ratio": ratio(wait, wait + transit),
            "Synchronization Time Ratio": ratio(wait, wait + transit),
        },
        "Communication Bandwidth Info": traffic,
    }


def describe_matrix(recipe: Recipe, rank: int, step: Step, group: int) -> dict[str, Any]:
    entries = {}
    for kind in sorted({collective.kind for collective in step.collectives}):
        links = [describe_link(recipe, rank, c) for c in step.collectives if c.kind == kind]
        links.sort(key=lambda link: link[2] / link[1])
        total = (links[0][0], sum(link[1] for link in links), sum(link[2] for link in links))
        summaries = {
            "top1": links[0], "middle": links[len(links) // 2], "bottom1": links[-1], "total": total
        }
        for summary, (transport, megabytes, milliseconds) in summaries.items():
            entries[f"{kind.lower()}-{summary}@{group}"] = {
                f"{rank}-{(rank + 1) % recipe.ranks}": {
                    "Transport Type": transport,
                    "Transit Size(MB)": megabytes,
                    "Transit Time(ms)": milliseconds,
                    "Bandwidth(GB/s)": ratio(megabytes, milliseconds),
                }
            }
    return entries


def describe_metadata(recipe: Recipe, rank: int, group_id: str) -> dict[str, Any]:
    members = list(range(recipe.ranks))
    return {
        "distributed_args": {
            "data_parallel_size": recipe.ranks, "rank": rank, "world_size": recipe.ranks
        },
        "ENV_VARIABLES": {"HCCL_ALGO": "ring"} | recipe.environment(rank),
        "parallel_group_info": {
            group_id: {"group_name": "dp", "group_rank": rank, "global_ranks": members}
        },
    }


def write_rank(folder: Path, recipe: Recipe, rank: int, steps: list[Step]) -> None:
    group_id = f"group_name_{recipe.run}"
    group = hash_group(group_id)
    times, matrix = {}, {}
    kernels = ["Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us)"]

    for step in steps:
        operators = {}
        for index, collective in enumerate(step.collectives):
            sequence = (step.number - steps[0].number) * len(step.collectives) + index
            key = f"hcom_{collective.kind}__{group % 1000:03}_{sequence}_1@{group}"
            operators[key] = describe_operator(recipe, rank, collective)
            for name, start, duration in collective.kernels(rank, recipe.kernel_names()):
                when = microseconds(recipe.clock(rank) + start)
                kernels.append(f"{step.number},{name},{name},AI_CORE,{when}\t,{duration / 1000}")
        times[f"step{step.number}"] = {"p2p": {}, "collective": operators}
        matrix[f"step{step.number}"] = {
            "p2p": {}, "collective": describe_matrix(recipe, rank, step, group)
        }

    output = folder / "ASCEND_PROFILER_OUTPUT"
    output.mkdir(parents=True, exist_ok=True)
    (output / "communication.json").write_text(json.dumps(times))
    (output / "communication_matrix.json").write_text(json.dumps(matrix))
    (output / "kernel_details.csv").write_text("\n".join(kernels) + "\n")
    (folder / f"profiler_info_{rank}.json").write_text(json.dumps({"rank_id": rank}))
    metadata = describe_metadata(recipe, rank, group_id)
    (folder / "profiler_metadata.json").write_text(json.dumps(metadata))


def write(folder: Path, recipe: Recipe) -> list[Step]:
    steps = simulate(recipe)
    for rank in range(recipe.ranks):
        write_rank(folder / f"worker{rank}_ascend_pt", recipe, rank, steps)
    return steps
