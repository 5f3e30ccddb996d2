"""Finding pieces. Each look is noted in the world, so that a cache knows what it rests on."""

from collections.abc import Iterable, Sequence

from melthoen.core.packs.content import Record
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import (
    ACTING,
    HEX,
    NEARBY,
    PHASE,
    PIECES_AT,
    PIECES_OF,
    READ,
    SEEN,
    SIDE,
    STAGE,
    STATUS,
    TYPE,
    World,
)
from melthoen.core.runtime.stages import PHASE_OPEN, PHASE_OVER

Pieces = tuple[int, ...]


@inlined
def pieces_at(world: World, hex: int) -> Pieces:
    world[READ] |= NEARBY
    world[SEEN].add(hex)
    return world[PIECES_AT][hex]  # type: ignore[no-any-return]


@inlined
def units_at(world: World, hex: int) -> Pieces:
    world[READ] |= NEARBY
    world[SEEN].add(hex)
    pieces: Pieces = world[PIECES_AT][hex]
    for unit in pieces:
        if not world[TYPE][unit].f_fights:
            pieces = tuple([other for other in pieces if world[TYPE][other].f_fights])
            break
    return pieces


@inlined
def roster(world: World, slot: int, side: int | None) -> Pieces:
    if side is None:
        return ()
    world[READ] |= 2 << side
    return world[slot][side]  # type: ignore[no-any-return]


def rosters(world: World, slot: int, sides: Sequence[int]) -> Pieces:
    if len(sides) == 1:
        return roster(world, slot, sides[0])
    return tuple(sorted([unit for side in sides for unit in roster(world, slot, side)]))


def with_status(world: World, side: int, status: Record) -> Pieces:
    world[READ] |= 2 << side
    sides = world[SIDE]
    return tuple(
        [unit for unit, its in enumerate(world[STATUS]) if its is status and sides[unit] == side]
    )


def area_of_pieces(world: World, pieces: Iterable[int]) -> int:
    area, hexes = 0, world[HEX]
    for unit in pieces:
        if (hex := hexes[unit]) is not None:
            area |= 1 << hex
    return area


@inlined
def my_side(world: World) -> int:
    side: int | None = world[ACTING]
    if side is None:
        message = 'no side is acting now, so "my" and "enemy" mean nobody'
        raise Failure(message, _why_nobody_acts(world))
    return side


def _why_nobody_acts(world: World) -> str:
    if world[STAGE] in (PHASE_OPEN, PHASE_OVER):
        phase, sides = world[PHASE], len(world[PIECES_OF])
        player, about = phase["player"], f'the phase "{phase.id}" ({phase.span})'
        if not player:
            return f'{about} has no "player": give it one, or name the side'
        if player > sides:
            return f'{about} has "player: {player}", but the scenario has {sides} sides'
    return "name the side"
