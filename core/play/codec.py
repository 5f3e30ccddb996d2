"""A position as JSON and back. It names things by id, so that no display text enters it."""

import re
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

from melthoen.core import types
from melthoen.core.board.grid import area_of
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.diagnostics.phrases import printable, quoted
from melthoen.core.language.program import Program
from melthoen.core.packs import limits as pack_limits
from melthoen.core.packs.links import in_order
from melthoen.core.packs.ranges import bands_of
from melthoen.core.play.differences import replaced
from melthoen.core.play.endings import KINDS, Grounds
from melthoen.core.play.hidden import memory_codec
from melthoen.core.play.hidden.memory import Memory
from melthoen.core.play.wording import Wording
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.effects import END_OF_TURN, START_OF_TURN, Effect, Shift, shift_between
from melthoen.core.runtime.operations import fit
from melthoen.core.runtime.slots import HEXSIDE, LINK_LIST, Variable, World
from melthoen.core.runtime.stages import STAGES
from melthoen.core.types import Type, list_of, record_of

_SHAPES: dict[str, Any] = {
    "flag": bool,
    "list": list,
    "area": list,
    "bundle": list,
    "per": dict,
    "table": dict,
}
_AS_THEY_ARE = {(int, "number"), (bool, "flag")}
_PAIR = list_of(types.HEX)
_OF_PAIRS = {variable.name: variable for variable in slots.OF_PAIRS.values()}
_KEYS = {
    "game": types.FLAG.or_nothing(),
    "side": types.SIDE,
    "unit": types.UNIT,
    "hex": types.HEX,
    "hexside": _PAIR,
}
_COURSE = {
    "turn": (slots.TURN, types.NUMBER),
    "phase": (slots.PHASE, record_of("phases")),
    "stage": (slots.STAGE, types.TEXT),
    "acting": (slots.ACTING, types.SIDE.or_nothing()),
    "winners": (slots.WINNERS, list_of(types.SIDE).or_nothing()),
    "orders_given": (slots.ORDERS_GIVEN, types.NUMBER),
    "phases_played": (slots.PHASES_PLAYED, types.NUMBER),
    "faces": (slots.FACES, list_of(types.NUMBER)),
}
_MOMENTS = {START_OF_TURN: "start of turn", END_OF_TURN: "end of turn"}


class Codec:
    def __init__(self, program: Program, wording: Wording, *, hides: bool) -> None:
        self.context, self.wording, self.hides = program.context, wording, hides
        self.content, self.layout = self.context.content, self.context.layout
        self.grid = self.content.map.grid
        self.of_pieces = [v for v in self.layout.variables["unit"].values() if v.slot != slots.ID]

    def encode(self, world: World) -> dict[str, Any]:
        """`hashing.py` puts the same parts together."""
        label, links = self.grid.label, self.links(world)
        hexes = {
            v.name: {
                label(h): self._exact(world, x, v.type)
                for h, x in sorted(world[v.slot].items())
                if x != v.default
            }
            for v in self.layout.of("hex")
        }
        return {
            **self.small_parts(world),
            "pieces": [self.piece(world, at) for at in range(len(world[slots.ID]))],
            "hexes": hexes | {"terrain": self.terrain(world)},
            "hexsides": self.hexsides(world),
            "effects": [self.effect(world, effect) for effect in world[slots.EFFECTS]],
            **({"links": links} if links else {}),
            **self._ending(world[slots.ENDING]),
        }

    def small_parts(self, world: World) -> dict[str, Any]:
        exact, of = partial(self._exact, world), self.layout.of
        return {
            **{key: exact(world[slot], type) for key, (slot, type) in _COURSE.items()},
            "random": f"{world[slots.RANDOM]:016x}",
            "game": {v.name: exact(world[v.slot], v.type) for v in of("game")},
            "sides": {s.id: self._values(world, of("side"), s.index) for s in self.wording.sides},
            "windows": [
                [name, list(map(exact, given, self._takes(name))), exact(side, types.SIDE)]
                for name, given, side in world[slots.WINDOWS]
            ],
            **self._memories(world),
        }

    def piece(self, world: World, at: int) -> dict[str, Any]:
        return {"id": world[slots.ID][at]} | self._values(world, self.of_pieces, at)

    def _values(self, world: World, variables: list[Variable], key: int) -> dict[str, Any]:
        return {
            v.name: value
            if (value := world[v.slot][key]) is None or (type(value), v.type.name) in _AS_THEY_ARE
            else self._exact(world, value, v.type)
            for v in variables
        }

    def terrain(self, world: World) -> dict[str, str]:
        """Where it is not as the map gives it. The same goes for `hexsides` and `links`."""
        terrain = world[slots.TERRAIN]
        return {
            self.grid.label(h): terrain[h].id for h in replaced(self.content.map.terrain, terrain)
        }

    def hexsides(self, world: World) -> list[Any]:
        return [
            [self._exact(world, pair, _PAIR), self._exact(world, found, HEXSIDE.type)]
            for pair, found in sorted(world[slots.HEXSIDES].items())
            if pair[0] < pair[1] and found is not self.content.map.hexsides.get(pair)
        ]

    def _memories(self, world: World) -> dict[str, Any]:
        if not world[slots.MEMORIES]:
            return {}
        exact, pairs = (
            partial(self._exact, world),
            zip(self.wording.sides, world[slots.MEMORIES], strict=True),
        )
        return {
            "memories": {s.id: memory_codec.encode(self.layout, world, m, exact) for s, m in pairs}
        }

    def links(self, world: World) -> list[Any]:
        return [
            [self._exact(world, pair, _PAIR), self._exact(world, found, LINK_LIST.type)]
            for pair, found in sorted(world[slots.LINKS].items())
            if pair[0] < pair[1] and found != self.content.map.links.get(pair, ())
        ]

    def _ending(self, grounds: Grounds | None) -> dict[str, Any]:
        if grounds is None:
            return {}
        rules = {self.wording.sides[side].id: rule for side, rule in grounds.rules}
        return {"ending": {"kind": grounds.kind, "rules": rules}}

    def _takes(self, window: str) -> list[Type]:
        return [parameter.type for parameter in self.context.named["window"][window].parameters]

    def effect(self, world: World, effect: Effect) -> dict[str, Any]:
        variable = self.layout.variable(effect.slot)
        phases, shift = list(self.content.records["phases"]), effect.shift
        found = {
            "owner": variable.owner,
            "variable": variable.name,
            "of": self._exact(world, effect.key, _KEYS[variable.owner]),
            "replaces": shift is None,
            "old": self._exact(world, effect.old, variable.type),
            "new": self._exact(world, effect.new, variable.type),
            "turn": effect.turn,
            "phase": phases[max(0, min(effect.moment, len(phases) - 1))],
        }
        if effect.moment in _MOMENTS:
            found["moment"] = _MOMENTS[effect.moment]
        if shift and shift != _implied(world, variable.type, effect.old, effect.new):
            found["shift"] = [self._exact(world, part, variable.type) for part in shift]
        return found

    def _exact(self, world: World, value: Any, type: Type) -> Any:
        if value is None:
            return None
        if isinstance(value, Fraction):
            return fit(value) if value.denominator == 1 else str(value)
        if type.name == "list" and type.item:
            return [self._exact(world, item, type.item) for item in value]
        if type.name == "per" and type.item:
            return {id: self._exact(world, item, type.item) for id, item in value.items()}
        if type.name == "table" and type.item:
            pairs = zip(value.labels, value.values, strict=True)
            return {label: self._exact(world, item, type.item) for label, item in pairs}
        if type.name == "bundle":
            parts = enumerate(self.context.types.bundles[type.of])
            return [self._exact(world, value[at], part.type) for at, part in parts]
        return self.wording.plain(world, value, type)

    def write_value(self, world: World, value: Any, type: Type) -> Any:
        return self._exact(world, value, type)

    def read_value(self, data: Any, type: Type) -> Any:
        """One that names no piece. Raises `MelthoenError` if it is not of the type."""
        try:
            return _Decoder(self, [()] * self.layout.size).value(data, type)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            _unfit("a value is of another type")

    def decode(self, data: Any) -> World:
        """A variable that the data lacks starts as usual. One that the rules lack is dropped."""
        try:
            return _Decoder(self, self.context.store.new_world()).read(data)
        except (
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            ArithmeticError,
            limits.Failure,
        ):
            raise MelthoenError(
                "the saved position is damaged: a part is missing or misshapen"
            ) from None


def _implied(world: World, type: Type, old: Any, new: Any) -> Shift | None:
    """The shift that a save leaves out. Finding it is no rule's work, so no limit may stop it."""
    world[slots.STEPS] = limits.STEPS
    return shift_between(world, type, old, new)


def _unfit(cause: str) -> NoReturn:
    raise MelthoenError(printable(f"the saved position does not fit these rules: {cause}"))


class _Decoder:
    def __init__(self, codec: Codec, world: World) -> None:
        self.codec, self.world, self.layout = codec, world, codec.layout
        self.pieces = {id: at for at, id in enumerate(world[slots.ID])}

    def read(self, data: Any) -> World:
        world, layout = self.world, self.layout
        if len(data["windows"]) > limits.WINDOWS or len(data["effects"]) > limits.EFFECTS:
            raise ValueError
        self._read_pieces(data["pieces"])
        for key, (slot, held) in _COURSE.items():
            world[slot] = self.value(data[key], held)
        counts = [world[slot] for slot in (slots.TURN, slots.ORDERS_GIVEN, slots.PHASES_PLAYED)]
        if world[slots.STAGE] not in STAGES or any(
            type(n) is not int or n < 0 for n in (*counts, *world[slots.FACES])
        ):
            raise ValueError
        world[slots.RANDOM] = int(data["random"], 16) % (1 << 64)
        for v in layout.of("game"):
            if v.name in data["game"]:
                world[v.slot] = self.value(data["game"][v.name], v.type)
        for id, values in data["sides"].items():
            self._fill(layout.of("side"), self.value(id, types.SIDE), values)
        for v in layout.variables["hex"].values():
            if v.name in data["hexes"]:
                world[v.slot] = world[v.slot] if v.slot == slots.TERRAIN else {}
                for label, found in data["hexes"][v.name].items():
                    world[v.slot][self.value(label, types.HEX)] = self.value(found, v.type)
        for pair, found in data["hexsides"]:
            a, b = self.value(pair, _PAIR)
            world[slots.HEXSIDES][a, b] = world[slots.HEXSIDES][b, a] = self.value(
                found, HEXSIDE.type
            )
        for pair, found in data.get("links", ()):
            a, b = self.value(pair, _PAIR)
            if self.codec.grid.distance(a, b) != 1:
                raise ValueError
            links = in_order(self.value(found, LINK_LIST.type))
            world[slots.LINKS][a, b] = world[slots.LINKS][b, a] = links
        world[slots.WINDOWS] = tuple(self._window(*window) for window in data["windows"])
        world[slots.EFFECTS] = tuple(filter(None, map(self._effect, data["effects"])))
        if (world[slots.WINNERS] is None) == (world[slots.ACTING] is None):
            raise ValueError
        if world[slots.WINNERS] is not None and (ending := data.get("ending")):
            rules = [(self.value(s, types.SIDE), str(r)) for s, r in ending["rules"].items()]
            world[slots.ENDING] = Grounds(KINDS[KINDS.index(ending["kind"])], tuple(rules))
        if self.codec.hides:
            known, decode = data.get("memories", {}), partial(memory_codec.decode, layout, world)
            ids = [side.id for side in self.codec.wording.sides]
            found = (decode(known[id], self.value) if id in known else Memory() for id in ids)
            world[slots.MEMORIES] = tuple(found)
        self.codec.context.store.index(world)
        return world

    def _read_pieces(self, pieces: Any) -> None:
        world, store = self.world, self.codec.context.store
        if len(pieces) > pack_limits.PIECES or len({p["id"] for p in pieces}) < len(pieces):
            raise ValueError
        for piece in pieces:
            if self.value(piece["id"], types.TEXT) not in self.pieces:
                type = self.value(piece["type"], record_of("units"))
                self.pieces[piece["id"]] = store.add_piece(world, piece["id"], type, 0)
        world[slots.JOURNAL].clear()
        for piece in pieces:
            at = self.pieces[piece["id"]]
            own = world[slots.TYPE][at]
            self._fill([v for v in self.codec.of_pieces if v.slot != slots.HEX], at, piece)
            world[slots.HEX][at] = self.value(piece["hex"], types.HEX)
            if piece["hex"] is None and world[slots.STATUS][at] is store.present:
                raise ValueError
            if world[slots.TYPE][at] is own.base:
                world[slots.TYPE][at] = own

    def _fill(self, variables: list[Variable], key: int, values: Any) -> None:
        for v in variables:
            if v.name in values:
                self.world[v.slot][key] = self.value(values[v.name], v.type)

    def _window(self, name: str, given: Any, side: str) -> tuple[str, tuple[Any, ...], int]:
        if name not in self.codec.context.named["window"]:
            _unfit(f"they have no window {quoted(name)}")
        pairs = zip(given, self.codec._takes(name), strict=True)
        return name, tuple(self.value(*pair) for pair in pairs), self.value(side, types.SIDE)

    def _effect(self, data: Any) -> Effect | None:
        owner = data["owner"]
        known = _OF_PAIRS if owner == "hexside" else self.layout.variables[owner]
        v = known.get(data["variable"])
        if v is None:
            return None
        if v.fixed or (owner == "game") != (data["of"] is None):
            raise ValueError
        old, new = (self.value(data[key], v.type) for key in ("old", "new"))
        moment = self.value(data["phase"], record_of("phases")).index
        if "moment" in data:
            moment = {name: at for at, name in _MOMENTS.items()}[data["moment"]]
        shift = None
        if "shift" in data and v.type.name in ("number", "area", "list"):
            shift = Shift(*(self.value(part, v.type.present()) for part in data["shift"]))
        elif not self.value(data["replaces"], types.FLAG):
            shift = _implied(self.world, v.type, old, new)
        key, turn = self.value(data["of"], _KEYS[owner]), data["turn"]
        if type(turn) is not int:  # of any length, since a change can last `never` turns
            raise TypeError
        return Effect(v.slot, key, shift, old, new, turn, moment)

    def _entries(self, data: Any, section: str, item: Type) -> types.Per:
        ids = self.codec.content.records[section]
        for id in (id for id in ids if id not in data):
            _unfit(f"it has no entry for {quoted(id)}, which is among their {section}")
        return types.Per({id: self.value(data[id], item) for id in ids})

    def value(self, data: Any, type: Type) -> Any:
        kind, codec = type.name, self.codec
        if data is None and (type.optional or kind == "hex"):  # a rule may keep a waiting piece's
            return None
        if kind == "number":
            return _number(data)
        if data.__class__ is not _SHAPES.get(kind, str):
            raise TypeError
        if kind in ("flag", "text"):
            return data
        if kind in ("list", "area"):
            if len(data) > limits.LIST:
                raise ValueError
            items = tuple(self.value(item, type.item or types.HEX) for item in data)
            if type is _PAIR and None in items:
                raise ValueError
            return area_of(items) if kind == "area" else items
        if kind == "per" and type.item:
            return self._entries(data, type.of, type.item)
        if kind == "table" and type.item:
            return bands_of({label: self.value(item, type.item) for label, item in data.items()})
        if kind == "bundle":
            parts = zip(data, codec.context.types.bundles[type.of], strict=True)
            return tuple(self.value(item, part.type) for item, part in parts)
        if kind == "hex":
            found: Any = codec.grid.find(data)
        elif kind == "direction":
            found = codec.grid.directions.index(data)
        elif kind == "unit":
            found = self.pieces.get(data)
        else:
            found = codec.content.records.get(type.of or "sides", {}).get(data)
            found = found.index if found and kind == "side" else found
        if found is None:
            _unfit(f"they have no {codec.context.types.noun(type)} {quoted(data)}")
        return found


def _number(data: Any) -> types.Number:
    if data in ("never", "-never"):
        return types.NEVER if data == "never" else -types.NEVER
    if type(data) is not int and not re.fullmatch(r"-?[0-9]{1,18}/[0-9]{1,18}", data):
        raise ValueError
    return fit(Fraction(data))
