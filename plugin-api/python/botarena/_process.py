"""Runs the `arena` command, and turns its messages into a progress bar, warnings and exceptions."""

from __future__ import annotations

import contextlib
import functools
import importlib.metadata
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

Json = dict[str, Any]

_BAD_INPUT = 2
_INTERRUPTED = 130

if sys.platform == "win32":
    _INTERRUPT, _OWN_GROUP = signal.CTRL_BREAK_EVENT, subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _INTERRUPT, _OWN_GROUP = signal.SIGINT, 0

typed_secrets: dict[str, str] = {}
"""The variables that carry the keys typed into this session's classes. Every command gets them."""


class ArenaError(Exception):
    """The arena could not do what it was asked. The message is the command's own."""


class InputError(ArenaError, ValueError):
    """A game, bot, flag or file is not as it must be."""


class ArenaWarning(UserWarning):
    """The work was done, but something may be wrong, such as a bot that forfeited."""


@functools.cache
def _program() -> str:
    """The command that came with this package, wherever pip has put it, or else one on the path."""
    try:
        files = importlib.metadata.files("botarena") or []
    except importlib.metadata.PackageNotFoundError:
        files = []
    own = (str(file.locate()) for file in files if file.name in ("arena", "arena.exe"))
    if found := next(own, None) or shutil.which("arena"):
        return found
    raise ArenaError("the `arena` command is missing; install botarena from a wheel")


def word(value: object) -> str:
    """A value as it is typed."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def flags(keywords: Mapping[str, object]) -> list[str]:
    """Keywords as flags. `None` leaves one out, and a list repeats it."""
    words = []
    for name, given in keywords.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        for value in given if isinstance(given, (list, tuple)) else [given]:
            if value is not None:
                words.append(flag if value is True else f"{flag}={word(value)}")
    return words


@dataclass
class Finished:
    """What a command printed, and the messages that it sent."""

    stdout: IO[bytes]
    messages: list[Json]

    def json(self) -> Json:
        answer: Json = json.load(self.stdout)
        return answer


def start(
    command: str, keywords: Mapping[str, object], words: Sequence[str], streams: Mapping[str, Any]
) -> subprocess.Popen[bytes]:
    """In its own session it gets only the interrupts that are passed on to it."""
    arguments = [_program(), "--messages=json", command, *flags(keywords), "--", *words]
    # Classes and Axelrod's strategies need this interpreter's packages.
    environment = {"ARENA_PYTHON": sys.executable, **os.environ, **typed_secrets}
    return subprocess.Popen(
        arguments, env=environment, start_new_session=True, creationflags=_OWN_GROUP, **streams
    )


def interrupt(process: subprocess.Popen[bytes]) -> None:
    """Asks the arena to stop. On Windows that needs a console; without one it is killed."""
    try:
        process.send_signal(_INTERRUPT)
    except OSError:
        process.kill()


@contextlib.contextmanager
def run(command: str, keywords: Mapping[str, object], words: Sequence[str]) -> Iterator[Finished]:
    """Runs a command to its end. An interrupt stops it cleanly, so that a league can be resumed."""
    with tempfile.TemporaryFile() as stdout:
        streams = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": subprocess.PIPE}
        with start(command, keywords, words, streams) as process:
            try:
                messages = listen(process.stderr or [])
            except BaseException:
                interrupt(process)
                process.communicate()
                raise
        judge(process.returncode, messages, has_output=stdout.seek(0, os.SEEK_END) > 0)
        stdout.seek(0)
        yield Finished(stdout, messages)


def listen(lines: Iterable[bytes]) -> list[Json]:
    messages, bar = [], None
    try:
        for line in lines:
            is_json = line.startswith(b'{"type":')
            text = line.decode(errors="replace").rstrip()
            message = json.loads(text) if is_json else {"type": "note", "text": text}
            if message["type"] != "progress":
                messages.append(message)
            elif "ipykernel" in sys.modules or sys.stderr.isatty():
                bar = _advance(bar, message)
    finally:
        if bar is not None:
            bar.close()
    return messages


def _advance(bar: Any, progress: Json) -> Any:
    from tqdm import tqdm

    unit, done, total = f" {progress['of']}", progress["done"], progress["total"]
    if bar is not None and ((bar.unit, bar.total) != (unit, total) or done < bar.n):
        bar.close()
        bar = None
    if bar is None:
        bar = tqdm(initial=done, total=total, unit=unit, leave=False)
    bar.update(done - bar.n)
    return bar


def _callers_level() -> int:
    """How far up the stack the user's own code is."""
    frames = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe(1))
    )
    is_ours = (name.partition(".")[0] in ("botarena", "contextlib", "functools") for name in frames)
    return 1 + sum(itertools.takewhile(bool, is_ours))


def _with_output(text: str, output: str | None) -> str:
    return f"{text}\n{output}" if output else text


def warn(text: str, output: str | None = None) -> None:
    """`output` is the end of what a bot has printed."""
    warnings.warn(_with_output(text, output), ArenaWarning, stacklevel=_callers_level())


def judge(status: int, messages: list[Json], has_output: bool) -> None:
    texts = {
        kind: [_with_output(it["text"], it.get("output")) for it in messages if it["type"] == kind]
        for kind in ("warning", "error", "note")
    }
    for text in texts["warning"]:
        warn(text)
    if status == _INTERRUPTED:
        raise KeyboardInterrupt
    # A duel may tell its conclusion by its status.
    if texts["error"] or (status != 0 and (status < 0 or not has_output)):
        reason = "\n".join(texts["error"] or texts["note"]) or f"it ended with status {status}"
        raise (InputError if status == _BAD_INPUT else ArenaError)(reason)
