"""A whole game. Try: arena league nim.py random mcts"""

from __future__ import annotations

import arena_game


class Nim(arena_game.Game):
    """Take one to three stones. Whoever takes the last wins."""

    name = "nim"
    seats = 2
    payoffs = (-1, 1)  # the least and the most
    zero_sum = True
    perfect_information = True
    settings = {"stones": arena_game.Setting(21, "How many there are at first.", min=1)}

    def __init__(self, setup: arena_game.Setup) -> None:
        self.stones: int = setup.settings["stones"]
        self.mover = 0

    def to_act(self) -> list[int]:
        return [self.mover] if self.stones else []

    def legal(self, seat: int) -> list[str]:
        return [str(take) for take in range(1, min(3, self.stones) + 1)]

    def play(self, actions: dict[int, str]) -> None:
        self.stones -= int(actions[self.mover])
        self.mover = 1 - self.mover

    def view(self, seat: int) -> dict[str, int]:
        return {"stones": self.stones}

    def result(self) -> list[float]:
        return [-1, 1] if self.mover == 0 else [1, -1]

    def draw(self, seat: int | None) -> str:
        return f"{'o ' * self.stones}({self.stones} left)"


arena_game.run(Nim)
