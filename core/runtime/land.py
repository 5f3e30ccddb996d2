"""Naming each state of the land by the writes that led to it, so that games share cost maps."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True, eq=False, repr=False)
class Land:
    earlier: Any = None
    hex: int = 0
    """Where it differs from the earlier land."""
    depth: int = 0

    def differing(self, other: "Land") -> set[int]:
        """The hexes that were written in either since the two parted."""
        found, land = set(), self
        while land is not other:
            if land.depth < other.depth:
                land, other = other, land
            found.add(land.hex)
            land = land.earlier
        return found


class Lands:
    """The same writes give the same `Land`, for as long as there is room to remember them."""

    def __init__(self, hexes: int) -> None:
        self.start, self._room = Land(), 2_000 + 2 * hexes
        self._known: dict[Hashable, Land] = {}

    def after(self, land: Land, slot: int, key: Any, value: Any) -> Land:
        """The key is a hex, or the two hexes of a hexside."""
        write = land, slot, key, value
        found = self._known.get(write)
        if found is None:
            if len(self._known) > self._room:
                self._known.clear()
            hex = key[0] if isinstance(key, tuple) else key
            found = self._known[write] = Land(land, hex, land.depth + 1)
        return found
