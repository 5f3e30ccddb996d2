"""What everybody knows from the rules: each side's forces, and what the secret piles began with.

It comes from starts of the game with dice of our own, so it tells nothing of the game in play.
Which piece has which id, and where it stands, is not taken from them.
"""

from collections import Counter
from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.language.program import FAILURES
from melthoen.core.packs.content import Record
from melthoen.core.play.hidden.sight import Sight
from melthoen.core.play.turns import Turns
from melthoen.core.runtime.chance import REAL_DICE, seed_of
from melthoen.core.runtime.reactions import start_afresh
from melthoen.core.runtime.slots import DICE, ID, RANDOM, SIDE, STATUS, TYPE, World
from melthoen.core.translation.language import marked, tr

UNKNOWN = marked("unknown piece")
_STARTS = 4


class Counterfoil(NamedTuple):
    """One piece of a side's forces, with no id and no place."""

    type: Record
    variables: Mapping[int, Any]


class Enlisted(NamedTuple):
    side: int
    counterfoil: Counterfoil
    is_waiting: bool


class CommonKnowledge:
    def __init__(self, sight: Sight, turns: Turns) -> None:
        self._sight, self._turns = sight, turns
        self._disguises: dict[Record, Record] = {}

    @cached_property
    def starts(self) -> list[World]:
        return [self._start(number) for number in range(_STARTS)]

    def _start(self, number: int) -> World:
        world = self._sight.store.new_world()
        world[DICE], world[RANDOM] = REAL_DICE, seed_of("common knowledge", number)
        start_afresh(world)
        try:
            self._turns.begin(world)
        except (MelthoenError, *FAILURES):
            return self._sight.store.new_world()
        return world

    @cached_property
    def roster(self) -> dict[str, Enlisted]:
        """By id, the pieces that every game starts with."""
        world, sight = self.starts[0], self._sight
        usual = [v for v in sight.layout.of("unit") if not sight.contents.holds_pieces(v.type)]
        return {
            id: Enlisted(
                world[SIDE][piece],
                Counterfoil(world[TYPE][piece], {v.slot: world[v.slot][piece] for v in usual}),
                world[STATUS][piece] is not sight.store.present,
            )
            for piece, id in enumerate(world[ID])
            if all(id in start[ID] for start in self.starts)
        }

    @cached_property
    def forces(self) -> list[list[Counterfoil]]:
        """For each side, in an order that does not depend on the scenario's."""
        found: list[list[Counterfoil]] = [[] for _ in self._sight.sides]
        for side, counterfoil, _ in self.roster.values():
            found[side].append(counterfoil)
        return [
            sorted(own, key=lambda c: (c.type.id, c.type.name, repr(c.variables))) for own in found
        ]

    @cached_property
    def usual_types(self) -> list[Record]:
        """For each side, its commonest type that fights."""
        every = list(self._sight.content.records["units"].values())
        counts = [Counter(c.type.base for c in own) for own in self.forces]
        return [max(every, key=lambda t: (bool(t["fights"]), own[t])) for own in counts if every]

    def disguised(self, type: Record) -> Record:
        """A type that rules take for this one, and that no sentence names."""
        if type not in self._disguises:
            self._disguises[type] = copy(type)
            self._disguises[type]["name"] = tr(UNKNOWN)
        return self._disguises[type]

    def fresh(self, type: Record) -> Counterfoil:
        """A piece as `create` makes it."""
        return Counterfoil(type, self._sight.store.starting_values(type))
