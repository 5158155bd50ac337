"""One function for each kind of environment. Each imports its library only when it is called."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING, Any

from ._names import Named
from ._process import InputError

if TYPE_CHECKING:
    from ._gymnasium import Env, Vector
    from ._pettingzoo import Parallel, Turns
    from ._tables import Opponents


def _require(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        how = f"`pip install {package}`, or botarena's extra `training`"
        raise ModuleNotFoundError(f"this environment needs {how}", name=package)


def env(
    game: Named,
    opponents: Opponents = "random",
    *,
    seat: int | str | None = None,
    seats: int | None = None,
    render_mode: str | None = None,
    **flags: Any,
) -> Env:
    """A `gymnasium.Env`, in which one learner plays against bots.

    `opponents` are any bots, or a dict of their weights. The learner's `seat` is drawn for each
    episode unless it is given, as a number or a side. `seats` is for a game whose table can vary.
    The other keywords are a league's limits, such as `move_time="5s"`.
    """
    _require("gymnasium")
    from ._gymnasium import Env
    from ._tables import Tables

    return Env(
        Tables(game, 1, [] if opponents is None else opponents, seat, seats, flags), render_mode
    )


def vector_env(
    game: Named,
    num_envs: int,
    opponents: Opponents = "random",
    *,
    seat: int | str | None = None,
    seats: int | None = None,
    render_mode: str | None = None,
    autoreset_mode: Any = "NextStep",
    copy: bool = True,
    **flags: Any,
) -> Vector:
    """A `gymnasium.vector.VectorEnv` of so many environments like `env`'s, on all cores or `jobs`.

    With `copy=False` the observations and masks are the arrays that the arena fills, which the
    next step overwrites.
    """
    _require("gymnasium")
    from gymnasium.vector import AutoresetMode

    from ._gymnasium import Vector
    from ._tables import Tables

    if autoreset_mode not in (modes := [*AutoresetMode, *(it.value for it in AutoresetMode)]):
        raise InputError(f"`autoreset_mode` is one of {modes[3:]}, not {autoreset_mode!r}")
    tables = Tables(game, num_envs, [] if opponents is None else opponents, seat, seats, flags)
    return Vector(tables, render_mode, AutoresetMode(autoreset_mode), copy)


def aec_env(
    game: Named, *, seats: int | None = None, render_mode: str | None = None, **flags: Any
) -> Turns:
    """A `pettingzoo.AECEnv`, whose agents have all the seats and act one at a time."""
    _require("pettingzoo")
    from ._pettingzoo import Turns
    from ._tables import Tables

    return Turns(Tables(game, 1, None, None, seats, flags), render_mode)


def parallel_env(
    game: Named, *, seats: int | None = None, render_mode: str | None = None, **flags: Any
) -> Parallel:
    """A `pettingzoo.ParallelEnv`, whose agents have all the seats and are stepped together."""
    _require("pettingzoo")
    from ._pettingzoo import Parallel
    from ._tables import Tables

    return Parallel(Tables(game, 1, None, None, seats, flags), render_mode)
