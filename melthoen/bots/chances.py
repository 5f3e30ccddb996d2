"""How much the dice have done for each side's chance of winning, as the bots judge it."""

from collections.abc import Sequence
from contextlib import suppress
from math import fsum, sqrt

from melthoen.bots.clock import clock_of
from melthoen.bots.dice import EvenDice
from melthoen.bots.fortune import Fortunes
from melthoen.bots.greedy import mind_of
from melthoen.core.api import Action, RuleError, State, seed_of
from melthoen.core.api.lookahead import Lookahead

_RUNS = 10


class LuckGauge:
    """Follows a game, and adds up the luck of its orders.

    An order's luck is the chance of winning after it, less the mean of that over other rolls. So
    luck has a mean of 0, however poor the judgement.
    """

    def __init__(self, sides: Sequence[str], seed: int) -> None:
        """`sides` are all the game's, or none if nothing is to be measured."""
        self._seed, self.luck = seed, dict.fromkeys(sides, 0.0)

    def apply(self, state: State, order: Action | str) -> None:
        """Give an order, and measure its luck."""
        before = state.sandbox() if self.luck else None
        state.apply(order)
        if before and not state.has_same_dice(before):
            with suppress(RuleError):  # another roll fails, which the game that makes it will tell
                for side, luck in zip(self.luck, self._luck_of(before, order), strict=True):
                    self.luck[side] += luck

    def _luck_of(self, state: State, order: Action | str) -> list[float]:
        ahead = Lookahead(state)
        chances = _Chances(ahead)
        dice, others = EvenDice(seed_of("luck", self._seed, state.decisions), _RUNS), []
        for run in range(_RUNS):
            with state.trial():
                dice.begin(run)
                ahead.apply_with(order, dice.choose)
                others.append(chances.now())
        state.apply(order)
        pairs = zip(chances.now(), zip(*others, strict=True), strict=True)
        return [real - fsum(usual) / _RUNS for real, usual in pairs]


def chances_of(state: State) -> list[float]:
    """Each side's, roughly."""
    return _Chances(Lookahead(state)).now()


class _Chances:
    def __init__(self, ahead: Lookahead) -> None:
        state, mind = ahead.state, mind_of(ahead.state.game)
        clock, sides = clock_of(mind.study, ahead), range(len(state.game.sides))
        self._ahead, self._fortunes = ahead, Fortunes(mind.study, mind.hints, ahead, clock, {})
        self._enemies = [[b for b in sides if b != a and state.ask("hostile", a, b)] for a in sides]
        left = (clock.turns + 0.6) / max(1, clock.turns + state.turn)
        self._swing = mind.study.worth.piece * sqrt(max(1, len(ahead.sides)) * left) / 2
        """About how far a lead may yet move. It grows with the armies and with the turns left."""

    def now(self) -> list[float]:
        if (winners := self._ahead.winners) is not None:
            return [float(side in winners) for side in range(len(self._enemies))]
        leads = [self._fortunes.balance(*pair) / self._swing for pair in enumerate(self._enemies)]
        return [0.5 + lead / sqrt(1 + lead * lead) / 2 for lead in leads]
