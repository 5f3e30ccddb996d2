"""The hexes that a piece can reach: the one search that networkx does not do.

It runs for every order that is listed, so it floods whole areas at once, as bits of one integer.
Tests hold it equal to `paths.Search`.
"""

from operator import itemgetter
from typing import Any

from melthoen.core.board.cost_map import SMALL_MAP, CostMap, Ground, are_whole, ways_into
from melthoen.core.board.paths import Exits, FoundRoute, Step
from melthoen.core.types import Number

_cost_of = itemgetter(2)
_KEPT_BYTES = 48_000_000
_HEXES_A_FLOOD = 8
"""A large map holds more pieces, and one new obstacle has all their routes asked for again."""


class Flood:
    """The least cost of every hex within a budget of a start, as one area for each cost."""

    __slots__ = (
        *("_drift", "_exits", "_grid", "_ground", "_layers", "_shut", "_stops"),
        *("_tried", "area", "areas", "budget", "first", "floor", "start"),
    )

    def __init__(
        self, costs: CostMap, start: int, budget: Number, first: Exits, barred: int, halting: int
    ) -> None:
        grid, offset = costs.grid, 0
        columns, pointy = grid.columns, grid.pointy
        if grid.size > SMALL_MAP:
            rows_away = min(int(budget // costs.cheapest) + 1, grid.rows)
            offset = max(0, start // columns - rows_away & -4) * columns
            window = (1 << start + (rows_away + 1) * columns - offset) - 1
            barred, halting = barred >> offset & window, halting >> offset & window
        is_usual = first is costs.ground.exits[start] and not costs.drift >> start & 1
        whole = costs.is_whole and (is_usual or are_whole(first))
        masks = costs.masks(offset, whole)
        ones, twos, threes, dearer, known, unusual, drift, lefts, rights, shifted, level = masks
        here = 1 << start - offset
        if is_usual:
            opening = known.get(here) or costs.ways_out(here, offset, whole)
        else:
            opening = ways_into(first, offset, whole)
        # What has been stepped into and is due 1, 2 and 3 points on. All else waits in `later`.
        in_one, in_two, in_three, others = opening
        later: dict[Number, int] = {}
        if others:
            later.update(others)
        stops = barred | halting
        special, last = stops | unusual, budget - costs.cheapest
        layers: dict[Number, int] = {}
        spent: Number = 0
        seen = here
        while True:
            if in_one or in_two or in_three:
                spent += 1
                front, in_one, in_two, in_three = in_one, in_two, in_three, 0
                if spent in later:
                    front |= later.pop(spent)
            elif later:
                spent = min(later)
                front = later.pop(spent)
            else:
                break
            if spent > budget:
                break
            front |= seen
            front, seen = front ^ seen, front
            layers[spent] = front
            if spent > last or not front:
                continue
            if met := front & special:
                front ^= met
                if met := met ^ met & stops:
                    ways = known.get(met) if known and not (drift and met & drift) else None
                    one, two, three, others = ways or costs.ways_out(met, offset, whole)
                    in_one, in_two, in_three = in_one | one, in_two | two, three
                    for cost, area in others:
                        later[spent + cost] = later.get(spent + cost, 0) | area
            left, right = (front & lefts) >> 1, (front & rights) << 1
            near = left | right
            if pointy:
                front |= right & shifted | left & level
                near |= front << columns | front >> columns
            else:
                near |= (front | near & level) << columns | (front | near & shifted) >> columns
            in_one |= near & ones
            if spent + 2 <= budget:
                in_two |= near & twos
                in_three = in_three | near & threes if in_three else near & threes
            for cost, area in dearer:
                if spent + cost <= budget and (entered := near & area):
                    later[spent + cost] = later.get(spent + cost, 0) | entered
        self.start, self.budget, self.first = start, budget, first
        self._grid, self._ground = grid, costs.ground
        self.floor = offset
        """No hex before this one is reached, and its own areas leave those hexes out."""
        self._layers = layers
        """They include the barred hexes that it ran into, and so does `_tried`."""
        self._tried = seen = seen ^ here
        self._shut, self._stops = seen & barred, seen & stops
        self._drift = drift and seen & drift
        self._exits: Any = costs.exits if self._drift else costs.ground.exits
        self.area = (seen ^ self._shut) << offset if offset else seen ^ self._shut
        self.areas = {budget: self.area}
        """The answers of `within` so far."""

    def within(self, budget: Number) -> int:
        """The hexes that a smaller budget reaches, for a flood that is settled."""
        area = self.areas.get(budget)
        if area is None:
            area = 0
            for spent, layer in self._layers.items():
                if spent <= budget:
                    area |= layer
            area = self.areas[budget] = area << self.floor
        return area

    def settle(self) -> bool:
        """If nothing was in its way, keep it with its ground, for any later map or position."""
        usual = self._ground.exits[self.start]
        if self._stops or self._drift or self.first != usual:
            return False
        self.first, self._ground.floods[self.start] = usual, self
        return True

    def bytes(self) -> int:
        """About how much memory it will come to hold."""
        layer, area = self._tried.bit_length() // 8, self.area.bit_length() // 8
        return 600 + len(self._layers) * (100 + layer + area // 4)

    def holds(self, costs: CostMap, first: Exits, barred: int, halting: int) -> bool:
        """Whether a flood from the same start with the same budget would come out as this did."""
        tried, offset = self._tried, self.floor
        shut = tried & barred >> offset
        if shut != self._shut or shut | tried & halting >> offset != self._stops:
            return False
        if first != self.first or costs.ground is not self._ground:
            return False
        return costs.exits is self._exits or not (self._drift or tried & costs.drift >> offset)

    def cost(self, hex: int) -> Number | None:
        """Of a hex in its area."""
        if hex >= self.floor:
            bit = 1 << hex - self.floor
            for spent, area in self._layers.items():
                if area & bit:
                    return spent
        return None

    def route(self, goal: int) -> FoundRoute:
        """As `Search.route`. Most are the first shortest path, so that is tried."""
        grid, exits = self._grid, self._exits
        around, origin, ways = grid.around, self.start, self.first
        path: list[Step] = []
        spent: Number = 0
        for direction in grid.course(origin, goal):
            hex = around[origin][direction]
            if hex is None:
                break
            cost = ways[hex]
            spent += cost
            path.append((origin, hex, cost))
            origin, ways = hex, exits[hex]
        else:
            is_cheapest = self._layers.get(spent, 0) >> goal - self.floor & 1
            if is_cheapest and not (self._stops and self._is_hindered(path)):
                return goal, spent, tuple(path), ()
        path = self._best_path(goal)
        return goal, sum(map(_cost_of, path)), tuple(path), ()

    def _is_hindered(self, path: list[Step]) -> bool:
        obstacles = self._stops << self.floor
        for origin, _, _ in path[1:]:  # noqa: SIM110 (a generator takes twice as long)
            if obstacles >> origin & 1:
                return True
        return False

    def _best_path(self, goal: int) -> list[Step]:
        """Go back from the goal along every cheapest path, one step at a time, to the start."""
        layers, offset, exits, first = self._layers, self.floor, self._exits, self.first
        passed, neighbours = self._tried ^ self._stops, self._grid.neighbours
        known = {} if self._drift else self._ground.ways_in
        costs: dict[int, Any] = {goal: self.cost(goal)}
        rounds = [costs]
        while True:
            earlier = {}
            for hex, spent in costs.items():
                if hex in first and first[hex] == spent:
                    break
                ways = known.get((hex, offset))
                if ways is None:
                    entries = {origin: exits[origin][hex] for origin in neighbours[hex]}
                    ways = known[hex, offset] = ways_into(entries, offset, False)[3]
                for cost, origins in ways:
                    if (before := spent - cost) in layers:
                        origins &= layers[before] & passed
                        while origins:
                            origin = origins.bit_length() - 1
                            origins ^= 1 << origin
                            earlier[origin + offset] = before
            else:
                rounds.append(costs := earlier)
                continue
            break
        path: list[Step] = []
        origin, onward, spent = self.start, first, 0
        for costs in reversed(rounds):
            for hex in onward:
                if hex in costs and costs[hex] == spent + onward[hex]:
                    break
            path.append((origin, hex, onward[hex]))
            origin, onward, spent = hex, exits[hex], costs[hex]
        return path


class Floods:
    """Floods kept for use again: those that met nothing, and the latest of the others."""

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
            passed = wide.within(budget - min(ground.cheapest, costs.cheapest))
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
