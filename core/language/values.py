"""Values, and the lines of rules that modify them.

The order is fixed: set, multiply and divide, add and subtract, bounds, and one rounding. So the
result does not depend on the order of files or mods. `never` stays `never` unless it is set.
"""

import ast

from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import MODIFIERS, Clause
from melthoen.core.language.expressions import refuse_zero
from melthoen.core.language.first_steps import for_many_hexes
from melthoen.core.language.forbidding import bans_on_end
from melthoen.core.language.function_body import Body
from melthoen.core.language.statements import returning_block
from melthoen.core.language.symbols import BROKEN, Expr, Fault, Routine
from melthoen.core.types import Type
from melthoen.grammar.tree import Node

FIRST_STEPS = "first_steps"
"""The name of the function that the pathfinder uses in place of `first_step_cost`."""

ENDING_VALUES = ("has_won", "has_lost")

_TEMPLATES = {
    "number": {
        "multiply": "v = times(v, x)",
        "divide": "v = over(v, x)",
        "add": "v += x",
        "subtract": "v -= x",
        "at_least": "bound = x\nif v < bound: v = bound",
        "at_most": "bound = x\nif bound < v < never: v = bound",
    },
    "area": {"add": "v |= x", "subtract": "v &= ~x"},
    "list": {"add": "v = joined(S, v, x)", "subtract": "v = without(S, v, x)"},
}
_TELLS = {
    "set": "True",
    **dict.fromkeys(("multiply", "divide"), "amount != 1"),
    **dict.fromkeys(("add", "subtract"), "amount"),
    "at_least": "v < amount",
    "at_most": "amount < v < never",
}
"""When a line is counted. Adding 0 is not, nor is a bound that the value is already within."""


class Value:
    """Compiled in two goes: the formula, which gives its type, and later the modifiers."""

    def __init__(self, context: Context, routine: Routine) -> None:
        assert routine.declaration
        self.context, self.routine, self.declaration = context, routine, routine.declaration
        self.body = Body(context, routine)
        self.parameters = self.body.take(routine.parameters)
        self.lines: list[ast.stmt] = []
        self.reasons: list[ast.stmt] = []
        formula = self.declaration.part("formula")
        only = Node("return", formula.span, formula.text, formula.parts)
        self.nodes = (only,) if formula else self.declaration.lines
        context.waiting[routine] = self.compile_formula

    def compile_formula(self) -> None:
        with self.body.nested():
            self.lines = returning_block(self.body, self.nodes, self.declaration.node[0])

    def finish(self) -> None:
        context, routine = self.context, self.routine
        context.compile_body(routine)
        type = routine.result
        if type is None or type is BROKEN:
            return
        sets = sorted(context.clauses("set", routine.name), key=lambda clause: clause.priority)
        chosen = [line for clause in reversed(sets) for line in self._line(clause, type)]
        changes = [
            line
            for kind in MODIFIERS[1:]
            for clause in context.clauses(kind, routine.name)
            for line in self._line(clause, type)
        ]
        if routine.name in ENDING_VALUES and context.mode == "fast":
            context.reasons[routine.name] = reason = context.routine(routine.name, routine.span)
            last = emit.statements("return rule, None, ()", rule=context.constant(self.declaration))
            context.define(reason, self.parameters, [*self.reasons, *last])
        if rounding := self.declaration.part("round_down", "round_up"):
            if type.name != "number" or type.optional:
                context.log.error(rounding.span, "only a number can be rounded")
            template = "if type(v) is not int: v = rounded(v)"
            changes += emit.statements(template, rounded=emit.name(rounding.kind))
        if (
            routine.name == "first_step_cost"
            and context.mode == "fast"
            and not self.declaration.replaced
        ):
            unit, hex = self.parameters
            lines = for_many_hexes(context, hex, chosen, changes)
            context.define(Routine(FIRST_STEPS, routine.name, routine.span), [unit, "bases"], lines)
        bans = bans_on_end(self.body) if routine.name == "may_end" else []
        if not (chosen or changes or context.mode == "trace"):
            context.define(routine, self.parameters, bans + self.lines)
            return
        template = "while True:\n chosen\n v = base\n break" if chosen else "v = base"
        lines = bans + emit.statements(template, chosen=chosen, base=self._base())
        lines += changes + emit.statements("return v")
        context.define(routine, self.parameters, lines)

    def _base(self) -> ast.expr:
        first = self.lines[0] if len(self.lines) == 1 else None
        if isinstance(first, ast.Return) and first.value:
            made, node = self.body.at(first.value, self.nodes[0]), self.nodes[0][0]
        else:
            made = self.context.apart(self.routine, self.parameters, self.lines)
            node = self.declaration.node[0]
        return self.body.noted(Clause(self.declaration, node, "base"), made)

    def _line(self, clause: Clause, type: Type) -> list[ast.stmt]:
        self.context.use_declared(clause.targets[0], self.declaration)
        body = self.body.within(self.routine, clause.rule)
        with self.context.reporting(clause.span):
            template = "v = x; break" if clause.kind == "set" else self._template(clause, type)
            test = body.condition(clause.node[2], clause) if clause.node[2] else None
            body.facts |= test.if_true if test else frozenset()
            node = clause.node[0 if clause.kind in ("add", "subtract") else 1]
            amount = _amount(body, node, type).py
            if clause.kind == "set":
                self._note_reason(body, clause, test)
            if clause.kind == "divide":
                refuse_zero(amount, node)
            if self.context.mode == "count":
                template = f"amount = given\nif {_TELLS[clause.kind]}: noted\n{template}"
                noted = ast.Expr(body.noted(clause, ast.Constant(None)))
                lines = emit.statements(template, given=amount, noted=noted, x=emit.name("amount"))
            else:
                lines = emit.statements(template, x=body.noted(clause, amount))
            if test:
                lines = emit.statements("if test: lines", test=test.py, lines=lines)
            return [body.at(line, clause.node) for line in lines]
        return []

    def _note_reason(self, body: Body, clause: Clause, test: Expr | None) -> None:
        """Keep what a line says for itself, for when it ends a game."""
        because = clause.node[3]
        if self.routine.name not in ENDING_VALUES:
            if because:
                hint = 'it says why a game ended, so it goes with "has_won" or "has_lost"'
                raise Fault(because, '"because" has no use here', hint)
            return
        apart = body.within(self.context.routine(self.routine.name, clause.span))
        said = apart.message(because) if because else (None, ())
        lines = emit.statements(
            "if test: return rule, message, arguments",
            test=test.py if test else True,
            rule=self.context.constant(clause.rule),
            message=said[0],
            arguments=said[1],
        )
        self.reasons += [body.at(line, clause.node) for line in lines]

    def _template(self, clause: Clause, type: Type) -> str:
        template = _TEMPLATES.get(type.name, {}).get(clause.kind)
        if template is None or type.optional:
            name, what = self.routine.name, self.context.types.words(type)
            message = f'"{name}" is {what}, so it cannot be changed in that way'
            raise Fault(clause.targets[0], message, f'write "set {name} to ..."')
        return template


def _amount(body: Body, node: Node, type: Type) -> Expr:
    found = body.expr(node, type)
    if type.name == "list" and type.item and found.type == type.item:
        return Expr(emit.tuple_of([found.py]), type)
    return body.convert(found, type, node)
