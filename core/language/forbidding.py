"""`forbid` and `allow`, for a declared action or for `end`."""

import ast

from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import END, Clause
from melthoen.core.language.function_body import Body
from melthoen.core.language.symbols import Local, Message
from melthoen.core.translation.language import tr
from melthoen.grammar.tree import Node


def exceptions_to(context: Context, action: str) -> dict[str, list[Clause]]:
    """The `allow` lines for an action, by the rule that each lifts."""
    found: dict[str, list[Clause]] = {}
    forbidding = {clause.rule.name: clause.rule for clause in context.clauses("forbid", action)}
    for clause in context.clauses("allow", action):
        for name in clause.node[1]:
            found.setdefault(name.text, []).append(clause)
            if name.text in forbidding:
                context.use_declared(name, forbidding[name.text])
            elif ("rule", name.text) not in context.book.removed and not any(
                other.rule.name == name.text
                for target in clause.targets
                for other in context.clauses("forbid", target.text)
            ):
                with context.reporting(name.span):
                    noun = f'no rule that forbids "{action}" is called'
                    raise context.unknown(name, noun, forbidding)
    return found


def ban_of(body: Body, clause: Clause, exceptions: list[Clause]) -> tuple[ast.expr, list[ast.stmt]]:
    """The test of whether a `forbid` applies, and the lines that then refuse the order."""
    test: ast.expr = ast.Constant(True)
    with body.nested():
        if clause.node[1]:
            found = body.condition(clause.node[1], clause)
            test, body.facts = found.py, found.if_true
        reason = clause.rule.description or tr("a rule forbids it")
        refusal = refusal_of(body, clause.node[2], clause.node, reason)
    for allow in exceptions:
        when = allow.node[2]
        lifted = body.condition(when, allow).py if when else ast.Constant(True)
        noted = body.noted(allow, ast.Constant(True))
        test = emit.expression("a and not (b and noted)", a=test, b=lifted, noted=noted)
    return test, refusal


def bans_on_end(may_end: Body) -> list[ast.stmt]:
    """The first lines of `may_end`. This also defines the routine that raises their refusal."""
    context, routine = may_end.context, may_end.routine
    exceptions, lines, refusals = exceptions_to(context, END), [], []
    for clause in context.clauses("forbid", END):
        body = may_end.within(routine, clause.rule)
        with context.reporting(clause.span):
            test, refusal = ban_of(body, clause, exceptions.get(clause.rule.name, []))
            no = body.noted(clause, ast.Constant(False))
            (line,) = emit.statements("if test: return no", test=test, no=no)
            lines.append(body.at(line, clause.node))
            refusals.append(body.at(ast.If(test, refusal, []), clause.node))
    context.reasons[routine.name] = context.routine(routine.name, routine.span)
    context.define(context.reasons[routine.name], [], refusals)
    return lines


def refusal_of(
    body: Body, text: Node, line: Node, reason: str, subject: Local | None = None
) -> list[ast.stmt]:
    if text:
        message, arguments = body.message(text)
    else:
        subjects = [subject] if subject else []
        parts = (0, f" {reason}") if subject else (reason,)
        names, kinds = tuple(s.name for s in subjects), tuple(s.type for s in subjects)
        message = body.context.constant(Message(reason, parts, names, kinds, body.owner, line.span))
        arguments = emit.names(s.identifier for s in subjects)
    (made,) = emit.statements("raise Refusal(x, arguments)", x=message, arguments=arguments)
    return [body.at(made, line)]
