"""Runs the league files of examples/repeated, and prints the EDKS bots' scores with intervals.

Give the names of some files, such as `automata`, to run those alone.
"""

import sqlite3
import statistics
import sys
import tempfile
import tomllib
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import harness
from estimate import Estimate

LEAGUES = harness.ROOT / "examples" / "repeated"
PAYOFFS = """
    SELECT me.bot, other.bot, me.payoff FROM results me JOIN results other USING (cycle, number)
    WHERE me.seat != other.seat ORDER BY cycle, me.seat"""


def report(league: Path) -> None:
    payoffs: dict[tuple[str, str], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "league.db")
        run = harness.arena("league", str(league), "--jobs", "1", "--out", str(out))
        with closing(sqlite3.connect(out)) as database:
            for bot, opponent, payoff in database.execute(PAYOFFS):
                payoffs[bot, opponent].append(payoff)
    print(f"\n{league.name} ({run.cpu_seconds:.0f} CPU-seconds)")
    bots: list[str] = tomllib.loads(league.read_text())["bots"]
    opponents = [bot for bot in bots if not bot.startswith("edks")]
    for learner in (bot.split("name=")[-1] for bot in bots if bot not in opponents):
        samples = [payoffs[learner, opponent] for opponent in opponents]
        means = [statistics.fmean(matches) for matches in zip(*samples, strict=True)]
        print(f"{learner}: {Estimate.of(means):.3f}, over {len(means)} matches with each of")
        for opponent, sample in zip(opponents, samples, strict=True):
            print(f"    {opponent:22} {Estimate.of(sample):.3f}")


if __name__ == "__main__":
    harness.build()
    for path in [LEAGUES / f"{name}.toml" for name in sys.argv[1:]] or sorted(LEAGUES.iterdir()):
        report(path)
