"""The patterns that fill a terrain. Each is drawn about (0, 0) and stays inside one hex."""

import math
from collections.abc import Callable
from random import Random

from melthoen.pictures.colours import darker, lighter, mix
from melthoen.pictures.layout import APOTHEM, Layout, heading
from melthoen.pictures.looks import Look
from melthoen.pictures.svg import Point, circle, group, path, polygon, xy

VARIANTS = 6


class Brush:
    """One variant of one terrain. The same variant always scatters the same way."""

    def __init__(self, look: Look, layout: Layout, variant: int) -> None:
        self.colour, self.ink = look.colour, look.ink
        self.layout, self.variant = layout, variant
        self.chance = Random(variant).random

    def shake(self, most: float) -> Point:
        return complex(self.chance() - 0.5, self.chance() - 0.5) * 2 * most

    def scatter(self, count: int, radius: float) -> list[Point]:
        """Points spread evenly but not regularly over a disc, from the top down."""
        start = self.chance() * 360
        points = [
            radius * math.sqrt((n + 0.5) / count) * heading(start + 137.5 * n) + self.shake(2)
            for n in range(count)
        ]
        return sorted(points, key=lambda point: point.imag)

    def stamp(self, strokes: str, count: int, radius: float) -> str:
        """Path data that repeats some relative strokes at scattered points."""
        return "".join(f"M{xy(at)}{strokes}" for at in self.scatter(count, radius))


def _grass(brush: Brush) -> str:
    tufts = brush.stamp("l-1.6,-3m3.4,3v-4m1.8,4l1.6,-3", brush.variant % 3, 28)
    return path(tufts, stroke=brush.ink, width=0.8, opacity=0.35)


def _furrows(brush: Brush) -> str:
    layout = brush.layout
    across = layout.normals[brush.variant % 3]
    tint = (lighter(brush.colour, 0.2), brush.colour, mix(brush.colour, "#a9b055", 0.35))
    reach, rows = APOTHEM - 5, []
    for step in range(-5, 6):
        offset = step * 5.3
        half = (2 * reach - abs(offset)) / math.sqrt(3) * 1j
        rows.append(f"M{xy(across * (offset - half), across * (offset + half))}")
    plot = path(layout.hexagon(inset=2.5), tint[brush.variant // 2], brush.ink, 0.6)
    return plot + path("".join(rows), stroke=brush.ink, width=1.2, opacity=0.42)


def _crown(brush: Brush, at: Point, radius: float, colour: str) -> str:
    start = brush.chance() * 60
    rim = [at + radius * 0.86 * heading(start + 60 * n) for n in range(6)]
    bulge = f"A{radius * 0.5:.1f},{radius * 0.5:.1f} 0 0 1 "
    leaves = f"M{xy(rim[-1])}" + "".join(bulge + xy(point) for point in rim)
    return (
        path(circle(at + 1.4 + 2j, radius), "#1c2a12", opacity=0.22)
        + path(leaves, colour, darker(colour, 0.45), 0.7)
        + path(circle(at - radius * (0.22 + 0.26j), radius * 0.45), lighter(colour, 0.16))
    )


def _trees(brush: Brush) -> str:
    return "".join(
        _crown(brush, at, 7 + 2 * brush.chance(), mix(brush.ink, brush.colour, brush.chance() / 2))
        for at in brush.scatter(13, 26)
    )


def _orchard(brush: Brush) -> str:
    spots = [0j, *(normal * 20 for normal in brush.layout.normals)]
    trees = "".join(_crown(brush, at, 6, brush.ink) for at in spots)
    fruit = "".join(
        f"M{xy(at + 3 * heading(turn) + brush.shake(0.8))}h.1"
        for at in spots
        for turn in (20, 140, 260)
    )
    return trees + path(fruit, stroke="#e2623c", width=1.8)


def _pines(brush: Brush) -> str:
    tree = "m0,-10l4.5,7h-2l4,7h-5.5v3h-2v-3h-5.5l4,-7h-2z"
    return "".join(
        path(f"M{xy(at)}{tree}", brush.ink, darker(brush.ink, 0.4), 0.7)
        for at in brush.scatter(9, 24)
    )


def _hills(brush: Brush) -> str:
    return "".join(
        group(
            path("M-13,4Q-6,-8 0,-8T13,4", lighter(brush.colour, 0.3))
            + path("M1,-8Q7,-7 13,4H4Q5,-3 1,-8", darker(brush.colour, 0.16))
            + path("M-13,4Q-6,-8 0,-8T13,4", stroke=brush.ink, width=1.1),
            at,
        )
        for at in brush.scatter(2, 15)
    )


def _peaks(brush: Brush) -> str:
    peak = (
        path("M-15,9L0,-15 15,9", lighter(brush.colour, 0.25))
        + path("M0,-15L15,9H3L-1,0 2,-6Z", darker(brush.colour, 0.3))
        + path("M-15,9L0,-15 15,9", stroke=brush.ink, width=1.2)
    )
    return "".join(group(peak, at + brush.shake(2)) for at in (2 - 9j, -12 + 6j, 11 + 10j))


def _reeds(brush: Brush) -> str:
    pools = path(brush.stamp("m-6,0h12m-8,3h7", 6, 24), stroke="#5f9bb8", width=1.3, opacity=0.8)
    reeds = brush.stamp("m-5,0h10m-7,0l-3,-5m5,5v-8m2,8l3,-5", 6, 24)
    return pools + path(reeds, stroke=brush.ink)


def _water(brush: Brush) -> str:
    waves = brush.stamp("m-7,0q2,-2.5 4,0t4,0 4,0", 4, 20)
    return path(waves, stroke=lighter(brush.colour, 0.6), width=1.1)


def _rubble(brush: Brush) -> str:
    walls = path("M-19,8V-9l5,3 2,6 5,2V8ZM3,6V0l5,-2 2,-8 6,-3V6Z", brush.ink, "#2c2723", 0.8)
    beams = path("M-10,17l17,-6M-2,10l14,9M-6,-14l9,-5", stroke="#2c2723", width=2)
    return _stones(brush) + walls + beams


def _stones(brush: Brush) -> str:
    stones = "".join(
        polygon(*(at + 3 * heading(72 * n) + brush.shake(1) for n in range(5)))
        for at in brush.scatter(8, 26)
    )
    return path(stones, lighter(brush.colour, 0.3), brush.ink, 0.7)


def _sand(brush: Brush) -> str:
    return path(brush.stamp("h.1", 26, 29), stroke=brush.ink, width=1.3, opacity=0.4)


def _snow(brush: Brush) -> str:
    flakes = brush.stamp("m0,-3v6m-2.6,-4.5l5.2,3m0,-3l-5.2,3", 3, 24)
    drifts = brush.stamp("m-8,0q5,-4 9,-1t7,0", 3, 20)
    return path(flakes + drifts, stroke=mix(brush.ink, "#8fb4d6", 0.7), width=0.9)


def _town(brush: Brush) -> str:
    roof = mix(brush.ink, "#b5533a", 0.7)
    house = (
        path("M-7,-4.5h14v9h-14z", roof)
        + path("M-7,0h14v4.5h-14z", darker(roof, 0.25))
        + path("M-7,-4.5h14v9h-14z", stroke=darker(roof, 0.6), width=0.8)
    )
    return "".join(
        group(house, at, turn=90 * (brush.chance() < 0.4) + 24 * brush.chance() - 12)
        for at in brush.scatter(7, 24)
    )


TEXTURES: dict[str, Callable[[Brush], str]] = {
    "plain": lambda brush: "",
    "grass": _grass,
    "furrows": _furrows,
    "orchard": _orchard,
    "trees": _trees,
    "pines": _pines,
    "hills": _hills,
    "peaks": _peaks,
    "reeds": _reeds,
    "water": _water,
    "river": _water,
    "rubble": _rubble,
    "stones": _stones,
    "sand": _sand,
    "snow": _snow,
    "town": _town,
}
