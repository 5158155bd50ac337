"""Measure the Red Tournament: its fitness functions, and its work on another bot."""

import argparse
import tempfile
import tomllib
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import harness

FRESH_SEED = "9001"
OTHER_BOTS = [
    ("ipd", "memory-one", ["tft", "grudger", "pavlov", "joss"]),
    ("rps:rounds=200", "wolf", ["biased", "rock"]),
]


def line_of(bot: str, game: str, opponents: list[str], cycles: int) -> Any:
    """How a bot does on a seed that it never met. `bot` must be ready for one more setting."""
    options = ["--cycles", str(cycles), "--seed", FRESH_SEED, "--score", "payoff"]
    league = harness.arena("league", game, f"{bot},name=subject", *opponents, *options)
    return next(line for line in league.json()["standings"] if line["bot"] == "subject")


def score(bot: str, game: str, opponents: list[str]) -> float:
    return float(line_of(bot, game, opponents, 20)["score"])


def fitness() -> None:
    print("| Fitness | Elite against generation 0 | Champions against `chaser` |\n|---|---|---|")
    for kind in ["random", "mill", "mill-abs", "result"]:
        rates = []
        for seed in range(1, 9):
            with tempfile.TemporaryDirectory() as folder:
                out = Path(folder, "bot.toml")
                options = ["--fitness", kind, "--trials", "96", "--seed", str(seed)]
                report = harness.arena("evolve", "tactics", *options, "--out", str(out)).json()
                line = line_of(f"{out}:", "tactics", ["chaser"], 200)
            rates.append((report["strengths"][-1]["won"], line["wins"] / line["matches"]))
        columns = zip(*rates, strict=True)
        cells = [f"{100 * mean(each):.0f} ± {100 * stdev(each):.0f}" for each in columns]
        print(f"| `{kind}` | {' | '.join(cells)} |", flush=True)


def founders(evolved: Path) -> list[str]:
    """The elite of generation 0 of a bot with one species, as bots for a league."""
    file = tomllib.loads(evolved.read_text())
    (species,) = file["evolution"]["species"]
    bots = []
    for genes in species["founders"]:
        settings = zip(file["params"], genes, strict=True)
        bots.append(f"{file['bot']}:" + ",".join(f"{key}={value:g}" for key, value in settings))
    return bots


def others() -> None:
    print("| Game | Bot | Opponents | Generation 0 | Evolved |\n|---|---|---|---|---|")
    for game, bot, opponents in OTHER_BOTS:
        starts, ends = [], []
        for seed in range(1, 6):
            with tempfile.TemporaryDirectory() as folder:
                out = Path(folder, "bot.toml")
                options = ["--seed", str(seed), "--out", str(out)]
                harness.arena("evolve", game, bot, *opponents, *options)
                starts.append(mean(score(each, game, opponents) for each in founders(out)))
                ends.append(score(f"{out}:", game, opponents))
        cells = [f"{mean(each):.2f} ± {stdev(each):.2f}" for each in (starts, ends)]
        names = ", ".join(f"`{name}`" for name in opponents)
        print(f"| `{game}` | `{bot}` | {names} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parts = {"fitness": fitness, "others": others}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    part = parser.parse_args().part
    harness.build()
    parts[part]()


if __name__ == "__main__":
    main()
