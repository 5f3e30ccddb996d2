"""All the ways in which one piece's attack can leave its target, with their chances."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import fsum
from typing import Any

from melthoen.bots.dice import EvenDice
from melthoen.bots.study.duels import Duel
from melthoen.bots.study.stage import Scene, Sort
from melthoen.bots.study.worth import Worth
from melthoen.core.api import Action

FULL = 840
"""A fresh piece's health. It can be cut evenly into any number of steps up to eight."""
_RUNS = 36

_Result = tuple[Sort | None, Sort | None, bool]
"""What is left of the striker and of the target, and whether the target is still in its hex."""


@dataclass(eq=False, frozen=True)
class Blow:
    wounds: Sequence[Sequence[Any]]
    """Each loss of health, with its chance. To be destroyed is to lose `FULL`."""
    push: float
    """The chance that a target which lives is driven from its hex."""
    extra: float
    """In points, what else it does to the target."""
    recoil: "Blow | None" = None
    """What it does to the striker."""


class Blows:
    def __init__(self, worth: Worth) -> None:
        self._worth, self._threats, self._duels = worth, worth.threats, worth.threats.duels
        self._dice = EvenDice(5, _RUNS)
        self.of = cache(self._of)
        self.like_striker = cache(self._like_striker)

    def _like_striker(self, sort: Sort) -> Sort:
        """Without its wounds, if it strikes as hard with them."""
        health, threats = self._worth.wear.health, self._threats
        hale = sort._replace(settings=tuple(p for p in sort.settings if p[0] not in health))
        return hale if threats.offence(hale) == threats.offence(sort) else sort

    def _of(self, duel: Duel) -> Blow | None:
        """None if the rules forbid the attack."""
        key = f"blow {self._duels.name(duel)}"
        if not (found := self._threats.notes.get(key, partial(self._measure, duel))):
            return None
        dealt, suffered = found
        is_safe = suffered == {"wounds": [[0, 1.0]], "push": 0.0, "extra": 0.0}
        return Blow(**dealt, recoil=None if is_safe else Blow(**suffered))

    def _measure(self, duel: Duel) -> list[dict[str, Any]]:
        """By the striker's best order, what the target and the striker suffer."""

        def every_order(scene: Scene, target: int) -> list[list[_Result]]:
            volleys = self._duels.drill.volleys(scene, duel.weapon, target)
            return [self._results(scene, duel, orders, target) for orders in volleys]

        tried = [runs for runs in self._duels.staged(duel, every_order) or () if len(runs) > 1]
        if not tried:
            return []
        ours, theirs, stands = zip(*max(tried, key=self._gain), strict=True)
        return [self._figures(theirs, stands), self._figures(ours, [True] * len(ours))]

    def _results(
        self, scene: Scene, duel: Duel, orders: Sequence[Action], target: int
    ) -> list[_Result]:
        """Before the attack, and after it in each run."""
        duels, dice, hex_of = self._duels, self._dice, scene.ahead.hex_of

        def result() -> _Result:
            ours, theirs = (
                None if hex_of(piece) is None else duels.left_of(scene, piece)
                for piece in (duels.stage.specimen, target)
            )
            return ours, theirs, hex_of(target) == duels.stage.lane[0]

        found = [result()]
        for run in dice.more:
            dice.begin(run)
            with scene.trying():
                duels.drill.strike(scene, duel.weapon, orders, dice)
                found.append(result())
            if not dice.rolled:
                break
        return found

    def _gain(self, results: list[_Result]) -> float:
        price, runs = self._worth.price_in_full, Counter(results[1:])
        leads = (n * (price(ours) - price(theirs)) for (ours, theirs, _), n in runs.items())
        return fsum(leads) / runs.total()

    def _figures(self, sorts: Sequence[Sort | None], stands: Sequence[bool]) -> dict[str, Any]:
        """For a `Blow`, from one piece before the attack and after it in each run."""
        worth, before, runs = self._worth, sorts[0], len(sorts) - 1
        assert before

        def health(sort: Sort) -> int:
            return round(FULL * worth.wear.health_of(sort))

        def injury(sort: Sort) -> float:
            return worth.price_by_health(sort) - worth.price_in_full(sort)

        wounds, extra, pushed = Counter[int](), 0.0, 0
        for (after, stays), count in Counter(zip(sorts[1:], stands[1:], strict=True)).items():
            wounds[FULL if after is None else max(0, health(before) - health(after))] += count
            extra += count * (injury(after) - injury(before)) if after else 0.0
            pushed += count * (after is not None and not stays)
        return {
            "wounds": [[wound, count / runs] for wound, count in sorted(wounds.items())],
            "push": pushed / max(1, runs - wounds[FULL]),
            "extra": round(extra / runs, 6),
        }
