"""The figures that a change moved most, in sentences."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log
from typing import Any

from melthoen.lab import Row, Summary
from melthoen.lab.evidence import ERROR

_SHOWN = 3
_SENTENCES = {
    "turns": "A game lasts {} turns",
    "scores": "The score of {who} is {}",
    "dealt": "The losses dealt by {who} come to {} a game",
    "taken": "The losses taken by {who} come to {} a game",
    "actions": 'The order "{who}" is given {} times a game',
    "records": "{who} is chosen {} times a game",
}

Key = tuple[str, ...]
"""A key of `_SENTENCES`, and whom the figure is about."""


@dataclass
class _Sums:
    before: float = 0
    change: float = 0
    squares: float = 0

    @property
    def clarity(self) -> float:
        """The square of the change, in units of what luck alone would give."""
        return self.change**2 / self.squares if self.squares else 0


class Shifts:
    def __init__(self) -> None:
        self._sums: defaultdict[Key, _Sums] = defaultdict(_Sums)
        self._pairs = 0

    def add(self, base: Row, mod: Row) -> None:
        self._pairs += 1
        before, after = dict(_figures(base)), dict(_figures(mod))
        for key in before | after:
            sums, change = self._sums[key], after.get(key, 0) - before.get(key, 0)
            sums.before += before.get(key, 0)
            sums.change += change
            sums.squares += change * change

    def summary(self, base: Summary, mod: Summary) -> list[dict[str, Any]]:
        """One figure at most of each type of piece. It is `clear` by Hoeffding's bound for all."""
        ranked = sorted(self._sums.items(), key=lambda pair: -pair[1].clarity)
        names: dict[Key, str] = {
            (side,): name for side, name in (base["sides"] | mod["sides"]).items()
        }
        for unit in (*base["units"], *mod["units"]):
            names[unit["side"], unit["type"]] = f"{unit['name']} ({names[(unit['side'],)]})"
        found: dict[Key, dict[str, Any]] = {}
        for (what, *whom), sums in ranked:
            old, new = sums.before / self._pairs, (sums.before + sums.change) / self._pairs
            places = 1 if abs(new - old) >= 0.1 else 2
            if round(old, places) == round(new, places) or tuple(whom) in found:
                continue
            is_clear = sums.clarity > 2 * log(2 * len(ranked) / ERROR)
            who = "".join(whom) if what in ("actions", "records") else names.get(tuple(whom))
            text = _SENTENCES[what].format(f"{new:,.{places}f}", who=who)
            text += f", {'up' if new > old else 'down'} from {old:,.{places}f}"
            text += "." if is_clear else " (this may be luck)."
            figures = {"base": round(old, 4), "mod": round(new, 4), "clear": is_clear}
            found[tuple(whom)] = {"figure": ".".join([what, *whom]), **figures, "text": text}
        return list(found.values())[:_SHOWN]


def _figures(row: Row) -> Iterator[tuple[Key, float]]:
    yield ("turns",), row["turns"]
    for what in ("scores", "actions", "records"):
        named = row.get(what, {}).items()
        yield from (((what, name), x) for name, x in named if name not in ("end", "pass"))
    for side, types in row["units"].items():
        for type, figures in types.items():
            yield from (((what, side, type), figures.get(what, 0)) for what in ("dealt", "taken"))
