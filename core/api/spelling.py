"""Loading in reverse: what a file must say to give the values that were loaded."""

from typing import Any

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.content import Content, Field, Piece
from melthoen.core.packs.links import by_link as by_link
from melthoen.core.packs.provenance import plain_value
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.sources import ENGINE
from melthoen.core.types import NEVER, Type


def spelt(content: Content, value: Any, type: Type) -> Any:
    """A value as a pack writes it: text such as "yes", "1/3" or "A1-B2", or a list or mapping."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if type.name == "number":
        return "never" if value == NEVER else str(value)
    if type.name == "list" and type.item:
        return [spelt(content, item, type.item) for item in value]
    if type.name == "per" and type.item:
        return {key: spelt(content, item, type.item) for key, item in value.items()}
    if type.name in ("table", "code", "bundle"):
        raise MelthoenError(f"the map gives a value of type {type.name}, which cannot be exported")
    return plain_value(content, value, type)


def layer_variables(content: Content) -> list[Field]:
    """The hex variables that a map can set."""
    return [variable for variable in content.variables["hex"].values() if variable.layer]


def own_values(content: Content, piece: Piece) -> dict[str, Any]:
    """The fields and variables in which a piece differs from its type."""
    found: dict[str, Any] = {}
    fields, variables = content.kinds["units"].fields, content.variables["unit"]
    takes_start = "start" not in {*fields, *variables}
    for name, field in fields.items():
        value = piece.type.get(name)
        if name != "look" and value != piece.type.base.get(name):
            found[name] = spelt(content, value, field.type)
    for name, variable in variables.items():
        usual = piece.type.get(name)
        if piece.variables[name] != (variable.default if usual is None else usual):
            under = found.setdefault("start", {}) if name in fields and takes_start else found
            under[name] = spelt(content, piece.variables[name], variable.type)
    return found


def requirements(content: Content) -> list[str]:
    """The installed packs that the map was loaded with, unless that is just the default."""
    ids = [
        pack.id
        for pack in content.packs
        if pack.shipped and not pack.is_scenario and pack.id != ENGINE and " " not in pack.id
    ]
    return [] if ids == [DEFAULT_PACK] else ids
