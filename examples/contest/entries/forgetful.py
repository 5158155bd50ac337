"""An entry that starts well, and forgets that the first round has no last one."""

import arena_bot


class Forgetful(arena_bot.Bot):
    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return str(view["last"]["theirs"])


arena_bot.run(Forgetful)
