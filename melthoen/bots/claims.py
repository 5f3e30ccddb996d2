"""Who holds each place that pays, who wants it, and who is near enough to matter."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.clock import Clock
from melthoen.bots.study import FAR, Prize, Study
from melthoen.bots.study.profiles import Profile
from melthoen.bots.study.sites import MOST_STOCK, Site
from melthoen.core.api.lookahead import Lookahead

_INCOME_TURNS = 4
_GREATEST_PULL = 1 / 8
"""Of a victory. A place that is worth more still must not draw the whole army."""


class Claim(NamedTuple):
    site: Site
    prizes: dict[int | None, Prize]
    """For each kind of our pieces that gains by it."""
    ours: float
    """The most that one of ours gains."""
    theirs: float
    """The most that an enemy gains."""


class Claims:
    def __init__(
        self, study: Study, ahead: Lookahead, clock: Clock, side: int, enemies: list[int]
    ) -> None:
        self.study, self.ahead, self.clock, self.side = study, ahead, clock, side
        self.enemies, self._paid = enemies, min(clock.turns + 1, _INCOME_TURNS)
        self.places: list[Claim] = []
        self.zones: list[tuple[Site, int, dict[int | None, Prize]]] = []
        names = study.sites.needed_stocks
        stocks = {
            one: tuple([min(ahead.read(name, one) or 0, MOST_STOCK) for name in names])
            for one in (side, *enemies)
        }
        for site in study.sites.all:
            ground = study.stage.ground(ahead, site.hex)
            prizes = {one: study.prizes(site, one, ground, stock) for one, stock in stocks.items()}
            if site.is_zone:
                self.zones += [(site, one, found) for one, found in prizes.items() if found]
                continue
            best = [
                max(map(self.total, {*found.values()}), default=0.0) for found in prizes.values()
            ]
            if any(best):
                self.places.append(Claim(site, prizes[side], best[0], max(best[1:], default=0.0)))

    def total(self, prize: Prize) -> float:
        return prize.seen + prize.unseen + prize.income * self._paid

    def kind(self, piece: int) -> int | None:
        return self.study.kind_of(piece, self.ahead.sides[piece], self.ahead.types[piece])

    @cached_property
    def borne(self) -> dict[int, float]:
        """What depends on a piece wherever it is: the game, or a zone that it is bound for."""
        study, ahead = self.study, self.ahead
        sudden = study.worth.victory * weights.SUDDEN
        found = {piece: share * sudden for piece, share in study.stakes.precious.items()}
        for _, side, prizes in self.zones:
            for piece in ahead.pieces_of[side]:
                if prize := prizes.get(self.kind(piece)):
                    found[piece] = max(found.get(piece, 0), weights.BOUND * self.total(prize))
        return found

    @cached_property
    def riding(self) -> dict[int, float]:
        """That, and the place that an enemy piece bars."""
        ahead, found = self.ahead, dict(self.borne)
        for claim in self.places:
            holders = [p for p in ahead.pieces_at[claim.site.hex] if ahead.sides[p] in self.enemies]
            holders = [piece for piece in holders if ahead.types[piece]["fights"]]
            for piece in holders if claim.site.stands >> claim.site.hex & 1 else ():
                stake = (
                    weights.PRIZE
                    * min(claim.ours + claim.theirs, self.study.worth.victory / 2)
                    / len(holders)
                )
                found[piece] = found.get(piece, 0) + stake * (
                    self.clock.moves[self.side] > 0 or 0.5
                )
        return found

    def swing(self, claim: Claim) -> float:
        return min(claim.ours + claim.theirs, _GREATEST_PULL * self.study.worth.victory)

    def turns_to(self, site: Site, profile: Profile, hex: int) -> float:
        distance = self.study.distances(site, profile.fresh)[hex]
        return distance / profile.pace.points if profile.pace.points else FAR * bool(distance)

    def might(self, profile: Profile) -> float:
        """In usual pieces."""
        mass = profile.mass / self.study.worth.usual_mass
        powers = [arm.power for arm in profile.arms if arm.weapon.joint]
        return (mass + powers[0]) / 2 if powers else mass

    def presence(self, piece: int, profile: Profile, moves: int) -> list[float]:
        """How much a piece counts at each place. It is shared out, the nearest getting most."""
        hex, nearness, wishes, total = self.ahead.last_hexes[piece], [], [], 0.0
        for claim in self.places:
            turns = self.turns_to(claim.site, profile, hex)
            near = 0.0 if turns > moves else 1 / (1 + weights.REMOTENESS * turns)
            nearness.append(near)
            wishes.append(wish := near * near * near * self.swing(claim))
            total += wish
        mass = self.might(profile) / (total or 1)
        return [mass * near * wish for near, wish in zip(nearness, wishes, strict=True)]

    def forces(self, pieces: Sequence[tuple[int, Profile]]) -> list[float]:
        found = [0.0] * len(self.places)
        for piece, profile in pieces:
            if profile.fights:
                moves = self.clock.moves[side := self.ahead.sides[piece]] + (side == self.side)
                found = [
                    a + b for a, b in zip(found, self.presence(piece, profile, moves), strict=True)
                ]
        return found
