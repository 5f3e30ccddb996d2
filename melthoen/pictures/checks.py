"""Faults in `look` entries. They are warnings: a picture falls back on what it can draw."""

from collections.abc import Collection, Iterator, Mapping

from melthoen.core.api import Content, Field, Problem, Record, nearest, quoted
from melthoen.pictures import colours, hexsides, links
from melthoen.pictures.counters import PLACES
from melthoen.pictures.looks import ART, BANDS, written
from melthoen.pictures.scenery import SCENERY
from melthoen.pictures.symbols import SYMBOLS
from melthoen.pictures.textures import TEXTURES

_SHOWS = {"hex": ("map",), "unit": PLACES, "game": ("status",), "side": ("status",)}
Choices = Mapping[str, Collection[str]]


def look_problems(content: Content) -> Iterator[Problem]:
    shapes = [*SYMBOLS, *SCENERY]
    own: dict[str, Choices] = {
        "terrain": {"pattern": TEXTURES, "shape": SYMBOLS},
        "hexsides": {"shape": hexsides.SHAPES},
        "sides": {"pattern": BANDS},
        "units": {"shape": SYMBOLS},
    }
    own["links"] = {"shape": links.SHAPES if content.map.links else [*links.SHAPES, *shapes]}
    for section, records in content.records.items():
        choices = {"shape": shapes, "over": records, **own.get(section, {})}
        for record in records.values():
            yield from _faults(content, record, (section, record.id), choices)
    for owner, variables in content.variables.items():
        choices = {"shape": shapes, "show": (*_SHOWS.get(owner, ()), "nowhere")}
        for variable in variables.values():
            yield from _faults(content, variable, ("variables", owner, variable.name), choices)


def _faults(
    content: Content, owner: Record | Field, path: tuple[str, ...], choices: Choices
) -> Iterator[Problem]:
    for key, value in written(owner).items():
        if key in choices and value not in choices[key]:
            hint = nearest(value, choices[key]) or f"choose from: {', '.join(choices[key])}"
        elif key in ("colour", "ink") and not colours.parse(value):
            hint = nearest(value, colours.NAMES) or 'write a name such as green, or "#6b8e4e"'
        elif key == "art" and not ART.fullmatch(value.strip()):
            hint = 'give only the "d" of an SVG path, such as "M10,90 L50,10 L90,90 Z"'
        else:
            continue
        message = f'a look here cannot have "{key}" {quoted(value)}'
        yield Problem(content.where(*path, "look", key) or owner.span, message, hint, "warning")
