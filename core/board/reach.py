"""The tuned twin of `paths.Search`: it floods whole areas at once, as bits of one integer."""

from collections.abc import Callable, Iterable
from typing import Any

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.paths import Exits, best_path
from melthoen.core.types import NEVER, Number

_Window = tuple[list[tuple[int, int]], list[tuple[int, int]], list[tuple[Number, int]], int]


class CostMap:
    """What every step on the map costs one sort of piece. It never changes once made.

    A step is ordinary if it costs what the cheapest step into its hex does. Ordinary steps are
    flooded together, grouped by how far they shift a hex's number; the others are taken singly.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.exits: list[Exits] = [()] * grid.size
        self.cheapest: Number = NEVER
        self.fields: dict[int, Any] = {}
        """Distance fields that have been asked for, by their goal."""
        self._entry: list[Number] = [NEVER] * grid.size
        self._by_cost: dict[Number, int] = {}
        self._by_shift: dict[int, int] = {}
        self._unusual = 0
        self._windows: dict[int, _Window] = {}

    def changed(self, hexes: Iterable[int], exits: Callable[[int], Exits]) -> "CostMap":
        """A copy in which the exits of some hexes are worked out again."""
        new, neighbours = CostMap(self.grid), self.grid.neighbours
        new.exits, new._entry = self.exits.copy(), self._entry.copy()
        asked = sorted(hexes)
        for hex in asked:
            new.exits[hex] = exits(hex)
        origins = {hex for hex in asked if new.exits[hex] != self.exits[hex]}
        entered = {other for hex in origins for other in neighbours[hex]}
        origins.update(other for hex in entered for other in neighbours[hex])
        for hex in entered:
            new._entry[hex] = NEVER
        by_cost: dict[Number, list[int]] = {}
        by_shift: dict[int, list[int]] = {}
        for origin in origins:
            for hex, cost in new.exits[origin]:
                if hex in entered and cost < new._entry[hex]:
                    new._entry[hex] = cost
        for hex in entered:
            by_cost.setdefault(new._entry[hex], []).append(hex)
        by_cost.pop(NEVER, None)
        unusual = set()
        for origin in origins:
            for hex, cost in new.exits[origin]:
                if cost == new._entry[hex]:
                    by_shift.setdefault(hex - origin, []).append(origin)
                else:
                    unusual.add(origin)
        new._by_cost = _patched(self._by_cost, area_of(entered), by_cost)
        new._by_shift = _patched(self._by_shift, area_of(origins), by_shift)
        new._unusual = self._unusual & ~area_of(origins) | area_of(unusual)
        new.cheapest = min(new._by_cost, default=NEVER)
        return new

    def window(self, offset: int) -> _Window:
        """The masks without the hexes before `offset`, which keeps the integers short."""
        found = self._windows.get(offset)
        if found is None:
            shifts = self._by_shift.items()
            found = self._windows[offset] = (
                [(shift, area >> offset) for shift, area in shifts if shift > 0],
                [(-shift, area >> offset) for shift, area in shifts if shift < 0],
                [(cost, area >> offset) for cost, area in sorted(self._by_cost.items())],
                self._unusual >> offset,
            )
        return found


def _patched(areas: dict[Any, int], cleared: int, added: dict[Any, list[int]]) -> dict[Any, int]:
    found = {key: area & ~cleared for key, area in areas.items()}
    for key, hexes in added.items():
        found[key] = found.get(key, 0) | area_of(hexes)
    return {key: area for key, area in found.items() if area}


class Flood:
    """The least cost of every hex within a budget of a start, as one area for each cost."""

    __slots__ = ("_first", "_halting", "_layers", "_map", "_offset", "area", "start")

    def __init__(
        self, costs: CostMap, start: int, budget: Number, first: Exits, barred: int, halting: int
    ) -> None:
        columns = costs.grid.columns
        rows_away = budget // costs.cheapest + 2 if budget < NEVER else start
        offset = max(0, int(start // columns - rows_away)) * columns
        forward, back, by_cost, unusual = costs.window(offset)
        pending: dict[Number, int] = {}
        for hex, cost in first:
            if cost <= budget:
                pending[cost] = pending.get(cost, 0) | 1 << hex - offset
        closed = shut = barred >> offset | 1 << start - offset
        stops = halting >> offset
        last = budget - costs.cheapest
        layers: dict[Number, int] = {}
        while pending:
            spent = min(pending)
            front = pending.pop(spent)
            front ^= front & closed
            if not front:
                continue
            layers[spent] = front
            closed |= front
            if not spent <= last:
                continue
            front ^= front & stops
            near = 0
            for shift, origins in forward:
                near |= (front & origins) << shift
            for shift, origins in back:
                near |= (front & origins) >> shift
            for cost, area in by_cost:
                total = spent + cost
                if total > budget:
                    break
                if entered := near & area:
                    pending[total] = pending.get(total, 0) | entered
            if front & unusual:
                for origin in hexes_of(front & unusual):
                    for hex, cost in costs.exits[origin + offset]:
                        if (total := spent + cost) <= budget:
                            pending[total] = pending.get(total, 0) | 1 << hex - offset
        self.start, self._first, self._map, self._halting = start, first, costs, stops
        self._layers, self._offset = layers, offset
        self.area = (closed ^ shut) << offset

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
        return () if self._halting >> hex - self._offset & 1 else self._map.exits[hex]

    def steps(self, hex: int) -> list[tuple[int, int, Number]]:
        away = self._map.grid.distance(self.start, hex)
        direct = self._direct(self.start, 0, hex, away, set()) if away < 100 else None
        return direct[::-1] if direct else best_path(self.start, hex, self.cost, self._exits)

    def _direct(
        self, origin: int, spent: Number, goal: int, away: int, dead: set[int]
    ) -> list[tuple[int, int, Number]] | None:
        """A cheapest path that nears the goal at every step, backwards. None can be shorter."""
        distance, layers = self._map.grid.distance, self._layers
        for hex, cost in self._exits(origin):
            if distance(hex, goal) < away and hex not in dead:
                total = spent + cost
                if hex >= self._offset and layers.get(total, 0) >> hex - self._offset & 1:
                    rest = [] if hex == goal else self._direct(hex, total, goal, away - 1, dead)
                    if rest is not None:
                        rest.append((origin, hex, cost))
                        return rest
                    dead.add(hex)
        return None
