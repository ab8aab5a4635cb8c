#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Measures Lockstep and its peers on the same input, in one run, and prints the ratios."""

import argparse
import csv
import gzip
import json
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, Optional, Sequence, Union

import large_runs
import long_step
import modules

Command = Sequence[Union[str, Path]]

ROOT = Path(__file__).resolve().parents[2]
JSON_LOAD = "import gzip, json, sys; [json.load(gzip.open(name)) for name in sys.argv[1:]]"
PICKLE_LOAD = "import os, pickle, sys; kept = pickle.load(open(sys.argv[1], 'rb')); os._exit(0)"


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def run_once(command: Command) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if done.returncode > 1:
        sys.exit(f"{command} failed: {done.stderr}")
    return seconds, done.stderr


def measure_in_turn(commands: list[Command], runs: int) -> list[Cost]:
    """Each one's median wall time and peak memory. They take turns, so drift hits all alike."""
    firsts = [run_once(["/usr/bin/time", "-f", "%M", *command]) for command in commands]
    # Without the wrapper, whose own millisecond is a tenth of the shortest tasks.
    rounds = [[run_once(command) for command in commands] for _ in range(runs)] or [firsts]
    return [Cost(statistics.median(each[i][0] for each in rounds),
                 int(said.split()[-1]) * 1024 / 1e6)
            for i, (_, said) in enumerate(firsts)]


def measure(command: Command, runs: int = 5) -> Cost:
    return measure_in_turn([command], runs)[0]


def race(title: str, ours: Command, peers: dict[str, Optional[Command]], runs: int = 5) -> None:
    present = {name: command for name, command in peers.items() if command is not None}
    cost, *others = measure_in_turn([ours, *present.values()], runs)
    print(f"{title}: {cost}")
    for name, peer in zip(present, others):
        print(f"  {name}: {peer}; peer/Lockstep {peer.seconds / cost.seconds:.2f} in time,"
              f" {peer.megabytes / cost.megabytes:.1f} in memory")


def given(peer: Optional[str], *operands: Union[str, Path]) -> Optional[Command]:
    return [*shlex.split(peer), *operands] if peer else None


class Bench:
    """Each method that takes no argument is a part."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.samples: Path = options.samples
        self.build: Path = options.build
        self.cli = self.build / "src/lockstep-cli"
        self.scratch = scratch

    def make_sides(self, name: str, recipe: str) -> list[Path]:
        sides = [self.scratch / f"{name}-{run}" for run in (0, 1)]
        for run, side in enumerate(sides):
            subprocess.run([ROOT / "build-aux/make-profile.py", side, f"--run={run}",
                            *recipe.split()], check=True)
        return sides

    def make_cluster(self, ranks: int, operators: int) -> list[Path]:
        """Ascend ranks whose communication.json is that of one of eight, linked."""
        models = self.make_sides("model", f"--steps 5 --operators {operators // 5}")
        sides = [self.scratch / f"{ranks}x{operators}-{run}" for run in (0, 1)]
        for model, side in zip(models, sides):
            for rank in range(ranks if not side.exists() else 0):
                name = "worker{}_ascend_pt/ASCEND_PROFILER_OUTPUT/communication.json"
                target = side / name.format(rank)
                target.parent.mkdir(parents=True)
                os.link(model / name.format(rank % 8), target)
                (target.parents[1] / f"profiler_info_{rank}.json").write_text("{}")
            shutil.rmtree(model)
        return sides

    def make_settings(self) -> list[Path]:
        """200,000 values a side, of which half differ."""
        sides = [self.scratch / f"settings-{run}" for run in (0, 1)]
        for run, side in enumerate(sides):
            side.mkdir()
            for start in range(0, 200_000, 10_000):
                (side / f"config{start}.yaml").write_text("".join(
                    f"group {i}:\n" * (i % 100 == 0) + f"  metric {i}: {i % 100 + run * i % 2}\n"
                    for i in range(start, start + 10_000)))
        return sides

    def make_trace(self, copies: int) -> Path:
        """A real trace's events again and again, each time later and with other ids."""
        sample = self.samples / "pytorch/hta_diff/control/control.json.gz"
        head, rest = gzip.decompress(sample.read_bytes()).split(b'"traceEvents": [')
        events, tail = rest.rsplit(b"]", 1)
        path = self.scratch / f"long-{copies}.json"
        with path.open("wb") as trace:
            trace.write(head + b'"traceEvents": [')
            for i in range(1, copies + 1):
                copy = events.replace(b'"ts": 1661203', b'"ts": %d' % (1661203 + i))
                copy = copy.replace(b'"correlation": ', b'"correlation": %d' % i)
                trace.write(copy.replace(b"Step#", b"Step#%d" % i) + b"," * (i < copies))
            trace.write(b"]" + tail)
        return path

    def traces(self) -> None:
        sides = [self.samples / "pytorch/hta_diff" / name for name in ("control", "test")]
        files = [next(side.iterdir()) for side in sides]
        race("diff of hta_diff", [self.cli, "diff", *sides], {
            "gzip -dc": ["gzip", "-dc", *files],
            "json.load": [sys.executable, "-c", JSON_LOAD, *files],
            "HTA": given(self.options.hta, *sides),
            "TraceLens": given(self.options.tracelens, *files),
        })

        plain = self.scratch / "plain.json"
        packed = next((self.samples / "pytorch/mi300_large").iterdir())
        race("diff of mi300_large with itself", [self.cli, "diff", packed, packed],
             {"gzip -dc": ["gzip", "-dc", packed, packed]})
        plain.write_bytes(gzip.decompress(packed.read_bytes()))
        seconds = measure(["taskset", "-c", "0", self.cli, "show", plain], 15).seconds
        rate = plain.stat().st_size / 1e6 / seconds
        print(f"show of mi300_large, plain, on one core: {rate:.0f} MB/s")
        if peer := given(self.options.simdjson, plain):
            peer_rate = float(subprocess.check_output(peer))
            print(f"  simdjson: {peer_rate:.0f} MB/s; Lockstep/peer {rate / peer_rate:.2f}")

    def ascend(self) -> None:
        side = self.make_cluster(64, 2000)[0]
        race("show of 64 Ascend ranks of 2,000 operators", [self.cli, "show", side],
             {"msprof-analyze": given(self.options.msprof_analyze, side)})

    def large(self) -> None:
        trace = self.make_trace(58)
        race(f"show of a trace of {trace.stat().st_size / 1e6:.0f} MB", [self.cli, "show", trace],
             {"an earlier release": given(self.options.release, "show", trace)}, 3)

    def make_digests(self) -> Path:
        """Of the four ranks of a real job, at 30 steps each."""
        traces, digests = self.scratch / "traces", self.scratch / "digests"
        traces.mkdir()
        for sample in (self.samples / "pytorch/amd_4rank_split").iterdir():
            large_runs.repeat_trace(sample, traces / sample.stem, 10)
        run_once([self.cli, "digest", traces, "-o", digests])
        sizes = [sum(file.stat().st_size for file in each.iterdir()) for each in (traces, digests)]
        print(f"Four ranks of 30 steps: JSON/digest {sizes[0] / sizes[1]:.1f}")
        return digests

    def ranks(self) -> None:
        digests = self.make_digests()
        few, many = (large_runs.link_ranks(digests, self.scratch / f"{n}", n) for n in (100, 1024))
        for side in few, many:
            race(f"diff of {side.name} such ranks a side", [self.cli, "diff", side, side], {}, 0)
        sys.stdout.flush()
        subprocess.run([self.build / "tests/open-rank", few, few], check=True)

    def cluster(self) -> None:
        sides = self.make_cluster(4096, 500)
        digests = [side.with_suffix(".digests") for side in sides]
        for side, digest in zip(sides, digests):
            cost = measure([self.cli, "digest", side, "-o", digest], 0)
        sizes = [sum(file.stat().st_size for file in folder.rglob("*.json*"))
                 for folder in (sides[0], digests[0])]
        print(f"digest of 4,096 ranks of 500 operators: {cost}; JSON/digest"
              f" {sizes[0] / sizes[1]:.1f}")
        race("diff of two such digests", [self.cli, "diff", *digests], {}, 0)

    def scaling(self) -> None:
        def grow(what: str, *pairs: list[Path]) -> None:
            os.sync()
            small, large = measure_in_turn([[self.cli, "diff", *sides] for sides in pairs], 9)
            print(f"Ten times the {what}: {large.seconds / small.seconds:.1f} times the time,"
                  f" {large.megabytes / small.megabytes:.1f} times the memory")

        grow("ranks", *(self.make_cluster(ranks, 500) for ranks in (64, 640)))
        grow("events", *([self.make_trace(copies)] * 2 for copies in (2, 20)))
        for what, size in ("steps", 200), ("paths", 4000), ("groups", 2000):
            grow(what, *([large_runs.write_run(self.scratch / f"{what}{n}", **{what: n})] * 2
                         for n in (size, 10 * size)))
        for what, size in ("nodes", 5000), ("metrics", 2000):
            grow(what, *(self.make_sides(f"{what}{n}", f"--ranks 0 --{what} {n}")
                         for n in (size, 10 * size)))

    def window(self) -> None:
        runs = range(5)
        clusters = [self.make_cluster(ranks, 2000) for ranks in (8, 1024)]
        rounds = [[float(subprocess.check_output([self.build / "tests/frames", *sides]))
                   for sides in clusters] for _ in runs]
        few, many = (statistics.median(each[i] for each in rounds) for i in (0, 1))
        print(f"95th-percentile frame: {few:.1f} ms for 8 ranks, {many:.1f} ms for 1,024;"
              f" ratio {many / few:.2f}")

        stalls: dict[str, list[int]] = {}
        for sides in [self.make_cluster(512, 2000), self.make_settings()] * len(runs):
            command: Command = [ROOT / "build-aux/headless", self.build / "tests/stalls", *sides]
            said = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
            for task, milliseconds in re.findall(r"(.+): (\d+) ms", said):
                stalls.setdefault(task, []).append(int(milliseconds))
        for task, times in stalls.items():
            print(f"{task}: {statistics.median(times):.0f} ms; {max(times)} ms in the worst run")

    def timeline(self) -> None:
        """A third of a real trace, and 34 times all of it, each against itself."""
        trace = json.loads(self.make_trace(1).read_bytes())
        starts = sorted(event["ts"] for event in trace["traceEvents"] if event["ph"] == "X")
        trace["traceEvents"] = [event for event in trace["traceEvents"]
                                if event["ts"] < starts[len(starts) // 3]]
        short = self.scratch / "short.json"
        short.write_text(json.dumps(trace))
        paths = short, self.make_trace(34)
        rounds = [[subprocess.check_output([self.build / "tests/frames", path, path, "--open"])
                   .split() for path in paths] for _ in range(3)]
        few, many = (statistics.median(float(each[i][0]) for each in rounds) for i in (0, 1))
        print(f"95th-percentile frame: {few:.1f} ms for {int(rounds[0][0][1]):,} open events,"
              f" {many:.1f} ms for {int(rounds[0][1][1]):,}; ratio {many / few:.2f}")

    def logs(self) -> None:
        def write(name: str, hour: int, ending: str) -> Path:
            block = "".join(
                f"2026-01-02 {hour:02}:{i // 60 % 60:02}:{i % 60:02}.{i % 997:03} pid={hour} INFO"
                f" step {i} loss 0.{i:05} buffer at 0x7f{hour:02}{i * 64:08x} batch is done\n"
                for i in range(10000)
            )
            with (self.scratch / name).open("w") as log:
                log.writelines([block] * (10**9 // len(block)) + [ending, block])
            return self.scratch / name

        logs = [write("a.log", 10, "yes\n"), write("b.log", 10, "no\n")]
        race("first-diff --exact of two 1 GB logs", [self.cli, "first-diff", "--exact", *logs],
             {"cmp": ["cmp", *logs]}, 3)
        race("The same with masks, every line stamped differently",
             [self.cli, "first-diff", logs[0], write("c.log", 11, "no\n")],
             {"cmp": ["cmp", *logs]}, 3)

    def graphs(self) -> None:
        shapes = self.samples / "graphs/rocroller-synthetic"
        large, changed = shapes / "shape_20000.dot", self.scratch / "changed.dot"
        mutate: Command = [self.build / "tests/mutate", large, "0.02"]
        changed.write_bytes(subprocess.check_output(mutate))
        race("diff of 20,000 nodes, renumbered, 4% changed", [self.cli, "diff", large, changed],
             {"gc": ["gc", large, changed]})

        texts, dots = modules.write_pair(self.scratch, 50_000)
        race("diff of two HLO modules of 50,000 instructions", [self.cli, "diff", *texts],
             {"the same graphs as DOT": [self.cli, "diff", *dots]}, 3)

        medium = shapes / "shape_5000.dot"
        changed.write_text(re.sub(r'(?<=label="Multiply)\(', " fused(", medium.read_text(), 3))
        race("First picture of 3 changes in 5,000 nodes",
             [self.build / "tests/first-picture", medium, changed, self.scratch / "first.png"],
             {"dot_diff.py": given(self.options.dot_diff, medium, changed, "-o",
                                   self.scratch / "peer")}, 0)

        before = long_step.write_trace(self.scratch / "before.json", 5000, 0)
        for share in 0, 0.05, 1:
            after = long_step.write_trace(self.scratch / "after.json", 5000, share)
            seconds = float(subprocess.check_output(
                [self.build / "tests/step-picture", before, after]).split()[0])
            print(f"The graph of a step of 5,000 kernels, {share:.0%} changed: {seconds:.2f} s")

    def make_workload(self, dispatches: int) -> Path:
        """A real workload's dispatches again and again, with their counters and times varied."""
        sample, folder = self.samples / "rocm/workloads/vcopy_MI200", self.scratch / f"{dispatches}"
        folder.mkdir()
        shutil.copy(sample / "sysinfo.csv", folder)
        vary = random.Random(0)
        for file in [sample / "pmc_perf.csv", *sample.glob("SQ_*.csv")]:
            header, model, *_ = csv.reader(file.read_text().splitlines())
            with (folder / file.name).open("w") as output:
                writer = csv.writer(output)
                writer.writerow(header)
                rows = [[int(cell) + vary.randrange(min(int(cell), 9999) + 1)
                         if name == "End_Timestamp" or re.match("(SQ|T|SPI|CP|GRBM).*_", name)
                         and cell.isdigit() else cell for name, cell in zip(header, model)]
                        for _ in range(500)]
                writer.writerows(vary.choices(rows, k=dispatches))
        return folder

    def metrics(self) -> None:
        panels = self.samples / "rocm/configs/2025-08-develop"
        workloads = [self.make_workload(dispatches) for dispatches in (10000, 100000)]
        rounds = [[subprocess.check_output([self.build / "tests/metric-times", workload, panels])
                   .split() for workload in workloads] for _ in range(3)]
        (read, evaluated), (_, more) = (
            [statistics.median(float(each[i][part]) for each in rounds) for part in (0, 1)]
            for i in (0, 1))
        print(f"All panels on 10,000 dispatches: {evaluated:.2f} s of processor time, after"
              f" {read:.2f} s to read them; ratio {evaluated / read:.2f}")
        print(f"Ten times the dispatches: {more / evaluated:.1f} times the time")

    def deltas(self) -> None:
        configs = self.samples / "rocm/configs/2025-08-develop"
        operands = [configs / "gfx942", configs / "gfx950", self.scratch / "delta.yaml"]
        race("config-delta from gfx942 to gfx950", [self.cli, "config-delta", *operands],
             {"generate_config_deltas.py": given(self.options.config_deltas, *operands)}, 31)

    def memory(self) -> None:
        """A step has 99 entries, each with a stack of 95 frames."""
        for steps in 101, 10102:
            path = self.scratch / "snapshot.pickle"
            subprocess.run([sys.executable, ROOT / "build-aux/madeup/snapshot.py", path,
                            f"--steps={steps}", "--layers=32", "--native-depth=90"], check=True)
            race(f"show of a snapshot of {steps * 99:,} entries", [self.cli, "show", path],
                 {"pickle.load": [sys.executable, "-c", PICKLE_LOAD, path]}, 3)
            sys.stdout.flush()
            subprocess.run([self.build / "tests/memory-frames", path], check=True)


PARTS = ["traces", "ascend", "large", "ranks", "cluster", "scaling", "window", "timeline", "logs",
         "graphs", "deltas", "metrics", "memory"]
PEERS = {
    "hta": "two folders", "tracelens": "two traces", "msprof-analyze": "a folder",
    "simdjson": "a file, and prints MB/s", "dot-diff": "two graphs and -o",
    "config-deltas": "two folders and an output", "release": "the arguments of lockstep-cli",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="the folder of samples")
    parser.add_argument("--build", type=Path, default=ROOT / "_build")
    parser.add_argument("--only", action="append", choices=PARTS)
    for peer, operands in PEERS.items():
        parser.add_argument(f"--{peer}", metavar="COMMAND", help=f"a peer that takes {operands}")
    options = parser.parse_args()

    for part in options.only or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(Bench(options, Path(scratch)), part)()
        sys.stdout.flush()
        os.sync()


if __name__ == "__main__":
    main()
