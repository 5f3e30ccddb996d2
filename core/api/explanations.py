"""Which rules take effect, and why one does or does not. None of these changes the state."""

from typing import Any

from melthoen.core.api.game import State
from melthoen.core.play import inspection
from melthoen.core.play.inspection import Verdict
from melthoen.core.runtime.slots import FIRED, TRACE
from melthoen.core.runtime.trace import Recorder
from melthoen.grammar.positions import Excerpt

__all__ = ["Verdict", "fired_in_formula", "fired_in_listing", "why"]


def why(state: State, order: str, rule: str) -> list[Verdict]:
    """Why each line of a rule takes effect or not, over the ways in which an order can turn out."""
    return inspection.why(state._play, order, rule)


def fired_in_listing(state: State, piece: int | None = None) -> list[str]:
    """The rules that take effect when the orders of one piece, or of all, are listed."""
    return inspection.fired_in_listing(state._play, piece)


def fired_in_formula(state: State, formula: Excerpt) -> tuple[Any, list[str]]:
    """What a formula comes to, as plain JSON, and the rules that the state is watched for in it."""
    trial = state._play.copy(state._play.turns.mode)
    trial.world[FIRED] = 0
    if trial.turns.mode == "trace":
        trial.world[TRACE] = Recorder()
    return inspection.evaluate(trial, formula, trial.turns.program), inspection.fired(trial)
