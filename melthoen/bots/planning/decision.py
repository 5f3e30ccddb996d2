"""From the best plan for the rest of a turn to the one order that is given now."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import fsum
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.greedy import choice
from melthoen.bots.judge import Judge, Option
from melthoen.bots.other_orders import ranked_orders
from melthoen.bots.planning.allowances import Allowance, Allowances, breadth
from melthoen.bots.planning.deeds import Deeds
from melthoen.bots.planning.exchange import Deed, Exchange, Outcome
from melthoen.bots.planning.field import Field
from melthoen.bots.planning.plans import Party, Planner
from melthoen.core.api import Action, LegalActions, OrderGroup

_OPENERS = 8
_AIMED = 2
_VARIANTS = 12
_UPSETS = 6
"""How often a plan is made anew because the real rules spoil its first move."""


class Intent(NamedTuple):
    """The best plan for the rest of a turn."""

    opener: Action | None
    """The side's own order with which it begins, such as playing a card."""
    deeds: Party
    outcome: Outcome
    idle: Outcome
    """What would come of doing nothing more."""
    gain: float
    """In points."""
    opening: float
    """What the opener gains by itself."""


class Decision:
    """It leaves to greedy the orders that a plan has no place for."""

    def __init__(self, judge: Judge, legal: LegalActions, without: Action | None = None) -> None:
        """`without` is an order that is not to be given."""
        self._legal, self._without, self._rations = legal, without, judge.study.rations
        self._plain = judge.mind.plain()
        mind = self._plain._replace(sees_the_finish=True)
        self._judge = judge = Judge(mind, judge.ahead, judge.dice, judge.salt)
        self._field, self._allowances = Field(judge), Allowances(judge.study, judge.ahead)
        self._deeds = Deeds(self._field, legal)

    @cached_property
    def _coming(self) -> tuple[list[Allowance], list[Allowance]]:
        return self._allowances.coming()

    def _exchange(self, his: list[Allowance], ours: list[Allowance], gain: float = 0) -> Exchange:
        more = breadth(ours) - breadth(self._coming[1])
        return Exchange(self._field, his, ours, self._judge.now + gain, more)

    def best(self) -> tuple[Option, Intent | None]:
        """The order, and the plan that it is part of, if it is."""
        rations = self._rations
        own = {*self._judge.ahead.pieces_of[self._judge.side]}
        if first := self._greedy(lambda g: g.piece not in own and g.type not in rations.openers):
            return first, None
        for tries in range(_UPSETS, -1, -1):
            intent = max(self._intents(), key=lambda found: found.outcome.chance)
            orders = filter(None, map(self._next_order, sorted(intent.deeds, key=self._rank)))
            if (order := intent.opener or next(orders, None)) is None:
                break
            if not tries or not self._is_upset(order):
                return Option(intent.gain, order), intent
        is_saving = any(deed.cost for deed in intent.deeds)

        def is_left_over(group: OrderGroup) -> bool:
            if group.type in rations.openers or group.piece in self._deeds.permits:
                return False
            return group.type not in rations.marches and not (
                is_saving and group.type in rations.actions
            )

        if (out := self._legal.way_out) is None:
            return choice(self._judge_who(None), self._legal), None
        return self._greedy(is_left_over) or Option(0, out), None

    def _judge_who(self, heeds: Callable[[OrderGroup], bool] | None) -> Judge:
        judge = self._judge
        return Judge(self._plain._replace(heeds=heeds), judge.ahead, judge.dice, judge.salt)

    def _greedy(self, heeds: Callable[[OrderGroup], bool]) -> Option | None:
        """Greedy's choice among some orders, if it would give one."""
        if self._legal.way_out is None or not any(map(heeds, self._legal.groups())):
            return None
        found = choice(self._judge_who(heeds), self._legal)
        return found if found.action.type and found.action != self._without else None

    def _intents(self) -> Iterator[Intent]:
        """One for each card that could be played, and one for playing none."""
        judge, state, allowances = self._judge, self._judge.state, self._allowances
        groups = [group for group in self._legal.groups() if group.type in self._rations.openers]
        openers = self._openers(groups)
        if self._legal.way_out or not openers:
            found = [allowances.left()] if groups else allowances.choices()
            yield self._intent(None, found, *self._coming)
        for opener in openers:
            with state.trial():
                judge.play(opener.action, judge.dice.runs // 2)
                found, coming = allowances.opened(), allowances.coming()
            yield self._intent(opener, found, *coming)

    def _openers(self, groups: list[OrderGroup]) -> list[Option]:
        """Of those that name a piece, only the best few that gain by themselves."""
        tried = ranked_orders(self._judge, groups, _OPENERS, all=True)
        found = [o._replace(gain=self._unpaid(o)) for o in tried if o.action != self._without]
        aimed = [option for option in found if option.action.pieces and option.gain > 0]
        return [option for option in found if not option.action.pieces][:_OPENERS] + aimed[:_AIMED]

    def _unpaid(self, option: Option) -> float:
        """An order's gain, with nothing off for the commands that it takes: a plan counts those."""
        prices, pools = self._judge.study.worth.prices, self._rations.pools
        spent = (prices.get(name, 0.0) for name, _ in option.changed if name in pools)
        return option.gain + self._judge.clock.fade * fsum(spent)

    def _intent(
        self,
        opener: Option | None,
        allowances: list[Allowance],
        his: list[Allowance],
        ours: list[Allowance],
    ) -> Intent:
        field, opening = self._field, opener.gain if opener else 0.0
        exchange = self._exchange(his, ours, opening)
        deeds, outcome = max(
            (
                Planner(field, self._deeds, allowance, exchange, self._allows).best()
                for allowance in allowances or [Allowance()]
            ),
            key=lambda plan: plan.outcome.chance,
        )
        idle = (self._exchange(*self._coming) if opener else exchange).of(())
        gain = exchange.in_points(outcome) - exchange.in_points(idle)
        return Intent(opener.action if opener else None, deeds, outcome, idle, gain, opening)

    def _allows(self, deed: Deed) -> bool:
        return self._without is None or self._next_order(deed) != self._without

    def _rank(self, deed: Deed) -> tuple[bool, bool, bool, int]:
        """The dice may change the plan, so attacks come first, and most those with no other aim."""
        aims = len(self._deeds.attacks.get(deed.piece, ()))
        return deed.cost > 0, deed.blow is None, deed.hex is not None, aims

    def _next_order(self, deed: Deed) -> Action | None:
        """None if it must wait for a later phase."""
        deeds, judge, piece = self._deeds, self._judge, deed.piece
        if piece in deeds.permits and deed.cost:
            return deeds.permits[piece]
        if deed.aside:
            return next((o for o in judge.ahead.actions_of(piece) if o == deed.aside), None)
        orders = [] if deed.target is None else deeds.attacks.get(piece, {}).get(deed.target, [])
        if deed.hex is not None:
            first = [o for o in orders if o.type and judge.study.strikes_first(judge.side, o.type)]
            orders = first or deeds.moves.get(piece, {}).get(deed.hex, [])
        if len(orders) < 2:
            return next(iter(orders), None)
        return max(orders[:_VARIANTS], key=lambda order: judge.weigh(order, placing=False).gain)

    def _is_upset(self, order: Action) -> bool:
        """Whether a move does much worse by the real rules than was planned, as in a minefield."""
        judge, piece, upsets = self._judge, order.mover, self._deeds.upsets
        if piece is None or order.type not in self._rations.marches:
            return False
        rating, hex = judge.rating(piece), order.hexes[-1]
        seen = rating.errands.seen.get(hex, 0.0) - rating.errands.seen.get(rating.start, 0.0)
        loss = seen - self._unpaid(judge.weigh(order, placing=False))
        if (piece, hex) in upsets or loss < weights.UPSET * judge.study.worth.piece:
            return False
        upsets[piece, hex] = loss
        return True
