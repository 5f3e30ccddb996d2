"""Reading a typed order. Its grammar is the action's own choices."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NoReturn

from melthoen.core.board.grid import tidy_label
from melthoen.core.diagnostics.errors import IllegalAction, MalformedOrder
from melthoen.core.diagnostics.phrases import a, printable, quoted
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language.action_heads import Choice
from melthoen.core.language.program import ActionCode
from melthoen.core.language.typenames import ROUTE
from melthoen.core.play.wording import Wording
from melthoen.core.runtime import limits
from melthoen.core.runtime.operations import fit
from melthoen.core.runtime.routes import Routes
from melthoen.core.runtime.slots import ID, World
from melthoen.core.types import HEX, Type

_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]{1,9}|/[1-9][0-9]{0,17})?")
Steer = Callable[[Routes, Sequence[int]], Any]


def words_of(order: str) -> list[str]:
    """The words of one line, without its comment."""
    if len(order) > limits.ORDER_LENGTH:
        raise MalformedOrder(f"an order has at most {limits.ORDER_LENGTH:,} characters")
    words = order.partition("#")[0].replace(",", " ").split()
    if not words:
        raise MalformedOrder("the order is empty")
    if "\n" in order.strip():
        raise MalformedOrder("give one order at a time")
    return words


def malformed(message: str, hint: str = "") -> NoReturn:
    raise MalformedOrder(printable(f"{message}; {hint}" if hint else message))


class OrderReader:
    """Hands an action's head each choice as it asks for it."""

    def __init__(
        self, wording: Wording, world: World, action: ActionCode, words: list[str], steer: Steer
    ) -> None:
        self.wording, self.world, self.action, self.steer = wording, world, action, steer
        markers = {choice.marker for choice in action.choices if choice.marker}
        flags = {choice.marker for choice in action.choices if choice.type.name == "flag"}
        markers |= {"via" for choice in action.choices if choice.type == ROUTE}
        self.parts: dict[str, list[str]] = {"": []}
        part = self.parts[""]
        for word in words[1:]:
            if (marker := word.casefold()) not in markers:
                part.append(word)
                continue
            if marker in self.parts:
                self._fail(f"{quoted(word)} is given twice")
            self.parts[marker] = []
            part = part if marker in flags else self.parts[marker]
        self._stops: list[int] | None = None

    def _fail(self, message: str, hint: str = "") -> NoReturn:
        malformed(
            message, hint if hint.startswith(("did", "the")) else f"write {self.action.usage}"
        )

    def take(self, at: int) -> Any:
        choice = self.action.choices[at]
        if choice.type.name == "flag":
            return True if self.parts.pop(choice.marker, None) is not None else None
        words = self.parts.get(choice.marker, [])
        if not words:
            if choice.optional and not (choice.marker and choice.marker in self.parts):
                return None
            self._fail(
                f"the order does not give its {'hex' if choice.type == ROUTE else choice.name}"
            )
        if choice.group:
            return self._group(choice, words)
        if choice.type == ROUTE:
            end, via = self._item(HEX, words), self.parts.pop("via", None)
            if via == []:
                self._fail('"via" needs a hex after it')
            self._stops = [*self._all(HEX, via or []), end]
            return (end,)
        later = any(not other.marker for other in self.action.choices[at + 1 :])
        if choice.optional and not choice.marker and later and not self._starts(choice.type, words):
            return None
        return self._item(choice.type, words)

    def _group(self, choice: Choice, words: list[str]) -> list[Any]:
        if choice.marker:
            found = self._all(choice.type, words)
        else:
            found = [self._item(choice.type, words)]
            while words and self._starts(choice.type, words):
                found.append(self._item(choice.type, words))
        if len(set(found)) < len(found):
            self._fail(f"the order names one of its {choice.name} twice")
        return found

    def _all(self, type: Type, words: list[str]) -> list[Any]:
        found = []
        while words:
            found.append(self._item(type, words))
        return found

    def _starts(self, type: Type, words: list[str]) -> bool:
        try:
            self._item(type, words.copy())
        except MalformedOrder:
            return False
        return True

    def _item(self, type: Type, words: list[str]) -> Any:
        """Take one thing off the front of some words."""
        grid, word = self.wording.grid, words[0]
        if type.name == "hex":
            for count in (1, 2, 3):
                if (hex := grid.find("".join(words[:count]))) is not None:
                    del words[:count]
                    return hex
            self._fail(f"there is no hex {quoted(word)}", grid.extent())
        del words[0]
        if type.name == "number":
            if not _NUMBER.fullmatch(word):
                self._fail(f"{quoted(word)} is not a number")
            return fit(Fraction(word))
        known = dict(self._named(type))
        if word in known:
            return known[word]
        wanted = tidy_label(word)
        for id, value in known.items():
            if tidy_label(id) == wanted:
                return value
        noun = "piece" if type.name == "unit" else self.wording.types.noun(type)
        hint = nearest(word, known).replace("choose from", "the choice is from")
        return self._fail(f"there is no {noun} {quoted(word)}", hint)

    def _named(self, type: Type) -> Iterable[tuple[str, Any]]:
        if type.name == "record":
            return self.wording.content.records.get(type.of, {}).items()
        ids = {
            "unit": self.world[ID],
            "direction": self.wording.grid.directions,
            "side": [side.id for side in self.wording.sides],
        }[type.name]
        return ((id, at) for at, id in enumerate(ids))

    def among(self, item: Any, candidates: Sequence[Any]) -> Any:
        """The candidate that the order means, or None."""
        stops, self._stops = self._stops, None
        if stops is None:
            return item if item in candidates else None
        if isinstance(candidates, Routes):
            return self.steer(candidates, stops)
        if len(stops) > 1:
            raise IllegalAction('this move cannot be steered with "via"')
        return next((route for route in candidates if route[0] == stops[-1]), None)

    def refuse_empty(self, at: int) -> NoReturn:
        choice = self.action.choices[at]
        noun = "piece" if choice.type.name == "unit" else self.wording.types.noun(choice.type)
        raise IllegalAction(f"there is not {a(noun)} that can be among the {choice.name}")

    def finish(self) -> None:
        for marker, words in self.parts.items():
            if words or any(
                c.marker == marker and c.type.name == "flag" for c in self.action.choices
            ):
                markers = [choice.marker for choice in self.action.choices if choice.marker]
                word = words[0] if words else marker
                self._fail(f"{quoted(word)} is not expected here", nearest(word, markers))
