"""Write a bot for the arena in Python.

    import arena_bot

    class Copycat(arena_bot.Bot):
        games = ("ipd",)

        def act(self, view: arena_bot.View, legal: list[str]) -> str:
            return view["last"]["theirs"] if view["last"] else legal[0]

    arena_bot.run(Copycat)

Then: arena league ipd copycat.py tft

The arena provides this module to a `.py` bot. Copy it beside your own file to run that in any other
way, such as with `--exec`, or to repeat a match from its transcript under a debugger:

    ARENA_TRANSCRIPT=match.jsonl PYTHONHASHSEED=0 python3 -m pdb -c continue copycat.py

Whatever the bot prints goes to stderr, and is kept if the match has a fault. It needs Python 3.9.
"""

from __future__ import annotations

import binascii
import contextlib
import dis
import functools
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
from typing import Any, BinaryIO, ClassVar, Generic, NoReturn, TypeVar, cast, overload

__all__ = [
    "Bot",
    "Briefing",
    "Equity",
    "HandValue",
    "Illegal",
    "Layout",
    "Legal",
    "Limits",
    "Move",
    "Param",
    "Position",
    "Refusal",
    "RemoteBot",
    "Setup",
    "Unavailable",
    "View",
    "run",
]

PROTOCOL = 1

_STANDARD_LIBRARY = os.path.dirname(random.__file__) + os.sep

View = Any
"""What the bot's seat can see: a dict in the arena's own games, and any JSON in others."""

Legal = Any
"""The names of the legal actions, as a list. If the game gives a move in parts, such as an order
for each unit, it is a dict of lists: {"scout": ["stay", "north"], "tank": ["stay", "fire"]}."""

Move = Any
"""The name of an action, or a dict with one for each part: {"scout": "north", "tank": "stay"}."""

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


@dataclass(frozen=True)
class Layout:
    """What is the same for all of a game's tensors."""

    version: int
    shape: tuple[int, ...]
    actions: tuple[str, ...]
    """The name of the action at each index."""

    @classmethod
    def read(cls, sent: _Json) -> Layout:
        return cls(sent["version"], tuple(sent["shape"]), tuple(sent["actions"]))


@dataclass(frozen=True)
class Briefing:
    """The match in words, as the bot's seat may know it. `str` gives all four parts."""

    rules: str
    history: str
    position: str
    actions: str

    def __str__(self) -> str:
        headings = "Rules", "The match so far", "Now", "Your legal actions"
        parts = zip(headings, vars(self).values())  # noqa: B905
        return "\n\n".join(f"{heading}:\n{text}" for heading, text in parts if text)


class Refusal(Exception):
    """Raise it in `__init__` to decline a game's settings."""


class Illegal(Exception):
    """Says why a text is no legal move. If it leaves `act`, the bot forfeits."""


class Unavailable(Exception):
    """A `RemoteBot` raises it in `act` if its service fails. That is no fault.

    The arena asks for the move again, but not within `retry_after` seconds. If the trouble is
    `lasting`, as with a wrong key, the arena stops.
    """

    def __init__(self, reason: str, retry_after: float | None = None, lasting: bool = False):
        super().__init__(reason)
        self.retry_after, self.lasting = retry_after, lasting


class Param(Generic[_T]):
    """A parameter of a bot, declared in its class and read like any attribute:

        temperature = arena_bot.Param(1.0, "How boldly it plays.", min=0, max=5)

    The default is a bool, int, float or str. A type in its place makes the parameter required. With
    `bytes` the user names a file, and the bot gets its contents. `arena evolve` tunes every number
    that has a `min` and a `max`. `Param(str, secret=True)` is text that the arena neither stores
    nor shows, such as the key to a service.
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
        if others := sorted(limits.keys() - {"min", "max", "options", "secret"}):
            raise TypeError(f"a parameter takes min, max, options and secret, not {others[0]}")
        kind = "choice" if limits.get("options") else kinds[self.type]
        kind = "secret" if limits.pop("secret", False) else kind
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
    match the same way twice."""

    repeatable: ClassVar[bool] = True
    """Clear it if the same seed does not make the bot play the same way. The arena then never runs
    it except to play."""

    briefed: ClassVar[bool] = False
    """Set it to use `briefing`."""

    omit_fields: ClassVar[Sequence[str]] = ()
    """Fields of the view that it never reads, which the game may then leave out to save time. In
    hold'em, `("counts",)` saves most of each message."""

    setup_chance: ClassVar[bool] = True
    """Clear it if no chance that its file draws as it loads can matter, as when a library fills a
    network before the weights are read. It is then loaded once, and not for each cycle."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rng = random.Random(setup.seed)
        """The bot's own chance, which the match's seed repeats."""

    @abstractmethod
    def act(self, view: View, legal: Legal) -> Move:
        """Returns the name of an action. The first of `legal` is the most passive.

        If the move has parts, `legal` is a dict with a list for each, and it returns a dict with a
        name for each.
        """

    def observe(self, view: View) -> None:  # noqa: B027
        """Sees how a round, hand or game ended."""

    def match_over(self, payoff: float) -> None:  # noqa: B027
        """Learns its payoff, once the match has been played to its end."""

    def probabilities(self, view: View, legal: list[str]) -> Mapping[str, float] | None:
        """Tells `arena exploit` how likely `act` would be to choose each action, by name.

        The view may be one that never comes, so it must change nothing. None means it cannot tell.
        """
        return None

    def probabilities_of_each(self, views: list[View], legal: list[str]) -> list[Any] | None:
        """The same for many views. Override it only for speed, with `tensors_of_each`."""
        seat, reported = _acting("probabilities_of_each"), []
        for seat.row, view in enumerate(views):
            if (shares := self.probabilities(view, legal[:])) is None:
                return None
            reported.append(shares)
        return reported

    def layout(self) -> Layout:
        """Describes the game's tensors. It raises `Refusal` if the game has none."""
        return (_starting or _acting("layout")).ask_layout()

    def tensors(self) -> tuple[Any, dict[str, Any]]:
        """Returns the observation that an environment would give, and each legal action's index.

        The observation is a NumPy array. The indices are by name, or in a move in parts by part and
        then by name.
        """
        observations, indices = Bot.tensors_of_each(self)
        return observations[_acting("tensors").row], indices

    def tensors_of_each(self) -> tuple[Any, dict[str, Any]]:
        """The same with a row for each view, during `probabilities_of_each`."""
        return _acting("tensors").ask_tensors()

    def briefing(self) -> Briefing:
        """Returns the match in words, during `act`."""
        if (told := _acting("briefing").message.get("briefing")) is None:
            raise RuntimeError("briefing() needs `briefed = True` in the class, and the arena")
        return Briefing(*(told[name] for name in Briefing.__dataclass_fields__))

    def read_move(self, text: str) -> Move:
        """Returns the legal move that `text` spells out, during `act`, or else raises `Illegal`.

        A move in parts is written as JSON.
        """
        answer = _acting("read_move").exchange({"ask": "read", "text": _sendable(text)})
        if "move" not in answer:
            raise Illegal(answer["reason"])
        return answer["move"]

    def add_note(self, text: str) -> None:
        """Adds a paragraph to the note that is stored with this move. No opponent sees it."""
        told = _acting("add_note").told
        told["note"] = _sendable(f"{told['note']}\n\n{text}" if "note" in told else str(text))

    def add_amounts(self, **amounts: float) -> None:
        """Counts what this move has taken, as in `add_amounts(calls=1, tokens=250)`."""
        total = _acting("add_amounts").told.setdefault("amounts", {})
        for name, amount in amounts.items():
            if not 0 <= amount <= 1e15:
                raise ValueError(f"an amount is from 0 to 1e15, unlike {name}={amount}")
            total[name] = total.get(name, 0) + float(amount)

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
        return decision.own_position() or Position(decision.present())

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


class RemoteBot(Bot):
    """A bot that asks a service for its moves, which are slow and may cost money.

    The arena plays many of its matches at once, keeps each move as it comes, and holds it to a
    budget. A move counts as one call, unless `add_amounts` gives the `calls`.
    """

    service = ""
    """Bots with the same one share its limit on calls at once. By default each class has its own.
    It may be set in `__init__`."""

    def recall(self, view: View, legal: Legal, move: Move, note: str) -> None:
        """Is called in place of `act` for a move that is already made, as after an interrupt."""

    def estimate(self, view: View, legal: Legal) -> Mapping[str, float] | None:
        """Tells `add_amounts` what `act` would likely take, and must not ask the service.

        It may return the most that the move could take.
        """
        return None


def _sendable(text: str) -> str:
    """Within the length of an answer, and without half a surrogate pair, which is no JSON."""
    text = text if len(text) < 40_000 else text[:20_000] + text[-20_000:]
    return text.encode(errors="replace").decode()


class Position:
    """A position to play on. Its chance is drawn afresh, and says nothing of the real dice."""

    # This class asks the arena. `_OwnPosition` runs the game's code here.

    def __init__(self, node: _Node) -> None:
        self._node = node

    def to_act(self) -> list[int]:
        """Returns one seat, several for simultaneous moves, or none once the game is over."""
        node = self._node
        if node.held.decision is not _decision:
            _expired()
        status = node.status
        seats: list[int] = status["to_act"][:] if "to_act" in status else []
        return seats

    def legal(self, seat: int | None = None) -> Legal:
        """Names the seat's actions, as `act` gets them. It has none unless it is to act.

        The seat may be left out if only one is to act.
        """
        node = self._node
        decision, seats = node.held.decision, node.status.get("to_act", ())
        if decision is not _decision:
            _expired()
        if seat is None and seats:
            seat = seats[0] if len(seats) == 1 else self._mover()
        if seat not in seats:
            return []
        decision.habits.asked += 1
        if "legal" not in node.status:
            decision.deepen(node)
        legal = node.status["legal"][seats.index(seat)]
        return legal[:] if type(legal) is list else {part: it[:] for part, it in legal.items()}

    def play(self, actions: Mapping[int, Move] | Sequence[Move] | Move) -> None:
        """Moves on, given a dict or list of moves by seat, or the move of the one seat to act."""
        node = self._node
        decision, first = node.held.decision, node.first
        if decision is not _decision:
            _expired()
        if first is None:
            first = node.first = decision.expand(node)
        decision.habits.played += 1
        status, name, moves = node.status, actions, None
        if len(seats := status.get("to_act", ())) == 1 and "legal" in status:
            if type(actions) is dict and len(actions) == 1:
                name = actions.get(seats[0])
            if type(name) is str and type(names := status["legal"][0]) is list and name in names:
                moves = {seats[0]: name}
        if first and moves:
            held, index = node.held, first + names.index(name)
            status = held.statuses[held.kinds[index]]
            if "chance" not in status or held.may_roll(index):
                self._node = _Node(held, index, node.ply + 1, status)
                return
            del held
        del node
        self._advance("play", actions=decision.by_seat(moves or self._moves(actions)))

    def play_out(self) -> list[float]:
        """Plays random actions to the end, far faster than `play` can, and returns the result."""
        if self.to_act():
            self._advance("play_out")
        return self.result()

    def result(self) -> list[float]:
        """Returns each seat's payoff, once the game is over."""
        if self.to_act():
            raise ValueError("the game is not over in this position")
        return list(self._node.status["result"])

    def view(self, seat: int | None = None) -> View:
        """Returns what `act` would see. The seat may be left out if only one is to act."""
        node, seat = self._node, self._mover() if seat is None else seat
        held, decision = node.held, node.held.decision
        if decision is not _decision:
            _expired()
        decision.habits.viewed += 1
        if seat == held.viewer:
            return _decode(held.views[node.index])
        seat = decision.habits.viewer = decision.checked(seat)
        return decision.ask({"ask": "view", **node.address(), "seat": seat})["view"]

    def copy(self) -> Position:
        """Returns an independent position. It costs next to nothing."""
        return Position(self._node)

    def __copy__(self) -> Position:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Position:
        return self.copy()

    def _mover(self) -> int:
        seats = self.to_act()
        if len(seats) != 1:
            raise ValueError(f"say which seat is meant, since those to act are {seats}")
        return seats[0]

    def _moves(self, actions: Any) -> dict[int, Move]:
        """Checks what `play` was given, and returns a copy of it by seat."""
        if not (seats := self.to_act()):
            raise ValueError("the game is over in this position")
        is_parts = isinstance(actions, Mapping) and any(isinstance(it, str) for it in actions)
        if is_parts or isinstance(actions, str):
            given = {self._mover(): actions}
        elif isinstance(actions, Mapping):
            given = dict(actions)
        elif isinstance(actions, Sequence):
            given = dict(enumerate(actions))
        else:
            raise ValueError(f"an action is a name from legal(), not {actions!r}")
        moves = {seat: _checked(seat, given.pop(seat, None), self.legal(seat)) for seat in seats}
        for seat, move in given.items():
            if move is not None and move != {}:
                raise ValueError(f"seat {seat!r} is not to act")
        return moves

    def _advance(self, ask: str, **fields: Any) -> None:
        decision, ply = self._node.held.decision, self._node.ply
        question = {"ask": ask, **self._node.address(), **fields}
        # The chance is then the same whether or not the rules run here.
        if "rules" in decision.offers and "seed" not in question:
            question["seed"] = decision.habits.draw(53)
        # If no copy shares the old position, this question forgets it, and the arena can play
        # in place.
        del self._node
        self._node = _Held(decision, decision.ask(question), ply + 1).root()


def _checked(seat: int, move: Move, legal: Legal) -> Move:
    if isinstance(legal, list):
        if move not in legal:
            raise ValueError(f"seat {seat} must play one of {legal}, not {move!r}")
        return move
    if legal and not isinstance(move, Mapping):
        raise ValueError(f"seat {seat} must play a dict with an action for each part, not {move!r}")
    move = move if legal else {}
    for part in move.keys() - legal.keys():
        raise ValueError(f"the move of seat {seat} has no part {part!r}")
    for part, names in legal.items():
        if (name := move.get(part)) not in names:
            raise ValueError(f"seat {seat} must play one of {names} for {part!r}, not {name!r}")
    return {part: move[part] for part in legal}


def _expired() -> NoReturn:
    raise RuntimeError("a position lasts only until act() returns; call position() again")


_decode = json.JSONDecoder().decode


class _Held:
    """One of the arena's positions, with any survey from it. It is forgotten with its last user."""

    viewer: int | None = None

    def __init__(self, decision: _Decision, answer: _Json, ply: int, depth: int = 0) -> None:
        self.decision, self.number = decision, answer["position"]
        self.ply, self.reach = ply, ply + depth
        self.statuses: list[_Json] = answer.get("statuses") or [answer]
        self.kinds: Sequence[int] = answer.get("nodes", (0,))
        self.first: Sequence[int] = answer.get("first", (0,))
        self.views: Sequence[str] = answer.get("views", ())
        self.rolled: set[int] = set()

    def root(self) -> _Node:
        return _Node(self, 0, self.ply, self.statuses[0])

    def may_roll(self, index: int) -> bool:
        """A survey's outcome of chance serves once, since each step must roll afresh."""
        is_new = index not in self.rolled
        self.rolled.add(index)
        return is_new

    def __del__(self) -> None:
        if self.number:
            self.decision.unused.append(self.number)


class _Node:
    """A position within a `_Held`, which copies share. `ply` counts the steps from the present."""

    __slots__ = ("first", "held", "index", "ply", "status")

    def __init__(self, held: _Held, index: int, ply: int, status: _Json) -> None:
        self.held = held
        self.index = index
        self.ply = ply
        self.status = status
        self.first: int | None = None
        """Once it is played from: the index after its first action, or 0 if that is not known."""

    def address(self) -> _Json:
        return {"position": self.held.number, **({"node": self.index} if self.index else {})}


class _Habits:
    """How the bot searches in this match, and so what is worth a survey. It counts and never
    times, so that a match repeats."""

    # What these cost, beside one more node in a survey. A step is a trip with no survey.
    TRIP, STEP, NAMES, VIEW = 70, 95, 5, 25

    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed + 2**56).getrandbits
        self.played = self.asked = self.viewed = 0
        """The calls of `play`, `legal` and `view`."""
        self.parents = self.offered = 0
        """The positions that were played from, and their actions."""
        self.viewer: int | None = None
        self.depth, self.wants_legal, self.wants_views = 1, False, False
        self.calls, self.due = 0, 4

    def plan(self) -> None:
        """Chooses the depth that costs least for each step that the bot takes."""
        self.due += min(self.due, 256)
        parents, played = max(self.parents, 1), max(self.played, 1)
        self.wants_legal = self.asked > parents + played / 4
        wide, used = self.offered / parents, min(played, self.offered or played) / parents
        asking = self.TRIP * self.viewed / played
        plans = [(self.STEP + asking, 0, False)]
        for views in False, True:
            each = 1 + self.VIEW * views + self.NAMES * self.wants_legal
            cost, steps = float(self.TRIP), 0.0
            for depth in range(1, 5):
                cost += wide ** (depth - 1) * (self.NAMES + each * wide)
                steps += used**depth
                if wide**depth < 1500:
                    plans.append((cost / steps + (0 if views else asking), depth, views))
        _, self.depth, self.wants_views = min(plans)
        # The past fades, since a bot may search in several ways.
        if self.parents > 256:
            for count in "played", "asked", "viewed", "parents", "offered":
                setattr(self, count, getattr(self, count) // 2)


class _Decision:
    """One call of `act`, during which the arena answers questions."""

    def __init__(self, seat: _Seat) -> None:
        self.seat, self.setup, self.offers = seat, seat.setup, seat.offers
        self.habits = seat.habits = seat.habits or _Habits(seat.setup.seed)
        self.unused: list[int] = []
        self.root: _Node | None = None
        self.own_root: _OwnPosition | None = None
        self.horizon = 0
        """The most steps that it has looked ahead."""

    def ask(self, question: _Json) -> _Json:
        if self.unused:
            question["forget"], self.unused = self.unused, []
        return self.seat.exchange(question)

    def checked(self, seat: Any) -> int:
        if seat not in range(self.setup.seats):
            raise ValueError(f"there is no seat {seat!r}")
        return int(seat)

    def by_seat(self, moves: dict[int, Move]) -> list[Move]:
        return [moves.get(seat) for seat in range(self.setup.seats)]

    def present(self) -> _Node:
        if self.root is None and "survey" in self.offers:
            self.root = self.survey({"position": 0}, 0, min(self.habits.depth, 1)).root()
        elif self.root is None:
            self.root = _Held(self, self.ask({"ask": "status", "position": 0}), 0).root()
        return self.root

    def expand(self, node: _Node) -> int:
        """Readies a node that is played from for the first time, and returns its `first`."""
        if "survey" not in self.offers or len(node.status.get("to_act", ())) != 1:
            return 0
        self.horizon = max(self.horizon, node.ply + 1)
        self.deepen(node)
        if type(legal := node.status["legal"][0]) is not list:
            return 0
        self.habits.parents += 1
        self.habits.offered += len(legal)
        return node.held.first[node.index]

    def deepen(self, node: _Node) -> None:
        """Surveys from a node, unless enough is known. Surveys are laid so that the last of them
        ends at the horizon, where most of a search's positions are."""
        habits = self.habits
        habits.calls += 1
        if habits.calls >= habits.due:
            habits.plan()
        depth = habits.depth and max(self.horizon - node.ply - 1, 0) % habits.depth + 1
        if node.held.reach < node.ply + depth or "legal" not in node.status:
            held = self.survey(node.address(), node.ply, depth)
            node.held, node.index, node.status = held, 0, held.statuses[0]

    def survey(self, address: _Json, ply: int, depth: int) -> _Held:
        question, habits = {"ask": "survey", **address, "depth": depth}, self.habits
        if habits.wants_legal:
            question["all_legal"] = True
        if habits.wants_views and habits.viewer is not None:
            question["seat"] = habits.viewer
        held = _Held(self, self.ask(question), ply, depth)
        held.viewer = question.get("seat")
        return held

    def own_position(self) -> Position | None:
        """The present position by the game's own code in this process, if that can be had."""
        if (rules := self.seat.borrow_rules()) is None:
            return None
        if self.own_root is None:
            snapshot = self.ask({"ask": "snapshot"})["python"]
            try:
                self.own_root = _OwnPosition.of(self, rules, snapshot) if snapshot else None
            except (Exception, SystemExit) as error:
                _unless_the_bots(error)
        if self.own_root is None:
            self.seat.rules = None
            return None
        return self.own_root.copy()


# Looking ahead by the rules of a Python game, which the arena lends to the bot's process


_Line = Any
"""The steps from the present: None, or the line before, the move and the seed. A playout has no
move."""


class _Loan:
    """What all of one decision's own positions share."""

    def __init__(self, decision: _Decision, rules: Any, has_generator: bool) -> None:
        self.decision, self.rules, self.draw = decision, rules, decision.habits.draw
        self.rng, self.copy, self.legal = rules.rng, rules.copy, rules.legal
        self.lone_seats = [[seat] for seat in range(decision.setup.seats)]
        self.plays_in_place = not has_generator
        """A game's own generator is seeded by copying, and must follow from the line alone."""


class _OwnPosition(Position):
    """If the game's code fails here, the position goes back to the arena, which plays its line
    again. So the game stops the league if it is at fault, and the bot goes on if it is not."""

    _state: list[Any]
    """The loan, the game, its line, the seats to act, and the one mover's actions once they are
    known. Copies share it until they are played on. It is a list for speed."""
    _is_alone = False
    """Whether no other position has its game, which may then be changed."""

    def __init__(self, state: list[Any]) -> None:
        self._state = state

    @classmethod
    def of(cls, decision: _Decision, rules: Any, snapshot: _Json) -> _OwnPosition:
        loan, game = _Loan(decision, rules, snapshot["has_generator"]), rules.restore(snapshot)
        return cls([loan, game, None, rules.to_act(game), None])

    def to_act(self) -> list[int]:
        seats: list[int] = self._state[3][:]
        return seats

    def legal(self, seat: int | None = None) -> Legal:
        loan, game, line, seats, legal = state = self._state
        if loan.decision is not _decision:
            _expired()
        if len(seats) != 1 or (seat is not None and seat != seats[0]):
            seat, legal = self._mover() if seat is None and seats else seat, None
            if seat not in seats:
                return []
        if legal is None:
            try:
                legal = loan.legal(game, seats[0] if seat is None else seat)
            except (Exception, SystemExit) as error:
                return self._hand_back(line, error).legal(seat)
            if len(seats) == 1:
                state[4] = legal
        return legal[:] if type(legal) is list else {part: it[:] for part, it in legal.items()}

    def play(self, actions: Mapping[int, Move] | Sequence[Move] | Move) -> None:
        loan, game, line, seats, legal = self._state
        if loan.decision is not _decision:
            _expired()
        if legal is None and len(seats) == 1:
            legal = self.legal()
        name = (
            actions.get(seats[0])
            if type(actions) is dict and seats and len(actions) == 1
            else actions
        )
        if type(legal) is list and name in legal:
            moves = {seats[0]: name}
        else:
            name = self._moves(actions)
            moves = {seat: dict(it) if type(it) is dict else it for seat, it in name.items()}
        if type(self) is not _OwnPosition:
            return self.play(actions)
        rng = loan.rng
        rng.origin = seed = loan.draw(53)
        rng.playing = True
        rng.dice_used = rng.spare_used = False
        line = line, name, seed
        try:
            if not self._is_alone:
                game, self._is_alone = loan.copy(game), loan.plays_in_place
            game.play(moves)
            rng.playing = False
            if (seats := game.to_act()) not in loan.lone_seats:
                seats = loan.rules.to_act(game)
        except (Exception, SystemExit) as error:
            self._hand_back(line, error)
        else:
            self._state = [loan, game, line, seats, None]

    def play_out(self) -> list[float]:
        loan, game, line, seats, _ = self._state
        if loan.decision is not _decision:
            _expired()
        if seats:
            line = line, None, loan.draw(53)
            try:
                loan.rng.begin(line[2], True)
                game = game if self._is_alone else loan.copy(game)
                loan.rules.play_out(game, line[2])
                if loan.rules.to_act(game):
                    raise RuntimeError("the game does not end")
            except (Exception, SystemExit) as error:
                self._hand_back(line, error)
            else:
                self._state = [loan, game, line, [], None]
        return self.result()

    def result(self) -> list[float]:
        loan, game, line, seats, _ = self._state
        if seats:
            raise ValueError("the game is not over in this position")
        try:
            result: list[float] = loan.rules.result(game)
        except (Exception, SystemExit) as error:
            return self._hand_back(line, error).result()
        return result

    def view(self, seat: int | None = None) -> View:
        loan, game, line, _, _ = self._state
        seat = self._mover() if seat is None else loan.decision.checked(seat)
        if loan.decision is not _decision:
            _expired()
        try:
            return loan.rules.view(game, seat, line[2] if line else 0)
        except (Exception, SystemExit) as error:
            return self._hand_back(line, error).view(seat)

    def copy(self) -> Position:
        self._is_alone = False
        return _OwnPosition(self._state)

    def _hand_back(self, line: _Line, error: BaseException) -> Position:
        """Becomes the arena's position at the end of `line`."""
        _unless_the_bots(error)
        decision: _Decision = self._state[0].decision
        if decision is not _decision:
            _expired()
        decision.seat.rules = None
        position: Position = self
        position.__class__, position._node = Position, decision.present()
        for step in _steps(line, decision):
            # While the position before is held, the arena copies it, as this process has.
            before = position.copy()
            if isinstance(move := step.get("actions"), str):
                step["actions"] = decision.by_seat({before._mover(): move})
            position._advance(**step)
        return position


def _steps(line: _Line, decision: _Decision) -> list[_Json]:
    """A line as questions, less their positions. A lone action does not say whose it is."""
    steps: list[_Json] = []
    while line:
        line, move, seed = line
        actions = decision.by_seat(move) if isinstance(move, dict) else move
        step = {"ask": "play_out"} if move is None else {"ask": "play", "actions": actions}
        steps.append({**step, "seed": seed})
    return steps[::-1]


def _unless_the_bots(error: BaseException) -> None:
    """Raises an error that the bot's own code has raised within the game's, as an alarm does."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    file = frame.f_code.co_filename
    if not file.startswith((_STANDARD_LIBRARY, "<", __file__)) and "-packages" not in file:
        raise error


def _tell_line(_: int, frame: types.FrameType | None) -> None:
    """The arena is ending this process. If that is in the game's code, it is told on which line."""
    while frame and not (frame.f_globals is globals() and "loan" in frame.f_locals):
        frame = frame.f_back
    steps = []
    if frame and _decision:
        for step in (steps := _steps(frame.f_locals.get("line"), _decision)):
            if isinstance(step.get("actions"), str):
                step["actions"] = [step["actions"]] * _decision.setup.seats
    os.write(_take_streams()[1].fileno(), f"{json.dumps({'line': steps})}\n".encode())


class _Importer:
    """Runs the lent modules, apart from any of the bot's that have the same names."""

    MAIN = "arena_lent_game"
    """Under this name the game's script does not begin to serve."""
    HELPER = "arena_lent_helper"
    """Both stay in `sys.modules`, where `pickle` looks for them as a position is copied."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = {name.removesuffix(".__init__"): it for name, it in sources.items()}
        self.packages = {name.rpartition(".")[0] for name in sources} - {""}
        self.sources = {**dict.fromkeys(self.packages, ""), **self.sources}
        self.sources[self.MAIN] = self.sources.pop("__main__")
        # The launcher has the same one compiled already.
        if _has_launchers_game_helper() and self.sources["arena_game"] == vars(
            sys.modules["arena_game"]
        )["__loader__"].get_source("arena_game"):
            del self.sources["arena_game"]

    def run(self, use: Callable[[dict[str, types.ModuleType]], Any]) -> Any:
        sys.modules.pop(self.MAIN, None)
        own = {name: sys.modules.pop(name) for name in self.sources if name in sys.modules}
        sys.meta_path.insert(0, self)
        try:
            __import__(self.MAIN)
            names = [*self.sources, "arena_game"]
            modules = {name: sys.modules[name] for name in names if name in sys.modules}
            return use({**modules, "__main__": modules[self.MAIN]})
        finally:
            sys.meta_path.remove(self)
            for name in self.sources.keys() - {self.MAIN}:
                sys.modules.pop(name, None)
            sys.modules.update(own)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        make: Any = type(sys.__spec__)
        return make(name, self, is_package=name in self.packages) if name in self.sources else None

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        file = module.__file__ = f"<game>/{module.__name__}.py"
        code = compile(self.sources[module.__name__], file, "exec", dont_inherit=True)
        if module.__name__ == "arena_game":
            module.__name__, sys.modules[self.HELPER] = self.HELPER, module
        exec(code, vars(module))


def _has_launchers_game_helper() -> bool:
    return str(getattr(sys.modules.get("arena_game"), "__file__", "")).startswith("<arena>")


def _borrow(lent: _Json | None, setup: Setup) -> Any:
    """Returns the `_Borrowed` of the game's own arena_game, or None if the game cannot run here."""
    if lent and "ARENA_PROTOCOL" in os.environ:
        import faulthandler
        import signal

        with contextlib.suppress(ValueError):  # It is not in the main thread.
            if sys.platform == "win32":
                dump = faulthandler.dump_traceback
                signal.signal(signal.SIGBREAK, lambda *given: (dump(), _tell_line(*given)))
            else:
                faulthandler.unregister(signal.SIGUSR2)
                signal.signal(signal.SIGUSR2, _tell_line)
                faulthandler.register(signal.SIGUSR2, chain=True)
    if not lent or lent["format"] != 1 or lent["memory"] > setup.limits.memory / 2:
        return None
    generators, state = _chance or random, random.getstate()
    resume = random.getrandbits(53)
    # What a game draws as it loads is the same in all its processes.
    generators.seed(2**55)
    try:
        importer = _Importer(lent["sources"])
        return importer.run(lambda it: it["arena_game"]._Borrowed(lent, it, setup.seats))
    except (Exception, SystemExit):
        return None
    finally:
        generators.seed(resume)
        random.setstate(state)


def _looks_ahead(bot: type[Bot]) -> bool:
    """Whether its methods name `position`. If so, the rules are loaded before its first move."""
    methods = (it for own in bot.__mro__ if own is not Bot for it in vars(own).values())
    codes = [it.__code__ for it in methods if isinstance(it, types.FunctionType)]
    for code in codes:
        codes += [it for it in code.co_consts if isinstance(it, types.CodeType)]
    return any("position" in code.co_names for code in codes)


_READ_FRAMES = frozenset(
    ("locals", "vars", "eval", "exec", "breakpoint", "set_trace", "_getframe", "f_locals")
)


def _fields_read(act: object) -> frozenset[str] | None:
    """The fields that `act` takes from its view, if it does nothing else with it."""
    return _fields_in(act.__code__) if isinstance(act, types.FunctionType) else None


@functools.cache
def _fields_in(code: types.CodeType) -> frozenset[str] | None:
    if code.co_argcount < 2 or not _READ_FRAMES.isdisjoint(code.co_names):
        return None
    view, fields, steps = code.co_varnames[1], set(), list(dis.get_instructions(code))
    for index, step in enumerate(steps):
        # From Python 3.13 on, one step may load two variables.
        names = step.argval if type(step.argval) is tuple else (step.argval,)
        if "FAST" in step.opname and view in names:
            key, use = [*steps[index + 1 : index + 3], step][:2]
            is_lookup = use.opname == "BINARY_SUBSCR" or use.argrepr == "[]"
            if view in names[:-1] or key.opname != "LOAD_CONST" or not is_lookup:
                return None
            fields.add(key.argval)
    return None if view in code.co_cellvars else frozenset(fields)


def _has_own(bot: type[Bot], method: str) -> bool:
    """Whether it overrides that, and does not merely use the name for something else."""
    own, usual = getattr(bot, method), getattr(Bot, method)
    count = own.__code__.co_argcount if isinstance(own, types.FunctionType) else None
    return own is not usual and count == usual.__code__.co_argcount


class _NoAnswer(BaseException):
    """A transcript has no answer to a question. A bot's `except Exception` lets it through."""


# Set during `act`. They are not attributes of the bot, which need not call `Bot.__init__`.
_seat: _Seat | None = None
_decision: _Decision | None = None
_starting: _Seat | None = None
"""Set during `__init__`."""

_CARDS = frozenset(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")


def _acting(method: str) -> _Seat:
    if _seat is None:
        raise RuntimeError(f"{method}() works only during act()")
    return _seat


def _deciding(method: str) -> _Decision:
    """It is made for the first question, since most bots ask none."""
    global _decision
    seat = _acting(method)
    _decision = _decision or _Decision(seat)
    return _decision


def _at_poker(method: str, cards: Sequence[str]) -> _Decision:
    decision = _deciding(method)
    if "holdem" not in (decision.setup.game, decision.setup.family):
        raise RuntimeError(f"{method}() works only in holdem")
    if len(_CARDS.intersection(cards)) != len(cards):
        raise ValueError(f'cards must be distinct, and listed as in ["Ts", "5h"], not {cards!r}')
    return decision


_BLIND_ACT = b'{"type":"act","view":null,"legal":['
"""Such a line has no further field if it ends with that list."""


def run(bot: type[Bot]) -> None:
    """Plays matches until the arena has no more."""
    if _loaded is not None:
        _loaded.append(bot)
        return
    requests, answers = _open_transcript(_transcript) if _transcript else _take_streams()
    if requests.closed:
        return
    encode, decode = json.JSONEncoder(default=repr).encode, json.JSONDecoder().raw_decode

    # JSON takes longer than most moves, and the same few lines pass again and again.
    @functools.lru_cache(1024)
    def choosing(action: str) -> bytes:
        return f'{{"action":{encode(action)}}}\n'.encode()

    @functools.lru_cache(1024)
    def names_in(blind_act: bytes) -> list[str]:
        legal: list[str] = json.loads(blind_act)["legal"]
        return legal

    unread: list[bytes] = []
    send = _sender(answers)

    def exchange(question: _Json) -> _Json:
        if not _transcript:
            send(f"{encode(question)}\n".encode())
        if not (line := requests.readline()):
            sys.exit("the arena has gone")
        answer: _Json = decode(line.decode().lstrip())[0]
        if "type" in answer:
            unread.append(line)
            raise _NoAnswer
        if "asked" in answer and any(question.get(k) != v for k, v in answer["asked"].items()):
            raise _NoAnswer
        return answer

    seat = _Seat(bot, exchange)
    with requests:
        while line := unread.pop() if unread else requests.readline():
            if line.startswith(_BLIND_ACT) and line.endswith(b"]}\n"):
                message = {"type": "act", "view": None, "legal": names_in(line)[:]}
            else:
                message = decode(line.decode().lstrip())[0]
            if (kind := message.get("type")) is None:
                continue  # A transcript's answer to a question that was not asked this time.
            if kind == "fork":
                # The template takes them, so that no later fork reports them again.
                answer = _with_files({})
                if not _fork():
                    continue
            else:
                answer = seat.answer(message)
                if kind == "start" or kind == "end":
                    answer = _with_files(answer)
            sys.stdout.flush()
            if len(answer) == 1 and type(action := answer.get("action")) is str:
                send(choosing(action))
            else:
                send(f"{encode(answer)}\n".encode() if answer else b"{}\n")


def _sender(answers: BinaryIO) -> Callable[[bytes], None]:
    """Returns what sends a line to the arena. arena_game calls it too.

    The launcher may have a page of shared memory, where a short line arrives sooner. Its bytes are:
    whether the arena wants the line there, the length, whether we use the page, and the line.
    """
    mailbox = vars(sys).pop("arena_mailbox", bytearray(3))
    mailbox[2] = 1

    def send(line: bytes) -> None:
        if mailbox[0] and (length := len(line)) < 256:
            mailbox[3 : 3 + length] = line
            mailbox[1] = length
        else:
            mailbox[0] = 0
            answers.write(line)
            answers.flush()

    return send


def _fork() -> bool:
    """Returns true in the fork, and false here once the fork has ended."""
    # A collection in the fork would otherwise copy the pages of all that the set-up has made.
    gc.freeze()
    if fork := os.fork():
        os.waitpid(fork, 0)
        return False
    if _files:
        _files.is_in_fork = True
    return True


class _Seat:
    """Answers the arena's messages, with a new bot for each match."""

    def __init__(self, bot: type[Bot], exchange: _Exchange) -> None:
        self.bot, self.exchange = bot, exchange
        self.player: Bot | None = None
        self.clock: _Json | None = None
        self.started = 0.0
        self.message: _Json = {}
        self.told: _Json = {}
        """The note and the amounts that go with the answer to that."""
        self.offers: Sequence[str] = ()
        self.habits: _Habits | None = None
        self.rules: Any = None
        self.layout: Layout | None = None
        self.tensors: tuple[Any, _Json] | None = None
        self.row = 0
        """Among those, that of the view at hand."""
        self.kept: _Json = {}
        """The contents of the file parameters that are not sent with each match."""
        self.frugal_act: object = None
        """The method that is sent only a part of each view. The bot may yet replace it."""
        _fields_read(bot.act)  # So that no fork has to work it out.
        self.may_borrow, self.looks_ahead = False, _looks_ahead(bot)
        if self.looks_ahead and __file__.startswith("<arena>"):
            __import__("arena_game")  # So that no fork has to compile it.
        # The bot's set-up ends here. A fork would lack any threads that it has started.
        self.setup_facts = {"forks": hasattr(os, "fork") and len(sys._current_frames()) == 1}
        if _chance:
            self.setup_facts["setup_chance"] = _chance.end_setup() and bool(bot.setup_chance)

    def answer(self, message: _Json) -> _Json:
        self.message = message
        answer = self.call(message)
        if self.told:
            answer, self.told = {**answer, **self.told}, {}
        return answer

    def call(self, message: _Json) -> _Json:
        global _seat, _decision, _starting
        kind = message["type"]
        try:
            if kind == "act" and self.player is not None:
                _seat, self.clock, self.started = self, message.get("clock"), time.monotonic()
                act = self.player.act
                if self.frugal_act is not None and act != self.frugal_act:
                    self.frugal_act = None
                    message["view"] = self.exchange({"ask": "whole_view"})["view"]
                return {"action": act(message["view"], message["legal"])}
            elif kind == "start":
                self.player, self.frugal_act, self.layout, _starting = None, None, None, self
                self.start(message)
                return self.answer_to_start()
            elif kind == "observe" and self.player is not None:
                self.player.observe(message["view"])
            elif kind == "probabilities" and self.player is not None:
                _seat, self.clock, self.started = self, None, time.monotonic()
                reported = self.player.probabilities_of_each(message["views"], message["legal"])
                return {"probabilities": reported and list(map(_shares, reported))}
            elif kind == "end":
                # Its files are closed as it goes, so nothing may keep it.
                player, self.player, self.frugal_act = self.player, None, None
                if player is not None and "payoff" in message and _has_own(self.bot, "match_over"):
                    self.bot.match_over(player, message["payoff"])
            elif kind in ("recall", "estimate") and isinstance(self.player, RemoteBot):
                _seat, self.clock, self.started = self, None, time.monotonic()
                seen = message["view"], message["legal"]
                if kind == "estimate":
                    return {"most": (most := self.player.estimate(*seen)) and dict(most)}
                self.player.recall(*seen, message["action"], message["note"])
            elif kind == "keep":
                params = _params(self.bot)
                self.kept = {name: params[name].read(it) for name, it in message["params"].items()}
                return {"kept": True}
            elif kind == "describe" and "ARENA_GAME_PROTOCOL" in os.environ:
                return {"refuse": "this is a bot, not a game; the game comes first"}
            elif kind == "describe":
                return {"params": [{"name": k, **v.declared} for k, v in _params(self.bot).items()]}
        except Refusal as refusal:
            return {"refuse" if kind == "start" else "error": str(refusal)}
        except Illegal as why:
            return {"illegal": _sendable(str(why))}
        except Unavailable as why:
            wait = why.retry_after and min(max(0.0, float(why.retry_after)), 1e9)
            return {"unavailable": _sendable(str(why)), "retry_after": wait, "lasting": why.lasting}
        except _NoAnswer:
            print(_NO_ANSWER, file=sys.stderr)
            return {"error": _NO_ANSWER}
        except Exception as error:
            if _transcript:
                raise
            is_list_wanted = isinstance(error, KeyError) and any(
                type(it) is int for it in error.args
            )
            has_parts = is_list_wanted and isinstance(message.get("legal"), dict)
            return {"error": _report(error) + (_HAS_PARTS if has_parts else "")}
        finally:
            _seat = _decision = _starting = self.tensors = None
            self.row = 0
        return {}

    def ask_layout(self) -> Layout:
        if self.layout is None:
            if "layout" not in (answer := self.exchange({"ask": "layout"})):
                raise Refusal(f"it needs a game with tensors, and {answer['reason']}")
            self.layout = Layout.read(answer["layout"])
        return self.layout

    def ask_tensors(self) -> tuple[Any, _Json]:
        if self.tensors is None:
            import numpy

            shape, answer = self.ask_layout().shape, self.exchange({"ask": "tensors"})
            values = numpy.frombuffer(bytearray(binascii.a2b_base64(answer["observations"])), "<f4")
            self.tensors = values.reshape(-1, *shape), answer["indices"]
        return self.tensors

    def borrow_rules(self) -> Any:
        """Returns the game's code, if it runs here. The arena is asked once in a match."""
        if self.may_borrow:
            self.may_borrow = False
            self.rules = _borrow(self.exchange({"ask": "rules"})["python"], self.setup)
        return self.rules

    def answer_to_start(self) -> _Json:
        """Tells the arena how it may run the bot that has just been made."""
        omitted = self.bot.omit_fields
        omit = [omitted] if isinstance(omitted, str) else list(omitted)
        if getattr(getattr(self.player, "observe", None), "__func__", None) is Bot.observe:
            omit.append("observe")
        declared: _Json = {
            name: bool(getattr(self.bot, name)) for name in ("clocked", "repeatable")
        }
        if self.bot.briefed is True:
            declared["briefed"] = True
        if isinstance(self.player, RemoteBot):
            declared["service"] = str(self.player.service or self.bot.__name__)
        if _has_own(self.bot, "probabilities") or _has_own(self.bot, "probabilities_of_each"):
            declared["probabilities"] = True
        if unread := self.unread_by_act():
            declared["act_omits"] = unread
        return {**declared, "omit": omit, **self.setup_facts}

    def unread_by_act(self) -> list[str]:
        """Reading JSON is most of a quick move, so the arena leaves out what `act` cannot see."""
        act = getattr(self.player, "act", None)
        is_in_arena = _chance and not _transcript
        fields = (
            _fields_read(act.__func__) if is_in_arena and type(act) is types.MethodType else None
        )
        if fields is None:
            unread = []
        elif fields:
            is_poker = self.setup.family == "holdem"
            unread = [name for name in ("players", "events") if is_poker and name not in fields]
        else:
            unread = ["*"]
        self.frugal_act = act if unread else None
        return unread

    def start(self, message: _Json) -> None:
        global _chance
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
        self.offers, self.habits, self.rules = message.get("offers") or (), None, None
        self.may_borrow = "rules" in self.offers
        if _chance is None and "setup_seed" in message:
            _chance = _Chance(message["setup_seed"])
            _chance.end_setup()
        if self.looks_ahead:
            with contextlib.suppress(_NoAnswer):
                self.borrow_rules()
        # For bots that draw from a global generator.
        (_chance or random).seed(setup.seed + 1)
        if not (params := _params(self.bot)):
            self.player = self.bot(setup)
            return
        # The values are there before `__init__` runs.
        player, sent = self.bot.__new__(self.bot), message.get("params") or {}
        for name, param in params.items():
            if name not in sent and name in self.kept:
                setattr(player, name, self.kept[name])
            elif name in sent or param.default is not None:
                setattr(player, name, param.read(sent.get(name, param.default)))
            elif not param.declared.get("optional"):
                raise Refusal(f"it needs a value for `{name}`")
        self.bot.__init__(player, setup)
        self.player = player


def _shares(reported: Any) -> dict[str, float]:
    if not isinstance(reported, Mapping):
        raise TypeError(f"probabilities() must return a dict by action, not {reported!r:.200}")
    return {name: float(share) for name, share in reported.items()}


_NO_ANSWER = (
    "the transcript has no answer to this question: the match ended here, or the bot asked "
    "something else in it"
)
_HAS_PARTS = "; this move has parts, so `legal` is a dict with a list of actions for each"


def _report(error: Exception) -> str:
    """Prints the traceback, and sums it up with the last line that is the bot's own."""
    trace = error.__traceback__
    while trace and trace.tb_next and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    places = traceback.extract_tb(trace)
    libraries = (__file__, _STANDARD_LIBRARY, "<frozen")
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


def _open_transcript(path: str) -> tuple[BinaryIO, BinaryIO]:
    """Leaves stdin and stdout to a debugger."""
    return open(path, "rb"), open(os.dup(1), "wb")


def _is_standard(path: str) -> bool:
    """Whether the file is Python's own. Installed packages may lie in the same folder."""
    packages = _STANDARD_LIBRARY + "site-packages", _STANDARD_LIBRARY + "dist-packages"
    return path.startswith(_STANDARD_LIBRARY) and not path.startswith(packages)


def _is_now(seed: object) -> bool:
    """Whether the seed is the time of day, which many matches and bots would share."""
    return isinstance(seed, (int, float)) and time.time() - 2 < seed <= time.time()


class _Reading:
    """Stands in for a function that differs by process, and hears the bot's own code call it.

    It is no function itself, so that a class can keep it as it would keep the built-in one.
    """

    def __init__(self, read: Callable[[], object], chance: _Chance) -> None:
        self.read, self.chance = read, chance

    def __call__(self) -> object:
        if self.chance.is_in_setup:
            file = sys._getframe(1).f_code.co_filename
            is_installed = file.startswith((_STANDARD_LIBRARY, "<")) or "-packages" in file
            self.chance.has_drawn |= not is_installed and file != __file__
        return self.read()


class _Chance:
    """Makes the global generators, and those made without a seed, follow the arena's seeds.

    It also notices whether the bot's set-up draws chance, which every fork would share.
    """

    LIBRARIES = ("numpy.random", "torch")
    CLOCKS = ("time", "monotonic", "perf_counter", "process_time")

    def __init__(self, seed: int) -> None:
        self.source = random.Random(0)
        """Stands in for the system's entropy, for a generator that is given no seed."""
        self.seed_plainly = random.Random.seed
        self.libraries: dict[str, Any] = {}
        # A Mersenne Twister's index is 624 until its first draw. Of the libraries we cannot tell.
        imported = [name for name in self.LIBRARIES if name in sys.modules]
        has_drawn = random.getstate()[1][-1] != 624 or bool(imported)
        self.begin_setup(seed)
        self.has_drawn = has_drawn
        for name in imported:
            self.adopt(sys.modules[name])
        sys.meta_path.insert(0, self)
        self.intercept()

    def intercept(self) -> None:
        system_bytes = os.urandom

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            a = None if _is_now(a) else a
            # A seed that the set-up gives may come from anywhere, so that counts as a draw too.
            if (a is None or self.is_in_setup) and self.note_draw() and a is None:
                a = self.source.getrandbits(128)
            self.seed_plainly(generator, a, version)

        def urandom(size: int, /) -> bytes:
            if self.is_in_setup:
                self.note_draw()
            return system_bytes(size)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        vars(random).update(seed=vars(random)["_inst"].seed, _urandom=urandom)
        vars(os).update(urandom=urandom)
        readings = [(time, name + unit) for name in self.CLOCKS for unit in ("", "_ns")]
        self.readings = [(it, name, vars(it)[name]) for it, name in [*readings, (os, "getpid")]]
        for module, name, read in self.readings:
            vars(module)[name] = _Reading(read, self)

    def note_draw(self) -> bool:
        """Returns whether the caller draws for the bot.

        It does not if it names a temporary file, or if a well-known library is being imported.
        """
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_name != "<module>":
            if frame.f_globals.get("__name__") == "tempfile":
                return False
            frame = frame.f_back
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_known = package in ("arena_game", "numpy", "scipy", "torch")
        is_import = frame.f_code.co_name == "<module>" and package != "__main__"
        if is_import and (is_known or _is_standard(frame.f_code.co_filename)):
            return False
        self.has_drawn = True
        return True

    def begin_setup(self, seed: int) -> None:
        # The arena's seeds are below 2^53, so the offsets here give streams of their own.
        self.seed(seed + 2**55)
        self.is_in_setup, self.has_drawn = True, False

    def end_setup(self) -> bool:
        """Returns whether chance has been drawn since the set-up began."""
        self.is_in_setup = False
        for module, name, read in self.readings:
            vars(module)[name] = read
        # `datetime` reads the clock unheard, so a script that has it is taken to have done so.
        if dates := sys.modules.get("datetime"):
            own = vars(sys.modules["__main__"]).values()
            self.has_drawn |= any(it is dates or it is vars(dates).get("datetime") for it in own)
        after = self.sample()
        self.seed(self.current)
        return self.has_drawn or after != self.sample()

    def seed(self, seed: int) -> None:
        self.current = seed
        self.seed_plainly(vars(random)["_inst"], seed)
        self.seed_plainly(self.source, seed + 2**53)
        for name in self.libraries:
            self.seed_library(name)

    def seed_library(self, name: str) -> None:
        if name == "torch":
            self.libraries[name].manual_seed(self.current)
        else:
            self.libraries[name].seed(divmod(self.current + 2**54, 2**32))

    def sample(self) -> list[Any]:
        """Returns values that tell the global generators' states apart."""
        numpy, torch = map(self.libraries.get, self.LIBRARIES)
        return [random.random(), numpy and numpy.random(), torch and torch.get_rng_state().tolist()]

    def adopt(self, module: types.ModuleType) -> None:
        """Takes over a library's chance, unless this is a module of the bot's with its name."""

        def entropy(bits: int) -> int:
            return (self.source if self.note_draw() else random.SystemRandom()).getrandbits(bits)

        def without_time(make: Callable[..., Any]) -> Callable[..., Any]:
            return functools.wraps(make)(lambda seed=None: make(None if _is_now(seed) else seed))

        if module.__name__ == "numpy.random" and hasattr(module, "bit_generator"):
            module.bit_generator.randbits = entropy
            for name in ("seed", "default_rng"):
                vars(module)[name] = without_time(vars(module)[name])
        elif module.__name__ != "torch" or not hasattr(module, "manual_seed"):
            return
        self.libraries[module.__name__] = module
        self.seed_library(module.__name__)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        """Has Python's other finders import a library, and then adopts it."""
        if name not in self.LIBRARIES:
            return None
        finders = (it for it in sys.meta_path if it is not self and hasattr(it, "find_spec"))
        spec: Any = next(filter(None, (it.find_spec(name, path, target) for it in finders)), None)
        if spec and (execute := getattr(spec.loader, "exec_module", None)):

            def exec_module(module: types.ModuleType) -> None:
                execute(module)
                self.adopt(module)

            spec.loader.exec_module = exec_module
        return spec


class _Files:
    """Notes the files that the process opens, so that the arena can tell when one has changed."""

    LONGEST_REPORT = 500_000
    """In bytes, of the mebibyte that an answer may have. The rest waits for the next report."""

    def __init__(self) -> None:
        self.is_in_fork = False
        self.pending: list[tuple[str, str]] = []
        self.known: set[tuple[str, str]] = set()
        # What `site` imports as Python starts is no part of the program.
        names = list(sys.modules)
        self.modules = set(names[: names.index("site") if "site" in names else 0]) - {"__main__"}
        self.databases: dict[str, object] = {}
        """Each with its stamp, since SQLite does not say whether it writes."""
        events = frozenset(("open", "os.rename", "sqlite3.connect", "ctypes.dlopen"))

        # Python calls this for many things, even for `id`, so it must be quick.
        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in events:
                self.hear(event, arguments)

        sys.addaudithook(audit)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        try:
            path = os.fsdecode(arguments[1 if event == "os.rename" else 0])
            if event == "sqlite3.connect" and path.startswith("file:"):
                path = path[len("file:") :].removeprefix("//").partition("?")[0]
            path = os.path.abspath(path)
        except (TypeError, ValueError, OSError):  # It is a descriptor, say.
            return
        if path.startswith("/proc/"):
            # The sandbox hides a fork's own entry with a plain error, which would pass for the
            # bot's fault. It answers a signal by having the match played in a new process.
            if self.is_in_fork and path.split("/")[2] in ("self", "thread-self", str(os.getpid())):
                os.kill(os.getpid(), 0)
        elif event == "ctypes.dlopen":
            self.note("code", path)
        elif event == "sqlite3.connect":
            self.databases.setdefault(path, self.stamp(path))
            self.note("read", path)
        else:
            writes = event == "os.rename" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
            self.note("written" if writes else "read", path)

    @staticmethod
    def stamp(database: str) -> object:
        files = [os.stat(it) for it in (database, f"{database}-wal") if os.path.isfile(it)]
        return [(file.st_size, file.st_mtime_ns) for file in files if file.st_size]

    def note(self, use: str, path: str) -> None:
        if (use, path) in self.known:
            return
        self.known.add((use, path))
        # JSON cannot hold a name that is not Unicode.
        is_text = path.encode(errors="replace").decode() == path
        if is_text and not _is_standard(path) and "__pycache__" not in path:
            self.pending.append((use, path))

    def report(self) -> dict[str, list[str]]:
        """Returns the paths that it has not yet reported, by their use."""
        if len(sys.modules) != len(self.modules):
            modules = dict(sys.modules)
            for name in modules.keys() - self.modules:
                # Any other way to ask would wake a lazy module.
                if issubclass(type(module := modules[name]), types.ModuleType):
                    file = object.__getattribute__(module, "__dict__").get("__file__")
                    if isinstance(file, str) and os.path.isabs(file):
                        self.note("code", os.path.normpath(file))
            self.modules = set(modules)
        for path, stamp in list(self.databases.items()):
            if self.stamp(path) != stamp:
                self.note("written", path)
        report: dict[str, list[str]] = {}
        room = self.LONGEST_REPORT
        while self.pending and room > 0:
            use, path = self.pending.pop()
            if use != "read" or ("code", path) not in self.known:
                report.setdefault(use, []).append(path)
                room -= len(json.dumps(path)) + 2
        return report


def _with_files(answer: _Json) -> _Json:
    """Adds the files that have been opened since it was last called. arena_game calls it too."""
    report = _files and _files.report()
    return {**answer, "files": report} if report else answer


def _setup_seed(transcript: str) -> int:
    try:
        with open(transcript, encoding="utf-8") as lines:
            return int(json.loads(lines.readline()).get("setup_seed", 0))
    except OSError as error:
        sys.exit(f"error: ARENA_TRANSCRIPT: {transcript}: {error.strerror}")
    except (ValueError, AttributeError):
        sys.exit(f"error: ARENA_TRANSCRIPT: {transcript}: this is no transcript")


# Under the arena all this happens on import, so that it covers the bot's own imports and printing.
_chance = _Chance(int(os.environ["ARENA_SEED"])) if "ARENA_SEED" in os.environ else None
_files = _Files() if _chance or "ARENA_GAME_PROTOCOL" in os.environ else None
_transcript = None if _files else os.environ.get("ARENA_TRANSCRIPT")
if _transcript:
    _chance = _Chance(_setup_seed(_transcript))
if "ARENA_PROTOCOL" in os.environ:
    _take_streams()
