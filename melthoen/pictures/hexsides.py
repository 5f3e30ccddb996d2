"""What lies between hexes: streams, walls and hedges, and the ways across them."""

import cmath
import math
from itertools import pairwise

from melthoen.core.api import Position, Record
from melthoen.pictures.colours import darker, lighter
from melthoen.pictures.layout import Layout
from melthoen.pictures.lines import cased, joined, water
from melthoen.pictures.looks import Look, Looks
from melthoen.pictures.svg import Point, circle, group, path, xy

CROSSINGS = ("bridge", "ford", "gate")
SHAPES = ("line", "dashes", "stream", "river", "wall", "hedge", "fence", "slope", *CROSSINGS)
_CROSSBARS = {"wall": (6, "1 7"), "fence": (8, "1.6 6.4"), "slope": (9, "1 3")}


def draw(looks: Looks, layout: Layout, position: Position, between: str = "") -> str:
    """Every hexside. Crossings, and those that are `over` another, lie on top of `between`."""
    below: dict[Record, list[tuple[Point, Point]]] = {}
    above: dict[Record, list[tuple[Point, Point]]] = {}
    for (a, b), record in sorted(position.hexsides.items()):
        ends = layout.ends(a, layout.grid.around[a].index(b))
        under = looks.under(record)
        if under:
            below.setdefault(under, []).append(ends)
        on_top = under or looks.land(record).shape in CROSSINGS
        (above if on_top else below).setdefault(record, []).append(ends)
    return between.join(
        "".join(along(looks.land(record), sides) for record, sides in layer.items())
        for layer in (below, above)
    )


def along(look: Look, sides: list[tuple[Point, Point]]) -> str:
    """One kind of hexside along the given pairs of corners."""
    if look.art or look.shape in CROSSINGS:
        picture = _crossing(look)
        return "".join(
            group(picture, (a + b) / 2, turn=math.degrees(cmath.phase(b - a))) for a, b in sides
        )
    course = _course(sides, rounded=look.shape in ("stream", "river", "hedge"))
    if look.shape in ("stream", "river"):
        return water(look, course, 8 if look.shape == "stream" else 13)
    if look.shape in _CROSSBARS:
        wide, dashes = _CROSSBARS[look.shape]
        bars = path(course, "none", look.ink, wide, stroke_dasharray=dashes, stroke_linecap="butt")
        return cased(look, course, 6 if look.shape == "wall" else 1) + bars
    if look.shape == "hedge":
        bushes = path(course, stroke=look.ink, width=9, stroke_dasharray="0.1 7")
        return bushes + path(course, stroke=look.colour, width=6.5, stroke_dasharray="0.1 7")
    if look.shape == "dashes":
        return path(course, stroke=look.colour, width=4, stroke_dasharray="6 7.3")
    return cased(look, course, 4)


def _course(sides: list[tuple[Point, Point]], rounded: bool) -> str:
    data = ""
    for points in joined(sides):
        if not rounded:
            data += f"M{xy(*points)}"
            continue
        data += f"M{xy(points[0], (points[0] + points[1]) / 2)}"
        data += "".join(f"Q{xy(a, (a + b) / 2)}" for a, b in pairwise(points[1:]))
        data += f"L{xy(points[-1])}"
    return data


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
