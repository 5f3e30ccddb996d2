"""A moment of a game as named records, which later orders leave as they are.

Values are held as `melthoen.core.types` describes: a piece, a side or a hex is its number.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from melthoen.core.packs.content import Content, Piece, Record
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.play.differences import Columns, changed_pieces
from melthoen.core.runtime import slots
from melthoen.core.runtime.slots import HEX, ID, SIDE, STATUS, TYPE, World
from melthoen.core.types import Number, Type


@dataclass(frozen=True)
class PieceState:
    id: str
    side: int
    type: Record
    hex: int | None
    """None if it is off the map."""
    variables: Mapping[str, Any] = field(default_factory=dict)
    index: int = 0
    status: str = "present"
    """Or "waiting", "left" or "eliminated"."""
    last_hex: int | None = None
    """Where it is, or last was."""
    strength: Number = 1
    """What the packs report as strength, and 0 once it is eliminated."""
    has_known_strength: bool = True
    """If it is hidden from whoever is shown the piece, `strength` is 0."""


@dataclass(frozen=True)
class Position:
    """The map, the pieces and every variable."""

    terrain: Sequence[Record | None]
    """For each hex; None in a hole."""
    hexsides: Mapping[tuple[int, int], Record]
    """By the pair of hexes, the lower first."""
    hex_variables: Mapping[str, Mapping[int, Any]] = field(default_factory=dict)
    """By name and hex. A hex that is left out has the variable's default."""
    pieces: Sequence[PieceState] = ()
    variables: Mapping[str, Any] = field(default_factory=dict)
    """The game's own."""
    side_variables: Sequence[Mapping[str, Any]] = ()
    links: Mapping[tuple[int, int], tuple[Record, ...]] = field(default_factory=dict)
    """By the pair of hexes that they join, the lower first."""

    @classmethod
    def as_written(cls, content: Content) -> "Position":
        """As the files give it, before any rule has run."""
        land = content.map
        pieces = tuple(
            PieceState(
                *(piece.id, piece.side, piece.type, piece.at, piece.variables, index),
                status="waiting" if piece.at is None else "present",
                last_hex=piece.at,
                strength=_written_strength(content, piece),
            )
            for index, piece in enumerate(content.pieces)
        )
        variables = content.start, content.side_variables
        return cls(land.terrain, land.hexsides, land.layers, pieces, *variables, links=land.links)

    def stacks(self) -> dict[int, list[PieceState]]:
        """The pieces in each occupied hex."""
        found: dict[int, list[PieceState]] = {}
        for piece in self.pieces:
            if piece.hex is not None:
                found.setdefault(piece.hex, []).append(piece)
        return found


def _written_strength(content: Content, piece: Piece) -> Number:
    """It is 0 for a value, which only the rules can work out."""
    if content.strength:
        return piece.type.get(content.strength.name) or 0
    return piece.variables.get(content.report.get("strength", ""), 1) or 0


class OpenWindow(NamedTuple):
    """A pause in which a side may answer an order."""

    name: str
    description: str
    about: tuple[tuple[Any, Type], ...]
    """What the rule that offered it gave it."""


class Course(NamedTuple):
    """How far a game has come."""

    turn: int
    phase: Record
    acting: int | None
    """The side that must decide."""
    window: OpenWindow | None
    winners: tuple[int, ...] | None
    """None until the end, and empty for a draw."""
    phases_played: int
    """In this turn, the present one included."""
    orders_given: int
    """In this phase."""
    forced_faces: tuple[int, ...]
    """The given die faces that have not been rolled yet."""


def piece_of(game: CompiledGame, world: World, index: int) -> PieceState:
    status, hex = world[STATUS][index].id, world[HEX][index]
    return PieceState(
        id=world[ID][index],
        side=world[SIDE][index],
        type=world[TYPE][index],
        hex=hex if status == "present" else None,
        variables={v.name: world[v.slot][index] for v in game.store.layout.of("unit")},
        index=index,
        status=status,
        last_hex=hex,
        strength=game.strength_of(world, index),
    )


class Snapshotter:
    """A piece that is as it was in the snapshot before is given as the very same record."""

    def __init__(self, game: CompiledGame) -> None:
        self._game = game
        self._pieces: tuple[Columns, tuple[PieceState, ...]] = {}, ()
        self._pairs: dict[int, tuple[Any, Any]] = {}

    def position_of(self, world: World) -> Position:
        declared = self._game.store.layout.of
        return Position(
            terrain=tuple(world[slots.TERRAIN]),
            hexsides=self._each_once(world, slots.HEXSIDES),
            links=self._each_once(world, slots.LINKS),
            hex_variables={v.name: world[v.slot].copy() for v in declared("hex")},
            pieces=self._pieces_of(world),
            variables={v.name: world[v.slot] for v in declared("game")},
            side_variables=tuple(
                {v.name: world[v.slot][side] for v in declared("side")}
                for side in range(self._game.store.sides)
            ),
        )

    def _pieces_of(self, world: World) -> tuple[PieceState, ...]:
        game, (columns, old), count = self._game, self._pieces, len(world[ID])
        changed, columns = changed_pieces(columns, world, game.store.layout.piece_slots)
        if game.program.strength and not game.strength:  # a value, which may read anything
            kept = (piece for piece in old[:count] if piece.index not in changed)
            changed |= {p.index for p in kept if p.strength != game.strength_of(world, p.index)}
        pieces: list[Any] = [*old[:count], *[None] * (count - len(old))]
        for index in changed:
            pieces[index] = piece_of(game, world, index)
        self._pieces = columns, (found := tuple(pieces))
        return found

    def _each_once(self, world: World, slot: int) -> Any:
        both_ways, found = self._pairs.get(slot, (None, None))
        if both_ways != world[slot]:
            found = {(a, b): it for (a, b), it in world[slot].items() if it and a < b}
            self._pairs[slot] = world[slot].copy(), found
        return found


def course_of(game: CompiledGame, world: World) -> Course:
    window = None
    if world[slots.WINDOWS]:
        name, given, _ = world[slots.WINDOWS][0]
        types = [p.type for p in game.program.context.named["window"][name].parameters]
        about = tuple(zip(given, types, strict=True))
        window = OpenWindow(name, game.rules["window"][name].description, about)
    return Course(
        turn=world[slots.TURN],
        phase=world[slots.PHASE],
        acting=world[slots.ACTING],
        window=window,
        winners=world[slots.WINNERS],
        phases_played=world[slots.PHASES_PLAYED],
        orders_given=world[slots.ORDERS_GIVEN],
        forced_faces=world[slots.FACES],
    )
