"""Remembering the values that take only a side, or nothing.

The compiler says which variables a value can read. Running it shows whose pieces it looks at.
A write to such a variable, on a piece of such a side, makes the world forget the value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.slots import FIRED, MEMO, NEARBY, READ, ROOMS, UNKNOWN, VALID, World
from melthoen.core.runtime.store import Store


@dataclass(frozen=True)
class Reads:
    """What a rule can read, as one bit for each slot."""

    shared: int = 0
    """Variables of the game, the sides and the hexes."""
    own: int = 0
    """Variables of any piece, the one that the rule is about included."""
    others: int = 0
    """Variables of the pieces that it finds for itself."""
    anyone: bool = False
    """Whether it can come by a piece without looking at a side or a hex."""


class Entry:
    """A place in the MEMO of every world."""

    def __init__(self, store: Store, reads: Reads) -> None:
        self._store, self._reads = store, reads
        self.at = len(store.blank_memo)
        self.bit = 1 << self.at
        store.blank_memo.append(UNKNOWN)
        store.watched.update(_slots_in(reads.shared | reads.own))
        self._watch(reads.shared, -1)
        self._sides = 0

    def rest_on(self, sides: int) -> None:
        """From now on, writes to the pieces of these sides drop it too."""
        if sides & ~self._sides:
            self._sides |= sides
            self._watch(self._reads.own, sides)

    def _watch(self, slots: int, sides: int) -> None:
        for slot in _slots_in(slots):
            by_side = self._store.outdates[slot]
            for side in range(len(by_side)):
                if sides & 2 << side:
                    by_side[side] |= self.bit

    def hold(self, world: World, value: Any) -> None:
        memo = world[MEMO]
        if len(memo) <= self.at:
            memo += self._store.blank_memo[len(memo) :]
        memo[self.at] = value
        world[VALID] |= self.bit


def _slots_in(mask: int) -> list[int]:
    return [slot for slot in range(mask.bit_length()) if mask >> slot & 1]


def remembered(
    compute: Callable[..., Any], reads: Reads, store: Store, *, by_side: bool, counting: bool
) -> Callable[..., Any]:
    """A value that is worked out once for as long as it holds.

    With `counting`, the rules that fired are remembered too, so they do not depend on the cache.
    """
    count = max(1, store.sides)
    entries = [Entry(store, reads) for _ in range(count if by_side else 1)]
    base, everyone = entries[0].at, (1 << count) - 1 << 1
    looked_at = [everyone * reads.anyone] * count
    for entry in entries:
        entry.rest_on(looked_at[0])

    def fill(world: World, side: int) -> Any:
        read, fired, rooms = world[READ], world[FIRED], world[ROOMS]
        world[READ], world[FIRED], world[ROOMS] = 0, 0, None
        value = compute(world, side) if by_side else compute(world)
        sides = everyone if world[READ] & NEARBY else world[READ]
        if sides & ~looked_at[side]:
            looked_at[side] |= sides
            entries[side].rest_on(sides)
        entries[side].hold(world, (value, world[FIRED]) if counting else value)
        world[READ], world[FIRED], world[ROOMS] = read, fired, rooms
        return value

    @inlined
    def recall(world: World, side: int = 0) -> Any:
        value = world[MEMO][base + side]
        if value is UNKNOWN:
            value = fill(world, side)
        world[READ] |= looked_at[side]
        return value

    @inlined
    def recall_late(world: World, side: int = 0) -> Any:
        if not world[VALID] >> base + side & 1:
            fill(world, side)
        world[READ] |= looked_at[side]
        return world[MEMO][base + side]

    @inlined
    def count_again(world: World, side: int = 0) -> Any:
        value, fired = recall_late(world, side)
        world[FIRED] |= fired
        return value

    return count_again if counting else recall_late if store.has_worlds else recall
