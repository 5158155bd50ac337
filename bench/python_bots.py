"""A noise sweep of Axelrod's strategies beside Axelrod, and a file parameter beside an import."""

import os
import sys
import tempfile
from pathlib import Path

import harness

PLAYERS = """
import axelrod as axl
NAMES = "TitForTat GTFT WinStayLoseShift Grudger TitFor2Tats"
NAMES += " Random Defector Cooperator Prober Alternator"
players, noises = [getattr(axl, it)() for it in NAMES.split()], [0, 0.01, 0.05, 0.1, 0.2]
"""

# Each pair plays 10 matches of 200 rounds. A cycle has both seat orders.
THEIRS = """
for noise in noises:
    tournament = axl.Tournament(players, turns=200, repetitions=10, noise=noise, seed=1)
    print(tournament.play(progress_bar=False).cooperating_rating)
"""

OURS = """
import botarena
sweep = botarena.sweep("ipd", players, vary={"noise": noises}, cycles=5, self_play=True, seed=1)
for league in sweep.leagues:
    print(league.stats()["cooperation"].tolist())
"""

BOT = """
import arena_bot
{at_import}
class Reader(arena_bot.Bot):
    {in_class}
    def act(self, view, legal):
        return legal[self.model[-1] % 2]
arena_bot.run(Reader)
"""


def file_parameter(folder: Path) -> None:
    (model := folder / "model.bin").write_bytes(os.urandom(17_000_000))
    declared = BOT.format(at_import="", in_class="model = arena_bot.Param(bytes)")
    imported = BOT.format(
        at_import=f"MODEL = open({str(model)!r}, 'rb').read()", in_class="model = MODEL"
    )
    seconds = []
    for source, settings in (declared, f":model={model}"), (imported, ""):
        (folder / "reader.py").write_text(source)
        bot = f"{folder}/reader.py{settings}"
        seconds.append(harness.arena("league", "ipd", bot, "tft", "--cycles=200").cpu_seconds)
    print(f"17 MB as a file parameter: {seconds[0] / seconds[1]:.2f} times its cost at import")


def main() -> None:
    harness.require("axelrod==4.13.1")
    harness.build()
    os.environ["PYTHONPATH"] = str(harness.ROOT / "plugin-api/python")
    os.environ["PATH"] = f"{harness.ARENA.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        file_parameter(Path(folder))
    ours, theirs = (harness.timed([sys.executable, "-c", PLAYERS + it]) for it in (OURS, THEIRS))
    own, other = ours.cpu_seconds, theirs.cpu_seconds
    print(f"noise sweep: {own:.1f} CPU-seconds; Axelrod: {other:.1f}; {own / other:.2f} times")


if __name__ == "__main__":
    main()
