"""`hunter` with the solved table, as dogs, against `hunter` with ten times the nodes."""

import argparse
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import harness

JAGUAR = "hunter:nodes=100000,snare-nodes=1000000"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="from `arena solve onca`")
    parser.add_argument("--games", type=int, default=200)
    arguments = parser.parse_args()
    harness.build()

    def play(seed: int) -> tuple[float, int]:
        dogs = f"hunter:table={arguments.table.resolve()}"
        game = harness.arena("play", "onca", JAGUAR, dogs, "--seed", str(seed)).json()
        return game["seats"][1]["payoff"], len(game["decisions"])

    with ThreadPoolExecutor(2) as threads:
        payoffs, plies = zip(*threads.map(play, range(arguments.games)), strict=True)
    counts = Counter(payoffs)
    print(f"The dogs win {counts[1]}, draw {counts[0]} and lose {counts[-1]}")
    print(f"Plies: {median(plies):.0f} in the median game, and {max(plies)} in the longest")


if __name__ == "__main__":
    main()
