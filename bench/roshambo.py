"""A learner against the 43 RoShamBo bots of OpenSpiel (Lanctot et al. 2023).

Scores are totals over 1000 throws. The return is the mean over the bots, the exploitability is the
most that any one bot wins, and the aggregate is the return less the exploitability. The worst of
43 noisy means is too low, so the three worst opponents are played again on fresh seeds.
"""

import argparse
import ctypes
import statistics
import subprocess
from collections.abc import Iterable, Sequence

import harness
from estimate import Estimate

OPEN_SPIEL = "open_spiel==2.0.2"
DRIVER = harness.TARGET / "release" / "examples" / "roshambo"
THROWS = 1000
GAME = f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})"
# By the learner's move less the opponent's, modulo 3.
PAYOFF = (0, 1, -1)
REPLAYED = 3


def play(learner: str, opponents: Sequence[str], seed: int) -> list[int]:
    """The learner's total in one match with each opponent, all played side by side."""
    import pyspiel

    # The bots draw from the C library's generator, which treats seeds 0 and 1 alike.
    ctypes.CDLL(None).srandom(seed + 1)
    if learner in pyspiel.roshambo_bot_names():
        return [play_peer(learner, opponent) for opponent in opponents]
    game = pyspiel.load_game(GAME)
    states = [game.new_initial_state() for _ in opponents]
    bots = [pyspiel.make_roshambo_bot(1, name, THROWS) for name in opponents]
    totals = [0] * len(opponents)
    command = [str(DRIVER), learner, str(len(opponents)), str(seed)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
        assert driver.stdin and driver.stdout
        for _ in range(THROWS):
            theirs = [bot.step(state) for bot, state in zip(bots, states, strict=True)]
            ours = [digit - ord("0") for digit in driver.stdout.readline().strip()]
            if not ours:
                raise SystemExit("the driver stopped")
            driver.stdin.write(bytes(ord("0") + move for move in theirs) + b"\n")
            driver.stdin.flush()
            for index, moves in enumerate(zip(ours, theirs, strict=True)):
                states[index].apply_actions(moves)
                totals[index] += PAYOFF[(moves[0] - moves[1]) % 3]
    return totals


def play_peer(peer: str, opponent: str) -> int:
    """The total of one of the population's own bots in a match."""
    import pyspiel

    state = pyspiel.load_game(GAME).new_initial_state()
    bots = [pyspiel.make_roshambo_bot(*seat, THROWS) for seat in enumerate([peer, opponent])]
    while not state.is_terminal():
        state.apply_actions([bot.step(state) for bot in bots])
    return int(state.returns()[0])


def series(learner: str, opponents: Sequence[str], seeds: Iterable[int]) -> dict[str, list[int]]:
    """Each opponent's matches, one for each seed."""
    rows = [play(learner, opponents, seed) for seed in seeds]
    return {name: [row[index] for row in rows] for index, name in enumerate(opponents)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "learner", nargs="?", default="ensemble", help="or edks, elph, greenberg..."
    )
    parser.add_argument("--games", type=int, default=100, help="matches with each bot")
    parser.add_argument("--replays", type=int, default=500, help="with each of the worst three")
    parser.add_argument("--seed", type=int, default=1_000_000, help="tuning used lower ones")
    options = parser.parse_args()
    if min(options.games, options.replays) < 2 or options.seed < 0:
        parser.error("an interval needs at least 2 games and 2 replays; a seed is not negative")
    harness.require(OPEN_SPIEL)
    harness.build("--package", "arena-ensemble", "--example", "roshambo")
    import pyspiel

    fresh = options.seed + options.games
    names = sorted(pyspiel.roshambo_bot_names())
    totals = series(options.learner, names, range(options.seed, fresh))
    names.sort(key=lambda name: sum(totals[name]))
    for name in names:
        print(f"{name:18} {Estimate.of(totals[name]):.1f}")

    again = series(options.learner, names[:REPLAYED], range(fresh, fresh + options.replays))
    losses = {name: Estimate.of([-total for total in sample]) for name, sample in again.items()}
    print()
    for name, loss in losses.items():
        print(f"{name} wins {loss:.1f} on fresh seeds")
    worst = max(losses.values(), key=lambda loss: loss.mean)
    gain = Estimate.of([statistics.fmean(row) for row in zip(*totals.values(), strict=True)])
    aggregate = Estimate(gain.mean - worst.mean, (gain.margin**2 + worst.margin**2) ** 0.5)
    print(f"\nreturn {gain:.1f}, exploitability {worst:.1f}, aggregate {aggregate:.1f}")


if __name__ == "__main__":
    main()
