"""Checking every declaration and turning it into Python syntax trees."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from melthoen.core import types
from melthoen.core.diagnostics.phrases import a
from melthoen.core.language import emit
from melthoen.core.language.actions import (
    ENGINE_ORDERS,
    CompiledAction,
    compile_action,
)
from melthoen.core.language.built_ins import FIRST_FUNCTIONS
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Declaration
from melthoen.core.language.function_body import Body
from melthoen.core.language.handlers import (
    Procedure,
    change_handlers,
    check_targets,
    declare_code,
    run_handlers,
    watch_variables,
)
from melthoen.core.language.laws import compile_law
from melthoen.core.language.names import BUILT_IN
from melthoen.core.language.phase_names import ANY_PHASE, phase_words, phases_called, phases_meant
from melthoen.core.language.reported_strength import compile_strength
from melthoen.core.language.symbols import BROKEN, VOID, Fault, Parameter, Routine
from melthoen.core.language.values import Value
from melthoen.core.packs.content import Function
from melthoen.core.runtime import slots
from melthoen.core.types import Type
from melthoen.grammar.parser import parse
from melthoen.grammar.positions import Excerpt, Source

ROUTE_VALUES = {
    "step_cost": (0, None, None),
    "first_step_cost": (0, None),
    "barred": (0,),
    "halting": (0,),
}
"""The values that `routes` asks for, besides `has_room`, with where the piece goes in each."""


@dataclass
class Compiled:
    actions: list[CompiledAction]
    moments: dict[tuple[str, str], Routine]
    """What runs on the "start" or "end" of the "game", a "turn" or "phase <id>"."""
    plugin_functions: list[tuple[str, Function, Routine]]
    laws: list[Routine]
    strength: Routine | None


@contextmanager
def deep_stack() -> Iterator[None]:
    """Each value in a chain is compiled within the one that uses it, at many frames apiece."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, 5_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


@deep_stack()
def compile_all(context: Context) -> Compiled:
    book = context.book
    for bundle in book["type"].values():
        with context.reporting(bundle.span):
            context.types.bundles[bundle.name] = context.types.parameters(bundle.part("parameters"))
    for kind in ("value", "procedure", "event", "window"):
        for declaration in book[kind].values():
            _declare(context, declaration)
    functions = [_declare_function(context, *pair) for pair in context.content.functions]
    _declare_routes(context)
    watch_variables(context)
    for section in context.content.kinds.values():
        for field in section.fields.values():
            if field.type.name == "code":
                with context.reporting(field.span):
                    declare_code(context, section, field)
    pending: list[Value | Procedure] = [
        *(Value(context, routine) for routine in _sound(context, "value")),
        *(Procedure(context, routine) for routine in _sound(context, "procedure")),
    ]
    for each in pending:
        each.finish()
    for routine in context.code.values():
        context.compile_body(routine)
    for kind, clause_kind in (("event", "on"), ("window", "on_pass")):
        for routine in _sound(context, kind):
            for clause in (clauses := context.clauses(clause_kind, routine.name)):
                context.use_declared(clause.targets[0], book[kind][routine.name])
            run_handlers(context, routine, clauses)
    actions: list[CompiledAction] = []
    taken = set(ENGINE_ORDERS)
    for declaration in book["action"].values():
        with context.reporting(declaration.span):
            actions += filter(None, [compile_action(context, declaration, taken)])
    laws = []
    for declaration in book["law"].values() if context.mode == "fast" else ():
        with context.reporting(declaration.span):
            laws.append(compile_law(context, declaration))
    context.reactions = {slot: change_handlers(context, slot) for slot in context.watched}
    moments, strength = _moments(context), compile_strength(context)
    return Compiled(actions, moments, list(filter(None, functions)), laws, strength)


def _sound(context: Context, kind: str) -> list[Routine]:
    return [routine for routine in context.named[kind].values() if routine.result is not BROKEN]


def _declare(context: Context, declaration: Declaration) -> None:
    kind, name = declaration.kind, declaration.name
    routine = context.routine(name, declaration.span, owner=declaration, acts=kind != "value")
    context.named[kind][name] = routine
    routine.parameters, routine.result = (Parameter("", BROKEN, declaration.span),), BROKEN
    with context.reporting(declaration.span):
        parameters = context.types.parameters(declaration.part("parameters"))
        gives = declaration.part("gives")
        result = context.types.read(gives[0]) if gives else None
        if kind in ("event", "window"):
            result = VOID
            if declaration.lines:
                hint = f'put this in a rule, under "on {"pass of " * (kind == "window")}{name}:"'
                raise Fault(declaration.lines[0], f"{a(kind)} holds only a description", hint)
        else:
            _check_name(context, declaration, bool(parameters))
        if kind == "value" and declaration.replaced:
            result = _same_shape(context, declaration, parameters) or result
        routine.parameters, routine.result = parameters, result


def _check_name(context: Context, declaration: Declaration, has_parameters: bool) -> None:
    name, content = declaration.name, context.content
    if name in FIRST_FUNCTIONS or (name in BUILT_IN and not has_parameters):
        raise Fault(declaration.span, f'"{name}" is built in', "choose another name")
    twin = content.constants.get(name) or content.variables.get("game", {}).get(name)
    if twin and not has_parameters:
        message = f'"{name}" is already a constant or a variable, declared at {twin.span}'
        raise Fault(declaration.span, message, "choose another name")


def _same_shape(
    context: Context, declaration: Declaration, parameters: tuple[Parameter, ...]
) -> types.Type | None:
    """A replacement takes and gives what the first declaration did."""
    first = declaration
    while first.replaced:
        first = first.replaced
    before = context.types.parameters(first.part("parameters"))
    if [(p.name, p.type) for p in before] != [(p.name, p.type) for p in parameters]:
        hint = f"write value {first.name}{first.part('parameters').phrase}, as at {first.span}"
        raise Fault(declaration.span, "a replacement must take what the original takes", hint)
    return context.types.read(first.part("gives")[0]) if first.part("gives") else None


def _declare_function(
    context: Context, plugin: str, function: Function
) -> tuple[str, Function, Routine] | None:
    text = function.signature
    excerpt = Excerpt(Source(f'the plugin "{plugin}"', text), text)
    with context.reporting(excerpt.span()):
        name, parameters, gives = parse(excerpt, "signature")
        if not name or not gives:
            hint = 'write it like "fan(centre: Hex, towards: Direction) gives Area"'
            raise Fault(excerpt.span(), "a function needs a name and says what it gives", hint)
        if name.text in FIRST_FUNCTIONS or any(
            name.text in found for found in context.named.values()
        ):
            raise Fault(name, f'the name "{name.text}" is taken', "choose another")
        routine = context.routine(name.text, name.span, context.types.parameters(parameters))
        routine.result, routine.weight = context.types.read(gives[0]), 100
        context.named["function"][name.text] = routine
        return plugin, function, routine
    return None


def _declare_routes(context: Context) -> None:
    """`routes` is written in Python, so the analysis is told what it reads."""
    values = context.named["value"]
    span = values["step_cost"].span
    parameters = Parameter("unit", types.UNIT, span), Parameter("points", types.NUMBER, span)
    routine = context.named["function"]["_routes"] = context.routine("routes", span, parameters)
    routine.reads.add((slots.HEX, 0))
    routine.calls += [(values[name], origins) for name, origins in ROUTE_VALUES.items()]
    routine.calls.append((values["has_room"], (0, None)))
    # It is asked only of a hex that holds pieces, so it rests on them even if it never says so.
    values["has_room"].reads |= {(slots.PIECES_AT, 1), (slots.STATUS, None)}


def _moments(context: Context) -> dict[tuple[str, str], Routine]:
    content = context.content
    names = ["game", "turn", ANY_PHASE, *phase_words(content)]
    found: dict[tuple[str, str], Routine] = {}
    for clause in context.book.clauses:
        check_targets(context, clause, names)
        if clause.kind in ("on_start", "on_end"):
            name = clause.targets[0].text
            routine = context.routine(name, clause.span, owner=clause.rule, acts=True)
            run_handlers(context, routine, [clause])
            for target in clause.targets:
                if called := phases_called(content, target.text):
                    context.use(target, "phases", called[0].span)
            keys = sorted({"game", "turn"}.intersection(clause.names))
            keys += [f"phase {phase.id}" for phase in phases_meant(content, clause.names)]
            context.count_terms(len(keys), clause.span)
            for key in keys:
                moment = clause.kind.removeprefix("on_"), key
                if moment not in found:
                    found[moment] = context.routine(key, clause.span, acts=True)
                found[moment].calls.append((routine, ()))
    for routine in found.values():
        calls = [emit.call(callee.identifier, ()) for callee, _ in routine.calls]
        context.define(routine, [], [ast.Expr(call) for call in calls])
    return found


def compile_formula(
    context: Context, excerpt: Excerpt, parameters: Sequence[Parameter], wanted: Type | None
) -> Routine:
    """A routine that gives the value of one expression."""
    routine = context.routine("the formula", excerpt.span())
    routine.result = BROKEN
    with context.reporting(routine.span):
        body = Body(context, routine)
        body.passive = "a formula"
        node = parse(excerpt, "lone_formula")[0]
        routine.parameters = tuple(parameters)
        names = body.take(parameters)
        found = body.want(node, wanted) if wanted else body.expr(node)
        context.define(routine, names, [body.at(emit.statements("return x", x=found.py)[0], node)])
        routine.result = found.type
    return routine
