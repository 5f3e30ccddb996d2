"""Shapes of compiled code that have a quicker twin, for the inliner to look out for."""

import ast

from melthoen.core.language import py
from melthoen.core.runtime import slots

UNITE = "if x: v = v | x if v else x"
"""Most areas that are added are empty, and Python would copy the other all the same."""


def plainer(test: ast.expr) -> ast.expr:
    """A test of one bit need not make a flag."""
    match test:
        case ast.Compare(
            ast.BinOp(op=ast.BitAnd(), right=ast.Constant(1)) as bit, [ast.Eq()], [ast.Constant(1)]
        ):
            return bit
        case ast.UnaryOp(ast.Not()):
            test.operand = plainer(test.operand)
        case ast.BoolOp():
            test.values = [*map(plainer, test.values)]
    return test


def centre_of(clause: ast.comprehension) -> ast.expr | None:
    """The hex, if a loop over a side's pieces first tests that each stands next to one."""
    match clause.iter, [part for test in clause.ifs[:1] for part in py.conjuncts(test)]:
        case ast.Call(args=[_, ast.Call(ast.Name("roster")), _]), [
            ast.Compare(
                ast.Subscript(
                    ast.Subscript(ast.Name("S"), ast.Constant(slots.HEX)), ast.Name(item)
                ),
                [ast.In()],
                [ast.Subscript(ast.Name("neighbours_of"), ast.Name() as centre)],
            ),
            *_,
        ] if item == clause.target.id != centre.id:  # type: ignore[attr-defined]
            return centre
    return None


def is_note(node: ast.stmt) -> bool:
    """Whether a helper's line only tells the caches what has been looked at."""
    match node:
        case ast.AugAssign(ast.Subscript(slice=ast.Name(slot))) | ast.Expr(
            ast.Call(ast.Attribute(ast.Subscript(slice=ast.Name(slot)), "add"))
        ):
            return slot in ("READ", "SEEN")
    return False
