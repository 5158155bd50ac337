"""Checks the bridge to Axelrod, and the arena's rates of cooperation, against Axelrod itself."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import axelrod as axl

EXAMPLES = Path(__file__).resolve().parents[1] / "examples/repeated"
ROUNDS = 60
# Deterministic, and different enough to draw out most of a strategy.
OPPONENTS = ["TitForTat", "Alternator", "CyclerCCD", "Prober"]
C, D = axl.Action.C, axl.Action.D


def bot(name: str) -> str:
    return f"axelrod:strategy={name},name={name}"


def gauntlet(arena: Path, names: list[str], *flags: str) -> Any:
    """The arena's league of each of `names` against the opponents."""
    candidates = [word for name in names for word in (bot(name), f"--gauntlet={name}")]
    opponents = [f"{bot(name)}-opponent" for name in OPPONENTS]
    return league_of(arena, f"ipd:rounds={ROUNDS}", *opponents, *candidates, *flags, "--cycles=1")


def league_of(arena: Path, *words: str, python: str = sys.executable) -> Any:
    command = [str(arena), "league", *words, "--seed=1", "--format=json", "--move-time=1m"]
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "ARENA_PYTHON": python}
        done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE)
    return json.loads(done.stdout) if done.returncode == 0 else sys.exit("the league failed")


def launches(arena: Path, *words: str) -> int:
    """How often a league starts Python."""
    with tempfile.TemporaryDirectory() as folder:
        python, log = Path(folder, "python"), Path(folder, "log")
        real = shlex.quote(sys.executable)
        python.write_text(f'#!/bin/sh\necho >>{shlex.quote(str(log))}\nexec {real} "$@"\n')
        python.chmod(0o755)
        league_of(arena, "ipd:rounds=2", *words, "--jobs=1", python=str(python))
        return len(log.read_text())


def expected(name: str, opponent: str) -> dict[str, Any]:
    match = axl.Match((getattr(axl, name)(), getattr(axl, opponent)()), turns=ROUNDS)
    moves = match.play()
    replies = axl.interaction_utils.compute_state_to_action_distribution(moves)[0]
    to_defection = [sum(replies[(own, D), reply] for own in (C, D)) for reply in (C, D)]
    return {
        "score": match.final_score_per_turn()[0],
        "cooperation": match.normalised_cooperation()[0],
        "retaliation": to_defection[1] / sum(to_defection) if sum(to_defection) else None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", type=Path, required=True)
    parser.add_argument("--slow", action="store_true", help="also the strategies of long run time")
    options = parser.parse_args()
    arena = options.arena.resolve()
    players = [
        kind() for kind in (axl.strategies if options.slow else axl.short_run_time_strategies)
    ]
    names = {
        is_random: [
            type(it).__name__
            for it in players
            if bool(axl.Classifiers["stochastic"](it)) == is_random
        ]
        for is_random in (False, True)
    }

    league = gauntlet(arena, names[False], "--stats")
    ours = {(it["bot"], it["opponent"]): it["stats"] for it in league["stats"]["pairs"]}
    for pair in league["pairs"]:
        ours[pair["bot"], pair["opponent"]]["score"] = pair["score"]
    wrong = []
    for name in names[False]:
        for opponent in OPPONENTS:
            for figure, theirs in expected(name, opponent).items():
                own = ours[name, f"{opponent}-opponent"][figure]
                if (own is None) != (theirs is None) or abs((own or 0) - (theirs or 0)) > 1e-9:
                    wrong.append(f"{name} against {opponent}: {figure} is {own}, not {theirs}")
    standings = league["standings"] + gauntlet(arena, names[True])["standings"]
    standings += league_of(arena, f"{EXAMPLES}/axelrod-first.toml", "--cycles=1")["standings"]
    standings += league_of(arena, f"{EXAMPLES}/axelrod-panel.toml", "--gauntlet=tft")["standings"]
    few = names[False][:3]
    if gauntlet(arena, few, "--sandbox")["standings"] != gauntlet(arena, few)["standings"]:
        wrong.append("the sandbox changes the standings")
    # Darwin keeps what it learns on its class.
    darwin = ["ipd:rounds=20", *map(bot, ["Darwin", *OPPONENTS]), "--cycles=3"]
    alone, shared = (league_of(arena, *darwin, f"--jobs={jobs}")["standings"] for jobs in (1, 2))
    if alone != shared:
        wrong.append("the number of jobs changes Darwin's standings")
    # Each seat starts Python for its first match and for its template, which serves all cycles.
    small = launches(arena, *map(bot, few), "--cycles=2")
    many = [*map(bot, names[False][:40]), *(f"--gauntlet={name}" for name in few)]
    if (large := launches(arena, *many, "--cycles=3")) > small:
        wrong.append(f"40 strategies start Python {large} times, and 3 only {small} times")
    wrong += [f"{line['bot']} has faults" for line in standings if line["faults"]]
    if wrong:
        sys.exit("\n".join(wrong))
    print(f"{len(names[False])} deterministic strategies agree with Axelrod {axl.__version__},")
    print(f"and {len(names[True])} random ones play without a fault")


if __name__ == "__main__":
    main()
