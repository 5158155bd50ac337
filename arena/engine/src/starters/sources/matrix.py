import arena_bot
from arena_bot import Setup, View


class MyBot(arena_bot.Bot):
    """Plays the move that would have done best lately."""

    games = ("{{game}}",)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # What each of its moves would have earned lately.
        self.earnings = dict.fromkeys(setup.rules["moves"], 0.0)

    def act(self, view: View, legal: list[str]) -> str:
        return max(legal, key=lambda move: self.earnings[move])

    def observe(self, view: View) -> None:
        rules = self.setup.rules
        theirs = rules["their_moves"].index(view["last"]["theirs"])
        for index, move in enumerate(rules["moves"]):
            self.earnings[move] = 0.9 * self.earnings[move] + rules["payoffs"][index][theirs]


if __name__ == "__main__":
    arena_bot.run(MyBot)
