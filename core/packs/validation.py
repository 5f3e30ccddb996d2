"""Holding declarations, records and values against JSON Schemas, with faults in a modder's words.

Declarations have one schema in every game. A record's is made from its kind, and a value's from
its field. YAML leaves every scalar as text, so "08", "1/3" and "On" are first read as the numbers
and flags that they write, and the schema judges those.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import near_miss
from melthoen.core.packs import limits
from melthoen.core.packs.content import Field
from melthoen.core.packs.keys import check_keys, lose_names
from melthoen.core.packs.scalars import FLAGS, found, number_of
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.types import Type, plain_number

if TYPE_CHECKING:
    from jsonschema import ValidationError

Schema = dict[str, Any]

_BOUNDS = {
    "minimum": "The least that a number may be.",
    "maximum": "The most that a number may be.",
    "above": "A number must be more than this.",
    "never": "Whether a number may be `never`, which is more than any other.",
}
_TYPED = {
    "type": "whole number, number, flag, text, hex, area, direction, side, unit, unit type, code, "
    "the singular of a kind, `list of` one of those, or `table of` one of those.",
    "description": "What it is for.",
    "source": "printed, inferred or designed, and then where.",
    "optional": "Whether it may be absent.",
    **_BOUNDS,
}
_PER = {"per": "A kind. It holds one value for each record of that kind."}
_DEFAULT = {"default": "Its value wherever none is given.", "look": "How it is drawn."}
FIELD = _TYPED | _PER | _DEFAULT | {"takes": "For code: such as `(side: Side) gives Number`."}
VARIABLE = _TYPED | _PER | _DEFAULT | {"layer": "For a hex: the key under `map` that sets it."}
VARIABLE["secret"] = "With yes, only its owner knows it. With no, it shows on an unknown piece."
CONSTANT = _TYPED | _PER | {"value": "Its value."}
TABLE = _TYPED | {
    "name": "What it is called.",
    "parts": "The names of the values in each cell, which is then written like 2/1.",
    "columns": "Ranges of numbers, or ids.",
    "rows": "The cells of each row, by a range of numbers or an id.",
    "row_type": "The kind whose ids the rows are, where that is not plain.",
    "column_type": "The kind whose ids the columns are, where that is not plain.",
}
GRID = {
    "tops": "flat or pointy.",
    "shifted": "even or odd: which columns sit lower or, with pointy tops, which rows sit right.",
    "labels": 'The pattern of a hex\'s label, such as "A{row}-B{column}" or "{column:02}{row:02}".',
}
_BOUND_WORDS = {"minimum": "at least", "exclusiveMinimum": "more than", "maximum": "at most"}
_TYPE_WORDS = {
    "flag": "yes or no",
    "text": "text",
    "code": "text in the rules language",
    "list": "a list, such as [a, b]",
    "table": "ranges, such as {1-3: a, 4-6: b}",
}


def closed(title: str, keys: dict[str, Any], description: str = "", short: bool = False) -> Schema:
    """A mapping with only these keys, each a schema or a description. `short` allows a value."""
    properties = {
        key: {"description": inner} if isinstance(inner, str) else inner
        for key, inner in keys.items()
    }
    schema: Schema = {"title": title, "properties": properties, "additionalProperties": False}
    if not short:
        schema["type"] = ["object", "null"]
    return schema | ({"description": description} if description else {})


def shelf(entry: Schema, description: str) -> Schema:
    """A mapping of any names."""
    return {"type": ["object", "null"], "description": description, "additionalProperties": entry}


def declarations() -> dict[str, Schema]:
    """The schema of each key of a pack that declares things."""
    field = closed("a field's declaration", FIELD, short=True)
    variable = closed("a variable", VARIABLE, short=True)
    kind = {
        "singular": "The word for one of its records, which is also the name of its type.",
        "description": "What its records are.",
        "source": _TYPED["source"],
        "fields": shelf(field, "What each record says."),
    }
    owners = {
        owner: shelf(variable, f"What changes in play, for {whose}.")
        for owner, whose in (
            ("game", "the whole game"),
            ("side", "each side"),
            ("unit", "each piece"),
            ("hex", "each hex"),
        )
    }
    report = {
        "strength": "The variable, field or value of a piece that is reported as `strength`.",
        "state": "The unit variable that is reported as `state`.",
    }
    return {
        "kinds": shelf(closed("a kind", kind), "New sorts of record, or new fields for old ones."),
        "variables": closed('"variables"', owners, "What changes in play."),
        "constants": shelf(closed("a constant", CONSTANT, short=True), "Named figures."),
        "tables": shelf(closed("a table", TABLE), "Results looked up by a number or an id."),
        "look_fields": shelf(field, "What a `look` may hold."),
        "grid": closed("a grid", GRID, "The shape and the labels of the hexes."),
        "report": closed('"report"', report, "What a position says of each piece."),
    }


_DECLARATIONS = declarations()


def _faults(schema: Schema, instance: Any) -> "Iterator[ValidationError]":
    from jsonschema import Draft7Validator

    return Draft7Validator(schema).iter_errors(instance)


def check_declarations(tree: Node, log: Log) -> None:
    """Report where one pack's declarations do not fit the schema."""
    given = {key: _data(node, 5) for key, node in tree.entries.items() if key in _DECLARATIONS}
    for error in _faults({"properties": _DECLARATIONS}, given) if given else ():
        node, schema = tree, error.schema
        assert isinstance(schema, dict)
        for key in error.absolute_path:
            node = node.entries[str(key)]
        if error.validator == "type":
            name = quoted(str(error.absolute_path[-1]))
            hint = 'indent its entries below it, each as "key: value"'
            log.error(node.key, f"{name} must be a mapping, {found(node)}", hint)
            lose_names(log, node)
            log.broken.add(str(error.absolute_path[-1]))
            continue
        known = schema["properties"]
        check_keys(log, node, known, schema["title"])
        for key in node.entries.keys() - known.keys():
            if len(error.absolute_path) < 3:
                lose_names(log, node.entries[key].but(value=node.entries[key].entries))
            if near_miss(key, known) in ("default", "optional", "singular", "fields"):
                log.broken.add(str(error.absolute_path[-1]))
            if "fields" in known:  # a field written beside "fields" instead of under it
                log.broken.add(key)


def _data(node: Node, depth: int) -> Any:
    """As much of a tree as the schema looks at."""
    if node.is_mapping:
        return {key: _data(inner, depth - 1) for key, inner in node.entries.items() if depth}
    return None if node.is_null else [] if node.is_list else node.text


def record_schema(title: str, keys: Iterable[str], required: Iterable[str] = ()) -> Schema:
    """The keys that a record may and must have. Each value is held against its `value_schema`."""
    return closed(title, dict.fromkeys(keys, True)) | {"required": list(required)}


def value_schema(field: Field, type: Type) -> Schema:
    """One value of a field or, where it holds several, one of those."""
    if type.name == "number":
        bounds = {"minimum": field.minimum, "exclusiveMinimum": field.above}
        bounds |= {"maximum": field.maximum}
        given = {keyword: bound for keyword, bound in bounds.items() if bound is not None}
        return {"type": "integer" if field.whole else "number", **given}
    json_types = {"flag": "boolean", "list": "array", "table": "object"}
    return {"type": json_types.get(type.name, "string")}


class Validator:
    """Holds records and values against their schemas, and reports what does not fit.

    jsonschema is slow to import and needs a compiled library, so a game made only of the packs
    that come with the engine is `trusted`: it asks only about what it cannot read.
    """

    def __init__(self, log: Log, trusted: bool) -> None:
        self.log, self.trusted = log, trusted
        self.constants: Collection[str] = ()

    def record(self, node: Node, schema: Schema, section: str = "") -> list[str]:
        """Report a record's unknown fields, and give the names of those that it lacks."""
        given, known = node.entries, schema["properties"]
        if self.trusted and set(schema["required"]) <= given.keys() <= known.keys():
            return []
        broken = {fault.validator for fault in _faults(schema, given)}
        if "additionalProperties" in broken:
            # The values of a field that a pack removed go with it.
            gone = [key for key in given if ("kinds", section, "fields", key) in self.log.removed]
            check_keys(self.log, node.without(*gone), known, schema["title"], "field")
        if "required" in broken:
            return [key for key in schema["required"] if key not in given]
        return []

    def value(self, node: Node, field: Field, type: Type) -> Any:
        """The number, flag or text that a scalar writes, or None if that does not fit."""
        value = _spelt(node, type)
        if self.trusted and value is not None:
            return value
        schema = value_schema(field, type)
        keyword = _broken_keyword(tuple(schema.items()), value)
        if keyword is None:
            return value
        if keyword == "type":
            wanted, hint = _wanted(field, type), self._hint(node.text.strip(), field, type)
        else:
            wanted, hint = f"{_BOUND_WORDS[keyword]} {plain_number(schema[keyword])}", ""
        self.log.error(node.span, f'"{field.name}" must be {wanted}, {found(node)}', hint)
        return None

    def _hint(self, text: str, field: Field, type: Type) -> str:
        if type.name != "number":
            return "put it in quotes" * (type.name in ("text", "code"))
        if re.fullmatch(r"-?\d+,\d+", text[:40]):
            return "write a decimal with a point, as in 1.5, and thousands with nothing between"
        if field.name in self.constants and text.isidentifier():
            return f"for anything else, write {field.name}: {{type: ..., value: {text}}}"
        if re.search(rf"\d{{{limits.DIGITS + 1}}}", text[:100]):
            return f"a number may have {limits.DIGITS} digits"
        return ""


def _spelt(node: Node, type: Type) -> Any:
    text = node.text.strip()
    if not node.is_scalar or type.item:
        return None
    if type.name == "number":
        return number_of(text)
    if type.name == "flag":
        return FLAGS.get(text.lower())
    if type.name == "text":
        return "" if node.is_null else text
    return text or None


@lru_cache(maxsize=4096, typed=True)
def _broken_keyword(schema: tuple[tuple[str, Any], ...], value: Any) -> str | None:
    """Cached, since `extends` and `per` can repeat one value a million times."""
    return next((str(fault.validator) for fault in _faults(dict(schema), value)), None)


def _wanted(field: Field, type: Type) -> str:
    if type.name == "number":
        return ("a whole number" if field.whole else "a number") + " or never" * field.never
    if type.name == "record":
        return f"the id of one of the {type.of}"
    return _TYPE_WORDS.get(type.name, f"a {type.name}")
