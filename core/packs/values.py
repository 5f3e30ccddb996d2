"""Reading a node as the value that its declaration says it is."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from melthoen.core.board.grid import FLAT_DIRECTIONS, POINTY_DIRECTIONS
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.diagnostics.suggestions import did_you_mean
from melthoen.core.packs import limits
from melthoen.core.packs.areas import Areas
from melthoen.core.packs.content import Bands, Code, Field, Record
from melthoen.core.packs.kinds import Declarations
from melthoen.core.packs.merging import has_counts, history, is_edit, items_of, layers_of
from melthoen.core.packs.pack_merging import MergedPacks
from melthoen.core.packs.ranges import read_bands
from melthoen.core.packs.sides import player_number
from melthoen.core.packs.validation import Validator, record_schema
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.types import NEVER, Per, Type
from melthoen.grammar.positions import Span

_STAND_INS = {"number": 0, "flag": False, "text": "", "area": 0, "direction": 0, "list": ()}
_NEAREST_DIRECTION = {"N": "NE", "S": "SW", "E": "SE", "W": "NW"}


def stand_in(type: Type) -> Any:
    """What a field holds when its value is faulty or missing."""
    return None if type.optional else Per() if type.name == "per" else _STAND_INS.get(type.name)


class Values:
    """A faulty value is reported and read as a stand-in, so that loading goes on."""

    def __init__(self, declared: Declarations, validator: Validator, merged: MergedPacks) -> None:
        self.log, self.declared, self.validator = merged.log, declared, validator
        self.builds_on, self.scenarios = merged.builds_on, merged.scenarios
        self.stand_ins = merged.stand_ins
        """The (section, id) of each record that was made up for a map loaded alone."""
        self.records: dict[str, dict[str, Record]] = {section: {} for section in declared.kinds}
        self.nodes: dict[str, dict[str, Node]] = {section: {} for section in declared.kinds}
        """Each record as written, with what it inherits."""
        self.areas = Areas(self.log, self.records)
        self.pieces: dict[str, int] = {}
        self._code: dict[Span, Code] = {}
        self._lacking: dict[tuple[Span, str, str], list[str]] = {}

    def read(self, node: Node, field: Field, default: Node | None = None, owner: str = "") -> Any:
        """`default` is what a list edit starts from, and `owner` names the record in messages."""
        type = field.type
        if type.optional and node.is_nothing and node.text not in self.records.get(type.of, ()):
            return None
        if node.is_null and "#" in node.span.line_text and self.log.faulted(node.span):
            return stand_in(type)
        if type.name == "per":
            return Per(self._per(node, field, default, owner))
        return self.typed(node, type, field, default)

    def typed(self, node: Node, type: Type, field: Field, default: Node | None = None) -> Any:
        name = type.name
        if name == "area":
            return self.areas.area(node, default)
        if (
            name == "list"
            and type.item
            and (not node.is_mapping or is_edit(node) or has_counts(node, type.item.name))
        ):
            items = items_of(node, self.log, default, counted=True)
            self.log.spend("filled-in values", len(items), limits.FILLED_VALUES, node.span)
            return tuple(self.typed(item, type.item, field) for item in items)
        if name == "table" and type.item and node.entries:
            return self._bands(node, type.item, field)
        if name == "number" and field.never and node.text.strip().lower() == "never":
            return NEVER
        value = self.validator.value(node, field, type)
        if value is None:
            return stand_in(type)
        if name == "record":
            value = self.record(node, type.of)
        elif name == "hex":
            value = self.areas.hex(node)
        elif name == "direction":
            value = self._direction(node)
        elif name == "side":
            value = self._side(node)
        elif name == "code":
            value = self._code.setdefault(node.span, Code(node.excerpt(), node.pack))
        elif name == "unit":
            value = self._piece(node)
        return stand_in(type) if value is None else value

    def _piece(self, node: Node) -> int | None:
        id = node.text.strip()
        if id.casefold() not in self.pieces:
            self.log.unknown(node.span, "piece", id, self.pieces)
        return self.pieces.get(id.casefold())

    def record(self, node: Node, section: str) -> Record | None:
        records, id = self.records[section], node.text.strip()
        if id not in records:
            self.log.unknown(node.span, self.noun(section), id, records, section)
        return records.get(id)

    def noun(self, section: str) -> str:
        return "unit type" if section == "units" else self.declared.singulars[section]

    def _side(self, node: Node) -> int | None:
        number = player_number(node.text)
        if not self.records["sides"] or not (self.scenarios or node.text in self.records["sides"]):
            return None
        if number and number <= len(self.records["sides"]):
            return number - 1
        side = self.record(node, "sides")
        return side.index if side else None

    def _direction(self, node: Node) -> int | None:
        """A pack cannot know which way a scenario's hexes point, so it gets the next direction."""
        directions = self.areas.grid.directions
        name = re.sub(r"ORTH|OUTH|AST|EST|[ _-]", "", node.text[:20].upper())
        if name in FLAT_DIRECTIONS + POINTY_DIRECTIONS and node.pack not in self.scenarios:
            name = name if name in directions else _NEAREST_DIRECTION[name]
        if name in directions:
            return directions.index(name)
        hint = f"choose from: {', '.join(directions)}"
        self.log.error(node.span, f"this map has no direction {quoted(node.text)}", hint)
        return None

    def _bands(self, node: Node, item: Type, field: Field) -> Bands | None:
        self.log.spend("filled-in values", 5 * len(node.entries), limits.FILLED_VALUES, node.span)
        values = {key: self.typed(entry, item, field) for key, entry in node.entries.items()}
        bands = read_bands(key_layers(node), self.log)
        return bands and replace(bands, values=tuple(values[key] for key in bands.values))

    def _per(self, node: Node, field: Field, default: Node | None, owner: str) -> dict[str, Any]:
        """One value may serve all. Else an id left out takes its parent's, or else the default."""
        section, item = field.type.of, field.type.item or field.type
        records = self.records[section]
        self.log.spend("filled-in values", len(records), limits.FILLED_VALUES, node.span)
        if not node.is_mapping or (item.name == "table" and not records.keys() & node.entries):
            return dict.fromkeys(records, self.typed(node, item, field))
        strays = [key for key in node.entries if key not in records]
        for key in strays if section != "sides" or self.scenarios else ():
            self.log.unknown(node.entries[key].key, self.noun(section), key, records, section)
        for_all = next((old for old in history(node) if not old.is_mapping), None)
        values = {}
        for id, record in records.items():
            given = by_family(record, node.entries) or for_all
            if given is None and default:
                given = by_family(record, default.entries) if default.is_mapping else default
            if given:
                values[id] = self.typed(given, item, field)
                continue
            values[id] = stand_in(item)
            if not did_you_mean(id, strays):
                self.lacks(record, node, f'"{field.name}"', owner)
        return values

    def lacks(self, record: Record, node: Node, what: str, owner: str) -> None:
        """Report a mapping with no entry for a record, at the record if that is the newcomer."""
        noun, pack = self.noun(record.section), self.nodes[record.section][record.id].pack
        if record.id in self.log.broken or (record.section, record.id) in self.stand_ins:
            return
        if pack == node.pack or pack in self.builds_on[node.pack]:
            hint = "add an entry for each"
            self.gather(node.key, f"{what} gives nothing for the {noun}", hint, quoted(record.id))
        else:
            message = f'the new {noun} "{record.id}" needs an entry in {what}'
            hint = f'add those, or let it "extends" another {noun} and share its entries'
            self.gather(record.span, message + " of", hint, owner or str(node.key))

    def gather(self, span: Span, message: str, hint: str, name: str) -> None:
        """Note one more name for a message that ends in a list of them."""
        self._lacking.setdefault((span, message, hint), []).append(name)

    def report_gathered(self) -> None:
        for (span, message, hint), names in self._lacking.items():
            self.log.error(span, f"{message} {listing(dict.fromkeys(names))}", hint)

    def look(self, node: Node | None) -> dict[str, Any]:
        """Only the fields that are given or have a default."""
        fields = self.declared.looks
        look = {name: field.default for name, field in fields.items() if field.default is not None}
        if node is None or node.is_nothing:
            return look
        if not node.is_mapping:
            self.log.error(node.span, '"look" must be a mapping', "write it like {colour: red}")
        self.validator.record(node, record_schema("a look", fields))
        for name, given in node.entries.items():
            if name in fields and (value := self.read(given, fields[name])) is not None:
                look[name] = value
        return look


def by_family(record: Record | None, entries: Mapping[str, Any]) -> Any:
    """The entry for a record, or else for the nearest that it extends."""
    while record and record.id not in entries:
        record = record.parent
    return entries[record.id] if record else None


def key_layers(node: Node) -> list[list[tuple[str, Span]]]:
    """A merged mapping's keys, by the pack or parent that gave them, from the bottom up."""
    return [
        [(key, entry.key) for key, entry in layer.entries.items() if key in node.entries]
        for layer in layers_of(node)
    ]
