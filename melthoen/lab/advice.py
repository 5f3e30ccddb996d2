"""Telling the rules that only advise bots from those that can fire in a game."""

from collections.abc import Iterable

from melthoen.core.api import Game
from melthoen.core.language.declarations import MODIFIERS, Declaration
from melthoen.core.language.symbols import Routine
from melthoen.core.packs.sources import ENGINE

_HINTS = "bots.rules"


def advice(game: Game) -> set[str]:
    """The rules that do nothing but modify values which only bots ask for."""
    context = game.program.context
    values = context.named["value"]
    for_bots: set[Routine] = set()
    for_engine: set[Routine] = set()
    for name, routine in values.items():
        first = _original(game.rules["value"][name])
        if first.pack.id == ENGINE:
            (for_bots if first.span.source.name.endswith(_HINTS) else for_engine).add(routine)
        elif name.startswith("promise_"):
            for_bots.add(routine)
    in_play = [
        routine
        for routine in context.routines
        if routine.acts or (routine.declaration and routine.declaration.kind == "action")
    ]
    unplayed = _reached(for_bots) - _reached([*in_play, *for_engine])
    played = {
        clause.rule.name
        for clause in game.rules.clauses
        if clause.kind not in MODIFIERS
        or any(values.get(target.text) not in unplayed for target in clause.targets)
    }
    return {clause.rule.name for clause in game.rules.clauses} - played


def _original(found: Declaration) -> Declaration:
    return _original(found.replaced) if found.replaced else found


def _reached(roots: Iterable[Routine]) -> set[Routine]:
    found = set(roots)
    waiting = list(found)
    while waiting:
        fresh = {callee for callee, _ in waiting.pop().calls} - found
        found |= fresh
        waiting += fresh
    return found
