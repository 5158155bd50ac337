"""A game of several units, in fog. Try: arena play harvest.py human random"""

from __future__ import annotations

from typing import Any

import arena_game
from arena_game import Setting

Cell = tuple[int, int]

ORDERS = {"stay": (0, 0), "north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
LETTERS = "abcdefghijklmnopqrstuvwxyz"
SIGHT = 2


class Harvest(arena_game.Game):
    """Send your workers through the fog to gather more grain than the other side.

    Both sides order all their workers at once. Grain goes to the side that has more workers on its
    cell. A worker sees two steps far. The payoff is the lead in grain.
    """

    name = "harvest"
    seats = 2
    zero_sum = True
    settings = {
        "workers": Setting(3, "How many each side has.", min=1, max=26),
        "size": Setting(8, "The width and height of the field.", min=4, max=26),
        "rounds": Setting(20, "How many moves each side has.", min=1, max=1000),
    }

    @classmethod
    def configure(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {"payoffs": (-2 * settings["size"], 2 * settings["size"])}

    def __init__(self, setup: arena_game.Setup) -> None:
        size = self.size = setup.settings["size"]
        self.rounds_left, self.gathered = setup.settings["rounds"], [0, 0]
        # The second side's half of the field is the first's, turned round.
        home = {LETTERS[n]: (0, n % size) for n in range(setup.settings["workers"])}
        self.workers = [home, {name: self.opposite(cell) for name, cell in home.items()}]
        half = [(x, y) for x in range(1, size // 2) for y in range(size)]
        sown = setup.rng.sample(half, size)
        self.grain = {*sown, *map(self.opposite, sown)}

    def opposite(self, cell: Cell) -> Cell:
        return self.size - 1 - cell[0], self.size - 1 - cell[1]

    def to_act(self) -> list[int]:
        return [0, 1] if self.rounds_left and self.grain else []

    def legal(self, seat: int) -> dict[str, list[str]]:
        """The move has a part for each worker."""
        field = range(self.size)
        return {
            name: [
                order for order, (dx, dy) in ORDERS.items() if x + dx in field and y + dy in field
            ]
            for name, (x, y) in self.workers[seat].items()
        }

    def play(self, actions: dict[int, dict[str, str]]) -> None:
        lead = dict.fromkeys(self.grain, 0)
        for seat, orders in actions.items():
            for name, order in orders.items():
                (x, y), (dx, dy) = self.workers[seat][name], ORDERS[order]
                cell = self.workers[seat][name] = x + dx, y + dy
                if cell in lead:
                    lead[cell] += -1 if seat else 1
        for cell, workers in lead.items():
            if workers:
                self.grain.remove(cell)
                self.gathered[workers < 0] += 1
        self.rounds_left -= 1

    def seen(self, seat: int | None) -> set[Cell]:
        """The cells that are out of the fog. For spectators that is all."""
        field = {(x, y) for x in range(self.size) for y in range(self.size)}
        if seat is None:
            return field
        steps = range(-SIGHT, SIGHT + 1)
        near = [(dx, dy) for dx in steps for dy in steps if abs(dx) + abs(dy) <= SIGHT]
        return field & {(x + dx, y + dy) for x, y in self.workers[seat].values() for dx, dy in near}

    def view(self, seat: int) -> dict[str, Any]:
        """Cells are [x, y], from the north-west corner."""
        seen = self.seen(seat)
        return {
            "workers": self.workers[seat],
            "rivals": sorted(cell for cell in self.workers[1 - seat].values() if cell in seen),
            "grain": sorted(self.grain & seen),
            "gathered": self.gathered,
            "rounds_left": self.rounds_left,
        }

    def all_actions(self) -> dict[str, list[str]]:
        return {name: list(ORDERS) for name in self.workers[0]}

    def tensor(self, seat: int) -> list[list[list[float]]]:
        """For learners: a map of each worker, of the rivals, of the grain and of what is seen."""
        view, field = self.view(seat), range(self.size)
        workers = [[cell] for cell in view["workers"].values()]
        maps = [*workers, view["rivals"], view["grain"], self.seen(seat)]
        return [[[(x, y) in cells for x in field] for y in field] for cells in maps]

    def result(self) -> list[float]:
        lead = self.gathered[0] - self.gathered[1]
        return [lead, -lead]

    def ground(self, seen: set[Cell]) -> list[list[str]]:
        def mark(cell: Cell) -> str:
            return "#" if cell not in seen else "*" if cell in self.grain else "."

        return [[mark((x, y)) for x in range(self.size)] for y in range(self.size)]

    def in_sight(self, seat: int | None) -> list[tuple[int, str, Cell]]:
        """Each worker with its side and cell. A seat is not told the names of the other side's."""
        seen = self.seen(seat)
        return sorted(
            (
                (side, name if seat in (side, None) else "", cell)
                for side in (0, 1)
                for name, cell in self.workers[side].items()
                if cell in seen
            ),
            key=lambda worker: (worker[0] == seat, worker),
        )

    def draw(self, seat: int | None) -> str:
        rows = self.ground(self.seen(seat))
        for side, name, (x, y) in self.in_sight(seat):
            rows[y][x] = (name.upper() if seat is None and side else name) or "@"
        score = f"Gathered {self.gathered[0]} to {self.gathered[1]}; {self.rounds_left} rounds left"
        return "\n".join([*map(" ".join, rows), score])

    def scene(self, seat: int | None) -> dict[str, Any]:
        rows = ["".join(row) for row in self.ground(self.seen(seat))]
        grid = {"shape": "grid", "rows": rows, "squares": {"#": "dark", "*": "yellow"}}
        # The page marks the piece whose name is that of the part that is to be chosen.
        pieces = [
            {"shape": "piece", "at": cell, "paint": side, "text": name, "name": name}
            for side, name, cell in self.in_sight(seat)
        ]
        return {"shapes": [grid, *pieces], "scores": self.gathered}


arena_game.run(Harvest)
