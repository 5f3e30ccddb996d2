"""Hands of cards. A hand is a side's list of records, unless its look shows it elsewhere."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from melthoen.core.api import Field, Record, State
from melthoen.pictures.looks import look_of


class Hand(NamedTuple):
    variable: Field
    cards: Counter[Record]
    face_down: int
    """How many more it holds, which whoever is shown the game may not know."""


def is_hand(variable: Field) -> bool:
    item = variable.type.item if variable.type.name == "list" else None
    return item is not None and item.name == "record" and not look_of(variable).show


def hands_in(state: State, values: Mapping[str, Any]) -> Iterator[Hand]:
    """Those among a side's variables that hold anything."""
    for name, variable in state.game.content.variables.get("side", {}).items():
        if is_hand(variable) and (held := values[name]):
            known = sorted(filter(None, held), key=lambda card: card.index)
            yield Hand(variable, Counter(known), len(held) - len(known))
