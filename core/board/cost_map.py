"""What every step on the map costs, kept in the form that a flood wants."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from melthoen.core.board.grid import Grid, area_of
from melthoen.core.board.paths import DistanceField, Exits
from melthoen.core.types import NEVER, Number

Ways = tuple[int, int, int, tuple[tuple[Number, int], ...]]
"""The areas that cost 1, 2 and 3 to step into, and each other cost with its area.

Unless all the costs of a flood are whole numbers, they are all among the others.
"""

SMALL_MAP = 1_500
"""In hexes. On a larger one, a flood works in a window of rows."""
_KEPT_WAYS = 3_000
_KEPT_FIELDS = 500


@dataclass(slots=True, eq=False)
class Ground:
    """The first of a line of cost maps. What is found here holds wherever the others agree."""

    exits: list[Exits]
    entry: list[Number]
    """The cost of the cheapest step into each hex."""
    cheapest: Number
    floods: list[Any]
    """By start, the widest flood that met nothing in its way, or None."""
    ways_around: tuple[dict[int, Ways], ...] = field(default_factory=lambda: ({}, {}))
    """By `whole` and hex, its exits, counted from one row and one hex before it."""
    ways_in: dict[tuple[int, int], tuple[tuple[Number, int], ...]] = field(default_factory=dict)
    """By hex and a flood's floor, each cost of a step into it, with the origins of such steps."""
    ways: tuple[dict[int, Ways], ...] = field(default_factory=lambda: ({}, {}))
    """By `whole`, the answers of `ways_out` on a small map, where the same areas come again."""

    def way_in(self, hex: int, floor: int) -> tuple[tuple[Number, int], ...]:
        """Add one to `ways_in`."""
        entries = {origin: self.exits[origin][hex] for origin in self.exits[hex]}
        found = self.ways_in[hex, floor] = ways_into(entries, floor, False)[3]
        return found


class CostMap:
    """What every step on the map costs one sort of piece. It never changes once made.

    A step is ordinary if it costs what the cheapest step into its hex does. Ordinary steps are
    flooded together. A hex with any other step out of it is unusual, and takes more work.
    """

    def __init__(self, grid: Grid, ground: Ground | None = None) -> None:
        self.grid = grid
        size = grid.size
        self.ground = ground or Ground([{}] * size, [NEVER] * size, NEVER, [None] * size)
        self.exits, self._entry = self.ground.exits, self.ground.entry
        self.drift = 0
        """The hexes whose exits are not those of its ground."""
        self.cheapest: Number = NEVER
        self.least: Number = NEVER
        """No step is cheaper than this, here or on its ground."""
        self.is_whole = True
        """False if any cost is a fraction, or was in a map that this was made from."""
        self._fields: dict[int, DistanceField] = {}
        self._by_cost: dict[Number, int] = {}
        self._unusual = 0
        self._masks: dict[tuple[int, bool], tuple[Any, ...]] = {}

    def changed(self, exits: Mapping[int, Exits]) -> "CostMap":
        """A copy with other exits for some hexes, or itself if none differs."""
        differing = {origin: its for origin, its in exits.items() if its != self.exits[origin]}
        if not differing:
            return self
        new, entered, usual = CostMap(self.grid, self.ground), set[int](), self.ground.exits
        new.exits, new.is_whole = self.exits.copy(), self.is_whole
        for origin, found in differing.items():
            old = self.exits[origin]
            entered.update([hex for hex in found if found[hex] != old.get(hex)])
            new.exits[origin] = usual[origin] if found == usual[origin] else found
            new.is_whole &= are_whole(found)
        new._sort_out(self, entered)
        drifted = area_of(origin for origin in differing if new.exits[origin] is not usual[origin])
        new.drift = self.drift & ~area_of(differing) | drifted
        size = self.grid.size
        if new.cheapest < self.ground.cheapest or new.drift.bit_count() > 20 + size // 3:
            new.ground, new.drift = Ground(new.exits, new._entry, new.cheapest, [None] * size), 0
        new.least = new.ground.cheapest
        return new

    def _sort_out(self, old: "CostMap", entered: set[int]) -> None:
        """Find the ordinary costs and the unusual hexes, given where steps differ from a map's."""
        entry = self._entry = old._entry.copy()
        exits, neighbours = self.exits, self.grid.neighbours
        by_cost: dict[Number, list[int]] = {}
        for hex in entered:
            cost = min([exits[origin][hex] for origin in neighbours[hex]])
            if cost != entry[hex]:
                entry[hex] = cost
                by_cost.setdefault(cost, []).append(hex)
        others = ~area_of(hex for hexes in by_cost.values() for hex in hexes)
        areas = {cost: area & others for cost, area in old._by_cost.items()}
        for cost, hexes in by_cost.items():
            areas[cost] = areas.get(cost, 0) | area_of(hexes)
        self._by_cost = {
            cost: areas[cost] for cost in sorted(areas) if areas[cost] and cost < NEVER
        }
        self.cheapest = min(self._by_cost, default=NEVER)
        doubtful = set().union(*map(neighbours.__getitem__, entered))
        unusual = []
        for origin in doubtful:
            for hex, cost in exits[origin].items():
                if cost != entry[hex]:
                    unusual.append(origin)
                    break
        self._unusual = old._unusual & ~area_of(doubtful) | area_of(unusual)

    def without_pieces(self) -> "CostMap":
        """The map that prices most steps, for one that is pieced together."""
        return self

    def all_exits(self) -> list[Exits]:
        return self.exits

    def distance_field(self, goals: int) -> DistanceField:
        if goals not in self._fields:
            if len(self._fields) * self.grid.weight > _KEPT_FIELDS:
                self._fields.clear()
            self._fields[goals] = DistanceField(self.grid, goals, self.exits, 3 * self.cheapest)
        return self._fields[goals]

    def masks(self, offset: int, whole: bool) -> tuple[Any, ...]:
        """Without the hexes before `offset`, which keeps the integers short on a large map."""
        found = self._masks.get((offset, whole))
        if found is None:
            entries = _ways({cost: area >> offset for cost, area in self._by_cost.items()}, whole)
            areas = [area >> offset for area in (self._unusual, self.drift, *self.grid.shape)]
            found = self._masks[offset, whole] = (*entries, self.ground.ways[whole], *areas)
        return found

    def ways_out(self, origins: int, offset: int, whole: bool) -> Ways:
        """The exits of all the hexes of an area. Both areas leave out the hexes before `offset`."""
        ground, back = self.ground, self.grid.columns + 1
        known = ground.ways_around[whole]
        one = two = three = 0
        others: tuple[tuple[Number, int], ...] = ()
        lowest = (origins & -origins).bit_length() - 1
        left = origins >> lowest
        while left:
            origin = left.bit_length() - 1
            left ^= 1 << origin
            hex = origin + lowest + offset
            has_drifted = self.drift >> hex & 1
            ways = None if has_drifted else known.get(hex)
            if ways is None:
                ways = ways_into(self.exits[hex], hex - back, whole)
                if not has_drifted:
                    known[hex] = ways
            its_one, its_two, its_three, its_others = ways
            if its_one:
                one |= its_one << origin
            if its_two:
                two |= its_two << origin
            if its_three:
                three |= its_three << origin
            for cost, area in its_others:
                others += ((cost, area << origin + lowest >> back),)
        if (shift := lowest - back) >= 0:
            found = one << shift, two << shift, three << shift, others
        else:
            found = one >> -shift, two >> -shift, three >> -shift, others
        if self.grid.size <= SMALL_MAP and not origins & self.drift:
            if len(ground.ways[whole]) > _KEPT_WAYS:
                ground.ways[whole].clear()
            ground.ways[whole][origins] = found
        return found


def are_whole(exits: Exits) -> bool:
    return all(type(cost) is int or cost == NEVER for cost in exits.values())


def ways_into(exits: Exits, offset: int, whole: bool) -> Ways:
    areas: dict[Number, int] = {}
    for hex, cost in exits.items():
        if cost < NEVER and hex >= offset:
            areas[cost] = areas.get(cost, 0) | 1 << hex - offset
    return _ways(areas, whole)


def _ways(areas: dict[Number, int], whole: bool) -> Ways:
    if whole:
        return areas.pop(1, 0), areas.pop(2, 0), areas.pop(3, 0), tuple(areas.items())
    return 0, 0, 0, tuple(areas.items())
