"""Writing a map that Tiled opens: the .tmx, its tileset and the tileset's image."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from melthoen.core.api import Content, PieceState, Record, hexes_of, printable
from melthoen.core.api.files import shown
from melthoen.core.api.spelling import by_link, layer_variables, own_values, requirements, spelt
from melthoen.pictures import counters, links, marks
from melthoen.pictures.key import swatch
from melthoen.pictures.layout import Layout
from melthoen.pictures.lines import chains, joined
from melthoen.pictures.looks import Looks
from melthoen.pictures.svg import document, group, path, xy
from melthoen.tiled.geometry import Geometry

_LONG, _SHORT, _SIDE = 80, 70, 40
_COLUMNS = 8
_VERSION = {"version": "1.8", "tiledversion": "1.8.2"}


@dataclass(frozen=True)
class _Tile:
    kind: str
    properties: Mapping[str, Any]
    picture: str


def tiled_files(content: Content, name: str) -> dict[str, bytes]:
    """The map with this file name, its tileset and its image, by name. They share one folder."""
    writer, stem = _Writer(content), name.rpartition(".")[0]
    tileset, image = f"{stem}.tsx", f"{stem}-tiles.png"
    map = writer.map(shown(tileset))
    pictures = [tile.picture for tile in writer.tiles.values()]
    return {
        name: _xml(map),
        tileset: _xml(writer.tileset(shown(stem), shown(image))),
        image: tile_image(pictures, writer.geometry.width, writer.geometry.height, _COLUMNS),
    }


def tile_image(pictures: list[str], width: int, height: int, columns: int) -> bytes:
    """A PNG of SVG fragments in rows, each about the middle of its own cell and cut off there.

    Not every Tiled can show SVG. No font is loaded, so the tiles have no lettering and are the
    same on every machine.
    """
    from resvg_py import svg_to_bytes

    cells = []
    for number, picture in enumerate(pictures):
        row, column = divmod(number, columns)
        place = f'x="{column * width}" y="{row * height}" width="{width}" height="{height}"'
        cells.append(f"<svg {place}>{group(picture, complex(width, height) / 2)}</svg>")
    size = complex(width * columns, height * math.ceil(len(pictures) / columns))
    return svg_to_bytes(document("".join(cells), size), skip_system_fonts=True)


def _xml(top: Element) -> bytes:
    indent(top, " ")
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(top, "unicode").encode() + b"\n"


def _set(element: Element, **attributes: object) -> Element:
    element.attrib |= {key: printable(str(it)) for key, it in attributes.items() if it != ""}
    return element


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return _set(SubElement(parent, tag), **attributes)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _properties(parent: Element, values: Mapping[str, Any]) -> None:
    if given := {name: value for name, value in values.items() if value != ""}:
        listed = _add(parent, "properties")
        for name, value in given.items():
            _add(listed, "property", name=name, value=_as_text(value))


class _Writer:
    """The tileset holds all that could be placed, so that a modder can paint with it."""

    def __init__(self, content: Content) -> None:
        self.content, self.grid = content, content.map.grid
        self.looks, self.layout = Looks(content), Layout(self.grid)
        size = (_SHORT, _LONG) if self.grid.pointy else (_LONG, _SHORT)
        self.geometry = Geometry(*size, _SIDE, self.grid.pointy, self.grid.shifted == "odd")
        self.sides = list(content.records["sides"])
        self.tiles = dict(self._palette())
        self.gids = {key: gid for gid, key in enumerate(self.tiles, 1)}
        self.layer_ids, self.object_ids = count(1), count(1)

    def _palette(self) -> Iterator[tuple[object, _Tile]]:
        content, looks, layout = self.content, self.looks, self.layout
        for terrain in content.records["terrain"].values():
            picture, look = swatch(looks, layout, terrain), looks.land(terrain)
            if look.linked:  # a tile cannot know which way it runs
                picture = path(layout.hexagon(), look.colour, look.ink)
            yield terrain, _Tile(terrain.id, {}, picture)
        for variable in layer_variables(content):
            type = variable.type
            values: Iterable[Any] = {"flag": [True], "side": range(len(self.sides))}.get(
                type.name, content.records[type.of].values() if type.name == "record" else ()
            )
            for value in values:
                picture = marks.draw(looks, layout, [(variable, value)], sample=True)
                tile = _Tile(variable.name, {"value": spelt(content, value, type)}, picture)
                yield (variable.name, value), tile
        for index, side in enumerate(self.sides):
            for unit in content.records["units"].values():
                picture = counters.draw(looks, layout, PieceState("", index, unit, None))
                yield (index, unit), _Tile("unit", {"side": side, "type": unit.id}, picture)

    def tileset(self, name: str, image: str) -> Element:
        width, height, tiles = self.geometry.width, self.geometry.height, self.tiles.values()
        top = _set(Element("tileset", _VERSION), name=name, tilewidth=width, tileheight=height)
        _set(top, tilecount=len(tiles), columns=_COLUMNS)
        rows = math.ceil(len(tiles) / _COLUMNS)
        _add(top, "image", source=image, width=width * _COLUMNS, height=height * rows)
        for id, tile in enumerate(tiles):
            _properties(_add(top, "tile", id=id, type=tile.kind), tile.properties)
        return top

    def map(self, tileset: str) -> Element:
        content, grid, geometry = self.content, self.grid, self.geometry
        top = _set(
            Element("map", _VERSION),
            orientation="hexagonal",
            renderorder="right-down",
            width=grid.columns,
            height=grid.rows,
            tilewidth=geometry.width,
            tileheight=geometry.height,
            infinite=0,
            hexsidelength=geometry.side,
            staggeraxis="y" if grid.pointy else "x",
            staggerindex="even" if geometry.even else "odd",
        )
        own = {"name": content.map.name, "description": content.map.description.strip()}
        own |= {"labels": grid.labels, "requires": ", ".join(requirements(content))}
        _properties(top, own)
        _add(top, "tileset", firstgid=1, source=tileset)
        layer = _add(top, "layer", id=next(self.layer_ids), name="terrain")
        _set(layer, width=grid.columns, height=grid.rows)
        gids = [str(self.gids[terrain] if terrain else 0) for terrain in content.map.terrain]
        rows = (",".join(gids[at : at + grid.columns]) for at in range(0, grid.size, grid.columns))
        _add(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"
        self._hexsides(top)
        self._links(top)
        self._variables(top)
        self._regions(top)
        self._units(top)
        return _set(top, nextlayerid=next(self.layer_ids), nextobjectid=next(self.object_ids))

    def _group(self, top: Element, name: str, **more: object) -> Element:
        return _add(top, "objectgroup", id=next(self.layer_ids), name=name, **more)

    def _centre(self, hex: int) -> complex:
        row, column = divmod(hex, self.grid.columns)
        return self.geometry.centre((column, row))

    def _corner(self, hex: int, corner: int) -> complex:
        way = self.layout.corners[corner % 6]
        size, half = self.geometry.size, self.layout.half
        way = complex(way.real / half.real * size.real, way.imag / half.imag * size.imag) / 2
        point = self._centre(hex) + way
        return complex(round(point.real), round(point.imag))

    def _object(self, layer: Element, name: str, kind: str, at: complex, **more: object) -> Element:
        x, y, id = round(at.real), round(at.imag), next(self.object_ids)
        return _add(layer, "object", id=id, name=name, type=kind, **more, x=x, y=y)

    def _place(
        self, layer: Element, name: str, kind: str, hex: int, key: object, nudge: complex = 0
    ) -> Element:
        """An object in a hex: the tile for the `key` if there is one, or else a point."""
        at, size = self._centre(hex) + nudge, self.geometry.size
        if key not in self.gids:
            found = self._object(layer, name, kind, at)
            _add(found, "point")
            return found
        shape = {"gid": self.gids[key], "width": int(size.real), "height": int(size.imag)}
        return self._object(layer, name, kind, at - size.conjugate() / 2, **shape)

    def _runs(self, sides: Iterable[tuple[int, int]]) -> Iterator[list[complex]]:
        """Hexsides, each a hex and a direction, joined into lines."""
        return joined((self._corner(hex, way), self._corner(hex, way + 1)) for hex, way in sides)

    def _line(self, layer: Element, name: str, kind: str, tag: str, points: list[complex]) -> None:
        found = self._object(layer, name, kind, points[0])
        _add(found, tag, points=xy(*(point - points[0] for point in points)))

    def _hexsides(self, top: Element) -> None:
        for record in self.content.records["hexsides"].values():
            look = self.looks.land(record)
            layer = self._group(top, record.id, color=look.ink if look.over else look.colour)
            pairs = sorted(pair for pair, it in self.content.map.hexsides.items() if it is record)
            for run in self._runs((a, self.grid.around[a].index(b)) for a, b in pairs):
                self._line(layer, record.id, "hexside", "polyline", run)

    def _links(self, top: Element) -> None:
        for record, pairs in by_link(self.content.map.links).items():
            layer = self._group(top, record.id, color=links.look_for(self.looks, record).ink)
            for run in chains(pairs):
                self._line(layer, record.id, "link", "polyline", list(map(self._centre, run)))

    def _variables(self, top: Element) -> None:
        for variable in layer_variables(self.content):
            layer = self._group(top, variable.layer)
            for hex, value in sorted(self.content.map.layers.get(variable.name, {}).items()):
                text = _as_text(spelt(self.content, value, variable.type))
                key = (variable.name, value) if isinstance(value, Record | int) else None
                self._place(layer, "" if value is True else text, variable.name, hex, key)

    def _regions(self, top: Element) -> None:
        layer = self._group(top, "regions", color="#a040a0", opacity=0.5, visible=0)
        for name, area in self.content.regions.items():
            hexes = hexes_of(area)
            inside, around = set(hexes), self.grid.around
            border = [(h, way) for h in hexes for way in range(6) if around[h][way] not in inside]
            loops = [run[:-1] for run in self._runs(border)]
            xs, ys = range(self.grid.columns), range(self.grid.rows)
            if sum(len(list(self.geometry.inside(loop, xs, ys))) for loop in loops) > len(hexes):
                # An outline cannot leave a gap in its middle, so each hex is drawn by itself.
                loops = [[self._corner(hex, n) for n in range(6)] for hex in hexes]
            for loop in loops:
                self._line(layer, name, "region", "polygon", loop)

    def _units(self, top: Element) -> None:
        layer = self._group(top, "units")
        stacked: dict[int, int] = {}
        for piece in self.content.pieces:
            if piece.at is not None:
                depth = stacked[piece.at] = stacked.get(piece.at, -1) + 1
                key, nudge = (piece.side, piece.type.base), min(depth, 4) * (4 - 4j)
                found = self._place(layer, piece.id, "unit", piece.at, key, nudge)
                _properties(found, own_values(self.content, piece))
