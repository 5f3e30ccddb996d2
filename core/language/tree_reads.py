"""What a part of a generated function reads, for those who take one apart."""

import ast
from collections.abc import Sequence
from inspect import getmodule
from typing import Any

from melthoen.core.language import built_ins
from melthoen.core.language.analysis import Analysis, Read
from melthoen.core.language.substitution import substituted
from melthoen.core.language.symbols import IDENTITY, Routine
from melthoen.core.packs.content import FIELD_PREFIX
from melthoen.core.runtime.slots import ACTING, HEX, PIECES_AT, PIECES_OF, TYPE

HERE = "here"
"""Stands for the hex of the moving piece."""
PERSONAL: set[Read] = {(IDENTITY, 0), (HEX, 0)}
_ONLY_SPEND = ("tick", "scanned", "joined", "without", "flattened", "numbers")
_HELPERS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(_ONLY_SPEND, ()),
    **dict.fromkeys(("roster", "rosters", "with_status"), (PIECES_OF,)),
    **dict.fromkeys(("pieces_at", "units_at"), (PIECES_AT,)),
    "area_of_pieces": (HEX,),
    "my_side": (ACTING,),
}
"""What each reads of the world that it is given. Any other is taken to read everything."""


class TreeReads:
    def __init__(self, analysis: Analysis, routine: Routine, parameters: Sequence[str]) -> None:
        """The parts are of this routine, whose first parameter is a piece."""
        self._analysis, self._context = analysis, (context := analysis.context)
        self._routine, self._parameters, self._unit = routine, parameters, parameters[0]
        self._routines = {routine.identifier: routine for routine in context.routines}
        self._definitions: dict[str, Any] = {d.name: d for d in context.definitions}  # type: ignore[attr-defined]

    def _origin(self, tree: ast.expr) -> int | None:
        is_given = isinstance(tree, ast.Name) and tree.id in self._parameters
        return self._parameters.index(tree.id) if is_given else None  # type: ignore[attr-defined]

    def of(self, tree: ast.AST) -> set[Read]:
        """As `Analysis.reads` has them for a whole routine."""
        match tree:
            case ast.Name(name):
                if name == self._unit:
                    return {(IDENTITY, 0)}
                return {(HEX, 0)} if name == HERE else set()
            case ast.Attribute(
                ast.Subscript(ast.Subscript(ast.Name("S"), ast.Constant(slot)), of), field
            ) if slot == TYPE and self._origin(of) == 0:
                is_field = field.startswith(FIELD_PREFIX)
                return {(field.removeprefix(FIELD_PREFIX) if is_field else TYPE, 0)}
            case ast.Subscript(ast.Subscript(ast.Name("S"), ast.Constant(int(slot))), of):
                return self._read_of(slot, [of])
            case ast.Call(
                ast.Attribute(ast.Subscript(ast.Name("S"), ast.Constant(int(slot))), "get"),
                [of, *_],
            ):
                return self._read_of(slot, of.elts if isinstance(of, ast.Tuple) else [of])
            case ast.Subscript(ast.Name("S"), ast.Constant(int(slot))):
                is_area = slot - 1 in {variable.slot for variable in self._context.layout.of("hex")}
                return {(slot - is_area, None)}
            case ast.Call(function, [ast.Name("S"), *given]):
                return self._reads_of_call(function, given)
        return set().union(*map(self.of, ast.iter_child_nodes(tree)))

    def _read_of(self, slot: int, owners: list[ast.expr]) -> set[Read]:
        found: set[Read] = {(slot, self._origin(of)) for of in owners}
        return found.union(*(self.of(of) for of in owners if self._origin(of) is None))

    def _reads_of_call(self, function: ast.expr, given: list[ast.expr]) -> set[Read]:
        name, origins = getattr(function, "id", ""), [self._origin(each) for each in given]
        if routine := self._routines.get(name):
            reads = self._analysis.reads[routine]
            found = {(what, at if at is None else origins[at]) for what, at in reads}
            given = [each for each in given if self._origin(each) is None]
        elif name in self._definitions:  # some lines of a routine, which has the same parameters
            names = [parameter.arg for parameter in self._definitions[name].args.args[1:]]
            lines = substituted(self._definitions[name], dict(zip(names, given, strict=True)))
            return self.of(lines)
        elif name in _HELPERS or getmodule(self._context.namespace.get(name)) is built_ins:
            found = {(slot, None) for slot in _HELPERS.get(name, ())}
        else:
            found = {(what, None) for what, _ in self._analysis.reads[self._routine]} | PERSONAL
        return found.union(*map(self.of, given))
