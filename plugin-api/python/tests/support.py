"""Starts scripts as the arena does."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path
from typing import Any

HELPERS = Path(__file__).resolve().parents[1]
EXAMPLES = HELPERS.parents[1] / "examples" / "games"

PLAIN_ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith(("ARENA_", "PYTHON"))}

START = {
    "type": "start",
    "protocol": 1,
    "game": "nim",
    "family": "generic",
    "tags": ["nim", "perfect-information"],
    "seat": 0,
    "seats": 2,
    "role": "",
    "seed": 1,
    "rules": {},
}

SEATED = {"clocked": False, "repeatable": True, "omit": ["observe"], "forks": True}
"""How a bot that only acts answers that."""


class Case(unittest.TestCase):
    """Has a folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.stderr = ""
        self.files: list[dict[str, list[str]]] = []
        """The files that each of the last answers reported."""

    def write(self, name: str, *parts: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(map(textwrap.dedent, parts)), encoding="utf-8")
        return path

    def launch(
        self, kind: str, target: Path | str, seed: int | None = None
    ) -> subprocess.Popen[str]:
        """Starts a bot or game, with `seed` for its set-up."""
        environment = {
            **PLAIN_ENVIRONMENT,
            **({} if seed is None else {"ARENA_SEED": str(seed)}),
            "OPENBLAS_NUM_THREADS": "1",
            "ARENA_GAME_PROTOCOL" if kind == "game" else "ARENA_PROTOCOL": "1",
            "ARENA_LAUNCH": (HELPERS / "launch.py").read_text(encoding="utf-8"),
        }
        for path in HELPERS.glob("arena_*.py"):
            environment[f"ARENA_SOURCE_0_{path.stem}"] = path.read_text(encoding="utf-8")
        return subprocess.Popen(
            [sys.executable, "-c", "import os;exec(os.environ['ARENA_LAUNCH'])", str(target)],
            env=environment,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def talk(
        self, kind: str, target: Path | str, *lines: dict[str, Any], seed: int | None = None
    ) -> list[Any]:
        """Launches a bot or game, sends it all the lines, and returns its answers less `files`."""
        process = self.launch(kind, target, seed)
        self.addCleanup(process.kill)
        sent = "".join(json.dumps(line) + "\n" for line in lines)
        written, self.stderr = process.communicate(sent, timeout=60)
        answers = [json.loads(line) for line in written.splitlines()]
        self.files = [answer.pop("files", {}) for answer in answers]
        return answers


def configure(**settings: Any) -> dict[str, Any]:
    return {"type": "configure", "settings": settings}


def start(seed: int = 1, seats: int = 2) -> dict[str, Any]:
    return {"type": "start", "to": 0, "seats": seats, "seed": seed}


def play(*actions: str | None, source: int = 0, to: int = 0, seed: int = 1) -> dict[str, Any]:
    return {"type": "play", "from": source, "to": to, "actions": actions, "seed": seed}


def play_out(most: int = 100_000, to: int = 1, seed: int = 1) -> dict[str, Any]:
    return {"type": "play_out", "from": 0, "to": to, "most": most, "seed": seed}


def view(position: int = 0, seat: int = 0) -> dict[str, Any]:
    return {"type": "view", "position": position, "seat": seat}


DESCRIBE = {"type": "describe", "protocol": 1}
