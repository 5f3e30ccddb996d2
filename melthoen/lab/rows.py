"""Rows as they are stored: checked when they are read, and laid out for a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

from melthoen.core.api import MelthoenError, printable
from melthoen.lab import FORMAT, Row
from melthoen.lab.matchup import figure

_FAILED = {"seed": int, "bots": [str], "error": str}
_FINISHED = {
    "seed": int,
    "bots": [str],
    "winners": [str],
    "turns": int,
    "decisions": int,
    "scores": {str: float},
    "hash": str,
    "units": {str: {str: {str: float}}},
    "fallen": {str: int},
    "actions": {str: int},
    "rules": {str: int},
}
_OPTIONAL = {
    "ending": {"kind": str, "text": str},
    "records": {str: int},
    "actions_by_side": {str: {str: int}},
    "passed_over": [str],
    "read": {str: [str]},
    "luck": {str: float},
    "reruns": [[str]],
    "battles": [{"battle": str, "winners": [str]}],
}
"""What a row of the first release lacks."""
_BREACH = {"law": str, "file": str, "line": int, "turn": int, "text": str, "times": int}


def fits(data: Any, shape: Any) -> bool:
    """Whether JSON has a shape: a type, `[shape]`, `{str: shape}`, or named keys with shapes."""
    if isinstance(shape, list):
        return isinstance(data, list) and all(fits(item, shape[0]) for item in data)
    if isinstance(shape, dict):
        if not isinstance(data, dict):
            return False
        if str in shape:
            return all(fits(item, shape[str]) for item in data.values())
        return all(key in data and fits(data[key], inner) for key, inner in shape.items())
    if shape in (int, float):
        return type(data) in (int, shape) and abs(data) < 1e30 and math.isfinite(data)
    return type(data) is shape


def check_format(data: Any, place: str) -> None:
    if fits(data, {"format": int}) and data["format"] > FORMAT:
        cause = f"is in format {data['format']}, and this release reads up to {FORMAT}"
        raise MelthoenError(f"{place} {cause}; upgrade melthoen")


def is_row(data: Any) -> bool:
    if not fits(data, {"format": int}) or "error" not in data:
        return False
    if not fits(data.get("broken_laws", []), [_BREACH]):
        return False
    if not all(fits(data[key], shape) for key, shape in _OPTIONAL.items() if key in data):
        return False
    return fits(data, _FINISHED if data["error"] is None else _FAILED)


def csv_heading(sides: Sequence[str]) -> str:
    columns = [
        *("format", "seed", "bots", "winner", "winners", "turns", "decisions"),
        *(f"{what}_{side}" for what in ("score", "lost") for side in sides),
        *("hash", "error"),
    ]
    return csv_line(columns, first=True)


def csv_row(row: Row, sides: Sequence[str]) -> str:
    winners, figures = row.get("winners", []), [None] * 2 * len(sides)
    if row["error"] is None:
        lost = (sum(u.get("taken", 0) for u in row["units"].get(s, {}).values()) for s in sides)
        figures = [*map(row["scores"].get, sides), *map(figure, lost)]  # type: ignore[list-item]
    return csv_line(
        [
            *(row["format"], row["seed"], ",".join(row["bots"])),
            *("".join(winners[:1]), ",".join(winners), row.get("turns"), row.get("decisions")),
            *(*figures, row.get("hash"), (row["error"] or "").partition("\n")[0]),
        ]
    )


def csv_line(cells: Iterable[Any], *, first: bool = False) -> str:
    """A `first` line with letters beyond ASCII gets the mark by which Excel knows UTF-8."""
    line = io.StringIO()
    csv.writer(line).writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return "\ufeff" * (first and not line.getvalue().isascii()) + line.getvalue()


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + printable(text)
