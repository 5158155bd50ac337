"""What a WebAssembly module costs, beside the library that is built from the same source."""

import os
import tempfile
from collections.abc import Callable, Iterator

import harness
from leagues import Row, Scale, in_turns, league


def modules(scale: Scale) -> Iterator[Row]:
    """It needs the tools that `arena build --wasm` does."""

    def seconds(*arguments: str) -> float:
        return harness.timed([harness.ARENA, *arguments]).cpu_seconds

    def starter(folder: str, game: str, language: str) -> tuple[str, list[float]]:
        """Its files, less their extensions, and the time that each took to build."""
        home = f"{tempfile.mkdtemp(dir=folder)}/mine"
        seconds("new", home, f"--game={game}", f"--lang={language}")
        return home, [seconds("build", home, f"--out={home}.{it}") for it in ["wasm", "so"]]

    def row(work: str, game: str, home: str, cycles: int, clean: int) -> Row:
        def cost(kind: str, cycles: int, *flags: str) -> Callable[[], float]:
            def measure() -> float:
                played = league(game, f"{home}.{kind}:copies=2", *flags, cycles=scale(cycles))
                return played.cpu_seconds / played.matches

            return measure

        own, trusted, apart = in_turns(
            cost("wasm", cycles), cost("so", cycles, "--trust"), cost("so", clean)
        )
        return [work, f"{own * 1e3:.3g} ms", f"{own / trusted:.2f}", f"{own / apart:.3f}"]

    yield ["Work", "A module", "Over a library under `--trust`", "Over one in clean processes"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARENA_CACHE"] = folder
        os.environ.pop("CARGO_TARGET_DIR", None)
        for name, language in [("C", "c"), ("Rust", "rust")]:
            trivial, _ = starter(folder, "ipd", language)
            yield row(f"A match of one round, {name}", "ipd:rounds=1", trivial, 10_000, 300)
            yield row(f"A match of 1,000 rounds, {name}", "ipd:rounds=1000", trivial, 2000, 30)
            searcher, builds = starter(folder, "connect-four", language)
            yield row(f"A game of alpha-beta, {name}", "connect-four", searcher, 30, 30)
        over = f"{builds[0] / builds[1]:.2f}"
        yield ["`arena build` of a new Rust bot", f"{builds[0]:.0f} s", over, over]

        os.environ["ARENA_CACHE"] = f"{folder}/empty"
        play = ["league", "connect-four", f"{searcher}.wasm", "random", "--cycles=1"]
        for which in ["first", "second"]:
            yield [f"Its {which} league of one cycle", f"{seconds(*play):.2f} s", "", ""]
