"""Seeded guesses, the same on every Python and platform."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from melthoen.core.packs.content import Content
from melthoen.core.runtime.chance import next_random, seed_of
from melthoen.core.runtime.slots import Variable
from melthoen.core.runtime.store import bounds_of
from melthoen.core.types import NEVER, Type

Item = TypeVar("Item")
_WIDEST = 10_000


class Lots:
    def __init__(self, *seed: object) -> None:
        self._state = seed_of(*seed)

    def below(self, count: int) -> int:
        self._state, bits = next_random(self._state)
        return bits * count >> 64

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.below(1 << 40))


def cut_at(items: list[Item], place: int) -> list[Item]:
    place %= len(items) or 1
    return items[place:] + items[:place]


def possible_values(content: Content, variable: Variable, type: Type) -> Sequence[Any]:
    """All that a variable, or an item of it, can be. It is empty if that cannot be listed."""
    if type.name == "number":
        low, high = bounds_of(variable)
        is_narrow = NEVER not in (-low, high) and high - low <= _WIDEST
        return range(int(-(-low // 1)), int(high // 1) + 1) if is_narrow else ()
    found: dict[str, Sequence[Any]] = {
        "flag": (False, True),
        "hex": content.map.grid.hexes,
        "direction": range(6),
        "side": range(len(content.records["sides"])),
        "record": list(content.records.get(type.of, {}).values()),
    }
    return found.get(type.name, ())
