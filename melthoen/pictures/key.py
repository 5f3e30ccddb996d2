"""The title and the key beneath a map. It explains only what the picture shows."""

from collections.abc import Iterator

from melthoen.core.api import Position, Record
from melthoen.core.api.spelling import by_link
from melthoen.pictures import counters, hexsides, links, marks, roads
from melthoen.pictures.layout import MARGIN, Layout
from melthoen.pictures.looks import Looks, initials, look_of, stands_out
from melthoen.pictures.svg import INK, SERIF, Point, fit, group, path, text, width_of
from melthoen.pictures.symbols import symbol
from melthoen.pictures.terrain import ground_colour, texture

_ROW = 54


def key(looks: Looks, layout: Layout, position: Position, name: str) -> tuple[str, Point]:
    """The key, from (0, 0) down, and its width and height."""
    width = max(layout.size.real, 440)
    drawn, x, y = "", float(MARGIN), 24.0
    if name:
        words, size = fit(name, width - 2 * MARGIN, 34, 14)
        drawn = text(words, x + 32j, size, font_family=SERIF, font_weight="bold")
        y += _ROW
    pictures = ""
    for picture, label in entries(looks, layout, position):
        words, _ = fit(label[:1].upper() + label[1:], 280, 16, 16)
        room = 72 + width_of(words) * 15
        if x + room > width - MARGIN and x > MARGIN:
            x, y = MARGIN, y + _ROW
        pictures += group(picture, complex(x + 22, y), 0.56)
        drawn += text(words, complex(x + 52, y + 5), 16)
        x += room
    return pictures + group(drawn, text_anchor="start"), complex(width, y + _ROW - 8)


def swatch(looks: Looks, layout: Layout, terrain: Record) -> str:
    """One hex of a terrain by itself, about (0, 0)."""
    look = looks.land(terrain)
    drawn = ground_colour(looks, layout, terrain) + texture(looks, layout, terrain, 1)
    if look.linked:
        if (under := looks.under(terrain)) and looks.land(under).linked:
            drawn += roads.track(looks.land(under), "M0,-18V18")
        drawn += roads.track(look, "M-22,6Q0,-8 22,2")
    return drawn + path(layout.hexagon(), stroke=INK, opacity=0.4)


def entries(looks: Looks, layout: Layout, position: Position) -> Iterator[tuple[str, str]]:
    """A sample, about (0, 0), and a name for each sort of thing that a position shows."""
    records = looks.content.records
    used = {*position.terrain, *position.hexsides.values()}
    for terrain in filter(used.__contains__, records["terrain"].values()):
        yield swatch(looks, layout, terrain), looks.land(terrain).label or terrain.name
    for record in filter(used.__contains__, records["hexsides"].values()):
        layers = filter(None, (looks.under(record), record))
        drawn = "".join(hexsides.along(looks.land(layer), [(-20, 20)]) for layer in layers)
        yield group(drawn, scale=1.5), looks.land(record).label or record.name
    for record in by_link(position.links):
        look = links.look_for(looks, record)
        yield links.along(look, "M-30,8Q0,-12 30,2"), look.label or record.name
    for variable in looks.marks:
        values = position.hex_variables.get(variable.name, {}).values()
        value = next((value for value in values if stands_out(variable, value)), None)
        if value is not None and not isinstance(value, Record):
            label = look_of(variable).label or looks.content.spoken(variable.name)
            yield marks.draw(looks, layout, [(variable, value)], sample=True), label
    present = [piece for piece in position.pieces if piece.hex is not None]
    for index in sorted({piece.side for piece in present}):
        side = looks.sides[index]
        blank = path("M-27,-27h54v54h-54z", side.colour, INK) + group(counters.band(side), -20j)
        yield blank, side.label or looks.side_records[index].name
    for type in dict.fromkeys(piece.type.base for piece in present):
        look = looks.thing(type)
        if picture := symbol(look, INK):
            yield group(picture, -25 - 25j, 0.5), look.label
        else:
            yield text(look.letters or initials(type.name), 10j, 28), look.label
