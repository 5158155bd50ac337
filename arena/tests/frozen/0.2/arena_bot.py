"""Write a bot for the arena in Python.

    import arena_bot

    class Copycat(arena_bot.Bot):
        games = ("ipd",)

        def act(self, view: arena_bot.View, legal: list[str]) -> str:
            return view["last"]["theirs"] if view["last"] else legal[0]

    arena_bot.run(Copycat)

Then: arena league ipd copycat.py tft

The arena provides this module to a `.py` bot. Copy it beside your own file to run that in any other
way, such as with `--exec`.

Whatever the bot prints goes to stderr, and is kept if the match has a fault. It needs Python 3.9.
"""

from __future__ import annotations

import binascii
import gc
import json
import os
import random
import sys
import time
import traceback
import types
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, ClassVar, Generic, TypeVar, cast, overload

__all__ = [
    "Bot",
    "Equity",
    "HandValue",
    "Limits",
    "Param",
    "Position",
    "Refusal",
    "Setup",
    "View",
    "run",
]

PROTOCOL = 1

View = Any
"""What the bot's seat can see: a dict in the arena's own games, and any JSON in others."""

_Json = dict[str, Any]
_Exchange = Callable[[_Json], _Json]
_T = TypeVar("_T", bool, int, float, str, bytes)


@dataclass(frozen=True)
class Limits:
    """What a bot is allowed. Times are in seconds."""

    move_time: float = 1.0
    match_time: float = 600.0
    memory: int = 1 << 30
    """In bytes."""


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
    tags: tuple[str, ...] = ()
    """Further names of the game, such as `2x2` or `perfect-information`."""
    limits: Limits = Limits()


@dataclass(frozen=True, order=True)
class HandValue:
    """The strength of a poker hand. The greater wins, and equals split the pot."""

    value: int
    category: str
    """Such as `two pair`."""


@dataclass(frozen=True)
class Equity:
    """How a poker hand fares against random ones, in fractions from 0 to 1."""

    win: float
    tie: float
    share: float
    """The part of the pot that it can expect."""


class Refusal(Exception):
    """Raise it in `__init__` to decline a game's settings."""


class Param(Generic[_T]):
    """A parameter of a bot, declared in its class and read like any attribute:

        temperature = arena_bot.Param(1.0, "How boldly it plays.", min=0, max=5)

    The default is a bool, int, float or str. A type in its place makes the parameter required. With
    `bytes` the user names a file, and the bot gets its contents. `arena evolve` tunes every number
    that has a `min` and a `max`.
    """

    @overload
    def __init__(self, default: type[_T], about: str = "", **limits: Any) -> None: ...

    @overload
    def __init__(self, default: _T, about: str = "", **limits: Any) -> None: ...

    def __init__(self, default: Any, about: str = "", **limits: Any) -> None:
        kinds = {bool: "flag", int: "integer", float: "real", str: "text", bytes: "file"}
        is_type = isinstance(default, type)
        self.type: type = default if is_type else type(default)
        self.default = None if is_type else default
        if self.type not in kinds or isinstance(default, bytes):
            raise TypeError(f"a parameter is a bool, int, float, str or `bytes`, not {default!r}")
        if others := sorted(limits.keys() - {"min", "max", "options"}):
            raise TypeError(f"a parameter takes min, max and options, not {others[0]}")
        kind = "choice" if limits.get("options") else kinds[self.type]
        self.declared = {"type": kind, "about": about, "default": self.default, **limits}

    def __get__(self, bot: object, owner: object = None) -> _T:
        return cast(_T, self.default)

    def read(self, sent: Any) -> Any:
        """Turns what the arena sends into the bot's value."""
        return binascii.a2b_base64(sent) if self.type is bytes else self.type(sent)


def _params(bot: type[Bot]) -> dict[str, Param[Any]]:
    members = {name: it for own in reversed(bot.__mro__) for name, it in vars(own).items()}
    return {name: it for name, it in members.items() if isinstance(it, Param)}


class Bot(ABC):
    """The player of one match. Each match gets a new one."""

    games: ClassVar[Sequence[str]] = ()
    """The games, families or tags that it plays, each perhaps with a side, as in `onca/jaguar`.
    Empty means all, as does `any`."""

    clocked: ClassVar[bool] = False
    """Set it if the bot's play depends on the time. `arena check` then does not expect it to play a
    match the same way twice, and leagues record its matches."""

    omit_fields: ClassVar[Sequence[str]] = ()
    """Fields of the view that it never reads, which the game may then leave out to save time. In
    hold'em, `("counts",)` saves most of each message."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rng = random.Random(setup.seed)
        """Take all chance from here, so that a match can be replayed."""

    @abstractmethod
    def act(self, view: View, legal: list[str]) -> str:
        """Returns the name of an action. The first of `legal` is the most passive."""

    def observe(self, view: View) -> None:  # noqa: B027
        """Sees how a round, hand or game ended."""

    def time_left(self) -> float:
        """Returns the seconds that this move may still take, during `act`.

        Under `--clock` that is what is in the bank, and otherwise the rest of the move time.
        """
        seat = _acting("time_left")
        allowed = min(seat.setup.limits.move_time, (seat.clock or {}).get("left_ms", 1e12) / 1000)
        return max(0.0, float(allowed) - (time.monotonic() - seat.started))

    def increment(self) -> float:
        """Returns the seconds that `--clock` adds to the bank after each move, during `act`."""
        return float((_acting("increment").clock or {}).get("increment_ms", 0)) / 1000

    def position(self) -> Position:
        """Returns a copy of the present position, to look ahead in. It lasts until `act` returns.

        Only a game of perfect information has one.
        """
        decision = _deciding("position")
        if "perfect-information" not in decision.setup.tags:
            game = decision.setup.game
            raise RuntimeError(f"position() needs a game of perfect information, unlike {game}")
        if decision.present is None:
            decision.present = decision.ask({"ask": "status", "position": 0})
        return Position(_Held(decision, decision.present))

    def hand_value(self, cards: Sequence[str]) -> HandValue:
        """Judges the best hand among up to seven cards, such as `["Ts", "5h"]`, during `act`."""
        decision = _at_poker("hand_value", cards)
        if len(cards) > 7:
            raise ValueError(f"a hand has up to 7 cards, not {len(cards)}")
        answer = decision.ask({"ask": "hand_value", "cards": list(cards)})
        return HandValue(answer["value"], answer["category"])

    def equity(
        self, hole: Sequence[str], board: Sequence[str], opponents: int = 1, samples: int = 1000
    ) -> Equity:
        """Estimates how two hole cards fare at a showdown with random hands, during `act`."""
        decision = _at_poker("equity", [*hole, *board])
        if len(hole) != 2 or len(board) > 5:
            raise ValueError("equity() takes 2 hole cards, and a board of up to 5")
        if opponents not in range(1, 10) or not 1 <= samples <= 1_000_000:
            raise ValueError("equity() takes 1 to 9 opponents, and 1 to 1,000,000 samples")
        cards = {"hole": list(hole), "board": list(board)}
        counts = {"opponents": int(opponents), "samples": int(samples)}
        answer = decision.ask({"ask": "equity", **cards, **counts})
        return Equity(answer["win"], answer["tie"], answer["share"])


class Position:
    """A position to play on. Its chance is drawn afresh, and says nothing of the real dice."""

    def __init__(self, held: _Held) -> None:
        self._held = held

    def to_act(self) -> list[int]:
        """Returns one seat, several for simultaneous moves, or none once the game is over."""
        return list(self._status().get("to_act", ()))

    def legal(self, seat: int | None = None) -> list[str]:
        """Names the seat's actions, which are none unless it is to act.

        The seat may be left out if only one is to act.
        """
        status = self._status()
        if "to_act" not in status:
            return []
        seats = status["to_act"]
        seat = self._mover() if seat is None else seat
        return list(status["legal"][seats.index(seat)]) if seat in seats else []

    def play(self, actions: Mapping[int, str] | Sequence[str | None] | str) -> None:
        """Moves on, given a dict or list of actions by seat, or the action of the one to act."""
        status = self._status()
        if "to_act" not in status:
            raise ValueError("the game is over in this position")
        chosen: dict[int, str | None]
        if isinstance(actions, str):
            chosen = {self._mover(): actions}
        elif isinstance(actions, Mapping):
            chosen = dict(actions)
        elif isinstance(actions, Sequence):
            chosen = dict(enumerate(actions))
        else:
            raise ValueError(f"an action is a name from legal(), not {actions!r}")
        by_seat: list[str | None] = [None] * self._held.decision.setup.seats
        for index, seat in enumerate(status["to_act"]):
            legal = status["legal"][index]
            action = by_seat[seat] = chosen.pop(seat, None)
            if action not in legal:
                raise ValueError(f"seat {seat} must play one of {legal}, not {action!r}")
        for seat, action in chosen.items():
            if action is not None:
                raise ValueError(f"seat {seat!r} is not to act")
        self._advance({"ask": "play", "position": status["position"], "actions": by_seat})

    def play_out(self) -> list[float]:
        """Plays random actions to the end, far faster than `play` can, and returns the result."""
        status = self._status()
        if "result" not in status:
            self._advance({"ask": "play_out", "position": status["position"]})
        return self.result()

    def result(self) -> list[float]:
        """Returns each seat's payoff, once the game is over."""
        status = self._status()
        if "result" not in status:
            raise ValueError("the game is not over in this position")
        return list(status["result"])

    def view(self, seat: int | None = None) -> View:
        """Returns what `act` would see. The seat may be left out if only one is to act."""
        number, decision = self._status()["position"], self._held.decision
        seat = self._mover() if seat is None else seat
        if seat not in range(decision.setup.seats):
            raise ValueError(f"there is no seat {seat!r}")
        return decision.ask({"ask": "view", "position": number, "seat": int(seat)})["view"]

    def copy(self) -> Position:
        """Returns an independent position. It costs next to nothing."""
        self._status()
        return Position(self._held)

    def __deepcopy__(self, memo: object) -> Position:
        return self.copy()

    def _status(self) -> _Json:
        if self._held.decision is not _decision:
            raise RuntimeError("a position lasts only until act() returns; call position() again")
        return self._held.status

    def _mover(self) -> int:
        seats = self.to_act()
        if len(seats) != 1:
            raise ValueError(f"say which seat is meant, since those to act are {seats}")
        return seats[0]

    def _advance(self, question: _Json) -> None:
        decision = self._held.decision
        # If no copy shares the old position, this question forgets it, and the arena can play
        # in place.
        del self._held
        self._held = _Held(decision, decision.ask(question))


class _Held:
    """One of the arena's positions, which never changes. It is forgotten with its last user."""

    def __init__(self, decision: _Decision, status: _Json) -> None:
        self.decision, self.status = decision, status

    def __del__(self) -> None:
        if self.status["position"]:
            self.decision.unused.append(self.status["position"])


class _Decision:
    """One call of `act`, during which the arena answers questions."""

    def __init__(self, setup: Setup, exchange: _Exchange) -> None:
        self.setup, self.exchange = setup, exchange
        self.present: _Json | None = None
        self.unused: list[int] = []

    def ask(self, question: _Json) -> _Json:
        if self.unused:
            question["forget"], self.unused = self.unused, []
        return self.exchange(question)


# Set during `act`. They are not attributes of the bot, which need not call `Bot.__init__`.
_seat: _Seat | None = None
_decision: _Decision | None = None

_CARDS = frozenset(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")


def _acting(method: str) -> _Seat:
    if _seat is None:
        raise RuntimeError(f"{method}() works only during act()")
    return _seat


def _deciding(method: str) -> _Decision:
    """It is made for the first question, since most bots ask none."""
    global _decision
    seat = _acting(method)
    _decision = _decision or _Decision(seat.setup, seat.exchange)
    return _decision


def _at_poker(method: str, cards: Sequence[str]) -> _Decision:
    decision = _deciding(method)
    if "holdem" not in (decision.setup.game, decision.setup.family):
        raise RuntimeError(f"{method}() works only in holdem")
    if len(_CARDS.intersection(cards)) != len(cards):
        raise ValueError(f'cards must be distinct, and listed as in ["Ts", "5h"], not {cards!r}')
    return decision


def run(bot: type[Bot]) -> None:
    """Plays matches until the arena has no more."""
    if _loaded is not None:
        _loaded.append(bot)
        return
    requests, answers = _take_streams()
    if requests.closed:
        return
    encode, decode = json.JSONEncoder(default=repr).encode, json.JSONDecoder().raw_decode
    quote = json.encoder.encode_basestring_ascii

    def exchange(question: _Json) -> _Json:
        answers.write(f"{encode(question)}\n".encode())
        answers.flush()
        if not (line := requests.readline()):
            sys.exit("the arena has gone")
        answer: _Json = json.loads(line.decode())
        return answer

    seat = _Seat(bot, exchange)
    with requests:
        for line in requests:
            message = decode(line.decode().lstrip())[0]
            if message["type"] == "fork" and not _fork():
                continue
            answer = seat.answer(message)
            # The encoder takes longer to set itself up for a dict than most moves take.
            if type(action := answer.get("action")) is str:
                answers.write(f'{{"action":{quote(action)}}}\n'.encode())
            else:
                answers.write(f"{encode(answer)}\n".encode() if answer else b"{}\n")
            if answer or not message.get("more"):
                sys.stdout.flush()
                answers.flush()


def _fork() -> bool:
    """Returns true in the process that is to answer, and false here once the fork has ended.

    That is this very process if the bot has made a generator, which every fork would repeat. The
    arena then starts it anew for each match.
    """
    numpy = sys.modules.get("numpy.random")
    numpys_own = numpy.mtrand._rand._bit_generator if numpy else None
    kinds = (random.Random, numpy.BitGenerator) if numpy else random.Random
    for_file_names = getattr(sys.modules.get("tempfile"), "_name_sequence", None)
    usual = {id(vars(random)["_inst"]), id(numpys_own), id(getattr(for_file_names, "_rng", None))}
    # What has been frozen is not listed again, and its pages are not copied by a collection.
    for found in gc.get_objects():
        is_own = issubclass(type(found), kinds) and id(found) not in usual
        if is_own and not isinstance(found, random.SystemRandom):
            return True
    gc.freeze()
    if fork := os.fork():
        os.waitpid(fork, 0)
        return False
    # It has no sequence once the bot has seeded it.
    if numpy and getattr(numpys_own, "_seed_seq", None):
        numpy.seed()
    return True


class _Seat:
    """Answers the arena's messages, with a new bot for each match."""

    def __init__(self, bot: type[Bot], exchange: _Exchange) -> None:
        self.bot, self.exchange = bot, exchange
        self.player: Bot | None = None
        self.clock: _Json | None = None
        self.started = 0.0

    def answer(self, message: _Json) -> _Json:
        global _seat, _decision
        kind = message["type"]
        try:
            if kind == "act" and self.player is not None:
                _seat, self.clock, self.started = self, message.get("clock"), time.monotonic()
                return {"action": self.player.act(message["view"], message["legal"])}
            elif kind == "start":
                self.player = None
                self.start(message)
                return self.wishes()
            elif kind == "observe" and self.player is not None:
                self.player.observe(message["view"])
            elif kind == "end":
                self.player = None
            elif kind == "describe" and "ARENA_GAME_PROTOCOL" in os.environ:
                return {"refuse": "this is a bot, not a game; the game comes first"}
            elif kind == "describe":
                return {"params": [{"name": k, **v.declared} for k, v in _params(self.bot).items()]}
        except Refusal as refusal:
            return {"refuse" if kind == "start" else "error": str(refusal)}
        except Exception as error:
            return {"error": _report(error)}
        finally:
            _seat = _decision = None
        return {}

    def wishes(self) -> _Json:
        """Says how the arena may save time with the bot that has just been made."""
        omitted = self.bot.omit_fields
        omit = [omitted] if isinstance(omitted, str) else list(omitted)
        if getattr(getattr(self.player, "observe", None), "__func__", None) is Bot.observe:
            omit.append("observe")
        # A bot of release 0.1 may mean something else by `clocked`.
        return {"clocked": self.bot.clocked is True, "omit": omit, "batches": True, "forks": True}

    def start(self, message: _Json) -> None:
        if message["protocol"] != PROTOCOL:
            raise Refusal(f"it speaks protocol {PROTOCOL}, not {message['protocol']}")
        fields = {**message, "tags": tuple(message.get("tags") or ()), "limits": Limits()}
        if told := message.get("limits"):
            times = told["move_time_ms"] / 1000, told["match_time_ms"] / 1000
            fields["limits"] = Limits(*times, told["memory"])
        setup = self.setup = Setup(**{name: fields[name] for name in Setup.__dataclass_fields__})
        games = [self.bot.games] if isinstance(self.bot.games, str) else self.bot.games
        names = ["any", setup.game, setup.family, *setup.tags]
        names += [f"{name}/{setup.role}" for name in names]
        if games and not any(name in games for name in names):
            raise Refusal(f"it plays only {', '.join(games)}")
        # For bots that call `random` directly.
        random.seed(setup.seed + 1)
        if not (params := _params(self.bot)):
            self.player = self.bot(setup)
            return
        # The values are there before `__init__` runs.
        player, sent = self.bot.__new__(self.bot), message.get("params") or {}
        for name, param in params.items():
            if name not in sent and param.default is None:
                raise Refusal(f"it needs a value for `{name}`")
            setattr(player, name, param.read(sent.get(name, param.default)))
        self.bot.__init__(player, setup)
        self.player = player


def _report(error: Exception) -> str:
    """Prints the traceback, and sums it up with the last line that is the bot's own."""
    trace = error.__traceback__
    while trace and trace.tb_next and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    places = traceback.extract_tb(trace)
    libraries = (__file__, os.path.dirname(random.__file__) + os.sep, "<frozen")
    place = ([p for p in places if not p.filename.startswith(libraries)] or places)[-1]
    return f"{type(error).__name__}: {error} (at {os.path.basename(place.filename)}:{place.lineno})"


_loaded: list[type[Bot]] | None = None
"""While `_load` runs a file, `run` puts the bot here."""


def _load(path: str, exchange: _Exchange) -> _Exchange:
    """Runs a bot's file in this process, for arena_game. Returns what answers its messages."""
    global _loaded
    module = types.ModuleType("__main__")
    module.__file__ = os.path.abspath(path)
    sys.path.append(os.path.dirname(module.__file__))

    def as_main(action: Callable[[], Any]) -> Any:
        # `pickle` and `dataclasses` look for the bot's classes there.
        outer = sys.modules["__main__"], sys.argv
        sys.modules["__main__"], sys.argv = module, [path]
        try:
            return action()
        finally:
            sys.modules["__main__"], sys.argv = outer

    with open(path, "rb") as file:
        source = file.read()
    bots = _loaded = []
    try:
        code = compile(source, path, "exec", dont_inherit=True)
        as_main(lambda: exec(code, vars(module)))
    except SyntaxError as error:
        traceback.print_exception(type(error), error, None)
        sys.exit(f"error: {path} failed: SyntaxError: {error}")
    except Exception as error:
        sys.exit(f"error: {path} failed: {_report(error)}")
    finally:
        _loaded = None
    if not bots:
        sys.exit(f"error: {path} never calls arena_bot.run(YourBot)")
    seat = _Seat(bots[0], exchange)
    return lambda message: as_main(lambda: seat.answer(message))


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdout for the protocol, and sends all else that is printed to stderr.

    That can be done only once, so arena_game and the launcher keep the streams in the same place.
    """
    if "arena_streams" not in vars(sys):
        sys.stdout.flush()
        vars(sys)["arena_streams"] = open(0, "rb", closefd=False), open(os.dup(1), "wb")  # noqa: SIM115
        os.dup2(2, 1)
    streams: tuple[BinaryIO, BinaryIO] = vars(sys)["arena_streams"]
    return streams


# Under the arena this happens on import, so that printing is safe from then on.
if "ARENA_PROTOCOL" in os.environ:
    _take_streams()
