"""How a piece wears out and what its enemies score by that, found by attacking it to its end."""

from functools import partial
from itertools import islice
from typing import Any

from melthoen.bots.dice import EvenDice
from melthoen.bots.study.duels import Duel, Duels
from melthoen.bots.study.idling import run_round
from melthoen.bots.study.notes import Notes
from melthoen.bots.study.stage import Scene, Sort

_BLOWS = 40
_DOSE = 3


class Wear:
    def __init__(self, duels: Duels, notes: Notes) -> None:
        self.duels, self.notes, self.stage = duels, notes, duels.stage
        reading = self.stage.reading
        numbers = [name for name in duels.wounds if reading.kind_of(name) == "number"]
        self.health = [name for name in numbers if not self._is_a_state(name, numbers)]
        """The numbers that say how much of a piece is left."""
        self.injuries = [name for name in duels.wounds if name not in self.health]

    def _is_a_state(self, name: str, numbers: list[str]) -> bool:
        """Whether a number wears others down as a turn goes by, as poison does, or wears off."""
        stage, ends, lapses = self.stage, set[Any](), False
        sort, others = stage.usual_target(0), [other for other in numbers if other != name]
        benches = stage.bench(sort).values() if sort and name != stage.reading.strength else ()
        for scene in islice(benches, 1):
            for more in (0, _DOSE):
                with scene.trying():
                    read, piece = scene.ahead.read, stage.specimen
                    had = read(name, piece) or 0
                    scene.set(name, piece, had + more)
                    run_round(scene.ahead)
                    ends.add(tuple(read(other, piece) for other in others))
                    lapses |= not had and (read(name, piece) or 0) < more
        return len(ends) > 1 or (lapses and stage.reading.strength in others)

    def health_of(self, sort: Sort) -> float:
        """1 for a fresh piece, and 0 for one at its end."""
        have, parts = dict(sort.settings), []
        for name, worst in self._life(sort)["worst"].items():
            fresh = self.stage.usual(sort, name) or 0
            if name in have and worst != fresh:
                parts.append(max(0.0, float((have[name] or 0) - worst) / float(fresh - worst)))
        if not parts and self.stage.reading.strength in have:
            name = str(self.stage.reading.strength)
            parts = [float(have[name] or 0) / max(1.0, float(self.stage.usual(sort, name) or 0))]
        return (min(parts) + max(parts)) / 2 if parts else 1.0

    def bounty(self, sort: Sort) -> float:
        """All the points that its enemies gain on its side by destroying it."""
        return float(self._life(sort)["points"])

    def head_money(self, sort: Sort) -> float:
        """The part of that which comes only with the last blow."""
        life = self._life(sort)
        worn = 1 - self.health_of(sort.fresh.having(*life["last"].items()))
        return float(max(0.0, life["points"] - life["paid"] / worn)) if worn > 0 else 0.0

    def _life(self, sort: Sort) -> dict[str, Any]:
        return self.notes.get(f"life {self.stage.name(sort.fresh)}", lambda: self._beat(sort.fresh))

    def _beat(self, sort: Sort) -> dict[str, Any]:
        life: dict[str, Any] = {"points": 0.0, "paid": 0.0, "worst": {}, "last": {}}
        for duel in self._attacks(sort):
            worn, dice = sort, EvenDice(2, _BLOWS)
            for blow in range(_BLOWS):
                dice.begin(blow * 17 % _BLOWS)
                staged = duel._replace(target=worn, number=min(duel.number, 1 + blow // 3))
                if found := self.duels.staged(staged, partial(self._blow, staged, dice)):
                    worn, points, is_dead = found
                    life["points"] += points
                    self._note(life, worn, is_dead=is_dead)
                if "dead" in life:
                    return life
            if life["worst"]:
                break
        return life | {"points": max(life["points"], self._ransom(sort))}

    def _blow(
        self, duel: Duel, dice: EvenDice, scene: Scene, target: int
    ) -> tuple[Sort, float, bool]:
        """What is left of the target, what that scores, and whether it is gone."""
        ask, drill, sides = scene.state.ask, self.duels.drill, (duel.striker.side, duel.target.side)
        before = [ask("score", side) for side in sides]
        for orders in drill.volleys(scene, duel.weapon, target)[:1]:
            drill.strike(scene, duel.weapon, orders, dice)
        ours, theirs = (ask("score", side) - had for side, had in zip(sides, before, strict=True))
        points = float(max(0, ours) + max(0, -theirs))
        return self.duels.left_of(scene, target), points, scene.ahead.hex_of(target) is None

    def _note(self, life: dict[str, Any], worn: Sort, *, is_dead: bool) -> None:
        """A number that falls ends at 0, and one that rises at the most that it was seen to be."""
        numbers = {name: float(value or 0) for name, value in worn.settings if name in self.health}
        for name, value in numbers.items():
            fresh = float(self.stage.usual(worn, name) or 0)
            if value < fresh:
                life["worst"][name] = min(0.0, value)
            elif value > fresh:
                life["worst"][name] = max(life["worst"].get(name, 0), value + (not is_dead))
        if is_dead:
            life["dead"] = True
        else:
            life["paid"], life["last"] = life["points"], numbers

    def _attacks(self, sort: Sort) -> list[Duel]:
        found: list[Duel] = []
        for weapon in sorted(self.duels.drill.weapons, key=lambda weapon: not weapon.joint):
            strikers = (
                s for side in self.stage.enemies[sort.side] for s in self.stage.armies[side]
            )
            duels = (
                Duel(weapon, striker, distance, sort, 4 if weapon.joint else 1)
                for striker in dict.fromkeys(strikers)
                for distance in (1, 2, 3)
            )
            found += filter(None, [next(filter(self.duels.is_legal, duels), None)])
        return found

    def _ransom(self, sort: Sort) -> float:
        """For a piece that no attack destroys: what is scored when an enemy walks in on it."""
        stage, best = self.stage, 0.0
        hunter = stage.usual_target(sort.side)
        for scene in list(stage.bench(hunter).values())[:1] if hunter else ():
            with scene.trying():
                assert hunter
                scene.add(sort, stage.lane[-1])
                before = scene.state.ask("score", hunter.side)
                scene.edit.arrive(stage.specimen, stage.lane[-1])
                best = float(scene.state.ask("score", hunter.side) - before)
        return best
