"""Carrying the bots' study of a game to a site, so that no player waits for it."""

from typing import Any

from melthoen.bots import DEFAULT, studying
from melthoen.bots.study.notes import Notes
from melthoen.core.api import Game

Study = dict[str, dict[str, Any]]

_VARIANTS = "", "hinted"


def study_of(game: Game) -> Study:
    for _ in studying(game, [DEFAULT], thoroughly=True):
        pass
    return {variant: Notes(game, variant).known for variant in _VARIANTS}


def learn(game: Game, study: Study) -> None:
    """Every game of these rules in this process then has the notes."""
    for variant, known in study.items():
        Notes(game, variant).known.update(known)
