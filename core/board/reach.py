"""The tuned twin of `paths.Search`: it floods whole areas at once, as bits of one integer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.paths import Exits, Step, best_path
from melthoen.core.types import NEVER, Number

_SMALL_MAP = 1500
_Masks = tuple[Any, ...]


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


@dataclass(frozen=True, slots=True)
class _Land:
    """As much of a cost map as a flood must keep."""

    grid: Grid
    exits: list[Exits]
    origin: list[Exits]
    """The exits of the first of the maps that it was patched from."""
    drift: int
    """The hexes where the two differ."""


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
        self.land = _Land(grid, self.exits, self.exits, 0)
        self._entry: list[Number] = [NEVER] * grid.size
        self._by_cost: dict[Number, int] = {}
        self._unusual = 0
        self._masks: dict[int, _Masks] = {}
        self._ways_out: dict[int, tuple[tuple[Number, int], ...]] = {}

    def changed(self, hexes: Iterable[int], exits: Callable[[int], Exits]) -> "CostMap":
        """A copy with the exits of some hexes worked out again, or itself if none differs."""
        altered = {hex: found for hex in hexes if (found := exits(hex)) != self.exits[hex]}
        if not altered:
            return self
        new, neighbours = CostMap(self.grid), self.grid.neighbours
        new.exits, new._entry = self.exits.copy(), self._entry.copy()
        entered: set[int] = set()
        for origin, found in altered.items():
            entered.update(hex for hex in found if found[hex] != self.exits[origin].get(hex))
            new.exits[origin] = found
        first = self.land.origin if self._by_cost else new.exits
        drifted = area_of(hex for hex in altered if altered[hex] != first[hex])
        new.land = _Land(self.grid, new.exits, first, self.land.drift & ~area_of(altered) | drifted)
        by_cost: dict[Number, list[int]] = {}
        for hex in entered:
            new._entry[hex] = min([new.exits[origin][hex] for origin in neighbours[hex]])
            by_cost.setdefault(new._entry[hex], []).append(hex)
        others = ~area_of(entered)
        areas = {cost: area & others for cost, area in self._by_cost.items()}
        for cost, found_hexes in by_cost.items():
            areas[cost] = areas.get(cost, 0) | area_of(found_hexes)
        new._by_cost = {cost: areas[cost] for cost in sorted(areas) if areas[cost] and cost < NEVER}
        new.cheapest = min(new._by_cost, default=NEVER)
        origins, entry = {origin for hex in entered for origin in neighbours[hex]}, new._entry
        unusual = [o for o in origins if any(entry[h] != cost for h, cost in new.exits[o].items())]
        new._unusual = self._unusual & ~area_of(origins) | area_of(unusual)
        new._ways_out = {hex: ways for hex, ways in self._ways_out.items() if hex not in origins}
        return new

    def masks(self, offset: int) -> _Masks:
        """Without the hexes before `offset`, which keeps the integers short on a large map."""
        found = self._masks.get(offset)
        if found is None:
            by_cost = [(cost, area >> offset) for cost, area in self._by_cost.items()]
            areas = (area >> offset for area in (self._unusual, *_shape(self.grid)))
            found = self._masks[offset] = (by_cost, *areas)
        return found

    def ways_out(self, origin: int) -> tuple[tuple[Number, int], ...]:
        """A hex's exits as an area for each cost, counted from one row and one hex before it."""
        areas: dict[Number, int] = {}
        for hex, cost in self.exits[origin].items():
            areas[cost] = areas.get(cost, 0) | 1 << hex - origin + self.grid.columns + 1
        found = self._ways_out[origin] = tuple(areas.items())
        return found


class Flood:
    """The least cost of every hex within a budget of a start, as one area for each cost."""

    __slots__ = (
        *("_first", "_layers", "_land", "_offset", "_shut", "_stops", "_tried"),
        *("area", "start"),
    )

    def __init__(
        self, costs: CostMap, start: int, budget: Number, first: Exits, barred: int, halting: int
    ) -> None:
        grid, offset = costs.grid, 0
        columns, pointy = grid.columns, grid.pointy
        if grid.size > _SMALL_MAP:
            rows_away = int(budget // costs.cheapest) + 2
            offset = max(0, start // columns - rows_away & -4) * columns
            barred, halting = barred >> offset, halting >> offset
        by_cost, unusual, not_first, not_last, shifted, level = costs.masks(offset)
        pending: dict[Number, int] = {}
        for hex, cost in first.items():
            if cost <= budget:
                pending[cost] = pending.get(cost, 0) | 1 << hex - offset
        closed = shut = barred | 1 << start - offset
        last = budget - costs.cheapest
        layers: dict[Number, int] = {}
        tried = 0
        while pending:
            spent = min(pending)
            front = pending.pop(spent)
            tried |= front
            front |= closed
            front, closed = front ^ closed, front
            layers[spent] = front
            if spent > last or not front:
                continue
            if met := front & halting:
                front ^= met
            if met := front & unusual:
                front ^= met
                for origin in hexes_of(met):
                    ways = costs._ways_out.get(origin + offset) or costs.ways_out(origin + offset)
                    for cost, area in ways:
                        if (total := spent + cost) <= budget:
                            pending[total] = pending.get(total, 0) | area << origin >> columns + 1
            left, right = (front & not_first) >> 1, (front & not_last) << 1
            near = left | right
            if pointy:
                front |= right & shifted | left & level
                near |= front << columns | front >> columns
            else:
                near |= (front | near & level) << columns | (front | near & shifted) >> columns
            for cost, area in by_cost:
                if (total := spent + cost) > budget:
                    break
                if entered := near & area:
                    pending[total] = pending[total] | entered if total in pending else entered
        self.start, self._first, self._land, self._stops = start, first, costs.land, halting
        self._layers, self._offset, self._shut, self._tried = layers, offset, barred, tried
        self.area = (closed ^ shut) << offset if offset else closed ^ shut

    def holds(self, costs: CostMap, first: Exits, barred: int, halting: int) -> bool:
        """Whether a flood from the same start with the same budget would come out as this did."""
        if offset := self._offset:
            barred, halting = barred >> offset, halting >> offset
        if (barred ^ self._shut | halting ^ self._stops) & self._tried or first != self._first:
            return False
        own, land = self._land, costs.land
        return land is own or (
            land.origin is own.origin and not (land.drift | own.drift) & self.area
        )

    def cost(self, hex: int) -> Number | None:
        if hex >= self._offset:
            bit = 1 << hex - self._offset
            for spent, area in self._layers.items():
                if area & bit:
                    return spent
        return None

    def _exits(self, hex: int) -> Exits:
        if hex == self.start:
            return self._first
        return {} if self._stops >> hex - self._offset & 1 else self._land.exits[hex]

    def steps(self, hex: int) -> list[Step]:
        return self._direct(hex) or best_path(
            self.start, hex, self._costs_towards(hex), self._exits
        )

    def _direct(self, goal: int) -> list[Step] | None:
        """A cheapest path that nears the goal at every step, if there is one. None is shorter."""
        grid, layers, offset, stops = self._land.grid, self._layers, self._offset, self._stops
        around, exits = grid.around, self._land.exits
        one, ones, other, others = grid.heading(self.start, goal)
        path: list[Step] = []
        dead: set[int] = set()
        spent: Number = 0
        origin, ways = self.start, self._first
        while origin != goal:
            for direction in (one, other) if ones and others else (one,) if ones else (other,):
                hex = around[origin][direction]
                if hex is None or hex in dead or hex < offset:
                    continue
                cost = ways[hex]
                bit = 1 << hex - offset
                if layers.get(spent + cost, 0) & bit and (hex == goal or not stops & bit):
                    path.append((origin, hex, cost))
                    ones, others = (ones - 1, others) if direction == one else (ones, others - 1)
                    origin, spent, ways = hex, spent + cost, exits[hex]
                    break
            else:
                if not path:
                    return None
                dead.add(origin)
                origin, hex, cost = path.pop()
                ones, others = (
                    (ones + 1, others) if around[origin][one] == hex else (ones, others + 1)
                )
                spent, ways = spent - cost, exits[origin] if path else self._first
        return path

    def _costs_towards(self, goal: int) -> dict[int, Number]:
        """The cost of each hex that lies on a cheapest path to a goal."""
        layers, offset, exits = self._layers, self._offset, self._land.exits
        found: dict[int, Any] = {goal: self.cost(goal)}
        waiting = [goal]
        for hex in waiting:
            for origin in self._land.grid.neighbours[hex]:
                spent = found[hex] - exits[origin][hex]
                if (
                    spent in layers
                    and origin not in found
                    and origin >= offset
                    and layers[spent] >> origin - offset & 1
                ):
                    found[origin] = spent
                    waiting.append(origin)
        return found
