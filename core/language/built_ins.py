"""The built-in functions of the rules language. Each is one entry here.

To add one, write a Python function under `@_function`, as `angle` is written, and run `make docs`.
The checker, the editor's help, `melthoen show` and docs/built-ins.md all follow from the entry.
"""

import ast
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from melthoen.core import types
from melthoen.core.board.grid import Grid, hexes_of
from melthoen.core.language import emit
from melthoen.core.language.assignments import place_named
from melthoen.core.language.calls import arguments_for
from melthoen.core.language.expressions import position_in, table_named
from melthoen.core.language.function_body import Body
from melthoen.core.language.loops import items_of, loop_over
from melthoen.core.language.names import read_roster
from melthoen.core.language.symbols import VOID, Expr, Fault, Parameter
from melthoen.core.language.typenames import ROUTE, UNIT_TYPE
from melthoen.core.packs.content import Record
from melthoen.core.runtime import slots
from melthoen.core.runtime.operations import spend, whole
from melthoen.core.runtime.slots import World
from melthoen.core.runtime.trace import shaped
from melthoen.core.runtime.unusual_orders import groups_of
from melthoen.core.types import (
    AREA,
    DIRECTION,
    FLAG,
    HEX,
    NEVER,
    NUMBER,
    SIDE,
    UNIT,
    Number,
    Type,
    list_of,
)
from melthoen.grammar.tree import Node

Special = Callable[[Body, Node, list[Node]], Expr]
"""Compiles one call, given the function's name and its arguments as they were written."""

_Python = TypeVar("_Python", bound=Callable[..., Any])
_HEXES, _BORDER = list_of(HEX), types.record_of("borders")
_STATUS, _PHASE = types.record_of("statuses"), types.record_of("phases")
_STEP, _WALK = Type("bundle", "Step"), Type("walk")

LISTS = "Lists"
NUMBERS = "Numbers and tables"
AREAS = "Hexes and areas"
LINES = "Directions and lines"
PATHS = "Paths"
OTHERS = "Sides and lasting changes"
HIDDEN = ""
"""For those that only the engine's own rules can call. Their names start with `_`."""


@dataclass(frozen=True)
class Builtin:
    topic: str
    """The heading that it comes under in docs/built-ins.md."""
    usage: str
    description: str
    example: str
    """A formula for the duel of docs/scenarios.md. The manual shows it with its result.

    `TABLE` stands for a table of that game, since the engine names none.
    """
    compile: Special


FUNCTIONS: dict[str, Builtin] = {}

FIRST_FUNCTIONS = frozenset(
    """abs all angle any area around border_hexes column count direction distance distance_to_border
    distinct expire first hexside in_line last lasting line max min neighbour neighbours numbers
    occurrences overlap path_exists path_length player ray reachable remainder ring round_down
    round_up routes row sum turned within""".split()  # noqa: SIM905
)
"""The names that no pack may take. Any function added since yields to a pack that has its name."""


def _function(
    topic: str, takes: list[Type], gives: Type, description: str, example: str
) -> Callable[[_Python], _Python]:
    """A Python function, which rules call by its own name and those of its parameters.

    It may also take `grid`, and `world` to `spend` steps from, which rules do not give it. It must
    not read the position, since the caches would not know: that takes `_special` and `body.read`.
    """

    def register(run: _Python) -> _Python:
        names = list(inspect.signature(run).parameters)
        usage = f"{run.__name__}({', '.join(n for n in names if n not in ('world', 'grid'))})"
        template = f"_run({', '.join('S' if name == 'world' else name for name in names)})"
        _template(topic, usage, takes, gives, template, description, example, run)
        return run

    return register


# fmt: off
def _template(
    topic: str, usage: str, takes: list[Type], gives: Type, template: str,
    description: str = "", example: str = "", run: Callable[..., Any] | None = None,
) -> None:
    """A Python expression, put in place of the call. It may use what `runtime/library.py` has."""
    names = usage[:-1].partition("(")[2].split(", ")
    assert len(names) == len(takes), f"{usage} needs one type for each parameter"

    def compile(body: Body, name: Node, given: list[Node]) -> Expr:
        context = body.context
        parameters = [Parameter(*pair, name.span) for pair in zip(names, takes, strict=True)]
        found = arguments_for(body, name, parameters, given)
        parts = {key: argument.py for key, argument in zip(names, found, strict=True)}
        parts |= {"_run": context.constant(run), "grid": context.constant(context.content.map.grid)}
        if run and gives == AREA and context.mode == "trace" and "(S, grid," in template:
            parts["_run"] = context.constant(shaped(run, ["grid", *(t.name for t in takes)]))
        return Expr(emit.expression(template, **parts), gives)

    _special(topic, usage, description, example)(compile)


def _special(
    topic: str, usage: str, description: str = "", example: str = ""
) -> Callable[[Special], Special]:
    """A function that compiles its own calls, because its types vary or it reads the position."""

    def register(compile: Special) -> Special:
        name = usage.partition("(")[0]
        assert name not in FUNCTIONS, f'there is a built-in "{name}" already'
        FUNCTIONS[name] = Builtin(topic, usage, description, example, compile)
        return compile

    return register


def _counted(name: Node, given: list[Node], *counts: int) -> list[Node]:
    if len(given) not in counts or any(node.kind == "named" for node in given):
        usage = FUNCTIONS[name.text].usage
        if name.text == "count" and len(given) == 2:
            usage += " or, to count one sort of item, occurrences(list, item)"
        raise Fault(name, f'"{name.text}" is not given what it takes', f"write {usage}")
    return given


def _one_list(body: Body, name: Node, given: list[Node]) -> tuple[ast.expr, Type]:
    (node,) = _counted(name, given, 1)
    return items_of(body, body.expr(node), node)


@_special(LISTS, "count(list)", "How many items a list has, or how many hexes an area has.",
    "count(red.units)")
def _count(body: Body, name: Node, given: list[Node]) -> Expr:
    found = body.present(_counted(name, given, 1)[0])
    if found.type == AREA:
        return Expr(emit.expression("x.bit_count()", x=found.py), NUMBER)
    return Expr(emit.expression("len(x)", x=items_of(body, found, given[0])[0]), NUMBER)


@_special(LISTS, "sum(numbers)", "The total of a list of numbers.", "sum(red.units.strength)")
def _sum(body: Body, name: Node, given: list[Node]) -> Expr:
    numbers = body.want(_counted(name, given, 1)[0], list_of(NUMBER))
    return Expr(emit.expression("total(x)", x=numbers.py), NUMBER)


@_special(LISTS, "max(a, b)",
    "The greatest of some numbers, or of a list (nothing if it is empty).", "max(units.strength)")
@_special(LISTS, "min(a, b)", "The least of some numbers, or of a list (nothing if it is empty).",
    "min(r1.strength, 6)")
def _extreme(body: Body, name: Node, given: list[Node]) -> Expr:
    which = emit.name("min" if name.text == "min" else "max")
    if len(_counted(name, given, *range(1, 100))) == 1:
        numbers = body.want(given[0], list_of(NUMBER))
        made = emit.expression("which(x, default=None)", which=which, x=numbers.py)
        return Expr(made, NUMBER.or_nothing())
    found = [body.want(node, NUMBER, open=True) for node in given]
    if len(found) == 2:
        which = emit.name("lesser" if name.text == "min" else "greater")
    made = emit.expression("which(x)", which=which, x=[number.py for number in found])
    return Expr(made, NUMBER, open=any(number.open for number in found))


@_special(LISTS, "any(list)",
    "Whether any item is yes. For a list of other things, whether it has any.",
    "any(units where it is mounted)")
@_special(LISTS, "all(flags)", "Whether every item of a list is yes.",
    "all(unit is foot for unit in units)")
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


@_special(LISTS, "first(list)",
    "Its first item, or nothing. first(list, 2) is a list of the first two.", "first(units)")
def _first(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, _counted(name, given, 1, 2)[:1])
    if len(given) == 1:
        return Expr(emit.expression("first(x)", x=items), type.or_nothing())
    count = body.want(given[1], NUMBER).py
    return Expr(emit.expression("first_few(x, count)", x=items, count=count), list_of(type))


@_special(LISTS, "last(list)", "Its last item, or nothing.", "last(units)")
def _last(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, given)
    return Expr(emit.expression("last(x)", x=items), type.or_nothing())


@_special(LISTS, "distinct(list)", "The list with each item only once.", "distinct(units.side)")
def _distinct(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, given)
    return Expr(emit.expression("distinct(scanned(S, x))", x=items), list_of(type))


@_special(LISTS, "occurrences(list, item)", "How many times an item is in a list.",
    "occurrences(units.side, red)")
def _occurrences(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, _counted(name, given, 2)[:1])
    item = body.want(given[1], type).py
    search = Node("in", name.span, parts=(given[1], given[0]))
    body.context.meanings.comparisons[search] = body.owner
    return Expr(emit.expression("scanned(S, x).count(item)", x=items, item=item), NUMBER)


@_special(LISTS, "groups(list, size)",
    "Every selection of that many items, each as a list. groups(list, 1, 3) has those of 1 to 3.",
    "count(groups(units, 2))")
def _groups(body: Body, name: Node, given: list[Node]) -> Expr:
    items, type = _one_list(body, name, _counted(name, given, 2, 3)[:1])
    sizes = [body.want(node, NUMBER).py for node in given[1:]]
    select = body.context.constant(groups_of)
    made = emit.expression("select(S, x, sizes)", select=select, x=items, sizes=sizes)
    return Expr(made, list_of(list_of(type)))


@_special(NUMBERS, "round_down(n)", "The whole number at or below it.", "round_down(7 / 2)")
def _round_down(body: Body, name: Node, given: list[Node]) -> Expr:
    (number,) = arguments_for(body, name, [Parameter("n", NUMBER, name.span)], given)
    match number.py:
        case ast.Call(func=ast.Name(id="over") as divide):
            divide.id = "quotient"
            return Expr(number.py, NUMBER)
    return Expr(emit.expression("round_down(n)", n=number.py), NUMBER)


_template(NUMBERS, "round_up(n)", [NUMBER], NUMBER, "round_up(n)",
    "The whole number at or above it.", "round_up(7 / 2)")
_template(NUMBERS, "abs(n)", [NUMBER], NUMBER, "abs(n)", "A number without its sign.", "abs(-3)")
_template(NUMBERS, "remainder(a, b)", [NUMBER, NUMBER], NUMBER, "remainder(a, b)",
    "What is left of a after dividing by b.", "remainder(7, 2)")
_template(NUMBERS, "numbers(low, high)", [NUMBER, NUMBER], list_of(NUMBER), "numbers(S, low, high)",
    "The whole numbers from one to the other.", "numbers(2, 5)")


@_special(NUMBERS, "column(table, key)",
    "The heading of the column of a table that a key falls in.", "column(TABLE, 12 / 5)")
@_special(NUMBERS, "row(table, key)", "The heading of the row of a table that a key falls in.",
    "row(TABLE, 7)")
def _heading(body: Body, name: Node, given: list[Node]) -> Expr:
    table = table_named(body, _counted(name, given, 2)[0])
    if table is None:
        raise body.context.unknown(given[0], "there is no table", body.context.content.tables)
    axis = table.rows if name.text == "row" else table.columns
    if axis is None:
        raise Fault(given[0], "this table has no columns")
    labels, at = body.context.constant(axis.labels), position_in(body, axis, given[1])
    return Expr(emit.expression("labels[at]", labels=labels, at=at), types.TEXT)


@_special(AREAS, "distance(hex, other)",
    "The distance in hexes, or that to the nearest hex of an area.", "distance(r2, b1)")
def _distance(body: Body, name: Node, given: list[Node]) -> Expr:
    a = body.want(_counted(name, given, 2)[0], HEX)
    b = body.present(given[1], AREA)
    single = b.type in (HEX, UNIT)
    b = body.convert(b, HEX if single else AREA, given[1])
    grid, to_area = map(body.context.constant, (body.context.content.map.grid, distance_to_area))
    template = "grid.distance(a, b)" if single else "to_area(S, grid, a, b)"
    return Expr(emit.expression(template, grid=grid, to_area=to_area, a=a.py, b=b.py), NUMBER)


def distance_to_area(world: World, grid: Grid, hex: int, area: int) -> Number:
    for radius in range(4):
        if area & grid.within(hex, radius):
            return radius
    spend(world, 5 * area.bit_count())
    return min([grid.distance(hex, other) for other in hexes_of(area)], default=NEVER)


@_special(AREAS, "hexside(hex, other)",
    "What lies between two neighbours, or nothing. It can be set.", 'hexside("A2-B3", "A2-B4")')
def _hexside(body: Body, name: Node, given: list[Node]) -> Expr:
    a, b = (body.want(node, HEX) for node in _counted(name, given, 2))
    body.read(slots.HEXSIDES, a)
    body.read(slots.HEXSIDES, b)
    made = emit.expression("S[HEXSIDES].get((a, b))", a=a.py, b=b.py)
    return Expr(made, types.record_of("hexsides").or_nothing())


_template(AREAS, "neighbours(hex)", [HEX], _HEXES, "neighbours_of[hex]",
    "The hexes next to it, clockwise from the first direction.", 'neighbours("A1-B1")')
_template(AREAS, "neighbour(hex, towards)", [HEX, DIRECTION], HEX.or_nothing(),
    "grid.around[hex][towards]",
    "The next hex in a direction, or nothing off the map.", "neighbour(r1, N)")
_template(AREAS, "area(things)", [AREA], AREA, "things", "The area of some hexes, pieces or areas.",
    "area(red.units)")
_template(AREAS, "overlap(a, b)", [AREA, AREA], AREA, "a & b", "The hexes that are in both areas.",
    "overlap(highway, red.units)")


@_function(AREAS, [HEX, NUMBER], AREA,
    "The hexes no farther than that from a hex, with the hex itself.", "within(r2, 1)")
def within(world: World, grid: Grid, hex: int, radius: Number) -> int:
    if radius < 0:
        return 0
    if radius >= grid.rows + grid.columns:
        return grid.area
    radius = int(radius)
    spend(world, radius * grid.weight)
    return grid.within(hex, radius)


@_function(AREAS, [HEX, NUMBER], AREA, "The hexes exactly that far from a hex.", "ring(r2, 1)")
def ring(world: World, grid: Grid, hex: int, radius: Number) -> int:
    return within(world, grid, hex, radius) & ~within(world, grid, hex, radius - 1)


@_function(AREAS, [AREA, NUMBER], AREA, "An area and the hexes no farther than that from it.",
    "count(around(highway, 1))")
def around(world: World, grid: Grid, area: int, radius: Number) -> int:
    if radius < 0:
        return 0
    for _ in range(whole(radius)):
        spend(world, 10 * grid.weight)
        area, before = grid.spread(area), area
        if area == before:
            break
    return area


_template(AREAS, "border_hexes(border)", [_BORDER], AREA, "grid.edge(border.id)",
    "The hexes along an edge of the map.", "border_hexes(west)")


@_function(AREAS, [HEX, _BORDER], NUMBER, "How many rows or columns a hex is from an edge.",
    "distance_to_border(r1, east)")
def distance_to_border(grid: Grid, hex: int, border: Record) -> int:
    row, column = divmod(hex, grid.columns)
    south, east = grid.rows - 1 - row, grid.columns - 1 - column
    return {"north": row, "south": south, "east": east}.get(border.id, column)


_template(LINES, "direction(hex, other)", [HEX, HEX], DIRECTION, "grid.direction(hex, other)",
    "The direction that points most nearly from one hex to another.", "direction(r1, b1)")


@_function(LINES, [DIRECTION, NUMBER], DIRECTION,
    "A direction turned clockwise by that many hexsides.", "turned(N, 2)")
def turned(towards: int, steps: Number) -> int:
    return (towards + whole(steps)) % 6


@_function(LINES, [DIRECTION, DIRECTION], NUMBER,
    "How many hexsides apart two directions are, from 0 to 3.", "angle(N, SW)")
def angle(a: int, b: int) -> int:
    return min((a - b) % 6, (b - a) % 6)


@_function(LINES, [HEX, DIRECTION, NUMBER], _HEXES,
    "That many hexes in a straight row, starting next to the hex.", "ray(r2, S, 2)")
def ray(grid: Grid, hex: int, towards: int, length: Number) -> tuple[int, ...]:
    return grid.ray(hex, towards, whole(length))


@_function(LINES, [HEX, HEX], FLAG, "Whether two hexes lie on one straight row.", "in_line(r2, b1)")
def in_line(grid: Grid, hex: int, other: int) -> bool:
    (q, r), (other_q, other_r) = grid.axial[hex], grid.axial[other]
    return q == other_q or r == other_r or q + r == other_q + other_r


@_function(LINES, [HEX, HEX], list_of(_HEXES),
    "The hexes between two, as a list of lists: a pair where the line runs on a hexside.",
    'line("A1-B1", "A3-B1")')
@lru_cache(maxsize=4_000)
def line(grid: Grid, hex: int, other: int) -> tuple[Any, ...]:
    return tuple(entry for entry in grid.crossed(hex, other) if None not in entry)


@_special(PATHS, "routes(unit, points)",
    "The cheapest route to each hex where a piece can end a move.",
    "count(routes(r2, r2.moves_left))")
def _routes(body: Body, name: Node, given: list[Node]) -> Expr:
    unit = body.want(_counted(name, given, 2)[0], UNIT)
    points = body.want(given[1], NUMBER)
    routes = body.context.named["function"]["_routes"]
    return Expr(body.call(routes, [unit, points]), list_of(ROUTE))


_template(OTHERS, "player(n)", [NUMBER], SIDE.or_nothing(), "item_at(all_sides, n)",
    "The scenario's first side for 1, and so on; or nothing.", "player(2)")


@_special(AREAS, "room_to_stay(unit)",
    "Whether its hex would have room for a piece, were it not there already.", "room_to_stay(r1)")
def _room_to_stay(body: Body, name: Node, given: list[Node]) -> Expr:
    unit = body.want(_counted(name, given, 1)[0], UNIT)
    has_room = body.context.named["value"]["has_room"]
    body.routine.calls.append((has_room, (None, None)))
    for slot in (slots.PIECES_AT, slots.STATUS):
        body.read(slot)
    made = emit.expression("room_to_stay(S, f, x)", f=emit.name(has_room.identifier), x=unit.py)
    return Expr(made, FLAG)


@_special(OTHERS, "expire(thing)", "Ends the lasting changes of a piece, hex or variable now.")
@_special(OTHERS, "lasting(thing)",
    "How many changes made `for N turns` a piece, hex or variable is under.", "lasting(r1)")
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
        for slot in among:
            body.write(slot, None)
    template = "expire(S, among, key)" if name.text == "expire" else "lasting(S, among, key)"
    made = emit.expression(template, among=body.context.constant(among), key=key)
    return Expr(made, VOID if name.text == "expire" else NUMBER)


@_special(HIDDEN, "_units_of(sides)")
@_special(HIDDEN, "_pieces_of(sides)")
def _rosters(body: Body, name: Node, given: list[Node]) -> Expr:
    slot = slots.UNITS_OF if name.text == "_units_of" else slots.PIECES_OF
    return read_roster(body, "rosters(S, slot, of)", slot, body.want(given[0], list_of(SIDE)))


_template(HIDDEN, "_phase_after(phase)", [_PHASE], _PHASE.or_nothing(), "phase_after[phase]")
_template(HIDDEN, "_place(unit, hex)", [UNIT, HEX], VOID, "place(S, unit, hex)")
_template(HIDDEN, "_take_off(unit, status)", [UNIT, _STATUS], VOID, "take_off(S, unit, status)")
_template(HIDDEN, "_create(type, side)", [UNIT_TYPE, SIDE], UNIT, "create(S, type, side)")
_template(HIDDEN, "_halt(unit)", [UNIT], VOID, "S[HALTED].add(unit)")
_template(HIDDEN, "_set_off(unit, route)", [UNIT, ROUTE], _WALK, "walker.set_off(S, unit, route)")
_template(HIDDEN, "_stride(way, route)", [_WALK, ROUTE], list_of(_STEP),
    "walker.stride(S, way, route[2])")
_template(HIDDEN, "_may_take(way, step)", [_WALK, _STEP], FLAG, "walker.may_take(S, way, step)")
_template(HIDDEN, "_is_full(way, hex)", [_WALK, HEX], FLAG, "walker.is_full(S, way, hex)")
_template(HIDDEN, "_haven(way)", [_WALK], HEX.or_nothing(), "walker.haven(S, way)")
