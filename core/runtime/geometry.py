"""The built-in functions that need only the grid."""

from typing import Any

from melthoen.core.board import paths
from melthoen.core.board.grid import Grid, hexes_of
from melthoen.core.packs.content import Record
from melthoen.core.runtime.operations import spend, whole
from melthoen.core.runtime.slots import World
from melthoen.core.types import NEVER, Number


def turned(direction: int, steps: Number) -> int:
    return (direction + whole(steps)) % 6


def angle(a: int, b: int) -> int:
    return min((a - b) % 6, (b - a) % 6)


class Geometry:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._weight = 1 + grid.size // 500
        self._edges: dict[str, int] = {}
        self._lines: dict[tuple[int, int], tuple[Any, ...]] = {}
        self._listed: dict[int, tuple[int, ...]] = {}

    def hexes_in(self, area: int) -> tuple[int, ...]:
        found = self._listed.get(area)
        if found is None:
            if len(self._listed) * self._weight > 4000:
                self._listed.clear()
            found = self._listed[area] = hexes_of(area)
        return found

    def within(self, world: World, centre: int, radius: Number) -> int:
        grid = self.grid
        if radius < 0:
            return 0
        if radius >= grid.rows + grid.columns:
            return grid.area
        spend(world, int(radius) * self._weight)
        return grid.within(centre, int(radius))

    def ring(self, world: World, centre: int, radius: Number) -> int:
        return self.within(world, centre, radius) & ~self.within(world, centre, radius - 1)

    def around(self, world: World, area: int, radius: Number) -> int:
        """An area and all that is within a distance of it."""
        if radius < 0:
            return 0
        for _ in range(whole(radius)):
            spend(world, 10 * self._weight)
            area, before = self.grid.spread(area), area
            if area == before:
                break
        return area

    def reachable(self, world: World, area: int, through: int) -> int:
        found, steps = paths.reachable(self.grid, area, through)
        spend(world, 10 * self._weight * (int(steps) + 1))
        return found

    def distance_to_area(self, world: World, hex: int, area: int) -> Number:
        if not area:
            return NEVER
        for radius in range(4):
            if area & self.grid.within(hex, radius):
                return radius
        hexes, distance = self.hexes_in(area), self.grid.distance
        spend(world, 5 * len(hexes))
        return min([distance(hex, other) for other in hexes])

    def border_hexes(self, border: Record) -> int:
        if border.id not in self._edges:
            self._edges[border.id] = self.grid.edge(border.id)
        return self._edges[border.id]

    def distance_to_border(self, hex: int, border: Record) -> int:
        row, column = divmod(hex, self.grid.columns)
        south, east = self.grid.rows - 1 - row, self.grid.columns - 1 - column
        return {"north": row, "south": south, "east": east}.get(border.id, column)

    def in_line(self, a: int, b: int) -> bool:
        (q, r), (other_q, other_r) = self.grid.axial[a], self.grid.axial[b]
        return q == other_q or r == other_r or q + r == other_q + other_r

    def ray(self, start: int, direction: int, length: Number) -> tuple[int, ...]:
        return self.grid.ray(start, direction, whole(length))

    def line(self, a: int, b: int) -> tuple[tuple[int, ...], ...]:
        """What lies between two hexes. A crossing that is partly off the map is left out."""
        found = self._lines.get((a, b))
        if found is None:
            found = tuple([entry for entry in self.grid.crossed(a, b) if None not in entry])
            if len(found) < 20:
                if len(self._lines) > 5_000:
                    self._lines.clear()
                self._lines[a, b] = found
        return found

    def path_length(self, world: World, start: int, goal: int, through: int) -> Number:
        spend(world, 20 * through.bit_count())
        return paths.path_length(self.grid, start, goal, through)
