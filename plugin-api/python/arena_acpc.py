"""Plays a client of the Annual Computer Poker Competition as a bot: `acpc:client=./startme.sh`.

It is the dealer of that protocol, version 2.0.0, for one client on loopback.
"""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import socket
import subprocess
import sys
import weakref
from collections.abc import Iterator
from typing import BinaryIO

import arena_bot

HOST = "127.0.0.1"

STREETS = ["preflop", "flop", "turn", "river"]

BOARD_SIZES = [0, 3, 4, 5]

LONGEST_LINE = 1 << 20
"""In bytes. A war of the least raises at the deepest stacks has less."""

LAST_WORDS = 0.3
"""The seconds that a client has to end by itself once its connection is closed."""


def states(view: arena_bot.View, seat: int) -> Iterator[str]:
    """Each state of the hand so far as `seat` has seen it, from the deal on."""
    players, events, board = view["players"], view["events"], view["board"]
    by_position = [(view["button"] + 1 + it) % len(players) for it in range(len(players))]
    wagers = [player["wager"] for player in players]
    for event in events:
        wagers[event["seat"]] -= event["chips"]
    rounds = [STREETS.index(event["street"]) for event in events] + [BOARD_SIZES.index(len(board))]
    betting = ""
    for count, last in enumerate(rounds):
        betting += "/" * (last - betting.count("/"))
        shown = [player["shown"] if count == len(events) else None for player in players]
        holes = ["".join(view["hole"] if it == seat else shown[it] or ()) for it in by_position]
        dealt = ["".join(board[BOARD_SIZES[it] : BOARD_SIZES[it + 1]]) for it in range(last)]
        cards = "/".join(["|".join(holes), *dealt])
        yield f"MATCHSTATE:{by_position.index(seat)}:{view['hand'] - 1}:{betting}:{cards}"
        for event in events[count : count + 1]:
            wagers[event["seat"]] += event["chips"]
            letters = {"fold": "f", "check": "c", "call": "c"}
            betting += letters.get(event["deed"], f"r{wagers[event['seat']]}")


def action(reply: str, view: arena_bot.View, seat: int) -> str:
    """The arena's name for `reply`. Its raise is a total for the hand, and ours for the street.

    As at the competition's dealer, a raise that is too small becomes the least one, and a raise
    where none is allowed becomes a call.
    """
    if (raised := re.fullmatch("r([0-9]{1,15})", reply)) and view["raise"]:
        own = view["players"][seat]
        return f"raise {max(view['raise']['min'], int(raised[1]) - own['wager'] + own['bet'])}"
    if not raised and reply not in ("c", "f"):
        raise arena_bot.Illegal(
            f"the client's action is {reply[:40]!r}, not f, c, or r and a total"
        )
    return "fold" if reply == "f" else "call" if view["call"] else "check"


def connect(command: list[str], folder: str) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """Starts a client with the address to call as its last two arguments, and waits for it."""
    try:
        listener = socket.create_server((HOST, 0))
    except OSError as error:
        why = f"it cannot listen for its client ({error.strerror}); the sandbox allows no network"
        raise arena_bot.Refusal(why) from None
    with listener:
        address = [HOST, str(listener.getsockname()[1])]
        try:
            client = subprocess.Popen(
                command + address, cwd=folder, stdin=subprocess.DEVNULL, stdout=sys.stderr
            )
        except OSError as error:
            raise arena_bot.Refusal(f"cannot run {command[0]}: {error.strerror}") from None
        listener.settimeout(0.05)
        # A script that ends well may have left the client running.
        while not client.poll():
            with contextlib.suppress(socket.timeout):
                connection, _ = listener.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return client, connection
    raise arena_bot.Refusal(
        f"the client ended with status {client.returncode} before it connected; "
        "it must take a host and a port as its last two arguments"
    )


def hang_up(client: subprocess.Popen[bytes], connection: socket.socket, lines: BinaryIO) -> None:
    lines.close()
    connection.close()
    with contextlib.suppress(subprocess.TimeoutExpired):
        client.wait(LAST_WORDS)
    client.kill()
    client.wait()


class Bridge(arena_bot.Bot):
    """A client of the ACPC protocol."""

    repeatable = False
    omit_fields = ("counts",)

    client = arena_bot.Param(str)
    arguments = arena_bot.Param("")

    def __init__(self, setup: arena_bot.Setup) -> None:
        levels = setup.rules["levels"]
        if setup.rules["mode"] != "cash" or len(levels) > 1 or levels[0]["ante"]:
            raise arena_bot.Refusal("the protocol needs `mode=cash`, fixed blinds and no ante")
        python = [sys.executable] if self.client.lower().endswith(".py") else []
        try:
            command = [*python, self.client, *shlex.split(self.arguments)]
        except ValueError as error:
            raise arena_bot.Refusal(f"`arguments`: {str(error).lower()}") from None
        client, self.connection = connect(command, os.path.dirname(self.client))
        self.lines = self.connection.makefile("rb")
        weakref.finalize(self, hang_up, client, self.connection, self.lines)
        self.seat, self.sent = setup.seat, 0
        if not (version := self.read()).startswith("VERSION:2."):
            raise arena_bot.Refusal(f"the client began with {version[:40]!r}, not VERSION:2.0.0")

    def read(self) -> str:
        line = self.lines.readline(LONGEST_LINE)
        if len(line) == LONGEST_LINE:
            raise arena_bot.Illegal(f"the client has sent a line of over {LONGEST_LINE} bytes")
        if not line:
            raise ConnectionError("the client has closed its connection")
        return line.decode(errors="replace").strip()

    def tell(self, view: arena_bot.View) -> str:
        """Sends the states that the client has not had, and returns the last."""
        every = list(states(view, self.seat))
        self.connection.sendall("".join(f"{it}\r\n" for it in every[self.sent :]).encode())
        self.sent = 0 if view["over"] else len(every)
        return every[-1]

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        state = self.tell(view)
        # As the competition's dealer does, it passes over comments and answers to other states.
        while not (line := self.read()).startswith(f"{state}:"):
            if line and line[0] not in "#;":
                print(f"ignored, since the state is {state}: {line[:200]!r}", file=sys.stderr)
        return action(line[len(state) + 1 :], view, self.seat)

    def observe(self, view: arena_bot.View) -> None:
        self.tell(view)


if __name__ == "__main__":
    arena_bot.run(Bridge)
