"""Who dealt the losses of an order, as far as its rules have said with `credit losses of`."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from melthoen.core.play.changes import Write
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.runtime.slots import CREDIT, ID, JOURNAL, World
from melthoen.core.types import Number


class Credit(NamedTuple):
    dealers: tuple[int, ...]
    share: float
    """Of all that the piece lost in the order."""


def credits_of(
    game: CompiledGame, world: World, writes: Sequence[Write]
) -> dict[int, list[Credit]]:
    """By the piece that lost. Its first line holds from the start, and each until the next."""
    lines: dict[int, list[tuple[int, tuple[int, ...]]]] = {}
    for at, write in enumerate(writes):
        for piece in dict.fromkeys(write.old[0]) if write.slot == CREDIT else ():
            own = lines.setdefault(piece, [])
            own.append((at if own else 0, write.old[1]))
    strengths = _strengths(game, world, writes, {p: own for p, own in lines.items() if own[1:]})
    found = {}
    for piece, own in lines.items():
        drops = [max(0, old - new) for old, new in pairwise(strengths.get(piece, (1, 0)))]
        found[piece] = [
            Credit(dealers, float(drop / sum(drops)))
            for (_, dealers), drop in zip(own, drops, strict=True)
            if drop
        ]
    return found


def _strengths(
    game: CompiledGame,
    world: World,
    writes: Sequence[Write],
    lines: dict[int, list[tuple[int, tuple[int, ...]]]],
) -> dict[int, list[Number]]:
    """Of each piece, as each of its lines began to hold and at the end."""
    found = {piece: [game.strength_of(world, piece)] for piece in lines}
    if lines:
        past = game.store.copy(world)
        past[JOURNAL] = [write[:3] for write in writes]
        for at, piece in sorted(((at, p) for p in lines for at, _ in lines[p]), reverse=True):
            game.store.undo(past, at)
            is_made = piece < len(past[ID])
            found[piece].insert(0, game.strength_of(past, piece) if is_made else found[piece][0])
    return found
