"""The strength that `report` names, where that is a value or a field and not a variable."""

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.function_body import Body
from melthoen.core.language.members import member, member_names
from melthoen.core.language.symbols import Expr, Fault, Parameter, Routine
from melthoen.grammar.tree import Node


def compile_strength(context: Context) -> Routine | None:
    """A routine that takes a piece."""
    if (reported := context.content.strength) is None:
        return None
    name = Node("NAME", reported.span, reported.name)
    routine = context.routine(name.text, name.span, (Parameter("unit", types.UNIT, name.span),))
    body = Body(context, routine)
    (unit,) = body.take(routine.parameters)
    with context.reporting(name.span):
        if name.text not in (known := member_names(context, types.UNIT)):
            if name.text in context.named["value"]:
                hint = f'declare it as "value {name.text}(unit)"'
                raise Fault(name, "a value that is reported must take a piece, and no more", hint)
            raise context.unknown(name, "there is no unit variable, field or value", known)
        found = member(body, Expr(emit.name(unit), types.UNIT, 0), name, name)
        if found.type.present() != types.NUMBER:
            what = context.types.words(found.type)
            raise Fault(name, f'a strength is a number, but "{name.text}" is {what}')
        context.define(routine, [unit], emit.statements("return x", x=found.py))
        return routine
    return None
