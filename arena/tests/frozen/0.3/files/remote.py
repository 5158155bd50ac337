import arena_bot


class Remote(arena_bot.RemoteBot):
    def act(self, view, legal):
        with open("calls", "a") as calls:
            calls.write(".")
        self.add_note("asked")
        self.add_amounts(tokens=7)
        return legal[-1]


arena_bot.run(Remote)
