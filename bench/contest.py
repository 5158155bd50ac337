"""A contest of 200 teams in Python with 50 readers, until its ladder has played 100,000 matches."""

import argparse
import contextlib
import http.client
import json
import random
import re
import sqlite3
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import harness
from serve import PAUSE_SECONDS, READERS, running

GAME = "connect-four"
TEAMS = 200
# Between two uploads of the measurement.
UPLOAD_SECONDS = 15.0
LADDER = "/leagues/ladder"

BOT = """\
import random
import arena_bot

class Mine(arena_bot.Bot):
    def act(self, view, legal):
        return legal[len(legal) // 2] if random.random() < {skill} else random.choice(legal)

arena_bot.run(Mine)
"""


@dataclass
class Site:
    """A running contest, and what has been measured of it."""

    address: str
    tokens: dict[str, str]
    ladder: Path
    is_over: threading.Event = field(default_factory=threading.Event)

    def ask(self, path: str, team: str, body: str | None = None, packed: bool = False) -> bytes:
        headers = {"Authorization": f"Bearer {self.tokens[team]}"}
        headers["Accept-Encoding"] = "gzip" if packed else "identity"
        with contextlib.closing(http.client.HTTPConnection(self.address)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            if response.status >= 300:
                raise RuntimeError(f"{path}: {response.status}")
            return response.read()

    def upload(self, team: str, rng: random.Random) -> str:
        """The address of the submission."""
        answer = self.ask("/api/submissions?name=bot.py", team, BOT.format(skill=rng.random()))
        return f"/api/submissions/{json.loads(answer)['id']}"

    def is_playing(self, submission: str, team: str) -> bool:
        return bool(json.loads(self.ask(submission, team))["playing"])

    def is_ranked_since(self, cycle: int, team: str) -> bool:
        """Whether the team's page ranks a version that has lost a later match."""
        page = self.ask("/team", team).decode()
        cycles = re.findall(r"matches/(\d+)\.", page)
        return "Ranked" in page and any(int(own) > cycle for own in cycles)

    def meetings(self) -> int:
        """Up to this cycle all are stored."""
        with contextlib.closing(sqlite3.connect(f"file:{self.ladder}?mode=ro", uri=True)) as db:
            return int(db.execute("SELECT cycles FROM league").fetchone()[0])


def wait(holds: Callable[[], bool]) -> None:
    while not holds():
        time.sleep(0.1)


def read(site: Site, seed: int) -> list[tuple[str, float]]:
    """The kind of each page that one reader asked for, and its seconds."""
    rng, times, team = random.Random(seed), [], f"team{seed}"
    due = time.monotonic() + rng.uniform(0, PAUSE_SECONDS)
    while not site.is_over.wait(max(0, due - time.monotonic())):
        pages = {
            "front page": "/",
            "team's page": "/team",
            "standings": f"{LADDER}/",
            "bot": f"{LADDER}/bots/team{rng.randrange(TEAMS // 2)}.html",
            "match": f"{LADDER}/matches/{rng.randint(1, 500)}.1.html",
            "standings as JSON": "/api/standings",
        }
        [kind] = rng.choices(list(pages), weights=[4, 6, 4, 2, 3, 1])
        site.ask(pages[kind], team, packed=True)
        times.append((kind, time.monotonic() - due))
        due += PAUSE_SECONDS
    return times


def keep_uploading(site: Site) -> list[tuple[float, float]]:
    """For each upload, the seconds until it has passed, and until its team's page ranks it."""
    rng = random.Random(0)
    times: list[tuple[float, float]] = []
    while not site.is_over.wait(UPLOAD_SECONDS):
        team, started = f"team{TEAMS - 1 - len(times) % (TEAMS // 2)}", time.monotonic()
        submission = site.upload(team, rng)
        wait(lambda: site.is_playing(submission, team))  # noqa: B023
        # The replaced version may yet end a meeting or two.
        passed, cycle = time.monotonic() - started, site.meetings() + 20
        wait(lambda: site.is_ranked_since(cycle, team))  # noqa: B023
        times.append((passed, time.monotonic() - started))
    return times


def memory(process: int) -> tuple[int, int]:
    """The KiB of a process, and of all below it, with shared pages shared out."""
    try:
        rollup = Path(f"/proc/{process}/smaps_rollup").read_text()
        lists = [it.read_text() for it in Path(f"/proc/{process}/task").glob("*/children")]
        own = int(rollup.split("\nPss:")[1].split()[0])
    except (OSError, IndexError):
        return 0, 0
    return own, sum(sum(memory(int(child))) for child in " ".join(lists).split())


def league_rate(folder: Path) -> float:
    """The matches a second of an ordinary league of such bots, once they are built."""
    rng = random.Random(1)
    (folder / "entries").mkdir()
    for team in range(TEAMS):
        (folder / f"entries/team{team}.py").write_text(BOT.format(skill=rng.random()))
    command = [str(harness.ARENA), "league", GAME, "--entries", "entries", "--cycles", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return TEAMS * (TEAMS - 1) / float(done.stderr.split(" matches in ")[1].split()[0])


def measure(site: Site, process: int, matches: int) -> float:
    """Print what is found, and return the matches a second."""
    rng = random.Random(1)
    last = [(site.upload(team, rng), team) for team in site.tokens][-1]
    wait(lambda: site.is_playing(*last) and site.meetings() > 5000)
    site.ask("/", "team0")
    first, started = site.meetings(), time.monotonic()
    with ThreadPoolExecutor(READERS + 1) as pool:
        readers = [pool.submit(read, site, seed) for seed in range(READERS)]
        uploader = pool.submit(keep_uploading, site)
        for mark in range(matches // 5, matches + 1, matches // 5):
            wait(lambda: 2 * site.meetings() >= mark)  # noqa: B023
            host, bots = (size // 1024 for size in memory(process))
            print(f"{mark:,} matches: the arena has {host} MiB, its bots {bots} MiB", flush=True)
        rate = 2 * (site.meetings() - first) / (time.monotonic() - started)
        site.is_over.set()
    pages = [page for reader in readers for page in reader.result()]
    for kind in ["all", *sorted({kind for kind, _ in pages})]:
        times = [1000 * seconds for own, seconds in pages if kind in (own, "all")]
        marks = statistics.quantiles(times, n=100)
        print(f"{kind}: 50%, 95% and 99% in {marks[49]:.0f}, {marks[94]:.0f}, {marks[98]:.0f} ms")
    for what, own in zip(["passed", "ranked"], zip(*uploader.result(), strict=True), strict=True):
        usual = statistics.median(own)
        print(f"{len(own)} uploads were {what} in {usual:.1f} s, and at most {max(own):.1f} s")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--no-league", action="store_true", help="leave out the comparison")
    options = parser.parse_args()
    harness.build()
    with tempfile.TemporaryDirectory() as folder:
        cup = Path(folder) / "cup"
        harness.timed([harness.ARENA, "contest", "new", cup, "--game", GAME])
        names = [f"team{number}" for number in range(TEAMS)]
        invitations = harness.arena("contest", "invite", str(cup), *names).json()
        with running("contest", "run", cup, "--port", "0") as server:
            assert server.stderr
            address = server.stderr.readline().split("http://")[1].split("/")[0]
            site = Site(address, {it["team"]: it["token"] for it in invitations}, cup / "ladder.db")
            rate = measure(site, server.pid, options.matches)
        size = (cup / "ladder.db").stat().st_size / 2**20
        print(f"the ladder plays {rate:.0f} matches a second, and its file has {size:.0f} MiB")
        if not options.no_league:
            peer = league_rate(Path(folder))
            print(f"a league of such bots with no readers plays {peer:.0f}; {rate / peer:.2f}x")


if __name__ == "__main__":
    main()
