"""JSON Schemas for editors, made from what the loaded packs declare.

Editors read YAML 1.2 and other tools YAML 1.1, which type `yes` and `1:3` differently, so each
scalar is accepted in all the forms that those give it.
"""

import re
from collections.abc import Mapping

from melthoen.core.board.grid import FLAT_DIRECTIONS, POINTY_DIRECTIONS
from melthoen.core.packs import limits
from melthoen.core.packs.asked_regions import ASKED_REGION
from melthoen.core.packs.campaign_section import CAMPAIGN_KEYS, CAMPAIGNS
from melthoen.core.packs.content import Content, Field, Kind
from melthoen.core.packs.dice import faces_field
from melthoen.core.packs.kinds import PLAIN_TYPES
from melthoen.core.packs.links import ABOUT, LINKS
from melthoen.core.packs.maps import GRID_CHOICES
from melthoen.core.packs.scalars import FLAGS, MARKS
from melthoen.core.packs.validation import Schema, closed, declarations, shelf, value_schema
from melthoen.core.types import Type, plain_number

_DIALECT = "http://json-schema.org/draft-07/schema#"
_SCALAR: Schema = {"type": ["string", "number", "boolean", "null"]}
_LABEL: Schema = {"type": ["string", "number"]}
_NOTHING: Schema = {"enum": [None, "none", "nothing"]}
_COUNTS: Schema = {
    "type": "object",
    "description": "How many there are of each item.",
    "additionalProperties": {"type": "integer", "minimum": 0, "maximum": limits.COPIES},
}
_SPELLINGS = [spelt for word in FLAGS for spelt in (word, word.title(), word.upper())]
_FLAG: Schema = {"enum": [True, False, *_SPELLINGS]}
_MARK: Schema = {"type": "string", "pattern": f"^({'|'.join(MARKS)})( |$)", "examples": [*MARKS]}
_TEXTS = {
    "pack": "The id of this pack. A one-file mod may leave it out: the file's name serves.",
    "scenario": "The id of this scenario.",
    "version": 'Its version, such as "1.0".',
    "title": "Its name.",
    "description": "What it is.",
    "author": "Who made it.",
    "licence": "The terms on which it may be shared.",
    "story": "What has led to this scenario.",
}
_NEEDS = {
    "requires": 'The packs that it builds on, such as "other >= 1.0".',
    "after": "Packs that load before it, if they are loaded at all.",
    "conflicts": "Packs with which it cannot be loaded.",
}


def pack_schema(content: Content) -> Schema:
    """The schema of any YAML file of a pack or a scenario that builds on this content."""
    writer = _Writer(content)
    keys: dict[str, Schema] = {key: _say(_SCALAR, text) for key, text in _TEXTS.items()}
    keys |= {key: _say(_some(_LABEL), text) for key, text in _NEEDS.items()}
    keys |= writer.declarations()
    keys |= {section: writer.section(kind) for section, kind in content.kinds.items()}
    keys.setdefault(CAMPAIGNS, _campaigns())
    keys.setdefault(LINKS, _say({"type": ["object", "array"]}, ABOUT))
    start = writer.fields(content.variables["game"])
    start["phase"] = _say(_either(writer.ids("phases"), _NOTHING), "The phase to start in.")
    turns = {"type": "integer", "minimum": 1, "maximum": limits.TURNS}
    keys |= {
        "format": _say(_version(limits.FORMAT), "The version of the pack format."),
        "language": _say(_version(limits.LANGUAGE), "The version of the rules language."),
        "remove": _say(_some({"type": "string"}), "Paths to remove, each like section.id."),
        "rules": _say({"type": ["string", "null"]}, "Rules, as in a .rules file."),
        "tests": {"description": "Rule tests."},
        "turns": _say(_either(turns, _digits("")), "How many turns the scenario lasts."),
        "start": closed("start", start, "The first phase, and the game's variables."),
        "regions": writer.regions(),
        "map": _say(_either({"type": "string"}, writer.map()), "A map's id or path, or a map."),
    }
    return writer.document(closed("A pack", keys))


def map_schema(content: Content) -> Schema:
    """The schema of a map file."""
    writer = _Writer(content)
    return writer.document(writer.map())


def _say(schema: Schema, description: str) -> Schema:
    return schema | {"description": description} if description else schema


def _campaigns() -> Schema:
    """Each part may also be written in a short form, which is no mapping and passes as it is."""

    def part(what: str, **inner: Schema) -> Schema:
        properties = {key: inner.get(key, {}) for key in CAMPAIGN_KEYS[what]}
        return {"properties": properties, "additionalProperties": False}

    def each(schema: Schema) -> Schema:
        return {"additionalProperties": schema}

    carry = part('"carry"')
    battle = part("a battle", carry=carry, next=each(part("a branch")))
    sides, endings = each(part("a side of a campaign")), each(part("an ending"))
    campaign = part("a campaign", carry=carry, battles=each(battle), sides=sides, endings=endings)
    return _say(each(campaign), "Scenarios that are played one after another.")


def _either(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def _some(item: Schema) -> Schema:
    """A list, for which a lone value may stand."""
    return _either({"type": ["array", "null"], "items": item}, item)


def _edited(item: Schema, *added: Schema) -> Schema:
    edit = {
        "add": _say(_either(*_some(item)["anyOf"], *added), "Items to add."),
        "remove": {"description": "Items to take out."},
        "before": "The item before which to add them.",
        "after": "The item after which to add them.",
    }
    return _either(*_some(item)["anyOf"], closed("a list edit", edit))


def _version(newest: int) -> Schema:
    return _either({"type": "integer", "minimum": 1, "maximum": newest}, _digits(""))


def _digits(tail: str) -> Schema:
    return {"type": "string", "pattern": f"^[+−–-]?[0-9]+{tail}$"}


def _ref(name: str) -> Schema:
    # Draft 7 ignores whatever stands beside a $ref, a description included.
    return {"allOf": [{"$ref": f"#/definitions/{name}"}]}


class _Writer:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.definitions: dict[str, Schema] = {}
        look = closed("a look", self.fields(content.look_fields))
        self.definitions["a-look"] = look

    def document(self, schema: Schema) -> Schema:
        return {"$schema": _DIALECT, **schema, "definitions": self.definitions}

    def _define(self, name: str, schema: Schema) -> Schema:
        name = re.sub(r"[^\w-]|[^ -~]", lambda found: f"-{ord(found[0]):x}-", name)
        self.definitions[name] = schema
        return _ref(name)

    def ids(self, section: str) -> Schema:
        """The id of a record. Where each scenario brings its own, any id may be right."""
        records = self.content.records[section]
        if section == "sides" or not records:
            return _LABEL | {"examples": [*records]}
        as_flags = sorted({FLAGS[id.lower()] for id in records if id.lower() in FLAGS})
        notes = [record["description"] or record.name for record in records.values()]
        return self._define(
            f"id-of-{section}", {"enum": [*records, *as_flags], "enumDescriptions": notes}
        )

    def fields(self, fields: Mapping[str, Field]) -> dict[str, Schema]:
        return {name: self.field(field) for name, field in fields.items()}

    def field(self, field: Field) -> Schema:
        schema = self.typed(field.type, field)
        schema = _either(schema, _NOTHING) if field.type.optional else schema
        return _say(schema, field.description)

    def typed(self, type: Type, field: Field) -> Schema:
        if type.item:
            item = self.typed(type.item, field)
            if type.name == "list":
                return _either(*_edited(item, _COUNTS)["anyOf"], _COUNTS, _NOTHING)
            if type.name == "table":
                return {"type": "object", "additionalProperties": item}
            by_id = closed(type.of, dict.fromkeys(self.content.records[type.of], item))
            if type.of == "sides" or not by_id["properties"]:
                by_id["additionalProperties"] = item
            return _either(by_id, item)
        if type.name == "record":
            return self.ids(type.of)
        if type.name == "direction":
            return {"type": "string", "examples": sorted({*FLAT_DIRECTIONS, *POINTY_DIRECTIONS})}
        if type.name == "number":
            return _number(field, type)
        others = {"flag": _FLAG, "area": _edited(_LABEL), "hex": _LABEL}
        return others.get(type.name, _SCALAR)

    def _extras(self) -> dict[str, Schema]:
        marks = _either(_MARK, {"type": ["object", "null"], "additionalProperties": _MARK})
        return {
            "source": _say(
                marks, "printed, inferred or designed; or one for each field and `all`."
            ),
            "look": _say(_either(_ref("a-look"), _NOTHING), "How it is drawn."),
        }

    def section(self, kind: Kind) -> Schema:
        records = self.content.records[kind.section]
        keys = self.fields(kind.fields) | self._extras()
        keys["extends"] = _say(_LABEL | {"examples": [*records]}, "Another to copy and change.")
        if kind.section == "dice":
            keys.setdefault("faces", self.field(faces_field(kind.span)))
        if kind.section == "sides":
            keys = self.fields(self.content.variables["side"]) | keys | {"units": self._pieces()}
        record = self._define(f"one-of-{kind.section}", closed(kind.singular, keys))
        listed = _either({"type": "string"}, closed(kind.singular, keys | {"id": "Its id."}))
        return {
            "description": kind.description,
            "type": ["object", "array", "null"],
            "properties": {id: _say(record, one.name) for id, one in records.items()},
            "additionalProperties": record,
            "items": listed,
        }

    def _piece(self, **more: str) -> Schema:
        content = self.content
        keys = self.fields(content.variables["unit"]) | self.fields(content.kinds["units"].fields)
        keys |= {
            "id": _say(_LABEL, "What orders call it. Without one it is numbered within its type."),
            "type": _say(self.ids("units"), "Its unit type."),
            "at": _say(_SCALAR, "Its hex. Without one it waits off the map."),
            "look": self._extras()["look"],
        }
        start = closed("a piece", self.fields(content.variables["unit"]))
        keys.setdefault("start", _say(start, "Its variables at the start, such as after losses."))
        return closed("a piece", {**keys, **more})

    def _pieces(self) -> Schema:
        piece = self._define("a-piece", self._piece())
        return {
            "description": "Its pieces: a list, or a mapping by id.",
            "type": ["object", "array", "null"],
            "items": piece,
            "properties": {"add": _some(piece), "remove": _some(_LABEL)},
            "additionalProperties": piece,
        }

    def regions(self) -> Schema:
        asked = closed("a region", ASKED_REGION)
        return shelf(
            _either(*_edited(_LABEL)["anyOf"], asked),
            "Named areas: labels, `first to last`, and other regions.",
        )

    def declarations(self) -> dict[str, Schema]:
        """The fixed schemas, with the suggestions and the scalars that only an editor needs."""
        keys = declarations()
        kinds = self.content.kinds.values()
        names = [*dict.fromkeys([*PLAIN_TYPES, *(kind.singular for kind in kinds)])]
        typed = [
            keys["look_fields"]["additionalProperties"],
            keys["constants"]["additionalProperties"],
            keys["tables"]["additionalProperties"],
            keys["variables"]["properties"]["game"]["additionalProperties"],
        ]
        for schema in typed:
            inner = schema["properties"]
            inner["type"] |= {"type": "string", "examples": names}
            inner["source"] |= _MARK
            inner["optional"] |= _FLAG
            inner["never"] |= _FLAG
            if "secret" in inner:
                inner["secret"] |= _FLAG
            if "look" in inner:
                inner["look"] = self._extras()["look"]
        for key, choices in GRID_CHOICES.items():
            keys["grid"]["properties"][key]["enum"] = [*choices]
        return keys

    def map(self) -> Schema:
        edge = _either({"type": "array", "items": _LABEL, "minItems": 2, "maxItems": 2}, _LABEL)
        edges = dict.fromkeys([*self.content.records["hexsides"], "none"], _edited(edge))
        paths = _edited(_either({"type": "array", "items": _LABEL}, _LABEL))
        terrain = _SCALAR | {"examples": [*self.content.records["terrain"]]}
        piece = self._piece(side="The side that it belongs to.")
        keys: dict[str, Schema] = {
            "name": _say(_SCALAR, "What the map is called."),
            "description": _say(_SCALAR, "What it shows."),
            "source": _MARK,
            "format": _say(_version(limits.FORMAT), "The version of the pack format."),
            "requires": _say(_some(_LABEL), "The packs whose terrain it uses."),
            "from": _say({"type": "string"}, "The id or path of a map to start from."),
            "layer": _say(_SCALAR, "Which tile layer of that file holds the terrain."),
            "grid": self.declarations()["grid"],
            "rows": {
                "description": "A line for each row: symbols or ids, spaced apart. - is a hole.",
                "type": ["array", "string"],
            },
            "legend": shelf(terrain, "The terrain for which each sign in the rows stands."),
            "terrain": shelf(terrain, "Other terrain for single hexes or areas."),
            "edges": closed("edges", edges, "For each hexside, the pairs of hexes that it parts."),
            LINKS: shelf(paths, "For each link, the paths that it takes from hex to hex."),
            "regions": self.regions(),
            "units": _say(_some(piece), "Pieces to add to the scenario's sides."),
        }
        for field in self.content.variables["hex"].values():
            if field.layer:
                by_hex = shelf(_either(self.field(field), _NOTHING), "")
                layer = _either(by_hex, _edited(_LABEL)) if field.type.name == "flag" else by_hex
                keys[field.layer] = _say(layer, field.description)
        return closed("A map", keys)


def _number(field: Field, type: Type) -> Schema:
    exact = value_schema(field, type)
    number = {key: bound if key == "type" else plain_number(bound) for key, bound in exact.items()}
    never = [{"const": "never"}] if field.never else []
    return _either(number, _digits("" if field.whole else "([./][0-9]+)?"), *never)
