"""A side's hands of cards, as `hands.js` draws them."""

from collections.abc import Mapping
from typing import Any

from melthoen.core.api import Field, Record, State
from melthoen.pages.descriptions import heading, label_of, record_card
from melthoen.pictures import colours
from melthoen.pictures.board import Board
from melthoen.pictures.hands import hands_in
from melthoen.pictures.looks import initials
from melthoen.pictures.symbols import symbol

_PAPER = "#fffdf5"


def hands(board: Board, state: State, values: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "label": heading(label_of(state.game.content, hand.variable)),
            "cards": [_card(board, c, hand.variable) | {"count": n} for c, n in hand.cards.items()],
            "face_down": hand.face_down,
        }
        for hand in hands_in(state, values)
    ]


def _card(board: Board, card: Record, variable: Field) -> dict[str, Any]:
    look, told = board.looks.thing(card, variable), record_card(board.looks, card)
    colour = look.colour or _PAPER
    ink = look.ink or colours.ink_for(colour)
    return {
        "id": card.id,
        "name": told["title"],
        "about": told["about"] or "; ".join(told["facts"]),
        "colour": colour,
        "ink": ink,
        "art": symbol(look, ink),
        "letters": look.letters[:3] or initials(card.name),
    }
