"""What a piece that does not fight does for the units near it."""

from functools import cache
from typing import NamedTuple

from melthoen.bots.study.duels import Duel
from melthoen.bots.study.stage import Sort
from melthoen.bots.study.threats import Threats
from melthoen.bots.study.upkeep import Upkeep
from melthoen.core.api import Record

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
        self.aura, self.may_lead = cache(self._aura), cache(self._may_lead)

    def _may_lead(self, leader: Record, unit: Record) -> bool:
        """One that shares a record with only some of its side, such as a regiment, leads those."""
        return all(unit.get(field) is leader[field] for field in self._ties(leader))

    def _ties(self, leader: Record) -> list[str]:
        fields = self.stage.reading.content.kinds["units"].fields.items()
        units = [sort.type for army in self.stage.armies for sort in army if sort.type["fights"]]
        return [
            name
            for name, field in fields
            if field.type.name == "record" and leader.get(name) is not None
            if leader.base.get(name) is None and any(u.get(name) is leader[name] for u in units)
        ]

    def _aura(self, leader: Sort) -> Aura:
        """Measured on the commonest of the units that it leads."""
        army = [sort for sort in self.stage.armies[leader.side] if sort.type["fights"]]
        army = [sort for sort in army if self.may_lead(leader.type, sort.type)]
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
                numbers = (1, 2) if arm.weapon.joint else (1,)
                duels = [Duel(arm.weapon, follower, 1, target, n, is_fine=True) for n in numbers]
                gains = [threats.gain(d._replace(leader=leader)) - threats.gain(d) for d in duels]
                return max(gains) / 2
        return 0.0
