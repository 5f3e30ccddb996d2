"""Going through lists and areas: `where`, `sorted by`, `for ... in` and list literals."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.symbols import EMPTY, NOTHING, Expr, Fault, Local
from melthoen.core.types import Type
from melthoen.grammar.tree import Node


@dataclass
class Loop:
    """The items of a source that pass some tests, each in turn under one name."""

    item: Local
    source: ast.expr
    over_area: bool
    tests: list[ast.expr] = field(default_factory=list)

    @property
    def name(self) -> ast.expr:
        return emit.name(self.item.identifier)

    def lazily(self, element: ast.expr) -> ast.expr:
        return ast.GeneratorExp(element, self._clauses())

    def listed(self, element: ast.expr | None = None) -> ast.expr:
        if element is None and not self.tests:
            return self.source
        return emit.expression("tuple(x)", x=ast.ListComp(element or self.name, self._clauses()))

    def _clauses(self) -> list[ast.comprehension]:
        target = ast.Name(self.item.identifier, ast.Store())
        return [ast.comprehension(target, self.source, self.tests, 0)]


def items_of(body: Body, found: Expr, node: Node) -> tuple[ast.expr, Type]:
    """A list or an area as a sequence, and the type of its items."""
    if found.type.optional:
        raise body.maybe_nothing(node)
    if found.type == types.AREA:
        return emit.expression("hexes_in(x)", x=found.py), types.HEX
    if found.type.name != "list" or found.type.item is None:
        what = body.context.types.words(found.type)
        hint = f'for the whole section, write "all {node.text}"' * (
            node.text in body.context.content.kinds
        )
        if found.type == types.record_of("borders"):
            hint = f'write "border_hexes({node.phrase})"'
        raise Fault(node, f'a list or an area is needed here, but "{node.phrase}" is {what}', hint)
    return found.py, found.type.item


@contextmanager
def loop_through(body: Body, found: Expr, node: Node) -> Iterator[Loop]:
    """A scope that is paid for once for each item."""
    source, type = items_of(body, found, node)
    routine, cost = body.routine, ast.Constant(1)
    weight, calls = routine.weight, len(routine.calls)
    paid = body.at(emit.expression("tick(S, x, cost)", x=source, cost=cost), node)
    with body.nested():
        yield Loop(
            Local("it", body.context.fresh(), type, node.span), paid, found.type == types.AREA
        )
    called = [callee for callee, _ in routine.calls[calls:]]
    routine.loops.append((cost, routine.weight - weight + 1, called))


@contextmanager
def loop_over(body: Body, node: Node, alias: Node | None = None) -> Iterator[Loop]:
    """A scope in which an item has its alias. In `where` and `sorted by` it is also `it`."""
    stages = []
    while node.kind in ("where", "sorted"):
        stages.append(node)
        node = node[0]
    with loop_through(body, body.expr(node), node) as loop:
        outer = body.locals.get("it")
        if alias:
            loop.item = body.declare(alias.text, loop.item.type, alias.span)
        body.locals["it"] = loop.item
        body.context.meanings.given[loop.item] = [node]
        body.facts |= body.sift(node, loop.item)
        for stage in reversed(stages):
            if stage.kind == "where":
                test = body.condition(stage[1])
                loop.tests.append(test.py)
                body.facts |= test.if_true
            else:
                loop.source, loop.tests, loop.over_area = _sorted(body, loop, stage), [], False
        if alias:
            del body.locals["it"]
            body.locals.update({"it": outer} if outer else {})
        yield loop


def _sorted(body: Body, loop: Loop, node: Node) -> ast.expr:
    keys = []
    with body.nested(passive="an ordering"):
        for key in node.parts[1:]:
            found = body.present(key[0], types.NUMBER)
            if found.type != types.FLAG:
                found = body.convert(found, types.NUMBER, key[0])
            keys.append(emit.expression("-x", x=found.py) if key.kind == "highest" else found.py)
    order = emit.lambda_of(loop.item.identifier, keys[0] if len(keys) == 1 else emit.tuple_of(keys))
    return emit.expression("tuple(sorted(x, key=order))", x=loop.listed(), order=order)


@form("where", "sorted")
def _filtered(body: Body, node: Node, hint: Type | None) -> Expr:
    with loop_over(body, node) as loop:
        found = Expr(loop.listed(), types.list_of(loop.item.type))
    return body.convert(found, types.AREA, node) if loop.over_area else found


@form("each")
def _each(body: Body, node: Node, hint: Type | None) -> Expr:
    with loop_over(body, node[2], node[1]) as loop:
        element = body.present(node[0], hint.item if hint else None)
    return Expr(loop.listed(element.py), types.list_of(element.type))


def common_type(body: Body, first: Type, second: Type) -> Type:
    """The type that can hold both, if either can."""
    if NOTHING in (first, second):
        return (second if first == NOTHING else first).or_nothing()
    a, b = first.present(), second.present()
    type = b if a == EMPTY or (not body.fits(b, a) and body.fits(a, b)) else a
    if types.AREA in (a, b):
        type = types.AREA
    return type.or_nothing() if first.optional or second.optional else type


@form("list")
def _list(body: Body, node: Node, hint: Type | None) -> Expr:
    if not node.parts:
        return Expr(emit.tuple_of([]), EMPTY)
    wanted = hint and (types.AREA if hint.name == "area" else hint.item)
    found: list[Expr] = []
    type = None
    for part in node:
        found.append(body.present(part, wanted or type))
        type = common_type(body, type or found[0].type, found[-1].type)
    assert type is not None
    if wanted and all(body.fits(item.type, wanted) for item in found):
        type = wanted
    items = [body.convert(item, type, part).py for item, part in zip(found, node, strict=True)]
    return Expr(emit.tuple_of(items), types.list_of(type))
