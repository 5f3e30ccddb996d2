"""What follows a dot, and the tests `has` and `with`."""

import ast

from melthoen.core import types
from melthoen.core.diagnostics.phrases import a
from melthoen.core.language import emit
from melthoen.core.language.calls import call_with
from melthoen.core.language.context import Context
from melthoen.core.language.figure_reads import read_field
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.loops import loop_through
from melthoen.core.language.mistaken_names import how_to_read, how_to_test, status_meant
from melthoen.core.language.names import UNITS, read_roster, read_variable, record_value
from melthoen.core.language.places import as_place
from melthoen.core.language.symbols import ANYONE, Expr, Fault, Routine
from melthoen.core.packs.content import Field
from melthoen.core.runtime import slots
from melthoen.core.types import Type
from melthoen.grammar.tree import Node

BUILT_IN = {
    "hex": {
        "units": "The pieces in it that fight.",
        "pieces": "All the pieces in it.",
        "row": "Its row, from 1.",
        "column": "Its column, from 1.",
    },
    "side": {
        "units": "Its pieces on the map that fight.",
        "pieces": "All its pieces on the map.",
        "waiting": "Its pieces that have not come on to the map.",
        "left": "Its pieces that have left the map.",
        "eliminated": "Its pieces that have been destroyed.",
    },
}


def section_of(type: Type) -> str:
    """The section whose fields something has, or ""."""
    return {"unit": "units", "side": "sides", "record": type.of}.get(type.name, "")


def fields_of(context: Context, type: Type) -> dict[str, Field]:
    kind = context.content.kinds.get(section_of(type))
    return dict(kind.fields) if kind else {}


def value_about(context: Context, type: Type, name: str) -> Routine | None:
    """A value that takes one thing of this type, and so reads like a field of it."""
    routine = context.named["value"].get(name)
    fits = routine and len(routine.parameters) == 1 and routine.parameters[0].type == type
    return routine if fits else None


def member_types(context: Context, type: Type) -> dict[str, Type]:
    """The variables, fields and parts of a type."""
    if type.name == "bundle":
        return {part.name: part.type for part in context.types.bundles.get(type.of, ())}
    variables = context.layout.variables.get(type.name, {})
    return {name: found.type for name, found in (fields_of(context, type) | variables).items()}


def member_names(context: Context, type: Type) -> list[str]:
    """All that may follow a dot."""
    if type.name in ("list", "area") and (item := type.item or types.HEX):
        return member_names(context, item)
    if type.name == "per":
        return list(context.content.records.get(type.of, ()))
    values = [name for name in context.named["value"] if value_about(context, type, name)]
    return [*member_types(context, type), *BUILT_IN.get(type.name, ()), *values]


def record_in(body: Body, of: Expr, field: str) -> ast.expr:
    """The record that holds the fields of a piece, a side or a record."""
    if of.type == types.UNIT:
        body.read(field, of)
        return emit.expression("S[TYPE][of]", of=of.py)
    if of.type == types.SIDE:
        sides = tuple(body.context.content.records.get("sides", {}).values())
        return emit.expression("sides[of]", sides=body.context.constant(sides), of=of.py)
    return of.py


def _built_in(body: Body, of: Expr, name: str) -> Expr:
    context = body.context
    if name in ("row", "column"):
        template = "of // columns + 1" if name == "row" else "of % columns + 1"
        columns = context.content.map.grid.columns
        return Expr(emit.expression(template, of=of.py, columns=columns), types.NUMBER)
    if of.type == types.HEX:
        body.read(slots.PIECES_AT, of)
        body.read(slots.STATUS)
        template = "units_at(S, of)" if name == "units" else "pieces_at(S, of)"
        return Expr(emit.expression(template, of=of.py), UNITS)
    if name in ("units", "pieces"):
        slot = slots.UNITS_OF if name == "units" else slots.PIECES_OF
        return read_roster(body, "roster(S, slot, of)", slot, of)
    status = context.constant(context.content.records["statuses"][name])
    return read_roster(body, "with_status(S, of, slot)", status, of)


def member(body: Body, of: Expr, name: Node, node: Node) -> Expr:
    """A member of something present, which `node` wrote. Of a list, it is that of each item."""
    context, type, text = body.context, of.type, name.text
    if text in BUILT_IN.get(type.name, ()):
        context.use(name, "field", None, BUILT_IN[type.name][text])
        return _built_in(body, of, text)
    if variable := context.layout.variables.get(type.name, {}).get(text):
        declared = variable.declared
        span, about = (declared.span, declared.description) if declared else (None, "")
        context.use(name, f"{type.name} variable", span, about, variable.type)
        return read_variable(body, variable, of)
    if field := fields_of(context, type).get(text):
        context.use(name, "field", field.span, field.description, field.type)
        if context.types.holds_pieces(field.type):
            body.read(ANYONE)
        if id(of) in body.routine.records and field.type.name != "code":
            body.routine.records[id(of)] = (*body.routine.records[id(of)][:2], text)
        return Expr(read_field(context, record_in(body, of, text), text), field.type)
    if type.name == "bundle":
        for at, part in enumerate(context.types.bundles.get(type.of, ())):
            if part.name == text:
                context.use(name, "field", part.span, type=part.type)
                return Expr(emit.expression("of[at]", of=of.py, at=at), part.type)
    if type.name == "per" and type.item and text in context.content.records.get(type.of, ()):
        return Expr(emit.expression("of[id]", of=of.py, id=text), type.item)
    if routine := value_about(context, type, text):
        return call_with(body, name, routine, [of])
    if type.name == "area" or (type.name == "list" and type.item):
        return _of_each(body, of, name, node)
    is_id = type.name == "record" and node.text in context.content.records.get(type.of, ())
    is_id &= node.text not in body.locals and text in (*member_names(context, types.HEX), "hex")
    if is_id and (place := as_place(context, node, node.text, types.HEX)):
        return place if text == "hex" else member(body, place, name, node)
    if type.name == "bundle" and type.of not in context.types.bundles:
        raise Fault
    hint = ""
    if type == types.UNIT and text in member_names(context, types.HEX):
        hint = f'that belongs to its hex: write "{node.phrase}.hex.{text}"'
    elif type == types.UNIT and (status := status_meant(text)):
        hint = f'write "{node.phrase} is {status}"'
    elif type == types.SIDE and (status := status_meant(text)):
        hint = f'write "{node.phrase}.{"pieces" if status == "present" else status}"'
    elif text in (*context.content.constants, *context.layout.variables["game"]):
        hint = how_to_read(context, text)
    else:
        hint = how_to_test(context, type, text, node.phrase)
    noun = f"{a(context.types.noun(type))} has no field"
    raise context.unknown(name, noun, member_names(context, type), hint)


def _of_each(body: Body, of: Expr, name: Node, node: Node) -> Expr:
    with loop_through(body, of, node) as loop:
        each = member(body, Expr(loop.name, loop.item.type), name, node)
    if each.type.optional:
        loop.tests.append(emit.expression("x is not None", x=each.py))
    listed, type = loop.listed(each.py), each.type.present()
    if type.name == "list":
        return Expr(emit.expression("flattened(S, x)", x=listed), type)
    return Expr(listed, types.list_of(type))


@form("field")
def _field(body: Body, node: Node, hint: Type | None) -> Expr:
    owner, name = node
    context = body.context
    if owner.kind == "NAME" and owner.text not in body.locals:
        records = context.content.records.get(owner.text, {})
        if name.text in records:
            return record_value(body, name, records[name.text])
        is_value = owner.text in context.layout.variables["game"]
        item = types.UNIT if owner.text == "units" else types.record_of(owner.text)
        item = types.SIDE if owner.text == "sides" else item
        if records and not is_value and name.text not in member_names(context, item):
            noun = f"there is no {context.types.noun(types.record_of(owner.text))}"
            raise context.unknown(name, noun, [*records, *member_names(context, item)])
    return member(body, body.present(owner), name, owner)


def _is_there(body: Body, found: Expr, node: Node) -> ast.expr:
    """Whether an optional thing exists, a flag is set, or a list, an area or a number is any."""
    if found.type.optional:
        return emit.expression("x is not None", x=found.py)
    if found.type == types.FLAG:
        return found.py
    if found.type.name in ("list", "area", "number", "text"):
        return emit.expression("not not x", x=found.py)
    what = body.context.types.words(found.type)
    raise Fault(node, f'"{node.text}" is always there: it is {what}', 'compare it with "is"')


@form("has", "has_no")
def _has(body: Body, node: Node, hint: Type | None) -> Expr:
    owner, name = node
    test = _is_there(body, member(body, body.present(owner), name, owner), name)
    fact = frozenset([body.key(Node("field", node.span, parts=node.parts))])
    if node.kind == "has":
        return Expr(test, types.FLAG, if_true=fact)
    return Expr(emit.expression("not x", x=test), types.FLAG, if_false=fact)


@form("with")
def _with(body: Body, node: Node, hint: Type | None) -> Expr:
    owner, name = node
    context, source = body.context, body.present(owner)
    variable = context.layout.variables["hex"].get(name.text)
    if source.type == types.AREA and variable and (field := variable.declared):
        context.use(name, "hex variable", field.span, field.description, field.type)
        body.read(variable.slot)
        template = (
            "S[slot]" if owner.text == "hexes" and "hexes" not in body.locals else "S[slot] & x"
        )
        return Expr(emit.expression(template, slot=variable.slot + 1, x=source.py), types.AREA)
    with loop_through(body, source, owner) as loop:
        each = member(body, Expr(loop.name, loop.item.type), name, owner)
        loop.tests.append(_is_there(body, each, name))
    return body.convert(Expr(loop.listed(), types.list_of(loop.item.type)), source.type, node)
