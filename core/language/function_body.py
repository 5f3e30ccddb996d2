"""The state of compiling one function: its names, what is known, and what it may do."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.context import Context, Located
from melthoen.core.language.declarations import Clause, Declaration
from melthoen.core.language.places import as_place
from melthoen.core.language.symbols import (
    EMPTY,
    NOTHING,
    Change,
    Expr,
    Fault,
    Local,
    Message,
    Parameter,
    Routine,
    Test,
)
from melthoen.core.runtime.slots import HEX
from melthoen.core.types import Type
from melthoen.grammar.parser import parse_message
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import Node
from melthoen.grammar.words import RESERVED

Form = Callable[["Body", Node, Type | None], Expr]
"""Compiles one kind of node. It is told the type that is expected, which settles bare names."""

FORMS: dict[str, Form] = {}


def form(*kinds: str) -> Callable[[Form], Form]:
    def register(compile: Form) -> Form:
        FORMS.update(dict.fromkeys(kinds, compile))
        return compile

    return register


class Body:
    def __init__(self, context: Context, routine: Routine, owner: Declaration | None = None):
        self.context, self.routine = context, routine
        self.owner = owner or routine.declaration
        self.locals: dict[str, Local] = {}
        self.used: list[Local] = []
        self.facts: frozenset[str] = frozenset()
        """The optional things that are known to exist here."""
        self.passive = "" if routine.acts else "a value"
        """What this is, if it may not roll or change anything."""
        self.on_stop: ast.expr = ast.Constant(None)
        self.handler: Clause | None = None
        self.infers_result = False

    def declare(self, name: str, type: Type, span: Span, **traits: bool | int | None) -> Local:
        if name in RESERVED:
            raise Fault(span, f'"{name}" is a word of the language', "choose another name")
        local = Local(name, self.context.fresh(), type, span, **traits)  # type: ignore[arg-type]
        self.locals[name] = local
        return local

    def take(self, parameters: Sequence[Parameter], *, assignable: bool = False) -> list[str]:
        """Bring parameters into scope, and give their identifiers."""
        return [
            self.declare(p.name, p.type, p.span, origin=at, assignable=assignable).identifier
            for at, p in enumerate(parameters)
        ]

    @contextmanager
    def nested(self, facts: frozenset[str] = frozenset(), passive: str = "") -> Iterator[None]:
        before = self.locals, self.facts, self.passive
        self.locals, self.facts = dict(self.locals), self.facts | facts
        self.passive = self.passive or passive
        try:
            yield
        finally:
            self.locals, self.facts, self.passive = before

    def act(self, node: Node, what: str) -> None:
        if self.passive:
            hint = 'do it in an action, a procedure or under an "on", and keep the result'
            raise Fault(node, f"{self.passive} cannot {what}", hint)

    def at(self, made: Located, node: Node) -> Located:
        return self.context.at(made, node.span, self.owner)

    def key(self, node: Node) -> str:
        """The same text for every mention of one thing."""
        if node.kind == "field":
            return f"{self.key(node[0])}.{node[1].text} "
        if node.parts:
            return f"{node.kind}({','.join(map(self.key, node))})"
        local = self.locals.get(node.text)
        return f"<{local.identifier}>" if local else f"{node.text} "

    def presumed(self, condition: Node) -> frozenset[str]:
        """What a faulty condition seems to show, so that its fault has no echo."""
        tests = [node for node in condition.walk() if node.kind in ("has", "exists")]
        things = (
            n[0] if n.kind == "exists" else Node("field", n.span, parts=n.parts) for n in tests
        )
        return frozenset(map(self.key, things))

    def read(self, what: int | str, of: Expr | None = None) -> None:
        self.routine.reads.add((what, of.origin if of else None))
        self.routine.loose.pop(id(of), None)

    def write(self, slot: int, of: Node | None, *, clears: bool = False) -> None:
        whose: int | str | None = None
        if of and (local := self.locals.get(of.text)):
            whose = local.origin
        elif of and of.text in self.context.piece_ids:
            whose = of.text
        self.routine.writes.add(slot)
        self.routine.changes.add(Change(slot, whose, clears))

    def call(self, routine: Routine, arguments: Sequence[Expr]) -> ast.expr:
        self.routine.calls.append((routine, tuple(argument.origin for argument in arguments)))
        for argument in arguments:
            self.routine.loose.pop(id(argument), None)
        given = [argument.py for argument in arguments]
        return emit.expression("f(S, given)", f=emit.name(routine.identifier), given=given)

    def expr(self, node: Node, hint: Type | None = None, *, open: bool = False) -> Expr:
        self.routine.weight += 1
        self.context.count_terms(1, node.span)
        found = FORMS[node.kind](self, node, hint)
        if found.type.optional and self.facts and self.key(node) in self.facts:
            found.type = found.type.present()
            self.context.meanings.tested.add(node)
        self.context.meanings.types[node] = found.type
        if found.open and not open:
            return Expr(emit.expression("settled(x)", x=found.py), found.type)
        return found

    def want(self, node: Node, type: Type, *, open: bool = False) -> Expr:
        return self.convert(self.expr(node, type, open=open), type, node)

    def present(self, node: Node, hint: Type | None = None, *, open: bool = False) -> Expr:
        found = self.expr(node, hint, open=open)
        return self._needed(found, node) if found.type.optional else found

    def sift(self, source: Node, item: Local) -> frozenset[str]:
        """What `with` shows of each item of a list.

        Unlike a test, it counts only where the thing is needed, so a name that is given it may
        still be given `nothing`.
        """
        if source.kind != "with":
            return frozenset()
        return self.sift(source[0], item) | {f"with <{item.identifier}>.{source[1].text} "}

    def _needed(self, found: Expr, node: Node) -> Expr:
        if f"with {self.key(node)}" not in self.facts:
            raise self.maybe_nothing(node)
        found.type = self.context.meanings.types[node] = found.type.present()
        return found

    def maybe_nothing(self, node: Node) -> Fault:
        test = f"{node.phrase} exists"
        if node.kind == "field":
            test = f"{node[0].phrase} has {node[1].text}"
        hint = f'test "{test}" earlier in the line or above it, or give a stand-in with "otherwise"'
        return Fault(node, f'"{node.phrase}" may be nothing here', hint)

    def convert(self, found: Expr, type: Type, node: Node) -> Expr:
        self.context.meanings.wanted[node] = type
        if converted := self.converted(found, type):
            return converted
        if found.type.optional and self.fits(found.type.present(), type):
            return self.convert(self._needed(found, node), type, node)
        name = node[1] if node.kind == "field" and node[0].text == found.type.of else node
        is_id = name.text in self.context.content.records.get(found.type.of, ())
        is_id &= found.type.name == "record" and name.text not in self.locals
        if is_id and (place := as_place(self.context, name, name.text, type)):
            return self.convert(place, type, node)
        words = self.context.types.words
        message = f'{words(type)} is needed here, but "{node.phrase}" is {words(found.type)}'
        quotes = f'put the label in quotes: "{node.text}"' * (node.kind == "NUMBER")
        hints = {
            ("number", "flag"): f'compare it, as in "{node.phrase} > 0"',
            ("flag", "number"): f'write "if {node.phrase} then 1 else 0"',
            ("list", "list"): f'for a list of lists, write "[{node.phrase}]"'
            * (type.item == found.type),
            ("list", "number"): "use count(...) or sum(...)",
            ("list", "flag"): "use any(...) or all(...)",
            ("list", "unit"): 'take one with first(...), or go through them with "for"',
            ("list", "side"): f'go through them, as in "for side in {node.phrase}:"',
            ("number", "hex"): quotes,
            ("number", "area"): quotes,
            ("record", "unit"): "that is a type of unit, not a piece on the map",
        }
        raise Fault(node, message, hints.get((found.type.name, type.name), ""))

    def fits(self, have: Type, type: Type) -> bool:
        scratch = Body(self.context, Routine("", "", self.routine.span))
        return scratch.converted(Expr(ast.Constant(None), have), type) is not None

    def converted(self, found: Expr, type: Type) -> Expr | None:
        """A piece serves as its hex, and hexes, pieces and lists of them serve as an area."""
        have = found.type
        if have == type:
            return found
        if have.optional:
            if not type.optional:
                return None
            if have == NOTHING:
                return Expr(found.py, type)
            each = Expr(emit.name(self.context.fresh()), have.present())
            if (inner := self.converted(each, type.present())) is None:
                return None
            use = emit.lambda_of(each.py.id, inner.py)  # type: ignore[attr-defined]
            return Expr(emit.expression("if_present(x, use)", x=found.py, use=use), type)
        if type.optional:
            inner = self.converted(found, type.present())
            return inner and Expr(inner.py, type)
        if have == EMPTY and type.name in ("list", "area"):
            return Expr(found.py if type.name == "list" else ast.Constant(0), type)
        template = _CONVERSIONS.get((have, type))
        if template is None:
            return None
        if types.UNIT in (have, have.item):
            self.read(HEX, found)
        return Expr(emit.expression(template, x=found.py), type)

    def condition(self, node: Node, clause: Clause | None = None) -> Expr:
        """A test that changes nothing. When tracing, each part of a rule's is recorded."""
        with self.nested(passive="a condition"):
            if clause is None or self.context.mode != "trace":
                return self.want(node, types.FLAG)
            tests = []
            for part in _conjuncts(node):
                outer, start = list(self.locals.values()), len(self.used)
                found = self.want(part, types.FLAG)
                self.facts |= found.if_true
                subjects = tuple(local for local in outer if local in self.used[start:])
                test = emit.expression(
                    "tested(S, part, subjects, lambda: found)",
                    part=self.context.constant(Test(clause, part, subjects)),
                    subjects=emit.names(local.identifier for local in subjects),
                    found=found.py,
                )
                tests.append(test)
            return Expr(emit.all_of(tests), types.FLAG, if_true=self.facts)

    def noted(self, clause: Clause, amount: ast.expr) -> ast.expr:
        """An amount that, outside the fast mode, also records that its line took effect."""
        if self.context.mode == "fast" or (self.context.mode == "count" and not clause.bit):
            return amount
        return emit.expression("note(S, line, x)", line=self.context.constant(clause), x=amount)

    def message(self, text: Node) -> tuple[ast.expr, ast.expr]:
        """A quoted text's `Message`, and the tuple that fills its gaps."""
        self.context.count_terms(4 * text.text.count("{"), text.span)
        parts: list[str | int] = []
        gaps: list[tuple[str, Expr]] = []
        written = parse_message(text)
        self.context.meanings.gaps[text] = [part for part in written if not isinstance(part, str)]
        with self.nested(passive="a message"):
            for part in written:
                parts.append(part if isinstance(part, str) else len(gaps))
                if not isinstance(part, str):
                    gaps.append((part.phrase, self.expr(part, open=True)))
        names, found = tuple(name for name, _ in gaps), [gap for _, gap in gaps]
        kinds = tuple(gap.type for gap in found)
        place, formulas = (self.owner, text.span), tuple(self.context.meanings.gaps[text])
        scope = tuple(self.locals.values())
        message = Message(text.text[1:-1], tuple(parts), names, kinds, *place, formulas, scope)
        self.context.meanings.messages.append(message)
        return self.context.constant(message), emit.tuple_of([gap.py for gap in found])

    def within(self, routine: Routine, owner: Declaration | None = None) -> "Body":
        """The same names, for code that is accounted to another routine."""
        other = Body(self.context, routine, owner or self.owner)
        other.locals, other.facts = dict(self.locals), self.facts
        return other


def _conjuncts(node: Node) -> list[Node]:
    return [*_conjuncts(node[0]), *_conjuncts(node[1])] if node.kind == "and" else [node]


_HEXES, _UNITS = types.list_of(types.HEX), types.list_of(types.UNIT)
_CONVERSIONS = {
    (types.UNIT, types.HEX): "S[HEX][x]",
    (types.UNIT, types.AREA): "1 << S[HEX][x]",
    (types.HEX, types.AREA): "1 << x",
    (_HEXES, types.AREA): "area_of(x)",
    (_UNITS, types.AREA): "area_of_pieces(S, x)",
    (types.list_of(types.AREA), types.AREA): "union(x)",
    (types.list_of(_HEXES), types.AREA): "union(map(area_of, x))",
    (types.AREA, _HEXES): "hexes_in(x)",
}
