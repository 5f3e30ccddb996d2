"""The sides' memories as JSON and back. What is in plain sight is left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from melthoen.core import types
from melthoen.core.play.hidden.memory import Memory, Sighting
from melthoen.core.runtime.slots import ID, TYPE, Layout, Variable, World
from melthoen.core.types import Type, list_of, record_of

Convert = Callable[[Any, Type], Any]

_SIGHTING = {
    "side": types.SIDE,
    "status": record_of("statuses"),
    "hex": types.HEX,
    "turn": types.NUMBER,
    "type": record_of("units").or_nothing(),
    **dict.fromkeys(("is_spotted", "is_identified", "is_met"), types.FLAG),
}
_PLAIN = {"trodden": types.AREA, "decisions": types.NUMBER, "futile": list_of(types.TEXT)}


def secret_lists(layout: Layout) -> dict[Type, Variable]:
    """For each type of item that the game or a side keeps in a secret list, one such list."""
    variables = (*layout.of("side"), *layout.of("game"))
    return {
        v.type.item: v for v in variables if v.is_secret and v.type.name == "list" and v.type.item
    }


def encode(layout: Layout, world: World, memory: Memory, exact: Convert) -> dict[str, Any]:
    def sighting(found: Sighting) -> dict[str, Any]:
        known = ((layout.by_slot[slot], value) for slot, value in found.variables.items())
        parts = {key: exact(getattr(found, key), type) for key, type in _SIGHTING.items()}
        return parts | {"variables": {v.name: exact(value, v.type) for v, value in known}}

    lists = secret_lists(layout)
    return {
        **{key: exact(getattr(memory, key), type) for key, type in _PLAIN.items()},
        "own_orders": f"{memory.own_orders:x}",
        "unseen": {lists[t].name: exact(items, list_of(t)) for t, items in memory.unseen.items()},
        "pieces": {
            world[ID][piece]: sighting(found)
            for piece, found in enumerate(memory.sightings)
            if found and not _goes_without_saying(layout, found)
        },
    }


def _goes_without_saying(layout: Layout, found: Sighting) -> bool:
    """A secret does not: it may be remembered of a piece that has since changed sides."""
    known = (layout.by_slot[slot] for slot in found.variables)
    if any(variable.is_secret and variable.type.name != "list" for variable in known):
        return False
    is_plain = found.is_spotted and found.status.id == "present" and not found.is_met
    return is_plain and (found.is_identified or found.type is None)


def decode(layout: Layout, world: World, data: Any, value: Convert) -> Memory:
    """Raises what `Codec.decode` takes for damage."""
    sightings: list[Sighting | None] = [None] * len(world[ID])
    for id, found in data["pieces"].items():
        piece, parts = value(id, types.UNIT), {k: value(found[k], t) for k, t in _SIGHTING.items()}
        if parts["type"] is world[TYPE][piece].base:
            parts["type"] = world[TYPE][piece]
        if parts["hex"] is None and parts["status"].id == "present":
            raise ValueError
        variables = _variables(layout.of("unit"), found["variables"], value)
        sightings[piece] = Sighting(variables=variables, **parts)
    lists = secret_lists(layout).items()
    unseen = {
        t: value(data["unseen"][v.name], list_of(t)) for t, v in lists if v.name in data["unseen"]
    }
    plain = {key: value(data[key], type) for key, type in _PLAIN.items()}
    if type(plain["decisions"]) is not int or (own := int(data["own_orders"], 16)) < 0:
        raise ValueError
    return Memory(tuple(sightings), unseen=unseen, own_orders=own, **plain)


def _variables(declared: Sequence[Variable], data: Any, value: Convert) -> dict[int, Any]:
    def held(v: Variable) -> Type:
        return (
            replace(v.type, item=v.type.item.or_nothing())
            if v.is_secret and v.type.item
            else v.type
        )

    return {v.slot: value(data[v.name], held(v)) for v in declared if v.name in data}
