"""What the formulas of `language/whole_map.py` call."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.types import NEVER, Number

Partition = dict[Any, int]
"""The area where something has each of its values. None is empty, and together they are the map."""


def near(grid: Grid, area: int, radius: Number) -> int:
    """The hexes no farther than that from an area. An empty one is `never` away."""
    if radius == NEVER or (area and radius >= grid.rows + grid.columns):
        return grid.area
    found = 0
    while area and radius >= 0:
        hex = area.bit_length() - 1
        area ^= 1 << hex
        found |= grid.within(hex, int(radius))
    return found


def nearer(grid: Grid, area: int, radius: Number) -> int:
    return near(grid, area, grid.size + 1 if radius == NEVER else math.ceil(radius) - 1)


def passing(grid: Grid, area: int, test: Callable[[int], Any]) -> int:
    return area and area_of(filter(test, hexes_of(area & grid.area)))


def yes_and_no(grid: Grid, area: int) -> Partition:
    area &= grid.area
    if not area or area == grid.area:
        return {bool(area): grid.area}
    return {False: grid.area ^ area, True: area}


def tally(grid: Grid, areas: Iterable[int]) -> Partition:
    """By how many of the areas hold them, the hexes."""
    at_least = [grid.area, 0]
    for area in filter(None, areas):
        for count in range(len(at_least) - 1, 0, -1):
            at_least[count] |= at_least[count - 1] & area
        if at_least[-1]:
            at_least.append(0)
    exact = (at_least[count] ^ at_least[count + 1] for count in range(len(at_least) - 1))
    return {count: area for count, area in enumerate(exact) if area}
