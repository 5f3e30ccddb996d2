"""Taking apart a `step_cost` that reads where pieces stand, so that its costs can still be kept.

Each test or count that reads pieces becomes a *term*, which is about one hex: the one entered, the
one left, or the one where the piece stands. What remains takes the values of the terms as
parameters, and reads only the piece's sort and the land.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from melthoen.core import types
from melthoen.core.language import emit
from melthoen.core.language.analysis import Analysis, Read
from melthoen.core.language.context import Context
from melthoen.core.language.lines import Line
from melthoen.core.language.substitution import (
    as_formula,
    bound_in,
    mentions,
    rebuilt,
    substituted,
)
from melthoen.core.language.symbols import ANYONE, IDENTITY
from melthoen.core.language.tree_reads import HERE, PERSONAL, TreeReads
from melthoen.core.language.whole_map import Unsupported, WholeMap, is_test
from melthoen.core.runtime.memo import Entry
from melthoen.core.runtime.piece_costs import ENTERED, LEFT, STANDING, PieceCosts, Term
from melthoen.core.runtime.slots import (
    HEX,
    PIECES_AT,
    PIECES_OF,
    SIDE,
    STATUS,
    TYPE,
)

_OTHER = "other"
_FAR = {(PIECES_OF, None), (ANYONE, None)}
_MOST_NODES = 20_000


@dataclass
class _Found:
    name: str
    """Of the parameter that takes its place."""
    about: int
    formula: ast.expr
    by_hex: str | None
    """The name of the hex, if the formula answers for just one."""
    reads: set[Read]
    minds: ast.expr | None
    """A test that each piece passes which can matter to it."""
    is_count: bool


def taken_apart(analysis: Analysis) -> "CostTerms | Line":
    """Or else the line that prevents it: the innermost of the user's own, if any is."""
    context = analysis.context
    try:
        return CostTerms(analysis)
    except (Unsupported, RecursionError) as failure:
        routine = context.named["value"]["step_cost"]
        lines = [context.lines[number][0] for number in getattr(failure, "lines", ())]
        own = [line for line in lines if line.owner and not line.owner.pack.shipped]
        return (own or lines or [Line(routine.span, routine.declaration)])[0]


def warn_of_slowness(context: Context, line: Line) -> None:
    if line.owner and not line.owner.pack.shipped:
        message = 'this reads pieces in a way that makes "step_cost", and so every move, slow'
        hint = (
            'test one hex at a time, as in "hex in AREA", "hex.units" or "distance(it, hex) <= 2"'
        )
        context.log.warning(line.span, message, hint)


class CostTerms:
    """Raises `Unsupported` if some part that reads pieces cannot be made a term."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._context = analysis, (context := analysis.context)
        self._routine = context.named["value"]["step_cost"]
        self._reads_anyone = (ANYONE, None) in analysis.reads[self._routine]
        self._routines = {routine.identifier: routine for routine in context.routines}
        self._definitions: dict[str, Any] = {d.name: d for d in context.definitions}  # type: ignore[attr-defined]
        definition = self._definitions[self._routine.identifier]
        self._parameters = [parameter.arg for parameter in definition.args.args[1:]]
        self._unit, origin, hex = self._parameters
        self._reads = TreeReads(analysis, self._routine, self._parameters).of
        self._hexes = {hex: ENTERED, origin: LEFT, HERE: STANDING}
        self._whole_map, self._nodes = WholeMap(context, self._opened), 0
        self._found: dict[str, _Found] = {}
        lines = definition.body
        if "v" not in bound_in(definition):  # no rule modifies it, and it may have names of its own
            formula = as_formula(definition, [emit.name(n) for n in ("S", *self._parameters)])
            lines = [ast.Return(formula)] if formula else lines
        lines = [self._spelled_out(line) for line in lines]
        self._locals = set().union(*map(bound_in, lines))
        self._lines = [self._without_pieces(line) for line in lines]

    def _opened(self, call: ast.expr) -> ast.expr | None:
        match call:
            case ast.Call(ast.Name(name), arguments) if name in self._definitions:
                return as_formula(self._definitions[name], arguments)
        return None

    def _spelled_out(self, tree: Any) -> Any:
        """With each value that reads pieces, and is given one of the three hexes, in full."""
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise Unsupported(tree)
        match tree:
            case ast.Subscript(ast.Subscript(ast.Name("S"), ast.Constant(slot)), ast.Name(name)):
                if slot == HEX and name == self._unit:
                    return emit.name(HERE)
            case ast.Call(ast.Name(name)) if name in self._definitions:
                reads = self._reads(tree)
                is_placed = (HEX, 0) in reads or mentions(tree, *self._hexes)
                if is_placed and self._has_pieces(reads) and (formula := self._opened(tree)):
                    return self._spelled_out(formula)
        return rebuilt(tree, self._spelled_out)

    def _without_pieces(self, tree: Any) -> Any:
        if not self._has_pieces(reads := self._reads(tree)):
            return tree
        try:
            if isinstance(tree, ast.expr) and (found := self._term(tree, reads)):
                return emit.name(found.name)
            made = rebuilt(tree, self._without_pieces)
            if self._has_pieces(self._reads(made)):
                raise Unsupported(tree)
        except Unsupported as failure:
            failure.lines += Unsupported(tree).lines
            raise
        return made

    def _term(self, tree: ast.expr, reads: set[Read]) -> _Found | None:
        hexes = [name for name in self._hexes if mentions(tree, name)] or [HERE]
        outer = self._locals - bound_in(tree)
        if isinstance(tree, ast.Name) or mentions(tree, *outer) or len({*hexes} - {HERE}) > 1:
            return None
        if (key := ast.dump(tree)) in self._found:
            return self._found[key]
        hex, by_hex = hexes[0], None
        if hex == HERE:
            reads = self._reads(substituted(tree, {HERE: ast.Constant(0)}))
        if not (mentions(tree, hex) or self._is_figure(tree)):
            return None
        is_local = mentions(tree, hex) and self._is_local(tree, reads)
        try:
            formula = self._whole_map.partition(tree, hex)
            looks_in_hexes = _looks_in_hexes(self._reads(formula))
            if is_local and _looks_in_hexes(reads) and (looks_in_hexes or reads & PERSONAL):
                raise Unsupported(tree)
        except Unsupported:
            if not is_local:
                return None
            formula, by_hex = tree, hex
        if hex == HERE and (by_hex or reads & PERSONAL):  # it is asked of that hex alone
            formula, by_hex, reads = tree, None, reads | {(HEX, 0)}
        minds = self._minded(tree)
        name, about = self._context.fresh(), self._hexes[hex]
        found = _Found(name, about, formula, by_hex, reads, minds, _is_count(tree))
        return self._found.setdefault(key, found)

    def _is_figure(self, tree: ast.expr) -> bool:
        """Whether it is a flag or a number, and so is likely to take few values."""
        match tree:
            case ast.Call(ast.Name("len" | "total") | ast.Attribute(_, "bit_count")):
                return True
            case ast.Call(ast.Name(name)) if name in self._routines:
                return self._routines[name].result in (types.FLAG, types.NUMBER)
        return is_test(tree)

    def _is_local(self, tree: ast.expr, reads: set[Read]) -> bool:
        """Whether it finds pieces only in hexes, and is the same for two moving pieces of a sort
        wherever it does not come upon either.
        """
        if reads & _FAR or (HEX, 0) in reads or self._reads_anyone:
            return False

        def hidden(node: Any) -> Any:
            match node:
                case ast.Compare(ast.Name(), [ast.Eq()], [ast.Name()]):
                    return ast.Constant(True)
                case ast.Call(ast.Name("without"), [_, items, ast.Tuple([ast.Name()])]):
                    return hidden(items)
            return rebuilt(node, hidden)

        return (IDENTITY, 0) not in self._reads(hidden(tree))

    def _minded(self, tree: ast.expr) -> ast.expr | None:
        """From the tests of side and type in the loops that find pieces, if all have one."""
        tests: list[ast.expr] = []

        def hidden(node: Any, wanted: Sequence[ast.expr] = ()) -> Any:
            match node:
                case ast.Call(ast.Name("any"), [ast.GeneratorExp(test) as loop]):
                    return hidden(loop, [test])
                case ast.GeneratorExp(_, [loop]) | ast.ListComp(_, [loop]):
                    name = loop.target.id  # type: ignore[attr-defined]
                    parts = [part for each in (*loop.ifs, *wanted) for part in emit.conjuncts(each)]
                    lasting = list(takewhile(lambda part: self._is_lasting(part, name), parts))
                    if lasting and self._only_finds_pieces(loop.iter):
                        tests.append(substituted(emit.all_of(lasting), {name: emit.name(_OTHER)}))
                        loop = ast.comprehension(loop.target, emit.tuple_of([]), loop.ifs, 0)
                        node = ast.ListComp(node.elt, [loop])
            return rebuilt(node, hidden)

        left = self._reads(hidden(tree))
        if self._reads_anyone or left & _FAR or _looks_in_hexes(left):
            return None
        return ast.BoolOp(ast.Or(), [ast.Constant(False), ast.Constant(False), *tests])

    def _is_lasting(self, test: ast.expr, piece: str) -> bool:
        """Whether all that it reads of a piece is its side and its type."""
        reads = {read for read in self._reads(test) if read not in ((SIDE, None), (TYPE, None))}
        others = self._locals - {piece} - bound_in(test)
        return not (self._has_pieces(reads) or mentions(test, *self._hexes, *others))

    def _only_finds_pieces(self, items: ast.expr) -> bool:
        match items:
            case ast.Call(ast.Name("tick"), [_, inner, _]):
                return self._only_finds_pieces(inner)
            case ast.Call(ast.Name("flattened"), [_, ast.Call(_, [ast.ListComp(inner, [loop])])]):
                return self._only_finds_pieces(inner) and not self._looks_about(loop)
            case ast.Call(ast.Name("units_at" | "pieces_at" | "roster" | "rosters"), [_, *given]):
                return not any(map(self._looks_about, given))
        return False

    def _looks_about(self, tree: ast.AST) -> bool:
        return self._has_pieces(self._reads(tree) - {(HEX, 0)})

    def _has_pieces(self, reads: set[Read]) -> bool:
        columns = self._context.layout.piece_slots
        return bool(reads & (_FAR | PERSONAL)) or any(
            what == PIECES_AT or (what in columns and origin != 0) for what, origin in reads
        )

    def define(self) -> None:
        """Add the functions to those that wait to be linked."""
        names = [*self._parameters, *(found.name for found in self._found.values())]
        self._define("remainder", names, self._lines)
        for found in self._found.values():
            given = [self._unit, found.by_hex or HERE]
            self._define(found.name, given, [ast.Return(found.formula)])
            if found.minds:
                self._define(f"{found.name}_minds", [self._unit, _OTHER], [ast.Return(found.minds)])

    def _define(self, name: str, parameters: list[str], lines: list[ast.stmt]) -> None:
        routine = replace(self._routine, identifier=f"step_cost_{name}")
        self._context.define(routine, parameters, [substituted(line, {}) for line in lines])

    @property
    def go_through_sides(self) -> bool:
        """Whether asking for one step takes a loop over the pieces of a side."""
        dear = (found for found in self._found.values() if found.reads & _FAR)
        nodes = (node for found in dear for node in ast.walk(found.formula))
        return any(isinstance(node, ast.ListComp) for node in nodes)

    @property
    def bar_nothing(self) -> bool:
        """Whether the same steps cost `never`, whatever the terms come to."""
        names = [found.name for found in self._found.values()]
        counts = [found.name for found in self._found.values() if found.is_count]

        def only_adds(line: ast.stmt) -> bool:
            match line:
                case ast.If(_, lines, []):
                    return all(map(only_adds, lines))
                case ast.AugAssign(ast.Name("v"), ast.Add() | ast.Sub(), ast.Constant(int())):
                    return True
                case ast.AugAssign(ast.Name("v"), ast.Add() | ast.Sub(), ast.Name(name)):
                    return name in counts
            return False

        return all(only_adds(line) for line in self._lines if mentions(line, *names))

    @property
    def own_columns(self) -> int:
        """One bit for each variable of the moving piece that the remainder reads."""
        reads = set().union(*map(self._reads, self._lines))
        return sum(1 << what for what, at in reads if at == 0 and isinstance(what, int))

    def linked(self) -> PieceCosts:
        analysis, context, layout = self._analysis, self._context, self._context.layout
        space = context.namespace
        terms = [
            Term(
                space[f"step_cost_{found.name}"],
                found.about,
                is_by_hex=bool(found.by_hex),
                is_personal=bool(found.reads & PERSONAL),
                minds=space.get(f"step_cost_{found.name}_minds"),
            )
            for found in self._found.values()
        ]
        reads = set().union(*(found.reads for found in self._found.values()))
        key = analysis.key(reads - _FAR - PERSONAL, by_value=True)
        assert key
        masks = analysis.masks(self._routine)
        masks = replace(masks, own=masks.own | 1 << STATUS)
        columns = {what for what, at in reads if what in layout.piece_slots and at != 0}
        return PieceCosts(
            context.content.map.grid,
            space["step_cost_remainder"],
            analysis.cost_tuning(set().union(*map(self._reads, self._lines))),
            terms,
            key,
            columns=(HEX, SIDE, TYPE, *sorted({STATUS, *columns} - {HEX, SIDE, TYPE})),
            reads_land=any(what in layout.hex_slots for what, _ in reads),
            reads_anyone=self._reads_anyone,
            entries=[Entry(context.store, masks) for _ in range(context.store.sides)],
        )


def _looks_in_hexes(reads: set[Read]) -> bool:
    return any(what == PIECES_AT for what, _ in reads)


def _is_count(tree: ast.expr) -> bool:
    match tree:
        case ast.Call(ast.Name("len") | ast.Attribute(_, "bit_count")):
            return True
    return False
