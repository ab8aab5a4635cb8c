# SPDX-License-Identifier: MIT
"""What to make up, and a job in outline: each rank computes, and all meet in a collective."""

import random
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

MS = 1_000_000
HOUR = 3_600_000 * MS
EPOCH = 1_750_000_000_000 * MS
FIRST_STEP = 10
RANKS_PER_HOST = 8
LINK_GBPS = 18.0

# Kind and megabytes, repeated to fill a step.
PATTERN = [
    ("allGather", 24), ("allGather", 24), ("reduceScatter", 48),
    ("reduceScatter", 48), ("allReduce", 32), ("allReduce", 0.5),
]


def option(default: T, text: str, **more: Any) -> T:
    return field(default=default, metadata={"help": text, **more})


@dataclass(frozen=True)
class Recipe:
    seed: int = option(1, "decides everything that both sides share")
    run: int = option(0, "another number gives other noise, ids and clocks")
    format: str = option("ascend", "of the ranks' files", choices=["ascend", "kineto"])
    gzip: bool = option(False, "compress Kineto traces")
    ranks: int = option(8, "0 for none")
    steps: int = option(3, "for each rank")
    operators: int = option(6, "collectives in each step")
    nodes: int = option(0, "about this many in the kernel graph; 0 for none")
    metrics: int = option(0, "in the panels; 0 for none")
    late_rank: int = option(-1, "plant: this rank starts each step late")
    extra_op: bool = option(False, "plant: one more broadcast in each step")
    slow_link: bool = option(False, "plant: half the bandwidth from rank 2 to rank 3")
    skew_ms: float = option(0.0, "plant: the clocks of the upper half of the ranks are ahead")
    fuse: bool = option(False, "plant: bias and GELU become one kernel")
    change_setting: bool = option(False, "plant: fewer loader threads, and changed metrics")
    damage: float = option(0.0, "plant: this share of nodes is deleted, and as many relabelled")

    def noise(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed}/{self.run}/{purpose}")

    def clock(self, rank: int) -> int:
        """What the rank's clock shows when the job starts."""
        skew = round(self.skew_ms * MS) if rank >= self.ranks / 2 else 0
        return EPOCH + self.run * 3 * HOUR + skew

    def environment(self, rank: int) -> dict[str, str]:
        return {
            "OMP_NUM_THREADS": "1" if self.change_setting and rank == self.late_rank else "8",
            "ENABLE_BIAS_GELU_FUSION": "1" if self.fuse else "0",
        }

    def kernel_names(self) -> list[str]:
        return ["MatMul", "FusedBiasGelu"] if self.fuse else ["MatMul", "BiasAdd", "Gelu"]


class Collective(NamedTuple):
    """Times are nanoseconds since the job started."""

    kind: str
    size: int
    free_since: int
    arrivals: list[int]
    transit: int
    end: int

    def kernels(self, rank: int, names: list[str]) -> list[tuple[str, int, int]]:
        """The name, start and duration of what the rank computed before it arrived."""
        durations = [700_000] + [110_000] * (len(names) - 1)
        start = self.arrivals[rank] - sum(durations) - 5_000
        return [(name, start + sum(durations[:i]), durations[i]) for i, name in enumerate(names)]


class Step(NamedTuple):
    number: int
    start: int
    end: int
    collectives: list[Collective]


def simulate(recipe: Recipe) -> list[Step]:
    noise = recipe.noise("times")
    plan = [PATTERN[i % len(PATTERN)] for i in range(recipe.operators)]
    if recipe.extra_op:
        plan.insert(len(plan) // 2, ("broadcast", 0.016384))

    steps = []
    now = 0
    for number in range(FIRST_STEP, FIRST_STEP + recipe.steps):
        start = now
        collectives: list[Collective] = []
        for kind, megabytes in plan:
            compute = (1.1 if recipe.fuse else 1.3) * MS
            arrivals = [now + round(compute * noise.uniform(1, 1.15)) for _ in range(recipe.ranks)]
            if not collectives and 0 <= recipe.late_rank < recipe.ranks:
                arrivals[recipe.late_rank] += round(9 * MS * noise.uniform(0.9, 1.1))
            size = round(megabytes * 1e6) // 512 * 512
            transit = 30_000 + round(size / LINK_GBPS * noise.uniform(1, 1.04))
            end = max(arrivals) + transit
            collectives.append(Collective(kind, size, now, arrivals, transit, end))
            now = end
        now += MS
        steps.append(Step(number, start, now, collectives))
    return steps


def microseconds(nanoseconds: int) -> str:
    """Exact, which a float would not be."""
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"
