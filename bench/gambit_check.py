"""Compare `arena solve --method logit` with pygambit on a folder of Gambit files."""

import argparse
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import Any

import harness

AGREEMENT = 1e-3


def theirs(file: Path) -> tuple[list[float], float] | None:
    """The payoffs and the CPU time, unless pygambit refuses the file or finds nothing."""
    import pygambit

    try:
        game = (pygambit.read_efg if file.suffix == ".efg" else pygambit.read_nfg)(str(file))
        started = time.process_time()
        profile = pygambit.nash.logit_solve(game).equilibrium
        seconds = time.process_time() - started
    except (ValueError, RuntimeError):
        return None
    if profile is None:
        return None
    return [float(profile.payoffs[player]) for player in game.players], seconds


def ours(file: Path) -> tuple[Any, float] | None:
    """The answer and the CPU time of the whole command, unless it refuses the game."""
    command = [str(harness.ARENA), "solve", str(file), "--method", "logit", "--format", "json"]
    before = harness.children_cpu_seconds()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(f"{file.name}: {done.stderr.strip()}")
        return None
    run = harness.Timed(done.stdout, harness.children_cpu_seconds() - before)
    return run.json(), run.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as contrib/games of Gambit's source")
    folder = parser.parse_args().folder
    harness.require("pygambit==17.0.0b2")
    harness.build()
    solved, sequential, agreeing, times = 0, 0, 0, []
    for file in sorted(folder.glob("*.?fg")):
        if not (own := ours(file)):
            continue
        solved, sequential = solved + 1, sequential + own[0]["sequential"]
        if not own[0]["sequential"]:
            print(f"{file.name}: {own[0]['notes']}")
        if not (peer := theirs(file)):
            print(f"{file.name}: pygambit has no answer")
            continue
        times.append((own[1], peer[1]))
        pairs = zip(own[0]["value"], peer[0], strict=True)
        if all(abs(a - b) <= AGREEMENT * max(1, abs(b)) for a, b in pairs):
            agreeing += 1
        else:
            print(f"{file.name}: we pay {own[0]['value']}, and pygambit {peer[0]}")
    print(f"{solved} solved, {sequential} of them sequential; {agreeing} of {len(times)} pay alike")
    for name, sum_up in (("in all", sum), ("median", median), ("longest", max)):
        own_time, peer_time = (sum_up(column) for column in zip(*times, strict=True))
        print(f"CPU time, {name}: {own_time:.3f} s; pygambit's solver alone: {peer_time:.3f} s")


if __name__ == "__main__":
    main()
