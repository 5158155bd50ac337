import arena_bot


class Copycat(arena_bot.Bot):
    games = ("ipd",)

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return str(view["last"]["theirs"]) if view["last"] else "cooperate"


arena_bot.run(Copycat)
