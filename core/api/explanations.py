"""Which rules take effect, and why one does or does not. None of these changes the state."""

from typing import Any

from melthoen.core.api.game import State
from melthoen.core.packs.content import Record
from melthoen.core.play import inspection
from melthoen.core.play.hindrances import Hindrance, hindrances
from melthoen.core.play.inspection import Verdict
from melthoen.core.runtime.slots import FIRED, TRACE
from melthoen.core.runtime.trace import Recorder
from melthoen.grammar.positions import Excerpt

__all__ = [
    "FiguresRead",
    "Hindrance",
    "Verdict",
    "fired_in_ending_phase",
    "fired_in_formula",
    "fired_in_listing",
    "hindrances_to",
    "why",
]


def why(state: State, order: str, rule: str) -> list[Verdict]:
    """Why each line of a rule takes effect or not, over the ways in which an order can turn out."""
    return inspection.why(state._play, order, rule)


def fired_in_listing(state: State, piece: int | None = None) -> list[str]:
    """The rules that take effect when the orders of one piece, or of all, are listed."""
    return inspection.fired_in_listing(state._play, piece)


def fired_in_ending_phase(state: State) -> list[str]:
    """The rules that take effect when it is asked whether the phase may end."""
    return inspection.fired_in_ending_phase(state._play)


def hindrances_to(state: State, action: str, record: Record | None = None) -> list[Hindrance]:
    """Why some orders of an action that is on offer, naming a record if given, are refused."""
    return list(hindrances(state._play, action, record))


class FiguresRead:
    """What the rules read in checking and carrying out the orders of a state watched for rules."""

    def __init__(self, state: State) -> None:
        self._play, self._bits = state._play, 0

    def add_last_order(self) -> None:
        self._bits |= self._play.world[FIRED]

    def by_holder(self) -> dict[str, list[str]]:
        """Such as `{"units.scouts": ["range"], "constants": ["toll"]}`."""
        found: dict[str, list[str]] = {}
        for holder, name in self._play.turns.program.context.figures.among(self._bits):
            found.setdefault(holder, []).append(name)
        return found


def fired_in_formula(state: State, formula: Excerpt) -> tuple[Any, list[str]]:
    """What a formula comes to, as plain JSON, and the rules that the state is watched for in it."""
    trial = state._play.copy(state._play.turns.mode)
    trial.world[FIRED] = 0
    if trial.turns.mode == "trace":
        trial.world[TRACE] = Recorder()
    return inspection.evaluate(trial, formula, trial.turns.program), inspection.fired(trial)
