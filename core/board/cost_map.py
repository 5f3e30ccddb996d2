"""What every step on the map costs, kept in the form that a flood wants."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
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
    entry: list[Number]
    """The cost of the cheapest step into each hex."""
    cheapest: Number
    floods: dict[int, Any] = field(default_factory=dict)
    """By start, the widest flood that met nothing in its way."""
    ways_around: tuple[dict[int, Ways], ...] = field(default_factory=lambda: ({}, {}))
    """By `whole` and hex, its exits, counted from one row and one hex before it."""
    ways_in: dict[tuple[int, int], tuple[tuple[Number, int], ...]] = field(default_factory=dict)
    """By hex and a flood's floor, each cost of a step into it, with the origins of such steps."""
    ways: tuple[dict[int, Ways], ...] = field(default_factory=lambda: ({}, {}))
    """By `whole`, the answers of `ways_out` on a small map, where the same areas come again."""


class _Patch(dict[int, Any]):
    """A few items laid over a list. Copying the whole list would take longer than all the rest."""

    __slots__ = ("under",)

    def __init__(self, under: list[Any], items: Any = ()) -> None:
        super().__init__(items)
        self.under = under

    def __missing__(self, hex: int) -> Any:
        return self.under[hex]

    def lay(self, hex: int, item: Any) -> None:
        if item == self.under[hex]:
            self.pop(hex, None)
        else:
            self[hex] = item

    def whole(self) -> list[Any]:
        return list(map(self.get, range(len(self.under)), self.under))


class CostMap:
    """What every step on the map costs one sort of piece. It never changes once made.

    A step is ordinary if it costs what the cheapest step into its hex does. Ordinary steps are
    flooded together. A hex with any other step out of it is unusual, and takes more work.
    """

    def __init__(self, grid: Grid, ground: Ground | None = None) -> None:
        self.grid = grid
        self.ground = ground or Ground([{}] * grid.size, [NEVER] * grid.size, NEVER)
        self.exits, self._entry = _Patch(self.ground.exits), _Patch(self.ground.entry)
        self.drift = 0
        """The hexes whose exits are not those of its ground."""
        self.cheapest: Number = NEVER
        self.is_whole = True
        """False if any cost is a fraction, or was in a map that this was made from."""
        self._fields: dict[int, DistanceField] = {}
        self._by_cost: dict[Number, int] = {}
        self._unusual = 0
        self._masks: dict[tuple[int, bool], tuple[Any, ...]] = {}

    def changed(self, exits: Mapping[int, Exits]) -> "CostMap":
        """A copy with other exits for some hexes, or itself if none differs."""
        new, entered = CostMap(self.grid, self.ground), set[int]()
        new.exits.update(self.exits)
        new.is_whole = self.is_whole
        for origin, found in exits.items():
            if found != (old := self.exits[origin]):
                entered.update([hex for hex in found if found[hex] != old.get(hex)])
                new.exits.lay(origin, found)
                new.is_whole &= are_whole(found)
        if not entered:
            return self
        new._sort_out(self, entered)
        if new.cheapest < self.ground.cheapest or len(new.exits) > 20 + self.grid.size // 3:
            ground = new.ground = Ground(new.exits.whole(), new._entry.whole(), new.cheapest)
            new.exits, new._entry = _Patch(ground.exits), _Patch(ground.entry)
        new.drift = area_of(new.exits)
        return new

    def _sort_out(self, old: "CostMap", entered: set[int]) -> None:
        """Find the ordinary costs and the unusual hexes, given where steps differ from a map's."""
        exits, entry, neighbours = self.exits, self._entry, self.grid.neighbours
        entry.update(old._entry)
        by_cost: dict[Number, list[int]] = {}
        for hex in entered:
            cost = min([exits[origin][hex] for origin in neighbours[hex]])
            if cost != entry[hex]:
                entry.lay(hex, cost)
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
        unusual, first = [], entry.under
        for origin in doubtful:
            for hex, cost in exits[origin].items():
                if cost != (entry[hex] if hex in entry else first[hex]):
                    unusual.append(origin)
                    break
        self._unusual = old._unusual & ~area_of(doubtful) | area_of(unusual)

    @cached_property
    def all_exits(self) -> list[Exits]:
        return self.exits.whole() if self.exits else self.ground.exits

    def distance_field(self, goals: int) -> DistanceField:
        if goals not in self._fields:
            if len(self._fields) * self.grid.weight > _KEPT_FIELDS:
                self._fields.clear()
            self._fields[goals] = DistanceField(self.grid, goals, self.all_exits, 3 * self.cheapest)
        return self._fields[goals]

    def masks(self, offset: int, whole: bool) -> tuple[Any, ...]:
        """Without the hexes before `offset`, which keeps the integers short on a large map."""
        found = self._masks.get((offset, whole))
        if found is None:
            entries = _ways({cost: area >> offset for cost, area in self._by_cost.items()}, whole)
            areas = [area >> offset for area in (self._unusual, self.drift, *_shape(self.grid))]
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
