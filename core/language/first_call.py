"""Turning a generated function into bytecode only when it is first called.

That is nearly half the work of loading a game, and a rule test or a `check` calls few of them.
"""

import ast
import warnings
from functools import partial
from types import FunctionType
from typing import Any

from melthoen.core.language import emit

FILE = "<rules>"
"""The file name of all compiled code."""


def _waiting(*arguments: Any, finish: Any) -> Any:
    return finish()(*arguments)


def define(definition: ast.FunctionDef, namespace: dict[str, Any]) -> None:
    """The function's code is later swapped in place, so all who hold it get the real one."""
    function = FunctionType(_waiting.__code__, namespace, definition.name)
    function.__kwdefaults__ = {"finish": partial(_finish, function, definition)}
    namespace[definition.name] = function


def _finish(function: FunctionType, definition: ast.FunctionDef) -> FunctionType:
    emit.locate(definition)
    made: dict[str, FunctionType] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        exec(compile(ast.Module([definition], []), FILE, "exec"), function.__globals__, made)
    function.__code__, function.__kwdefaults__ = made[definition.name].__code__, None
    return function
