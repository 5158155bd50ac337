"""A bot that plays at random. It runs on the helper of any release."""

import arena_bot


class Coin(arena_bot.Bot):
    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return self.rng.choice(legal[:2])


arena_bot.run(Coin)
