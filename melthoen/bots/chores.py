"""The work of a venture that a piece should do next, found by trying it there."""

from collections.abc import Iterator
from contextlib import suppress
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from melthoen.bots.claims import Claims
from melthoen.bots.fortune import Fortunes
from melthoen.bots.study.idling import run_round
from melthoen.bots.study.solitaire import LUCKS
from melthoen.bots.study.stage import Scene, having
from melthoen.bots.study.tasks import Task
from melthoen.bots.study.ventures import Venture
from melthoen.core.api import MelthoenError, area_of, hexes_of
from melthoen.core.api.supposing import Supposition

_HEXES_TRIED = 6
_BUILDING_SITES_TRIED = 30
_ORDERS_SEEN = 200
_ORDERS_TRIED = 7
_NOISE = 1e-9


class Chore(NamedTuple):
    area: int
    """Where the piece must stand."""
    rate: float
    """What its venture pays for each turn's work."""


class Chores:
    def __init__(self, fortunes: Fortunes, claims: Claims, piece: int, pace: float) -> None:
        self.fortunes, self.claims, self.piece, self.pace = fortunes, claims, piece, pace
        self.study, self.ahead, self.grid = claims.study, claims.ahead, claims.study.stage.grid
        self.here = self.ahead.last_hexes[piece]
        self._scene = Scene(Supposition(self.ahead.state, in_place=True), ends=True)

    def best(self) -> Chore | None:
        """The one that gains most for each turn that it takes."""
        best, most, moves = None, 0.0, self.claims.clock.moves[self.claims.side]
        for venture, task, area in self._tasks():
            for hex in self._stands(task, area, venture):
                turns = self.grid.distance(self.here, hex) / self.pace
                if turns <= moves + 1 and (gain := self._gain(task, area, hex)) > _NOISE:
                    if gain / (1 + turns) > most:
                        most = gain / (1 + turns)
                        best = Chore(1 << hex, max(venture.pay / venture.turns, most))
                    break
        return best

    def _tasks(self) -> Iterator[tuple[Venture, Task, int]]:
        """Each with the hexes that are ready for it."""
        progress, side = self.fortunes.progress, self.claims.side
        for venture in (venture for venture in self.study.ventures if venture.side == side):
            for task in venture.tasks:
                area = task.area & having(self.ahead, task.needs)
                if venture.blueprint:
                    for other, needed in progress.plans:
                        if other is venture or other.side in self.claims.enemies:
                            yield venture, task, area & needed
                elif not task.action or task.action.starts_with_piece or area != self.grid.area:
                    yield venture, task, area if task.needs else area & ~progress.wanted or area

    def _stands(self, task: Task, area: int, venture: Venture) -> list[int]:
        """The nearest that are free."""
        stands = self.grid.spread(area) if task.is_beside else area
        pieces = (piece for own in self.ahead.pieces_of for piece in own if piece != self.piece)
        stands &= ~area_of(self.ahead.last_hexes[piece] for piece in pieces)
        if not (task.action or task.is_slow):
            stands &= ~(1 << self.here)
        most = _BUILDING_SITES_TRIED if venture.blueprint else _HEXES_TRIED
        return nsmallest(most, hexes_of(stands), key=lambda at: self.grid.distance(self.here, at))

    def _value(self, *, later: bool = False) -> float:
        with self.ahead.state.trial():
            if later:
                run_round(self.ahead)
            return self.fortunes.balance(self.claims.side, self.claims.enemies)

    def _gain(self, task: Task, area: int, hex: int) -> float:
        ahead, edit, piece, best = self.ahead, self._scene.edit, self.piece, 0.0
        with suppress(MelthoenError), ahead.state.trial():
            if task.action is None:
                edit.put(piece, self.study.sites.camp(self.claims.side))
                before = self._value(later=task.is_slow)
                self.study.sites.bring(self._scene, piece, hex)
                return self._value(later=task.is_slow) - before
            edit.put(piece, hex)
            self._scene.dress(piece, task.readiness)
            before = self._value(later=task.is_slow)
            orders = ahead.orders_of(task.action, piece if task.action.starts_with_piece else None)
            fitting = (o for o in islice(orders, _ORDERS_SEEN) if not area_of(o.hexes) & ~area)
            for order in list(islice(fitting, _ORDERS_TRIED)):
                with ahead.state.trial():
                    ahead.apply_with(ahead.trusted(order), LUCKS[task.luck])
                    best = max(best, self._value(later=task.is_slow) - before)
        return best
