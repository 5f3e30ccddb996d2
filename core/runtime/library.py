"""The helpers that compiled rules call by name. Python's own built-ins are out of their reach."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from melthoen.core.board.cost_map import SMALL_MAP
from melthoen.core.board.grid import Grid, area_of, area_of_near, hexes_of
from melthoen.core.packs.content import Function, Record
from melthoen.core.runtime import (
    chance,
    choices,
    limits,
    operations,
    pieces,
    routes,
    trace,
    unusual_orders,
    walks,
)
from melthoen.core.runtime.effects import Effects
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import DEPTH, HEX, JOURNAL, STATUS, World
from melthoen.core.runtime.store import Store
from melthoen.core.runtime.windows import Windows
from melthoen.core.types import NEVER, Type

_PYTHON = (abs, all, any, int, len, map, max, min, sorted, tuple, type)


def functions(store: Store) -> dict[str, Any]:
    content = store.content
    grid = content.map.grid
    effects, windows = Effects(store), Windows(store)

    def draw(world: World, slot: int, key: Any) -> Any:
        items = store.read(world, slot, key) or ()
        item = chance.pick(world, items)
        if items:
            effects.shift_for_good(world, slot, key, (), (item,))
        return item

    def room_to_stay(world: World, has_room: Callable[..., bool], unit: int) -> bool:
        hex, journal = world[HEX][unit], world[JOURNAL]
        if world[STATUS][unit] is not store.present or len(pieces.pieces_at(world, hex)) == 1:
            return True
        world[JOURNAL] = []  # the piece is lifted only for the question
        mark = store.mark(world)
        try:
            store.take_off(world, unit, store.waiting)
            return has_room(world, unit, hex)
        finally:
            store.rewind(world, mark)
            world[JOURNAL] = journal

    given: list[Any] = [
        *(f for m in (operations, pieces, choices) for f in vars(m).values() if _is_own(f, m)),
        *(windows.offer, windows.offer_next),
        *(draw, trace.tested, chance.settled, chance.lands_on, chance.pick),
        *(routes.moves, routes.nameable, unusual_orders.Effort, unusual_orders.usual_groups),
        *(effects.set_for_good, effects.change_for_good, effects.shift_for_good),
        *(effects.set_for_turns, effects.change_for_turns, effects.shift_for_turns),
        *(effects.expire, effects.lasting, room_to_stay, walks.OwnRoute),
        *(store.place, store.take_off, store.create, store.read),
    ]
    return {
        "__builtins__": {function.__name__: function for function in _PYTHON},
        **{function.__name__: function for function in given},
        "area_of": area_of_near if grid.size > SMALL_MAP else area_of,
        "never": NEVER,
        "neighbours_of": grid.neighbours,
        "hexes_in": lru_cache(4_000 // grid.weight)(hexes_of),
        "all_sides": tuple(range(store.sides)),
        "side_ids": tuple(content.records.get("sides", ())),
        "phase_after": _phases_after(list(content.records.get("phases", {}).values())),
    }


def _is_own(thing: object, module: Any) -> bool:
    return callable(thing) and getattr(thing, "__module__", "") == module.__name__


def _phases_after(phases: list[Record]) -> dict[Record, Record | None]:
    found: dict[Record, Record | None] = dict.fromkeys(phases)
    for once in (True, False):
        found.update(pairwise(phase for phase in phases if phase["once"] == once))
    return found


def bounded(run: Callable[..., Any]) -> Callable[..., Any]:
    """A procedure or an event that can lead back to itself, but not for ever."""

    def guarded(world: World, *arguments: Any) -> Any:
        world[DEPTH] += 1
        if world[DEPTH] > limits.DEPTH:
            raise Failure(limits.TOO_DEEP, 'give one of them a "when" that ends the circle')
        result = run(world, *arguments)
        world[DEPTH] -= 1
        return result

    return guarded


def plugin_function(plugin: str, function: Function, gives: Type, grid: Grid) -> Callable[..., Any]:
    name = f'the plugin "{plugin}"'

    def call(world: World, *arguments: Any) -> Any:
        try:
            result = function.call(grid, *arguments)
            if gives.name == "area" and not isinstance(result, int | None):
                result = area_of(result)
            elif gives.name == "list" and result is not None:
                result = tuple(result)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise Failure(f"{name} failed in {function.signature}: {cause}") from error
        if not _holds(result, gives, grid):
            raise Failure(f"{name} gave {result!r} from {function.signature}")
        return result

    return call


def _holds(value: Any, type: Type, grid: Grid) -> bool:
    if value is None:
        return type.optional
    if type.name == "list" and type.item:
        return all(_holds(item, type.item, grid) for item in value)
    if type.name in ("hex", "area", "direction"):
        if not isinstance(value, int) or value < 0:
            return False
        if type.name == "hex":
            return bool(grid.area >> value & 1)
        return value < 6 if type.name == "direction" else not value & ~grid.area
    if type.name == "number":
        return isinstance(value, int | Fraction) or value == NEVER
    return isinstance(value, {"flag": bool, "text": str, "record": Record}.get(type.name, object))
