"""What a picture shows. Values are held as `melthoen.core.types` describes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from melthoen.core.packs.content import Content, Record
from melthoen.core.runtime.slots import HEX, HEXSIDES, ID, SIDE, STATUS, TERRAIN, TYPE

if TYPE_CHECKING:
    from melthoen.core.play.state import State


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

    @classmethod
    def of_state(cls, state: "State") -> "Snapshot":
        """A game as it stands. Later orders leave the snapshot as it is."""
        world, store = state.world, state.game.store
        variables = store.layout.of("unit")
        pieces = tuple(
            Counter(
                id,
                world[SIDE][at],
                world[TYPE][at],
                world[HEX][at] if world[STATUS][at] is store.present else None,
                {variable.name: world[variable.slot][at] for variable in variables},
            )
            for at, id in enumerate(world[ID])
        )
        hexsides = {(a, b): found for (a, b), found in world[HEXSIDES].items() if found and a < b}
        marks = {variable.name: dict(world[variable.slot]) for variable in store.layout.of("hex")}
        return cls(tuple(world[TERRAIN]), hexsides, marks, pieces)

    def stacks(self) -> dict[int, list[Counter]]:
        """The pieces in each occupied hex."""
        found: dict[int, list[Counter]] = {}
        for piece in self.pieces:
            if piece.hex is not None:
                found.setdefault(piece.hex, []).append(piece)
        return found
