import arena_bot
from arena_bot import View


class MyBot(arena_bot.Bot):
    """Raises with a pair, and calls small bets."""

    games = ("{{game}}",)

    def act(self, view: View, legal: list[str]) -> str:
        # A card is a rank and a suit, such as "As".
        ranks = [card[0] for card in view["hole"] + view["board"]]
        has_pair = any(ranks.count(card[0]) > 1 for card in view["hole"])
        if has_pair and view["raise"] is not None:
            return f"raise {view['raise']['min']}"
        if view["call"] == 0:
            return "check"
        return "call" if has_pair or view["call"] <= view["pot"] / 4 else "fold"


if __name__ == "__main__":
    arena_bot.run(MyBot)
