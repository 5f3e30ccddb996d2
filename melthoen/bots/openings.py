"""What a piece could attack from each hex, with the friends who are there or may yet come."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial
from math import fsum

from melthoen.bots import weights
from melthoen.bots.forecast import Forecast
from melthoen.bots.offensive import Part
from melthoen.bots.study.drill import Weapon
from melthoen.bots.study.threats import Arm
from melthoen.bots.targets import Force, Target
from melthoen.core.api import Number, RuleError, area_of, hexes_of
from melthoen.core.api.footprints import HEXSIDE
from melthoen.core.api.supposing import Supposition

_SIGHTINGS = 4


class Openings:
    def __init__(self, theatre: Forecast, coming: Mapping[int, int], force: Force) -> None:
        """`coming` has the hexes to which each friend that has yet to move can go."""
        outlook, targets = theatre.outlook, theatre.targets
        self._theatre, self._coming = theatre, coming
        self.outlook, self.force, self.targets, self.grid = outlook, force, targets, outlook.grid
        self.ahead, self.study = outlook.ahead, outlook.study
        self.origin = self.ahead.hex_of(force.piece)
        self._enemies = area_of(targets)
        has_time = bool(outlook.fortunes.clock.turns)
        self._later = {True: weights.PATIENCE * has_time, False: weights.LURKING * has_time}
        self._shares: dict[tuple[Arm, int, float], float] = {}
        self._arms = [(arm, outlook.is_ready(force, arm)) for arm in force.profile.arms]
        self.posts = 0
        """The hexes from which it has anything in range."""
        for arm in force.profile.arms:
            for hex in targets:
                self.posts |= self.grid.within(hex, arm.far)

    def at(
        self,
        hex: int,
        cost: Number,
        *,
        checked: bool = False,
        spent: bool = False,
        facing: int | None = None,
    ) -> float:
        """Unless it is `checked` with the rules, range and sight are all that an attack needs.

        What it can do from its own hex in this very phase is left out: that is tried for real.
        If it is `spent`, it can do nothing more in this phase from any hex. With no `facing`,
        it faces as suits it.
        """
        if not self.posts >> hex & 1:
            return 0.0
        best: dict[bool, float] = {}
        for arm, is_due in self._arms:
            action = arm.weapon.action
            at_once = self.ahead.phase in action.phases
            is_due = is_due and cost <= arm.stride and not (spent and at_once)
            is_tried = at_once and hex == self.origin and not cost
            if is_due and is_tried:
                continue
            area = self.grid.within(hex, arm.far) & self._enemies
            if area and arm.near > 1:
                area &= ~self.grid.within(hex, arm.near - 1)
            needs_sight = arm.far > 1 and self.study.needs_sight(action)
            arc = self._arc(arm)
            if area and checked and is_due and arm.far > 1 and not needs_sight and not arc:
                area = self._allowed(arm, hex, cost, area)
            share = self._eagerness(arm) if is_due or arm.weapon.joint else 1.0
            share *= 1 if is_due else self._later[arm.weapon.joint]
            share /= 1 + (action in self.study.rations.actions)
            is_forced = is_due and arm.weapon in self.study.compulsory
            gains = [(self._gain(arm, hex, self.targets[other]), other) for other in hexes_of(area)]
            if arc and is_due and facing is not None:
                turns = [(self.grid.direction(hex, other) - facing) % 6 for _, other in gains]
                gains = [(g * arc[turn], at) for (g, at), turn in zip(gains, turns, strict=True)]
            for gain, other in sorted(gains, reverse=True)[:_SIGHTINGS]:
                if not needs_sight or self.ahead.state.ask("sees", hex, other):
                    gain *= share
                    best[at_once] = max(best.get(at_once, gain if is_forced else 0.0), gain)
                    break
        low, high = sorted([best.get(False, 0.0), best.get(True, 0.0)])
        return high + (low / 2 if low > 0 else low)

    def _eagerness(self, arm: Arm) -> float:
        if arm.weapon.joint:
            return weights.BOLDNESS
        action = arm.weapon.action
        is_later = self.ahead.phase not in action.phases
        is_aimed = is_later and arm.far > 1 and self.study.needs_sight(action)
        return weights.AIM if is_aimed or self.skirmishes else 1.0

    @cached_property
    def skirmishes(self) -> bool:
        """Whether the attacks that it makes alone come on top of its part in joint ones."""
        return any(arm.weapon.joint for arm, _ in self._arms)

    def _arc(self, arm: Arm) -> list[float]:
        facing, striker = self.study.reading.facing, self.force.profile.striker
        return self.study.angles.arc(arm.weapon, striker) if facing else []

    def _aspect(self, weapon: Weapon, hex: int, target: Target) -> float:
        """The factor for coming at a target from a hex, as it now faces."""
        facing = self.study.reading.facing
        if not facing or not (aspect := self.study.angles.aspect(weapon, target.side)):
            return 1.0
        front = self.ahead.read(facing, target.first.piece) or 0
        return float(aspect[(self.grid.direction(target.hex, hex) - front) % 6])

    @property
    def strikes_in_this_phase(self) -> bool:
        return any(self.ahead.phase in arm.weapon.action.phases for arm, _ in self._arms)

    @property
    def strikes_alone(self) -> bool:
        """Whether all its attacks are its own, and are made in this phase."""
        weapons = [arm.weapon for arm, _ in self._arms]
        return bool(weapons) and all(
            self.ahead.phase in w.action.phases and w.action.starts_with_piece and not w.joint
            for w in weapons
        )

    @property
    def needs_checking(self) -> bool:
        return any(
            arm.far > 1 and not self.study.needs_sight(arm.weapon.action) for arm, _ in self._arms
        )

    def _allowed(self, arm: Arm, hex: int, cost: Number, area: int) -> int:
        """Those of some hexes that the rules would let it attack from a hex."""
        ahead, action, piece = self.ahead, arm.weapon.action, self.force.piece
        if not action.starts_with_piece:
            return area
        drill, edit, found = self.study.drill, Supposition(ahead.state, in_place=True), 0
        with suppress(RuleError), ahead.state.trial():
            edit.put(piece, hex)
            for name, key in drill.keys[action]:
                if name.startswith("unit."):
                    edit.set("unit", piece, name[5:], key)
            for name, mark in drill.marks.get(drill.movers[0], {}).items() if cost else ():
                if type(mark) is int:
                    edit.set("unit", piece, name[5:], max(0, ahead.read(name, piece) - cost))
            for order in ahead.orders_of(action, piece):
                found |= area_of([*order.hexes, *(ahead.last_hexes[p] for p in order.pieces)])
        return area & found

    def _gain(self, arm: Arm, hex: int, target: Target) -> float:
        threats, weapon, side = self.study.threats, arm.weapon, target.side
        distance = self.grid.distance(hex, target.hex)
        hexside = self.ahead.read(HEXSIDE, (hex, target.hex)) if distance == 1 else None
        crossing = threats.crossing(weapon, side, hexside) if hexside else 1.0
        crossing *= self._aspect(weapon, hex, target) if distance else 1.0
        if weapon.joint:
            if (key := (arm, target.hex, crossing)) not in self._shares:
                self._shares[key] = self._share(arm, target, crossing)
            return self._shares[key]
        dealt, suffered = target.alone(self.force.profile, weapon, distance)
        sure, safe = threats.footing(weapon, side, self.outlook.ground(hex)[0])
        gain, price = dealt * sure * crossing, suffered * safe * self._dearness
        if distance > 1 or not (support := threats.support(weapon, side)):
            return gain - price
        there, coming = self._helpers(target.hex)
        gains = [gain * more - price * less for more, less in support]
        now, then = (gains[min(count, len(gains) - 1)] for count in (there, there + coming))
        before = max(0.0, gains[min(there, len(gains)) - 1]) if there else 0.0
        return now + weights.COMRADES * (then - now) + there * max(0.0, now - before)

    def _helpers(self, hex: int) -> tuple[int, int]:
        """How many friends are beside a hex, and how many more could still come there."""
        beside, there, coming = self.grid.within(hex, 1), 0, 0
        for piece, profile in self._theatre.friends:
            if piece != self.force.piece and profile.fights:
                is_there = beside >> self.ahead.last_hexes[piece] & 1
                there += is_there
                coming += not is_there and bool(self._coming.get(piece, 0) & beside)
        return there, coming

    @cached_property
    def _dearness(self) -> float:
        """What harm to the piece counts for, against harm to one on which nothing rides."""
        fortunes, piece = self.outlook.fortunes, self.force.piece
        return 1 + 0.8 * fortunes.riding.get(piece, 0.0) / (fortunes.whole(piece) or 1)

    @cached_property
    def _teams(self) -> dict[tuple[int, Weapon | None], list[Part]]:
        return {(job.hex, job.weapon): job.team for job in self._theatre.plan(self._coming)}

    def _share(self, arm: Arm, target: Target, crossing: float) -> float:
        """Its part in a joint attack: by its power, or by the difference that it makes."""
        team = self._teams.get((target.hex, arm.weapon), ())
        others = fsum(part.amount for part in team if part.piece != self.force.piece)
        others += weights.AT_HAND * max(0.0, self._in_range(arm.weapon, target.hex) - others)
        gains = partial(target.assaulted, arm.weapon, self._theatre.posts.get(target.hex, 0.0))
        gain = gains((others + arm.power) * crossing)
        difference = gain - (max(0.0, gains(others)) if others else 0.0)
        part = gain * arm.power / (others + arm.power)
        return part + weights.DIFFERENCE * (difference - part)

    def _in_range(self, weapon: Weapon, hex: int) -> float:
        """The power of the friends who could join in from where they stand, whatever the plan."""
        hexes, total = self.ahead.last_hexes, 0.0
        for force in self._theatre.friends:
            for arm in force.profile.arms if force.piece != self.force.piece else ():
                is_near = self.grid.within(hex, arm.far) >> hexes[force.piece] & 1
                if is_near and arm.weapon is weapon and self.outlook.is_ready(force, arm):
                    total += arm.power
        return total
