"""The terrain of one hex. Patches of one terrain flow together across their hexsides."""

import zlib
from collections.abc import Sequence

from melthoen.core.api import Record
from melthoen.pictures.colours import darker, lighter
from melthoen.pictures.layout import APOTHEM, RADIUS, Layout
from melthoen.pictures.looks import Looks, initials, is_borrowed
from melthoen.pictures.svg import INK, PAPER, Point, circle, fitted, group, path, xy
from melthoen.pictures.symbols import symbol
from melthoen.pictures.textures import TEXTURES, VARIANTS, Brush

ALONE = (False,) * 6


def texture(looks: Looks, layout: Layout, terrain: Record, variant: int) -> str:
    """What is drawn on top of a terrain's colour: its art, its pattern or else its letters."""
    look = looks.land(terrain)
    if look.linked:
        return ""
    if picture := symbol(look, look.ink):
        return group(picture, -20 - 20j, 0.4)
    if look.pattern not in TEXTURES:
        return fitted(look.letters or initials(terrain.name), 7j, 40, 18, look.ink, opacity=0.55)
    drawn = TEXTURES[look.pattern](Brush(look, layout, variant))
    if is_borrowed(terrain):
        drawn += path(circle(0, 11), PAPER, opacity=0.8)
        drawn += fitted(initials(terrain.name), 4j, 18, 12, INK)
    return drawn


def variant_of(hex: int) -> int:
    return zlib.crc32(b"%d" % hex) % VARIANTS


def ground_colour(
    looks: Looks, layout: Layout, terrain: Record, joined: Sequence[bool] = ALONE, hex: int = 0
) -> str:
    """A hex about (0, 0) without its texture. `joined` says which neighbours are like it."""
    look, under = looks.land(terrain), looks.under(terrain)
    if under and looks.land(under).linked:
        under = looks.under(under)
    if under:
        plain = looks.land(under).colour
    else:
        plain = lighter(look.colour, 0.6) if look.linked else look.colour
    drawn = path(layout.hexagon(), plain, plain, 0.6)
    if under and not look.linked and look.pattern != "furrows":
        shore = look.pattern in ("water", "river")
        inside, rim = _patch(layout, joined, 4, hex)
        drawn += path(inside, look.colour, look.colour, 0.6)
        drawn += path(rim, stroke=darker(look.colour, 0.3 if shore else 0.12), width=1 + shore / 2)
    if not look.linked and look.pattern in ("hills", "peaks"):
        inside, rim = _patch(layout, joined, 11, hex)
        drawn += path(inside, darker(look.colour, 0.08))
        drawn += path(rim, stroke=darker(look.colour, 0.24), width=0.8)
    return drawn


def _patch(layout: Layout, joined: Sequence[bool], inset: float, hex: int) -> tuple[str, str]:
    """Path data for a patch that keeps clear of the open sides, and for its rim along them.

    The rim crosses a joined side at a right angle, so that it runs smoothly into the next hex.
    """
    if all(joined):
        return layout.hexagon(), ""

    def middle(side: int) -> Point:
        wobble = zlib.crc32(b"%d %d" % (hex, side)) % 30 / 10 - 1
        return layout.normals[side] * (APOTHEM - inset - wobble)

    inside = rim = ""
    for side in range(6):
        after = (side + 1) % 6
        corner = layout.corners[after]
        if joined[side] and joined[after]:
            inside += f"L{xy(corner)}"
            continue
        if joined[side] or joined[after]:
            shared = side if joined[side] else after
            normal = layout.normals[shared]
            crossing = corner + (normal * APOTHEM - corner) * inset * 1.1 / RADIUS
            bend = crossing - normal * inset * 1.05
            start, end = (crossing, middle(after)) if joined[side] else (middle(side), crossing)
        else:
            start, bend, end = middle(side), corner * (1 - inset / APOTHEM), middle(after)
        inside += f"L{xy(start)}Q{xy(bend, end)}"
        rim += f"M{xy(start)}Q{xy(bend, end)}"
    return f"M{inside[1:]}Z", rim
