"""The syntax trees that copies of functions are made from: a rule's own, or one of our helpers'."""

import ast
import builtins
import linecache
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from melthoen.core.inlinable import MARKED


@dataclass(frozen=True)
class Shape:
    """What must be known of a function before it is copied."""

    parameters: tuple[str, ...]
    body: list[ast.stmt]
    bound: frozenset[str]
    """The names that it gives a value to."""
    size: int
    leaves_early: bool
    """Whether it can return before its last line."""
    is_movable: bool
    """Whether its lines can stand in another function. A `return` in a loop cannot."""


@dataclass(frozen=True)
class Original:
    shape: Shape
    outside: Mapping[str, Any] | None = None
    """What a helper's other names mean. A rule's mean the same in every rule."""


def shape_of(definition: ast.FunctionDef) -> Shape:
    nodes = [node for line in definition.body for node in ast.walk(line)]
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    early = [n for n in nodes if isinstance(n, ast.Return) and n is not definition.body[-1]]
    loops = [node for node in nodes if isinstance(node, ast.For | ast.While)] if early else []
    stuck = any(isinstance(node, ast.Return) for loop in loops for node in ast.walk(loop))
    parameters = tuple(parameter.arg for parameter in definition.args.args)
    return Shape(parameters, definition.body, frozenset(bound), len(nodes), bool(early), not stuck)


def helper_original(function: FunctionType) -> Original | None:
    """None unless it is marked as inlinable, and its source is at hand."""
    shape = _helper_shape(function.__code__) if function.__code__ in MARKED else None
    if shape is None:
        return None
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    closure = {name: cell.cell_contents for name, cell in cells}
    return Original(shape, ChainMap(closure, function.__globals__, vars(builtins)))


@cache
def _helper_shape(code: CodeType) -> Shape | None:
    definition = _definitions(code.co_filename).get(code)
    return shape_of(definition) if definition else None


@cache
def _definitions(file: str) -> dict[CodeType, ast.FunctionDef]:
    """By what each compiles to, so a file that has changed since its import gives no wrong one."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
        module = compile(tree, file, "exec", dont_inherit=True)
    except SyntaxError:
        return {}
    marked = {n.decorator_list[0].lineno: n for n in _functions(tree.body) if n.decorator_list}
    return {c: marked[c.co_firstlineno] for c in _codes(module) if c.co_firstlineno in marked}


def _functions(lines: list[ast.stmt]) -> Iterator[ast.FunctionDef]:
    for line in lines:
        if isinstance(line, ast.FunctionDef):
            yield line
        if isinstance(line, ast.FunctionDef | ast.ClassDef):
            yield from _functions(line.body)


def _codes(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner
            yield from _codes(inner)
