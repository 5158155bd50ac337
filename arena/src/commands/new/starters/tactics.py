import arena_bot
from arena_bot import View


class MyBot(arena_bot.Bot):
    """Hits as hard as it can, or else makes for the centre."""

    games = ("{{game}}",)

    def act(self, view: View, legal: list[str]) -> str:
        # An order is an ability and its target, such as "step 4,7".
        rules, seat = self.setup.rules, self.setup.seat
        me, enemy = view["fighters"][seat], view["fighters"][1 - seat]
        hits = {
            f"{ability['name']} {enemy['cell']['x']},{enemy['cell']['y']}": ability["effect"]
            for ability in rules["characters"][me["character"]]["abilities"]
            if ability["effect"]["kind"] == "attack"
        }
        if attacks := [order for order in legal if order in hits]:
            return max(attacks, key=lambda order: hits[order]["damage"])
        steps = [order for order in legal if order.startswith("step ")]
        return min(steps, key=self.distance_to_centre, default="pass")

    def distance_to_centre(self, step: str) -> int:
        x, y = map(int, step.split()[1].split(","))
        rows = self.setup.rules["map"]
        return abs(x - len(rows[0]) // 2) + abs(y - len(rows) // 2)


if __name__ == "__main__":
    arena_bot.run(MyBot)
