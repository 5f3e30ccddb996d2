"""What the tables know of a piece in play. Pieces that fight alike share one profile."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import Any

from melthoen.bots.study.drill import Pace
from melthoen.bots.study.duels import Duel
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.recovery import recovery
from melthoen.bots.study.stage import Ground, Sort
from melthoen.bots.study.threats import Arm, Threats
from melthoen.core.api import Record
from melthoen.core.api.lookahead import Lookahead

_EXACT = 3
_COARSENESS = 1.5


class Profile:
    def __init__(self, threats: Threats, striker: Sort, target: Sort) -> None:
        self._threats, self.striker, self.target = threats, striker, target
        self.fresh, self.fights = target.fresh, bool(target.type["fights"])
        self.has_conditions = any(
            v not in threats.wear.health for v, _ in striker.settings + target.settings
        )

    @cached_property
    def pace(self) -> Pace:
        return self._threats.pace(self.striker)

    @cached_property
    def arms(self) -> tuple[Arm, ...]:
        return self._threats.arms(self.striker)

    @cached_property
    def ailing(self) -> Sort:
        """Fresh if it is, and else at half health: enough to tell where it would heal."""
        usual, health = self._threats.stage.usual, self._threats.wear.health
        halves = [
            (v, (usual(self.fresh, v) or 0) // 2) for v, _ in self.target.settings if v in health
        ]
        return self.fresh.having(*(pair for pair in halves if pair[1]))

    @cached_property
    def mass(self) -> float:
        return self._threats.mass(self.target)


class Profiles:
    def __init__(self, threats: Threats) -> None:
        self.threats, self.stage, self.health = threats, threats.stage, threats.wear.health
        reading = self.stage.reading
        read = reading.read_in_play & reading.portable - threats.drill.passing - {*self.health}
        pieces = reading.content.pieces
        self.conditions = [
            name
            for name in owned_by("unit", read)
            if name in reading.written or len({p.variables.get(name[5:]) for p in pieces}) > 1
        ]
        """The unit variables that may change how a piece fights or moves."""
        self.climate = self.stage.climate
        self._known: dict[tuple[Any, ...], Profile] = {}
        self._shared = cache(lambda striker, target: Profile(threats, striker, target))
        self.rallied = cache(self._rallied)
        self.tells = cache(self._tells)
        self.cover = cache(self._cover)
        self.is_soldier = cache(lambda fresh: bool(threats.arms(fresh)))
        self._like_type = cache(self._like_type)  # type: ignore[method-assign]

    def of(self, ahead: Lookahead, pieces: Sequence[int]) -> list[Profile]:
        columns = [ahead.sides, ahead.types, *map(ahead.column, self.health + self.conditions)]
        climates = [
            tuple([ahead.read(v, None if v[0] == "g" else side) for v in self.climate])
            for side in self.stage.sides
        ]
        known, sides = self._known, ahead.sides
        keys = [(*[column[p] for column in columns], *climates[sides[p]]) for p in pieces]
        return [known.get(key) or known.setdefault(key, self._worked_out(key)) for key in keys]

    def _worked_out(self, key: tuple[Any, ...]) -> Profile:
        fresh = self._like_type(key[0], key[1])
        values = dict(zip(self.health + self.conditions + self.climate, key[2:], strict=True))
        odd = {v: value for v, value in values.items() if value != self.stage.usual(fresh, v)}
        worn = [
            (v, _coarse(odd.pop(v), self.stage.usual(fresh, v))) for v in self.health if v in odd
        ]
        striker = target = fresh.having(*(p for p in worn if p[1] != self.stage.usual(fresh, p[0])))
        for setting in odd.items():
            strikes, stands = self.tells(fresh, setting)
            striker = striker.having(setting) if strikes else striker
            target = target.having(setting) if stands else target
        return self._shared(striker, target)

    def _rallied(self, profile: Profile) -> tuple[Profile, tuple[Arm, ...]]:
        """How a piece fights in its next turn, if an order of its own can give it back its arms."""
        threats, striker = self.threats, profile.striker
        for setting in striker.settings if profile.has_conditions and not profile.arms else ():
            able = striker._replace(settings=tuple(p for p in striker.settings if p != setting))
            if setting[0] in self.conditions and (arms := threats.arms(able)):
                key = f"recovery {self.stage.name(profile.fresh.having(setting))}"
                measure = partial(recovery, threats.drill, profile.fresh, setting)
                chance, moves = threats.notes.get(key, measure)
                arms = tuple(
                    arm._replace(power=arm.power * chance, stride=arm.stride if moves else 0)
                    for arm in arms
                )
                if chance:
                    return self._shared(able, profile.target), arms
        return profile, profile.arms

    def _cover(self, fresh: Sort, ground: Ground) -> float:
        """The share of an attack that some ground takes off, against the chief weapon."""
        threats = self.threats
        weapons = [w for w in threats.drill.weapons if threats.yardstick(w, fresh.side)]
        if not weapons or not (like := threats.like_ground(fresh.side, ground)):
            return 0.0
        weapon = max(weapons, key=lambda weapon: weapon.joint)
        if weapon.joint:
            return max(-1.0, 1 - threats.shelter(weapon, fresh, like)[1])
        return max(-1.0, 1 - threats.softness(weapon, fresh, like)[0])

    def as_it_wears(self, profile: Profile) -> list[Profile]:
        """It, and what it can become by losing health."""
        fresh, found = profile.fresh, [profile]
        for name in self.health[:1] if profile.fights else ():
            full = self.stage.usual(fresh, name) or 0
            levels = {_coarse(level, full) for level in range(1, min(int(full), 100))} - {full}
            found += [self._shared(*[fresh.having((name, level))] * 2) for level in sorted(levels)]
        return found

    def _tells(self, fresh: Sort, setting: tuple[str, Any]) -> tuple[bool, bool]:
        """Whether a value changes how a sort strikes or moves, and how it stands an attack."""
        threats, altered = self.threats, fresh.having(setting)
        strikes = threats.offence(altered) != threats.offence(fresh)
        strikes = strikes or self._bearings(altered) != self._bearings(fresh)
        is_own = setting[0] not in self.climate
        return strikes, is_own and threats.defence(altered) != threats.defence(fresh)

    def _bearings(self, sort: Sort) -> list[bool]:
        """Whether it may attack to each side, as a ship with one battery loaded may not."""
        target, threats = self.stage.usual_target(sort.side), self.threats
        return [
            threats.duels.is_legal(Duel(weapon, sort, distance, target, bearing=bearing))
            for weapon in threats.drill.weapons
            if target and self.stage.reading.facing in self.stage.reading.needs[weapon.action].reads
            for distance in threats.ranges(sort, weapon)[:1]
            for bearing in range(6)
        ]

    def matters(self, ahead: Lookahead, variable: str, piece: int, old: Any) -> bool:
        """Whether the change of a piece's variable from an old value makes any difference to it."""
        fresh = self._like_type(ahead.sides[piece], ahead.types[piece])
        values = {old, ahead.read(variable, piece)} - {self.stage.usual(fresh, variable)}
        return any(True in self.tells(fresh, (variable, value)) for value in values)

    def _like_type(self, side: int, type: Record) -> Sort:
        """A piece's altered copy of a type counts as that type if it fights the same."""
        threats, own = self.threats, Sort(side, self.stage.reading.unit_types[type])
        base = Sort(side, type.base)
        if own == base or not type["fights"]:
            return own
        same = all(self.stage.usual(own, v) == self.stage.usual(base, v) for v in self.health)
        same = same and threats.offence(own) == threats.offence(base)
        return base if same and threats.defence(own) == threats.defence(base) else own


def _coarse(value: Any, fresh: Any) -> Any:
    """Small figures as they are, and larger ones by steps down from the fresh figure."""
    if value is None or not fresh or value <= _EXACT or value > fresh:
        return value
    step = fresh
    while step / _COARSENESS > value * 0.82 and step > _EXACT:
        step = max(_EXACT, round(step / _COARSENESS))
    return step
