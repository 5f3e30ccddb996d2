"""Laws: what must hold whenever the game is at rest. A broken one is only a warning."""

import ast

from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Declaration
from melthoen.core.language.function_body import Body
from melthoen.core.language.statements import block
from melthoen.core.language.symbols import Fault, Message, Routine
from melthoen.core.translation.language import tr, trc
from melthoen.grammar.tree import Node


def compile_law(context: Context, law: Declaration) -> Routine:
    """It gives None if the law holds, and else a `Message` with its arguments."""
    written = law.part("parameters")
    parameters = context.types.parameters(written)
    for at, parameter in enumerate(parameters):
        if at or parameter.type.optional or parameter.type.name not in _SUBJECTS:
            hint = 'for anything more, go through a list: "all(... for other in units)"'
            raise Fault(parameter.span, "a law is about one piece, side, hex or record", hint)
    routine = context.routine(law.name, law.span, parameters, law)
    body = Body(context, routine)
    body.passive = "a law"
    names = body.take(parameters)
    nodes = [law.part("demand")] if law.part("demand") else law.lines
    if not any(node.kind in ("demand", "require") for node in nodes):
        raise Fault(law.span, f'the law "{law.name}" demands nothing', 'add a line with "require"')
    lines: list[ast.stmt] = []
    for node in nodes:
        with context.reporting(node.span):
            if node.kind not in ("demand", "require", "let"):
                raise Fault(node, 'a law holds only "require" and "let"', "put this in a rule")
            lines += block(body, [node]) if node.kind == "let" else _demand(body, law, node)
    context.define(routine, names, lines)
    return routine


_SUBJECTS = ("unit", "side", "hex", "record")


def _demand(body: Body, law: Declaration, node: Node) -> list[ast.stmt]:
    test = body.condition(node[0])
    if node[1]:
        message, arguments = body.message(node[1])
    else:
        about = [body.locals[parameter.name] for parameter in body.routine.parameters]
        reason = tr("it must be that {condition}", condition=node[0].phrase)
        parts = (trc("a law, for a piece", "for") + " ", 0, f", {reason}") if about else (reason,)
        names, kinds = tuple(each.name for each in about), tuple(each.type for each in about)
        message = body.context.constant(Message(reason, parts, names, kinds, law, node.span))
        arguments = emit.tuple_of([emit.name(each.identifier) for each in about])
    body.facts |= test.if_true
    template = "if not test: return message, arguments"
    lines = emit.statements(template, test=test.py, message=message, arguments=arguments)
    return [body.at(line, node) for line in lines]
