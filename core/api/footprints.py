"""Which variables each action, value and moment of the rules can read and write.

A variable is known by its owner and its name, as in "unit.strength" or "game.turn".
"""

from collections.abc import Iterable
from typing import NamedTuple

from melthoen.core.api.game import Game
from melthoen.core.language.program import ActionType
from melthoen.core.language.symbols import Routine
from melthoen.core.runtime.slots import HEXSIDES
from melthoen.core.types import Type

HEXSIDE = "hexside.hexside"


class Footprint(NamedTuple):
    reads: frozenset[str]
    writes: frozenset[str]
    calls: frozenset[str]
    """The names of the values and procedures that it can come to."""


class Footprints:
    def __init__(self, game: Game) -> None:
        self._program = program = game._compiled.program
        variables = program.context.layout.by_slot
        self._names = {slot: f"{v.owner}.{v.name}" for slot, v in variables.items()}
        self.types: dict[str, Type] = {self._names[slot]: v.type for slot, v in variables.items()}
        """Of every variable."""
        self._names[HEXSIDES] = HEXSIDE
        self._actions = {action.declaration: action for action in program.compiled.actions}

    def of_conditions(self, action: ActionType) -> Footprint:
        """Of what says whether an order is legal."""
        code = self._actions[action.declaration]
        return self._sum([code.firsts, code.options])

    def of_action(self, action: ActionType) -> Footprint:
        """Of judging an order and carrying it out, without the windows that it opens."""
        return self._sum([self._actions[action.declaration].run])

    def of_values(self, *names: str) -> Footprint:
        return self._sum(self._program.context.named["value"][name] for name in names)

    def of_procedure(self, name: str) -> Footprint:
        return self._sum([self._program.context.named["procedure"][name]])

    def of_moments(self, when: str | None = None, phase: str | None = None) -> Footprint:
        """Of the rules for the "start" or the "end" of a phase. With no phase, of turns too."""
        return self._sum(
            routine
            for (its_when, what), routine in self._program.compiled.moments.items()
            if when in (None, its_when) and (its_when, what) != ("start", "game")
            if phase is None or what == f"phase {phase}"
        )

    def _sum(self, roots: Iterable[Routine]) -> Footprint:
        reactions, names = self._program.context.reactions, self._names
        found = list(dict.fromkeys(roots))
        known = set(found)
        for routine in found:
            onward = [callee for callee, _ in routine.calls]
            onward += [reactions[slot] for slot in routine.writes if slot in reactions]
            found += [other for other in dict.fromkeys(onward) if other not in known]
            known.update(onward)
        reads = {what for routine in found for what, _ in routine.reads}
        writes = {slot for routine in found for slot in routine.writes}
        return Footprint(
            frozenset(name for slot, name in names.items() if slot in reads),
            frozenset(name for slot, name in names.items() if slot in writes),
            frozenset(routine.name for routine in found),
        )
