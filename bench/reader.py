"""A bot that needs all of every view. It runs on the helper of any release."""

import arena_bot


class Reader(arena_bot.Bot):
    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return self.rng.choice(legal[: min(len(view), 2)])


arena_bot.run(Reader)
