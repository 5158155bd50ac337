"""How fast a Python bot looks ahead. docs/reference/speed.md has the method."""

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


def compiled(arena: Path) -> Iterator[Row]:
    games: dict[str, str | Path] = {
        "`connect-four`": "connect-four",
        "The same from its file": next(arena.parent.glob("libarena_connect_four.[sd][oy]*")),
        "`onca`": "onca:opening=0",
    }
    columns = [rates(arena, game) for game in games.values()]
    yield ["Search", *games]
    yield from ([search, *(f"{it[search][0]:,.0f}" for it in columns)] for search in columns[0])


def main() -> None:
    harness.build("--workspace")
    print_table(in_python(harness.ARENA))
    print_table(compiled(harness.ARENA))


if __name__ == "__main__":
    main()
