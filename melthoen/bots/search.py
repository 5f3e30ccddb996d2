"""The bot that looks ahead: before each move it plays the rest of the turn out."""

from functools import partial

from melthoen.bots.greedy import GreedyBot
from melthoen.bots.judge import Mind
from melthoen.bots.lineup import reconsidered
from melthoen.bots.rehearsal import rehearsed
from melthoen.bots.study import Study
from melthoen.core.api import Game

BUDGET = 100
_A_FORECAST = 6
"""How much of a budget buys the forecast of one more destination."""
_REHEARSABLE = 30
"""For each point of a budget, how large a game may be if its orders are to be rehearsed."""


class SearchBot(GreedyBot):
    def __init__(self, seed: int, budget: int = BUDGET, *, hints: bool = True) -> None:
        super().__init__(seed, hints=hints)
        self.budget = budget

    def mind(self, game: Game) -> Mind:
        reconsider = partial(reconsidered, count=max(1, self.budget // _A_FORECAST))
        mind = super().mind(game)
        rehearse = rehearsed if _size(mind.study) <= _REHEARSABLE * self.budget else None
        return mind._replace(breadth=2, reconsider=reconsider, rehearse=rehearse)


def _size(study: Study) -> int:
    """For each piece that moves, a rehearsal thinks over every action of every piece."""
    pieces = sum(map(len, study.stage.armies))
    return pieces * pieces * sum(bool(action.phases) for action in study.reading.actions)
