#!/usr/bin/env python3
"""Grades classes of several sizes in Connect Four, against three opponents.

It gives the CPU time for each match, beside that of the same matches in one gauntlet, and the peak
memory of all the arena's processes together. It needs Linux.
"""

import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import harness

CLASSES = (30, 120, 300)
OPPONENTS = ("random", "mcts:playouts=20", "mcts:playouts=100")
CYCLES = 20
BOT = """import arena_bot
class Mine(arena_bot.Bot):
    def act(self, view, legal):
        return max(legal, key=lambda it: self.rng.random() * {} - abs(int(it) - 4))
arena_bot.run(Mine)
"""


def memory_below(pid: int) -> int:
    """The KiB of a process and all below it. A shared page is split between those that have it."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        lists = [it.read_text() for it in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return own + sum(memory_below(int(child)) for child in " ".join(lists).split())


def measure(name: str, matches: int, folder: Path, *arguments: str) -> None:
    """Runs the arena with its progress bars on this terminal."""
    before, peak = harness.children_cpu_seconds(), 0
    command = [str(harness.ARENA), *arguments, "--entries", "class.zip", "--seed", "1"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as arena:
        while arena.poll() is None:
            peak = max(peak, memory_below(arena.pid))
            time.sleep(0.2)
    if arena.returncode != 0:
        raise SystemExit(f"{command} failed")
    seconds = harness.children_cpu_seconds() - before
    each = 1000 * seconds / matches
    print(f"{name}: {seconds:.0f} CPU-seconds, {each:.1f} ms a match, {peak >> 10} MiB")


def main() -> None:
    harness.build()
    checks = (f'[[check]]\nagainst = "{it}"\nat-least = 0.5\npoints = 1\n' for it in OPPONENTS)
    rubric = f'game = "connect-four"\ncycles = {CYCLES}\nmax-cycles = {CYCLES}\n' + "".join(checks)
    for size in CLASSES:
        with tempfile.TemporaryDirectory() as name:
            folder, matches = Path(name), size * len(OPPONENTS) * CYCLES * 2
            (folder / "rubric.toml").write_text(rubric)
            with zipfile.ZipFile(folder / "class.zip", "w") as export:
                for number in range(size):
                    export.writestr(f"s_{number}_1_bot.py", BOT.format(2 + number / 10))
            measure(f"grade, {size} students", matches, folder, "grade", "rubric.toml")
            if size == CLASSES[1]:
                gauntlet = [f"--gauntlet=s_{number}" for number in range(size)]
                league = ["league", "connect-four", *OPPONENTS, f"--cycles={CYCLES}", *gauntlet]
                measure(f"gauntlet, {size} students", matches, folder, *league)


if __name__ == "__main__":
    main()
