"""Where hexes lie in a picture."""

import cmath
import math

from melthoen.core.api import Grid
from melthoen.pictures.svg import Point, polygon

RADIUS = 40
"""From a hex's centre to a corner."""
APOTHEM = RADIUS * math.sqrt(3) / 2
"""From a hex's centre to the middle of a side."""
MARGIN = 40


class Layout:
    """Side `n` of a hex faces direction `n`, and runs clockwise from corner `n` to `n + 1`."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        first = -60 if grid.pointy else -90
        self.angles = [first + 60 * side for side in range(6)]
        self.normals = [heading(angle) for angle in self.angles]
        self.corners = [RADIUS * heading(angle - 30) for angle in self.angles]
        self.half = complex(APOTHEM, RADIUS) if grid.pointy else complex(RADIUS, APOTHEM)
        """Half a hex's width and height."""
        raw = {hex: RADIUS * complex(*grid.centre(hex)) for hex in grid.hexes}
        xs, ys = [p.real for p in raw.values()] or [0], [p.imag for p in raw.values()] or [0]
        lead = self.half + MARGIN * (1 + 1j)
        shift = lead - complex(min(xs), min(ys))
        self.centres = {hex: point + shift for hex, point in raw.items()}
        self.size = complex(max(xs), max(ys)) + shift + lead

    def hexagon(self, centre: Point = 0, inset: float = 0) -> str:
        scale = 1 - inset / APOTHEM
        return polygon(*(centre + corner * scale for corner in self.corners))

    def ends(self, hex: int, side: int) -> tuple[Point, Point]:
        centre = self.centres[hex]
        return centre + self.corners[side], centre + self.corners[(side + 1) % 6]


def heading(degrees: float) -> Point:
    return cmath.rect(1, math.radians(degrees))
