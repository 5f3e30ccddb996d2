"""The hash of a position, which a save holds for every order.

It is the `digest` of the position's JSON. The text of each piece, lasting change and layer of the
map is kept from the position hashed before, so only what differs is written again. So is the
state of SHA-256 after the map, which sorts before all that each order changes.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from melthoen.core.play.codec import Codec
from melthoen.core.play.differences import Columns, changed_pieces
from melthoen.core.runtime.effects import Effect
from melthoen.core.runtime.memo import Entry, Reads
from melthoen.core.runtime.slots import (
    EFFECTS,
    HEXSIDES,
    ID,
    LINKS,
    MEMO,
    TERRAIN,
    VALID,
    Variable,
    World,
)

_text = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(data: Any) -> str:
    return hashlib.sha256(_text(data).encode()).hexdigest()[:16]


def hash_of(position: Mapping[str, Any]) -> str:
    """Why a game ended is left out, as it is no part of what was played."""
    return digest({key: part for key, part in position.items() if key != "ending"})


def _members(texts: Mapping[str, str]) -> str:
    return ",".join([f"{_text(key)}:{texts[key]}" for key in sorted(texts)])


class _Layer(NamedTuple):
    values: Any
    text: str
    entries: Mapping[int, tuple[str, str]]
    """For a hex variable: by hex, its label and its part of the text."""


class _Map(NamedTuple):
    layers: Mapping[int, _Layer]
    texts: Mapping[str, str]
    """Its parts of the position."""


class _Written(NamedTuple):
    """It is never altered, so any thread may start from it."""

    columns: Columns
    pieces: list[bytes]
    map: _Map
    effects: Mapping[int, tuple[Effect, str]]
    """By `id`, since a value in one may have no hash."""
    head: Mapping[str, str]
    """The parts that come before the count of orders."""
    after_head: Any


_NOTHING = _Written({}, [], _Map({}, {}), {}, {}, None)


class Hasher:
    def __init__(self, codec: Codec) -> None:
        self._codec, self._last = codec, _NOTHING
        of_map = Reads(shared=sum(1 << slot for slot in codec.layout.hex_slots))
        self._own_map = Entry(codec.context.store, of_map)
        """A world holds its `_Map` until the map is written, which saves comparing it."""

    def hash(self, world: World) -> str:
        """The same as `hash_of` gives for its JSON."""
        codec, last, count = self._codec, self._last, len(world[ID])
        changed, columns = changed_pieces(last.columns, world, codec.layout.piece_slots)
        if world[ID][: len(last.pieces)] != last.columns.get(ID):  # any value may name a piece
            last = _NOTHING
        pieces = last.pieces + [b""] * (count - len(last.pieces))
        for at in changed:
            pieces[at] = _text(codec.piece(world, at)).encode()
        effects = {
            id(each): last.effects.get(id(each)) or (each, _text(codec.effect(world, each)))
            for each in world[EFFECTS]
        }
        if not world[VALID] & self._own_map.bit:
            self._own_map.hold(world, self._map(world, last.map))
        map = world[MEMO][self._own_map.at]

        texts = {key: _text(part) for key, part in codec.small_parts(world).items()} | map.texts
        texts["effects"] = f"[{','.join([effects[id(each)][1] for each in world[EFFECTS]])}]"
        head = {key: text for key, text in texts.items() if key < "orders_given"}
        middle = {key: text for key, text in texts.items() if "orders_given" <= key < "pieces"}
        tail = {key: text for key, text in texts.items() if key > "pieces"}
        after_head = last.after_head
        if head != last.head:
            after_head = hashlib.sha256(f"{{{_members(head)},".encode())
        self._last = _Written(columns, pieces, map, effects, head, after_head)

        found = after_head.copy()
        found.update(f'{_members(middle)},"pieces":['.encode())
        found.update(b",".join(pieces))
        found.update(f"],{_members(tail)}}}".encode())
        return str(found.hexdigest()[:16])

    def _map(self, world: World, last: _Map) -> _Map:
        layout = self._codec.layout
        layers = {
            slot: self._layer(world, slot, last.layers.get(slot)) for slot in layout.hex_slots
        }
        hexes = {variable.name: layers[variable.slot].text for variable in layout.of("hex")}
        hexes["terrain"] = layers[TERRAIN].text
        texts = {"hexes": f"{{{_members(hexes)}}}", "hexsides": layers[HEXSIDES].text}
        if layers[LINKS].text != "[]":
            texts["links"] = layers[LINKS].text
        return _Map(layers, texts)

    def _layer(self, world: World, slot: int, old: _Layer | None) -> _Layer:
        codec = self._codec
        if old and old.values == world[slot]:
            return old
        whole = {TERRAIN: codec.terrain, HEXSIDES: codec.hexsides, LINKS: codec.links}
        if slot in whole:
            return _Layer(world[slot].copy(), _text(whole[slot](world)), {})
        return self._hex_variable(world, codec.layout.by_slot[slot], old or _Layer({}, "", {}))

    def _hex_variable(self, world: World, variable: Variable, old: _Layer) -> _Layer:
        values, entries = world[variable.slot].copy(), {}
        for hex, value in values.items():
            if hex in old.entries and old.values[hex] is value:
                entries[hex] = old.entries[hex]
            elif value != variable.default:
                label = self._codec.grid.label(hex)
                written = self._codec.write_value(world, value, variable.type)
                entries[hex] = label, f"{_text(label)}:{_text(written)}"
        text = ",".join([text for _, text in sorted(entries.values())])
        return _Layer(values, "{" + text + "}", entries)
