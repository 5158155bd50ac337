"""Takes apart what a session has defined, so that another process can rebuild it.

cloudpickle does this for code, modules, methods and much else. Functions and classes are taken
apart here, since cloudpickle gives each class a random id, parts closures that share a variable,
drops the attributes of an enum's members, and fills a set before its members' class can hash them.
"""

from __future__ import annotations

import abc
import builtins
import contextlib
import dataclasses
import dis
import enum
import functools
import gc
import importlib
import io
import operator
import sys
import threading
import types
import typing
from collections.abc import Callable, Iterator
from typing import Any

import cloudpickle

from . import _loader
from ._secrets import Secrets

PROTOCOL = 5

Reduction = tuple[Any, ...]

# Each process has its own of these. The arena seeds the generators for each match.
_SINGLETONS = [
    ("random", "_inst"),
    ("numpy.random.mtrand", "_rand"),
    ("os", "environ"),
    ("os", "environb"),
    ("dataclasses", "MISSING"),
]

# What Python makes anew with a class, or adds to it as it is used.
_DERIVED = {
    "__annotate__",
    "__annotate_func__",
    "__annotations__",
    "__annotations_cache__",
    "__classdictcell__",
    "__dict__",
    "__firstlineno__",
    "__slotnames__",
    "__static_attributes__",
    "__weakref__",
    "_abc_impl",
    "_hashable_values_",
    "_member_map_",
    "_member_names_",
    "_unhashable_values_",
    "_unhashable_values_map_",
    "_value2member_map_",
}

# A method may use a table of its own class's instances, and these are needed to rebuild that.
_FIRST = {"__dataclass_fields__", "__eq__", "__hash__", "__new__", "__setstate__"}

_GLOBAL_OPERATIONS = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS", "DELETE_GLOBAL"}

_CACHED: type = type(functools.cache(len))
_COMPARISON: type = type(functools.cmp_to_key(operator.sub))
_DISPATCHING = functools.singledispatch(len).__code__  # type: ignore[attr-defined]
_LOCKS: dict[type, object] = {type(it()): it for it in (threading.Lock, threading.RLock)}


class Step:
    """A call that is made as soon as it is unpickled."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self.function, self.arguments = function, arguments

    def __reduce__(self) -> Reduction:
        return self.function, self.arguments


class Aside(Step):
    """A step that differs by session, and says nothing of how a class plays."""


def _made(make: Callable[..., object], arguments: Reduction, steps: list[Step]) -> Reduction:
    """The steps may refer back to what is made."""
    return make, arguments, steps, None, None, _loader.finish


def is_importable(thing: Any) -> bool:
    module = getattr(thing, "__module__", None)
    found: Any = None if module == "__main__" else sys.modules.get(module or "")
    for part in (getattr(thing, "__qualname__", None) or getattr(thing, "__name__", "")).split("."):
        found = getattr(found, part, None)
    return found is thing


def instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    """Its own, and those of the functions and classes in it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from instructions(constant)


def _annotate(thing: Any) -> list[Step]:
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        # They may name what was never defined, or the class from an earlier run of the cell. So
        # it is their text that counts.
        found = get_annotations(thing, format=Format.FORWARDREF)
        text = Step(dict, get_annotations(thing, format=Format.STRING))
        return [Aside(setattr, thing, "__annotations__", found), text] if found else []
    elif isinstance(thing, type):
        found = vars(thing).get("__annotations__")
    else:
        found = thing.__annotations__
    return [Step(setattr, thing, "__annotations__", found)] if found else []


def _field(field: Any) -> Reduction:
    """Its type is also among its class's annotations."""
    names = (it for it in field.__slots__ if it != "type")
    steps = [Step(setattr, field, it, getattr(field, it)) for it in names]
    return _made(
        object.__new__, (dataclasses.Field,), [*steps, Aside(setattr, field, "type", field.type)]
    )


def _class(kind: Any) -> Reduction:
    first = {"__module__": kind.__module__, "__qualname__": kind.__qualname__}
    members = kind.__members__ if issubclass(kind, enum.Enum) else {}
    hooks = {"__init_subclass__"}
    if issubclass(kind, type):
        hooks |= {"__prepare__", "__new__", "__init__"}
    steps: list[Step] = []
    for name in sorted(vars(kind).keys() - _DERIVED, key=lambda it: (it not in _FIRST, it)):
        value = vars(kind)[name]
        if name in members or isinstance(value, types.MemberDescriptorType):
            continue
        step = Aside if _is_generated(kind, name) else Step
        steps.append(step(_loader.set_hook if name in hooks else setattr, kind, name, value))
    for name, member in members.items():
        first[name] = member._value_
        own = (it for it in vars(member).items() if not it[0].endswith("_"))
        steps += (Step(setattr, member, *it) for it in own)
    if isinstance(kind, abc.ABCMeta):
        registered = filter(None, (it() for it in vars(abc)["_get_dump"](kind)[0]))
        steps += (Step(abc.ABCMeta.register, kind, it) for it in sorted(registered, key=repr))
    bases = vars(kind).get("__orig_bases__", kind.__bases__)
    if type(kind).__name__ == "_TypedDictMeta":
        bases = ()  # It adds `dict` itself, and what is inherited is among the annotations.
    arguments = type(kind), kind.__name__, bases, first
    return _made(_loader.make_class, arguments, steps + _annotate(kind))


def _is_generated(kind: type, name: str) -> bool:
    """Whether a library has derived this member from the others, with addresses in its text."""
    if name == "__doc__" and dataclasses.is_dataclass(kind):
        return str(kind.__doc__).startswith(f"{kind.__name__}(")
    return name in ("__pydantic_core_schema__", "__pydantic_validator__", "__pydantic_serializer__")


def _added(wrapper: object, *own: str) -> list[Step]:
    """Sets the attributes that a wrapper has been given since it was made."""
    made = {*functools.WRAPPER_ASSIGNMENTS, "__wrapped__", *own}
    return [Step(setattr, wrapper, *it) for it in vars(wrapper).items() if it[0] not in made]


def _from_functools(thing: Any) -> Reduction | None:
    """Caches are left behind, so trying a function out does not change what uses it."""
    if isinstance(thing, _CACHED) and not is_importable(thing):
        cached: Any = thing
        limits = cached.cache_parameters()
        decorator = Step(functools.lru_cache, limits["maxsize"], limits["typed"])
        call = operator.methodcaller("__call__", cached.__wrapped__)
        return _made(call, (decorator,), _added(cached, "cache_parameters"))
    if isinstance(thing, functools.singledispatchmethod):
        dispatcher = Step(setattr, thing, "dispatcher", thing.dispatcher)
        return _made(type(thing), (thing.func,), [dispatcher])
    if isinstance(thing, functools.partialmethod):
        return functools.partial(type(thing), **thing.keywords), (thing.func, *thing.args)
    if type(thing) is _COMPARISON:
        # No attribute gives its function, and on Python 3.9 nothing does.
        for compare in gc.get_referents(thing):
            if compare is not _COMPARISON:
                return functools.cmp_to_key, (compare,)
    return None


def _dispatching(function: Any) -> Reduction:
    cases = function.registry.items()
    steps = [Step(operator.methodcaller("register", *it), function) for it in cases]
    steps += _added(function, "register", "dispatch", "registry", "_clear_cache")
    return _made(functools.singledispatch, (function.__wrapped__,), steps)


def _from_typing(thing: Any) -> Reduction | None:
    """Pickle would look these up by name. Their bounds and values matter only to type checkers."""
    kind: Any = type(thing)
    if isinstance(thing, typing.ForwardRef):
        return typing.ForwardRef, (thing.__forward_arg__,)
    if kind.__module__ in ("typing", "typing_extensions") and not is_importable(thing):
        if kind.__name__ in ("TypeVar", "TypeVarTuple", "ParamSpec"):
            return kind, (thing.__name__,)
        if kind.__name__ == "NewType":
            return kind, (thing.__name__, thing.__supertype__)
        if kind.__name__ == "TypeAliasType":
            make = functools.partial(kind, type_params=thing.__type_params__)
            return make, (thing.__name__, Any)
    return None


def _cell(cell: types.CellType) -> Reduction:
    try:
        steps = [Step(setattr, cell, "cell_contents", cell.cell_contents)]
    except ValueError:  # Its variable has no value yet.
        steps = []
    return _made(types.CellType, (), steps)


def _is_plain(thing: object) -> bool:
    if type(thing) is tuple:
        return all(map(_is_plain, thing))
    return thing is None or isinstance(thing, (str, bytes, int, float, enum.Enum))


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes `output` for `_loader`, with references in place of `secrets`."""

    def __init__(self, secrets: Secrets) -> None:
        self.output, self.secrets = io.BytesIO(), secrets
        self._namespaces: dict[int, dict[str, object]] = {}
        self._sets: dict[int, tuple[object, object]] = {}
        singletons = ((sys.modules.get(module), name) for module, name in _SINGLETONS)
        self._singletons = {id(getattr(*it)): it for it in singletons if hasattr(*it)}
        super().__init__(self.output, PROTOCOL)

    def persistent_id(self, thing: Any) -> object:
        kind = type(thing)
        if kind is str or kind is bytes or kind is bytearray:
            parts = self.secrets.split(thing)
            return parts and (kind, parts)
        if kind is set or kind is frozenset:
            # A set's order depends on how it was filled, and a seed is to repeat a match.
            if id(thing) not in self._sets:
                members = tuple(sorted(thing, key=repr)) if all(map(_is_plain, thing)) else None
                self._sets[id(thing)] = thing, (kind, members) if members else None
            return self._sets[id(thing)][1]
        return None

    def reducer_override(self, thing: Any) -> Any:
        kind = type(thing)
        if id(thing) in self._singletons:
            return getattr, self._singletons[id(thing)]
        if kind is types.FunctionType:
            if is_importable(thing):
                return NotImplemented
            return _dispatching(thing) if thing.__code__ is _DISPATCHING else self._function(thing)
        if issubclass(kind, type):
            if is_importable(thing) or thing.__module__ == "builtins":
                return super().reducer_override(thing)
            return _class(thing)
        if kind is types.CellType:
            return _cell(thing)
        if kind is dataclasses.Field:
            return _field(thing)
        if kind in _LOCKS:
            return _LOCKS[kind], ()
        return _from_functools(thing) or _from_typing(thing) or NotImplemented

    def _function(self, function: types.FunctionType) -> Reduction:
        code, scope = function.__code__, function.__globals__
        start = {"__builtins__": builtins, "__name__": scope.get("__name__")}
        start["__package__"] = scope.get("__package__") or None
        namespace = self._namespaces.setdefault(id(scope), start)
        listed = list(instructions(code))
        names = {it.argval for it in listed if it.opname in _GLOBAL_OPERATIONS}
        used = {name: scope[name] for name in sorted(names & scope.keys())}
        attributes = "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__"
        steps = [Step(setattr, function, it, getattr(function, it)) for it in attributes]
        steps += (Step(operator.setitem, namespace, *it) for it in used.items())
        steps += (Step(setattr, function, *it) for it in vars(function).items())
        words = {it.argval for it in listed if it.opcode in dis.hasname}
        for value in (*used.values(), *closure(function).values()):
            steps += (Aside(importlib.import_module, it) for it in _submodules(value, words))
        arguments = code, namespace, function.__name__, None, function.__closure__
        return _made(types.FunctionType, arguments, steps + _annotate(function))


def closure(function: types.FunctionType) -> dict[str, object]:
    """The variables that it has of outer functions, and that have a value."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):  # noqa: B905
        with contextlib.suppress(ValueError):
            values[name] = cell.cell_contents
    return values


def _submodules(value: object, words: set[str]) -> Iterator[str]:
    """What code with these words may reach through a package, as after `import xml.dom`."""
    if isinstance(value, types.ModuleType):
        for word in sorted(words):
            if module := sys.modules.get(name := f"{value.__name__}.{word}"):
                yield name
                yield from _submodules(module, words - {word})
