"""Floods kept for use again: those that met nothing, and the latest of the others."""

from melthoen.core.board.costs import CostMap, Ground
from melthoen.core.board.paths import Exits
from melthoen.core.board.reach import Flood
from melthoen.core.types import Number

_KEPT_BYTES = 48_000_000
_HEXES_A_FLOOD = 8
"""A large map holds more pieces, and one new obstacle has all their routes asked for again."""


class Floods:
    def __init__(self) -> None:
        self._latest: dict[tuple[int, Number], Flood] = {}
        self._grounds: set[Ground] = set()
        self._bytes = 0

    def reach(
        self, costs: CostMap, start: int, budget: Number, first: Exits, barred: int, halting: int
    ) -> tuple[Flood, int]:
        """The hexes within a budget, and a flood that has the best route to each. It may go on."""
        ground = costs.ground
        wide: Flood | None = ground.floods.get(start)
        if wide and budget > wide.budget:
            wide = None
        if wide and first == wide.first:
            passed = wide.within(budget - ground.cheapest)
            if not passed & (barred | halting | costs.drift):
                area = wide.within(budget)
                return wide, area ^ area & barred
        latest = self._latest
        flood = latest.get((start, budget))
        if flood is None or not flood.holds(costs, first, barred, halting):
            flood = Flood(costs, start, budget, first, barred, halting)
            if not wide and flood.settle():
                self._count(flood, ground)
            else:
                if len(latest) > min(16 + costs.grid.size // _HEXES_A_FLOOD, 2_000):
                    latest.clear()
                latest[start, budget] = flood
        return flood, flood.area

    def _count(self, flood: Flood, ground: Ground) -> None:
        """Forget them all when they have grown too large."""
        self._bytes += flood.bytes()
        if ground not in self._grounds:  # which this keeps alive
            self._bytes += min(500 * len(ground.exits), _KEPT_BYTES // 8)
            self._grounds.add(ground)
        if self._bytes > _KEPT_BYTES:
            for each in self._grounds:
                each.floods.clear()
            self._grounds, self._bytes = set(), 0
