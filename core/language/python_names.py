"""Which names some generated Python reads, sets and calls."""

import ast
from collections.abc import Iterator, Sequence


def _named(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}


def loads(tree: ast.AST) -> set[str]:
    """Of an expression or a simple statement, apart from the items of its own comprehensions."""
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.comprehension))
    return _named(tree, ast.Load).difference(*(_named(loop.target, ast.Store) for loop in loops))


def stores(tree: ast.AST) -> set[str]:
    """What a comprehension sets is its own."""
    if isinstance(tree, ast.Name):
        return _named(tree, ast.Store)
    parts = () if isinstance(tree, ast.comprehension) else ast.iter_child_nodes(tree)
    return set[str]().union(*map(stores, parts))


def called(tree: ast.AST) -> Iterator[str]:
    """Each function or method, once for each call of it."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                yield name


def open_rolls(function: ast.FunctionDef) -> set[str]:
    """The names that could hold a roll whose result is not yet settled."""
    found: set[str] = set()

    def is_open(value: ast.AST) -> bool:
        match value:
            case ast.Name(name):
                return name in found
            case ast.Call(ast.Attribute(attr="roll")):
                return True
            case (
                ast.Call(ast.Name("settled")) | ast.Compare() | ast.ListComp() | ast.GeneratorExp()
            ):
                return False
        return any(map(is_open, ast.iter_child_nodes(value)))

    given = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    while more := {name for it in given if is_open(it.value) for name in stores(it) - found}:
        found |= more
    return found


def wanted_before(lines: Sequence[ast.stmt], after: set[str]) -> set[str]:
    """The names whose values can still be read, given those that can be after some statements."""
    for line in reversed(lines):
        match line:
            case ast.If(test, body, other):
                after = loads(test) | wanted_before(body, after) | wanted_before(other, after)
            case ast.For(target, items, body):
                after = loads(items) | after | wanted_before(body, after) - stores(target)
            case ast.Return():
                after = loads(line)
            case ast.Assign():
                after = loads(line) | after - stores(line)
            case _:
                after = loads(line) | stores(line) | after
    return after
