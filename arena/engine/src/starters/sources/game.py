from __future__ import annotations

import arena_game


class MyGame(arena_game.Game):
    """Take turns to cross out a cell. Whoever makes three crosses in a row wins."""

    name = "{{name}}"
    seats = 2
    payoffs = (-1, 1)  # The least and the most.
    zero_sum = True
    perfect_information = True  # So bots may copy a position and look ahead.
    settings = {"cells": arena_game.Setting(12, "The length of the row.", min=3, max=99)}

    def __init__(self, setup: arena_game.Setup) -> None:
        self.row: str = "." * setup.settings["cells"]
        self.mover = 0

    def to_act(self) -> list[int]:
        """One seat, several for simultaneous moves, or none once the game is over."""
        return [] if "xxx" in self.row else [self.mover]

    def legal(self, seat: int) -> list[str]:
        """An action is the number of a cell, from 1."""
        return [str(number) for number, cell in enumerate(self.row, 1) if cell == "."]

    def play(self, actions: dict[int, str]) -> None:
        number = int(actions[self.mover])
        self.row = self.row[: number - 1] + "x" + self.row[number:]
        self.mover = 1 - self.mover

    def view(self, seat: int) -> dict[str, str]:
        """All that the seat may know, as any JSON."""
        return {"row": self.row}

    def result(self) -> list[float]:
        return [-1, 1] if self.mover == 0 else [1, -1]

    def draw(self, seat: int | None) -> str:
        cells = "".join(f"{cell:>3}" for cell in self.row)
        return cells + "\n" + "".join(f"{index + 1:3}" for index in range(len(self.row)))

    def scene(self, seat: int | None) -> dict[str, object]:
        """For the browser, where a click on a cell plays the action of its name."""
        names = [str(index + 1) for index in range(len(self.row))]
        return {"shapes": [{"shape": "grid", "rows": [self.row], "column_names": names}]}


arena_game.run(MyGame)
