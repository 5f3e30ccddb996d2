"""The tuned flood is held equal to networkx."""

import random
from fractions import Fraction

import networkx
from hypothesis import given, settings
from hypothesis import strategies as st

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.flood import Floods
from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.paths import Search
from melthoen.core.types import NEVER

HALF = Fraction(1, 2)
WHOLE_COSTS = [1, 1, 1, 1, 2, 3, 5, NEVER]
COSTS = [*WHOLE_COSTS, HALF]


def world(dice, rows, columns, prices=COSTS):
    holes = area_of(hex for hex in range(1, rows * columns) if dice.random() < 0.05)
    pointy, shifted = dice.random() < 0.5, dice.choice(["even", "odd"])
    grid = Grid(rows, columns, pointy=pointy, shifted=shifted, holes=holes)
    entry = {hex: dice.choice(prices) for hex in grid.hexes}
    extra = {
        (a, b): dice.choice([1, 2, NEVER])
        for a in grid.hexes
        for b in grid.neighbours[a]
        if dice.random() < 0.06
    }
    return grid, entry, lambda a: {b: entry[b] + extra.get((a, b), 0) for b in grid.neighbours[a]}


@settings(max_examples=120)
@given(
    st.integers(),
    st.sampled_from([(1, 6), (6, 1), (5, 2), (7, 8), (12, 11), (60, 27)]),
    st.sampled_from([COSTS, WHOLE_COSTS]),
)
def test_floods_find_the_hexes_costs_and_paths_that_networkx_does(seed, size, prices):
    """A few starts come again and again as the map changes, so kept floods are tried too."""
    dice, floods = random.Random(seed), Floods()
    grid, entry, exits = world(dice, *size, prices)
    costs = CostMap(grid).changed({hex: exits(hex) for hex in grid.hexes})
    starts = dice.choices(grid.hexes, k=2)
    for _ in range(12):
        altered = dice.choices(grid.hexes, k=dice.choice([0, 0, 1, 3]))
        entry |= {hex: dice.choice(dice.choice([prices] * 5 + [COSTS])) for hex in altered}
        costs = costs.changed({n: exits(n) for hex in altered for n in grid.neighbours[hex]})
        start, budget = dice.choice(starts), dice.choice([1, 2, 3, Fraction(7, 2), 6, 6, 9])
        barred, halting = (
            area_of(h for h in grid.hexes if dice.random() < crowd)
            for crowd in dice.choices([0, 0, 0, 0.03, 0.1], k=2)
        )
        first = costs.exits[start]
        if dice.random() < 0.2:
            first = {hex: dice.choice([cost, cost + 1, HALF]) for hex, cost in first.items()}

        def open_exits(hex, start=start, first=first, barred=barred, halting=halting):
            found = first if hex == start else {} if halting >> hex & 1 else exits(hex)
            return {to: cost for to, cost in found.items() if not barred >> to & 1}

        tuned, area = floods.reach(costs, start, budget, first, barred, halting)
        plain = Search(grid, start, budget, open_exits)
        assert area == plain.area
        for hex in hexes_of(area):
            assert (tuned.cost(hex), tuned.route(hex)) == (plain.cost(hex), plain.route(hex))


def test_a_flood_over_open_ground_serves_smaller_budgets_and_other_maps():
    grid, floods = Grid(9, 9), Floods()
    costs = CostMap(grid).changed({a: dict.fromkeys(grid.neighbours[a], 1) for a in grid.hexes})
    wide, _ = floods.reach(costs, 40, 4, costs.exits[40], 0, 0)
    altered = costs.changed({0: dict.fromkeys(grid.neighbours[0], 2)})
    rim = 1 << 42
    found = floods.reach(altered, 40, 2, altered.exits[40], rim, 0)
    assert found == (wide, grid.within(40, 2) ^ 1 << 40 ^ rim)
    assert floods.reach(altered, 40, 3, altered.exits[40], rim, 0)[0] is not wide


@given(st.integers())
def test_among_cheapest_paths_the_shortest_and_then_the_first_by_direction_is_taken(seed):
    grid, _, exits = world(random.Random(seed), 5, 5)
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(
        (a, b, cost) for a in grid.hexes for b, cost in exits(a).items() if cost < NEVER
    )
    found = Search(grid, 0, 20, exits)
    for goal in hexes_of(found.area):
        best = min(
            networkx.all_shortest_paths(graph, 0, goal, weight="weight"),
            key=lambda path: (len(path), list(map(grid.direction, path, path[1:]))),
        )
        assert [hex for _, hex, _ in found.route(goal)[2]] == best[1:]
