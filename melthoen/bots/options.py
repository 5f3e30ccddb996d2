"""The orders of one piece that are worth running, each with its gain."""

from functools import partial

from melthoen.bots import weights
from melthoen.bots.agenda import Item
from melthoen.bots.groups import with_best_groups
from melthoen.bots.judge import Judge, Option
from melthoen.bots.moves import ranked_moves
from melthoen.bots.other_orders import ranked_orders
from melthoen.core.api import Destinations, area_of

_MUCH_BETTER = 1.3


def options(judge: Judge, item: Item, count: int = 1, *, any_gain: bool = False) -> list[Option]:
    """The orders of one piece that were worth running, the preferred one first."""
    attacks = [group for group in item.others if group.type in judge.study.attacks]
    found = with_best_groups(judge, ranked_orders(judge, attacks, count))
    is_urgent = item.moves and count == 1
    rest = [group for group in item.others if group not in attacks]
    strike = found[0] if is_urgent and found and found[0].gain > 0 else None
    moves = _moves(judge, item, count, any_gain)
    if strike and (not moves or _comes_first(judge, strike, moves[0])):
        found += ranked_orders(judge, rest, count, foresee=False)
        return sorted(found, key=lambda option: -option.gain)
    found += moves
    is_busy = any(o.merits and o.gain > weights.PRESSING * judge.study.worth.piece for o in found)
    others = with_best_groups(judge, ranked_orders(judge, rest, count, foresee=not is_busy))
    if is_urgent and others and others[0].gain > 0 and _is_free(judge, item, others[0]):
        return others
    best = max(found, key=lambda option: option.gain, default=None)
    if is_urgent and best and best.merits and best.gain > 0:
        others = [other for other in others if not _can_wait(judge, other, best)]
    return sorted(found + others, key=lambda option: -option.gain)


def _is_free(judge: Judge, item: Item, first: Option) -> bool:
    """Whether an order leaves its piece all the moves that it had."""
    with judge.state.trial():
        judge.play(first.action, 0)
        left = [len(judge.ahead.orders_of(group.type, item.piece)) for group in item.moves]
    return all(count >= len(group) for count, group in zip(left, item.moves, strict=True))


def _can_wait(judge: Judge, order: Option, move: Option) -> bool:
    """Whether it is a stance that outbids a move, and could as well be taken after it."""
    if order.gain < move.gain or order.later <= 0 or len(order.action.arguments) > 1:
        return False
    with judge.state.trial():
        judge.play(move.action, 0)
        groups = judge.ahead.actions_of(order.action.arguments[0]).groups()
        return any(group.type is order.action.type for group in groups)


def _moves(judge: Judge, item: Item, count: int, any_gain: bool) -> list[Option]:
    if item.piece is None or not item.moves:
        return []
    piece, every, area = item.piece, [Destinations(group) for group in item.moves], 0
    for ends in every:
        area |= ends.area
    is_free = count == 1 and not any(
        group.type in judge.study.rations.actions for group in item.moves
    )
    rehearse = judge.mind.rehearse if is_free else None
    if rehearse and judge.rating(piece).is_in_the_fray(area):
        count, any_gain = judge.mind.finalists, True
    else:
        rehearse = None
    ranked = partial(ranked_moves, judge, piece, any_gain=any_gain, varied=bool(rehearse))
    found = [option for ends in every for option in ranked(ends, count)]
    found.sort(key=lambda option: -option.gain)
    return rehearse(judge, found, piece) if rehearse and found else found


def _comes_first(judge: Judge, strike: Option, move: Option) -> bool:
    if _allows(judge, strike, move):
        return not _aims(judge, move)
    is_extra = judge.rating(move.action.arguments[0]).openings.skirmishes
    return is_extra and weights.AIM * strike.gain > move.gain


def _aims(judge: Judge, move: Option) -> bool:
    """Whether it leads to a much better attack than the piece has from where it is."""
    rating = judge.rating(move.action.arguments[0])
    assert move.merits and rating.staying
    there = move.merits.opening + rating.staying.opening
    return there > _MUCH_BETTER * rating.openings.at(rating.start, 1) > 0


def _allows(judge: Judge, first: Option, move: Option) -> bool:
    """Whether the piece can still go where the move would take it."""
    piece, ends = move.action.arguments[0], area_of(move.action.hexes[-1:])
    with judge.state.trial():
        judge.play(first.action, 0)
        groups = (g for g in judge.ahead.actions_of(piece).groups() if g.type.moves_its_piece)
        return any(Destinations(group).area & ends for group in groups)
