"""What each kind of bot costs, beside `--trust`, release 0.2 and the system's own floors."""

import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import harness
from leagues import Row, Scale, in_turns, last_release, league

PYTHON_FORKS = """
import json, os, random, time
def used(): return sum(os.times()[:4])
before = used()
for _ in range(500):
    os.waitpid(os.fork() or os._exit(0), 0)
print((used() - before) / 500 * 1e6)
"""

COIN = str(harness.ROOT / "bench/coin.py")
Bot = Callable[[Path], str]
"""Gives the path of a bot for the arena at a path."""


def starter(folder: str, language: str) -> Bot:
    """The bot that `arena new` writes, on the helper of the arena that runs it."""

    @functools.cache
    def path(arena: Path) -> str:
        home = f"{tempfile.mkdtemp(dir=folder)}/mine"
        harness.timed([arena, "new", home, "--game=ipd", f"--lang={language}"])
        if language != "c":
            return home
        harness.timed(["cc", "-O2", "-shared", "-fPIC", "-o", f"{home}.so", f"{home}/bot.c", "-lm"])
        return f"{home}.so"

    return path


def library(arena: Path) -> str:
    return f"{arena.with_name('libarena_classic.so')}@random"


def microseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1e6:.3g}'):,g} µs"


def kinds(scale: Scale) -> Iterator[Row]:
    def row(work: str, unit: str, game: str, bot: Bot, clean: int, trusted: int) -> Row:
        """`clean` and `trusted` are numbers of cycles."""

        def cost(arena: Path, cycles: int, *flags: str) -> Callable[[], float]:
            def measure() -> float:
                bots = f"{bot(arena)}:copies=2"
                played = league(game, bots, *flags, cycles=scale(cycles), arena=arena)
                return played.cpu_seconds / int(getattr(played, unit))

            return measure

        new, old = harness.ARENA, last_release()
        times = in_turns(
            cost(new, clean),
            cost(new, clean, "--sandbox"),
            cost(new, trusted, "--trust"),
            cost(old, trusted),
        )
        return [work, *map(microseconds, times), f"{times[0] / times[2]:,.1f}"]

    def match(language: str, bot: Bot, clean: int, trusted: int) -> Row:
        return row(f"A match, {language}", "matches", "ipd:rounds=1", bot, clean, trusted)

    def decision(language: str, bot: Bot, clean: int, trusted: int) -> Row:
        return row(f"A decision, {language}", "decisions", "ipd:rounds=10000", bot, clean, trusted)

    yield ["Work", "Clean", "`--sandbox`", "`--trust`", "0.2", "Clean over `--trust`"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARENA_CACHE"] = folder
        c, javascript, java = (starter(folder, it) for it in ["c", "javascript", "java"])
        yield match("Rust", library, 600, 60_000)
        yield match("C", c, 600, 60_000)
        yield match("Python", lambda _: COIN, 300, 6000)
        yield match("JavaScript", javascript, 6, 6000)
        yield match("Java", java, 4, 6000)
        yield decision("Rust", library, 4, 500)
        yield decision("C", c, 4, 500)
        yield decision("Python", lambda _: COIN, 3, 10)
        yield decision("JavaScript", javascript, 2, 10)
        yield decision("Java", java, 2, 10)


def floors(_: Scale) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/floors"
        subprocess.run(["cc", "-O2", "-o", program, harness.ROOT / "bench/floors.c"], check=True)
        times = harness.timed([program]).stdout.split()
    times.append(harness.timed([sys.executable, "-c", PYTHON_FORKS]).stdout)
    works = ["A round trip, on one core", "The same across two", "A fork", "A fork from Python"]
    yield ["Floor", "CPU time"]
    yield from (
        [work, microseconds(float(it) / 1e6)] for work, it in zip(works, times, strict=True)
    )


def first_build(_: Scale) -> Iterator[Row]:
    def seconds(arena: Path) -> float:
        with tempfile.TemporaryDirectory() as folder:
            harness.timed([arena, "new", f"{folder}/mine", "--game", "ipd"])
            manifest = ["--manifest-path", f"{folder}/mine/Cargo.toml"]
            harness.timed(["cargo", "fetch", *manifest])
            return harness.timed(["cargo", "build", "--release", *manifest]).cpu_seconds

    os.environ.pop("CARGO_TARGET_DIR", None)
    old, new = seconds(last_release()), seconds(harness.ARENA)
    yield ["Work", "0.2", "Now", "Times as fast"]
    yield ["A new Rust bot's first build", f"{old:.0f} s", f"{new:.0f} s", f"{old / new:.1f}"]
