# mypy: allow-untyped-defs, allow-untyped-calls
"""What makes a match repeatable and a change noticeable: seeds, forks and reported files."""

import contextlib
import importlib.util
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import unittest

from support import DESCRIBE, EXAMPLES, HELPERS, PLAIN_ENVIRONMENT, START, Case, configure, start

ACT = {"type": "act", "view": {}, "legal": ["1"]}
END = {"type": "end"}

needs_numpy = unittest.skipUnless(importlib.util.find_spec("numpy"), "it needs NumPy")

FAKE_TORCH = """
    import array
    state = array.array("Q", [0])
    def manual_seed(seed): state[0] = seed
    def get_rng_state(): return state
    def rand():
        state[0] += 1
        return state[0]
"""


class BotCase(Case):
    def bot(self, setup, expression="1"):
        return self.write(
            "bot.py",
            f"import os, random\n{setup}\nimport arena_bot\nclass Test(arena_bot.Bot):\n"
            f"    def act(self, view, legal): return {expression}\narena_bot.run(Test)",
        )


class Chance(BotCase):
    def assert_follows_the_match(self, setup, expression):
        """The first match is played in two processes, and again after another match."""
        path = self.bot(setup, expression)
        lines = [line for seed in (1, 2, 1) for line in ({**START, "seed": seed}, ACT)]
        first, other, again = self.talk("bot", path, *lines, seed=5)[1::2]
        self.assertIn("action", first)
        self.assertEqual([again, self.talk("bot", path, START, ACT, seed=6)[1]], [first, first])
        self.assertNotEqual(first, other)

    def assert_draws(self, setups, expected):
        for setup in setups:
            [answer] = self.talk("bot", self.bot(setup), START, seed=5)
            self.assertEqual(answer.get("setup_chance"), expected, (setup, answer))

    def test_a_set_up_that_reads_the_clock_or_its_id_draws_chance(self):
        reads = ["import time; time.time_ns()", "os.getpid()", "from datetime import datetime"]
        self.assert_draws(reads, True)
        self.assert_draws(["import logging, time; logging.warning('loaded')"], False)

    def test_existing_seeds_keep_their_streams(self):
        path = self.bot("", "[self.rng.random(), random.random()]")
        expected = [random.Random(1).random(), random.Random(2).random()]
        self.assertEqual(self.talk("bot", path, START, ACT, seed=5)[1], {"action": expected})

    def test_generators_without_a_seed_follow_the_match(self):
        self.assert_follows_the_match("", "random.Random().random()")
        self.assert_follows_the_match("", "random.seed() or random.random()")
        self.assert_follows_the_match("import tempfile", "tempfile.mktemp() and random.random()")

    @needs_numpy
    def test_numpy_follows_the_match(self):
        draws = "[np.random(), np.default_rng().random(), np.RandomState().rand()]"
        self.assert_follows_the_match("import numpy.random as np", draws)
        late = "__import__('numpy.random').random"
        self.assert_follows_the_match("", draws.replace("np", late))

    def test_torch_follows_the_match(self):
        self.write("torch.py", FAKE_TORCH)
        self.assert_follows_the_match("", "__import__('torch').rand()")
        self.assert_draws(["import torch"], False)
        self.assert_draws(["import torch; torch.rand()"], True)

    def test_the_setup_follows_its_own_seed(self):
        path = self.bot("drawn = [random.random(), random.Random().random()]", "drawn")
        first, same, other = (self.talk("bot", path, START, ACT, seed=n)[1] for n in (1, 1, 2))
        self.assertEqual(first, same)
        self.assertFalse(set(first["action"]) & set(other["action"]))

    def test_chance_in_the_setup_is_reported(self):
        shutil.copy(EXAMPLES / "nim.py", self.folder)
        quiet = "import multiprocessing, nim, secrets, tempfile; tempfile.mktemp()"
        self.assert_draws(["", quiet], False)
        drawing = "random.random()", "random.Random()", "random.Random(os.getpid())"
        self.assert_draws([*drawing, "os.urandom(1)", "random.SystemRandom().random()"], True)

    @needs_numpy
    def test_numpys_chance_in_the_setup_is_reported(self):
        self.assert_draws(["import numpy.random"], False)
        uses = "rand()", "default_rng()", "seed()"
        self.assert_draws([f"import numpy.random as np; np.{use}" for use in uses], True)

    def test_a_copy_of_the_helper_notices_earlier_draws(self):
        shutil.copy(HELPERS / "arena_bot.py", self.folder)
        for setup, expected in ("", False), ("random.random()", True):
            answer = subprocess.check_output(
                [sys.executable, self.bot(setup)],
                input=json.dumps(START).encode(),
                env={**PLAIN_ENVIRONMENT, "ARENA_PROTOCOL": "1", "ARENA_SEED": "1"},
            )
            self.assertEqual(json.loads(answer)["setup_chance"], expected)

    def test_away_from_the_arena_an_import_changes_nothing(self):
        facts = "(random.getstate(), random.Random.seed, os.urandom, list(sys.meta_path))"
        script = f"import os, random, sys; old = {facts}; import arena_bot; assert old == {facts}"
        subprocess.run(
            [sys.executable, "-Bc", script], cwd=HELPERS, env=PLAIN_ENVIRONMENT, check=True
        )


class Forks(BotCase):
    def test_each_fork_starts_from_the_setup(self):
        data = self.write("data.txt", "x")
        setup = "seen = list(open('data.txt').read())"
        path = self.bot(setup, "[seen.append(random.random()) or seen, os.getpid()]")
        with self.launch("bot", path, seed=5) as template:

            def say(line):
                print(json.dumps(line), file=template.stdin, flush=True)
                assert template.stdout
                return json.loads(template.stdout.readline())

            for files in {"files": {"code": [str(path)], "read": [str(data)]}}, {}:
                self.assertEqual(say({"type": "fork"}), files)
                self.assertIs(say(START)["setup_chance"], False)
                seen, fork = say(ACT)["action"]
                self.assertEqual(seen, ["x", random.Random(2).random()])
                self.assertNotEqual(fork, template.pid)
                self.assertEqual(say(END), {})
                # A fork that is still dying could take the next line.
                with contextlib.suppress(ProcessLookupError):
                    os.kill(fork, signal.SIGKILL)
                    while True:
                        time.sleep(0.01)
                        os.kill(fork, 0)

    def test_none_are_offered_while_a_thread_runs(self):
        setup = "import threading as t; t.Thread(target=t.Event().wait, daemon=True).start()"
        self.assertIs(self.talk("bot", self.bot(setup), START)[0]["forks"], False)

    def test_only_a_fork_signals_that_it_looks_at_itself(self):
        setup = "sent = []; os.kill = lambda id, signal: sent.append(signal)"
        path = self.bot(setup, "open('/proc/self/stat') and sent")
        self.assertEqual(self.talk("bot", path, START, ACT, seed=1)[1].get("action", []), [])
        if sys.platform == "linux":
            answers = self.talk("bot", path, {"type": "fork"}, START, ACT, seed=1)
            self.assertEqual(answers[2], {"action": [0]})


class Files(BotCase):
    def reported(self):
        return [
            {use: sorted(os.path.relpath(it, self.folder) for it in files[use]) for use in files}
            for files in self.files
        ]

    def test_each_is_reported_once_and_never_with_a_move(self):
        for name in "early.py", "late.py", "model.txt", "book.txt":
            self.write(name, "")
        expression = "bool([open('book.txt'), open('log', 'a'), __import__('late')])"
        path = self.bot("import csv, early; open('model.txt'); open(2, closefd=False)", expression)
        self.talk("bot", path, START, ACT, END, START, ACT, END, seed=1)
        first = {"code": ["bot.py", "early.py"], "read": ["model.txt"]}
        last = {"code": ["late.py"], "read": ["book.txt"], "written": ["log"]}
        self.assertEqual(self.reported(), [first, {}, last, {}, {}, {}])

    def test_a_database_is_written_once_it_has_changed(self):
        sqlite3.connect(self.folder / "a.db").execute("CREATE TABLE t(x)").connection.close()
        setup = "import sqlite3; db = sqlite3.connect('a.db', isolation_level=None)"
        path = self.bot(setup, "db.execute('INSERT INTO t VALUES (zeroblob(9999))').rowcount")
        self.talk("bot", path, START, ACT, END, seed=1)
        first = {"code": ["bot.py"], "read": ["a.db"]}
        self.assertEqual(self.reported(), [first, {}, {"written": ["a.db"]}])

    def test_an_answer_stays_within_what_the_arena_reads(self):
        setup = """
import contextlib
for name in [b'\\xff', *(f'{number:0200}' for number in range(6000))]:
    with contextlib.suppress(OSError): open(name)
"""
        self.talk("bot", self.bot(setup), START, END, START, END, seed=1)
        self.assertEqual(sum(len(files.get("read", ())) for files in self.files), 6000)
        self.assertLess(max(len(json.dumps(files)) for files in self.files), 1 << 20)

    def test_a_game_reports_them_too(self):
        self.write("board.txt", "")
        rules = (EXAMPLES / "nim.py").read_text(encoding="utf-8")
        path = self.write(
            "game.py", rules.replace("arena_game.run(", "open('board.txt'); arena_game.run(")
        )
        self.talk("game", path, DESCRIBE, configure(), start())
        self.assertEqual(self.reported(), [{"code": ["game.py"], "read": ["board.txt"]}, {}, {}])
