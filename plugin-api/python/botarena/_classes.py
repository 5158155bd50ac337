"""Turns a class, such as one from a notebook's cell, into a file that the arena can run.

The file holds the class by value, with all that it uses of the session, such as a fitted model. A
league knows a bot by its file, and a pickle differs each time that a cell is run. So the file is
named for a digest of what the class does, and is written only once.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import pickle
import sys
import sysconfig
import tempfile
import types
from pathlib import Path
from typing import Any

import arena_bot
import arena_game
import cloudpickle

from ._process import InputError

_TEMPLATE = '''"""{name}, from a Python session. Its leagues need this file."""

import base64
import pickle
import sys

import {helper}

sys.path.extend({folders!r})
{helper}.run(pickle.loads(base64.b64decode({pickled!r})))
'''

# What a class has that says nothing of how it plays.
_INCIDENTAL = {
    "__dict__",
    "__weakref__",
    "__firstlineno__",
    "__slotnames__",
    "_abc_impl",
    "__abstractmethods__",
}


def _own_file(module: types.ModuleType | None) -> str | None:
    """The file of a module that is the user's own, and not installed."""
    file: str | None = getattr(module, "__file__", None)
    is_installed = file and (
        file.startswith(sysconfig.get_path("stdlib"))
        or {"site-packages", "dist-packages"} & set(Path(file).parts)
    )
    return None if is_installed or module in (arena_bot, arena_game) else file


def _names(code: types.CodeType) -> set[str]:
    inner = (_names(it) for it in code.co_consts if isinstance(it, types.CodeType))
    return set(code.co_names).union(*inner)


def _is_importable(thing: Any) -> bool:
    found: Any = None if thing.__module__ == "__main__" else sys.modules.get(thing.__module__)
    for part in thing.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is thing


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles the global generators by name, since the arena seeds those for each match.

    After `from random import choice`, a class would otherwise take along a copy of one.
    """

    def __init__(self) -> None:
        self.bytes = io.BytesIO()
        super().__init__(self.bytes)

    def reducer_override(self, thing: Any) -> Any:
        for name, attribute in ("random", "_inst"), ("numpy.random.mtrand", "_rand"):
            if name in sys.modules and thing is getattr(sys.modules[name], attribute):
                return getattr, (sys.modules[name], attribute)
        return super().reducer_override(thing)


class _Digest(_Pickler):
    """Pickles what code does, and not where or when it was defined. The result is only hashed."""

    def __init__(self) -> None:
        super().__init__()
        self.folders: set[str] = set()
        self.modules: dict[str, bytes] = {}

    def note(self, module: types.ModuleType | None) -> None:
        """Keeps the source of a module of the user's own, and of those that it has imported."""
        if module is None or module.__name__ in self.modules or not (file := _own_file(module)):
            return
        self.modules[module.__name__] = Path(file).read_bytes()
        depth = module.__name__.count(".") + hasattr(module, "__path__")
        self.folders.add(str(Path(file).absolute().parents[depth]))
        for value in list(vars(module).values()):
            if isinstance(value, types.ModuleType):
                self.note(value)
            elif isinstance(value, (type, types.FunctionType)):
                self.note(sys.modules.get(value.__module__))

    def reducer_override(self, thing: Any) -> Any:
        parts: object
        if isinstance(thing, types.ModuleType):
            self.note(thing)
            return super().reducer_override(thing)
        if isinstance(thing, types.CodeType):
            # The order of a set's members differs from one session to the next.
            constants = [
                sorted(map(repr, it)) if isinstance(it, frozenset) else it for it in thing.co_consts
            ]
            parts = (
                thing.co_code,
                constants,
                thing.co_names,
                thing.co_varnames,
                getattr(thing, "co_exceptiontable", b""),
            )
        elif not isinstance(thing, (type, types.FunctionType)):
            return super().reducer_override(thing)
        elif _is_importable(thing) or thing.__module__ == "builtins":
            self.note(sys.modules.get(thing.__module__))
            return super().reducer_override(thing)
        elif isinstance(thing, type):
            members = [it for it in vars(thing).items() if it[0] not in _INCIDENTAL]
            parts = thing.__name__, thing.__bases__, sorted(members, key=lambda it: it[0])
        else:
            used = [
                (it, thing.__globals__[it])
                for it in sorted(_names(thing.__code__))
                if it in thing.__globals__
            ]
            parts = (
                thing.__code__,
                thing.__defaults__,
                thing.__kwdefaults__,
                thing.__closure__,
                used,
            )
        # As its state, so that what refers back to it ends there.
        return object, (), parts


def write(kind: type, folder: Path) -> Path:
    """The file for a class of bot or game, which is named after it."""
    if not issubclass(kind, (arena_bot.Bot, arena_game.Game)):
        raise InputError(f"{kind.__name__} must derive from arena_bot.Bot or arena_game.Game")
    digest, pickler = _Digest(), _Pickler()
    try:
        digest.dump(kind)
        digest.dump((sorted(digest.modules.items()), sorted(digest.folders), sys.version_info[:2]))
        name = hashlib.sha256(digest.bytes.getvalue()).hexdigest()[:20]
        if (file := folder / name / f"{kind.__name__}.py").exists():
            return file
        pickler.dump(kind)
        pickled = base64.b64encode(pickler.bytes.getvalue()).decode()
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"{kind.__name__} cannot be sent to another process: {error}") from error
    helper = "arena_bot" if issubclass(kind, arena_bot.Bot) else "arena_game"
    source = _TEMPLATE.format(
        name=kind.__name__, helper=helper, folders=sorted(digest.folders), pickled=pickled
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    # The digest is in the file too, since the modules that it imports are not.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, delete=False) as draft:
        draft.write(f"{source}# {name}\n")
    os.replace(draft.name, file)
    return file
