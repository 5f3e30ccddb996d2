"""Who can attack whom in the coming turn, and with what result by the threat tables."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.fortune import Fortunes
from melthoen.bots.study import Study
from melthoen.bots.study.drill import Weapon
from melthoen.bots.study.profiles import Profile
from melthoen.bots.study.stage import Ground
from melthoen.bots.study.threats import Arm
from melthoen.core.api import NEVER, area_of

_COVERED = 1.5
"""How much more the first piece of a stack counts on ground that protects it."""


class Force(NamedTuple):
    piece: int
    profile: Profile


class Threat(NamedTuple):
    """One weapon of one piece, and the hexes that it could be used on in a turn."""

    force: Force
    arm: Arm
    reach: int
    zone: int


class Target(NamedTuple):
    """The units of one hex, as an attacker sees them."""

    hex: int
    first: Force
    """The strongest."""
    ground: Ground | None
    dilution: float
    """What is left of an attack's power against the first, as the others stand by."""
    weight: float
    """What harm to it counts for, against harm to a piece on which nothing rides."""


class Outlook:
    """It holds for the position in which it was made."""

    def __init__(self, study: Study, fortunes: Fortunes) -> None:
        self.study, self.fortunes, self.ahead = study, fortunes, fortunes.ahead
        self.threats, self.grid, self._grounds = (
            study.threats,
            study.stage.grid,
            dict[int, Ground](),
        )

    @cached_property
    def forces(self) -> dict[int, Force]:
        pieces = [piece for own in self.ahead.pieces_of for piece in own]
        profiles = self.study.profiles.of(self.ahead, pieces)
        return dict(zip(pieces, map(Force, pieces, profiles), strict=True))

    def of_sides(self, sides: Iterable[int]) -> list[Force]:
        return [self.forces[piece] for side in sides for piece in self.ahead.pieces_of[side]]

    def ground(self, hex: int) -> Ground:
        if hex not in self._grounds:
            self._grounds[hex] = self.study.stage.ground(self.ahead, hex)
        return self._grounds[hex]

    def target(self, hex: int, units: Sequence[Force]) -> Target:
        first, dilution = units[0], 1.0
        if len(units) > 1:
            first, second, *_ = sorted(units, key=lambda force: -force.profile.mass)
        ground = self.threats.like_ground(first.profile.target.side, self.ground(hex))
        if len(units) > 1 and (own := first.profile.mass * (_COVERED if ground else 1)):
            dilution = own / (own + second.profile.mass)
        fortunes, weight = self.fortunes, 1.0
        for force in units:
            if stake := fortunes.riding.get(force.piece):
                weight += stake * 0.8 / (fortunes.whole(force.piece) or 1) / len(units)
        return Target(hex, first, ground, dilution, weight)

    def targets(self, forces: Iterable[Force]) -> dict[int, Target]:
        stacks: dict[int, list[Force]] = {}
        for force in forces:
            if force.profile.fights:
                stacks.setdefault(self.ahead.last_hexes[force.piece], []).append(force)
        return {hex: self.target(hex, units) for hex, units in stacks.items()}

    def together(self, weapon: Weapon, power: float, target: Target) -> float:
        """What a joint attack gains."""
        curve, factor = self.threats.shelter(weapon, target.first.profile.target, target.ground)
        gain = curve.at(power * factor * target.dilution)
        return gain * target.weight if gain > 0 else gain

    def alone(self, force: Force, arm: Arm, distance: int, target: Target) -> tuple[float, float]:
        """What one piece's attack deals, and what it suffers."""
        profile, weapon = target.first.profile, arm.weapon
        dealt, suffered = self.threats.shot(weapon, force.profile.striker, distance, profile.fresh)
        softness, bite = self.threats.softness(weapon, profile.target, target.ground)
        return dealt * softness * target.weight, suffered * bite

    def reach(self, force: Force) -> int:
        """Where a piece could stand after a turn's moving."""
        pace, hex = force.profile.pace, self.ahead.last_hexes[force.piece]
        if pace.by_routes:
            return self.ahead.reach(force.piece, pace.points) | 1 << hex
        return self.grid.within(hex, int(pace.points))

    def threats_of(self, forces: Iterable[Force]) -> list[Threat]:
        """The most powerful first."""
        found, grid = [], self.grid
        for force in forces:
            reach = self.reach(force) if force.profile.arms else 0
            for arm in force.profile.arms:
                zone = reach
                if arm.stride < NEVER:
                    zone &= grid.within(self.ahead.last_hexes[force.piece], int(arm.stride))
                for _ in range(arm.far):
                    zone = grid.spread(zone)
                found.append(Threat(force, arm, reach, zone))
        return sorted(found, key=lambda threat: -threat.arm.power)

    def shot_at(self, threat: Threat, target: Target) -> float:
        """What a threat that is not joint gains, from as near as it can come."""
        arm, gap = (
            threat.arm,
            self.grid.distance(self.ahead.last_hexes[threat.force.piece], target.hex),
        )
        stride = min(arm.stride, threat.force.profile.pace.points)
        distance = int(min(arm.far, max(arm.near, gap - stride, min(gap, (arm.far + 1) // 2))))
        dealt, suffered = self.alone(threat.force, arm, distance, target)
        return (dealt - suffered) * (weights.LONG_SHOT if distance > 1 else 1)

    def pressure(
        self, threats: Sequence[Threat], targets: Iterable[Target]
    ) -> tuple[float, dict[int, float]]:
        """What some threats are likely to gain in all, and the best that each piece can do."""
        targets = list(targets)
        area, total, best = area_of(target.hex for target in targets), 0.0, dict[int, float]()
        live = [(t, 1 / sqrt(n)) for t in threats if (n := (t.zone & area).bit_count())]
        for target in targets:
            joint: dict[Weapon, list[tuple[int, float, float]]] = {}
            for threat, focus in live:
                if not threat.zone >> target.hex & 1:
                    continue
                piece, arm = threat.force.piece, threat.arm
                if arm.weapon.joint:
                    joint.setdefault(arm.weapon, []).append((piece, arm.power * focus, focus))
                elif (gain := self.shot_at(threat, target)) > 0:
                    total += gain * focus * focus
                    best[piece] = max(best.get(piece, 0), gain)
            for weapon, members in joint.items():
                power = 0.0
                for _, share, _ in members:
                    power += share
                if power and (gain := self.together(weapon, power, target)) > 0:
                    for piece, share, focus in members:
                        total += gain * share / power * focus
                        best[piece] = max(best.get(piece, 0), gain * share / power)
        return total, best
