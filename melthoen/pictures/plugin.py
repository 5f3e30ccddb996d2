"""The built-in plugin that warns of a `look` which cannot be drawn."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from melthoen.core.hooks import hookimpl

if TYPE_CHECKING:
    from melthoen.core.diagnostics.errors import Problem
    from melthoen.core.packs.content import Content


@hookimpl
def melthoen_check(content: "Content") -> "Iterable[Problem]":
    if all(pack.shipped for pack in content.packs):
        return ()  # the tests hold these to the same check, and start-up stays quick
    from melthoen.pictures.checks import look_problems

    return list(look_problems(content))
