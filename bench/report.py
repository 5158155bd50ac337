"""`show` and `report` on a million matches, beside one plain SQLite scan of the same file."""

import os
import sys
import tempfile
from pathlib import Path

import harness

# The bots and cycles of each league. The first shows what does not grow with the matches.
LEAGUES = [(10, 1112), (10, 11112), (200, 26)]
RUNS = 3

SCAN = """
import sqlite3, sys
sqlite3.connect(sys.argv[1]).execute("SELECT bot, avg(payoff) FROM results GROUP BY bot").fetchall()
"""


def measure(*command: str | Path) -> tuple[float, float]:
    """The least CPU-seconds of a few runs, and the most MiB of resident memory."""
    words = [str(word) for word in command]
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    usages = []
    for _ in range(RUNS):
        child = os.posix_spawn(words[0], words, os.environ, file_actions=quiet)
        _, status, usage = os.wait4(child, 0)
        if status != 0:
            sys.exit(f"{words} failed")
        usages.append(usage)
    seconds = min(usage.ru_utime + usage.ru_stime for usage in usages)
    return seconds, max(usage.ru_maxrss for usage in usages) / 1024


def main() -> None:
    harness.build()
    for bots, cycles in LEAGUES:
        with tempfile.TemporaryDirectory() as folder:
            league = Path(folder) / "league.db"
            play = f"league ipd:rounds=10 random:copies={bots} --cycles {cycles} --seed 1"
            harness.timed([harness.ARENA, *play.split(), "--out", league])
            scan, memory = measure(sys.executable, "-c", SCAN, league)
            print(f"{bots} bots, {bots * (bots - 1) * cycles:,} matches")
            print(f"  {'SQLite':20}{scan:5.2f} CPU-seconds, {memory:4.0f} MiB")
            for command in ["show", "report", "report --score elo"]:
                seconds, memory = measure(harness.ARENA, *command.split(), league)
                ratio = f"{seconds / scan:.1f}x SQLite's time"
                print(f"  {command:20}{seconds:5.2f} CPU-seconds, {memory:4.0f} MiB; {ratio}")
            print(f"  the page has {league.with_suffix('.html').stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
