"""The bot that looks ahead: before each move it plays or plans the rest of the turn."""

from functools import partial

from melthoen.bots.greedy import GreedyBot
from melthoen.bots.judge import Mind
from melthoen.bots.planning import can_be_planned
from melthoen.bots.planning.decision import Decision
from melthoen.bots.rehearsal import rehearsed
from melthoen.bots.study import Study
from melthoen.core.api import Action, Game, State

BUDGET = 100
_A_REHEARSAL = 25
"""How much of a budget buys the rehearsal of one more order."""
_SMALL = 30
"""For each point of a budget, how large a game may be if the enemy's turn is to be played too."""


class SearchBot(GreedyBot):
    def __init__(self, seed: int, budget: int = BUDGET, *, hints: bool = True) -> None:
        super().__init__(seed, hints=hints)
        self.budget = budget

    def mind(self, game: Game) -> Mind:
        """Where few pieces get an order, one reply says too little of what the enemy may do."""
        mind, finalists = super().mind(game), self.budget // _A_REHEARSAL
        replies = _size(mind.study) <= _SMALL * self.budget and not mind.study.rations.are_short
        rehearse = partial(rehearsed, replies=replies) if finalists > 0 else None
        return mind._replace(breadth=2, rehearse=rehearse, finalists=finalists)

    def plans(self, view: State) -> bool:
        """Whether it plans the rest of the turn, and does not rehearse."""
        return self.budget >= _A_REHEARSAL and not view.window and view.game.study(can_be_planned)

    def choose(self, view: State) -> Action:
        if len(legal := view.legal_actions()) > 1 and self.plans(view):
            return Decision(self.judge(view), legal).best()[0].action
        return super().choose(view)


def _size(study: Study) -> int:
    """For each piece that moves, a rehearsal thinks over every action of every piece."""
    pieces = sum(map(len, study.stage.armies))
    return pieces * pieces * sum(bool(action.phases) for action in study.reading.actions)
