"""The built-in plugin that warns of a `look` which cannot be drawn."""

from collections.abc import Iterable

from melthoen.core.api import Content, Problem, hookimpl


@hookimpl
def melthoen_check(content: Content) -> Iterable[Problem]:
    if all(pack.shipped for pack in content.packs):
        return ()  # the tests hold these to the same check, and start-up stays quick
    from melthoen.pictures.checks import look_problems

    return list(look_problems(content))
