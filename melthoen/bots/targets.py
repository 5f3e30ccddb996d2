"""The units of one hex as an attacker sees them, and what attacks on them gain by the tables."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.fortune import Fortunes
from melthoen.bots.study.curves import Curve
from melthoen.bots.study.drill import Weapon
from melthoen.bots.study.profiles import Profile
from melthoen.bots.study.stage import Ground

_COVERED = 1.5
"""How much more the first piece of a stack counts on ground that protects it."""


class Force(NamedTuple):
    piece: int
    profile: Profile


class Target:
    def __init__(self, fortunes: Fortunes, hex: int, units: Sequence[Force], on: Ground) -> None:
        self.hex, self._threats = hex, fortunes.study.threats
        self.first = first = max(units, key=lambda force: force.profile.mass)
        """The strongest."""
        self.side = first.profile.fresh.side
        self.ground = self._threats.like_ground(self.side, on)
        self.dilution = 1.0
        """The first's part in holding the hex."""
        self._partner = None
        if len(units) > 1 and (own := first.profile.mass * (_COVERED if self.ground else 1)):
            second = max((f.profile for f in units if f is not first), key=lambda its: its.mass)
            self.dilution, self._partner = own / (own + second.mass), second.target
        self.weight = self._harm = fortunes.clock.harm
        """What harm to it counts for, against the tables. It is more if anything rides on it."""
        for force in units:
            if force.piece in fortunes.riding:
                stake = fortunes.stake_in_a_blow(force.piece)
                self.weight += stake / (fortunes.whole(force.piece) or 1) / len(units)
        appraisal = fortunes.appraisal(first.piece)
        self.whole = appraisal.whole
        self.loss = appraisal.left * self.weight or 1.0
        """All that is to be gained by destroying the first."""
        is_key = fortunes.study.stakes.is_key(first.piece)
        self._crown = fortunes.riding.get(first.piece, 0.0) * is_key
        self._shelters: dict[Weapon, tuple[Curve, float]] = {}
        self._shots: dict[tuple[Profile, Weapon, int], tuple[float, float]] = {}

    def together(self, weapon: Weapon, power: float) -> float:
        """What a joint attack gains."""
        if (shelter := self._shelters.get(weapon)) is None:
            sort = self.first.profile.target
            shelter = self._threats.shelter(weapon, sort, self.ground, self._partner)
            self._shelters[weapon] = shelter
        gain = shelter[0].at(power * shelter[1])
        return gain * (self.weight if gain > 0 else self._harm)

    def alone(self, striker: Profile, weapon: Weapon, distance: int) -> tuple[float, float]:
        """What one piece's attack deals, and what it suffers."""
        if (found := self._shots.get(key := (striker, weapon, distance))) is None:
            threats, own = self._threats, self.first.profile
            dealt, suffered = threats.shot(weapon, striker.striker, distance, own.fresh)
            softness, bite = threats.softness(weapon, own.target, self.ground)
            found = self._shots[key] = dealt * softness * self.weight, suffered * bite * self._harm
        return found

    def stormed(self, weapon: Weapon, stake: float, power: float) -> tuple[float, float]:
        """The harm that a joint attack does, and how much it wins of a stake on the hex."""
        harm = self.together(weapon, power)
        if self._crown and harm > 0:
            harm += self._crown * fatal(harm / self.loss)
        return harm, stake and stake * self.ousted(weapon, power)

    def ousted(self, weapon: Weapon, power: float) -> float:
        """The chance that a joint attack clears the hex."""
        curve = self._threats.ousting(weapon, self.first.profile.target, self.ground)
        return self.dilution * curve.at(power * self.dilution)

    def assaulted(self, weapon: Weapon, stake: float, power: float) -> float:
        """What a joint attack gains, with some of a stake on the hex."""
        gain = self.together(weapon, power)
        return gain + weights.STORMING * stake * self.ousted(weapon, power) if stake else gain

    def pelted(self, stake: float, dealt: float) -> tuple[float, float]:
        """The same for attacks that pieces make alone, by the sum of what each would deal."""
        part = dealt / self.loss
        harm, chance = dealt / sqrt(sqrt(1 + part * part * part * part)), fatal(part)
        return harm + self._crown * chance, stake * self.dilution * chance


def fatal(part: float) -> float:
    """The chance of destroying a piece, by the share of it that attacks take on average."""
    cube = part * part * part
    return cube / (cube + 0.7)
