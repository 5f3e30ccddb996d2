"""What a name with brackets after it means: a value, a procedure, a type, a function or code."""

from melthoen.core import types
from melthoen.core.language import emit, path_built_ins  # noqa: F401 (it adds to FUNCTIONS)
from melthoen.core.language.built_ins import FUNCTIONS
from melthoen.core.language.calls import arguments_for, call_routine, call_with
from melthoen.core.language.function_body import Body, form
from melthoen.core.language.members import member, record_in, section_of
from melthoen.core.language.mistaken_names import how_to_read, status_meant
from melthoen.core.language.symbols import IDENTITY, VOID, Expr, Fault, Routine
from melthoen.core.language.typenames import ROUTE
from melthoen.core.packs.sources import ENGINE
from melthoen.core.runtime.slots import HEX, STATUS
from melthoen.core.types import Type
from melthoen.grammar.tree import Node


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


def _means_built_in(body: Body, routine: Routine) -> bool:
    """A mod may take the name of a newer built-in, but an installed pack cannot have meant it."""
    caller, callee = body.owner, routine.declaration
    is_installed = bool(caller and caller.pack.shipped and callee and not callee.pack.shipped)
    return is_installed and routine.name in FUNCTIONS


def call(body: Body, node: Node, *, discard: bool = False) -> Expr:
    """With `discard`, a procedure's result is not wanted, and need not be known yet."""
    context, name, given = body.context, node[0], list(node[1])
    if name.kind == "field":
        return _run_code(body, name, given, discard)
    if name.kind != "NAME":
        raise Fault(name, "only a value, a procedure or a function takes brackets")
    for kind in ("value", "procedure", "function"):
        routine = context.named[kind].get(name.text)
        if routine and name.text != "_routes" and not _means_built_in(body, routine):
            return call_routine(body, name, routine, given, discard=discard and routine.acts)
    if name.text in context.book["type"] and name.text in context.types.bundles:
        context.use_declared(name, context.book["type"][name.text])
        parts = arguments_for(body, name, context.types.bundles[name.text], given)
        made = emit.tuple_of([part.py for part in parts])
        made = emit.expression("OwnRoute(x)", x=made) if name.text == ROUTE.of else made
        return Expr(made, Type("bundle", name.text))
    is_engine = body.owner is not None and body.owner.pack.id == ENGINE
    if (builtin := FUNCTIONS.get(name.text)) and (is_engine or name.text[0] != "_"):
        context.use(name, "function", None, f"{builtin.usage}: {builtin.description}")
        found = builtin.compile(body, name, given)
        for slot in (HEX, STATUS) if name.text in ("_place", "_take_off") else ():
            body.write(slot, given[0])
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
    subject = given[0].phrase if len(given) == 1 and given[0].kind == "NAME" else ""
    hint = hint or how_to_read(context, name.text, subject)
    if not hint and subject and (status := status_meant(name.text)):
        hint = f'write "{subject} is {status}"'
    known = [*context.named["value"], *context.named["procedure"], *context.named["function"]]
    noun = "there is no value, procedure or function"
    raise context.unknown(name, noun, [*known, *FUNCTIONS, *context.book["type"]], hint)


@form("call")
def _call(body: Body, node: Node, hint: Type | None) -> Expr:
    return call(body, node)
