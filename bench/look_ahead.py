"""How fast a Python bot looks ahead. docs/reference/speed.md has the method."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness
from leagues import Row, print_table

FOLDER = harness.ROOT / "bench" / "searching"


def rates(arena: Path, game: str | Path, settings: str = "") -> dict[str, list[float]]:
    """The positions per second of each search: by `position()`, and by any copy of the rules."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "rates.json")
        bots = [f"{FOLDER / 'searcher.py'}:out={out}{settings}", "random"]
        harness.timed([arena, "play", game, *bots, "--seed=1", "--move-time=10m"])
        found: dict[str, list[float]] = json.loads(out.read_text())
        return found


def in_python(arena: Path) -> Iterator[Row]:
    yield ["Game in Python", "Search", "`position()`", "A copy of the rules", "Times as slow"]
    for file, rules in ("four.py", "Four"), ("quick_four.py", "QuickFour"):
        for search, (ours, copy) in rates(arena, FOLDER / file, f",rules={rules}").items():
            yield [f"`{file}`", search, f"{ours:,.0f}", f"{copy:,.0f}", f"{copy / ours:.2f}"]


def compiled(arena: Path, earlier: Path | None, library: Path) -> Iterator[Row]:
    yield ["Compiled game", "Search", "`position()`", "The earlier arena", "Times as fast"]
    games: dict[str, str | Path] = {
        "`connect-four`": "connect-four",
        "The same from its file": library,
        "`onca`": "onca:opening=0",
    }
    for title, game in games.items():
        before = rates(earlier, game) if earlier else {}
        for search, [ours] in rates(arena, game).items():
            compared = [[f"{it:,.0f}", f"{ours / it:.1f}"] for it in before.get(search, [])]
            yield [title, search, f"{ours:,.0f}", *(compared or [["", ""]])[0]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", type=Path, help="the binary, in place of a release build")
    parser.add_argument("--earlier", type=Path, help="another binary to compare it with")
    options = parser.parse_args()
    if not options.arena:
        harness.build()
    arena = (options.arena or harness.ARENA).resolve()
    library = next((arena.parent / "deps").glob("libarena_connect_four.[sd]*"))
    print_table(in_python(arena))
    print_table(compiled(arena, options.earlier and options.earlier.resolve(), library))


if __name__ == "__main__":
    main()
