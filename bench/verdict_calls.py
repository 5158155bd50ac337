#!/usr/bin/env python3
"""How many calls a duel's verdict takes, beside a fixed number of unpaired games.

Shipped bots stand in for two models, and each of their decisions counts as one call. The fixed
design is a two-sided z-test at 5% on games with fresh deals and alternating seats. Its size gives a
power of 97.5%, so that it too names the wrong bot or none at most about once in 40.
"""

import argparse
import json
import math
import sqlite3
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness

Z = statistics.NormalDist().inv_cdf(0.975)

# For each game, a bot and its rivals from the weakest on.
CASES = [
    ("kuhn:hands=1", "cfr", ["random", "cfr:method=cfr,iterations=3"]),
    ("leduc:hands=1", "cfr", ["random", "cfr:method=cfr,iterations=8"]),
    ("connect-four", "mcts:playouts=40", ["random", "mcts:playouts=10", "mcts:playouts=25"]),
]


@dataclass(frozen=True)
class Truth:
    """Of one game, from a long league."""

    lead: float
    deviation: float
    calls: float

    def fixed_games(self) -> int:
        """Those of the fixed design that is planned for this pair."""
        return math.ceil((2 * Z * self.deviation / self.lead) ** 2)


def run(arena: Path, *arguments: str) -> Any:
    done = subprocess.run([arena, *arguments, "--format", "json"], capture_output=True, check=False)
    return json.loads(done.stdout)


def measure(arena: Path, game: str, bots: list[str]) -> Truth:
    cycles = 100_000 if "hands" in game else 2000
    with tempfile.TemporaryDirectory() as folder:
        out = f"{folder}/league.db"
        league = run(arena, "league", game, *bots, f"--cycles={cycles}", "--seed=0", f"--out={out}")
        query = (
            "SELECT avg(payoff), avg(payoff * payoff) FROM results WHERE bot = 'a' GROUP BY seat"
        )
        by_seat = sqlite3.connect(out).execute(query).fetchall()
    variance = statistics.fmean(square - mean**2 for mean, square in by_seat)
    lead = statistics.fmean(mean for mean, _ in by_seat)
    return Truth(lead, math.sqrt(variance), league["decisions"] / league["matches"])


def named(bot: str, name: str) -> str:
    return f"{bot}{',' if ':' in bot else ':'}name={name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", type=Path, help="a build to use in place of a release build")
    parser.add_argument("--duels", type=int, default=100)
    options = parser.parse_args()
    if (arena := options.arena) is None:
        harness.build()
        arena = harness.ARENA
    print("| Game | Rival | Lead | Duel | Right | Fixed, true lead | Fixed, closest rival |")
    print("|---|---|---|---|---|---|---|")
    for game, bot, rivals in CASES:
        pairs = [[named(bot, "a"), named(rival, "b")] for rival in rivals]
        truths = [measure(arena, game, pair) for pair in pairs]
        for rival, pair, truth in zip(rivals, pairs, truths, strict=True):
            seeds = range(1, options.duels + 1)
            duels = [run(arena, "duel", game, *pair, f"--seed={seed}") for seed in seeds]
            calls = truth.calls * statistics.fmean(duel["matches"] for duel in duels)
            right = sum(duel["verdict"] == "better" for duel in duels)
            known, closest = (truth.calls * it.fixed_games() for it in (truth, truths[-1]))
            figures = f"{truth.lead:.2f} | {calls:,.0f} | {right} | {known:,.0f} | {closest:,.0f}"
            print(f"| `{game}` | `{rival}` | {figures} |", flush=True)


if __name__ == "__main__":
    main()
