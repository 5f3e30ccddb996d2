"""Where a piece can go, by the values `step_cost`, `barred`, `halting` and `has_room`."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import is_not
from typing import Any

from melthoen.core.board.grid import Grid, hexes_of, nth_hex
from melthoen.core.board.paths import Exits, Search
from melthoen.core.board.reach import CostMap, Flood
from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import spend
from melthoen.core.runtime.slots import (
    HEX,
    HEXSIDES,
    LAND,
    PIECES_AT,
    PIECES_OF,
    REACHED,
    READ,
    ROOMS,
    SEEN,
    STEPS,
    TERRAIN,
    TRACE,
    World,
)
from melthoen.core.types import Number

Key = Callable[[World, int], Hashable]
"""All that a value reads, apart from the map. Pieces with equal keys get equal answers."""

_KEPT_HEXES = 200_000
_KEPT_FLOOD_HEXES = 10_000_000


class Route:
    """A `Route` of the rules language, whose steps are found only if they are wanted."""

    __slots__ = ("_found", "hex")

    def __init__(self, found: Flood | Search, hex: int) -> None:
        self._found, self.hex = found, hex

    def __getitem__(self, part: int) -> Any:
        if part == 0:
            return self.hex
        if part == 1:
            return self._found.cost(self.hex)
        return tuple(self._found.steps(self.hex)) if part == 2 else ((),)[part - 3]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Route | tuple) and tuple(self) == tuple(other)  # type: ignore[arg-type]

    def __hash__(self) -> int:
        return hash(tuple(self))  # type: ignore[arg-type]


class Routes(Sequence[Route]):
    """The best route to each hex of an area, by row and then column."""

    __slots__ = ("area", "budget", "found", "unit")

    def __init__(self, found: Flood | Search, area: int, unit: int, budget: Number) -> None:
        self.found, self.area, self.unit, self.budget = found, area, unit, budget

    def __len__(self) -> int:
        return self.area.bit_count()

    def __getitem__(self, index: Any) -> Any:
        count = self.area.bit_count()
        if not -count <= index < count:
            raise IndexError(index)
        return Route(self.found, nth_hex(self.area, index % count))

    def __iter__(self) -> Iterator[Route]:
        return (Route(self.found, hex) for hex in hexes_of(self.area))


@dataclass(frozen=True)
class Tuning:
    """What the compiler has shown about `step_cost` and `has_room`. No key means no short cut."""

    cost_key: Key | None = None
    land_slots: tuple[int, ...] = ()
    costs_are_local: bool = False
    """Whether a step's cost depends on no hexes but its own two."""
    room_key: Key | None = None


class Pathfinder:
    def __init__(self, grid: Grid, rules: Mapping[str, Any], tuning: Tuning) -> None:
        self.grid, self.tuning = grid, tuning
        self.step_cost, self.first_step_cost = rules["step_cost"], rules["first_step_cost"]
        self.barred, self.halting = rules["barred"], rules["halting"]
        self.has_room = rules["has_room"]
        self.first_steps: Callable[[World, int, Exits], Exits] | None = None
        """`first_step_cost` for all six neighbours at once, given their `step_cost`."""
        self._flood_weight = 300 + grid.size // 100
        self._floods: dict[Hashable, Flood] = {}
        self._maps: dict[Hashable, CostMap] = {}
        self._latest: dict[Hashable, tuple[CostMap, list[Any]]] = {}

    def share_costs(self, other: "Pathfinder") -> None:
        """Price steps as another does, so that no result depends on which maps are at hand."""
        self.step_cost, self._maps, self._latest = other.step_cost, other._maps, other._latest
        self.tuning = other.tuning

    def exits(self, world: World, unit: int, origin: int) -> Exits:
        cost_of, around = self.step_cost, self.grid.neighbours[origin]
        return self._sound({hex: cost_of(world, unit, origin, hex) for hex in around}, "step_cost")

    def _first_exits(self, world: World, unit: int, costs: CostMap | None) -> Exits:
        start = world[HEX][unit]
        if costs and self.first_steps:
            found = self.first_steps(world, unit, costs.exits[start])
        else:
            found = {h: self.first_step_cost(world, unit, h) for h in self.grid.neighbours[start]}
        return self._sound(found, "first_step_cost")

    def _sound(self, exits: Exits, value: str) -> Exits:
        for cost in exits.values():
            if not cost > 0:
                label = self.grid.label(next(hex for hex in exits if exits[hex] is cost))
                message = f"a step into {label} costs {cost}, which is not above 0"
                raise ValueFailure(value, message, f'add a rule: "keep {value} at least 1"')
        return exits

    def search(
        self, world: World, unit: int, budget: Number, start: int | None = None
    ) -> Flood | Search:
        """From where a piece stands, or onward from a hex that it has come to."""
        barred, halting = self.barred(world, unit), self.halting(world, unit)
        costs = self.cost_map(world, unit) if self.tuning.cost_key else None
        if budget > limits.NUMBER:
            budget = limits.NUMBER
        if start is None:
            start, first = world[HEX][unit], self._first_exits(world, unit, costs)
        else:
            first = {} if halting >> start & 1 else self.exits(world, unit, start)
        if costs:
            world[STEPS] -= self._flood_weight
            key = start, budget, id(costs.land.origin)
            flood = self._floods.get(key)
            if flood is None or not flood.holds(costs, first, barred, halting):
                if len(self._floods) * (self.grid.size + 200) > _KEPT_FLOOD_HEXES:
                    self._floods.clear()
                flood = self._floods[key] = Flood(costs, start, budget, first, barred, halting)
            return flood
        return self._plain_search(world, unit, start, budget, first, barred, halting)

    def _plain_search(
        self, world: World, unit: int, start: int, budget: Number, first: Exits, *areas: int
    ) -> Search:
        barred, halting = areas

        def exits(origin: int) -> Exits:
            spend(world, 300)
            if origin != start and halting >> origin & 1:
                return {}
            found = first if origin == start else self.exits(world, unit, origin)
            return {hex: cost for hex, cost in found.items() if not barred >> hex & 1}

        return Search(self.grid, start, budget, exits)

    def routes(self, world: World, unit: int, budget: Number) -> Sequence[Route]:
        if not budget > 0 or world[HEX][unit] is None:
            return ()
        if recorder := world[TRACE]:
            recorder.quiet += 1
        found = self.search(world, unit, budget)
        routes = Routes(found, found.area & ~self._full(world, unit, found.area), unit, budget)
        if recorder:
            recorder.quiet -= 1
        return routes

    def steered(self, world: World, routes: Routes, stops: Sequence[int]) -> tuple[Any, ...] | None:
        """The route that calls at some hexes in turn, if it is within the budget."""
        steps: list[tuple[int, int, Number]] = []
        spent: Number = 0
        found = routes.found
        for stop in stops:
            if stop == (steps[-1][1] if steps else found.start):
                continue
            if steps:
                found = self.search(world, routes.unit, routes.budget - spent, steps[-1][1])
            if (cost := found.cost(stop)) is None:
                return None
            spent += cost
            steps += found.steps(stop)
        return stops[-1], spent, tuple(steps), tuple(stops[:-1])

    def full_among(self, world: World, unit: int, hexes: Any) -> int:
        area = 0
        for hex in hexes:
            if world[PIECES_AT][hex] and not self.has_room(world, unit, hex):
                area |= 1 << hex
        return area

    def _full(self, world: World, unit: int, area: int) -> int:
        rooms = world[ROOMS]
        if rooms is None or not self.tuning.room_key:
            world[READ] |= (1 << len(world[PIECES_OF])) - 1
            return self.full_among(world, unit, hexes_of(area))
        world[REACHED] = world[REACHED] | area if world[REACHED] else area
        key = self.tuning.room_key(world, unit)
        if key not in rooms:
            read, seen, world[SEEN] = world[READ], world[SEEN], set()
            held = {world[HEX][piece] for pieces in world[PIECES_OF] for piece in pieces}
            rooms[key] = unit, self.full_among(world, unit, held)
            world[READ], world[SEEN] = read, seen
        return rooms[key][1]  # type: ignore[no-any-return]

    def cost_map(self, world: World, unit: int) -> CostMap:
        """Every step's cost to a piece. Games share these, and patch one to make the next."""
        if not self.tuning.cost_key:
            return self._built(world, unit, CostMap(self.grid), self.grid.hexes)
        key = self.tuning.cost_key(world, unit)
        found = self._maps.get((key, world[LAND]))
        if found is None:
            if len(self._maps) * self.grid.size > _KEPT_HEXES:
                self._maps.clear()
            if len(self._latest) * self.grid.size > _KEPT_HEXES:
                self._latest.clear()
            land = [world[slot].copy() for slot in self.tuning.land_slots]
            base, stale = CostMap(self.grid), set(self.grid.hexes)
            if key in self._latest and self.tuning.costs_are_local:
                base, before = self._latest[key]
                stale = self._differing(before, land)
            found = self._built(world, unit, base, stale)
            self._maps[key, world[LAND]], self._latest[key] = found, (found, land)
        return found

    def _built(self, world: World, unit: int, base: CostMap, stale: Any) -> CostMap:
        left, world[STEPS] = world[STEPS], limits.STEPS
        found = base.changed(stale, lambda origin: self.exits(world, unit, origin))
        world[STEPS] = left
        return found

    def _differing(self, before: list[Any], after: list[Any]) -> set[int]:
        """The hexes whose exits may cost something else."""
        found: set[int] = set()
        for slot, old, new in zip(self.tuning.land_slots, before, after, strict=True):
            if slot == TERRAIN:
                found.update(compress(range(len(old)), map(is_not, old, new)))
            elif old != new:
                keys = {key for key, _ in old.items() ^ new.items()}
                found.update((key[0] for key in keys) if slot == HEXSIDES else keys)
        return found.union(*(self.grid.neighbours[hex] for hex in found))


class ValueFailure(Failure):
    """One of the engine's values came out as something that it cannot use."""

    def __init__(self, value: str, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.value = value
