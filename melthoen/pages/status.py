"""How a game stands: the turn, the scores and the aims."""

from collections.abc import Mapping
from typing import Any

from melthoen.core.api import Game, Number, Record, State, hexes_of, listed, number_text, tr, trn
from melthoen.pages.descriptions import heading
from melthoen.pages.gauges import gauges
from melthoen.pages.hands import hands
from melthoen.pictures.board import Board

_PLACES_NAMED = 6


def course(state: State) -> dict[str, Any]:
    """Where the game is in its turns and phases, and who must decide."""
    now, verdict = state.course, ""
    if now.winners is not None:
        names = [state.game.side_records[side].name for side in now.winners]
        verdict = tr("Victory for {sides}", sides=listed(names)) if names else tr("A draw")
    return {
        "turn": now.turn,
        "last": int(min(state.ask("last_turn"), max(now.turn, 10_000))),
        "phase": now.phase.id,
        "side": now.acting,
        "window": _window(state),
        "verdict": verdict,
        "ending": ending.text if (ending := state.ending) else "",
    }


def _window(state: State) -> dict[str, Any] | None:
    """The pause that is open: what the rules say of it, and where on the map it is about."""
    if (window := state.course.window) is None:
        return None
    pieces, hexes = [], []
    for value, type in window.about:
        if type.name == "unit" and not type.optional:
            pieces.append(state.words.piece(value))
            hexes.append(state.piece(value).hex)
        elif type.name == "hex" and not type.optional:
            hexes.append(value)
    return {
        "name": heading(state.game.content.spoken(window.name))
        + (f": {listed(pieces)}" if pieces else ""),
        "about": window.description,
        "hexes": [hex for hex in hexes if hex is not None],
    }


def of_side(board: Board, state: State, side: int, values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "score": _figure(state.surely("score", side)),
        "gauges": gauges(board, state, "side", values),
        "hands": hands(board, state, values),
        "aims": aims_of(state, side),
        "out": bool(state.piece_ids and state.surely("has_lost", side)),
    }


def aims_of(state: State, side: int) -> list[dict[str, str]]:
    return [_aim(state, side, aim) for aim in _aims(state.game, side)]


def _figure(number: Number | None) -> str:
    return "?" if number is None else number_text(number)


def _has_aims(game: Game) -> bool:
    """Whether the packs keep their aims as the base game does."""
    takes = [p.type.of or p.type.name for p in game.parameters_of("tally") or ()]
    return takes == ["side", "victory"] and "points" in game.content.kinds["victory"].fields


def _aims(game: Game, side: int) -> list[Record]:
    aims = game.content.records["victory"].values() if _has_aims(game) else ()
    return [aim for aim in aims if aim.get("side") in (None, side)]


def _aim(state: State, side: int, aim: Record) -> dict[str, str]:
    game, words = state.game, []
    for name, field in game.content.kinds["victory"].fields.items():
        value = aim.get(name)
        if field.type.name == "area" and value:
            words.append(f"{game.content.spoken(name)} {_places(state, value)}")
        elif value is True:
            words.append(
                field.description.removeprefix("Counts ").rstrip(".") or game.content.spoken(name)
            )
    about = aim.description.strip() or heading("; ".join(words))
    name = "" if aim.name.startswith(("victory_", "victory ")) else heading(aim.name)
    if aim.get("win_when"):
        named = {"id": aim.id, "name": name or tr("Sudden victory"), "about": about}
        return named | {"points": tr("wins"), "worth": tr("wins at once")}
    tally, points = state.surely("tally", side, aim), aim["points"]
    worked = _figure(tally) + f" × {number_text(points)}" * (points != 1)
    named = {"id": aim.id, "name": name or about or tr("Points"), "about": about if name else ""}
    total = _figure(None if tally is None else tally * points)
    return named | {
        "points": worked,
        "sum": total,
        "worth": tr("{points} for each", points=number_text(points)),
    }


def _places(state: State, area: int) -> str:
    hexes = hexes_of(area)
    if len(hexes) > _PLACES_NAMED:
        return trn("{n} marked hex", "{n} marked hexes", len(hexes))
    texts = map(state.words.hex, hexes)
    return listed(text.partition(" (")[2][:-1] or text for text in texts)


def prizes(game: Game) -> list[int]:
    """The hexes that some aim is about."""
    area = 0
    for aim in game.content.records["victory"].values() if _has_aims(game) else ():
        for name, field in game.content.kinds["victory"].fields.items():
            area |= (aim.get(name) or 0) if field.type.name == "area" else 0
    return list(hexes_of(area))
