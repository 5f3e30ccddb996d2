"""Choosing among orders that are not moves along a route, however many there are."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any

from melthoen.bots.judge import Judge, Option
from melthoen.core.api import Action, ActionType, OrderGroup

_TRIED = 40
_FINALISTS = 4
_GLANCE = 2
_LEVELS = 4


def ranked_orders(
    judge: Judge, groups: Sequence[OrderGroup], count: int = 1, *, all: bool = False
) -> list[Option]:
    """Some of the groups' orders with their gains, the best first.

    Each action's orders are run from the most promising down, until `count` of them pay. With
    `all`, the orders that the hints rule out come last instead of being left out.
    """
    by_type: dict[ActionType, list[Action]] = {}
    for group in groups:
        by_type.setdefault(group.type, []).extend(group)
    options: list[Option] = []
    for type, orders in by_type.items():
        paying = 0
        for level in _levels(judge, type, orders, all=all)[: _LEVELS + count - 1]:
            found = _raced(judge, type, level)
            options += found
            paying += sum(option.gain > 0 for option in found)
            if paying >= count:
                break
    return sorted(options, key=lambda option: -option.gain)


def _levels(
    judge: Judge, type: ActionType, orders: list[Action], *, all: bool
) -> list[list[Action]]:
    """The orders in groups of equal promise, the highest first."""
    promise = judge.hints.promises[type]
    if promise is None:
        return [orders]
    rated = []
    for order in orders:
        if (rating := promise(judge.state, order)) > 0 or all:
            rated.append((rating, order))
    rated.sort(key=lambda pair: -pair[0])
    return [[pair[1] for pair in level] for _, level in groupby(rated, key=lambda pair: pair[0])]


def _raced(judge: Judge, type: ActionType, orders: list[Action]) -> list[Option]:
    """Many orders get a glance each, and only the best of them a full hearing."""
    if len(orders) > _TRIED:
        orders = _selection(judge, type, orders)
    if len(orders) > _FINALISTS * 2:
        orders = sorted(orders, key=lambda order: -judge.weigh(order, order.mover, _GLANCE).gain)
        del orders[_FINALISTS:]
    return [judge.weigh(order, order.mover) for order in orders]


def _selection(judge: Judge, type: ActionType, orders: list[Action]) -> list[Action]:
    """As many orders for each record that can be chosen, those aimed at pieces first."""
    single = [(at, choice.type.name) for at, choice in enumerate(type.choices) if not choice.group]
    records = [at for at, kind in single if kind == "record"]
    hexes = [at for at, kind in single if kind == "hex"]
    pieces_at, salt = judge.ahead.pieces_at, judge.salt | 1

    def priority(entry: tuple[int, Action]) -> tuple[bool, int]:
        nth, arguments = entry[0], entry[1].arguments
        empty = any(arguments[at] is not None and not pieces_at[arguments[at]] for at in hexes)
        return empty, (nth + 1) * salt % (1 << 64)

    sorts: dict[tuple[Any, ...], list[Action]] = {}
    for _, order in sorted(enumerate(orders), key=priority):
        sorts.setdefault(tuple(order.arguments[at] for at in records), []).append(order)
    in_turn = [order for row in zip_longest(*sorts.values()) for order in row if order is not None]
    return in_turn[:_TRIED]
