"""A digest of what a class does, which is the same in every session.

A pickle will not do. It tells where code was defined, which equal strings are one object, and in
what order a set was filled. So this follows the pickler's steps, and leaves those things out.
"""

from __future__ import annotations

import contextlib
import dis
import functools
import hashlib
import importlib.util
import itertools
import marshal
import os
import pickle
import sys
import sysconfig
import types
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._pickling import PROTOCOL, Aside, Pickler, closure, instructions
from ._secrets import Secrets, is_secret, named_constants, passwords_in, texts_under

_ATOMS = {type(None), bool, int, float, complex, str, bytes, type(...)}
_TEXTS = str, bytes

_Seen = dict[int, tuple[int, object]]
"""By its id, the number of each object that has been met, and the object, which keeps that id."""

# Later formats tell which values are one object.
_MARSHAL_FORMAT = 2

# The members of a set are ordered by so many of their first tokens, and so many sets deep. Members
# that agree in those have no fixed order, which at worst plays their class again.
_ORDERING_TOKENS, _ORDERING_DEPTH = 200, 2

_CODE_FIELDS = "argcount posonlyargcount kwonlyargcount flags varnames freevars exceptiontable"


@dataclass(frozen=True)
class Identity:
    """What a survey has found, as plain data."""

    tokens: list[Any]
    sources: list[tuple[str, bytes]]
    folders: set[str]
    """Where the user's own modules are imported from."""

    def digest(self, home: Path) -> str:
        """Folders count by the way to them from `home`, so that a project can be moved."""
        folders = sorted(os.path.relpath(it, home) for it in self.folders)
        setting = self.sources, folders, sys.version_info[:2]
        encoded = marshal.dumps([*self.tokens, setting], _MARSHAL_FORMAT)
        return hashlib.sha256(encoded).hexdigest()[:20]


class Survey:
    """All that a class holds and uses."""

    def __init__(self, kind: object) -> None:
        self.folders: set[str] = set()
        self._sources: dict[str, bytes] = {}
        self._named: list[tuple[str, Any]] = []
        self._scopes: dict[int, dict[str, Any]] = {}
        self._is_secret = functools.cache(is_secret)
        self.secrets = Secrets()
        self._pickler = Pickler(self.secrets)
        self._asides: list[Aside] = []
        seen: _Seen = {}
        tokens = list(self._tokens(kind, 0, seen))
        # What is set aside may still hold a secret, or need a module.
        uncounted = [it for aside in self._asides for it in self._tokens(aside.arguments, 0, seen)]
        # A key may have reached the class only within a longer text.
        for scope in self._scopes.values():
            self._note_names(list(scope.items()))
        for text in (it for it in (*tokens, *uncounted) if type(it) is str):
            self._named += passwords_in(text)
        self.secrets = Secrets(self._named)
        self._masked(uncounted)
        self.identity = Identity(self._masked(tokens), sorted(self._sources.items()), self.folders)

    def _masked(self, tokens: Iterable[Any]) -> list[Any]:
        split = self.secrets.split
        return [
            [type(it) is str, own] if type(it) in _TEXTS and (own := split(it)) else it
            for it in tokens
        ]

    def _tokens(self, root: object, depth: int, seen: _Seen) -> Iterator[Any]:
        """Atoms, and tuples that say what the following ones make up."""
        unread = [root]
        while unread:
            thing: Any = unread.pop()
            kind = type(thing)
            if kind in _ATOMS:
                yield thing
            elif kind is tuple and len(thing) < 100 and _ATOMS.issuperset(map(type, thing)):
                yield "tuple", len(thing)
                yield from thing
            elif id(thing) in seen:
                yield "again", seen[id(thing)][0]
            else:
                seen[id(thing)] = len(seen), thing
                label, parts = self._parts(thing, depth)
                yield label, len(parts)
                if _ATOMS.issuperset(map(type, parts)):
                    yield from parts
                else:
                    unread += reversed(parts)

    def _parts(self, thing: Any, depth: int) -> tuple[str, list[Any]]:
        kind = type(thing)
        if kind is list or kind is tuple:
            if not depth:
                self._asides += (it for it in thing if type(it) is Aside)
            return kind.__name__, [it for it in thing if type(it) is not Aside]
        if isinstance(thing, dict):
            self._note_names(thing.items())
        if kind is dict:
            return "dict", [*thing, *thing.values()]
        if isinstance(thing, (set, frozenset)):
            return "set", [kind, getattr(thing, "__dict__", None), *self._ordered(thing, depth)]
        if kind is bytearray:
            return "bytearray", [bytes(thing)]
        if kind is pickle.PickleBuffer:
            return "buffer", [hashlib.sha256(thing.raw()).digest()]
        if kind is types.CodeType:
            self._note_names(named_constants(thing))
            return "code", _code_parts(thing)
        if kind.__module__ == "torch.storage":
            # Its pickle has its address.
            storage = getattr(thing, "_untyped_storage", thing).cpu()
            data = sys.modules["torch"].ByteTensor().set_(storage).numpy()
            return "storage", [str(getattr(thing, "dtype", "")), pickle.PickleBuffer(data)]
        is_definition = kind is types.FunctionType or issubclass(kind, type)
        if is_definition and depth:
            return "name", [thing.__qualname__]
        reduced = self._pickler.reducer_override(thing)
        if reduced is NotImplemented and is_definition:
            reduced = thing.__qualname__
        elif reduced is NotImplemented:
            reduce = self._pickler.dispatch_table.get(kind)
            reduced = reduce(thing) if reduce else thing.__reduce_ex__(PROTOCOL)
        if isinstance(reduced, str):
            module = getattr(thing, "__module__", None)
            self._note_module(sys.modules.get(module or ""))
            return "name", [module, reduced]
        self._note(thing)
        # The fourth and fifth are iterators over its items.
        return "object", [list(it) if isinstance(it, Iterator) else it for it in reduced]

    def _ordered(self, members: Iterable[object], depth: int) -> list[object]:
        def order(member: object) -> bytes:
            first = itertools.islice(self._tokens(member, depth + 1, {}), _ORDERING_TOKENS)
            return marshal.dumps(self._masked(first), _MARSHAL_FORMAT)

        return sorted(members, key=order) if depth < _ORDERING_DEPTH else []

    def _note(self, thing: Any) -> None:
        """Notes the modules and the names that do not show in its parts."""
        if isinstance(thing, types.ModuleType):
            self._note_module(thing)
        elif isinstance(thing, types.FunctionType):
            code = thing.__code__
            parameters = code.co_varnames[: code.co_argcount]
            self._note_names(zip(parameters[::-1], (thing.__defaults__ or ())[::-1]))  # noqa: B905
            self._note_names(closure(thing).items())
            self._scopes[id(thing.__globals__)] = thing.__globals__
            for it in instructions(code):
                if it.opname == "IMPORT_NAME":
                    self._note_import(it.argval.partition(".")[0])
        elif issubclass(type(thing), type):
            self._note_names(vars(thing).items())
        elif isinstance(thing, tuple):
            self._note_names(zip(getattr(thing, "_fields", ()), thing))  # noqa: B905

    def _note_names(self, items: Iterable[tuple[object, object]]) -> None:
        for name, value in items:
            if type(name) is str and self._is_secret(name):
                self._named += (it for it in texts_under(name, value) if type(it[1]) in _TEXTS)

    def _note_import(self, name: str) -> None:
        """For an import within a function. The arena itself watches the files that this opens."""
        with contextlib.suppress(ImportError, ValueError):
            if spec := importlib.util.find_spec(name):
                file = spec.origin if spec.has_location else None
                places = spec.submodule_search_locations or [file or ""]
                own = (Path(it) for it in places if it and _is_own(name, it))
                self.folders.update(str(it.absolute().parent) for it in own)

    def _note_module(self, module: types.ModuleType | None) -> None:
        """Keeps the source of a module of the user's own, and of those that it has imported."""
        file = getattr(module, "__file__", None)
        if not (module and file) or (name := module.__name__) in self._sources:
            return
        if not _is_own(name, file):
            return
        self._sources[name] = Path(file).read_bytes()
        depth = name.count(".") + hasattr(module, "__path__")
        self.folders.add(str(Path(file).absolute().parents[depth]))
        for value in list(vars(module).values()):
            if isinstance(value, types.ModuleType):
                self._note_module(value)
            elif callable(value):
                self._note_module(sys.modules.get(getattr(value, "__module__", None) or ""))


def _code_parts(code: types.CodeType) -> list[Any]:
    parts = [getattr(code, f"co_{it}", None) for it in _CODE_FIELDS.split()]
    parts += (it for it in code.co_consts[:1] if isinstance(it, str))  # Its docstring, if any.
    for it in dis.get_instructions(code):
        if (it.opname, it.argval) == ("STORE_NAME", "__firstlineno__"):
            del parts[-2:]  # The line on which a class begins.
        parts += it.opname, it.argval if it.opcode in dis.hasconst + dis.hasname else it.arg
    return parts


@functools.cache
def _is_own(module: str, file: str) -> bool:
    """Whether the module is the user's own, and neither installed nor the arena's."""
    return not (
        module.partition(".")[0] in ("arena_bot", "arena_game", "botarena")
        or file.startswith(sysconfig.get_path("stdlib"))
        or {"site-packages", "dist-packages"} & set(Path(file).parts)
    )
