"""Telling the rules that only advise bots from those that can fire in a game."""

from melthoen.core.api import Game
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue
from melthoen.core.api.packs import ENGINE

_HINTS = "bots.rules"


def advice(game: Game) -> set[str]:
    """The rules that do nothing but modify values which only bots ask for."""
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
    return analysis.rules_that_only_modify(analysis.values_behind(for_bots) - played)
