"""Plays anywhere."""

import arena_bot


class Anywhere(arena_bot.Bot):
    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return self.rng.choice(legal)


arena_bot.run(Anywhere)
