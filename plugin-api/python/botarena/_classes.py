"""Turns a class, such as one from a notebook's cell, into a file that the arena can run.

The file holds the class by value, with all that it uses of the session, such as a fitted model. A
league knows a bot by its file, and a pickle differs each time that a cell is run. So the file is
named for a digest of what the class does, and is written only once.
"""

from __future__ import annotations

import base64
import inspect
import os
import pickle
import tempfile
from pathlib import Path

import arena_bot
import arena_game

from . import _loader
from ._identity import Survey
from ._pickling import Pickler
from ._process import InputError

# A larger pickle has a file of its own, beside the class's.
_LARGEST_WITHIN = 16 << 20

# The identity is in the file too, since the modules that it imports are not.
_ENDING = """

import {helper}

{use}(load({helper}.Refusal, {folders!r}, {variables!r}, {data!r}))
# {identity}
"""


class Snapshot:
    """A class as it is now, with all that it uses. Later changes to the session do not reach it."""

    def __init__(self, thing: object, name: str, helper: str, use: str | None = None) -> None:
        """Its file ends with a call of `use`, which is by default the helper's `run`."""
        self.name, self._helper, self._use = name, helper, use or f"{helper}.run"
        try:
            survey = Survey(thing)
            pickler = Pickler(survey.secrets)
            pickler.dump(thing)
            self.pickled = pickler.output.getvalue()
            if secret := survey.secrets.find_in(self.pickled):
                raise ValueError(f"an array or a data frame that it uses holds the secret {secret}")
        except (pickle.PicklingError, TypeError, ValueError) as error:
            raise InputError(f"{name} cannot be sent to another process: {error}") from error
        self._identity, self._secrets = survey.identity, survey.secrets

    @classmethod
    def of_class(cls, kind: type) -> Snapshot:
        if not issubclass(kind, (arena_bot.Bot, arena_game.Game)):
            raise InputError(f"{kind.__name__} must derive from arena_bot.Bot or arena_game.Game")
        helper = "arena_bot" if issubclass(kind, arena_bot.Bot) else "arena_game"
        return cls(kind, kind.__name__, helper)

    @property
    def is_heavy(self) -> bool:
        """Whether it may need more time to start, or more memory, than a bot usually has."""
        return len(self.pickled) > _LARGEST_WITHIN

    def write(self, folder: Path) -> tuple[Path, dict[str, str]]:
        """Returns its file, which is named after it.

        Also returns the variables that must be added to its environment, for keys that were typed.
        """
        identity = self._identity.digest(folder)
        file, variables = folder / identity / f"{self.name}.py", self._secrets.variables(identity)
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            if is_apart := len(self.pickled) > _LARGEST_WITHIN:
                _replace(file.with_suffix(".pickle"), self.pickled)
            # A copied project imports its own modules, and a file that is moved alone the old ones.
            folders = sorted(self._identity.folders)
            source = inspect.getsource(_loader) + _ENDING.format(
                helper=self._helper,
                use=self._use,
                folders=[os.path.relpath(it, file.parent.resolve()) for it in folders] + folders,
                variables=variables,
                data=None if is_apart else base64.b64encode(self.pickled).decode(),
                identity=identity,
            )
            _replace(file, source.encode())
        typed = self._secrets.typed
        return file, {variables[name]: typed[name] for name in variables.keys() & typed.keys()}


def _replace(file: Path, contents: bytes) -> None:
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
        draft.write(contents)
    os.replace(draft.name, file)
