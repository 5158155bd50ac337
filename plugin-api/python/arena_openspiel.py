"""OpenSpiel's games for the arena, through the user's own `pip install open_spiel`.

arena league openspiel:game=connect_four,rows=5 mcts random
"""

from __future__ import annotations

import contextlib
import copy
import difflib
import importlib
import math
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import arena_game
from arena_game import Refusal, Setting

try:
    import pyspiel
except ImportError as error:
    pyspiel, IMPORT_ERROR = None, str(error)

# OpenSpiel's numbers for a turn that is no player's.
CHANCE, SIMULTANEOUS, TERMINAL = -1, -2, -4

Parameters = dict[str, Any]
"""A game's, with its `name`. That of a game within it, as in misere, is a value."""

SEED_PARAMETERS = ("rng_seed", "seed")

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

STEP_TIMES = {"bridge": 120, "bridge_uncontested_bidding": 120}
"""These score a deal by solving it, which can take seconds."""

LEAST_PAYOFFS = {"crazy_eights": -2000.0}
"""Where OpenSpiel's own bound is too high: it declares -544, and a full hand can cost more."""

FORGETFUL = {"go_fish"}
"""Their information state is only the latest observation."""


class OpenSpiel(arena_game.Game):
    """A game of OpenSpiel, named by `game`. Other settings go to that game."""

    name = "openspiel"
    version = getattr(pyspiel, "__version__", None)
    settings = {"game": Setting(str, "OpenSpiel's short name for it, such as connect_four.")}
    other_settings = True

    game: ClassVar[Any]
    kind: ClassVar[Any]
    parameters: ClassVar[Parameters]
    rolls_own_dice: ClassVar[bool]
    is_noisy: ClassVar[bool]
    most_steps: ClassVar[int]
    observer: ClassVar[str | None]
    """The state's method for an observation, if a seat needs all of them."""

    @classmethod
    def configure(cls, settings: dict[str, Any]) -> dict[str, Any]:
        if pyspiel is None:
            raise Refusal(
                f"{sys.executable} cannot import OpenSpiel ({IMPORT_ERROR}). Get it with "
                "`pip install open_spiel`, or set ARENA_PYTHON to a Python that has it"
            )
        parameters = cls.parameters = read(settings.pop("game"), settings)
        game = cls.game = try_loading(parameters)
        kind = cls.kind = game.get_type()
        names = {own["name"] for own in nested(parameters)}
        cls.rolls_own_dice = any(map(dice_seed, nested(parameters)))
        cls.is_noisy = "add_noise" in names
        if reason := unfit(game, cls.rolls_own_dice):
            raise Refusal(f"{parameters['name']} {reason}")
        # A one-shot game without chance has nothing to hide. A clone of a game that rolls its own
        # dice would show them.
        cls.perfect_information = not cls.rolls_own_dice and (
            kind.information.name == "PERFECT_INFORMATION"
            or (kind.information.name, kind.chance_mode.name) == ("ONE_SHOT", "DETERMINISTIC")
        )
        # A seat knows what its whole history of observations tells (spiel.h, ObservationString).
        cls.observer = None
        if not cls.perfect_information and (
            names & FORGETFUL or not kind.provides_information_state_string
        ):
            observers = "observation_string", "observation_tensor"
            cls.observer = next((it for it in observers if getattr(kind, f"provides_{it}")), None)
        # Hex with its swap outlasts the length that it declares, and go_fish for three may never
        # end. A match that lasts far longer is ended as it stands.
        cls.most_steps = min(max(10 * game.max_game_length(), 10_000), 2**32 - 1)
        return {
            "seats": game.num_players(),
            "payoffs": payoffs(game, names),
            "zero_sum": is_zero_sum(kind, parameters),
            "perfect_information": cls.perfect_information,
            "most_steps": cls.most_steps,
            "step_time": max((STEP_TIMES[it] for it in names & STEP_TIMES.keys()), default=None),
        }

    def __init__(self, setup: arena_game.Setup) -> None:
        self.rng, self.seeded, game = setup.rng, self.parameters, self.game
        if self.rolls_own_dice:
            # Its generator belongs to the game, not the state, so each match loads its own.
            self.seeded = copy.deepcopy(self.parameters)
            for own in nested(self.seeded):
                if key := dice_seed(own):
                    own[key] = self.rng.randrange(1, 2**30)
            game = load(self.seeded)
        self.state, self.steps_left = game.new_initial_state(), self.most_steps
        self.names: dict[int, dict[str, int]] = {}
        """Each seat's actions by name. A step replaces it, so copies can share it."""
        self.observations: list[list[Any]] = [
            [] for _ in range(setup.seats if self.observer else 0)
        ]
        """Each seat's, since it last acted."""
        self.observe()
        self.roll()

    def observe(self) -> None:
        for seat, own in enumerate(self.observations):
            own.append(getattr(self.state, str(self.observer))(seat))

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
            self.observe()
        return player

    def to_act(self) -> list[int]:
        if not self.steps_left:
            return []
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
        self.steps_left -= 1
        if self.observer:
            self.observations = [
                [] if s in actions else it for s, it in enumerate(self.observations)
            ]
            self.observe()
        self.roll()

    def play_out(self, picker: random.Random, most: int) -> int:
        state, pick = self.state, picker.random
        self.names = {}
        player = state.current_player()
        for step in range(most):
            if player == TERMINAL or state.is_terminal() or not self.steps_left:
                return step
            self.steps_left -= 1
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
        if self.observer:
            view["observations"] = self.observations[seat]
        if self.perfect_information:
            view["state"] = str(state)
        return view

    def all_actions(self) -> list[str]:
        """OpenSpiel's numbers, since an action's name may differ by position."""
        kind = self.kind
        has_tensor = kind.provides_information_state_tensor or kind.provides_observation_tensor
        return [str(number) for number in range(self.game.num_distinct_actions() * has_tensor)]

    def action_index(self, seat: int, name: str) -> int:
        return self.actions(seat)[name]

    def tensor(self, seat: int) -> Any:
        """Its information state where anything is hidden, and otherwise its observation."""
        import numpy

        kind = self.kind
        recalls = kind.provides_information_state_tensor and not (
            self.perfect_information and kind.provides_observation_tensor
        )
        name = "information_state_tensor" if recalls else "observation_tensor"
        return numpy.reshape(getattr(self.state, name)(seat), getattr(self.game, f"{name}_shape")())

    def draw(self, seat: int | None) -> str:
        if seat is None or self.perfect_information:
            return str(self.state)
        return str(next(iter(self.view(seat).values()), ""))

    def result(self) -> list[float]:
        has_noise = self.is_noisy and self.state.is_terminal()
        return list((self.with_own_noise() if has_noise else self.state).returns())

    def with_own_noise(self) -> Any:
        """This ending, with noise that follows from it and from the `seed` of add_noise.

        OpenSpiel draws an ending's noise when it first meets that, so it would depend on which
        matches this process had played.
        """
        parameters, history = copy.deepcopy(self.seeded), self.state.history()
        for own in nested(parameters):
            if own["name"] == "add_noise":
                own["seed"] = random.Random(f"{own['seed']} {history}").randrange(2**30)
        state, actions = load(parameters).new_initial_state(), iter(history)
        while not state.is_terminal():
            if state.is_simultaneous_node():
                state.apply_actions([next(actions) for _ in range(self.game.num_players())])
            else:
                state.apply_action(next(actions))
        return state

    def copy(self) -> OpenSpiel:
        twin = copy.copy(self)
        twin.state, twin.observations = self.state.clone(), list(map(list, self.observations))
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


def read(game: str, settings: dict[str, str]) -> Parameters:
    """`game` is a name, or is in OpenSpiel's own notation, as in misere(game=tic_tac_toe())."""
    given = {**convert("game", game, {}), **settings} if "(" in game else {"name": game, **settings}
    return checked(given)


def checked(given: Parameters) -> Parameters:
    """Gives each parameter the name and the type that its game expects."""
    kind = kind_of(str(given.pop("name", "")))
    defaults = kind.parameter_specification
    parameters: Parameters = {"name": kind.short_name}
    for typed, value in given.items():
        key = find(typed, defaults, f"{kind.short_name} has no setting")
        if type(value) is not type(defaults[key]):
            value = convert(typed, str(value), defaults[key])
        parameters[key] = checked(value) if isinstance(value, dict) else value
        if key.endswith(("file", "filename")) and value:
            note_file(value)
    if (seed := dice_seed(parameters)) and seed in parameters:
        raise Refusal(f"{seed} cannot be set, since the arena seeds each match")
    if kind.short_name == "add_noise":
        parameters.setdefault("seed", defaults["seed"])
    return parameters


def note_file(path: str) -> None:
    """Makes a file part of the game's identity. Only what Python opens is noticed."""
    importlib.import_module("arena_bot")
    with contextlib.suppress(OSError), open(path, "rb"):
        pass


def kind_of(name: str) -> Any:
    if name not in pyspiel.registered_names():
        # The games that are written in Python register as they are imported, which takes a while.
        try:
            importlib.import_module("open_spiel.python.games")
        except ImportError as error:
            raise Refusal(f"OpenSpiel's games in Python cannot be imported: {error}") from None
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    return kinds[find(name, kinds, "OpenSpiel has no game")]


def nested(parameters: Parameters) -> Iterator[Parameters]:
    """The game, and each that is within it."""
    yield parameters
    for value in parameters.values():
        if isinstance(value, dict):
            yield from nested(value)


def load(parameters: Parameters) -> Any:
    own = {key: value for key, value in parameters.items() if key != "name"}
    return pyspiel.load_game(parameters["name"], own)


def try_loading(parameters: Parameters) -> Any:
    try:
        game = load(parameters)
        # Some games check their parameters only here.
        game.new_initial_state()
    except Exception as error:
        reason = " ".join(str(error).split())
        raise Refusal(f"OpenSpiel cannot load {parameters['name']}: {reason}") from None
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


def dice_seed(parameters: Parameters) -> str | None:
    """The parameter that seeds the game's own dice, if it rolls any."""
    kind = kind_of(parameters["name"])
    defaults = kind.parameter_specification
    # A wrapper is registered as rolling dice, since the game within it may. Hanabi is not, though
    # it may draw who starts.
    is_wrapper = any(isinstance(it, dict) for it in defaults.values())
    rolls = kind.chance_mode.name == "SAMPLED_STOCHASTIC" and not is_wrapper
    if rolls or parameters.get("random_start_player"):
        return next((key for key in SEED_PARAMETERS if key in defaults), None)
    return None


def payoffs(game: Any, names: set[str]) -> tuple[float, float]:
    for name in names & LEAST_PAYOFFS.keys():
        # A game around it may turn its losses into gains.
        return LEAST_PAYOFFS[name], -LEAST_PAYOFFS[name] if len(names) > 1 else game.max_utility()
    return game.min_utility(), game.max_utility()


def is_zero_sum(kind: Any, parameters: Parameters) -> bool:
    # Where the first out wins go_fish, all lose if nobody gets out.
    all_may_lose = any(own.get("most_books_wins") is False for own in nested(parameters))
    return kind.utility.name in ("ZERO_SUM", "CONSTANT_SUM") and not all_may_lose


def unfit(game: Any, is_seeded: bool) -> str | None:
    """Says why the arena cannot play a game, if it cannot."""
    kind, players = game.get_type(), game.num_players()
    if kind.dynamics.name == "MEAN_FIELD":
        return "is a mean-field game, which has a crowd and no seats"
    if not 2 <= players <= 16:
        return f"has {players} player{'s' * (players != 1)}, and the arena seats 2 to 16"
    if not math.isfinite(game.max_utility() - game.min_utility()):
        return "has no bounds on its payoffs"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC" and not is_seeded:
        return "rolls its own dice and takes no seed, so its matches cannot be repeated"
    return None


arena_game.run(OpenSpiel)
