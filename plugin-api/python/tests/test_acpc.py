"""The bridge `acpc`, against the examples in the protocol's specification (version 2.0.0)."""

import re
import sys
import unittest

from support import HELPERS

sys.path.insert(0, str(HELPERS))

import arena_acpc
import arena_bot


def view(hand, button, hole, board, wagers, shown, events):
    """`events` has a street's events after each slash, each as a seat, a deed and any chips."""
    listed = [
        {"seat": int(seat), "street": street, "deed": deed, "chips": int(chips or 0)}
        for street, own in zip(arena_acpc.STREETS, events.split("/"))  # noqa: B905
        for seat, deed, chips in re.findall(r"(\d) (\w+) ?(\d*)", own)
    ]
    cards = re.compile("..").findall
    players = [{"wager": it, "shown": cards(own) or None} for it, own in zip(wagers, shown)]  # noqa: B905
    seen = {"hole": cards(hole), "board": cards(board), "players": players, "events": listed}
    return {"hand": hand + 1, "button": button, **seen}


class States(unittest.TestCase):
    def check(self, seat, seen, expected):
        self.assertEqual(
            list(arena_acpc.states(seen, seat)), [f"MATCHSTATE:{it}" for it in expected.split()]
        )

    def test_a_hand_from_the_big_blind(self):
        events = (
            "1 call 50, 0 check/0 bet 150, 1 call 150/0 bet 250, 1 call 250/0 bet 750, 1 call 750"
        )
        self.check(
            0,
            view(30, 1, "9s8h", "8c8d5c6s2d", [1250] * 2, ["9s8h", "9c6h"], events),
            """0:30::9s8h|
            0:30:c:9s8h|
            0:30:cc/:9s8h|/8c8d5c
            0:30:cc/r250:9s8h|/8c8d5c
            0:30:cc/r250c/:9s8h|/8c8d5c/6s
            0:30:cc/r250c/r500:9s8h|/8c8d5c/6s
            0:30:cc/r250c/r500c/:9s8h|/8c8d5c/6s/2d
            0:30:cc/r250c/r500c/r1250:9s8h|/8c8d5c/6s/2d
            0:30:cc/r250c/r500c/r1250c:9s8h|9c6h/8c8d5c/6s/2d""",
        )

    def test_an_all_in_from_the_button(self):
        events = (
            "0 raise 250, 1 raise 800, 0 call 600/"
            "1 bet 900, 0 raise 2700, 1 raise 7200, 0 call 5400/1 bet 11000, 0 call 11000"
        )
        self.check(
            0,
            view(31, 0, "JdTc", "6dJc9cKhQc", [20000] * 2, ["JdTc", "KsJs"], events),
            """1:31::|JdTc
            1:31:r300:|JdTc
            1:31:r300r900:|JdTc
            1:31:r300r900c/:|JdTc/6dJc9c
            1:31:r300r900c/r1800:|JdTc/6dJc9c
            1:31:r300r900c/r1800r3600:|JdTc/6dJc9c
            1:31:r300r900c/r1800r3600r9000:|JdTc/6dJc9c
            1:31:r300r900c/r1800r3600r9000c/:|JdTc/6dJc9c/Kh
            1:31:r300r900c/r1800r3600r9000c/r20000:|JdTc/6dJc9c/Kh
            1:31:r300r900c/r1800r3600r9000c/r20000c/:KsJs|JdTc/6dJc9c/Kh/Qc""",
        )

    def test_a_fold_at_a_table_of_three(self):
        # The specification's hand has fixed limits, so the sizes are ours.
        events = (
            "1 raise 20, 2 call 15, 0 call 10/2 bet 10, 0 fold, 1 call 10/"
            "2 bet 20, 1 call 20/2 bet 20, 1 fold"
        )
        self.check(
            1,
            view(55, 1, "AsTs", "4cJh8hKd8c", [20, 50, 70], [""] * 3, events),
            """2:55::||AsTs
            2:55:r20:||AsTs
            2:55:r20c:||AsTs
            2:55:r20cc/:||AsTs/4cJh8h
            2:55:r20cc/r30:||AsTs/4cJh8h
            2:55:r20cc/r30f:||AsTs/4cJh8h
            2:55:r20cc/r30fc/:||AsTs/4cJh8h/Kd
            2:55:r20cc/r30fc/r50:||AsTs/4cJh8h/Kd
            2:55:r20cc/r30fc/r50c/:||AsTs/4cJh8h/Kd/8c
            2:55:r20cc/r30fc/r50c/r70:||AsTs/4cJh8h/Kd/8c
            2:55:r20cc/r30fc/r50c/r70f:||AsTs/4cJh8h/Kd/8c""",
        )


class Actions(unittest.TestCase):
    def test_a_raise_counts_the_earlier_rounds(self):
        seen = {"call": 0, "raise": {"min": 100}, "players": [{"wager": 250, "bet": 0}]}
        named = [arena_acpc.action(reply, seen, 0) for reply in ("r500", "c", "f")]
        self.assertEqual(named, ["raise 250", "check", "fold"])
        for reply in ("r", "r-5", "call", "r1.5", ""):
            self.assertRaises(arena_bot.Illegal, arena_acpc.action, reply, seen, 0)

    def test_a_raise_is_repaired_as_the_competitions_dealer_does(self):
        seen = {"call": 200, "raise": {"min": 400}, "players": [{"wager": 250, "bet": 0}]}
        self.assertEqual(arena_acpc.action("r300", seen, 0), "raise 400")
        self.assertEqual(arena_acpc.action("r300", {**seen, "raise": None}, 0), "call")
