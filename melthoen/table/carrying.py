"""Carrying a position into rules that have been edited, and saying what became of each edit."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from melthoen.core.api import Game, MelthoenError, State
from melthoen.core.api.supposing import Supposition
from melthoen.pictures.looks import spoken

Values = dict[str, Any]


class Carried(NamedTuple):
    position: dict[str, Any]
    applied: list[str]
    """The edits to pieces that have taken effect."""
    left_out: list[str]
    """The edits that only a new game can have, each with the reason."""


def carried(state: State, game: Game) -> Carried:
    """What play has not touched takes its new starting value.

    So an untried unit gets its type's new strength, and a new piece or building appears.
    Raises `MelthoenError` if a piece would then stand where it cannot.
    """
    data, old, new = state.to_json(), _as_written(state.game), _as_written(game)
    found = Carried(data, [], [])
    found.left_out.extend(_follow("the game", data["game"], old["game"], new["game"]))
    for id in (id for id in data["sides"] if id in new["sides"]):
        found.left_out.extend(_follow(id, *(part["sides"][id] for part in (data, old, new))))
    placed = _carry_pieces(found, *({p["id"]: p for p in part["pieces"]} for part in (old, new)))
    for name, now in data["hexes"].items():
        if name != "terrain":
            before, after = old["hexes"][name], new["hexes"].get(name, {})
            untouched = {hex for hex in before | after | now if before.get(hex) == now.get(hex)}
            data["hexes"][name] = {
                **{hex: value for hex, value in after.items() if hex in untouched},
                **{hex: value for hex, value in now.items() if hex not in untouched},
            }
    for id in placed:
        _check_room(game.restore(data), id)
    return found


def _as_written(game: Game) -> dict[str, Any]:
    return Supposition.as_written(game).state.to_json()


def _follow(whose: str, now: Values, old: Values, new: Values) -> Iterator[str]:
    """Give `now` each value that the files have changed, or say why not."""
    for name in (name for name in now if name in old and name in new and old[name] != new[name]):
        if now[name] == old[name]:
            now[name] = new[name]
        elif now[name] != new[name]:
            yield f"Play has changed the {spoken(name)} of {whose}, so that stays as it is."


def _carry_pieces(found: Carried, old: dict[str, Values], new: dict[str, Values]) -> list[str]:
    """Gives the pieces that the files have put in a hex."""
    now, placed = {piece["id"]: piece for piece in found.position["pieces"]}, []
    for id in (id for id in old if id not in new):
        found.left_out.append(f"{id} is gone from the files, but a game under way keeps it.")
    for id, written in new.items():
        if id not in now:
            where = f"in {written['hex']}" if written["hex"] else "off the map"
            found.applied.append(f"{id} is added, {where}.")
            placed += [id] if written["hex"] else []
        elif id not in old:
            found.left_out.append(f"{id} is not added, since play has made a piece with that id.")
        else:
            piece, before = now[id], dict(now[id])
            if (piece["hex"], piece["status"]) != (old[id]["hex"], old[id]["status"]):
                written = written | {key: old[id][key] for key in ("hex", "status")}
                if new[id]["hex"] not in (old[id]["hex"], piece["hex"]):
                    found.left_out.append(f"{id} has left its first hex, so it stays where it is.")
            found.left_out.extend(_follow(id, piece, old[id], written))
            found.applied.extend(_changes(before, piece))
            placed += [id] if piece["hex"] not in (None, before["hex"]) else []
    return placed


def _changes(before: Values, after: Values) -> Iterator[str]:
    id = after["id"]
    if before["type"] != after["type"]:
        yield f"{id} is now of the type {spoken(after['type'])}."
    if before["side"] != after["side"]:
        yield f"{id} is now on the side {after['side']}."
    if before["hex"] != after["hex"]:
        yield f"{id} is now in {after['hex']}." if after["hex"] else f"{id} is now off the map."


def _check_room(state: State, id: str) -> None:
    piece, scene = state.piece(id), Supposition(state)
    assert piece.hex is not None
    others = [other.id for other in state.snapshot().stacks()[piece.hex] if other.id != id]
    scene.take_off(piece.index)
    is_barred = scene.state.ask("barred", piece.index) >> piece.hex & 1
    if others and (is_barred or not scene.state.ask("has_room", piece.index, piece.hex)):
        place = state.words.hex(piece.hex)
        raise MelthoenError(f"there is no room for {id} in {place}, as the pieces stand now")
