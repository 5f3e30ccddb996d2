"""What it is worth to have friends and cover at hand, before any enemy can attack."""

from melthoen.bots import weights
from melthoen.bots.forecast import Forecast
from melthoen.bots.situation import Situation
from melthoen.bots.targets import Force

_EARSHOT = 5
"""A friend that is so many hexes away is no company."""
_CROWD = 3
"""The company, in usual pieces, that is worth half as much as any can be."""
_MENACE = 2
"""So many usual pieces, close by, make cover worth all that it can be."""


class Formation:
    def __init__(
        self, situation: Situation, theatre: Forecast, force: Force, weight: float
    ) -> None:
        self._outlook, self._force = situation.outlook, force
        study, claims, hexes = theatre.study, situation.claims, theatre.ahead.last_hexes
        is_feared = any(claims.clock.moves[side] for side in claims.enemies)
        is_soldier = force.profile.fights and study.profiles.is_soldier(force.profile.fresh)
        self._worth = study.worth.piece * claims.clock.harm * (is_feared and is_soldier)
        self._worth *= situation.restraint * weight
        self._company = study.temper.company
        self._mass = force.profile.mass / study.worth.usual_mass
        self._friends = [
            (
                hexes[piece],
                its.mass / study.worth.usual_mass,
                _EARSHOT + (float(its.pace.points) if piece in situation.coming else 0.0),
            )
            for piece, its in theatre.friends
            if piece != force.piece and its.arms
        ]
        """Where each is, how much it counts there, and at what distance it counts for nothing."""
        self._foes = [
            (hexes[piece], its.mass / study.worth.usual_mass, 1.0 + its.pace.points)
            for piece, its in theatre.foes
            if its.arms
        ]
        self._pincers, within = 0, theatre.grid.within
        """The hexes beside an enemy that are not beside a friend who is beside him too."""
        for target in theatre.targets if study.fights_jointly and force.profile.arms else ():
            for friend, _, _ in self._friends:
                if within(target, 1) >> friend & 1:
                    self._pincers |= within(target, 1) & ~within(friend, 1)

    def at(self, hex: int) -> float:
        if not self._worth:
            return 0.0
        company = self._mass + self._presence(self._friends, hex)
        total = self._company * company / (company + _CROWD)
        outlook = self._outlook
        if cover := outlook.study.profiles.cover(self._force.profile.fresh, outlook.ground(hex)):
            total += weights.COVER * cover * min(1.0, self._presence(self._foes, hex) / _MENACE)
        return self._worth * (total + weights.PINCER * (self._pincers >> hex & 1))

    def _presence(self, pieces: list[tuple[int, float, float]], hex: int) -> float:
        distance, total = self._outlook.grid.distance, 0.0
        for at, mass, span in pieces:
            if (gap := distance(at, hex)) < span:
                total += mass * (1 - gap / span)
        return total
