"""Taking the luck of the dice off each game's result, so that fewer games tell as much.

A row's `luck` has a mean of 0 whatever the bots believe. How much of it is taken off is learnt only
from earlier games, so the mean of the corrected results stays the true share of wins.
"""

from collections.abc import Sequence

from melthoen.lab import Row

_CAUTION = 1.0
"""The sum of squared luck at which the games count for as much as the bots' word."""


class Luck:
    def __init__(self, sides: Sequence[str]) -> None:
        self._sides = sides
        self._products = self._squares = _CAUTION
        self.is_known = False
        """Whether any row has had its luck measured."""

    def wins(self, row: Row) -> dict[str, float]:
        """For each side, 1 for a win and otherwise 0, less its luck."""
        weight, luck = self._products / self._squares, row.get("luck", {})
        return {side: (side in row["winners"]) - weight * luck.get(side, 0) for side in self._sides}

    def learn(self, row: Row) -> None:
        even = len(row["winners"]) / len(self._sides)
        for side, luck in row.get("luck", {}).items():
            self.is_known = True
            self._products += luck * ((side in row["winners"]) - even)
            self._squares += luck * luck
