import arena_bot
from arena_bot import View


class MyBot(arena_bot.Bot):
    """Takes what it can as the jaguar, and closes ranks as the dogs."""

    games = ("{{game}}",)

    def act(self, view: View, legal: list[str]) -> str:
        # A step is written "c3-c4", and a chain of jumps "c3xc5xe3".
        self.rng.shuffle(legal)
        if view["side"] == "jaguar":
            return max(legal, key=lambda move: move.count("x"))
        # The dogs start on the low ranks, so this brings up the rear.
        return min(legal, key=lambda move: (move[4] <= move[1], move[1]))


if __name__ == "__main__":
    arena_bot.run(MyBot)
