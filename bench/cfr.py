"""CFR+ on Leduc poker, here and in OpenSpiel's C++ solver. Our time includes starting up."""

import sys

import harness

ITERATIONS = 50_000

OPEN_SPIEL = """
import time
import pyspiel
solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))
start = time.process_time()
for _ in range(200):
    solver.evaluate_and_update_policy()
print(200 / (time.process_time() - start))
"""


def main() -> None:
    harness.require("open_spiel==2.0.2")
    harness.build()
    solved = harness.arena("solve", "leduc", "--method", "cfr+", "--iterations", str(ITERATIONS))
    ours = solved.json()["iterations"] / solved.cpu_seconds
    theirs = float(harness.timed([sys.executable, "-c", OPEN_SPIEL]).stdout)
    harness.compare("CFR+ on Leduc", "iterations", ours, "OpenSpiel", theirs)


if __name__ == "__main__":
    main()
