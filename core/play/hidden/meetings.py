"""A piece that runs into a hidden one: it stops, the other is spotted, and `meet` is raised.

The engine's `place` and `walk` are wrapped only in a game that hides pieces, so no other pays.
"""

from collections.abc import Callable, Sequence
from typing import Any

from melthoen.core import types
from melthoen.core.language.program import Program
from melthoen.core.language.symbols import Message
from melthoen.core.packs.sources import ENGINE
from melthoen.core.play.hidden.sight import Sight
from melthoen.core.play.hidden.witness import Witness
from melthoen.core.runtime.operations import say
from melthoen.core.runtime.slots import HEX, LOG, PIECES_AT, SIDE, STATUS, World
from melthoen.core.translation.language import marked
from melthoen.core.types import NEVER


class Meetings:
    def __init__(self, program: Program, sight: Sight) -> None:
        context, self._sight, self._ask = program.context, sight, sight.program.values
        space, procedures = context.namespace, context.named["procedure"]
        place, walk = procedures["place"].identifier, procedures["walk"].identifier
        self._place, self._walk = space[place], space[walk]
        space[place], space[walk] = self.place, self.walk
        self._finds_room = bool(context.clauses("before", "place"))
        is_ours = context.book["event"]["meet"].pack.id == ENGINE
        self._raise = space[context.named["event"]["meet"].identifier] if is_ours else None
        parts, names = (0, " runs into ", 1), ("unit", "other")
        owner = context.book["procedure"]["walk"]
        self._message = Message(
            marked("{unit} runs into {other}"), parts, names, (types.UNIT,) * 2, owner, owner.span
        )

    def place(self, world: World, unit: int, hex: int) -> Any:
        if not isinstance(witness := world[LOG], Witness):
            return self._place(world, unit, hex)
        is_coming_on = world[STATUS][unit] is not self._sight.store.present
        if (
            hex is not None
            and unit not in witness.walkers
            and not (is_coming_on and self._finds_room)
        ):
            hidden = [p for p in self._hidden_from(world, witness, unit) if world[HEX][p] == hex]
            if met := self._culprits(world, hidden, lambda: self._is_shut(world, unit, hex)):
                return self._meet(world, witness, unit, met)
        self._place(world, unit, hex)
        return witness.look() if unit in witness.walkers else None

    def walk(self, world: World, unit: int, route: Any) -> Any:
        if not isinstance(witness := world[LOG], Witness):
            return self._walk(world, unit, route)
        witness.walkers.append(unit)
        self._walk(world, unit, route)
        witness.walkers.pop()
        here, steps = world[HEX][unit], list(route[2])
        origins = [step[0] for step in steps]
        if (
            world[STATUS][unit] is not self._sight.store.present
            or here == route[0]
            or here not in origins
        ):
            return None
        at = len(origins) - 1 - origins[::-1].index(here)

        def is_stopped() -> bool:
            ahead = steps[at][1]
            return bool(
                (at and self._ask["halting"](world, unit) >> here & 1)
                or self._ask["step_cost"](world, unit, here, ahead) == NEVER
                or self._is_shut(world, unit, ahead)
            )

        if met := self._culprits(world, self._hidden_from(world, witness, unit), is_stopped):
            self._meet(world, witness, unit, met)
        return None

    def _hidden_from(self, world: World, witness: Witness, unit: int) -> list[int]:
        """As the order began, which is when its way was chosen."""
        side = world[SIDE][unit]
        hidden = self._sight.unspotted(world, witness.before[side])
        return [piece for piece in hidden if self._ask["hostile"](world, side, world[SIDE][piece])]

    def _is_shut(self, world: World, unit: int, hex: int) -> bool:
        is_full = world[PIECES_AT][hex] and not self._ask["has_room"](world, unit, hex)
        return bool(is_full or self._ask["barred"](world, unit) >> hex & 1)

    def _culprits(
        self, world: World, hidden: Sequence[int], is_stopped: Callable[[], bool]
    ) -> list[int]:
        """The hidden pieces that would each be enough to stop a piece which nothing else stops."""

        def stops(kept: Sequence[int]) -> bool:
            with self._sight.lifted(world, [piece for piece in hidden if piece not in kept]):
                return is_stopped()

        if not hidden or not stops(hidden) or stops(()):
            return []
        needed = (piece for piece in hidden if not stops([p for p in hidden if p != piece]))
        return [piece for piece in hidden if stops([piece])] or list(needed)

    def _meet(self, world: World, witness: Witness, unit: int, others: Sequence[int]) -> None:
        for other in others:
            self._sight.show(world, world[SIDE][unit], other)
            self._sight.show(world, world[SIDE][other], unit)
        witness.look()
        for other in others:
            say(world, self._message, (unit, other))
        for other in others:
            present = self._sight.store.present
            if self._raise and world[STATUS][unit] is present and world[STATUS][other] is present:
                self._raise(world, unit, other)
