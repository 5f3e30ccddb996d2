"""A batch for each value of a setting, and the value that is nearest to a fair game."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from melthoen.core.api import Game, listing
from melthoen.core.api.packs import add_mods
from melthoen.lab import FORMAT, Summary
from melthoen.lab.batch import Lab
from melthoen.lab.folder import check_free, count_games, read_summary, write_summary
from melthoen.lab.phrases import percent, settings_of
from melthoen.lab.plan import Plan, matchup_of
from melthoen.lab.rows import csv_line, fits
from melthoen.output_files import write_file
from melthoen.output_kinds import Kind

TABLE = "summary.csv"
Values = Mapping[str, str]


@dataclass(frozen=True)
class Sweep:
    base: Plan
    swept: Mapping[str, Sequence[str]]

    @property
    def points(self) -> list[Values]:
        """Every combination, the last path changing fastest."""
        return [dict(zip(self.swept, v, strict=True)) for v in product(*self.swept.values())]

    def plan(self, values: Values) -> Plan:
        """Compiled afresh each time, since a sweep's games would not all fit in memory."""
        base, settings = self.base, settings_of(values)
        game = Game(add_mods(base.game.sources, (), settings))
        return Plan(
            base.setup.plus(settings=settings), matchup_of(game, base.matchup.bots), base.seeds
        )


def sweep(lab: Lab, wanted: Sweep, out: Path | None) -> Summary:
    if out:
        check_free(out, lab.outputs, "sweep", TABLE)
        stored = (count_games(out / folder_name(values)) for values in wanted.points)
        lab.is_adding = min(stored) < len(wanted.base.seeds)
        if lab.is_adding or not _is_stored(out, wanted):
            table = Kind("the table of this sweep", partial(_is_table_of, read_summary(out)))
            lab.outputs.check(out / TABLE, table, "move it away")
    for values in wanted.points[1:]:
        wanted.plan(values)  # a value that cannot load is refused before any game is played
    points: list[dict[str, Any]] = []
    for values in wanted.points:
        try:
            (batch,) = lab.play([wanted.plan(values)], [out and out / folder_name(values)])
        except KeyboardInterrupt:
            if not points:
                raise
            lab.interrupted = True
            break
        points.append({"values": values, "label": _label(values), "batch": batch})
        if lab.interrupted:
            break
    rated = [p for p in points if p["batch"]["gap"] is not None and p["batch"]["complete"]]
    left = wanted.points[sum(point["batch"]["complete"] for point in points) :]
    fairest = None if left else min(rated, key=_unevenness, default=None)
    verdict = _unfinished(left) if left else _verdict(fairest, rated)
    if failing := [_named(point["values"]) for point in points if point["batch"]["failed"]]:
        where = f"{listing(wanted.swept)} at {listing(failing)}"
        verdict = f"Games failed with {where}, so this may mislead. {verdict}"
    summary = {
        "format": FORMAT,
        "kind": "sweep",
        "games": len(wanted.base.seeds),
        "complete": not lab.interrupted,
        "mods": list(wanted.base.setup.mods),
        "settings": list(wanted.base.setup.settings),
        "paths": list(wanted.swept),
        "fairest": fairest and fairest["values"],
        "verdict_text": verdict,
        "points": points,
    }
    if out and not lab.interrupted and (lab.progress.new or not _is_stored(out, wanted)):
        write_summary(out, lab.outputs, summary)
        write_file(out / TABLE, _table(summary))
    return summary


def stored_points(summary: Summary) -> list[Any]:
    """The values of each batch in a summary that was read from a folder, if it is whole."""
    is_whole = fits(summary, {"points": [{"values": {str: str}}]})
    return [point["values"] for point in summary["points"]] if is_whole else []


def _is_stored(out: Path, wanted: Sweep) -> bool:
    old = read_summary(out)
    is_same = old.get("games") == len(wanted.base.seeds) and stored_points(old) == wanted.points
    return is_same and (out / TABLE).exists()


def folder_name(values: Values) -> str:
    """The settings themselves, unless some system would refuse or confuse them."""
    name = ",".join(settings_of(values))
    if re.fullmatch(r"[a-z0-9_][a-z0-9_.=,+-]{0,100}[a-z0-9_]", name):
        return name
    digest = hashlib.sha256(ascii(name).encode()).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_=-]+', '_', name)[-80:]}-{digest}"


def _unevenness(point: dict[str, Any]) -> tuple[float, float]:
    """Of two values with the same gap in wins, the one with the closer scores is the fairer."""
    scores = [score["value"] or 0 for score in point["batch"]["scores"].values()]
    return point["batch"]["gap"], max(scores) - min(scores)


def _label(values: Values) -> str:
    return ", ".join(values.values())


def _named(values: Values) -> str:
    return f"({_label(values)})" if len(values) > 1 else _label(values)


def _unfinished(left: Sequence[Values]) -> str:
    return f"No value is named yet. Still to play: {listing(map(_named, left))}."


def _verdict(fairest: dict[str, Any] | None, rated: list[dict[str, Any]]) -> str:
    if fairest is None:
        return "No value can be called fair: no batch had a game that somebody won."
    batch, named = fairest["batch"], listing(settings_of(fairest["values"]))
    rates = [f"{batch['sides'][s]} {percent(r['value'])}" for s, r in batch["win_rates"].items()]
    text = f"Nearest to a fair game: {named} ({', '.join(rates)})."
    others = [point for point in rated if point is not fairest]
    if others and all(point["batch"]["wins"] == batch["wins"] for point in others):
        return f"{text} But every value gave the same wins."
    if rivals := [_named(point["values"]) for point in others if point["batch"]["could_be_fair"]]:
        return f"{text} Too few games to tell it from {listing(rivals)}, which could be fair too."
    if not batch["could_be_fair"]:
        return f"{text} Even that is clearly uneven: try other values."
    return text


def _table(summary: Summary) -> str:
    sides = list(summary["points"][0]["batch"]["sides"])
    parts = ("wins", "rate", "low", "high")
    heading = ["format", *summary["paths"], "games", "draws", "failed", "turns"]
    lines = [csv_line([*heading, *(f"{p}_{side}" for side in sides for p in parts)], first=True)]
    for point in summary["points"]:
        batch = point["batch"]
        cells = [FORMAT, *map(_cell, point["values"].values())]
        cells += [batch["games"], batch["draws"], batch["failed"], batch["turns"]["value"]]
        for side in sides:
            cells += [batch["wins"][side], *batch["win_rates"][side].values()]
        lines.append(csv_line(cells))
    return "".join(lines)


def _is_table_of(summary: Summary, data: bytes) -> bool:
    try:
        return _table(summary).encode().splitlines() == data.splitlines()
    except (LookupError, TypeError, AttributeError):  # the summary is missing or damaged
        return False


def _cell(value: str) -> str | int | float:
    if re.fullmatch(r"[+-]?[0-9]{1,15}(\.[0-9]+)?", value):
        return float(value) if "." in value else int(value)
    return value
