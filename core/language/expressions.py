"""Literals, arithmetic, logic, tables and dice."""

import ast
from fractions import Fraction

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.comparisons import negated
from melthoen.core.language.figure_reads import read_cell, read_figure
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.loops import common_type, items_of
from melthoen.core.language.symbols import EMPTY, NOTHING, Expr, Fault, Message, Parameter
from melthoen.core.packs.content import Axis, Table
from melthoen.core.runtime.chance import Die
from melthoen.core.runtime.operations import fit
from melthoen.core.types import NEVER, NUMBER, Type
from melthoen.grammar.tree import Node


@form("NUMBER")
def _number(body: Body, node: Node, hint: Type | None) -> Expr:
    if hint and hint.name in ("hex", "area"):
        hex = body.context.content.map.grid.find(node.text)
        if hex is not None:
            return Expr(ast.Constant(hex), types.HEX)
    return Expr(body.context.constant(fit(Fraction(node.text))), NUMBER)


@form("yes", "no", "nothing", "never")
def _word(body: Body, node: Node, hint: Type | None) -> Expr:
    if node.kind in ("yes", "no"):
        return Expr(ast.Constant(node.kind == "yes"), types.FLAG)
    if node.kind == "never":
        return Expr(ast.Constant(NEVER), NUMBER)
    return Expr(ast.Constant(None), NOTHING)


@form("not")
def _not(body: Body, node: Node, hint: Type | None) -> Expr:
    return negated(body.want(node[0], types.FLAG))


@form("and", "or")
def _logic(body: Body, node: Node, hint: Type | None) -> Expr:
    a = body.want(node[0], types.FLAG)
    with body.nested(a.if_true if node.kind == "and" else a.if_false):
        b = body.want(node[1], types.FLAG)
    if node.kind == "and":
        test = emit.expression("a and b", a=a.py, b=b.py)
        return Expr(
            test, types.FLAG, if_true=a.if_true | b.if_true, if_false=a.if_false & b.if_false
        )
    test = emit.expression("a or b", a=a.py, b=b.py)
    return Expr(test, types.FLAG, if_true=a.if_true & b.if_true, if_false=a.if_false | b.if_false)


@form("conditional")
def _conditional(body: Body, node: Node, hint: Type | None) -> Expr:
    test = body.want(node[0], types.FLAG)
    with body.nested(test.if_true):
        a = body.expr(node[1], hint)
    with body.nested(test.if_false):
        b = body.expr(node[2], hint or a.type)
    type = common_type(body, a.type, b.type)
    a, b = body.convert(a, type, node[1]), body.convert(b, type, node[2])
    return Expr(emit.expression("a if test else b", a=a.py, test=test.py, b=b.py), type)


@form("otherwise")
def _otherwise(body: Body, node: Node, hint: Type | None) -> Expr:
    a = body.expr(node[0], hint)
    b = body.expr(node[1], a.type)
    type = common_type(body, a.type.present(), b.type)
    a, b = body.convert(a, type.or_nothing(), node[0]), body.convert(b, type, node[1])
    return Expr(emit.expression("otherwise(a, lambda: b)", a=a.py, b=b.py), type)


@form("negative")
def _negative(body: Body, node: Node, hint: Type | None) -> Expr:
    return Expr(emit.expression("-x", x=body.want(node[0], NUMBER).py), NUMBER)


@form("times", "over")
def _product(body: Body, node: Node, hint: Type | None) -> Expr:
    a, b = (body.want(part, NUMBER).py for part in node)
    if node.kind == "over":
        refuse_zero(b, node[1])
    template = "times(a, b)" if node.kind == "times" else "over(a, b)"
    return Expr(body.at(emit.expression(template, a=a, b=b), node), NUMBER)


def refuse_zero(divisor: ast.expr, node: Node) -> None:
    if isinstance(divisor, ast.Constant) and divisor.value == 0:
        raise Fault(node, "this divides by zero")


@form("plus", "minus")
def _sum(body: Body, node: Node, hint: Type | None) -> Expr:
    left = body.present(node[0], hint, open=True)
    if left.type.name in ("hex", "unit") or (left.type == EMPTY and hint == types.AREA):
        left = body.convert(left, types.AREA, node[0])
    return combined(body, left, node[0], node[1], adding=node.kind == "plus")


def combined(body: Body, left: Expr, written: Node, right: Node, *, adding: bool) -> Expr:
    """A sum or a difference of numbers, areas or lists."""
    type = left.type
    if type.name not in ("area", "list"):
        left, b = body.convert(left, NUMBER, written), body.want(right, NUMBER, open=True)
        made = emit.expression("a + b" if adding else "a - b", a=left.py, b=b.py)
        return Expr(made, NUMBER, open=left.open or b.open)
    b = body.present(right, type)
    if types.AREA in (type, b.type):
        left, b = body.convert(left, types.AREA, written), body.convert(b, types.AREA, right)
        return Expr(emit.expression("a | b" if adding else "a & ~b", a=left.py, b=b.py), types.AREA)
    if type == EMPTY:
        type = b.type if b.type.name == "list" else types.list_of(b.type)
    assert type.item is not None or type == EMPTY
    if type.item and (b.type.name != "list" or b.type == type.item):
        b = Expr(emit.tuple_of([body.convert(b, type.item, right).py]), type)
    template = "joined(S, a, b)" if adding else "without(S, a, b)"
    made = emit.expression(template, a=left.py, b=body.convert(b, type, right).py)
    return Expr(body.at(made, right), type)


def table_named(body: Body, node: Node) -> Table | None:
    table = None if node.text in body.locals else body.context.content.tables.get(node.text)
    if table:
        body.context.use(node, "table", table.span, table.description)
    return table


def position_in(body: Body, axis: Axis, key: Node) -> ast.expr:
    found = body.expr(key, axis.type, open=True)
    if found.type == types.UNIT and axis.type == types.record_of("units"):
        body.read("*family", found)
        found = Expr(emit.expression("S[TYPE][x]", x=found.py), axis.type)
    found = body.convert(found, axis.type, key)
    made = emit.expression("position(axis, key)", axis=body.context.constant(axis), key=found.py)
    return body.at(made, key)


def _cell(body: Body, table: Table, node: Node) -> Expr:
    context = body.context
    if bool(node[2]) != bool(table.columns):
        shape = "[row, column]" if table.columns else "[row]"
        raise Fault(node, "that is not how this table is read", f"write {table.id}{shape}")
    row = position_in(body, table.rows, node[1])
    column = position_in(body, table.columns, node[2]) if table.columns else 0
    type = table.type
    if table.parts:
        type = Type("bundle", f"result of {table.id}")
        parts = tuple(Parameter(part, table.type, table.span) for part in table.parts)
        context.types.bundles[type.of] = parts
    return Expr(read_cell(context, table, row, column), type)


def entry_key(body: Body, per: Type, node: Node) -> ast.expr:
    """The id under which something with a value for each record keeps one."""
    if per.of == "sides":
        return emit.expression("side_ids[key]", key=body.want(node, types.SIDE).py)
    return emit.expression("key.id", key=body.want(node, types.record_of(per.of)).py)


@form("lookup")
def _lookup(body: Body, node: Node, hint: Type | None) -> Expr:
    if table := table_named(body, node[0]):
        return _cell(body, table, node)
    try:
        found = body.present(node[0])
    except Fault as fault:
        if node[0].kind == "NAME" and "is called" in fault.message:
            tables = body.context.content.tables
            raise body.context.unknown(node[0], "there is no table", tables) from None
        raise
    type = found.type
    if node[2]:
        raise Fault(node[2], f'"{node[0].phrase}" has no columns')
    if type.name == "per" and type.item:
        id = entry_key(body, type, node[1])
        return Expr(emit.expression("x[id]", x=found.py, id=id), type.item)
    if type.name == "table" and type.item:
        key = body.want(node[1], NUMBER, open=True)
        return Expr(emit.expression("band(x, key)", x=found.py, key=key.py), type.item)
    items, item = items_of(body, found, node[0])
    place = body.want(node[1], NUMBER).py
    return Expr(emit.expression("item_at(x, place)", x=items, place=place), item.or_nothing())


@form("roll")
def _roll(body: Body, node: Node, hint: Type | None) -> Expr:
    body.act(node, "roll dice")
    context, name = body.context, node[0]
    dice = context.content.records.get("dice", {})
    if (record := dice.get(name.text)) is None:
        advice = f"the dice are {', '.join(dice)}; " * bool(dice) + 'add others under "dice"'
        raise context.unknown(name, "there is no die", dice, advice)
    context.use(name, "dice", record.span, record["description"])
    line = Message("", (), (), (), body.owner, node.span, scope=tuple(body.locals.values()))
    die = context.constant(Die(record, line))
    die = read_figure(context, (repr(record), "sides"), die)
    made = body.at(emit.expression("S[DICE].roll(S, die)", die=die), node)
    if faces := context.content.faces.get(name.text):
        shown = emit.expression("band(faces, x)", faces=context.constant(faces.bands), x=made)
        return Expr(shown, faces.type)
    return Expr(made, NUMBER, open=True)


@form("rolls")
def _rolls(body: Body, node: Node, hint: Type | None) -> Expr:
    one, times = _roll(body, node, None), body.want(node[1], NUMBER).py
    each = emit.expression("settled(x)", x=one.py) if one.open else one.py
    made = emit.expression("tuple([x for _ in numbers(S, 1, times)])", x=each, times=times)
    return Expr(body.at(made, node), types.list_of(one.type))


@form("pick")
def _pick(body: Body, node: Node, hint: Type | None) -> Expr:
    body.act(node, "pick at random")
    items, type = items_of(body, body.expr(node[0]), node[0])
    return Expr(emit.expression("pick(S, x)", x=items), type.or_nothing())
