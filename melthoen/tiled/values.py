"""A loaded map's values, as a map file spells them."""

from typing import Any

from melthoen.core.board.grid import hexes_of
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.content import Content, Field, Piece, Record
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.sources import ENGINE
from melthoen.core.types import NEVER, Type
from melthoen.pictures.looks import field_of


def spelt(content: Content, value: Any, type: Type) -> Any:
    """A value as text, or as a list or mapping of such."""
    grid = content.map.grid
    if value is None:
        return "none"
    if isinstance(value, Record):
        return value.id
    if isinstance(value, bool):
        return "yes" if value else "no"
    if type.name == "number":
        return "never" if value == NEVER else str(value)
    if type.name == "side":
        return list(content.records["sides"])[value]
    if type.name == "unit":
        return content.pieces[value].id
    if type.name == "direction":
        return grid.directions[value]
    if type.name == "hex":
        return grid.label(value)
    if type.name == "area":
        return [grid.label(hex) for hex in hexes_of(value)]
    if type.name == "list" and type.item:
        return [spelt(content, item, type.item) for item in value]
    if type.name == "per" and type.item:
        return {key: spelt(content, item, type.item) for key, item in value.items()}
    if type.name != "text":
        raise MelthoenError(f"the map gives a value of type {type.name}, which cannot be exported")
    return value


def layer_variables(content: Content) -> list[Field]:
    return [variable for variable in content.variables["hex"].values() if variable.layer]


def own_values(content: Content, piece: Piece) -> dict[str, Any]:
    """The fields and variables in which a piece differs from its type."""
    found = {}
    for name, field in content.kinds["units"].fields.items():
        value = field_of(piece.type, name)
        if name != "look" and value != field_of(piece.type.base, name):
            found[name] = spelt(content, value, field.type)
    for name, variable in content.variables["unit"].items():
        usual = field_of(piece.type, name)
        if piece.variables[name] != (variable.default if usual is None else usual):
            found[name] = spelt(content, piece.variables[name], variable.type)
    return found


def requirements(content: Content) -> list[str]:
    """The installed packs that the map was loaded with, unless that is just the default."""
    ids = [
        pack.id
        for pack in content.packs
        if pack.shipped and not pack.is_scenario and pack.id != ENGINE and " " not in pack.id
    ]
    return [] if ids == [DEFAULT_PACK] else ids
