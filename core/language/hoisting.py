"""One value worked out for many hexes at once, with each test that ignores the hex made once."""

import ast

from melthoen.core.language import py
from melthoen.core.language.context import Context


def for_many_hexes(context: Context, hex: str, lines: list[ast.stmt]) -> list[ast.stmt]:
    """`lines` turn `base` into `v`. The result maps each hex of `bases` to its `v`."""
    hoisted: list[ast.stmt] = []

    def lifted(line: ast.stmt) -> ast.stmt:
        if isinstance(line, ast.While):
            return ast.While(line.test, [lifted(inner) for inner in line.body], [])
        if not isinstance(line, ast.If):
            return line
        tests = _conjuncts(line.test)
        count = next((at for at, test in enumerate(tests) if _mentions(test, hex, "v")), len(tests))
        if not count:
            return line
        answer = py.name(context.fresh())
        (once,) = py.statements("answer = test", answer=answer, test=py.all_of(tests[:count]))
        made = ast.If(py.all_of([answer, *tests[count:]]), line.body, [])
        once.lineno = made.lineno = line.lineno
        hoisted.append(once)
        return made

    inside = [lifted(line) for line in lines]
    template = "found = {}\nfor hex, base in bases.items():\n inside\n found[hex] = v\nreturn found"
    return hoisted + py.statements(template, hex=py.name(hex), inside=inside)


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [part for value in test.values for part in _conjuncts(value)]
    return [test]


def _mentions(tree: ast.expr, *names: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(tree))
