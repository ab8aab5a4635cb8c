# SPDX-License-Identifier: MIT
"""Ranks that run one program together. A host queues work on two streams, and runs ahead of it."""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .job import LINK_GBPS, Recipe

Arguments = dict[str, Any]

MAIN_THREAD, AUTOGRAD_THREAD = 4242, 4260
COMPUTE_STREAM, COMMUNICATION_STREAM = 7, 20
LAUNCH_NS = 5_000
LATENCY_NS = 4_000
BETWEEN_KERNELS_NS = 1_000
RESIDENT_BYTES = 320 << 20
SEGMENT_BYTES = 64 << 20


class Event(NamedTuple):
    """Times are nanoseconds since the job started. `more` is the rest of its keys, as JSON."""

    phase: str
    category: str
    name: str
    track: int
    start: int
    duration: int
    more: str


class Block(NamedTuple):
    address: int
    size: int


@dataclass
class Rank:
    """`now` is the host's time, and `free_at` says when each stream has done what is queued."""

    now: int = 0
    free_at: dict[int, int] = field(
        default_factory=lambda: {COMPUTE_STREAM: 0, COMMUNICATION_STREAM: 0}
    )
    events: list[Event] = field(default_factory=list)


def format_arguments(arguments: Arguments) -> str:
    return f'"args": {json.dumps(arguments)}'


class Cluster:
    def __init__(self, recipe: Recipe) -> None:
        self.ranks = [Rank() for _ in range(recipe.ranks)]
        self.thread = MAIN_THREAD
        self.noise = recipe.noise("times")
        self.gbps = LINK_GBPS / 2 if recipe.slow_link else LINK_GBPS
        self.correlations = itertools.count(1000 * recipe.run + 1)
        self.next_address = 0x7F00_0000_0000 + (recipe.run << 36)
        self.allocated = self.reserved = RESIDENT_BYTES

    def vary(self, nanoseconds: float, spread: float) -> int:
        return round(nanoseconds * self.noise.uniform(1 - spread, 1 + spread))

    def spend(self, nanoseconds: float) -> None:
        for rank in self.ranks:
            rank.now += self.vary(nanoseconds, 0.1)

    @contextmanager
    def span(self, category: str, name: str, arguments: Arguments) -> Iterator[None]:
        """The span comes before what it holds, as in a real trace."""
        opened = [(len(rank.events), rank.now) for rank in self.ranks]
        self.spend(1_500)
        yield
        self.spend(500)
        more = format_arguments(arguments)
        for rank, (place, start) in zip(self.ranks, opened):
            event = Event("X", category, name, self.thread, start, rank.now - start, more)
            rank.events.insert(place, event)

    def mark(self, phase: str, category: str, name: str, more: str) -> None:
        for rank in self.ranks:
            rank.events.append(Event(phase, category, name, self.thread, rank.now, 0, more))

    def enqueue(self, call: str, stream: int) -> tuple[Arguments, list[int]]:
        """Returns what links the work to its launch, and when it can start on each rank."""
        link = {"correlation": next(self.correlations)}
        with self.span("cuda_runtime", call, link):
            self.spend(LAUNCH_NS)
        starts = [
            max(rank.now + LATENCY_NS, rank.free_at[stream] + BETWEEN_KERNELS_NS)
            for rank in self.ranks
        ]
        return link | {"device": 0, "stream": stream}, starts

    def run(self, call: str, category: str, name: str, duration: float, more: Arguments) -> None:
        link, starts = self.enqueue(call, COMPUTE_STREAM)
        text = format_arguments(link | more)
        for rank, start in zip(self.ranks, starts):
            event = Event(
                "X", category, name, COMPUTE_STREAM, start, self.vary(duration, 0.03), text
            )
            rank.events.append(event)
            rank.free_at[COMPUTE_STREAM] = start + event.duration

    def launch(self, name: str, duration: float, blocks: int = 1024) -> None:
        shape = {"grid": [blocks, 1, 1], "block": [256, 1, 1]}
        self.run("hipLaunchKernel", "kernel", name, duration, shape)

    def copy(self, name: str, size: int) -> None:
        self.run("hipMemcpyAsync", "gpu_memcpy", name, 3_000 + size / 20, {"bytes": size})

    def communicate(self, size: int, arguments: Arguments) -> int:
        """Starts after the compute that is queued. Returns when it ends, on every rank alike."""
        link, starts = self.enqueue("hipLaunchKernel", COMMUNICATION_STREAM)
        starts = [max(s, rank.free_at[COMPUTE_STREAM]) for rank, s in zip(self.ranks, starts)]
        end = max(starts) + 30_000 + self.vary(size / self.gbps, 0.02)
        more = format_arguments(link | arguments)
        for rank, start in zip(self.ranks, starts):
            rank.events.append(Event(
                "X", "kernel", "ncclDevKernel_Generic", COMMUNICATION_STREAM, start, end - start,
                more,
            ))
            rank.free_at[COMMUNICATION_STREAM] = end
        return end

    def hold_compute(self, until: int) -> None:
        with self.span("cuda_runtime", "hipStreamWaitEvent", {}):
            for rank in self.ranks:
                rank.free_at[COMPUTE_STREAM] = max(rank.free_at[COMPUTE_STREAM], until)

    def synchronize(self) -> None:
        with self.span("cuda_runtime", "hipStreamSynchronize", {}):
            for rank in self.ranks:
                rank.now = max(rank.now, rank.free_at[COMPUTE_STREAM])

    def record_memory(self, address: int, change: int) -> None:
        self.allocated += change
        self.reserved = max(self.reserved, -(-self.allocated // SEGMENT_BYTES) * SEGMENT_BYTES)
        self.mark("i", "cpu_instant_event", "[memory]", '"s": "t", ' + format_arguments({
            "Device Type": 1, "Device Id": 0, "Addr": address, "Bytes": change,
            "Total Allocated": self.allocated, "Total Reserved": self.reserved,
        }))
        self.spend(500)

    def allocate(self, size: int) -> Block:
        block = Block(self.next_address, size)
        self.next_address += size
        self.record_memory(block.address, size)
        return block

    def free(self, block: Block) -> None:
        self.record_memory(block.address, -block.size)
