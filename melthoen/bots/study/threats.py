"""Threat tables: what attacks gain, by sort of piece, range and ground. Each figure is a duel.

A joint attack is a curve for each type of target and its health, from the attackers' total power to
their gain. An attack by one piece is a figure for each striker, range and type of target. Ground,
hexsides and the target's other variables are factors on those.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate
from math import prod
from typing import NamedTuple

from melthoen.bots.study.curves import RUNGS, Curve
from melthoen.bots.study.drill import Pace, Weapon
from melthoen.bots.study.duels import Duel, Duels, Price
from melthoen.bots.study.notes import Notes
from melthoen.bots.study.stage import Ground, Scene, Sort
from melthoen.bots.study.wear import Wear
from melthoen.core.api import NEVER, Number, Record

_NEAR_ENOUGH = 1.3
_TARGETS = 5
_TABLES = (
    *("pace", "ranges", "yardstick", "offence", "defence", "like_ground", "curve", "shelter"),
    *("ousting", "crossing", "shot", "softness", "footing", "support", "_foes", "_ends"),
    *("_shift", "_firmness", "_middling"),
)


class Arm(NamedTuple):
    """A weapon in the hands of one sort of piece."""

    weapon: Weapon
    near: int
    far: int
    stride: Number
    """The dearest move after which it can still be used."""
    power: float
    """For a joint weapon. For another, it is the chance that the piece is fit to use it."""


class Threats:
    def __init__(self, duels: Duels, wear: Wear, notes: Notes, plain: Price, full: Price) -> None:
        """`plain` counts only health, and `full` injuries too, whose price rests on `plain`."""
        self.duels, self.wear, self.notes = duels, wear, notes
        self.drill, self.stage, self._plain, self._full = duels.drill, duels.stage, plain, full
        for name in _TABLES:
            setattr(self, name, cache(getattr(self, name)))

    def _fight(self, duel: Duel, *, plain: bool = False) -> Sequence[float]:
        price = self._plain if plain else self._full
        key = f"duel {plain:d} {self.duels.name(duel)}"
        return self.notes.get(key, lambda: self.duels.fight(duel, price))

    def gain(self, duel: Duel, *, plain: bool = False) -> float:
        dealt, suffered, _ = self._fight(duel, plain=plain)
        return dealt - suffered

    def dealt(self, duel: Duel) -> float:
        return self._fight(duel)[0]

    def pace(self, sort: Sort) -> Pace:
        def measure() -> list[float]:
            points, *rest = self.drill.pace(sort)
            return [float(points), *rest]

        points, by_routes, repeats = self.notes.get(f"pace {self.stage.name(sort)}", measure)
        return Pace(round(points), bool(by_routes), bool(repeats))

    def ranges(self, sort: Sort, weapon: Weapon) -> Sequence[int]:
        def measure() -> list[int]:
            found: list[int] = []
            distances = [0] if weapon in self.drill.in_the_hex else range(1, len(self.stage.lane))
            targets = self.stage.usual_target(sort.side), *self._foes(sort.side)
            for target in list(dict.fromkeys(filter(None, targets)))[:_TARGETS]:
                for distance in distances:
                    if self.duels.is_legal(
                        Duel(weapon, sort, distance, target, 1 + 2 * weapon.joint)
                    ):
                        found.append(distance)
                    elif found or distance > 4:
                        break
                if found:
                    break
            return found

        return self.notes.get(f"ranges {weapon.action.name} {self.stage.name(sort)}", measure)

    def _foes(self, side: int) -> list[Sort]:
        """One of each type among a side's enemies, the weakest first."""
        armies = (self.stage.armies[other] for other in self.stage.enemies[side])
        sorts = {(sort.side, sort.type.base): sort for army in armies for sort in army[::-1]}
        return sorted((sort for sort in sorts.values() if sort.type["fights"]), key=self.mass)

    def mass(self, sort: Sort) -> float:
        """Its reported strength, or 1 if there is none."""
        name = self.stage.reading.strength
        if name is None:
            return 1.0
        return float(dict(sort.settings).get(name, self.stage.usual(sort, name)) or 0)

    def yardstick(self, weapon: Weapon, against: int) -> Duel | None:
        """A middling piece that can use a weapon on a side, at its nearest range."""
        armies = (self.stage.armies[other] for other in self.stage.enemies[against])
        able = sorted((s for army in armies for s in army if self.ranges(s, weapon)), key=self.mass)
        if not able or not (target := self.stage.usual_target(able[0].side)):
            return None
        striker = able[len(able) * 2 // 5]
        return Duel(weapon, striker, self.ranges(striker, weapon)[0], target)

    def offence(self, sort: Sort) -> tuple[float, ...]:
        """A fingerprint: its pace, and what it deals with each weapon."""
        found = [float(self.pace(sort).points)]
        for weapon in self.drill.weapons:
            ranges, target = self.ranges(sort, weapon), self.stage.usual_target(sort.side)
            found.append(len(ranges))
            for number in (1, 3) if weapon.joint else (1,):
                duel = Duel(weapon, sort, ranges[0], target, number) if ranges and target else None
                found.append(self._fight(duel, plain=True)[0] if duel else 0.0)
        return tuple(found)

    def raw_harm(self, sort: Sort) -> float:
        """What a sort takes off the health of a usual enemy, with its first weapon."""
        target = self.stage.usual_target(sort.side)
        for weapon in self.drill.weapons if target else ():
            for distance in self.ranges(sort.fresh, weapon)[:1]:
                assert target
                duel = Duel(weapon, sort, distance, target, 1 + weapon.joint)
                key = f"harm {self.duels.name(duel)}"
                return self.notes.get(key, partial(self._health_taken, duel))
        return 0.0

    def _health_taken(self, duel: Duel) -> float:
        return self.duels.fight(duel, lambda left: self.wear.health_of(left) if left else 0.0)[0]

    def defence(self, sort: Sort, ground: Ground | None = None) -> tuple[float, ...]:
        """A fingerprint: what each weapon gains against it."""
        return tuple(
            self.gain(duel._replace(target=sort, number=number, ground=ground), plain=True)
            for weapon in self.drill.weapons
            if (duel := self.yardstick(weapon, sort.side))
            for number in ((1, 2, 4) if weapon.joint else (1,))
        )

    def _ends(self, side: int) -> list[Sort]:
        """The weakest and the strongest of a side's units."""
        own = sorted((s for s in self.stage.armies[side] if s.type["fights"]), key=self.mass)
        return [Sort(side, sort.type.base) for sort in dict.fromkeys(own[:1] + own[-1:])]

    def like_ground(self, side: int, ground: Ground) -> Ground | None:
        """None for ground that protects a side's pieces no more and no less than open ground."""
        ground = self.stage.plainest(ground)
        is_plain = ground == self.stage.open_ground or all(
            self.defence(sort, ground) == self.defence(sort) for sort in self._ends(side)
        )
        return None if is_plain else ground

    def arms(self, sort: Sort) -> tuple[Arm, ...]:
        return tuple(
            Arm(
                weapon, ranges[0], ranges[-1], self._stride(sort, weapon), self._power(sort, weapon)
            )
            for weapon in self.drill.weapons
            if (ranges := self.ranges(sort, weapon))
        )

    def _stride(self, sort: Sort, weapon: Weapon) -> Number:
        def measure() -> float:
            costs = range(self.pace(sort).points, 0, -1)  # type: ignore[arg-type]
            most = next((c for c in costs if self._strikes_after(sort, weapon, c)), 0)
            return -1 if most == self.pace(sort).points else most

        most = self.notes.get(f"stride {weapon.action.name} {self.stage.name(sort)}", measure)
        return NEVER if most < 0 else int(most)

    def _strikes_after(self, sort: Sort, weapon: Weapon, cost: int) -> bool:
        drill, piece, left = self.drill, self.stage.specimen, None
        for mover in drill.movers:
            for _, scene in filter(None, [None if left else self.stage.ready(sort, mover)]):
                with scene.trying():
                    scene.dress(piece, drill.keys.get(mover, ()))
                    mark, ahead = scene.ahead.mark(), scene.ahead
                    if drill.march(scene, mover, cost):
                        changed = [name for name, of in ahead.changed_since(mark) if of == piece]
                        left = tuple(
                            (v, ahead.read(v, piece)) for v in changed if v in drill.passing
                        )
        target = self.stage.usual_target(sort.side)
        if left is None or target is None:
            return False

        def is_kept(scene: Scene, foe: int) -> bool:
            was_legal = drill.aimed(scene, weapon.action, foe)
            scene.dress(piece, left)
            return not was_legal or bool(drill.aimed(scene, weapon.action, foe))

        duel = Duel(weapon, sort, self.ranges(sort, weapon)[0], target)
        return self.duels.staged(duel, is_kept) is not False

    def _power(self, sort: Sort, weapon: Weapon) -> float:
        """Strength is believed unless duels plainly say otherwise, as they are coarse."""
        foes = self._foes(sort.side)
        if not weapon.joint or not foes or not (usual := self.yardstick(weapon, foes[-1].side)):
            return 1.0
        guess = self.mass(sort) / self.mass(usual.striker) if self.mass(usual.striker) else 1.0
        states = tuple(pair for pair in sort.settings if pair[0] in self.wear.health)
        bare = self._vigour(sort._replace(settings=states), weapon, guess)
        factor = 1.0 if 1 / _NEAR_ENOUGH < bare < _NEAR_ENOUGH else bare
        if states != sort.settings:
            factor *= self._vigour(sort, weapon, guess) / bare
        return (guess or 1.0) * factor

    def _vigour(self, sort: Sort, weapon: Weapon, guess: float) -> float:
        """How much more power a sort shows than was guessed."""
        foes, ranges, guess = self._foes(sort.side), self.ranges(sort, weapon), guess or 1.0
        total, count = 0.0, 0
        for target in dict.fromkeys([foes[-1], foes[len(foes) // 2]]) if ranges else ():
            curve = self.curve(weapon, target)
            for number in {max(1, min(6, round(power / guess))) for power in (1.5, 3)}:
                gain = self.gain(Duel(weapon, sort, ranges[0], target, number))
                if (power := curve.power_for(gain)) is not None:
                    total, count = total + power / (number * guess), count + 1
        return total / count if count else 1.0

    def curve(
        self, weapon: Weapon, target: Sort, ground: Ground | None = None, *, plain: bool = False
    ) -> Curve:
        usual = self.yardstick(weapon, target.side)
        if usual is None:
            return Curve([0.0] * len(RUNGS))
        duels = (usual._replace(target=target, number=n, ground=ground) for n in RUNGS)
        return Curve(accumulate((self.gain(duel, plain=plain) for duel in duels), max))

    def ousting(self, weapon: Weapon, target: Sort, ground: Ground | None) -> Curve:
        """The chance that a joint attack clears the hex."""
        usual = self.yardstick(weapon, target.side)
        if usual is None:
            return Curve([0.0] * len(RUNGS))
        duels = (usual._replace(target=target, number=n, ground=ground) for n in RUNGS)
        return Curve(accumulate((self._fight(duel)[2] for duel in duels), max))

    def _split(self, target: Sort) -> tuple[Sort, list[Sort]]:
        """A sort with only its health, and a fresh one for each of its other variables."""
        health = tuple(pair for pair in target.settings if pair[0] in self.wear.health)
        others = [target.fresh.having(pair) for pair in target.settings if pair not in health]
        return target._replace(settings=health), others

    def shelter(
        self, weapon: Weapon, target: Sort, ground: Ground | None, partner: Sort | None = None
    ) -> tuple[Curve, float]:
        """A target's curve, and the factor on the attackers' power for its state and its ground.

        A `partner` adds its defence. Two weak pieces have more to lose than one, so a stack is
        measured as a middling piece at the least.
        """
        model, firmness = self._split(target)[0], self._firmness(weapon, target)
        if partner:
            firmness += self._firmness(weapon, partner)
            model = max(model, self._middling(target.side) or model, key=self.mass)
        factor = (self.mass(model) or 1.0) / firmness
        if ground and (ends := self._ends(target.side)):
            weak, strong = (self.mass(sort) for sort in (ends[0], ends[-1]))
            mass = max(firmness, weak / 2)
            part = (1 / weak - 1 / mass) / (1 / weak - 1 / strong) if 0 < weak < strong else 1
            low, high = (1 / self._shift(weapon, sort, ground) for sort in (ends[0], ends[-1]))
            factor /= max(min(low, high, 1.0), low + (high - low) * part)
        return self.curve(weapon, model), factor

    def _shift(self, weapon: Weapon, sort: Sort, ground: Ground | None) -> float:
        usual = self.curve(weapon, sort.fresh, plain=True)
        return usual.shift_to(self.curve(weapon, sort, ground, plain=True))

    def _firmness(self, weapon: Weapon, sort: Sort) -> float:
        """Its strength, as far as its state lets that count in defence."""
        shifts = (self._shift(weapon, other, None) for other in self._split(sort)[1])
        return (self.mass(sort) or 1.0) / prod(shifts)

    def _middling(self, side: int) -> Sort | None:
        own = sorted((s for s in self.stage.armies[side] if s.type["fights"]), key=self.mass)
        return Sort(side, own[len(own) // 2].type.base) if own else None

    def crossing(self, weapon: Weapon, against: int, hexside: Record) -> float:
        """What is left of a joint attack's power, or of another's harm, across a hexside."""
        usual = self.yardstick(weapon, against)
        if usual is None or usual.distance > 1:
            return 1.0
        if not weapon.joint:
            return ratio(self._fight(usual._replace(hexside=hexside))[0], self._fight(usual)[0])
        across, level = (usual._replace(number=2, hexside=h) for h in (hexside, None))
        if self.gain(across) >= self.gain(level):
            return 1.0
        return (self.curve(weapon, usual.target).power_for(self.gain(across)) or 1.0) / 2

    def shot(self, weapon: Weapon, sort: Sort, distance: int, target: Sort) -> Sequence[float]:
        """What it deals to a fresh target on open ground, and what it suffers."""
        return self._fight(Duel(weapon, sort, distance, target))[:2]

    def softness(self, weapon: Weapon, target: Sort, ground: Ground | None) -> Sequence[float]:
        """The factors for both figures of a `shot`."""
        usual = self.yardstick(weapon, target.side)
        if usual is None:
            return 1.0, 1.0
        worn, others = self._split(target)
        changes: list[tuple[Sort, Ground | None, bool]]
        changes = [(sort, None, sort is not worn) for sort in (worn, *others) if sort.settings]
        changes += [(sort, ground, True) for sort in self._ends(target.side)[-1:] if ground]
        dealt = suffered = 1.0
        for sort, its_ground, plain in changes:
            fresh = self._fight(usual._replace(target=sort.fresh), plain=plain)
            real = self._fight(usual._replace(target=sort, ground=its_ground), plain=plain)
            dealt, suffered = (
                dealt * ratio(real[0], fresh[0]),
                suffered * ratio(real[1], fresh[1]),
            )
        return dealt, suffered

    def support(self, weapon: Weapon, against: int) -> list[Sequence[float]]:
        """The factors for both figures of a `shot`, by the friends beside its target, or none."""
        usual = self.yardstick(weapon, against)
        if usual is None or weapon.joint or usual.distance != 1:
            return []
        alone, *helped = (self._fight(usual._replace(number=number)) for number in (1, 2, 3))
        found = [(ratio(it[0], alone[0]), ratio(it[1], alone[1])) for it in (alone, *helped)]
        return [*found] if len(set(found)) > 1 else []

    def footing(self, weapon: Weapon, against: int, terrain: Record) -> Sequence[float]:
        """The factors for both figures of a `shot` that is made from some terrain."""
        usual = self.yardstick(weapon, against)
        if usual is None:
            return 1.0, 1.0
        level, real = self._fight(usual), self._fight(usual._replace(footing=terrain))
        return ratio(real[0], level[0]), ratio(real[1], level[1])


def ratio(real: float, usual: float) -> float:
    return max(0.0, min(3.0, real / usual)) if usual > 0 else 1.0
