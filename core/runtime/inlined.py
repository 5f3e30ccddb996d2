"""Marking the helpers whose text `language/inlining.py` may put in the place of a call."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

INLINED: set[Any] = set()
"""The code of each."""


def inlined(function: Function) -> Function:
    """It takes no keywords and has no `try`. The names that it uses from outside, and the
    attributes of `self` that it calls, must not be given other values once play has begun.
    """
    INLINED.add(function.__code__)
    return function
