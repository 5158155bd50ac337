# mypy: allow-untyped-defs, allow-untyped-calls
"""The launcher, and matches with no arena."""

import shutil
import subprocess
import sys

from support import DESCRIBE, EXAMPLES, HELPERS, PLAIN_ENVIRONMENT, SEATED, START, Case

ACT = {"type": "act", "view": {}, "legal": ["1"]}


def bot(expression, before=""):
    return (
        f"{before}\nimport arena_bot\nclass Test(arena_bot.Bot):\n"
        f"    def act(self, view, legal): return {expression}\n"
        "if __name__ == '__main__': arena_bot.run(Test)\n"
    )


class Launcher(Case):
    def test_a_script_runs_as_under_python(self):
        facts = (
            "[sys.argv, sys.path[0], '' in sys.path, __file__, near.X, big, type(twin).__name__]"
        )
        before = (
            "\ufeffprint('early')\nimport os, pickle, sys, near\nclass Own: pass\n"
            "twin = pickle.loads(pickle.dumps(Own()))\n"
            "big = [name for name in os.environ if name.startswith('ARENA_')]"
        )
        path = self.write("bots/bot.py", bot(facts, before))
        self.write("bots/near.py", "X = 'é'")
        expected = [[str(path)], str(path.parent), False, str(path), "é", ["ARENA_PROTOCOL"], "Own"]
        self.assertEqual(self.talk("bot", path, START, ACT), [SEATED, {"action": expected}])
        self.assertEqual(list(self.folder.rglob("__pycache__")), [])

    def test_neighbours_cannot_break_the_helpers(self):
        for name in "json", "pickle", "traceback", "arena_bot", "arena_game":
            self.write(f"{name}.py", "raise SystemExit('the wrong one')")
        shutil.copy(EXAMPLES / "nim.py", self.folder)
        path = self.write("random.py", bot("nim.Nim.name", "import nim"))
        self.assertEqual(self.talk("bot", path, START, ACT), [SEATED, {"action": "nim"}])

    def test_failures_before_run_are_answered(self):
        for source, expected in {
            "x = 1": "x.py never calls arena_bot.run(YourBot)",
            "\nx = = 1": "SyntaxError: invalid syntax (at x.py:2)",
            "import nowhere": "ModuleNotFoundError: No module named 'nowhere' (at x.py:1)",
            "input()": "EOFError: EOF when reading a line (at x.py:1)",
        }.items():
            answers = self.talk("bot", self.write("x.py", f"import arena_bot;{source}"), START)
            self.assertEqual(answers, [{"error": expected}])
            self.assertNotIn("<string>", self.stderr)

    def test_a_script_may_refuse_before_run(self):
        path = self.write("x.py", "import arena_bot; raise arena_bot.Refusal('no key')")
        self.assertEqual(self.talk("bot", path, START), [{"refuse": "no key"}])

    def test_a_script_that_speaks_for_itself_keeps_its_streams(self):
        self.write("other.py", bot("1"))
        shutil.copy(EXAMPLES / "nim.py", self.folder)
        source = """
            import json, nim, random, sys
            for other in sys.stdin:
                print(json.dumps({"action": random.random()}))
        """
        path = self.write("raw.py", source)
        first, same, other = (self.talk("bot", path, ACT, seed=seed) for seed in (1, 1, 2))
        self.assertEqual(first, same)
        self.assertNotEqual(first, other)
        self.assertEqual(self.talk("bot", self.write("raw.py", "import nowhere"), START), [])
        self.assertIn("No module named 'nowhere'", self.stderr)

    def test_the_helper_may_be_imported_indirectly(self):
        self.write("own/inner.py", bot("'1'"), "def main(): arena_bot.run(Test)")
        self.write("own/__init__.py", "from . import inner")
        for source in (
            "print('early', flush=True)\nimport own\nown.inner.main()",
            "module = __import__('own')\nprint('late', flush=True)\nmodule.inner.main()",
        ):
            answers = self.talk("bot", self.write("x.py", source), START, ACT)
            self.assertEqual(answers, [SEATED, {"action": "1"}])

    def test_a_traceback_shows_a_helpers_lines(self):
        self.talk("bot", self.write("x.py", bot("self.hand_value([])")), START, ACT)
        self.assertIn("raise RuntimeError", self.stderr)

    def test_games_and_bots_in_each_others_place(self):
        refusal = {"refuse": "this is a bot, not a game; the game comes first"}
        self.assertEqual(self.talk("game", self.write("x.py", bot("1")), DESCRIBE), [refusal])
        refusal = {"refuse": "this is a game, not a bot"}
        self.assertEqual(self.talk("bot", EXAMPLES / "nim.py", START), [refusal])


class Alone(Case):
    def play(self, game, *arguments, typed=""):
        for path in HELPERS / "arena_bot.py", HELPERS / "arena_game.py", EXAMPLES / game:
            shutil.copy(path, self.folder)
        return subprocess.run(
            [sys.executable, game, *arguments],
            cwd=self.folder,
            env=PLAIN_ENVIRONMENT,
            input=typed,
            capture_output=True,
            text=True,
            timeout=60,
        )

    def test_minimax_wins_nim_from_a_winning_position(self):
        search = """
            def value(position, action):
                seat, after = position.to_act()[0], position.copy()
                after.play(action)
                if not after.to_act():
                    return after.result()[seat]
                return -max(value(after, reply) for reply in after.legal())
        """
        self.write("best.py", search, bot("max(legal, key=lambda a: value(self.position(), a))"))
        # Bouton: the first player loses exactly when the stones are a multiple of four.
        for stones, payoff in (7, 1), (8, -1):
            done = self.play("nim.py", "best.py", "best.py", f"stones={stones}")
            self.assertIn(f"Result: best.py (seat 0) {payoff},", done.stdout, done.stderr)

    def test_a_seed_repeats_a_match(self):
        self.write(
            "b.py", bot("self.position().play_out() and self.rng.choice(legal)", "import pig")
        )
        first, second = (self.play("pig.py", "b.py", "random", "--seed", "4") for _ in range(2))
        self.assertIn("Result", first.stdout, first.stderr)
        self.assertEqual(first.stdout, second.stdout)

    def test_a_bot_learns_its_payoff(self):
        source = """
            import arena_bot

            class Paid(arena_bot.Bot):
                def act(self, view, legal):
                    return legal[0]

                def match_over(self, payoff):
                    print("paid", payoff)

            arena_bot.run(Paid)
        """
        self.write("paid.py", source)
        self.assertIn("paid 1.0", self.play("nim.py", "paid.py", "random", "stones=1").stdout)

    def test_a_person_sees_no_secrets(self):
        done = self.play("liars_dice.py", "human", "random", "dice=1", typed="nonsense\n2x6\n")
        self.assertIn("seat 1: ?", done.stdout)
        self.assertIn("Result", done.stdout)

    def test_faults_are_shown(self):
        self.write("raises.py", bot("1 / 0"))
        self.write("illegal.py", bot("'9'"))
        self.write("reads.py", bot("self.read_move('1')"))
        for arguments, expected in {
            "raises.py random": "raises.py (seat 0) failed: ZeroDivisionError",
            "random illegal.py": "illegal.py (seat 1) chose '9'",
            "reads.py random": "needs the arena",
            "random": "takes 2 bots, not 1",
            "random random stones=0": "at least 1",
        }.items():
            done = self.play("nim.py", *arguments.split())
            self.assertEqual(done.returncode, 1)
            self.assertIn(expected, done.stderr)
