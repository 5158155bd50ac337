"""Measure the Red Tournament: its speed, its fitness functions, and its work on another bot."""

import argparse
import tempfile
import tomllib
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import harness

# Games per CPU-second of a C prototype, which is on no registry, on a 2.0 GHz Xeon.
PROTOTYPE_RATE = 12_000
FRESH_SEED = "9001"


def speed() -> None:
    run = harness.arena("evolve", "tactics", "--seed", "1", "--jobs", "1")
    harness.compare("Ten cycles", "games", 10_240 / run.cpu_seconds, "C", PROTOTYPE_RATE)


def line_of(bot: Path, game: str, opponent: str | Path, cycles: int) -> Any:
    options = ["--cycles", str(cycles), "--seed", FRESH_SEED]
    league = harness.arena("league", game, f"{bot}:name=subject", str(opponent), *options)
    return next(line for line in league.json()["standings"] if line["bot"] == "subject")


def fitness() -> None:
    print("| Fitness | Elite against generation 0 | Champions against `chaser` |\n|---|---|---|")
    for kind in ["random", "mill", "mill-abs", "result"]:
        rates = []
        for seed in range(1, 9):
            with tempfile.TemporaryDirectory() as folder:
                out = Path(folder, "bot.toml")
                options = ["--fitness", kind, "--trials", "96", "--seed", str(seed)]
                report = harness.arena("evolve", "tactics", *options, "--out", str(out)).json()
                line = line_of(out, "tactics", "chaser", 200)
            rates.append((report["strengths"][-1]["won"], line["wins"] / line["matches"]))
        columns = zip(*rates, strict=True)
        cells = [f"{100 * mean(each):.0f} ± {100 * stdev(each):.0f}" for each in columns]
        print(f"| `{kind}` | {' | '.join(cells)} |", flush=True)


def founder(evolved: Path, member: int) -> Path:
    """Write a bot file for one of generation 0, which a bot file keeps."""
    file = tomllib.loads(evolved.read_text())
    lines = [f"bot = '{file['bot']}'", "[params]"]
    lines += [f"{key} = '{value}'" for key, value in file["params"].items()]
    for species in file["evolution"]["species"]:
        genes = zip(file["roles"][species["role"]], species["founders"][member], strict=True)
        lines += [f"[roles.'{species['role']}']", *(f"{key} = {value:g}" for key, value in genes)]
    path = evolved.with_name(f"founder-{member}.toml")
    path.write_text("\n".join(lines))
    return path


def hunter() -> None:
    game, bot = "onca:plies=100", "hunter:nodes=100,snare-nodes=0"
    for seed in range(1, 4):
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "bot.toml")
            options = ["--games", "2", "--seed", str(seed), "--out", str(out)]
            harness.arena("evolve", game, bot, *options)
            scores = [line_of(out, game, founder(out, each), 50)["score"] for each in range(6)]
        print(f"Seed {seed}: {mean(scores):+.2f} a game against its six founders", flush=True)


def main() -> None:
    parts = {"speed": speed, "fitness": fitness, "hunter": hunter}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    part = parser.parse_args().part
    harness.build()
    parts[part]()


if __name__ == "__main__":
    main()
