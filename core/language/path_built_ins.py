"""The built-in functions that read links and seek paths."""

import ast

from melthoen.core import types
from melthoen.core.diagnostics.suggestions import suggest
from melthoen.core.language import emit
from melthoen.core.language.assignments import LINKS_HINT
from melthoen.core.language.built_ins import AREAS, FUNCTIONS, PATHS, _counted, _special
from melthoen.core.language.calls import arguments_for
from melthoen.core.language.function_body import Body
from melthoen.core.language.symbols import Expr, Fault, Parameter
from melthoen.core.runtime import path_queries, slots
from melthoen.core.types import AREA, FLAG, HEX, NUMBER, Type, list_of
from melthoen.grammar.tree import Node

_OPTIONS = ("along", "not_across", "each_step", "at_most")
_SECTIONS = {"along": ("links", slots.LINKS), "not_across": ("hexsides", slots.HEXSIDES)}


def _need_links(body: Body, at: Node) -> None:
    if "links" not in body.context.content.kinds:
        raise Fault(at, "this game has no links", LINKS_HINT)


# fmt: off
@_special(AREAS, "links(hex, other)",
    "The links, such as roads, that join two neighbours, as a list. It can be changed.")
def _links(body: Body, name: Node, given: list[Node]) -> Expr:
    _need_links(body, name)
    a, b = (body.want(node, HEX) for node in _counted(name, given, 2))
    body.read(slots.LINKS, a)
    body.read(slots.LINKS, b)
    return Expr(emit.expression("S[LINKS].get((a, b), ())", a=a.py, b=b.py), slots.LINK_LIST.type)


@_special(AREAS, "hexes_on(link)", "The hexes that a link, or any of a list of them, runs through.")
def _hexes_on(body: Body, name: Node, given: list[Node]) -> Expr:
    links = _records(body, _counted(name, given, 1)[0], *_SECTIONS["along"])
    run = body.context.constant(path_queries.hexes_on)
    return Expr(emit.expression("run(S, links)", run=run, links=links), AREA)


@_special(PATHS, "path_length(hex, goal, through)",
    "The fewest steps to a goal, entering only hexes of an area; never if there is no way.",
    'path_length(r1, "A2-B5", highway)')
def _path_length(body: Body, name: Node, given: list[Node]) -> Expr:
    return Expr(_search(body, name, given, hex=HEX, goal=AREA, through=AREA), NUMBER)


@_special(PATHS, "path_exists(hex, goal, through)",
    "Whether a goal can be reached, entering only hexes of an area.",
    'path_exists(r2, "A3-B5", highway)')
def _path_exists(body: Body, name: Node, given: list[Node]) -> Expr:
    return Expr(emit.expression("x < never", x=_path_length(body, name, given).py), FLAG)


@_special(PATHS, "reachable(area, through)",
    "An area, and every hex that can be reached from it by way of `through`.",
    "reachable(r2, border_hexes(west))")
def _reachable(body: Body, name: Node, given: list[Node]) -> Expr:
    return Expr(_search(body, name, given, area=AREA, through=AREA), AREA)
# fmt: on


def _search(body: Body, name: Node, given: list[Node], **takes: Type) -> ast.expr:
    context, options, plain = body.context, dict[str, Node](), []
    for node in given:
        if node.kind != "named" or node[0].text in takes:
            plain.append(node)
        elif (key := node[0].text) not in _OPTIONS:
            message = f'"{name.text}" takes nothing called "{key}"'
            raise Fault(node[0], message, suggest(key, [*takes, *_OPTIONS]))
        elif options.setdefault(key, node[1]) is not node[1]:
            raise Fault(node, f'"{key}" is given twice')
    usage = FUNCTIONS[name.text].usage[:-1]
    if len(plain) > len(takes) and plain[-1].kind != "named":
        hint = f'name what else it is given, as in "{usage}, along: {plain[-1].phrase})"'
        raise Fault(plain[-1], f'"{name.text}" is given more than it takes', hint)
    if options and len(plain) == len(takes) - 1 and all(n.kind != "named" for n in plain):
        hint = f'write {usage}, ...), with "hexes" as "through" if any hex will do'
        raise Fault(name, f'"{name.text}" also needs its "through"', hint)
    parameters = [Parameter(key, type, name.span) for key, type in takes.items()]
    found = [each.py for each in arguments_for(body, name, parameters, plain)]
    most = body.want(options["at_most"], NUMBER).py if "at_most" in options else emit.name("never")
    return emit.expression(
        "run(S, grid, given, allows, most)",
        run=context.constant(path_queries.reachable if "area" in takes else path_queries.length),
        grid=context.constant(context.content.map.grid),
        given=found,
        allows=_allowed_steps(body, options),
        most=most,
    )


def _allowed_steps(body: Body, options: dict[str, Node]) -> ast.expr:
    """A function that says whether a step from one hex to another is allowed, or None."""
    parts = [
        _records(body, options[key], *_SECTIONS[key]) if key in options else ast.Constant(None)
        for key in _SECTIONS
    ]
    if options.keys() <= {"at_most"}:
        return ast.Constant(None)
    test = _each_step(body, options["each_step"]) if "each_step" in options else None
    run = body.context.constant(path_queries.step_test)
    return emit.expression("run(S, parts, test)", run=run, parts=parts, test=test)


def _records(body: Body, node: Node, section: str, slot: int) -> ast.expr:
    """One link or hexside or a list of them, as a list. The whole map's are then read."""
    if section == "links":
        _need_links(body, node)
    body.read(slot)
    one = types.record_of(section)
    found = body.present(node, one if node.kind == "NAME" else list_of(one))
    if found.type.name == "list":
        return body.convert(found, list_of(one), node).py
    return emit.tuple_of([body.convert(found, one, node).py])


def _each_step(body: Body, node: Node) -> ast.expr:
    """A condition on `origin` and `hex`, which is paid for each time that it is asked."""
    routine, cost = body.routine, ast.Constant(1)
    weight, calls = routine.weight, len(routine.calls)
    with body.nested():
        names = [body.declare(name, HEX, node.span).identifier for name in ("origin", "hex")]
        test = body.condition(node).py
    called = [callee for callee, _ in routine.calls[calls:]]
    routine.loops.append((cost, routine.weight - weight + 1, called))
    made = emit.expression("lambda: spend(S, cost) or test", cost=cost, test=test)
    assert isinstance(made, ast.Lambda)
    made.args.args = [ast.arg(name) for name in names]
    return made
