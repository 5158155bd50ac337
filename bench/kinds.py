"""What each kind of bot costs, beside `--trust` and the system's own floors."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import harness
from leagues import Row, Scale, in_turns, league

PYTHON_FORKS = """
import json, os, random, time
def used(): return sum(os.times()[:4])
before = used()
for _ in range(500):
    os.waitpid(os.fork() or os._exit(0), 0)
print((used() - before) / 500 * 1e6)
"""

COIN = str(harness.ROOT / "bench/coin.py")


def starter(folder: str, language: str) -> str:
    """The path of the bot that `arena new` writes."""
    home = f"{tempfile.mkdtemp(dir=folder)}/mine"
    harness.timed([harness.ARENA, "new", home, "--game=ipd", f"--lang={language}"])
    if language != "c":
        return home
    harness.timed(["cc", "-O2", "-shared", "-fPIC", "-o", f"{home}.so", f"{home}/bot.c", "-lm"])
    return f"{home}.so"


def library(arena: Path) -> str:
    return f"{arena.with_name('libarena_classic.so')}@random"


def microseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1e6:.3g}'):,g} µs"


def kinds(scale: Scale) -> Iterator[Row]:
    def row(work: str, unit: str, game: str, bot: str, clean: int, trusted: int) -> Row:
        """`clean` and `trusted` are numbers of cycles."""

        def cost(cycles: int, *flags: str) -> Callable[[], float]:
            def measure() -> float:
                played = league(game, f"{bot}:copies=2", *flags, cycles=scale(cycles))
                return played.cpu_seconds / int(getattr(played, unit))

            return measure

        times = in_turns(cost(clean), cost(clean, "--sandbox"), cost(trusted, "--trust"))
        return [work, *map(microseconds, times)]

    def match(language: str, bot: str, clean: int, trusted: int) -> Row:
        return row(f"A match, {language}", "matches", "ipd:rounds=1", bot, clean, trusted)

    def decision(language: str, bot: str, clean: int, trusted: int) -> Row:
        return row(f"A decision, {language}", "decisions", "ipd:rounds=10000", bot, clean, trusted)

    yield ["Work", "Clean", "`--sandbox`", "`--trust`"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARENA_CACHE"] = folder
        c, javascript, java = (starter(folder, it) for it in ["c", "javascript", "java"])
        yield match("Rust", library(harness.ARENA), 600, 60_000)
        yield match("C", c, 600, 60_000)
        yield match("Python", COIN, 300, 6000)
        yield match("JavaScript", javascript, 6, 6000)
        yield match("Java", java, 4, 6000)
        yield decision("Rust", library(harness.ARENA), 10, 500)
        yield decision("C", c, 10, 500)
        yield decision("Python", COIN, 10, 10)
        yield decision("JavaScript", javascript, 2, 10)
        yield decision("Java", java, 2, 10)


def bare_times() -> list[str]:
    """In microseconds: a round trip on one core, one across two, and a fork."""
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/floors"
        subprocess.run(["cc", "-O2", "-o", program, harness.ROOT / "bench/floors.c"], check=True)
        return harness.timed([program]).stdout.split()


def floors(_: Scale) -> Iterator[Row]:
    times = [*bare_times(), harness.timed([sys.executable, "-c", PYTHON_FORKS]).stdout]
    works = ["A round trip, on one core", "The same across two", "A fork", "A fork from Python"]
    yield ["Floor", "CPU time"]
    yield from (
        [work, microseconds(float(it) / 1e6)] for work, it in zip(works, times, strict=True)
    )
