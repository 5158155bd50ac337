import arena_bot


class Always(arena_bot.Bot):
    def act(self, view, legal):
        return "cooperate"


arena_bot.run(Always)
