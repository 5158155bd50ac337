"""The speed of outside games, beside OpenSpiel's. docs/reference/speed.md has the method."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

import harness
from leagues import PAIRINGS_OF_TEN, TEN_RANDOM, Row, Scale, in_turns, league, print_table

PLAYOUTS = 20_000
STONES = 201


def race(
    work: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float], target: str
) -> Row:
    our_rate, their_rate = in_turns(ours, theirs)
    rates = [f"{our_rate:,.0f}", peer, f"{their_rate:,.0f}"]
    return [work, *rates, f"{our_rate / their_rate:.1f}", target]


RANDOM_GAMES = """
import random, sys, pyspiel
game = pyspiel.load_game("connect_four")
for _ in range(int(sys.argv[1])):
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
    state.returns()
"""

# Prints the playouts that were made.
SEARCHES = """
import sys, pyspiel
game = pyspiel.load_game("connect_four")
searches, playouts = map(int, sys.argv[1:])
bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2, playouts, 1000, True, 1, False)
print(sum(bot.mcts_search(game.new_initial_state()).explore_count for _ in range(searches)))
"""

# It gives up at its first turn, so the match ends after one search of the empty board.
RESIGNER = """while read line; do echo '{"action": "resign"}'; done"""

# Makes the calls that the arena makes for `random` bots, and prints the CPU time of a move.
OWN_CODE = """
import random, sys, time
root, stones, games = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
sys.dont_write_bytecode = True
sys.path[:0] = [root + "/plugin-api/python", root + "/examples/games"]
import arena_game, nim
setup = arena_game.Setup({"stones": stones}, 2, random.Random(1))
moves, start = 0, time.process_time()
for _ in range(games):
    game = nim.Nim(setup)
    while seats := game.to_act():
        legal = game.legal(seats[0])
        game.play({seats[0]: legal[moves % len(legal)]})
        moves += 1
    game.result()
print((time.process_time() - start) / moves)
"""


def python(script: str, *arguments: object) -> harness.Timed:
    return harness.timed([sys.executable, "-c", script, *map(str, arguments)])


def peers(scale: Scale) -> Iterator[Row]:
    def our_games() -> float:
        return league("connect-four", TEN_RANDOM, cycles=scale(6000)).rate

    def their_games() -> float:
        games = scale(150_000)
        return games / python(RANDOM_GAMES, games).cpu_seconds

    def our_playouts() -> float:
        cycles = scale(150)
        with tempfile.TemporaryDirectory() as folder:
            resigner = Path(folder, "resigner.sh")
            resigner.write_text(RESIGNER)
            bots = [f"mcts:playouts={PLAYOUTS}", f"--exec=resigner=sh {resigner}"]
            options = [f"--cycles={cycles}", "--seed=1", "--jobs=1", "--move-time=1m"]
            patience = f"--max-faults={2 * cycles}"
            run = harness.arena("league", "connect-four", *bots, *options, patience)
        standings = sorted(run.json()["standings"], key=lambda row: row["faults"])
        if [row["faults"] for row in standings] != [0, 2 * cycles]:
            sys.exit(f"the matches did not end as planned: {standings}")
        # It searches in the one match of each cycle in which it moves first.
        return cycles * PLAYOUTS / run.cpu_seconds

    def their_playouts() -> float:
        run = python(SEARCHES, scale(50), PLAYOUTS)
        return int(run.stdout) / run.cpu_seconds

    yield ["Work", "Per CPU-second", "OpenSpiel 2.0.2", "Its rate", "Ratio", "Target"]
    yield race("Random games of `connect-four`", our_games, "A Python loop", their_games, "3")
    yield race("Playouts of `mcts` in it", our_playouts, "`MCTSBot`", their_playouts, "3")


def overhead(scale: Scale) -> Iterator[Row]:
    def in_the_arena() -> float:
        game = f"{harness.ROOT / 'examples/games/nim.py'}:stones={STONES}"
        played = league(game, TEN_RANDOM, cycles=scale(3600 // PAIRINGS_OF_TEN))
        return played.cpu_seconds / played.decisions

    def alone() -> float:
        return float(python(OWN_CODE, harness.ROOT, STONES, scale(5000)).stdout)

    whole, own = in_turns(in_the_arena, alone)
    yield ["Game", "A move in the arena", "Its own code", "The arena's part", "Target"]
    times = [f"{seconds * 1e6:.1f} µs" for seconds in (whole, own, whole - own)]
    yield [f"`nim.py:stones={STONES}`", *times, "40 µs"]


def main() -> None:
    parts: dict[str, Callable[[Scale], Iterator[Row]]] = {"peers": peers, "overhead": overhead}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", type=Path, help="the binary, in place of a release build")
    parser.add_argument("--only", choices=parts, nargs="+", help="the tables to print")
    parser.add_argument("--scale", type=float, default=1, help="the share of the work to do")
    options = parser.parse_args()
    chosen = options.only or list(parts)
    if "peers" in chosen and not find_spec("pyspiel"):
        harness.require("open_spiel==2.0.2")
    # The game then runs on the same Python in the arena and alone.
    os.environ["ARENA_PYTHON"] = sys.executable
    if options.arena:
        harness.ARENA = options.arena.resolve()
    else:
        harness.build()
    for name in chosen:
        print_table(parts[name](lambda full: max(1, round(full * options.scale))))


if __name__ == "__main__":
    main()
