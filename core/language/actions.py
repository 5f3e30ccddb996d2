"""An action as functions: some that list its orders, one that checks one, one that runs it."""

import ast
from dataclasses import dataclass
from typing import Any

from melthoen.core.language import emit
from melthoen.core.language.action_heads import CHOICES, Check, Choice, Header, Step, seeks_routes
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Clause, Declaration
from melthoen.core.language.forbidding import exceptions_to
from melthoen.core.language.function_body import Body
from melthoen.core.language.handlers import surrounded
from melthoen.core.language.phase_names import phase_words, phases_called
from melthoen.core.language.statements import block
from melthoen.core.language.symbols import VOID, Fault, Parameter, Routine
from melthoen.core.language.typenames import ROUTE
from melthoen.core.packs.content import Record
from melthoen.grammar.tree import Node

ENGINE_ORDERS = ("end", "pass")


@dataclass(frozen=True)
class CompiledAction:
    """Each routine takes the world and the arguments of the open window, and then as follows."""

    declaration: Declaration
    choices: tuple[Choice, ...]
    phases: frozenset[Record]
    windows: frozenset[str]
    firsts: Routine
    """Gives the candidates for the first choice, or `(None,)` if that is no plain one."""
    options: Routine
    """Takes one of those, and gives the arguments of each legal order that starts with it."""
    search: Routine | None
    """The same, given an `Effort` too, for when a side must act. None if it could find no more."""
    bind: Routine
    """Takes the reader of a typed order, and gives its arguments or raises `Refusal`."""
    run: Routine
    """Takes the arguments."""
    lists_routes: bool
    """Whether `options` gives the routes of one search as they are, in a `Moves`."""


def _during(context: Context, action: Declaration) -> tuple[set[Record], list[Routine]]:
    phases: set[Record] = set()
    windows = []
    for name in action.part("names"):
        with context.reporting(name.span):
            if window := context.named["window"].get(name.text):
                context.use(name, "during", window.span)
                windows.append(window)
            elif found := phases_called(context.content, name.text):
                context.use(name, "phases", found[0].span)
                phases.update(found)
            else:
                known = phase_words(context.content)
                noun = "there is no phase, tag or window"
                raise context.unknown(name, noun, [*known, *context.named["window"]])
    return phases, windows


def _extend(header: Header, clause: Clause) -> None:
    node: Node = clause.node[1]
    if node.kind == "choose" and not (node[3] or node[4]):
        hint = 'add "default" and a value, so that the orders that people already give still work'
        header.context.log.error(node.span, "a choice that is added needs a default", hint)
    header.add(node, clause.rule)


def compile_action(context: Context, action: Declaration, taken: set[str]) -> CompiledAction | None:
    """`taken` holds the first words of the orders so far, which ignore letter case."""
    if action.name.casefold() in taken:
        raise Fault(action.span, f'the order "{action.name}" is taken', "choose another name")
    taken.add(action.name.casefold())
    phases, windows = _during(context, action)
    shapes = {tuple((p.name, p.type) for p in window.parameters) for window in windows}
    shared = windows[0].parameters if len(shapes) == 1 and not phases else ()
    run = context.routine(action.name, action.span, owner=action, acts=True)
    run.result = VOID
    body = Body(context, run)
    around = [body.declare(p.name, p.type, p.span) for p in shared]
    header = Header(body, action)
    lines = action.lines
    heads = [at for at, line in enumerate(lines) if line.kind in (*CHOICES, "require")]
    split = max(heads, default=-1) + 1
    for line in lines[:split]:
        header.add(line, action)
    rest = body.within(run)
    effects = block(rest, lines[split:])
    for kind in ("extend", "forbid", "allow"):
        for clause in context.clauses(kind, action.name):
            named = next(target for target in clause.targets if target.text == action.name)
            if not clause.covers:
                context.use_declared(named, action)
    for clause in context.clauses("extend", action.name):
        _extend(header, clause)
    exceptions = exceptions_to(context, action.name)
    for clause in context.clauses("forbid", action.name):
        header.forbid(clause, exceptions.get(clause.rule.name, []))
    if header.broken:
        return None
    chosen = [*around, *(step.local for step in header.choices if step.local)]
    run.parameters = tuple(Parameter(local.name, local.type, local.span) for local in chosen)
    lets = [step.local.identifier for step in header.steps if step.lets and step.local]
    effects = surrounded(context, run, [local.identifier for local in chosen], lets, effects)
    unpack = emit.names(local.identifier for local in around)
    opening = emit.statements("names = W", names=unpack) if around else []
    return _Assembly(header, opening).build(run, effects, phases, windows)


class _Assembly:
    def __init__(self, header: Header, opening: list[ast.stmt]) -> None:
        self.context, self.header, self.opening = header.context, header, opening
        self.steps, self.lists_routes = header.steps, False
        self.given = emit.names(step.given for step in header.choices)

    def build(
        self, run: Routine, effects: list[ast.stmt], phases: set[Record], windows: list[Routine]
    ) -> CompiledAction:
        context, steps, action = self.context, self.steps, self.header.action
        firsts, options, bind = (
            context.routine(action.name, action.span, owner=action) for _ in range(3)
        )
        every = [(part, (0,)) for step in steps for part in (step.routine, *step.parts)]
        bind.calls += every
        run.calls += every
        search = self._listing(firsts, options)
        checked = [line for step in steps for line in self._bound(step)]
        done = emit.statements("return given", given=self.given)
        context.define(bind, ["W", "R"], [*self.opening, *checked, *done])
        taken = [line for step in steps for line in (*step.lets, *_resolved(step))]
        names = ["W", *(step.given for step in self.header.choices)]
        context.define(run, names, [*self.opening, *taken, *effects])
        choices = tuple(step.choice for step in steps if step.choice)
        during = frozenset(window.name for window in windows)
        return CompiledAction(
            action,
            choices,
            frozenset(phases),
            during,
            firsts,
            options,
            search,
            bind,
            run,
            self.lists_routes,
        )

    def _listing(self, firsts: Routine, options: Routine) -> Routine | None:
        """Define the two, and give the routine that searches further, if one is needed."""
        steps, context = self.steps, self.context
        at = next((at for at, step in enumerate(steps) if step.choice), len(steps))
        subject = steps[at] if at < len(steps) and steps[at].is_plain else None
        if subject and subject.choice and subject.choice.type == ROUTE:
            subject = None
        before, after = steps[:at], steps[at:]
        leave = emit.statements("return ()")
        lines = [line for s in before for line in (*s.lets, *_guards(s.checks, leave))]
        lines += emit.statements("return tick(S, x, 100)", x=_firsts(subject, after))
        context.define(firsts, ["W"], [*self.opening, *lines])
        firsts.calls += [(part, (None,)) for s in before for part in (s.routine, *s.parts)]
        lets = [step for step in before if step.lets]
        lines = [line for step in lets for line in step.lets]
        parts = [step.routine for step in lets]
        if subject:
            firsts.calls.append((subject.routine, (None,)))
            passes = [Check(test, []) for test in subject.filters]
            lines += [*_resolved(subject), *_guards([*passes, *subject.checks], leave)]
            parts, after = parts + subject.parts, after[1:]
        parts += [part for step in after for part in (step.routine, *step.parts)]
        options.calls += [(part, (0,)) for part in parts]
        cost = ast.Constant(1)
        options.loops.append((cost, 30, parts))
        lines, names = [*self.opening, *lines], ["W", subject.given if subject else "_"]
        choices = {at: step.choice for at, step in enumerate(after) if step.choice}
        has_groups = any(choice.group for choice in choices.values())
        effort = emit.statements("R = Effort(S)") if has_groups else []
        context.define(options, names, [*lines, *effort, *self._options(after, cost, wide=False)])
        if not any(
            choice.group or not choice.listed or (choice.is_route and _is_checked(after[at:]))
            for at, choice in choices.items()
        ):
            return None
        search = context.routine(options.name, options.span, owner=options.declaration)
        context.define(search, [*names, "R"], [*lines, *self._options(after, cost, wide=True)])
        return search

    def _options(
        self, steps: list[Step], cost: ast.expr, *, wide: bool, outermost: bool = True
    ) -> list[ast.stmt]:
        """With `wide`, each choice goes on to its other values if no usual one is legal."""
        leave = emit.statements("return ()" if outermost else "continue")
        lines: list[ast.stmt] = []
        for at, step in enumerate(steps):
            lines += step.lets
            if step.choice is None:
                lines += _guards(step.checks, leave)
                continue
            if not (step.choice.listed or step.choice.group or wide):
                lines += emit.statements("given = None", given=emit.name(step.given))
                lines += [*_resolved(step), *_guards(step.checks, leave)]
                continue
            later = steps[at + 1 :]
            rest = [s.choice for s in later if s.choice]
            checked = _is_checked(steps[at:])
            lazy = step.is_plain and step.choice.is_route and not (checked or wide)
            if outermost and lazy and not any(c.listed or c.group for c in rest):
                earlier = emit.tuple_of(self.given.elts[: -1 - len(rest)])  # type: ignore[attr-defined]
                self.lists_routes = seeks_routes(self.context, step.source)
                kind = emit.name("moves" if self.lists_routes else "spread")
                parts = {"earlier": earlier, "items": step.source, "later": (None,) * len(rest)}
                return lines + emit.statements("return f(earlier, items, later)", f=kind, **parts)
            inside = [*_resolved(step), *_guards(step.checks, emit.statements("continue"))]
            inside += self._options(later, cost, wide=wide, outermost=False)
            items = _candidates(step, cost, wide=wide)
            if wide and checked and step.choice.is_route:
                items, inside = _with_detours(step, cost, inside)
            given = emit.name(step.given)
            loop = emit.statements("for given in items: x", given=given, items=items, x=inside)
            if outermost:
                return lines + emit.statements("out = []\nloop\nreturn out", loop=loop)
            return lines + loop
        template = "return (x,)" if outermost else "out.append(x)"
        return lines + emit.statements(template, x=self.given)

    def _bound(self, step: Step) -> list[ast.stmt]:
        if not (step.choice and step.member):
            return step.lets + _refusals(step.checks)
        parts: dict[str, Any] = {
            "given": emit.name(step.given),
            "item": emit.name(step.member.identifier),
            "at": self.header.choices.index(step),
            "items": step.source,
            "passes": emit.all_of(step.filters),
            "refusal": step.refusal,
        }
        if step.choice.group:
            parts |= {"pool": _pool(step), "whole": _whole(step), "nobody": step.if_empty}
            lines = emit.statements(_BIND_GROUP, checks=_refusals(step.member_checks), **parts)
        else:
            lines = emit.statements(_BIND_ONE, **parts)
        if step.when:
            lines = emit.statements("given = None\nif when: x", when=step.when, x=lines, **parts)
        return lines + _resolved(step) + _refusals(step.checks)


_BIND_ONE = """
given = item = R.take(at)
if given is not None:
    given = R.among(item, items)
    if given is None: refusal
    item = given
    if not passes: refusal
"""
_BIND_GROUP = """
given = R.take(at)
if given is None:
    given = pool
    given = whole(given) if given else [item for item in items if passes][:1]
    if not given: nobody
else:
    R.count_copies(at, given, items)
for item in given:
    if item not in items or not passes: refusal
    checks
given = members(items, given)
"""


def _firsts(subject: Step | None, steps: list[Step]) -> ast.expr:
    """Pieces of a type that can never take the action get no block at all."""
    if not (subject and subject.source):
        return emit.expression("(None,)")
    tests = subject.filters[: subject.static_filters]
    tests += [step.checks[0].test for step in steps if step.is_static]
    return _passing(subject, subject.source, tests) if tests else subject.source


def _guards(checks: list[Check], leave: list[ast.stmt]) -> list[ast.stmt]:
    return [ast.If(emit.expression("not x", x=check.test), leave, []) for check in checks]


def _refusals(checks: list[Check]) -> list[ast.stmt]:
    return [ast.If(emit.expression("not x", x=check.test), check.refusal, []) for check in checks]


def _passing(step: Step, items: ast.expr, tests: list[ast.expr]) -> ast.expr:
    assert step.member
    item, passes = emit.name(step.member.identifier), emit.all_of(tests)
    return emit.expression("tuple([x for x in items if test])", x=item, items=items, test=passes)


def _pool(step: Step) -> ast.expr:
    assert step.source
    tests = [*step.filters, *(check.test for check in step.member_checks)]
    paid = emit.expression("tick(S, items, 30)", items=step.source)
    return _passing(step, paid, tests) if tests else step.source


def _whole(step: Step) -> ast.expr:
    """A function from all who could be in a group to those who are if the order does not say."""
    assert step.local
    return emit.lambda_of(step.local.identifier, step.default or emit.name(step.local.identifier))


def _is_checked(steps: list[Step]) -> bool:
    """Whether anything can refuse a candidate of the first."""
    later = any(step.choice and (step.choice.listed or step.choice.group) for step in steps[1:])
    return bool(steps[0].filters) or later or any(step.checks for step in steps)


def _values(step: Step) -> ast.expr:
    """Of a choice that is no group. None stands for leaving it out."""
    found = _pool(step)
    if step.default:
        found = emit.expression("with_default(x, default)", x=found, default=step.default)
    if step.when:
        found = emit.expression("x if when else (None,)", x=found, when=step.when)
    return found


def _candidates(step: Step, cost: ast.expr, *, wide: bool) -> ast.expr:
    assert step.choice
    if not step.choice.group:
        template = "tick(S, x, cost)" if step.choice.listed else "R.unlisted(out, cost, x)"
        return emit.expression(template, x=_values(step), cost=cost)
    template = "R.groups(out, cost, pool, whole, offered)"
    if not (step.choice.listed or wide):
        template = "tick(S, usual_groups(pool, whole)[:1], cost)"
    assert step.local
    offered = step.offered and emit.lambda_of(step.local.identifier, step.offered)
    parts = {"pool": _pool(step), "whole": _whole(step), "offered": offered, "cost": cost}
    return emit.expression(template, **parts)


def _with_detours(
    step: Step, cost: ast.expr, inside: list[ast.stmt]
) -> tuple[ast.expr, list[ast.stmt]]:
    """A loop over routes that goes on to those that are steered with `via`."""
    assert step.member
    routes = emit.expression("x if when else ()", x=step.source, when=step.when or True)
    template = "R.beyond(out, cost, usual, detours(S, routes))"
    items = emit.expression(template, cost=cost, usual=_values(step), routes=routes)
    passes = emit.statements(
        "item = given\nif given is not None and not passes: continue",
        item=emit.name(step.member.identifier),
        given=emit.name(step.given),
        passes=emit.all_of(step.filters),
    )
    return items, passes + inside


def _resolved(step: Step) -> list[ast.stmt]:
    """From what the order says to what the rules see."""
    if step.choice is None or step.local is None:
        return []
    has_default = step.default is not None and not step.choice.group
    template = "x = default if given is None else given" if has_default else "x = given"
    name, given = emit.name(step.local.identifier), emit.name(step.given)
    return emit.statements(template, x=name, given=given, default=step.default)
