"""What the enemy could do to a piece in each hex, in his next turn."""

from collections.abc import Mapping, Sequence
from math import fsum
from operator import sub

from melthoen.bots import weights
from melthoen.bots.forecast import Forecast
from melthoen.bots.outlook import Threat
from melthoen.bots.study.drill import Weapon
from melthoen.bots.targets import Force, Target, fatal

_OVERRUN = 0.5
"""The share of its worth that a piece which cannot fight risks, alone and within reach."""
_SHELTERED = 0.1
_DEPTHS = (2, 4)


class Exposure:
    """An enemy counts for less the more he could gain elsewhere, since he cannot do both."""

    def __init__(
        self, theatre: Forecast, piece: int, foes: Sequence[Force], coming: Mapping[int, int]
    ) -> None:
        """The piece must be off the map, so that it hinders nobody where it no longer is.

        `coming` has the hexes to which each friend that has yet to move can go.
        """
        outlook, friends = theatre.outlook, theatre.friends
        self.outlook, self.piece, self.grid = outlook, piece, outlook.grid
        self.threats = outlook.threats_of(foes)
        self.zone = self.reach = 0
        """The hexes that an enemy could attack, and those that one could enter."""
        deep = [0] * _DEPTHS[-1]
        for threat in self.threats:
            for count in range(len(deep) - 1, 0, -1):
                deep[count] |= deep[count - 1] & threat.zone
            deep[0] = self.zone = self.zone | threat.zone
            self.reach |= threat.reach
        self.depths = [deep[count - 1] for count in _DEPTHS]
        """The hexes that a few, and that several of them could attack."""
        hexes = outlook.ahead.last_hexes
        self.mates: dict[int, list[Force]] = {}
        for force in friends:
            if (
                force.piece != piece
                and force.profile.fights
                and self.zone >> hexes[force.piece] & 1
            ):
                self.mates.setdefault(hexes[force.piece], []).append(force)
        others = [outlook.target(hex, units) for hex, units in self.mates.items()]
        gains, share = outlook.pressure(self.threats, others)[1], outlook.study.temper.distraction
        self._elsewhere = {foe: share * gain for foe, gain in gains.items()}
        self._stakes = {c.site.hex: c.ours + c.theirs for c in theatre.claims.places}
        can_stack = outlook.study.fights_jointly and outlook.study.stacks[theatre.claims.side]
        self._partners = [
            (force, coming[force.piece])
            for force in sorted(friends, key=lambda force: -force.profile.mass)
            if can_stack and force.piece in coming and force.piece != piece and force.profile.arms
        ]
        self._abreast = 2 if foes and outlook.study.stacks[foes[0].profile.fresh.side] else 1

    def at(self, force: Force, hex: int) -> float:
        """It is below 0 where the piece would shield a friend."""
        if not self.zone >> hex & 1:
            return 0.0
        outlook, mates = self.outlook, self.mates.get(hex, [])
        alone = self._harm(outlook.target(hex, mates)) if mates else 0.0
        if force.profile.fights:
            target = outlook.target(hex, [*mates, force])
            if outlook.study.stakes.is_key(self.piece):
                return self._peril(self._harm(target) / target.weight) - alone
            return self._harm(target) - alone if mates else self._until_joined(target)
        worth = outlook.fortunes.whole(self.piece) + outlook.fortunes.riding.get(self.piece, 0)
        if mates:
            return worth * min(_OVERRUN, _SHELTERED * alone / outlook.study.worth.piece)
        return worth * _OVERRUN * (self.reach >> hex & 1)

    def _until_joined(self, target: Target) -> float:
        """The first piece in a hex fears less if a friend may yet share the blows."""
        harm, hex = self._harm(target), target.hex
        if harm and (partners := [force for force, area in self._partners if area >> hex & 1]):
            shared = self._harm(self.outlook.target(hex, [target.first, partners[0]])) / 2
            harm += weights.PARTNER * len(partners) / (1 + len(partners)) * (shared - harm)
        return harm

    def turned(self, side: int, hex: int, facing: int) -> float:
        """The factor on that for facing some way, by where those who threaten the hex now are."""
        hexes, factors = self.outlook.ahead.last_hexes, []
        for force, arm, _, zone, _ in self.threats:
            aspect = self.outlook.study.angles.aspect(arm.weapon, side)
            if aspect and zone >> hex & 1 and hexes[force.piece] != hex:
                factors.append(aspect[(self.grid.direction(hex, hexes[force.piece]) - facing) % 6])
        return fsum(factors) / len(factors) if factors else 1.0

    def _peril(self, harm: float) -> float:
        """For a piece on which the game rides, a scratch is little and a grave wound is all."""
        fortunes = self.outlook.fortunes
        health = min(1.0, fortunes.health(self.piece))
        before, after = (
            1 - health,
            min(1.0, 1 - health + 1.5 * health * harm / fortunes.whole(self.piece)),
        )
        return harm + 2 * fortunes.riding[self.piece] * (
            after * after * after - before * before * before
        )

    def _harm(self, target: Target) -> float:
        outlook, hex = self.outlook, target.hex
        shots: dict[int, float] = {}
        joint: dict[Weapon, list[Threat]] = {}
        near = [threat for threat in self.threats if threat.zone >> hex & 1]
        crowd = len({threat.force.piece for threat in near if threat.arm.near == 1})
        for threat in near:
            if threat.arm.weapon.joint:
                joint.setdefault(threat.arm.weapon, []).append(threat)
            else:
                piece = threat.force.piece
                forgone = self._elsewhere.get(piece, 0)
                gain = sub(*outlook.shot_at(threat, target, crowd))
                shots[piece] = max(shots.get(piece, 0), gain - forgone)
        total = weights.WARINESS * fsum(shots.values())
        if shots:
            total += weights.DOOM * target.loss * fatal(fsum(shots.values()) / target.loss)
        for weapon, threats in joint.items():
            total += self._ganging_up(weapon, threats, target)
        whole = target.whole * target.weight / target.dilution
        return min(total, 1.2 * whole)

    def _ganging_up(self, weapon: Weapon, threats: list[Threat], target: Target) -> float:
        """No more come than have room beside it."""
        beside = self.grid.within(target.hex, 1) & self.reach & ~(1 << target.hex)
        room, power, forgone, best = beside.bit_count() * self._abreast, 0.0, 0.0, 0.0
        crossing = self.outlook.crossing(weapon, target, beside)
        stake = self._stakes.get(target.hex, 0.0)
        for threat in threats:
            if threat.arm.far == 1:
                if not room:
                    continue
                room -= 1
            power += weights.GANG * threat.arm.power * (crossing if threat.arm.far == 1 else 1)
            forgone += self._elsewhere.get(threat.force.piece, 0)
            best = max(best, target.assaulted(weapon, stake, power) - forgone)
        return best
