"""How far each side has come with its ventures: its loads, its crops, its half-built line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from math import fsum
from typing import Any

from melthoen.bots import weights
from melthoen.bots.study import Study
from melthoen.bots.study.stage import having
from melthoen.bots.study.ventures import Milestone, Venture
from melthoen.core.api import hexes_of
from melthoen.core.api.lookahead import Lookahead

_PLENTY = 4


class Progress:
    """It reads a live position, by the plans and the turns left of the moment when it was made."""

    def __init__(self, study: Study, ahead: Lookahead, turns: int) -> None:
        self.study, self.ahead = study, ahead
        self._ladders: dict[tuple[int, str], dict[tuple[str, ...], list[Milestone]]] = {}
        """By side and owner, the milestones that are values of the same variables."""
        for venture in study.ventures:
            for step in (step for step in venture.milestones if step.turns <= turns):
                ladders = self._ladders.setdefault((venture.side, step.owner), {})
                ladders.setdefault(tuple(dict(step.settings)), []).append(step)
        self.plans = [
            (venture, plan.needs(having(ahead, plan.mark), plan.ground & having(ahead, plan.blank)))
            for venture in study.ventures
            if (plan := venture.blueprint)
        ]
        """Each venture that marks hexes, with those that it still needs."""

    def held(self, side: int) -> float:
        """By its pieces, by the side itself and in the game."""
        ahead, total = self.ahead, 0.0
        owners: dict[str, Sequence[int | None]]
        owners = {"unit": ahead.pieces_of[side], "side": [side], "game": [None]}
        for owner, holders in owners.items() if self._ladders else ():
            for names, ladder in self._ladders.get((side, owner), {}).items():
                alike = Counter(tuple([ahead.read(name, of) for name in names]) for of in holders)
                for values, count in alike.items():
                    if found := _reached(ladder, values):
                        total += found[1] * self._wanted(found[0], side, count)
        return total

    def loads(self) -> dict[int, float]:
        """What each piece carries, or has done, that would be lost with it."""
        ahead, found = self.ahead, dict[int, float]()
        for (side, owner), ladders in self._ladders.items():
            for piece, names in product(ahead.pieces_of[side], ladders if owner == "unit" else ()):
                if step := _reached(ladders[names], tuple([ahead.read(v, piece) for v in names])):
                    found[piece] = found.get(piece, 0.0) + step[1]
        return found

    def _wanted(self, step: Milestone, side: int, holders: int) -> float:
        """For how many of its holders a milestone counts."""
        if not step.is_ingredient:
            return holders
        stock = max(0, int(self.ahead.read(step.feeds, side) or 0)) if step.feeds else 0
        return _less_and_less(stock + holders) - _less_and_less(stock)

    def on_the_ground(self, side: int, enemies: Sequence[int]) -> float:
        """A side counts as its own what anybody could reap."""
        if not self._ladders and not self.plans:
            return 0.0
        own = dict(self._crops(side))
        total = 0.0
        for worth in own.values():
            total += worth
        for enemy in enemies:
            for hex, worth in self._crops(enemy):
                total -= worth * (hex not in own) / len(enemies)
        for venture, needed in self.plans:
            assert venture.blueprint
            share = self.share(venture, needed)
            if venture.side == side or venture.side in enemies:
                marked = needed & having(self.ahead, venture.blueprint.mark)
                spoilt = needed & ~marked & ~having(self.ahead, venture.blueprint.blank)
                gain = share * (marked.bit_count() - weights.BLOCKING * bool(spoilt))
                total += gain if venture.side == side else -gain / len(enemies)
        return total

    def share(self, venture: Venture, needed: int) -> float:
        """What one more hex is worth. It grows as the work nears its end."""
        return weights.PROMISED * venture.pay * 2 / (venture.turns + needed.bit_count())

    def _crops(self, side: int) -> Iterator[tuple[int, float]]:
        ahead = self.ahead
        for names, ladder in self._ladders.get((side, "hex"), {}).items():
            for hex in hexes_of(self._touched(names)):
                if found := _reached(ladder, tuple([ahead.read(name, hex) for name in names])):
                    yield hex, found[1]

    def _touched(self, names: Sequence[str]) -> int:
        """The hexes in which some of these variables are not as on open ground."""
        stage = self.study.stage
        plain = dict(zip(stage.reading.land, stage.open_ground, strict=True))
        return stage.grid.area & ~having(self.ahead, tuple((name, plain[name]) for name in names))

    @cached_property
    def wanted(self) -> int:
        """The hexes that somebody's work needs."""
        area = 0
        for _, needed in self.plans:
            area |= needed
        for (_, owner), ladders in self._ladders.items():
            for names in ladders if owner == "hex" else ():
                area |= self._touched(names)
        return area


def _reached(
    ladder: Sequence[Milestone], values: tuple[Any, ...]
) -> tuple[Milestone, float] | None:
    """The milestone that some values are at, or the best that they have passed, and their worth."""
    passed = []
    for step in ladder:
        wanted = tuple([value for _, value in step.settings])
        if wanted == values:
            return step, step.worth
        if step.adds_up and values[0]:
            passed.append((step, step.worth * float(values[0] / wanted[0])))
        elif all(map(_has_passed, values, wanted)):
            times = values[0] // wanted[0] if step.keeps and step is ladder[-1] else 1
            passed.append((step, step.worth * _less_and_less(times)))
    return max(passed, key=lambda pair: pair[1], default=None)


def _less_and_less(count: int) -> float:
    return fsum(1 / (nth * nth) for nth in range(1, min(count, _PLENTY) + 1))


def _has_passed(value: Any, wanted: Any) -> bool:
    return bool(value == wanted or (type(value) is type(wanted) is int and value > wanted > 0))
