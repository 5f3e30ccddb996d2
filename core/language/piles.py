"""`draw from`, `deal`, `discard` and `shuffle`: taking items out of variables that hold lists."""

import ast
from typing import NamedTuple

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.assignments import forget_tests_of, writable
from melthoen.core.language.expressions import combined
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.symbols import Expr, Fault
from melthoen.core.runtime.piles import Piles
from melthoen.core.types import Type
from melthoen.grammar.tree import ABSENT, Node

_NO_PILE = "a variable that holds a list is needed here"


class _Pile(NamedTuple):
    node: Node
    py: ast.expr
    type: Type
    slot: int


@form("draw")
def _draw(body: Body, node: Node, hint: Type | None) -> Expr:
    body.act(node, "draw at random")
    place = None if node[0].text in body.locals else writable(body, node[0])
    if place is None or place.type.name != "list" or place.type.item is None:
        hint_text = '"draw from" takes the item out; "pick from" works on any list, and leaves it'
        raise Fault(node[0], _NO_PILE, hint_text)
    made = emit.expression("draw(S, slot, key)", slot=place.slot, key=place.key)
    return Expr(body.at(made, node), place.type.item.or_nothing())


def _pile(body: Body, node: Node, beside: _Pile | None = None) -> _Pile:
    """One that items pass to or from `beside` must be another, and hold the same sort."""
    if (type := body.expr(node).type) in (types.SIDE, types.UNIT):
        own = body.context.layout.of(type.name)
        name = next((variable.name for variable in own if variable.type.name == "list"), "hand")
        raise Fault(node, _NO_PILE, f'name the variable itself, as in "{node.phrase}.{name}"')
    if node.kind == "lookup":
        raise Fault(
            node, "a pile cannot be one entry of a variable", "give each a variable of its own"
        )
    if node.text in body.locals:
        raise Fault(node, _NO_PILE, "name the variable itself, and not a copy of it")
    place, words = writable(body, node), body.context.types.words
    if place.type.name != "list":
        hint = (
            f'for one item, write "{node.phrase} = draw from {beside.node.phrase}"'
            if beside
            else ""
        )
        raise Fault(node, f'{_NO_PILE}, but "{node.phrase}" is {words(place.type)}', hint)
    if place.type.optional:
        raise Fault(node, f'"{node.phrase}" may be nothing', 'declare it with "default: []"')
    if beside and beside.type != place.type:
        theirs = f'"{beside.node.phrase}" is {words(beside.type)}'
        raise Fault(node, f'"{node.phrase}" is {words(place.type)}, but {theirs}')
    if beside and body.key(beside.node) == body.key(node):
        raise Fault(node, f'this moves items from "{node.phrase}" to itself', "name another pile")
    forget_tests_of(body, node)
    pair = emit.tuple_of([ast.Constant(place.slot), place.key])
    return _Pile(node, pair, place.type, place.slot)


def _passing(body: Body, source: _Pile, to: _Pile) -> None:
    """The warnings take it for `to += source`."""
    line = Node("increase", to.node.span, parts=(to.node, source.node, ABSENT))
    body.context.meanings.assigned.setdefault(to.slot, []).append(line)


def _statement(body: Body, template: str, **parts: ast.expr | None) -> list[ast.stmt]:
    return emit.statements(
        template, piles=body.context.constant(Piles(body.context.store)), **parts
    )


def deal(body: Body, node: Node) -> list[ast.stmt]:
    body.act(node, "deal")
    count, deck = body.want(node[0], types.NUMBER).py, _pile(body, node[1])
    hand = _pile(body, node[2], deck)
    _passing(body, deck, hand)
    given = [deck.py, hand.py, ast.Constant(None)]
    if node[3]:
        _passing(body, discards := _pile(body, node[3], deck), deck)
        if body.key(node[3]) == body.key(node[2]):
            raise Fault(node[3], "this would deal the same items again", "name the discards")
        given[2] = discards.py
    count_name, among, each = (emit.name(body.context.fresh()) for _ in range(3))
    return _statement(
        body,
        "n = count\namong = given\nfor each in numbers(S, 1, n): piles.deal_one(S, *among)",
        n=count_name,
        count=count,
        among=among,
        given=emit.tuple_of(given),
        each=each,
    )


def discard(body: Body, node: Node) -> list[ast.stmt]:
    body.act(node, "discard anything")
    facts, hand = body.facts, _pile(body, node[1])
    with body.nested(facts):
        items = combined(body, Expr(emit.tuple_of([]), hand.type), node[1], node[0], adding=True)
        items = body.convert(items, hand.type, node[0])
    to = _pile(body, node[2], hand) if node[2] else None
    if to:
        _passing(body, hand, to)
    template = "piles.discard(S, items, hand, to)"
    return _statement(body, template, items=items.py, hand=hand.py, to=to.py if to else None)


def shuffle(body: Body, node: Node) -> list[ast.stmt]:
    body.act(node, "shuffle")
    discards = _pile(body, node[0])
    _passing(body, discards, deck := _pile(body, node[1], discards))
    return _statement(body, "piles.shuffle(S, discards, deck)", discards=discards.py, deck=deck.py)
