"""How far each side has come with its ventures: its loads, its crops, its half-built line."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from melthoen.bots import weights
from melthoen.bots.study import Study
from melthoen.bots.study.stage import having
from melthoen.bots.study.ventures import Milestone, Venture
from melthoen.core.api import hexes_of
from melthoen.core.api.lookahead import Lookahead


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
                for of in holders:
                    total += _height(ladder, [ahead.read(name, of) for name in names])
        return total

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
                if worth := _height(ladder, [ahead.read(name, hex) for name in names]):
                    yield hex, worth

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


def _height(ladder: Sequence[Milestone], values: Sequence[Any]) -> float:
    """The worth of the milestone that some values are at, or of the last that they have passed."""
    best = 0.0
    for step in ladder:
        wanted = [value for _, value in step.settings]
        if wanted == values:
            return step.worth
        if step.adds_up and values[0]:
            best = max(best, step.worth * float(values[0] / wanted[0]))
        elif all(map(_has_passed, values, wanted)):
            best = max(best, step.worth)
    return best


def _has_passed(value: Any, wanted: Any) -> bool:
    return bool(value == wanted or (type(value) is type(wanted) is int and value > wanted > 0))
