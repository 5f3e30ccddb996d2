"""Reading a typed order. Its grammar is the action's own choices."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, compress, islice, product
from typing import Any, NamedTuple, NoReturn

from melthoen.core.board.grid import tidy_label
from melthoen.core.diagnostics.errors import IllegalAction, MalformedOrder
from melthoen.core.diagnostics.phrases import printable, quoted
from melthoen.core.diagnostics.suggestions import candidates, near_miss
from melthoen.core.language.action_heads import Choice
from melthoen.core.language.program import ActionType
from melthoen.core.packs.content import several_hexes
from melthoen.core.play.wording import Wording
from melthoen.core.runtime import limits
from melthoen.core.runtime.operations import fit
from melthoen.core.runtime.routes import Routes
from melthoen.core.runtime.slots import ID
from melthoen.core.translation.language import suggested, tr, trn
from melthoen.core.types import FLAG, HEX, NEVER, UNIT, Type

_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]{1,9}|/[1-9][0-9]{0,17})?")
_ENDLESS = {"never": NEVER, "-never": -NEVER}
_NAME_WORDS = 5
Steer = Callable[[Routes, Sequence[int]], Any]


class _Found(NamedTuple):
    value: Any
    words: int = 1
    """How many it took to say."""


def words_of(order: str, actions: Mapping[str, ActionType]) -> list[str]:
    """The words of one line, without its comment."""
    words = order[: limits.GROUP_ORDER_LENGTH].partition("#")[0].replace(",", " ").split()
    if len(order) > limits.ORDER_LENGTH:
        action = actions.get(words[0].casefold()) if words else None
        has_group = action and any(choice.group for choice in action.choices)
        most = limits.GROUP_ORDER_LENGTH if has_group else limits.ORDER_LENGTH
        if len(order) > most:
            raise MalformedOrder(tr("an order has at most {most} characters", most=f"{most:,}"))
    if not words:
        raise MalformedOrder(tr("the order is empty"))
    if "\n" in order.strip():
        raise MalformedOrder(tr("give one order at a time"))
    return words


def malformed(message: str, hint: str = "") -> NoReturn:
    raise MalformedOrder(printable(f"{message}; {hint}" if hint else message))


def reads_as(
    wording: Wording, ids: Sequence[str], action: ActionType, words: list[str], values: list[Any]
) -> bool:
    """Whether some words say just these values. A route is given as its stops."""
    try:
        reader = OrderReader(wording, ids, action, words)
        for at, (choice, value) in enumerate(zip(action.choices, values, strict=True)):
            is_asked = value is not None or choice.optional
            read = reader.take(at) if is_asked else None
            if (reader.stops if choice.is_route and read else read) != value:
                return False
        reader.finish()
    except MalformedOrder:
        return False
    return True


def _some_of(items: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The smaller selections first, and only as many as an honest order could need."""
    every = (some for size in range(len(items) + 1) for some in combinations(items, size))
    return islice(every, 32)


class OrderReader:
    """Hands an action's head each choice as it asks for it.

    A word that is both a keyword and an id is the keyword, unless the order then makes no sense.
    """

    def __init__(
        self,
        wording: Wording,
        ids: Sequence[str],
        action: ActionType,
        words: list[str],
        steer: Steer | None = None,
    ) -> None:
        self.wording, self.ids, self.action, self.steer = wording, ids, action, steer
        self.words = words[1:]
        self._known: dict[Type, dict[str, Any]] = {}
        types = {HEX if choice.is_route else choice.type for choice in action.choices} - {FLAG}
        doubtful = [
            at
            for at, word in enumerate(self.words)
            if word.casefold() in action.keywords and any(self._find(t, [word]) for t in types)
        ]
        readings = _some_of(doubtful) if doubtful else ()
        self._sort(next((ids for ids in readings if self._makes_sense(ids)), ()))

    def _sort(self, as_ids: tuple[int, ...]) -> None:
        """Put each word under its keyword, or its choice's name. Those at some places are ids."""
        self.parts: dict[str, list[str]] = {"": []}
        self.named: dict[str, list[str]] = {}
        self.stops: tuple[int, ...] | None = None
        """Of the route that was taken last: the hexes after `via`, and its end."""
        flags = {choice.marker for choice in self.action.choices if choice.type == FLAG}
        part = self.parts[""]
        for at, word in enumerate(self.words):
            name, _, value = word.partition("=")
            if value and self.wording.grid.find(word) is None:
                self.named.setdefault(self._choice_called(name), []).append(value)
            elif (marker := word.casefold()) not in self.action.keywords or at in as_ids:
                part.append(word)
            elif marker in self.parts:
                self._fail(tr("{word} is given twice", word=quoted(word)))
            else:
                self.parts[marker] = []
                part = part if marker in flags else self.parts[marker]

    def _choice_called(self, name: str) -> str:
        names = [choice.name for choice in self.action.choices]
        names += [f"{choice.name}.via" for choice in self.action.choices if choice.is_route]
        alike = [other for other in names if other.casefold() == name.casefold()]
        if not alike:
            self._fail(
                tr("there is no choice called {word}", word=quoted(name)),
                suggested(name, names, or_list=False),
            )
        return name if name in alike else alike[0]

    def _makes_sense(self, as_ids: tuple[int, ...]) -> bool:
        """Whether every word finds a choice, for some answer to each `when`."""
        choices = self.action.choices
        for asked in product(*([True, False] if c.conditional else [True] for c in choices)):
            with suppress(MalformedOrder):
                self._sort(as_ids)
                for at in compress(range(len(choices)), asked):
                    self.take(at)
                self.finish()
                return True
        return False

    def _fail(self, message: str, hint: str = "") -> NoReturn:
        malformed(message, hint or tr("write {form}", form=self.action.usage))

    def take(self, at: int) -> Any:
        choice = self.action.choices[at]
        is_named = choice.name in self.named
        if choice.type == FLAG:
            return self._flag(choice) or None
        words = self.named[choice.name] if is_named else self.parts.get(choice.marker, [])
        if not words:
            if choice.optional and not (choice.marker and choice.marker in self.parts):
                return None
            name = tr("hex") if choice.is_route else self._term(choice.name)
            self._fail(tr("the order does not give its {choice}", choice=name))
        is_placed = is_named or bool(choice.marker)
        if choice.group:
            return self._group(choice, words, to_the_end=is_placed)
        type = HEX if choice.is_route else choice.type
        later = any(not other.marker for other in self.action.choices[at + 1 :])
        if choice.optional and not is_placed and later and not self._starts(type, words):
            return None
        item = self._item(type, words)
        if not choice.is_route:
            return item
        via = self.named.pop(f"{choice.name}.via", None) or self.parts.pop("via", None)
        if via == []:
            self._fail(tr('"via" needs a hex after it'))
        self.stops = (*self._all(HEX, via or []), item)
        return (item,)

    def _flag(self, choice: Choice) -> bool:
        if words := self.named.get(choice.name):
            if (word := words.pop(0)).casefold() not in ("yes", "no"):
                self._fail(
                    tr(
                        "{choice} is yes or no, and not {word}",
                        choice=choice.name,
                        word=quoted(word),
                    )
                )
            return word.casefold() == "yes"
        return self.parts.pop(choice.marker, None) is not None

    def _group(self, choice: Choice, words: list[str], *, to_the_end: bool) -> tuple[Any, ...]:
        found = [self._item(choice.type, words)]
        while words and (to_the_end or self._starts(choice.type, words)):
            found.append(self._item(choice.type, words))
        if choice.type == UNIT and len(set(found)) < len(found):
            self._fail(
                tr("the order names one of its {choice} twice", choice=self._term(choice.name))
            )
        return tuple(found)

    def _all(self, type: Type, words: list[str]) -> list[Any]:
        found = []
        while words:
            found.append(self._item(type, words))
        return found

    def _starts(self, type: Type, words: list[str]) -> bool:
        """Where a hex may be left out, a place's name is left for a choice that can take it."""
        if self._find(type, words):
            return True
        if type != HEX or not self._place(words):
            return False
        others = (c.type for c in self.action.choices if not (c.marker or c.is_route))
        return not any(self._find(other, words) for other in others if other != FLAG)

    def _item(self, type: Type, words: list[str]) -> Any:
        """Take one thing off the front of some words."""
        if found := self._find(type, words):
            del words[: found.words]
            return found.value
        word = words[0]
        if type.name == "hex":
            return self._take_place(words)
        if type.name == "number":
            self._fail(tr("{word} is not a number", word=quoted(word)))
        known = list(islice(self._ids_of(type), 1000))
        hint = suggested(word, known, or_list=False)
        if not hint and (few := candidates(word, known)[1]):
            hint = tr("the choice is from: {words}", words=few)
        noun = self.wording.types.told_noun(type)
        return self._fail(tr("there is no {thing} {word}", thing=noun, word=quoted(word)), hint)

    def _term(self, id: str) -> str:
        return self.wording.content.phrasebook.term(id)

    def _place(self, words: list[str]) -> _Found | None:
        """The hexes of the record on the map whose id or name some words start with."""
        for count in range(min(len(words), _NAME_WORDS), 0, -1):
            if hexes := self.wording.content.map.hexes_called(" ".join(words[:count])):
                return _Found(hexes, count)
        return None

    def _take_place(self, words: list[str]) -> Any:
        map = self.wording.content.map
        if found := self._place(words):
            if len(found.value) > 1:
                malformed(several_hexes(map.grid, " ".join(words[: found.words]), found.value))
            del words[: found.words]
            return found.value[0]
        is_label = any(char.isdigit() for char in words[0])
        near = "" if is_label else near_miss(words[0], (record.id for record in map.places))
        hint = tr('did you mean "{word}"?', word=near) if near else map.grid.extent()
        return self._fail(tr("there is no hex {word}", word=quoted(words[0])), hint)

    def _find(self, type: Type, words: list[str]) -> _Found | None:
        """What some words start with, if it is of a type."""
        word = words[0]
        if type.name == "hex":
            for count in (1, 2, 3):
                if (hex := self.wording.grid.find("".join(words[:count]))) is not None:
                    return _Found(hex, count)
            return None
        if type.name == "number":
            if word.casefold() in _ENDLESS:
                return _Found(_ENDLESS[word.casefold()])
            return _Found(fit(Fraction(word))) if _NUMBER.fullmatch(word) else None
        known = self._ids_of(type)
        if word in known:
            return _Found(known[word])
        wanted = tidy_label(word)
        return next((_Found(known[id]) for id in known if id.casefold() == wanted), None)

    def _ids_of(self, type: Type) -> Mapping[str, Any]:
        if type.name == "record":
            return self.wording.content.records.get(type.of, {})
        if type.name == "unit":
            return self.wording.piece_numbers(self.ids)
        if type not in self._known:
            ids = {
                "direction": self.wording.grid.directions,
                "side": [side.id for side in self.wording.sides],
            }[type.name]
            self._known[type] = {id: at for at, id in enumerate(ids)}
        return self._known[type]

    def among(self, item: Any, candidates: Sequence[Any]) -> Any:
        """The candidate that the order means, or None."""
        stops, self.stops = self.stops, None
        if stops is None:
            return item if item in candidates else None
        if isinstance(candidates, Routes) and self.steer:
            return self.steer(candidates, stops)
        ending = [route for route in candidates if route[0] == stops[-1]]
        same = [route for route in ending if tuple(route[3]) == stops[:-1]]
        if len(stops) > 1 and not same:
            raise IllegalAction(tr('this move cannot be steered with "via"'))
        return next(iter(same or ending), None)

    def count_copies(self, at: int, given: Sequence[Any], items: Sequence[Any]) -> None:
        """Refuse a group that has more of an item than its list holds."""
        held = Counter(items)
        for item, count in Counter(given).items():
            if 0 < held[item] < count:
                names: Any = {ID: self.ids}
                word = self.wording.word(names, item, self.action.choices[at].type)
                raise IllegalAction(
                    trn(
                        "the order names {word} {often}, and there is only {n}",
                        "the order names {word} {often}, and there are only {n}",
                        held[item],
                        word=word,
                        often=tr("twice") if count == 2 else tr("{count} times", count=count),
                    )
                )

    def finish(self) -> None:
        choices = self.action.choices
        left = [f"{name}={words[0]}" for name, words in self.named.items() if words]
        for marker, words in self.parts.items():
            if words or any(c.marker == marker and c.type == FLAG for c in choices):
                left.append(words[0] if words else marker)
        if left:
            markers = [choice.marker for choice in choices if choice.marker]
            hint = suggested(left[0], markers, or_list=False)
            self._fail(tr("{word} is not expected here", word=quoted(left[0])), hint)
