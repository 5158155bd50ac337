"""A small client of the ACPC protocol for two: it raises with a pair or an ace, and else calls."""

import re
import socket
import sys


def is_own_turn(position: int, betting: str, holes: list[str]) -> bool:
    """Position 1 has the button, and so acts first only before the flop."""
    rounds = betting.split("/")
    first = 1 if len(rounds) == 1 else 0
    is_over = all(holes) or betting.endswith("f")
    return not is_over and (first + len(re.findall("[cr]", rounds[-1]))) % 2 == position


def main() -> None:
    host, port = sys.argv[-2:]
    with socket.create_connection((host, int(port))) as dealer:
        dealer.sendall(b"VERSION:2.0.0\r\n")
        for line in dealer.makefile():
            state = line.strip()
            _, position, _, betting, cards = state.split(":")
            holes = cards.split("/")[0].split("|")
            if is_own_turn(int(position), betting, holes):
                own = holes[int(position)]
                is_good = own[0] == own[2] or "A" in own
                action = "r30" if is_good and betting in ("", "c") else "c"
                dealer.sendall(f"{state}:{action}\r\n".encode())


if __name__ == "__main__":
    main()
