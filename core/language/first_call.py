"""Turning a generated function into bytecode when it is first called, and again if it is much used.

The first is nearly half the work of loading a game, and a rule test or a `check` calls few of them.
A function's code is swapped in place, so all who hold it get the new one.
"""

import ast
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import repeat
from operator import length_hint
from types import FunctionType
from typing import Any

from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.language.lines import FILE
from melthoen.core.language.substitution import rebuilt

Finish = Callable[[FunctionType, ast.FunctionDef], FunctionType]
MUCH_USED = 3_000
"""The calls after which what a function calls is inlined. About as many more repay the work."""
UNFIT: tuple[type[Exception], ...] = (Exception,)
"""A function that cannot be inlined, as when its loops would lie too deep, stays as it is."""

_COUNT = "for _ in calls: break\nelse: again()"


def _waiting(*arguments: Any, finish: Any) -> Any:
    return finish()(*arguments)


def define(
    definition: ast.FunctionDef, namespace: dict[str, Any], finish: Finish | None = None
) -> None:
    function = FunctionType(_waiting.__code__, namespace, definition.name)
    function.__kwdefaults__ = {"finish": partial(finish or _compile, function, definition)}
    namespace[definition.name] = function


class CallCounter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._counted: dict[Any, tuple[ast.FunctionDef, repeat[None]]] = {}
        """For each function that has been called: its text, and the calls that it has to go."""

    def finish(self, function: FunctionType, definition: ast.FunctionDef) -> FunctionType:
        """Compile a function so that it counts its calls."""
        calls, constant = repeat(None, MUCH_USED), self._context.constant
        self._counted[function] = definition, calls
        again = constant(partial(self._again, function))
        counting = rebuilt(definition, lambda node: node)
        counting.body[:0] = emit.statements(_COUNT, calls=constant(calls), again=again)
        return _compile(function, counting)

    def _again(self, function: FunctionType) -> None:
        from melthoen.core.language.inlining import Inliner

        definition, routines = self._counted[function][0], self._context.routines
        acts = any(each.acts for each in routines if each.identifier == definition.name)
        if not (acts and self._context.keeps_names):
            inliner = Inliner(self._context, self._often_used, acts=acts)
            with suppress(*UNFIT):
                _compile(function, inliner.function(definition))
                return
        _compile(function, definition)

    def _often_used(self, function: Any) -> ast.FunctionDef | None:
        found = self._counted.get(function) if type(function) is FunctionType else None
        return found[0] if found and length_hint(found[1]) <= MUCH_USED * 0.9 else None


def _compile(function: FunctionType, definition: ast.FunctionDef) -> FunctionType:
    emit.locate(definition)
    made: dict[str, FunctionType] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        exec(compile(ast.Module([definition], []), FILE, "exec"), function.__globals__, made)
    function.__code__, function.__kwdefaults__ = made[definition.name].__code__, None
    return function
