"""Choosing among orders that are not moves along a route, however many there are."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from math import fsum
from operator import sub
from typing import Any

from melthoen.bots.judge import Judge, Option
from melthoen.bots.study.drill import Weapon
from melthoen.core.api import Action, ActionType, OrderGroup

_TRIED = 40
_FINALISTS = 3
_GLANCE = 2
_LEVELS = 4


def ranked_orders(
    judge: Judge,
    groups: Sequence[OrderGroup],
    count: int = 1,
    *,
    all: bool = False,
    foresee: bool = True,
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
            found = _raced(judge, type, level, foresee=foresee)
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


def _raced(judge: Judge, type: ActionType, orders: list[Action], *, foresee: bool) -> list[Option]:
    """Many orders get a glance each, and only the best of them a full hearing."""
    if len(orders) > 1 and (weapon := judge.study.attacks.get(type)):
        orders = _likeliest(judge, weapon, orders)
    if len(orders) > _TRIED:
        orders = _selection(judge, type, orders)
    if len(orders) > _FINALISTS * 2 * judge.mind.breadth:
        glanced = [judge.weigh(order, _GLANCE, foresee=foresee) for order in orders]
        glanced.sort(key=lambda option: -option.gain)
        is_sure = all(len(option.outcomes) == 1 for option in glanced)
        if is_sure:
            return glanced
        orders = [option.action for option in glanced[:_FINALISTS]]
    return [judge.weigh(order, foresee=foresee) for order in orders]


def _likeliest(judge: Judge, weapon: Weapon, orders: list[Action]) -> list[Action]:
    """The attacks that the tables think best, if they can tell them all apart."""
    if any(choice.type.name not in ("unit", "hex", "flag") for choice in weapon.action.choices):
        return orders
    outlook, ahead, hexes, rated = judge.situation.outlook, judge.ahead, judge.ahead.last_hexes, []
    for order in orders:
        named = (*order.hexes, *(hexes[piece] for piece in order.pieces))
        aimed = next((hex for hex in named if judge.situation.foes_area >> hex & 1), None)
        own = [piece for piece in order.pieces if piece in ahead.pieces_of[judge.side]]
        arms = [(f, a) for f in outlook.forces(own) for a in f.profile.arms if a.weapon is weapon]
        if aimed is None or not arms:
            return orders
        target = outlook.targets(outlook.forces(ahead.pieces_at[aimed]))[aimed]
        force, arm = arms[0]
        if weapon.joint:
            gain = target.together(weapon, fsum(arm.power for _, arm in arms))
        else:
            distance = outlook.grid.distance(hexes[force.piece], target.hex)
            gain = sub(*target.alone(force.profile, weapon, max(arm.near, min(arm.far, distance))))
        rated.append((gain, len(arms), target.hex, order))
    rated.sort(key=lambda entry: (-entry[0], -entry[1]))
    largest: dict[int, int] = {}
    for _, size, hex, _ in rated:
        largest[hex] = max(size, largest.get(hex, 0))
    whole = [order for _, size, hex, order in rated if size == largest[hex]]
    return whole[: _FINALISTS * judge.mind.breadth * (2 if weapon.joint else 1)]


def _selection(judge: Judge, type: ActionType, orders: list[Action]) -> list[Action]:
    """As many orders for each record that can be chosen, those aimed at pieces first."""
    single = [(at, choice.type.name) for at, choice in enumerate(type.choices) if not choice.group]
    records = [at for at, kind in single if kind == "record"]
    hexes = [at for at, kind in single if kind == "hex"]
    pieces_at, salt = judge.ahead.pieces_at, judge.salt | 1
    wanted = judge.fortunes.progress.wanted

    def priority(entry: tuple[int, Action]) -> tuple[bool, int]:
        nth, arguments = entry[0], entry[1].arguments
        named = [arguments[at] for at in hexes if arguments[at] is not None]
        empty = any(not pieces_at[hex] and not wanted >> hex & 1 for hex in named)
        return empty, (nth + 1) * salt % (1 << 64)

    sorts: dict[tuple[Any, ...], list[Action]] = {}
    for _, order in sorted(enumerate(orders), key=priority):
        sorts.setdefault(tuple(order.arguments[at] for at in records), []).append(order)
    in_turn = [order for row in zip_longest(*sorts.values()) for order in row if order is not None]
    return in_turn[:_TRIED]
