"""Steps a second of the environments, beside EnvPool, PettingZoo, OpenSpiel and RLCard.

All run on one core and by the clock, and choose at random among the legal actions. Each figure is
the best of three turns, which the two take alternately.
"""

import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

import harness

SECONDS, TURNS, VECTOR = 1.5, 3, 1024

Stepper = Callable[[], int]
"""Takes some steps, and returns their number."""


def rate(step: Stepper) -> float:
    steps, started = 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < SECONDS:
        steps += step()
    return steps / spent


def compare(work: str, ours: Stepper, peer: str, theirs: Stepper) -> None:
    turns = [(rate(ours), rate(theirs)) for _ in range(TURNS)]
    own, other = (max(it[side] for it in turns) for side in (0, 1))
    print(f"{work}: {own:,.0f} steps a second; {peer}: {other:,.0f}; {own / other:.1f}x")


def vector(envs: Any, masks_in: Callable[[Any], Any]) -> Stepper:
    import numpy

    rng, latest = numpy.random.default_rng(1), [envs.reset()]

    def step() -> int:
        masks = masks_in(latest[0][-1])
        latest[0] = envs.step((rng.random(masks.shape, numpy.float32) * masks).argmax(axis=1))
        return len(masks)

    return step


def turns(env: Any, mask_in: Callable[[Any, Any], Any]) -> Stepper:
    def episode() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, ended, cut, info = env.last()
            is_live = not (ended or cut)
            env.step(random.choice(mask_in(observation, info).nonzero()[0]) if is_live else None)
            steps += is_live
        return steps

    return episode


def of_rlcard(seats: int) -> Stepper:
    import rlcard

    env = rlcard.make("no-limit-holdem", {"game_num_players": seats})

    def hand() -> int:
        state, steps = env.reset()[0], 0
        while not env.is_over():
            state, steps = env.step(random.choice(list(state["legal_actions"])))[0], steps + 1
        env.get_payoffs()
        return steps

    return hand


def main() -> None:
    harness.require("envpool==1.2.5", "pettingzoo[classic]==1.28.0", "rlcard==1.2.0", "cloudpickle")
    harness.build()
    sys.path.insert(0, str(harness.ROOT / "plugin-api/python"))
    os.environ["PATH"] = f"{harness.ARENA.parent}{os.pathsep}{os.environ['PATH']}"
    import botarena
    import envpool
    import pettingzoo

    def ours(game: str) -> Stepper:
        return vector(botarena.vector_env(game, VECTOR, ["random"]), lambda it: it["action_mask"])

    def by_turns(game: str) -> Stepper:
        return turns(botarena.aec_env(game), lambda _, info: info["action_mask"])

    cores = os.sched_getaffinity(0)
    print(f"connect-four, vector on {len(cores)} cores: {rate(ours('connect-four')):,.0f} a second")
    os.sched_setaffinity(0, {min(cores)})
    for game, task, zoo in [
        ("connect-four", "ConnectFour-v1", "classic/connect_four-v3"),
        ("leduc", "LeducHoldem-v1", "classic/leduc_holdem-v4"),
    ]:
        pool = envpool.make_gymnasium(task, num_envs=VECTOR, num_threads=1)
        theirs = vector(pool, lambda it: it["legal_action_mask"])
        compare(f"{game}, vector", ours(game), "EnvPool", theirs)
        theirs = turns(pettingzoo.make("aec", zoo), lambda seen, _: seen["action_mask"])
        compare(f"{game}, AEC", by_turns(game), "PettingZoo", theirs)
    for seats in 2, 6:
        game = f"holdem:mode=cash,seats={seats}"
        compare(f"hold'em for {seats}, AEC", by_turns(game), "RLCard", of_rlcard(seats))
        compare(f"hold'em for {seats}, vector", ours(game), "RLCard", of_rlcard(seats))


if __name__ == "__main__":
    main()
