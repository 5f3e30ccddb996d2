"""What one compilation shares: the packs, the routines so far, and the names they can call."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language import emit
from melthoen.core.language.declarations import Clause, Declaration, Rulebook
from melthoen.core.language.lines import LineTable
from melthoen.core.language.symbols import BROKEN, Fault, Meanings, Parameter, Routine, Use
from melthoen.core.language.typenames import TypeNames
from melthoen.core.packs import limits
from melthoen.core.packs.content import Content
from melthoen.core.runtime.figures import Figures
from melthoen.core.runtime.store import Store
from melthoen.core.types import Type
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import Node, SyntaxFault

Mode = Literal["fast", "count", "trace"]
"""`count` also notes which rules fired and which figures were read.
`trace` records every working, and uses no cache."""

Located = TypeVar("Located", ast.expr, ast.stmt)


class Handler(NamedTuple):
    """A line of a rule that runs on, before or after something."""

    kind: str
    names: list[str]
    test: ast.expr
    """Its `when`."""


class Context:
    def __init__(self, content: Content, book: Rulebook, store: Store, log: Log, mode: Mode):
        self.content, self.book, self.store, self.log, self.mode = content, book, store, log, mode
        self.layout = store.layout
        self.types = TypeNames(content, book, log)
        self.namespace: dict[str, Any] = {}
        self.definitions: list[ast.stmt] = []
        self.lines = LineTable()
        """The place in the packs of each line of the generated code."""
        self.keeps_names = False
        """Whether the names of a running rule are looked up, so that what acts is not inlined."""
        self.routines: list[Routine] = []
        self.named: dict[str, dict[str, Routine]] = {
            kind: {} for kind in ("value", "procedure", "event", "window", "function")
        }
        self.code: dict[tuple[str, str], Routine] = {}
        """What runs the code of a kind's field, by section and field."""
        self.waiting: dict[Routine, Callable[[], None]] = {}
        """How to compile each body that has not been started."""
        self.started: list[Routine] = []
        self.piece_ids = [piece.id for piece in content.pieces]
        self.uses: list[Use] = []
        self.meanings = Meanings()
        self.handlers: dict[Routine, Handler] = {}
        self.writes: list[tuple[Clause, int]] = []
        """The variables that each handler sets outright."""
        self.watched: dict[int, list[Clause]] = {}
        """By slot, the lines that run `on change of` a variable."""
        self.reactions: dict[int, Routine] = {}
        """By slot, what runs those lines."""
        self.reasons: dict[str, Routine] = {}
        """For `has_won` and `has_lost`: what gives the line that decides it for a side.

        For `may_end`: what raises the refusal of a `forbid end`.
        """
        self.figures = Figures(len(book["rule"]))
        self._constants: dict[int, str] = {}
        self._count = 0
        self._clauses: dict[tuple[str, str], list[Clause]] = {}
        for clause in book.clauses:
            for name in dict.fromkeys(target.text for target in clause.targets):
                self._clauses.setdefault((clause.kind, name), []).append(clause)

    def clauses(self, kind: str, name: str) -> list[Clause]:
        return self._clauses.get((kind, name), [])

    def count_terms(self, terms: int, span: Span) -> None:
        self.log.spend("terms of rules", terms, limits.TERMS, span)

    def fresh(self, prefix: str = "v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def constant(self, value: Any) -> ast.expr:
        is_small = type(value) is int and value < 1 << 62
        if is_small or value is None or value is ... or type(value) in (bool, str):
            return ast.Constant(value)
        if id(value) not in self._constants:
            self._constants[id(value)] = identifier = self.fresh("k")
            self.namespace[identifier] = value
        return emit.name(self._constants[id(value)])

    def routine(
        self,
        name: str,
        span: Span,
        parameters: tuple[Parameter, ...] = (),
        owner: Declaration | None = None,
        *,
        acts: bool = False,
    ) -> Routine:
        self.count_terms(5, span)
        self.routines.append(Routine(self.fresh("f"), name, span, parameters, None, owner, acts))
        return self.routines[-1]

    def define(self, routine: Routine, parameters: list[str], body: list[ast.stmt]) -> None:
        made = emit.function(routine.identifier, parameters, body)
        self.definitions.append(self.at(made, routine.span, routine.declaration))

    def apart(self, routine: Routine, names: list[str], body: list[ast.stmt]) -> ast.expr:
        """Define some of a routine's lines as a function of their own, and give the call of it."""
        inner = replace(routine, identifier=self.fresh("f"))
        self.define(inner, names, body)
        return emit.call(inner.identifier, names)

    def at(self, node: Located, span: Span, owner: Declaration | None) -> Located:
        """Tie generated code to a rule's line, so that a failure in play can name it."""
        if not hasattr(node, "lineno"):
            node.lineno = self.lines.number(span, owner)
        return node

    def compile_body(self, routine: Routine) -> None:
        if compile := self.waiting.pop(routine, None):
            self.started.append(routine)
            with self.reporting(routine.span):
                compile()
            self.started.pop()
            routine.result = routine.result or BROKEN

    def result_of(self, routine: Routine, at: Node) -> Type:
        if routine.result is None:
            self.compile_body(routine)
        if routine.result is None and routine.acts:
            hint = f'say what it gives, as in "procedure {routine.name}(...) gives Number"'
            raise Fault(at, f'what "{routine.name}" gives depends on itself', hint)
        if routine.result is None:
            raise circle_fault(self.started[self.started.index(routine) :], at.span)
        if routine.result is BROKEN:
            raise Fault
        return routine.result

    @contextmanager
    def reporting(self, span: Span) -> Iterator[None]:
        """Report a fault and carry on, so that one run finds them all."""
        try:
            yield
        except (Fault, SyntaxFault) as fault:
            if fault.message:
                self.log.error(fault.span or span, fault.message, fault.hint)
        except RecursionError:
            hint = 'give the values on the way a type, as in "value x(unit) gives Number"'
            self.log.error(span, "too many values rest on each other here", hint)

    def use(
        self,
        node: Node,
        kind: str,
        declared: Span | None,
        description: str = "",
        type: Type | None = None,
    ) -> None:
        self.uses.append(Use(node.span, kind, node.text, declared, description, type))

    def use_declared(self, node: Node, found: Declaration) -> None:
        self.use(node, found.kind, found.span, found.description)

    def unknown(self, node: Node, noun: str, known: Any, hint: str = "") -> Fault:
        """A name that means nothing, unless a reported problem or a removal is the cause."""
        name = node.text
        if name in self.log.broken:
            return Fault()
        for key, span in (*self.content.removed.items(), *self.log.removed.items()):
            if key[-1] == name:
                message = f'"{name}" is used here, but was removed at {span}'
                return Fault(node, message, "change this too, or do not remove it")
        return Fault(node, f'{noun} "{name}"', hint or nearest(name, known))


def circle_fault(circle: list[Routine], span: Span) -> Fault:
    names = " -> ".join(routine.name for routine in [*circle, circle[0]])
    hint = "a value cannot ask for itself, even in a rule that modifies it; use what it rests on"
    return Fault(span, f"these values depend on each other in a circle: {names}", hint)
