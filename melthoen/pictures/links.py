"""Links, such as roads and rails, which run from the middle of one hex to that of the next."""

from dataclasses import replace
from itertools import pairwise

from melthoen.core.api import Position, Record
from melthoen.core.api.spelling import by_link
from melthoen.pictures.layout import Layout
from melthoen.pictures.lines import cased, chains, through, water
from melthoen.pictures.looks import Look, Looks, look_of
from melthoen.pictures.svg import Point, path

_COLOURS = {
    "road": ("#e3c891", "#6f5630"),
    "rail": ("#f4efe2", "#2b2a30"),
    "track": ("#7a5a33", "#7a5a33"),
    "canal": ("#7fb2d6", "#3f7298"),
}
SHAPES = tuple(_COLOURS)
_ALSO_CALLED = {"trail": "track", "path": "track", "train": "rail", "river": "canal"}
_APART = 11
"""Between two links that run side by side."""


def look_for(looks: Looks, link: Record) -> Look:
    """One with no shape takes it from its id. The first of a shape has the usual colours."""
    own, look, shape = look_of(link), looks.land(link), _shape(link)
    alike = (other for other in looks.content.records["links"].values() if _shape(other) == shape)
    if own.colour or next(other for other in alike if not look_of(other).colour) is not link:
        return replace(look, shape=shape)
    colour, ink = _COLOURS[shape]
    return replace(look, shape=shape, colour=colour, ink=own.ink or ink)


def _shape(link: Record) -> str:
    if (shape := look_of(link).shape) in SHAPES:
        return shape
    words = _ALSO_CALLED | {shape: shape for shape in (*SHAPES[1:], "road")}
    ids = " ".join([link.id, *sorted(link.family)]).lower()
    return next((shape for word, shape in words.items() if word in ids), "road")


def draw(looks: Looks, layout: Layout, position: Position) -> str:
    return "".join(
        along(
            look_for(looks, link),
            "".join(through(_points(layout, position, link, run)) for run in chains(pairs)),
        )
        for link, pairs in by_link(position.links).items()
    )


def _points(layout: Layout, position: Position, link: Record, run: list[int]) -> list[Point]:
    """It passes through the middle of each hexside, or beside that if it shares the way."""
    crossings, asides = [], []
    for a, b in pairwise(run):
        pair = min(a, b), max(a, b)
        first, second = (layout.centres[hex] for hex in pair)
        together, way = position.links[pair], (second - first) / abs(second - first)
        way = way if way.real > 0.01 or (way.real > -0.01 and way.imag > 0) else -way
        asides.append(way * 1j * _APART * (together.index(link) - (len(together) - 1) / 2))
        crossings.append((first + second) / 2 + asides[-1])
    points = [layout.centres[run[0]] + asides[0], crossings[0]]
    for at, hex in enumerate(run[1:-1]):
        pairs = ((min(hex, other), max(hex, other)) for other in layout.grid.neighbours[hex])
        if sum(len(position.links.get(pair, ())) for pair in pairs) > 2:  # it meets another here
            middle = layout.centres[hex] + (asides[at] + asides[at + 1]) / 2
        else:
            middle = (crossings[at] + crossings[at + 1]) * 0.35 + layout.centres[hex] * 0.3
        points += [middle, crossings[at + 1]]
    return [*points, layout.centres[run[-1]] + asides[-1]]


def along(look: Look, course: str) -> str:
    """One kind of link along some path data."""
    if look.shape == "canal":
        return water(look, course, 6)
    if look.shape == "track":
        return path(course, stroke=look.colour, width=3, stroke_dasharray="6 7")
    if look.shape == "rail":
        bars = path(course, "none", look.colour, 2.6, stroke_dasharray="8 8", stroke_linecap="butt")
        return path(course, stroke=look.ink, width=5) + bars
    return cased(look, course, 5.5)
