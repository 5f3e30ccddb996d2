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
    """The least cost of every hex within a budget of a start, as one area for each cost.

    It goes round the hexes where a piece `stops`. Whether those may be entered is left to its user.
    """

    __slots__ = (
        *(
            "_grid",
            "_ground",
            "_is_whole",
            "areas",
            "budget",
            "is_hindered",
            "drift",
            "exits",
            "first",
        ),
        *("floor", "layers", "start", "stops"),
    )

    def __init__(
        self, costs: CostMap, start: int, budget: Number, first: Exits, stops: int
    ) -> None:
        self.start, self.budget, self.first, self.stops = start, budget, first, stops
        grid, offset = costs.grid, 0
        columns, pointy = grid.columns, grid.pointy
        if grid.size > SMALL_MAP:
            rows_away = min(int(budget // costs.cheapest) + 1, grid.rows)
            offset = max(0, start // columns - rows_away & -4) * columns
            window = (1 << start + (rows_away + 1) * columns - offset) - 1
            stops = stops >> offset & window
        is_usual = first is costs.exits[start]
        whole = costs.is_whole and (is_usual or are_whole(first))
        masks = costs.masks(offset, whole)
        ones, twos, threes, dearer, known, unusual, drift, lefts, rights, shifted, level = masks
        here = 1 << start - offset
        spent: Number = 0
        seen, opening = here, known.get(here) if first is costs.ground.exits[start] else None
        if opening is None:
            if is_usual and drift & here and not unusual & here:  # it is spread like any other
                spent, seen, opening = -1, 0, (here, 0, 0, ())
            elif is_usual:
                opening = costs.ways_out(here, offset, whole)
            else:
                opening = ways_into(first, offset, whole)
        # What has been stepped into and is due 1, 2 and 3 points on. All else waits in `later`.
        in_one, in_two, in_three, others = opening
        later: dict[Number, int] = {}
        if others:
            later.update(others)
        if stops & here:
            stops ^= here
        special, last = stops | unusual, budget - costs.cheapest
        layers: dict[Number, int] = {0: 0}
        while True:
            if in_one or in_two or in_three:
                spent += 1
                front, in_one, in_two, in_three = in_one, in_two, in_three, 0
                if later and spent in later:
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
            layers[spent] = seen ^ here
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
            in_two |= near & twos
            in_three = in_three | near & threes if in_three else near & threes
            if dearer:
                for cost, area in dearer:
                    if spent + cost <= budget and (entered := near & area):
                        later[spent + cost] = later.get(spent + cost, 0) | entered
        self._grid, self._ground, self._is_whole = grid, costs.ground, whole
        self.is_hindered = bool(stops & seen)
        self.floor = offset
        """No hex before this one is reached, and its layers leave those hexes out."""
        self.layers = layers
        """By cost, the cheapest first: every hex that so much reaches, but for the start."""
        self.areas = {} if offset else layers
        """The same on the whole map: with a floor, only those that have been asked for."""
        self.drift = costs.drift and costs.drift & self.within(budget - costs.least)
        """The hexes that it stepped out of at other costs than its ground's."""
        self.exits: Any = costs.exits if self.drift else costs.ground.exits

    def within(self, budget: Number) -> int:
        """The hexes that a budget reaches, if that is no more than its own."""
        area = self.layers.get(budget)
        if area is None:
            area = 0
            for spent, layer in self.layers.items():
                if spent > budget:
                    break
                area = layer
        if self.floor:
            area = self.areas[budget] = area << self.floor
        return area

    def bytes(self) -> int:
        """About how much memory it holds."""
        widest = next(reversed(self.layers.values())).bit_length()
        return 500 + len(self.layers) * (80 + widest // 8 + (widest + self.floor) // 32)

    def holds(self, costs: CostMap, first: Exits, stops: int) -> bool:
        """Whether a flood from the same start with the same budget would come out as this did."""
        if first != self.first or costs.ground is not self._ground:
            return False
        changed = stops ^ self.stops
        if costs.exits is not self.exits:
            changed |= costs.drift | self.drift
        return not changed & self.within(self.budget - costs.least)

    def cost(self, hex: int) -> Number | None:
        """Of a hex that it reaches."""
        if hex >= self.floor:
            bit = 1 << hex - self.floor
            for spent, area in self.layers.items():
                if area & bit:
                    return spent
        return None

    def route(self, goal: int) -> FoundRoute:
        """As `Search.route`. Most are the first shortest path, so that is tried."""
        exits, origin, ways = self.exits, self.start, self.first
        around, stops = self._grid.around, self.stops if self.is_hindered else 0
        path: list[Step] = []
        spent: Number = 0
        for direction in self._grid.course(origin, goal):
            hex = around[origin][direction]
            if hex is None or (stops and path and stops >> origin & 1):
                break
            cost = ways[hex]
            spent += cost
            path.append((origin, hex, cost))
            origin, ways = hex, exits[hex]
        else:
            cheaper = self.layers.get(spent - 1) if self._is_whole else None
            if (
                self.cost(goal) == spent
                if cheaper is None
                else not cheaper >> goal - self.floor & 1
            ):
                return goal, spent, tuple(path), ()
        return self._best_route(goal)

    def _best_route(self, goal: int) -> FoundRoute:
        """Go back from the goal along every cheapest path, one step at a time, to the start."""
        layers, offset, exits, first = self.layers, self.floor, self.exits, self.first
        stops = self.stops >> offset if self.is_hindered else 0
        neighbours, known = self._grid.neighbours, self._ground.ways_in
        drifted = self.drift and self._grid.spread(self.drift)
        total: Any = self.cost(goal)
        costs, rounds = {goal: total}, []
        while True:
            rounds.append(costs)
            earlier = {}
            for hex, spent in costs.items():
                if hex in first and first[hex] == spent:
                    break
                if drifted and drifted >> hex & 1:
                    for origin in neighbours[hex]:
                        before = spent - exits[origin][hex]
                        if before in layers and origin >= offset:
                            bit = 1 << origin - offset
                            if layers[before] & bit and not stops & bit:
                                earlier[origin] = before
                    continue
                for cost, origins in known.get((hex, offset)) or self._ground.way_in(hex, offset):
                    if (before := spent - cost) in layers:
                        origins &= layers[before]
                        if stops:
                            origins ^= origins & stops
                        while origins:
                            origin = origins.bit_length() - 1
                            origins ^= 1 << origin
                            earlier[origin + offset] = before
            else:
                costs = earlier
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
        return goal, sum(map(_cost_of, path)), tuple(path), ()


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
        stops, ground = barred | halting, costs.ground
        is_usual, flood = first is ground.exits[start], ground.floods[start]
        is_known = flood is not None and budget <= flood.budget
        if not (is_usual and is_known) or (stops | costs.drift) & flood.within(
            budget - costs.least
        ):
            flood = self._latest.get((start, budget))
            if flood is None or not flood.holds(costs, first, stops):
                flood = Flood(costs, start, budget, first, stops)
                if is_usual and not (is_known or flood.is_hindered or flood.drift):
                    ground.floods[start], flood.stops = flood, 0
                    self._count(flood, ground)
                else:
                    if len(self._latest) > min(16 + costs.grid.size // _HEXES_A_FLOOD, 2_000):
                        self._latest.clear()
                    self._latest[start, budget] = flood
        area = flood.within(budget)
        shut = area & barred
        return flood, area ^ shut if shut else area

    def _count(self, flood: Flood, ground: Ground) -> None:
        """Forget them all when they have grown too large."""
        self._bytes += flood.bytes()
        if ground not in self._grounds:  # which this keeps alive
            self._bytes += min(500 * len(ground.exits), _KEPT_BYTES // 8)
            self._grounds.add(ground)
        if self._bytes > _KEPT_BYTES:
            for each in self._grounds:
                each.floods[:] = [None] * len(each.floods)
            self._grounds, self._bytes = set(), 0
