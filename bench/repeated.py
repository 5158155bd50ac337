"""Ten random bots in the prisoner's dilemma, here and in Axelrod, storing included."""

import sys

import harness

AXELROD = """
import time
import axelrod
players = [axelrod.Random() for _ in range(10)]
start = time.process_time()
axelrod.Tournament(players, turns=200, repetitions=10, seed=1).play(progress_bar=False)
print(55 * 10 * 200 / (time.process_time() - start))
"""


def main() -> None:
    harness.require("axelrod==4.13.1")
    harness.build()
    league = harness.arena("league", "ipd", "random:copies=10", "--cycles", "3000")
    ours = league.json()["decisions"] / 2 / league.cpu_seconds
    theirs = float(harness.timed([sys.executable, "-c", AXELROD]).stdout)
    harness.compare("ipd, ten random bots", "rounds", ours, "Axelrod", theirs)


if __name__ == "__main__":
    main()
