"""The shapes of the areas that spells cover."""

from fractions import Fraction

from melthoen import Grid

# One step in each direction, in the axial coordinates of `Grid.axial`.
_FLAT = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
_POINTY = ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1))


def cone(grid: Grid, origin: int, towards: int, length: int | Fraction | float) -> list[int]:
    """One hex wide next to the origin, three at distances 2 and 3, five at 4 and 5, and so on."""
    reach = int(min(length, grid.rows + grid.columns))
    step_q, step_r = (_POINTY if grid.pointy else _FLAT)[towards]
    origin_q, origin_r = grid.axial[origin]
    found, near = [], grid.within(origin, max(reach, 0)) & ~(1 << origin)
    while near:
        hex = near.bit_length() - 1
        near ^= 1 << hex
        q, r = grid.axial[hex][0] - origin_q, grid.axial[hex][1] - origin_r
        # In cube coordinates a step has length² 2, and the cosine of 30 degrees has square 3/4.
        along = q * step_q + r * step_r + (q + r) * (step_q + step_r)
        if along > 0 and 2 * along**2 >= 3 * (q * q + r * r + (q + r) ** 2):
            found.append(hex)
    return found


def beam(grid: Grid, origin: int, target: int) -> list[int]:
    crossed = (hex for entry in grid.crossed(origin, target) for hex in entry)
    return [*(hex for hex in crossed if hex is not None), target]
