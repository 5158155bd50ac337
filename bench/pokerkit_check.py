"""Have PokerKit read hand histories that the arena wrote, and compare the finishing stacks."""

import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import harness

GAMES = [
    "holdem:mode=cash,hands=100",
    "holdem:mode=cash,hands=100,ante=10,big-blind-ante=true",
    "holdem:stack=400,blinds=5/10/10/20/25/50,level-hands=10,ante=1,rebuys=1,hands=100",
]
TABLES = [["smart", "poker-random"], ["smart", "fuzzy", "call:copies=2", "poker-random:copies=2"]]


def judge(history: Any) -> str:
    """Say whether PokerKit agrees, or else which of its known departures explains it."""
    try:
        *_, state = history
        gaps = [abs(a - b) for a, b in zip(state.stacks, history.finishing_stacks, strict=True)]
    except ValueError:
        gaps = None
    if gaps is not None and not any(gaps):
        return "the same stacks"
    big_blind = 0 if len(history.starting_stacks) == 2 else 1
    if history.starting_stacks[big_blind] < history.min_bet + history.antes[1]:
        return "different: a short big blind"
    if gaps is not None and max(gaps) < len(gaps):
        return "different: odd chips"
    return "unexplained"


def main() -> None:
    harness.require("pokerkit==0.7.7")
    from pokerkit import HandHistory

    harness.build()
    warnings.simplefilter("ignore")
    verdicts: Counter[str] = Counter()
    for game, bots, seed in ((g, t, s) for g in GAMES for t in TABLES for s in range(4)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "hands.phhs")
            options = ["--seed", str(seed), "--history", str(path)]
            harness.timed([harness.ARENA, "play", game, *bots, *options])
            with path.open("rb") as file:
                verdicts.update(judge(history) for history in HandHistory.load_all(file))
    for verdict, count in verdicts.most_common():
        print(f"{count:5} {verdict}")
    sys.exit(1 if verdicts["unexplained"] else 0)


if __name__ == "__main__":
    main()
