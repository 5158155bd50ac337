"""This arena beside the last release, to be read before making the next."""

import functools
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import harness
from kinds import COIN, bare_times, library, microseconds
from leagues import TEN_RANDOM, Row, Scale, in_turns, league

LAST_RELEASE = "44172d1"
READER = str(harness.ROOT / "bench/reader.py")


@functools.cache
def last_release() -> Path:
    """Build release 0.2 from the repository's history, and return its program."""
    source = harness.TARGET / "release-0.2"
    if not source.exists():
        archive = ["git", "archive", LAST_RELEASE]
        files = subprocess.run(archive, cwd=harness.ROOT, stdout=subprocess.PIPE, check=True).stdout
        source.mkdir(parents=True)
        subprocess.run(["tar", "-x"], cwd=source, input=files, check=True)
    build = "cargo build --quiet --release --locked --target-dir target -p arena -p arena-classic"
    subprocess.run(build.split(), cwd=source, check=True)
    return source / "target/release/arena"


def first_build(arena: Path) -> float:
    os.environ.pop("CARGO_TARGET_DIR", None)
    with tempfile.TemporaryDirectory() as folder:
        harness.timed([arena, "new", f"{folder}/mine", "--game", "ipd"])
        manifest = ["--manifest-path", f"{folder}/mine/Cargo.toml"]
        harness.timed(["cargo", "fetch", *manifest])
        return harness.timed(["cargo", "build", "--release", *manifest]).cpu_seconds


def release(scale: Scale) -> Iterator[Row]:
    def row(work: str, unit: str, game: str, bots: str, cycles: int) -> Row:
        def cost(arena: Path) -> Callable[[], float]:
            # Only its sandbox gave a library a clean process in the last release.
            flags = ["--sandbox"] if "{}" in bots else []
            named = bots.format(library(arena))

            def measure() -> float:
                played = league(game, named, *flags, cycles=scale(cycles), arena=arena)
                return played.cpu_seconds / int(getattr(played, unit))

            return measure

        old, new, trip = in_turns(
            cost(last_release()), cost(harness.ARENA), lambda: float(bare_times()[0]) / 1e6
        )
        return [work, microseconds(old), microseconds(new), f"{old / new:.2f}", f"{new / trip:.2f}"]

    long_ipd, cash = "ipd:rounds=10000", "holdem:mode=cash"
    yield ["Work", "The last release", "Now", "Times as fast", "In bare round trips"]
    yield row("A decision of a library", "decisions", long_ipd, "{}:copies=2", 10)
    yield row("A library's match", "matches", "ipd:rounds=1", "{}:copies=2", 600)
    for kind, bot in ("reads no view", COIN), ("reads all", READER):
        work = f"A decision of a Python bot that {kind}, in"
        yield row(f"{work} `ipd`", "decisions", long_ipd, f"{bot}:copies=2", 5)
        yield row(f"{work} hold'em", "decisions", f"{cash},hands=1000", f"{bot}:copies=6", 1)
    yield row("A match of `ipd`, ten `random` bots", "matches", "ipd", TEN_RANDOM, 2000)
    yield row("A hand of hold'em, six `call` bots", "length", cash, "call:copies=6", 400)
    old, new = map(first_build, [last_release(), harness.ARENA])
    yield ["A new Rust bot's first build", f"{old:.0f} s", f"{new:.0f} s", f"{old / new:.2f}", ""]
