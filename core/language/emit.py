"""Building Python syntax trees from templates.

A template is always our own text. What a user wrote enters a tree only as a constant, or as the
attribute that holds a field, so it can never become code.
"""

import ast
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from melthoen.core.runtime import slots

_SLOTS = {name: value for name, value in vars(slots).items() if type(value) is int}
_Builder = Callable[[dict[str, Any]], Any]


def expression(template: str, /, **parts: Any) -> ast.expr:
    """A template with its names replaced: by trees, by lists of them, or by constants."""
    return _template(template, "eval")(parts)  # type: ignore[no-any-return]


def statements(template: str, /, **parts: Any) -> list[ast.stmt]:
    return _template(template, "exec")(parts)  # type: ignore[no-any-return]


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, ast.Load())


def tuple_of(items: Sequence[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def names(identifiers: Iterable[str]) -> ast.expr:
    return tuple_of([name(identifier) for identifier in identifiers])


def call(function: str, identifiers: Iterable[str]) -> ast.expr:
    """A call of a compiled function with the world and some variables."""
    return ast.Call(name(function), [name(each) for each in ("S", *identifiers)], [])


def all_of(tests: Sequence[ast.expr]) -> ast.expr:
    if len(tests) > 1:
        return ast.BoolOp(ast.And(), list(tests))
    return tests[0] if tests else ast.Constant(True)


def conjuncts(test: ast.expr) -> list[ast.expr]:
    """The parts of a test between its `and`s."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [part for value in test.values for part in conjuncts(value)]
    return [test]


def function(identifier: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.stmt:
    (made,) = statements("def f(S): pass")
    assert isinstance(made, ast.FunctionDef)
    made.name, made.body = identifier, body or made.body
    made.args.args += [ast.arg(parameter) for parameter in parameters]
    return made


def lambda_of(parameter: str, body: ast.expr) -> ast.expr:
    made = expression("lambda x: body", body=body)
    assert isinstance(made, ast.Lambda)
    made.args.args = [ast.arg(parameter)]
    return made


def locate(tree: ast.AST, line: int = 1) -> None:
    """Give every node a line: its own, or else that of the node above it."""
    waiting = [(tree, line)]
    while waiting:
        node, line = waiting.pop()
        values = node.__dict__
        if "col_offset" in values:
            continue
        for value in values.values():
            if type(value) is list:
                own = values.get("lineno", line)
                waiting += [(item, own) for item in value if isinstance(item, ast.AST)]
            elif isinstance(value, ast.AST) and value._fields:
                waiting.append((value, values.get("lineno", line)))
        values["end_lineno"] = values.setdefault("lineno", line)
        values["col_offset"] = values["end_col_offset"] = 0


@cache
def _template(text: str, mode: str) -> _Builder:
    return _builder(ast.parse(text, mode=mode).body)  # type: ignore[attr-defined]


def _stored(node: Any) -> ast.expr:
    if isinstance(node, ast.Tuple):
        return ast.Tuple([_stored(item) for item in node.elts], ast.Store())
    return ast.Name(node.id, ast.Store())


def _builder(node: Any) -> _Builder:
    if isinstance(node, list):
        return _list_builder(node)
    if isinstance(node, ast.Name):
        return _name_builder(node.id, node.ctx)
    if not isinstance(node, ast.AST) or not node._fields:
        return lambda _: node
    kind, fields = type(node), [_builder(getattr(node, field)) for field in node._fields]
    return lambda parts: kind(*[field(parts) for field in fields])


def _name_builder(identifier: str, context: ast.expr_context) -> _Builder:
    def build(parts: dict[str, Any]) -> Any:
        if identifier not in parts:
            slot = _SLOTS.get(identifier)
            return ast.Name(identifier, context) if slot is None else ast.Constant(slot)
        part = parts[identifier]
        if isinstance(context, ast.Store):
            return _stored(part)
        return part if isinstance(part, ast.AST | list) else ast.Constant(part)

    return build


def _list_builder(nodes: list[Any]) -> _Builder:
    """A name that stands for a list is spliced in, as arguments or as statements."""
    bare = [isinstance(n, ast.Expr) and isinstance(n.value, ast.Name) for n in nodes]
    builders = [_builder(n.value if flag else n) for n, flag in zip(nodes, bare, strict=True)]
    is_block = any(bare)

    def build(parts: dict[str, Any]) -> list[Any]:
        built: list[Any] = []
        for builder in builders:
            item = builder(parts)
            built += item if type(item) is list else [item]
        return built or ([ast.Pass()] if is_block else [])

    return build
