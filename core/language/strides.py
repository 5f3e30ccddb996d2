"""Taking the uneventful steps of a walk in one stride.

Each step runs every rule that is `before place`, `after place` or `on enter`. Most of those have a
`when` that holds in few hexes, and the rest, such as one that pays for the step, never look at
where anything stands. So through empty hexes where no such `when` can hold, it is enough to run
the rest, and to move the piece once.
"""

import ast
from itertools import takewhile
from typing import Any, NamedTuple

from melthoen.core.language import emit
from melthoen.core.language.analysis import Analysis, Read, with_callees
from melthoen.core.language.context import Handler
from melthoen.core.language.substitution import as_formula, mentions, rebuilt, substituted
from melthoen.core.language.symbols import ANYONE, IDENTITY, Routine
from melthoen.core.language.tree_reads import TreeReads
from melthoen.core.language.whole_map import Unsupported, WholeMap
from melthoen.core.packs.sources import ENGINE
from melthoen.core.runtime.slots import EFFECTS, HEX, PIECES_AT, SIDE, STATUS, TYPE

_GIVEN = ("unit", "hex", "origin", "cost")
_STRIDE = """
here = S[HEX][unit]
at = S[PIECES_AT]
taken = 0
for origin, hex, cost in steps:
    if at[hex] or eventful >> hex & 1 or origin != here:
        break
    if not exits[origin].get(hex, never) < never:
        break
    here = hex
    taken += 1
    paying
if taken:
    place(S, unit, here)
    S[STEPS] = left = S[STEPS] - taken * weight
    if left < 0: spend(S, 0)
return taken
"""


class Strides(NamedTuple):
    """The names of two functions."""

    eventful: str
    """Given a piece: an area that holds every empty hex where more can happen than to step in."""
    take: str
    """Given a piece, some steps, that area and its exits: takes what it can, and says how many."""


def strides_of(analysis: Analysis) -> Strides | None:
    """Define the functions, unless some rule may have to run at any step."""
    try:
        return _Builder(analysis).build()
    except (Unsupported, RecursionError):
        return None


class _Builder:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._context = analysis, (context := analysis.context)
        self._place, self._enter = (
            context.named["procedure"]["place"],
            context.named["event"]["enter"],
        )
        self._definitions: dict[str, Any] = {d.name: d for d in context.definitions}  # type: ignore[attr-defined]
        self._reads = TreeReads(analysis, self._enter, _GIVEN).of
        self._whole_map = WholeMap(context, self._opened)
        self._written = {EFFECTS}

    def build(self) -> Strides | None:
        context, values = self._context, self._context.named["value"]
        for routine in (self._place, self._enter):
            if not routine.declaration or routine.declaration.pack.id != ENGINE:
                return None
        called = [callee for each in (self._place, self._enter) for callee, _ in each.calls]
        handlers = {routine: context.handlers[routine] for routine in called}
        blind = [routine for routine, its in handlers.items() if self._is_blind(routine, its)]
        self._written.update(*(each.writes for each in with_callees(blind)))
        costs = {what for what, _ in self._analysis.reads[values["step_cost"]]}
        if HEX in context.watched or costs & self._written:
            return None
        known = {routine: self._test_of(its) for routine, its in handlers.items()}
        blind = [routine for routine in blind if not mentions(known[routine], "hex")]
        tests = [test for routine, test in known.items() if routine not in blind]
        if any(isinstance(test, ast.Constant) and test.value for test in tests):
            return None
        areas = [self._at_most(values["barred"]), self._at_most(values["halting"])]
        areas += [self._whole_map.area(test, "hex") for test in tests if mentions(test, "hex")]
        lines: list[ast.stmt] = []
        for test in (test for test in tests if not mentions(test, "hex")):
            lines += emit.statements("if test: return -1", test=test)
        union, *others = {ast.dump(area): area for area in areas}.values()
        for area in others:
            union = ast.BinOp(union, ast.BitOr(), area)
        paying = [emit.call(each.identifier, _GIVEN[: len(each.parameters)]) for each in blind]
        weights = self._analysis.weights | self._analysis.heavy
        weight = weights[self._place] + weights[self._enter]
        stride = emit.statements(_STRIDE, paying=list(map(ast.Expr, paying)), weight=weight)
        return Strides(
            self._define(["unit"], [*lines, ast.Return(union)]),
            self._define(["unit", "steps", "eventful", "exits"], stride),
        )

    def _define(self, parameters: list[str], lines: list[ast.stmt]) -> str:
        walk = self._context.named["procedure"]["walk"]
        routine = Routine(self._context.fresh("f"), walk.name, walk.span)
        routine.declaration = walk.declaration
        self._context.define(routine, parameters, [substituted(line, {}) for line in lines])
        return routine.identifier

    def _opened(self, call: ast.expr) -> ast.expr | None:
        match call:
            case ast.Call(ast.Name(name), arguments) if name in self._definitions:
                return as_formula(self._definitions[name], arguments)
        return None

    def _is_blind(self, routine: Routine, handler: Handler) -> bool:
        """Whether a rule does the same wherever the pieces stand, and cannot end the walk."""
        context = self._context
        routines = with_callees([routine])
        if handler.kind == "before" or context.named["procedure"]["halt"] in routines:
            return False
        read = {what for each in routines for what, _ in each.reads}
        written = {slot for each in routines for slot in each.writes}
        return not (
            read & {HEX, PIECES_AT} or written & {HEX, STATUS, TYPE, SIDE, *context.watched}
        )

    def _test_of(self, handler: Handler) -> ast.expr:
        """As much of a rule's `when` as can be asked ahead, of every empty hex at once."""
        there = emit.expression("()" if handler.kind == "before" else "(unit,)")

        def alone(node: Any) -> Any:
            match node:
                case ast.Call(ast.Name("pieces_at"), [_, ast.Name("hex")]):
                    return there
            return rebuilt(node, alone)

        names = dict(zip(handler.names, map(emit.name, _GIVEN), strict=False))
        tests = emit.conjuncts(alone(substituted(handler.test, names)))
        return emit.all_of(list(takewhile(self._is_known_ahead, tests)))

    def _is_known_ahead(self, test: ast.expr) -> bool:
        if mentions(test, "origin", "cost") or not self._lasts(self._reads(test)):
            return False
        try:
            self._whole_map.area(test, "hex")
        except Unsupported:
            return False
        return True

    def _lasts(self, reads: set[Read]) -> bool:
        """If it finds pieces by their side, the walker sees to it that the side is not its own."""
        read = {what for what, _ in reads}
        if read & {PIECES_AT, *self._written} or (HEX, 0) in reads:
            return False
        return not (HEX in read and reads & {(IDENTITY, 0), (ANYONE, None)})

    def _at_most(self, value: Routine) -> ast.expr:
        """An area that holds the value throughout the stride."""
        if self._lasts(self._analysis.reads[value]):
            return emit.call(value.identifier, ["unit"])
        definition = self._definitions[value.identifier]
        names = {definition.args.args[1].arg: emit.name("unit")}
        lines = [self._widened(substituted(line, names)) for line in definition.body]
        if not all(self._lasts(self._reads(line)) for line in lines):
            raise Unsupported(definition)
        return emit.call(self._define(["unit"], lines), ["unit"])

    def _widened(self, line: ast.stmt) -> ast.stmt:
        """A line that adds to an area, without the tests whose answers may change."""
        match line:
            case ast.If(test, [ast.AugAssign(ast.Name("v"), ast.BitOr())], []):
                tests = emit.conjuncts(test)
                line.test = emit.all_of([t for t in tests if self._lasts(self._reads(t))])
        return line
