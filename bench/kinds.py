"""What each kind of bot costs, beside release 0.1 and the system's own floors."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import harness
from leagues import Row, Scale, first_release, in_turns, league

PYTHON_FORKS = """
import json, os, random, time
def used(): return sum(os.times()[:4])
before = used()
for _ in range(500):
    os.waitpid(os.fork() or os._exit(0), 0)
print((used() - before) / 500 * 1e6)
"""

# Release 0.1 cannot confine the copied interpreter of the benchmarks' virtual environment.
PYTHON = f"{sys.base_prefix}/bin/python3"
COIN = harness.ROOT / "bench/coin.py"
OBSERVE = "    def observe(self, view):\n        self.last = view\n\n    def act("
OMIT = "    omit_fields = ('counts',)\n\n    def act("
Bots = Callable[[Path], Sequence[str]]
"""Names the bots for the arena at a path."""


def python(folder: Path, source: str) -> Bots:
    """Two copies of a bot, on the helper of the arena that runs them."""

    def bots(arena: Path) -> Sequence[str]:
        home = Path(tempfile.mkdtemp(dir=folder))
        (home / "coin.py").write_text(source)
        if arena == harness.ARENA:
            return [f"{home}/coin.py:copies=2"]
        shutil.copy(harness.ROOT / "arena/tests/frozen/0.1/arena_bot.py", home)
        return ["coin:copies=2", f"--exec=coin={shlex.join([PYTHON, f'{home}/coin.py'])}"]

    return bots


def library(arena: Path) -> Sequence[str]:
    return [f"{arena.with_name('libarena_classic.so')}@random:copies=2"]


def sandboxed(bots: Bots) -> Bots:
    return lambda arena: [*bots(arena), "--sandbox"]


def microseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1e6:.3g}'):,g} µs"


def kinds(scale: Scale) -> Iterator[Row]:
    def row(work: str, unit: str, game: str, bots: Bots, cycles: tuple[int, int]) -> Row:
        """`cycles` are for release 0.1 and for this one."""

        def cost(arena: Path, count: int) -> Callable[[], float]:
            def measure() -> float:
                played = league(game, *bots(arena), cycles=scale(count), arena=arena)
                return played.cpu_seconds / int(getattr(played, unit))

            return measure

        old, new = in_turns(*map(cost, [first_release(), harness.ARENA], cycles))
        return [work, microseconds(old), microseconds(new), f"{old / new:.1f}"]

    def decision(work: str, game: str, bots: Bots, *cycles: int) -> Row:
        return row(work, "decisions", game, bots, (cycles[0], cycles[1]))

    def start(work: str, game: str, bots: Bots, *cycles: int) -> Row:
        return row(work, "matches", game, bots, (cycles[0], cycles[1]))

    long, cash = "ipd:rounds=5000", "holdem:mode=cash,hands=1000"
    yield ["Work", "0.1", "Now", "Times as fast"]
    with tempfile.TemporaryDirectory() as scratch:
        coin = python(Path(scratch), COIN.read_text())
        watcher = python(Path(scratch), COIN.read_text().replace("    def act(", OBSERVE))
        lean = python(Path(scratch), COIN.read_text().replace("    def act(", OMIT))
        yield decision("A decision of a Python bot, in `ipd`", long, coin, 1, 5)
        yield decision("The same, if it has an `observe`", long, watcher, 1, 4)
        yield decision("A decision of a Python bot, in hold'em", cash, coin, 1, 5)
        yield decision("The same, if it has an `observe`", cash, watcher, 1, 4)
        yield decision("With no `observe`, and without `counts`", cash, lean, 1, 5)
        yield start("A match of two sandboxed Python bots", "ipd:rounds=1", sandboxed(coin), 6, 150)
    yield decision("A decision of a sandboxed library", long, sandboxed(library), 2, 8)
    yield start("A match of two of those", "ipd:rounds=1", sandboxed(library), 60, 600)
    trained = sandboxed(lambda _: ["cfr:copies=2"])
    yield start("A match of two sandboxed `cfr` bots", "leduc:hands=1,probes=0", trained, 2, 300)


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
    old, new = seconds(first_release()), seconds(harness.ARENA)
    yield ["Work", "0.1", "Now", "Times as fast"]
    yield ["A new Rust bot's first build", f"{old:.0f} s", f"{new:.0f} s", f"{old / new:.1f}"]
