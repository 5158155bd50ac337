from arena_bot import Position, Setup


def evaluate(position: Position, setup: Setup) -> float:
    """Guesses this bot's payoff in an unfinished game. A better guess makes a better bot."""
    # A letter for each point, from the dogs' end: `d` for a dog, and `j` for the jaguar.
    points = position.view(setup.seat)["position"].split()[0]
    dogs = [point for point, letter in enumerate(points) if letter == "d"]
    # The dogs want to stay alive, and then to advance.
    for_dogs = (len(dogs) - 14) / 10 + sum(point // 5 for point in dogs) / 1000
    return for_dogs if setup.role == "dogs" else -for_dogs
