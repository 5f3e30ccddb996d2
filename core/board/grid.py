"""Hex geometry: neighbours, distances, lines and labels. A hex is `row * columns + column`."""

import math
import re
import string
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from melthoen.core.translation.language import tr

FLAT_DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
POINTY_DIRECTIONS = ("NE", "E", "SE", "SW", "W", "NW")
_FLAT_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
_POINTY_STEPS = ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1))
_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")
_WIDE = 1_000
"""The bits from which it pays to shift the empty start of an area away."""
_KEPT_COURSES = 2_000
_BITS_OF_BYTE = [tuple(bit for bit in range(8) if byte >> bit & 1) for byte in range(256)]


def hexes_of(area: int) -> tuple[int, ...]:
    """The hexes of an area, by row and then column."""
    found = []
    if area.bit_count() > 200:
        for at, byte in enumerate(area.to_bytes((area.bit_length() + 7) // 8, "little")):
            found += [at * 8 + bit for bit in _BITS_OF_BYTE[byte]]
        return tuple(found)
    lowest = (area & -area).bit_length() - 1 if area.bit_length() > _WIDE else 0
    area >>= lowest
    while area:
        top = area.bit_length() - 1
        found.append(lowest + top)
        area ^= 1 << top
    return tuple(reversed(found))


def nth_hex(area: int, index: int) -> int:
    """The hex at a place in an area, counting from 0, without listing the others."""
    lowest = (area & -area).bit_length() - 1
    area >>= lowest
    digits = bin(area).replace("1", "0", area.bit_count() - 1 - index)
    return lowest + len(digits) - 1 - digits.index("1")


def area_of(hexes: Iterable[int]) -> int:
    area = 0
    for hex in hexes:
        area |= 1 << hex
    return area


def area_of_near(hexes: Sequence[int]) -> int:
    """`area_of`, but faster for hexes that lie close together on a large map."""
    area, lowest = 0, min(hexes) if hexes else 0
    for hex in hexes:
        area |= 1 << hex - lowest
    return area << lowest


def tidy_label(text: str) -> str:
    """A label as typed, without its spaces, letter case or choice of dash."""
    return "".join(text.translate(_DASHES).split()).casefold()


def label_pattern_fault(pattern: str) -> str:
    """Why a label pattern cannot be used, or "" if it can."""
    advice = 'write it like "A{row}-B{column}" or "{column:02}{row:02}"'
    try:
        parts = [part for part in string.Formatter().parse(pattern) if part[1] is not None]
    except ValueError:
        return advice
    if sorted(str(part[1]) for part in parts) != ["column", "row"] or len(pattern) > 60:
        return advice
    if any(part[3] or not re.fullmatch(r"(0[1-4])?", part[2] or "") for part in parts):
        return advice
    return "a label holds no space, comma or #" if re.search(r"[\s,#]", pattern) else ""


class Grid:
    """A rectangle of hexes, less any `holes`.

    With flat tops, the `shifted` ("even" or "odd", counting from 1) columns sit half a hex
    lower. With pointy tops, the shifted rows sit half a hex to the right.
    """

    def __init__(
        self,
        rows: int,
        columns: int,
        *,
        pointy: bool = False,
        shifted: str = "even",
        labels: str = "{column:02}{row:02}",
        holes: int = 0,
    ) -> None:
        self.rows, self.columns, self.size = rows, columns, rows * columns
        self.pointy, self.shifted, self.labels = pointy, shifted, labels
        self.directions = POINTY_DIRECTIONS if pointy else FLAT_DIRECTIONS
        self.area = ((1 << self.size) - 1) & ~holes
        self.hexes = hexes_of(self.area)
        self.weight = 1 + self.size // 500
        """How much work an operation on one of its areas is. It is 1 on a small map."""
        self.axial = [self._axial(*divmod(hex, columns)) for hex in range(self.size)]
        self._at = {self.axial[hex]: hex for hex in self.hexes}
        self._within: dict[tuple[int, int], int] = {}
        self._edges: dict[str, int] = {}
        self._codes = [q * 4 * (rows + columns) + r for q, r in self.axial]
        """Two pairs of hexes lie alike if their codes differ by as much."""
        self._courses: dict[int, tuple[int, ...]] = {}

    def _axial(self, row: int, column: int) -> tuple[int, int]:
        odd = self.shifted == "odd"
        if self.pointy:
            return column - (row + odd) // 2, row
        return column, row - (column + odd) // 2

    @cached_property
    def around(self) -> list[tuple[int | None, ...]]:
        """For each hex, its neighbour in each direction, or None off the map."""
        at, steps = self._at.get, _POINTY_STEPS if self.pointy else _FLAT_STEPS
        return [tuple(at((q + dq, r + dr)) for dq, dr in steps) for q, r in self.axial]

    @cached_property
    def neighbours(self) -> list[tuple[int, ...]]:
        """For each hex, the neighbours that it has, clockwise."""
        return [tuple(hex for hex in six if hex is not None) for six in self.around]

    def distance(self, a: int, b: int) -> int:
        q, r = self.axial[a]
        other_q, other_r = self.axial[b]
        if q < other_q:
            q, r = other_q - q, other_r - r
        else:
            q, r = q - other_q, r - other_r
        return q + r if r >= 0 else q if q + r > 0 else -r

    def within(self, centre: int, radius: int) -> int:
        """The area no farther than `radius` from a hex."""
        area = self._within.get((centre, radius))
        if area is None:
            if len(self._within) * self.size > 100_000_000:
                self._within.clear()
            area = self._within[centre, radius] = self._disc(centre, radius) & self.area
        return area

    def _disc(self, centre: int, radius: int) -> int:
        """With any holes. Each row is one run of hexes, so only the ends of the runs are sought."""
        area, (row, column) = 0, divmod(centre, self.columns)
        for other in range(max(0, row - radius), min(self.rows, row + radius + 1)):
            first = other * self.columns
            left, right = max(0, column - radius), min(self.columns - 1, column + radius)
            while self.distance(centre, first + left) > radius:
                left += 1
            while self.distance(centre, first + right) > radius:
                right -= 1
            area |= (2 << right - left) - 1 << first + left
        return area

    def spread(self, area: int) -> int:
        """An area and the hexes next to it."""
        lefts, rights, shifted, level = self.shape
        given, area = area, area & self.area
        left, right, columns = (area & lefts) >> 1, (area & rights) << 1, self.columns
        near = left | right
        if self.pointy:
            below = above = area | right & shifted | left & level
        else:
            below, above = area | near & level, area | near & shifted
        return given | (near | below << columns | above >> columns) & self.area

    @cached_property
    def shape(self) -> tuple[int, int, int, int]:
        """All but the first column, all but the last, the shifted hexes, and the others."""
        hexes, columns = range(self.size), self.columns
        lines = (hex // columns if self.pointy else hex % columns for hex in hexes)
        shifted = area_of(h for h, line in enumerate(lines) if line % 2 == (self.shifted == "even"))
        return (
            area_of(hex for hex in hexes if hex % columns),
            area_of(hex for hex in hexes if (hex + 1) % columns),
            shifted,
            (1 << self.size) - 1 ^ shifted,
        )

    def direction(self, a: int, b: int) -> int:
        """The direction that points most nearly from one hex to another; the first of equals."""
        (q, r), (to_q, to_r) = self.axial[a], self.axial[b]
        return _direction(to_q - q, to_r - r, self.pointy)

    def course(self, a: int, b: int) -> tuple[int, ...]:
        """The directions of the steps of a shortest path, in order. There are at most two."""
        offset = self._codes[b] - self._codes[a]
        found = self._courses.get(offset)
        if found is None:
            (q, r), (to_q, to_r) = self.axial[a], self.axial[b]
            if len(self._courses) > _KEPT_COURSES:
                self._courses.clear()
            found = self._courses[offset] = _course(to_q - q, to_r - r, self.pointy)
        return found

    def ray(self, start: int, direction: int, length: int) -> tuple[int, ...]:
        """Up to `length` hexes in a straight row, not counting the start."""
        found: list[int] = []
        hex = self.around[start][direction]
        while hex is not None and len(found) < length:
            found.append(hex)
            hex = self.around[hex][direction]
        return tuple(found)

    def crossed(self, a: int, b: int) -> list[tuple[int | None, ...]]:
        """What the straight line between two centres passes on its way.

        Each entry is one hex whose inside it crosses, or the two hexes between which it runs
        along a hexside. A touched corner is no entry, and a hex off the map is None.
        """
        (q, r), (to_q, to_r) = self.axial[a], self.axial[b]
        at, offsets = self._at.get, _crossed_offsets(to_q - q, to_r - r)
        return [tuple(at((q + dq, r + dr)) for dq, dr in entry) for entry in offsets]

    def edge(self, name: str) -> int:
        """The area along the "north", "east", "south" or "west" edge."""
        if name not in self._edges:
            self._edges[name] = self._edge(name)
        return self._edges[name]

    def _edge(self, name: str) -> int:
        found = []
        size, columns = self.size, self.columns
        across = name in ("north", "south")
        for line in range(columns if across else self.rows):
            run = range(line, size, columns) if across else range(line * columns, size)[:columns]
            ordered = run if name in ("north", "west") else reversed(run)
            found.append(next((hex for hex in ordered if self.axial[hex] in self._at), None))
        return area_of(hex for hex in found if hex is not None)

    def centre(self, hex: int) -> tuple[float, float]:
        """The centre in a picture whose hexes have sides of 1, with y running down."""
        q, r = self.axial[hex]
        lead = math.sqrt(3) / 2 * (self.shifted == "odd")
        if self.pointy:
            return math.sqrt(3) * (q + r / 2) + lead, 1.5 * r
        return 1.5 * q, math.sqrt(3) * (r + q / 2) + lead

    def label(self, hex: int) -> str:
        row, column = divmod(hex, self.columns)
        return self.labels.format(row=row + 1, column=column + 1)

    @cached_property
    def _by_label(self) -> dict[str, int]:
        return {tidy_label(self.label(hex)): hex for hex in self.hexes}

    @property
    def has_unique_labels(self) -> bool:
        return len(self._by_label) == len(self.hexes)

    def find(self, label: str) -> int | None:
        """The hex with this label, however it is spaced, dashed or capitalised."""
        return self._by_label.get(tidy_label(label))

    def extent(self) -> str:
        """A hint for a label that is not on the map."""
        if not self.hexes:
            return "no map is loaded"
        first, last = self.label(self.hexes[0]), self.label(self.hexes[-1])
        return tr("the map runs from {first} to {last}", first=first, last=last)


@lru_cache(maxsize=5_000)
def _direction(q: int, r: int, pointy: bool) -> int:
    steps = _POINTY_STEPS if pointy else _FLAT_STEPS
    along = [q * dq + r * dr + (q + r) * (dq + dr) for dq, dr in steps]
    return along.index(max(along))


def _course(q: int, r: int, pointy: bool) -> tuple[int, ...]:
    steps = _POINTY_STEPS if pointy else _FLAT_STEPS
    for one, other in pairwise([*range(6), 0]):
        (dq, dr), (other_dq, other_dr) = steps[one], steps[other]
        ones, others = q * other_dr - r * other_dq, r * dq - q * dr
        if ones >= 0 and others >= 0:
            return tuple(sorted([one] * ones + [other] * others))
    raise AssertionError


@lru_cache(maxsize=5_000)
def _crossed_offsets(q: int, r: int) -> tuple[tuple[tuple[int, int], ...], ...]:
    """Cut the line wherever it can meet a hexside, and see which centres each piece is nearest.

    Hexsides lie where a difference of two cube coordinates is whole, so this is exact.
    """
    rates = [abs(rate) for rate in (q - r, q + 2 * r, 2 * q + r) if rate]
    if not rates:
        return ()
    whole = 2 * math.lcm(*rates)
    cuts = sorted({whole // rate * step for rate in rates for step in range(rate + 1)})
    found: dict[tuple[tuple[int, int], ...], None] = {}
    for start, end in pairwise(cuts):
        x, y = q * (start + end) // 2, r * (start + end) // 2
        near = [(x // whole + dq, y // whole + dr) for dq in (0, 1) for dr in (0, 1)]
        gaps = [(x - a * whole, y - b * whole) for a, b in near]
        squares = [a * a + a * b + b * b for a, b in gaps]
        found[tuple(h for h, s in zip(near, squares, strict=True) if s == min(squares))] = None
    return tuple(entry for entry in found if entry not in (((0, 0),), ((q, r),)))
