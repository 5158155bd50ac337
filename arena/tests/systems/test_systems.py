"""Uses a built arena as its users do, on any system. It needs only Python and a C compiler.

ARENA           the program
ARENA_WINE      what runs it, if it is for Windows and this is not that
ARENA_CC        the C compiler's command for its system
ARENA_ZIG       Zig's command, for a module
ARENA_ANSWERS   a folder for the JSON that must be the same on every system
ARENA_VISITOR   such a folder of another system, whose league is resumed here
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
WINE = os.environ.get("ARENA_WINE")
ARENA = [*([WINE] if WINE else []), os.environ["ARENA"]]
ANSWERS = Path(os.environ["ARENA_ANSWERS"])
IS_WINDOWS = bool(WINE) or sys.platform == "win32"
HAS_SANDBOX = sys.platform == "linux" and not WINE
SUFFIX = ".dll" if IS_WINDOWS else ".dylib" if sys.platform == "darwin" else ".so"
HEADERS = ROOT / "plugin-api/abi/include"


def bot(move, before=""):
    return (
        f"import arena_bot, os, subprocess, sys, time\n{before}\nclass Own(arena_bot.Bot):\n"
        f"    def act(self, view, legal):\n        {move}\narena_bot.run(Own)\n"
    )


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="arena onça ")).resolve()
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)
        shutil.copytree(ROOT / "examples/games", self.folder / "games")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def native(self, name):
        """The absolute path, as the arena's system writes it."""
        path = str(self.folder / name)
        return "Z:" + path.replace("/", "\\") if WINE else path

    def start(self, line, *words):
        # Not pipes, which Wine's own processes would hold open.
        streams = [tempfile.TemporaryFile() for _ in range(2)]  # noqa: SIM115
        command = [*ARENA, *line.split(), *words]
        process = subprocess.Popen(
            command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=streams[0], stderr=streams[1]
        )
        for cleanup in (streams[0].close, streams[1].close, process.wait, process.kill):
            self.addCleanup(cleanup)
        return process, streams

    def run_arena(self, line, *words, status=0):
        process, streams = self.start(line, *words)
        process.wait(600)
        out, self.stderr = (it.seek(0) or it.read().decode() for it in streams)
        self.assertEqual(process.returncode, status, self.stderr)
        return out

    def json(self, line, *words):
        return json.loads(self.run_arena(line, *words, "--format=json"))

    def answer(self, name, line, *words):
        """Runs a league that has no faults, and keeps its JSON."""
        found = self.json(line, *words)
        self.assertEqual([it for it in found.get("standings", []) if it["faults"]], [], self.stderr)
        ANSWERS.mkdir(parents=True, exist_ok=True)
        (ANSWERS / f"{name}.json").write_bytes(json.dumps(found, indent=1).encode())
        return found

    def compile(self, source, library, *others):
        command = [*shlex.split(os.environ["ARENA_CC"]), "-O2", "-shared", "-fPIC", f"-I{HEADERS}"]
        subprocess.run([*command, "-o", library, source, *others], cwd=self.folder, check=True)


class Leagues(Case):
    def test_the_readmes_league_gives_its_table(self):
        shutil.copy(ROOT / "examples/league.toml", self.folder)
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        self.assertIn(self.run_arena("league league.toml --out a.db"), readme)
        self.answer("readme", "show a.db")
        self.assertEqual([it.name for it in self.folder.glob("a.db*")], ["a.db"])

    def test_the_shipped_games_and_bots(self):
        for name, line in {
            "ipd": "league ipd --cycles 2",
            "rps": "league rps:rounds=100 --cycles 2",
            "holdem": "league holdem:seats=2,hands=40 fuzzy cfr-holdem random call --cycles 3",
            "leduc": "league leduc --cycles 3",
            "onca": "league onca minimax:depth=2 mcts random --cycles 1",
            "elo": "league connect-four mcts:playouts=50 mcts:playouts=9 random --score elo",
            "gambit": "league games/auction.efg --cycles 2",
        }.items():
            with self.subTest(name):
                self.answer(name, f"{line} --seed 1 --move-time 1m")

    def test_a_duel_and_a_solution(self):
        self.answer("duel", "duel kuhn cfr random --seed 1")
        self.answer("solve", "solve games/threat.efg")

    def test_a_killed_league_resumes_to_the_same_result(self):
        self.write("a.py", bot("return self.rng.choice(legal)"))
        league = "league rps:rounds=20 a.py random --seed 1 --cycles 12"
        whole = self.json(league)
        self.write("gate", "")
        gate = "while os.path.exists('gate') and len(os.listdir('seen')) > 6: time.sleep(0.01)"
        note = "open(f'seen/{os.getpid()}', 'w').close()"
        self.write("a.py", bot(f"{note}\n        {gate}\n        return self.rng.choice(legal)"))
        (self.folder / "seen").mkdir()
        process, _ = self.start(f"{league} --move-time 5m --out a.db")
        eventually(lambda: len(os.listdir(self.folder / "seen")) > 6)
        self.run_arena("league a.db", status=2)
        self.assertIn("another arena is playing", self.stderr)
        self.assertFalse(self.json("show a.db")["complete"])
        process.kill()
        process.wait()
        (self.folder / "gate").unlink()
        self.assertEqual(self.json("league a.db")["standings"], whole["standings"])

    def test_a_league_moves_between_systems(self):
        self.write(
            "away/bots/a.py", bot("return lib.inner.choose(self, legal)", "import lib.inner")
        )
        self.write("away/bots/lib/inner.py", "def choose(me, legal): return me.rng.choice(legal)")
        shutil.copytree(self.folder / "games", self.folder / "away/games")
        league = "league away/games/nim.py away/bots/a.py random --seed 1"
        whole = self.json(f"{league} --cycles 2")
        self.run_arena(f"{league} --cycles 1 --out away/a.db")
        shutil.copytree(self.folder / "away", ANSWERS / "traveller", dirs_exist_ok=True)
        shutil.rmtree(self.folder / "away")
        visitor = Path(os.environ.get("ARENA_VISITOR", ANSWERS))
        shutil.copytree(visitor / "traveller", self.folder / "here")
        resumed = self.json("league here/a.db --cycles 2 --no-sandbox")
        self.assertEqual(resumed["standings"], whole["standings"])
        self.assertNotIn("changed", self.stderr)

    def test_a_league_is_served_and_its_pages_name_no_folder(self):
        self.write("a.py", bot("raise ValueError(__file__)"))
        self.run_arena("league ipd tit-for-tat random --cycles 1 --out a.db", self.native("a.py"))
        _, streams = self.start("serve a.db --port 0")

        def address():
            printed = b"".join(it.seek(0) or it.read() for it in streams).decode()
            return re.search(r"http://127\.0\.0\.1:\d+/", printed)

        eventually(address)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(address()[0], timeout=60) as page:
            self.assertIn("tit-for-tat", page.read().decode())
        self.run_arena("report a.db --site site")
        pages = "".join(it.read_text("utf-8") for it in self.folder.glob("site/**/*.html"))
        self.assertIn("ValueError", pages)
        self.assertNotIn("onça ", pages)


class Plugins(Case):
    def test_a_new_bot_in_c_as_a_library_and_as_a_module(self):
        printed = self.run_arena("new mine --lang c --game connect-four")
        library = re.search(r" -o (\S+)", printed)[1]
        self.compile("mine/bot.c", library.replace("\\", "/"))
        league = "league connect-four random --seed 1 --cycles 2 --move-time 1m"
        native = self.answer("c", league, library)
        module = ["cc", "-target", "wasm32-wasi", "-mexec-model=reactor", "-O2", "mine/bot.c"]
        zig = shlex.split(os.environ["ARENA_ZIG"])
        subprocess.run([*zig, *module, "-o", "mine.wasm"], cwd=self.folder, check=True)
        self.assertEqual(self.answer("module", league, "mine.wasm")["pairs"], native["pairs"])
        (self.folder / "in").mkdir()
        shutil.copy(self.folder / "mine.wasm", self.folder / "in")
        self.answer("module-entry", f"{league} --entries in")

    def test_a_new_game_in_c(self):
        library = re.search(r" -o (\S+)", self.run_arena("new own --kind game --lang c"))[1]
        self.compile("own/game.c", library.replace("\\", "/"))
        self.answer("c-game", "league --seed 1 --cycles 2", library, "random", "mcts")

    def test_a_library_may_use_the_c_library(self):
        self.compile(HERE / "rogue.c", f"rogue{SUFFIX}")
        league = f"league ipd:rounds=20 rogue{SUFFIX}@chatter tit-for-tat --seed 1 --cycles 3"
        first = self.json(league)
        self.assertEqual([it["faults"] for it in first["standings"]], [0, 0], self.stderr)
        self.assertEqual(first, self.json(f"{league} -j 1"))

    def test_a_broken_library_is_refused_unloaded(self):
        self.compile(HERE / "rogue.c", f"rogue{SUFFIX}")
        whole = (self.folder / f"rogue{SUFFIX}").read_bytes()
        (self.folder / f"cut{SUFFIX}").write_bytes(whole[:3000])
        self.run_arena(f"league ipd cut{SUFFIX} random", status=2)
        self.assertIn("truncated or damaged", self.stderr)

    @unittest.skipUnless(IS_WINDOWS, "elsewhere a library says where its others are")
    def test_a_library_finds_another_beside_it(self):
        self.write("lib/other.c", "__declspec(dllexport) int other(void) { return 1; }")
        self.compile("lib/other.c", "lib/other.dll")
        self.write("uses.c", "int other(void); int uses(void) { return other(); }")
        self.compile(HERE / "rogue.c", "lib/rogue.dll", "uses.c", "lib/other.dll")
        self.run_arena("league ipd:rounds=2 lib/rogue.dll@chatter random --cycles 1")

    def test_python_bots_and_games(self):
        self.run_arena("new mine --lang python --game games/nim.py")
        game, own = self.native("games/nim.py") + ":stones=9", self.native("mine/bot.py")
        self.answer("python", "league --seed 1 --cycles 2", game, f"{own}:name=José", "mcts")
        self.run_arena("league rps random", self.native("gone.py") + ":name=a", status=2)
        self.assertIn("gone.py: no such file", self.stderr)

    def test_a_command_has_its_systems_paths_and_long_lines(self):
        self.run_arena("new mine --lang python --game rps")
        self.write("mine/bot.py", bot("print('é' * 99_999); return legal[0]"))
        python = os.environ.get("ARENA_PYTHON", sys.executable)
        script = "mine\\bot.py" if IS_WINDOWS else "mine/bot.py"
        league = "league rps:rounds=3 random --seed 1 --cycles 1 --exec"
        self.answer("exec", league, f'mine="{python}" {script}')

    def test_entries(self):
        self.write("in/ann/bot.py", bot("open('diary', 'x').close(); return legal[0]"))
        with zipfile.ZipFile(self.folder / "in/bo.zip", "w") as archive:
            archive.writestr("bot.py", bot("return legal[0]"))
            archive.writestr("aux.txt", "")
        league = "league rps:rounds=1 random --entries in --seed 1 --cycles 3"
        if not HAS_SANDBOX:
            self.run_arena(league, status=1)
            self.assertIn("--no-sandbox", self.stderr)
        found = self.json(f"{league} --no-sandbox")
        self.assertEqual([it["faults"] for it in found["standings"] if it["bot"] == "ann"], [0])
        self.assertEqual("keeps that name for a device" in json.dumps(found), IS_WINDOWS, found)

    def test_a_build_of_its_authors_runs_in_the_systems_shell(self):
        self.write("own/bot.toml", 'build = "echo 1 > first && echo 2 > second"')
        self.write("own/bot.py", bot("return legal[int(open('second').read())]"))
        self.answer("build", "league rps:rounds=3 ./own random --seed 1 --cycles 1")

    def test_a_kit(self):
        self.run_arena("contest new cup --game rps")
        self.write("cup/contest.toml", "game = 'rps:rounds=9'\nstaff = ['random']\nwasm = true")
        self.run_arena("contest kit cup kit")
        self.answer("kit", "league kit/league.toml --seed 1")


class Faults(Case):
    def blames(self, entry, reason):
        limits = "--move-time 2s --memory 128MiB --max-faults 0"
        found = self.json(f"league ipd:rounds=3 {entry} random tit-for-tat --cycles 1 {limits}")
        self.assertEqual([it["disqualified"] for it in found["standings"]], [False, False, True])
        self.assertRegex(self.stderr, reason)

    def test_a_library_crashes_hangs_or_hoards(self):
        self.compile(HERE / "rogue.c", f"rogue{SUFFIX}")
        self.blames(f"rogue{SUFFIX}@crash", "ended by (an access violation|SIGSEGV)")
        self.blames(f"rogue{SUFFIX}@spin", "a move took longer than 2s")
        self.blames(f"rogue{SUFFIX}@hoard", "more than 128MiB")

    def test_a_program_raises_exits_or_sleeps(self):
        for move, reason in {
            "raise ValueError('onça')": r"ValueError: onça \(at a.py:5\)",
            "os._exit(7)": "exited with status 7",
            "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'],"
            " close_fds=False); os._exit(7)": "exited with status 7",
            "time.sleep(99)": "a move took longer than 2s",
        }.items():
            self.write("a.py", bot(move))
            self.blames("a.py", reason)

    def test_no_process_outlives_a_killed_arena(self):
        beat = "import time\nwhile True: print(1, file=open('beat', 'a')); time.sleep(0.01)"
        self.write("a.py", bot(f"subprocess.run([sys.executable, '-c', {beat!r}])"))
        process, _ = self.start("league ipd a.py random --move-time 5m")
        eventually((self.folder / "beat").exists)
        process.kill()

        def is_still():
            before = (self.folder / "beat").stat().st_size
            time.sleep(2)
            return (self.folder / "beat").stat().st_size == before

        eventually(is_still)

    @unittest.skipIf(sys.platform == "win32", "a test cannot press Ctrl-C in another's console")
    def test_ctrl_c_leaves_one_file_that_can_be_resumed(self):
        self.write("a.py", bot("open('seen', 'w').close(); time.sleep(99)"))
        process, streams = self.start("league ipd a.py random --move-time 5m --out a.db")
        eventually((self.folder / "seen").exists)
        process.send_signal(2)
        self.assertEqual(process.wait(60), 130)
        self.assertIn(b"a.db", streams[1].seek(0) or streams[1].read())
        self.assertEqual([it.name for it in self.folder.glob("a.db*")], ["a.db"])
