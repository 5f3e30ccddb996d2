"""Every search for a path, done by networkx. Only `flood.py` has a search of its own."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.types import NEVER, Number

if TYPE_CHECKING:
    import networkx

Exits = Mapping[int, Number]
"""What it costs to step from a hex into each neighbour, clockwise. It may be `never`."""

Step = tuple[int, int, Number]
"""A `Step` of the rules language: where from, where to, and the cost."""

FoundRoute = tuple[int, Number, tuple[Step, ...], tuple[int, ...]]
"""A `Route` of the rules language: its end, its cost, its steps and its `via`."""

Allows = Callable[[int, int], bool]
"""Whether a path may step from one hex into the next."""

_ANY_COST = sys.float_info.max
"""A cut-off that only `never` is above."""


@lru_cache(maxsize=4)
def graph_of(grid: Grid) -> "networkx.Graph[int]":
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_nodes_from(grid.hexes)
    graph.add_edges_from((a, b) for a in grid.hexes for b in grid.neighbours[a] if a < b)
    return graph


def _least_costs(
    grid: Grid, starts: Sequence[int], weight: Callable[..., Any], most: Any = _ANY_COST
) -> Mapping[int, Number]:
    """By hex, the cheapest first. `weight` is given the two hexes of a step, and may give None."""
    import networkx

    if not starts:
        return {}
    return networkx.multi_source_dijkstra_path_length(graph_of(grid), starts, most, weight)


def path_length(
    grid: Grid,
    start: int,
    goal: int,
    through: int,
    allows: Allows | None = None,
    most: Number = NEVER,
) -> Number:
    """The fewest steps from a hex to an area, entering only the hexes of another."""
    import networkx

    def onward(origin: int) -> Iterator[int]:
        open = (hex for hex in grid.neighbours[origin] if through >> hex & 1 and hex not in steps)
        return (hex for hex in open if allows is None or allows(origin, hex))

    steps = {start: 0}
    if goal >> start & 1:
        return 0
    for origin, hex in networkx.generic_bfs_edges(graph_of(grid), start, onward):
        steps[hex] = steps[origin] + 1
        if steps[hex] > most:
            break
        if goal >> hex & 1:
            return steps[hex]
    return NEVER


def reachable_by(
    grid: Grid, area: int, through: int, allows: Allows | None, most: Number = NEVER
) -> tuple[int, Number]:
    """All that an area leads to through another, and how many steps the farthest hex takes."""
    open = set(hexes_of(through))

    def weight(origin: int, hex: int, _: Any) -> int | None:
        return 1 if hex in open and (allows is None or allows(origin, hex)) else None

    steps = _least_costs(grid, hexes_of(area), weight, min(most, _ANY_COST))
    return area_of(steps), max(steps.values(), default=0)


@lru_cache(maxsize=256)
def reachable(grid: Grid, area: int, through: int, most: Number = NEVER) -> tuple[int, Number]:
    return reachable_by(grid, area, through, None, most)


def distance_field(
    grid: Grid, goals: Iterable[int], exits: Callable[[int], Exits]
) -> Mapping[int, Number]:
    """What it costs to get from each hex to the nearest goal."""
    costs = {hex: exits(hex) for hex in grid.hexes}
    return _least_costs(grid, list(goals), lambda hex, origin, _: costs[origin].get(hex))


class DistanceField:
    """`distance_field` as one area for each distance, searched only as far as it is read.

    Going through it gives each distance with its area, the nearest first. The search goes `stride`
    further each time that it must go on.
    """

    def __init__(self, grid: Grid, goals: int, exits: Sequence[Exits], stride: Number) -> None:
        self._grid, self._exits, self._stride = grid, exits, stride
        self._layers: list[tuple[Number, int]] = [(0, goals)] if goals else []
        self._unknown = grid.area ^ goals
        self._searched: Any = 0

    def __iter__(self) -> Iterator[tuple[Number, int]]:
        at = 0
        while at < len(self._layers) or self._search_on():
            yield self._layers[at]
            at += 1

    def whole(self) -> list[tuple[Number, int]]:
        """Every layer, in one search."""
        if self._searched != _ANY_COST:
            self._search(_ANY_COST)
        return self._layers

    def distance(self, hex: int) -> Number | None:
        """None if no goal can be reached from there."""
        bit = 1 << hex
        while self._unknown & bit:
            if not self._search_on():
                return None
        return next(distance for distance, area in self._layers if area & bit)

    def _search_on(self) -> bool:
        """Add some layers, unless there are no more. After an empty stride, all the rest are."""
        if self._searched == _ANY_COST:
            return False
        stride = max(self._stride, self._searched // 2)
        return self._search(min(self._searched + stride, _ANY_COST)) or self._search(_ANY_COST)

    def _search(self, most: Number) -> bool:
        """Start from the rim of what is known. A step out of it carries the rim's own distance."""
        grid, exits, unknown = self._grid, self._exits, self._unknown
        near = grid.spread(unknown)
        rim = {hex: far for far, area in self._layers for hex in hexes_of(area & near)}

        def weight(hex: int, origin: int, _: Any) -> Number | None:
            if hex not in rim:
                return exits[origin][hex]
            return exits[origin][hex] + rim[hex] if unknown >> origin & 1 else None

        layers: dict[Number, int] = {}
        for hex, distance in _least_costs(grid, list(rim), weight, most).items():
            if distance:
                layers[distance] = layers.get(distance, 0) | 1 << hex
        self._layers += layers.items()
        self._unknown ^= sum(layers.values())
        self._searched = most
        return bool(layers)


class Search:
    """The least cost of every hex within a budget of a start, and the best route to each."""

    floor = 0
    """No hex before this one is reached."""

    def __init__(
        self, grid: Grid, start: int, budget: Number, exits: Callable[[int], Exits]
    ) -> None:
        known: dict[int, Exits] = {}

        def weight(origin: int, hex: int, _: Any) -> Number | None:
            if origin not in known:
                known[origin] = exits(origin)
            return known[origin].get(hex)

        self._costs = _least_costs(grid, [start], weight, budget)
        self.start, self._grid, self._exits = start, grid, known
        self.area = area_of(self._costs) & ~(1 << start)

    def cost(self, hex: int) -> Number | None:
        return self._costs.get(hex)

    @cached_property
    def _origins(self) -> dict[int, int]:
        """The hex before each on its best route: a breadth-first tree of the cheapest paths."""
        import networkx

        def onward(origin: int) -> Iterator[int]:
            spent, exits = self._costs[origin], self._exits.get(origin, {})
            return (hex for hex in exits if self._costs.get(hex) == spent + exits[hex])

        edges = networkx.generic_bfs_edges(graph_of(self._grid), self.start, onward)
        return {hex: origin for origin, hex in edges}

    def route(self, goal: int) -> FoundRoute:
        """Of the cheapest paths, the one with the fewest hexes and then the first by direction."""
        steps, hex = [], goal
        while hex != self.start:
            origin = self._origins[hex]
            steps.append((origin, hex, self._exits[origin][hex]))
            hex = origin
        return goal, self._costs[goal], tuple(reversed(steps)), ()
