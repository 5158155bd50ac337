"""Games and bots, as the command line names them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from ._process import InputError, typed_secrets, word

Plain = Union[str, "os.PathLike[str]", type]


@dataclass(frozen=True)
class Spec:
    """A game or a bot with its settings. `spec` makes one."""

    what: Plain
    settings: Mapping[str, object]


Named = Union[Plain, Spec]


def spec(what: Plain, /, **settings: object) -> Spec:
    """Gives a game or a bot settings, as in `spec(MyBot, temperature=0.5, name="warm")`."""
    return Spec(what, settings)


def item(value: object) -> str:
    """One value in a list that commas separate, unless they are within brackets."""
    text, depth = word(value), 0
    for character in text:
        depth = max(0, depth + (character in "([{") - (character in ")]}"))
        if character == "," and not depth:
            raise InputError(f"a value can hold a comma only within brackets, unlike {text!r}")
    return text


class Namer:
    """Writes the file of each class once, in a folder beside where the results go."""

    def __init__(self, out: object) -> None:
        beside = Path(str(out)).parent if out else Path("leagues")
        self._folder = beside.absolute() / "classes"
        self._files: dict[type, Path] = {}
        self._secrets: dict[str, str] = {}

    def __call__(self, named: Named) -> str:
        if isinstance(named, Spec):
            settings = ",".join(f"{key}={item(value)}" for key, value in named.settings.items())
            own = self(named.what)
            has_settings = isinstance(named.what, str) and ":" in own
            return f"{own}{',' if has_settings else ':'}{settings}" if settings else own
        if isinstance(named, type):
            if named not in self._files:
                self._files[named] = self._write(named)
            return str(self._files[named])
        if isinstance(named, os.PathLike):
            return os.path.abspath(named)
        if not isinstance(named, str):
            raise InputError(f"a game or a bot is text, a path or a class, not {named!r}")
        return named

    def _write(self, kind: type) -> Path:
        # Only a class needs what this imports.
        from ._classes import write

        file, secrets = write(kind, self._folder)
        if any(self._secrets.setdefault(name, it) != it for name, it in secrets.items()):
            raise InputError(
                f"two classes named {kind.__name__} differ only in a secret; name them apart"
            )
        typed_secrets.update(secrets)
        return file
