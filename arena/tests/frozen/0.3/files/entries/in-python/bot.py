import arena_bot
from arena_bot import Legal, Move, Position, Setup, View


def evaluate(position: Position, setup: Setup) -> float:
    """Guesses this bot's payoff in an unfinished game. A better guess makes a better bot."""
    # What you know of the game goes here: `position.view(setup.seat)` shows the position.
    return float(sum(setup.rules.get("payoffs", (0, 0)))) / 2


# The search: alpha-beta, one level deeper each time, until its steps run out. It takes every other
# seat to play against this one, and rolls any dice once for each action that it tries.

# For one move. Counting steps, and not time, lets a match be repeated.
STEPS = 2000
SAMPLES = 20
INFINITY = float("inf")


class OutOfSteps(Exception):
    pass


class MyBot(arena_bot.Bot):
    """Looks ahead with alpha-beta."""

    games = ("crosses",)

    def moves(self, legal: Legal) -> list[Move]:
        """The moves to try. One in parts has too many combinations, so those are sampled."""
        if isinstance(legal, list):
            return legal
        pick = self.rng.choice
        return [{part: pick(names) for part, names in legal.items()} for _ in range(SAMPLES)]

    def act(self, view: View, legal: Legal) -> Move:
        legal = self.moves(legal)
        self.rng.shuffle(legal)  # So that chance decides between equals.
        position, me = self.position(), self.setup.seat
        # A slow game, or a short move time, allows fewer.
        self.steps = min(STEPS, self.setup.rules.get("step_budget", STEPS))
        depth, best = 0, legal[0]
        self.cut_short = len(legal) > 1
        try:
            while self.cut_short:
                self.cut_short, alpha = False, -INFINITY
                # The best so far goes first, so that half a level is still of use.
                for action in [best, *(other for other in legal if other != best)]:
                    value = self.value_after(position, {me: action}, depth, alpha, INFINITY)
                    if value > alpha:
                        alpha, best = value, action
                depth += 1
        except OutOfSteps:
            pass
        return best

    def value_after(
        self, position: Position, chosen: dict[int, Move], depth: int, alpha: float, beta: float
    ) -> float:
        """What the `chosen` actions lead to for this bot, looking `depth` more actions ahead."""
        if self.steps <= 0:
            raise OutOfSteps
        self.steps -= 4  # A copy counts as three.
        me = self.setup.seat
        # Seats that act at once choose in turn here, and the step is played after the last.
        if len(chosen) == len(position.to_act()):
            position = position.copy()
            position.play(chosen)
            chosen = {}
        waiting = [seat for seat in position.to_act() if seat not in chosen]
        if not waiting:
            return position.result()[me]
        seat = me if me in waiting else waiting[0]
        legal = position.legal(seat)
        self.steps -= len(legal) // 10  # A long list takes time to arrive.
        if depth == 0:
            self.cut_short = True
            return evaluate(position, self.setup)
        for action in self.moves(legal):
            value = self.value_after(position, {**chosen, seat: action}, depth - 1, alpha, beta)
            if seat == me:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if alpha >= beta:
                break
        return alpha if seat == me else beta


if __name__ == "__main__":
    arena_bot.run(MyBot)
