"""What a player is told about a piece or a hex, in the words and fields of the packs."""

from typing import Any, TypedDict

from melthoen.core.api import Content, Field, PieceState, Position, Record, Type
from melthoen.pictures import counters, marks
from melthoen.pictures.looks import Looks, look_of, spoken, stands_out

_UNTOLD = ("text", "code", "table", "unit", "bundle", "area")


class Card(TypedDict):
    title: str
    about: str
    facts: list[str]


def heading(words: str) -> str:
    """An id or a name as the start of a line."""
    return (words[:1].upper() + words[1:]).replace("_", " ")


def label_of(content: Content, variable: Field) -> str:
    return look_of(variable).label or content.spoken(variable.name)


def id_words(content: Content, section: str, id: str) -> str:
    """The id of a record as words, or its name if that has been translated."""
    found = content.records.get(section, {}).get(id)
    return found.name if found and found.name != found["name"] else spoken(id)


def value_words(looks: Looks, value: Any, type: Type) -> str:
    if type.name == "per" and type.item:
        parts = {key: value_words(looks, item, type.item) for key, item in value.items()}
        if len(set(parts.values())) == 1:
            return next(iter(parts.values()))
        names = (id_words(looks.content, type.of, key) for key in parts)
        return ", ".join(map("{} ({})".format, parts.values(), names))
    return looks.words(value, type)


def record_card(looks: Looks, record: Record) -> Card:
    """Every figure of a record that says something."""
    facts = []
    for name, field in looks.content.kinds[record.section].fields.items():
        value = record.get(name)
        if name in ("look", "extends", "source", "fights") or field.type.name in _UNTOLD:
            continue
        words = value_words(looks, value, field.type) if value else ""
        if words not in ("", "0") and (field.type.name != "number" or value != field.default):
            label = looks.content.spoken(name)
            facts.append(label if value is True else f"{label} {words}")
    about = record.description.strip()
    return {"title": heading(record.name), "about": about, "facts": facts}


def piece_facts(looks: Looks, piece: PieceState) -> list[str]:
    """The variables in which a piece is not as usual."""
    found = []
    for name, variable in looks.content.variables.get("unit", {}).items():
        value = piece.variables.get(name)
        told = variable.type.name not in _UNTOLD and look_of(variable).show != "nowhere"
        if told and stands_out(variable, value) and value != piece.type.get(name):
            found.append(counters.reading(looks, variable, value))
    return found


def hex_contents(looks: Looks, snapshot: Position, hex: int) -> list[Record | str]:
    """What lies in a hex and round it. What has no record is given in words."""
    grid, terrain = looks.content.map.grid, snapshot.terrain[hex]
    found: list[Record | str] = [terrain] if terrain else []
    for variable, value in marks.shown(looks, snapshot, hex):
        label = marks.mark_look(looks, variable, value).label
        found.append(value if isinstance(value, Record) else heading(label))
    for other in grid.neighbours[hex]:
        pair = min(hex, other), max(hex, other)
        for record in (snapshot.hexsides.get(pair), *snapshot.links.get(pair, ())):
            if record and record not in found:
                found.append(record)
    return found
