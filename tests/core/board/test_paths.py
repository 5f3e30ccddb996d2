"""The searches that networkx does, against plainer ways to the same answers."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.paths import distance_field, path_length, reachable
from melthoen.core.types import NEVER


def some_grid(chance):
    rows, columns = chance.randint(1, 7), chance.randint(2, 7)
    pointy, shifted = chance.random() < 0.5, chance.choice(["even", "odd"])
    holes = 1 << chance.randrange(rows * columns)
    return Grid(rows, columns, pointy=pointy, shifted=shifted, holes=holes)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.randoms(use_true_random=True))
def test_a_field_that_is_searched_bit_by_bit_is_the_whole_field(chance):
    grid, prices = some_grid(chance), [1, 1, 2, 3, 40, Fraction(1, 2), NEVER, NEVER]
    exits = {a: {b: chance.choice(prices) for b in grid.neighbours[a]} for a in grid.hexes}
    goals, asked = chance.choices(grid.hexes, k=2), chance.choice(grid.hexes)
    whole = distance_field(grid, goals, exits.get)
    field = CostMap(grid).changed(exits).distance_field(area_of(goals))
    assert field.distance(asked) == whole.get(asked)
    assert list(field) == [
        (distance, area_of(hex for hex in whole if whole[hex] == distance))
        for distance in sorted(set(whole.values()))
    ]


def test_a_piece_that_can_go_nowhere_has_only_the_goals_in_its_field():
    grid = Grid(3, 3)
    exits = {hex: dict.fromkeys(grid.neighbours[hex], NEVER) for hex in grid.hexes}
    field = CostMap(grid).changed(exits).distance_field(1)
    assert (field.distance(0), field.distance(4), list(field)) == (0, None, [(0, 1)])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.randoms(use_true_random=True))
def test_path_queries_agree_with_spreading_an_area_step_by_step(chance):
    grid = some_grid(chance)
    start, through = chance.choice(grid.hexes), chance.getrandbits(grid.size) & grid.area
    area, steps = 1 << start, 0
    while added := grid.spread(area) & through & ~area:
        area, steps = area | added, steps + 1
        assert {path_length(grid, start, 1 << hex, through) for hex in hexes_of(added)} == {steps}
    assert reachable(grid, 1 << start, through) == (area, steps)
    assert path_length(grid, start, grid.area ^ area, through) == NEVER
