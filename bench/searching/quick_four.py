"""The same game with a `copy` of its own, which is several times as fast."""

from __future__ import annotations

import arena_game
import four


class QuickFour(four.Four):
    def copy(self) -> QuickFour:
        twin = object.__new__(QuickFour)
        twin.columns = [column[:] for column in self.columns]
        twin.played, twin.is_won = self.played, self.is_won
        return twin


arena_game.run(QuickFour)
