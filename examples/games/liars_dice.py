"""A game with hidden dice. Try: arena league liars_dice.py:dice=3 random my_bot.py"""

from __future__ import annotations

from typing import Any

import arena_game
from arena_game import Setting


class LiarsDice(arena_game.Game):
    """Bid on everyone's hidden dice, or call the last bidder a liar.

    The bid `3x5` claims that at least three dice show a five. Each bid must raise the count, or
    keep it and raise the face. A call ends the game, and whoever was wrong pays the other 1.
    """

    name = "liars-dice"
    seats = (2, 6)
    payoffs = (-1, 1)
    zero_sum = True
    settings = {
        "dice": Setting(5, "How many each player has.", min=1, max=10),
        "faces": Setting(6, "How many each die has.", min=2, max=20),
        "wild": Setting(True, "Whether a one counts as any face."),
    }

    def __init__(self, setup: arena_game.Setup) -> None:
        dice, faces = setup.settings["dice"], setup.settings["faces"]
        self.wild = setup.settings["wild"]
        self.cups = [
            sorted(setup.rng.randint(1, faces) for _ in range(dice)) for _ in range(setup.seats)
        ]
        counts = range(1, dice * setup.seats + 1)
        self.higher = [f"{count}x{face}" for count in counts for face in range(1, faces + 1)]
        self.bids: list[str] = []
        self.called = False

    def mover(self) -> int:
        return len(self.bids) % len(self.cups)

    def to_act(self) -> list[int]:
        return [] if self.called else [self.mover()]

    def legal(self, seat: int) -> list[str]:
        return ["liar", *self.higher] if self.bids else self.higher

    def play(self, actions: dict[int, str]) -> None:
        action = actions[self.mover()]
        if action == "liar":
            self.called = True
        else:
            self.bids.append(action)
            self.higher = self.higher[self.higher.index(action) + 1 :]

    def view(self, seat: int) -> dict[str, Any]:
        shown = self.cups if self.called else None
        return {"dice": self.cups[seat], "bids": self.bids, "shown": shown}

    def result(self) -> list[float]:
        count, face = map(int, self.bids[-1].split("x"))
        found = sum(die == face or (self.wild and die == 1) for cup in self.cups for die in cup)
        caller, payoffs = self.mover(), [0.0] * len(self.cups)
        payoffs[caller] = 1 if found < count else -1
        payoffs[caller - 1] = -payoffs[caller]
        return payoffs

    def draw(self, seat: int | None) -> str:
        lines = []
        for owner, cup in enumerate(self.cups):
            seen = self.called or seat in (None, owner)
            lines.append(f"seat {owner}: " + " ".join(str(die) if seen else "?" for die in cup))
        return "\n".join([*lines, f"bids: {' '.join(self.bids) or 'none'}"])


arena_game.run(LiarsDice)
