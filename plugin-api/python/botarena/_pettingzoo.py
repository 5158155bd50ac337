"""A learner in every seat, as PettingZoo's environments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pettingzoo
from gymnasium.error import ResetNeeded

from ._face import Face
from ._process import InputError
from ._tables import NO_ACTION, Tables

ByAgent = dict[str, Any]


class _EverySeat(Face):
    def __init__(self, tables: Tables, render_mode: str | None) -> None:
        super().__init__(tables, render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(tables.seats)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        spaces = {agent: self._spaces() for agent in self.possible_agents}
        self.observation_spaces = {agent: it[0] for agent, it in spaces.items()}
        self.action_spaces = {agent: it[1] for agent, it in spaces.items()}
        self._mapped: Any = None
        """The masks of the process whose records it reads."""
        self._mover = 0
        """The first seat that is to act, or that was when the match ended."""

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _begin(self, seed: int | None) -> None:
        tables = self._tables
        tables.reset([seed])
        self.agents, self._mover = self.possible_agents[:], 0
        if self._mapped is not tables.mask:
            # One item of a memoryview is read several times as fast as one of an array.
            fields = tables.reward, tables.is_to_act, tables.is_terminated, tables.is_truncated
            self._outcomes = [memoryview(it[0]) for it in fields]
            self._actions, self._mapped = memoryview(tables.action[0]), tables.mask
            self._agents = [(agent, it, tables.mask[0, it]) for agent, it in self._seats.items()]
            self._observed = {agent: tables.observation[0, it] for agent, it in self._seats.items()}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_mapped": None, "_outcomes": None, "_actions": None, "agents": []}

    def _require_agents(self) -> None:
        if not self.agents:
            raise ResetNeeded("no episode is going on; call reset()")

    def _outcome(self) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """The rewards, terminations, truncations and infos."""
        paid, acting, ended, cut = self._outcomes
        rewards, terminations, truncations, infos = {}, {}, {}, {}
        mover = None
        for agent, seat, mask in self._agents:
            rewards[agent] = paid[seat]
            terminations[agent], truncations[agent] = ended[seat], cut[seat]
            info = infos[agent] = {"action_mask": mask.copy(), "is_to_act": acting[seat]}
            if ended[seat] or cut[seat]:
                info.update(self._tables.ending(0, seat))
            elif mover is None and acting[seat]:
                mover = self._mover = seat
        if self.render_mode:
            self._show()
        return rewards, terminations, truncations, infos

    def _drawing(self) -> str:
        return self._tables.render(0, self._mover)


class Turns(_EverySeat, pettingzoo.AECEnv):  # type: ignore[misc]
    """`botarena.aec_env` makes one."""

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        self._begin(seed)
        self.rewards, self.terminations, self.truncations, self.infos = self._outcome()
        self._cumulative_rewards = dict(self.rewards)
        self.agent_selection, self._skip_agent_selection = self.agents[self._mover], None

    def step(self, action: Any) -> None:
        self._require_agents()
        agent, tables = self.agent_selection, self._tables
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._actions[self._mover] = tables.index(action)
        tables.step()
        self._actions[self._mover] = NO_ACTION
        self.rewards, self.terminations, self.truncations, self.infos = self._outcome()
        self._cumulative_rewards[agent] = 0.0
        self._accumulate_rewards()
        self.agent_selection = self.agents[self._mover]

    def observe(self, agent: str) -> Any:
        return self._observed[agent].copy()

    def action_masks(self) -> Any:
        """Whether each action is legal for the agent that is selected."""
        return self._tables.mask[0, self._seats[self.agent_selection]].astype(bool)


class Parallel(_EverySeat, pettingzoo.ParallelEnv):  # type: ignore[misc]
    """`botarena.parallel_env` makes one."""

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._begin(seed)
        return self._observations(), self._outcome()[3]

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """The action of an agent that is not to act is ignored, and may be left out."""
        self._require_agents()
        tables = self._tables
        for agent, seat in self._seats.items():
            if not tables.is_to_act[0, seat]:
                tables.action[0, seat] = NO_ACTION
            elif agent in actions:
                tables.action[0, seat] = tables.index(actions[agent])
            else:
                raise InputError(f"{agent} is to act, but has no action")
        tables.step()
        rewards, terminations, truncations, infos = self._outcome()
        if any(terminations.values()) or any(truncations.values()):
            self.agents = []
        return self._observations(), rewards, terminations, truncations, infos

    def action_masks(self) -> ByAgent:
        """By agent, whether each action is legal now."""
        return {
            agent: self._tables.mask[0, seat].astype(bool) for agent, seat in self._seats.items()
        }

    def _observations(self) -> ByAgent:
        return {agent: own.copy() for agent, own in self._observed.items()}
