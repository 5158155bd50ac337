"""Plays and times whole commands, for the tables of speed.py."""

import csv
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import harness

REPEATS = 3
TEN_RANDOM = "random:copies=10"
PAIRINGS_OF_TEN = 90

Row = Sequence[str]
# Turns the full size of some work into the size to run.
Scale = Callable[[int], int]


@dataclass(frozen=True)
class League:
    """What a league played, and what that took."""

    matches: int
    # Rounds, hands or games.
    length: int
    decisions: int
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float

    @property
    def rate(self) -> float:
        return self.length / self.cpu_seconds


def peak_kib(process: int) -> int:
    """The sum of the peak resident memory of a process and of its living descendants.

    The figure that `wait4` gives would never be below this script's own, which a child inherits.
    """
    children: dict[int, list[int]] = {}
    peaks: dict[int, int] = {}
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
            children.setdefault(int(fields["PPid"]), []).append(int(fields["Pid"]))
            peaks[int(fields["Pid"])] = int(fields.get("VmHWM", "0").split()[0])

    def family(root: int) -> int:
        return peaks.get(root, 0) + sum(map(family, children.get(root, [])))

    return family(process)


@dataclass(frozen=True)
class Run:
    """What a command printed, and what it took."""

    stdout: str
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float


def run(arena: Path, *arguments: str, watch_memory: bool = False) -> Run:
    with tempfile.TemporaryFile("w+") as table, tempfile.TemporaryFile("w+") as errors:
        cpu, wall, peak = harness.children_cpu_seconds(), time.monotonic(), 0
        environment = {**os.environ, "ARENA_PYTHON": sys.executable}
        command = [str(arena), *arguments]
        with subprocess.Popen(command, stdout=table, stderr=errors, env=environment) as process:
            while watch_memory and process.poll() is None:
                peak = max(peak, peak_kib(process.pid))
                time.sleep(0.05)
        cpu, wall = harness.children_cpu_seconds() - cpu, time.monotonic() - wall
        table.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Run(table.read(), cpu, wall, peak / 1024)


def league(
    *arguments: str,
    cycles: int,
    jobs: int = 1,
    watch_memory: bool = False,
    arena: Path = harness.ARENA,
    out: Path | None = None,
) -> League:
    """Play and store a league, in which no bot may have a fault."""
    with tempfile.TemporaryDirectory() as folder:
        out = out or Path(folder, "league.db")
        options = [f"--cycles={cycles}", f"--jobs={jobs}", f"--out={out}", "--seed=1"]
        done = run(arena, "league", *arguments, *options, "--format=csv", watch_memory=watch_memory)
        if any(row["faults"] != "0" for row in csv.DictReader(done.stdout.splitlines())):
            sys.exit(f"a bot had a fault in {arguments}")
        with closing(sqlite3.connect(out)) as database:
            totals = "SELECT count(*), sum(length), sum(decisions) FROM matches"
            matches, length, decisions = database.execute(totals).fetchone()
    return League(matches, length, decisions, done.cpu_seconds, done.wall_seconds, done.peak_mib)


def in_turns(*measures: Callable[[], float]) -> list[float]:
    """The median of each measure. They take turns, so that a busy spell slows them all."""
    rounds = [[measure() for measure in measures] for _ in range(REPEATS)]
    return [median(column) for column in zip(*rounds, strict=True)]


def print_table(rows: Iterator[Row]) -> None:
    for index, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if index == 0:
            print("|" + "---|" * len(row))
    print()
