"""Rerun the hold'em experiments: `smart` against a reference model, or `fuzzy` on Reis's grid."""

import argparse
import csv
import math
from collections import defaultdict
from statistics import mean
from typing import Any

import harness

BOTS = {"call": "call", "random": "poker-random", "raise": "raise", "smart": "smart"}
REIS_POINTS = harness.ROOT / "plugins/fuzzy/tests/data/reis_points.csv"

# Percent of tournaments that one Smart wins against 1, 5 and 9 opponents, with standard errors,
# in a separate simulator of the same rules.
SMART_MODEL = {
    (5, "call"): [(90.5, 0.9), (78.5, 1.3), (65.6, 1.5)],
    (5, "random"): [(87.5, 1.0), (61.3, 1.5), (53.4, 1.6)],
    (5, "raise"): [(77.7, 0.7), (57.2, 0.8), (49.4, 0.8)],
    (100, "call"): [(61.8, 0.8), (43.8, 0.8), (35.1, 0.8)],
    (100, "random"): [(23.4, 0.7), (9.8, 0.5), (8.3, 0.4)],
    (100, "raise"): [(9.6, 0.5), (3.4, 0.3), (2.2, 0.2)],
}


def league(bot: str, opponent: str, seats: int, small_blind: int, count: int, seed: int) -> Any:
    """The line of `bot` after at least `count` tournaments against copies of `opponent`."""
    game = f"holdem:blinds={small_blind}/{2 * small_blind}"
    bots = [f"{bot}:name=subject", f"{BOTS[opponent]}:copies={seats - 1}"]
    options = ["--cycles", str(math.ceil(count / seats)), "--seed", str(seed)]
    standings = harness.arena("league", game, *bots, *options).json()["standings"]
    return next(line for line in standings if line["bot"] == "subject")


def win_rate(line: Any) -> tuple[float, float]:
    """The percentage won, and its standard error if the tournaments were independent."""
    share = line["wins"] / line["matches"]
    return 100 * share, 100 * math.sqrt(share * (1 - share) / line["matches"])


def smart(count: int, seed: int) -> None:
    print("| Blinds | Opponents | Ours | Model | Standard errors apart |\n|---|---|---|---|---|")
    for (blind, opponent), rows in SMART_MODEL.items():
        for others, (expected, their_error) in zip((1, 5, 9), rows, strict=True):
            found, error = win_rate(league("smart", opponent, others + 1, blind, count, seed))
            apart = (found - expected) / math.hypot(error, their_error)
            cells = f"{found:.1f} ± {error:.1f} | {expected} ± {their_error} | {apart:+.1f}"
            print(f"| {blind}/{2 * blind} | {others} `{BOTS[opponent]}` | {cells} |", flush=True)


def fuzzy(count: int, seed: int) -> None:
    cells: dict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
    variances = []
    with REIS_POINTS.open() as file:
        for number, row in enumerate(csv.DictReader(file)):
            opponent, blind = row["opponent"], int(row["small_blind"])
            line = league("fuzzy", opponent, int(row["seats"]), blind, count, seed + number)
            cells[opponent, blind].append((line["score"], float(row["fuzzy"])))
            variances.append((line["high"] - line["score"]) ** 2)

    def points(settings: list[tuple[float, float]]) -> str:
        ours, reis = (mean(column) for column in zip(*settings, strict=True))
        return f"{ours:.2f} ({reis:.2f})"

    blinds = sorted({blind for _, blind in cells})
    print("| Opponents |", " | ".join(f"{blind}/{2 * blind}" for blind in blinds), "|")
    print("|---" * (1 + len(blinds)) + "|")
    for opponent, bot in BOTS.items():
        print(f"| `{bot}` |", " | ".join(points(cells[opponent, blind]) for blind in blinds), "|")
    every = [setting for settings in cells.values() for setting in settings]
    margin = math.sqrt(sum(variances)) / len(every)
    ahead = sum(ours > reis for ours, reis in every)
    print(f"\nMean points: {points(every)}, ±{margin:.2f}; ahead in {ahead} of {len(every)}")
    found, error = win_rate(league("fuzzy", "smart", 2, 5, 10 * count, seed))
    print(f"Heads-up against smart at 5/10: {found:.1f}% ± {error:.1f} (82.7%)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", choices=["smart", "fuzzy"])
    parser.add_argument("--tournaments", type=int, help="for each setting: 1000, or 100 for fuzzy")
    parser.add_argument("--seed", type=int, default=2017)
    arguments = parser.parse_args()
    harness.build()
    if arguments.bot == "smart":
        smart(arguments.tournaments or 1000, arguments.seed)
    else:
        fuzzy(arguments.tournaments or 100, arguments.seed)


if __name__ == "__main__":
    main()
