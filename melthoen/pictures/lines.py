"""What runs from hex to hex: linked terrain through their middles, and hexsides between them."""

import cmath
import math
import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise

from melthoen.core.api import Position
from melthoen.core.packs.content import Record
from melthoen.pictures.colours import darker, lighter
from melthoen.pictures.layout import APOTHEM, Layout
from melthoen.pictures.looks import Look, Looks
from melthoen.pictures.svg import Point, circle, group, path, xy

CROSSINGS = ("bridge", "ford", "gate")
HEXSIDE_SHAPES = (
    "line",
    "dashes",
    "stream",
    "river",
    "wall",
    "hedge",
    "fence",
    "slope",
    *CROSSINGS,
)
_CROSSBARS = {"wall": (6, "1 7"), "fence": (8, "1.6 6.4"), "slope": (9, "1 3")}


def chains(links: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    """Links joined into runs, each from one end or fork to the next, or all the way round."""
    left: dict[int, list[int]] = {}
    for a, b in links:
        left.setdefault(a, []).append(b)
        left.setdefault(b, []).append(a)
    stops = {node for node, others in left.items() if len(others) != 2}
    for start in sorted(left, key=lambda node: (node not in stops, node)):
        while left[start]:
            run = [start]
            while left[run[-1]] and (len(run) == 1 or run[-1] not in stops):
                step = left[run[-1]].pop()
                left[step].remove(run[-1])
                run.append(step)
            yield run


def joined(sides: Iterable[tuple[Point, Point]]) -> Iterator[list[Point]]:
    """Hexsides, each a pair of corners, joined into runs. Corners in one pixel are the same."""
    numbers: dict[tuple[int, int], int] = {}
    corners: dict[int, Point] = {}

    def number(corner: Point) -> int:
        key = round(corner.real + 0.0137), round(corner.imag + 0.0137)  # none is then on a half
        corners[numbers.setdefault(key, len(numbers))] = corner
        return numbers[key]

    for run in chains([(number(a), number(b)) for a, b in sides]):
        yield [corners[node] for node in run]


def tracks(looks: Looks, layout: Layout, snapshot: Position) -> str:
    """Every linked terrain, with water underneath the rest."""
    present = dict.fromkeys(filter(None, snapshot.terrain))
    used = [t for t in (*present, *map(looks.under, present)) if t and looks.land(t).linked]
    wet = {terrain: looks.land(terrain).pattern in ("water", "river") for terrain in used}
    return "".join(
        track(looks.land(terrain), _course(looks, layout, snapshot, terrain, wet))
        for terrain in sorted(wet, key=lambda terrain: not wet[terrain])
    )


def track(look: Look, course: str) -> str:
    if look.pattern in ("water", "river"):
        return _water(look, course, 26)
    ruts = path(course, stroke=look.ink, width=0.7, opacity=0.4, stroke_dasharray="7 6 2 6")
    return _cased(look, course, 11) + ruts


def _course(
    looks: Looks, layout: Layout, snapshot: Position, terrain: Record, wet: dict[Record, bool]
) -> str:
    grid, centres = layout.grid, layout.centres
    bearers = {other for other in wet if terrain in (other, looks.under(other))}
    own = {hex for hex in grid.hexes if snapshot.terrain[hex] in bearers}

    def joins(hex: int) -> bool:
        other = snapshot.terrain[hex]
        if other is None:
            return False
        if other in wet:
            return hex in own or wet[other] == wet[terrain]
        return looks.land(other).pattern in (("water", "river") if wet[terrain] else ("town",))

    links = {(min(a, b), max(a, b)) for a in own for b in grid.neighbours[a] if joins(b)}

    def straightness(link: tuple[int, int]) -> int:
        a, b = link
        way = grid.around[a].index(b)
        return (grid.around[b][way] in own) + (grid.around[a][way - 3] in own)

    for a, b in sorted(sorted(links), key=straightness):  # three that touch need only two links
        shared = set(grid.neighbours[a]) & set(grid.neighbours[b])
        if any({(min(a, c), max(a, c)), (min(b, c), max(b, c))} <= links for c in shared):
            links.remove((a, b))
    ends = dict.fromkeys(own, 0)
    for hex in (hex for link in links for hex in link if hex in own):
        ends[hex] += 1

    def last_point(hex: int, before: int) -> Point:
        """Where a run stops: off the map if it ends on the edge, or else in the hex's middle."""
        centre, back = centres[hex], centres[before]
        if hex not in own:
            return (centre + back) / 2 + (centre - back) / 8
        exits = [layout.normals[n] for n, other in enumerate(grid.around[hex]) if other is None]
        way = max(exits, key=lambda normal: abs(centre + normal - back), default=0j)
        onward = ends[hex] == 1 and abs(centre + way - back) > abs(centre - back)
        return centre + way * (APOTHEM - 4) * onward

    course = "".join(f"M{xy(centres[hex] - 14)}h28" for hex in sorted(own) if not ends[hex])
    for run in chains(sorted(links)):
        points = [last_point(run[0], run[1])]
        for a, b in pairwise(run):
            middle, step = (centres[a] + centres[b]) / 2, (centres[b] - centres[a]) / 5
            square_on = (min(a, b), max(a, b)) in snapshot.hexsides
            wander = step * 1j * (zlib.crc32(b"%d" % (a + b)) % 9 - 4) / 16
            points += [middle - step, middle + step] if square_on else [middle + wander]
        course += _through([*points, last_point(run[-1], run[-2])])
    return course


def _through(points: list[Point]) -> str:
    """A smooth curve through every point."""
    spans = zip([points[0], *points[:-1]], [*points[1:], points[-1]], strict=True)
    ways = [(after - before) / (abs(after - before) or 1) for before, after in spans]
    data = f"M{xy(points[0])}"
    for (a, way_a), (b, way_b) in pairwise(zip(points, ways, strict=True)):
        pull = abs(b - a) / 3
        data += f"C{xy(a + way_a * pull, b - way_b * pull, b)}"
    return data


def hexsides(looks: Looks, layout: Layout, snapshot: Position) -> str:
    """Every hexside, each on top of the one that it is `over`."""
    below: dict[Record, list[tuple[Point, Point]]] = {}
    above: dict[Record, list[tuple[Point, Point]]] = {}
    for (a, b), record in sorted(snapshot.hexsides.items()):
        ends = layout.ends(a, layout.grid.around[a].index(b))
        under = looks.under(record)
        if under:
            below.setdefault(under, []).append(ends)
        on_top = under or looks.land(record).shape in CROSSINGS
        (above if on_top else below).setdefault(record, []).append(ends)
    return "".join(
        hexside(looks.land(record), sides) for record, sides in [*below.items(), *above.items()]
    )


def hexside(look: Look, sides: list[tuple[Point, Point]]) -> str:
    """One kind of hexside along the given pairs of corners."""
    if look.art or look.shape in CROSSINGS:
        picture = _crossing(look)
        return "".join(
            group(picture, (a + b) / 2, turn=math.degrees(cmath.phase(b - a))) for a, b in sides
        )
    course = _along(sides, rounded=look.shape in ("stream", "river", "hedge"))
    if look.shape in ("stream", "river"):
        return _water(look, course, 8 if look.shape == "stream" else 13)
    if look.shape in _CROSSBARS:
        wide, dashes = _CROSSBARS[look.shape]
        bars = path(course, "none", look.ink, wide, stroke_dasharray=dashes, stroke_linecap="butt")
        return _cased(look, course, 6 if look.shape == "wall" else 1) + bars
    if look.shape == "hedge":
        bushes = path(course, stroke=look.ink, width=9, stroke_dasharray="0.1 7")
        return bushes + path(course, stroke=look.colour, width=6.5, stroke_dasharray="0.1 7")
    if look.shape == "dashes":
        return path(course, stroke=look.colour, width=4, stroke_dasharray="6 7.3")
    return _cased(look, course, 4)


def _along(sides: list[tuple[Point, Point]], rounded: bool) -> str:
    data = ""
    for points in joined(sides):
        if not rounded:
            data += f"M{xy(*points)}"
            continue
        data += f"M{xy(points[0], (points[0] + points[1]) / 2)}"
        data += "".join(f"Q{xy(a, (a + b) / 2)}" for a, b in pairwise(points[1:]))
        data += f"L{xy(points[-1])}"
    return data


def _cased(look: Look, course: str, width: float) -> str:
    casing = path(course, stroke=look.ink, width=width + 2)
    return casing + path(course, stroke=look.colour, width=width)


def _water(look: Look, course: str, width: float) -> str:
    glint = path(course, stroke=lighter(look.colour, 0.5), width=1.3, stroke_dasharray="14 11 5 11")
    banks = path(course, stroke=look.ink, width=width + 8, opacity=0.13)
    return banks + _cased(look, course, width) + glint


def _crossing(look: Look) -> str:
    """A picture for one hexside that runs from left to right through (0, 0)."""
    if look.art:
        return group(path(look.art, look.colour, look.ink, 2), -20 - 20j, 0.4)
    if look.shape == "ford":
        shallows = path("M-9,-9h18l-2,9 2,9h-18l2,-9z", look.colour, opacity=0.6)
        stones = "".join(circle(complex(x, y), 2.1) for x in (-3.5, 3.5) for y in (-6, 0, 6))
        return shallows + path(stones, lighter(look.colour, 0.5), look.ink, 0.8)
    if look.shape == "gate":
        doors = path("M-10,-2.5h20v5h-20zM0,-2.5v5", look.colour, look.ink)
        return doors + path("M-17,-5h8v10h-8zM9,-5h8v10h-8z", darker(look.colour, 0.3), look.ink)
    planks = "".join(f"M-8,{y}h16" for y in range(-12, 13, 4))
    return (
        path("M-8,-15h16v30h-16z", look.colour)
        + path(planks, stroke=look.ink, width=0.6)
        + path("M-12,-18l4,4v28l-4,4M12,-18l-4,4v28l4,4", stroke=look.ink, width=2.6)
    )
