"""The bot that looks ahead: before each move it plays the rest of its side's moves out."""

from functools import partial

from melthoen.bots.greedy import GreedyBot
from melthoen.bots.judge import Mind
from melthoen.bots.lineup import reconsidered
from melthoen.core.api import Game

BUDGET = 100
_A_FORECAST = 14
"""How much of a budget buys the forecast of one more destination."""


class SearchBot(GreedyBot):
    def __init__(self, seed: int, budget: int = BUDGET, *, hints: bool = True) -> None:
        super().__init__(seed, hints=hints)
        self.budget = budget

    def mind(self, game: Game) -> Mind:
        reconsider = partial(reconsidered, count=max(1, self.budget // _A_FORECAST))
        return super().mind(game)._replace(breadth=2, reconsider=reconsider)
