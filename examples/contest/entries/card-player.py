"""An entry for the wrong game."""

import arena_bot


class CardPlayer(arena_bot.Bot):
    games = ("holdem",)

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return legal[0]


arena_bot.run(CardPlayer)
