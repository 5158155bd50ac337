"""Rebuilds a class from a Python session, and runs it. The leagues of that class need this file.

Each class's file is a copy of `botarena._loader`, and ends with a call of `load`.
"""

from __future__ import annotations

import base64
import io
import os
import pickle
import sys
import types
from typing import Any, BinaryIO

_hooks: list[tuple[type, str, object]] = []


def make_class(meta: type, name: str, bases: tuple[type, ...], first: dict[str, Any]) -> type:
    """A class that has only what it must be made with, such as an enum's members."""

    def fill(namespace: dict[str, Any]) -> None:
        for key, value in first.items():
            namespace[key] = value

    return types.new_class(name, bases, {"metaclass": meta}, fill)


def set_hook(kind: type, name: str, value: object) -> None:
    """Sets what runs as a class is made, once all are made. Its effects are in the pickle."""
    _hooks.append((kind, name, value))


def finish(thing: object, steps: object) -> None:
    """Takes the steps that complete a thing. Each was done as it was read."""


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: BinaryIO, variables: dict[str, str]) -> None:
        super().__init__(pickled)
        self.secrets = {name: os.environ[it].strip() for name, it in variables.items()}
        self.sets: dict[int, tuple[object, object]] = {}

    def find_class(self, module: str, name: str) -> Any:
        is_own = module == "botarena._loader"
        return globals()[name] if is_own else super().find_class(module, name)

    def persistent_load(self, reference: Any) -> Any:
        kind, parts = reference
        if kind in (set, frozenset):
            return self.sets.setdefault(id(reference), (reference, kind(parts)))[1]
        # Every second part names a secret.
        text = "".join(self.secrets[it] if index % 2 else it for index, it in enumerate(parts))
        return text if kind is str else kind(os.fsencode(text))


def load(
    refusal: type[Exception], folders: list[str], variables: dict[str, str], data: str | None
) -> Any:
    """`variables` has the environment variable of each secret. A refusal forfeits no match.

    With no `data`, the pickle is in a file beside this one.
    """
    if missing := sorted(it for it in variables.values() if it not in os.environ):
        raise refusal(
            f"it needs the environment variable {' and '.join(missing)}, since a class's file "
            "holds no secrets"
        )
    here = os.path.dirname(__file__)
    sys.path.extend(os.path.normpath(os.path.join(here, it)) for it in folders)
    try:
        beside = os.path.splitext(__file__)[0] + ".pickle"
        with io.BytesIO(base64.b64decode(data)) if data else open(beside, "rb") as pickled:
            kind = _Unpickler(pickled, variables).load()
    except MemoryError:
        raise
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        raise refusal(f"it cannot be rebuilt outside its session ({reason})") from error
    for hook in _hooks:
        setattr(*hook)
    return kind
