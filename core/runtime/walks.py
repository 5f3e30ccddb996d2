"""Checking a route again as it is walked, since a rule may change the world at any step."""

from typing import Any

from melthoen.core.board.paths import Step
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.routes import Pathfinder
from melthoen.core.runtime.slots import HALTED, HEX, LAND, PIECES_AT, TRACE, World
from melthoen.core.types import NEVER

Walk = tuple[int, list[Step], Any, list[Step], int, int | None]
"""One piece on its way: the piece, its steps so far, the land when it set off, the steps that are
excused, where it started, and a full hex in which it may end all the same.
"""


class OwnRoute(tuple[Any, ...]):
    """A `Route` that a rule has put together. It may lead where `routes` would not."""

    __slots__ = ()


class Walker:
    def __init__(self, rules: Pathfinder) -> None:
        self._rules = rules

    @inlined
    def set_off(self, world: World, unit: int, route: Any) -> Walk:
        world[HALTED].discard(unit)
        walk: Walk = unit, [], world[LAND], [], world[HEX][unit], None
        return self._excusing(world, walk, route[2]) if type(route) is OwnRoute else walk

    def _excusing(self, world: World, walk: Walk, steps: tuple[Step, ...]) -> Walk:
        """What stands in the way of a rule's own route at the start is excused."""
        unit, taken, land, _, start, _ = walk
        shut = [s for at, s in enumerate(steps) if not self._is_open(world, unit, land, s, not at)]
        crowded = next((s[1] for s in steps[-1:] if self.is_full(world, walk, s[1])), None)
        return unit, taken, land, shut, start, crowded

    @inlined
    def may_take(self, world: World, walk: Walk, step: Step) -> bool:
        """Whether the walk goes on with this step. Once it has stopped, it takes no other."""
        unit, taken, land, excused, _, _ = walk
        if unit in world[HALTED]:
            return False
        if step not in excused:  # noqa: SIM102 (inlined, the two tests run faster apart)
            if not self._is_open(world, unit, land, step, not taken):
                world[HALTED].add(unit)
                return False
        taken.append(step)
        return True

    @inlined
    def _is_open(self, world: World, unit: int, land: Any, step: Step, is_first: bool) -> bool:
        origin, hex, planned = step
        if world[TRACE]:
            world[TRACE].quiet += 1
        cost = self._rules.step_cost(world, unit, origin, hex)
        if cost == NEVER or (cost > planned and world[LAND] is not land):
            is_shut = not (is_first and self._rules.first_step_cost(world, unit, hex) <= planned)
        elif is_first:
            is_shut = False
        else:
            is_shut = self._rules.halting(world, unit) >> origin & 1
        if not is_shut:
            is_shut = self._rules.barred(world, unit) >> hex & 1
        if world[TRACE]:
            world[TRACE].quiet -= 1
        return not is_shut

    @inlined
    def is_full(self, world: World, walk: Walk, hex: int) -> bool:
        return not self._rules.has_room(world, walk[0], hex) if world[PIECES_AT][hex] else False

    def haven(self, world: World, walk: Walk) -> int | None:
        """For a piece that has come to a full hex: the last of its way where it can end."""
        unit, (*passed, (_, end, _)), land, excused, start, may_crowd = walk
        if end == may_crowd and unit not in world[HALTED]:
            return None
        for step in reversed(passed):
            is_open = step in excused or self._is_open(world, unit, land, step, True)
            if is_open and not self.is_full(world, walk, step[1]):
                return step[1]
        return start
