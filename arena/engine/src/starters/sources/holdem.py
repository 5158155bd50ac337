import arena_bot
from arena_bot import View

# The expected share of the pot above which it raises.
NERVE = 0.7


class MyBot(arena_bot.Bot):
    """Raises its good hands, and calls when the pot odds allow."""

    games = ("{{game}}",)

    def act(self, view: View, legal: list[str]) -> str:
        opponents = sum(player["status"] not in ("out", "folded") for player in view["players"]) - 1
        share = self.equity(view["hole"], view["board"], opponents, samples=100).share
        call, pot = view["call"], view["pot"]
        if share > NERVE and view["raise"] is not None:
            return f"raise {min(view['raise']['min'] + pot, view['raise']['max'])}"
        if call == 0:
            return "check"
        return "call" if share * (pot + call) >= call else "fold"


if __name__ == "__main__":
    arena_bot.run(MyBot)
