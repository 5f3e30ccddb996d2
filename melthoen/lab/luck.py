"""Taking the luck of the dice off each game's result, so that fewer games tell as much.

A game counts as the mean of its endings: the real one, and any in its row's `reruns`. The row's
`luck` has a mean of 0 whatever the bots believe. How much of it is taken off is learnt only from
earlier games, so the mean of the corrected results stays the true share of wins.
"""

from collections.abc import Sequence

from melthoen.lab import Row
from melthoen.lab.intervals import Mean

_CAUTION = 1.0
"""The sum of squared luck at which the games count for as much as the bots' word."""


class Luck:
    def __init__(self, sides: Sequence[str]) -> None:
        self._usual = {side: Mean(1, 1 / len(sides)) for side in sides}
        """Each side's share of wins so far. It starts from an even one."""
        self._products = self._squares = _CAUTION
        self.is_known = False
        """Whether any row has had its luck measured."""

    def wins(self, row: Row) -> dict[str, float]:
        """For each side, its share of the game's endings, less its luck."""
        weight, luck = self._products / self._squares, row.get("luck", {})
        return {side: _share(row, side) - weight * luck.get(side, 0) for side in self._usual}

    def learn(self, row: Row) -> None:
        for side, usual in self._usual.items():
            if (luck := row.get("luck", {}).get(side)) is not None:
                self.is_known, share = True, _share(row, side)
                self._products += luck * (share - usual.mean)
                self._squares += luck * luck
                usual.add(share)


def share_drawn(row: Row) -> float:
    endings = _endings(row)
    return endings.count([]) / len(endings)


def _share(row: Row, side: str) -> float:
    endings = _endings(row)
    return sum(side in winners for winners in endings) / len(endings)


def _endings(row: Row) -> list[list[str]]:
    return [row["winners"], *row.get("reruns", ())]
