"""The installed package `botarena`. These tests need Matplotlib, scikit-learn and nbclient."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

import arena_bot
import botarena
import nbclient
import nbformat

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"

CELL = """
import arena_bot
MOVES = {"first": "cooperate"}
def choose(view):
    return view["last"]["theirs"] if view["last"] else MOVES["first"]
class Mine(arena_bot.Bot):
    def __init__(self, setup):
        super().__init__(setup)
    def act(self, view, legal):
        return choose(view)
"""


def cell(source: str) -> Any:
    """The class `Mine`, as a notebook would define it."""
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(source, f"<cell {time.time()}>", "exec"), names)
    return names["Mine"]


class Tuned(arena_bot.Bot):
    kindness = arena_bot.Param(1.0, min=0, max=1)

    def act(self, view: arena_bot.View, legal: list[str]) -> str:
        return legal[self.rng.random() >= self.kindness]


class Package(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="arena onça ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def test_a_league_is_that_of_the_installed_command(self) -> None:
        league = botarena.league("ipd:rounds=10", ["tft", "ad"], cycles=2, seed=1, self_play=True)
        command = [str(Path(sys.executable).with_name("arena")), "show", "--format=json"]
        self.assertEqual(league.json, json.loads(subprocess.check_output(command)))
        self.assertEqual(league.crosstable().loc["ad"].to_dict(), {"ad": 1.0, "tft": 1.4})
        self.assertEqual((len(league.results()), len(league.decisions("tft"))), (16, 80))
        self.assertEqual(league.stats(pairs=True).loc[("tft", "ad"), "cooperation"], 0.1)
        self.assertEqual(botarena.open(league.file, score="neau").score, "neau")
        self.assertAlmostEqual(league.moran(generations=50).iloc[-1].sum(), 1)
        self.assertTrue(league.report().is_file())

    def test_only_a_class_that_has_changed_plays_again(self) -> None:
        def played(source: str) -> tuple[int, float]:
            league = botarena.league(
                "ipd:rounds=10", [cell(source), "ad", "ac"], cycles=1, out="a.db"
            )
            stored = league.query("SELECT count(*) / 2 AS n FROM seats")["n"][0]
            return stored, league.crosstable().loc["Mine", "ad"]

        self.assertEqual(played(CELL), (6, 0.9))
        self.assertEqual(played("\n\n# Moved.\n" + CELL), (6, 0.9))
        self.assertEqual(played(CELL.replace('"cooperate"', '"defect"')), (10, 1.0))
        self.assertEqual(played(CELL.replace('["theirs"]', '["mine"]')), (14, 0.0))

    def test_a_module_of_ones_own_is_found_and_watched(self) -> None:
        script = """
import arena_bot, botarena, brain
class Mine(arena_bot.Bot):
    def act(self, view, legal):
        return brain.MOVE
print(botarena.league("ipd", [Mine, "ad"], cycles=1, out="a.db").crosstable()["ad"]["Mine"])
"""
        for move, score in [("cooperate", 0), ("defect", 1)]:
            Path("brain.py").write_text(f"MOVE = {move!r}")
            self.assertEqual(float(subprocess.check_output([sys.executable, "-Bc", script])), score)

    def test_a_class_whose_data_has_changed_plays_again(self) -> None:
        data = Path("move.txt").absolute()
        source = CELL.replace("choose(view)\n", f"open({str(data)!r}).read()\n")
        for move, score in [("cooperate", 0), ("defect", 1)]:
            data.write_text(move)
            league = botarena.league("ipd", [cell(source), "ad"], cycles=1, out="a.db")
            self.assertEqual(league.crosstable().loc["Mine", "ad"], score)

    def test_a_function_from_random_follows_the_matchs_seed(self) -> None:
        source = "from random import choice" + CELL.replace("choose(view)\n", "choice(legal)\n")
        for trust in False, True:
            league = botarena.league(
                "ipd:rounds=1", [cell(source), "ac"], cycles=20, seed=1, trust=trust
            )
            self.assertTrue(3 < league.crosstable().loc["Mine", "ac"] < 5)

    def test_a_class_may_use_a_cached_function(self) -> None:
        cached = """
import functools
@functools.lru_cache(maxsize=None)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
"""
        # The 20th is 6765, so it defects.
        mine = cell(cached + CELL.replace("choose(view)\n", "legal[fib(20) % 2]\n"))
        best = botarena.league("ipd:rounds=3", [mine, "ac"], cycles=1).standings.iloc[0]
        self.assertEqual((best["bot"], best["score"], best["faults"]), ("Mine", 5, 0))

    def test_a_game_may_be_a_class(self) -> None:
        source = (
            (EXAMPLES / "games/nim.py").read_text().replace("arena_game.run(Nim)", "Mine = Nim")
        )
        match = botarena.play(botarena.spec(cell(source), stones=3), ["mcts", "random"], seed=1)
        self.assertEqual(list(match.decisions["action"]), ["3"])
        self.assertEqual(list(match.seats["payoff"]), [1, -1])

    def test_the_other_commands(self) -> None:
        self.assertAlmostEqual(botarena.solve("kuhn").value[0], -1 / 18, places=3)
        duel = botarena.duel("ipd:rounds=5", botarena.spec(Tuned, kindness=0, name="mean"), "ac")
        self.assertIn("mean", repr(duel))
        bred = botarena.evolve(
            "ipd:rounds=5", "memory-one", ["ac"], cycles=1, seed=1, out="bred.toml"
        )
        self.assertIn("bred", list(botarena.league("ipd", [bred, "ac"], cycles=1).standings["bot"]))
        sweep = botarena.sweep("ipd:rounds=4", ["ad"], vary={Tuned: {"kindness": [0, 1]}}, cycles=1)
        self.assertEqual(
            sweep.table.dropna(subset="kindness").set_index("kindness")["score"].to_dict(),
            {0: 3, 1: 0},
        )
        self.assertEqual(len(sweep.plot().lines), 1)

    def test_errors_and_faults_have_the_arenas_words(self) -> None:
        with self.assertRaisesRegex(botarena.InputError, "unknown bot `nobody`"):
            botarena.league("ipd", ["nobody"])
        with self.assertRaisesRegex(botarena.InputError, "similar argument exists: '--cycles'"):
            botarena.league("ipd", cycle=3)
        with self.assertRaisesRegex(botarena.InputError, "must derive from"):
            botarena.league("ipd", [int, "tft"])
        with self.assertWarnsRegex(botarena.ArenaWarning, "ZeroDivisionError") as caught:
            league = botarena.league(
                "ipd", [cell(CELL.replace("choose(view)\n", "1 / 0\n")), "tft:name=<b>"], cycles=1
            )
        self.assertEqual(caught.filename, __file__)
        self.assertNotIn("<b>", league._repr_html_())

    def test_an_interrupt_leaves_a_league_that_goes_on(self) -> None:
        # A job in the background inherits that the signal is ignored.
        script = (
            "import botarena, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
            "botarena.league('ipd', ['tft', 'edks'], cycles=10**6, out='a.db')"
        )
        with subprocess.Popen(
            [sys.executable, "-c", script], stderr=subprocess.PIPE, text=True
        ) as child:
            while not Path("a.db-wal").exists():
                time.sleep(0.05)
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            self.assertIn("KeyboardInterrupt", child.communicate()[1])
        self.assertEqual(os.listdir(), ["a.db"])
        self.assertFalse(botarena.open("a.db").complete)
        self.assertTrue(botarena.league("a.db", cycles=5).complete)

    def test_the_notebook_runs(self) -> None:
        notebook = json.loads((EXAMPLES / "notebook.ipynb").read_text())
        # Pavlov is paid 3 by plain tit-for-tat, and the tree has learnt to be Pavlov.
        checks = """
assert fingerprint.shape == (5, 5) and fingerprint.loc[0, 0] == 3
assert final.standings.set_index("bot")["score"].pipe(lambda it: it["Imitator"] == it["pavlov"])
assert abs(league.stats().loc["always-defect", "cooperation"] - 0.05) < 0.015
"""
        notebook["cells"].append({**notebook["cells"][-1], "id": "checks", "source": checks})
        reader: Any = nbformat
        done = nbclient.NotebookClient(reader.reads(json.dumps(notebook), 4), timeout=300).execute()
        shown = [
            kind
            for it in done.cells
            for out in it.get("outputs", [])
            for kind in out.get("data", {})
        ]
        self.assertEqual((shown.count("image/png"), shown.count("text/html")), (2, 5))
