"""Writing a compiled rule again as one flat function, with copies of the functions that it calls.

Calls, comprehensions and `otherwise` become statements, in the order in which Python would have
run them. So the result, the steps that are spent and any failure stay as they were.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MethodType
from typing import Any

from melthoen.core.board.grid import area_of_near
from melthoen.core.language import py, shortcuts
from melthoen.core.language.context import Context
from melthoen.core.language.originals import Original

Lines = list[ast.stmt]

_LARGEST_COPY = 700
_ALL_COPIES = 3_000
"""In nodes of syntax, for one function."""

_GATHERERS = {
    "tuple": ("[]", "found.append(x)", "tuple(found)"),
    "area_of": ("0", "found |= 1 << x", "found"),
    "union": ("0", "found |= x", "found"),
    "any": ("False", "if x:\n found = True\n break", "found"),
    "all": ("True", "if not x:\n found = False\n break", "found"),
}
"""For each function that is given a comprehension: its start, its step, and its result."""


@dataclass(frozen=True)
class _Scope:
    names: Mapping[str, ast.expr]
    """What stands for each local name of the original."""
    outside: Mapping[str, Any] | None = None
    caller: int = 0
    """The line that the original was called from, if this is a copy."""
    result: ast.expr | None = None
    """Where a copy that leaves early puts what it gives."""


class Inliner:
    def __init__(
        self, context: Context, original_of: Callable[[Any], Original | None], *, acts: bool
    ) -> None:
        """What `acts` is never cached, so it need not note which pieces it looks at."""
        self.context, self.original_of, self.acts = context, original_of, acts
        self.room = _ALL_COPIES
        self._lines: dict[tuple[int, int], int] = {}

    def flattened(self, definition: ast.FunctionDef) -> ast.stmt:
        parameters = [parameter.arg for parameter in definition.args.args[1:]]
        made = py.function(definition.name, parameters, self._block(definition.body, _Scope({})))
        made.lineno = definition.lineno
        return made

    def _line(self, node: Any, scope: _Scope) -> int:
        """A copied line gets a number of its own, which also leads to the line that called it."""
        if scope.outside is not None or not scope.caller:
            return scope.caller or node.lineno
        key = node.lineno, scope.caller
        if key not in self._lines:
            self._lines[key] = self.context.copy_line(*key)
        return self._lines[key]

    def _fresh(self) -> ast.expr:
        return py.name(self.context.fresh())

    def _block(self, lines: Sequence[ast.stmt], scope: _Scope) -> Lines:
        out: Lines = []
        for node in lines:
            if not (self.acts and scope.outside is not None and shortcuts.is_note(node)):
                start = len(out)
                self._statement(node, scope, out)
                _place(out[start:], self._line(node, scope))
            if out and isinstance(out[-1], ast.Break | ast.Continue | ast.Return):
                break
        return out

    def _statement(self, node: ast.stmt, scope: _Scope, out: Lines) -> None:
        match node:
            case ast.Assign():
                value, *targets = self._several([node.value, *node.targets], scope, out)
                out.append(ast.Assign(targets, value))
            case ast.AnnAssign(value=ast.expr() as given):
                value, *targets = self._several([given, node.target], scope, out)
                out.append(ast.Assign(targets, value))
            case ast.AugAssign(target=ast.Name()):
                value, name = self._expr(node.value, scope, out), self._renamed(node.target, scope)
                if isinstance(node.op, ast.BitOr) and scope.outside is None:
                    out += py.statements(
                        shortcuts.UNITE, v=py.name(name.id), x=self._kept(value, out)
                    )
                else:
                    out.append(ast.AugAssign(name, node.op, value))
            case ast.Expr():
                if not _is_atom(value := self._expr(node.value, scope, out)):
                    out.append(ast.Expr(value))
            case ast.Return():
                value = self._expr(node.value, scope, out) if node.value else ast.Constant(None)
                leave = "result = x\nbreak" if scope.result else "return x"
                out += py.statements(leave, result=scope.result, x=value)
            case ast.If():
                self._branch(node, _conjuncts(node), scope, out)
            case ast.For(orelse=[]):
                items = self._expr(node.iter, scope, out)
                inside = self._block(node.body, scope) or [ast.Pass()]
                out.append(ast.For(self._renamed(node.target, scope), items, inside, []))
            case ast.While(orelse=[]):
                inside = self._block(node.body, scope) or [ast.Pass()]
                out.append(ast.While(self._renamed(node.test, scope), inside, []))
            case _:
                out.append(self._renamed(node, scope))

    def _branch(self, node: ast.If, tests: list[ast.expr], scope: _Scope, out: Lines) -> None:
        """With no `else`, each part of an `and` is an `if` of its own."""
        test = shortcuts.plainer(self._expr(tests[0], scope, out))
        if isinstance(test, ast.Constant) and not test.value:
            out += self._block(node.orelse, scope)
            return
        inside: Lines = []
        if tests[1:]:
            self._branch(node, tests[1:], scope, inside)
        else:
            inside = self._block(node.body, scope)
        if isinstance(test, ast.Constant):
            out += inside
        else:
            out.append(ast.If(test, inside or [ast.Pass()], self._block(node.orelse, scope)))

    def _expr(self, node: ast.expr, scope: _Scope, out: Lines) -> ast.expr:
        """An expression that is right once the lines that this adds to `out` have run."""
        made: ast.expr
        start = len(out)
        match node:
            case ast.Name() | ast.Constant():
                return self._renamed(node, scope)  # type: ignore[no-any-return]
            case ast.Attribute():
                made = ast.Attribute(self._expr(node.value, scope, out), node.attr, node.ctx)
            case ast.Subscript():
                of, key = self._several([node.value, node.slice], scope, out)
                made = ast.Subscript(of, key, node.ctx)
            case ast.BinOp():
                left, right = self._several([node.left, node.right], scope, out)
                made = ast.BinOp(left, node.op, right)
            case ast.Compare(comparators=[other]):
                left, right = self._several([node.left, other], scope, out)
                made = ast.Compare(left, node.ops, [right])
            case ast.UnaryOp():
                made = ast.UnaryOp(node.op, self._expr(node.operand, scope, out))
            case ast.Tuple() if not _has_star(node.elts):
                made = ast.Tuple(self._several(node.elts, scope, out), node.ctx)
            case ast.BoolOp():
                made = self._either(node.op, node.values, scope, out)
            case ast.IfExp():
                made = self._choice(node, scope, out)
            case ast.Call(keywords=[]) if not _has_star(node.args):
                made = self._call(node, scope, out)
            case _:
                made = self._renamed(node, scope)
        _place([made, *out[start:]], self._line(node, scope))
        return made

    def _several(self, nodes: Sequence[ast.expr], scope: _Scope, out: Lines) -> list[ast.expr]:
        """If a later one needs lines of its own, the earlier ones are worked out before those."""
        made: list[ast.expr] = []
        for node in nodes:
            before: Lines = []
            found = self._expr(node, scope, before)
            if before:
                made = [each if _is_atom(each) else self._kept(each, out) for each in made]
                out += before
            made.append(found)
        return made

    def _kept(self, value: ast.expr, out: Lines) -> ast.expr:
        name = self._fresh()
        out += py.statements("name = value", name=name, value=value)
        return name

    def _either(self, op: ast.boolop, nodes: list[ast.expr], scope: _Scope, out: Lines) -> ast.expr:
        first = self._expr(nodes[0], scope, out)
        if not nodes[1:]:
            return first
        later: Lines = []
        rest = self._either(op, nodes[1:], scope, later)
        if not later:
            return ast.BoolOp(op, [first, rest])
        found = self._kept(first, out)
        test = found if isinstance(op, ast.And) else ast.UnaryOp(ast.Not(), found)
        out.append(ast.If(test, later + py.statements("found = x", found=found, x=rest), []))
        return found

    def _choice(self, node: ast.IfExp, scope: _Scope, out: Lines) -> ast.expr:
        test = self._expr(node.test, scope, out)
        if isinstance(test, ast.Constant):
            return self._expr(node.body if test.value else node.orelse, scope, out)
        yes: Lines = []
        no: Lines = []
        a, b = self._expr(node.body, scope, yes), self._expr(node.orelse, scope, no)
        if not (yes or no):
            return ast.IfExp(test, a, b)
        found = self._fresh()
        template = "if test:\n yes\n found = a\nelse:\n no\n found = b"
        out += py.statements(template, test=test, yes=yes, no=no, found=found, a=a, b=b)
        return found

    def _call(self, node: ast.Call, scope: _Scope, out: Lines) -> ast.expr:
        line = self._line(node, scope)
        if scope.outside is None and (made := self._special(node, scope, out)):
            return made
        function, *given = self._several([node.func, *node.args], scope, out)
        callee = self._meaning(function)
        owner = [callee.__self__] if isinstance(callee, MethodType) else []
        original = self.original_of(callee.__func__ if owner else callee)
        if original is None or not original.shape.is_movable:
            return ast.Call(function, given, [])
        shape = original.shape
        if len(shape.parameters) != len(owner + given) or shape.size > min(
            self.room, _LARGEST_COPY
        ):
            return ast.Call(function, given, [])
        self.room -= shape.size
        names = {name: self._fresh() for name in shape.bound}
        values = [*map(self.context.constant, owner), *given]
        for name, value in zip(shape.parameters, values, strict=True):
            names[name] = value if _is_atom(value) and name not in names else self._kept(value, out)
        return self._copy(original, _Scope(names, original.outside, line), out)

    def _copy(self, original: Original, scope: _Scope, out: Lines) -> ast.expr:
        *lines, last = body = original.shape.body
        if original.shape.leaves_early:
            result = self._fresh()
            inside = self._block(body, replace(scope, result=result))
            template = "while True:\n inside\n result = None\n break"
            out += py.statements(template, inside=inside, result=result)
            return result
        if isinstance(last, ast.Return) and last.value:
            out += self._block(lines, scope)
            return self._expr(last.value, scope, out)
        out += self._block(lines if isinstance(last, ast.Return) else body, scope)
        return ast.Constant(None)

    def _meaning(self, node: ast.expr) -> Any:
        """What an expression stands for, if that is known before the rule runs."""
        if isinstance(node, ast.Attribute) and (owner := self._meaning(node.value)) is not None:
            return getattr(owner, node.attr, None)
        return self.context.namespace.get(node.id) if isinstance(node, ast.Name) else None

    def _special(self, node: ast.Call, scope: _Scope, out: Lines) -> ast.expr | None:
        """The calls that would otherwise make a function each time that they run."""
        match node:
            case ast.Call(ast.Name("otherwise"), [value, ast.Lambda(body=fallback)]):
                found, later = self._kept(self._expr(value, scope, out), out), Lines()
                other = self._expr(fallback, replace(scope, caller=self._line(node, scope)), later)
                template = "if found is None:\n later\n found = x"
                out += py.statements(template, found=found, later=later, x=other)
                return found
            case ast.Call(ast.Name("any" | "all" as name), [ast.GeneratorExp() as loop]):
                return self._gathered(name, loop, scope, out)
            case ast.Call(ast.Name("tuple" as name), [ast.ListComp() as loop]) | ast.Call(
                ast.Name("area_of" | "union" as name),
                [ast.Call(ast.Name("tuple"), [ast.ListComp() as loop])],
            ) if self._meaning(node.func) is not area_of_near:
                return self._gathered(name, loop, scope, out)
        return None

    def _gathered(
        self, name: str, loop: ast.ListComp | ast.GeneratorExp, scope: _Scope, out: Lines
    ) -> ast.expr:
        (clause,), (start, step, result) = loop.generators, _GATHERERS[name]
        assert isinstance(clause.target, ast.Name)
        items, item = self._expr(clause.iter, scope, out), self._fresh()
        if centre := shortcuts.centre_of(clause):
            centre = self._renamed(centre, scope)
            items = py.expression("beside(S, items, neighbours_of[x])", items=items, x=centre)
        items, found = self._kept(items, out), self._kept(py.expression(start), out)
        inner = _Scope({**scope.names, clause.target.id: item}, None, self._line(loop, scope))
        inside: Lines = []
        for test in [part for each in clause.ifs for part in py.conjuncts(each)]:
            passes = self._expr(test, inner, inside)
            inside += py.statements("if not x: continue", x=passes)
        element = self._expr(loop.elt, inner, inside)
        inside += py.statements(step, found=found, x=element)
        out += py.statements("for item in items: inside", item=item, items=items, inside=inside)
        return py.expression(result, found=found)

    def _renamed(self, node: Any, scope: _Scope) -> Any:
        """A copy with nothing inlined."""
        if isinstance(node, ast.Name):
            found = scope.names.get(node.id)
            if found is None and scope.outside is not None:
                return self.context.constant(scope.outside[node.id])
            if isinstance(found, ast.Constant):
                return ast.Constant(found.value)
            return ast.Name(found.id if isinstance(found, ast.Name) else node.id, node.ctx)
        if isinstance(node, list):
            return [self._renamed(item, scope) for item in node]
        if isinstance(node, ast.arg):
            return ast.arg(self._renamed(py.name(node.arg), scope).id)
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        made = type(node)(*[self._renamed(getattr(node, f, None), scope) for f in node._fields])
        if isinstance(node, ast.expr | ast.stmt) and not isinstance(node, ast.Constant):
            _place([made], self._line(node, scope))
        return made


def _place(nodes: Sequence[ast.AST], line: int) -> None:
    for node in nodes:
        node.__dict__.setdefault("lineno", line)


def _is_atom(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Constant)


def _has_star(nodes: list[ast.expr]) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def _conjuncts(branch: ast.If) -> list[ast.expr]:
    return [branch.test] if branch.orelse else py.conjuncts(branch.test)
