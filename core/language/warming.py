"""Finding the rules that run most, and compiling those again with their calls inlined.

Inlining every rule would cost a modder time at each load. So a function starts as a stand-in that
counts its calls, and takes on the flat code once it has been busy enough to repay the work.
"""

import ast
import warnings
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from melthoen.core.language import py
from melthoen.core.language.context import Context
from melthoen.core.language.inlining import Inliner
from melthoen.core.language.originals import Original, helper_original, shape_of

FILE = "<rules>"

BUSY = 4_000
"""The calls after which a function is compiled again. One that loops needs a fifth as many."""


def run_definitions(definitions: list[ast.stmt], namespace: dict[str, Any]) -> dict[str, Any]:
    """The functions that some definitions make, by name."""
    made: dict[str, Any] = {}
    for definition in definitions:
        py.locate(definition)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        exec(compile(ast.Module(definitions, []), FILE, "exec"), namespace, made)
    return made


@dataclass(slots=True)
class _Counter:
    plain: FunctionType
    definition: ast.FunctionDef
    warmer: "Warmer"
    function: FunctionType
    """The stand-in. It stays the same object, so all who hold it get the new code."""
    due: int
    calls: int = 0
    original: Original | None = None


def _stand_in(*arguments: Any, counter: _Counter) -> Any:
    counter.calls += 1
    if counter.calls == counter.due:
        counter.warmer.recompile(counter)
    return counter.plain(*arguments)


class Warmer:
    def __init__(self, context: Context) -> None:
        self.context, self._busy = context, BUSY
        self._counters: dict[FunctionType, _Counter] = {}

    def watched(self, plain: FunctionType, definition: ast.FunctionDef, *, loops: bool) -> Any:
        function = FunctionType(_stand_in.__code__, self.context.namespace)
        due = max(1, self._busy // 5 if loops else self._busy)
        counter = _Counter(plain, definition, self, function, due)
        function.__kwdefaults__, self._counters[function] = {"counter": counter}, counter
        return function

    def recompile(self, counter: _Counter) -> None:
        context, definition = self.context, counter.definition
        code: CodeType = counter.plain.__code__
        inliner = Inliner(context, self._original_of, acts=definition.name in context.acting)
        try:
            flat = inliner.flattened(definition)
            code = run_definitions([flat], context.namespace)[definition.name].__code__
        except (RecursionError, SyntaxError):
            pass  # nested deeper than Python allows: the plain code will do
        counter.function.__code__ = code

    def _original_of(self, function: Any) -> Original | None:
        """A rule that has seldom run is not worth a copy."""
        if not isinstance(function, FunctionType):
            return None
        counter = self._counters.get(function)
        if counter is None:
            return helper_original(function)
        if counter.original is None and counter.calls >= self._busy // 10:
            counter.original = Original(shape_of(counter.definition))
        return counter.original
