"""What a bare name means. The type that is expected settles a name that several kinds share."""

import difflib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from melthoen.core import types
from melthoen.core.diagnostics.phrases import listing
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language import emit
from melthoen.core.language.calls import call_routine
from melthoen.core.language.context import Context
from melthoen.core.language.figure_reads import read_figure
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.mistaken_names import how_to_read
from melthoen.core.language.places import as_place
from melthoen.core.language.symbols import ANYONE, BROKEN, IDENTITY, Expr, Fault
from melthoen.core.language.typenames import UNIT_TYPE
from melthoen.core.packs.content import Record
from melthoen.core.runtime import slots
from melthoen.core.runtime.slots import Variable
from melthoen.core.types import Type
from melthoen.grammar.parser import unquote
from melthoen.grammar.tree import Node
from melthoen.grammar.words import RESERVED

UNITS, SIDES = types.list_of(types.UNIT), types.list_of(types.SIDE)

BUILT_IN = {
    "turn": "The number of this turn, from 1.",
    "turns": "How many turns the scenario has.",
    "phase": "The phase now.",
    "units": "The pieces on the map that fight.",
    "pieces": "All the pieces on the map.",
    "hexes": "The whole map.",
    "sides": "The sides, player 1 first.",
    "directions": "The six directions, clockwise.",
    "unit_types": "The types of piece.",
}


def read_variable(body: Body, variable: Variable, of: Expr | None = None) -> Expr:
    body.read(variable.slot, of)
    if body.context.types.holds_pieces(variable.type):
        body.read(ANYONE)
    if of is None:
        found = Expr(emit.expression("S[slot]", slot=variable.slot), variable.type)
        if variable.type.name == "record" and not variable.type.optional:
            body.routine.records[id(found)] = found, variable.slot, IDENTITY
        return found
    template = "S[slot][of]"
    if variable.owner == "hex" and variable.slot != slots.TERRAIN:
        template = "S[slot].get(of)" if variable.default is None else "S[slot].get(of, default)"
    default = body.context.constant(variable.default)
    return Expr(
        emit.expression(template, slot=variable.slot, of=of.py, default=default), variable.type
    )


def read_roster(body: Body, template: str, slot: Any, of: Expr | None = None) -> Expr:
    body.read(slots.PIECES_OF)
    body.read(slots.STATUS)
    sides = of.py if of else body.context.constant(tuple(range(body.context.store.sides)))
    return Expr(emit.expression(template, slot=slot, of=sides), UNITS)


def record_value(body: Body, node: Node, record: Record) -> Expr:
    context = body.context
    type = types.SIDE if record.section == "sides" else types.record_of(record.section)
    context.use(node, record.section, record.span, record["description"], type)
    return Expr(context.constant(record.index if type == types.SIDE else record), type)


def ids_of(context: Context, type: Type) -> list[str]:
    """The names that stand for a value of a type."""
    content = context.content
    if type.name in ("record", "side"):
        return list(content.records.get(type.of or "sides", ()))
    if type.name == "direction":
        return list(content.map.grid.directions)
    if type.name == "unit":
        return context.piece_ids
    return list(content.regions) if type.name == "area" else []


def literal(body: Body, node: Node, type: Type) -> Expr | None:
    """The value of one type that has this id, if there is one."""
    context, name = body.context, node.text
    content = context.content
    if type.name in ("record", "side"):
        record = content.records.get(type.of or "sides", {}).get(name)
        return record_value(body, node, record) if record else None
    if name not in (ids := ids_of(context, type)):
        return None
    if type.name == "area":
        asked = content.asked_regions.get(name)
        about = asked.description if asked else ""
        context.use(node, "region", asked.span if asked else None, about, types.AREA)
        return Expr(context.constant(content.regions[name]), types.AREA)
    if type.name == "unit":
        body.read(ANYONE)
        declared = next((piece.span for piece in content.pieces if piece.id == name), None)
        context.use(node, "piece", declared, type=types.UNIT)
    return Expr(context.constant(ids.index(name)), type.present())


def _whole_section(body: Body, node: Node, section: str) -> Expr:
    context = body.context
    if section == "sides":
        return Expr(context.constant(tuple(range(context.store.sides))), SIDES)
    kind = context.content.kinds[section]
    context.use(node, "kind", kind.span, kind.description)
    records = tuple(context.content.records.get(section, {}).values())
    return Expr(context.constant(records), types.list_of(types.record_of(section)))


def _built_in(body: Body, node: Node) -> Expr:
    context, name = body.context, node.text
    context.use(node, "function", None, BUILT_IN[name])
    if name in ("turn", "phase"):
        return read_variable(body, context.layout.variables["game"][name])
    if name in ("units", "pieces"):
        slot = slots.UNITS_OF if name == "units" else slots.PIECES_OF
        return read_roster(body, "rosters(S, slot, of)", slot)
    if name in ("sides", "unit_types"):
        return _whole_section(body, node, "sides" if name == "sides" else UNIT_TYPE.of)
    value, type = {
        "turns": (context.content.turns, types.NUMBER),
        "hexes": (context.content.map.grid.area, types.AREA),
        "directions": (tuple(range(6)), types.list_of(types.DIRECTION)),
    }[name]
    return Expr(context.constant(value), type)


@form("NAME")
def _name(body: Body, node: Node, hint: Type | None) -> Expr:
    context, name = body.context, node.text
    content = context.content
    if local := body.locals.get(name):
        if local.type is BROKEN:
            raise Fault
        body.used.append(local)
        context.meanings.locals[node] = local
        context.use(node, "local", local.span, type=local.type)
        mention = Expr(emit.name(local.identifier), local.type, local.origin, local.open)
        if local.origin is not None:
            body.routine.loose[id(mention)] = mention
        return mention
    variable = context.layout.variables["game"].get(name)
    if hint and not (variable and variable.type.present() == hint.present()):
        by_type = literal(body, node, hint.item if hint.name == "list" and hint.item else hint)
        if by_type:
            return by_type
    if name in BUILT_IN:
        return _built_in(body, node)
    if variable and variable.declared:
        field = variable.declared
        context.use(node, "game variable", field.span, field.description, field.type)
        return read_variable(body, variable)
    if constant := content.constants.get(name):
        context.use(node, "constant", constant.span, constant.description, constant.type)
        value = read_figure(context, ("constants", name), context.constant(constant.value))
        return Expr(value, constant.type)
    routine = context.named["value"].get(name) or context.named["procedure"].get(name)
    if routine and all(parameter.default for parameter in routine.parameters):
        return call_routine(body, node, routine, ())
    if name in content.kinds:
        return _whole_section(body, node, name)
    sections = [section for section, records in content.records.items() if name in records]
    if sections and (place := as_place(context, node, name, hint)):
        return place
    if len(sections) == 1:
        return record_value(body, node, content.records[sections[0]][name])
    if sections:
        options = listing([f'"{section}.{name}"' for section in sections], "or")
        raise Fault(node, f'"{name}" could mean several things here', f"write {options}")
    for type in (types.AREA, types.UNIT, types.DIRECTION):
        if found := literal(body, node, type):
            return found
    if routine:
        example = f"{name}({', '.join(parameter.name for parameter in routine.parameters)})"
        raise Fault(node, f'"{name}" must be told what it is about', f"write {example}")
    raise _unknown(body, node, hint)


_HABITS = {
    "true": 'write "yes"',
    "false": 'write "no"',
    "none": 'write "nothing"',
    "break": 'put the loop in a procedure, and leave that with "stop"',
    "continue": 'put the rest of the loop under an "if", or give the loop a "where"',
}
_GONE_THROUGH = {"unit": "units", "hex": "hexes", "side": "sides"}


def _everything(body: Body) -> Iterator[str]:
    context = body.context
    yield from (*body.locals, *BUILT_IN, *context.layout.variables["game"])
    yield from (*context.content.constants, *context.named["value"], *context.content.kinds)
    yield from (*context.content.regions, *context.named["procedure"])
    for records in context.content.records.values():
        yield from records


def _unknown(body: Body, node: Node, hint: Type | None) -> Fault:
    context, name = body.context, node.text
    advice = _HABITS.get(name.lower(), "")
    if name in RESERVED:
        return Fault(node, f'"{name}" is a word of the language, and not a value')
    if name in context.content.tables:
        return Fault(node, f'"{name}" is a table', f"look something up in it: {name}[...]")
    if not advice and hint and (close := nearest(name, ids_of(context, hint))).startswith("did"):
        return context.unknown(node, f"there is no {context.types.noun(hint)}", (), close)
    for local in body.locals.values():
        fields = set(context.layout.variables.get(local.type.name, ()))
        if local.type == types.UNIT:
            fields |= context.content.kinds["units"].fields.keys()
        if name in fields and not advice:
            advice = f'say whose it is, as in "{local.name}.{name}"'
    if not advice and name not in ("unit", "hex", "side"):
        advice = how_to_read(context, name)
    alike = difflib.get_close_matches(name[:80], islice(_everything(body), 2000), 1, 0.75)
    if alike and not advice and name not in ("unit", "hex", "side"):
        advice = f'did you mean "{alike[0]}"?'
    if not advice and body.locals:
        advice = f"here you can speak of {listing(body.locals)}"
    elif not advice and name in _GONE_THROUGH:
        advice = f'go through them with "for {name} in {_GONE_THROUGH[name]}:"'
        advice = 'write "my side" for the one that acts, or ' * (name == "side") + advice
    if _starts_label(body, node):
        advice = "if that is a hex, put its label in quotes"
    return context.unknown(node, "nothing here is called", (), advice)


def _starts_label(body: Body, node: Node) -> bool:
    """Whether a name is the start of a hex's label."""
    words = node.span.line_text[node.span.column - 1 :].replace(")", " ").replace(",", " ").split()
    return bool(words) and body.context.content.map.grid.find(words[0].rstrip(":]")) is not None


@form("all")
def _all(body: Body, node: Node, hint: Type | None) -> Expr:
    name, kinds = node[0], body.context.content.kinds
    if name.text in ("units", "pieces", "hexes", "directions", "unit_types"):
        return _built_in(body, name)
    if name.text in kinds:
        return _whole_section(body, name, name.text)
    raise body.context.unknown(name, "there is no section", [*kinds, "pieces", "hexes"])


@form("OWNED")
def _owned(body: Body, node: Node, hint: Type | None) -> Expr:
    whose, what = node.text.split()
    body.read(slots.ACTING)
    side = Expr(emit.expression("my_side(S)"), types.SIDE)
    if whose == "enemy":
        routine = body.context.named["value"][f"enemy_{what}"]
        return Expr(body.call(routine, [side]), body.context.result_of(routine, node))
    if what == "side":
        return side
    slot = slots.UNITS_OF if what == "units" else slots.PIECES_OF
    return read_roster(body, "roster(S, slot, S[ACTING])", slot)


@form("TEXT")
def _text(body: Body, node: Node, hint: Type | None) -> Expr:
    text, context = unquote(node), body.context
    if hint is None or hint.name not in ("hex", "area"):
        quoted_id = hint and literal(body, Node("NAME", node.span, text), hint)
        return quoted_id or Expr(context.constant(text), types.TEXT)
    grid = context.content.map.grid
    hex = grid.find(text)
    if hex is None and grid.hexes:
        if place := as_place(context, node, text, hint):
            return place
        raise Fault(node, f"there is no hex {node.text}", grid.extent())
    return Expr(context.constant(hex or 0), types.HEX)
