"""Which piece to think about next.

A bot remembers nothing, so it reads its place from the orders already given in this phase.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from melthoen.bots.judge import Judge
from melthoen.core.api import LegalActions, OrderGroup


class Item(NamedTuple):
    """One piece's orders, or all those that start with no piece."""

    piece: int | None
    moves: list[OrderGroup]
    others: list[OrderGroup]


def agenda(judge: Judge, legal: LegalActions, *, afresh: bool = False) -> Iterator[Item]:
    """The side's own orders, the piece last dealt with, the other pieces, and the joint attacks.

    Pieces that do not fight come last. Where pieces attack together, the strongest types come
    first. Unless `afresh`, a piece moves only once. A piece that was passed over gets one second
    look when the rest have acted.
    """
    items: dict[int | None, Item] = {}
    for group in legal.groups():
        if group.type.moves_its_piece and group.piece == judge.mind.resting:
            continue
        if group.piece not in items:
            items[group.piece] = Item(group.piece, [], [])
        item = items[group.piece]
        (item.moves if group.type.moves_its_piece else item.others).append(group)
    ahead, study = judge.ahead, judge.study
    types, general = ahead.types, items.get(None, Item(None, [], [])).others
    attacks = [group for group in general if group.type in study.attacks]
    if len(attacks) < len(general):
        yield Item(None, [], [group for group in general if group not in attacks])

    def rank(piece: int) -> tuple[bool, float, int]:
        mass = study.fights_jointly and study.mass_of(ahead.sides[piece], types[piece])
        return not types[piece]["fights"], -mass, piece

    pieces = sorted((piece for piece in items if piece is not None), key=rank)
    recent = [] if afresh or ahead.state.window else list(ahead.orders_this_phase())
    if recent and not any(type in study.rationed for _, type in recent):
        last = recent[0].piece
        if last in items:
            moved = any(piece == last and type.moves_its_piece for piece, type in recent)
            if moved and (hex := ahead.hex_of(last)) is not None:
                repeats = study.profiles.of(ahead, [last])[0].pace.repeats
                moved = not repeats and not study.sites.area >> hex & 1
            yield items[last]._replace(moves=[]) if moved else items[last]
        done = {piece for piece, type in recent if type.moves_its_piece or type in study.attacks}
        pieces = [piece for piece in pieces if piece not in done and piece != last]
        ranks = [rank(piece) for piece, _ in recent]
        second_round = any(later < earlier for later, earlier in pairwise(ranks))
        if second_round or ranks[0][0] > ranks[-1][0]:
            pieces = [piece for piece in pieces if rank(piece) > rank(last)]
        pieces.sort(key=lambda piece: (not types[piece]["fights"], rank(piece) < rank(last)))
    yield from (items[piece] for piece in pieces)
    if attacks:
        yield Item(None, [], attacks)
