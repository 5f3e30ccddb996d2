"""What every step on the map costs, kept in the form that a flood wants."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.paths import Exits
from melthoen.core.types import NEVER, Number

Ways = tuple[tuple[Number, int], ...]
"""For each cost, the area that it takes a piece into."""

_KEPT_WAYS_HEXES = 2_000_000


@lru_cache(maxsize=8)
def _shape(grid: Grid) -> tuple[int, int, int, int]:
    """All but the first column, all but the last, the shifted hexes, and the others."""
    hexes, columns = range(grid.size), grid.columns
    lines = (hex // columns if grid.pointy else hex % columns for hex in hexes)
    shifted = area_of(h for h, line in enumerate(lines) if line % 2 == (grid.shifted == "even"))
    return (
        area_of(hex for hex in hexes if hex % columns),
        area_of(hex for hex in hexes if (hex + 1) % columns),
        shifted,
        (1 << grid.size) - 1 ^ shifted,
    )


@dataclass(slots=True, eq=False)
class Ground:
    """The first of a line of cost maps. What is found here holds wherever the others agree."""

    exits: list[Exits]
    cheapest: Number
    floods: dict[int, Any] = field(default_factory=dict)
    """By start, the widest flood that met nothing in its way."""
    ways: dict[int, dict[int, Ways]] = field(default_factory=dict)
    """By offset, the ways out of sets of unusual hexes."""


class CostMap:
    """What every step on the map costs one sort of piece. It never changes once made.

    A step is ordinary if it costs what the cheapest step into its hex does. Ordinary steps are
    flooded together. A hex with any other step out of it is unusual, and takes more work.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.exits: list[Exits] = [{}] * grid.size
        self.cheapest: Number = NEVER
        self.fields: dict[Any, Any] = {}
        """Distance fields that have been asked for, by their goal."""
        self.ground = Ground(self.exits, NEVER)
        self.drift = 0
        """The hexes whose exits are not those of its ground."""
        self._entry: list[Number] = [NEVER] * grid.size
        self._by_cost: dict[Number, int] = {}
        self._unusual = 0
        self._masks: dict[int, tuple[Any, ...]] = {}

    def changed(self, exits: Mapping[int, Exits]) -> "CostMap":
        """A copy with other exits for some hexes, or itself if none differs."""
        altered = {hex: found for hex, found in exits.items() if found != self.exits[hex]}
        if not altered:
            return self
        new, neighbours, first = CostMap(self.grid), self.grid.neighbours, self.ground.exits
        new.exits, new._entry = self.exits.copy(), self._entry.copy()
        entered: set[int] = set()
        for origin, found in altered.items():
            entered.update(dict(found.items() - self.exits[origin].items()))
            new.exits[origin] = first[origin] if found == first[origin] else found
        by_cost: dict[Number, list[int]] = {}
        for hex in entered:
            cost = min([new.exits[origin][hex] for origin in neighbours[hex]])
            if cost != new._entry[hex]:
                new._entry[hex] = cost
                by_cost.setdefault(cost, []).append(hex)
        repriced = [hex for hexes in by_cost.values() for hex in hexes]
        others = ~area_of(repriced)
        areas = {cost: area & others for cost, area in self._by_cost.items()}
        for cost, hexes in by_cost.items():
            areas[cost] = areas.get(cost, 0) | area_of(hexes)
        new._by_cost = {cost: areas[cost] for cost in sorted(areas) if areas[cost] and cost < NEVER}
        new.cheapest = min(new._by_cost, default=NEVER)
        origins = set(altered).union(*map(neighbours.__getitem__, repriced))
        entry = new._entry.__getitem__
        unusual = (o for o in origins if [*new.exits[o].values()] != [*map(entry, new.exits[o])])
        new._unusual = self._unusual & ~area_of(origins) | area_of(unusual)
        if new.cheapest < self.ground.cheapest:
            new.ground = Ground(new.exits, new.cheapest)
        else:
            drifted = area_of([hex for hex in altered if new.exits[hex] is not first[hex]])
            new.ground, new.drift = self.ground, self.drift & ~area_of(altered) | drifted
        return new

    def masks(self, offset: int) -> tuple[Any, ...]:
        """Without the hexes before `offset`, which keeps the integers short on a large map."""
        found = self._masks.get(offset)
        if found is None:
            by_cost = [(cost, area >> offset) for cost, area in self._by_cost.items()]
            areas = [area >> offset for area in (self._unusual, self.drift, *_shape(self.grid))]
            found = self._masks[offset] = (by_cost, self.ground.ways.setdefault(offset, {}), *areas)
        return found

    def ways_out(self, origins: int, offset: int) -> Ways:
        """The exits of all the hexes of an area. Both areas leave out the hexes before `offset`."""
        areas: dict[Number, int] = {}
        for origin in hexes_of(origins):
            for hex, cost in self.exits[origin + offset].items():
                if cost < NEVER and hex >= offset:
                    areas[cost] = areas.get(cost, 0) | 1 << hex - offset
        found = tuple(sorted(areas.items()))
        if not origins & self.drift >> offset:
            known = self.ground.ways[offset]
            if len(known) * len(self.ground.ways) * min(self.grid.size, 2000) > _KEPT_WAYS_HEXES:
                known.clear()
            known[origins] = found
        return found
