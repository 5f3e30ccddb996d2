"""What draws a piece to a hex: places to take or guard, a zone to reach, an enemy to close with."""

from collections.abc import Sequence
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.chores import Chore
from melthoen.bots.claims import Claim, Claims
from melthoen.bots.study import FAR, Prize
from melthoen.bots.targets import Force
from melthoen.core.api import area_of, hexes_of

_PLACES_WEIGHED = 3
_LEISURE = 4
"""With so many turns to spare, a piece that could leave is of its full use on the map."""
_IN_GOOD_TIME = 0.6
_FREE = 0.45
"""A place with less force than this near it, of either side, is there for the taking."""
_DOUBT = 0.3
"""The force, in usual pieces, that a place has on the side of whoever holds it."""


def _share(own: float, foes: float) -> float:
    own, foes = own * (1 + weights.MASSING * own), foes * (1 + weights.MASSING * foes)
    return own / (own + foes)


class _Way(NamedTuple):
    """To a zone or a chore."""

    distances: list[float]
    urgency: float
    """What each point of it is worth."""
    farthest: float = FAR
    """From how far the piece can still come in time."""
    gain: float = 0.0

    def worth(self, hex: int) -> float:
        """What is at stake is lost by degrees as a piece falls behind, since it may be held up."""
        distance = min(FAR, self.distances[hex])
        late = (distance / self.farthest - _IN_GOOD_TIME) if self.farthest else bool(distance)
        return -distance * self.urgency - self.gain * max(0.0, min(1.0, 2 * late))


class Errands:
    def __init__(
        self,
        claims: Claims,
        force: Force,
        friends: Sequence[float],
        foes: Sequence[float],
        peril: int,
    ) -> None:
        """`friends` and `foes` are the forces at each place, and `peril` where an enemy can go."""
        self.claims, self.force, self.ahead = claims, force, claims.ahead
        self.study, self.clock = claims.study, claims.clock
        self.seen: dict[int, float] = {}
        """What a hex pays that shows in the side's fortune at once."""
        self.unseen: dict[int, float] = {}
        self.in_zone: dict[int, float] = {}
        """The part of `unseen` that comes of zones."""
        self.exits = 0
        """The hexes of a zone from which it hopes to leave as soon as it comes."""
        self.open_places: dict[int, float] = {}
        """Each that an enemy could walk into but for this piece, with what a guard saves."""
        self._pulls: list[tuple[list[float], float, float, float]] = []
        self._free: list[tuple[float, list[float]]] = []
        """The places that are there for its taking: what a turn's march earns, and the way."""
        self._zones: list[_Way] = []
        self.origin = self.ahead.last_hexes[force.piece]
        self._pace = float(force.profile.pace.points)
        self._keenness = self.study.temper.pull * (2 - self.clock.use)
        self._mass = claims.might(force.profile)
        kind, moves = claims.kind(force.piece), self.clock.moves[claims.side]
        self._range = self._pace * moves
        is_placed = self.ahead.hex_of(force.piece) is not None and force.profile.fights
        own = claims.presence(force.piece, force.profile, moves + 1) if is_placed else {}
        for at, claim in enumerate(claims.places):
            self._stand(claim, kind, foes[at], peril)
            if self._pace and (force.profile.fights or kind in claim.prizes):
                self._pull(claim, kind, friends[at] - own.get(at, 0), foes[at])
        self._pulls.sort(
            key=lambda pull: -self._pulled(pull, max(0, pull[0][self.origin] - self._pace))
        )
        del self._pulls[_PLACES_WEIGHED:]
        self._free = sorted(self._free, key=lambda free: -free[0])[:1]
        for site, side, prizes in claims.zones:
            if side == claims.side and (prize := prizes.get(kind)) and self._pace:
                distances = claims.way(site, force.profile)
                slack = moves + 1 - prize.is_late - distances[self.origin] / self._pace
                use = min(self.clock.fade, (slack - 1) / _LEISURE) * prize.leaves
                use = max(0.0, use) * self.study.lingering(force.profile.fresh)
                lost = self.study.worth.per_mass * force.profile.mass * use
                gain = claims.total(prize) - lost
                if gain > 0 and slack >= 0:
                    urgency = gain * (weights.HASTE + 0.6 / (1 + slack)) / self._pace
                    farthest = max(0, moves - prize.is_late) * self._pace
                    self._zones.append(_Way(distances, urgency, farthest, claims.total(prize)))
                    self.in_zone |= dict.fromkeys(hexes_of(site.stands), (gain - prize.seen) / 2)
                    self.unseen |= self.in_zone
                    self.exits |= site.stands * (prize.leaves and not prize.is_late)
                    self.seen |= dict.fromkeys(hexes_of(site.stands), prize.seen)

    def take_on(self, chore: Chore) -> None:
        """Unless the piece is of more use in battle."""
        worth, profile = self.study.worth, self.force.profile
        wage = weights.ERRAND * worth.piece * self._mass * worth.bounty_share
        if profile.arms and self.force.piece not in self.claims.borne:
            chore = chore._replace(rate=min(chore.rate, weights.ZEST * worth.piece))
        if chore.rate > wage or not profile.arms:
            way = self.claims.way(self.study.spot(chore.area), profile)
            self._zones.append(_Way(way, chore.rate / self._pace))
            for hex in hexes_of(chore.area):
                self.in_zone[hex] = self.in_zone.get(hex, 0) + chore.rate / 2
                self.unseen[hex] = self.unseen.get(hex, 0) + chore.rate / 2

    @property
    def is_bound(self) -> bool:
        """Whether it has a zone to reach, or is the only piece near a place that pays it."""
        return bool(self._zones or self._free)

    @property
    def posts(self) -> int:
        return area_of({*self.seen, *self.unseen})

    def _stand(self, claim: Claim, kind: int | None, foes: float, peril: int) -> None:
        ahead, site, piece = self.ahead, claim.site, self.force.piece
        stands = hexes_of(site.stands)
        there = [p for hex in stands for p in ahead.pieces_at[hex] if p != piece]
        there = [p for p in there if ahead.sides[p] == self.claims.side]
        prize, is_plain = claim.prizes.get(kind), site.is_plain
        if prize and site.is_wide:
            self._tip(claim, prize, len(there))
        elif prize and not (is_plain and any(self.claims.kind(p) in claim.prizes for p in there)):
            for hex in stands:
                self.seen[hex] = self.seen.get(hex, 0) + prize.seen
                unseen = (self.claims.total(prize) - prize.seen) * (
                    1 if is_plain else weights.WORK / (1 + len(there))
                )
                held = any(ahead.sides[p] in self.claims.enemies for p in ahead.pieces_at[hex])
                unseen *= not (held and self.study.drill.in_the_hex)
                self.unseen[hex] = max(self.unseen.get(hex, unseen), unseen)
        moves = max([self.clock.moves[side] for side in self.claims.enemies], default=0)
        guards = [p for p in ahead.pieces_at[site.hex] if p != piece and ahead.types[p]["fights"]]
        if moves and self.force.profile.fights and not guards:
            stake = claim.theirs + (claim.ours if site.sticks and prize and is_plain else 0)
            risk = 1.0 if peril & site.stands else weights.WATCH * min(1, 2 * foes) * (moves > 1)
            stake *= self.claims.guarding * (1 if is_plain else 0.3)
            self.unseen[site.hex] = self.unseen.get(site.hex, 0) + stake * risk
            if is_plain and stake and peril & site.stands:
                self.open_places[site.hex] = stake

    def _tip(self, claim: Claim, prize: Prize, friends: int) -> None:
        """In a wide site, it earns what it tips the balance by, and a little for adding weight."""
        site, claims = claim.site, self.claims
        if claims.way(site, self.force.profile)[self.origin] <= self._pace:
            gain, hexes = claims.marginal(self.force.piece, site), hexes_of(site.stands)
            seen = gain * prize.seen / claims.total(prize)
            weight = weights.MASSING * claims.total(prize) / (1 + friends)
            self.seen |= dict.fromkeys(hexes, seen)
            self.unseen |= dict.fromkeys(hexes, gain - seen + weight)

    def _pull(self, claim: Claim, kind: int | None, friends: float, foes: float) -> None:
        swing = claim.swing * self._keenness
        if claim.prizes and kind not in claim.prizes:
            swing /= 2
        held = _DOUBT if not claim.prizes else 0.0
        distances = self.claims.way(claim.site, self.force.profile)
        is_in_time = distances[self.origin] <= self._range + self._pace
        if kind in claim.prizes and is_in_time and friends + foes < _FREE:
            rate = (claim.ours + claim.theirs) / max(1, distances[self.origin] / self._pace)
            wage = weights.ERRAND * self.study.worth.piece * self._mass
            if rate > wage or not self.force.profile.arms:
                self._free.append((rate, distances))
        self._pulls.append((distances, swing, max(0, friends) + held, foes + _DOUBT - held))

    def _pulled(self, pull: tuple[list[float], float, float, float], distance: float) -> float:
        """A place's worth, times what the piece adds to the chance of having it."""
        _, swing, friends, foes = pull
        if distance > self._range:
            return 0.0
        own = friends + (self._mass or 1) / (1 + weights.REMOTENESS * distance / self._pace)
        return swing * (_share(own, foes) - _share(friends, foes))

    def draw(self, hex: int) -> float:
        """All that comes of being nearer to things, and not of standing in them."""
        best = 0.0
        for pull in self._pulls:
            best = max(best, self._pulled(pull, pull[0][hex]))
        for _, distances in self._free:
            best -= weights.JOURNEY * self.study.worth.piece * min(FAR, distances[hex]) / self._pace
        if self._zones:
            best += max([way.worth(hex) for way in self._zones])
        return best

    def gains(self, hex: int) -> list[tuple[float, list[float]]]:
        """What a move to a hex gains by each thing that draws it, with the distances to that."""
        origin, march = self.origin, weights.JOURNEY * self.study.worth.piece
        found = [(way.worth(hex) - way.worth(origin), way.distances) for way in self._zones]
        found += [(march * (way[origin] - way[hex]) / self._pace, way) for _, way in self._free]
        for pull in self._pulls:
            there, here = (self._pulled(pull, pull[0][at]) for at in (hex, origin))
            found.append((there - here, pull[0]))
        return found

    def wanted(self) -> list[list[float]]:
        """The distances to what draws it most."""
        ways = [zone[0] for zone in self._zones] + [free[1] for free in self._free]
        return ways + [pull[0] for pull in self._pulls]
