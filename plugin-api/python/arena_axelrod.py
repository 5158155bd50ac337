"""Plays any strategy of the Axelrod library as a bot: `axelrod:strategy=TitForTat`."""

from __future__ import annotations

import contextlib
import difflib
import functools
import importlib
import importlib.util
import math
import sys
from collections.abc import Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

import arena_bot


def module(name: str) -> ModuleType:
    return importlib.import_module(f"axelrod.{name}")


def chisquare(counts: Any, *others: Any, **options: Any) -> Any:
    """SciPy's test. Two counts have one degree of freedom, and so a p-value in closed form."""
    if len(counts) != 2 or others or options or not sum(counts):
        return importlib.import_module("scipy.stats").chisquare(counts, *others, **options)
    statistic = (counts[0] - counts[1]) ** 2 / sum(counts)
    return SimpleNamespace(statistic=statistic, pvalue=math.erfc(math.sqrt(statistic / 2)))


@contextlib.contextmanager
def without_heavy_imports() -> Iterator[None]:
    """The strategies import two large packages, for one test and for reading files. Those would
    make the set-up and each fork several times as dear."""
    stand_ins = {name: ModuleType(name) for name in ("pandas", "scipy", "scipy.stats")}
    vars(stand_ins["scipy.stats"])["chisquare"] = chisquare
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            del sys.modules[name]


def import_strategies() -> list[ModuleType]:
    """Imports the strategies without running the `__init__` of their two packages.

    That takes a moment. `import axelrod` takes ten seconds, since it makes every strategy several
    times over to sort them into lists, and loads what it plots with.
    """
    for package in ("axelrod", "axelrod.strategies"):
        spec = importlib.util.find_spec(package)
        if spec is None:
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        sys.modules[package] = importlib.util.module_from_spec(spec)
    # What the strategies take from those packages, in the order in which they need it.
    top, inner = vars(sys.modules["axelrod"]), vars(sys.modules["axelrod.strategies"])
    top["Action"] = module("action").Action
    top["_module_random"] = module("random_").RandomGenerator()
    top["Player"], top["Classifiers"] = module("player").Player, module("classifier").Classifiers
    inner["TitForTat"] = module("strategies.titfortat").TitForTat
    modules = [module("strategies._strategies"), module("strategies.meta")]
    # A strategy of the user's may use any of them, as in `axelrod.TitForTat`.
    for own in [*modules, module("game"), module("history"), module("random_")]:
        top.update({name: it for name, it in vars(own).items() if isinstance(it, type)})
    return modules


@functools.cache
def strategies() -> dict[str, Any]:
    """Each strategy's class, by its name in lower case."""
    try:
        with without_heavy_imports():
            modules = import_strategies()
    except (ImportError, AttributeError):
        # Another release may be laid out otherwise.
        for name in [name for name in sys.modules if name.partition(".")[0] == "axelrod"]:
            del sys.modules[name]
        try:
            modules = [importlib.import_module("axelrod")]
        except ModuleNotFoundError as error:
            how = "install it with `pip install axelrod`, or name another Python in ARENA_PYTHON"
            raise arena_bot.Refusal(f"{sys.executable} has no {error.name}; {how}") from None
    base = module("player").Player
    return {
        name.lower(): value
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, base) and value is not base
    }


def find(strategy: str) -> Any:
    known = strategies()
    if (chosen := known.get(strategy.lower())) is None:
        alike = difflib.get_close_matches(strategy.lower(), known)
        hint = f"; did you mean {' or '.join(known[it].__name__ for it in alike)}?"
        raise arena_bot.Refusal(f"Axelrod has no `{strategy}`{hint if alike else ''}")
    return chosen


def from_source(source: bytes) -> Any:
    """A class and its arguments. The source hands them to `keep`."""
    strategies()
    kept: list[Any] = []
    exec(source, {"__name__": "source", "__file__": "source.py", "keep": kept.append})
    return kept[0]


class Bridge(arena_bot.Bot):
    """A strategy of the Axelrod library."""

    strategy = arena_bot.Param(str)
    source = arena_bot.Param(bytes)
    source.declared["optional"] = True

    def __init__(self, setup: arena_bot.Setup) -> None:
        chosen, arguments = from_source(self.source) if self.source else (find(self.strategy), {})
        action, game, player = module("action"), module("game"), module("player")
        rules = setup.rules
        (r, s), (t, p) = ([int(x) if x == int(x) else x for x in row] for row in rules["payoffs"])
        self.actions = dict(zip(rules["moves"], (action.Action.C, action.Action.D)))  # noqa: B905
        self.names = {action: name for name, action in self.actions.items()}
        # Some strategies draw from the library's own generator as they are made.
        sys.modules["axelrod"]._module_random.seed((setup.seed + 1) % 2**32)
        # A strategy is shown its opponent, of which it may read only the history.
        self.player, self.opponent = chosen(**arguments), player.Player()
        self.player.set_match_attributes(
            length=float("inf") if rules["random_length"] else rules["rounds"],
            game=game.Game(r=r, s=s, t=t, p=p),
            noise=rules["noise"],
        )
        self.player.set_seed(setup.seed % 2**32)

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        if last := view["last"]:
            mine, theirs = self.actions[last["mine"]], self.actions[last["theirs"]]
            self.player.update_history(mine, theirs)
            self.opponent.update_history(theirs, mine)
        return str(self.names[self.player.strategy(self.opponent)])


def import_once() -> None:
    """Imports the library in the set-up, so that every match's fork has it.

    Any chance in that comes from a fixed seed, so one template can serve a whole league.
    """
    if chance := arena_bot._chance:
        chance.begin_setup(0)
    # A refusal is raised again as a match begins.
    with contextlib.suppress(arena_bot.Refusal):
        strategies()
    if chance:
        chance.begin_setup(0)


import_once()
arena_bot.run(Bridge)
