"""Where Tiled draws its hexes. A cell is (x, y) from 0; a point is x + y·j in pixels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

Cell = tuple[int, int]
_ROOT3 = math.sqrt(3)


@dataclass(frozen=True)
class Geometry:
    width: int
    height: int
    side: int
    pointy: bool
    even: bool
    """Whether Tiled's even columns (rows, if pointy) are the shifted ones. It counts from 0."""
    rounds_first: bool = False
    """Before 1.10.1, Tiled rounded an odd size down whichever way it ran."""

    @property
    def size(self) -> complex:
        """Of one tile. Tiled rounds it down until it can be halved around the hex's side."""
        sides = (0, self.side) if self.pointy else (self.side, 0)
        across, down = (0, 0) if self.rounds_first else sides
        return complex(
            self.width - (self.width - across) % 2, self.height - (self.height - down) % 2
        )

    @property
    def step(self) -> complex:
        """From one column to the next, and from one row to the next."""
        width, height = self.size.real, self.size.imag
        if self.pointy:
            return complex(width, (height + self.side) // 2)
        return complex((width + self.side) // 2, height)

    def shifted(self, line: int) -> bool:
        return (line % 2 == 0) == self.even

    def centre(self, cell: Cell) -> complex:
        x, y = cell
        half = self.shifted(y if self.pointy else x) / 2
        across, down = (x + half, y) if self.pointy else (x, y + half)
        return complex(across * self.step.real, down * self.step.imag) + self.size / 2

    def regular(self, point: complex) -> complex:
        """A point once the map is stretched until its hexes are regular, with sides of 1."""
        across, down = (_ROOT3, 1.5) if self.pointy else (1.5, _ROOT3)
        return complex(point.real / self.step.real * across, point.imag / self.step.imag * down)

    def gap(self, a: complex, b: complex) -> float:
        return abs(self.regular(a - b))

    def nearest(self, point: complex) -> list[Cell]:
        """The cells about a point, the nearest first."""
        x, y = math.floor(point.real / self.step.real), math.floor(point.imag / self.step.imag)
        cells = [(x + dx, y + dy) for dy in (-2, -1, 0, 1) for dx in (-2, -1, 0, 1)]
        return sorted(cells, key=lambda cell: self.gap(self.centre(cell), point))

    def sides_along(self, start: complex, end: complex) -> Iterator[tuple[Cell, Cell]]:
        """The hexsides from the corner nearest one point to that nearest another."""
        # A corner is the three hexes that meet in it; each hexside from it is two of them.
        here, there = ([self.centre(c) for c in self.nearest(p)[:3]] for p in (start, end))
        goal = sum(there) / 3
        way = self.regular(goal - sum(here) / 3)
        while (left := self.gap(sum(here) / 3, goal)) > 0.5:
            a, b, c = here
            steps = [[a, b, a + b - c], [b, c, b + c - a], [c, a, c + a - b]]
            nearer = [step for step in steps if self.gap(sum(step) / 3, goal) < left]
            drifts = [abs((self.regular(goal - sum(step) / 3) / way).imag) for step in nearer]
            here = nearer[drifts.index(min(drifts))]
            yield self.nearest(here[0])[0], self.nearest(here[1])[0]

    def cells_along(self, start: complex, end: complex) -> Iterator[Cell]:
        """A shortest way between the cells at two points, which keeps nearest to the line."""
        here, goal = self.nearest(start)[0], self.nearest(end)[0]
        way = self.regular(end - start)
        yield here
        while here != goal:
            left = self._steps(here, goal)
            around = self.nearest(self.centre(here))[1:7]
            nearer = [cell for cell in around if self._steps(cell, goal) < left]
            drifts = [abs((self.regular(self.centre(c) - start) / way).imag) for c in nearer]
            here = nearer[drifts.index(min(drifts))]
            yield here

    def _steps(self, a: Cell, b: Cell) -> int:
        """The distance in hexes."""
        gap = self.regular(self.centre(a) - self.centre(b))
        along, across = (gap.real, gap.imag) if self.pointy else (gap.imag, gap.real)
        lines = abs(across) / 1.5
        return round(max(lines, abs(along) / _ROOT3 + lines / 2))

    def inside(self, outline: Sequence[complex], xs: range, ys: range) -> Iterator[Cell]:
        """The cells of a block whose centres lie inside a polygon."""
        edges = list(pairwise([*outline, outline[0]]))
        top, bottom = min(p.imag for p in outline), max(p.imag for p in outline)
        for y in ys:
            for line in (xs,) if self.pointy else (xs[::2], xs[1::2]):
                first = self.centre((line[0], y)) if line else 0j
                level, step = first.imag, self.step.real * line.step
                if not line or not top <= level <= bottom:
                    continue
                cuts = sorted(
                    a.real + (b.real - a.real) * (level - a.imag) / (b.imag - a.imag)
                    for a, b in edges
                    if (a.imag <= level) != (b.imag <= level)
                )
                marks = [max(0, math.ceil((cut - first.real) / step)) for cut in cuts]
                for start, stop in zip(marks[::2], marks[1::2], strict=True):
                    yield from ((x, y) for x in line[start:stop])
