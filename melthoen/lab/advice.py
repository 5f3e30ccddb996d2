"""Telling the rules that only advise bots from those that can fire in a game."""

from melthoen.core.api import Game
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue
from melthoen.core.api.packs import ENGINE

_HINTS = ("bots.rules", "sight.rules")
"""The files of the engine's values that only a bot, or the view that it is given, asks for."""


def advice(game: Game) -> set[str]:
    """The rules that do nothing but modify values which only bots ask for."""
    return {name for kind, name in only_for_bots(game) if kind == "rules"}


def only_for_bots(game: Game) -> set[tuple[str, str]]:
    """Those values and those rules, as in ("values", "prospects")."""
    for_bots: list[str] = []
    for_engine: list[str] = []
    for name, value in game.rules["value"].items():
        first = value.original
        if first.pack.id == ENGINE:
            (for_bots if first.span.source.name.endswith(_HINTS) else for_engine).append(name)
        elif name.startswith("promise_"):
            for_bots.append(name)
    analysis = Analysis(Catalogue(game))
    played = analysis.values_in_play() | analysis.values_behind(for_engine)
    values = analysis.values_behind(for_bots) - played
    rules = analysis.rules_that_only_modify(values)
    return {("values", name) for name in values} | {("rules", name) for name in rules}
