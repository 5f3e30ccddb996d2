"""Orders that are worth giving only for what they allow, such as playing a card."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Protocol

from melthoen.bots.agenda import agenda
from melthoen.bots.judge import Judge, Option
from melthoen.bots.options import options
from melthoen.core.api import Action, LegalActions

_CHAINS = 12
"""How many such orders are followed up."""
_DEEPEST = 2
_LONGEST_CHAIN = 40


class Choice(Protocol):
    """How a bot picks its next order, so many orders deep in a chain."""

    def __call__(self, judge: Judge, legal: LegalActions, *, depth: int) -> Option: ...


def followed(judge: Judge, idle: Sequence[Option], choice: Choice, depth: int) -> list[Option]:
    """Some orders that allow others, each with what that comes to.

    What a piece makes of an order is worked out once for a decision, whatever else is given first.
    """
    if depth >= _DEEPEST:
        return []
    found, known = [], judge.chains
    for option in islice((o for o in idle if _opens_something(judge, o)), _CHAINS):
        piece = option.action.mover
        profile = None if piece is None else judge.study.profiles.of(judge.ahead, [piece])[0]
        stands = None if piece is None else judge.ahead.hex_of(piece)
        key, usual = (str(option.action), profile, stands), ("", piece, profile, stands)
        if piece is None or key not in known:
            if usual not in known:
                with judge.state.trial():
                    known[usual] = _play_on(judge, piece, choice, _DEEPEST)
            with judge.state.trial():
                judge.play(option.action, 0)
                known[key] = _play_on(judge, piece, choice, depth + 1)
        gain = round(option.gain + known[key][0] - known[usual][0], 9)
        found.append(option._replace(gain=gain, leads_to=known[key][1]))
    found.sort(key=lambda option: -option.gain)
    are_rivals = judge.study.rations.are_short or all(o.action.mover is None for o in found)
    return judge.checked(found) if are_rivals else found


def _opens_something(judge: Judge, option: Option) -> bool:
    study, ahead, action = judge.study, judge.ahead, option.action
    names = {name for name, _ in option.changed}
    if (
        action.type is None
        or (action.type in study.attacks and action.type not in study.declarations)
        or not names
    ):
        return False
    asking = [
        other
        for other, needs in study.reading.needs.items()
        if needs.reads & names and other.phases
    ]

    def counts() -> Iterable[int]:
        return [
            len(ahead.orders_of(a, action.mover if a.starts_with_piece else None)) for a in asking
        ]

    before = counts()
    with judge.state.trial():
        judge.play(action, 0)
        return ahead.acting != judge.side or any(
            new > old for new, old in zip(counts(), before, strict=True)
        )


def _play_on(
    judge: Judge, piece: int | None, choice: Choice, depth: int
) -> tuple[float, list[Action]]:
    """Give the best orders, of one piece or of all, until another side must decide.

    Gives what they and the passing phases gain. An attack that a move allows is counted once.
    """
    state, ahead, total, orders = judge.state, judge.ahead, 0.0, []
    turn = state.turn
    for _ in range(_LONGEST_CHAIN):
        if state.finished or ahead.acting != judge.side or state.turn > turn + 1:
            break
        now, legal = judge.afresh(), state.legal_actions()
        best: Option | None
        if piece is None or state.window:
            best = choice(now, legal, depth=depth)
        else:
            others = {group.piece for group in legal.groups()} - {piece, None}
            items = [item for item in agenda(now, legal) if item.piece not in others]
            found = [option for item in items for option in options(now, item)[:1]]
            if not any(option.gain > 0 for option in found):
                found = followed(now, [o for o in found if o.action.mover == piece], choice, depth)
            best = max(found, key=lambda option: option.gain, default=None)
            best = best if best and best.gain > 0 else None
        if best is None or best.action.type is None:
            before = now.value()
            now.dice.begin(now.dice.runs // 2)
            ahead.go_on(now.dice.choose)
            total += now.value() - before
        else:
            orders.append(best.action)
            if not best.leads_to and best.action.type not in judge.study.declarations:
                total += best.gain - (best.merits.opening if best.merits else 0)
            now.play(best.action, now.dice.runs // 2)
        judge.runs += now.runs
    return total, orders
