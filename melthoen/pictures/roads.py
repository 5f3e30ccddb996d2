"""Linked terrain, such as roads and rivers, which runs through the middles of hexes."""

import zlib
from collections import Counter
from itertools import pairwise

from melthoen.core.api import Position, Record
from melthoen.pictures.layout import APOTHEM, Layout
from melthoen.pictures.lines import cased, chains, through, water
from melthoen.pictures.looks import Look, Looks
from melthoen.pictures.svg import Point, path, xy


def draw(looks: Looks, layout: Layout, position: Position) -> str:
    """Every linked terrain, with water underneath the rest."""
    present = dict.fromkeys(filter(None, position.terrain))
    used = [t for t in (*present, *map(looks.under, present)) if t and looks.land(t).linked]
    wet = {terrain: looks.land(terrain).pattern in ("water", "river") for terrain in used}
    return "".join(
        track(looks.land(terrain), _course(looks, layout, position, terrain, wet))
        for terrain in sorted(wet, key=lambda terrain: not wet[terrain])
    )


def track(look: Look, course: str) -> str:
    if look.pattern in ("water", "river"):
        return water(look, course, 26)
    ruts = path(course, stroke=look.ink, width=0.7, opacity=0.4, stroke_dasharray="7 6 2 6")
    return cased(look, course, 11) + ruts


def _course(
    looks: Looks, layout: Layout, position: Position, terrain: Record, wet: dict[Record, bool]
) -> str:
    grid, centres = layout.grid, layout.centres
    bearers = {other for other in wet if terrain in (other, looks.under(other))}
    own = {hex for hex in grid.hexes if position.terrain[hex] in bearers}

    def joins(hex: int) -> bool:
        other = position.terrain[hex]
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
    ends = Counter(hex for link in links for hex in link)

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
            square_on = (min(a, b), max(a, b)) in position.hexsides
            wander = step * 1j * (zlib.crc32(b"%d" % (a + b)) % 9 - 4) / 16
            points += [middle - step, middle + step] if square_on else [middle + wander]
        course += through([*points, last_point(run[-1], run[-2])])
    return course
