"""Choosing among orders that are not moves along a route, however many there are."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any

from melthoen.bots.judge import Judge, Option
from melthoen.core.language.program import ActionCode
from melthoen.core.play.actions import Action, Moment
from melthoen.core.runtime import limits
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.slots import PIECES_AT, STEPS

Block = tuple[ActionCode, Sequence[Arguments]]

_TRIED = 40
_FINALISTS = 4
_GLANCE = 2
_LEVELS = 4


def ranked_deeds(
    judge: Judge, blocks: Sequence[Block], moment: Moment, count: int = 1, *, all: bool = False
) -> list[Option]:
    """Some of the blocks' orders with their gains, the best first.

    Each action's orders are run from the most promising down, until `count` of them pay. With
    `all`, the orders that the hints rule out come last instead of being left out.
    """
    by_verb: dict[ActionCode, list[Arguments]] = {}
    for verb, block in blocks:
        by_verb.setdefault(verb, []).extend(block)
    options: list[Option] = []
    for verb, orders in by_verb.items():
        paying = 0
        for level in _levels(judge, verb, orders, all=all)[: _LEVELS + count - 1]:
            found = _raced(judge, verb, level, moment)
            options += found
            paying += sum(option.gain > 0 for option in found)
            if paying >= count:
                break
    return sorted(options, key=lambda option: -option.gain)


def _levels(
    judge: Judge, verb: ActionCode, orders: list[Arguments], *, all: bool
) -> list[list[Arguments]]:
    """The orders in groups of equal promise, the highest first."""
    promise, world = judge.hints.promises[verb], judge.world
    if promise is None:
        return [orders]
    rated = []
    for arguments in orders:
        world[STEPS] = limits.STEPS
        if (rating := promise(world, arguments)) > 0 or all:
            rated.append((rating, arguments))
    rated.sort(key=lambda pair: -pair[0])
    return [[pair[1] for pair in level] for _, level in groupby(rated, key=lambda pair: pair[0])]


def _raced(judge: Judge, verb: ActionCode, orders: list[Arguments], moment: Moment) -> list[Option]:
    """Many orders get a glance each, and only the best of them a full hearing."""
    if len(orders) > _TRIED:
        orders = _selection(judge, verb, orders)
    entries = [
        (Action(verb, arguments, moment), arguments[0] if verb.starts_with_piece else None)
        for arguments in orders
    ]
    if len(entries) > _FINALISTS * 2:
        entries.sort(key=lambda entry: -judge.weigh(entry[0], entry[1], _GLANCE).gain)
        del entries[_FINALISTS:]
    return [judge.weigh(action, piece) for action, piece in entries]


def _selection(judge: Judge, verb: ActionCode, orders: list[Arguments]) -> list[Arguments]:
    """As many orders for each record that can be chosen, those aimed at pieces first."""
    single = [(at, choice.type.name) for at, choice in enumerate(verb.choices) if not choice.group]
    records = [at for at, kind in single if kind == "record"]
    hexes = [at for at, kind in single if kind == "hex"]
    pieces_at, salt = judge.world[PIECES_AT], judge.salt | 1

    def priority(entry: tuple[int, Arguments]) -> tuple[bool, int]:
        nth, arguments = entry
        empty = any(arguments[at] is not None and not pieces_at[arguments[at]] for at in hexes)
        return empty, (nth + 1) * salt % (1 << 64)

    sorts: dict[tuple[Any, ...], list[Arguments]] = {}
    for _, arguments in sorted(enumerate(orders), key=priority):
        sorts.setdefault(tuple(arguments[at] for at in records), []).append(arguments)
    in_turn = [order for row in zip_longest(*sorts.values()) for order in row if order is not None]
    return in_turn[:_TRIED]
