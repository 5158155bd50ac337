"""One function for each command."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._names import Named, Namer, item, several
from ._process import InputError, Json, run
from ._results import Evolution, League, Match, Result, Sweep, open_league


def _ask(
    command: str, named: Iterable[Named], flags: dict[str, Any], name: Namer | None = None
) -> tuple[Json, Path]:
    """The command's JSON, and the file that it says it has written, if any."""
    name = name or Namer(flags.get("out"))
    for flag in flags.keys() & {"gauntlet", "game"}:
        flags[flag] = [name(it) for it in several(flags[flag] or ())]
    words = [name(it) for it in named]
    # What goes on from a file keeps the limits that it has.
    if not words[0].endswith(".db") and not os.path.isfile(flags.get("out") or ""):
        flags = {**name.needed_limits(), **flags}
    with run(command, {**flags, "format": "json"}, words) as finished:
        files = [message["file"] for message in finished.messages if message["type"] == "file"]
        return finished.json(), Path(files[-1] if files else "")


def league(game: Named, bots: Iterable[Named] = (), **flags: Any) -> League:
    """Plays all against all. `game` may also be a league file, or a stored league to go on with.

    With `out="cup.db"`, calling it again plays only what is missing, such as the matches of a class
    that has changed.
    """
    is_stored = isinstance(game, (str, os.PathLike)) and os.fspath(game).endswith(".db")
    name = Namer(game if is_stored else flags.get("out"))
    return League(*_ask("league", [game, *several(bots)], flags, name))


def sweep(
    game: Named, bots: Iterable[Named] = (), *, vary: Mapping[Any, Any], **flags: Any
) -> Sweep:
    """Plays a league for each point of a grid.

    `vary` gives the values of a game's setting, as in `{"noise": [0, 0.05]}`, or of a bot's
    parameters, as in `{MyBot: {"temperature": [0.5, 1]}}`. `out` is a folder.
    """
    name = Namer(flags.get("out") and Path(flags["out"]) / "league.db")
    grid = []
    for key, given in vary.items():
        axes = (
            {f"{name(key)}:{k}": v for k, v in given.items()}
            if isinstance(given, Mapping)
            else {key: given}
        )
        for axis, values in axes.items():
            if not isinstance(axis, str) or not isinstance(values, Iterable):
                raise InputError(
                    f"`vary` needs a list of values for a name, not {axis!r}: {values!r}"
                )
            grid.append(
                f"{axis}={values if isinstance(values, str) else ','.join(map(item, values))}"
            )
    return Sweep(_ask("sweep", [game, *several(bots)], {**flags, "vary": grid}, name)[0])


def duel(game: Named, first: Named, second: Named, **flags: Any) -> Result:
    """Plays two bots until it is clear which is better."""
    return Result(_ask("duel", [game, first, second], flags)[0])


def evolve(game: Named, bot: Named, opponents: Iterable[Named] = (), **flags: Any) -> Evolution:
    """Tunes a bot's parameters in the Red Tournament."""
    return Evolution(*_ask("evolve", [game, bot, *several(opponents)], flags))


def solve(game: Named, **flags: Any) -> Result:
    """Finds an equilibrium."""
    return Result(_ask("solve", [game], flags)[0])


def check(bot_or_game: Named, game: Named | Iterable[Named] = (), **flags: Any) -> Result:
    """Tries a game, or a bot in each `game`. A check that fails raises nothing."""
    return Result(_ask("check", [bot_or_game], {**flags, "game": game})[0])


def exploit(game: Named, bot: Named, **flags: Any) -> Result:
    """Measures what an opponent who knows the bot's strategy can win from it."""
    return Result(_ask("exploit", [game, bot], flags)[0])


def play(game: Named, bots: Iterable[Named], **flags: Any) -> Match:
    """Plays one match, with a bot for each seat."""
    return Match(_ask("play", [game, *several(bots)], flags)[0])


def open(file: str | os.PathLike[str], **flags: Any) -> League:
    """Reads a stored league, with the flags of `arena show`."""
    return open_league(Path(file), **flags)
