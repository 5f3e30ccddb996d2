"""What a plan comes to: its own attacks, the enemy's best reply, and the side's next turn."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from math import sqrt
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.planning.allowances import Allowance, widest
from melthoen.bots.planning.fates import Fate, at_least, net_gain, strike
from melthoen.bots.planning.field import Field
from melthoen.bots.study.blows import Blow
from melthoen.core.api import Action

_LONGEST_TURN = 8
"""The most pieces that are expected to act in one."""
_FREE = 0.5
"""What a deed that takes no order is taken to cost, when deeds are compared."""
_FAR_OFF = 8
"""With so many moves left in a game, a lead is as unsure as it gets."""


class Deed(NamedTuple):
    """What one piece does in a turn."""

    piece: int
    hex: int | None = None
    """Where it goes, if it moves."""
    target: int | None = None
    blow: Blow | None = None
    gain: float = 0.0
    """What its new hex is good for beyond this exchange, or what its `aside` gains."""
    cost: float = 0
    """In orders."""
    aside: Action | None = None
    """An order that is neither a move nor an attack."""


class Outcome(NamedTuple):
    chance: float
    """Roughly, of winning the game. Plans are compared by it."""
    attacks: float
    """This and the next three are in points."""
    ground: float
    reply: float
    sequel: float
    wins: float
    """The chance of winning in this turn."""
    loses: float
    """And, failing that, of losing in the enemy's."""


class _Sortie(NamedTuple):
    """One thing that a piece could do in a later turn."""

    piece: int
    cost: float
    fitness: float
    target: int
    blow: Blow | None
    place: int | None


class _Turn(NamedTuple):
    merit: float
    """To the side that plays it."""
    points: float
    wins: float
    fates: dict[int, Fate]


class Exchange:
    def __init__(
        self, field: Field, his: list[Allowance], ours: list[Allowance], lead: float, cards: float
    ) -> None:
        """`his` and `ours` are those of the next turns, and `lead` is the side's, in points.

        `cards` is how much more choice `ours` give than they would after an idle turn.
        """
        self._field, judge, piece = field, field.judge, field.study.worth.piece
        self._his, self._ours = widest(his), widest(ours)
        self._hand = weights.HAND * piece * judge.clock.use * cards
        left = min(_FAR_OFF, sum(judge.clock.moves))
        self._swing = weights.SWING * piece * sqrt((1 + left) / (1 + _FAR_OFF))
        """The lead, in points, with which a side wins about six games in seven."""
        self._lead, self._needs = lead, dict(field.kills_to_win)
        """For each side, how many kills and places win together, with those that it holds."""
        for holder, hex in field.hexes.items():
            side = field.ahead.sides[holder]
            if (place := field.places.get(hex)) and not place.sticks:
                self._lead += place.seen[side] * (-1 if side == field.side else 1)
                self._needs[side] += field.study.is_a_race
        self._moves = judge.clock.moves
        self._against, self._by = cache(self._sorties_against), cache(self._sorties_by)
        self._raids = [
            [raid for foe in field.armies[field.foe] for raid in self._captures(one, foe, None)]
            for one in self._his
        ]

    def in_points(self, outcome: Outcome) -> float:
        """The lead that would give as good a chance."""
        edge, most = 2 * outcome.chance - 1, self._field.study.worth.victory
        lead = self._swing * edge / sqrt(max(1e-12, 1 - edge * edge))
        return max(-most, min(most, lead))

    def of(self, deeds: Sequence[Deed]) -> Outcome:
        field, side, foe = self._field, self._field.side, self._field.foe
        hexes, fates, attacks, ground = dict(field.hexes), dict(field.fates), 0.0, 0.0
        for deed in deeds:
            ground += deed.gain
            if deed.hex is not None and deed.piece in hexes:
                hexes[deed.piece] = deed.hex
            if deed.blow and deed.target is not None:
                attacks += strike(fates, deed.piece, deed.target, deed.blow, 1.0)
        own = [(piece, hexes[piece]) for piece in field.armies[side]]
        held = {hex: piece for piece, hex in hexes.items() if hex in field.places}
        wins = self._chance_to_win(side, fates, held, [])
        reply = sequel = _Turn(0.0, 0.0, 0.0, fates)
        for nth, allowance in enumerate(self._his):
            sorties = chain(self._raids[nth], *[self._against(*stand)[nth] for stand in own])
            turn = self._turn(foe, sorties, allowance.orders, fates, held)
            reply = turn if turn.merit > reply.merit else reply
        for nth, allowance in enumerate(self._ours):
            sorties = chain(*[self._by(*stand)[nth] for stand in own])
            turn = self._turn(side, sorties, allowance.orders, reply.fates, held)
            sequel = turn if turn.merit > sequel.merit else sequel
        for hex, piece in held.items():
            place, holder = field.places[hex], field.ahead.sides[piece]
            tenure = 1.0 if place.sticks else reply.fates[piece].stands
            is_paid = holder == side or not place.sticks
            ground += is_paid * tenure * place.worth[holder] * (1 if holder == side else -1)
            ground += (holder == side and not place.sticks) * weights.SURE_RENT * place.income[side]
        later = weights.SEQUEL * sequel.points + self._hand
        harm = reply.points * (weights.REPLY if self._moves[side] else 1)
        lead = (self._lead + attacks + ground - harm + later) / self._swing
        chance = (1 + lead / sqrt(1 + lead * lead)) / 2 * (1 - weights.HEEDED * reply.wins)
        chance = wins + (1 - wins) * chance
        return Outcome(chance, attacks, ground, -harm, later, wins, reply.wins)

    def _chance_to_win(
        self, side: int, fates: dict[int, Fate], held: dict[int, int], taken: list[float]
    ) -> float:
        """`taken` has the chance of each place that the side is about to take."""
        field = self._field
        if self._needs[side] > 2 * _LONGEST_TURN:
            return 0.0
        steps = [fates[piece].dead for piece in field.judge.claims.quarry[side] if piece in fates]
        if field.study.is_a_race:
            for hex, piece in held.items():
                if field.ahead.sides[piece] == side and field.places[hex].seen[side]:
                    steps.append(1.0 if field.places[hex].sticks else fates[piece].stands)
            steps += taken
        return at_least(int(self._needs[side]), steps)

    def _turn(
        self,
        side: int,
        sorties: Iterable[_Sortie],
        orders: float,
        fates: dict[int, Fate],
        held: dict[int, int],
    ) -> _Turn:
        """A later turn, in which each order goes to the piece that then gains most for it."""
        places, urge = self._field.places, self._urge(side)
        left = [sortie for sortie in sorties if sortie.place not in held]
        fates, points, cleared, taken = dict(fates), 0.0, 0.0, []
        tenancies = {
            piece: places[hex].worth[self._field.side]
            for hex, piece in held.items()
            if side == self._field.foe and not places[hex].sticks
        }
        """What he gains by driving a piece from its place. `of` counts that with the ground."""
        for _ in range(_LONGEST_TURN):
            best, most = None, 1e-9
            for sortie in left:
                piece, cost, fitness, target, blow, place = sortie
                gain = net_gain(fates, piece, target, blow) if blow else 0.0
                if blow and target in tenancies:
                    gain += tenancies[target] * fates[target].ousted(blow)
                if place is not None:
                    gain += urge + self._capture(side, place)
                if (rate := gain * fitness * (1 - fates[piece].dead) / (cost or _FREE)) > most:
                    best, most = sortie, rate
            if best is None:
                break
            piece, cost, fitness, target, blow, place = best
            chance, orders = fitness * (1 - fates[piece].dead), orders - cost
            if blow:
                cleared += chance * tenancies.get(target, 0.0) * fates[target].ousted(blow)
                points += strike(fates, piece, target, blow, chance)
            if place is not None:
                points += chance * self._capture(side, place)
                taken.append(chance * bool(places[place].seen[side]))
            left = [s for s in left if s.cost <= orders and s.piece != piece]
            left = left if place is None else [s for s in left if s.place != place]
        wins = self._chance_to_win(side, fates, held, taken) * (side == self._field.foe)
        return _Turn(points + cleared + weights.WINNING * self._swing * wins, points, wins, fates)

    def _urge(self, side: int) -> float:
        """How much a place draws a side that it may help to a win, beyond what it pays."""
        need, study = max(1, self._needs[side]), self._field.study
        return study.is_a_race * (need <= 3) * weights.URGE * study.worth.piece / (need * need)

    def _capture(self, side: int, hex: int) -> float:
        """A place that must be stood on, and pays no income, counts only in the last turn."""
        place = self._field.places[hex]
        if self._moves[side] <= 1:
            return place.worth[side]
        return bool(place.sticks or place.income[side]) * weights.RAID * place.worth[side]

    def _captures(self, allowance: Allowance, piece: int, hex: int | None) -> Iterator[_Sortie]:
        """The places that a piece could walk into from a hex, or from its own."""
        field, side = self._field, self._field.ahead.sides[piece]
        hex = field.hexes[piece] if hex is None else hex
        cost = allowance.cost(piece, moves=True, strikes=False)
        if cost <= allowance.orders and hex not in field.places:
            for at, place in field.places.items():
                is_wanted = place.worth[side] and (self._urge(side) or self._capture(side, at))
                if is_wanted and field.reach(piece, hex) >> at & 1:
                    yield _Sortie(piece, cost, 1.0, piece, None, at)

    def _sorties(
        self, allowances: list[Allowance], pairs: Sequence[tuple[int, int, int, int]]
    ) -> list[list[_Sortie]]:
        """For each allowance, the attacks of some pieces in some hexes on targets in others."""
        field, found = self._field, [list[_Sortie]() for _ in allowances]
        for piece, hex, target, at in pairs:
            if field.grid.distance(hex, at) > field.span(piece):
                continue
            for allowance, sorties in zip(allowances, found, strict=True):
                if piece not in allowance.strikers:
                    continue
                best: dict[float, _Sortie] = {}
                for blow, fitness, stand in field.shots(piece, hex, target, at):
                    cost = allowance.cost(piece, moves=stand != hex, strikes=True)
                    best[cost] = _Sortie(piece, cost, fitness, target, blow, None)
                cost = allowance.cost(piece, moves=True, strikes=True)
                both = (
                    _Sortie(piece, cost, arm.power, target, shot, place)
                    for *_, place in self._captures(allowance, piece, hex)
                    for arm in field.arms(piece)
                    if place is not None and field.stands(piece, hex, arm) >> place & 1
                    if (shot := field.blow(piece, arm, place, target, at))
                )
                sorties += [s for s in (*best.values(), *both) if s.cost <= allowance.orders]
        return found

    def _sorties_against(self, piece: int, hex: int) -> list[list[_Sortie]]:
        field = self._field
        foes = field.armies[field.foe]
        return self._sorties(self._his, [(foe, field.hexes[foe], piece, hex) for foe in foes])

    def _sorties_by(self, piece: int, hex: int) -> list[list[_Sortie]]:
        field = self._field
        pairs = [(piece, hex, foe, field.hexes[foe]) for foe in field.armies[field.foe]]
        found = zip(self._ours, self._sorties(self._ours, pairs), strict=True)
        return [[*attacks, *self._captures(one, piece, hex)] for one, attacks in found]
