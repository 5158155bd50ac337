"""Write a bot for the arena in Python. Copy this file beside your own.

    import arena_bot

    class Copycat(arena_bot.Bot):
        games = ("ipd",)

        def act(self, view: arena_bot.View, legal: list[str]) -> str:
            return view["last"]["theirs"] if view["last"] else legal[0]

    arena_bot.run(Copycat)

Then: arena league ipd --exec 'copycat=python3 copycat.py'

Whatever the bot prints goes to stderr, and is kept if the match has a fault. It needs Python 3.9.
"""

from __future__ import annotations

import json
import os
import random
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, TextIO

__all__ = ["Bot", "Refusal", "Setup", "View", "run"]

PROTOCOL = 1

View = dict[str, Any]
"""What the bot's seat can see. Its fields depend on the game."""


@dataclass(frozen=True)
class Setup:
    """What a bot is told as a match begins."""

    game: str
    family: str
    """The games of one family have the same kind of rules and views."""
    seat: int
    """Counted from 0."""
    seats: int
    role: str
    """Its side or character, or empty if the game has none."""
    seed: int
    rules: dict[str, Any]


class Refusal(Exception):
    """Raise it in `__init__` to decline a game's settings."""


class Bot(ABC):
    """The player of one match. Each match gets a new one."""

    games: ClassVar[Sequence[str]] = ()
    """The games or families that it plays. Empty means all."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rng = random.Random(setup.seed)
        """Take all chance from here, so that a match can be replayed."""

    @abstractmethod
    def act(self, view: View, legal: list[str]) -> str:
        """Returns the name of an action. The first of `legal` is the most passive."""

    def observe(self, view: View) -> None:  # noqa: B027
        """Sees how a round, hand or game ended."""


def run(bot: type[Bot]) -> None:
    """Plays matches until the arena has no more."""
    requests, answers = _take_streams()
    player: Bot | None = None
    for line in requests:
        message = json.loads(line)
        answer: dict[str, Any] = {}
        try:
            if message["type"] == "start":
                player = None
                player = _start(bot, message)
            elif message["type"] == "act" and player is not None:
                answer = {"action": player.act(message["view"], message["legal"])}
            elif message["type"] == "observe" and player is not None:
                player.observe(message["view"])
            elif message["type"] == "end":
                player = None
        except Refusal as refusal:
            answer = {"refuse" if message["type"] == "start" else "error": str(refusal)}
        except Exception as error:
            traceback.print_exc()
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{os.path.basename(place.filename)}:{place.lineno}"
            answer = {"error": f"{type(error).__name__}: {error} (at {where})"}
        sys.stdout.flush()
        answers.write(json.dumps(answer, default=repr) + "\n")
        answers.flush()


def _start(bot: type[Bot], message: dict[str, Any]) -> Bot:
    if message["protocol"] != PROTOCOL:
        raise Refusal(f"it speaks protocol {PROTOCOL}, not {message['protocol']}")
    setup = Setup(**{name: message[name] for name in Setup.__dataclass_fields__})
    games = [bot.games] if isinstance(bot.games, str) else bot.games
    if games and setup.game not in games and setup.family not in games:
        raise Refusal(f"it plays only {', '.join(games)}")
    # For bots that call `random` directly.
    random.seed(setup.seed + 1)
    return bot(setup)


@cache
def _take_streams() -> tuple[TextIO, TextIO]:
    """Keeps stdout for the protocol, and sends all else that is printed to stderr."""
    sys.stdout.flush()
    streams = open(0, encoding="utf-8"), open(os.dup(1), "w", encoding="utf-8")  # noqa: SIM115
    os.dup2(2, 1)
    return streams


# Under the arena this happens on import, so that printing is safe from then on.
if "ARENA_PROTOCOL" in os.environ:
    _take_streams()
