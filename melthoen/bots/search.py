"""The bot that looks ahead: it plays a phase in several tempers, and keeps the one that ends best.

It remembers nothing. The piece that it moved first in a phase tells it which temper it chose.
"""

from collections.abc import Iterator
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.agenda import Item, agenda
from melthoen.bots.chains import followed
from melthoen.bots.futures import Future
from melthoen.bots.greedy import GreedyBot, choice
from melthoen.bots.judge import Judge, Option
from melthoen.bots.options import options
from melthoen.bots.weights import TEMPERS, Temper
from melthoen.core.api import LegalActions, OrderGroup

BUDGET = 100
_A_FUTURE = 50
"""How much of a budget gives each candidate one future."""
_OPENERS = 3


class _Candidate(NamedTuple):
    first: Option
    temper: Temper
    head_start: float


class SearchBot(GreedyBot):
    breadth = 2

    def __init__(self, seed: int, budget: int = BUDGET, *, hints: bool = True) -> None:
        super().__init__(seed, hints=hints)
        self.budget = budget

    def best(self, judge: Judge, legal: LegalActions) -> Option:
        if judge.state.window:
            return choice(judge, legal)
        if given := list(judge.ahead.orders_this_phase()):
            return choice(judge.in_temper(_temper_of(judge, given[-1].piece)), legal)
        usual = choice(judge, legal)
        if usual.leads_to and usual.action.mover is None:
            candidates = list(_openers(judge, legal))
        elif usual.action.mover is not None or not usual.action.type:
            candidates = list(_tempered(judge, legal, usual))
        else:
            return usual
        if len(candidates) < 2:
            return candidates[0].first if candidates else usual
        futures = max(1, self.budget // _A_FUTURE)
        values = [Future(judge, one.first, one.temper).value(futures) for one in candidates]
        merits = [value + one.head_start for value, one in zip(values, candidates, strict=True)]
        return candidates[merits.index(max(merits))].first


def _temper_of(judge: Judge, piece: int) -> Temper:
    """The side's first piece stands for the usual one, so greedy's own play is a candidate."""
    before = sum(other < piece for other in judge.ahead.pieces_of[judge.side])
    return TEMPERS[before % len(TEMPERS)]


def _openers(judge: Judge, legal: LegalActions) -> Iterator[_Candidate]:
    """The best few of the side's own orders that allow others, such as cards."""
    items = [item for item in agenda(judge, legal) if item.piece is None]
    idle = [option for item in items for option in options(judge, item, any_gain=True)]
    found = sorted(followed(judge, idle, choice, 0), key=lambda option: -option.gain)
    for option in found[:_OPENERS]:
        yield _Candidate(option, TEMPERS[0], weights.FIRST_THOUGHT * option.gain)


def _tempered(judge: Judge, legal: LegalActions, usual: Option) -> Iterator[_Candidate]:
    """For each temper, the first order that pays a piece which stands for that temper."""
    items = [item for item in agenda(judge, legal) if item.piece is not None]
    if not any(group.type in judge.study.drill.movers for item in items for group in _all(item)):
        return
    is_calm = not judge.situation.is_tense
    for temper in TEMPERS:
        tempered = judge.in_temper(temper)
        own = (
            item
            for item in items
            if item.piece is not None
            if _temper_of(judge, item.piece) is temper
        )
        firsts = (option for item in own for option in options(tempered, item)[:1])
        if first := next((option for option in firsts if option.gain > 0), None):
            habit = weights.HABIT * judge.study.worth.piece * (temper is TEMPERS[0])
            yield _Candidate(first, temper, habit)
            if is_calm:
                return
    if not usual.action.type:
        yield _Candidate(usual, TEMPERS[0], 0.0)


def _all(item: Item) -> Iterator[OrderGroup]:
    yield from item.moves
    yield from item.others
