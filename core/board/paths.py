"""Pathfinding with networkx. `flood.py` has a faster twin of `Search`, which tests hold equal."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.types import NEVER, Number

if TYPE_CHECKING:
    import networkx

Exits = Mapping[int, Number]
"""What it costs to step from a hex into each neighbour, clockwise. It may be `never`."""

Step = tuple[int, int, Number]
"""Where from, where to, and the cost."""


@lru_cache(maxsize=4)
def graph_of(grid: Grid) -> "networkx.Graph[int]":
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_nodes_from(grid.hexes)
    graph.add_edges_from((a, b) for a in grid.hexes for b in grid.neighbours[a] if a < b)
    return graph


def path_length(grid: Grid, start: int, goal: int, through: int) -> Number:
    """The fewest steps from a hex to an area, entering only the hexes of another."""
    import networkx

    if goal >> start & 1:
        return 0
    allowed, goals = {start, *hexes_of(through)}, set(hexes_of(goal))
    view = networkx.subgraph_view(graph_of(grid), filter_node=allowed.__contains__)
    for steps, layer in enumerate(networkx.bfs_layers(view, [start])):
        if not goals.isdisjoint(layer):
            return steps
    return NEVER


def _possible(exits: Exits) -> Exits:
    return {hex: cost for hex, cost in exits.items() if cost < NEVER}


def distance_field(
    grid: Grid, goals: Iterable[int], exits: Callable[[int], Exits]
) -> Mapping[int, Number]:
    """What it costs to get from each hex to the nearest goal."""
    import networkx

    costs = {hex: _possible(exits(hex)) for hex in grid.hexes}
    if not (sources := list(goals)):
        return {}

    def weight(hex: int, origin: int, _: Any) -> Any:
        return costs[origin].get(hex)

    return networkx.multi_source_dijkstra_path_length(graph_of(grid), sources, weight=weight)


def best_path(
    start: int, goal: int, costs: Mapping[int, Number], exits: Callable[[int], Exits]
) -> list[Step]:
    """Among the cheapest paths, the one with the fewest hexes and then the first by direction.

    `costs` gives the least cost of every hex that could be on it.
    """
    came: dict[int, Step] = {}
    layer: list[tuple[int, Number]] = [(start, 0)]
    while layer and goal not in came:
        layer, last = [], layer
        for origin, spent in last:
            for hex, cost in exits(origin).items():
                if hex in costs and hex not in came and costs[hex] == spent + cost:
                    came[hex] = origin, hex, cost
                    layer.append((hex, costs[hex]))
    steps = [came[goal]]
    while steps[-1][0] != start:
        steps.append(came[steps[-1][0]])
    return steps[::-1]


class Search:
    """The least cost of every hex within a budget of a start."""

    floor = 0
    """No hex before this one is reached."""

    def __init__(
        self, grid: Grid, start: int, budget: Number, exits: Callable[[int], Exits]
    ) -> None:
        import networkx

        known: dict[int, Exits] = {}

        def weight(origin: int, hex: int, _: Any) -> Any:
            if origin not in known:
                known[origin] = _possible(exits(origin))
            return known[origin].get(hex)

        self._costs: Mapping[int, Number] = networkx.single_source_dijkstra_path_length(
            graph_of(grid),
            start,
            cutoff=budget,  # type: ignore[arg-type]
            weight=weight,
        )
        self.start, self._known = start, known
        self.area = area_of(self._costs) & ~(1 << start)

    def cost(self, hex: int) -> Number | None:
        return self._costs.get(hex)

    def route(self, hex: int) -> tuple[int, Number, tuple[Step, ...], tuple[()]]:
        """A `Route` of the rules language: its end, cost and steps, and no `via`."""
        steps = best_path(self.start, hex, self._costs, self._known.__getitem__)
        return hex, self._costs[hex], tuple(steps), ()
