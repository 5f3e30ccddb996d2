"""What each piece could do in the rest of this turn."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from heapq import nlargest
from math import inf

from melthoen.bots.other_orders import ranked_orders
from melthoen.bots.planning.allowances import Allowance, phases_left
from melthoen.bots.planning.exchange import Deed
from melthoen.bots.planning.field import Field
from melthoen.bots.study.blows import Blow
from melthoen.core.api import (
    Action,
    ActionType,
    Destinations,
    LegalActions,
    OrderGroup,
    RuleError,
    area_of,
    hexes_of,
)

_BOLDEST = 12
_SAFEST = 6
"""How many of a piece's hexes are kept for what it could do there, and how many for being safe."""


class Deeds:
    """They hold for the judge's position, in which these orders are legal."""

    def __init__(self, field: Field, legal: LegalActions) -> None:
        self._field, self._judge, self._study = field, field.judge, field.study
        self.moves: dict[int, dict[int, list[Action]]] = {}
        """For each piece that may move at once, its orders by where they end."""
        self.attacks: dict[int, dict[int, list[Action]]] = {}
        """For each that may attack at once, its orders by their target."""
        self.permits: dict[int, Action] = {}
        self.upsets: dict[tuple[int, int], float] = {}
        """By piece and hex, what some moves were found to lose by the real rules."""
        rations, ahead = field.study.rations, field.ahead
        for group in legal.groups():
            if (piece := group.piece) is None:
                continue
            if group.type in rations.permits and rations.lacks_a_permit(ahead, piece):
                self.permits[piece] = group[0]
            elif group.type in rations.marches and group.type.moves_its_piece:
                ends = Destinations(group)
                moves = {hex: ends.actions(hex) for hex in hexes_of(ends.area)}
                self.moves[piece] = moves | self.moves.get(piece, {})
            elif group.type in rations.marches:
                self.moves.setdefault(piece, {}).update({o.hexes[-1]: [o] for o in group})
            elif group.type in field.study.attacks:
                for order in group:
                    named = {*order.pieces, *(p for h in order.hexes for p in ahead.pieces_at[h])}
                    for target in sorted(named.intersection(field.armies[field.foe])):
                        self.attacks.setdefault(piece, {}).setdefault(target, []).append(order)
        self._hexes, self._blows = cache(self._best_hexes), cache(self._blows_from)
        self._bearing, self._aside = cache(self._bearing_of), cache(self._best_aside)

    def of(self, piece: int, allowance: Allowance) -> dict[int | None, list[Deed]]:
        """By the hex that it goes to, or None for staying."""
        found: dict[int | None, list[Deed]] = {}
        hexes = self._hexes(piece) if piece in allowance.movers else []
        for hex in (None, *hexes):
            gain = 0.0 if hex is None else self._bearing(piece, hex)
            gain -= 0.0 if hex is None else self.upsets.get((piece, hex), 0.0)
            walk, both = (
                allowance.cost(piece, moves=hex is not None, strikes=strikes)
                for strikes in (False, True)
            )
            blows = self._blows(piece, hex) if both <= allowance.orders else {}
            deeds = [Deed(piece, hex, target, blow, gain, both) for target, blow in blows.items()]
            is_sure = walk == both and any(not blow.recoil for blow in blows.values())
            if hex is not None and walk <= allowance.orders and not is_sure:
                deeds.append(Deed(piece, hex, gain=gain, cost=walk))
            found[hex] = deeds
        return found

    def asides(self, allowance: Allowance) -> list[Deed]:
        """Of each piece that may act, the best order that is neither a move nor an attack."""
        own = self._field.ahead.pieces_of[self._field.side] if self._study.rations.asides else ()
        found = filter(None, map(self._aside, own))
        return [deed for deed in found if deed.cost <= allowance.orders]

    def _best_aside(self, piece: int) -> Deed | None:
        """It is looked for in each phase that is left, after a permit if the piece needs one."""
        judge, ahead, rations = self._judge, self._field.ahead, self._study.rations
        found, is_permitted = list[Deed](), False
        with suppress(RuleError), ahead.state.trial():
            for _ in phases_left(ahead):
                permits = self._orders(piece, rations.permits)
                if permits and rations.lacks_a_permit(ahead, piece):
                    judge.play(permits[0][0], 0)
                    is_permitted = True
                groups = self._orders(piece, rations.asides) if ahead.acting == judge.side else []
                for option in ranked_orders(judge.afresh(), groups)[:1] if groups else ():
                    cost = is_permitted or option.action.type in rations.actions
                    found.append(Deed(piece, gain=option.gain, cost=cost, aside=option.action))
        return max((deed for deed in found if deed.gain > 0), key=lambda d: d.gain, default=None)

    def _orders(self, piece: int, types: Collection[ActionType]) -> list[OrderGroup]:
        return [g for g in self._field.ahead.actions_of(piece).groups() if g.type in types]

    def _best_hexes(self, piece: int) -> list[int]:
        field, rating = self._field, self._judge.rating(piece)
        if piece in self.moves:
            hexes = list(self.moves[piece])
        else:
            hexes = list(hexes_of(field.outlook.reach(rating.force) & ~field.taken))
        hexes = [hex for hex in hexes if hex != rating.start]
        if self._study.has_hazards:
            rating.survey(hexes)
        if len(hexes) <= _BOLDEST + _SAFEST:
            return hexes

        def promise(hex: int) -> float:
            gains = (field.gain(piece, at, blow) for at, blow in self._blows(piece, hex).items())
            return self._bearing(piece, hex) + max(gains, default=0.0)

        safest = nlargest(
            _SAFEST,
            hexes,
            key=lambda hex: self._bearing(piece, hex) - rating.exposure.at(rating.force, hex),
        )
        places = hexes_of(area_of(field.places) & area_of(hexes))
        return list(dict.fromkeys([*nlargest(_BOLDEST, hexes, key=promise), *safest, *places]))

    def _bearing_of(self, piece: int, hex: int) -> float:
        """What a move is good for, apart from the fighting and the places that a plan sees."""
        rating, places = self._judge.rating(piece), self._field.places
        errands, fights = rating.errands, rating.force.profile.fights

        def worth(at: int) -> float:
            pay = errands.seen.get(at, 0.0) + errands.unseen.get(at, 0.0)
            if not fights:
                return rating.merits(at, at != rating.start).total + errands.seen.get(at, 0.0)
            return rating.bearing(at) + (0.0 if at in places else pay)

        return worth(hex) - worth(rating.start)

    def _blows_from(self, piece: int, hex: int | None) -> dict[int, Blow]:
        """Its best attack on each enemy, if it goes to a hex or stays."""
        field, found = self._field, dict[int, Blow]()
        for target, blow in self._every_blow(piece, hex) if piece in field.hexes else ():
            rival = field.gain(piece, target, found[target]) if target in found else -inf
            if field.gain(piece, target, blow) > rival:
                found[target] = blow
        return found

    def _every_blow(self, piece: int, hex: int | None) -> Iterator[tuple[int, Blow]]:
        field, start = self._field, self._field.hexes[piece]
        for arm in field.outlook.forces([piece])[0].profile.arms:
            action, foes = arm.weapon.action, field.armies[field.foe]
            stand = start if hex is None or self._study.strikes_first(field.side, action) else hex
            if field.ahead.phase.index > self._study.last_chance[field.side].get(action, -1):
                continue
            if stand != start and not field.stands(piece, start, arm) >> stand & 1:
                continue
            if stand == start and field.ahead.phase in action.phases and self._is_listed(piece):
                aims = self.attacks.get(piece, {}).items()
                foes = [foe for foe, orders in aims if any(o.type is action for o in orders)]
            for foe in foes:
                if blow := field.blow(piece, arm, stand, foe, field.hexes[foe]):
                    yield foe, blow

    def _is_listed(self, piece: int) -> bool:
        """Whether its legal orders say what it may attack: no card or permit is yet to come."""
        return bool(self.moves or self.attacks) and piece not in self.permits
