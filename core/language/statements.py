"""Blocks of statements."""

import ast
from collections.abc import Callable, Sequence

from melthoen.core import types
from melthoen.core.language import emit, piles
from melthoen.core.language.assignments import assignment
from melthoen.core.language.calls import arguments_for, call_routine
from melthoen.core.language.function_body import Body
from melthoen.core.language.function_calls import call
from melthoen.core.language.kept_numbers import kept
from melthoen.core.language.loops import loop_over, loop_through
from melthoen.core.language.symbols import BROKEN, EMPTY, NOTHING, VOID, Expr, Fault, Routine
from melthoen.core.runtime.credits import credit
from melthoen.grammar.tree import Node
from melthoen.grammar.words import RESERVED

_WEIGHTS = dict.fromkeys(
    ("assign", "increase", "decrease", "say", "offer", "perform", "credit"), 25
)
"""In steps. What changes the world also costs the memory to undo it."""


def block(body: Body, lines: Sequence[Node]) -> list[ast.stmt]:
    made: list[ast.stmt] = []
    for line in lines:
        body.routine.weight += _WEIGHTS.get(line.kind, 2)
        body.context.count_terms(1 + len(body.locals) // 100, line.span)
        with body.context.reporting(line.span):
            made += [body.at(part, line) for part in _STATEMENTS[line.kind](body, line)]
    return made


def exits(lines: Sequence[Node], kinds: tuple[str, ...] = ("return", "stop", "cancel")) -> bool:
    """Whether no way through a block reaches its end."""
    for line in lines:
        if line.kind in kinds:
            return True
        if line.kind == "branch" and exits(line[1].parts, kinds) and exits(_otherwise(line), kinds):
            return True
    return False


def _otherwise(branch: Node) -> Sequence[Node]:
    return [branch[2]] if branch[2].kind == "branch" else branch[2].parts


def _branch(body: Body, node: Node) -> list[ast.stmt]:
    test = Expr(ast.Constant(True), types.FLAG, if_true=body.presumed(node[0]))
    with body.context.reporting(node.span):
        test = body.want(node[0], types.FLAG)
    blocks, after = [], []
    for lines, facts in ((node[1].parts, test.if_true), (_otherwise(node), test.if_false)):
        with body.nested(facts):
            blocks.append(block(body, lines))
            if not exits(lines):
                after.append(body.facts)
    body.facts = frozenset.intersection(*after) if after else body.facts
    return [ast.If(test.py, blocks[0] or [ast.Pass()], blocks[1])]


def _loop(body: Body, node: Node) -> list[ast.stmt]:
    with loop_over(body, node[1], node[0]) as loop:
        inside = block(body, node[2].parts)
    template = "for item in items: inside"
    return emit.statements(template, item=loop.name, items=loop.listed(), inside=inside)


def _let(body: Body, node: Node) -> list[ast.stmt]:
    name, written, value = node
    try:
        if written:
            found = body.want(value, body.context.types.read(written), open=True)
        else:
            found = body.expr(value, open=True)
        if found.type in (EMPTY, NOTHING):
            example = "list of Unit" if found.type == EMPTY else "Unit or nothing"
            hint = f'say so, as in "let {name.text}: {example} = {value.text}"'
            raise Fault(name, f'what "{name.text}" will hold is not known', hint)
    except Fault:
        if name.text not in RESERVED:
            body.declare(name.text, BROKEN, name.span)
        raise
    local = body.declare(name.text, found.type, name.span, open=found.open, assignable=True)
    body.context.meanings.given[local] = [value]
    return emit.statements("x = value", x=emit.name(local.identifier), value=found.py)


def _perform(body: Body, node: Node) -> list[ast.stmt]:
    what = node[0]
    procedures = body.context.named["procedure"]
    if what.kind == "TEXT":
        raise Fault(what, "a text by itself does nothing", 'put "say" before it, or "#"')
    if what.text in procedures and what.text not in body.locals:
        found = call_routine(body, what, procedures[what.text], (), discard=True)
    else:
        found = call(body, what, discard=True) if what.kind == "call" else body.expr(what)
    if found.type is not VOID and what.kind != "draw":
        raise Fault(
            what, "this line works something out, and does nothing with it", 'keep it with "let"'
        )
    return [ast.Expr(found.py)]


def _say(body: Body, node: Node) -> list[ast.stmt]:
    body.act(node, "say anything")
    message, arguments = body.message(node[0])
    return emit.statements("say(S, message, arguments)", message=message, arguments=arguments)


def _declared(body: Body, node: Node, kind: str) -> tuple[Node, Routine, Sequence[Node]]:
    name, given = (node[0], node[1].parts) if node.kind == "call" else (node, ())
    known = body.context.named[kind]
    if name.text not in known:
        raise body.context.unknown(name, f"there is no {kind}", known)
    return name, known[name.text], given


def _raise(body: Body, node: Node) -> list[ast.stmt]:
    body.act(node, "raise an event")
    return [ast.Expr(call_routine(body, *_declared(body, node[0], "event"), discard=True).py)]


def _offer(body: Body, node: Node) -> list[ast.stmt]:
    body.act(node, "open a window")
    name, window, given = _declared(body, node[0], "window")
    body.context.use_declared(name, body.context.book["window"][name.text])
    found = arguments_for(body, name, window.parameters, given)
    arguments = [kept(body.context, each.py, each.type) for each in found]
    template = (
        "offer_next(S, name, arguments, side)" if node[2] else "offer(S, name, arguments, side)"
    )
    whom, told = body.present(node[1], types.SIDE), emit.tuple_of(arguments)
    if whom.type != types.list_of(types.SIDE):
        side = body.convert(whom, types.SIDE, node[1]).py
        return emit.statements(template, name=name.text, arguments=told, side=side)
    once = emit.name(body.context.fresh())
    with loop_through(body, whom, node[1]) as loop:
        body.routine.weight += _WEIGHTS["offer"]
        inside = emit.statements(template, name=name.text, arguments=once, side=loop.name)
    template = "for item in items: inside"
    return [
        *emit.statements("x = value", x=once, value=told),
        *emit.statements(template, item=loop.name, items=loop.listed(), inside=inside),
    ]


def _credit(body: Body, node: Node) -> list[ast.stmt]:
    body.act(node, "credit losses")
    losers, dealers = (_pieces(body, part) for part in node)
    note = body.context.constant(credit)
    return emit.statements("note(S, losers, dealers)", note=note, losers=losers, dealers=dealers)


def _pieces(body: Body, node: Node) -> ast.expr:
    """One piece, or a list of them."""
    found = body.present(node, types.UNIT)
    if found.type == types.UNIT:
        return emit.tuple_of([found.py])
    if found.type not in (EMPTY, types.list_of(types.UNIT)):
        what = body.context.types.words(found.type)
        hint = f'write "{node.phrase}.units"' * (found.type in (types.HEX, types.SIDE))
        raise Fault(
            node, f'one or more pieces are needed here, but "{node.phrase}" is {what}', hint
        )
    return found.py


def _return(body: Body, node: Node) -> list[ast.stmt]:
    routine = body.routine
    if routine.result is VOID:
        raise Fault(node, "nothing can be given back from here", 'to leave early, write "stop"')
    if routine.result is BROKEN:
        raise Fault
    if not body.infers_result and routine.result:
        return [ast.Return(body.want(node[0], routine.result).py)]
    try:
        found = body.expr(node[0], routine.result)
    except Fault:
        routine.result = routine.result or BROKEN
        raise
    if found.type == EMPTY and routine.result is None:
        routine.result = BROKEN
        raise Fault(node, "what this gives is not known", 'add "gives Area" or "gives list of ..."')
    known = routine.result or found.type
    if NOTHING in (known, found.type) or found.type.optional:
        known = (found.type if known == NOTHING else known).or_nothing()
    routine.result = known
    return [ast.Return(body.convert(found, routine.result, node[0]).py)]


def _stop(body: Body, node: Node) -> list[ast.stmt]:
    if node.kind == "cancel":
        if not body.handler or body.handler.kind != "before":
            hint = 'to leave early, write "stop"'
            raise Fault(node, 'only a rule that runs "before" something can cancel it', hint)
        return [ast.Return(ast.Constant(None))]
    if body.routine.result is not VOID:
        raise Fault(node, "this must give something back", 'write "return" and what it gives')
    return [ast.Return(body.on_stop)]


def _misplaced(body: Body, node: Node) -> list[ast.stmt]:
    word = "require" if node.kind == "require" else "choose"
    if word == "choose":
        name = node[1 if node.kind == "choose_group" else 0]
        body.declare(name.text, BROKEN, name.span)
    hint = "for a later choice, offer a window" if word == "choose" else 'use "if" or "forbid"'
    raise Fault(node, f'"{word}" belongs directly under an action, before anything happens', hint)


_STATEMENTS: dict[str, Callable[[Body, Node], list[ast.stmt]]] = {
    "branch": _branch,
    "loop": _loop,
    "let": _let,
    "perform": _perform,
    "say": _say,
    "raise": _raise,
    "offer": _offer,
    "return": _return,
    "credit": _credit,
    "deal": piles.deal,
    "discard": piles.discard,
    "shuffle": piles.shuffle,
    **dict.fromkeys(("assign", "increase", "decrease"), assignment),
    **dict.fromkeys(("stop", "cancel"), _stop),
    **dict.fromkeys(("choose", "choose_group", "choose_flag", "require"), _misplaced),
}


def returning_block(body: Body, lines: Sequence[Node], at: Node) -> list[ast.stmt]:
    """A whole body. If it has a `return` and no stated type, the type is what that gives."""
    routine = body.routine
    if routine.result is None and not any(
        n.kind == "return" for line in lines for n in line.walk()
    ):
        routine.result = VOID if routine.acts else None
    body.infers_result = routine.result is None
    made = block(body, lines)
    result = routine.result
    if result not in (VOID, BROKEN) and not (result and result.optional) and not exits(lines):
        message = f'"{routine.name}" can reach its end without giving anything'
        body.context.log.error(at.span, message, 'end it with "return" and what it gives')
    return made
