# mypy: allow-untyped-defs, allow-untyped-calls
"""The protocol of games, chance and copies."""

import importlib.util
import random
import subprocess
import sys
import textwrap
import unittest

from support import DESCRIBE, EXAMPLES, HELPERS, Case, configure, play, play_out, start, view

BASE = """
    import random
    import arena_game
    from arena_game import Setting

    class Base(arena_game.Game):
        name = "test"
        payoffs = (0, 1)
        seen = None
        def to_act(self): return [0]
        def legal(self, seat): return ["a", "b"]
        def play(self, actions): pass
        def view(self, seat): return self.seen
        def result(self): return [0, 1]

    class Test(Base):
"""


class GameCase(Case):
    def ask(self, body, *lines):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        path = self.write("game.py", textwrap.dedent(BASE) + body + "\narena_game.run(Test)")
        return self.talk("game", path, *lines)

    def views(self, body, *lines):
        answers = self.ask(body, configure(), *lines)
        self.assertEqual([answer for answer in answers if "error" in answer], [], self.stderr)
        return [answer["view"] for answer in answers if "view" in answer]


class Protocol(GameCase):
    def test_the_documented_match(self):
        lines = configure(stones=3), start(), view(), play("3", None), {"type": "new"}
        self.assertEqual(
            self.talk("game", EXAMPLES / "nim.py", *lines),
            [
                {"seats": 2, "payoffs": [-1, 1], "zero_sum": True, "perfect_information": True},
                {"to_act": [0], "legal": [["1", "2", "3"]]},
                {"view": {"stones": 3}},
                {"result": [1, -1]},
                {},
            ],
        )

    def test_settings_are_described(self):
        body = """
            '''One line.

            And more.'''
            settings = {
                "a": False, "b": Setting(0.5, "Help.", min=0), "c": Setting(int),
                "d": Setting("x", options=["x", "y"]), "e": Setting(file=True, optional=True),
            }
        """
        settings = [
            {"name": "a", "type": "flag", "default": False},
            {"name": "b", "type": "real", "default": 0.5, "about": "Help.", "min": 0},
            {"name": "c", "type": "integer"},
            {"name": "d", "type": "choice", "default": "x", "options": ["x", "y"]},
            {"name": "e", "type": "file", "optional": True},
        ]
        expected = {"name": "test", "about": "One line.\n\nAnd more.", "settings": settings}
        self.assertEqual(self.ask(body, DESCRIBE), [expected])

    def test_configure_changes_facts_or_refuses(self):
        body = """
            settings = {"n": 1}
            def score(self): pass
            @classmethod
            def configure(cls, settings):
                if settings["n"] < 0: raise arena_game.Refusal("too few")
                return {"payoffs": (0, settings["n"]), "cycles": 5}
        """
        facts, refusal = self.ask(body, configure(n=7), configure(n=-1))
        self.assertEqual((facts["payoffs"], facts["cycles"]), ([0, 7], 5))
        self.assertEqual(refusal, {"refuse": "too few"})

    def test_a_match_cannot_change_the_next_ones_settings(self):
        body = """
            settings = {"n": 1}
            def __init__(self, setup): self.seen = setup.settings.pop("n")
        """
        self.assertEqual(self.views(body, start(), start(), view()), [1])

    def test_slips_are_named(self):
        for body, expected in {
            "def legal(self, seat): return [1]": "legal() must name each action with a string",
            "def legal(self, seat): return 'ab'": "legal() must return a list",
            "def to_act(self): return 0": "to_act() must return a list",
            "def to_act(self): pass": "returned None (at game.py:17)",
            "def to_act(self): return [2]": "seats from 0 to 1",
            "seen = float('nan')": "view() must return JSON",
            "seen = {1}": "view() must return JSON",
            "name = None": "needs a name",
            "payoffs = None": "needs payoffs",
            "configure = lambda settings: {'payoff': 1}": "returned 'payoff'",
            "def to_act(self): return []\ndef result(self): return [1]": "each of 2 seats",
            "def play(self, a): random.choice([])": "(at game.py:17)",
        }.items():
            with self.subTest(body):
                answers = self.ask(body, DESCRIBE, configure(), start(), view(), play("a", None))
                self.assertIn(expected, next(a["error"] for a in answers if "error" in a))

    def test_printing_is_harmless(self):
        self.assertEqual(self.views("print(1)\nview = print", start(), view()), [None])
        self.assertEqual(self.stderr, "1\n0\n")

    def test_play_out_counts_its_steps(self):
        lines = configure(stones=1), start(), play_out(), view()
        over, untouched = self.talk("game", EXAMPLES / "nim.py", *lines)[2:]
        self.assertEqual(over, {"steps": 1, "result": [1, -1]})
        self.assertEqual(untouched, {"view": {"stones": 1}})
        self.assertEqual(self.ask("pass", configure(), start(), play_out(most=7))[2]["steps"], 7)

    def test_the_examples_end_within_their_bounds(self):
        for path in EXAMPLES.glob("*.py"):
            lines = [play_out(seed=seed) for seed in range(20)]
            draw = {"type": "draw", "position": 1, "seat": None}
            facts, _, *ends, drawn = self.talk("game", path, configure(), start(), *lines, draw)
            self.assertTrue(drawn["drawing"])
            for end in ends:
                self.assertEqual(sum(end["result"]), 0)
                self.assertLessEqual(max(end["result"]), facts["payoffs"][1])


class Chance(GameCase):
    def test_each_step_draws_what_its_seed_gives(self):
        for draw in "gauss(0, 1)", "randint(1, 999)", "sample(range(9), 4)", "getstate()[1][5]":
            method, _, rest = draw.partition("(")
            body = f"""
                def __init__(self, setup): self.roll = setup.rng.{method}
                def play(self, actions): self.seen = self.roll({rest}
            """
            lines = play("a", seed=5), view(), play("a", to=1, seed=6), view(1)
            expected = [eval(f"rng.{draw}", {"rng": random.Random(seed)}) for seed in (5, 6)]
            self.assertEqual(self.views(body, start(), *lines), expected)

    def test_chance_is_reported_only_when_used(self):
        body = "def play(self, actions): actions[0] == 'b' and self.setup.rng.random()"
        answers = self.ask(body, configure(), start(), play("b"), play("a", to=1))
        self.assertEqual([answer.get("chance") for answer in answers[1:]], [None, True, None])

    def test_looking_does_not_move_the_dice(self):
        body = """
            seen = ()
            def legal(self, seat): return ["a"] if self.setup.rng.random() else ["b"]
            def play(self, actions): self.seen += (self.setup.rng.random(),)
        """
        rng = random.Random(9)
        expected = [rng.random() for _ in range(3)]
        self.assertEqual(self.views(body, start(), play_out(most=3, seed=9), view(1)), [expected])

    def test_a_copy_never_shows_a_private_generator(self):
        body = """
            def __init__(self, setup): self.own = random.Random(3)
            def play(self, actions): self.seen = self.own.random()
        """
        for copier in "", "def copy(self): return __import__('copy').deepcopy(self)":
            lines = configure(), start(), play("a", to=1), view(1), play("a"), view()
            _, _, status, copied, _, real = self.ask(textwrap.dedent(body) + copier, *lines)
            self.assertTrue(status["chance"])
            self.assertEqual(real["view"], random.Random(3).random())
            self.assertNotEqual(copied, real)


class Copies(GameCase):
    def test_functions_follow_the_copy(self):
        body = """
            EMPTY = object()
            def __init__(self, setup):
                class Local: pass
                def count(n): return count(n - 1) if n else len(self.stack)
                self.stack, self.local, self.cell, self.module = [], Local(), self.EMPTY, random
                self.push, self.count = self.stack.append, count
                self.last = lambda stack=self.stack: stack[-1:]
            def play(self, actions): self.push(actions[0])
            def view(self, seat): return self.count(2), self.last(), self.cell is self.EMPTY
        """
        lines = start(), play("a", to=1), play("b", source=1, to=2), view(0), view(1), view(2)
        expected = [[0, [], True], [1, ["a"], True], [2, ["b"], True]]
        self.assertEqual(self.views(body, *lines), expected)

    def test_what_cannot_be_copied_asks_for_a_method(self):
        body = "def __init__(self, setup): self.turns = (n for n in range(9))"
        answer = self.ask(body, configure(), start(), play("a", to=1))[2]
        self.assertIn("define copy()", answer["error"])

    @unittest.skipUnless(importlib.util.find_spec("numpy"), "needs numpy")
    def test_numpy(self):
        body = """
            def __init__(self, setup):
                import numpy
                self.board, self.own = numpy.zeros(1), numpy.random.default_rng(1)
            def play(self, actions): self.board[0] += self.own.random()
            def view(self, seat): return self.board[0]
        """
        lines = start(), play("a", to=1), view(1), view(), play("a"), view()
        copied, before, real = self.views(body, *lines)
        self.assertEqual(before, 0)
        self.assertNotIn(copied, (before, real))


class WithoutOpenSpiel(Case):
    @unittest.skipIf(importlib.util.find_spec("pyspiel"), "needs a Python without OpenSpiel")
    def test_without_it(self):
        described, refused = self.talk("game", "arena_openspiel", DESCRIBE, configure(game="go"))
        self.assertEqual(described["name"], "openspiel")
        self.assertIn("pip install open_spiel", refused["refuse"])


@unittest.skipUnless(importlib.util.find_spec("pyspiel"), "needs OpenSpiel")
class OpenSpiel(Case):
    def test_three_in_a_column_win(self):
        moves = [play("x0", None), play(None, "o1")] * 2 + [play("x0", None)]
        settings = configure(game="connect_four", **{"X-in-row": "3"})
        answers = self.talk("game", "arena_openspiel", settings, start(), *moves)
        self.assertEqual(answers[-1], {"result": [1, -1]})

    def test_a_game_with_its_own_dice_repeats(self):
        lines = [line for seed in (1, 2, 1) for line in (start(seed, seats=3), view())]
        answers = self.talk("game", "arena_openspiel", configure(game="tarok"), *lines)
        self.assertEqual(answers[2], answers[6])
        self.assertNotEqual(answers[2], answers[4])

    def played(self, game, seats=2, seed=1, **settings):
        """The answers to a start and a random playout, which are then asked for again."""
        lines = start(seed, seats), play_out(seed=seed), start(seed + 1, seats), play_out()
        facts, *answers = self.talk(
            "game", "arena_openspiel", configure(game=game, **settings), *lines, *lines
        )
        self.assertIn("result", answers[1], facts)
        self.assertEqual(answers[:4], answers[4:])
        return answers

    def test_a_match_may_outlast_the_length_that_openspiel_declares(self):
        # It declares a move for each of the 4 cells, and the swap is one more.
        settings = configure(game="hex", swap="true", board_size="2")
        playouts = (play_out(seed=seed) for seed in range(200))
        facts, _, *ends = self.talk("game", "arena_openspiel", settings, start(), *playouts)
        self.assertTrue(4 < max(it["steps"] for it in ends) <= facts["most_steps"])

    def test_a_match_that_would_never_end_is_drawn(self):
        # Seats that always ask for the same can pass cards round for ever.
        script = """
            import random, arena_game, arena_openspiel
            game = arena_openspiel.OpenSpiel
            most = game.configure({"game": "go_fish", "players": "3"})["most_steps"]
            for seed in range(100):
                match, steps = game(arena_game.Setup({}, 3, random.Random(seed))), 0
                while seats := match.to_act():
                    match.play({seats[0]: match.legal(seats[0])[0]})
                    steps += 1
                if not match.state.is_terminal():
                    break
            print(steps - most, match.result())
        """
        command = [sys.executable, "-B", str(self.write("x.py", script))]
        printed = subprocess.check_output(command, env={"PYTHONPATH": str(HELPERS)}, text=True)
        self.assertEqual(printed, "0 [0.0, 0.0, 0.0]\n")

    def test_a_seat_is_shown_each_observation_since_it_acted(self):
        lines = start(), view(), play("(Play 0)", None), view(), view(seat=1)
        answers = self.talk("game", "arena_openspiel", configure(game="hanabi"), *lines)
        views = [it["view"] for it in answers if "view" in it]
        # The start and ten cards dealt, and then a card played and another drawn.
        self.assertEqual([len(it["observations"]) for it in views], [11, 2, 13])
        self.assertTrue(all(it["observations"][-1] == it["observation"] for it in views))

    def test_games_within_games_and_games_in_python(self):
        self.played("misere(game=python_tic_tac_toe)")
        self.played("zerosum(game=negotiation(num_items=2,num_symbols=3))")
        self.played("misere(game=tarok())", seats=3)
        self.played("hanabi", random_start_player="true")
        (refused,) = self.talk("game", "arena_openspiel", configure(game="tarok(rng_seed=1)"))
        self.assertIn("the arena seeds each match", refused["refuse"])

    def test_noise_follows_from_the_ending_and_the_seed(self):
        def noises(*steps, **seed):
            game = configure(
                game="add_noise(game=turn_based_simultaneous_game(game=matrix_rps()),epsilon=1)",
                **seed,
            )
            lines = [it for step in steps for it in (start(), play(step, None), play(None, step))]
            return [
                it["result"][0] for it in self.talk("game", "arena_openspiel", game, *lines)[3::3]
            ]

        rock, paper = noises("Rock", "Paper", seed="7")
        self.assertTrue(0 < abs(rock) < 1 and rock != paper)
        self.assertEqual(noises("Paper", "Rock", seed="7"), [paper, rock])
        self.assertNotEqual(noises("Rock"), [rock])

    def test_a_file_that_openspiel_reads_is_reported(self):
        path = self.write("it.nfg", 'NFG 1 R "it" { "a" "b" } { 2 2 }\n\n1 1 0 2 2 0 3 3\n')
        self.talk("game", "arena_openspiel", configure(game="nfg_game", filename="it.nfg"))
        self.assertIn(str(path), self.files[0]["read"])
