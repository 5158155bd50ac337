"""Write a game for the arena in Python.

    import arena_game

    class Nim(arena_game.Game):
        name = "nim"
        seats = 2
        payoffs = (-1, 1)
        ...  # and the methods of `Game`

    arena_game.run(Nim)

Then: arena league nim.py random my_bot.py

The arena provides this module. With no arena, copy it and arena_bot.py beside your game, and
`python nim.py random my_bot.py` plays one match.

Whatever the game prints goes to stderr. It needs Python 3.9.
"""

from __future__ import annotations

import binascii
import contextlib
import copy
import io
import json
import math
import operator
import os
import pickle
import random
import re
import sys
import textwrap
import time
import traceback
import types
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, BinaryIO, ClassVar, NoReturn, TypeVar

__all__ = ["Game", "Refusal", "Setting", "Setup", "run"]

PROTOCOL = 1

_Json = dict[str, Any]
_Legal = Any
"""A list of names, or a dict with such a list for each part of the move."""
_G = TypeVar("_G", bound="Game")


class Refusal(Exception):
    """Raise it in `configure` to decline some settings."""


class Setting:
    """A setting with more to it than a default, which is a bool, int, float or str.

    A type in place of the default, as in `Setting(int)`, makes the setting required, unless it is
    `optional`: then it may be None. With `Setting(file=True)` the user names a file, and the game
    gets its text. `Setting(secret=True)` is text that the arena neither stores nor shows.
    """

    def __init__(
        self,
        default: bool | float | str | type = str,
        about: str | None = None,
        *,
        min: float | None = None,
        max: float | None = None,
        options: Sequence[str] | None = None,
        file: bool = False,
        optional: bool = False,
        secret: bool = False,
    ) -> None:
        self.type: type = default if isinstance(default, type) else type(default)
        self.default = None if isinstance(default, type) else default
        self.about, self.min, self.max, self.options = about, min, max, options
        self.file, self.optional, self.secret = file, optional, secret


class Setup:
    """What a game is told as a match begins."""

    def __init__(self, settings: dict[str, Any], seats: int, rng: random.Random) -> None:
        self.settings = settings
        self.seats = seats
        self.rng = rng
        """Take all chance from here. Keep it if you like: a copy of the game rolls afresh."""


class Game(ABC):
    """The class holds the rules, and an instance is a position. Seats count from 0."""

    name: ClassVar[str]
    seats: ClassVar[int | tuple[int, int]] = 2
    """A number from 2 to 16, or the fewest and the most."""
    payoffs: ClassVar[tuple[float, float]]
    """The least and the most that a seat can get."""
    zero_sum: ClassVar[bool] = False
    perfect_information: ClassVar[bool] = False
    """Whether a position holds no secrets. If so, bots may copy it and look ahead."""
    settings: ClassVar[Mapping[str, bool | float | str | Setting]] = {}
    """The default of each setting, or a `Setting`."""
    other_settings: ClassVar[bool] = False
    """Whether to accept keys that are not in `settings`, as text."""
    version: ClassVar[str | None] = None
    """For rules that are not all in the game's files. A league notices when it changes."""

    # A class may also state `sides` (a name for each seat), `score` ("payoff" or "elo"), `cycles`,
    # `most_steps` and `step_time` (in seconds). They are not declared here, so that a position
    # is free to have a `score` of its own.

    @classmethod
    def configure(cls, settings: dict[str, Any]) -> Mapping[str, Any] | None:
        """Runs once, before any match. Returns the facts that depend on the settings, as in
        `{"payoffs": (0, settings["rounds"])}`, or raises `Refusal`."""
        return None

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def to_act(self) -> Iterable[int]:
        """Returns one seat, several for simultaneous moves, or none once the game is over."""

    @abstractmethod
    def legal(self, seat: int) -> Iterable[str] | Mapping[str, Iterable[str]]:
        """Names the actions of a seat that is to act, the most passive first.

        For a move in parts, such as an order for each unit, it returns a dict with the actions of
        each part: {"scout": ["stay", "north"], "tank": ["stay", "fire"]}.
        """

    @abstractmethod
    def play(self, actions: dict[int, Any]) -> None:
        """Moves on, given a legal action for each seat that was to act. A move in parts is a dict
        with an action for each part: {"scout": "north", "tank": "stay"}."""

    @abstractmethod
    def view(self, seat: int) -> Any:
        """Returns all that the seat may know, as any JSON."""

    @abstractmethod
    def result(self) -> Iterable[float]:
        """Returns each seat's payoff, once the game is over."""

    def draw(self, seat: int | None) -> str | None:
        """Draws the seat's view for a person. Spectators, who are None, may see everything."""
        return None

    def scene(self, seat: int | None) -> Mapping[str, Any] | None:
        """Describes the same as shapes, which the browser shows in place of the drawing. A board is
        {"shapes": [{"shape": "grid", "rows": ["x.o", "..x"], "pieces": {"x": 0, "o": 1}}]}."""
        return None

    # For learners, a game also has `all_actions` and a method `tensor(self, seat)`. The first is a
    # list of every action's name, or for moves in parts a dict of such lists, or a method that
    # returns either. The second returns what the seat may know, as numbers in a list or an array
    # of one shape. A method `action_index(self, seat, name)` may say where a name is in the list.

    def copy(self: _G) -> _G:
        """Returns an independent position, with any generator in it seeded afresh.

        Override it for speed, or if the position holds something like an open file.
        """
        return _copy(self)

    def play_out(self, picker: random.Random, most: int) -> int:
        """Plays uniformly random actions, drawn from `picker`, up to the end or for `most` steps.
        Returns the steps taken. Override it only for speed."""
        pick, rng = picker.random, _rng
        for step in range(most):
            rng.playing = False
            actions = {}
            for seat in _to_act(self):
                names = _legal(self, seat)
                if type(names) is list:
                    actions[seat] = names[int(pick() * len(names))]
                else:
                    actions[seat] = {part: it[int(pick() * len(it))] for part, it in names.items()}
            if not actions:
                return step
            rng.playing = True
            self.play(actions)
        return most


def run(game: type[Game]) -> None:
    """Serves the arena, or plays one match if there is none.

    It does nothing in a module that is being imported, so that a bot can import the rules.
    """
    frame = sys._getframe(1)
    while frame.f_code.co_name != "<module>" and frame.f_back:
        frame = frame.f_back
    if frame.f_globals.get("__name__") != "__main__":
        return
    if "ARENA_GAME_PROTOCOL" in os.environ:
        _serve(_Server(game).answer)
    elif "ARENA_PROTOCOL" in os.environ:
        refusal = _encode({"refuse": "this is a game, not a bot"})
        _serve(lambda request: refusal if request["type"] == "start" else "{}")
    else:
        _play_alone(game, sys.argv[1:])


# Chance


class _Chance(random.Random):
    """The generator that all positions share. Seeding is slow, so it waits for the first draw.

    Draws made while no step is being played, as in `view`, come from a spare stream.
    """

    def __init__(self) -> None:
        self.dice, self.spare = random.Random(0), random.Random(0)
        self.begin(0, playing=False)

    def begin(self, seed: int | str, playing: bool) -> None:
        self.origin, self.playing = seed, playing
        self.dice_used = self.spare_used = False

    def stream(self) -> random.Random:
        if self.playing:
            if not self.dice_used:
                self.dice_used = True
                self.dice.seed(self.origin)
            return self.dice
        if not self.spare_used:
            self.spare_used = True
            self.spare.seed(f"spare {self.origin}")
        return self.spare

    # Every other method of `Random` is built on these.

    def random(self) -> float:
        return self.stream().random()

    def getrandbits(self, k: int, /) -> int:
        return self.stream().getrandbits(k)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return self.stream().gauss(mu, sigma)

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is not None:
            self.stream().seed(a, version)

    def getstate(self) -> tuple[Any, ...]:
        return self.stream().getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.stream().setstate(state)

    def __reduce__(self) -> Any:
        # A name makes `copy` and `pickle` keep the one object.
        return "_rng"


_rng = _Chance()


def _reseeded(value: Any) -> Any:
    """Returns a fresh twin of a game's own generator, or None if `value` is not one."""
    kind = type(value)
    if isinstance(value, random.Random):
        if kind is random.Random:
            return kind(_rng.getrandbits(64))
        if isinstance(value, (_Chance, random.SystemRandom)):
            return value
        twin = copy.copy(value)
        twin.__dict__.update(copy.deepcopy(vars(value)))
        twin.seed(_rng.getrandbits(64))
        return twin
    if kind.__name__ in ("Generator", "RandomState") and kind.__module__.startswith("numpy"):
        seed = _rng.getrandbits(32)
        return kind(type(value.bit_generator)(seed) if kind.__name__ == "Generator" else seed)
    return None


# Copying. Pickling is faster than `deepcopy`, which would also leave a closure or a method such as
# `self.stack.append` bound to the original.

_ready: list[Any] = []
"""Objects that go into the copy under way as they are."""

_SHARED = (type, types.ModuleType, types.FunctionType, types.MappingProxyType)


def _take(index: int) -> Any:
    return _ready[index]


def _fill(cell: types.CellType, contents: tuple[Any]) -> None:
    cell.cell_contents = contents[0]


def _rebind(index: int, closure: Any, defaults: Any, keywords: Any) -> types.FunctionType:
    old = _ready[index]
    new = types.FunctionType(old.__code__, old.__globals__, old.__name__, defaults, closure)
    new.__qualname__, new.__kwdefaults__ = old.__qualname__, keywords
    return new


class _Copier(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if value is _take:
            return NotImplemented
        kind = type(value)
        if kind is types.FunctionType and "<locals>" in value.__qualname__:
            bound = value.__closure__, value.__defaults__, value.__kwdefaults__
            if any(bound):
                _ready.append(value)
                return _rebind, (len(_ready) - 1, *bound), vars(value) or None
        if isinstance(value, _SHARED) or kind is object:
            ready = value
        elif kind is types.MethodType:
            return kind, (value.__func__, value.__self__)
        elif kind is types.CellType:
            try:
                return kind, (), (value.cell_contents,), None, None, _fill
            except ValueError:  # Its variable has no value yet.
                return kind, ()
        elif (ready := _reseeded(value)) is None:
            if not hasattr(kind, "__deepcopy__"):
                return NotImplemented
            ready = copy.deepcopy(value)
        _ready.append(ready)
        return _take, (len(_ready) - 1,)


def _copy(game: _G) -> _G:
    buffer, start = io.BytesIO(), len(_ready)
    try:
        _Copier(buffer, pickle.HIGHEST_PROTOCOL).dump(game)
        twin: _G = pickle.loads(buffer.getvalue())
    except (TypeError, pickle.PicklingError) as error:
        raise _Mistake(f"the position cannot be copied ({error}), so define copy()") from None
    finally:
        del _ready[start:]
    return twin


def _independent(game: Game) -> Game:
    if type(game).copy is Game.copy:
        return _copy(game)
    twin = game.copy()
    if twin is game or not isinstance(twin, Game):
        _blame(game, "copy", "must return a new position", twin)
    if not _are_plain(map(type, twin.__dict__.values())):
        for name, value in vars(twin).items():
            if (fresh := _reseeded(value)) is not None:
                vars(twin)[name] = fresh
    return twin


_are_plain = frozenset(
    (bool, int, float, str, bytes, bytearray, list, tuple, dict, set, type(None), Setup, _Chance)
).issuperset


# Checking what a game says


class _Mistake(Exception):
    """A misuse of this module. Its message says it all, so it needs no traceback."""


def _blame(game: Game, method: str, problem: str, value: Any) -> NoReturn:
    code = getattr(getattr(type(game), method), "__code__", None)
    where = f" (at {os.path.basename(code.co_filename)}:{code.co_firstlineno})" if code else ""
    raise _Mistake(f"{method}() {problem}, but returned {value!r:.200}{where}")


def _listed(game: Game, method: str, wanted: str, value: Any) -> list[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        _blame(game, method, f"must return a list of {wanted}", value)
    return list(value)


def _to_act(game: Game) -> list[int]:
    seats = game.to_act()
    if type(seats) is list and len(seats) == 1 and type(seats[0]) is int:
        return seats
    seats = _listed(game, "to_act", "seats, such as [0], or [] at the end", seats)
    try:
        return sorted(map(operator.index, seats))
    except TypeError:
        _blame(game, "to_act", "must give each seat as an int", seats)


def _acting(game: Game, seats: int) -> list[int]:
    acting = _to_act(game)
    if acting and (acting[0] < 0 or acting[-1] >= seats or len(set(acting)) < len(acting)):
        _blame(game, "to_act", f"must list distinct seats from 0 to {seats - 1}", acting)
    return acting


def _legal(game: Game, seat: int, names: Any = None, part: str | None = None) -> _Legal:
    """Checks the seat's actions, or the `names` of one `part` of its move."""
    if part is None:
        names = game.legal(seat)
    if type(names) is not list:
        if part is None and isinstance(names, Mapping) and _has_parts(names):
            if not all(type(part) is str for part in names):
                _blame(game, "legal", "must name each part with a string", names)
            return {part: _legal(game, seat, own, part) for part, own in names.items()}
        names = _listed(game, "legal", "strings" + _for(part), names)
    if not names:
        problem = f"must offer an action{_for(part)} to seat {seat}, which is to act"
        _blame(game, "legal", problem, names)
    try:
        "".join(names)
    except TypeError:
        _blame(game, "legal", f"must name each action{_for(part)} with a string", names)
    return names


def _for(part: str | None) -> str:
    return "" if part is None else f" for the part {part!r}"


def _has_parts(legal: Mapping[Any, Any]) -> bool:
    """It has none if it leads from each action's name to the game's own record of that action."""
    for value in legal.values():
        if isinstance(value, (str, tuple)):
            if isinstance(value, tuple) and all(isinstance(item, str) for item in value):
                return True
        elif isinstance(value, Iterable):
            return True
    return not legal


def _result(game: Game, seats: int) -> list[float]:
    result: Any = game.result()
    if isinstance(result, dict):
        _blame(game, "result", "must return a list of payoffs", result)
    result = _listed(game, "result", "payoffs", result)
    try:
        if len(result) == seats and all(map(math.isfinite, result)):
            return [float(payoff) for payoff in result]
    except TypeError:
        pass
    _blame(game, "result", f"must give a finite number for each of {seats} seats", result)


_TYPES: dict[type, str] = {bool: "flag", int: "integer", float: "real", str: "text"}

_FACTS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "seats": (
        "a number from 2 to 16, or (fewest, most)",
        lambda v: _is_range(v if _is_list(v) else (v, v), int, 2, 16),
    ),
    "payoffs": (
        "(least, most), both finite",
        lambda v: _is_range(v, (int, float), -sys.float_info.max, sys.float_info.max),
    ),
    "zero_sum": ("True or False", lambda v: type(v) is bool),
    "perfect_information": ("True or False", lambda v: type(v) is bool),
    "sides": ("a name for each seat", lambda v: _is_list(v) and all(type(s) is str for s in v)),
    "score": ('"payoff" or "elo"', lambda v: v in ("payoff", "elo")),
    "cycles": ("a positive int", lambda v: type(v) is int and v > 0),
    "most_steps": ("a positive int", lambda v: type(v) is int and v > 0),
    "step_time": ("a positive number of seconds", lambda v: type(v) in (int, float) and v > 0),
}


def _is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple))


def _is_range(pair: Any, kind: Any, least: float, most: float) -> bool:
    if not _is_list(pair) or len(pair) != 2 or not all(isinstance(end, kind) for end in pair):
        return False
    return bool(least <= pair[0] <= pair[1] <= most)


def _settings(rules: type[Game]) -> dict[str, Setting]:
    settings = {}
    for name, given in rules.settings.items():
        setting = settings[name] = given if isinstance(given, Setting) else Setting(given)
        if setting.type not in _TYPES:
            raise _Mistake(f"the setting {name} must be a bool, int, float or str")
    return settings


def _describe(rules: type[Game]) -> _Json:
    if not (isinstance(rules, type) and issubclass(rules, Game)):
        raise _Mistake("run() takes a class that is derived from arena_game.Game")
    if not isinstance(getattr(rules, "name", None), str):
        raise _Mistake(f'{rules.__name__} needs a name, as in name = "{rules.__name__.lower()}"')
    if missing := sorted(rules.__abstractmethods__):
        raise _Mistake(f"{rules.__name__} must define {'(), '.join(missing)}()")
    headline, _, rest = (rules.__doc__ or "").lstrip().partition("\n")
    settings = []
    for name, setting in _settings(rules).items():
        kind = "file" if setting.file else "choice" if setting.options else _TYPES[setting.type]
        kind = "secret" if setting.secret else kind
        entry = {**vars(setting), "name": name, "type": kind, "file": None, "secret": None}
        settings.append(_stated({**entry, "optional": setting.optional or None}))
    return _stated(
        {
            "name": rules.name,
            "about": f"{headline}\n{textwrap.dedent(rest)}".strip() or None,
            "version": rules.version,
            "settings": settings,
            "other_settings": rules.other_settings or None,
        }
    )


def _facts(rules: type[Game], settings: _Json) -> _Json:
    facts = {name: getattr(rules, name, None) for name in _FACTS}
    # A method that happens to be called `score` is no fact.
    facts = {k: v for k, v in facts.items() if not hasattr(v, "__get__")}
    changes = rules.configure(dict(settings)) or {}
    if not isinstance(changes, Mapping):
        raise _Mistake(f"configure() must return a dict of facts or None, not {changes!r}")
    for name in changes:
        if name not in _FACTS:
            raise _Mistake(f"configure() returned {name!r}, but the facts are {', '.join(_FACTS)}")
    facts = _stated({**facts, **changes})
    for name, (wanted, is_valid) in _FACTS.items():
        if name in facts and not is_valid(facts[name]):
            raise _Mistake(f"{name} must be {wanted}, not {facts[name]!r}")
        if name in ("seats", "payoffs") and name not in facts:
            raise _Mistake(f"{rules.__name__} needs {name}: {wanted}")
    return facts


def _stated(fields: _Json) -> _Json:
    return {name: value for name, value in fields.items() if value is not None}


# Lending the rules to a bot in Python, which then looks ahead in its own process


class _Lender:
    """Gathers the game's code. A game whose failure there could not be told from the bot's, or that
    is dear to load for each match, is not lent, and bots then ask the arena for each step."""

    LONGEST_SET_UP = 0.75
    LARGEST = 4 << 20
    """Of the code, and of a position."""
    ENDS_PROCESS = (
        r"\b(_exit|ctypes|raise_signal|pthread_kill|faulthandler)\b"
        r"|\bos(\.| import .*\b)(abort|kill|exec)"
    )

    def __init__(self, rules: type[Game]) -> None:
        self.rules, self.line = rules, ""
        self.seconds, self.memory = 0.0, 0

    def note_costs(self) -> None:
        self.seconds = time.process_time()
        if sys.platform == "linux":
            with contextlib.suppress(OSError), open("/proc/self/statm", "rb") as pages:
                self.memory = int(pages.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def answer(self, settings: _Json) -> str:
        if not self.line:
            try:
                self.line = _encode({"python": self.gather(settings)})
            except (OSError, ValueError, AttributeError, ImportError, SyntaxError):
                self.line = "{}"
            self.line = self.line if len(self.line) <= self.LARGEST else "{}"
        return self.line

    def gather(self, settings: _Json) -> _Json | None:
        module, name = self.rules.__module__, self.rules.__qualname__
        private = [key for key, it in _settings(self.rules).items() if it.file or it.secret]
        if (
            any(settings[key] is not None for key in private)
            or self.seconds > self.LONGEST_SET_UP
            or operator.attrgetter(name)(sys.modules[module]) is not self.rules
            or self.has_read_data()
            or (sources := self.sources()) is None
            or any(re.search(self.ENDS_PROCESS, source) for source in sources.values())
        ):
            return None
        sources["arena_game"] = globals()["__loader__"].get_source("arena_game")
        own = {"module": module, "class": name, "settings": settings, "memory": self.memory}
        return {"format": 1, "sources": sources, **own}

    @staticmethod
    def has_read_data() -> bool:
        """Whether it has read a file of its own that is no module, which a bot would not find."""
        files = getattr(sys.modules.get("arena_bot"), "_files", None)
        read = [path for use, path in getattr(files, "known", ()) if use == "read"]
        return any(_is_own(it) and not it.endswith(".py") and os.path.isfile(it) for it in read)

    @staticmethod
    def sources() -> dict[str, str] | None:
        """Its own modules by name, or None if it uses compiled code other than NumPy's."""
        from importlib.util import decode_source

        sources = {}
        for name, module in list(sys.modules.items()):
            is_module = issubclass(type(module), types.ModuleType)
            # Any other way to ask would wake a lazy module.
            file = is_module and object.__getattribute__(module, "__dict__").get("__file__")
            if not isinstance(file, str) or name.partition(".")[0] in _NOT_THE_GAMES:
                continue
            if not file.endswith(".py") and not _is_standard(file):
                return None
            if _is_own(file):
                with open(file, "rb") as source:
                    is_package = os.path.basename(file) == "__init__.py"
                    sources[name + ".__init__" * is_package] = decode_source(source.read())
        return sources


_NOT_THE_GAMES = ("arena_bot", "arena_game", "numpy", "sitecustomize", "usercustomize")


def _is_standard(path: str) -> bool:
    return path.startswith(os.path.dirname(random.__file__) + os.sep) and "-packages" not in path


def _is_own(path: str) -> bool:
    is_installed = _is_standard(path) or "-packages" in path or "__pycache__" in path
    return not is_installed and not path.startswith(("/dev/", "/etc/", "/sys/", "/usr/share/"))


class _Packer(pickle.Pickler):
    """Writes a position for another process, with no generator of the real match in it."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is object:
            raise pickle.PicklingError("it would not be the same object there")
        fresh = _reseeded(value)
        return NotImplemented if fresh is None or fresh is value else fresh.__reduce__()


def _snapshot(game: Game, seed: int) -> _Json | None:
    _rng.begin(seed, True)
    twin, buffer = _independent(game), io.BytesIO()
    try:
        _Packer(buffer, 4).dump(twin)
    except Exception:  # Pickling raises all kinds, for a closure or an open file.
        return None
    if buffer.tell() > _Lender.LARGEST:
        return None
    packed = binascii.b2a_base64(buffer.getvalue(), newline=False).decode()
    return {"position": packed, "has_generator": _rng.dice_used, "sight": _sight(game)}


def _sight(game: Game) -> int:
    """A checksum of what a position shows, by which a bot's process checks its copy."""
    _rng.begin(0, False)
    offers = [(seat, _legal(game, seat)) for seat in _to_act(game)]
    return binascii.crc32(_encode([offers, game.view(0)]).encode())


class _Borrowed:
    """The game in a bot's process. arena_bot runs the lent modules, and then uses only this."""

    def __init__(self, lent: _Json, modules: dict[str, types.ModuleType], seats: int) -> None:
        rules = operator.attrgetter(lent["class"])(modules[lent["module"]])
        facts = _facts(rules, lent["settings"])
        # Its `__init__` may fill tables that all positions share.
        _rng.begin(0, True)
        rules(Setup(dict(lent["settings"]), seats, _rng))
        self.modules, self.seats, self.rng, self.picker = modules, seats, _rng, random.Random(0)
        self.bounds, self.most_steps = facts["payoffs"], facts.get("most_steps", 100_000)
        self.copy = _copy if rules.copy is Game.copy else _independent
        self.legal = _legal

    def restore(self, snapshot: _Json) -> Game:
        modules = self.modules

        class Unpacker(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                if module in modules:
                    return operator.attrgetter(name)(modules[module])
                return super().find_class(module, name)

        game: Game = Unpacker(io.BytesIO(binascii.a2b_base64(snapshot["position"]))).load()
        if _sight(game) != snapshot["sight"]:
            raise _Mistake("the copy is not like the position")
        return game

    def to_act(self, game: Game) -> list[int]:
        return _acting(game, self.seats)

    def play_out(self, game: Game, seed: int) -> None:
        _play_out(game, self.picker, seed, self.most_steps)
        _rng.playing = False

    def result(self, game: Game) -> list[float]:
        result = _result(game, self.seats)
        if min(result) < self.bounds[0] or max(result) > self.bounds[1]:
            raise _Mistake("it pays outside its payoffs")
        return result

    def view(self, game: Game, seat: int, seed: int) -> Any:
        _rng.begin(f"{seed} {seat}", False)
        return _decode(_encode(game.view(seat)))[0]


def _play_out(game: Game, picker: random.Random, seed: int, most: int) -> int:
    # Seeds are below 2^53, so this one is not the dice's.
    picker.seed(seed + 2**53)
    return game.play_out(picker, most)


# The protocol

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().raw_decode


def _with_files(answer: _Json) -> _Json:
    """Adds the files that the game has opened, if arena_bot is there to note them."""
    add = getattr(sys.modules.get("arena_bot"), "_with_files", None)
    return add(answer) if add else answer


class _Server:
    """Keeps positions, and answers the arena's requests about them."""

    def __init__(self, rules: type[Game]) -> None:
        self.rules = rules
        self.settings: _Json = {}
        self.positions: dict[int, tuple[Game, int, int]] = {}
        """Each with its number of seats, and the seed of the step that led to it."""
        self.picker = random.Random(0)
        self.lender = _Lender(rules)
        self.indices: dict[Any, int] | None = None
        """By an action's name, or by its part and its name."""

    def answer(self, request: _Json) -> str:
        try:
            kind = request["type"]
            if kind == "play" or kind == "play_out":
                return _encode(self.step(kind, request))
            if kind == "start":
                return _encode(_with_files(self.step(kind, request)))
            if kind == "view" or kind == "draw":
                return self.show(kind, request["position"], request.get("seat"))
            if kind == "tensor":
                return self.tensor(request["position"], request["seat"])
            if kind == "layout":
                return _encode({"layout": self.layout(request["seats"])})
            if kind == "snapshot":
                game = self.positions[request["position"]][0]
                return _encode({"python": _snapshot(game, request["seed"])})
            if kind == "rules":
                return self.lender.answer(self.settings)
            if kind == "configure":
                return _encode(_with_files(self.configure(request["settings"])))
            if kind == "describe":
                if request["protocol"] != PROTOCOL:
                    raise _Mistake(f"it speaks protocol {PROTOCOL}, not {request['protocol']}")
                return _encode(_with_files(_describe(self.rules)))
            return "{}"
        except _Mistake as mistake:
            return _encode({"error": str(mistake)})
        except Exception as error:
            return _encode({"error": _report(error)})

    def configure(self, given: _Json) -> _Json:
        self.settings = dict(given)
        for name, setting in _settings(self.rules).items():
            value = given.get(name, setting.default)
            self.settings[name] = None if value is None else setting.type(value)
        try:
            facts = _facts(self.rules, self.settings)
        except Refusal as refusal:
            return {"refuse": str(refusal)}
        self.lender.note_costs()
        return facts

    def step(self, kind: str, request: _Json) -> _Json:
        seed = request["seed"]
        _rng.begin(seed, True)
        status: _Json = {}
        if kind == "start":
            seats = request["seats"]
            game = self.rules(Setup(dict(self.settings), seats, _rng))
        else:
            game, seats, _ = self.positions[request["from"]]
            if request["from"] != request["to"]:
                game = _independent(game)
            if kind == "play":
                game.play({i: a for i, a in enumerate(request["actions"]) if a is not None})
            else:
                status["steps"] = _play_out(game, self.picker, seed, request["most"])
        self.positions[request["to"]] = game, seats, seed
        _rng.playing = False
        if acting := _acting(game, seats):
            status["to_act"] = acting
            status["legal"] = [_legal(game, seat) for seat in acting]
        else:
            status["result"] = _result(game, seats)
        if _rng.dice_used or _rng.spare_used:
            status["chance"] = True
        return status

    def layout(self, seats: int) -> _Json | None:
        _rng.begin(0, True)
        game: Any = self.rules(Setup(dict(self.settings), seats, _rng))
        if not callable(getattr(game, "tensor", None)) or not (keys := _all_actions(game)):
            return None
        names = [it if isinstance(it, str) else " ".join(it) for it in keys]
        return {"shape": _flattened(game.tensor(0))[0], "actions": names}

    def tensor(self, number: int, seat: int) -> str:
        game: Any
        game, _, seed = self.positions[number]
        _rng.begin(f"{seed} {seat}", False)
        if self.indices is None:
            self.indices = {key: index for index, key in enumerate(_all_actions(game))}
        keys = _keys(_legal(game, seat)) if seat in _to_act(game) else []
        if hasattr(game, "action_index"):
            indices = [operator.index(game.action_index(seat, key)) for key in keys]
        elif missing := [key for key in keys if key not in self.indices]:
            raise _Mistake(f"all_actions lacks the legal action {missing[0]!r}")
        else:
            indices = [self.indices[key] for key in keys]
        tensor = game.tensor(seat)
        try:
            values = list(map(float, _flattened(tensor)[1]))
            return _encode({"tensor": values, "indices": indices})
        except (TypeError, ValueError):
            _blame(game, "tensor", "must return finite numbers in a list or an array", tensor)

    def show(self, kind: str, number: int, seat: Any) -> str:
        game, _, seed = self.positions[number]
        _rng.begin(f"{seed} {seat}", False)
        if kind == "draw":
            drawing, scene = game.draw(seat), game.scene(seat)
            if not isinstance(drawing, str) and type(game).draw is not Game.draw:
                _blame(game, "draw", "must return a string", drawing)
            pictures = {"drawing": drawing, "scene": scene}
            try:
                return _encode({key: it for key, it in pictures.items() if it is not None})
            except (TypeError, ValueError) as error:
                _blame(game, "scene", f"must return JSON ({error})", scene)
        view = game.view(seat)
        try:
            return _encode({"view": view})
        except (TypeError, ValueError) as error:
            _blame(game, "view", f"must return JSON ({error})", view)


def _keys(actions: _Legal) -> list[Any]:
    """The names of a list, or each part with each of its names."""
    if isinstance(actions, Mapping):
        return [(part, name) for part, names in actions.items() for name in names]
    return list(actions)


def _all_actions(game: Any) -> list[Any]:
    given = getattr(game, "all_actions", None)
    keys = _keys((given() if callable(given) else given) or ())
    if not all(isinstance(key, (str, tuple)) for key in keys):
        raise _Mistake(f"all_actions must name each action with a string, not {keys!r:.200}")
    return keys


def _flattened(tensor: Any) -> tuple[list[int], list[Any]]:
    """The shape and the numbers of an array, or of lists within lists."""
    if hasattr(tensor, "shape") and hasattr(tensor, "ravel"):
        return list(tensor.shape) or [1], tensor.ravel().tolist()
    shape, values = [], [tensor]
    while values and hasattr(values[0], "__len__") and not isinstance(values[0], str):
        shape.append(len(values[0]))
        values = [item for row in values for item in row]
    return shape or [1], values


def _report(error: Exception) -> str:
    """Prints the traceback, and sums it up with the last line that is the game's own."""
    trace = error.__traceback__
    while trace and trace.tb_next and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    places = traceback.extract_tb(trace)
    libraries = (__file__, os.path.dirname(random.__file__) + os.sep, "<frozen")
    place = ([p for p in places if not p.filename.startswith(libraries)] or places)[-1]
    return f"{type(error).__name__}: {error} (at {os.path.basename(place.filename)}:{place.lineno})"


def _serve(answer: Callable[[_Json], str]) -> None:
    requests, answers = _take_streams()
    sender = getattr(sys.modules.get("arena_bot"), "_sender", None)
    send = sender(answers) if sender else lambda line: (answers.write(line), answers.flush())
    with requests:
        for line in requests:
            send((answer(_decode(line.decode())[0]) + "\n").encode())


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdout for the protocol, and sends all else that is printed to stderr.

    That can be done only once, so arena_bot and the launcher keep the streams in the same place.
    """
    if "arena_streams" not in vars(sys):
        sys.stdout.flush()
        vars(sys)["arena_streams"] = open(0, "rb", closefd=False), open(os.dup(1), "wb")  # noqa: SIM115
        os.dup2(2, 1)
    streams: tuple[BinaryIO, BinaryIO] = vars(sys)["arena_streams"]
    return streams


# One match with no arena

_USAGE = """\
usage: python {script} BOT BOT... [SETTING=VALUE...] [--seed N]

Plays one match. A bot is a Python file, `random` or `human`."""

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _play_alone(rules: type[Game], arguments: list[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every console has the characters of every drawing.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    match = _Match(rules)
    match.request("describe", protocol=PROTOCOL)
    bots, given, seed = [], {}, str(random.SystemRandom().randrange(10**6))
    words = iter(arguments)
    for word in words:
        key, equals, value = word.partition("=")
        if key == "--seed":
            seed = value if equals else next(words, "")
        elif equals and not os.path.isfile(word):
            given[key] = value
        else:
            bots.append(word)
    if not bots or any(bot.startswith("-") for bot in bots) or not seed.isdecimal():
        print(_USAGE.format(script=os.path.basename(sys.argv[0])))
        for name, setting in _settings(rules).items():
            default = "..." if setting.default is None else setting.default
            print(f"  {name}={default}  {setting.about or ''}".rstrip())
        sys.exit(0 if arguments in ([], ["-h"], ["--help"]) else 2)
    match.play(bots, _read_settings(rules, given), int(seed))


def _read_settings(rules: type[Game], given: dict[str, str]) -> _Json:
    declared = _settings(rules)
    settings: _Json = dict(given)
    for name in given:
        if name not in declared and not rules.other_settings:
            sys.exit(f"error: there is no setting {name}; it has {', '.join(declared) or 'none'}")
    for name, setting in declared.items():
        if name in given:
            try:
                settings[name] = _read_setting(setting, given[name])
            except (ValueError, OSError) as error:
                sys.exit(f"error: {name}={given[name]}: {error}")
        elif setting.default is None and not setting.optional:
            sys.exit(f"error: the setting {name} is required")
    return settings


def _read_setting(setting: Setting, text: str) -> Any:
    if setting.file:
        with open(text, encoding="utf-8-sig") as file:
            return file.read()
    if setting.options and text not in setting.options:
        raise ValueError(f"it must be one of {', '.join(setting.options)}")
    try:
        value = _FLAGS[text.lower()] if setting.type is bool else setting.type(text)
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number"}.get(setting.type, "a number")
        raise ValueError(f"it must be {wanted}") from None
    if setting.min is not None and not value >= setting.min:
        raise ValueError(f"it must be at least {setting.min}")
    if setting.max is not None and not value <= setting.max:
        raise ValueError(f"it must be at most {setting.max}")
    return value


def _is_legal(move: Any, legal: _Legal) -> bool:
    if isinstance(legal, list):
        return move in legal
    has_all = isinstance(move, dict) and move.keys() == legal.keys()
    return has_all and all(move[part] in names for part, names in legal.items())


def _choose(told: _Json, choose: Callable[[str, list[str]], str]) -> _Json:
    """Answers a message, with `choose` for the whole move or for each of its parts."""
    legal = told.get("legal")
    if isinstance(legal, dict):
        return {"action": {part: choose(part, names) for part, names in legal.items()}}
    return {"action": choose("", legal)} if legal else {}


class _Match:
    """Stands in for the arena. All goes through JSON, so bots and game see what they would there.

    A fault ends the process with `sys.exit`, which a bot's `except Exception` lets through.
    """

    def __init__(self, rules: type[Game]) -> None:
        self.server = _Server(rules)
        self.status: _Json = {}
        self.free: list[int] = []
        self.highest = 0

    def request(self, kind: str, **fields: Any) -> _Json:
        answer: _Json = json.loads(self.server.answer({"type": kind, **fields}))
        if "error" in answer or "refuse" in answer:
            sys.exit(f"error: the game: {answer.get('error') or answer.get('refuse')}")
        return answer

    def play(self, names: list[str], settings: _Json, seed: int) -> None:
        facts = self.request("configure", settings=settings)
        seats = len(names)
        fewest, most = facts["seats"] if _is_list(facts["seats"]) else [facts["seats"]] * 2
        if not fewest <= seats <= most:
            wanted = most if fewest == most else f"{fewest} to {most}"
            sys.exit(f"error: the game takes {wanted} bots, not {seats}")
        print(f"{self.server.rules.name}: {' v '.join(names)}, with --seed {seed}")
        seeds = random.Random(seed)
        labels = [f"{name} (seat {seat})" for seat, name in enumerate(names)]
        bots = [self.seat(name, seat, seeds.getrandbits(53)) for seat, name in enumerate(names)]

        def tell(seat: int, kind: str, /, **fields: Any) -> Any:
            if kind in ("act", "observe"):
                fields["view"] = self.request("view", position=0, seat=seat)["view"]
            answer = bots[seat](json.loads(_encode({"type": kind, **fields})))
            for key, verb in ("error", "failed"), ("refuse", "refuses to play"):
                if key in answer:
                    sys.exit(f"error: {labels[seat]} {verb}: {answer[key]}")
            return answer.get("action")

        for seat in range(seats):
            tell(seat, "start", seed=seeds.getrandbits(53), **self.setup(facts, seat, seats))
        self.status = self.request("start", to=0, seats=seats, seed=seeds.getrandbits(53))
        # A person at the table must not see what spectators do, or the moves of others.
        secret = "human" in names and not facts.get("perfect_information")
        for _ in range(facts.get("most_steps", 100_000)):
            if "result" in self.status:
                break
            if "human" not in names:
                self.draw(None)
            actions: list[Any] = [None] * seats
            for index, seat in enumerate(self.status["to_act"]):
                legal = self.status["legal"][index]
                self.free, self.highest = [], 0
                action = actions[seat] = tell(seat, "act", legal=legal) if legal else {}
                if not _is_legal(action, legal):
                    sys.exit(f"error: {labels[seat]} chose {action!r}, which is not from {legal}")
            for seat in [] if secret else self.status["to_act"]:
                print(f"{labels[seat]}: {actions[seat]}")
            self.status = self.step("play", 0, 0, seeds, actions=actions)
        if "result" not in self.status:
            sys.exit("error: the game does not end; if it is only long, raise its most_steps")
        self.draw(None)
        for seat, payoff in enumerate(self.status["result"]):
            if not facts["payoffs"][0] <= payoff <= facts["payoffs"][1]:
                sys.exit(f"error: the game pays {payoff:g}, outside its payoffs {facts['payoffs']}")
            tell(seat, "observe")
            tell(seat, "end", payoff=payoff)
        print(
            "Result:", ", ".join(f"{labels[s]} {p:g}" for s, p in enumerate(self.status["result"]))
        )

    def setup(self, facts: _Json, seat: int, seats: int) -> _Json:
        name, sides = self.server.rules.name, facts.get("sides", [])
        perfect = facts.get("perfect_information", False)
        files = [key for key, setting in _settings(self.server.rules).items() if setting.file]
        return {
            "protocol": 1,
            "game": name,
            "family": "generic",
            "tags": [name, "perfect-information"] if perfect else [name],
            "seat": seat,
            "seats": seats,
            "role": sides[seat] if seat < len(sides) else "",
            "rules": {
                "name": name,
                "seats": seats,
                "payoffs": [float(bound) for bound in facts["payoffs"]],
                "sides": sides,
                "zero_sum": facts.get("zero_sum", False),
                "perfect_information": perfect,
                "settings": _stated({**self.server.settings, **dict.fromkeys(files)}),
                "step_budget": 3333,  # As the arena gives a quick game in Python.
            },
        }

    def step(self, kind: str, source: int, to: int, seeds: random.Random, **fields: Any) -> _Json:
        return self.request(kind, **{"from": source}, to=to, seed=seeds.getrandbits(53), **fields)

    def draw(self, seat: int | None) -> bool:
        drawing = self.request("draw", position=0, seat=seat).get("drawing")
        if drawing:
            print(f"\n{drawing}")
        return bool(drawing)

    def seat(self, name: str, seat: int, seed: int) -> Callable[[_Json], _Json]:
        """Returns what answers the messages to a bot."""
        rng = random.Random(seed)
        if name == "random":
            return lambda told: _choose(told, lambda part, names: rng.choice(names))
        if name == "human":
            return lambda told: self.prompt(seat, told)
        if not os.path.isfile(name):
            sys.exit(f"error: there is no file {name}; a bot is a Python file, random or human")
        try:
            from arena_bot import _load
        except ImportError:
            sys.exit("error: put the arena_bot.py that came with arena_game.py beside it")
        return _load(name, lambda question: self.look_ahead(question, rng))

    def prompt(self, seat: int, told: _Json) -> _Json:
        def ask(part: str, names: list[str]) -> str:
            action, what = "", f" for {part}" if part else ""
            while action not in names:
                try:
                    action = input(f"seat {seat}, choose{what} from {', '.join(names)}: ").strip()
                except (EOFError, KeyboardInterrupt):
                    sys.exit("\nThe match was abandoned.")
            return action

        if "legal" in told and not self.draw(seat):
            print(json.dumps(told["view"]))
        return _choose(told, ask)

    def look_ahead(self, question: _Json, seeds: random.Random) -> _Json:
        if "position" not in question:
            sys.exit("error: a bot needs the arena to use layout(), tensors() or read_move()")
        kind, source = question["ask"], question["position"]
        if kind == "status":
            answer = {**self.status, "position": 0}
        elif kind == "view":
            answer = self.request("view", position=source, seat=question["seat"])
        else:
            if not self.free:
                self.highest += 1
                self.free.append(self.highest)
            to = self.free.pop()
            answer = self.step(kind, source, to, seeds, actions=question.get("actions"), most=10**6)
            answer["position"] = to
        self.free += question.get("forget", [])
        return answer


# Under the arena this happens on import, so that it covers the game's own imports and printing.
if "ARENA_GAME_PROTOCOL" in os.environ:
    _take_streams()
    # It notes the files that are opened from now on. A copy of this file may stand without it.
    with contextlib.suppress(ImportError):
        __import__("arena_bot")
