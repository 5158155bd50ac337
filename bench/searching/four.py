"""Connect Four in Python, as a teacher might write it."""

from __future__ import annotations

import arena_game

COLUMNS, ROWS = 7, 6


class Four(arena_game.Game):
    name = "four"
    payoffs = (-1, 1)
    zero_sum = True
    perfect_information = True

    def __init__(self, setup: arena_game.Setup) -> None:
        self.columns: list[list[int]] = [[] for _ in range(COLUMNS)]
        self.played, self.is_won = 0, False

    def to_act(self) -> list[int]:
        return [] if self.is_won or self.played == COLUMNS * ROWS else [self.played % 2]

    def legal(self, seat: int) -> list[str]:
        return [str(x + 1) for x, column in enumerate(self.columns) if len(column) < ROWS]

    def play(self, actions: dict[int, str]) -> None:
        seat = self.played % 2
        x = int(actions[seat]) - 1
        y = len(self.columns[x])
        self.columns[x].append(seat)
        self.played += 1
        for dx, dy in (0, 1), (1, 0), (1, 1), (1, -1):
            self.is_won |= self.run(seat, x, y, dx, dy) + self.run(seat, x, y, -dx, -dy) >= 3

    def run(self, seat: int, x: int, y: int, dx: int, dy: int) -> int:
        """Counts the seat's discs in a line from a cell."""
        x, y = x + dx, y + dy
        is_own = 0 <= x < COLUMNS and 0 <= y < len(self.columns[x]) and self.columns[x][y] == seat
        return 1 + self.run(seat, x, y, dx, dy) if is_own else 0

    def view(self, seat: int) -> list[list[int]]:
        return self.columns

    def result(self) -> list[float]:
        return [0, 0] if not self.is_won else [1, -1] if self.played % 2 else [-1, 1]


arena_game.run(Four)
