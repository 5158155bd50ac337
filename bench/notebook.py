"""`export` beside Axelrod's own file of moves, and a league from Python beside the command."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

LEAGUE = "ipd random:copies=10 --seed 1"
RUNS = 5

# Axelrod plays and writes each match's moves, as a string for each player and with no views.
PEER = """
import time, axelrod as axl
started = time.process_time()
tournament = axl.Tournament([axl.Random() for _ in range(10)], turns=200, repetitions=20)
tournament.play(filename="moves.csv", build_results=False, progress_bar=False)
print(55 * 20 * 400 / (time.process_time() - started))
"""

FROM_PYTHON = """
import botarena
botarena.league("ipd", ["random:copies=10"], seed=1, cycles=4000).standings
"""


def export(folder: Path, flags: str, layout: str) -> float:
    """Decisions per CPU-second."""
    league = folder / f"league{flags}.db"
    played = harness.arena(
        "league", *f"{LEAGUE} --cycles 100 {flags}".split(), "--out", str(league)
    )
    before, quiet = harness.children_cpu_seconds(), subprocess.DEVNULL
    command = [str(harness.ARENA), "export", str(league), "--format", layout]
    subprocess.run(command, stdout=quiet, stderr=quiet, check=True)
    return float(played.json()["decisions"] / (harness.children_cpu_seconds() - before))


def seconds(*command: str | Path) -> float:
    started = time.monotonic()
    harness.timed(command)
    return time.monotonic() - started


def main() -> None:
    harness.require("axelrod==4.13.1")
    harness.build()
    theirs = float(harness.timed([sys.executable, "-c", PEER]).stdout)
    with tempfile.TemporaryDirectory() as folder:
        for flags, layout in [("--record", "jsonl"), ("", "jsonl"), ("--record", "csv")]:
            work = f"export as {layout}, {'from records' if flags else 'playing again'}"
            harness.compare(
                work, "decisions", export(Path(folder), flags, layout), "Axelrod", theirs
            )

    os.environ["PYTHONPATH"] = str(harness.ROOT / "plugin-api/python")
    os.environ["PATH"] = f"{harness.ARENA.parent}:{os.environ['PATH']}"
    own = [str(harness.ARENA), "league", *LEAGUE.split(), "--cycles=4000", "--format=json"]
    scripts = [FROM_PYTHON.replace(".standings", ""), FROM_PYTHON]
    runs = [
        [seconds(*own), *(seconds(sys.executable, "-c", it) for it in scripts)] for _ in range(RUNS)
    ]
    command, plain, framed = map(statistics.median, zip(*runs, strict=True))
    print(f"a league of 360,000 matches: {command:.2f} s by the command")
    print(
        f"  from a new Python: {plain / command:.2f}x; with pandas' import: {framed / command:.2f}x"
    )


if __name__ == "__main__":
    main()
