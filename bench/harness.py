"""What the benchmarks share: their peers, a release build, and timing by CPU."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import venv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "target"
ARENA = TARGET / "release" / "arena"


def require(*packages: str) -> None:
    """Install the peers in a virtual environment, and run this script again inside it."""
    home = TARGET / "bench-venv"
    python = home / "bin" / "python"
    if Path(sys.prefix).resolve() == home.resolve():
        return
    if not python.exists():
        venv.create(home, with_pip=True)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([python, *pip, *packages], check=True)
    os.execv(python, [str(python), *sys.argv])


def build(*arguments: str) -> None:
    """Build the arena, or what the arguments name, for release."""
    command = ["cargo", "build", "--quiet", "--release", "--target-dir", str(TARGET)]
    subprocess.run([*command, *arguments], cwd=ROOT, check=True)


@dataclass(frozen=True)
class Timed:
    """A command's output, and the CPU time of it and of the children that it waited for."""

    stdout: str
    cpu_seconds: float

    def json(self) -> Any:
        return json.loads(self.stdout)


def children_cpu_seconds() -> float:
    """The CPU time of all the commands that have ended, with that of their own children."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: Sequence[str | Path]) -> Timed:
    """Run a command in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        before = children_cpu_seconds()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Timed(done.stdout, children_cpu_seconds() - before)


def arena(*arguments: str) -> Timed:
    """Run the release build, with its output as JSON."""
    return timed([ARENA, *arguments, "--format", "json"])


def compare(work: str, unit: str, ours: float, peer: str, theirs: float) -> None:
    """Print two rates per CPU-second, and their ratio."""
    print(f"{work}: {ours:,.0f} {unit} per CPU-second; {peer}: {theirs:,.0f}; {ours / theirs:.1f}x")
