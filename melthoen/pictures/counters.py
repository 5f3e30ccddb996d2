"""Counters, each drawn about (0, 0), and how a stack of them shares a hex."""

import math
from collections.abc import Sequence
from typing import Any

from melthoen.core.api import Field, PieceState, Record
from melthoen.pictures import colours
from melthoen.pictures.layout import Layout, heading
from melthoen.pictures.looks import (
    Look,
    Looks,
    initials,
    is_borrowed,
    look_of,
    stands_out,
    written,
)
from melthoen.pictures.svg import INK, PAPER, Point, circle, fitted, group, path, title
from melthoen.pictures.symbols import symbol

PLACES = ("left", "right", "corner", "banner", "edge")
_SQUARE = "M-21,-25h42q4,0 4,4v42q0,4 -4,4h-42q-4,0 -4,-4v-42q0,-4 4,-4z"
_BAND_MOTIFS = {  # each is repeated along the band, from the top left of a square of 8
    "stripes": "m0,8l4,-8h4l-4,8z",
    "dots": "m1.4,4a2.6,2.6 0 1 0 5.2,0a2.6,2.6 0 1 0 -5.2,0z",
    "checks": "h4v8h4v-4h-8z",
    "zigzag": "m0,8l4,-8 4,8z",
    "diamonds": "m0,4l4,-4 4,4 -4,4z",
    "bars": "m2,0h4v8h-4z",
    "line": "m0,3h8v2h-8z",
}
_STACKS: dict[int, tuple[float, tuple[Point, ...]]] = {
    1: (1, (-1j,)),
    2: (0.68, (-10 - 15j, 10 + 15j)),
    3: (0.62, (-16 - 15j, 16 - 15j, 17j)),
    4: (0.6, (-15.5 - 15.5j, 15.5 - 15.5j, -15.5 + 15.5j, 15.5 + 15.5j)),
    5: (0.52, (-13.5 - 14j, 13.5 - 14j, -27 + 13j, 13j, 27 + 13j)),
}


def band(side: Look) -> str:
    """The strip, 48 by 8, that tells a side without its colour."""
    motif = _BAND_MOTIFS.get(side.pattern)
    if motif is None:
        return path("M-24,-4h48v8h-48z", side.ink)
    return path("".join(f"M{x},-4{motif}" for x in range(-24, 24, 8)), side.ink)


def is_leader(piece: PieceState) -> bool:
    return piece.type.get("fights") is False


def readings(looks: Looks, piece: PieceState) -> dict[str, list[tuple[Field, Any]]]:
    """The variables that show on a piece, by place."""
    found: dict[str, list[tuple[Field, Any]]] = {place: [] for place in PLACES}
    for variable in looks.content.variables.get("unit", {}).values():
        place, value = looks.place_on_counter(variable), piece.variables.get(variable.name)
        if place not in found or value is None:
            continue
        always = place == "edge" or (place == "left" and not is_leader(piece))
        if always or (stands_out(variable, value) and (place != "left" or value)):
            found[place].append((variable, value))
    if looks.content.strength and piece.strength and not is_leader(piece):
        found["left"].append((looks.content.strength, piece.strength))
    return found


def reading(looks: Looks, variable: Field, value: Any) -> str:
    """A variable's value in words that need no heading."""
    name = look_of(variable).label or looks.content.spoken(variable.name)
    words = looks.words(value, variable.type)
    return name if value is True else words if isinstance(value, Record) else f"{name} {words}"


def describe(looks: Looks, piece: PieceState) -> str:
    """Such as "b1 Pikemen (Blue): strength 9"."""
    said = [reading(looks, *pair) for pairs in readings(looks, piece).values() for pair in pairs]
    head = f"{piece.id} {piece.type.name} ({looks.side_records[piece.side].name})"
    return f"{head}: {', '.join(said)}" if said else head


def draw(looks: Looks, layout: Layout, piece: PieceState) -> str:
    """A counter 50 across: square, or round for a piece that does not fight."""
    side, look, shown = looks.sides[piece.side], looks.thing(piece.type), readings(looks, piece)
    leader, ink = is_leader(piece), side.ink
    outline = circle(0, 26) if leader else _SQUARE
    parts = [title(describe(looks, piece))]
    parts.append(group(path(outline, "#1a140a", opacity=0.45), 1.5 + 2.2j))
    parts.append(path(outline, side.colour, colours.darker(side.colour, 0.7), 1.2))
    if leader:
        parts += [group(band(side), -18j, 0.55), fitted(_tag(piece), 21j, 28, 11, ink)]
        parts.append(_emblem(piece.type, look, ink, 0 - 2j, 24))
    else:
        room = 28 if shown["right"] else 44
        parts.append(group(band(side), -20.5j, 0.9))
        parts.append(fitted(_tag(piece), -22 + 22j, room, 10.5, ink, text_anchor="start"))
        parts.append(_emblem(piece.type, look, ink, -9.5 - 1.5j, 25))
    for variable, value in shown["left"][:1]:
        words = _short(looks, variable, value)
        parts.append(_pip(words, -21 + 8j, side) if leader else fitted(words, 14 + 6j, 19, 21, ink))
    for variable, value in shown["right"][:1]:
        words = _short(looks, variable, value)
        parts.append(_pip(words, 21 + 8j, side) if leader else fitted(words, 15 + 22j, 15, 11, ink))
    for index, (variable, value) in enumerate(shown["corner"][:4]):
        pip = _pip(_short(looks, variable, value), 0, _look(looks, variable, value))
        parts.append(group(pip, 22 - 23j - 16 * index, 0.85))
    for index, (variable, value) in enumerate(shown["banner"][:2]):
        words = reading(looks, variable, value)
        parts.append(_banner(words, _look(looks, variable, value), (17 - 31 * index) * 1j))
    for _, value in (pair for pair in shown["edge"] if pair[0].type.name == "direction"):
        way = heading(layout.angles[value])
        reach = 26 if leader else 24 / max(abs(way.real), abs(way.imag))
        reach += 10 * (bool(shown["banner"]) and way.imag > 0.6)
        arrow = path("M0,-8L11,0 0,8Z", "#fff7d6", INK, 1.6)
        parts.append(group(arrow, way * reach, turn=layout.angles[value]))
    return "".join(parts)


def _emblem(type: Record, look: Look, ink: str, centre: Point, size: float) -> str:
    """The symbol of a unit type or else its letters, and both if the symbol is not its own."""
    disc = path(circle(centre, 14), look.colour) if look.colour else ""
    ink = look.ink or (colours.ink_for(look.colour) if look.colour else ink)
    picture, letters = symbol(look, ink), look.letters or initials(type.name)
    if not picture:
        return disc + fitted(letters, centre + 5j, size, 15, ink)
    drawn = disc + group(picture, centre - size / 2 * (1 + 1j), size / 100)
    if is_borrowed(type) or not written(type).keys() & {"shape", "art"}:
        drawn += group(_pip(letters, 0, Look()), -22 - 22j, 0.8)
    return drawn


def _tag(piece: PieceState) -> str:
    """Its id, or just its number if it is numbered within its type."""
    number = piece.id.removeprefix(f"{piece.type.id}_")
    return f"#{number}" if number != piece.id and number.isdigit() else piece.id


def _look(looks: Looks, variable: Field, value: Any) -> Look:
    return looks.thing(value, variable) if isinstance(value, Record) else look_of(variable)


def _short(looks: Looks, variable: Field, value: Any) -> str:
    letters = _look(looks, variable, value).letters
    if value is True or isinstance(value, Record):
        return letters or initials(reading(looks, variable, value))
    return letters + looks.words(value, variable.type)


def _pip(words: str, at: Point, look: Look) -> str:
    colour = look.colour or PAPER
    ink = look.ink or colours.ink_for(colour)
    picture = symbol(look, ink)
    face = group(picture, -6.5 - 6.5j, 0.13) if picture else fitted(words, 4.3j, 15, 12.5, ink)
    return group(path(circle(0, 9.5), colour, INK) + face, at)


def _banner(words: str, look: Look, at: Point) -> str:
    colour = look.colour or "#f2d06b"
    ribbon = path("M-28,-5h56l-2,5.5 2,5.5h-56l2,-5.5z", colour, INK, 0.8)
    said = fitted(words, 3.8j, 50, 9.5, look.ink or colours.ink_for(colour))
    return group(ribbon + said, at + (11j if at.imag > 0 else -6j))


def places(pieces: Sequence[PieceState]) -> list[tuple[Point, float]]:
    """For each piece of a stack, its offset from the hex's centre and its scale."""
    troops = sum(not is_leader(piece) for piece in pieces)
    leaders = len(pieces) - troops
    if not troops:
        scale, spots = _spread(leaders)
        return [(spot, scale * 0.85) for spot in spots]
    scale, spots = _spread(troops)
    free = iter(spots)
    size, first = (0.52, -40) if troops < 3 else (0.42, -90)
    rim = (27 * heading(first - n * min(50, 360 / leaders)) for n in range(leaders))
    if leaders:
        free, scale = (spot * 0.9 - 2 + 4j for spot in spots), scale * 0.9
    return [(next(rim) - 2j, size) if is_leader(p) else (next(free), scale) for p in pieces]


def _spread(count: int) -> tuple[float, tuple[Point, ...]]:
    if count in _STACKS:
        return _STACKS[count]
    across = math.ceil(math.sqrt(count)) or 1
    step, down = 68 / across, math.ceil(count / across)
    first = complex(1 - across, 1 - down) / 2
    spots = (step * (first + complex(n % across, n // across)) for n in range(count))
    return step / 52, tuple(spots)
