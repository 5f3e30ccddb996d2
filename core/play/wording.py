"""Values of the rules language as words, and as plain JSON."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from melthoen.core.board.grid import hexes_of
from melthoen.core.language.symbols import Message
from melthoen.core.language.typenames import TypeNames
from melthoen.core.packs.content import Content, Record
from melthoen.core.runtime.chance import OpenRoll
from melthoen.core.runtime.slots import ID, TYPE, World
from melthoen.core.translation.gaps import CAPITAL, made_of, tags_of
from melthoen.core.translation.language import codes_for, language, listed, tr, translation_of
from melthoen.core.types import HEX, Number, Type, plain_number

_CAPITAL_NOUNS = ("de", "lb")
"""The languages in which every noun has a capital."""


def number_text(number: Number) -> str:
    """Halves and the like as decimals, and other fractions as fractions."""
    if isinstance(number, Fraction) and 1000 % number.denominator:
        return str(number)
    return str(plain_number(number))


def uncapitalised(name: str) -> str:
    return name[:1].lower() + name[1:]


class Wording:
    def __init__(self, content: Content, types: TypeNames) -> None:
        self.content, self.types, self.grid = content, types, content.map.grid
        self.sides = tuple(content.records.get("sides", {}).values())
        self._places = {
            hex: value.name
            for layer in content.map.layers.values()
            for hex, value in layer.items()
            if isinstance(value, Record)
        }
        self._numbered: tuple[Sequence[str], dict[str, int]] = (), {}
        self._keeps_capitals = codes_for(language())[0] in _CAPITAL_NOUNS

    def piece_numbers(self, ids: Sequence[str]) -> dict[str, int]:
        known = self._numbered
        if known[0] is not ids:
            known = self._numbered = ids, {id: at for at, id in enumerate(ids)}
        return known[1]

    def piece(self, world: World, unit: int) -> str:
        id, type = world[ID][unit], world[TYPE][unit]
        name, written = type.name, type["name"]
        if written != type.base["name"]:
            is_told = id.casefold() in name.casefold()
            return name if is_told else made_of([name], lambda form: f"{form[0]} ({id})")
        if id.startswith(type.id) and name == written:
            return str(id)
        lower = not (self._keeps_capitals or CAPITAL in tags_of(name))
        return made_of([name], lambda form: f"{id} {uncapitalised(form[0]) if lower else form[0]}")

    def word(self, world: World, value: Any, type: Type) -> str:
        """As an order gives it."""
        if type.name == "bundle":
            return self.grid.label(value[0])
        return str(value if isinstance(value, Fraction) else self.plain(world, value, type))

    def text(self, world: World, value: Any, type: Type) -> str:
        """As a sentence gives it."""
        kind = type.name
        if value is None:
            return tr("nothing")
        if kind == "number":
            return str(value) if isinstance(value, OpenRoll) else number_text(value)
        if kind == "flag":
            return tr("yes") if value else tr("no")
        if kind == "text":
            return self.content.phrasebook.value(value)
        if kind == "unit":
            return self.piece(world, value)
        if kind == "hex":
            label = self.grid.label(value)
            return f"{label} ({self._places[value]})" if value in self._places else label
        if kind in ("side", "record"):
            name: str = (self.sides[value] if kind == "side" else value).name
            return name
        if kind in ("list", "area"):
            items: Sequence[Any] = hexes_of(value) if kind == "area" else value
            worded = (self.text(world, item, type.item or HEX) for item in items)
            return listed(worded, count=len(items)) if items else tr("none")
        if kind == "per" and type.item:
            records = self.content.records[type.of]
            entries = (
                (records[id].name, self.text(world, x, type.item)) for id, x in value.items()
            )
            return f"({'; '.join(map(' '.join, entries))})"
        if kind == "bundle":
            parts = self.types.bundles[type.of]
            if type.of == "Route":
                return self.text(world, value[0], HEX)
            words = [
                f"{p.name} {self.text(world, value[at], p.type)}" for at, p in enumerate(parts)
            ]
            return f"({'; '.join(words)})"
        return str(self.plain(world, value, type))

    def plain(self, world: World, value: Any, type: Type) -> Any:
        """As JSON gives it: ids and labels."""
        kind = type.name
        if value is None or kind in ("flag", "text"):
            return value
        if kind == "number":
            return str(value) if isinstance(value, OpenRoll) else plain_number(value)
        if kind in ("list", "area"):
            items = hexes_of(value) if kind == "area" else value
            return [self.plain(world, item, type.item or HEX) for item in items]
        if kind == "bundle":
            parts = enumerate(self.types.bundles[type.of])
            return {part.name: self.plain(world, value[at], part.type) for at, part in parts}
        if kind in ("per", "table") and type.item:
            pairs = value.items() if kind == "per" else zip(value.labels, value.values, strict=True)
            return {key: self.plain(world, item, type.item) for key, item in pairs}
        if kind == "hex":
            return self.grid.label(value)
        if kind == "direction":
            return self.grid.directions[value]
        if kind == "unit":
            return world[ID][value]
        if kind == "code":
            return value.excerpt.text
        return (self.sides[value] if kind == "side" else value).id

    def message(self, world: World, message: Message, arguments: Sequence[Any]) -> str:
        pairs = zip(arguments, message.types, strict=True)
        return self.sentence(message, [self.text(world, value, type) for value, type in pairs])

    def sentence(self, message: Message, gaps: Sequence[str]) -> str:
        """In the language in use, given the words for each of its gaps."""
        named = dict(zip(message.names, gaps, strict=True))
        count = "" if message.counted is None else gaps[message.counted]
        return (
            self.content.phrasebook.sentence(message.original, named, count)
            or translation_of(message.original, named)
            or "".join(part if isinstance(part, str) else gaps[part] for part in message.parts)
        )


class Words:
    """Words for the values of one game in play, whose pieces it knows."""

    def __init__(self, wording: Wording, world: World) -> None:
        self._wording, self._world = wording, world

    def piece(self, piece: int) -> str:
        """Such as "b1 scouts"."""
        return self._wording.piece(self._world, piece)

    def hex(self, hex: int) -> str:
        """Its label, with the name of what is built there."""
        return self.text(hex, HEX)

    def term(self, id: str) -> str:
        """The id of a variable or the like, translated if it can be."""
        return self._wording.content.phrasebook.term(id)

    def record(self, section: str, id: str) -> str:
        """The id of a record, or its name if that has been translated."""
        found = self._wording.content.records.get(section, {}).get(id)
        return found.name if found and found.name != found["name"] else id

    def text(self, value: Any, type: Type) -> str:
        """As a sentence gives it."""
        return self._wording.text(self._world, value, type)

    def word(self, value: Any, type: Type) -> str:
        """As an order gives it."""
        return self._wording.word(self._world, value, type)

    def plain(self, value: Any, type: Type) -> Any:
        """As JSON gives it: ids and labels."""
        return self._wording.plain(self._world, value, type)
