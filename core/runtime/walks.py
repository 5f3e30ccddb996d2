"""Checking a route again as it is walked, since a rule may change the world at any step."""

from collections.abc import Sequence
from typing import Any

from melthoen.core.board.paths import Step
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.limits import FAILURES
from melthoen.core.runtime.memo import Entry
from melthoen.core.runtime.routes import Pathfinder
from melthoen.core.runtime.slots import (
    HALTED,
    HEX,
    JOURNAL,
    LAND,
    LOG,
    MEMO,
    PIECES_AT,
    READ,
    SIDE,
    TRACE,
    UNKNOWN,
    World,
)
from melthoen.core.types import NEVER

Walk = tuple[int, list[Step], Any, Sequence[Step], int, int | None]
"""One piece on its way: the piece, its steps so far, the land when it set off, the steps that are
excused, where it started, and a full hex in which it may end all the same.
"""


class OwnRoute(tuple[Any, ...]):
    """A `Route` that a rule has put together. It may lead where `routes` would not."""

    __slots__ = ()


class Walker:
    def __init__(
        self, rules: Pathfinder, at_hand: Entry | None, eventful: Any = None, take: Any = None
    ) -> None:
        """The cost maps that are `at_hand` tell which steps cost `never`. For the two functions,
        see `language/strides.py`.
        """
        self._rules, self._at_hand = rules, at_hand.at if at_hand else None
        self._eventful, self._take = eventful, take

    @inlined
    def set_off(self, world: World, unit: int, route: Any) -> Walk:
        world[HALTED].discard(unit)
        walk: Walk = unit, [], world[LAND], (), world[HEX][unit], None
        return self._excusing(world, walk, route[2]) if type(route) is OwnRoute else walk

    def _excusing(self, world: World, walk: Walk, steps: tuple[Step, ...]) -> Walk:
        """What stands in the way of a rule's own route at the start is excused."""
        unit, taken, land, _, start, _ = walk
        shut = [s for at, s in enumerate(steps) if not self._is_open(world, unit, land, s, not at)]
        crowded = next((s[1] for s in steps[-1:] if self.is_full(world, walk, s[1])), None)
        return unit, taken, land, shut, start, crowded

    def stride(self, world: World, walk: Walk, steps: Sequence[Step]) -> Sequence[Step]:
        """Take the first steps at once if they are uneventful, and nobody is told of each.

        It gives those that are left.
        """
        if not self._take or type(world[JOURNAL]) is not list or type(world[LOG]) is not list:
            return steps
        unit, maps = walk[0], world[MEMO][self._at_hand]
        if maps is UNKNOWN or unit not in maps or unit not in world[PIECES_AT][walk[4] or 0]:
            return steps
        world[READ] = 0
        try:
            eventful = self._eventful(world, unit)
        except FAILURES:  # if the walk ever comes to that line, it fails there
            return steps
        if world[READ] & 2 << world[SIDE][unit]:
            return steps
        taken = self._take(world, unit, steps, eventful, maps[unit].exits)
        if taken == len(steps):
            return ()
        walk[1].extend(steps[:taken])
        return steps[taken:]

    @inlined
    def may_take(self, world: World, walk: Walk, step: Step) -> bool:
        """Whether the walk goes on with this step. Once it has stopped, it takes no other."""
        unit, taken, land, excused, _, _ = walk
        if unit in world[HALTED]:
            return False
        if not excused or step not in excused:  # noqa: SIM102 (inlined, the two run faster apart)
            if not self._is_open(world, unit, land, step, not taken):
                world[HALTED].add(unit)
                return False
        taken.append(step)
        return True

    @inlined
    def _is_open(self, world: World, unit: int, land: Any, step: Step, is_first: bool) -> bool:
        origin, hex, _ = step
        maps = UNKNOWN if self._at_hand is None else world[MEMO][self._at_hand]
        if (
            maps is UNKNOWN
            or unit not in maps
            or world[LAND] is not land
            or maps[unit].exits[origin].get(hex, NEVER) == NEVER
        ):
            return self._is_open_when_asked(world, unit, land, step, is_first)
        if not is_first and self._rules.halting(world, unit) >> origin & 1:
            return False
        return not self._rules.barred(world, unit) >> hex & 1

    def _is_open_when_asked(
        self, world: World, unit: int, land: Any, step: Step, is_first: bool
    ) -> bool:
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
