"""The arena from Python: leagues of bots, with their results as data frames.

    import botarena

    league = botarena.league("ipd:noise=0.05", bots=["tft", "gtft", MyBot], cycles=20, seed=1)
    league.standings
    league.decisions()

Each function runs the `arena` command of its name, and takes that command's flags as keywords:
`self_play=True` is `--self-play`, and a list repeats a flag. A game or a bot is text as on the
command line, a path, a class on `arena_game.Game` or `arena_bot.Bot`, or a `spec` of one of those.
"""

from ._commands import duel, evolve, league, open, play, solve, sweep
from ._names import Spec, spec
from ._process import ArenaError, ArenaWarning, InputError
from ._results import Evolution, League, Match, Result, Sweep

__all__ = [
    "ArenaError",
    "ArenaWarning",
    "Evolution",
    "InputError",
    "League",
    "Match",
    "Result",
    "Spec",
    "Sweep",
    "duel",
    "evolve",
    "league",
    "open",
    "play",
    "solve",
    "spec",
    "sweep",
]
