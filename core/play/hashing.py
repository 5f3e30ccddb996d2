"""The hash of a position, which a save holds for every order.

It is the `digest` of the position's JSON. The text of each piece, lasting change and layer of the
map is kept from the position hashed before, so only what differs is written again.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from melthoen.core.play.codec import Codec
from melthoen.core.play.differences import Columns, changed_pieces
from melthoen.core.runtime.effects import Effect
from melthoen.core.runtime.slots import EFFECTS, HEXSIDES, ID, LINKS, TERRAIN, Variable, World

_text = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(data: Any) -> str:
    return _digest_of(_text(data))


def hash_of(position: Mapping[str, Any]) -> str:
    """Why a game ended is left out, as it is no part of what was played."""
    return digest({key: part for key, part in position.items() if key != "ending"})


def _digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _object(texts: Mapping[str, str]) -> str:
    return "{" + ",".join([f"{_text(key)}:{texts[key]}" for key in sorted(texts)]) + "}"


class _Layer(NamedTuple):
    values: Any
    text: str
    entries: Mapping[int, tuple[str, str]]
    """For a hex variable: by hex, its label and its part of the text."""


class _Written(NamedTuple):
    """It is never altered, so any thread may start from it."""

    columns: Columns
    pieces: list[str]
    layers: Mapping[int, _Layer]
    effects: Mapping[int, tuple[Effect, str]]
    """By `id`, since a value in one may have no hash."""


class Hasher:
    def __init__(self, codec: Codec) -> None:
        self._codec, self._last = codec, _Written({}, [], {}, {})

    def hash(self, world: World) -> str:
        """The same as `hash_of` gives for its JSON."""
        codec, last, count = self._codec, self._last, len(world[ID])
        changed, columns = changed_pieces(last.columns, world, codec.layout.piece_slots)
        if world[ID][: len(last.pieces)] != last.columns.get(ID):  # any value may name a piece
            last = _Written({}, [], {}, {})
        pieces = last.pieces + [""] * (count - len(last.pieces))
        for at in changed:
            pieces[at] = _text(codec.piece(world, at))
        effects = {
            id(each): last.effects.get(id(each)) or (each, _text(codec.effect(world, each)))
            for each in world[EFFECTS]
        }
        layers = {
            slot: self._layer(world, slot, last.layers.get(slot)) for slot in codec.layout.hex_slots
        }
        self._last = _Written(columns, pieces, layers, effects)

        texts = {key: _text(part) for key, part in codec.small_parts(world).items()}
        texts["pieces"] = f"[{','.join(pieces)}]"
        texts["effects"] = f"[{','.join([effects[id(each)][1] for each in world[EFFECTS]])}]"
        hexes = {variable.name: layers[variable.slot].text for variable in codec.layout.of("hex")}
        texts["hexes"] = _object(hexes | {"terrain": layers[TERRAIN].text})
        texts["hexsides"] = layers[HEXSIDES].text
        if layers[LINKS].text != "[]":
            texts["links"] = layers[LINKS].text
        return _digest_of(_object(texts))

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
