"""What a piece that does not fight does for the units near it."""

from functools import cache
from typing import NamedTuple

from melthoen.bots.study.duels import Duel
from melthoen.bots.study.stage import Sort
from melthoen.bots.study.threats import Threats
from melthoen.bots.study.upkeep import Upkeep

_WIDEST = 8


class Aura(NamedTuple):
    radius: int
    keeps: float
    """What a unit within it is spared in each turn."""
    helps: float
    """What such a unit gains by it in a fight."""


class Leaders:
    def __init__(self, threats: Threats, upkeep: Upkeep) -> None:
        self.threats, self.upkeep, self.stage = threats, upkeep, threats.stage
        self.aura = cache(self._aura)

    def _aura(self, leader: Sort) -> Aura:
        """Measured on the commonest of its side's units."""
        army = [sort for sort in self.stage.armies[leader.side] if sort.type["fights"]]
        follower = max(army, key=army.count, default=None)
        found = Aura(0, 0.0, 0.0)
        for distance in range(min(_WIDEST, len(self.stage.lane) - 2)) if follower else ():
            assert follower
            keeps = self.upkeep.change(follower, None, (leader, distance))
            keeps -= self.upkeep.change(follower, None, None)
            helps = self._help(follower, (leader, distance))
            if keeps <= 0 and helps <= 0:
                break
            found = Aura(distance, max(0.0, keeps), max(0.0, helps))
        return found

    def _help(self, follower: Sort, leader: tuple[Sort, int]) -> float:
        threats, target = self.threats, self.stage.usual_target(follower.side)
        for arm in threats.arms(follower)[:2] if target else ():
            assert target
            if arm.near == 1:
                duels = [Duel(arm.weapon, follower, 1, target, n) for n in (1, 2, 3)]
                duels = duels if arm.weapon.joint else duels[:1]
                gains = [threats.gain(d._replace(leader=leader)) - threats.gain(d) for d in duels]
                return max(gains) / 2
        return 0.0
