"""Which piece to think about next.

A bot remembers nothing, so it reads its place from the orders already given in this phase.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from melthoen.core.api import LegalActions, OrderGroup
from melthoen.core.api.lookahead import Lookahead


class Item(NamedTuple):
    """One piece's orders, or all those that start with no piece."""

    piece: int | None
    moves: list[OrderGroup]
    others: list[OrderGroup]


def agenda(
    ahead: Lookahead, legal: LegalActions, *, afresh: bool = False, once: bool = False
) -> Iterator[Item]:
    """The piece last dealt with, those that have had no order, and then the other orders.

    Pieces that do not fight come after those that do. Unless `afresh`, a piece moves only once.
    A piece that was passed over gets one second look when the rest have acted, or none if `once`.
    """
    items: dict[int | None, Item] = {}
    for group in legal.groups():
        if group.piece not in items:
            items[group.piece] = Item(group.piece, [], [])
        item = items[group.piece]
        (item.moves if group.type.moves_its_piece else item.others).append(group)
    types = ahead.types

    def rank(piece: int) -> tuple[bool, int]:
        return not types[piece]["fights"], piece

    pieces = sorted((piece for piece in items if piece is not None), key=rank)
    recent = [] if afresh or ahead.state.window else list(ahead.orders_this_phase())
    if recent:
        last, done = recent[0].piece, {piece for piece, _ in recent}
        if last in items:
            moved = any(piece == last and type.moves_its_piece for piece, type in recent)
            yield items[last]._replace(moves=[]) if moved else items[last]
        pieces = [piece for piece in pieces if piece not in done]
        ranks = [rank(piece) for piece, _ in recent]
        second_round = any(later < earlier for later, earlier in pairwise(ranks))
        if once or second_round or ranks[0][0] > ranks[-1][0]:
            pieces = [piece for piece in pieces if rank(piece) > rank(last)]
        pieces.sort(key=lambda piece: (not types[piece]["fights"], rank(piece) < rank(last)))
    yield from (items[piece] for piece in pieces)
    if None in items:
        yield items[None]
