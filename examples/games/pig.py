"""A game with dice and no secrets. Try: arena league pig.py:goal=50 random mcts"""

from __future__ import annotations

from typing import Any

import arena_game
from arena_game import Setting


class Pig(arena_game.Game):
    """Roll a die as often as you dare, then hold to bank the sum. A one loses it."""

    name = "pig"
    seats = 2
    payoffs = (-1, 1)
    zero_sum = True
    perfect_information = True
    settings = {
        "goal": Setting(100, "The points that win.", min=1, max=1000),
        "turns": Setting(100, "Each player's turns, after which the leader wins.", min=1, max=1000),
    }

    def __init__(self, setup: arena_game.Setup) -> None:
        self.rng = setup.rng
        self.goal, self.turns_left = setup.settings["goal"], 2 * setup.settings["turns"]
        self.banked = [0, 0]
        self.mover = self.at_stake = 0

    def to_act(self) -> list[int]:
        return [self.mover] if self.turns_left and max(self.banked) < self.goal else []

    def legal(self, seat: int) -> list[str]:
        return ["hold"] if self.banked[seat] + self.at_stake >= self.goal else ["hold", "roll"]

    def play(self, actions: dict[int, str]) -> None:
        if actions[self.mover] == "hold":
            self.banked[self.mover] += self.at_stake
        elif (die := self.rng.randint(1, 6)) > 1:
            self.at_stake += die
            return
        self.mover, self.at_stake = 1 - self.mover, 0
        self.turns_left -= 1

    def view(self, seat: int) -> dict[str, Any]:
        return {"banked": self.banked, "at_stake": self.at_stake, "turns_left": self.turns_left}

    def result(self) -> list[float]:
        first, second = self.banked
        return [0, 0] if first == second else [1, -1] if first > second else [-1, 1]

    def draw(self, seat: int | None) -> str:
        return (
            f"{self.banked[0]} to {self.banked[1]}; seat {self.mover} has {self.at_stake} at stake"
        )


arena_game.run(Pig)
