"""A bot as it was written for the helper of 0.1."""

import arena_bot

FIELDS = {"matrix": "last", "holdem": "hole", "tree": "set", "onca": "position", "tactics": "turn"}


class Old(arena_bot.Bot):
    games = tuple(FIELDS)

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        self.observe(view)
        return self.rng.choice(legal)

    def observe(self, view: arena_bot.View) -> None:
        assert FIELDS[self.setup.family] in view and self.setup.seat < self.setup.seats


arena_bot.run(Old)
