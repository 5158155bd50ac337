"""One learner against bots, as Gymnasium's environments."""

from __future__ import annotations

import numbers
from typing import Any

import gymnasium
import numpy
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ._face import Face
from ._process import InputError
from ._tables import PLAY, RESET, WAIT, Opponents, Tables

Info = dict[str, Any]


class _AgainstBots(Face):
    def set_opponents(self, opponents: Opponents) -> None:
        """Changes whom the learner meets, from the next episode on."""
        self._tables.meet(opponents)


class Env(_AgainstBots, gymnasium.Env[Any, Any]):
    """`botarena.env` makes one."""

    def __init__(self, tables: Tables, render_mode: str | None) -> None:
        super().__init__(tables, render_mode)
        self.observation_space, self.action_space = self._spaces()
        self._has_begun = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        tables = self._tables
        tables.reset([seed])
        self._has_begun = True
        lineup = tuple(tables.labels[tables.lineup[0]].tolist())
        self._seating = {"seat": int(tables.seat[0, 0]), "lineup": lineup}
        self._show()
        return tables.observation[0, 0].copy(), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """After the end of an episode, it tells that end again and pays nothing."""
        if not self._has_begun:
            raise ResetNeeded("call reset() before step()")
        tables = self._tables
        tables.action[0, 0] = tables.index(action)
        tables.step()
        ends = bool(tables.is_terminated[0, 0]), bool(tables.is_truncated[0, 0])
        info = {**self._info(), **(tables.ending(0, 0) if any(ends) else {})}
        self._show()
        return tables.observation[0, 0].copy(), float(tables.reward[0, 0]), *ends, info

    def action_masks(self) -> Any:
        """Whether each action is legal now, as sb3-contrib asks for it."""
        return self._tables.mask[0, 0].astype(bool)

    def _info(self) -> Info:
        return {"action_mask": self._tables.mask[0, 0].copy(), **self._seating}


class Vector(_AgainstBots, VectorEnv):
    """`botarena.vector_env` makes one."""

    def __init__(
        self, tables: Tables, render_mode: str | None, mode: AutoresetMode, copy: bool
    ) -> None:
        super().__init__(tables, render_mode)
        self.num_envs, self.copy = tables.count, copy
        self.autoreset_mode = self.metadata["autoreset_mode"] = mode
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._has_begun = numpy.zeros(self.num_envs, bool)
        self._has_ended = numpy.zeros(self.num_envs, bool)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Any, Info]:
        """A number gives the environments that seed and the following ones. A list has each's."""
        count = self.num_envs
        if isinstance(seed, numbers.Integral):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + count)
        seeds = [None] * count if seed is None else list(seed)
        chosen = numpy.asarray((options or {}).get("reset_mask", numpy.ones(count, bool)))
        if len(seeds) != count or chosen.shape != (count,) or chosen.dtype != bool:
            raise InputError(f"a list of seeds needs {count} items, and `reset_mask` {count} bools")
        self._tables.reset(seeds, chosen)
        self._has_begun |= chosen
        self._has_ended &= ~chosen
        self.closed = False
        self._show()
        return self._out(self._tables.observation), self._info(chosen, self._has_ended & chosen)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        tables, mode = self._tables, self.autoreset_mode
        if not self._has_begun.all() or (mode == AutoresetMode.DISABLED and self._has_ended.any()):
            raise ResetNeeded("an environment has ended or has not begun, and needs reset()")
        tables.action[:, 0] = self._checked(actions)
        tables.order[:] = numpy.where(self._has_ended, RESET, PLAY)
        tables.step()
        fields = tables.reward, tables.is_terminated, tables.is_truncated
        rewards, terminations, truncations = (it[:, 0].copy() for it in fields)
        ended, everyone = terminations | truncations, numpy.ones(self.num_envs, bool)
        final: Info = {}
        if mode == AutoresetMode.SAME_STEP and ended.any():
            final = {**self._final(ended), "_final_obs": ended, "_final_info": ended.copy()}
            tables.order[:] = numpy.where(ended, RESET, WAIT)
            tables.step()
            ended = ~everyone
        self._has_ended = ended
        info = {**self._info(everyone, ended), **final}
        self._show()
        return self._out(tables.observation), rewards, terminations, truncations, info

    def action_masks(self) -> Any:
        """Whether each action is legal now, with a row for each environment."""
        return self._tables.mask[:, 0].astype(bool)

    def close(self, **_: object) -> None:
        super().close()
        self.closed = True

    def _checked(self, given: Any) -> Any:
        actions, count = numpy.asarray(given), len(self.layout.actions)
        is_list = actions.shape == (self.num_envs,) and actions.dtype.kind in "iu"
        if not is_list or actions.min() < 0 or actions.max() >= count:
            wanted = f"{self.num_envs} whole numbers from 0 to {count - 1}"
            raise InputError(f"the actions must be {wanted}, not {actions!r}")
        return actions

    def _out(self, field: Any) -> Any:
        return field[:, 0].copy() if self.copy else field[:, 0]

    def _info(self, present: Any, ended: Any) -> Info:
        """Beside each key, one with `_` before it tells which environments have a value."""
        tables = self._tables
        info = {"action_mask": self._out(tables.mask), "seat": tables.seat[:, 0].astype(int)}
        info["lineup"] = tables.labels[tables.lineup]
        info.update({f"_{key}": present.copy() for key in list(info)})
        if (places := tables.place[:, 0] * ended).any():
            info.update(place=places.astype(int), _place=places > 0)
        if faults := {table: it for table, it in tables.faults.items() if ended[table]}:
            info["fault"] = numpy.array([faults.get(it) for it in range(self.num_envs)], object)
            info["_fault"] = info["fault"].astype(bool)
        return info

    def _final(self, ended: Any) -> Info:
        observations = numpy.full(self.num_envs, None)
        for table in numpy.flatnonzero(ended):
            observations[table] = self._tables.observation[table, 0].copy()
        info = {key: it.copy() for key, it in self._info(ended, ended).items()}
        return {"final_obs": observations, "final_info": info}

    def _drawing(self) -> tuple[str, ...]:
        return tuple(self._tables.render(table, 0) for table in range(self.num_envs))
