"""The built-in functions, and calls of every sort."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.assignments import place_named
from melthoen.core.language.calls import arguments_for, call_routine, call_with
from melthoen.core.language.expressions import position_in, table_named
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.loops import items_of, loop_over
from melthoen.core.language.members import member, record_in, section_of
from melthoen.core.language.names import read_roster
from melthoen.core.language.symbols import IDENTITY, VOID, Expr, Fault, Parameter
from melthoen.core.language.typenames import ROUTE, UNIT_TYPE
from melthoen.core.packs.sources import ENGINE
from melthoen.core.runtime import slots
from melthoen.core.types import AREA, DIRECTION, FLAG, HEX, NUMBER, SIDE, UNIT, Type, list_of
from melthoen.grammar.tree import Node

Special = Callable[[Body, Node, list[Node]], Expr]
_BORDER = types.record_of("borders")


@dataclass(frozen=True)
class Builtin:
    usage: str
    description: str
    compile: Special


FUNCTIONS: dict[str, Builtin] = {}


def _special(usage: str, description: str) -> Callable[[Special], Special]:
    def register(compile: Special) -> Special:
        FUNCTIONS[usage.partition("(")[0]] = Builtin(usage, description, compile)
        return compile

    return register


def _plain(usage: str, takes: list[Type], gives: Type, template: str, description: str) -> None:
    """A function whose template names its arguments as its usage does."""
    names = usage[:-1].partition("(")[2].split(", ")

    def compile(body: Body, name: Node, given: list[Node]) -> Expr:
        parameters = [Parameter(*pair, name.span) for pair in zip(names, takes, strict=True)]
        found = arguments_for(body, name, parameters, given)
        parts = {key: argument.py for key, argument in zip(names, found, strict=True)}
        return Expr(emit.expression(template, **parts), gives)

    _special(usage, description)(compile)


def _counted(name: Node, given: list[Node], *counts: int) -> list[Node]:
    if len(given) not in counts or any(node.kind == "named" for node in given):
        usage = FUNCTIONS[name.text].usage
        raise Fault(name, f'"{name.text}" is not given what it takes', f"write {usage}")
    return given


def _one_list(body: Body, name: Node, given: list[Node]) -> tuple[ast.expr, Type]:
    (node,) = _counted(name, given, 1)
    return items_of(body, body.expr(node), node)


@_special("count(list)", "How many items a list has, or how many hexes an area has.")
def _count(body: Body, name: Node, given: list[Node]) -> Expr:
    found = body.present(_counted(name, given, 1)[0])
    if found.type == AREA:
        return Expr(emit.expression("x.bit_count()", x=found.py), NUMBER)
    return Expr(emit.expression("len(x)", x=items_of(body, found, given[0])[0]), NUMBER)


@_special("sum(numbers)", "The total of a list of numbers.")
def _sum(body: Body, name: Node, given: list[Node]) -> Expr:
    numbers = body.want(_counted(name, given, 1)[0], list_of(NUMBER))
    return Expr(emit.expression("total(x)", x=numbers.py), NUMBER)


@_special("min(a, b)", "The least of some numbers, or of a list (nothing if it is empty).")
@_special("max(a, b)", "The greatest of some numbers, or of a list (nothing if it is empty).")
def _extreme(body: Body, name: Node, given: list[Node]) -> Expr:
    which = emit.name("min" if name.text == "min" else "max")
    if len(_counted(name, given, *range(1, 100))) == 1:
        numbers = body.want(given[0], list_of(NUMBER))
        made = emit.expression("which(x, default=None)", which=which, x=numbers.py)
        return Expr(made, NUMBER.or_nothing())
    found = [body.want(node, NUMBER, open=True) for node in given]
    made = emit.expression("which(x)", which=which, x=[number.py for number in found])
    return Expr(made, NUMBER, open=any(number.open for number in found))


@_special("round_down(n)", "The whole number at or below it.")
def _round_down(body: Body, name: Node, given: list[Node]) -> Expr:
    (number,) = arguments_for(body, name, [Parameter("n", NUMBER, name.span)], given)
    match number.py:
        case ast.Call(func=ast.Name(id="over") as divide):
            divide.id = "quotient"
            return Expr(number.py, NUMBER)
    return Expr(emit.expression("round_down(n)", n=number.py), NUMBER)


@_special("any(list)", "Whether any item is yes. For a list of other things, whether it has any.")
@_special("all(flags)", "Whether every item of a list is yes.")
def _quantifier(body: Body, name: Node, given: list[Node]) -> Expr:
    (node,) = _counted(name, given, 1)
    which = emit.name("any" if name.text == "any" else "all")
    with loop_over(body, *((node[2], node[1]) if node.kind == "each" else (node,))) as loop:
        each = body.present(node[0]) if node.kind == "each" else Expr(loop.name, loop.item.type)
    if each.type != FLAG and (name.text == "all" or node.kind == "each"):
        hint = f"write it like {name.text}(unit.side is my side for unit in hex.units)"
        raise Fault(node, f'"{name.text}" needs a yes or no for each item', hint)
    test = each.py if each.type == FLAG else ast.Constant(True)
    return Expr(emit.expression("which(x)", which=which, x=loop.lazily(test)), FLAG)


@_special("first(list)", "Its first item, or nothing. first(list, 2) is a list of the first two.")
def _first(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, _counted(name, given, 1, 2)[:1])
    if len(given) == 1:
        return Expr(emit.expression("first(x)", x=items), type.or_nothing())
    count = body.want(given[1], NUMBER).py
    return Expr(emit.expression("first_few(x, count)", x=items, count=count), list_of(type))


@_special("last(list)", "Its last item, or nothing.")
def _last(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, given)
    return Expr(emit.expression("last(x)", x=items), type.or_nothing())


@_special("distinct(list)", "The list with each item only once.")
def _distinct(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, given)
    return Expr(emit.expression("distinct(scanned(S, x))", x=items), list_of(type))


@_special("occurrences(list, item)", "How many times an item is in a list.")
def _occurrences(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, _counted(name, given, 2)[:1])
    item = body.want(given[1], type).py
    return Expr(emit.expression("scanned(S, x).count(item)", x=items, item=item), NUMBER)


@_special("distance(hex, other)", "The distance in hexes, or that to the nearest hex of an area.")
def _distance(body: Body, name: Node, given: list[Node]) -> Expr:
    a = body.want(_counted(name, given, 2)[0], HEX)
    b = body.present(given[1], AREA)
    single = b.type in (HEX, UNIT)
    b = body.convert(b, HEX if single else AREA, given[1])
    template = "distance(a, b)" if single else "distance_to_area(S, a, b)"
    return Expr(emit.expression(template, a=a.py, b=b.py), NUMBER)


@_special("hexside(hex, other)", "What lies between two neighbours, or nothing. It can be set.")
def _hexside(body: Body, name: Node, given: list[Node]) -> Expr:
    a, b = (body.want(node, HEX) for node in _counted(name, given, 2))
    body.read(slots.HEXSIDES, a)
    body.read(slots.HEXSIDES, b)
    made = emit.expression("S[HEXSIDES].get((a, b))", a=a.py, b=b.py)
    return Expr(made, types.record_of("hexsides").or_nothing())


@_special("routes(unit, points)", "The cheapest route to each hex where a piece can end a move.")
def _routes(body: Body, name: Node, given: list[Node]) -> Expr:
    unit = body.want(_counted(name, given, 2)[0], UNIT)
    points = body.want(given[1], NUMBER)
    return Expr(
        body.call(body.context.named["function"]["_routes"], [unit, points]), list_of(ROUTE)
    )


@_special("column(table, key)", "The heading of the column of a table that a key falls in.")
@_special("row(table, key)", "The heading of the row of a table that a key falls in.")
def _heading(body: Body, name: Node, given: list[Node]) -> Expr:
    table = table_named(body, _counted(name, given, 2)[0])
    if table is None:
        raise body.context.unknown(given[0], "there is no table", body.context.content.tables)
    axis = table.rows if name.text == "row" else table.columns
    if axis is None:
        raise Fault(given[0], "this table has no columns")
    labels, at = body.context.constant(axis.labels), position_in(body, axis, given[1])
    return Expr(emit.expression("labels[at]", labels=labels, at=at), types.TEXT)


@_special(
    "lasting(thing)", "How many changes made `for N turns` a piece, hex or variable is under."
)
@_special("expire(thing)", "Ends the lasting changes of a piece, hex or variable now.")
def _lasting(body: Body, name: Node, given: list[Node]) -> Expr:
    (node,) = _counted(name, given, 1)
    layout = body.context.layout
    if (place := place_named(body, node)) and place.type.name not in ("unit", "hex"):
        key, among = place.key, frozenset([place.slot])
    else:
        found = body.present(node)
        if found.type not in (UNIT, HEX):
            raise Fault(node, "a piece, a hex or a variable is needed here")
        key, among = found.py, layout.piece_slots if found.type == UNIT else layout.hex_slots
    body.read(slots.EFFECTS)
    if name.text == "expire":
        body.act(name, "change anything")
    template = "expire(S, among, key)" if name.text == "expire" else "lasting(S, among, key)"
    made = emit.expression(template, among=body.context.constant(among), key=key)
    return Expr(made, VOID if name.text == "expire" else NUMBER)


@_special("_units_of(sides)", "")
@_special("_pieces_of(sides)", "")
def _rosters(body: Body, name: Node, given: list[Node]) -> Expr:
    slot = slots.UNITS_OF if name.text == "_units_of" else slots.PIECES_OF
    return read_roster(body, "rosters(S, slot, of)", slot, body.want(given[0], list_of(SIDE)))


@_special("_occupied(hex)", "")
def _occupied(body: Body, name: Node, given: list[Node]) -> Expr:
    return Expr(emit.expression("S[PIECES_AT][x] != ()", x=body.want(given[0], HEX).py), FLAG)


_HEXES = list_of(HEX)
_STATUS = types.record_of("statuses")
_PHASE = types.record_of("phases")
# fmt: off
_plain("abs(n)", [NUMBER], NUMBER, "abs(n)", "A number without its sign.")
_plain("round_up(n)", [NUMBER], NUMBER, "round_up(n)", "The whole number at or above it.")
_plain("remainder(a, b)", [NUMBER, NUMBER], NUMBER, "remainder(a, b)",
       "What is left of a after dividing by b.")
_plain("numbers(low, high)", [NUMBER, NUMBER], list_of(NUMBER), "numbers(S, low, high)",
       "The whole numbers from one to the other.")
_plain("player(n)", [NUMBER], SIDE.or_nothing(), "item_at(all_sides, n)",
       "The scenario's first side for 1, and so on; or nothing.")
_plain("area(things)", [AREA], AREA, "things", "The area of some hexes, pieces or areas.")
_plain("overlap(a, b)", [AREA, AREA], AREA, "a & b", "The hexes that are in both areas.")
_plain("neighbours(hex)", [HEX], _HEXES, "neighbours_of[hex]",
       "The hexes next to it, clockwise from the first direction.")
_plain("neighbour(hex, towards)", [HEX, DIRECTION], HEX.or_nothing(), "around_hex[hex][towards]",
       "The next hex in a direction, or nothing off the map.")
_plain("within(hex, radius)", [HEX, NUMBER], AREA, "within(S, hex, radius)",
       "The hexes no farther than that from a hex, with the hex itself.")
_plain("ring(hex, radius)", [HEX, NUMBER], AREA, "ring(S, hex, radius)",
       "The hexes exactly that far from a hex.")
_plain("around(area, radius)", [AREA, NUMBER], AREA, "around(S, area, radius)",
       "An area and the hexes no farther than that from it.")
_plain("reachable(area, through)", [AREA, AREA], AREA, "reachable(S, area, through)",
       "An area, and every hex that can be reached from it by way of `through`.")
_plain("direction(hex, other)", [HEX, HEX], DIRECTION, "direction(hex, other)",
       "The direction that points most nearly from one hex to another.")
_plain("turned(towards, steps)", [DIRECTION, NUMBER], DIRECTION, "turned(towards, steps)",
       "A direction turned clockwise by that many hexsides.")
_plain("angle(a, b)", [DIRECTION, DIRECTION], NUMBER, "angle(a, b)",
       "How many hexsides apart two directions are, from 0 to 3.")
_plain("ray(hex, towards, length)", [HEX, DIRECTION, NUMBER], _HEXES, "ray(hex, towards, length)",
       "That many hexes in a straight row, starting next to the hex.")
_plain("in_line(hex, other)", [HEX, HEX], FLAG, "in_line(hex, other)",
       "Whether two hexes lie on one straight row.")
_plain("line(hex, other)", [HEX, HEX], list_of(_HEXES), "line(hex, other)",
       "The hexes between two, as a list of lists: a pair where the line runs on a hexside.")
_plain("border_hexes(border)", [_BORDER], AREA, "border_hexes(border)",
       "The hexes along an edge of the map.")
_plain("distance_to_border(hex, border)", [HEX, _BORDER], NUMBER,
       "distance_to_border(hex, border)", "How many rows or columns a hex is from an edge.")
_plain("path_length(hex, goal, through)", [HEX, AREA, AREA], NUMBER,
       "path_length(S, hex, goal, through)",
       "The fewest steps to a goal, entering only hexes of an area; never if there is no way.")
_plain("path_exists(hex, goal, through)", [HEX, AREA, AREA], FLAG,
       "path_length(S, hex, goal, through) < never",
       "Whether a goal can be reached, entering only hexes of an area.")
_plain("_phase_after(phase)", [_PHASE], _PHASE.or_nothing(), "phase_after[phase]", "")
_plain("_place(unit, hex)", [UNIT, HEX], VOID, "place(S, unit, hex)", "")
_plain("_take_off(unit, status)", [UNIT, _STATUS], VOID, "take_off(S, unit, status)", "")
_plain("_create(type, side)", [UNIT_TYPE, SIDE], UNIT, "create(S, type, side)", "")
_plain("_halt(unit)", [UNIT], VOID, "S[HALTED].add(unit)", "")
_plain("_set_off(unit)", [UNIT], VOID, "S[HALTED].discard(unit)", "")
_plain("_halted(unit)", [UNIT], FLAG, "unit in S[HALTED]", "")
# fmt: on


def _run_code(body: Body, callee: Node, given: list[Node], discard: bool) -> Expr:
    owner, name = callee
    of = body.present(owner)
    routine = body.context.code.get((section_of(of.type), name.text))
    found = member(body, of, name, owner)
    if routine is None:
        what = body.context.types.words(found.type)
        raise Fault(name, f'"{name.text}" is {what}, so it takes no brackets')
    if found.type.optional and body.key(callee) not in body.facts:
        raise body.maybe_nothing(callee)
    record = Expr(record_in(body, of, IDENTITY), types.record_of(section_of(of.type)))
    arguments = [record, *arguments_for(body, name, routine.parameters[1:], given)]
    return call_with(body, name, routine, arguments, discard=discard and routine.acts)


def call(body: Body, node: Node, *, discard: bool = False) -> Expr:
    """With `discard`, a procedure's result is not wanted, and need not be known yet."""
    context, name, given = body.context, node[0], list(node[1])
    if name.kind == "field":
        return _run_code(body, name, given, discard)
    if name.kind != "NAME":
        raise Fault(name, "only a value, a procedure or a function takes brackets")
    for kind in ("value", "procedure", "function"):
        if (routine := context.named[kind].get(name.text)) and name.text[0] != "_":
            return call_routine(body, name, routine, given, discard=discard and routine.acts)
    if name.text in context.book["type"] and name.text in context.types.bundles:
        context.use_declared(name, context.book["type"][name.text])
        parts = arguments_for(body, name, context.types.bundles[name.text], given)
        return Expr(emit.tuple_of([part.py for part in parts]), Type("bundle", name.text))
    is_engine = body.owner is not None and body.owner.pack.id == ENGINE
    if (builtin := FUNCTIONS.get(name.text)) and (is_engine or name.text[0] != "_"):
        context.use(name, "function", None, f"{builtin.usage}: {builtin.description}")
        found = builtin.compile(body, name, given)
        if found.type is VOID and not discard:
            raise Fault(name, f'"{name.text}" gives nothing back', "put it on a line of its own")
        body.at(found.py, node)
        return found
    hints = {
        "event": f'it is an event: write "raise {node.phrase}"',
        "window": f'it is a window: write "offer {node.phrase} to" and a side',
        "action": "it is an action, which only a player can take; call a procedure that it uses",
    }
    hint = next((text for kind, text in hints.items() if name.text in context.book[kind]), "")
    known = [*context.named["value"], *context.named["procedure"], *context.named["function"]]
    noun = "there is no value, procedure or function"
    raise context.unknown(name, noun, [*known, *FUNCTIONS, *context.book["type"]], hint)


@form("call")
def _call(body: Body, node: Node, hint: Type | None) -> Expr:
    return call(body, node)
