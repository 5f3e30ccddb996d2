"""All that running a routine can change, with what it calls and what follows `on change`."""

from collections.abc import Iterator

from melthoen.core.language.context import Context
from melthoen.core.language.symbols import Change, Routine

_Whose = int | str | None


def changes_by(context: Context, root: Routine) -> set[Change]:
    """A parameter in them is one of the root's."""
    found: set[Change] = set()
    seen: dict[Routine, tuple[_Whose, ...]] = {}
    waiting: list[tuple[Routine, tuple[_Whose, ...]]] = [(root, tuple(range(len(root.parameters))))]
    while waiting:
        routine, given = waiting.pop()
        if routine in seen:
            pairs = zip(seen[routine], given, strict=False)
            given = tuple(old if old == new else None for old, new in pairs)
            if given == seen[routine]:
                continue
        seen[routine] = given
        for change in routine.changes:
            whose = _among(given, change.whose)
            found.add(change._replace(whose=whose))
            if reaction := context.reactions.get(change.slot):
                waiting.append((reaction, (whose,)))
        for callee, origins in _calls(routine):
            waiting.append((callee, tuple(_among(given, origin) for origin in origins)))
    return found


def reads_by(root: Routine) -> set[int]:
    """The slots that it can read."""
    routines = [root]
    for routine in routines:
        routines += {callee for callee, _ in routine.calls}.difference(routines)
    return {what for routine in routines for what, _ in routine.reads if isinstance(what, int)}


def _among(given: tuple[_Whose, ...], whose: _Whose) -> _Whose:
    if isinstance(whose, int):
        return given[whose] if whose < len(given) else None
    return whose


def _calls(routine: Routine) -> Iterator[tuple[Routine, tuple[_Whose, ...]]]:
    """A rule that runs on, before or after something is given what that was given."""
    for callee, origins in routine.calls:
        if callee.acts:
            is_handler = callee.declaration and callee.declaration.kind == "rule"
            yield callee, tuple(range(len(origins))) if is_handler else origins
