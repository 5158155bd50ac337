"""What the four kinds of environment have in common."""

from __future__ import annotations

from typing import Any

import arena_bot
import gymnasium
import numpy

from ._process import InputError
from ._tables import Tables

RENDER_MODES = ["ansi", "human"]


class Face:
    def __init__(self, tables: Tables, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            tables.close()
            raise InputError(f"`render_mode` is 'ansi' or 'human', not {render_mode!r}")
        self._tables, self.render_mode = tables, render_mode
        self.metadata: dict[str, Any] = {
            "name": f"{tables.name}_v{tables.layout.version}",
            "render_modes": RENDER_MODES,
            "render_fps": 2,
        }

    @property
    def layout(self) -> arena_bot.Layout:
        """The version and the shape of the observations, and the name of each action."""
        return self._tables.layout

    def _spaces(self) -> tuple[Any, Any]:
        """A new one of observations, and one of actions."""
        low, high = map(numpy.float32, self._tables.range)
        observations = gymnasium.spaces.Box(low, high, self.layout.shape, numpy.float32)
        return observations, gymnasium.spaces.Discrete(len(self.layout.actions))

    def _drawing(self) -> Any:
        return self._tables.render(0, 0)

    def render(self) -> Any:
        """Returns what the learner sees as text, or with `render_mode="human"` prints it."""
        drawing = self._drawing()
        if self.render_mode != "human":
            return drawing
        print(drawing if isinstance(drawing, str) else "\n\n".join(drawing))
        return None

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def close(self, **_: object) -> None:
        """Ends every process. A later `reset` starts anew."""
        self._tables.close()
