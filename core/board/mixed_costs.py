"""A cost map that is pieced together from others, area by area."""

from collections.abc import Sequence
from typing import Any

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.paths import DistanceField, Exits
from melthoen.core.types import Number

Row = Sequence[tuple[int, CostMap]]
"""The map that prices the steps into each area. The first is taken to be most of the map."""


class MixedCosts(CostMap):
    """It takes a few operations on areas to make. A hex's exits are found when they are wanted."""

    def __init__(self, rows: Sequence[tuple[int, Row]]) -> None:
        """A row prices the steps out of its area. Again the first is most of the map."""
        usual = rows[0][1]
        self._base = base = usual[0][1]
        self.grid, self.ground, self._masks = base.grid, base.ground, {}
        self.cheapest, self.is_whole = base.cheapest, True
        for _, row in rows:
            for _, costs in row:
                self.is_whole &= costs.is_whole
                self.cheapest = min(costs.cheapest, self.cheapest)
        self.least = min(self.cheapest, base.least)
        unusual = others = self.grid.area ^ rows[0][0]
        by_cost: dict[Number, int] = {}
        for area, costs in usual:
            unusual |= costs._unusual
            for cost, entered in costs._by_cost.items():
                if entered := entered & area:
                    by_cost[cost] = by_cost.get(cost, 0) | entered
        self._by_cost, self._unusual = by_cost, unusual
        self.drift = base.drift | others | self.grid.spread(self.grid.area ^ usual[0][0])
        self.exits: Any = _MixedExits(rows, self.drift)

    def without_pieces(self) -> CostMap:
        return self._base

    def all_exits(self) -> list[Exits]:
        return [self.exits[hex] for hex in range(self.grid.size)]

    def distance_field(self, goals: int) -> DistanceField:
        """By the costs of most of the map, since the pieces will have moved on."""
        return self._base.distance_field(goals)


class _MixedExits(dict[int, Exits]):
    __slots__ = ("_drift", "_rows")

    def __init__(self, rows: Sequence[tuple[int, Row]], drift: int) -> None:
        self._rows, self._drift = rows, drift

    def __missing__(self, origin: int) -> Exits:
        row = self._rows[0][1]
        if not self._drift >> origin & 1:
            found = self[origin] = row[0][1].ground.exits[origin]
            return found
        for area, other in self._rows[1:]:
            if area >> origin & 1:
                row = other
        base = row[0][1]
        found = self[origin] = {**base.exits[origin]}
        around = base.grid.within(origin, 1) ^ 1 << origin
        for area, costs in row[1:]:
            if area := area & around:
                its = costs.exits[origin]
                while area:
                    hex = area.bit_length() - 1
                    area ^= 1 << hex
                    found[hex] = its[hex]
        return found
