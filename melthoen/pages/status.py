"""How a game stands: the turn, the variables that show as status, the scores and the aims."""

from typing import Any

from melthoen.core.api import Field, Game, Record, State, hexes_of, listing, number_text
from melthoen.core.runtime.slots import ACTING, HEX, ID, PHASE, STATUS, WINDOWS, WINNERS
from melthoen.core.types import HEX as A_HEX
from melthoen.core.types import UNIT
from melthoen.pages.descriptions import heading, label_of, record_card
from melthoen.pictures.board import Board
from melthoen.pictures.looks import field_of, look_of, spoken
from melthoen.pictures.symbols import symbol

_PLACES_NAMED = 6


def course(state: State) -> dict[str, Any]:
    """Where the game is in its turns and phases, and who must decide."""
    world, sides = state.world, state.game.wording.sides
    verdict = ""
    if state.finished:
        names = [sides[side].name for side in world[WINNERS]]
        verdict = f"Victory for {listing(names)}" if names else "A draw"
    return {
        "turn": state.turn,
        "last": int(min(state.ask("last_turn"), max(state.turn, 10_000))),
        "phase": world[PHASE].id if world[PHASE] else None,
        "side": world[ACTING],
        "window": _window(state),
        "verdict": verdict,
    }


def _window(state: State) -> dict[str, Any] | None:
    """The pause that is open: what the rules say of it, and where on the map it is about."""
    if not state.world[WINDOWS]:
        return None
    world, game = state.world, state.game
    name, given, _ = world[WINDOWS][0]
    about, hexes = [], []
    for parameter, value in zip(
        game.program.context.named["window"][name].parameters, given, strict=True
    ):
        if parameter.type == UNIT:
            about.append(game.wording.piece(world, value))
            hexes += [world[HEX][value]] * (world[STATUS][value] is game.store.present)
        elif parameter.type == A_HEX:
            hexes.append(value)
    return {
        "name": ": ".join([heading(name), *([listing(about)] if about else [])]),
        "about": game.rules["window"][name].description,
        "hexes": hexes,
    }


def gauges(board: Board, state: State, side: int | None = None) -> list[dict[str, Any]]:
    """The game's variables, or a side's, whose look says `show: status`."""
    found = []
    for variable in state.game.store.layout.of("game" if side is None else "side"):
        if variable.declared and look_of(variable.declared).show == "status":
            value = state.game.store.read(state.world, variable.slot, side)
            found.append(_gauge(board, state, variable.declared, value))
    return found


def _gauge(board: Board, state: State, variable: Field, value: Any) -> dict[str, Any]:
    gauge = {
        "label": heading(label_of(variable)),
        "words": state.game.wording.text(state.world, value, variable.type),
        "about": variable.description,
    }
    look = look_of(variable)
    if isinstance(value, Record):
        look, card = board.looks.thing(value, variable), record_card(board.looks, value)
        gauge["about"] = card["about"] or "; ".join(card["facts"])
    if variable.type.name == "direction" and value is not None:
        return gauge | {"angle": board.layout.angles[value]}
    return gauge | {"art": symbol(look, "currentColor") if value else ""}


def of_side(board: Board, state: State, side: int) -> dict[str, Any]:
    world = state.world
    return {
        "score": number_text(state.ask("score", side)),
        "gauges": gauges(board, state, side),
        "aims": [_aim(state, side, aim) for aim in _aims(state.game, side)],
        "out": bool(world[ID] and state.ask("has_lost", side)),
    }


def _has_aims(game: Game) -> bool:
    """Whether the packs keep their aims as the base game does."""
    tally = game.program.context.named["value"].get("tally")
    takes = [p.type.of or p.type.name for p in tally.parameters] if tally else []
    return takes == ["side", "victory"] and "points" in game.content.kinds["victory"].fields


def _aims(game: Game, side: int) -> list[Record]:
    aims = game.content.records["victory"].values() if _has_aims(game) else ()
    return [aim for aim in aims if field_of(aim, "side") in (None, side)]


def _aim(state: State, side: int, aim: Record) -> dict[str, str]:
    game, words = state.game, []
    for name, field in game.content.kinds["victory"].fields.items():
        value = field_of(aim, name)
        if field.type.name == "area" and value:
            words.append(f"{spoken(name)} {_places(state, value)}")
        elif value is True:
            words.append(field.description.removeprefix("Counts ").rstrip(".") or spoken(name))
    about = (field_of(aim, "description") or "").strip() or heading("; ".join(words))
    name = "" if aim.name.startswith(("victory_", "victory ")) else heading(aim.name)
    if field_of(aim, "win_when"):
        named = {"id": aim.id, "name": name or "Sudden victory", "about": about}
        return named | {"points": "wins", "worth": "wins at once"}
    tally, points = state.ask("tally", side, aim), aim["points"]
    worked = number_text(tally) + f" × {number_text(points)}" * (points != 1)
    named = {"id": aim.id, "name": name or about or "Points", "about": about if name else ""}
    return named | {"points": worked, "worth": f"{number_text(points)} for each"}


def _places(state: State, area: int) -> str:
    hexes = hexes_of(area)
    if len(hexes) > _PLACES_NAMED:
        return f"{len(hexes)} marked hexes"
    texts = (state.game.wording.text(state.world, hex, A_HEX) for hex in hexes)
    return listing(text.partition(" (")[2][:-1] or text for text in texts)


def prizes(game: Game) -> list[int]:
    """The hexes that some aim is about."""
    area = 0
    for aim in game.content.records["victory"].values() if _has_aims(game) else ():
        for name, field in game.content.kinds["victory"].fields.items():
            area |= (field_of(aim, name) or 0) if field.type.name == "area" else 0
    return list(hexes_of(area))


def ways_to_win(game: Game) -> list[str]:
    """What the rules that give points or end the game say of themselves."""
    clauses = [c for v in ("score", "has_won", "has_lost") for c in game.rules.touching("value", v)]
    return list(dict.fromkeys(filter(None, (clause.rule.description for clause in clauses))))
