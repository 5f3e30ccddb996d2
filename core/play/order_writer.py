"""Writing an order so that it is read back as itself."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from melthoen.core.language.action_heads import Choice
from melthoen.core.language.program import ActionType
from melthoen.core.play.order_reader import reads_as
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.slots import ID
from melthoen.core.types import FLAG


class _Said(NamedTuple):
    """The words for one choice, and for the hexes that its route is steered through."""

    choice: Choice
    words: list[str]
    via: list[str]


def order_text(
    wording: Wording, piece_ids: Sequence[str], action: ActionType, arguments: Arguments
) -> str:
    """In the usual form or, if that would be misread, with each choice as NAME=VALUE."""
    names: Any = {ID: piece_ids}
    values = list(arguments)
    said = []
    for at, (choice, value) in enumerate(zip(action.choices, arguments, strict=True)):
        if value is None:
            continue
        if choice.is_route:
            values[at] = stops = (value,) if isinstance(value, int) else (*value[3], value[0])
            *via, end = map(wording.grid.label, stops)
            said.append(_Said(choice, [end], via))
        else:
            items = () if choice.type == FLAG else value if choice.group else (value,)
            said.append(_Said(choice, [wording.word(names, i, choice.type) for i in items], []))
    words, keywords = [action.name, *_usual(said)], action.keywords
    is_doubtful = action.may_be_misread or any(
        word.casefold() in keywords for part in said for word in part.words + part.via
    )
    if is_doubtful and not reads_as(wording, piece_ids, action, words, values):
        words[1:] = _named(said)
    return " ".join(words)


def _usual(said: list[_Said]) -> list[str]:
    first: list[str] = []
    last: list[str] = []
    for choice, words, via in said:
        if choice.marker:
            last += [choice.marker, *words]
        else:
            first += words
        if via:
            last += ["via", *via]
    return first + last


def _named(said: list[_Said]) -> list[str]:
    found = []
    for choice, words, via in said:
        found += [f"{choice.name}={word}" for word in words or ["yes"]]
        found += [f"{choice.name}.via={word}" for word in via]
    return found
