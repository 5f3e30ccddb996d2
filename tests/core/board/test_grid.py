import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melthoen.core.board.grid import Grid, area_of, area_of_near, hexes_of, nth_hex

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


@pytest.mark.parametrize("pointy", [False, True])
@pytest.mark.parametrize("shifted", ["even", "odd"])
def test_discs_and_courses_agree_with_distance(pointy, shifted):
    grid = Grid(13, 6, pointy=pointy, shifted=shifted, holes=area_of([8, 40]))
    for a in grid.hexes:
        away = {b: grid.distance(a, b) for b in grid.hexes}
        for radius in range(6):
            assert grid.within(a, radius) == area_of(b for b in away if away[b] <= radius)
        assert grid.spread(1 << a) == grid.within(a, 1)
        for b in grid.hexes:
            course, hex = grid.course(a, b), a
            assert (len(course), list(course)) == (away[b], sorted(course))
            for direction in course:
                hex = None if hex is None else grid.around[hex][direction]
            assert hex in (b, None)


@given(st.sets(st.integers(0, 3000), min_size=1, max_size=400))
def test_an_area_lists_and_indexes_its_hexes_in_order(hexes):
    area = area_of(hexes)
    assert area_of_near(list(hexes)) == area
    assert list(hexes_of(area)) == sorted(hexes) == [nth_hex(area, n) for n in range(len(hexes))]
