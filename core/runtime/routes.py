"""Where a piece can go, by the values `step_cost`, `barred`, `halting` and `has_room`."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.flood import Flood, Floods
from melthoen.core.board.grid import Grid, area_of, hexes_of, nth_hex
from melthoen.core.board.paths import DistanceField, Exits, FoundRoute, Search, Step
from melthoen.core.runtime import limits
from melthoen.core.runtime.choices import Arguments, Spread
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.memo import Entry
from melthoen.core.runtime.operations import spend
from melthoen.core.runtime.piece_costs import SURVEYED, PieceCosts, Survey
from melthoen.core.runtime.slots import (
    HEX,
    MEMO,
    PIECES_AT,
    PIECES_OF,
    READ,
    ROOMS,
    SEEN,
    STEPS,
    TRACE,
    UNKNOWN,
    World,
)
from melthoen.core.runtime.step_costs import CostRuleCounter, StepCosts, Tuning
from melthoen.core.types import Number

_MOST = limits.NUMBER


class Room:
    """The hexes that are full for one sort of piece."""

    __slots__ = ("area", "hexes", "piece")

    def __init__(self, piece: int, hexes: set[int]) -> None:
        """The piece stands for its sort."""
        self.piece, self.hexes, self.area = piece, hexes, area_of(hexes)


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

    __slots__ = ("area", "budget", "costs", "found", "reach", "room", "survey", "unit")

    area: int
    budget: Number
    costs: CostMap
    """It is set only with a `survey`."""
    found: Flood | Search
    reach: int
    """All that is within the budget. `found` may know of hexes beyond it."""
    room: Room
    survey: Survey | None
    """Where step costs depend on pieces: what the routes rest on."""
    unit: int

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


@inlined
def _routes(found: Flood | Search, reach: int, room: Room, unit: int, budget: Number) -> Routes:
    """Calling a class that has an `__init__` takes over twice as long."""
    made = Routes()
    made.found = found
    made.reach = reach
    made.room = room
    made.unit = unit
    made.budget = budget
    made.survey = None
    full = reach & room.area
    made.area = reach ^ full if full else reach
    return made


class Moves(Spread):
    """The orders that take each route of one call of `routes`, which nothing else has seen."""

    __slots__ = ()
    last: Routes

    def __len__(self) -> int:
        return self.last.area.bit_count()

    def refilled(self) -> Sequence[Arguments]:
        """The same routes, to the hexes that have room now."""
        old = self.last
        routes = _routes(old.found, old.reach, old.room, old.unit, old.budget)
        if old.survey:
            routes.survey, routes.costs = old.survey, old.costs
        return moves(self.earlier, routes, self.later)


@inlined
def moves(earlier: Arguments, routes: Sequence[Any], later: Arguments) -> Sequence[Arguments]:
    if type(routes) is not Routes:
        return ()
    made = Moves()
    made.earlier = earlier
    made.last = routes
    made.later = later
    return made


def nameable(routes: Sequence[Any], passes: Callable[[Any], bool]) -> Sequence[Any]:
    """One of all the routes that an order would name alike: the first that passes, if any does."""
    if type(routes) is Routes:
        return routes
    found: dict[Hashable, Any] = {}
    for route in sorted(filter(None, routes), key=lambda route: not passes(route)):
        found.setdefault((route[0], *route[3]), route)
    return tuple(found.values())


class Pathfinder:
    def __init__(
        self, grid: Grid, rules: Mapping[str, Any], tuning: Tuning, at_hand: Entry | None
    ) -> None:
        """`at_hand` is for a world's cost maps, by piece. Where costs read pieces, all that holds
        of such a map is which steps cost `never`.
        """
        self.grid, self.tuning, self._at_hand = grid, tuning, at_hand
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

    def keep_costs_among_pieces(self, piece_costs: PieceCosts, *, for_steps: bool) -> None:
        """For a `step_cost` that reads pieces. With `for_steps`, it answers from the maps too."""
        self.piece_costs, asked = piece_costs, self.step_cost

        def step_cost(world: World, unit: int, origin: int, hex: int) -> Any:
            return piece_costs.step_cost(world, unit, origin, hex) or asked(
                world, unit, origin, hex
            )

        self.step_cost = step_cost if for_steps else asked

    def finder(self) -> Callable[[World, int, Number], Sequence[Any]]:
        """The quickest form of `routes` that these rules allow."""
        if self.first_steps and (self._at_hand or self.piece_costs):
            return self._quick_routes if self.prices.key else self._routes_among_pieces
        return self.routes

    @inlined
    def _routes_among_pieces(self, world: World, unit: int, budget: Number) -> Sequence[Any]:
        """While actions are listed, the listing watches the prospect itself."""
        if world[HEX][unit] is None or not budget > 0:
            return ()
        prospect = self.piece_costs.prospect(world, unit)
        costs = prospect and (prospect.costs or self.piece_costs.own_map(world, unit, prospect))
        if not costs:
            return self.routes(world, unit, budget)
        if world[ROOMS] is None:
            world[READ] |= prospect.survey.sides
        else:
            world[READ] |= prospect.minded << SURVEYED
        if self._at_hand:
            maps = world[MEMO][self._at_hand.at]
            if maps is UNKNOWN or unit not in maps:
                self._put_at_hand(world, unit, costs.without_pieces())
        routes: Any = self._quick_routes(world, unit, budget, costs)
        routes.survey = prospect.survey
        routes.costs = costs
        return routes  # type: ignore[no-any-return]

    def _kept(self, world: World, unit: int) -> CostMap | None:
        """Every step's cost to a piece, unless each has to be asked for."""
        if self.prices.key:
            return self.prices.kept(world, unit)
        return self.piece_costs and self.piece_costs.find(world, unit)  # type: ignore[no-any-return]

    def cost_map(self, world: World, unit: int) -> CostMap:
        return self._kept(world, unit) or self.prices.priced(world, unit)

    @inlined
    def _map_at_hand(self, world: World, unit: int) -> CostMap:
        maps = world[MEMO][self._at_hand.at]  # type: ignore[union-attr]
        if maps is not UNKNOWN and unit in maps:
            return maps[unit]  # type: ignore[no-any-return]
        return self._put_at_hand(world, unit, self.prices.kept(world, unit))

    def _put_at_hand(self, world: World, unit: int, costs: CostMap) -> CostMap:
        """Copies of a world share the maps, for as long as those are right for each."""
        assert self._at_hand
        if (maps := world[MEMO][self._at_hand.at]) is UNKNOWN:
            self._at_hand.hold(world, maps := {})
        maps[unit] = costs
        return costs

    @inlined
    def _quick_routes(
        self, world: World, unit: int, budget: Number, costs: CostMap | None = None
    ) -> Sequence[Any]:
        start = world[HEX][unit]
        if start is None or not budget > 0:
            return ()
        barred = self.barred(world, unit)
        halting = self.halting(world, unit)
        if costs is None:
            costs = self._map_at_hand(world, unit)
        usual = costs.exits[start]
        first = self.first_steps(world, unit, usual)
        if first is not usual:
            self.prices.sound(first, world, "first_step_cost", unit)
        world[STEPS] -= self._flood_weight
        found = costs.ground.floods[start]
        reach = found.areas.get(budget) if found is not None and found.first is first else None
        if reach is None or reach & (barred | halting | costs.drift):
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
        """While actions are listed, the listing keeps the full hexes."""
        rooms = world[ROOMS]
        if rooms is None:
            room = Room(unit, self._full_in(world, unit, reach))
        else:
            key = self.room_key(world, unit)
            room = rooms[key] if key in rooms else self._room(world, unit, key)
        return _routes(found, reach, room, unit, budget)

    def _full_in(self, world: World, unit: int, area: int) -> set[int]:
        world[READ] |= (1 << len(world[PIECES_OF])) - 1 << 1
        hexes = world[HEX]
        if area.bit_count() < len(hexes):
            return self._full_among(world, unit, hexes_of(area))
        held = {hex for hex in hexes if hex is not None and area >> hex & 1}
        return self._full_among(world, unit, sorted(held))

    def _full_among(self, world: World, unit: int, hexes: Iterable[int]) -> set[int]:
        pieces_at, has_room = world[PIECES_AT], self.has_room
        return {hex for hex in hexes if pieces_at[hex] and not has_room(world, unit, hex)}

    def _room(self, world: World, unit: int, key: Hashable) -> Room:
        read, seen, world[SEEN] = world[READ], world[SEEN], set()
        room = Room(unit, self._full_among(world, unit, set(world[HEX]) - {None}))
        world[READ], world[SEEN], world[ROOMS][key] = read, seen, room
        return room
