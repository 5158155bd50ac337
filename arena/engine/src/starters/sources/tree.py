import arena_bot
from arena_bot import Setup, View


class MyBot(arena_bot.Bot):
    """Learns during a match which actions pay."""

    games = ("{{game}}",)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # What each action of each information set has paid lately, and those of this hand.
        self.values: dict[tuple[str, str], float] = {}
        self.taken: list[tuple[str, str]] = []

    def act(self, view: View, legal: list[str]) -> str:
        if self.rng.random() < 0.1:
            action = self.rng.choice(legal)
        else:
            action = max(legal, key=lambda each: self.values.get((view["set"], each), 0.0))
        self.taken.append((view["set"], action))
        return action

    def observe(self, view: View) -> None:
        for choice in self.taken:
            self.values[choice] = 0.9 * self.values.get(choice, 0.0) + 0.1 * view["payoff"]
        self.taken.clear()


if __name__ == "__main__":
    arena_bot.run(MyBot)
