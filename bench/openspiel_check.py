"""Checks connect-four's move counts and the bridge against OpenSpiel. Any disagreement fails it."""

import argparse
import csv
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import harness

LEAST_FINISHED = 90
LONGEST_LEAGUE_SECONDS = 600
MOST_STATES = 10_000
REFUSED = 2

# Each game's kind, name and parameters.
COMPARED: list[tuple[str, str, dict[str, int]]] = [
    ("turns", "tic_tac_toe", {}),
    ("turns", "connect_four", {"rows": 5}),
    ("chance", "pig", {"winscore": 20}),
    ("chance", "backgammon", {}),
    ("hidden", "leduc_poker", {}),
    ("hidden", "liars_dice", {}),
    ("simultaneous", "goofspiel", {"num_cards": 5}),
    ("simultaneous", "matrix_pd", {}),
    ("three seats", "kuhn_poker", {"players": 3}),
    ("three seats", "goofspiel", {"players": 3, "num_cards": 4}),
]

# Settings that OpenSpiel's own declarations do not fit, and games within games. Each has its seats.
AWKWARD = {
    "go_fish,players=3": 3,
    "go_fish,most_books_wins=false": 2,
    "hex,swap=true,board_size=2": 2,
    "hanabi,random_start_player=true": 2,
    "add_noise(game=kuhn_poker()),epsilon=0.5,seed=3": 2,
    "add_noise(game=tic_tac_toe(),epsilon=1,seed=3)": 2,
    "misere(game=connect_four(rows=4,columns=5))": 2,
    "misere(game=tarok())": 3,
    "repeated_game(stage_game=matrix_pd(),num_repetitions=3)": 2,
    "turn_based_simultaneous_game(game=goofspiel(num_cards=4,imp_info=true))": 2,
}

# Games whose observations are compared with OpenSpiel's after every move. They have no chance.
OBSERVED = ["phantom_go(board_size=3)", "dark_chess(board_size=4)"]

# A random bot that writes down all that it is shown, and what it chooses.
WITNESS = """
import json, arena_bot

class Witness(arena_bot.Bot):
    def note(self, **entry):
        with open({log!r}, "a") as log:
            print(json.dumps(dict(entry, seat=self.setup.seat)), file=log)

    def act(self, view, legal):
        choice = self.rng.randrange(len(legal))
        self.note(view=view, choices=len(legal), choice=choice)
        return legal[choice]

    def observe(self, view):
        self.note(view=view)

arena_bot.run(Witness)
"""

Entry = dict[str, Any]
# One of OpenSpiel's states.
State = Any


class Disagreement(Exception):
    pass


@dataclass(frozen=True)
class League:
    """How a league of one of OpenSpiel's games went."""

    status: int
    errors: str
    faults: int
    # Each match's, by seat.
    payoffs: list[list[float]]
    log: list[Entry]


def league(arena: Path, game: str, witnesses: int, others: int, cycles: int) -> League:
    """Play with one job, so that the log has one match after another."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log, out = folder / "seen.log", folder / "league.db"
        log.touch()
        (folder / "witness.py").write_text(WITNESS.format(log=str(log)))
        bots = [f"witness.py:copies={witnesses}", *[f"random:copies={others}"] * (others > 0)]
        options = [f"--cycles={cycles}", f"--out={out}", "--seed=1", "--jobs=1", "--move-time=10s"]
        done = subprocess.run(
            [str(arena), "league", f"openspiel:game={game}", *bots, *options],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
            timeout=LONGEST_LEAGUE_SECONDS,
        )
        if done.returncode != 0:
            return League(done.returncode, done.stderr.strip(), 0, [], [])
        payoffs: dict[tuple[int, int], list[float]] = {}
        with closing(sqlite3.connect(out)) as database:
            (faults,) = database.execute("SELECT count(*) FROM faults").fetchone()
            paid = "SELECT cycle, number, payoff FROM results ORDER BY cycle, number, seat"
            for cycle, number, payoff in database.execute(paid):
                payoffs.setdefault((cycle, number), []).append(payoff)
        entries = [json.loads(line) for line in log.read_text().splitlines()]
    return League(0, done.stderr.strip(), faults, list(payoffs.values()), entries)


def count_lines(game: Any, deepest: int) -> Iterator[tuple[int, int]]:
    """The lines of play of each length, and those that end in a win.

    Lines that reach the same board are followed once, and counted for all.
    """
    level: list[tuple[State, int]] = [(game.new_initial_state(), 1)]
    for _ in range(deepest):
        states: dict[str, State] = {}
        ways: Counter[str] = Counter()
        for state, count in level:
            for action in state.legal_actions():
                child = state.child(action)
                board = str(child)
                states[board] = child
                ways[board] += count
        level = [(states[board], count) for board, count in ways.items()]
        yield ways.total(), sum(count for state, count in level if any(state.returns()))


def perft(pyspiel: Any, _: Path) -> Iterator[str]:
    with (harness.ROOT / "plugins/connect-four/perft.csv").open() as file:
        table = [{key: int(value) for key, value in row.items()} for row in csv.DictReader(file)]
    for columns, rows in sorted({(row["columns"], row["rows"]) for row in table}):
        own = [row for row in table if (row["columns"], row["rows"]) == (columns, rows)]
        game = pyspiel.load_game("connect_four", {"columns": columns, "rows": rows})
        counts = list(count_lines(game, max(row["depth"] for row in own)))
        for row in own:
            if (row["lines"], row["wins"]) != (theirs := counts[row["depth"] - 1]):
                yield f"perft.csv has {row}, and OpenSpiel {theirs}"
    print(f"Recounted {len(table)} rows of perft.csv.")


def after_chance(states: Iterable[State]) -> Iterator[State]:
    for state in states:
        if state.is_chance_node():
            yield from after_chance(state.child(outcome) for outcome, _ in state.chance_outcomes())
        else:
            yield state


def fits(state: State, entry: Entry) -> bool:
    """Whether a seat would be shown and offered that in this state."""
    seat = entry["seat"]
    shown: dict[str, Callable[[int], str]] = {
        "observation": state.observation_string,
        "information_state": state.information_state_string,
        "state": lambda _: str(state),
    }
    return len(state.legal_actions(seat)) == entry.get("choices", 0) and all(
        shown[key](seat) == value for key, value in entry["view"].items()
    )


def replay(game: Any, log: deque[Entry]) -> list[list[float]]:
    """Take one match from the log, and return OpenSpiel's payoffs for it.

    The log lacks the dice, so this follows every outcome of chance that fits what the seats saw.
    """

    def narrow(states: list[State], entry: Entry) -> list[State]:
        # Dice that fall in another order give the same state, which would double at each roll.
        if fitting := {str(state): state for state in states if fits(state, entry)}:
            return list(fitting.values())
        raise Disagreement(f"no state of OpenSpiel's fits {entry}")

    states, seats = list(after_chance([game.new_initial_state()])), game.num_players()
    while "choice" in log[0]:
        step = [log.popleft() for _ in range(seats if states[0].is_simultaneous_node() else 1)]
        for entry in step:
            states = narrow(states, entry)
        for state in states:
            actions = [state.legal_actions(entry["seat"])[entry["choice"]] for entry in step]
            if state.is_simultaneous_node():
                state.apply_actions(actions)
            else:
                state.apply_action(*actions)
        states = list(islice(after_chance(states), MOST_STATES))
    for _ in range(seats):
        states = narrow(states, log.popleft())
    return [state.returns() for state in states if state.is_terminal()]


def returns(pyspiel: Any, arena: Path) -> Iterator[str]:
    for kind, name, parameters in COMPARED:
        game = pyspiel.load_game(name, parameters)
        title = ",".join([name, *(f"{key}={value}" for key, value in parameters.items())])
        played = league(arena, title, game.num_players(), 0, cycles=5)
        log = deque(played.log)
        try:
            if played.status != 0 or played.faults or not played.payoffs:
                raise Disagreement(f"its league failed: {played.errors}")
            for ours in played.payoffs:
                theirs = replay(game, log)
                if not theirs or any(each != ours for each in theirs):
                    raise Disagreement(f"the arena pays {ours}, and OpenSpiel {theirs}")
            if log:
                raise Disagreement("more was played than was stored")
            print(f"{title} ({kind}): {len(played.payoffs)} matches pay the same.")
        except Disagreement as disagreement:
            yield f"{title}: {disagreement}"


def observations(pyspiel: Any, arena: Path) -> Iterator[str]:
    for name in OBSERVED:
        game, log = pyspiel.load_game(name), deque(league(arena, name, 2, 0, cycles=2).log)
        if not log:
            yield f"{name}: its league failed"
        while log:
            states, entries = [game.new_initial_state()], []
            while not states[-1].is_terminal():
                entries.append(log.popleft())
                states.append(states[-1].child(states[-1].legal_actions()[entries[-1]["choice"]]))
            entries += log.popleft(), log.popleft()
            for seat in 0, 1:
                views = (entry["view"] for entry in entries if entry["seat"] == seat)
                shown = [it for view in views for it in view["observations"]]
                if shown != [state.observation_string(seat) for state in states]:
                    yield f"{name}: seat {seat} is not shown its history of observations"
    print(f"Compared the observations of {len(OBSERVED)} games.")


def awkward(_: Any, arena: Path) -> Iterator[str]:
    for name, seats in AWKWARD.items():
        played = league(arena, name, 1, seats - 1, cycles=3)
        if played.status != 0 or played.faults or not played.payoffs:
            yield f"{name}: status {played.status}, {played.faults} faults: {played.errors}"
    print(f"Played {len(AWKWARD)} games with awkward settings.")


def leagues(pyspiel: Any, arena: Path) -> Iterator[str]:
    import_module("open_spiel.python.games")
    names = [kind.short_name for kind in pyspiel.registered_games() if kind.default_loadable]
    players = {name: pyspiel.load_game(name).num_players() for name in sorted(names)}
    names = [name for name, count in players.items() if count >= 2]

    def play(name: str) -> League:
        return league(arena, name, 1, players[name] - 1, cycles=1)

    finished = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, played in zip(names, pool.map(play, names), strict=True):
            # The reason for a refusal begins with the game's name.
            _, is_explained, reason = played.errors.partition(f": {name} ")
            if played.status == 0 and played.payoffs and not played.faults:
                finished += 1
            elif played.status == REFUSED and is_explained:
                print(f"Refused: {name} {' '.join(reason.split())}")
            else:
                yield f"{name}: status {played.status}, {played.faults} faults: {played.errors}"
    print(f"{finished} of {len(names)} games finished a league.")
    if finished < LEAST_FINISHED:
        yield f"fewer than {LEAST_FINISHED} games finished a league"


def main() -> None:
    parts = {part.__name__: part for part in [perft, returns, observations, awkward, leagues]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", type=Path, help="the binary, in place of a release build")
    parser.add_argument("--only", choices=parts, nargs="+", help="the checks to run")
    options = parser.parse_args()
    if not find_spec("pyspiel"):
        harness.require("open_spiel==2.0.2")
    import pyspiel

    os.environ.setdefault("ARENA_PYTHON", sys.executable)
    if not options.arena:
        harness.build()
    arena = (options.arena or harness.ARENA).resolve()
    found = [each for name in options.only or parts for each in parts[name](pyspiel, arena)]
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main()
