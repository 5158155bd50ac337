"""Jogo da Onça: perft against the reference counts, and the speed of each searching bot."""

import csv
import shlex
import sys

import harness

COUNTS = harness.ROOT / "plugin-api/games/tests/data/onca_perft.csv"
UTILITIES = ["captures", "contact", "pack", "mobility"]


def report(work: str, unit: str, amount: float, cpu_seconds: float) -> None:
    print(f"{work}: {amount / cpu_seconds:,.0f} {unit} per CPU-second")


def perft() -> None:
    leaves, cpu_seconds = 0, 0.0
    with COUNTS.open() as file:
        for row in csv.DictReader(file):
            options = ["--position", row["position"], "--depth", row["depth"]]
            run = harness.timed([harness.ARENA, "perft", "onca", *options])
            if run.stdout.strip() != row["nodes"]:
                sys.exit(f"perft gave {run.stdout.strip()} for {row}")
            leaves += int(row["nodes"])
            cpu_seconds += run.cpu_seconds
    report("perft, counting the last ply without playing it", "leaves", leaves, cpu_seconds)


def minimax() -> None:
    harness.build("--package", "arena-minimax", "--example", "nodes")
    for utility in UTILITIES:
        run = harness.timed([harness.TARGET / "release/examples/nodes", utility])
        report(f"minimax:utility={utility}", "nodes", int(run.stdout), run.cpu_seconds)


def budgeted(bot: str, unit: str, budget: int, settings: str = "") -> None:
    """Time a first move of each side, which is too far from the end to leave any budget unspent."""
    player = f"{bot}:{unit}={budget},{settings}"
    cpu_seconds = 0.0
    for turn, seats in [("j", [player, "human"]), ("d", ["human", player])]:
        game = f"onca:position=ddddddddddddjdd................ {turn}"
        play = [str(harness.ARENA), "play", game, *seats, "--seed", "1", "--move-time", "1m"]
        # With nothing to read, the person leaves after the bot's move.
        cpu_seconds += harness.timed(["sh", "-c", f"{shlex.join(play)} </dev/null"]).cpu_seconds
    report(bot, unit, 2 * budget, cpu_seconds)


def main() -> None:
    harness.build()
    perft()
    minimax()
    budgeted("hunter", "nodes", 5_000_000, "snare-nodes=0")
    budgeted("mcts", "playouts", 100_000)


if __name__ == "__main__":
    main()
