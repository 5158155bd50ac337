# mypy: allow-untyped-defs, allow-untyped-calls
"""Bots, against an arena whose lines are written in advance."""

import textwrap

from support import SEATED, START, Case

ACT = {"type": "act", "view": {}, "legal": ["1", "2"]}


def status(number, seat):
    return {"position": number, "to_act": [seat], "legal": [["1", "2"]]}


def asked(number, *actions, **more):
    return {"ask": "play", "position": number, "actions": list(actions), **more}


class Bots(Case):
    def ask(self, body, *lines):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        source = f"import arena_bot\nclass Test(arena_bot.Bot):\n{body}\narena_bot.run(Test)"
        return self.talk("bot", self.write("bot.py", source), *lines)

    def test_games_match_tags_and_sides(self):
        ipd = {**START, "game": "ipd", "tags": ["ipd", "2x2"], "role": "row"}
        for name, plays in {"2x2": 1, "any": 1, "ipd/row": 1, "ipd/column": 0, "rps": 0}.items():
            [answer] = self.ask(f"games = ({name!r},)\ndef act(self, view, legal): pass", ipd)
            self.assertEqual(answer, SEATED if plays else {"refuse": f"it plays only {name}"})

    def test_a_bot_may_have_attributes_named_as_the_helpers_methods(self):
        body = """
            def __init__(self, setup):
                self.position = self.equity = arena_bot.Setup("g", "f", 0, 2, "", 1, {}).tags
            def act(self, view, legal): return legal[len(self.position)]
        """
        old = {key: value for key, value in START.items() if key != "tags"}
        self.assertEqual(self.ask(body, old, ACT), [SEATED, {"action": "1"}])

    def test_it_asks_to_be_spared_only_what_the_bot_ignores(self):
        for line, omitted in {
            "omit_fields = ('counts',)": ["counts", "observe"],
            "def observe(self, view): pass": [],
            "def __init__(self, setup): self.observe = print": [],
        }.items():
            [answer] = self.ask(f"{line}\ndef act(self, view, legal): pass", START)
            self.assertEqual(answer["omit"], omitted)

    def test_it_tells_what_the_bot_declares(self):
        body = "clocked = True\nrepeatable = False\ndef act(self, view, legal): pass"
        self.assertEqual(self.ask(body, START), [{**SEATED, "clocked": True, "repeatable": False}])

    def test_positions_are_forgotten_with_their_last_copy(self):
        body = """
            def __init__(self, setup): pass
            def act(self, view, legal):
                first = self.position()
                first.play("1")
                second = first.copy()
                second.play({1: "2"})
                second.play(["1", None])
                del first
                self.kept = second
                return str(second.play_out())
        """
        end = {"position": 2, "result": [1, -1]}
        decision = ACT, status(0, 0), status(1, 1), status(2, 0), status(3, 1), end
        expected = [
            {"ask": "status", "position": 0},
            asked(0, "1", None),
            asked(1, None, "2"),
            asked(2, "1", None, forget=[2]),
            {"ask": "play_out", "position": 3, "forget": [1, 3]},
            {"action": "[1, -1]"},
        ]
        self.assertEqual(self.ask(body, START, *decision, *decision)[1:], [*expected, *expected])

    def test_misuse_is_the_bots_own_error(self):
        for call, expected in {
            "play('3')": "ValueError: seat 0 must play one of ['1', '2'], not '3' (at bot.py:3)",
            "play({0: '1', 1: '1'})": "seat 1 is not to act",
            "result()": "not over",
            "view(2)": "no seat 2",
        }.items():
            body = f"def act(self, view, legal): self.position().{call}"
            self.assertIn(expected, self.ask(body, START, ACT, status(0, 0))[-1]["error"])

    def test_a_position_needs_its_decision_and_its_kind_of_game(self):
        body = """
            def act(self, view, legal): self.kept = self.position()
            def observe(self, view): self.kept.legal() if view else self.position()
        """
        late = [{"type": "observe", "view": view} for view in (1, 0)]
        answers = self.ask(body, START, ACT, status(0, 0), *late, {**START, "tags": []}, ACT)
        self.assertIn("lasts only until act() returns", answers[3]["error"])
        self.assertIn("only during act()", answers[4]["error"])
        self.assertIn("perfect information", answers[6]["error"])

    def test_poker_questions(self):
        body = """
            def act(self, view, legal):
                best = max(self.hand_value(["Ts", "Th"]), self.hand_value(["As"]))
                return f"{best.category} {self.equity(['Ts', '5h'], []).share}"
        """
        values = {"value": 9, "category": "pair"}, {"value": 2, "category": "high card"}
        equity = {"win": 0.4, "tie": 0.2, "share": 0.5}
        answers = self.ask(body, {**START, "game": "holdem"}, ACT, *values, equity)
        question = {"ask": "equity", "hole": ["Ts", "5h"], "board": []}
        self.assertEqual(answers[3], {**question, "opponents": 1, "samples": 1000})
        self.assertEqual(answers[4], {"action": "pair 0.5"})
