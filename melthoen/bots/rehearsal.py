"""How `search` checks its best few orders: greedy plays on from each, by the real rules."""

from collections.abc import Sequence
from itertools import chain
from math import fsum

from melthoen.bots import weights
from melthoen.bots.agenda import rank_of
from melthoen.bots.claims import Claims
from melthoen.bots.dice import EvenDice
from melthoen.bots.forecast import Forecast
from melthoen.bots.greedy import choice
from melthoen.bots.judge import Judge, Mind, Option
from melthoen.bots.outlook import Outlook
from melthoen.core.api import Action, OrderGroup, seed_of
from melthoen.core.api.lookahead import Lookahead

_LONGEST = 150
"""The most orders in one rehearsal."""


def rehearsed(
    judge: Judge, ranked: Sequence[Option], mover: int | None, *, replies: bool
) -> list[Option]:
    """The best few of some orders, with their gains corrected, the best first.

    The moves of a `mover` are measured against its staying. Other orders are measured against each
    other, and the best of them gains what the best did before. With `replies` the enemy's turn is
    played too, and without, it is forecast.
    """
    best = ranked[0].gain if mover is None else max(0.0, ranked[0].gain)
    least = best - weights.IN_THE_RUNNING * judge.study.worth.piece
    few = [option for option in ranked[: judge.mind.finalists] if option.gain > least]
    may_stay = mover is not None and least < 0
    if len(few) + may_stay < 2:
        return list(ranked)
    theatre = None if replies else _theatre(judge, few)
    errors = [_outcome(judge, o.action, mover, theatre) + _distant(o) - o.gain for o in few]
    usual = _outcome(judge, None, mover, theatre) if may_stay else fsum(errors) / len(errors)
    changes = [_trust(judge, mover) * _tempered(judge, error - usual) for error in errors]
    if not may_stay:
        excess = max(one.gain + change for one, change in zip(few, changes, strict=True)) - best
        changes = [change - excess for change in changes]
    found = [
        option._replace(gain=option.gain + change, rehearsal=change)
        for option, change in zip(few, changes, strict=True)
    ]
    return sorted(found, key=lambda option: -option.gain)


def _theatre(judge: Judge, rivals: Sequence[Option]) -> Forecast:
    """The pieces near any of those that the orders are for, or all if one is for none."""
    situation, cast = judge.situation, set[int]()
    for piece in (option.action.mover for option in rivals):
        hex = None if piece is None else judge.ahead.hex_of(piece)
        cast.update(chain(*judge.ahead.pieces_of) if hex is None else situation.theatre(hex).cast)
    return Forecast(situation.outlook, judge.claims, sorted(cast))


def _tempered(judge: Judge, surprise: float) -> float:
    """One rehearsal that happens to win or lose the game must not outweigh all else."""
    return surprise / (1 + abs(surprise) / (weights.SURPRISE * judge.study.worth.piece))


def _trust(judge: Judge, mover: int | None) -> float:
    """It fades where a stand-off must be broken, since every rehearsal advises against that."""
    patience = 1.0 if mover is None else judge.rating(mover).patience / weights.BEHIND
    return weights.TRUST * min(1.0, patience)


def _distant(option: Option) -> float:
    """What a move is good for that one turn does not show."""
    return option.merits.advance + option.merits.care if option.merits else 0.0


def _outcome(
    judge: Judge, first: Action | None, mover: int | None, theatre: Forecast | None
) -> float:
    """The position when the side next decides after another has, with no luck either way.

    Given a `theatre`, only its pieces act, and it is the position when another side must decide.
    The pieces that came before the `mover`, and did not move, are taken to stay.
    """
    state, ahead, runs = judge.state, judge.ahead, judge.dice.runs
    phase, luck, has_waited = ahead.phases_played, 0.0, False
    own = ahead.pieces_of[judge.side]
    settled = {p for p in own if mover is not None and rank_of(judge, p) <= rank_of(judge, mover)}

    def heeds(group: OrderGroup) -> bool:
        if group.piece in settled and group.type.moves_its_piece and ahead.phases_played == phase:
            return False
        return not theatre or group.piece is None or group.piece in theatre.cast

    hasty = judge.mind.plain()._replace(is_hasty=True, heeds=heeds)
    with state.trial():
        mark = ahead.mark()
        for _ in range(_LONGEST):
            if not state.window:
                if state.finished or (has_waited and ahead.acting == judge.side):
                    break
                has_waited = ahead.acting != judge.side
                if has_waited and theatre:
                    return judge.value() - luck + _safety(theatre.after(ahead.changed_since(mark)))
            salt = seed_of(judge.salt, ahead.phases_played)
            order, first = first or _next_order(hasty, ahead, salt), None
            luck = _give(judge, order, EvenDice(seed_of(salt, str(order)), runs), luck)
        return judge.value() - luck + _prospects(judge)


def _next_order(mind: Mind, ahead: Lookahead, salt: int) -> Action:
    if len(legal := ahead.state.legal_actions()) == 1:
        return legal[0]
    return choice(Judge(mind, ahead, EvenDice(salt, mind.study.reading.runs), salt), legal).action


def _give(judge: Judge, order: Action, dice: EvenDice, luck: float) -> float:
    """Give it with the dice that leave the side's luck so far nearest to none, and say how near."""
    ahead, values = judge.ahead, list[float]()
    while len(values) < dice.runs and (not values or dice.rolled):
        with judge.state.trial():
            dice.begin(len(values))
            ahead.apply_with(ahead.trusted(order), dice.choose)
            values.append(judge.value() if dice.rolled else 0.0)
    lucks = [luck + value - fsum(values) / len(values) for value in values]
    dice.begin(lucks.index(least := min(lucks, key=abs)))
    ahead.apply_with(ahead.trusted(order), dice.choose)
    return least


def _safety(forecast: Forecast) -> float:
    """What the places will yet pay, less what the enemy could do in the turn that begins."""
    harm, ground = forecast.danger()
    return forecast.tenure() - ground - weights.DREAD * harm


def _prospects(judge: Judge) -> float:
    """What the places will yet pay, and what the side could do in the turn that begins."""
    if judge.state.finished or judge.ahead.acting != judge.side or not judge.enemies:
        return 0.0
    now = judge.afresh()
    moves = tuple(count + (side == now.side) for side, count in enumerate(now.clock.moves))
    clock, foe = now.clock._replace(moves=moves), judge.enemies[0]
    his_claims = Claims(now.study, now.ahead, clock, foe, [now.side])
    cast = [piece for pieces in now.ahead.pieces_of for piece in pieces]
    outlook = Outlook(now.fortunes)
    threat = fsum(Forecast(outlook, his_claims, cast).danger())
    return Forecast(outlook, now.claims, cast).tenure() + weights.NEXT_TURN * threat
