"""How fast a Python bot looks ahead. docs/reference/speed.md has the method."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness
from leagues import Row, last_release, print_table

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


def compiled(arena: Path, earlier: Path, library: Path) -> Iterator[Row]:
    yield ["Compiled game", "Search", "`position()`", "In 0.2", "Times as fast"]
    games: dict[str, str | Path] = {
        "`connect-four`": "connect-four",
        "The same from its file": library,
        "`onca`": "onca:opening=0",
    }
    for title, game in games.items():
        before = rates(earlier, game)
        for search, [ours] in rates(arena, game).items():
            [old] = before[search]
            yield [title, search, f"{ours:,.0f}", f"{old:,.0f}", f"{ours / old:.1f}"]


def main() -> None:
    harness.build()
    print_table(in_python(harness.ARENA))
    # Both can load the one that 0.2 has built.
    library = next((last_release().parent / "deps").glob("libarena_connect_four.[sd]*"))
    print_table(compiled(harness.ARENA, last_release(), library))


if __name__ == "__main__":
    main()
