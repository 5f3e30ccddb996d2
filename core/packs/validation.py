"""The JSON Schema of the declarations, which is the same for every game, and the check against it.

The schema settles which keys a declaration may have and where a mapping belongs. What a scalar
means depends on the declared types, so `values` reads those.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import near_miss
from melthoen.core.packs.keys import check_keys, lose_names
from melthoen.core.packs.scalars import found
from melthoen.core.packs.yaml_nodes import Node

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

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
        key: f"The unit variable that is reported as `{key}`." for key in ("strength", "state")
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


@cache
def _validator() -> "Validator":
    from jsonschema import Draft7Validator

    return Draft7Validator({"properties": _DECLARATIONS})


def check_shapes(tree: Node, log: Log) -> None:
    """Report where one pack's declarations do not fit the schema."""
    given = {key: _data(node, 5) for key, node in tree.entries.items() if key in _DECLARATIONS}
    for error in _validator().iter_errors(given) if given else ():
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
