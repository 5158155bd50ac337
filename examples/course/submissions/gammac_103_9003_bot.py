"""Follows a plan, and has none for a long game."""

import arena_bot


class Planner(arena_bot.Bot):
    turn = -1

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        self.turn += 1
        return ["4", "3", "5", "2"][self.turn]


arena_bot.run(Planner)
