"""The learners' time and memory in rock-paper-scissors against random play, their hardest case.

A figure for a match includes the arena's own work and the opponent's.
"""

import os
import subprocess
import tempfile
import time

import harness
import roshambo

ROUNDS = roshambo.THROWS
# Each measurement plays more matches until it has taken this many CPU-seconds.
ENOUGH = 0.5
ALTERNATIONS = 5


def league(bot: str, cycles: int) -> tuple[float, float]:
    """The CPU-seconds of a league against `random`, and the MiB of its largest process."""
    command = [str(harness.ARENA), "league", f"rps:rounds={ROUNDS}", bot, "random", "--seed=1"]
    command += [f"--cycles={cycles}", "--jobs=1", "--max-faults=0"]
    with tempfile.TemporaryDirectory() as folder:
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def match(bot: str) -> tuple[float, float]:
    """The CPU-seconds of one match, and the peak MiB."""
    cycles = 1
    while (measured := league(bot, cycles))[0] < ENOUGH:
        cycles *= 3
    return measured[0] / (2 * cycles), measured[1]


def greenberg_match(matches: int = 10) -> float:
    start = time.process_time()
    for _ in range(matches):
        roshambo.play_peer("greenberg", "randbot")
    return (time.process_time() - start) / matches


def main() -> None:
    harness.require(roshambo.OPEN_SPIEL)
    harness.build()
    bots = ["random:name=idle"]
    bots += [f"edks:memory={length}" for length in (3, 7, 10, 12, 14, 40)]
    bots += [f"elph:memory={length}" for length in (3, 7, 10, 12, 14)]
    bots += [f"edks:lookahead={depth}" for depth in (1, 2, 4, 6)] + ["edks:weighting=true"]
    for bot in bots:
        seconds, mib = match(bot)
        print(f"{bot:22} {seconds * 1000:8.1f} ms a match {mib:6.0f} MiB")

    # In turns, so that a change in the machine's load falls on both.
    times = [(match("ensemble")[0], greenberg_match()) for _ in range(ALTERNATIONS)]
    ours, theirs = (ROUNDS * ALTERNATIONS / sum(column) for column in zip(*times, strict=True))
    harness.compare("ensemble", "rounds", ours, "greenberg in OpenSpiel", theirs)


if __name__ == "__main__":
    main()
