"""Names a player of the Axelrod library for the shipped bot `axelrod`."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._classes import Snapshot

# What can stand in a label, within the brackets of a setting.
_PLAIN = re.compile(r"[\w .,=+-]{1,100}")


def is_player(thing: object) -> bool:
    """Whether it is an `axelrod.Player`, or a class of them."""
    base = getattr(sys.modules.get("axelrod"), "Player", ())
    return issubclass(thing if isinstance(thing, type) else type(thing), base)


def settings_of(player: Any, write: Callable[[Snapshot], Path]) -> dict[str, object]:
    """An instance is made anew from its arguments for each match, as Axelrod itself does."""
    kind: Any = player if isinstance(player, type) else type(player)
    usual, given = kind.init_params(), {} if player is kind else player.init_kwargs
    own = {key: it for key, it in given.items() if key not in usual or repr(it) != repr(usual[key])}
    name = re.sub(r"\W", "_", kind.__name__)
    shown = ", ".join(f"{key}={value}" for key, value in own.items())
    settings: dict[str, object] = {"strategy": name, "name": name}
    if own or getattr(sys.modules["axelrod"], name, None) is not kind:
        settings["source"] = write(Snapshot((kind, own), name, "arena_bot", "keep"))
    return {**settings, "name": f"{name}({shown})"} if _PLAIN.fullmatch(shown) else settings
