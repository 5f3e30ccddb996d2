"""One value worked out for many hexes at once, with each test that ignores the hex made once."""

import ast

from melthoen.core.language import emit
from melthoen.core.language.context import Context

_LOOP = """
if not signs:
    return bases
found = {}
for hex, base in bases.items():
    inside
    found[hex] = v
return bases if found == bases else found
"""


def for_many_hexes(
    context: Context, hex: str, sets: list[ast.stmt], changes: list[ast.stmt]
) -> list[ast.stmt]:
    """Lines that map each hex of `bases` to its value, and give `bases` itself if none differs."""
    hoisted: list[ast.stmt] = []
    signs: list[ast.expr] = []
    """One of these is true if any line can change anything."""
    answers: dict[str, ast.expr] = {}

    def answer_to(test: ast.expr, line: int) -> ast.expr:
        """Only the fast mode is hoisted, where asking twice leaves no more trace than once."""
        key = ast.dump(test)
        if key not in answers:
            answers[key] = emit.name(context.fresh())
            hoisted.extend(emit.statements("answer = test", answer=answers[key], test=test))
            hoisted[-1].lineno = line
        return answers[key]

    def lifted(line: ast.stmt) -> ast.stmt:
        tests = emit.conjuncts(line.test) if isinstance(line, ast.If) else []
        count = next((at for at, test in enumerate(tests) if _mentions(test, hex, "v")), len(tests))
        if not (count and isinstance(line, ast.If)):
            signs.append(ast.Constant(True))
            return line
        answer = answer_to(emit.all_of(tests[:count]), line.lineno)
        made = ast.If(emit.all_of([answer, *tests[count:]]), line.body, [])
        signs.append(emit.all_of([answer, *([] if tests[count:] else _bites(line.body, hex))]))
        made.lineno = signs[-1].lineno = line.lineno
        return made

    chosen = [lifted(line) for line in sets]
    inside = emit.statements("while True:\n chosen\n v = base\n break", chosen=chosen)
    inside += [lifted(line) for line in changes]
    any_sign = ast.BoolOp(ast.Or(), [ast.Constant(False), ast.Constant(False), *signs])
    return hoisted + emit.statements(_LOOP, signs=any_sign, hex=emit.name(hex), inside=inside)


def _bites(lines: list[ast.stmt], hex: str) -> list[ast.expr]:
    """For an upper bound that ignores the hex, the test that some base is above it."""
    match lines:
        case [ast.Assign(value=bound), ast.If(test=ast.Compare(left=ast.Name("bound")))]:
            if not _mentions(bound, hex):
                return [emit.expression("bases and bound < max(bases.values())", bound=bound)]
    return []


def _mentions(tree: ast.expr, *names: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(tree))
