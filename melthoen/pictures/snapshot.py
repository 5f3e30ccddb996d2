"""What a picture shows. Values are held as `melthoen.core.types` describes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from melthoen.core.packs.content import Content, Record


@dataclass(frozen=True)
class Counter:
    """One piece. With no `hex` it is off the map."""

    id: str
    side: int
    type: Record
    hex: int | None
    variables: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Snapshot:
    terrain: Sequence[Record | None]
    """For each hex; None in a hole."""
    hexsides: Mapping[tuple[int, int], Record]
    """By the pair of hexes, the lower first."""
    hex_variables: Mapping[str, Mapping[int, Any]] = field(default_factory=dict)
    """By name and hex. A hex that is left out has the variable's default."""
    pieces: Sequence[Counter] = ()

    @classmethod
    def of(cls, content: Content) -> "Snapshot":
        """The map and the pieces as the files give them, before any rule has run."""
        pieces = tuple(Counter(p.id, p.side, p.type, p.at, p.variables) for p in content.pieces)
        return cls(content.map.terrain, content.map.hexsides, content.map.layers, pieces)

    def stacks(self) -> dict[int, list[Counter]]:
        """The pieces in each occupied hex."""
        found: dict[int, list[Counter]] = {}
        for piece in self.pieces:
            if piece.hex is not None:
                found.setdefault(piece.hex, []).append(piece)
        return found
