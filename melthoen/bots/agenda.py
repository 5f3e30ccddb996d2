"""Which piece to think about next.

A bot remembers nothing, so it reads its place from the orders already given in this phase.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from melthoen.bots.moves import route_place
from melthoen.bots.other_orders import Block
from melthoen.core.language.program import ActionCode
from melthoen.core.play.actions import LegalActions
from melthoen.core.play.state import State
from melthoen.core.runtime.slots import ORDERS_GIVEN, TYPE, WINDOWS


class Item(NamedTuple):
    """One piece's orders, or all those that start with no piece."""

    piece: int | None
    moves: list[Block]
    deeds: list[Block]


def _recent(state: State) -> Iterator[tuple[int, ActionCode]]:
    """The piece and action of this phase's orders, the latest first."""
    link, phase_actions = state._history, state.game.program.actions
    for _ in range(state.world[ORDERS_GIVEN]):
        if not link:
            return
        verb, arguments, _, link = link
        words = []
        if arguments is None:  # a restored game holds its orders as text
            words = verb.casefold().split()
            verb = phase_actions.get(words[0], words[0])
        if verb == "end":
            return
        if not isinstance(verb, str) and verb.starts_with_piece and verb.phases:
            marker = verb.choices[0].marker
            if words:
                yield state.piece_index(words[words.index(marker, 1) + 1 if marker else 1]), verb
            else:
                yield arguments[0], verb


def agenda(
    state: State, legal: LegalActions, *, afresh: bool = False, once: bool = False
) -> Iterator[Item]:
    """The piece last dealt with, those that have had no order, and then the other orders.

    Pieces that do not fight come after those that do. Unless `afresh`, a piece moves only once.
    A piece that was passed over gets one second look when the rest have acted, or none if `once`.
    """
    items: dict[int | None, Item] = {}
    for verb, block in zip(legal.verbs, legal.blocks, strict=True):
        if block and not isinstance(verb, str):
            piece = None
            if verb.starts_with_piece:
                earlier = getattr(block, "earlier", None)
                piece = (earlier or block[0])[0]
            if piece not in items:
                items[piece] = Item(piece, [], [])
            (items[piece].deeds if route_place(verb) is None else items[piece].moves).append(
                (verb, block)
            )
    types = state.world[TYPE]

    def rank(piece: int) -> tuple[bool, int]:
        return not types[piece].f_fights, piece

    pieces = sorted((piece for piece in items if piece is not None), key=rank)
    recent = [] if afresh or state.world[WINDOWS] else list(_recent(state))
    if recent:
        last, done = recent[0][0], {piece for piece, _ in recent}
        if last in items:
            moved = any(piece == last and route_place(verb) is not None for piece, verb in recent)
            yield items[last]._replace(moves=[]) if moved else items[last]
        pieces = [piece for piece in pieces if piece not in done]
        ranks = [rank(piece) for piece, _ in recent]
        second_round = any(later < earlier for later, earlier in pairwise(ranks))
        if once or second_round or ranks[0][0] > ranks[-1][0]:
            pieces = [piece for piece in pieces if rank(piece) > rank(last)]
        pieces.sort(key=lambda piece: (not types[piece].f_fights, rank(piece) < rank(last)))
    yield from (items[piece] for piece in pieces)
    if None in items:
        yield items[None]
