"""Declarations: the kinds of record, their fields, and the variables."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from melthoen.core import types
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import did_you_mean, near_miss
from melthoen.core.packs import limits
from melthoen.core.packs.campaign_section import CAMPAIGNS, campaigns_in
from melthoen.core.packs.content import Field, Kind
from melthoen.core.packs.keys import check_keys, lose_names, misspelt
from melthoen.core.packs.pack_tree import TOP_KEYS
from melthoen.core.packs.scalars import check_name, mark_of, text_in
from melthoen.core.packs.validation import Validator
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.types import Type

OWNERS = ("game", "side", "unit", "hex")
RECORD_KEYS = ("extends", "source", "look")
"""What any record may give beside its fields."""
MAP_KEYS = (
    *("name", "description", "source", "rows", "terrain", "edges", "regions", "grid", "legend"),
    *("units", "from", "layer", "requires", "format"),
)
PLAIN_TYPES = {
    "whole number": types.NUMBER,
    "number": types.NUMBER,
    "flag": types.FLAG,
    "text": types.TEXT,
    "hex": types.HEX,
    "area": types.AREA,
    "direction": types.DIRECTION,
    "side": types.SIDE,
    "unit": types.UNIT,
    "unit type": types.record_of("units"),
    "code": types.CODE,
}
_TAKEN = {
    "units": ("at", "type"),
    "sides": ("units",),
    "unit": ("at", "type"),
    "side": ("units",),
    "game": ("phase",),
}
_ALWAYS_TAKEN = (*RECORD_KEYS, "id", "name", "description", "add", "remove")


class Declarations:
    """Every field lacks its default and its look as yet: those may name records and hexes."""

    def __init__(self, root: Node, validator: Validator) -> None:
        self.validator = validator
        self.log = log = validator.log
        self.types = dict(PLAIN_TYPES)
        self.singulars: dict[str, str] = {}
        log.spend(
            "kinds", len(root.part("kinds").entries), limits.KINDS, root.part("kinds").last_key
        )
        for section, node in root.part("kinds").entries.items():
            self._name_kind(section, node, root.part("kinds").entries)
        self._plurals = {f"{name}s": type for name, type in PLAIN_TYPES.items()}
        self._plurals |= {"hexes": types.HEX}
        self._plurals |= {section: self.types[one] for section, one in self.singulars.items()}
        self.kinds = {
            section: self._kind(section, root.part("kinds").entries[section])
            for section in self.singulars
        }
        check_keys(log, root.part("variables"), OWNERS, '"variables"')
        for owner, node in root.part("variables").entries.items():
            if owner not in OWNERS:
                log.broken.update(node.entries)
        self.variables = {
            owner: self._fields(root.part("variables").part(owner), owner, "variable")
            for owner in OWNERS
        }
        self.looks = self._fields(root.part("look_fields"), "look", "field")
        self._check_variables()

    def _name_kind(self, section: str, node: Node, others: Collection[str]) -> None:
        log, singular = self.log, text_in(node, "singular", self.log)
        at = node.get("singular") or node
        if not check_name(section, node, "the name of a kind", log):
            pass
        elif section in TOP_KEYS:
            log.error(node.key, f'"{section}" cannot be a kind: packs use that key already')
        elif not singular:
            hint = did_you_mean(section, others) or f"add singular: {section.removesuffix('s')}"
            if section not in log.broken:
                log.error(node.key, f'the kind "{section}" is new, so it needs a "singular"', hint)
        elif (section, singular) in (("units", "unit"), ("sides", "side")):
            self.singulars[section] = singular
            return
        elif singular in self.types:
            log.error(at.span, f'there is a type "{singular}" already', "choose another singular")
        elif check_name(singular.replace(" ", "_"), at, "a singular", log):
            self.singulars[section] = singular
            self.types[singular] = types.record_of(section)
            return
        log.broken.update((section, section.removesuffix("s"), *node.part("fields").entries))

    def _kind(self, section: str, node: Node) -> Kind:
        fields = {
            "name": Field("name", types.TEXT, node.key, "What it is called."),
            "description": Field("description", types.TEXT, node.key, "What it is.", default=""),
            **self._fields(node.part("fields"), section, "field"),
        }
        description = text_in(node, "description", self.log)
        return Kind(section, self.singulars[section], fields, node.key, description)

    def _fields(self, shelf: Node, owner: str, noun: str) -> dict[str, Field]:
        log, fields = self.log, {}
        if len(shelf.entries) > limits.FIELDS:
            log.stop(shelf.last_key, f'"{owner}" has more than {limits.FIELDS} {noun}s, the limit')
        for name, node in shelf.entries.items():
            field = None
            if name in _ALWAYS_TAKEN or name in _TAKEN.get(owner, ()):
                message = f'"{name}" cannot be declared here: it has a meaning already'
                log.error(node.key, message, f"give the {noun} another name")
            elif "type" not in node.entries:
                hint = did_you_mean(name, shelf.entries) or "add one, such as type: whole number"
                if not misspelt(log, "type", node) and name not in log.broken:
                    log.error(node.key, f'the {noun} {quoted(name)} needs a "type"', hint)
            elif check_name(name, node, f"the name of a {noun}", log):
                field = self.field(name, node, noun)
            if field:
                fields[name] = field
            else:
                log.broken.update((name, node.part("layer").text))
        return fields

    def field(self, name: str, node: Node, noun: str) -> Field | None:
        """What a declaration says. Without a `type` it is a number."""
        log, written = self.log, node.get("type")
        words = " ".join(written.text.split()) if written else "number"
        type = self.type(written or node, words)
        if type is None:
            return None
        inner = type.item or type
        if inner == types.UNIT and noun != "variable":
            hint = 'for a type of piece, write "unit type"'
            log.error((written or node).span, 'only a variable can hold a "unit", a piece', hint)
            return None
        if inner == types.CODE and (noun != "field" or type.item or node.get("per")):
            log.error((written or node).span, 'only a plain field of a kind can hold "code"')
            return None
        for key in ("minimum", "maximum", "above", "never", "takes"):
            wanted = types.CODE if key == "takes" else types.NUMBER
            if inner != wanted and (given := node.get(key)):
                log.error(given.key, f'"{key}" is only for the type {wanted.name}', "delete it")
        if per := node.get("per"):
            section = self.section(per)
            if section is None:
                return None
            type = Type("per", section, type)
        optional, takes = bool(self._setting(node, "optional", types.FLAG)), node.get("takes")
        return Field(
            name,
            type.or_nothing() if optional else type,
            node.key,
            text_in(node, "description", log),
            whole="whole number" in words.lower(),
            minimum=self._setting(node, "minimum", types.NUMBER),
            maximum=self._setting(node, "maximum", types.NUMBER),
            layer=text_in(node, "layer", log),
            signature=takes.excerpt() if takes and text_in(node, "takes", log) else None,
            above=self._setting(node, "above", types.NUMBER),
            never=bool(self._setting(node, "never", types.FLAG)),
            required=not optional and "default" not in node.entries,
            source=mark_of(node.get("source"), log),
            secret=self._setting(node, "secret", types.FLAG) if noun == "variable" else None,
        )

    def _setting(self, node: Node, key: str, type: Type) -> Any:
        """A flag or a bound of a declaration, if it gives one."""
        given = node.get(key)
        if given is None or (given.is_nothing and type == types.NUMBER):
            return None
        return self.validator.value(given, Field(key, type, given.key), type)

    def type(self, node: Node, words: str) -> Type | None:
        holder, of, item = words.partition(" of ")
        if not (of and holder in ("list", "table")):
            holder, item = "", words
        type = self.types.get(item) or self.types.get(item.lower())
        if holder and (type := type or self._plurals.get(item)):
            return Type(holder, item=type)
        if type is None and ("type", item) in self.log.gone:
            self.log.unknown(node.span, "type", item, (), "type")
        elif type is None and item not in self.log.broken:
            alike = {"int": "whole number", "integer": "whole number", "bool": "flag"}
            alike |= {"boolean": "flag", "string": "text", "str": "text", "float": "number"}
            hint = did_you_mean(alike.get(item, item).upper(), self.types)
            usual = (
                "use whole number, number, flag, text, hex, area, list of ... or a kind's singular"
            )
            if item.lstrip("-").isdigit() or item in ("yes", "no"):
                meant = "flag" if item.isalpha() else "whole number"
                hint = f"write it like {{type: {meant}, default: {item}}}"
            self.log.error(node.span, f"there is no type {quoted(item)}", hint or usual)
        return type

    def section(self, node: Node) -> str | None:
        """The kind that a node names, by its section or its singular."""
        for section, singular in self.singulars.items():
            if node.text in (section, singular) or (section, node.text) == ("units", "unit type"):
                return section
        self.log.unknown(node.span, "kind", node.text, self.singulars, "kinds")
        return None

    def _check_variables(self) -> None:
        log, layers = self.log, list(MAP_KEYS)
        for owner, variables in self.variables.items():
            for name, field in list(variables.items()):
                twin = self.kinds["units"].fields.get(name) if owner == "unit" else None
                if field.layer and owner != "hex":
                    log.error(field.span, 'only a variable of a hex can have a "layer"')
                elif field.layer in layers:
                    message = f"a map has the key {quoted(field.layer)} already"
                    log.error(field.span, message, 'give "layer" another name')
                    variables[name] = replace(field, layer="")
                elif field.layer:
                    layers.append(field.layer)
                if field.required and twin and twin.type != field.type:
                    message = f'the variable "{name}" starts from the field at {twin.span}'
                    log.error(field.span, f"{message}, so it needs the same type")
                elif field.required and not twin and name not in log.broken:
                    hint = 'add "default: ..." or "optional: yes"'
                    log.error(field.span, f'the variable "{name}" needs a starting value', hint)

    def unknown_sections(self, root: Node) -> None:
        """Report each key of a pack that is neither the format's nor a kind's."""
        for key, node in root.entries.items():
            if key in self.kinds or key in TOP_KEYS or node is campaigns_in(root):
                continue
            if ("kinds", key) in self.log.removed:
                self.log.unknown(node.key, "section", key, (), "kinds")
            elif key not in self.log.broken:
                homes = [name for name, section in root.entries.items() if key in section.entries]
                hint = did_you_mean(key, [*self.kinds, *TOP_KEYS, CAMPAIGNS])
                hint = f'indent it under "{homes[0]}:"' if homes and not hint else hint
                hint = (
                    hint or 'declare it under "kinds", or name the pack that does under "requires"'
                )
                self.log.error(node.key, f"a pack has no section {quoted(key)}", hint)
            lose_names(self.log, node)
            self.log.broken.add(near_miss(key, [*self.kinds, *TOP_KEYS]))
