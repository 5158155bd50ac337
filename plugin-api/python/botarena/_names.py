"""Games and bots, as the command line names them."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

from . import _axelrod
from ._classes import Snapshot
from ._process import InputError, typed_secrets, word

Plain = Union[str, "os.PathLike[str]", type, Snapshot]


@dataclass(frozen=True)
class Spec:
    """A game or a bot with its settings. `spec` makes one."""

    what: Plain
    settings: Mapping[str, object]


Named = Union[Plain, Spec]


def spec(what: Plain, /, **settings: object) -> Spec:
    """Gives a game or a bot settings, as in `spec(MyBot, temperature=0.5, name="warm")`."""
    return Spec(what, settings)


def several(bots: Named | Iterable[Named]) -> list[Any]:
    """A list of the one bot, or of all."""
    return list(bots) if isinstance(bots, Iterable) and not isinstance(bots, str) else [bots]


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
        self._files: dict[object, Path] = {}
        self._secrets: dict[str, str] = {}
        self._heaviest: int | None = None

    def __call__(self, named: Named) -> str:
        if _axelrod.is_player(what := named.what if isinstance(named, Spec) else named):
            own = _axelrod.settings_of(what, self._write)
            named = Spec("axelrod", {**own, **(named.settings if isinstance(named, Spec) else {})})
        if isinstance(named, Spec):
            settings = ",".join(f"{key}={item(value)}" for key, value in named.settings.items())
            head = self(named.what)
            has_settings = isinstance(named.what, str) and ":" in head
            return f"{head}{',' if has_settings else ':'}{settings}" if settings else head
        if isinstance(named, (type, Snapshot)):
            if named not in self._files:
                snapshot = Snapshot.of_class(named) if isinstance(named, type) else named
                self._files[named] = self._write(snapshot)
            return str(self._files[named])
        if isinstance(named, os.PathLike):
            return os.path.abspath(named)
        if not isinstance(named, str):
            hint = "; botarena.policy makes a bot of a function or a model"
            raise InputError(f"a game or a bot is text, a path or a class, not {named!r}{hint}")
        return named

    def needed_limits(self) -> dict[str, str]:
        """The flags without which what it has named might not load."""
        return {} if self._heaviest is None else self.generous_limits()

    def generous_limits(self) -> dict[str, str]:
        """They leave room for PyTorch, and for three copies of the largest model so far."""
        gib = max(4, 2 + math.ceil(3 * (self._heaviest or 0) / 2**30))
        return {"startup_time": "2m", "memory": f"{gib}GiB"}

    def _write(self, snapshot: Snapshot) -> Path:
        file, secrets = snapshot.write(self._folder)
        if any(self._secrets.setdefault(name, it) != it for name, it in secrets.items()):
            raise InputError(
                f"two classes named {snapshot.name} differ only in a secret; name them apart"
            )
        typed_secrets.update(secrets)
        if snapshot.is_heavy:
            self._heaviest = max(self._heaviest or 0, len(snapshot.pickled))
        return file
