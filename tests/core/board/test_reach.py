"""The tuned flood is held equal to networkx."""

import random
from fractions import Fraction

import networkx
from hypothesis import given, settings
from hypothesis import strategies as st

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.paths import Search
from melthoen.core.board.reach import CostMap, Flood
from melthoen.core.types import NEVER

COSTS = [1, 1, 1, 1, 2, 3, Fraction(1, 2), NEVER]


def world(dice, rows, columns):
    holes = area_of(hex for hex in range(1, rows * columns) if dice.random() < 0.05)
    pointy, shifted = dice.random() < 0.5, dice.choice(["even", "odd"])
    grid = Grid(rows, columns, pointy=pointy, shifted=shifted, holes=holes)
    entry = {hex: dice.choice(COSTS) for hex in grid.hexes}
    extra = {
        (a, b): dice.choice([1, 2, NEVER])
        for a in grid.hexes
        for b in grid.neighbours[a]
        if dice.random() < 0.06
    }
    return grid, entry, lambda a: {b: entry[b] + extra.get((a, b), 0) for b in grid.neighbours[a]}


@settings(max_examples=80)
@given(st.integers(), st.sampled_from([(1, 6), (6, 1), (5, 2), (7, 8), (12, 11), (60, 27)]))
def test_flood_finds_the_hexes_costs_and_paths_that_networkx_does(seed, size):
    dice = random.Random(seed)
    grid, entry, exits = world(dice, *size)
    costs = CostMap(grid).changed(grid.hexes, exits)
    for _ in range(4):
        altered = dice.choices(grid.hexes, k=3)
        entry |= {hex: dice.choice(COSTS) for hex in altered}
        costs = costs.changed({n for hex in altered for n in grid.neighbours[hex]}, exits)
        start, budget = dice.choice(grid.hexes), dice.choice([1, 2, Fraction(7, 2), 6, 9])
        crowd = dice.choice([0, 0.03, 0.1])
        barred, halting = (area_of(h for h in grid.hexes if dice.random() < crowd) for _ in "ab")
        first = {hex: cost + dice.choice([0, 0, 0, 1]) for hex, cost in exits(start).items()}

        def open_exits(hex, start=start, first=first, barred=barred, halting=halting):
            found = first if hex == start else {} if halting >> hex & 1 else exits(hex)
            return {to: cost for to, cost in found.items() if not barred >> to & 1}

        tuned = Flood(costs, start, budget, first, barred, halting)
        plain = Search(grid, start, budget, open_exits)
        assert tuned.area == plain.area
        assert tuned.holds(costs, first, barred, halting)
        for hex in hexes_of(plain.area):
            assert (tuned.cost(hex), tuned.steps(hex)) == (plain.cost(hex), plain.steps(hex))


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
        assert [hex for _, hex, _ in found.steps(goal)] == best[1:]
