"""Putting deeds together into the best plan that an allowance pays for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from heapq import nlargest
from math import fsum, inf
from typing import NamedTuple

from melthoen.bots.planning.allowances import Allowance
from melthoen.bots.planning.deeds import Deeds
from melthoen.bots.planning.exchange import Deed, Exchange, Outcome
from melthoen.bots.planning.fates import net_gain
from melthoen.bots.planning.field import Field

_LONGEST = 6
"""The most deeds in a plan. With more orders than that, the rest are planned as these are given."""
_PIECES = 10
_HEXES = 6
"""Of how many pieces the deeds are tried in company, and in how many hexes each."""
_BETTER = 1e-7

Party = tuple[Deed, ...]


class Plan(NamedTuple):
    deeds: Party
    outcome: Outcome


class Planner:
    """It adds the best deed until no order is left, and then tries each again beside the others."""

    def __init__(
        self,
        field: Field,
        deeds: Deeds,
        allowance: Allowance,
        exchange: Exchange,
        allows: Callable[[Deed], bool],
    ) -> None:
        self._field, self._allowance = field, allowance
        self._outcome = cache(exchange.of)
        every = {piece: deeds.of(piece, allowance) for piece in sorted(allowance.pieces)}
        self._menus = {
            (piece, hex): kept
            for piece in self._likeliest(every)
            for hex, menu in every[piece].items()
            if (kept := list(filter(allows, menu)))
        }
        """For each piece and hex, the deeds that differ only in their attack."""
        self._asides = list(filter(allows, deeds.asides(allowance)))
        self._shortlist = self._best_alone()

    def _likeliest(self, every: Mapping[int, Mapping[int | None, list[Deed]]]) -> list[int]:
        """In a large army, the pieces that have most to gain or to fear."""
        field = self._field

        def promise(piece: int) -> float:
            deeds = (deed for menu in every[piece].values() for deed in menu)
            rating = field.judge.rating(piece)
            fear = rating.exposure.at(rating.force, rating.start)
            return fear + max((self._promise(deed, ()) for deed in deeds), default=0.0)

        return nlargest(_PIECES, every, key=promise) if len(every) > _PIECES else list(every)

    def _best_alone(self) -> list[tuple[int, int | None]]:
        found: dict[int, list[tuple[float, int | None]]] = {}
        for (piece, hex), menu in self._menus.items():
            chance = max(self._plan((deed,)).outcome.chance for deed in self._aimed(menu, (), inf))
            found.setdefault(piece, []).append((chance, hex))
        kept = []
        for piece, rated in found.items():
            hexes = [hex for _, hex in nlargest(_HEXES, rated, key=lambda pair: pair[0])]
            hexes += [hex for _, hex in rated if hex is None or hex in self._field.places]
            for foe in self._field.armies[self._field.foe]:
                aimed = [
                    (self._field.gain(piece, foe, deed.blow), chance, hex)
                    for chance, hex in rated
                    for deed in self._menus[piece, hex]
                    if deed.blow and deed.target == foe
                ]
                hexes += [hex for *_, hex in nlargest(1, aimed, key=lambda found: found[:2])]
            kept += [(piece, hex) for hex in dict.fromkeys(hexes)]
        return kept

    def best(self) -> Plan:
        """Where a move and an attack are paid for apart, two attacks may beat one of each."""
        dearest = (1, 2) if self._allowance.is_dear else (1,)
        return max(map(self._built, dearest), key=lambda plan: plan.outcome.chance)

    def _built(self, dearest: int) -> Plan:
        plan = self._plan(())
        while len(plan.deeds) < _LONGEST:
            if plan is (plan := self._better(plan, self._with_one_more(plan.deeds, dearest))):
                break
        for deed in plan.deeds[:-1]:
            rest = tuple(other for other in plan.deeds if other != deed)
            plan = self._better(plan, [rest, *self._with_one_more(rest, dearest)])
        for foe in self._field.armies[self._field.foe]:
            plan = self._better(plan, self._aimed_at(foe, plan.deeds))
        return plan

    def _plan(self, party: Party) -> Plan:
        party = tuple(sorted(party, key=lambda deed: deed.piece))
        return Plan(party, self._outcome(party))

    def _better(self, plan: Plan, parties: Iterable[Party]) -> Plan:
        for party in parties:
            if (outcome := self._plan(party).outcome).chance > plan.outcome.chance + _BETTER:
                plan = Plan(party, outcome)
        return plan

    def _with_one_more(self, party: Party, dearest: int) -> Iterator[Party]:
        left = min(dearest, self._allowance.orders - fsum(deed.cost for deed in party))
        busy, taken = {deed.piece for deed in party}, {deed.hex for deed in party} - {None}
        for piece, hex in self._shortlist:
            if piece not in busy and hex not in taken:
                for deed in self._aimed(self._menus[piece, hex], party, left):
                    yield *party, deed
        yield from ((*party, d) for d in self._asides if d.piece not in busy and d.cost <= left)

    def _aimed(self, menu: list[Deed], party: Party, orders: float) -> list[Deed]:
        """For each cost that can be paid, the deed whose attack adds most to those of a party."""
        ranked = sorted(menu, key=lambda deed: self._promise(deed, party))
        return list({deed.cost: deed for deed in ranked if deed.cost <= orders}.values())

    def _promise(self, deed: Deed, party: Party) -> float:
        if deed.blow is None or deed.target is None:
            return deed.gain
        fates = {piece: self._field.fates[piece] for piece in (deed.piece, deed.target)}
        for other in party:
            if other.blow and other.target == deed.target:
                fates[deed.target] = fates[deed.target].after(other.blow)
        return deed.gain + net_gain(fates, deed.piece, deed.target, deed.blow)

    def _aimed_at(self, foe: int, party: Party) -> Iterator[Party]:
        """With each attack turned on one enemy, and with all of them."""
        turned = [
            next((d for d in menu if d.target == foe and d.cost == deed.cost), deed)
            for deed in party
            for menu in [self._menus.get((deed.piece, deed.hex), []) if deed.blow else []]
        ]
        for nth, deed in enumerate(turned):
            yield *party[:nth], deed, *party[nth + 1 :]
        yield tuple(turned)
