"""A game of simultaneous moves. Try: arena league goofspiel.py:cards=7 random mcts"""

from __future__ import annotations

from typing import Any

import arena_game


class Goofspiel(arena_game.Game):
    """Bid a card for each prize, both at once. The higher card takes it, and a tie discards it.

    The payoff is the lead in points.
    """

    name = "goofspiel"
    seats = 2
    zero_sum = True
    perfect_information = True
    settings = {"cards": arena_game.Setting(13, "The highest card and prize.", min=2, max=50)}

    @classmethod
    def configure(cls, settings: dict[str, Any]) -> dict[str, Any]:
        total = sum(range(1, settings["cards"] + 1))
        return {"payoffs": (-total, total)}

    def __init__(self, setup: arena_game.Setup) -> None:
        cards = self.cards = range(1, setup.settings["cards"] + 1)
        self.rng = setup.rng
        self.hands = [list(cards), list(cards)]
        self.points = [0, 0]
        self.prizes = list(cards)
        self.prize = self.turn_up()

    def turn_up(self) -> int | None:
        # Drawn only now: a pile shuffled in advance would be a secret that a copy gives away.
        return self.prizes.pop(self.rng.randrange(len(self.prizes))) if self.prizes else None

    def to_act(self) -> list[int]:
        return [0, 1] if self.prize else []

    def legal(self, seat: int) -> list[str]:
        return [str(card) for card in self.hands[seat]]

    def play(self, actions: dict[int, str]) -> None:
        bids = [int(actions[0]), int(actions[1])]
        for seat, bid in enumerate(bids):
            self.hands[seat].remove(bid)
        if self.prize and bids[0] != bids[1]:
            self.points[bids.index(max(bids))] += self.prize
        self.prize = self.turn_up()

    def view(self, seat: int) -> dict[str, Any]:
        return {
            "prize": self.prize,
            "to_come": self.prizes,
            "hands": self.hands,
            "points": self.points,
        }

    # These two make it an environment for learners.

    def all_actions(self) -> list[str]:
        return [str(card) for card in self.cards]

    def tensor(self, seat: int) -> list[list[float]]:
        piles = self.hands[seat], self.hands[1 - seat], self.prizes, [self.prize]
        return [[card in pile for card in self.cards] for pile in piles]

    def result(self) -> list[float]:
        lead = self.points[0] - self.points[1]
        return [lead, -lead]

    def draw(self, seat: int | None) -> str:
        lines = [f"seat {s}: {self.points[s]} points, holds {self.hands[s]}" for s in (0, 1)]
        return "\n".join([*lines, f"prize: {self.prize or 'none'}"])


arena_game.run(Goofspiel)
