"""Matching arguments to parameters, and calling values, procedures and events."""

from collections.abc import Sequence

from melthoen.core.diagnostics.suggestions import suggest
from melthoen.core.language.function_body import Body
from melthoen.core.language.symbols import BROKEN, VOID, Expr, Fault, Parameter, Routine
from melthoen.grammar.tree import Node


def arguments_for(
    body: Body, name: Node, parameters: Sequence[Parameter], given: Sequence[Node]
) -> list[Expr]:
    if any(parameter.type is BROKEN for parameter in parameters):
        raise Fault
    names = [parameter.name for parameter in parameters]
    usage = f"write {name.text}({', '.join(names)})"
    nodes: dict[str, Node] = {}
    for at, node in enumerate(given):
        if node.kind == "named" and node[0].text not in names:
            message = f'"{name.text}" takes nothing called "{node[0].text}"'
            raise Fault(node[0], message, suggest(node[0].text, names))
        if node.kind != "named" and at >= len(names):
            raise Fault(node, f'"{name.text}" is given more than it takes', usage)
        key, value = (node[0].text, node[1]) if node.kind == "named" else (names[at], node)
        if nodes.setdefault(key, value) is not value:
            raise Fault(node, f'"{key}" is given twice', usage)
    found = []
    for parameter in parameters:
        if parameter.name in nodes:
            found.append(body.want(nodes[parameter.name], parameter.type))
        elif parameter.default:
            with body.nested(passive="a default"):
                body.locals = {}
                found.append(body.want(parameter.default, parameter.type))
        else:
            raise Fault(name, f'"{name.text}" also needs its "{parameter.name}"', usage)
    return found


def call_with(
    body: Body, name: Node, routine: Routine, arguments: Sequence[Expr], *, discard: bool = False
) -> Expr:
    context = body.context
    context.meanings.called[name] = routine
    if routine.acts:
        body.act(name, f'run "{name.text}", which may roll or change things')
    if routine.declaration:
        context.use_declared(name, routine.declaration)
    type = VOID if discard else context.result_of(routine, name)
    if type is VOID and not discard:
        raise Fault(name, f'"{name.text}" gives nothing back', "put it on a line of its own")
    return Expr(body.at(body.call(routine, arguments), name), type)


def call_routine(
    body: Body, name: Node, routine: Routine, given: Sequence[Node], *, discard: bool = False
) -> Expr:
    arguments = arguments_for(body, name, routine.parameters, given)
    return call_with(body, name, routine, arguments, discard=discard)
