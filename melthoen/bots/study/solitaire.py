"""A side alone on the map, whose scouts jump to any hex, give one order and let a turn pass."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from math import fsum
from typing import Any, NamedTuple

from melthoen.bots.study.idling import middling, run_round
from melthoen.bots.study.reading import Reading, owned_by
from melthoen.bots.study.scouting import COUNTERS, Measure, Scouting
from melthoen.bots.study.stage import Settings
from melthoen.core.api import Action, ActionType
from melthoen.core.api.lookahead import Cell

LUCKS: Sequence[Callable[[int], int]] = (middling, lambda count: count - 1, lambda count: 0)
"""Dice that always fall in the middle, high and low."""

Priced = Callable[[Measure, int], float]

_DECISIVE = 1_000
_SCOUTS = 6
_CLASSES = 60
_FEW = 25
_ORDERS_SEEN = 2_000
_ORDERS_TRIED = 12


class Deed(NamedTuple):
    """What the scouts do in one turn."""

    hex: int
    action: str = ""
    choices: str = ""
    """Those of the order, but for its piece."""
    luck: int = 0


def _choices_of(order: Action) -> str:
    return repr(order.arguments[order.mover is not None :])


def means_of(scouting: Scouting) -> tuple[frozenset[str], list[ActionType]]:
    """The variables that may lead to an aim without a blow struck, and the actions that do."""
    reading, drill = scouting.reading, scouting.drill
    known = {*drill.movers, *(weapon.action for weapon in drill.weapons)}
    actions = [action for action in reading.actions if action.phases and action not in known]
    deeds = [reading.moments, *(reading.does[a] for a in (*drill.movers, *actions))]
    wanted = {*reading.scoring, *reading.deciding, *scouting.counters}
    while more := {n for deed in deeds if deed.writes & wanted for n in deed.reads} - wanted:
        wanted |= more
    given = frozenset[str]().union(*(deed.writes for deed in deeds))
    ordered = frozenset[str]().union(*(reading.does[action].writes for action in actions))
    lasting = reading.portable - drill.passing - drill.wounds - {reading.strength}
    means = (wanted & given & lasting) - {*owned_by("game", given - ordered)}
    return frozenset(means), [a for a in actions if reading.does[a].writes & wanted]


class Solitaire:
    def __init__(self, scouting: Scouting, side: int, priced: Priced | None = None) -> None:
        self.scouting, self.side, self._priced = scouting, side, priced or self._roughly
        self.reading: Reading = scouting.reading
        self.scene = scouting.field(side)
        self.ahead, self.camp = self.scene.ahead, scouting.camp(side)
        self.means, actions = means_of(scouting)
        self.telling = self.means | self.reading.scoring | self.reading.deciding | {"unit.status"}
        self.telling -= {"unit.hex", *scouting.drill.passing}
        self.actions = {a.name: a for a in actions if scouting.is_offered(side, a)}
        self.scouts = scouting.scouts(side)[:_SCOUTS]
        self.is_poor = False
        """Whether the side starts with none of its stocks."""
        self.rounds = self._mark = 0

    @cached_property
    def places(self) -> dict[int, list[int]]:
        """The camp, and a hex for each sort of ground and each named area, with its class.

        Where there are few classes, each has one.
        """
        stage, areas = self.scouting.stage, self.reading.named_areas
        firsts, others, met = list[list[int]](), list[list[int]](), set[Any]()
        for hexes in self.scouting.classes:
            named = {at for at, area in enumerate(areas) if area >> hexes[0] & 1}
            traits = {stage.plainest(stage.grounds[hexes[0]]), *named}
            (others if traits <= met else firsts).append(hexes)
            met |= traits
        classes = firsts[-_CLASSES:] + others[: max(0, _FEW - len(firsts))]
        return {self.camp: [self.camp]} | {
            next(hex for hex in (*hexes[len(hexes) // 2 :], *hexes) if hex != self.camp): hexes
            for hexes in classes
            if hexes != [self.camp]
        }

    @cached_property
    def doors(self) -> dict[int, int]:
        """A hex beside each of those places, and the place."""
        grid, common = self.scouting.grid, {*self.scouting.classes[0]} - {self.camp}
        found: dict[int, int] = {}
        for hex, alike in islice(self.places.items(), 1, None) if self.actions else ():
            beside = [near for near in grid.neighbours[hex] if near not in {*alike, *found}]
            if beside := [near for near in beside if near in common] or beside:
                found[beside[0]] = hex
        return {near: hex for near, hex in found.items() if near not in self.places}

    @contextmanager
    def playing(self) -> Iterator[None]:
        """A trial that starts with the scouts in the camp."""
        opening = self.scouting.stage.opening.ahead
        with self.scene.state.trial():
            for name in self.scouting.needed_stocks:
                self.scene.set(
                    name, self.side, 0 if self.is_poor else opening.read(name, self.side)
                )
            for scout in self.scouts:
                self.scene.edit.put(scout, self.camp)
            self._mark = self.ahead.mark()
            yield

    def value(self) -> float:
        return self._priced(self.measure(), self.side)

    def _roughly(self, measure: Measure, side: int) -> float:
        """Enough to tell a gain from a loss. A stock is only a means."""
        lead, verdict, left, made = measure[:COUNTERS]
        counts = dict(zip(self.scouting.counters, measure[COUNTERS:], strict=True))
        tracks = (track for track in self.scouting.stakes.tracks if track.side == side)
        steps = fsum(track.share * counts[track.variable] for track in tracks)
        return lead + made + _DECISIVE * (verdict + left + steps)

    def measure(self) -> Measure:
        return self.scouting.measure(self.scene, self.side, self.scouts)

    def changes(self) -> dict[Cell, Any]:
        """The means that are no longer as they started, each with its value."""
        cells = (cell for cell in self.ahead.changed_since(self._mark) if cell[0] in self.means)
        return {cell: self.ahead.read(*cell) for cell in cells}

    def go(self, hex: int) -> None:
        for scout in self.scouts:
            if self.ahead.hex_of(scout) not in (hex, None):
                self.scouting.bring(self.scene, scout, hex)
            for action in self.actions.values():
                self.scouting.make_ready(self.scene, scout, action)

    def deeds_in(self, hex: int, action: str, luck: int = 0) -> list[Deed]:
        """Some orders that the scouts can give, once they are there. Those that name it lead."""
        orders = list(islice(self.ahead.orders_of(self.actions[action]), _ORDERS_SEEN))
        if not self.actions[action].starts_with_piece:
            orders.sort(key=lambda order: hex not in order.hexes)
        choices = islice(dict.fromkeys(map(_choices_of, orders)), _ORDERS_TRIED)
        return [Deed(hex, action, its, luck) for its in choices]

    def variants(self, deed: Deed, hex: int) -> list[Deed]:
        """The like of a deed, in another hex."""
        if not deed.action:
            return [deed._replace(hex=hex)]
        with self.scene.trying():
            self.go(hex)
            return self.deeds_in(hex, deed.action, deed.luck)
        return []

    def give(self, deed: Deed) -> bool:
        """Says whether any die was rolled."""
        rolls: list[int] = []

        def choose(count: int) -> int:
            rolls.append(count)
            return LUCKS[deed.luck](count)

        orders = islice(self.ahead.orders_of(self.actions[deed.action]), _ORDERS_SEEN)
        if order := next((order for order in orders if _choices_of(order) == deed.choices), None):
            self.ahead.apply_with(self.ahead.trusted(order), choose)
        return bool(rolls)

    def act(self, deed: Deed) -> None:
        self.go(deed.hex)
        if deed.action:
            self.give(deed)

    def wait(self, luck: int = 0) -> None:
        """Time never runs out."""
        self.rounds += 1
        run_round(self.ahead, LUCKS[luck])
        self.scene.set("game.turn", None, 1)

    def play(self, deeds: Sequence[Deed]) -> None:
        for deed in deeds:
            self.act(deed)
            self.wait(deed.luck)

    def readiness(self, deed: Deed) -> Settings:
        """What an order uses up until the next turn, with the values that allow it."""
        found: dict[str, Any] = {}
        with self.scene.trying():
            self.go(deed.hex)
            mark = self.ahead.mark()
            self.give(deed)
            spent = self.ahead.changed_since(mark)
            self.wait(deed.luck)
            self.go(deed.hex)
            for (name, of), old in spent.items():
                if name in self.reading.portable and name[:4] != "hex.":
                    found |= {name: old} if self.ahead.read(name, of) == old else {}
            passing = owned_by("unit", self.scouting.drill.passing & self.reading.portable)
            found |= {name: self.ahead.read(name, s) for name in passing for s in self.scouts[:1]}
        return tuple(found.items())
