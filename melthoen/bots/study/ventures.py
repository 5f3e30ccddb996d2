"""Aims that take several turns of work, and what each stage on the way to one is worth."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from math import sqrt
from typing import Any, NamedTuple

from melthoen.bots import weights
from melthoen.bots.study.blueprints import Blueprint, blueprint_of
from melthoen.bots.study.recipes import Recipe
from melthoen.bots.study.solitaire import Deed, Solitaire
from melthoen.bots.study.stage import Settings
from melthoen.bots.study.tasks import Task, task_of
from melthoen.bots.study.worth import Worth
from melthoen.core.api import MelthoenError
from melthoen.core.api.lookahead import Cell

_AFTER = 2
"""For how many turns after its last deed a venture's pay is counted."""
_WAITING = 0.15
"""A turn that only has to pass, against one of work."""
_RAW = 0.8
"""Deeds count alike while ingredients are gathered, and for more and more after that."""
_BULK = 3
_MOST = 4


class Milestone(NamedTuple):
    """Values of the variables of a piece, a hex, a side or the game that lead to pay."""

    settings: Settings
    worth: float
    turns: int
    """How many more it needs."""
    adds_up: bool = False
    """Whether twice the number is worth twice as much."""
    keeps: bool = False
    """Whether a number's surplus is at least left for another time."""
    is_ingredient: bool = False
    """Whether it needs other things to go with it, so that a side can have too many."""
    feeds: str = ""
    """The side's number that it turns into."""

    @property
    def owner(self) -> str:
        return self.settings[0][0].partition(".")[0]


class Venture(NamedTuple):
    side: int
    pay: float
    turns: float
    """With the marching."""
    tasks: list[Task]
    milestones: list[Milestone]
    blueprint: Blueprint | None = None

    @property
    def variables(self) -> set[str]:
        marks = [self.blueprint.mark] if self.blueprint else []
        return {name for its in (*marks, *(m.settings for m in self.milestones)) for name, _ in its}


def find_ventures(
    worth: Worth, recipes: list[Recipe], marking: list[tuple[int, Deed]]
) -> list[Venture]:
    found: list[Venture] = []
    for side in worth.stage.sides:
        own, tried = list[Venture | None](), set[Any]()
        for recipe in (recipe for recipe in recipes if recipe.side == side):
            game = Solitaire(worth.sites, side, worth.priced)
            game.is_poor = recipe.is_poor
            with suppress(MelthoenError):
                own.append(_Account(game, recipe.deeds, worth).venture())
        game = Solitaire(worth.sites, side, worth.priced)
        own += [_building(game, deed, worth, tried) for its, deed in marking if its == side]
        found += sorted(filter(None, own), key=lambda one: -one.pay / one.turns)[:_MOST]
    return found


def _building(game: Solitaire, deed: Deed, worth: Worth, tried: set[Any]) -> Venture | None:
    with suppress(MelthoenError):
        if plan := blueprint_of(game, deed, worth.sites.notes, tried):
            task = task_of(game, [], deed, {})._replace(area=plan.ground, needs=())
            return Venture(game.side, plan.pay, len(plan.hexes), [task], [], plan)
    return None


class _Account:
    """Plays a recipe again. Each deed has two halves: the order, and the turn that passes."""

    def __init__(self, game: Solitaire, deeds: list[Deed], worth: Worth) -> None:
        self.game, self.deeds, self.worth = game, deeds, worth
        self.halves = [half for deed in deeds for half in self._halves_of(deed)]
        self.halves += self._halves_of(Deed(deeds[-1].hex)) * _AFTER
        for scouts in (*([scout] for scout in game.scouts), game.scouts):
            game.scouts = scouts
            self.usual = self._course(self._halves_of(Deed(game.camp)) * (len(deeds) + _AFTER))
            self.course = self._course(self.halves)
            pairs = zip(self.course, self.usual, strict=True)
            self.paid = [own[0] - usual[0] for own, usual in pairs]
            """After each half."""
            if self.paid[-1] > max(0.0, self.paid[2 * len(deeds) - 3]):
                break

    def _halves_of(self, deed: Deed) -> list[Callable[[], None]]:
        return [lambda: self.game.act(deed), lambda: self.game.wait(deed.luck)]

    def _course(self, halves: Sequence[Callable[[], None]]) -> list[tuple[float, dict[Cell, Any]]]:
        found = []
        with self.game.playing():
            for half in halves:
                half()
                found.append((self.game.value(), self.game.changes()))
        return found

    def _pay_with(self, at: int, cell: Cell, value: Any, *, again: int = 0) -> float:
        """If a variable had another value after some half. The last deed may be done `again`."""
        game, last = self.game, 2 * len(self.deeds)
        halves = [*self.halves[:last], *self.halves[last - 2 : last] * again, *self.halves[last:]]
        halves.insert(at + 1, lambda: game.scene.set(*cell, value))
        with suppress(MelthoenError):
            return self._course(halves)[-1][0] - self.usual[-1][0]
        return 0.0

    def _needed(self, at: int) -> dict[Cell, Any]:
        """The changes so far without which there would be less pay to come."""
        found, usual = {}, self.usual[at][1]
        for cell, value in self.course[at][1].items():
            with self.game.playing():
                plain = usual.get(cell, self.game.ahead.read(*cell))
            is_number = self.game.reading.kind_of(cell[0]) == "number" and cell[0][:4] != "hex."
            is_kept = is_number and (value or 0) < (plain or 0)
            if value != plain and not is_kept:
                lost = self.paid[-1] - self._pay_with(at, cell, plain)
                lost -= self._scored(at, cell, plain) if is_number else 0.0
                if lost > (self.paid[-1] - self.paid[at]) / _BULK:
                    found[cell] = value
        return found

    def _scored(self, at: int, cell: Cell, plain: Any) -> float:
        """What a number has already added to the score, against another value of it."""
        if cell[0] not in self.game.reading.scoring:
            return 0.0
        halves = [*self.halves[: at + 1], lambda: self.game.scene.set(*cell, plain)]
        return self.course[at][0] - self._course(halves)[-1][0]

    def venture(self) -> Venture | None:
        game, deeds, paid = self.game, self.deeds, self.paid
        ends = next(at for at in range(2 * len(deeds) - 2, len(paid)) if self._is_paid(at))
        needed = [self._needed(at) for at in range(min(ends, 2 * len(deeds)))]
        surplus = min(paid[-1], *(paid[-1] - so_far for so_far in paid[:ends]))
        if surplus <= 0 or not any(needed):
            return None
        mixtures = (at for at, cells in enumerate(needed) if len({of[0][:4] for of in cells}) > 1)
        self._last_mixture = max(mixtures, default=-1)
        tasks, lengths = list[Task](), []
        for at, deed in enumerate(deeds):
            before = needed[2 * at - 1] if at else {}
            after = needed[2 * at + 1] if 2 * at + 1 < len(needed) else None
            is_idle = not deed.action and (deed.hex == game.camp or before == after)
            task = None if is_idle else task_of(game, deeds[:at], deed, before)
            lengths.append(_WAITING if task is None else 1 + self._march(tasks[-1:], task))
            tasks += filter(None, [task])
        surplus /= 1 + any(deed.luck for deed in deeds)
        done, milestones = list(accumulate(lengths)), list[Milestone]()
        for at, cells in enumerate(needed):
            share = done[at // 2] / (done[-1] + (len(needed) == 2 * len(deeds)))
            share *= weights.PROMISED * (sqrt(sqrt(share)) if at > self._last_mixture else _RAW)
            spent = max(0.0, -paid[at])
            turns = round(done[-1] - done[at // 2] + (len(deeds) - at // 2 - 1) / 2) // 2
            milestones += self._milestones(at, cells, spent + share * surplus, turns, milestones)
        return Venture(game.side, surplus, done[-1], list(dict.fromkeys(tasks)), milestones)

    def _is_paid(self, at: int) -> bool:
        before = self.paid[2 * len(self.deeds) - 3]
        return at == len(self.paid) - 1 or self.paid[at] - before > (self.paid[-1] - before) / _BULK

    def _march(self, before: list[Task], task: Task) -> float:
        """In turns."""
        stage = self.worth.stage
        sorts = (stage.sort_of(stage.opening.ahead, scout) for scout in self.game.scouts)
        pace = max((self.worth.threats.pace(sort).points for sort in sorts), default=0)
        area, steps = before[0].area if before and not task.needs else -1, 0
        while not area & task.area and steps < stage.grid.size:
            area, steps = stage.grid.spread(area), steps + 1
        return max(0, steps / pace - 1) if pace else 0

    def _milestones(
        self, at: int, cells: dict[Cell, Any], worth: float, turns: int, known: list[Milestone]
    ) -> Iterator[Milestone]:
        """What the new values share is the worth of all, less that of those met before."""
        owners: dict[Any, dict[Cell, Any]] = {}
        for cell, value in sorted(cells.items(), key=lambda pair: pair[0][0]):
            is_count = self.game.reading.kind_of(cell[0]) == "number" and cell[0][:4] != "hex."
            owners.setdefault(cell if is_count else (cell[0][:4], cell[1]), {})[cell] = value
        prices, new = {milestone.settings: milestone.worth for milestone in known}, dict[Any, Any]()
        for own in owners.values():
            settings = tuple((name, value) for (name, _), value in own.items())
            worth -= prices.get(settings, 0)
            new |= {} if settings in prices else {settings: own}
        for settings, own in new.items():
            adds_up = len(own) == 1 and self._adds_up(at, *next(iter(own.items())))
            keeps = len(own) == 1 and self._keeps(at, *next(iter(own.items())))
            price, feeds = max(0.0, worth) / len(new), self._fed_by(at, next(iter(own)))
            yield Milestone(settings, price, turns, adds_up, keeps, at <= self._last_mixture, feeds)

    def _fed_by(self, at: int, cell: Cell) -> str:
        """The side's number that rises as a piece's variable loses the value that it has."""
        for (_, now), (_, then) in pairwise(self.course[at:]) if cell[0][:4] == "unit" else ():
            if then.get(cell) != now.get(cell):
                numbers = [of for of in then if of[0][:4] == "side" and type(then[of]) is int]
                risen = {of[0] for of in numbers if then[of] > (now.get(of) or 0)}
                return min(risen - self.game.reading.scoring, default="")
        return ""

    def _keeps(self, at: int, cell: Cell, value: Any) -> bool:
        if type(value) is not int or cell[0][:4] == "hex.":
            return False
        halves = self.halves.copy()
        halves.insert(at + 1, lambda: self.game.scene.set(*cell, 2 * value))
        return bool(self._course(halves)[-1][1].get(cell))

    def _adds_up(self, at: int, cell: Cell, value: Any) -> bool:
        if type(value) is not int or value <= 0 or cell[0][:4] == "hex.":
            return False
        to_come = self.paid[-1] - self.paid[at]
        more = self._pay_with(at, cell, value * _BULK, again=_BULK - 1) - self.paid[at]
        return more > (_BULK - 0.5) * to_come
