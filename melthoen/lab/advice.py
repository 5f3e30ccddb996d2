"""Telling the rules that only advise bots from those that can fire in a game."""

from collections.abc import Iterable

from melthoen.core.language.routine import Routine
from melthoen.core.language.rulebook import MODIFIERS, Declaration
from melthoen.core.packs.sources import ENGINE
from melthoen.core.play.game import Game


def advice(game: Game) -> set[str]:
    """The rules that do nothing but modify values which only bots ask for."""
    context = game.program.context
    values = context.named["value"]
    engines = {r: _original(game.rules["value"][name]) for name, r in values.items()}
    engines = {r: found for r, found in engines.items() if found.pack.id == ENGINE}
    for_bots = {
        routine
        for routine, found in engines.items()
        if found.name == "prospects" or found.span.source.name.endswith("bots.rules")
    }
    in_play = [
        routine
        for routine in context.routines
        if routine.acts or (routine.declaration and routine.declaration.kind == "action")
    ]
    unplayed = _reached(for_bots) - _reached([*in_play, *engines.keys() - for_bots])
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
