import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melthoen.core.board.grid import Grid, area_of, hexes_of, nth_hex

GRIDS = [
    Grid(9, 9, pointy=pointy, shifted=shifted)
    for pointy in (False, True)
    for shifted in ("even", "odd")
]


def test_even_columns_sit_lower_and_neighbours_run_clockwise_from_north():
    grid = Grid(5, 5, labels="A{row}-B{column}")

    def around(label):
        return [grid.label(hex) for hex in grid.neighbours[grid.find(label)]]

    assert around("A3-B2") == ["A2-B2", "A3-B3", "A4-B3", "A4-B2", "A4-B1", "A3-B1"]
    assert around("A3-B3") == ["A2-B3", "A2-B4", "A3-B4", "A4-B3", "A3-B2", "A2-B2"]


@pytest.mark.parametrize("grid", GRIDS)
def test_neighbours_are_the_hexes_whose_centres_are_one_width_away(grid):
    for a in grid.hexes:
        near = {b for b in grid.hexes if 0 < math.dist(grid.centre(a), grid.centre(b)) < 1.8}
        assert set(grid.neighbours[a]) == near == set(hexes_of(grid.within(a, 1))) - {a}


@pytest.mark.parametrize("grid", GRIDS)
def test_a_line_crosses_the_hexes_that_points_along_it_fall_in(grid):
    (x, y), centres = grid.centre(40), {hex: grid.centre(hex) for hex in grid.hexes}
    for target in hexes_of(grid.within(40, 4)):
        seen, (dx, dy) = set(), (centres[target][0] - x, centres[target][1] - y)
        for step in range(211):
            point = x + dx * (step + 0.37) / 211, y + dy * (step + 0.37) / 211
            gaps = {hex: math.dist(point, centre) for hex, centre in centres.items()}
            least = min(gaps.values())
            seen.add(frozenset(hex for hex in gaps if gaps[hex] < least + 1e-9))
        crossed = {frozenset(entry) - {None} for entry in grid.crossed(40, target)}
        assert crossed == seen - {frozenset([40]), frozenset([target])}


@given(st.sets(st.integers(0, 3000), min_size=1, max_size=400))
def test_an_area_lists_and_indexes_its_hexes_in_order(hexes):
    area = area_of(hexes)
    assert list(hexes_of(area)) == sorted(hexes) == [nth_hex(area, n) for n in range(len(hexes))]
