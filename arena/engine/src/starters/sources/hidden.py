import arena_bot
from arena_bot import Legal, Move, View


def worth(view: View, action: str) -> float:
    """Judges an action by what this seat can see, which is whatever the game's `view` returns."""
    # What you know of the game goes here. For now, it likes an action that the view mentions.
    return float(action in str(view))


class MyBot(arena_bot.Bot):
    """Takes the action that looks best in its view."""

    games = ("{{game}}",)

    def act(self, view: View, legal: Legal) -> Move:
        if isinstance(legal, dict):  # A move in parts needs an action for each.
            return {part: self.act(view, actions) for part, actions in legal.items()}
        self.rng.shuffle(legal)  # So that chance decides between equals.
        return max(legal, key=lambda action: worth(view, action))


if __name__ == "__main__":
    arena_bot.run(MyBot)
