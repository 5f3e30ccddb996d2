"""How games ended, with those that differ only in their figures put together."""

import re
from collections.abc import Mapping
from typing import Any

from melthoen.core.api import listing
from melthoen.lab import Row

_ON_POINTS = {"points": "on points", "turn_limit": "on points, at the limit of turns for any game"}


class Endings:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._found: dict[tuple[str, ...], dict[str, Any]] = {}

    def add(self, row: Row) -> None:
        if not (ending := row.get("ending")):
            return
        kind, text = ending["kind"], ending["text"]
        if kind in _ON_POINTS:
            winners = [self._names.get(side, side) for side in row["winners"]]
            result = f"Victory for {listing(winners)}" if winners else "A draw"
            text = f"{result} {_ON_POINTS[kind]}."
        key = kind, re.sub(r"\d+", "", text), *row["winners"]
        found = self._found.setdefault(key, {"kind": kind, "text": text, "games": 0})
        found["games"] += 1
        if not found["text"].endswith(text) and not found["text"].startswith("For example: "):
            found["text"] = f"For example: {found['text']}"

    def summary(self) -> list[dict[str, Any]]:
        """The commonest first."""
        return sorted(map(dict, self._found.values()), key=lambda found: -found["games"])
