"""`is`, `in` and the other comparisons."""

import ast
from collections.abc import Iterator, Sequence

from melthoen.core import types
from melthoen.core.diagnostics.phrases import listing
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.loops import common_type, items_of
from melthoen.core.language.members import (
    member,
    member_names,
    member_types,
    record_in,
    value_about,
)
from melthoen.core.language.mistaken_names import status_meant
from melthoen.core.language.names import ids_of, literal
from melthoen.core.language.phase_names import phase_words, phases_called
from melthoen.core.language.places import place_called
from melthoen.core.language.symbols import EMPTY, Expr, Fault
from melthoen.core.language.typenames import UNIT_TYPE
from melthoen.core.types import Type
from melthoen.grammar.tree import Node

_PHASE = types.record_of("phases")


def negated(found: Expr) -> Expr:
    test = emit.expression("not x", x=found.py)
    return Expr(test, types.FLAG, if_true=found.if_false, if_false=found.if_true)


@form("compare")
def _compare(body: Body, node: Node, hint: Type | None) -> Expr:
    body.context.meanings.comparisons[node] = body.owner
    a, b = (body.want(side, types.NUMBER, open=True) for side in (node[0], node[2]))
    template = {"<": "a < b", "<=": "a <= b", ">": "a > b", ">=": "a >= b"}[node[1].text]
    return Expr(emit.expression(template, a=a.py, b=b.py), types.FLAG)


@form("exists")
def _exists(body: Body, node: Node, hint: Type | None) -> Expr:
    return _existence(body, body.expr(node[0]), node[0])


def _existence(body: Body, found: Expr, node: Node) -> Expr:
    if found.type.name in ("list", "area") and not found.type.optional:
        raise Fault(node, "a list or an area always exists", 'write "is not empty"')
    test = emit.expression("x is not None", x=found.py)
    return Expr(test, types.FLAG, if_true=frozenset([body.key(node)]))


@form("in", "not_in")
def _in(body: Body, node: Node, hint: Type | None) -> Expr:
    left, right = node
    body.context.meanings.comparisons[node] = body.owner
    if found := _among_phases(body, left, right):
        return found if node.kind == "in" else negated(found)
    if left.kind == "TEXT" or (left.kind == "NAME" and left.text not in body.locals):
        among = body.present(right)
        item = body.expr(left, among.type.item or types.HEX)
    else:
        item = body.expr(left)
        is_place = item.type.present() == types.HEX
        among = body.present(right, types.AREA if is_place else types.list_of(item.type.present()))
    is_placed = among.type == types.HEX or among.type.name == "record"
    if (
        is_placed
        and right.kind in ("NAME", "TEXT")
        and place_called(body.context, right.text.strip('"'))
    ):
        among = body.convert(among, types.AREA, right)
    if among.type == types.AREA:
        hex = body.convert(item, types.HEX, left)
        test = emit.expression("area >> hex & 1 == 1", area=among.py, hex=hex.py)
    elif among.type == EMPTY:
        test = ast.Constant(False)
    else:
        items, type = items_of(body, among, right)
        item = body.convert(item, type.or_nothing() if item.type.optional else type, left)
        if type == UNIT_TYPE:
            item = Expr(emit.expression("if_present(x, base_of)", x=item.py), type)
        if not (right.kind == "list" or (right.kind == "call" and right[0].text == "neighbours")):
            items = emit.expression("scanned(S, x)", x=items)
        test = emit.expression("item in items", item=item.py, items=items)
    return Expr(test, types.FLAG) if node.kind == "in" else negated(Expr(test, types.FLAG))


@form("is", "is_not")
def _is(body: Body, node: Node, hint: Type | None) -> Expr:
    left, right = node
    body.context.meanings.comparisons[node] = body.owner
    subject = body.expr(left, open=True)
    found = None
    if right.kind == "nothing":
        found = negated(_existence(body, subject, left))
    elif right.kind == "NAME" and right.text not in body.locals:
        if subject.type.present() == _PHASE and _is_tag(body, right):
            found = _one_of_phases(body, subject, left, [right])
        else:
            found = _described(body, subject, left, right)
    if found is None:
        found = _equal(body, subject, left, right)
    return found if node.kind == "is" else negated(found)


def _is_tag(body: Body, name: Node) -> bool:
    """Whether a word is a tag of phases. It yields to all else that `phase is` could mean by it."""
    context, word = body.context, name.text
    content = context.content
    phases = content.records["phases"]
    if word in body.locals or not any(word in phase["tags"] for phase in phases.values()):
        return False
    if body.owner and body.owner.pack.shipped and not _is_installed_id(context, word):
        return True  # an installed pack cannot have meant what a mod has called so
    is_held = any(word in ids_of(context, held) for _, held in _holders(body, _PHASE))
    if word in phases or word in member_names(context, _PHASE) or is_held:
        return False
    if held := context.layout.variables["game"].get(word) or content.constants.get(word):
        return held.type.present() != _PHASE
    routine = context.named["value"].get(word) or context.named["procedure"].get(word)
    if routine is None or not all(parameter.default for parameter in routine.parameters):
        return True
    context.compile_body(routine)
    return routine.result is None or routine.result.present() != _PHASE


def _is_installed_id(context: Context, word: str) -> bool:
    tree, packs = context.content.tree, context.content.packs
    written = tree.part("phases").get(word) if tree else None
    return any(pack.shipped and written and pack.id == written.pack for pack in packs)


def _among_phases(body: Body, left: Node, right: Node) -> Expr | None:
    """`phase in [a, b]`, where some of those are tags."""
    content = body.context.content
    if right.kind != "list" or not all(phases_called(content, name.text) for name in right):
        return None
    if not any(_is_tag(body, name) for name in right):
        return None
    try:
        subject = body.expr(left, open=True)
    except Fault:  # it may be an id that only the list can settle
        return None
    if subject.type.present() != _PHASE:
        return None
    return _one_of_phases(body, subject, left, right.parts)


def _one_of_phases(body: Body, subject: Expr, left: Node, names: Sequence[Node]) -> Expr:
    context, phases = body.context, set()
    for name in names:
        called = phases_called(context.content, name.text)
        context.use(name, "phases", called[0].span)
        phases.update(called)
    test = emit.expression("x in phases", x=subject.py, phases=context.constant(frozenset(phases)))
    return Expr(test, types.FLAG, if_true=frozenset([body.key(left)]))


def _kinship(body: Body, subject: Expr, name: Node) -> Expr | None:
    """Whether a record is the one named, or extends it."""
    context, section = body.context, subject.type.of
    if subject.type.name != "record" or (named := literal(body, name, subject.type)) is None:
        return None
    alone = section != "units" and not any(
        name.text in record.family and record.id != name.text
        for record in context.content.records[section].values()
    )
    template = "x is record" if alone else "id in x.family"
    if subject.type.optional and not alone:
        template = "id in family_of(x)"
    return Expr(emit.expression(template, x=subject.py, record=named.py, id=name.text), types.FLAG)


def _holders(body: Body, type: Type) -> Iterator[tuple[str, Type]]:
    """The members through which a piece or a hex can be said to be something."""
    for name, held in member_types(body.context, type).items():
        if held.name in ("record", "side") and not (type == types.UNIT and name == "type"):
            yield name, held


def _described(body: Body, subject: Expr, left: Node, name: Node) -> Expr | None:
    """`x is word`, where the word is a type, a yes-or-no value or field, or a state of x."""
    context, type, word = body.context, subject.type.present(), name.text
    if word == "empty" and type.name in ("list", "area"):
        return Expr(emit.expression("not x", x=subject.py), types.FLAG)
    if type == types.SIDE and word in ids_of(context, type):
        return None  # that very side, though one of its variables may hold a side too
    if found := _kinship(body, subject, name):
        found.if_true = frozenset([body.key(left)])
        return found
    routine = value_about(context, type, word)
    is_flag = member_types(context, type).get(word) == types.FLAG or (
        routine is not None and context.result_of(routine, name) == types.FLAG
    )
    holders = [(key, held) for key, held in _holders(body, type) if word in ids_of(context, held)]
    is_type = type == types.UNIT and word in ids_of(context, UNIT_TYPE)
    if not (is_flag or holders or is_type):
        return None
    if subject.type.optional:
        raise body.maybe_nothing(left)
    if is_flag and not (is_type and routine is None):
        return member(body, subject, name, left)
    if is_type:
        return _kinship(body, Expr(record_in(body, subject, "*family"), UNIT_TYPE), name)
    variables = context.layout.variables.get(type.name, {})
    built_in = [
        pair for pair in holders if pair[0] in variables and not variables[pair[0]].declared
    ]
    holders = built_in or [pair for pair in holders if pair[0] in variables][:1] or holders
    if len({held.present() for _, held in holders}) > 1:
        options = listing([f'"{left.phrase}.{key} is {word}"' for key, _ in holders], "or")
        raise Fault(name, f'"{word}" could mean several things here', f"write {options}")
    held = member(body, subject, Node("NAME", name.span, holders[0][0]), left)
    context.uses.pop()
    return _kinship(body, held, name) or _equal(body, held, left, name)


def _descriptions(body: Body, type: Type) -> Iterator[str]:
    context = body.context
    yield from ids_of(context, UNIT_TYPE if type == types.UNIT else type)
    yield from (name for name, held in member_types(context, type).items() if held == types.FLAG)
    yield from (name for name in context.named["value"] if value_about(context, type, name))
    for _, held in _holders(body, type):
        yield from ids_of(context, held)
    if type == _PHASE:
        yield from phase_words(context.content)


def _equal(body: Body, subject: Expr, left: Node, right: Node) -> Expr:
    context = body.context
    try:
        other = body.expr(right, subject.type)
    except Fault as fault:
        close = nearest(right.text, _descriptions(body, subject.type.present()))
        is_piece = subject.type.present() in (types.UNIT, types.record_of("statuses"))
        if status := status_meant(right.text) * is_piece:
            close = f'did you mean "{status}"? A piece is waiting, present, left or eliminated'
        is_wider = status or subject.type.present() == _PHASE  # than the ids of its type
        is_unknown = "is called" in fault.message or (
            is_wider and fault.message.startswith("there")
        )
        if right.kind == "NAME" and close.startswith("did") and is_unknown:
            noun = context.types.words(subject.type.present())
            raise Fault(right, f'{noun} cannot be "{right.text}"', close) from None
        raise
    if subject.open and other.type == types.NUMBER:
        return Expr(emit.expression("lands_on(a, b)", a=subject.py, b=other.py), types.FLAG)
    type = common_type(body, subject.type, other.type)
    comparable = body.fits(subject.type, type) and body.fits(other.type, type)
    mixed = (subject.type.name == "area") != (other.type.name == "area")
    if not comparable or (mixed and "list" not in (subject.type.name, other.type.name)):
        words = context.types.words
        message = f'"{left.phrase}" is {words(subject.type)}, so it cannot be {words(other.type)}'
        hint = 'write "in" instead of "is"' if other.type.name in ("list", "area") else ""
        if subject.type.name == "list":
            hint = f'ask it of each: "any({left.phrase} where it is {right.phrase})"'
        elif subject.type == types.UNIT and other.type.name == "record":
            hint = f'if you mean where it stands, write "{left.phrase}.hex is {right.phrase}"'
        elif right.kind == "NUMBER" and subject.type.present() == types.HEX:
            hint = f'put the label in quotes: "{right.text}"'
        raise Fault(right, message, hint)
    a, b = body.convert(subject, type, left), body.convert(other, type, right)
    template = "a == b"
    if type.present() == UNIT_TYPE:
        template = "if_present(a, base_of) is if_present(b, base_of)"
    return Expr(emit.expression(template, a=a.py, b=b.py), types.FLAG)
