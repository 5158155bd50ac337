"""The arena from Python: leagues of bots, with their results as data frames.

    import botarena

    league = botarena.league("ipd:noise=0.05", bots=["tft", "gtft", MyBot], cycles=20, seed=1)
    league.standings
    league.decisions()

Each function runs the `arena` command of its name, and takes that command's flags as keywords:
`self_play=True` is `--self-play`, and a list repeats a flag. A game or a bot is text as on the
command line, a path, a class on `arena_game.Game` or `arena_bot.Bot`, or a `spec` of one of those.
A bot may also be a `policy` or a player of Axelrod.

`env`, `vector_env`, `aec_env` and `parallel_env` give any game to Gymnasium and PettingZoo.
"""

from ._commands import check, duel, evolve, exploit, league, open, play, solve, sweep
from ._environments import aec_env, env, parallel_env, vector_env
from ._names import Spec, spec
from ._policy import Policy, policy
from ._process import ArenaError, ArenaWarning, InputError
from ._results import Evolution, League, Match, Result, Sweep

__all__ = [
    "ArenaError",
    "ArenaWarning",
    "Evolution",
    "InputError",
    "League",
    "Match",
    "Policy",
    "Result",
    "Spec",
    "Sweep",
    "aec_env",
    "check",
    "duel",
    "env",
    "evolve",
    "exploit",
    "league",
    "open",
    "parallel_env",
    "play",
    "policy",
    "solve",
    "spec",
    "sweep",
    "vector_env",
]
