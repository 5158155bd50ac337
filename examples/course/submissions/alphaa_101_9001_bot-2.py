"""Plays as near the middle as it can."""

import arena_bot


class Middle(arena_bot.Bot):
    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return min(legal, key=lambda column: abs(int(column) - 4))


arena_bot.run(Middle)
