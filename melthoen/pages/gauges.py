"""The variables of the game and of each side, as a page shows them."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from melthoen.core.api import FLAG, Field, Game, Record, RuleError, State, hexes_of
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue
from melthoen.core.api.packs import ENGINE
from melthoen.pages.descriptions import heading, label_of, record_card
from melthoen.pictures.board import Board
from melthoen.pictures.hands import is_hand
from melthoen.pictures.looks import look_of
from melthoen.pictures.symbols import symbol

_ITEMS_NAMED = 6


def gauges(board: Board, state: State, owner: str, values: Mapping[str, Any]) -> list[Any]:
    """Those whose look says `show: status`, then the others that no look hides.

    Of the others, a side's is left out while it is nothing, and so is the game's list or area.
    A hand of cards has a place of its own.
    """
    declared = state.game.content.variables.get(owner, {})
    placed = [name for name in values if look_of(declared[name]).show == "status"]
    others = [
        name
        for name, value in values.items()
        if not (look_of(declared[name]).show or name[0] == "_")
        if not (owner == "side" and is_hand(declared[name]))
        if value or (owner == "game" and declared[name].type.name not in ("list", "area"))
    ]
    return [_gauge(board, state, declared[name], values[name]) for name in (*placed, *others)]


def conditions(state: State) -> list[Any]:
    """The flags that the rules work out about the whole game, such as "night", while they hold."""
    found = []
    for name in state.game.study(_conditions):
        with suppress(RuleError):  # it may make sense only where a rule asks for it
            if state.surely(name):
                about = state.game.rules["value"][name].description
                found.append(
                    {
                        "label": "",
                        "words": heading(state.game.content.spoken(name)),
                        "about": about,
                        "on": True,
                    }
                )
    return found


def _conditions(game: Game) -> list[str]:
    in_play = Analysis(Catalogue(game)).values_in_play()
    return [
        name
        for name, value in game.rules["value"].items()
        if name in in_play and value.pack.id != ENGINE and name[0] != "_"
        if game.parameters_of(name) == () and game.result_of(name) == FLAG
    ]


def _gauge(board: Board, state: State, variable: Field, value: Any) -> dict[str, Any]:
    gauge = {
        "label": heading(label_of(state.game.content, variable)),
        "words": state.words.text(value, variable.type),
        "about": variable.description,
        "on": value is True,
    }
    look, type = look_of(variable), variable.type
    if state.viewer and variable.secret and value is None:
        gauge["words"] = "?"
    elif type.name == "list" and None in (value or ()):
        gauge["words"] = str(len(value))
    elif isinstance(value, Record):
        look, card = board.looks.thing(value, variable), record_card(board.looks, value)
        gauge["about"] = card["about"] or "; ".join(card["facts"])
    elif type.name == "direction" and value is not None:
        return gauge | {"angle": board.layout.angles[value]}
    elif len(items := _items(state, variable, value)) > _ITEMS_NAMED:
        counts = sorted(Counter(items).items())
        contents = ", ".join(f"{item} × {n}" if n > 1 else item for item, n in counts)
        gauge |= {"words": str(len(items)), "about": f"{variable.description} {contents}".strip()}
    has_sign = look.shape or look.art or look.letters
    return gauge | {"art": symbol(look, "currentColor") if value and has_sign else ""}


def _items(state: State, variable: Field, value: Any) -> list[str]:
    if value and variable.type.name == "area":
        return list(map(state.words.hex, hexes_of(value)))
    if value and variable.type.name == "list" and variable.type.item:
        return [state.words.text(item, variable.type.item) for item in value]
    return []
