"""Asking the rules for `step_cost`, and keeping the answers as cost maps.

There is one map for each sort of piece and each state of the land, and games share them.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from operator import ne
from typing import Any

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.board.paths import Exits
from melthoen.core.runtime import limits
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import FIRED, LAND, STEPS, TYPE, World

Key = Callable[[World, int], Hashable]
"""All that a value reads, apart from the map. Pieces with equal keys get equal answers."""

_KEPT_HEXES = 50_000
_KEPT_SORTS = 200


@dataclass(slots=True, eq=False, repr=False)
class Land:
    """A state of the land, named by the writes that led to it."""

    earlier: Any = None
    hex: int = 0
    """Where it differs from the earlier land."""
    depth: int = 0

    def differing(self, other: "Land") -> set[int]:
        """The hexes that were written in either since the two parted."""
        found, land = set(), self
        while land is not other:
            if land.depth < other.depth:
                land, other = other, land
            found.add(land.hex)
            land = land.earlier
        return found


class Lands:
    """The same writes give the same `Land`, for as long as there is room to remember them."""

    def __init__(self, hexes: int) -> None:
        self.start, self._room = Land(), 2_000 + 2 * hexes
        self._known: dict[Hashable, Land] = {}

    def after(self, land: Land, slot: int, key: Any, value: Any) -> Land:
        """The key is a hex, or the two hexes of a hexside."""
        write = land, slot, key, value
        found = self._known.get(write)
        if found is None:
            if len(self._known) > self._room:
                self._known.clear()
            hex = key[0] if isinstance(key, tuple) else key
            found = self._known[write] = Land(land, hex, land.depth + 1)
        return found


@dataclass(frozen=True)
class Tuning:
    """What the compiler has shown about `step_cost` and `has_room`. No key means no short cut."""

    cost_key: Key | None = None
    land_slots: tuple[int, ...] = ()
    costs_are_local: bool = False
    """Whether a step's cost depends on no hexes but its own two."""
    room_key: Key | None = None
    cost_sort: Key | None = None
    """Slower than `cost_key`, but the same for records that differ only in unread fields."""


class ValueFailure(Failure):
    """One of the engine's values came out as something that it cannot use."""

    def __init__(self, value: str, message: str, hint: str = "", clause: Any = None) -> None:
        super().__init__(message, hint)
        self.value, self.clause = value, clause


class StepCosts:
    """Games share the maps, and each is made by patching the one before."""

    def __init__(self, grid: Grid, step_cost: Callable[..., Any], tuning: Tuning) -> None:
        self.grid, self.step_cost, self.tuning = grid, step_cost, tuning
        self.key: Any = tuning.cost_key
        self._maps: dict[Hashable, CostMap] = {}
        self._first: dict[Hashable, tuple[CostMap, Land]] = {}
        """For each sort, the map of the least altered land, which a new game is nearest to."""
        self._latest: dict[Hashable, tuple[CostMap, Land]] = {}
        self.culprit: Callable[..., Any] = lambda *_: None
        """Given a world, a value and its arguments: the line that took it to 0 or less."""

    def sound(self, exits: Exits, world: World, value: str, *arguments: int) -> Exits:
        """Check what a value gave for these arguments and each hex."""
        for cost in exits.values():
            if not cost > 0:
                hex = next(hex for hex in exits if exits[hex] is cost)
                what = f"costs {cost}, which is not above 0"
                if cost != cost:
                    what = 'has a cost with no answer, as "never - never" has none'
                message = f"a step into {self.grid.label(hex)} {what}"
                clause = self.culprit(world, value, *arguments, hex)
                hint = f'add a rule: "keep {value} at least 1"'
                if clause and clause.kind == "at_most":
                    hint = 'add a "when", so that this line holds only while its bound is above 0'
                raise ValueFailure(value, message, hint, clause)
        return exits

    def exits(self, world: World, unit: int, origin: int) -> Exits:
        cost_of, around = self.step_cost, self.grid.neighbours[origin]
        found = {hex: cost_of(world, unit, origin, hex) for hex in around}
        return self.sound(found, world, "step_cost", unit, origin)

    def priced(self, world: World, unit: int) -> CostMap:
        """Every step's cost to a piece, asked for afresh."""
        return CostMap(self.grid).changed(self._priced(world, unit, self.grid.hexes))

    @inlined
    def kept(self, world: World, unit: int) -> CostMap:
        key = self.key(world, unit)
        return self._maps.get((key, world[LAND])) or self._made(world, unit, key)

    def _made(self, world: World, unit: int, key: Hashable) -> CostMap:
        for kept in (self._maps, self._first, self._latest):
            if len(kept) * self.grid.size > _KEPT_HEXES and len(kept) > 16:
                kept.clear()
        assert self.tuning.cost_sort
        land, sort = world[LAND], self.tuning.cost_sort(world, unit)
        if sort in self._first and sort in self._latest:
            known = self._first[sort], self._latest[sort]
            changes = [(land.differing(its), costs) for costs, its in known]
            hexes, base = min(changes, key=lambda change: len(change[0]))
            if hexes and not self.tuning.costs_are_local:
                found = base.changed(self._priced(world, unit, self.grid.hexes))
            else:
                found = base.changed(self._repriced(world, unit, base, hexes))
        else:
            exits = self._priced(world, unit, self.grid.hexes)
            found = self._likest(exits).changed(exits)
        self._maps[key, land], self._latest[sort] = found, (found, land)
        if sort not in self._first or land.depth < self._first[sort][1].depth:
            self._first[sort] = found, land
        return found

    def _likest(self, exits: dict[int, Exits]) -> CostMap:
        """A map that nearly agrees, so that the two can share their floods, or else a blank one."""
        known = {id(costs.ground): costs for costs, _ in self._latest.values()}
        best, fewest = CostMap(self.grid), len(exits) // 4
        for costs in list(known.values())[-8:]:
            differing = sum(map(ne, exits.values(), map(costs.ground.exits.__getitem__, exits)))
            if differing < fewest:
                best, fewest = costs, differing
        return best

    def _priced(self, world: World, unit: int, hexes: Iterable[int]) -> dict[int, Exits]:
        left, world[STEPS] = world[STEPS], limits.STEPS
        found = {origin: self.exits(world, unit, origin) for origin in hexes}
        world[STEPS] = left
        return found

    def _repriced(self, world: World, unit: int, old: CostMap, hexes: set[int]) -> dict[int, Exits]:
        """The exits that differ because of the steps into and out of some hexes."""
        found: dict[int, Any] = self._priced(world, unit, hexes)
        left, world[STEPS] = world[STEPS], limits.STEPS
        for hex in hexes:
            for origin in self.grid.neighbours[hex]:
                if origin not in hexes:
                    cost = self.step_cost(world, unit, origin, hex)
                    if cost != old.exits[origin][hex]:
                        exits = {**(found.get(origin) or old.exits[origin]), hex: cost}
                        found[origin] = self.sound(exits, world, "step_cost", unit, origin)
        world[STEPS] = left
        return found


@dataclass(slots=True)
class _Survey:
    """What is known for one sort of piece."""

    land: Land
    known: int = 0
    """The hexes whose exits have been priced on that land."""
    areas: dict[int, int] = field(default_factory=dict)
    """By the rules that fired together, the hexes out of which they did."""


class CostRuleCounter:
    """A search reads its costs from a map, so the rules behind them have to be asked apart."""

    def __init__(self, prices: StepCosts) -> None:
        self.prices = prices
        self._surveys: dict[Hashable, _Survey] = {}

    def count(self, world: World, unit: int, origins: int) -> None:
        """Note the rules that price any step out of an area."""
        survey, fired = self._survey(world, unit), world[FIRED]
        left, areas = world[STEPS], survey.areas
        for origin in hexes_of(origins & ~survey.known):
            world[FIRED], world[STEPS] = 0, limits.STEPS
            self.prices.exits(world, unit, origin)
            areas[world[FIRED]] = areas.get(world[FIRED], 0) | 1 << origin
        survey.known |= origins
        for rules, area in areas.items():
            if area & origins:
                fired |= rules
        world[FIRED], world[STEPS] = fired, left

    def _survey(self, world: World, unit: int) -> _Survey:
        """With whatever the land has outdated dropped."""
        # The type is in the key because it is the type's own fields that are counted as read.
        key, land = (self.prices.key(world, unit), world[TYPE][unit].base), world[LAND]
        survey = self._surveys.get(key)
        if survey is None or (survey.land is not land and not self.prices.tuning.costs_are_local):
            if len(self._surveys) > _KEPT_SORTS:
                self._surveys.clear()
            survey = self._surveys[key] = _Survey(land)
        elif survey.land is not land:
            neighbours = self.prices.grid.neighbours
            hexes = land.differing(survey.land)
            others = ~area_of(near for hex in hexes for near in (hex, *neighbours[hex]))
            survey.land, survey.known = land, survey.known & others
            survey.areas = {rules: area & others for rules, area in survey.areas.items()}
        return survey
