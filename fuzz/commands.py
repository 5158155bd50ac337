#!/usr/bin/env python3
"""Runs the arena on damaged copies of valid files, and on programs whose answers are damaged.

Whatever it is given, it must soon end, with no panic and with a status of 0, 1 or 2.
"""

import argparse
import functools
import http.server
import io
import os
import random
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

FROZEN = Path(__file__).resolve().parents[1] / "arena/tests/frozen/0.2/files"
EXTREMES = [b"0", b"-1", b"16", b"65536", b"4294967295", b"1e308", b"null", b"[]", b'""', b"1e-320"]

# It gives each line the first answer that is listed for its type, and goes on with the following
# ones for as long as it is answered with something that has no type.
REPLAYER = r"""
while read -r line; do
    case $line in
    '{"type":"'*) type=${line#*:\"} type=${type%%\"*} skip=0 ;;
    *) skip=$((skip + 1)) ;;
    esac
    answer={} seen=0
    while read -r key listed; do
        [ "$key" = "$type" ] && seen=$((seen + 1)) && [ $seen -gt $skip ] && answer=$listed && break
    done <answers
    printf '%s\n' "$answer"
done
"""

SEARCHER = b"""start {"omit": ["counts"], "repeatable": true, "files": {"read": ["/a"]}}
describe {"params": [{"name": "depth", "type": "integer", "default": 2, "min": 1, "max": 9}]}
act {"ask": "status", "position": 0}
act {"ask": "play", "position": 0, "actions": ["4", "4"], "forget": []}
act {"ask": "view", "position": 0, "seat": 1}
act {"ask": "play_out", "position": 0, "forget": [1]}
act {"action": "1"}
"""

GAMBLER = b"""act {"ask": "hand_value", "cards": ["As", "Kd", "2c"]}
act {"ask": "equity", "hole": ["As", "Kd"], "board": ["2c"], "opponents": 2, "samples": 10}
act {"action": "raise 40"}
"""

GAME = b"""describe {"name": "once", "settings": [{"name": "n", "type": "integer", "default": 2}]}
configure {"seats": 2, "payoffs": [-1, 1], "zero_sum": true, "perfect_information": true}
start {"to_act": [0, 1], "legal": [["a", "b"], ["1", "2"]], "chance": true}
play {"result": [1, -1]}
play_out {"result": [-1, 1], "steps": 1}
view {"view": {"n": [1, 2.5]}}
draw {"drawing": "x", "scene": {"shapes": [{"shape": "grid", "rows": ["x.", ".o"]}]}}
"""

RUBRIC = b"""title = "Bots"
game = "rps:rounds=1"
cycles = 2
max-cycles = 2
[[check]]
against = "rock"
at-least = -0.5
points = 10
"""

ROSTER = b"""Student,ID,SIS User ID,SIS Login ID,Section,Bots (77)
    Points Possible,,,,,10.00
"Alpha, A",101,s1,alpha,One,7
"Beta, B",102,s2,beta,One,EX
"""

CANVAS = b"alphaa_101_9001_bot-2.zip\nbetab_LATE_102_9002_it.zip\nbetab_102_9003_notes.txt"
MOODLE = b"Ann A_201_assignsubmission_file/it.zip\nBo B_202_assignsubmission_onlinetext/a.html"

REPLY = b"""{"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant",
"reasoning": "1 of 3", "content": [{"type": "text", "text": "So:\\n**paper**"}]}}],
"usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}}"""


@dataclass(frozen=True)
class Target:
    """`pack` makes the file `name` of a damaged copy of `valid`. `others` lie beside it.

    The file is filled up with zeros to `least_size`. In `command`, `{}` stands for its contents,
    and `{url}` for a service that answers every call with them. No output may hold `never`.
    """

    command: str
    name: str
    valid: bytes
    others: Mapping[str, str | bytes] = field(default_factory=dict)
    pack: Callable[[bytes], bytes] = bytes
    least_size: int = 0
    never: bytes = b"panicked"


def zipped() -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for name, text in {
            "bot.toml": 'run = "sh it.sh"',
            "it.sh": REPLAYER,
            "answers": "",
        }.items():
            files.writestr(zipfile.ZipInfo(f"it/{name}"), text, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def exported(names: bytes) -> bytes:
    """A course system's export, with a bot under each of the `names`."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name in sorted(set(names.decode(errors="replace").replace("\0", "").splitlines())):
            files.writestr(zipfile.ZipInfo(name or "_"), zipped())
    return archive.getvalue()


def tarred() -> bytes:
    archive, entry = io.BytesIO(), tarfile.TarInfo("class/ann.zip")
    entry.size = len(zipped())
    with tarfile.open(fileobj=archive, mode="w") as files:
        files.addfile(entry, io.BytesIO(zipped()))
    return archive.getvalue().rstrip(b"\0")


class Service(http.server.BaseHTTPRequestHandler):
    reply = b""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(self.reply)

    def log_message(self, format: str, *args: object) -> None:
        pass


@functools.cache
def service_url() -> bytes:
    server = http.server.HTTPServer(("127.0.0.1", 0), Service)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1".encode()


def targets() -> dict[str, Target]:
    def frozen(command: str, name: str) -> Target:
        return Target(f"{command} {name}", name, (FROZEN / name).read_bytes())

    def bot(game: str, spec: str, answers: bytes) -> Target:
        command = f"league {game} random ./it{spec} --cycles 1 -j 1"
        others = {"it/bot.toml": 'run = "sh it.sh"', "it/it.sh": REPLAYER}
        return Target(command, "it/answers", answers, others)

    game = {"it/game.toml": 'run = "sh it.sh"', "it/it.sh": REPLAYER}
    manifest = b'run = "sh it.sh"\nparams = { depth = 3 }\n'
    heading, strategy = (FROZEN / "short.strategy").read_bytes().split(b"\n\x01", 1)
    body = zlib.decompress(strategy)
    ten_dogs = "dddddddddd..j..................d"
    evolution = (FROZEN / "population.txt").read_text().strip()
    grade = "grade rubric.toml --entries class.zip --roster roster.csv -j 1"
    course = {"rubric.toml": RUBRIC, "roster.csv": ROSTER, "class.zip": exported(CANVAS)}
    return {
        "rubric": Target(grade, "rubric.toml", RUBRIC, course),
        "roster": Target(grade, "roster.csv", ROSTER, course),
        "canvas": Target(grade, "class.zip", CANVAS, course, exported),
        "moodle": Target(
            grade.replace(" --roster roster.csv", ""), "class.zip", MOODLE, course, exported
        ),
        "tar": Target(
            "grade rubric.toml --entries class.tar -j 1",
            "class.tar",
            tarred(),
            course,
            least_size=10240,
        ),
        # It needs the package `openai` in the Python that ARENA_PYTHON names.
        "reply": Target(
            "play rps:rounds=1 rock llm:model=m,retries=0,url={url} --patience 200ms",
            "reply",
            REPLY,
            never=b"Error",
        ),
        "searcher": bot("connect-four", ":depth=3", SEARCHER),
        "gambler": bot("holdem:hands=2", "", GAMBLER),
        "game": Target("play ./it random mcts", "it/answers", GAME, game),
        "bot.toml": Target(
            "play connect-four random ./it",
            "it/bot.toml",
            manifest,
            {"it/it.sh": REPLAYER, "it/answers": SEARCHER.decode()},
        ),
        "zip": Target("league rps:rounds=1 rock it.zip --cycles 1 -j 1", "it.zip", zipped()),
        "league": frozen("league --cycles 1", "league.toml"),
        "database": frozen("show", "swiss.db"),
        "tape": frozen("report --out it.html", "outside.db"),
        "population": frozen(f"evolve {evolution} --cycles 3 --out", "population.toml"),
        "grid": Target(
            "sweep ipd:rounds=1 tft memory-one:cc=1,dc=1,dd=0 --gauntlet=tft --cycles=1 --vary={}",
            "grid",
            b"memory-one:cd=0.25..0.75:0.25",
            pack=lambda text: text.replace(b"\0", b""),
        ),
        # One layer, of ten dogs, in which they win nothing.
        "table": Target(
            f"play onca:position={ten_dogs},plies=6 random hunter:table=it.table",
            "it.table",
            b"\x01\x01\x0a\x7f\x00\x00\x00",
            pack=lambda header: b"arena onca table\n" + header,
            least_size=200 << 20,
        ),
        # The rest of a strategy is tables, in which any bytes will do.
        "strategy": Target(
            "play holdem:hands=3 call cfr-holdem:strategy=it.strategy",
            "it.strategy",
            body[:400],
            pack=lambda start: heading + b"\n\x01" + zlib.compress(start + body[400:], 1),
        ),
    }


def damage(valid: bytes, rng: random.Random) -> bytes:
    data = bytearray(valid)
    for _ in range(rng.randint(1, 3) + len(data) // 20_000):
        start = rng.randrange(len(data))
        end = start + rng.randint(1, 12)
        number = re.compile(rb"[0-9]+").search(data, start)
        # A large file keeps its length, or else all of it would be refused at once.
        way = rng.randrange(2 if len(data) > 2000 else 6)
        if way == 0:
            data[start] ^= 1 << rng.randrange(8)
        elif way == 1:
            data[start] = rng.choice([0, 255, rng.choice(data)])
        elif way == 2:
            del data[start:end]
        elif way == 3:
            data[start:start] = data[start:end]
        elif number:
            data[number.start() : number.end()] = rng.choice(EXTREMES)
        data = data or bytearray(b" ")
    return bytes(data)


def run(arena: Path, target: Target, contents: bytes) -> int:
    """Returns the status. After a failure its folder is kept."""
    folder = Path(tempfile.mkdtemp(prefix="arena-fuzz-"))
    files = {name: os.fsencode(text) for name, text in target.others.items()}
    files[target.name] = target.pack(contents)
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    os.truncate(folder / target.name, max(len(files[target.name]), target.least_size))
    environment = {**os.environ, "ARENA_CACHE": str(folder / ".cache"), "OPENAI_API_KEY": ""}
    Service.reply = contents
    try:
        typed = target.command.encode().replace(b"{url}", service_url())
        words = (word.replace(b"{}", files[target.name]) for word in typed.split())
        command = [bytes(arena), *words]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=60)
    except subprocess.TimeoutExpired:
        sys.exit(f"`arena {target.command}` hangs in {folder}")
    if done.returncode not in (0, 1, 2) or target.never in done.stdout + done.stderr:
        said = (done.stdout + done.stderr).decode(errors="replace")
        sys.exit(f"`arena {target.command}` fails in {folder}:\n{said}")
    shutil.rmtree(folder)
    return done.returncode


def main() -> None:
    known = targets()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arena", type=Path)
    parser.add_argument("--only", choices=known, nargs="+", default=list(known))
    parser.add_argument("--mutants", type=int, default=200, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for name in options.only:
        target, rng, arena = known[name], random.Random(options.seed), options.arena.resolve()
        if run(arena, target, target.valid) != 0:
            sys.exit(f"`arena {target.command}` refuses what is valid")
        mutants = (damage(target.valid, rng) for _ in range(options.mutants))
        statuses = Counter(run(arena, target, mutant) for mutant in mutants)
        print(f"{name}: by status, {dict(sorted(statuses.items()))}", flush=True)


if __name__ == "__main__":
    main()
