"""An entry with a file of its own."""

from pathlib import Path

import arena_bot

PATIENCE = int(Path("patience.txt").read_text())


class Grudger(arena_bot.Bot):
    wrongs = 0

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        self.wrongs += bool(view["last"]) and view["last"]["theirs"] == "defect"
        return "defect" if self.wrongs > PATIENCE else "cooperate"


arena_bot.run(Grudger)
