"""How far each hex is from a goal, as one area for each distance.

Goals move with the enemy, so a game wants hundreds of fields. `Flooded` is the tuned twin of
networkx's `distance_field`, which tests hold equal: it floods whole areas, only as far as asked.
"""

from collections.abc import Iterator

from melthoen.core.board.cost_map import CostMap
from melthoen.core.board.grid import area_of, hexes_of
from melthoen.core.board.paths import distance_field
from melthoen.core.runtime.routes import Pathfinder
from melthoen.core.runtime.slots import World
from melthoen.core.types import NEVER, Number

Layer = tuple[Number, int]
_Steps = list[tuple[Number, list[tuple[int, int]]]]
_STEPS_KEY = "steps"
_KEPT_FIELDS = 64


class Field:
    """The hexes at each distance from a goal, the nearest first."""

    def __init__(self, layers: list[Layer]) -> None:
        self._layers = layers

    def _extend(self) -> bool:
        return False

    def __iter__(self) -> Iterator[Layer]:
        at = 0
        while at < len(self._layers) or self._extend():
            yield self._layers[at]
            at += 1

    def distance(self, hex: int) -> Number | None:
        """None if no goal can be reached from there."""
        bit = 1 << hex
        return next((distance for distance, area in self if area & bit), None)


class Flooded(Field):
    def __init__(self, costs: CostMap, goals: int) -> None:
        super().__init__([])
        if _STEPS_KEY not in costs.fields:
            costs.fields[_STEPS_KEY] = _steps_back(costs)
        self._steps: _Steps = costs.fields[_STEPS_KEY]
        self._pending: dict[Number, int] = {0: goals}
        self._open = costs.grid.area

    def _extend(self) -> bool:
        pending = self._pending
        while pending:
            distance = min(pending)
            if front := pending.pop(distance) & self._open:
                self._open ^= front
                self._layers.append((distance, front))
                for cost, shifts in self._steps:
                    origins = 0
                    for shift, entered in shifts:
                        if found := front & entered:
                            origins |= found >> shift if shift > 0 else found << -shift
                    if origins:
                        pending[distance + cost] = pending.get(distance + cost, 0) | origins
                return True
        return False


def _steps_back(costs: CostMap) -> _Steps:
    """By cost, and by how far a step shifts a hex's number, the hexes that such steps enter."""
    found: dict[Number, dict[int, int]] = {}
    for origin, exits in enumerate(costs.exits.whole()):
        for hex, cost in exits.items():
            shifts = found.get(cost) or found.setdefault(cost, {})
            shifts[hex - origin] = shifts.get(hex - origin, 0) | 1 << hex
    return [(cost, list(shifts.items())) for cost, shifts in found.items() if cost < NEVER]


def plain_field(costs: CostMap, goals: int) -> Field:
    layers: dict[Number, list[int]] = {}
    for hex, cost in distance_field(costs.grid, hexes_of(goals), costs.exits.__getitem__).items():
        layers.setdefault(cost, []).append(hex)
    return Field([(cost, area_of(layers[cost])) for cost in sorted(layers)])


def field_to(pathfinder: Pathfinder, world: World, piece: int, goals: int) -> Field:
    """The field by one piece's step costs. Other pieces are no obstacle in it."""
    costs = pathfinder.prices.cost_map(world, piece)
    if not pathfinder.tuning.cost_key:
        return plain_field(costs, goals)
    found: Field | None = costs.fields.get(goals)
    if found is None:
        if len(costs.fields) > _KEPT_FIELDS:
            costs.fields = {_STEPS_KEY: costs.fields.get(_STEPS_KEY) or _steps_back(costs)}
        found = costs.fields[goals] = Flooded(costs, goals)
    return found
