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

# The identity is in the file too, since the modules that it imports are not.
_ENDING = """

import {helper}

{helper}.run(load({helper}.Refusal, {folders!r}, {variables!r}, {data!r}))
# {identity}
"""


def write(kind: type, folder: Path) -> tuple[Path, dict[str, str]]:
    """The file for a class of bot or game, which is named after it.

    Also returns the variables that must be added to its environment, for keys that were typed.
    """
    if not issubclass(kind, (arena_bot.Bot, arena_game.Game)):
        raise InputError(f"{kind.__name__} must derive from arena_bot.Bot or arena_game.Game")
    try:
        survey = Survey(kind, folder)
        file = folder / survey.identity / f"{kind.__name__}.py"
        source = None if file.exists() else _source(kind, survey, file.parent)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"{kind.__name__} cannot be sent to another process: {error}") from error
    if source:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            draft.write(source.encode())
        os.replace(draft.name, file)
    variables, typed = survey.secrets.variables(survey.identity), survey.secrets.typed
    return file, {variables[name]: typed[name] for name in variables.keys() & typed.keys()}


def _source(kind: type, survey: Survey, home: Path) -> str:
    pickler = Pickler(survey.secrets)
    pickler.dump(kind)
    pickled = pickler.output.getvalue()
    if name := survey.secrets.find_in(pickled):
        raise ValueError(f"an array or a data frame that it uses holds the secret {name}")
    # A copied project imports its own modules, and a file that is moved alone the old ones.
    folders = sorted(survey.folders)
    return inspect.getsource(_loader) + _ENDING.format(
        helper="arena_bot" if issubclass(kind, arena_bot.Bot) else "arena_game",
        folders=[os.path.relpath(it, home.resolve()) for it in folders] + folders,
        variables=survey.secrets.variables(survey.identity),
        data=base64.b64encode(pickled).decode(),
        identity=survey.identity,
    )
