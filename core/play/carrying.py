"""What a campaign takes out of a battle that has ended, and how it comes into the next.

All that is carried is plain JSON, since two battles may be played under different packs.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from melthoen.core import types
from melthoen.core.board.grid import hexes_of
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs import limits as pack_limits
from melthoen.core.packs.content import Record
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import FAILURES, Failure
from melthoen.core.runtime.slots import ID, JOURNAL, PIECES_AT, STEPS, World

Values = Mapping[str, Any]
Arrival = Mapping[str, Any]
"""How a battle's start differs from its scenario. Each of these keys may be left out.

game      the game's variables
sides     by the scenario's side, its variables
pieces    by id, the variables of the pieces that survivors play
new       the survivors that join: each with an id, a type, a side and a hex
absent    the ids of the pieces that do not come
"""


@dataclass(frozen=True)
class Survivor:
    side: str
    """The campaign's."""
    id: str
    type: str
    name: str
    """Empty unless its scenario gave it one of its own."""
    battles: int
    variables: Values


@dataclass(frozen=True)
class Baggage:
    """All that the battles so far hand on."""

    reserve: tuple[Survivor, ...] = ()
    fielded: Mapping[str, Survivor] = field(default_factory=dict)
    """Those that are in the present battle, by the id of the piece."""
    sides: Mapping[str, Values] = field(default_factory=dict)
    game: Values = field(default_factory=dict)


def own_name(type: Record) -> str:
    return type.name if type.name != type.base.name else ""


def fitting(game: CompiledGame, owner: str, values: Values) -> dict[str, Any]:
    """Those that the game has a variable for, and that the variable can hold."""
    declared, found = {v.name: v for v in game.store.layout.of(owner)}, {}
    for name in (name for name in values if name in declared):
        with suppress(MelthoenError, Failure):
            variable = declared[name]
            game.store.fitted(variable.slot, game.codec.read_value(values[name], variable.type))
            found[name] = values[name]
    return found


def muster(
    game: CompiledGame,
    baggage: Baggage,
    sides: Mapping[str, int],
    areas: Mapping[str, int],
    vacancies: frozenset[int],
) -> tuple[Baggage, Arrival]:
    """Give the survivors their places. `sides` and `areas` go by the campaign's sides.

    A side with an area keeps its scenario's pieces, apart from the `vacancies`, and its other
    survivors join them there. In any other side, they take the places of pieces of their own type.
    """
    waiting = sorted(baggage.reserve, key=lambda survivor: -survivor.battles)
    fielded: dict[str, Survivor] = {}
    names = {index: side for side, index in sides.items()}
    places = [
        piece
        for at, piece in sorted(enumerate(game.content.pieces), key=lambda p: p[0] not in vacancies)
        if piece.side in names and (at in vacancies or names[piece.side] not in areas)
    ]
    vacant = [game.content.pieces[at] for at in sorted(vacancies)]
    for group in (places[: len(vacant)], places[len(vacant) :]):
        for by_id in (True, False):
            for piece in (piece for piece in group if piece.id not in fielded):
                sort = names[piece.side], piece.type.id, own_name(piece.type)
                alike = (one for one in waiting if (one.side, one.type, one.name) == sort)
                if found := next((one for one in alike if one.id == piece.id or not by_id), None):
                    fielded[piece.id] = waiting.pop(waiting.index(found))
    absent = [piece.id for piece in vacant if piece.id not in fielded]
    world, new = game.new_world(), []
    arrive(game, world, {"absent": absent})
    for survivor in [one for one in waiting if one.side in areas]:
        if joined := _join(game, world, survivor, sides[survivor.side], areas[survivor.side]):
            new.append(joined)
            fielded[joined["id"]] = waiting.pop(waiting.index(survivor))
    ids = game.wording.sides
    of_sides = {
        ids[at].id: fitting(game, "side", baggage.sides.get(s, {})) for at, s in names.items()
    }
    arrival = {
        "game": fitting(game, "game", baggage.game),
        "sides": {id: values for id, values in of_sides.items() if values},
        "pieces": {id: fitting(game, "unit", one.variables) for id, one in fielded.items()},
        "new": new,
        "absent": absent,
    }
    after = replace(baggage, reserve=tuple(waiting), fielded=fielded)
    return after, {key: part for key, part in arrival.items() if part}


def _join(
    game: CompiledGame, world: World, survivor: Survivor, side: int, area: int
) -> dict[str, str] | None:
    """Put it in the emptiest hex of the area in which it can stand."""
    type = game.content.records["units"].get(survivor.type)
    if type is None or len(world[ID]) >= pack_limits.PIECES:
        return None
    taken = set(map(str.casefold, world[ID]))
    id = next(id for id in _ids(survivor.id) if id.casefold() not in taken)
    start = game.store.mark(world)
    for hex in sorted(hexes_of(area), key=lambda hex: len(world[PIECES_AT][hex])):
        if _stands(game, world, game.store.add_piece(world, id, type, side), hex):
            place = {"side": game.wording.sides[side].id, "hex": game.wording.grid.label(hex)}
            return {"id": id, "type": type.id, **place}
        game.store.rewind(world, start)
    return None


def _ids(id: str) -> Iterator[str]:
    yield id
    stem = id[: pack_limits.ID_LENGTH - 6]
    yield from (f"{stem}_{number}" for number in range(2, pack_limits.PIECES + 3))


def _stands(game: CompiledGame, world: World, piece: int, hex: int) -> bool:
    """It is put there, by way of a neighbour, since rules may ask where it comes from."""
    ask, store, near = game.program.values, game.store, game.wording.grid.neighbours[hex]
    is_empty, world[STEPS] = not world[PIECES_AT][hex], limits.STEPS
    try:
        store.place(world, piece, next(iter(near), hex))
        if ask["barred"](world, piece) >> hex & 1:
            return False
        if not (is_empty or ask["has_room"](world, piece, hex)):
            return False
        if near and all(ask["step_cost"](world, piece, at, hex) == types.NEVER for at in near):
            return False
    except FAILURES as error:
        raise game.program.failure(error) from None
    store.place(world, piece, hex)
    return True


def arrive(game: CompiledGame, world: World, arrival: Arrival) -> None:
    """Change a scenario as it is written. No rule is told of it."""
    store, content = game.store, game.content

    def write(owner: str, key: int | None, values: Values) -> None:
        for name, data in fitting(game, owner, values).items():
            variable = store.layout.variables[owner][name]
            store.writers[variable.slot](world, key, game.codec.read_value(data, variable.type))

    try:
        sides = content.records["sides"]
        for new in arrival.get("new", ()):
            type, hex = content.records["units"][new["type"]], content.map.grid.find(new["hex"])
            if hex is None or new["id"] in world[ID] or len(world[ID]) >= pack_limits.PIECES:
                raise ValueError
            store.place(
                world, store.add_piece(world, new["id"], type, sides[new["side"]].index), hex
            )
        for id in _there(world, arrival.get("absent", ())):
            store.take_off(world, world[ID].index(id), content.records["statuses"]["left"])
        for id in _there(world, arrival.get("pieces", {})):
            write("unit", world[ID].index(id), arrival["pieces"][id])
        for id, values in arrival.get("sides", {}).items():
            write("side", sides[id].index, values)
        write("game", None, arrival.get("game", {}))
    except (LookupError, TypeError, ValueError, AttributeError):
        raise MelthoenError("what was carried into this battle does not fit its rules") from None
    world[JOURNAL].clear()


def _there(world: World, ids: Sequence[str]) -> list[str]:
    return [id for id in ids if id in world[ID]]
