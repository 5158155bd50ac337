"""The arena's speed and memory, beside its peers. docs/reference/speed.md has the method."""

import argparse
import csv
import os
import shlex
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
SLOW_BOT = "edks:lookahead=3"

AXELROD = """
import sys, time, axelrod
repetitions = int(sys.argv[1])
players = [axelrod.Random() for _ in range(10)]
start = time.process_time()
axelrod.Tournament(players, turns=200, repetitions=repetitions, seed=1).play(progress_bar=False)
print(55 * repetitions * 200 / (time.process_time() - start))
"""

OPEN_SPIEL = """
import sys, time, pyspiel
iterations = int(sys.argv[1])
solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))
start = time.process_time()
for _ in range(iterations):
    solver.evaluate_and_update_policy()
print(iterations / (time.process_time() - start))
"""

# These two are on no registry, so their rates are from other runs, on a 2.0 GHz Xeon.
OOPOKER_HANDS = 3_900
TACTICS_PROTOTYPE_GAMES = 12_000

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


def league(*arguments: str, cycles: int, jobs: int = 1, watch_memory: bool = False) -> League:
    """Play and store a league, in which no bot may have a fault."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as table:
        out = Path(folder, "league.db")
        options = [f"--cycles={cycles}", f"--jobs={jobs}", f"--out={out}", "--seed=1"]
        command = [str(harness.ARENA), "league", *arguments, *options, "--format=csv"]
        cpu, wall, peak = harness.children_cpu_seconds(), time.monotonic(), 0
        with subprocess.Popen(command, stdout=table, stderr=subprocess.PIPE, text=True) as arena:
            while watch_memory and arena.poll() is None:
                peak = max(peak, peak_kib(arena.pid))
                time.sleep(0.05)
            _, errors = arena.communicate()
        cpu, wall = harness.children_cpu_seconds() - cpu, time.monotonic() - wall
        table.seek(0)
        if arena.returncode != 0 or any(row["faults"] != "0" for row in csv.DictReader(table)):
            sys.exit(f"{command} failed:\n{errors}")
        with closing(sqlite3.connect(out)) as database:
            totals = "SELECT count(*), sum(length), sum(decisions) FROM matches"
            matches, length, decisions = database.execute(totals).fetchone()
    return League(matches, length, decisions, cpu, wall, peak / 1024)


def in_turns(*measures: Callable[[], float]) -> list[float]:
    """The median of each measure. They take turns, so that a busy spell slows them all."""
    rounds = [[measure() for measure in measures] for _ in range(REPEATS)]
    return [median(column) for column in zip(*rounds, strict=True)]


def race(
    work: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float], target: str
) -> Row:
    our_rate, their_rate = in_turns(ours, theirs)
    rates = [f"{our_rate:,.0f}", peer, f"{their_rate:,.0f}"]
    return [work, *rates, f"{our_rate / their_rate:.1f}", target]


def peers(scale: Scale) -> Iterator[Row]:
    def python(script: str, size: int) -> Callable[[], float]:
        return lambda: float(harness.timed([sys.executable, "-c", script, str(scale(size))]).stdout)

    def rs_poker() -> float:
        program, hands = harness.TARGET / "release/examples/rs-poker-peer", scale(200_000)
        return hands / harness.timed([program, str(hands)]).cpu_seconds

    def cfr() -> float:
        run = harness.arena("solve", "leduc", "--method=cfr+", f"--iterations={scale(30_000)}")
        return float(run.json()["iterations"] / run.cpu_seconds)

    def evolution() -> float:
        cycles = scale(10)
        run = harness.arena("evolve", "tactics", f"--cycles={cycles}", "--seed=1", "--jobs=1")
        # Only those that select: 4 species, 4 enemies, 2 generations and 32 individuals a cycle.
        return cycles * 1024 / run.cpu_seconds

    def rate(game: str, bots: str, cycles: int) -> Callable[[], float]:
        return lambda: league(game, bots, cycles=scale(cycles)).rate

    harness.build("--manifest-path", "bench/rs-poker-peer/Cargo.toml", "--examples")
    yield ["Work", "Per CPU-second", "Peer", "Its rate", "Ratio", "Target"]
    ipd, axelrod = rate("ipd", TEN_RANDOM, 2000), python(AXELROD, 10)
    yield race("Rounds of `ipd`, ten `random` bots", ipd, "Axelrod 4.13.1", axelrod, "300")
    cash = rate("holdem:mode=cash", "call:copies=6", 500)
    yield race("Hands of cash `holdem`, six `call` bots", cash, "rs_poker 5.0.0", rs_poker, "10")
    yield race(
        "Iterations of CFR+ on `leduc`", cfr, "OpenSpiel 2.0.2", python(OPEN_SPIEL, 150), "100"
    )
    smart = rate("holdem:blinds=100/200", "smart:copies=6", 100)
    yield race(
        "Hands of `holdem`, six `smart` bots", smart, "OOPoker †", lambda: OOPOKER_HANDS, "5"
    )
    prototype = "A C prototype †"
    yield race(
        "Games of `evolve tactics`", evolution, prototype, lambda: TACTICS_PROTOTYPE_GAMES, ""
    )


def jobs(scale: Scale) -> Iterator[Row]:
    cores = len(os.sched_getaffinity(0))
    counts = sorted({2, max(cores, 2)})

    def row(name: str, arguments: Sequence[str], cycles: int) -> Row:
        def seconds(jobs: int) -> Callable[[], float]:
            return lambda: league(*arguments, cycles=scale(cycles), jobs=jobs).wall_seconds

        alone, *shared = in_turns(*map(seconds, [1, *counts]))
        return [name, f"{alone:.1f} s", *(f"{alone / each:.2f}" for each in shared)]

    def cpu_per_decision(bot: str, cycles: int) -> float:
        played = league("rps", bot, bot, cycles=scale(cycles))
        return played.cpu_seconds / played.decisions

    yield ["League", "`--jobs 1`", *(f"Speed-up with `--jobs {count}`" for count in counts)]
    yield row("`ipd`, ten `random` bots", ["ipd", TEN_RANDOM], 3000)
    yield row("Cash `holdem`, six `call` bots", ["holdem:mode=cash", "call:copies=6"], 600)
    slowness = cpu_per_decision(SLOW_BOT, 10) / cpu_per_decision("random", 10_000)
    name = f"`rps`, nine `random` bots and `{SLOW_BOT}`, which is {slowness:,.0f} times slower"
    yield row(name, ["rps", "random:copies=9", SLOW_BOT], 5)


def modes(scale: Scale) -> Iterator[Row]:
    def row(name: str, bots: Sequence[str], short_cycles: int, long_cycles: int) -> Row:
        def per_match(rounds: int, cycles: int) -> Callable[[], float]:
            def measure() -> float:
                played = league(f"ipd:rounds={rounds}", *bots, cycles=scale(cycles))
                return played.cpu_seconds / played.matches

            return measure

        short, long = in_turns(per_match(1, short_cycles), per_match(5001, long_cycles))
        return [name, f"{(long - short) / 10_000 * 1e9:,.0f} ns", f"{short * 1e6:,.0f} µs"]

    library = harness.TARGET / "release/libarena_classic.so"
    loaded = [f"{library}@random:copies=2"]
    yield ["Two random bots", "CPU time per decision", "Per match"]
    yield row("Linked in", ["random:copies=2"], 50_000, 4000)
    yield row("A loaded library", loaded, 50_000, 4000)
    yield row("That with `--sandbox`", [*loaded, "--sandbox"], 50, 3)
    program = shlex.join([sys.executable, str(harness.ROOT / "bench/coin.py")])
    yield row("`--exec`, in Python", ["coin:copies=2", f"--exec=coin={program}"], 2000, 2)


def size(scale: Scale) -> Iterator[Row]:
    def row(name: str, played: League) -> Row:
        cost = [f"{played.cpu_seconds:.1f} s", f"{played.peak_mib:.1f} MiB"]
        return [name, f"{played.matches:,}", *cost]

    def of_ten(matches: int) -> League:
        cycles = scale(-(-matches // PAIRINGS_OF_TEN))
        return league("ipd:rounds=1", TEN_RANDOM, cycles=cycles, jobs=2, watch_memory=True)

    yield ["League of `random` bots", "Matches", "CPU time", "Peak memory"]
    bots = max(scale(1000), 2)
    crowd = league("ipd", f"random:copies={bots}", cycles=1, jobs=2, watch_memory=True)
    yield row(f"{bots:,} in `ipd`", crowd)
    small, large = of_ten(1_000_000), of_ten(10_000_000)
    yield row("Ten in `ipd:rounds=1`", small)
    *cells, memory = row("The same, ten times as long", large)
    yield [*cells, f"{memory} ({large.peak_mib / small.peak_mib - 1:+.0%})"]


def print_table(rows: Iterator[Row]) -> None:
    for index, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if index == 0:
            print("|" + "---|" * len(row))
    print()


def main() -> None:
    parts = {part.__name__: part for part in [peers, jobs, modes, size]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", help="the tables to print")
    parser.add_argument("--scale", type=float, default=1, help="the share of the work to do")
    options = parser.parse_args()
    chosen = options.only or list(parts)
    if "peers" in chosen:
        harness.require("axelrod==4.13.1", "open_spiel==2.0.2")
    harness.build()
    for name in chosen:
        print_table(parts[name](lambda full: max(1, round(full * options.scale))))


if __name__ == "__main__":
    main()
