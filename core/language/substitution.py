"""Putting a generated function's own text in the place of a call to it."""

import ast
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

Tree = TypeVar("Tree", bound=ast.AST)
Names = Mapping[str, ast.expr]
_SHARED = ast.cmpop, str, type(None)
_MOST_BRANCHES = 40


def rebuilt(tree: Tree, change: Callable[[Any], Any]) -> Tree:
    """A copy of one node, with each node right below it changed."""
    made = tree.__class__.__new__(tree.__class__)
    values = made.__dict__
    for field in tree._fields:
        value = getattr(tree, field, None)
        if type(value) is list:
            value = [item if isinstance(item, _SHARED) else change(item) for item in value]
        elif isinstance(value, ast.AST) and value._fields:
            value = change(value)
        values[field] = value
    if "lineno" in tree.__dict__:
        values["lineno"] = tree.__dict__["lineno"]
    return made


def substituted(tree: Tree, names: Names) -> Tree:
    def change(node: Any) -> Any:
        if type(node) is ast.Name and type(node.ctx) is ast.Load and node.id in names:
            return substituted(names[node.id], {})
        return rebuilt(node, change)

    return change(tree)  # type: ignore[no-any-return]


def mentions(tree: ast.AST, *names: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(tree))


def bound_in(tree: ast.AST) -> set[str]:
    """The names that it assigns, loops with, or takes as parameters."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(node.id)
        elif isinstance(node, ast.arg):
            found.add(node.arg)
    return found


def as_formula(definition: ast.FunctionDef, arguments: Sequence[ast.expr]) -> ast.expr | None:
    """One expression for a call of a function that changes nothing. None if it has a loop."""
    branches = 0

    def rest(lines: list[ast.stmt], names: Names, after: list[ast.stmt]) -> ast.expr:
        nonlocal branches
        line, later = lines[0] if lines else ast.Return(ast.Constant(None)), lines[1:]
        match line:
            case ast.Return(ast.expr() as value):
                return substituted(value, names)
            case ast.Assign([ast.Name(name)], value):
                return rest(later, {**names, name: substituted(value, names)}, after)
            case ast.AugAssign(ast.Name(name), operator, value):
                value = ast.BinOp(names[name], operator, substituted(value, names))
                return rest(later, {**names, name: value}, after)
            case ast.If(test, yes, no) if branches < _MOST_BRANCHES:
                branches += 1
                ways = rest(yes + later, names, after), rest(no + later, names, after)
                return ast.IfExp(substituted(test, names), *ways)
            case ast.While(ast.Constant(True), inside):
                return rest(inside, names, later)
            case ast.Break():
                return rest(after, names, [])
        raise NotImplementedError

    parameters = [parameter.arg for parameter in definition.args.args]
    try:
        return rest(definition.body, dict(zip(parameters, arguments, strict=True)), [])
    except (NotImplementedError, RecursionError):
        return None
