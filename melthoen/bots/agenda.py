"""Which piece to think about next.

A bot remembers nothing, so it reads its place from the orders already given in this phase.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from melthoen.bots.judge import Judge
from melthoen.core.api import LegalActions, OrderGroup


class Item(NamedTuple):
    """One piece's orders, or all those that start with no piece."""

    piece: int | None
    moves: list[OrderGroup]
    others: list[OrderGroup]


def rank_of(judge: Judge, piece: int) -> tuple[bool, float, int]:
    """Those that do not fight come last, and where pieces attack together, the strongest first."""
    study, type = judge.study, judge.ahead.types[piece]
    mass = study.fights_jointly and study.mass_of(judge.ahead.sides[piece], type)
    return not type["fights"], -mass, piece


def agenda(judge: Judge, legal: LegalActions, *, afresh: bool = False) -> Iterator[Item]:
    """The side's own orders, the piece last dealt with, the other pieces, and the joint attacks.

    Unless `afresh`, a piece moves only once. A piece that was passed over gets one second look when
    the rest have acted, but not from a hasty mind.
    """
    items: dict[int | None, Item] = {}
    heeds = None if afresh else judge.mind.heeds
    for group in filter(heeds, legal.groups()) if heeds else legal.groups():
        if group.piece not in items:
            items[group.piece] = Item(group.piece, [], [])
        item = items[group.piece]
        (item.moves if group.type.moves_its_piece else item.others).append(group)
    ahead, study = judge.ahead, judge.study
    types, general = ahead.types, items.get(None, Item(None, [], [])).others
    attacks = [group for group in general if group.type in study.attacks]
    if len(attacks) < len(general):
        yield Item(None, [], [group for group in general if group not in attacks])
    rank = partial(rank_of, judge)
    pieces = sorted((piece for piece in items if piece is not None), key=rank)
    recent = [] if afresh or ahead.state.window else list(ahead.orders_this_phase())
    if recent and not any(type in study.rations.actions for _, type in recent):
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
        if second_round or judge.mind.is_hasty or ranks[0][0] > ranks[-1][0]:
            pieces = [piece for piece in pieces if rank(piece) > rank(last)]
        pieces.sort(key=lambda piece: (not types[piece]["fights"], rank(piece) < rank(last)))
    yield from (items[piece] for piece in pieces)
    if attacks:
        yield Item(None, [], attacks)
