"""Getting in the way of enemies who are bound for a zone, such as an edge to leave by."""

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.claims import Claims
from melthoen.bots.targets import Force
from melthoen.core.api import hexes_of

_AHEAD = 2
"""How far in front of an enemy a piece best stands."""
_FADING = 0.12
"""How quickly it counts for less, with each hex beyond that."""


class _Runner(NamedTuple):
    hex: int
    distances: list[float]
    stake: float


class Blocking:
    def __init__(
        self, claims: Claims, piece: int, friends: Sequence[Force], foes: Sequence[Force]
    ) -> None:
        ahead, study = claims.ahead, claims.study
        self._grid, hexes = study.stage.grid, ahead.last_hexes
        self._runners: list[_Runner] = []
        guards = [hexes[other] for other, profile in friends if other != piece and profile.arms]
        for site, side, prizes in claims.zones:
            for foe, profile in foes if side in claims.enemies else ():
                if ahead.sides[foe] == side and (prize := prizes.get(claims.kind(foe))):
                    way = claims.way(site, profile)
                    if 0 < way[hexes[foe]] <= profile.pace.points * claims.clock.moves[side]:
                        runner = _Runner(hexes[foe], way, claims.total(prize))
                        rivals = fsum(self._in_the_way(runner, hex) for hex in guards)
                        self._runners.append(runner._replace(stake=runner.stake / (1 + rivals)))

    def _in_the_way(self, runner: _Runner, hex: int) -> float:
        """1 just in front of it, and less to one side, far ahead or behind."""
        gap = self._grid.distance(runner.hex, hex)
        detour = max(0.0, gap + min(runner.distances[hex], 99) - runner.distances[runner.hex])
        return 1 / (1 + detour * (1 + detour / 4) / 2) / (1 + _FADING * max(0, gap - _AHEAD))

    def at(self, hex: int) -> float:
        return weights.BARRING * fsum(
            one.stake * self._in_the_way(one, hex) for one in self._runners
        )

    def best(self, area: int, count: int) -> list[int]:
        return sorted(hexes_of(area), key=self.at)[-count:] if self._runners else []
