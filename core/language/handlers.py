"""Procedures, events and code in fields, and the rules that run on, before and after things."""

import ast
from collections.abc import Iterable, Sequence
from functools import partial

from melthoen.core import types
from melthoen.core.diagnostics.phrases import listing
from melthoen.core.language import emit
from melthoen.core.language.context import Context, Handler
from melthoen.core.language.declarations import END, Clause
from melthoen.core.language.figure_reads import read_field
from melthoen.core.language.function_body import Body
from melthoen.core.language.mistaken_names import how_to_change, how_to_watch
from melthoen.core.language.statements import block, returning_block
from melthoen.core.language.symbols import BROKEN, VOID, Fault, Parameter, Routine
from melthoen.core.packs import limits
from melthoen.core.packs.content import Code, Field, Kind
from melthoen.core.runtime import slots
from melthoen.core.runtime.slots import Variable
from melthoen.core.types import Type
from melthoen.grammar.parser import parse, parse_code
from melthoen.grammar.tree import Node

_UNWATCHED = (slots.TURN, slots.PHASE, slots.ID)
_IF_IT_ACTS = """
before = len(S[JOURNAL]) + len(S[LOG]) + len(S[HALTED])
v = call
if v != unchanged or before != len(S[JOURNAL]) + len(S[LOG]) + len(S[HALTED]):
    noted
return v
"""
"""A handler is counted only if it writes, says, rolls, halts, cancels or changes an argument."""


def handler(context: Context, clause: Clause, parameters: tuple[Parameter, ...]) -> Routine:
    """One that runs before something gives back its parameters, or None to cancel it."""
    routine = context.routine(clause.rule.name, clause.span, parameters, clause.rule, acts=True)
    routine.result = VOID
    body = Body(context, routine)
    body.handler = clause
    names = body.take(parameters, assignable=clause.kind == "before")
    if clause.kind == "before":
        body.on_stop = emit.names(names)
    lines: list[ast.stmt] = []
    when: ast.expr = ast.Constant(True)
    with context.reporting(clause.span):
        if clause.node[1]:
            test = body.condition(clause.node[1], clause)
            body.facts, when = body.facts | test.if_true, test.py
            (guard,) = emit.statements("if not test: return x", test=test.py, x=body.on_stop)
            lines.append(body.at(guard, clause.node))
        if context.mode == "trace":
            lines.append(ast.Expr(body.noted(clause, ast.Constant(None))))
        own = block(body, clause.node[2].parts)
        if clause.kind == "before" and not routine.writes.isdisjoint(context.watched):
            lines += emit.statements("S[UNREACTED] = True")
        lines += own
    lines.append(ast.Return(body.on_stop))
    context.handlers[routine] = Handler(clause.kind, names, when)
    if clause.kind not in ("before", "on_change"):
        lines = reacting(context, routine, names, lines)
    if context.mode == "count":
        call = context.apart(routine, names, lines)
        noted = ast.Expr(body.noted(clause, ast.Constant(None)))
        lines = emit.statements(_IF_IT_ACTS, call=call, unchanged=body.on_stop, noted=noted)
    context.define(routine, names, lines)
    return routine


def _call_of(caller: Routine, callee: Routine, names: Sequence[str]) -> ast.expr:
    caller.calls.append((callee, (None,) * len(callee.parameters)))
    return emit.call(callee.identifier, names)


def reacting(
    context: Context, routine: Routine, names: list[str], lines: list[ast.stmt]
) -> list[ast.stmt]:
    """Some lines, and after them the rules that run `on change of` what they wrote."""
    if routine.writes.isdisjoint(context.watched):
        return lines
    template = "since = len(S[JOURNAL])\nv = call\nreact(S, since)\nreturn v"
    return emit.statements(template, call=context.apart(routine, names, lines))


def watch_variables(context: Context) -> None:
    """Find the variable that each `on change of` names."""
    for clause in context.book.clauses:
        if clause.kind == "on_change":
            with context.reporting(clause.span):
                context.watched.setdefault(_watched(context, clause.node[0]).slot, []).append(
                    clause
                )


def _watched(context: Context, node: Node) -> Variable:
    *owner, name = node
    variables = context.layout.variables
    if owner and owner[0].text not in variables:
        hint = f'write "on change of {name.text}", and say whose in a "when"'
        raise Fault(owner[0], 'only "unit", "side", "hex" or "game" can come before the dot', hint)
    among = [variables[owner[0].text]] if owner else list(variables.values())
    found = [each[name.text] for each in among if name.text in each]
    if not found:
        known = [v.name for each in among for v in each.values() if v.slot not in _UNWATCHED]
        raise context.unknown(name, "there is no variable", known, how_to_watch(context, name.text))
    if len(found) > 1:
        options = listing([f'"{variable.owner}.{name.text}"' for variable in found], "or")
        raise Fault(name, f'"{name.text}" could mean several things here', f"write {options}")
    if found[0].slot in _UNWATCHED:
        hint = 'write "on start of turn", or "on start of" and a phase' * (name.text != "id")
        raise Fault(name, f'"{name.text}" is kept by the engine', hint)
    if field := found[0].declared:
        context.use(name, f"{found[0].owner} variable", field.span, field.description, field.type)
    return found[0]


def change_handlers(context: Context, slot: int) -> Routine:
    """Runs the rules that watch one variable, given whose it is and its old and new values."""
    variable, span = context.layout.by_slot[slot], context.watched[slot][0].span
    whose = "_" if variable.owner == "game" else variable.owner
    old = variable.type.or_nothing() if slot == slots.HEX else variable.type
    given = (whose, Type(variable.owner)), ("old", old), ("new", variable.type)
    parameters = tuple(Parameter(name, type, span) for name, type in given)
    routine = context.routine(variable.name, span, parameters, acts=True)
    run_handlers(context, routine, context.watched[slot])
    return routine


def surrounded(
    context: Context,
    routine: Routine,
    names: list[str],
    inner: Sequence[str],
    lines: list[ast.stmt],
) -> list[ast.stmt]:
    """A body with the rules that run before and after it.

    `names` hold the routine's parameters, and `inner` the other names that the body needs.
    """
    assert routine.declaration
    lines = reacting(context, routine, [*names, *inner], lines)
    before, after = (context.clauses(kind, routine.name) for kind in ("before", "after"))
    for clause in (*before, *after):
        context.use_declared(clause.targets[0], routine.declaration)
    made: list[ast.stmt] = []
    result = routine.result or BROKEN
    for clause in before:
        cancel = next((node for node in clause.node.walk() if node.kind == "cancel"), None)
        if cancel and result is not VOID and not result.optional:
            message = f'"{routine.name}" must give something back, so it cannot be cancelled'
            context.log.error(cancel.span, message, "modify a value that it uses instead")
        made += emit.statements(
            "v = call\nif v is None: return None\nnames = v",
            call=_call_of(routine, handler(context, clause, routine.parameters), names),
            names=emit.names(names),
        )
    if not after:
        return made + lines
    made += emit.statements("result = x", x=context.apart(routine, [*names, *inner], lines))
    parameters = routine.parameters
    if result is not VOID and all(parameter.name != "result" for parameter in parameters):
        parameters += (Parameter("result", result, routine.span),)
        names = [*names, "result"]
    made += [ast.Expr(_call_of(routine, handler(context, c, parameters), names)) for c in after]
    return made + emit.statements("return result")


class Procedure:
    """Compiled in two goes: the body, which gives its type, and later the rules around it."""

    def __init__(self, context: Context, routine: Routine) -> None:
        self.context, self.routine = context, routine
        self.body = Body(context, routine)
        self.names = self.body.take(routine.parameters, assignable=True)
        self.lines: list[ast.stmt] = []
        context.waiting[routine] = self.compile_body

    def compile_body(self) -> None:
        declaration = self.routine.declaration
        assert declaration
        self.lines = returning_block(self.body, declaration.lines, declaration.node[0])

    def finish(self) -> None:
        self.context.compile_body(self.routine)
        lines = surrounded(self.context, self.routine, self.names, (), self.lines)
        self.context.define(self.routine, self.names, lines)


def run_handlers(context: Context, routine: Routine, clauses: Iterable[Clause]) -> None:
    """Define a routine that runs some rules in turn."""
    names = [context.fresh() for _ in routine.parameters]
    handlers = [handler(context, clause, routine.parameters) for clause in clauses]
    routine.result = VOID
    context.define(routine, names, [ast.Expr(_call_of(routine, each, names)) for each in handlers])


def declare_code(context: Context, kind: Kind, field: Field) -> None:
    """The routine that runs a field's code, given the record and what the field `takes`."""
    signature = parse(field.signature, "signature") if field.signature else None
    record = Parameter(kind.singular, types.record_of(kind.section), field.span)
    parameters = context.types.parameters(signature[1]) if signature else ()
    gives = context.types.read(signature[2][0]) if signature and signature[2] else VOID
    routine = context.routine(field.name, field.span, (record, *parameters), acts=gives is VOID)
    routine.result = gives
    context.code[kind.section, field.name] = routine
    context.waiting[routine] = partial(_compile_code, context, kind, field, routine)


def _compile_code(context: Context, kind: Kind, field: Field, runner: Routine) -> None:
    records = list(context.content.records.get(kind.section, {}).values())
    if kind.section == "units":
        records += [piece.type for piece in context.content.pieces]
    compiled: dict[Code, str] = {}
    for record in records:
        if (code := record[field.name]) is None or code in compiled:
            continue
        name, span = f"{record.id}.{field.name}", code.excerpt.span()
        routine = context.routine(name, span, runner.parameters, acts=runner.acts)
        routine.result, compiled[code] = runner.result, routine.identifier
        runner.calls.append((routine, tuple(range(len(runner.parameters)))))
        context.log.spend("characters of rules", len(code.excerpt.text), limits.RULES_LENGTH, span)
        with context.reporting(span):
            body = Body(context, routine)
            body.passive = "" if runner.acts else "a formula"
            names = body.take(runner.parameters)
            lines = parse_code(code.excerpt, formula=not runner.acts)
            context.meanings.code[routine] = lines
            made = returning_block(body, lines, Node("code", span))
            context.define(routine, names, reacting(context, routine, names, made))
    names = [context.fresh() for _ in runner.parameters]
    made = emit.statements(
        "return defined[table[code]](S, given)",
        table=context.constant(compiled),
        code=read_field(context, emit.name(names[0]), field.name),
        given=[emit.name(name) for name in names],
    )
    context.define(runner, names, made)


def check_targets(context: Context, clause: Clause, moments: Sequence[str]) -> None:
    """Report a line of a rule that names nothing which it could touch."""
    book = context.book
    if clause.kind == "on_change":
        return
    kinds = {
        **dict.fromkeys(("forbid", "allow", "extend"), ("action",)),
        **dict.fromkeys(("before", "after"), ("action", "procedure")),
        **dict.fromkeys(("on_start", "on_end"), ()),
        "on": ("event",),
        "on_pass": ("window",),
    }.get(clause.kind, ("value",))
    known = [name for kind in kinds for name in book[kind]] if kinds else [*moments]
    known += [END] * (clause.kind in ("forbid", "allow"))
    for target in clause.targets:
        name = target.text
        if name in known or ("action" in kinds and ("action", name) in book.removed):
            continue
        hint = ""
        if name in book["event"] or name in moments:
            hint = f'write "on {name}"' if name in book["event"] else f'write "on start of {name}"'
        if name == END and clause.kind in ("on", "before", "after"):
            hint = 'write "on end of phase", or name the phase'
        elif name == "pass" and "action" in kinds:
            hint = 'only an "optional" window can be passed, and "on pass of" runs when it is'
        elif name in ("any", "each", "every", "phases") and not kinds:
            hint = 'for every phase, write just "phase" after "of"'
        elif "value" in kinds:
            hint = how_to_change(context, name) or hint
        elif clause.kind == "on" and (name in book["action"] or name in book["procedure"]):
            hint = f'write "before {name}" or "after {name}"'
        with context.reporting(target.span):
            noun = " or ".join(kinds) or "phase or tag"
            raise context.unknown(target, f"there is no {noun}", known, hint)
