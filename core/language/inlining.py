"""Compiling a much-used function again, with the text of what it calls in place of the calls.

A move runs dozens of values and handlers of a line or two, and calling one costs as much as
running it. The result does the same things in the same order, and spends the same steps.
"""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable, Mapping
from functools import cache
from types import CodeType
from typing import Any

from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.substitution import bound_in, mentions, rebuilt
from melthoen.core.runtime.inlined import INLINED
from melthoen.core.runtime.slots import READ, SEEN

Lines = list[ast.stmt]
_DEEPEST = 7
_MOST_CALLS = 120
_OPERANDS = (ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Attribute, ast.Tuple, ast.List)


class Inliner:
    """For one function. An expression is *lowered* to some lines, and what then gives its value."""

    def __init__(
        self, context: Context, often_used: Callable[[Any], ast.FunctionDef | None], *, acts: bool
    ) -> None:
        """`often_used` gives the definition of a generated function, if it is worth inlining.

        What `acts` is never cached, so it need not note whose pieces it looks at.
        """
        self._context, self._often_used, self._acts = context, often_used, acts
        self._depth = self._calls = self._names = 0

    def function(self, definition: ast.FunctionDef) -> ast.FunctionDef:
        made = _placed(definition, definition.lineno, lambda line: line, {})
        made.body = self._block(made.body)
        return made  # type: ignore[no-any-return]

    def _fresh(self, name: str = "t") -> str:
        self._names += 1
        return f"{name}_{self._names}"

    def _block(self, lines: Lines) -> Lines:
        out: Lines = []
        for line in lines:
            start = len(out)
            self._statement(line, out)
            for made in out[start:]:
                made.__dict__.setdefault("lineno", line.lineno)
        return out or [ast.Pass()]

    def _statement(self, line: ast.stmt, out: Lines) -> None:
        if self._acts and _notes_a_look(line):
            return
        match line:
            case ast.If(ast.Constant(value), yes, no):
                out += self._block(yes if value else no)
                return
            case ast.If() | ast.For() | ast.While():
                if isinstance(line, ast.If):
                    line.test = self._lowered(_as_test(line.test), out)
                elif isinstance(line, ast.For):
                    line.iter = self._lowered(line.iter, out)
                line.body = self._block(line.body)
                line.orelse = line.orelse and self._block(line.orelse)
            case ast.Expr(value):
                line.value = self._lowered(value, out, is_wanted=False)
                if _is_plain(line.value):
                    return
            case ast.Assign(value=value) | ast.Return(ast.expr() as value):
                line.value = self._lowered(value, out)
            case ast.AugAssign(ast.Name(name), operator, value):
                line.value = self._lowered(value, out)
                match out[-1:], operator:  # which saves copying an area
                    case [ast.Assign([ast.Name(its)], ast.Constant(0))], ast.BitOr() if its == name:
                        if not mentions(line.value, name):
                            out.pop()
                            line = ast.Assign([line.target], line.value, lineno=line.lineno)
        out.append(line)

    def _lowered(self, tree: ast.expr, out: Lines, *, is_wanted: bool = True) -> ast.expr:
        start = len(out)
        made = self._lower(tree, out, is_wanted)
        if line := getattr(tree, "lineno", None):
            for each in (made, *out[start:]):
                each.__dict__.setdefault("lineno", line)
        return made

    def _lower(self, tree: Any, out: Lines, is_wanted: bool) -> ast.expr:
        match tree:
            case ast.Call(ast.Name("any" | "all" as which), [ast.GeneratorExp(test, [loop])]):
                test = test if which == "any" else ast.UnaryOp(ast.Not(), test)
                template = "if test:\n found = not start\n break"
                return self._loop(loop, which == "all", template, test, out)
            case ast.ListComp(item, [loop]):
                return self._loop(loop, ast.List([], ast.Load()), "found.append(test)", item, out)
            case ast.Call(function, arguments, []) if not _has_star(arguments):
                callee, own = self._callee(function)
                if not (callee or isinstance(function, ast.Name)):
                    return self._method_call(tree, out)
                tree.args = self._in_turn(arguments, out)
                made = self._inlined(callee, own, tree, out, is_wanted) if callee else None
                return made or tree
            case ast.BoolOp(operator, [first, *rest]):
                return self._either(operator, first, rest, out)
            case ast.IfExp(ast.Constant(value), yes, no):
                return self._lowered(yes if value else no, out)
            case ast.IfExp():
                return self._chosen(tree, out)
            case ast.Compare(left, [_], [right]):
                tree.left, *tree.comparators = self._in_turn([left, right], out)
            case _ if isinstance(tree, _OPERANDS):
                parts = [part for part in ast.iter_child_nodes(tree) if isinstance(part, ast.expr)]
                if not any(isinstance(part, ast.Starred | ast.Slice) for part in parts):
                    lowered = iter(self._in_turn(parts, out))
                    return rebuilt(tree, lambda _: next(lowered))
        return tree  # type: ignore[no-any-return]

    def _method_call(self, call: ast.Call, out: Lines) -> ast.expr:
        if isinstance(call.func, ast.Attribute):
            call.func.value, *call.args = self._in_turn([call.func.value, *call.args], out)
        else:
            call.func, *call.args = self._in_turn([call.func, *call.args], out)
        return call

    def _in_turn(self, trees: list[ast.expr], out: Lines) -> list[ast.expr]:
        """Where one needs lines of its own, those before it are worked out first."""
        found: list[ast.expr] = []
        for tree in trees:
            own: Lines = []
            made = self._lowered(tree, own)
            if own:
                found = [self._held(each, out) for each in found]
                out += own
            found.append(made)
        return found

    def _held(self, value: ast.expr, out: Lines) -> ast.expr:
        if _is_plain(value):
            return value
        name = emit.name(self._fresh())
        out += emit.statements("name = value", name=name, value=value)
        return name

    def _either(
        self, operator: ast.boolop, first: ast.expr, rest: list[ast.expr], out: Lines
    ) -> ast.expr:
        first, own = self._lowered(first, out), Lines()
        later = self._lowered(ast.BoolOp(operator, rest) if rest[1:] else rest[0], own)
        if not own:
            return ast.BoolOp(operator, [first, later])
        template = f"v = a\nif {'not ' * isinstance(operator, ast.Or)}v:\n own\n v = b"
        name = emit.name(self._fresh())
        out += emit.statements(template, v=name, a=first, b=later, own=own)
        return name

    def _chosen(self, tree: ast.IfExp, out: Lines) -> ast.expr:
        test, if_so, if_not = self._lowered(tree.test, out), Lines(), Lines()
        yes, no = self._lowered(tree.body, if_so), self._lowered(tree.orelse, if_not)
        if not (if_so or if_not):
            return ast.IfExp(test, yes, no)
        template, name = "if t:\n x\n v = a\nelse:\n y\n v = b", emit.name(self._fresh())
        out += emit.statements(template, t=test, x=if_so, a=yes, y=if_not, b=no, v=name)
        return name

    def _loop(self, loop: Any, start: Any, template: str, test: ast.expr, out: Lines) -> ast.expr:
        """A comprehension is a call too."""
        names = {name: emit.name(self._fresh(name)) for name in bound_in(loop.target)}
        found, line = emit.name(self._fresh()), loop.iter.lineno
        inside = emit.statements(template, test=test, found=found, start=start)
        if loop.ifs:
            inside = [ast.If(emit.all_of(loop.ifs), inside, [])]
        made = _placed(ast.For(loop.target, ast.Constant(0), inside, []), line, lambda n: n, names)
        made.iter = loop.iter
        out += emit.statements("found = start", found=found, start=start) + self._block([made])
        return found

    def _callee(self, function: ast.expr) -> tuple[Any, list[ast.expr]]:
        """The function that is called if it is to be inlined, and its `self` if it has one."""
        found, own = self._known(function), []
        if inspect.ismethod(found):
            own, found = [self._context.constant(found.__self__)], found.__func__
        is_marked = getattr(found, "__code__", None) in INLINED and _source(found.__code__)
        has_room = self._depth < _DEEPEST and self._calls < _MOST_CALLS
        return found if has_room and (is_marked or self._often_used(found)) else None, own

    def _known(self, tree: ast.expr) -> Any:
        if isinstance(tree, ast.Attribute):
            return getattr(self._known(tree.value), tree.attr, None)
        return self._context.namespace.get(tree.id) if isinstance(tree, ast.Name) else None

    def _inlined(
        self, callee: Any, own: list[ast.expr], call: ast.Call, out: Lines, is_wanted: bool
    ) -> ast.expr | None:
        context, generated = self._context, self._often_used(callee)
        definition = generated or _source(callee.__code__)
        assert definition
        if any(map(_returns, filter(_is_loop, ast.walk(definition)))):
            return None
        self._calls += 1
        parameters = [parameter.arg for parameter in definition.args.args]
        given = [*own, *call.args]
        missing = len(parameters) - len(given)
        given += map(context.constant, callee.__defaults__[-missing:] if missing else ())
        assigned = set().union(*map(bound_in, definition.body))
        names: dict[str, ast.expr] = {} if generated else self._outer_names(callee, definition)
        names |= {name: emit.name(self._fresh(name)) for name in sorted(assigned)}
        for name, value in zip(parameters, given, strict=True):
            if name in assigned:
                out += emit.statements("name = value", name=names[name], value=value)
            else:
                names[name] = self._held(value, out)
        number = cache(lambda line: context.lines.called_from(line, call.lineno))
        renumber = number if generated else lambda _: call.lineno
        *lines, last = (
            _placed(line, definition.lineno, renumber, names) for line in definition.body
        )
        self._depth += 1
        if isinstance(last, ast.Return) and not any(map(_returns, lines)):
            out += self._block(lines)
            result = self._lowered(last.value or ast.Constant(None), out, is_wanted=is_wanted)
        else:
            result = emit.name(self._fresh()) if is_wanted else ast.Constant(None)
            lines = _leaving([*lines, last, ast.Return(None, lineno=last.lineno)], result)
            out += emit.statements("while True: lines", lines=self._block(lines))
        self._depth -= 1
        return result

    def _outer_names(self, helper: Any, definition: ast.FunctionDef) -> dict[str, ast.expr]:
        cells = zip(helper.__code__.co_freevars, helper.__closure__ or (), strict=True)
        known = vars(builtins) | helper.__globals__ | {n: cell.cell_contents for n, cell in cells}
        used = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
        used -= bound_in(definition)
        return {name: self._context.constant(known[name]) for name in used & known.keys()}


@cache
def _source(code: CodeType) -> ast.FunctionDef | None:
    """Without its description and its annotations. None where only bytecode is installed."""
    try:
        (written,) = ast.parse(textwrap.dedent(inspect.getsource(code))).body
    except OSError:
        return None

    def plain(node: Any) -> Any:
        if isinstance(node, ast.AnnAssign):
            node = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return rebuilt(node, plain)

    assert isinstance(written, ast.FunctionDef)
    made = emit.function(written.name, [], list(map(plain, written.body)))
    assert isinstance(made, ast.FunctionDef)
    made.args.args, made.lineno = [ast.arg(each.arg) for each in written.args.args], 1
    return made


def _placed(
    tree: Any, line: int, renumber: Callable[[int], int], names: Mapping[str, ast.expr]
) -> Any:
    """A copy with other names, in which each node has a line: its own, or that of one above it."""
    line = tree.__dict__.get("lineno", line)
    if type(tree) is ast.Name and tree.id in names:
        made: Any = rebuilt(names[tree.id], lambda node: node)
        if type(made) is ast.Name:
            made.ctx = tree.ctx
    elif type(tree) is ast.arg and tree.arg in names:
        made = ast.arg(names[tree.arg].id)  # type: ignore[attr-defined]
    else:
        made = rebuilt(tree, lambda node: _placed(node, line, renumber, names))
    made.lineno = renumber(line)
    return made


def _leaving(lines: Lines, result: ast.expr) -> Lines:
    """With each `return` as a `break` that leaves its value in a name, if that is wanted."""
    made: Lines = []
    for line in lines:
        if isinstance(line, ast.Return):
            value = line.value or ast.Constant(None)
            last: Lines = [ast.Expr(value), ast.Break()]
            if isinstance(result, ast.Name):
                last[:1] = emit.statements("result = value", result=result, value=value)
            return made + [_placed(each, line.lineno, lambda n: n, {}) for each in last]
        if isinstance(line, ast.If):
            line.body, line.orelse = _leaving(line.body, result), _leaving(line.orelse, result)
        made.append(line)
    return made


def _as_test(tree: ast.expr) -> ast.expr:
    """Where only its truth matters, `area >> hex & 1` need not be compared with 1."""
    match tree:
        case ast.Compare(
            ast.BinOp(_, ast.BitAnd(), ast.Constant(1)), [ast.Eq()], [ast.Constant(1)]
        ):
            tree.left.lineno = tree.lineno
            return tree.left
        case ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return rebuilt(tree, _as_test)
    return tree


def _is_loop(tree: ast.AST) -> bool:
    return isinstance(tree, ast.For | ast.While)


def _returns(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) for node in ast.walk(tree))


def _is_plain(value: ast.expr) -> bool:
    return isinstance(value, ast.Name | ast.Constant)


def _has_star(trees: list[ast.expr]) -> bool:
    return any(isinstance(tree, ast.Starred) for tree in trees)


def _notes_a_look(line: ast.stmt) -> bool:
    match line:
        case ast.AugAssign(ast.Subscript(ast.Name("S"), ast.Constant(slot))):
            return slot == READ
        case ast.Expr(ast.Call(ast.Attribute(ast.Subscript(ast.Name("S"), ast.Constant(slot))))):
            return slot == SEEN
    return False
