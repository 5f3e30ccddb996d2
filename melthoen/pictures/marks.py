"""The variables of one hex, about (0, 0): scenery in the middle, and tokens round the rim."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from melthoen.core.api import Field, Position, Record
from melthoen.pictures import colours
from melthoen.pictures.counters import band
from melthoen.pictures.layout import Layout, heading
from melthoen.pictures.looks import Look, Looks, initials, look_of, stands_out
from melthoen.pictures.scenery import SCENERY
from melthoen.pictures.svg import (
    INK,
    PAPER,
    SERIF,
    circle,
    fit,
    fitted,
    group,
    path,
    text,
    width_of,
)
from melthoen.pictures.symbols import symbol

_TOKEN_ANGLES = (180, 0, 140, 40, 220, 320, 90, 270)


def shown(looks: Looks, position: Position, hex: int) -> Iterator[tuple[Field, Any]]:
    """The variables that show in a hex, with their values."""
    for variable in looks.marks:
        value = position.hex_variables.get(variable.name, {}).get(hex)
        if stands_out(variable, value):
            yield variable, value


def mark_look(looks: Looks, variable: Field, value: Any) -> Look:
    """The look of one value of a variable. Its `label` says what it is."""
    if isinstance(value, Record):
        return looks.thing(value, variable)
    look = look_of(variable)
    name, words = (
        look.label or looks.content.spoken(variable.name),
        looks.words(value, variable.type),
    )
    letters = look.letters or initials(name)
    if variable.type.name == "number":
        letters = (look.letters or name[:1].upper()) + words
    label = name if value is True else f"{name}: {words}"
    return replace(look, label=label, letters=letters)


def draw(
    looks: Looks, layout: Layout, values: list[tuple[Field, Any]], sample: bool = False
) -> str:
    """A `sample`, for a key or a tile, has no name and its token in the middle."""
    below = middle = above = ""
    tokens: list[str] = []
    names: list[str] = []
    for variable, value in values:
        look = mark_look(looks, variable, value)
        named = isinstance(value, Record)
        if variable.type.name == "side":
            side = looks.sides[value]
            below += path(layout.hexagon(inset=2.5), "none", colours.darker(side.colour, 0.5), 4.5)
            below += path(layout.hexagon(inset=2.5), "none", side.colour, 3)
            above += group(_flag(side), 25 - 4j)
        elif variable.type.name == "direction":
            arrow = path("M33,0L22,-7V-2.5H12v5H22V7Z", look.colour or INK, PAPER, 0.8)
            above += group(arrow, turn=layout.angles[value])
        elif look.shape in SCENERY and not look.art:
            if look.shape == "flames":
                below += path(layout.hexagon(inset=1), look.colour or "#e2491f", opacity=0.4)
            middle += SCENERY[look.shape](look)
            if not sample and look.letters and (named or variable.type.name == "number"):
                above += _badge(look.letters)
        elif sample:
            middle += group(_token(look, value.id if named else variable.name), scale=2.4)
        elif named and not names:
            middle += group(_token(look, value.id), -7j, 1.7)
        else:
            tokens.append(_token(look, value.id if named else variable.name))
        if named and look.label and not sample:
            names.append(look.label)
    for index, token in enumerate(tokens):
        above += group(token, 29 * heading(_TOKEN_ANGLES[index % 8]) * (1 - index // 8 * 0.3))
    return below + middle + above + (_name(names[0], layout) if names else "")


def _token(look: Look, id: str) -> str:
    colour = look.colour or colours.automatic(id, 0.42)
    ink = look.ink or colours.ink_for(colour)
    picture = symbol(look, ink)
    letters = look.letters or initials(look.label or id)
    face = group(picture, -6 - 6j, 0.12) if picture else fitted(letters, 3j, 14, 9, ink)
    return path(circle(0, 8.5), colour, INK, 0.8) + face


def _flag(side: Look) -> str:
    cloth = path("M0,-27h20v13h-20z", side.colour, INK, 0.9) + group(band(side), 10 - 20.5j, 0.42)
    return path("M0,0V-28", stroke=INK, width=1.6) + cloth


def _badge(letters: str) -> str:
    plate = path("M-8,-5h16v10h-16z", PAPER, INK, 0.7)
    return group(plate + fitted(letters, 3j, 14.5, 8.5, INK), -30 + 4j)


def name_lines(name: str, room: float) -> tuple[list[str], float]:
    """A name on one or two lines that fit the room, and the size to write them in."""
    words = name[:200].split()
    lines = [" ".join(words)]
    if width_of(lines[0]) * 12.5 > room and len(words) > 1:
        splits = [[" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words))]
        lines = min(splits, key=lambda pair: max(map(width_of, pair)))
    fits = [fit(line, room, 12, 7) for line in lines]
    return [line for line, _ in fits], min(size for _, size in fits)


def _name(name: str, layout: Layout) -> str:
    # Names lie in the lower half of the hex and are narrower than the gap to the next hex in
    # line, so no two can meet. The room allows for the narrower serif face.
    lines, size = name_lines(name, 70 if layout.grid.pointy else 78)
    first, step = (17, 10) if layout.grid.pointy else (20, 11)
    places = [(line, (first + step * at) * 1j) for at, line in enumerate(lines)]
    halo = "".join(text(line, at, size, PAPER) for line, at in places)
    words = "".join(text(line, at, size) for line, at in places)
    halo = group(halo, stroke=PAPER, stroke_width=3, opacity=0.85, aria_hidden="true")
    return group(halo + words, font_family=SERIF, font_weight="bold")
