import arena_bot
from arena_bot import View


class MyBot(arena_bot.Bot):
    """Copies its opponent, but sometimes forgives."""

    games = ("{{game}}",)

    def act(self, view: View, legal: list[str]) -> str:
        was_wronged = view["last"] is not None and view["last"]["theirs"] == "defect"
        return "defect" if was_wronged and self.rng.random() >= 0.1 else "cooperate"


if __name__ == "__main__":
    arena_bot.run(MyBot)
