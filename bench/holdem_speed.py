"""Hold'em hands per CPU-second, whole process and storing included."""

import harness

PEER_HANDS = 200_000
# OOPoker is on no registry, so this figure is from another run, on a 2.0 GHz Xeon.
OOPOKER_DEALS = 3_900


def cash_rate(bot: str, cycles: int) -> float:
    arguments = ["holdem:mode=cash,hands=1000", f"{bot}:copies=6", "--cycles", str(cycles)]
    league = harness.arena("league", *arguments, "--jobs", "1")
    return 1000 * int(league.json()["matches"]) / league.cpu_seconds


def main() -> None:
    harness.build()
    harness.build("--manifest-path", "bench/rs-poker-peer/Cargo.toml")
    peer = harness.timed([harness.TARGET / "release/rs-poker-peer", str(PEER_HANDS)])
    theirs = PEER_HANDS / peer.cpu_seconds
    harness.compare("Six `call` bots", "hands", cash_rate("call", 500), "rs_poker", theirs)
    harness.compare("Six `smart` bots", "hands", cash_rate("smart", 10), "OOPoker", OOPOKER_DEALS)


if __name__ == "__main__":
    main()
