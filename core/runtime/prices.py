"""The cost maps of a game, one for each sort of piece and state of the land."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import compress, count
from operator import is_not, ne
from typing import Any

from melthoen.core.board.costs import CostMap
from melthoen.core.board.grid import Grid
from melthoen.core.board.paths import Exits
from melthoen.core.inlinable import inlinable
from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import HEXSIDES, LAND, STEPS, TERRAIN, World

Key = Callable[[World, int], Hashable]
"""All that a value reads, apart from the map. Pieces with equal keys get equal answers."""

_KEPT_HEXES = 100_000
_RUN = 64


@dataclass(frozen=True)
class Tuning:
    """What the compiler has shown about `step_cost` and `has_room`. No key means no short cut."""

    cost_key: Key | None = None
    land_slots: tuple[int, ...] = ()
    costs_are_local: bool = False
    """Whether a step's cost depends on no hexes but its own two."""
    room_key: Key | None = None


class ValueFailure(Failure):
    """One of the engine's values came out as something that it cannot use."""

    def __init__(self, value: str, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.value = value


def sound(grid: Grid, exits: Exits, value: str) -> Exits:
    for cost in exits.values():
        if not cost > 0:
            label = grid.label(next(hex for hex in exits if exits[hex] is cost))
            message = f"a step into {label} costs {cost}, which is not above 0"
            raise ValueFailure(value, message, f'add a rule: "keep {value} at least 1"')
    return exits


class Prices:
    """Games share the maps, and each is made by patching the one before."""

    def __init__(self, grid: Grid, step_cost: Callable[..., Any], tuning: Tuning) -> None:
        self.grid, self.step_cost, self.tuning = grid, step_cost, tuning
        self.key: Any = tuning.cost_key
        self._maps: dict[Hashable, CostMap] = {}
        self._first: dict[Hashable, tuple[CostMap, list[Any]]] = {}
        """With the land that it is for, which is most likely the land that each game starts on."""
        self._latest: dict[Hashable, tuple[CostMap, list[Any]]] = {}

    def exits(self, world: World, unit: int, origin: int) -> Exits:
        cost_of, around = self.step_cost, self.grid.neighbours[origin]
        found = {hex: cost_of(world, unit, origin, hex) for hex in around}
        return sound(self.grid, found, "step_cost")

    def cost_map(self, world: World, unit: int) -> CostMap:
        """Every step's cost to a piece."""
        if self.key:
            return self.kept(world, unit)
        return CostMap(self.grid).changed(self._priced(world, unit, self.grid.hexes))

    @inlinable
    def kept(self, world: World, unit: int) -> CostMap:
        key = self.key(world, unit)
        return self._maps.get((key, world[LAND])) or self._made(world, unit, key)

    def _made(self, world: World, unit: int, key: Hashable) -> CostMap:
        for kept in (self._maps, self._first, self._latest):
            if len(kept) * self.grid.size > _KEPT_HEXES and len(kept) > 4:
                kept.clear()
        land = [world[slot].copy() for slot in self.tuning.land_slots]
        first = self._first.get(key)
        if first and first[1] == land:
            found = first[0]
        elif key in self._latest and self.tuning.costs_are_local:
            base, before = self._latest[key]
            found = base.changed(self._repriced(world, unit, base, self._differing(before, land)))
        else:
            exits = self._priced(world, unit, self.grid.hexes)
            found = self._likest(exits).changed(exits)
        self._maps[key, world[LAND]], self._latest[key] = found, (found, land)
        self._first.setdefault(key, (found, land))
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
                        found[origin] = sound(self.grid, exits, "step_cost")
        world[STEPS] = left
        return found

    def _differing(self, before: list[Any], after: list[Any]) -> set[int]:
        found: set[int] = set()
        for slot, old, new in zip(self.tuning.land_slots, before, after, strict=True):
            if old == new:
                continue
            if slot == TERRAIN:
                for at in range(0, len(old), _RUN):
                    run, other = old[at : at + _RUN], new[at : at + _RUN]
                    if run != other:
                        found.update(compress(count(at), map(is_not, run, other)))
            else:
                keys = {key for key, _ in old.items() ^ new.items()}
                found.update((key[0] for key in keys) if slot == HEXSIDES else keys)
        return found
