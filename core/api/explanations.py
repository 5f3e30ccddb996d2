"""Which rules take effect, and why one does or does not. None of these changes the state."""

from collections.abc import Iterator, Mapping
from typing import Any

from melthoen.core.api.game import State
from melthoen.core.packs.content import Record
from melthoen.core.play import inspection
from melthoen.core.play.accounts import Account, account_of
from melthoen.core.play.areas_of_effect import area_of_effect
from melthoen.core.play.events import Event, event_of
from melthoen.core.play.hindrances import Hindrance, hindrances
from melthoen.core.play.inspection import Verdict
from melthoen.core.play.refusals import working_of
from melthoen.core.play.why_not import why_not
from melthoen.core.runtime.slots import FIRED, TRACE
from melthoen.core.runtime.trace import Lookup, Recorder
from melthoen.grammar.positions import Excerpt

__all__ = [
    "FiguresRead",
    "Hindrance",
    "Lookup",
    "Verdict",
    "account",
    "area_covered",
    "events_and_lookups",
    "fired_in_ending_phase",
    "fired_in_formula",
    "fired_in_listing",
    "hindrances_to",
    "why",
    "why_refused",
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


def why_refused(
    state: State,
    action: str,
    piece: int | None,
    given: Mapping[int, Any],
    hex: int | None = None,
    target: int | None = None,
) -> str | None:
    """The requirement that keeps a piece from an action, or from aiming it at a hex or a target.

    `given` holds the choices that are made already, by their place. The reason is empty if there is
    such an order, and None if the action has no use for the piece or the aim.
    """
    return why_not(state._play, action, piece, given, hex, target)


def area_covered(state: State, order: str) -> int:
    """The ring, cone or other shape that an order's rules draw from its aim, as its giver knows."""
    return area_of_effect(state.view()._play, order)


def account(state: State, value: str, *arguments: int) -> Account | None:
    """How a declared number comes about now. A state that hides things from a viewer gives none."""
    if state.viewer:
        return None
    play = state._play.copy("trace")
    with play.running(play.turns.program):
        working = working_of(play.turns.program, play.world, value, *arguments)
    return account_of(play.game.wording, play.world, working)


def events_and_lookups(state: State) -> Iterator[Event | Lookup]:
    """The events of the order just given, with the cells of tables that it read among them.

    Only a state that explains has cells, and none for a viewer: a column can tell a hidden figure.
    """
    play = state._play
    if state.viewer or play.turns.mode != "trace" or not play.world[TRACE]:
        yield from state.events
        return
    lookups: dict[int, list[Lookup]] = {}
    for lookup in play.world[TRACE].lookups:
        lookups.setdefault(lookup.at, []).append(lookup)
    for at, entry in enumerate(play.step.log):
        if event := event_of(play.game.wording, play.world, *entry):
            yield event
        yield from lookups.get(at + 1, ())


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
