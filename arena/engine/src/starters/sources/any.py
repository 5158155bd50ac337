import arena_bot
from arena_bot import View


class MyBot(arena_bot.Bot):
    """Plays any game, knowing only what is legal."""

    def act(self, view: View, legal: list[str]) -> str:
        # The first action is the most passive.
        return self.rng.choice(legal) if self.rng.random() < 0.5 else legal[0]


if __name__ == "__main__":
    arena_bot.run(MyBot)
