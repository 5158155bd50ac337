import arena_bot
from arena_bot import Legal, Move, View


class MyBot(arena_bot.Bot):
    """Plays any game, knowing only what is legal."""

    def act(self, view: View, legal: Legal) -> Move:
        if isinstance(legal, dict):  # A move in parts needs an action for each.
            return {part: self.act(view, actions) for part, actions in legal.items()}
        # The first action is the most passive.
        return self.rng.choice(legal) if self.rng.random() < 0.5 else legal[0]


if __name__ == "__main__":
    arena_bot.run(MyBot)
