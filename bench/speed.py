"""The arena's speed and memory, beside its peers. docs/reference/speed.md has the method."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence

import harness
from growth import programs, resuming, size, trees
from kinds import floors, kinds
from leagues import TEN_RANDOM, Row, Scale, in_turns, league, print_table
from modules import modules
from release import release

SLOW_BOT = "edks:lookahead=3"

AXELROD = """
import sys, time, axelrod
repetitions = int(sys.argv[1])
players = [axelrod.Random() for _ in range(10)]
start = time.process_time()
axelrod.Tournament(players, turns=200, repetitions=repetitions, seed=1).play(progress_bar=False)
print(55 * repetitions * 200 / (time.process_time() - start))
"""

LITE_EFG = """
import contextlib, sys, time, LiteEFG, pyspiel
from LiteEFG.baselines import CFRplus
iterations = int(sys.argv[1])
with contextlib.redirect_stdout(sys.stderr):
    solver = CFRplus.graph()
    game = LiteEFG.OpenSpielEnv(pyspiel.load_game("leduc_poker"), traverse_type="Enumerate")
game.set_graph(solver)
start = time.process_time()
for _ in range(iterations):
    solver.update_graph(game)
    game.update_strategy(solver.current_strategy())
print(iterations / (time.process_time() - start))
"""


def peers(scale: Scale) -> Iterator[Row]:
    def python(script: str, size: int) -> Callable[[], float]:
        return lambda: float(harness.timed([sys.executable, "-c", script, str(scale(size))]).stdout)

    def rs_poker() -> float:
        program, hands = harness.TARGET / "release/examples/rs-poker-peer", scale(200_000)
        return hands / harness.timed([program, str(hands)]).cpu_seconds

    def cfr() -> float:
        iterations = scale(15_000)
        command = ["solve", "leduc", "--method=cfr+", f"--iterations={iterations}"]
        return iterations / harness.timed([harness.ARENA, *command]).cpu_seconds

    def rate(game: str, bots: str, cycles: int) -> Callable[[], float]:
        return lambda: league(game, bots, cycles=scale(cycles)).rate

    def race(work: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float]) -> Row:
        own, other = in_turns(ours, theirs)
        return [work, f"{own:,.0f}", peer, f"{other:,.0f}", f"{own / other:.1f}"]

    harness.build("--manifest-path", "bench/rs-poker-peer/Cargo.toml", "--examples")
    yield ["Work", "Per CPU-second", "Peer", "Its rate", "Ratio"]
    ipd, axelrod = rate("ipd", TEN_RANDOM, 2000), python(AXELROD, 10)
    yield race("Rounds of `ipd`, ten `random` bots", ipd, "Axelrod 4.13.1", axelrod)
    cash = rate("holdem:mode=cash", "call:copies=6", 400)
    yield race("Hands of cash `holdem`, six `call` bots", cash, "rs_poker 5.0.0", rs_poker)
    yield race("Iterations of CFR+ on `leduc`", cfr, "LiteEFG 1.0.0", python(LITE_EFG, 500))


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


def main() -> None:
    tables = [peers, kinds, floors, release, modules, jobs, size, programs, resuming, trees]
    parts = {part.__name__: part for part in tables}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", help="the tables to print")
    parser.add_argument("--scale", type=float, default=1, help="the share of the work to do")
    options = parser.parse_args()
    chosen = options.only or list(parts)
    if "peers" in chosen:
        harness.require("axelrod==4.13.1", "open_spiel==2.0.2", "LiteEFG==1.0.0")
    harness.build("--workspace")
    for name in chosen:
        print_table(parts[name](lambda full: max(1, round(full * options.scale))))


if __name__ == "__main__":
    main()
