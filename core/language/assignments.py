"""Changing variables: `=`, `+=` and `-=`, for good or for some turns."""

import ast
from dataclasses import dataclass, replace
from typing import Any

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.expressions import combined, entry_key
from melthoen.core.language.function_body import Body
from melthoen.core.language.kept_numbers import kept
from melthoen.core.language.members import fields_of, member
from melthoen.core.language.mistaken_names import how_to_change
from melthoen.core.language.symbols import BROKEN, Expr, Fault, Local
from melthoen.core.runtime import slots
from melthoen.core.runtime.slots import Variable
from melthoen.core.runtime.store import fitter_of
from melthoen.core.types import Type
from melthoen.grammar.tree import Node

_SET_NUMBER = "x = value\nif type(x) is not int or not -999_999_999 < x < 999_999_999: x = fit(x)"
"""Nearly every number is small and whole, and Python tests that quicker than it calls `fit`."""
LINKS_HINT = 'declare some, as in "links: {road: {}}", and lay them under the map\'s "links"'
_WRITE = """
key = of
new = value
if S[EFFECTS]: layered(S, slot, key, new)
else: write(S, key, new)
"""
_WRITE_ENTRY = """
key = of
entry = id
old = read(S, slot, key)
new = value
set_for_good(S, slot, key, Per({**read(S, slot, key), entry: fitted(new) if fitted else new}))
"""


@dataclass(frozen=True)
class Place:
    """A variable of the game, or that of one piece, side, hex or hexside."""

    slot: int
    key: ast.expr
    type: Type
    variable: Variable | None = None


def _names_links(body: Body, node: Node) -> bool:
    """A pack's own value or procedure of that name comes first."""
    is_call = node.kind == "call" and node[0].text == "links" and len(node[1].parts) == 2
    named = body.context.named
    return is_call and not any("links" in named[k] for k in ("value", "procedure", "function"))


def place_named(body: Body, node: Node) -> Place | None:
    context = body.context
    key: ast.expr = ast.Constant(None)
    if node.kind == "call" and node[0].text == "hexside" and len(node[1].parts) == 2:
        key = emit.tuple_of([body.want(hex, types.HEX).py for hex in node[1]])
        return Place(slots.HEXSIDES, key, types.record_of("hexsides").or_nothing())
    if _names_links(body, node):
        if "links" not in context.content.kinds:
            raise Fault(node[0], "this game has no links", LINKS_HINT)
        pair = emit.tuple_of([body.want(hex, types.HEX).py for hex in node[1]])
        return Place(slots.LINKS, emit.expression("tuple(sorted(x))", x=pair), slots.LINK_LIST.type)
    if node.kind == "field":
        of, name = body.present(node[0]), node[1]
        variable, key = context.layout.variables.get(of.type.name, {}).get(name.text), of.py
    elif node.kind == "NAME" and node.text not in body.locals:
        variable, name = context.layout.variables["game"].get(node.text), node
    else:
        return None
    if variable is None:
        return None
    if field := variable.declared:
        context.use(name, f"{variable.owner} variable", field.span, field.description, field.type)
    return Place(variable.slot, key, variable.type, variable)


def writable(body: Body, node: Node) -> Place:
    body.act(node, "change anything")
    context, place = body.context, place_named(body, node)
    if place and not (place.variable and place.variable.fixed):
        body.write(place.slot, node[0] if node.kind == "field" else None)
        return place
    hint = 'only what a pack declares under "variables" can change in play'
    if place:
        hints = {slots.HEX: "use place(unit, hex)", slots.STATUS: "use eliminate or withdraw"}
        hint = hints.get(place.slot, "the engine keeps it")
    elif node.kind == "field":
        of = body.present(node[0])
        member(body, of, node[1], node[0])
        if of.type.name in ("list", "area"):
            hint = f'change them one by one, under "for each_one in {node[0].phrase}:"'
        elif node[1].text in fields_of(context, of.type):
            hint = f"it is a field, which stays as the pack gives it; {hint}"
    elif node.kind == "lookup":
        hint = 'only an entry of a variable with "per" can be; for a list, write "+=" or "-="'
    elif node.text in context.named["value"] or node.kind == "call":
        hint = 'a value is changed by a line of a rule, such as "add 1 to ... when ..."'
    elif node.text in context.content.constants:
        hint = f"{how_to_change(context, node.text)}; {hint}"
    elif node.kind == "NAME":
        try:
            body.expr(node)
        except Fault as fault:
            if not fault.hint.startswith(("did", "say")):
                fault.hint = f'to make a new name, write "let {node.text} = ..."'
            raise
    raise Fault(node, f'"{node.phrase}" cannot be changed', hint)


def _new_value(body: Body, node: Node, type: Type, old: ast.expr) -> ast.expr:
    if node.kind == "assign":
        return body.want(node[1], type).py
    if type.optional and body.key(node[0]) not in body.facts:
        raise body.maybe_nothing(node[0])
    type = type.present()
    found = combined(body, Expr(old, type), node[0], node[1], adding=node.kind == "increase")
    if found.open:
        found = Expr(emit.expression("settled(x)", x=found.py), found.type)
    return body.convert(found, type, node[1]).py


def _assign_local(body: Body, node: Node, local: Local) -> list[ast.stmt]:
    if local.type is BROKEN:
        raise Fault
    if not local.assignable or node[2]:
        hint = 'make your own with "let"' if not node[2] else "only a variable lasts for turns"
        raise Fault(node[0], f'"{local.name}" cannot be changed here', hint)
    name = emit.name(local.identifier)
    body.context.use(node[0], "local", local.span, type=local.type)
    if given := body.context.meanings.given.get(local):
        given.append(node[1])
    value = _new_value(
        body, node, local.type, emit.expression("settled(x)", x=name) if local.open else name
    )
    body.facts = frozenset(fact for fact in body.facts if f"<{local.identifier}>" not in fact)
    template = _SET_NUMBER if local.type == types.NUMBER else "x = value"
    return emit.statements(template, x=name, value=value)


def forget_tests_of(body: Body, variable: Node) -> None:
    changed = _last_name(variable)
    body.facts = frozenset(fact for fact in body.facts if f"{changed} " not in fact)


def _last_name(node: Node) -> str:
    return node[1].text if node.kind == "field" else node.text


def _is_entry(body: Body, target: Node) -> bool:
    """Whether it is like `side.stock[wood]` or `side.stock.wood`."""
    if target.kind not in ("lookup", "field") or target[0].text in body.locals:
        return False
    name, shelves = _last_name(target[0]), body.context.layout.variables.values()
    if not any(name in its and its[name].type.name == "per" for its in shelves):
        return False
    return body.expr(target[0]).type.name == "per"


def _assign_entry(body: Body, node: Node) -> list[ast.stmt]:
    context, target = body.context, node[0]
    place = writable(body, target[0])
    assert place.variable
    assert place.type.item
    if node[2]:
        hint = "keep what lasts in a variable of its own, and add the two in a value"
        raise Fault(node[2], "one entry of a variable cannot be changed for a time", hint)
    body.expr(target)
    id = ast.Constant(target[1].text) if target.kind == "field" else None
    key, entry, old = (emit.name(context.fresh()) for _ in range(3))
    value = _new_value(body, node, place.type.item, emit.expression("x[id]", x=old, id=entry))
    context.meanings.assigned.setdefault(place.slot, []).append(node)
    forget_tests_of(body, target[0])
    return emit.statements(
        _WRITE_ENTRY,
        key=key,
        of=place.key,
        entry=entry,
        id=id or entry_key(body, place.type, target[1]),
        new=emit.name(context.fresh()),
        value=kept(context, value, place.type.item),
        old=old,
        fitted=context.constant(fitter_of(replace(place.variable, type=place.type.item))),
        slot=place.slot,
        Per=context.constant(types.Per),
    )


def assignment(body: Body, node: Node) -> list[ast.stmt]:
    context, target, duration = body.context, node[0], node[2]
    if target.kind == "NAME" and target.text in body.locals:
        return _assign_local(body, node, body.locals[target.text])
    if _is_entry(body, target):
        return _assign_entry(body, node)
    place = writable(body, target)
    key = emit.name(context.fresh())
    owner = place.variable.owner if place.variable else "hex"
    template = {"game": "S[slot]", "hex": "read(S, slot, key)"}.get(owner, "S[slot][key]")
    old = emit.expression(template, slot=place.slot, key=key)
    shift = _shift(body, node, place.type)
    value = None if shift else _new_value(body, node, place.type, old)
    context.meanings.assigned.setdefault(place.slot, []).append(node)
    if node.kind == "assign" and context.meanings.types[node[1]].optional:
        body.write(place.slot, target[0] if target.kind == "field" else None, clears=True)
    if value and place.type.name == "list":
        value = kept(context, value, place.type)
    is_relative = node.kind != "assign" or body.key(target) in map(body.key, node[1].walk())
    forget_tests_of(body, target)
    if body.handler and node.kind == "assign":
        context.writes.append((body.handler, place.slot))
    parts: dict[str, Any] = {"key": key, "of": place.key, "slot": place.slot}
    parts["given"] = shift or [value]
    if duration:
        verb = "shift" if shift else "set" if node.kind == "assign" else "change"
        parts["turns"] = body.want(duration, types.NUMBER).py
        return emit.statements(f"key = of; {verb}_for_turns(S, slot, key, given, turns)", **parts)
    if shift:
        return emit.statements("key = of; shift_for_good(S, slot, key, given)", **parts)
    return emit.statements(
        _WRITE,
        new=emit.name(context.fresh()),
        value=value,
        layered=emit.name("change_for_good" if is_relative else "set_for_good"),
        write=context.constant(context.store.writers[place.slot]),
        **parts,
    )


def _shift(body: Body, node: Node, type: Type) -> list[ast.expr] | None:
    """What `+=` or `-=` gives to an area or a list, and what it takes from it."""
    if node.kind == "assign" or type.name not in ("area", "list") or type.item == types.HEX:
        return None
    if type.optional and body.key(node[0]) not in body.facts:
        raise body.maybe_nothing(node[0])
    none = emit.expression("0" if type.name == "area" else "()")
    items = combined(body, Expr(none, type.present()), node[0], node[1], adding=True)
    given = kept(body.context, body.convert(items, type.present(), node[1]).py, type)
    return [given, none] if node.kind == "increase" else [none, given]
