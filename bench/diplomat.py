"""`diplomat` beside Axelrod's champions: on the panel, in other settings, bred, and overall."""

import argparse
import itertools
import os
import sys
import tempfile
import tomllib
from typing import Any

import harness

CHAMPIONS = ["EvolvedFSM16", "OmegaTFT", "DBS"]
NICE = ["EvolvedFSM16", "EvolvedANN5", "EvolvedHMM5", "EvolvedLookerUp2_2_2", "PSOGambler2_2_2"]
PANEL = harness.ROOT / "examples/repeated/axelrod-panel.toml"


def axelrod(name: str, label: str) -> str:
    return f"axelrod:strategy={name},name={label}"


def gauntlet(game: str, candidates: list[str], rivals: list[str], cycles: int) -> Any:
    """The candidates' lines, best first."""
    flags = [f"--gauntlet={bot.rpartition('name=')[2]}" for bot in candidates]
    options = ["--cycles", str(cycles), "--seed", "1980", "--move-time", "10s"]
    lines = harness.arena("league", game, *candidates, *rivals, *flags, *options).json()[
        "standings"
    ]
    return [line for line in lines if line["role"] == "candidate"]


def panel(games: list[str], champions: list[str], cycles: int) -> None:
    rivals = tomllib.loads(PANEL.read_text())["bots"]
    candidates = ["diplomat", "edks-coop", *(axelrod(name, f"{name}!") for name in champions)]
    for game in games:
        lines = gauntlet(game, candidates, rivals, cycles)
        cells = (f"{it['bot']} {it['score']:.3f} ± {it['high'] - it['score']:.3f}" for it in lines)
        print(f"{game}: {', '.join(cells)}", flush=True)


def peace() -> None:
    rivals = [axelrod(name, name) for name in (*NICE, "OmegaTFT", "DBS")]
    for line in gauntlet("ipd:rounds=200", ["diplomat"], rivals, 2)[0]["against"]:
        print(f"Against {line['opponent']}: {line['score']:.3f}")


def bred() -> None:
    """Breeds it against the strategies outside the panel, and judges it on the panel."""
    import axelrod as library

    rivals = tomllib.loads(PANEL.read_text())["bots"]
    names = [strategy.__name__ for strategy in library.short_run_time_strategies]
    others = [name for name in names if not any(f"={name}," in f"{it}," for it in rivals)]
    enemies = [axelrod(name, name) for name in others]
    with tempfile.TemporaryDirectory() as folder:
        game, champion = "ipd:rounds=200,noise=0.05", f"{folder}/bred.toml"
        options = ["--together", "--cycles=12", "--trials=4", "--move-time=10s", "--seed=1"]
        harness.arena("evolve", game, "diplomat", *enemies, *options, f"--out={champion}")
        for judged in ("ipd:rounds=200", game):
            lines = gauntlet(judged, ["diplomat", f"{champion}:name=bred"], rivals, 2)
            print(judged, *(f"{it['bot']} {it['score']:.3f}" for it in lines))


def rank() -> None:
    """The library plays its own strategies against each other, and the arena plays `diplomat`."""
    import axelrod as library

    strategies = library.short_run_time_strategies
    names = [strategy.__name__ for strategy in strategies]
    for noise in (0, 0.05):
        totals = dict.fromkeys(names, 0.0)
        for seed, pair in enumerate(itertools.combinations(strategies, 2)):
            match = library.Match([it() for it in pair], turns=200, noise=noise, seed=seed)
            match.play()
            for strategy, score in zip(pair, match.final_score_per_turn(), strict=True):
                totals[strategy.__name__] += score
        bots = ["diplomat", *(axelrod(name, name) for name in names)]
        options = ["--gauntlet=diplomat", "--cycles=1", "--seed=1980", "--move-time=10s"]
        league = harness.arena("league", f"ipd:rounds=200,noise={noise}", *bots, *options).json()
        own, *others = league["standings"]
        means = {it["bot"]: (totals[it["bot"]] + it["score"]) / len(names) for it in others}
        place, best = (
            1 + sum(it > own["score"] for it in means.values()),
            max(names, key=means.__getitem__),
        )
        print(f"Noise {noise}: rank {place} of {len(bots)}, with {own['score']:.3f}")
        print(f"  the best other is {best}, with {means[best]:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["panel", "others", "bred", "rank"])
    part = parser.parse_args().part
    harness.require("axelrod==4.13.1")
    harness.build()
    os.environ["ARENA_PYTHON"] = sys.executable
    if part == "panel":
        panel(["ipd:rounds=200", "ipd:rounds=200,noise=0.05"], CHAMPIONS, 2)
        peace()
    elif part == "others":
        settings = ["50", "50,noise=0.05", "200,noise=0.01", "200,noise=0.15"]
        panel([f"ipd:rounds={it}" for it in settings], CHAMPIONS, 2)
    elif part == "bred":
        bred()
    else:
        rank()


if __name__ == "__main__":
    main()
