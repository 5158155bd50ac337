"""Classes from a session, on any Python that the package supports. These need only cloudpickle."""

from __future__ import annotations

import base64
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import unittest
from contextlib import closing
from pathlib import Path

import botarena
from botarena._process import _program

# The bot defects if `check()` holds in its own process, and is then paid 5.
SESSION = """
import json, sys, arena_bot, botarena
{cells}
class Mine(arena_bot.Bot):
    kindness = arena_bot.Param(1.0)
    def act(self, view, legal):
        return legal[bool(check())]
{then}
"""

PLAY = """
try:
    league = botarena.league("ipd:rounds=1", [Mine, "ac"], cycles=1, seed=1, out="a.db")
    print(next(it["score"] for it in league.json["standings"] if it["bot"] == "Mine"))
except botarena.InputError as error:
    print(error)
"""

WRITE = """
import pathlib, botarena._classes
botarena._classes.Snapshot.of_class(Mine).write(pathlib.Path("classes"))
"""

# Each defines `check`. A name may begin with the oldest Python that has the feature.
FEATURES = {
    "caches": """
        @functools.lru_cache(maxsize=None)
        def fib(n):
            return n if n < 2 else fib(n - 1) + fib(n - 2)
        @functools.cache
        def even(n): return n == 0 or odd(n - 1)
        @functools.lru_cache(maxsize=3, typed=True)
        def odd(n): return n > 0 and even(n - 1)
        odd.note = 7
        class Table:
            @functools.cache
            def double(self, n): return 2 * n
            @staticmethod
            @functools.cache
            def triple(n): return 3 * n
            @functools.cached_property
            def size(self): return 4
        def check():
            assert odd.cache_parameters() == {"maxsize": 3, "typed": True} and odd.note == 7
            assert (Table().double(2), Table.triple(2), Table().size) == (4, 6, 4)
            return fib(80) == 23416728348467685 and even(10)
    """,
    "the rest of functools": """
        @functools.singledispatch
        def show(it): return "other"
        @show.register
        def _(it: int): return "int"
        @show.register(list)
        def _(it): return [show(each) for each in it]
        def twice(function):
            @functools.wraps(function)
            def wrapper(*arguments): return 2 * function(*arguments)
            return wrapper
        @twice
        def add(a, b): return a + b
        root, add_one = twice(math.sqrt), functools.partial(add, 1)
        @functools.total_ordering
        class Rank:
            def __init__(self, n): self.n = n
            def __lt__(self, other): return self.n < other.n
            @functools.singledispatchmethod
            def plus(self, it): return None
            @plus.register(int)
            def _(self, it): return self.n + it
            def times(self, n): return self.n * n
            double = functools.partialmethod(times, 2)
        @contextlib.contextmanager
        def three(): yield 3
        def check():
            assert show([1, "a"]) == ["int", "other"] and (add_one(2), root(4)) == (6, 4)
            assert Rank(2) >= Rank(1) and (Rank(2).plus(1), Rank(2).double()) == (3, 4)
            with three() as n:
                return n == 3 and add.__name__ == "add"
    """,
    "dataclasses and slots": """
        @dataclasses.dataclass(frozen=True, order=True)
        class Card:
            rank: str
            suit: str = "c"
            def __contains__(self, _): return self in DECK
        DECK = {Card(rank) for rank in "23456789TJQKA"}
        @dataclasses.dataclass
        class Hand:
            cards: list = dataclasses.field(default_factory=list)
            worth: typing.Callable = lambda self: 1
        class Point:
            __slots__ = "x", "__y", "__weakref__"
            def __init__(self): self.x, self.__y = 1, 2
            def y(self): return self.__y
        class Pair(typing.NamedTuple):
            a: int
            b: int = 2
        Old = collections.namedtuple("Old", "a b")
        POINT, PAIRS = Point(), [Pair(1), Old(1, 2)]
        def check():
            assert dataclasses.fields(Card)[0].default is dataclasses.MISSING
            assert dataclasses.replace(Card("A"), suit="d") > Card("A") and Hand().cards == []
            assert POINT.y() == 2 and PAIRS[0].b == PAIRS[1].b == Pair(0)._replace(a=1).b
            return 0 in Card("A") and Card("A") in DECK and len(DECK) == 13
    """,
    "enums": """
        class Planet(enum.Enum):
            EARTH = 6, "blue"
            HOME = 6, "blue"
            MARS = 1, "red"
            def __init__(self, mass, colour): self.mass, self.colour = mass, colour
            @classmethod
            def _missing_(cls, value): return cls.MARS
        class Side(enum.Flag):
            LEFT, RIGHT, BOTH = 1, 2, 3
            UP = 4
        class Move(str, enum.Enum):
            C, D = "cooperate", "defect"
            def is_kind(self): return self in KIND
        KIND, LEVEL = {Move.C}, enum.IntEnum("Level", "LOW HIGH").HIGH
        def check():
            assert Planet.HOME is Planet.EARTH and Planet.EARTH.mass == 6 and LEVEL == 2
            assert Side.LEFT | Side.RIGHT is Side.BOTH and (Side.LEFT | Side.UP).value == 5
            return Planet(0).colour == "red" and Move("cooperate").is_kind()
    """,
    "annotations": """
        T, Score = typing.TypeVar("T"), typing.NewType("Score", int)
        class Box(typing.Generic[T]):
            size: int = 1
            items: typing.Optional["list[T]"] = None
            def put(self, it: T) -> list[T]: return [it]
        class Row(typing.TypedDict):
            score: Score
        class Wide(Row, total=False):
            name: str
        @typing.runtime_checkable
        class Sized(typing.Protocol):
            def put(self, it): ...
        def check():
            assert Box.__annotations__["size"] is int and isinstance(Box(), Sized)
            return Box[int]().put(Score(1)) == [1] and Wide(score=1) == {"score": 1}
    """,
    "3.10: slots of a dataclass, and comparisons": """
        P = typing.ParamSpec("P")
        @dataclasses.dataclass(frozen=True, slots=True, kw_only=True)
        class Cell:
            x: int | None
            def apply(self, function: typing.Callable[P, int]): return self in CELLS
        CELLS = {Cell(x=1), Cell(x=2)}
        downwards = functools.cmp_to_key(lambda a, b: b - a)
        def check(): return Cell(x=1).apply(None) and sorted([1, 3], key=downwards) == [3, 1]
    """,
    "3.12: type parameters": """
        type Tree[T] = T | list[Tree[T]]
        class Stack[T, *Ts, **P]:
            def top[U](self, tree: Tree[U]) -> U: return tree
        def check(): return Stack().top(1) == 1
    """,
    "3.14: annotations that are never evaluated": """
        @dataclasses.dataclass
        class Node:
            after: Node | None
            frame: NeverImported = 1
            def step(self, to: NeverImported) -> Node: return self.after
        def check(): return Node(Node(None)).step(0).frame == 1
    """,
    "closures, hooks and shared state": """
        import xml.dom.minidom
        def counter():
            count = 0
            def add():
                nonlocal count
                count += 1
            return add, lambda: count
        add, count = counter()
        LIMIT, LOCK, KINDS = 3, threading.Lock(), []
        def local():
            class Inner:
                limit = LIMIT
            return Inner.limit
        class Base(abc.ABC):
            def __init_subclass__(cls, weight): KINDS.append((cls.name, weight))
        class Heavy(Base, weight=2):
            name = "heavy"
        Base.register(int)
        SEEN = {"a", "b"}
        SAME = [SEEN]
        def check():
            before = count()
            with LOCK:
                add()
            assert SAME[0] is SEEN and local() == 3 and xml.dom.minidom.Node
            assert KINDS == [("heavy", 2)] and Heavy.name and isinstance(1, Base)
            return count() == before + 1
    """,
    "sets": """
        WORDS = set("the quick brown fox jumps over a lazy dog".split())
        NESTED = {frozenset(WORDS - {it}): {(it, 1), (it, None)} for it in sorted(WORDS)}
        class Bag(set): pass
        class Town:
            def __init__(self, name): self.name, self.near = name, set()
        BAG, TOWNS = Bag(WORDS), {Town(it) for it in WORDS}
        for town in TOWNS:
            town.near |= TOWNS - {town}
        def check():
            assert len(NESTED) == len(BAG) == 9 and all(len(it.near) == 8 for it in TOWNS)
            return "fox" in WORDS and "a" in {"a", "b", "c"}
    """,
}

IMPORTS = (
    "import abc, collections, contextlib, dataclasses, enum, functools, math, threading, typing\n"
)

FIRST, SECOND = "sk-live-4eC39HqLyjWDarjtT1", "sk-live-rotated-9fK2mQ"


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_here(self, *command: str, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "ARENA_PYTHON": sys.executable, **variables}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=300
        )

    def session(self, cells: str, then: str = PLAY, **variables: str) -> str:
        source = SESSION.format(cells=textwrap.dedent(cells), then=then)
        done = self.run_here(sys.executable, "-Bc", source, **variables)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.strip()

    def versions(self) -> int:
        return len(list(self.folder.glob("classes/*/Mine.py")))

    def matches(self) -> int:
        with closing(sqlite3.connect(self.folder / "a.db")) as database:
            return int(database.execute("SELECT count(*) / 2 FROM seats").fetchone()[0])


class Classes(Case):
    def test_each_feature_plays_and_has_one_identity(self) -> None:
        for name, cells in FEATURES.items():
            oldest = re.match(r"3\.(\d+)", name)
            if oldest and sys.version_info.minor < int(oldest[1]):
                continue
            with self.subTest(name):
                self.setUp()
                cells = IMPORTS + textwrap.dedent(cells)
                self.assertEqual(self.session(cells, PYTHONHASHSEED="1"), "5.0")
                # The cells have moved, have been run twice, and have been tried out.
                tried = "" if "count" in cells else "check()"
                self.session(f"\n\n{cells}{cells}{tried}", WRITE, PYTHONHASHSEED="2")
                self.assertEqual(self.versions(), 1)

    def test_each_change_gives_another_identity(self) -> None:
        cells = """
            import enum, functools
            class Size(enum.Enum):
                BIG = 10
            WORDS, ORDER, TABLE = {"a", "b"}, {"x": 1, "y": 1}, [[0.0], [True]]
            KEY, SECRET_WORD = "rounds_played", "elephant"
            ROWS = [{"key": f"position-{n}"} for n in range(20)]
            @functools.cache
            def check(n=30, *, m=40):
                return Size, WORDS, ORDER, TABLE, KEY, SECRET_WORD, ROWS, 50
        """
        edits = {
            "10": "11",
            '"b"': '"c"',
            '"x": 1, "y": 1': '"y": 1, "x": 1',
            "0.0": "0",
            "True": "1",
            "[[0.0], [True]]": "[[0.0, True], []]",
            "rounds_played": "rounds_wasted",
            "elephant": "antelope",
            "position": "standing",
            "30": "31",
            "40": "41",
            "50": "51",
        }
        for old, new in {"": "", **edits}.items():
            self.session(cells.replace(old, new), WRITE)
        self.assertEqual(self.versions(), 1 + len(edits))

    def test_a_set_has_one_order_whichever_session_wrote_it(self) -> None:
        cells = """
            WORDS = {str(n) for n in range(300)}
            def check(): print(*WORDS, file=open("order", "w"), flush=True)
        """
        orders = set()
        for seed in "12":
            self.setUp()
            self.session(cells, PYTHONHASHSEED=seed)
            orders.add(next(self.folder.rglob("order")).read_text())
        self.assertEqual(len(orders), 1)

    def test_a_function_may_import_a_module_of_ones_own(self) -> None:
        (self.folder / "brain.py").write_text("DEFECTS = True")
        self.assertEqual(self.session("def check():\n import brain\n return brain.DEFECTS"), "5.0")

    def test_a_class_that_cannot_travel_is_an_error_and_no_forfeit(self) -> None:
        generator = "LEFT = (n for n in [1])\ndef check(): return LEFT"
        self.assertIn("Mine cannot be sent to another process", self.session(generator))
        broken = """
            class Odd:
                def __reduce__(self): return int, ("odd",)
            def check(odd=Odd()): pass
        """
        self.assertIn("cannot be rebuilt outside its session (ValueError", self.session(broken))

    def test_a_value_may_hold_commas_within_brackets(self) -> None:
        from botarena._names import Namer

        game = botarena.spec("openspiel", game="misere(game=nim(a=[1,2],b=3))", c=True)
        self.assertEqual(Namer(None)(game), "openspiel:game=misere(game=nim(a=[1,2],b=3)),c=true")
        with self.assertRaisesRegex(botarena.InputError, "only within brackets"):
            Namer(None)(botarena.spec("ipd", rounds="(1),noise=1"))


class Secrets(Case):
    """A bot defects only if every copy of its key is the one in the variable `EXPECTED`."""

    EVERYWHERE = """
        import functools, os
        from os import environ
        value = os.environ["SERVICE_TOKEN"]
        class Client:
            kept = value
            def __init__(self): self.headers = {"Authorization": f"Bearer {value}", value: 1}
        CLIENT, RAW, POOL = Client(), value.encode(), {value, "spare"}
        outer = (lambda own: lambda: own)(value)
        bound = functools.partial(str, value)
        def check(default=value):
            bearer, name = CLIENT.headers["Authorization"], list(CLIENT.headers)[1]
            found = {value, Client.kept, bearer[7:], name, RAW.decode(), outer(), bound(), default}
            return found == POOL - {"spare"} == {environ["EXPECTED"][::-1]}
    """

    TYPED = """
        import os
        API_KEY, unused_token = "{key}-1", "{key}-2"
        HEADERS = {{"Authorization": "Bearer " + unused_token, "x-api-key": "{key}-3"}}
        class Client:
            clientSecret = "{key}-4"
            def __init__(self): self.password = "{key}-5"
        class Late:
            def __init__(self): self.key = "{key}-7"
        CLIENT = Client()
        URL, SENT = "db://me:{key}-11@host", {{"Authorization": "Bearer {key}-12"}}
        API_KEYS = ["{key}-13"]
        def check(token="{key}-6"):
            found = API_KEY, HEADERS["Authorization"][7:], HEADERS["x-api-key"]
            found += Client.clientSecret, CLIENT.password, token, Late().key
            secret = "{key}-8"
            found += secret, dict(api_key="{key}-9", depth=1, pool=os.sep)["api_key"]
            found += ({{"x-api-key": "{key}-10"}}["x-api-key"], URL[8:-5])
            found += SENT["Authorization"][7:], *API_KEYS
            return found == tuple(f"{{os.environ['EXPECTED'][::-1]}}-{{n}}" for n in range(1, 14))
    """

    def assert_in_no_file(self, *secrets: str) -> None:
        files = [it for it in self.folder.rglob("*") if it.is_file()]
        stored = b"".join(it.read_bytes() for it in files)
        (pickled,) = re.findall(rb"'([A-Za-z0-9+/=]{200,})'\)\)", stored)
        stored += base64.b64decode(pickled)
        self.assertIn(b"check", base64.b64decode(pickled))
        self.assertEqual([it for it in secrets if it.encode() in stored], [])

    def test_a_variable_is_carried_by_its_name(self) -> None:
        for key in FIRST, SECOND:
            score = self.session(self.EVERYWHERE, SERVICE_TOKEN=key, EXPECTED=key[::-1])
            self.assertEqual((score, self.versions(), self.matches()), ("5.0", 1, 2))
        self.assert_in_no_file(FIRST, SECOND)

        resume = _program(), "league", "a.db", "--cycles=2", "--format=json"
        refused = self.run_here(*resume)
        self.assertIn("variable SERVICE_TOKEN", " ".join(refused.stderr.split()))
        self.assertEqual((refused.returncode, self.matches()), (2, 2))
        resumed = self.run_here(*resume, SERVICE_TOKEN=SECOND, EXPECTED=SECOND[::-1])
        best = json.loads(resumed.stdout)["standings"][0]
        self.assertEqual((best["bot"], best["score"], self.matches()), ("Mine", 5, 4))

        (file,) = self.folder.glob("classes/*/Mine.py")
        refused = self.run_here(_program(), "play", "ipd", f"{file}:kindness=2", "ac")
        self.assertIn("variable SERVICE_TOKEN", " ".join(refused.stderr.split()))

    def test_a_typed_key_goes_through_the_environment(self) -> None:
        for key in FIRST, SECOND:
            score = self.session(self.TYPED.format(key=key), EXPECTED=key[::-1])
            self.assertEqual((score, self.versions(), self.matches()), ("5.0", 1, 2))
        self.assert_in_no_file(FIRST, SECOND)

    def test_a_word_or_a_number_under_a_games_name_counts_for_the_identity(self) -> None:
        cells = """
            import os
            SECRET, MODE = "{}", os.environ["SORT_KEY"]
            def check(): return SECRET != MODE
        """
        changes = ("12345678", "aggressive"), ("87654321", "aggressive"), ("87654321", "defensive")
        for versions, (number, word) in enumerate(changes, 1):
            self.session(cells.format(number), SORT_KEY=word)
            self.assertEqual(self.versions(), versions)

    def test_two_classes_keep_their_own_keys(self) -> None:
        cells = """
            check = None
            def make(name, api_key):
                def act(self, view, legal): return legal[api_key.endswith("D")]
                return type(name, (arena_bot.Bot,), {"act": act})
            bots = [make("Kind", "sk-12345-C"), make("Mean", "sk-12345-D")]
            try:
                league = botarena.league("ipd:rounds=1", bots, cycles=1)
                print([(it["bot"], it["score"]) for it in league.json["standings"]])
            except botarena.InputError as error:
                print(error)
        """
        self.assertEqual(self.session(cells, ""), "[('Mean', 5.0), ('Kind', 0.0)]")
        self.assertIn("differ only in a secret", self.session(cells.replace("Mean", "Kind"), ""))

    def test_which_names_are_secret(self) -> None:
        from botarena._secrets import is_secret

        secret = (
            "API_KEY",
            "apiKey",
            "APIKey",
            "OPENAI_APIKEY",
            "db.passwd",
            "PGPASSWORD",
            "x-Secret",
        )
        others = "keyboard", "monkey", "TOKENIZERS_PARALLELISM", "max_tokens"
        self.assertEqual([it for it in secret + others if is_secret(it)], list(secret))
