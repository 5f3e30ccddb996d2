"""Remembering the values that take only a side, or nothing.

The compiler says which variables a value can read. Running it shows whose pieces it looks at.
A write to such a variable, on a piece of such a side, makes the world forget the value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.slots import FIRED, MEMO, NEARBY, READ, ROOMS, VALID, World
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


def remembered(
    compute: Callable[..., Any], reads: Reads, store: Store, *, by_side: bool, counting: bool
) -> Callable[..., Any]:
    """A value that is worked out once for as long as it holds.

    With `counting`, the rules that fired are remembered too, so they do not depend on the cache.
    """
    count = max(1, store.sides)
    base, store.memo_size = store.memo_size, store.memo_size + count
    bits = [1 << base + side for side in range(count)]
    everyone = (1 << count) - 1 << 1
    looked_at = [everyone * reads.anyone] * count

    def watch(mask: int, sides: int, bit: int) -> None:
        while mask:
            slot = mask.bit_length() - 1
            mask ^= 1 << slot
            for side in range(count):
                if sides & 2 << side:
                    store.outdates[slot][side] |= bit

    read = reads.shared | reads.own
    store.watched.update(slot for slot in range(read.bit_length()) if read >> slot & 1)
    for bit in bits:
        watch(reads.shared, everyone, bit)
        watch(reads.own, looked_at[0], bit)

    def fill(world: World, side: int) -> None:
        read, fired, rooms = world[READ], world[FIRED], world[ROOMS]
        world[READ], world[FIRED], world[ROOMS] = 0, 0, None
        value = compute(world, side) if by_side else compute(world)
        sides = everyone if world[READ] & NEARBY else world[READ]
        if sides & ~looked_at[side]:
            looked_at[side] |= sides
            watch(reads.own, sides, bits[side])
        world[MEMO][base + side] = (value, world[FIRED]) if counting else value
        world[VALID] |= bits[side]
        world[READ], world[FIRED], world[ROOMS] = read, fired, rooms

    @inlined
    def recall(world: World, side: int = 0) -> Any:
        if not world[VALID] & bits[side]:
            fill(world, side)
        world[READ] |= looked_at[side]
        return world[MEMO][base + side]

    @inlined
    def count_again(world: World, side: int = 0) -> Any:
        value, fired = recall(world, side)
        world[FIRED] |= fired
        return value

    return count_again if counting else recall
