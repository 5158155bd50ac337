"""What the commands return: their JSON, with its tables as data frames."""

from __future__ import annotations

import contextlib
import functools
import html
import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._process import Json, run

if TYPE_CHECKING:
    from pandas import DataFrame

    from ._classes import Snapshot

_DECISION = ["match", "step", "seat", "bot", "view", "legal", "action", "outcome", "place"]


def _frame(rows: Iterable[Json], columns: Sequence[str] | None = None) -> DataFrame:
    # It takes longer to import than many a league takes to play.
    import pandas

    return pandas.DataFrame(list(rows), columns=columns)


def _axes(axes: Any, height: float = 4) -> Any:
    from matplotlib import pyplot

    return axes or pyplot.subplots(figsize=(6.4, height), layout="constrained")[1]


def _plain(label: object) -> str:
    """Matplotlib reads what stands between dollars as a formula."""
    return str(label).replace("$", r"\$")


class Result:
    """A command's JSON. Each field is also an attribute, and a list of objects is a data frame."""

    def __init__(self, json: Json) -> None:
        self.json = json

    def __getattr__(self, name: str) -> Any:
        fields = vars(self).get("json", {})
        if name not in fields:
            raise AttributeError(f"there is no `{name}`; the fields are {', '.join(fields)}")
        value = fields[name]
        is_table = isinstance(value, list) and all(isinstance(row, dict) for row in value)
        return _frame(value) if is_table else value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.json]

    def _heading(self) -> str:
        plain = (it for it in self.json.items() if not isinstance(it[1], (list, dict)))
        return ", ".join(f"{name}: {value}" for name, value in plain)

    def _table(self) -> DataFrame | None:
        tables = (
            it
            for it in self.json.values()
            if isinstance(it, list) and it and isinstance(it[0], dict)
        )
        return next(map(_frame, tables), None)

    def __repr__(self) -> str:
        table = self._table()
        return self._heading() + ("" if table is None else f"\n{table}")

    def _repr_html_(self) -> str:
        table = self._table()
        drawn = "" if table is None else table.to_html(index=False, max_rows=60)
        return f"<p>{html.escape(self._heading())}</p>{drawn}"


class League(Result):
    """A stored league. `standings` and `pairs` have the columns of the JSON."""

    standings: DataFrame
    pairs: DataFrame

    def __init__(self, json: Json, file: Path) -> None:
        super().__init__(json)
        self.file = file.absolute()
        """Its database."""

    def _heading(self) -> str:
        game, score, matches = (self.json[it] for it in ("game", "score", "matches"))
        state = "" if self.json["complete"] else ", unfinished"
        return f"{game}: {matches:,} matches by {score}, seed {self.json['seed']}{state}"

    def _table(self) -> DataFrame:
        shown = ["rank", "bot", "score", "low", "high", "matches", "wins", "faults", "disqualified"]
        return _frame(self.json["standings"], shown)

    def _show(self, **flags: object) -> Json:
        with run("show", {"format": "json", **flags}, [str(self.file)]) as shown:
            return shown.json()

    def crosstable(self) -> DataFrame:
        """Each row's score against each column, in the order of the standings."""
        order = [line["bot"] for line in self.json["standings"]]
        pairs = _frame(self.json["pairs"], ["bot", "opponent", "score"])
        return pairs.pivot(index="bot", columns="opponent", values="score").reindex(
            index=order, columns=order
        )

    def results(self) -> DataFrame:
        """A row for each seat of each match that counts."""
        return self.query("SELECT * FROM results")

    def query(self, sql: str, *parameters: object) -> DataFrame:
        """Reads the database's views, such as `results`, `entrants` and `faults`."""
        import pandas

        with contextlib.closing(sqlite3.connect(f"{self.file.as_uri()}?mode=ro", uri=True)) as db:
            return pandas.read_sql_query(sql, db, params=parameters)

    def decisions(self, bot: str | type | Snapshot | None = None, **flags: object) -> DataFrame:
        """What `arena export` gives: a row for each decision, of one bot or of all.

        `view` holds what the seat saw; `pandas.json_normalize` spreads that into columns.
        """
        label = bot.__name__ if isinstance(bot, type) else getattr(bot, "name", bot)
        with run("export", {"bot": label, **flags}, [str(self.file)]) as exported:
            rows = list(map(json.loads, exported.stdout))
        told = [name for name in ("note", "amounts") if any(name in row for row in rows)]
        return _frame(rows, _DECISION + told)

    @functools.cached_property
    def _stats(self) -> Json:
        stats: Json = self.json.get("stats") or self._show(stats=True)["stats"]
        return stats

    def stats(self, pairs: bool = False) -> DataFrame:
        """The game's counters, such as the rate of cooperation, by bot or by bot and opponent."""
        keys = ["bot", "opponent"] if pairs else ["bot"]
        rows = ({**line["stats"], **line} for line in self._stats["pairs" if pairs else "bots"])
        counters = [name for name in self._stats["counters"] if name not in keys]
        return _frame(rows, keys + counters).set_index(keys)

    def moran(self, mutation: float = 0.01, **flags: object) -> DataFrame:
        """Each bot's share by generation in a simulated Moran process. It needs self-play."""
        course = self._show(mutation=mutation, **flags)["analysis"]["moran"]["simulated"]
        rows = (
            {line["bot"]: line["shares"][index] for line in course["bots"]}
            for index in range(len(course["times"]))
        )
        return _frame(rows).set_axis([int(it) for it in course["times"]]).rename_axis("generation")

    def plot(self, axes: Any = None) -> Any:
        """Draws the scores with their 95% intervals, with Matplotlib. Returns the axes."""
        lines = [line for line in reversed(self.json["standings"]) if line["score"] is not None]
        axes = _axes(axes, 1 + 0.25 * len(lines))
        axes.plot([line["score"] for line in lines], range(len(lines)), "o")
        for row, line in enumerate(lines):
            if line["low"] is not None:
                axes.hlines(row, line["low"], line["high"])
        axes.set_yticks(range(len(lines)), [_plain(line["bot"]) for line in lines])
        axes.set_xlabel(self.json["score"])
        return axes

    def report(self, out: str | Path | None = None, **flags: object) -> Path:
        """Writes the league as one HTML page, and returns its path."""
        page = Path(out) if out else self.file.with_suffix(".html")
        with run("report", {"out": page, **flags}, [str(self.file)]):
            return page


class Sweep(Result):
    """Leagues over a grid. `table` has a row for each bot at each point."""

    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self._files = [Path(league["file"]).absolute() for league in json["leagues"]]

    @property
    def table(self) -> DataFrame:
        return _frame(self.json["rows"])

    def _table(self) -> DataFrame:
        return self.table

    @functools.cached_property
    def leagues(self) -> list[League]:
        """One for each point of the game's settings."""
        return [open_league(file) for file in self._files]

    def plot(self, x: str | None = None, axes: Any = None) -> Any:
        """Draws the scores and their intervals over `x`, by default the first that is varied."""
        table, axes = self.table, _axes(axes)
        settings = list(self.json["leagues"][0]["settings"])
        parameters = list(table.columns[len(settings) + 1 : table.columns.get_loc("rank")])
        x = x or (settings + parameters)[0]
        table = table.dropna(subset=[x, "score"])
        if x in parameters:
            table = table.assign(bot=table["bot"].str.replace(r"[: ].*", "", regex=True))
        others = [it for it in settings + (parameters if x in parameters else []) if it != x]
        for names, own in table.groupby(["bot", *others], sort=False, dropna=False):
            own = own.sort_values(x)
            (line,) = axes.plot(
                own[x], own["score"], "o-", label=_plain(", ".join(map(str, names)))
            )
            low, high = own["low"].astype(float), own["high"].astype(float)
            axes.fill_between(own[x], low, high, color=line.get_color(), alpha=0.2, linewidth=0)
        axes.set(xlabel=_plain(x), ylabel="score")
        axes.legend()
        return axes


class Match(Result):
    """One match. `seats` has its result, and `decisions` a row for each move."""

    seats: DataFrame
    decisions: DataFrame


class Evolution(Result):
    """An evolved bot. It can be entered in a league as it is."""

    def __init__(self, json: Json, file: Path) -> None:
        super().__init__(json)
        self.file = file.absolute()
        """Its bot file."""

    def __fspath__(self) -> str:
        return str(self.file)


def open_league(file: Path, **flags: object) -> League:
    with run("show", {"format": "json", **flags}, [str(file)]) as shown:
        return League(shown.json(), file)
