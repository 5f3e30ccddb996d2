"""Tiled's objects: what each one says, and which hexes or hexsides it lies on."""

import cmath
import math
import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NoReturn

from melthoen.core.api import quoted
from melthoen.tiled.geometry import Cell, Geometry
from melthoen.tiled.parsing import Entry
from melthoen.tiled.tilesets import TILE_BITS, Files, Tilesets

WORK = 2_000_000
"""A bound on the rows, corners and cells that the shapes of one map may make us look at."""
_HEXSIDE_WORK = 40


@dataclass(frozen=True)
class MapObject:
    """An object, with all that it takes from its template, its tile and its layer."""

    entry: Entry
    kind: str
    """Its class, in lower case."""
    name: str
    properties: dict[str, str]
    structures: dict[str, Any]
    """Its properties that are lists or classes."""
    value: str
    points: list[complex]
    """A lone point, the points of a line, or the corners of a `closed` shape."""
    closed: bool

    def __str__(self) -> str:
        id = self.entry.values.get("id")
        return "the object" + f" {id}" * bool(id) + f" {quoted(self.name)}" * bool(self.name)

    def fail(self, cause: str, hint: str = "") -> NoReturn:
        self.entry.fail(f"{self} {cause}", hint)

    @property
    def is_link(self) -> bool:
        """Any other shape of that class marks a hex, for a pack that has such a variable."""
        return self.kind in ("link", "links") and "polyline" in self.entry

    @property
    def middle(self) -> complex:
        xs, ys = [p.real for p in self.points], [p.imag for p in self.points]
        return complex(min(xs) + max(xs), min(ys) + max(ys)) / 2


def read_object(
    entry: Entry, layer: Entry, offset: complex, tiles: Tilesets, files: Files
) -> MapObject:
    own, structures = entry.properties(), entry.structures()
    if entry.text("template"):
        template = files.open(entry, "template", "template")
        model = next(iter(template.entries("object")), entry)
        if "gid" not in entry:
            folder = posixpath.dirname(template.source.name)
            tiles = Tilesets(template.entries("tileset"), files, folder)
        own, structures = model.properties() | own, model.structures() | structures
        entry = Entry(model.values | entry.values, entry.source)
    gid = entry.whole("gid", 0) & TILE_BITS
    tileset, tile = tiles.find(gid) if gid else (None, None)
    inherited = tile.properties() if tile else {}
    structures = (tile.structures() if tile else {}) | structures
    kind = entry.class_name or (tile.class_name if tile else "") or layer.text("class")
    name = entry.text("name")
    value = own.get("value") or name or inherited.get("value", "")
    points, closed = _shape(entry, tileset, tile)
    turn = cmath.rect(1, math.radians(entry.number("rotation")))
    points = [entry.point() + offset + point * turn for point in points]
    kind = "note" if "text" in entry else kind.lower()
    return MapObject(entry, kind, name, inherited | own, structures, value.strip(), points, closed)


def _shape(entry: Entry, tileset: Entry | None, tile: Entry | None) -> tuple[list[complex], bool]:
    for key in ("polygon", "polyline"):
        if points := [point.point() for point in entry.entries(key)]:
            return points, key == "polygon"
    size = entry.point("width", "height")
    if tileset:
        return [_middle_of_tile(size, tileset, tile)], False
    if not size or "point" in entry:
        return [0j], False
    if "ellipse" in entry:
        rim = (cmath.rect(0.5, math.tau * n / 32) for n in range(32))
        return [size / 2 + _scaled(point, size) for point in rim], True
    if "capsule" in entry:  # a circle, cut in two and drawn apart
        radius = min(abs(size.real), abs(size.imag)) / 2
        apart = complex(abs(size.real) / 2 - radius, abs(size.imag) / 2 - radius)
        rim = (cmath.rect(radius, math.tau * (n + 0.5) / 64) for n in range(64))
        ends = ((p, complex(math.copysign(1, p.real), math.copysign(1, p.imag))) for p in rim)
        return [size / 2 + point + _scaled(side, apart) for point, side in ends], True
    return [0j, size.real + 0j, size, size.imag * 1j], True


def _scaled(point: complex, by: complex) -> complex:
    return complex(point.real * by.real, point.imag * by.imag)


def _middle_of_tile(size: complex, tileset: Entry, tile: Entry | None) -> complex:
    """From the object's position: its bottom left, unless its tileset says otherwise.

    The tileset's offset moves the picture, and is stretched as that is.
    """
    usual = tileset.point("tilewidth", "tileheight")
    own = (tile and (tile.point("width", "height") or tile.point("imagewidth", "imageheight"))) or 0
    own, size = own or usual, size or own or usual
    anchor = tileset.text("objectalignment").replace("unspecified", "") or "bottomleft"
    across = ("left" in anchor) - ("right" in anchor)
    down = anchor.startswith("top") - ("bottom" in anchor)
    stretch = complex(size.real / own.real, size.imag / own.imag) if own.real * own.imag else 1 + 1j
    if tileset.text("fillmode") == "preserve-aspect-fit":
        stretch = min(stretch.real, stretch.imag) * (1 + 1j)
    offset = sum(entry.point() for entry in tileset.entries("tileoffset"))
    return _scaled(size, complex(across, down)) / 2 + _scaled(offset, stretch)


class Placer:
    """Finds objects on the map whose cells are those of `xs` and `ys` that are `present`."""

    def __init__(
        self, geometry: Geometry, xs: range, ys: range, present: Callable[[Cell], bool]
    ) -> None:
        self.geometry, self.xs, self.ys, self.present = geometry, xs, ys, present
        self.work = 0

    def spend(self, thing: MapObject, amount: float) -> None:
        self.work += math.ceil(amount)
        if self.work > WORK:
            thing.fail("is one too many: the map's shapes are too large or too many to place")

    def cell(self, thing: MapObject) -> Cell:
        self.spend(thing, _HEXSIDE_WORK)
        cell = self.geometry.nearest(thing.middle)[0]
        if not self.present(cell):
            thing.fail("is off the map", "move it on to a hex that has a terrain tile")
        return cell

    def cells(self, thing: MapObject) -> list[Cell]:
        """The hexes whose centres a shape covers, or else the one at its middle."""
        if not thing.closed:
            return [self.cell(thing)]
        levels = [point.imag / self.geometry.step.imag for point in thing.points]
        top, bottom = int(min(levels)) - 2, int(max(levels)) + 2
        ys = range(max(self.ys.start, top), min(self.ys.stop, bottom))
        self.spend(thing, len(ys) * len(thing.points) / 4)
        covered = list(self.geometry.inside(thing.points, self.xs, ys))
        self.spend(thing, len(covered) * 4)
        return list(filter(self.present, covered)) or [self.cell(thing)]

    def hexsides(self, thing: MapObject) -> list[tuple[Cell, Cell]]:
        """Those that a line runs along, or the one that a point is on or a short line crosses."""
        geometry = self.geometry
        points = [*thing.points, thing.points[0]] if thing.closed else thing.points
        found: list[tuple[Cell, Cell]] = []
        if not self._crosses_one(points):
            for start, end in pairwise(points):
                self.spend(thing, (geometry.gap(start, end) + 1) * _HEXSIDE_WORK)
                found += geometry.sides_along(start, end)
        if not found or (thing.closed and "polygon" not in thing.entry and len(found) < 6):
            a, b = geometry.nearest(thing.middle)[:2]
            found = [(a, b)]
        found = [(a, b) for a, b in found if self.present(a) and self.present(b)]
        if not found:
            thing.fail("lies between no two hexes of the map", "draw it along their hexsides")
        return found

    def paths(self, thing: MapObject) -> list[list[Cell]]:
        """The hexes that a line runs through. Where it leaves the map, a path ends."""
        cells: list[Cell] = []
        for start, end in pairwise(thing.points):
            self.spend(thing, (self.geometry.gap(start, end) + 1) * _HEXSIDE_WORK)
            for cell in self.geometry.cells_along(start, end):
                cells += [cell] * (cells[-1:] != [cell])
        runs = (list(run) for present, run in groupby(cells, self.present) if present)
        if not (found := [run for run in runs if len(run) > 1]):
            thing.fail("joins no two hexes of the map", "draw it from centre to centre")
        return found

    def _crosses_one(self, points: list[complex]) -> bool:
        if len(points) != 2:
            return False
        geometry = self.geometry
        a, b = (geometry.centre(geometry.nearest(point)[0]) for point in points)
        central = geometry.gap(a, points[0]) < 0.6 and geometry.gap(b, points[1]) < 0.6
        return central and 1 < geometry.gap(a, b) < 2
