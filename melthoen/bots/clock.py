"""How much of the game is left for each side."""

from typing import NamedTuple

from melthoen.bots.study import Study
from melthoen.core.api.lookahead import Lookahead

_LONG = 3


class Clock(NamedTuple):
    turns: int
    """How many come after this one."""
    moves: tuple[int, ...]
    """For each side, how many more times its pieces will move, after this phase."""
    fade: float
    """How much of their worth pieces and stocks still have: 1 while the game has long to run."""


def clock_of(study: Study, ahead: Lookahead) -> Clock:
    turns = int(max(0, min(100, ahead.state.ask("last_turn") - ahead.state.turn)))
    now = ahead.phase.index
    moves = tuple([turns + any(at > now for at in own) for own in study.move_phases])
    return Clock(turns, moves, min(1.0, (turns + max(moves) + 0.2) / 2 / _LONG))
