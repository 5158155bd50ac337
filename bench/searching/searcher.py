"""Times some searches from the first position of a match, writes their rates, and gives up."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import arena_bot
import arena_game
import four
import quick_four

ROUNDS = 7


class Searcher(arena_bot.Bot):
    out = arena_bot.Param(str)
    depth = arena_bot.Param(4)
    rules = arena_bot.Param("", options=["", "Four", "QuickFour"])
    """The class whose copy is timed too."""

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        searches: dict[str, Callable[[Any], object]] = {
            "Every line": lambda start: self.count(start, self.depth),
            "Alpha-beta": lambda start: self.value(start, self.depth + 2, -9, 9, False),
            "Alpha-beta that reads views": lambda start: self.value(
                start, self.depth + 1, -9, 9, True
            ),
            "Random lines, step by step": self.wander,
        }
        starts: list[Callable[[], Any]] = [self.position]
        if self.rules:
            kind = four.Four if self.rules == "Four" else quick_four.QuickFour
            starts.append(lambda: kind(arena_game.Setup({}, 2, self.rng)))
        rates = {name: [0.0] * len(starts) for name in searches}
        for name, search in searches.items():
            for index, start in [*enumerate(starts)] * ROUNDS:
                self.rng.seed(1)
                self.nodes, began = 0, time.perf_counter()
                search(start())
                rate = self.nodes / (time.perf_counter() - began)
                rates[name][index] = max(rates[name][index], rate)
        Path(self.out).write_text(json.dumps(rates))
        return "resign"

    def after(self, position: Any, seat: int, action: str) -> Any:
        self.nodes += 1
        position = position.copy()
        position.play({seat: action})
        return position

    def count(self, position: Any, depth: int) -> None:
        for seat in position.to_act() if depth else ():
            for action in position.legal(seat):
                self.count(self.after(position, seat, action), depth - 1)

    def value(self, position: Any, depth: int, alpha: float, beta: float, reads: bool) -> float:
        """For seat 0. Chance stands in for the judgement of a position."""
        if not (seats := position.to_act()):
            return float(position.result()[0])
        if depth == 0:
            return self.rng.random() if not reads or position.view(0) else 0
        for action in position.legal(seats[0]):
            after = self.after(position, seats[0], action)
            value = self.value(after, depth - 1, alpha, beta, reads)
            alpha, beta = (alpha, min(beta, value)) if seats[0] else (max(alpha, value), beta)
            if alpha >= beta:
                break
        return beta if seats[0] else alpha

    def wander(self, start: Any) -> None:
        while self.nodes < 1000:
            position = start.copy()
            while seats := position.to_act():
                position.play({seats[0]: self.rng.choice(position.legal(seats[0]))})
                self.nodes += 1


if __name__ == "__main__":
    arena_bot.run(Searcher)
