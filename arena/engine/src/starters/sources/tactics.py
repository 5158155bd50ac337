from arena_bot import Position, Setup


def evaluate(position: Position, setup: Setup) -> float:
    """Guesses this bot's payoff in an unfinished game. A better guess makes a better bot."""
    fighters, rows = position.view(setup.seat)["fighters"], setup.rules["map"]
    me, enemy = fighters[setup.seat], fighters[1 - setup.seat]
    # It wants a lead in hit points, and then to be near the centre.
    lead = (me["hp"] - enemy["hp"]) / (me["hp"] + enemy["hp"])
    distance = abs(me["cell"]["x"] - len(rows[0]) // 2) + abs(me["cell"]["y"] - len(rows) // 2)
    return float(0.8 * lead - distance / 500)
