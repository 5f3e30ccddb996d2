"""Choosing who takes part in an order for a group, when not all of them should."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import fsum

from melthoen.bots.judge import Judge, Option
from melthoen.core.api import UNIT, Action, IllegalAction

_LARGEST = 10


def _group_at(action: Action) -> int | None:
    choices = enumerate(action.type.choices if action.type else ())
    return next((at for at, choice in choices if choice.group and choice.type == UNIT), None)


def _without(judge: Judge, action: Action, members: Sequence[int]) -> Option | None:
    """The same order with fewer members, if that is legal."""
    at, arguments = _group_at(action), list(action.arguments)
    assert action.type and at is not None
    arguments[at] = tuple(member for member in arguments[at] if member not in members)
    if arguments[at]:
        smaller = judge.state.action_of(action.type, arguments)
        with suppress(IllegalAction):
            with judge.state.trial():
                judge.dice.begin(0)
                judge.ahead.apply_with(smaller, judge.dice.choose)
            return judge.weigh(smaller)
    return None


def with_best_groups(judge: Judge, options: list[Option]) -> list[Option]:
    """Ranked orders, with the best and the largest group each cut down to its useful members."""
    if not options or _group_at(options[0].action) is None:
        return options
    if judge.study.is_attack(options[0].action):
        return _as_planned(judge, options)
    largest = max(options, key=lambda option: len(option.action.pieces))
    starts = [options[0]] * (options[0].gain > 0)
    starts += [largest] * (largest not in starts)
    found = [_trimmed(judge, start) for start in starts]
    others = [option for option in options if option not in starts]
    return sorted(found + others, key=lambda option: -option.gain)


def _members(action: Action) -> Sequence[int]:
    at = _group_at(action)
    return () if at is None else action.arguments[at] or ()


def _trimmed(judge: Judge, best: Option) -> Option:
    """Leave out each member that spoils it."""
    members = _members(best.action)
    for member in members[::-1] if 1 < len(members) <= _LARGEST else ():
        smaller = _without(judge, best.action, [member])
        best = smaller if smaller and smaller.gain > best.gain else best
    return best


def _as_planned(judge: Judge, options: list[Option]) -> list[Option]:
    """Each attack pays for the pieces that it takes from others, or else does without them."""
    able = {piece for option in options for piece in _members(option.action)}
    found, plan = [], cache(lambda theatre: theatre.plan({}, able))
    for option in options:
        jobs = [job for job in plan(judge.theatre(option.action)) if job.weapon]
        members, aimed = _members(option.action), _aimed_at(judge, option.action)
        taken, forgone = [], 0.0
        for job in (job for job in jobs if job.hex not in aimed):
            if parts := [part for part in job.team if part.piece in members]:
                taken += [part.piece for part in parts]
                loss = -job.change_by(-fsum(part.amount for part in parts))
                is_forced = job.weapon in judge.study.compulsory
                forgone += loss if is_forced else min(loss, job.harm + job.ground)
        found.append(option._replace(gain=option.gain - forgone))
        if taken and (smaller := _without(judge, option.action, taken)):
            found.append(smaller)
    found.sort(key=lambda option: -option.gain)
    if found[0].gain <= 0 < options[0].gain:
        return options  # the tables promised more for the other attacks than they hold
    return [_trimmed(judge, found[0]), *found[1:]] if judge.mind.breadth > 1 else found


def _aimed_at(judge: Judge, action: Action) -> set[int]:
    return {*action.hexes, *(judge.ahead.last_hexes[piece] for piece in action.pieces)}
