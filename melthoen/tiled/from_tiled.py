"""From a Tiled map to the text of a map file. docs/tiled.md says what means what."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from melthoen.core.api import PackError, nearest, quoted
from melthoen.core.api.files import HOLE, limits
from melthoen.tiled.geometry import Cell, Geometry
from melthoen.tiled.objects import MapObject, Placer, read_object
from melthoen.tiled.parsing import Entry, parse
from melthoen.tiled.tilesets import Files, Tilesets, cells_of
from melthoen.yaml_text import as_comment, inline, scalar, to_yaml

OBJECTS = 50_000
_PASSED_OVER = "passed over: "
_OWN_KEYS = ("name", "description", "requires", "grid", "legend", "rows", "from", "layer", "format")
_MAP_PROPERTIES = {"name", "description", "requires", "labels"}
_UNIT_KEYS = {"id", "side", "type", "at"}
_SINGULAR = {"units": "unit", "regions": "region", "notes": "note"}
_SINGULAR |= dict.fromkeys(("hexsides", "edge", "edges"), "hexside")


def convert(path: str, read: Callable[[str], bytes], layer: str | None = None) -> str:
    """The YAML for a Tiled map. Hexes are written `R{row}C{column}`, whatever the pack's labels.

    A batch of games knows its map by a digest of this text, so the layout must not change.
    """
    map, files = parse(read(path), path, "map"), Files(read)
    geometry, tiles = _geometry(map), Tilesets(map.entries("tilesets"), files)
    layers = list(_layers(map))
    ground, origin = _terrain_layer(map, layers, layer)
    cells = cells_of(ground)
    xs, ys = _extent(map, ground, cells)
    own = map.properties()
    head: dict[str, Any] = {key: _value(own[key]) for key in ("name", "description") if key in own}
    if "requires" in own:
        head["requires"] = _value(re.split(r" *, *(?=[A-Za-z_])", own["requires"].strip()))
    first_is_shifted = geometry.shifted(ys.start if geometry.pointy else xs.start)
    grid = {
        "tops": "pointy" if geometry.pointy else "flat",
        "shifted": "odd" if first_is_shifted else "even",
    }
    grid |= {key: own[key] for key in ("labels",) if key in own}
    legend = {
        scalar(str(gid), '"', f"the class of tile {gid}"): _value(tiles.terrain(gid))
        for gid in sorted(set(cells.values()))
    }
    rows = [scalar(" ".join(str(cells.get((x, y), HOLE)) for x in xs), '"') for y in ys]
    objects = [
        (entry, group, at - origin) for group, at in layers for entry in group.entries("objects")
    ]
    if len(objects) > OBJECTS:
        map.fail(f"the map has more than {OBJECTS:,} objects, which is the limit")
    sections = _Sections(Placer(geometry, xs, ys, cells.__contains__))
    for entry, group, offset in objects:
        sections.add(read_object(entry, group, offset, tiles, files))
    text = to_yaml(head | {"grid": _value(grid), "legend": legend, "rows": rows} | sections.data())
    comments = [_PASSED_OVER + str(thing) for thing in sections.ignored]
    warnings = [*_unread("the map", map.structures().keys() & _MAP_PROPERTIES), *sections.warnings]
    for gid in sorted(set(cells.values())):
        tile = tiles.find(gid)[1]
        warnings += _unread(f"tile {gid}", tile.structures().keys() & {"terrain"} if tile else ())
    warnings += _unused_layers(layers, ground) if layer is None else ()
    comments += [f"warning: {warning}" for warning in warnings]
    return text + "".join(f"{as_comment(comment)}\n" for comment in comments)


def _unread(owner: str, names: Iterable[str]) -> Iterator[str]:
    for name in sorted(names):
        cause = f"the property {quoted(name)} of {owner} is a list or a class, and is not used"
        yield f'{cause}; only those of a unit, and the "value" of a marker, are read'


def _unused_layers(layers: list[tuple[Entry, complex]], ground: Entry) -> Iterator[str]:
    """The other tile layers that have something on them, and are not marked as scenery."""
    for layer, _ in layers:
        is_other = layer is not ground and layer.text("type") == "tilelayer"
        if is_other and _kind_of(layer.text("class").lower()) != "note" and _is_painted(layer):
            name, used = (quoted(each.text("name")) for each in (layer, ground))
            fix = f"paint all terrain on {used}, and place the rest as objects. If {name} is only "
            fix += f'scenery, give it the class "note", or write layer: {used} beside "from:"'
            yield f"the tile layer {name} is not used, since only the lowest is read; {fix}"


def _is_painted(layer: Entry) -> bool:
    try:
        return bool(cells_of(layer))
    except PackError:  # it is not needed, so it cannot stop the map from loading
        return True


def _kind_of(name: str) -> str:
    return _SINGULAR.get(name, name)


def passed_over(converted: str) -> list[str]:
    """The objects that had no class, from the comments that `convert` wrote for them."""
    return re.findall(f"^# {_PASSED_OVER}(.*)", converted, re.MULTILINE)


def _word(text: str, comment: str = "") -> Any:
    """One word is left bare, as a modder would type `yes`, `none` or `7`."""
    return scalar(text, "" if re.fullmatch(r"-?\w[\w./]*", text) else '"', comment)


def _value(value: Any, listed: bool = False) -> Any:
    """A property's value on one line. Within a list it is written as JSON."""
    if isinstance(value, dict):
        return inline({_value(key, listed): _value(item, listed) for key, item in value.items()})
    if isinstance(value, list):
        return inline([_value(item, listed=True) for item in value])
    if isinstance(value, str):
        return scalar(value, '"') if listed else _word(value)
    return scalar(json.dumps(value), "") if isinstance(value, bool) else value


def _geometry(map: Entry) -> Geometry:
    orientation = map.text("orientation", "orthogonal")
    if orientation != "hexagonal":
        hint = 'in Tiled, make the map with the orientation "Hexagonal (Staggered)"'
        map.fail(f"the map's orientation is {quoted(orientation)}; only hexagonal is read", hint)
    axis, index = map.text("staggeraxis", "y"), map.text("staggerindex", "odd")
    if axis not in ("x", "y") or index not in ("odd", "even"):
        map.fail('"staggeraxis" must be x or y, and "staggerindex" odd or even')
    width, height = map.whole("tilewidth", least=2), map.whole("tileheight", least=2)
    version = [int(part) for part in re.findall("[0-9]{1,9}", str(map.values.get("tiledversion")))]
    is_old = bool(version) and version < [1, 10, 1]
    side = map.whole("hexsidelength", 0)
    return Geometry(width, height, side, axis == "y", index == "even", rounds_first=is_old)


def _layers(group: Entry, offset: complex = 0, depth: int = 0) -> Iterator[tuple[Entry, complex]]:
    """Every layer from the bottom up, and how far it has been moved."""
    if depth > limits.NESTING:
        group.fail(f"groups of layers may be {limits.NESTING} deep")
    for layer in group.entries("layers"):
        moved = offset + layer.point("offsetx", "offsety")
        yield layer, moved
        yield from _layers(layer, moved, depth + 1)


def _terrain_layer(
    map: Entry, layers: list[tuple[Entry, complex]], wanted: str | None
) -> tuple[Entry, complex]:
    tiled = [pair for pair in layers if pair[0].text("type") == "tilelayer"]
    if not tiled:
        map.fail("the map has no tile layer", "add one, and paint the terrain on it")
    if wanted is None:
        return tiled[0]
    names = [layer.text("name") for layer, _ in tiled]
    alike = [at for at, name in enumerate(names) if name.casefold() == wanted.strip().casefold()]
    if not alike:
        map.fail(f"the map has no tile layer {quoted(wanted)}", nearest(wanted, names))
    return tiled[names.index(wanted) if wanted in names else alike[0]]


def _extent(map: Entry, layer: Entry, cells: dict[Cell, int]) -> tuple[range, range]:
    """The columns and rows of the map. An infinite one is cut down to what is painted."""
    if not cells:
        hint = 'paint the terrain on it, or name another with --layer or "layer:"'
        layer.fail(f"the layer {quoted(layer.text('name'))} is empty", hint)
    if "chunks" in layer:
        xs, ys = (range(min(line), max(line) + 1) for line in zip(*cells, strict=True))
    else:
        xs, ys = range(layer.whole("width")), range(layer.whole("height"))
    if max(len(xs), len(ys)) > limits.MAP_SIDE or len(xs) * len(ys) > limits.HEXES:
        most = f"{limits.MAP_SIDE:,} a side and {limits.HEXES:,} in all"
        hint = "erase any stray tile far from the rest, and use Map > Autocrop"
        map.fail(f"the map spans {len(xs):,} by {len(ys):,} hexes; the limit is {most}", hint)
    return xs, ys


class _Sections:
    """What the objects come to. Comments name the objects, since an error shows the line."""

    def __init__(self, placer: Placer) -> None:
        self.placer = placer
        self.ignored: list[MapObject] = []
        self.warnings: list[str] = []
        self.units: list[Any] = []
        self.edges: dict[str, dict[Any, MapObject]] = {}
        self.links: dict[str, dict[Any, MapObject]] = {}
        self.regions: dict[str, dict[str, MapObject]] = {}
        self.layers: dict[str, dict[str, MapObject]] = {}

    def label(self, cell: Cell) -> str:
        return f"R{cell[1] - self.placer.ys.start + 1}C{cell[0] - self.placer.xs.start + 1}"

    def add(self, thing: MapObject) -> None:
        kind = _kind_of(thing.kind)
        if kind not in ("", "note", "unit"):
            is_marker = kind not in ("hexside", "region") and not thing.is_link
            self.warnings += _unread(str(thing), thing.structures.keys() - ["value"] * is_marker)
        kind = "link" if thing.is_link else kind
        if (thing.is_link or kind in ("hexside", "region")) and not thing.value:
            thing.fail("has no name", f"its name says which {kind} it is")
        if kind in _OWN_KEYS:
            thing.fail(f'has the class "{kind}", which places nothing', 'give it the class "note"')
        if not kind:
            self.ignored.append(thing)
        elif kind == "unit":
            self.units.append(_value(self.unit(thing)))
        elif kind == "hexside":
            pairs = (tuple(sorted(map(self.label, pair))) for pair in self.placer.hexsides(thing))
            self.edges.setdefault(thing.value, {}).update(dict.fromkeys(pairs, thing))
        elif thing.is_link:
            paths = (tuple(map(self.label, path)) for path in self.placer.paths(thing))
            self.links.setdefault(thing.value, {}).update(dict.fromkeys(paths, thing))
        elif kind == "region":
            labels = map(self.label, self.placer.cells(thing))
            self.regions.setdefault(thing.value, {}).update(dict.fromkeys(labels, thing))
        elif kind != "note":
            layer = self.layers.setdefault(kind, {})
            for cell in self.placer.cells(thing):
                other = layer.setdefault(self.label(cell), thing)
                if _marked(other) != _marked(thing):
                    thing.fail(f"is in the same hex as {other}", "move or delete one of them")

    def unit(self, thing: MapObject) -> dict[str, Any]:
        unit: dict[str, Any] = {"id": thing.name} if thing.name else {}
        unit |= {key: _structured(value) for key, value in thing.properties.items()}
        unit |= {key: value for key, value in thing.structures.items() if key not in _UNIT_KEYS}
        self.warnings += _unread(str(thing), thing.structures.keys() & _UNIT_KEYS)
        if "id" not in unit:
            thing.fail("is a unit with no name", "its name is its id in orders, such as r1")
        for key in ("side", "type"):
            if key not in unit:
                thing.fail(f"is a unit with no {key}", f'add the custom property "{key}"')
        return unit | {"at": _word(self.label(self.placer.cell(thing)), str(thing))}

    def data(self) -> dict[Any, Any]:
        found: dict[Any, Any] = {"edges": _lists(self.edges), "regions": _lists(self.regions)}
        if self.links:
            found["links"] = _lists(self.links)
            for mark in self.layers.get("links", {}).values():
                mark.fail("is a link, but is not a line", "draw it with Insert Polygon, left open")
        for key, layer in self.layers.items():
            found[_word(key, f"the class of {_first(layer)}")] = {
                _word(label, str(thing)): _value(_marked(thing)) for label, thing in layer.items()
            }
        found["units"] = self.units
        return {key: value for key, value in found.items() if value}


def _lists(named: dict[str, dict[Any, MapObject]]) -> dict[Any, Any]:
    return {
        _word(name, _first(places)): [inline(place) for place in places]
        for name, places in named.items()
    }


def _first(places: dict[Any, MapObject]) -> str:
    return str(next(iter(places.values())))


def _marked(thing: MapObject) -> object:
    """What an object sets a hex's variable to."""
    return thing.structures.get("value", _structured(thing.value or "yes"))


def _structured(value: str) -> object:
    """A property's text, or the list or mapping that it spells in JSON."""
    if 0 < value.count("[") + value.count("{") < limits.NESTING and value.lstrip()[0] in "[{":
        try:
            return json.loads(value)
        except ValueError:
            pass
    return value
