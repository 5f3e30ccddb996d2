"""What a side remembers. It is part of the position of a game that hides something."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from melthoen.core.packs.content import Record
from melthoen.core.types import Type


class Sighting(NamedTuple):
    """A piece as a side sees it, or last saw it."""

    side: int
    status: Record
    hex: int | None
    turn: int
    type: Record | None
    """As it was last identified, if it ever was."""
    variables: Mapping[int, Any]
    """By slot, the last value known. A secret list has None for each item."""
    is_spotted: bool = True
    is_identified: bool = True
    is_met: bool = False
    """A piece of the side ran into it in that hex and turn."""

    @property
    def is_current(self) -> bool:
        """In sight, or known to be gone."""
        return self.is_spotted or self.status.id in ("left", "eliminated")


class Memory(NamedTuple):
    sightings: tuple[Sighting | None, ...] = ()
    """By piece, as far as the last that has been seen."""
    trodden: int = 0
    """The hexes where the side's pieces have stood."""
    unseen: Mapping[Type, tuple[Any, ...]] = {}
    """For each type of item, those that may be in the secret lists which it cannot see."""
    decisions: int = 0
    """How many orders it has given."""
    own_orders: int = 0
    """One bit for each order of this phase, the latest lowest, which is set if it gave it."""
    futile: tuple[str, ...] = ()
    """Its orders that have come to nothing since it last gave another."""

    def of(self, piece: int) -> Sighting | None:
        return self.sightings[piece] if piece < len(self.sightings) else None

    def spots(self, piece: int) -> bool:
        return (found := self.of(piece)) is not None and found.is_current

    def identifies(self, piece: int) -> bool:
        return (found := self.of(piece)) is not None and found.is_identified
