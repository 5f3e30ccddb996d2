"""How much of the game is left for each side."""

from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.study import Study
from melthoen.core.api.lookahead import Lookahead

_LONG = 3


class Clock(NamedTuple):
    turns: int
    """How many come after this one."""
    moves: tuple[int, ...]
    """For each side, how many more times its pieces will move, after this phase."""
    fade: float
    """How much of the game is to come: 1 while it has long to run, and near 0 at its end."""
    use: float
    """What a piece is now worth to its side, against its appraisal."""
    harm: float
    """The same for harm to one, against the tables. The points for a kill do not fade."""


def clock_of(study: Study, ahead: Lookahead) -> Clock:
    turns = int(max(0, min(100, ahead.state.ask("last_turn") - ahead.state.turn)))
    now = ahead.phase.index
    moves = tuple([turns + any(at > now for at in own) for own in study.move_phases])
    left = (turns + max(moves) + 0.2) / 2
    use, bounty = weights.USE * min(1.0, left / weights.HORIZON), study.worth.bounty_share
    return Clock(turns, moves, min(1.0, left / _LONG), use, bounty + (1 - bounty) * use)
