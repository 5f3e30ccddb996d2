"""Marking the small functions that a busy rule may take a copy of, to save calling them."""

from collections.abc import Callable
from types import CodeType
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

MARKED: set[CodeType] = set()


def inlinable(function: Function) -> Function:
    """The copy is made from the source, with each outside name fixed at what it then means.

    So neither such a name, nor an attribute that holds a function, may be bound again in play.
    """
    MARKED.add(function.__code__)
    return function
