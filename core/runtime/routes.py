"""Where a piece can go, by the values `step_cost`, `barred`, `halting` and `has_room`."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.flood import Flood, Floods
from melthoen.core.board.grid import Grid, hexes_of, nth_hex
from melthoen.core.board.paths import DistanceField, Exits, FoundRoute, Search, Step
from melthoen.core.runtime import limits
from melthoen.core.runtime.choices import Arguments, Spread
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.operations import spend
from melthoen.core.runtime.piece_costs import SURVEYED, PieceCosts, Survey
from melthoen.core.runtime.slots import (
    HEX,
    NEARBY,
    PIECES_AT,
    PIECES_OF,
    READ,
    ROOMS,
    SEEN,
    SOUGHT,
    STEPS,
    TRACE,
    World,
)
from melthoen.core.runtime.step_costs import CostRuleCounter, StepCosts, Tuning
from melthoen.core.types import Number

_MOST = limits.NUMBER

Room = list[int]
"""A piece that stands for its sort, and the hexes that are full for that sort."""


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
        return self._found.route(self.hex)[2] if part == 2 else ((),)[part - 3]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Route | tuple) and tuple(self) == tuple(other)  # type: ignore[arg-type]

    def __hash__(self) -> int:
        return hash(tuple(self))  # type: ignore[arg-type]


class Routes(Sequence[Any]):
    """The best route to each hex of an area, by row and then column."""

    __slots__ = ("area", "budget", "found", "reach", "room", "survey", "unit")

    def __init__(
        self, found: Flood | Search, reach: int, room: Room, unit: int, budget: Number
    ) -> None:
        """`reach` is all that is within the budget. `found` may know of hexes beyond it."""
        self.found, self.reach, self.room = found, reach, room
        self.unit, self.budget = unit, budget
        self.survey: Survey | None = None
        """Where step costs depend on pieces: what the routes rest on."""
        self.area = reach ^ full if (full := reach & room[1]) else reach

    def __len__(self) -> int:
        return self.area.bit_count()

    def __getitem__(self, index: Any) -> Any:
        count = self.area.bit_count()
        if not -count <= index < count:
            raise IndexError(index)
        return Route(self.found, nth_hex(self.area, index % count))

    def __iter__(self) -> Iterator[Route]:
        return (Route(self.found, hex) for hex in hexes_of(self.area))

    def steps_out_of(self, area: int, cheapest: Number) -> bool:
        """Whether a route within the budget could take a step out of an area."""
        found: Any = self.found
        if area >> found.start & 1:
            return True
        return bool(area & self.reach and area & found.within(self.budget - cheapest))


class Moves(Spread):
    """The orders that take each route of one call of `routes`, which nothing else has seen."""

    __slots__ = ()
    last: Routes

    def __len__(self) -> int:
        return self.last.area.bit_count()

    def pick(self, index: int) -> tuple[Arguments, Arguments]:
        """An order with its steps found, as it will most likely be given, and one with its hex."""
        routes = self.last
        floor = routes.found.floor
        hex = floor + nth_hex(routes.area >> floor, index) if floor else nth_hex(routes.area, index)
        earlier, later = self.earlier, self.later
        return earlier + (routes.found.route(hex),) + later, earlier + (hex,) + later  # noqa: RUF005

    def refilled(self) -> "Moves":
        """The same routes, to the hexes that have room now."""
        old = self.last
        routes = Routes(old.found, old.reach, old.room, old.unit, old.budget)
        routes.survey = old.survey
        return Moves(self.earlier, routes, self.later)


@inlined
def moves(earlier: Arguments, routes: Sequence[Any], later: Arguments) -> Sequence[Arguments]:
    return Moves(earlier, routes, later) if type(routes) is Routes else ()


def nameable(routes: Sequence[Any], passes: Callable[[Any], bool]) -> Sequence[Any]:
    """One of all the routes that an order would name alike: the first that passes, if any does."""
    if type(routes) is Routes:
        return routes
    found: dict[Hashable, Any] = {}
    for route in sorted(filter(None, routes), key=lambda route: not passes(route)):
        found.setdefault((route[0], *route[3]), route)
    return tuple(found.values())


class Pathfinder:
    def __init__(self, grid: Grid, rules: Mapping[str, Any], tuning: Tuning) -> None:
        self.grid, self.tuning = grid, tuning
        self.prices, self.floods = StepCosts(grid, rules["step_cost"], tuning), Floods()
        self.first_step_cost, self.has_room = rules["first_step_cost"], rules["has_room"]
        self.step_cost = rules["step_cost"]
        self.barred, self.halting = rules["barred"], rules["halting"]
        self.room_key: Any = tuning.room_key
        self.first_steps: Any = None
        """`first_step_cost` for all six neighbours at once, given their `step_cost`."""
        self.piece_costs: Any = None
        self.slow_line: Any = None
        """For a profile: the line of the rules, if any, because of which no costs are kept."""
        self._flood_weight = 300 + grid.size // 100
        self._rule_counter: CostRuleCounter | None = None

    def share_costs(self, other: "Pathfinder") -> None:
        """For rules that count: use another's maps, so no count depends on which are at hand."""
        self._rule_counter = CostRuleCounter(self.prices)
        self.prices, self.floods = other.prices, other.floods

    def routes(self, world: World, unit: int, budget: Number) -> Sequence[Any]:
        if not budget > 0 or world[HEX][unit] is None:
            return ()
        if recorder := world[TRACE]:
            recorder.quiet += 1
        found, reach = self._search(world, unit, budget)
        routes = self._with_room(world, unit, budget, found, reach)
        if recorder:
            recorder.quiet -= 1
        return routes

    def keep_costs_among_pieces(self, piece_costs: PieceCosts, *, walks: bool) -> None:
        """For a `step_cost` that reads pieces. With `walks`, those use the maps too."""
        self.piece_costs, asked = piece_costs, self.step_cost

        def step_cost(world: World, unit: int, origin: int, hex: int) -> Any:
            return piece_costs.step_cost(world, unit, origin, hex) or asked(
                world, unit, origin, hex
            )

        self.step_cost = step_cost if walks else asked

    def finder(self) -> Callable[[World, int, Number], Sequence[Any]]:
        """The quickest form of `routes` that these rules allow."""
        if self.first_steps and (self.prices.key or self.piece_costs):
            return self._quick_routes if self.prices.key else self._routes_among_pieces
        return self.routes

    def _routes_among_pieces(self, world: World, unit: int, budget: Number) -> Sequence[Any]:
        """While actions are listed, the listing watches the survey itself."""
        found = budget > 0 and world[HEX][unit] is not None and self.piece_costs.find(world, unit)
        if not found:
            return self.routes(world, unit, budget)
        survey, costs = found
        world[READ] |= survey.sides if world[ROOMS] is None else survey.sides << SURVEYED
        routes: Any = self._quick_routes(world, unit, budget, costs)
        routes.survey = survey
        return routes  # type: ignore[no-any-return]

    def _kept(self, world: World, unit: int) -> CostMap | None:
        """Every step's cost to a piece, unless each has to be asked for."""
        if self.prices.key:
            return self.prices.kept(world, unit)
        if self.piece_costs and (found := self.piece_costs.find(world, unit)):
            world[READ] |= found[0].sides
            return found[1]  # type: ignore[no-any-return]
        return None

    def cost_map(self, world: World, unit: int) -> CostMap:
        return self._kept(world, unit) or self.prices.priced(world, unit)

    @inlined
    def _quick_routes(
        self, world: World, unit: int, budget: Number, costs: CostMap | None = None
    ) -> Sequence[Any]:
        start = world[HEX][unit]
        if start is None or not budget > 0:
            return ()
        barred, halting = self.barred(world, unit), self.halting(world, unit)
        costs = costs or self.prices.kept(world, unit)
        ground, drift = costs.ground, costs.drift
        usual = costs.exits[start] if drift and drift >> start & 1 else ground.exits[start]
        first = self.first_steps(world, unit, usual)
        if first is not usual:
            self.prices.sound(first, world, "first_step_cost", unit)
        world[STEPS] -= self._flood_weight
        found = ground.floods.get(start)
        reach = found.areas.get(budget) if found is not None and found.first is first else None
        if reach is None or reach & (barred | halting | drift):
            most = budget if budget < _MOST else _MOST
            found, reach = self.floods.reach(costs, start, most, first, barred, halting)
        return self._with_room(world, unit, budget, found, reach)

    def _search(
        self, world: World, unit: int, budget: Number, onward_from: int | None = None
    ) -> tuple[Flood | Search, int]:
        """From where a piece stands, or from a hex that it has come to.

        Only the first can be a flood, and only where the rules let step costs be kept as a map.
        """
        barred, halting = self.barred(world, unit), self.halting(world, unit)
        costs = self._kept(world, unit)
        budget = min(budget, _MOST)
        if onward_from is None:
            start, cost_of = world[HEX][unit], self.first_step_cost
            first: Exits = {hex: cost_of(world, unit, hex) for hex in self.grid.neighbours[start]}
            self.prices.sound(first, world, "first_step_cost", unit)
        else:
            start = onward_from
            first = {} if halting >> start & 1 else self.prices.exits(world, unit, start)

        def exits(origin: int) -> Exits:
            if not costs:
                spend(world, 300)
            if origin == start:
                ways = first
            elif halting >> origin & 1:
                return {}
            else:
                ways = costs.exits[origin] if costs else self.prices.exits(world, unit, origin)
            return {hex: cost for hex, cost in ways.items() if not barred >> hex & 1}

        found: Flood | Search
        if costs and onward_from is None:
            found, reach = self.floods.reach(costs, start, budget, first, barred, halting)
        else:
            found = Search(self.grid, start, budget, exits)
            reach = found.area
        if costs:
            world[STEPS] -= self._flood_weight
            if self._rule_counter:
                self._rule_counter.count(world, unit, reach & ~halting)
        return found, reach

    def reach(self, world: World, unit: int, budget: Number) -> int:
        """The hexes that a piece could come to, if its first step cost what any other does."""
        start = world[HEX][unit]
        if not (costs := self._kept(world, unit)):
            return self._search(world, unit, budget, start)[1]
        barred, halting = self.barred(world, unit), self.halting(world, unit)
        return self.floods.reach(costs, start, budget, costs.exits[start], barred, halting)[1]

    def distance_field(self, world: World, unit: int, goals: int) -> DistanceField:
        """How far each hex is from an area, by a piece's step costs. No piece is in the way."""
        return self.cost_map(world, unit).distance_field(goals)

    def steered(self, world: World, routes: Routes, stops: Sequence[int]) -> FoundRoute | None:
        """The route that calls at some hexes in turn, if it is within the budget.

        Its first leg is the listed route to the first of them.
        """
        steps: list[Step] = []
        spent: Number = 0
        found, reach = routes.found, routes.reach
        for stop in stops:
            if stop == (steps[-1][1] if steps else found.start):
                continue
            if steps:
                found, reach = self._search(world, routes.unit, routes.budget - spent, steps[-1][1])
            if not reach >> stop & 1:
                return None
            _, cost, leg, _ = found.route(stop)
            spent += cost
            steps += leg
        return stops[-1], spent, tuple(steps), tuple(stops[:-1])

    def detours(self, world: World, routes: Sequence[Any]) -> Iterator[FoundRoute]:
        """Every route that `steered` gives for one hex on the way."""
        if type(routes) is not Routes:
            return
        for stop in hexes_of(routes.reach):
            _, spent, steps, _ = routes.found.route(stop)
            world[STEPS] = limits.STEPS
            found, reach = self._search(world, routes.unit, routes.budget - spent, stop)
            for end in hexes_of(reach & routes.area):
                _, cost, leg, _ = found.route(end)
                yield end, spent + cost, (*steps, *leg), (stop,)

    @inlined
    def _with_room(self, world: World, unit: int, budget: Number, found: Any, reach: int) -> Routes:
        """While actions are listed, the listing keeps the full hexes and hears of each search."""
        rooms = world[ROOMS]
        if rooms is None:
            room = [unit, self._full_in(world, unit, reach)]
        else:
            key = self.room_key(world, unit)
            room = rooms.get(key) or self._room(world, unit, key)
            world[SOUGHT] += 1
            world[READ] |= NEARBY
        return Routes(found, reach, room, unit, budget)

    def _full_in(self, world: World, unit: int, area: int) -> int:
        world[READ] |= (1 << len(world[PIECES_OF])) - 1 << 1
        hexes = world[HEX]
        if area.bit_count() < len(hexes):
            return self._full_among(world, unit, hexes_of(area))
        held = {hex for hex in hexes if hex is not None and area >> hex & 1}
        return self._full_among(world, unit, sorted(held))

    def _full_among(self, world: World, unit: int, hexes: Iterable[int]) -> int:
        area, pieces_at, has_room = 0, world[PIECES_AT], self.has_room
        for hex in hexes:
            if pieces_at[hex] and not has_room(world, unit, hex):
                area |= 1 << hex
        return area

    def _room(self, world: World, unit: int, key: Hashable) -> Room:
        read, seen, world[SEEN] = world[READ], world[SEEN], set()
        room = [unit, self._full_among(world, unit, set(world[HEX]) - {None})]
        world[READ], world[SEEN], world[ROOMS][key] = read, seen, room
        return room
