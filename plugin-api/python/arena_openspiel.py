"""OpenSpiel's games for the arena, through the user's own `pip install open_spiel`.

arena league openspiel:game=connect_four,rows=5 mcts random
"""

from __future__ import annotations

import copy
import difflib
import math
import random
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any, ClassVar

import arena_game
from arena_game import Refusal, Setting

try:
    import pyspiel
except ImportError as error:
    pyspiel, IMPORT_ERROR = None, str(error)

# OpenSpiel's numbers for a turn that is no player's.
CHANCE, SIMULTANEOUS, TERMINAL = -1, -2, -4

SEED_PARAMETERS = ("rng_seed", "seed")

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

STEP_TIMES = {"bridge": 120, "bridge_uncontested_bidding": 120}
"""These score a deal by solving it, which can take seconds."""

LEAST_PAYOFFS = {"crazy_eights": -2000.0}
"""Where OpenSpiel's own bound is too high: it declares -544, and a full hand can cost more."""


class OpenSpiel(arena_game.Game):
    """A game of OpenSpiel, named by `game`. Other settings go to that game."""

    name = "openspiel"
    version = getattr(pyspiel, "__version__", None)
    settings = {"game": Setting(str, "OpenSpiel's short name for it, such as connect_four.")}
    other_settings = True

    game: ClassVar[Any]
    kind: ClassVar[Any]
    seed_parameter: ClassVar[str | None] = None
    """Set if the game rolls its own dice."""

    @classmethod
    def configure(cls, settings: dict[str, Any]) -> dict[str, Any]:
        if pyspiel is None:
            raise Refusal(
                f"{sys.executable} cannot import OpenSpiel ({IMPORT_ERROR}). Get it with "
                "`pip install open_spiel`, or set ARENA_PYTHON to a Python that has it"
            )
        game = cls.game = load(settings.pop("game"), settings)
        kind = cls.kind = game.get_type()
        if reason := unfit(game):
            raise Refusal(f"{kind.short_name} {reason}")
        if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
            cls.seed_parameter = seed_parameter(kind)
        # A one-shot game without chance has nothing to hide. A clone of a game that rolls its own
        # dice would show them.
        cls.perfect_information = not cls.seed_parameter and (
            kind.information.name == "PERFECT_INFORMATION"
            or (kind.information.name, kind.chance_mode.name) == ("ONE_SHOT", "DETERMINISTIC")
        )
        return {
            "seats": game.num_players(),
            "payoffs": (LEAST_PAYOFFS.get(kind.short_name, game.min_utility()), game.max_utility()),
            "zero_sum": kind.utility.name in ("ZERO_SUM", "CONSTANT_SUM"),
            "perfect_information": cls.perfect_information,
            "most_steps": game.max_game_length() if game.max_game_length() > 0 else None,
            "step_time": STEP_TIMES.get(kind.short_name),
        }

    def __init__(self, setup: arena_game.Setup) -> None:
        self.rng, game = setup.rng, self.game
        if self.seed_parameter:
            # Its generator belongs to the game, not the state, so each match loads its own.
            seed = {self.seed_parameter: self.rng.randrange(1, 2**30)}
            game = pyspiel.load_game(self.kind.short_name, {**game.get_parameters(), **seed})
        self.state = game.new_initial_state()
        self.names: dict[int, dict[str, int]] = {}
        """Each seat's actions by name. A step replaces it, so copies can share it."""
        self.roll()

    def roll(self) -> int:
        """Plays chance's turns, and returns whose turn follows."""
        state = self.state
        while (player := int(state.current_player())) == CHANCE:
            outcomes = state.chance_outcomes()
            left = self.rng.random()
            for outcome, probability in outcomes:  # noqa: B007
                left -= probability
                if left < 0:
                    break
            state.apply_action(outcome)
        return player

    def to_act(self) -> list[int]:
        player = self.state.current_player()
        if player == SIMULTANEOUS:
            return [s for s in range(self.game.num_players()) if self.state.legal_actions(s)]
        return [] if self.state.is_terminal() else [player]

    def legal(self, seat: int) -> list[str]:
        return list(self.actions(seat))

    def actions(self, seat: int) -> dict[str, int]:
        if seat not in self.names:
            numbers = self.state.legal_actions(seat)
            texts = [self.state.action_to_string(seat, number) for number in numbers]
            self.names[seat] = name_actions(texts, numbers)
        return self.names[seat]

    def play(self, actions: dict[int, str]) -> None:
        numbers = {seat: self.actions(seat)[name] for seat, name in actions.items()}
        if self.state.is_simultaneous_node():
            seats = range(self.game.num_players())
            self.state.apply_actions([numbers.get(s, pyspiel.INVALID_ACTION) for s in seats])
        else:
            self.state.apply_action(*numbers.values())
        self.names = {}
        self.roll()

    def play_out(self, picker: random.Random, most: int) -> int:
        state, pick = self.state, picker.random
        self.names = {}
        player = state.current_player()
        for step in range(most):
            if player == TERMINAL or state.is_terminal():
                return step
            if player == SIMULTANEOUS:
                choices = map(state.legal_actions, range(self.game.num_players()))
                state.apply_actions([picker.choice(c or [pyspiel.INVALID_ACTION]) for c in choices])
            else:
                numbers = state.legal_actions()
                state.apply_action(numbers[int(pick() * len(numbers))])
            if (player := state.current_player()) == CHANCE:
                player = self.roll()
        return most

    def view(self, seat: int) -> dict[str, Any]:
        view, state, kind = {}, self.state, self.kind
        if kind.provides_observation_string:
            view["observation"] = state.observation_string(seat)
        if kind.provides_information_state_string:
            view["information_state"] = state.information_state_string(seat)
        if not view and kind.provides_observation_tensor:
            view["observation_tensor"] = state.observation_tensor(seat)
        if not view and kind.provides_information_state_tensor:
            view["information_state_tensor"] = state.information_state_tensor(seat)
        if self.perfect_information:
            view["state"] = str(state)
        return view

    def draw(self, seat: int | None) -> str:
        if seat is None or self.perfect_information:
            return str(self.state)
        return str(next(iter(self.view(seat).values()), ""))

    def result(self) -> list[float]:
        return list(self.state.returns())

    def copy(self) -> OpenSpiel:
        twin = copy.copy(self)
        twin.state = self.state.clone()
        return twin


def name_actions(texts: list[str], numbers: list[int]) -> dict[str, int]:
    """Keeps OpenSpiel's names if it can. One that is empty or not unique gets its number."""
    named = dict(zip(texts, numbers))  # noqa: B905
    if len(named) == len(texts) and all(t and t.isprintable() and t == t.strip() for t in texts):
        return named
    texts = [" ".join("".join(c if c.isprintable() else " " for c in t).split()) for t in texts]
    counts = Counter(texts)
    named = {}
    for text, number in zip(texts, numbers):  # noqa: B905
        name = text
        while not name or name in named or counts[name] > (name == text):
            name = f"{name} #{number}".lstrip()
        named[name] = number
    return named


def load(name: str, settings: dict[str, str]) -> Any:
    parameters: dict[str, Any] = {}
    if "(" in name:  # OpenSpiel's own notation, as in misere(game=tic_tac_toe()).
        parameters = convert("game", name, {})
        name = parameters.pop("name")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    kind = kinds[find(name, kinds, "OpenSpiel has no game")]
    defaults = kind.parameter_specification
    for given, text in settings.items():
        key = find(given, defaults, f"{kind.short_name} has no setting")
        if kind.chance_mode.name == "SAMPLED_STOCHASTIC" and key in SEED_PARAMETERS:
            raise Refusal(f"{given} cannot be set, since the arena seeds each match")
        parameters[key] = convert(given, text, defaults[key])
    try:
        game = pyspiel.load_game(kind.short_name, parameters)
        # Some games check their parameters only here.
        game.new_initial_state()
    except Exception as error:
        reason = " ".join(str(error).split())
        raise Refusal(f"OpenSpiel cannot load {kind.short_name}: {reason}") from None
    return game


def find(given: str, names: Iterable[str], missing: str) -> str:
    """Finds a name in any case, and with `-` for `_`."""
    known = {name.lower().replace("-", "_"): name for name in names}
    key = given.lower().replace("-", "_")
    if key in known:
        return known[key]
    if near := difflib.get_close_matches(key, known):
        raise Refusal(f"{missing} {given}; did you mean {' or '.join(known[n] for n in near)}?")
    raise Refusal(f"{missing} {given}; it has {', '.join(sorted(known.values())) or 'none'}")


def convert(key: str, text: str, default: Any) -> Any:
    try:
        if isinstance(default, bool):
            return FLAGS[text.lower()]
        if isinstance(default, dict):  # A game within the game.
            return pyspiel.game_parameters_from_string(text)
        return type(default)(text)
    except (KeyError, ValueError, pyspiel.SpielError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number", dict: "a game"}
        raise Refusal(f"{key} must be {wanted[type(default)]}, not {text}") from None


def seed_parameter(kind: Any) -> str | None:
    return next((key for key in SEED_PARAMETERS if key in kind.parameter_specification), None)


def unfit(game: Any) -> str | None:
    """Says why the arena cannot play a game, if it cannot."""
    kind, players = game.get_type(), game.num_players()
    if kind.dynamics.name == "MEAN_FIELD":
        return "is a mean-field game, which has a crowd and no seats"
    if not 2 <= players <= 16:
        return f"has {players} player{'s' * (players != 1)}, and the arena seats 2 to 16"
    if not math.isfinite(game.max_utility() - game.min_utility()):
        return "has no bounds on its payoffs"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC" and not seed_parameter(kind):
        return "rolls its own dice and takes no seed, so its matches cannot be repeated"
    return None


arena_game.run(OpenSpiel)
