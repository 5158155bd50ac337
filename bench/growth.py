"""How time and memory grow with the bots, the matches and the game."""

import itertools
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness
from leagues import PAIRINGS_OF_TEN, TEN_RANDOM, League, Row, Run, Scale, league, run

# The least that a program can be, so that the arena's own part shows.
ROCK = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    for (char line[4096]; fgets(line, sizeof line, stdin); fflush(stdout))
        puts(strstr(line, "\"legal\"") ? "{\"action\":\"rock\"}" : "{}");
}
"""


def cost(done: League | Run) -> str:
    return f"{done.cpu_seconds:.1f} s, {done.peak_mib:,.0f} MiB"


def size(scale: Scale) -> Iterator[Row]:
    def of_ten(matches: int) -> Row:
        cycles = scale(-(-matches // PAIRINGS_OF_TEN))
        played = league("ipd:rounds=1", TEN_RANDOM, cycles=cycles, jobs=2, watch_memory=True)
        return [f"{played.matches:,}", cost(played)]

    yield ["Matches of ten `random` bots in `ipd:rounds=1`", "CPU time and peak memory"]
    yield from map(of_ten, [500_000, 5_000_000])


def programs(scale: Scale) -> Iterator[Row]:
    yield ["Programs", "A match, with `--trust`"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rock.c").write_text(ROCK)
        harness.timed(["cc", "-O2", "-o", f"{folder}/rock", f"{folder}/rock.c"])
        for count, cycles in [(30, 10), (scale(300), 1)]:
            arguments = ["rps:rounds=1", f"it:copies={count}", f"--exec=it={folder}/rock"]
            played = league(*arguments, "--trust", cycles=cycles, jobs=2)
            yield [str(count), f"{played.cpu_seconds / played.matches * 1e6:,.0f} µs"]


def resuming(scale: Scale) -> Iterator[Row]:
    count = max(scale(2000), 2)
    yield ["`random` bots in `ipd`", "Playing", "Resuming when it is finished"]
    with tempfile.TemporaryDirectory() as folder:
        out, bots = Path(folder, "league.db"), f"random:copies={count}"
        played = league("ipd", bots, cycles=1, jobs=2, watch_memory=True, out=out)
        resumed = run(harness.ARENA, "league", str(out), watch_memory=True)
        yield [f"{count:,}", cost(played), cost(resumed)]


def write_tree(path: Path, cards: int, depth: int) -> None:
    """Each of two players is dealt one of `cards`. They then take turns at two open actions."""
    rng, outcomes, deals = random.Random(1), itertools.count(1), cards * cards
    sets: list[dict[tuple[int, str], int]] = [{}, {}]

    def lines(hands: tuple[int, ...], history: str) -> Iterator[str]:
        if len(history) == depth:
            payoff = rng.randint(-99, 99)
            yield f't "" {next(outcomes)} "" {{ {payoff}, {-payoff} }}\n'
            return
        mover = len(history) % 2
        number = sets[mover].setdefault((hands[mover], history), len(sets[mover]) + 1)
        yield f'p "" {mover + 1} {number} "" {{ "left" "right" }} 0\n'
        yield from lines(hands, history + "l")
        yield from lines(hands, history + "r")

    with path.open("w") as file:
        chances = " ".join(f'"{deal}" 1/{deals}' for deal in range(deals))
        file.write(f'EFG 2 R "Large" {{ "A" "B" }}\nc "" 1 "" {{ {chances} }} 0\n')
        for hands in itertools.product(range(cards), repeat=2):
            file.writelines(lines(hands, ""))


def trees(_: Scale) -> Iterator[Row]:
    yield ["A tree of a million nodes", "Solving it", "Entering it in a league"]
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "large.efg")
        for name, cards, depth, method in [
            ("With nothing hidden", 1, 19, "--method=exact"),
            ("With hidden cards", 6, 14, "--iterations=10"),
        ]:
            write_tree(tree, cards, depth)
            solved = run(harness.ARENA, "solve", str(tree), method, watch_memory=True)
            entered = league(str(tree), "random:copies=2", cycles=1, jobs=2)
            yield [name, cost(solved), f"{entered.cpu_seconds:.1f} s"]
