"""The one mechanism behind every environment: the tables of an `arena env` process.

Each table has a record in shared memory. This side writes orders and actions there, and sends an
empty line. The arena plays on until a learner is to act at each, fills the records and answers.
"""

from __future__ import annotations

import contextlib
import json
import math
import mmap
import numbers
import operator
import os
import secrets
import subprocess
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Union

import arena_bot
import numpy

from ._names import Named, Namer, several
from ._process import ArenaError, InputError, Json, interrupt, judge, listen, start, warn

Opponents = Union[Named, Iterable[Named], Mapping[Any, float]]

WAIT, PLAY, RESET, SEED = range(4)
"""The orders to a table."""

NO_ACTION = -1

# The seconds that the arena has to end its bots, before it is killed.
_PATIENCE = 5


class Tables:
    """Its arrays have a row for each table, and most then one for each of its learners."""

    seed: Any
    action: Any
    reward: Any
    lineup: Any
    observation: Any
    order: Any
    seat: Any
    place: Any
    is_to_act: Any
    is_terminated: Any
    is_truncated: Any
    mask: Any

    def __init__(
        self,
        game: Named,
        count: int,
        opponents: Opponents | None,
        seat: int | str | None,
        seats: int | None,
        flags: Mapping[str, object],
    ) -> None:
        """With no `opponents`, every seat is a learner's."""
        if not hasattr(count, "__index__") or count < 1:
            raise InputError(f"the number of environments must be 1 or more, not {count!r}")
        self.count = int(count)
        self._game, self._flags, self._seat = game, dict(flags), seat
        self._pool = None if opponents is None else _Pool(opponents)
        self._headcount = seats or 1 + (len(self._pool.bots) if self._pool else 1)
        self._process: _Process | None = None
        self._start()
        if seats not in (None, self.seats):
            self.close()
            raise InputError(f"{self.name} with these settings has {self.seats} seats, not {seats}")

    def _start(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="arena-")
        self._name = Namer(Path(folder.name) / "env")
        game = self._name(self._game)
        bots = self._pool.typed(self._name) if self._pool else None
        own = {"tables": self.count, "headcount": self._headcount, "self_play": not bots or None}
        self._process = _Process(
            game, {**self._name.generous_limits(), **self._flags, **own}, folder
        )
        try:
            self._map(self._process.ask(b""))
            if self._pool:
                self.meet(self._pool)
        except BaseException:
            self.close()
            raise

    def _map(self, described: Json) -> None:
        self.name, self.seats, self.sides = (described[it] for it in ("game", "seats", "sides"))
        layout, record = described["layout"], described["record"]
        self.layout, self.range = arena_bot.Layout.read(layout), layout["range"]
        with open(described["file"], "r+b") as file:
            memory, offset = mmap.mmap(file.fileno(), 0), 0
        for name, kind, length in record["fields"]:
            size = numpy.dtype(kind).itemsize
            strides = record["stride"], size
            setattr(self, name, numpy.ndarray((self.count, length), kind, memory, offset, strides))
            offset += length * size
        self.observation = self.observation.reshape(self.count, -1, *self.layout.shape)
        self.mask = self.mask.reshape(self.count, -1, len(self.layout.actions))
        self.order, self.seed = self.order[:, 0], self.seed[:, 0]
        self.action[:] = NO_ACTION
        self.labels: Any = numpy.array([None])
        """By an opponent's number. The last, which -1 picks, stands for a learner."""
        self.faults: dict[int, str] = {}
        """By table, that which ends its episode."""
        self._is_seeded = numpy.zeros(self.count, numpy.bool_)

    def meet(self, opponents: Opponents | _Pool) -> None:
        """They hold from each table's next episode."""
        pool = opponents if isinstance(opponents, _Pool) else _Pool(opponents)
        if self._process is not None and self._process.is_running:
            request = {"bots": pool.typed(self._name), "are_distinct": pool.are_distinct}
            answer = self._ask({"meet": {**request, "seat": self._fixed_seat()}})
            if "refusal" in answer:
                raise InputError(answer["refusal"])
            labels = {**dict(enumerate(self.labels[:-1])), **dict(answer["opponents"])}
            self.labels = numpy.array([*map(labels.get, range(len(labels))), None])
        self._pool = pool

    def _fixed_seat(self) -> int | None:
        if self._seat in self.sides:
            return int(self.sides.index(self._seat))
        if self._seat is None or self._seat in range(self.seats):
            return None if self._seat is None else int(self._seat)
        sides = "".join(f" or {side!r}" for side in self.sides)
        raise InputError(f"`seat` is from 0 to {self.seats - 1}{sides}, not {self._seat!r}")

    def reset(self, seeds: Iterable[int | None], chosen: Any = True) -> None:
        """Begins an episode at the `chosen` tables. With no seed, a table goes on from its last."""
        if self._process is None or not self._process.is_running:
            self._start()
        self.order[:] = numpy.where(chosen, RESET, WAIT)
        for table, seed in enumerate(seeds):
            if self.order[table] == RESET and (seed is not None or not self._is_seeded[table]):
                own = secrets.randbits(64) if seed is None else operator.index(seed) % 2**64
                self.order[table], self.seed[table], self._is_seeded[table] = SEED, own, True
        self.step()
        self.order[:] = PLAY

    def step(self) -> None:
        """Carries out each table's order."""
        if self.faults:
            self.faults = {k: it for k, it in self.faults.items() if self.order[k] < RESET}
        for fault in self._running().ask(b"\n").get("faults", ()):
            table, seat = fault["table"], fault["seat"]
            label = self.labels[self.lineup[table, seat]]
            self.faults[table] = f"{label or f'the learner in seat {seat}'}: {fault['fault']}"
            if label is not None:
                text = f"{self.faults[table]}; its episode is cut short, with no reward for that"
                warn(text, fault["output"])

    def index(self, action: Any) -> int:
        """Checks that it is in the list of actions. It need not be legal."""
        try:
            index = operator.index(action)
        except TypeError:
            index = NO_ACTION
        if not 0 <= index < len(self.layout.actions):
            last = len(self.layout.actions) - 1
            raise InputError(f"an action is a whole number from 0 to {last}, not {action!r}")
        return index

    def ending(self, table: int, learner: int) -> dict[str, Any]:
        """What an `info` gains at the end of an episode."""
        facts = {"place": int(self.place[table, learner]), "fault": self.faults.get(table)}
        return {key: it for key, it in facts.items() if it}

    def render(self, table: int, learner: int) -> str:
        return str(self._ask({"render": [table, learner]})["drawing"])

    def close(self) -> None:
        """A later reset starts anew."""
        if self._process is not None:
            self._process.end()

    def _running(self) -> _Process:
        if self._process is None or not self._process.is_running:
            raise ArenaError("this environment was closed, interrupted or copied; call reset()")
        return self._process

    def _ask(self, request: object) -> Json:
        return self._running().ask(json.dumps(request).encode() + b"\n")

    def __getstate__(self) -> dict[str, Any]:
        """A copy has its own process, from its first reset."""
        return {**vars(self), "_process": None, "_name": None}


class _Pool:
    """The opponents, as they were given."""

    def __init__(self, opponents: Opponents) -> None:
        self.are_distinct = not isinstance(opponents, Mapping)
        weighted = opponents.items() if isinstance(opponents, Mapping) else None
        self.bots = list(weighted or ((bot, 1.0) for bot in several(opponents)))
        for bot, weight in self.bots:
            if not isinstance(weight, numbers.Real) or not 0 <= float(weight) < math.inf:
                raise InputError(f"the weight of {bot} must be 0 or more, not {weight!r}")
        if not any(weight for _, weight in self.bots):
            raise InputError("an environment needs an opponent, with a weight above 0")

    def typed(self, name: Namer) -> list[tuple[str, float]]:
        largest = max(weight for _, weight in self.bots)
        return [(name(bot), float(weight / largest)) for bot, weight in self.bots]


class _Process:
    """It ends at `end`, when an answer is not waited for, or when nothing refers to it."""

    def __init__(self, game: str, flags: Mapping[str, object], folder: Any) -> None:
        # It is opened twice, so that reading does not move the place at which the arena writes.
        with open(Path(folder.name) / "messages", "wb") as stderr:
            streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
            self._child = start("env", flags, [game], streams)
        messages = self._messages = open(stderr.name, "rb", buffering=0)  # noqa: SIM115
        pipes: Any = self._child.stdin, self._child.stdout
        self._requests, self._answers = (it.fileno() for it in pipes)
        self._owner, self._has_ended = os.getpid(), False
        self._finalizer = weakref.finalize(self, _end, self._child, self._owner, messages, folder)

    @property
    def is_running(self) -> bool:
        """A fork of this process does not share it."""
        return not self._has_ended and os.getpid() == self._owner

    def end(self) -> None:
        self._has_ended = True
        self._finalizer()

    def ask(self, request: bytes) -> Json:
        try:
            try:
                while request:
                    request = request[os.write(self._requests, request) :]
            except BrokenPipeError:
                pass
            if (more := os.read(self._answers, 256)) == b"\n":
                return {}
            line = bytearray(more)
            while more and not more.endswith(b"\n"):
                line += (more := os.read(self._answers, 1 << 16))
            status = 0 if more else self._child.wait()
            judge(status, listen(self._messages.read().splitlines()), has_output=False)
            answer: Json = json.loads(line)
        except BaseException:
            self.end()
            raise
        return answer


def _end(child: subprocess.Popen[bytes], owner: int, messages: Any, folder: Any) -> None:
    if os.getpid() != owner:
        return
    # The signal stops a step, and the line an idle arena, whose input a fork of ours may hold open.
    interrupt(child)
    try:
        child.communicate(b'"close"\n', _PATIENCE)
    except subprocess.TimeoutExpired:
        child.kill()
        child.communicate()
    messages.close()
    with contextlib.suppress(OSError):
        folder.cleanup()
