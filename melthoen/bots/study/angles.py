"""What facing does to an attack: the striker's arc, and the target's flanks and rear."""

from functools import cache
from math import sqrt

from melthoen.bots.study.drill import Weapon
from melthoen.bots.study.duels import Duel
from melthoen.bots.study.stage import Sort
from melthoen.bots.study.threats import Threats, ratio


class Angles:
    """Each table has a factor for each hexside, clockwise from the front, or none if all are 1."""

    def __init__(self, threats: Threats) -> None:
        self.threats, reading = threats, threats.stage.reading
        self.arc, self.aspect = cache(self._arc), cache(self._aspect)
        movers = threats.drill.movers
        self.steers = any(reading.facing in reading.needs[action].reads for action in movers)
        """Whether the way that a piece faces says where it can go."""

    def _arc(self, weapon: Weapon, striker: Sort) -> list[float]:
        """On what a sort deals, by where its target lies."""
        target = self.threats.stage.usual_target(striker.side)
        ranges = self.threats.ranges(striker, weapon)
        if not target or not ranges:
            return []
        usual = Duel(weapon, striker, ranges[0], target)
        return self._table(usual, [usual._replace(bearing=turn) for turn in range(6)])

    def _aspect(self, weapon: Weapon, against: int) -> list[float]:
        """On what a side's piece suffers, by where its attacker lies."""
        if (usual := self.threats.yardstick(weapon, against)) is None:
            return []
        table = self._table(usual, [usual._replace(aspect=turn) for turn in range(6)])
        return [sqrt(factor) for factor in table] if weapon.joint else table

    def _table(self, usual: Duel, turned: list[Duel]) -> list[float]:
        table = [ratio(self.threats.dealt(duel), self.threats.dealt(usual)) for duel in turned]
        return table if set(table) != {1.0} else []
