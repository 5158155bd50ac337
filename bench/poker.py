"""Heads-up hold'em: the strength and speed of the CFR bots, and what taking out the luck gains."""

import argparse
import math
import random
import sqlite3
import tempfile
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

import harness

SHIPPED = ["fuzzy", "smart", "call", "check-fold", "blind-limp", "raise", "poker-random", "random"]
POOL = {
    **{f"card-blind, {size} pots": f"card-blind:size={size}" for size in (0, 0.5, 1, 2, 5, 100)},
    "equity": "pot-odds",
    "equity, tight": "pot-odds:raise=0.7,margin=0.1,respect=1,bluff=0",
    "equity, loose": "pot-odds:raise=0.45,margin=-0.05,respect=0.3",
    "equity, blind to bets": "pot-odds:raise=0.65,respect=0,bluff=0",
    "min-bettor": "pot-odds:size=0,bluff=0.4",
    "over-bettor": "pot-odds:size=3,bluff=0",
    **{f"jammer from {bar}": f"jammer:from={bar}" for bar in (0.5, 0.6, 0.7)},
}

# With the cycles against each.
SEARCH_RIVALS = {
    "cfr-holdem": 160,
    "fuzzy": 20,
    "smart": 10,
    "pot-odds": 10,
    "pot-odds:size=3,bluff=0": 20,
    "pot-odds:size=0,bluff=0.4": 15,
    "card-blind": 5,
    "card-blind:size=2": 5,
    "jammer": 10,
    "call": 5,
    "raise": 5,
}

# Simulated leagues of the default size, and Student's 97.5% quantile for their cycles.
LEAGUES, CYCLES, SAMPLES_IN_CYCLE, QUANTILE = 4000, 25, 50, 2.064


def first_line(game: str, bot: str, rival: str, *options: str) -> Any:
    standings = harness.arena("league", game, bot, rival, *options).json()["standings"]
    return next(line for line in standings if line["bot"] == bot)


def in_mbb(line: Any) -> str:
    return f"{line['mbb']:+.0f} ± {100 * (line['high'] - line['score']):.0f}"


def strength(seed: str) -> None:
    options = ["--score", "adjusted", "--seed", seed]
    print("| Opponent | mbb a hand |\n|---|---|")
    for name, rival in ({f"`{bot}`": bot for bot in SHIPPED} | POOL).items():
        is_close = rival in ("fuzzy", "smart") or rival.startswith("pot-odds")
        cycles = ["--cycles", "200" if is_close else "40"]
        line = first_line("holdem:mode=cash,hands=250", "cfr-holdem", rival, *cycles, *options)
        print(f"| {name} | {in_mbb(line)} |", flush=True)
    print("\n| Big blinds | Against `fuzzy` | Against `pot-odds` |\n|---|---|---|")
    for depth in (5, 15, 40, 400):
        game = f"holdem:mode=cash,hands=250,stack={10 * depth}"
        rivals = ("fuzzy", "pot-odds")
        lines = [first_line(game, "cfr-holdem", it, "--cycles", "80", *options) for it in rivals]
        print(f"| {depth} | {' | '.join(map(in_mbb, lines))} |", flush=True)
    for rival in ("fuzzy", "smart"):
        game = "holdem:blinds=5/10/10/20/25/50/50/100,level-hands=20"
        line = first_line(game, "cfr-holdem", rival, "--cycles", "500", "--seed", seed)
        print(f"Tournaments won against {rival}: {line['wins'] / line['matches']:.1%}")


def search(seed: str) -> None:
    game, options = "holdem:mode=cash,hands=50", ["--score", "aivat", "--times", "--seed", seed]
    print("| Opponent | Hands | mbb a hand | A move | The longest |\n|---|---|---|---|---|")
    for rival, count in SEARCH_RIVALS.items():
        line = first_line(game, "cfr-search", rival, "--cycles", str(count), *options)
        times = [f"{1000 * line[f'{it}_move_seconds']:.0f} ms" for it in ("mean", "longest")]
        print(f"| `{rival}` | {100 * count:,} | {in_mbb(line)} | {' | '.join(times)} |", flush=True)


def speed(seed: str) -> None:
    def start(bot: str) -> float:
        runs = (harness.arena("play", "holdem:hands=1", bot, "call") for _ in range(9))
        return median(run.cpu_seconds for run in runs)

    print(f"A match of one hand: {start('cfr-holdem'):.3f} s; with `raise`: {start('raise'):.3f} s")
    options = ["--cycles", "10", "--seed", seed, "--times", "--jobs", "1"]
    for line in harness.arena("league", "holdem:mode=cash", "cfr-holdem", "smart", *options).json()[
        "standings"
    ]:
        mean_time, longest = line["mean_move_seconds"], line["longest_move_seconds"]
        print(f"A move of {line['bot']}: {1e6 * mean_time:.0f} µs, at most {1e6 * longest:.0f}")


def cycles(game: str, bots: list[str], *options: str) -> tuple[list[float], list[float], float]:
    """The first bot's mean payoff and luck in each cycle of a league, and the league's CPU time."""
    with tempfile.TemporaryDirectory() as folder:
        out = str(Path(folder) / "league.db")
        run = harness.arena("league", game, *bots, *options, "--out", out)
        query = "SELECT avg(payoff), avg(luck) FROM results WHERE bot = ? GROUP BY cycle"
        payoffs, lucks = zip(*sqlite3.connect(out).execute(query, [bots[0]]), strict=True)
        return list(payoffs), list(lucks), run.cpu_seconds


def holds(league: list[float], truth: float) -> bool:
    return abs(fmean(league) - truth) <= QUANTILE * stdev(league) / math.sqrt(CYCLES)


def coverage(samples: list[float], seed: str) -> float:
    """How often a league's interval holds the true mean, if its hands are drawn from `samples`."""
    chance, truth, covered = random.Random(seed), fmean(samples), 0
    for _ in range(LEAGUES):
        league = [fmean(chance.choices(samples, k=SAMPLES_IN_CYCLE)) for _ in range(CYCLES)]
        covered += holds(league, truth)
    return covered / LEAGUES


def luck(seed: str) -> None:
    print("| Bots | Interval | Mean luck, mbb | Covered: adjusted | Plain |\n|---|---|---|---|---|")
    for bots in (["fuzzy", "smart"], ["cfr-holdem", "pot-odds"]):
        options = ["--score", "adjusted", "--cycles", "8000", "--seed", seed]
        payoffs, lucks, _ = cycles("holdem:mode=cash,hands=20", bots, *options)
        adjusted = [payoff - luck for payoff, luck in zip(payoffs, lucks, strict=True)]
        bias = f"{100 * fmean(lucks):+.0f} ± {196 * stdev(lucks) / math.sqrt(len(lucks)):.0f}"
        covered = " | ".join(f"{coverage(it, seed):.1%}" for it in (adjusted, payoffs))
        ratio = stdev(adjusted) / stdev(payoffs)
        print(f"| `{bots[0]}`, `{bots[1]}` | {ratio:.3f} | {bias} | {covered} |", flush=True)
    league = ["league", "holdem:mode=cash", "fuzzy", "smart", "--seed", seed, "--score"]
    plain, weighed = (harness.arena(*league, it).cpu_seconds for it in ("payoff", "adjusted"))
    print(f"CPU time with the luck weighed: {weighed / plain:.1f} times")


def aivat(seed: str) -> None:
    print("| Game | Bot | Interval | Mean luck | Covered | Time added |\n|---|---|---|---|---|---|")
    holdem, leduc = "holdem:mode=cash,hands=20", "leduc:hands=200,probes=0"
    rows = [(holdem, it, "cfr-holdem", 400) for it in ("smart", "fuzzy", "pot-odds")]
    rows += [(leduc, it, "cfr", 12_500) for it in ("exploiter", "random")]
    for game, bot, known, count in rows:
        options = ["--cycles", str(count), "--seed", seed]
        payoffs, lucks, time = cycles(game, [bot, known], *options, "--score", "aivat")
        time -= harness.arena("league", game, bot, known, *options).cpu_seconds
        scores = [payoff - luck for payoff, luck in zip(payoffs, lucks, strict=True)]
        if game == holdem:
            covered, hands = coverage(scores, seed), 40 * count
        else:
            # There are cycles enough for 500 leagues that share none.
            leagues = [scores[it : it + CYCLES] for it in range(0, count, CYCLES)]
            truth, hands = fmean(scores), 400 * count
            covered = fmean(holds(it, truth) for it in leagues)
        bias = f"{fmean(lucks):+.4f} ± {1.96 * stdev(lucks) / math.sqrt(count):.4f}"
        figures = f"{stdev(scores) / stdev(payoffs):.2f} | {bias} | {covered:.1%}"
        print(f"| {game} | `{bot}` | {figures} | {1e6 * time / hands:.1f} µs a hand |", flush=True)


def main() -> None:
    parts = {"strength": strength, "search": search, "speed": speed, "luck": luck, "aivat": aivat}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seed", default="2019")
    arguments = parser.parse_args()
    harness.build()
    parts[arguments.part](arguments.seed)


if __name__ == "__main__":
    main()
