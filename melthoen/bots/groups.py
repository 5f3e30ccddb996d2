"""Choosing who takes part in an order for a group, when not all of them should."""

from collections.abc import Sequence
from contextlib import suppress

from melthoen.bots.judge import Judge, Option
from melthoen.core.api import UNIT, Action, IllegalAction

_LARGEST = 10


def _group_at(action: Action) -> int | None:
    choices = enumerate(action.type.choices if action.type else ())
    return next((at for at, choice in choices if choice.group and choice.type == UNIT), None)


def _without(judge: Judge, action: Action, at: int, members: Sequence[int]) -> Option | None:
    """The same order with fewer members, if that is legal."""
    assert action.type
    arguments = list(action.arguments)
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
    largest = max(options, key=lambda option: len(option.action.pieces))
    starts = [options[0]] * (options[0].gain > 0)
    starts += [largest] * (largest not in starts and not judge.study.is_attack(largest.action))
    found = [_trimmed(judge, start, options) for start in starts]
    others = [option for option in options if option not in starts]
    if judge.study.is_attack(options[0].action):
        return found + others
    return sorted(found + others, key=lambda option: -option.gain)


def _trimmed(judge: Judge, best: Option, rivals: Sequence[Option]) -> Option:
    """Leave out each member that adds nothing, or would add more to another order."""
    at = _group_at(best.action)
    if at is None or not 1 < len(best.action.arguments[at] or ()) <= _LARGEST:
        return best
    aim = best.action.arguments[:at]
    others = [
        o for o in rivals if o.action.type is best.action.type and o.action.arguments[:at] != aim
    ]
    for member in best.action.arguments[at][::-1]:
        other = next((o for o in others if o.gain > 0 and member in o.action.arguments[at]), None)
        is_wary = judge.mind.breadth > 1 or not judge.study.is_attack(best.action)
        if not (other or is_wary) or not (smaller := _without(judge, best.action, at, [member])):
            continue
        elsewhere = 0.0
        if other:
            busy = [m for m in best.action.arguments[at] if m != member]
            shared = any(m in busy for m in other.action.arguments[at])
            helped = _without(judge, other.action, at, busy) if shared else other
            alone = _without(judge, other.action, at, [*busy, member])
            elsewhere = max(0, helped.gain if helped else 0) - max(0, alone.gain if alone else 0)
        if smaller.gain + max(0, elsewhere) * (smaller.gain > 0) > best.gain:
            best = smaller
    return best
