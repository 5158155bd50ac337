"""Hold'em hands per CPU-second, whole process and storing included."""

import sqlite3
import tempfile
from contextlib import closing

import harness

PEER_HANDS = 200_000
# OOPoker is on no registry, so this figure is from another run: tournaments at 100/200 on a
# 2.0 GHz Xeon.
OOPOKER_DEALS = 3_900


def rate(game: str, bot: str, cycles: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        out = f"{folder}/league.db"
        options = ["--cycles", str(cycles), "--jobs", "1", "--out", out]
        league = harness.arena("league", game, f"{bot}:copies=6", *options)
        with closing(sqlite3.connect(out)) as database:
            (hands,) = database.execute("SELECT sum(length) FROM matches").fetchone()
    return int(hands) / league.cpu_seconds


def main() -> None:
    harness.build()
    harness.build("--manifest-path", "bench/rs-poker-peer/Cargo.toml")
    peer = harness.timed([harness.TARGET / "release/rs-poker-peer", str(PEER_HANDS)])
    theirs = PEER_HANDS / peer.cpu_seconds
    calls = rate("holdem:mode=cash", "call", 500)
    harness.compare("Six `call` bots, cash", "hands", calls, "rs_poker", theirs)
    smart = rate("holdem:blinds=100/200", "smart", 100)
    harness.compare("Six `smart` bots, 100/200", "hands", smart, "OOPoker", OOPOKER_DEALS)


if __name__ == "__main__":
    main()
