"""`serve` with 50 readers, beside a league of a million matches that is still being played."""

import argparse
import contextlib
import http.client
import json
import os
import random
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness

# The second stores matches as fast as any league can.
LEAGUES = {
    "the shipped bots": "ipd:noise=0.05",
    "ten random bots": "ipd random:copies=10",
}
MATCHES = 1_000_000
READERS = 50
# As often as an open page asks for itself.
PAUSE_SECONDS = 2.0


@contextlib.contextmanager
def running(*arguments: str | Path) -> Iterator[subprocess.Popen[str]]:
    """Run the arena until the block ends."""
    command = [harness.ARENA, *arguments]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def stored(league: Path) -> int:
    """About how many matches there are, without reading them."""
    query = "SELECT cycle_size * (SELECT max(cycle) FROM seats) FROM league"
    try:
        with contextlib.closing(sqlite3.connect(f"file:{league}?mode=ro", uri=True)) as db:
            return int(db.execute(query).fetchone()[0] or 0)
    except sqlite3.OperationalError:
        return 0


def fetch(connection: http.client.HTTPConnection, path: str, encoding: str = "gzip") -> bytes:
    connection.request("GET", path, headers={"Accept-Encoding": encoding})
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(f"{path}: {response.status}")
    return response.read()


def read(address: str, slugs: list[str], seed: int, until: float) -> list[float]:
    """The seconds that each of one reader's pages took: standings, bots, matches and JSON."""
    rng, times = random.Random(seed), []
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        due = time.monotonic() + rng.uniform(0, PAUSE_SECONDS)
        while due < until:
            time.sleep(max(0, due - time.monotonic()))
            paths = ["/", "/", "/api/standings", f"/bots/{rng.choice(slugs)}.html"]
            fetch(connection, rng.choice([*paths, f"/matches/1.{rng.randint(1, 90)}.html"]))
            times.append(time.monotonic() - due)
            due += PAUSE_SECONDS
    return times


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def watch(league: Path, seconds: float) -> tuple[float, list[float], float, float]:
    """The league's rate while it is watched, the pages' times, the server's share of a core, and
    the seconds by which its standings are behind at the end."""
    with running("serve", league, "--port", "0") as server:
        assert server.stderr
        address = server.stderr.readline().split("http://")[1].split("/")[0]
        with contextlib.closing(http.client.HTTPConnection(address)) as connection:
            slugs = [bot["slug"] for bot in json.loads(fetch(connection, "/api/bots", "identity"))]
            # What was played during the first reading is not part of the measurement.
            for _ in range(4):
                time.sleep(1.2)
                fetch(connection, "/")
        before, used, until = stored(league), cpu_seconds(server.pid), time.monotonic() + seconds
        with ThreadPoolExecutor(READERS) as pool:
            readers = [pool.submit(read, address, slugs, seed, until) for seed in range(READERS)]
            time.sleep(until - time.monotonic())
            rate, used = (stored(league) - before) / seconds, cpu_seconds(server.pid) - used
        with contextlib.closing(http.client.HTTPConnection(address)) as connection:
            behind = before + rate * seconds
            behind -= json.loads(fetch(connection, "/api/standings", "identity"))["stored"]
        times = [each for reader in readers for each in reader.result()]
        return rate, times, used / seconds, behind / rate


def alone(league: Path, seconds: float) -> float:
    before = stored(league)
    time.sleep(seconds)
    return (stored(league) - before) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="of each measurement")
    parser.add_argument("--runs", type=int, default=3, help="with readers, and without")
    parser.add_argument("--only", choices=list(LEAGUES))
    options = parser.parse_args()
    harness.build()
    for name in [options.only] if options.only else LEAGUES:
        with tempfile.TemporaryDirectory() as folder:
            league = Path(folder) / "league.db"
            with running("league", *LEAGUES[name].split(), "--cycles", "1000000", "--out", league):
                while stored(league) < MATCHES:
                    time.sleep(0.5)
                show = harness.arena("show", str(league)).cpu_seconds
                plain, watched = [], []
                for _ in range(options.runs):
                    plain.append(alone(league, options.seconds))
                    watched.append(watch(league, options.seconds))
        rates, times, shares, lags = zip(*watched, strict=True)
        marks = statistics.quantiles([1000 * each for run in times for each in run], n=100)
        slowing = 1 - statistics.mean(rates) / statistics.mean(plain)
        print(f"{name}: {statistics.mean(plain):,.0f} matches a second alone")
        print(f"  with {READERS} readers it is {slowing:.1%} slower")
        print(f"  50%, 95% and 99% of pages: {marks[49]:.0f}, {marks[94]:.0f}, {marks[98]:.0f} ms")
        print(f"  the server has {statistics.mean(shares):.1%} of a core")
        print(f"  its standings were at most {max(lags):.1f} s behind")
        print(f"  one `show` of the first million takes {show:.2f} CPU-seconds")


if __name__ == "__main__":
    main()
