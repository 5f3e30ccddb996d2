"""What may be left of one piece after several attacks, and what that costs its side."""

from collections.abc import Callable, Iterable, Mapping
from math import fsum

from melthoen.bots.study.blows import FULL, Blow

_SPENT = 4
"""So little health is none, but for rounding."""
_PARTS = 8
"""How finely the chance that an attack is made at all is told."""


class Fate:
    """The chance of each health. Plans share their attacks, so each sum is done only once."""

    def __init__(
        self, healths: Mapping[int, float], stays: float, cost: Callable[[int], float]
    ) -> None:
        """`stays` is the chance that it has not been pushed, and `cost` that of a health."""
        self._healths, self._stays, self._cost = healths, stays, cost
        self.dead = healths.get(0, 0.0)
        self.stands = (1 - self.dead) * stays
        """The chance that it is alive and in its hex."""
        self.loss = fsum([chance * cost(health) for health, chance in healths.items()])
        self._gains: dict[Blow, float] = {}
        self._after: dict[tuple[Blow, int], Fate] = {}

    def gain(self, blow: Blow) -> float:
        """What one more attack adds to the loss."""
        if (found := self._gains.get(blow)) is None:
            found = self.after(blow).loss - self.loss + (1 - self.dead) * blow.extra
            self._gains[blow] = found
        return found

    def ousted(self, blow: Blow) -> float:
        """What one more attack adds to the chance that it is dead or has been pushed."""
        return self.stands - self.after(blow).stands

    def after(self, blow: Blow, chance: float = 1.0) -> "Fate":
        """With one more attack, which is made with some chance."""
        parts = round(chance * _PARTS)
        if (found := self._after.get((blow, parts))) is None:
            made = parts / _PARTS
            healths = {health: its * (1 - made) for health, its in self._healths.items()}
            for health, its in self._healths.items():
                for wound, share in blow.wounds:
                    is_fatal = wound == FULL or (wound > 0 and health - wound < _SPENT)
                    left = 0 if is_fatal else health - wound
                    healths[left] = healths.get(left, 0.0) + made * its * share
            found = Fate(healths, self._stays * (1 - made * blow.push), self._cost)
            self._after[blow, parts] = found
        return found


def net_gain(fates: Mapping[int, Fate], striker: int, target: int, blow: Blow) -> float:
    """What an attack deals, less what it suffers."""
    fate = fates[target]
    if blow.recoil is None:
        return fate.gain(blow)
    return fate.gain(blow) - (1 - fate.dead) * fates[striker].gain(blow.recoil)


def strike(fates: dict[int, Fate], striker: int, target: int, blow: Blow, chance: float) -> float:
    """Change the fates by an attack that is made with some chance, and give what it gains."""
    gain, fate = net_gain(fates, striker, target, blow), fates[target]
    fates[target] = fate.after(blow, chance)
    if blow.recoil:
        fates[striker] = fates[striker].after(blow.recoil, chance * (1 - fate.dead))
    return chance * gain


def at_least(count: int, chances: Iterable[float]) -> float:
    """The chance that so many happen, of some things that do not depend on each other."""
    if count > len(possible := [chance for chance in chances if chance > 0]):
        return 0.0
    fewer = [1.0, *[0.0] * (count - 1)] if count > 0 else []
    for chance in possible:
        pairs = zip(fewer, [0.0, *fewer], strict=False)
        fewer = [same * (1 - chance) + less * chance for same, less in pairs]
    return 1 - fsum(fewer)
