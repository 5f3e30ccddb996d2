"""Checking a route again as it is walked, since a rule may change the world at any step."""

from typing import Any

from melthoen.core.board.paths import Step
from melthoen.core.runtime.routes import Pathfinder
from melthoen.core.runtime.slots import HALTED, HEX, LAND, PIECES_AT, TRACE, World
from melthoen.core.types import NEVER


class OwnRoute(tuple[Any, ...]):
    """A `Route` that a rule has put together. It may lead where `routes` would not."""

    __slots__ = ()


class Walk:
    """One piece on its way. What stood in the way of a rule's own route at the start is excused."""

    __slots__ = ("_excused", "_land", "_may_crowd", "_rules", "_start", "_steps", "_unit", "_world")

    def __init__(self, rules: Pathfinder, world: World, unit: int, route: Any) -> None:
        world[HALTED].discard(unit)
        self._world, self._rules, self._unit, self._land = world, rules, unit, world[LAND]
        self._start: int = world[HEX][unit]
        self._steps: list[Step] = []
        self._excused: list[Step] = []
        self._may_crowd = None
        if type(route) is OwnRoute:
            steps = enumerate(route[2])
            self._excused = [step for at, step in steps if not self._is_open(step, at == 0)]
            self._may_crowd = next((s[1] for s in route[2][-1:] if self.is_full(s[1])), None)

    def may_take(self, step: Step) -> bool:
        """Whether the walk goes on with this step. Once it has stopped, it takes no other."""
        halted = self._world[HALTED]
        if self._unit in halted:
            return False
        if step in self._excused or self._is_open(step, not self._steps):
            self._steps.append(step)
            return True
        halted.add(self._unit)
        return False

    def _is_open(self, step: Step, is_first: bool) -> bool:
        world, rules, unit = self._world, self._rules, self._unit
        origin, hex, planned = step
        if recorder := world[TRACE]:
            recorder.quiet += 1
        cost = rules.step_cost(world, unit, origin, hex)
        is_dearer = cost == NEVER or (cost > planned and world[LAND] is not self._land)
        if is_first:
            is_open = not is_dearer or rules.first_step_cost(world, unit, hex) <= planned
        else:
            is_open = not is_dearer and not rules.halting(world, unit) >> origin & 1
        is_open = is_open and not rules.barred(world, unit) >> hex & 1
        if recorder:
            recorder.quiet -= 1
        return is_open

    def is_full(self, hex: int) -> bool:
        world = self._world
        return bool(world[PIECES_AT][hex]) and not self._rules.has_room(world, self._unit, hex)

    def haven(self) -> int | None:
        """For a piece that has come to a full hex: the last of its way where it can end."""
        *passed, (_, end, _) = self._steps
        if end == self._may_crowd and self._unit not in self._world[HALTED]:
            return None
        for step in reversed(passed):
            is_open = step in self._excused or self._is_open(step, True)
            if is_open and not self.is_full(step[1]):
                return step[1]
        return self._start
