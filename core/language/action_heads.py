"""The head of an action: its choices, requirements and the rules that forbid it.

One head yields both the list of legal orders and the check of a typed one, so they cannot differ.
"""

import ast
from dataclasses import dataclass, field

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Clause, Declaration
from melthoen.core.language.forbidding import ban_of, refusal_of
from melthoen.core.language.function_body import Body
from melthoen.core.language.kept_numbers import kept
from melthoen.core.language.loops import items_of
from melthoen.core.language.statements import block
from melthoen.core.language.symbols import BROKEN, Fault, Local, Routine
from melthoen.core.language.typenames import ROUTE
from melthoen.core.runtime import limits
from melthoen.core.translation.language import tr
from melthoen.core.types import Type
from melthoen.grammar.parser import unquote
from melthoen.grammar.tree import ABSENT, Node

CHOICES = ("choose", "choose_group", "choose_flag")
_CHOOSABLE = ("unit", "hex", "direction", "number", "side", "record")


@dataclass(frozen=True)
class Choice:
    """One thing that an order says."""

    name: str
    type: Type
    """Of one item, for a group."""
    marker: str = ""
    """The word that comes before it in an order."""
    group: bool = False
    optional: bool = False
    """Whether an order may leave it out."""
    conditional: bool = False
    """Whether it is asked only after some earlier choices."""
    listed: bool = True
    """Whether the legal actions offer more of it than its default."""

    @property
    def is_plain(self) -> bool:
        """Whether it is one item of its list, always."""
        return not (self.group or self.optional or self.conditional)

    @property
    def is_route(self) -> bool:
        return self.type == ROUTE

    @property
    def whole_type(self) -> Type:
        """Of all that it says: for a group, a list."""
        return types.list_of(self.type) if self.group else self.type


@dataclass
class Check:
    test: ast.expr
    refusal: list[ast.stmt]


@dataclass
class Step:
    """A `let`, a `require` or a `choose`, and the checks that can be made once it is done."""

    routine: Routine
    lets: list[ast.stmt] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    local: Local | None = None
    choice: Choice | None = None
    given: str = ""
    """The identifier of what the order says, which is None if it leaves the choice out."""
    source: ast.expr | None = None
    member: Local | None = None
    """Each candidate in turn. It is the `local` itself, unless that is a group."""
    filters: list[ast.expr] = field(default_factory=list)
    static_filters: int = 0
    """How many of them, from the first, ask only about the unit type of the first choice."""
    member_checks: list[Check] = field(default_factory=list)
    refusal: list[ast.stmt] = field(default_factory=list)
    if_empty: list[ast.stmt] = field(default_factory=list)
    """The refusal of a group that nothing can be in."""
    when: ast.expr | None = None
    default: ast.expr | None = None
    offered: ast.expr | None = None
    """The groups to list, if the action says which."""
    parts: list[Routine] = field(default_factory=list)
    """What its filters and checks read and call."""
    is_static: bool = False
    """Whether its first check asks only about the unit type of the first choice."""

    @property
    def is_plain(self) -> bool:
        return self.choice is not None and self.choice.is_plain


class Header:
    def __init__(self, body: Body, action: Declaration) -> None:
        self.context, self.body, self.action = body.context, body, action
        self.steps = [Step(self._fragment(action))]
        self.broken = False

    @property
    def choices(self) -> list[Step]:
        return [step for step in self.steps if step.choice]

    def _fragment(self, owner: Declaration) -> Routine:
        return self.context.routine(self.action.name, self.action.span, owner=owner)

    def _inside(self, routine: Routine) -> Body:
        body = self.body.within(routine, routine.declaration)
        body.passive = "the choices of an action"
        return body

    def add(self, node: Node, owner: Declaration) -> None:
        self.context.count_terms(len(self.steps) // 20, node.span)
        step = Step(self._fragment(owner))
        body, errors = self._inside(step.routine), self.context.log.errors
        done = False
        with self.context.reporting(node.span):
            if node.kind == "let":
                step.lets = block(body, [node])
                step.local = body.locals.get(node[0].text)
            elif node.kind == "require":
                test = body.condition(node[0])
                is_static = self._rests_on_type_alone(body)
                reason = tr("it must be that {condition}", condition=node[0].phrase)
                failed = refusal_of(body, node[1], node, reason)
                step.checks.append(Check(body.at(test.py, node), failed))
                step.is_static = is_static
                body.facts |= test.if_true
            elif node.kind in CHOICES:
                self._choose(body, step, node)
            else:
                hint = 'move this below the last "choose" and "require"'
                raise Fault(node, "nothing can happen until all is chosen and checked", hint)
            done = True
        if not done and node.kind in CHOICES:
            for name in node.parts[: 2 if node.kind == "choose_group" else 1]:
                body.locals[name.text] = Local(name.text, "", BROKEN, name.span)
        self.broken |= not done or self.context.log.errors > errors
        self.body.locals, self.body.facts = body.locals, body.facts
        self.steps.append(step)

    def _rests_on_type_alone(self, body: Body) -> bool:
        routine = body.routine
        return (
            not (routine.calls or routine.loose or routine.loops or body.facts)
            and all(isinstance(what, str) and origin == 0 for what, origin in routine.reads)
            and all(local.origin == 0 for local in body.used)
        )

    def _choose(self, body: Body, step: Step, node: Node) -> None:
        name = node[1 if node.kind == "choose_group" else 0]
        if len(self.choices) >= limits.CHOICES:
            raise Fault(node, f"an action may have {limits.CHOICES} choices", "offer a window")
        if any(other.local and other.local.name == name.text for other in self.choices):
            raise Fault(name, f'"{self.action.name}" already has a choice called "{name.text}"')
        step.given = self.context.fresh()
        if node.kind == "choose_flag":
            step.local = step.member = body.declare(name.text, types.FLAG, name.span)
            step.choice = Choice(name.text, types.FLAG, name.text.casefold(), optional=True)
            step.source, step.default = emit.expression("(True,)"), ast.Constant(False)
            return
        group = node.kind == "choose_group"
        marker, source = (node[2], node[3]) if group else (node[1], node[2])
        when = None if group else node[3] or None
        with body.nested():
            if when:
                test = body.condition(when)
                step.when, body.facts = test.py, body.facts | test.if_true
            facts = self._candidates(body, step, node, source)
        assert step.member
        type, word = step.member.type, unquote(marker).casefold() if marker else ""
        if marker and not word.isidentifier():
            raise Fault(marker, "this must be one word", 'write it like: after "with"')
        if group:
            step.local = body.declare(name.text, types.list_of(type), name.span)
        listed = node[4].kind != "unlisted"
        if default := node[4] if listed else node[4][0]:
            wanted = types.list_of(type) if group else type
            found = body.expr(default, wanted)
            type = type.or_nothing() if found.type.optional and not group else type
            found = body.convert(found, wanted if group else type, default)
            step.default = kept(self.context, found.py, found.type)
        if group and (offered := node[5]):
            if not listed:
                raise Fault(offered, 'an "unlisted" choice offers only its default', "drop one")
            groups = body.want(offered, types.list_of(types.list_of(type)))
            step.offered = kept(self.context, groups.py, groups.type)
        if not group:
            step.local = body.locals[name.text] = step.member
            step.local.type = type.or_nothing() if when and not node[4] else type
            body.facts |= frozenset() if when or node[4] else facts
        optional = group or bool(node[4])
        step.choice = Choice(name.text, type.present(), word, group, optional, bool(when), listed)

    def _candidates(self, body: Body, step: Step, node: Node, written: Node) -> frozenset[str]:
        """A `where` is kept apart from its list, so that one candidate can be tested alone."""
        source, tests, name = written, [], node[0]
        while source.kind == "where":
            tests.append(source[1])
            source = source[0]
        found = body.expr(source)
        step.source, type = items_of(body, found, source)
        step.source = kept(self.context, step.source, types.list_of(type))
        is_around = source.kind == "call" and source[0].text == "neighbours"
        has_no_twins = found.type == types.AREA or source.kind == "OWNED" or is_around
        if type.optional or (type == types.HEX and not has_no_twins):  # a waiting piece has none
            step.source = emit.expression("tuple([x for x in y if x is not None])", y=step.source)
        keeps_twins = node.kind == "choose_group" and type.name != "unit"
        if not (has_no_twins or keeps_twins or type == ROUTE):
            step.source = emit.expression("distinct(x)", x=step.source)
        if type.name not in _CHOOSABLE and (type != ROUTE or node.kind == "choose_group"):
            message = f"an order cannot name {self.context.types.words(type)}"
            raise Fault(source, message, "choose a piece, hex, direction, number, side or record")
        body.at(step.source, source)
        is_subject = not self.choices and node.kind == "choose" and not (node[3] or node[4])
        origin = 0 if is_subject and type == types.UNIT else None
        step.member = body.locals["it"] = body.declare(name.text, type, name.span, origin=origin)
        step.parts.append(self._fragment(step.routine.declaration or self.action))
        inner = self._inside(step.parts[0])
        inner.locals, inner.facts = body.locals, body.facts
        facts = inner.facts
        inner.facts |= body.sift(source, step.member)
        for at, test in enumerate(reversed(tests)):
            passed = inner.condition(test)
            if origin == 0 and at == step.static_filters and self._rests_on_type_alone(inner):
                step.static_filters += 1
            step.filters.append(inner.at(passed.py, test))
            inner.facts |= passed.if_true
        facts, inner.facts = inner.facts, facts
        if type == ROUTE and not seeks_routes(self.context, step.source):
            passes = emit.lambda_of(step.member.identifier, emit.all_of(step.filters))
            step.source = emit.expression("nameable(x, passes)", x=step.source, passes=passes)
        reason = tr("is not among: {formula}", formula=written.phrase)
        step.refusal = refusal_of(inner, node[-1], node, reason, step.member)
        if node.kind == "choose_group":
            book = self.context.content.phrasebook
            why = tr("they are chosen from: {formula}", formula=written.phrase)
            why = book.text(unquote(node[-1])) if node[-1] and "{" not in node[-1].text else why
            reason = tr(
                "no {thing} can be among the {group}; {why}",
                thing=self.context.types.told_noun(type.present()),
                group=book.term(node[1].text),
                why=why,
            )
            step.if_empty = refusal_of(inner, ABSENT, node, reason)
        return facts

    def forbid(self, clause: Clause, exceptions: list[Clause]) -> None:
        """Check a rule as soon as all that it speaks of has been chosen."""
        self.context.count_terms(2 + len(self.steps) // 4 + len(exceptions), clause.span)
        body = self._inside(self._fragment(clause.rule))
        body.facts = frozenset()
        groups = {step.member: step for step in self.choices if step.member is not step.local}
        body.locals = {member.name: member for member in groups if member} | body.locals
        with self.context.reporting(clause.span):
            test, refusal = ban_of(body, clause, exceptions)
            places = [at for at, s in enumerate(self.steps) if {s.local, s.member} & {*body.used}]
            step = self.steps[max(places, default=0)]
            checks = step.checks
            for member, its in groups.items():
                if member in body.used and its is step and step.local not in body.used:
                    checks = step.member_checks
                elif member in body.used and member and its.local:
                    each, among = emit.name(member.identifier), emit.name(its.local.identifier)
                    parts = {"each": each, "among": among, "test": test, "refusal": refusal}
                    refusal = emit.statements("for each in among:\n if test: refusal", **parts)
                    test = emit.expression("any(test for each in among)", **parts)
            if self.context.mode != "fast":
                test = emit.expression("a and b", a=test, b=body.noted(clause, ast.Constant(True)))
            checks.append(Check(body.at(emit.expression("not x", x=test), clause.node), refusal))
            step.parts.append(body.routine)


def seeks_routes(context: Context, source: ast.expr | None) -> bool:
    """Whether a list is one call of `routes`."""
    match source:
        case ast.Call(ast.Name(name)):
            return name == context.named["function"]["_routes"].identifier
    return False
