"""Who can attack whom in the coming turn, and with what result by the threat tables."""

from collections.abc import Collection, Iterable, Sequence
from math import sqrt
from operator import sub
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.fortune import Fortunes
from melthoen.bots.study.drill import Weapon
from melthoen.bots.study.stage import Ground, Own
from melthoen.bots.study.threats import Arm
from melthoen.bots.targets import Force, Target
from melthoen.core.api import NEVER, area_of, hexes_of
from melthoen.core.api.footprints import HEXSIDE
from melthoen.core.api.lookahead import Cell


class Threat(NamedTuple):
    """One weapon of one piece, and the hexes that it could be used on in a turn."""

    force: Force
    arm: Arm
    reach: int
    zone: int
    stands: int
    """The part of its reach from which it could still use the weapon."""


class Outlook:
    """It holds for the position in which it was made, and while pieces only change hexes."""

    def __init__(self, fortunes: Fortunes) -> None:
        self.study, self.fortunes, self.ahead = fortunes.study, fortunes, fortunes.ahead
        self.grid = self.study.stage.grid
        self._forces: dict[int, Force] = {}
        self._grounds: dict[int, Ground] = {}
        self._targets: dict[tuple[int, tuple[Force, ...]], Target] = {}

    def after(self, changed: Collection[Cell]) -> "Outlook":
        """One for the position as it now is. It shares what the changes have not touched."""
        if all(name == "unit.hex" or name in self.study.unfelt for name, _ in changed):
            return self
        other, touched = Outlook(self.fortunes), {of for _, of in changed}
        if all(name.startswith("unit.") or name in self.study.unfelt for name, _ in changed):
            other._grounds = self._grounds
            other._forces = {p: force for p, force in self._forces.items() if p not in touched}
            other._targets = {
                key: target
                for key, target in self._targets.items()
                if all(force.piece not in touched for force in key[1])
            }
        return other

    def forces(self, pieces: Sequence[int]) -> list[Force]:
        known = self._forces
        if new := [piece for piece in pieces if piece not in known]:
            profiles = self.study.profiles.of(self.ahead, new)
            known.update(zip(new, map(Force, new, profiles), strict=True))
        return [known[piece] for piece in pieces]

    def ground(self, hex: int) -> Ground:
        if hex not in self._grounds:
            self._grounds[hex] = self.study.stage.ground(self.ahead, hex)
        return self._grounds[hex]

    def target(self, hex: int, units: Sequence[Force]) -> Target:
        if (found := self._targets.get(key := (hex, tuple(units)))) is None:
            found = self._targets[key] = Target(self.fortunes, hex, units, self.ground(hex))
        return found

    def targets(self, forces: Iterable[Force], within: int = -1) -> dict[int, Target]:
        stacks: dict[int, list[Force]] = {}
        for force in forces:
            if force.profile.fights and within >> (hex := self.ahead.last_hexes[force.piece]) & 1:
                stacks.setdefault(hex, []).append(force)
        return {hex: self.target(hex, units) for hex, units in stacks.items()}

    def reach(self, force: Force) -> int:
        """Where a piece could stand after a turn's moving."""
        pace, hex = force.profile.pace, self.ahead.last_hexes[force.piece]
        if pace.by_routes:
            return self.ahead.reach(force.piece, pace.points) | 1 << hex
        return self.grid.within(hex, int(pace.points))

    def threat(self, force: Force, arm: Arm, reach: int) -> Threat:
        stands, grid = reach, self.grid
        if arm.stride < NEVER:
            stands &= grid.within(self.ahead.last_hexes[force.piece], int(arm.stride))
        return Threat(force, arm, reach, self.study.widened(stands, arm.far), stands)

    def threats_of(self, forces: Iterable[Force]) -> list[Threat]:
        """The most powerful first."""
        found = []
        for force in forces:
            profile, arms = self.study.profiles.rallied(force.profile)
            able = force if profile is force.profile else Force(force.piece, profile)
            reach = self.reach(able) if arms else 0
            found += [self.threat(able, arm, reach) for arm in arms]
        return sorted(found, key=lambda threat: -threat.arm.power)

    def shot_at(self, threat: Threat, target: Target, crowd: int = 1) -> tuple[float, float]:
        """What a threat that is not joint deals and suffers, if so many could close in at once."""
        distance, chance = self._range(threat, target)
        if not chance:
            return 0.0, 0.0
        dealt, suffered = target.alone(threat.force.profile, threat.arm.weapon, distance)
        dealt, suffered = dealt * chance * threat.arm.power, suffered * chance * threat.arm.power
        if crowd > 1 and (support := self.study.threats.support(threat.arm.weapon, target.side)):
            more, less = support[min((crowd + 1) // 2, len(support) - 1)]
            return dealt * more, suffered * less
        return dealt, suffered

    def _range(self, threat: Threat, target: Target) -> tuple[int, float]:
        """From how far it attacks, having come as near as it can and cares to, and how surely."""
        arm, hex = threat.arm, self.ahead.last_hexes[threat.force.piece]
        if arm.far == 1:
            return 1, 1.0
        gap = self.grid.distance(hex, target.hex)
        if threat.stands == 1 << hex:
            needs_sight = self.study.needs_sight(arm.weapon.action)
            is_clear = not needs_sight or self.ahead.state.ask("sees", hex, target.hex)
            return max(1, gap), float(is_clear and gap >= arm.near)
        nearest = max(1, arm.near)
        while nearest < arm.far and not self.grid.within(target.hex, nearest) & threat.stands:
            nearest += 1
        if nearest == 1:
            return 1, 1.0
        return max(nearest, min(gap, (arm.far + 1) // 2)), weights.LONG_SHOT

    def crossing(self, weapon: Weapon, target: Target, ways: int) -> float:
        """What is left of an attack by the easiest hexside, of those between it and some hexes."""
        if not self.study.stage.banks >> target.hex & 1:
            return 1.0
        crossing = self.study.threats.crossing
        hexsides = [self.ahead.read(HEXSIDE, (hex, target.hex)) for hex in hexes_of(ways)]
        return max([crossing(weapon, target.side, h) if h else 1.0 for h in hexsides], default=1.0)

    def is_armed(self, piece: int) -> bool:
        """Whether it has any attack still to make in this turn."""
        force = self.forces([piece])[0]
        return any(self.is_ready(force, arm) for arm in force.profile.arms)

    def is_ready(self, force: Force, arm: Arm) -> bool:
        """Whether a piece's chance to use a weapon in this turn is still to come."""
        ahead, study, action = self.ahead, self.study, arm.weapon.action
        if ahead.phase.index > study.last_chance[force.profile.fresh.side].get(action, -1):
            return False
        for name, trait in study.reading.summons.items():
            called = ahead.read(name, None if name[0] == "g" else ahead.sides[force.piece])
            is_called = called is Own(trait).of(ahead, force.piece)
            if name in study.reading.needs[action].reads and not is_called:
                return False
        return all(
            (ahead.read(name, force.piece) == value) is wanted
            for name, value, wanted in study.readiness[action]
        )

    def pressure(
        self, threats: Sequence[Threat], targets: Iterable[Target]
    ) -> tuple[float, dict[int, float]]:
        """What some threats are likely to gain in all, and the best that each piece can do.

        Each piece is spread over all its targets, so a small change to any of them shows.
        """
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
                elif (gain := sub(*self.shot_at(threat, target))) > 0:
                    total += gain * focus * focus
                    best[piece] = max(best.get(piece, 0), gain)
            for weapon, members in joint.items():
                power = 0.0
                for _, share, _ in members:
                    power += share
                if power and (gain := target.together(weapon, power)) > 0:
                    for piece, share, focus in members:
                        total += gain * share / power * focus
                        best[piece] = max(best.get(piece, 0), gain * share / power)
        return total, best
