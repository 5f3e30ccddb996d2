"""One order that a side may give, and the lazy list of all of them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, overload

from melthoen.core.language.program import ActionCode
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.slots import ID
from melthoen.core.types import HEX, list_of

Verb = ActionCode | str
"""A declared action, or "end" or "pass"."""


class Moment:
    """Stands for one position of one game. An action listed there needs no second check there."""

    __slots__ = ("ids", "wording")

    def __init__(self, wording: Wording, ids: tuple[str, ...]) -> None:
        self.wording, self.ids = wording, ids


class Action:
    """`str(action)` is its order, and two actions are equal if their orders are."""

    __slots__ = ("_arguments", "_moment", "_verb")

    def __init__(self, verb: Verb, arguments: Arguments, moment: Moment) -> None:
        self._verb, self._arguments, self._moment = verb, arguments, moment

    @property
    def name(self) -> str:
        return self._verb if isinstance(self._verb, str) else self._verb.name

    @property
    def choices(self) -> dict[str, Any]:
        """What it says, as ids and labels, by the name of each choice. A route is its last hex."""
        found = {}
        for choice, value in zip(getattr(self._verb, "choices", ()), self._arguments, strict=True):
            type = list_of(choice.type) if choice.group else choice.type
            if type.name == "bundle" and value is not None:
                type, value = HEX, value[0]
            found[choice.name] = self._moment.wording.plain(self._names(), value, type)
        return found

    def _names(self) -> Any:
        return {ID: self._moment.ids}

    def __str__(self) -> str:
        words, wording, names = [self.name], self._moment.wording, self._names()
        marked: list[str] = []
        for choice, value in zip(getattr(self._verb, "choices", ()), self._arguments, strict=True):
            if value is None:
                continue
            part = [choice.marker] if choice.marker else []
            if choice.type.name != "flag":
                items = value if choice.group else [value]
                part += [wording.word(names, item, choice.type) for item in items]
            if choice.type.name == "bundle" and value[3]:
                marked += ["via", *map(wording.grid.label, value[3])]
            (marked if choice.marker else words).extend(part)
        return " ".join(words + marked)

    def __repr__(self) -> str:
        return f"<Action {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """It travels between processes as its order, which `apply` takes just as well."""
        return str, (str(self),)


class LegalActions(Sequence[Action]):
    """The orders of one position, in a fixed order. None is made until it is asked for."""

    __slots__ = ("_ends", "_moment", "blocks", "verbs")

    def __init__(
        self,
        verbs: Sequence[Verb],
        blocks: Sequence[Sequence[Arguments]],
        sizes: Sequence[int],
        moment: Moment,
    ) -> None:
        self.verbs, self.blocks, self._moment = verbs, blocks, moment
        self._ends = list(accumulate(sizes))

    def __len__(self) -> int:
        return self._ends[-1] if self._ends else 0

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> list[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | list[Action]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        ends = self._ends
        if index < 0:
            index += len(self)
        at = bisect_right(ends, index)
        if at == len(ends) or index < 0:
            raise IndexError("there are not that many legal actions")
        arguments = self.blocks[at][index - ends[at - 1] if at else index]
        return Action(self.verbs[at], arguments, self._moment)

    def __iter__(self) -> Iterator[Action]:
        for verb, block in zip(self.verbs, self.blocks, strict=True):
            for arguments in block:
                yield Action(verb, arguments, self._moment)

    def __contains__(self, order: object) -> bool:
        wanted = str(order).casefold().split()
        return any(str(action).casefold().split() == wanted for action in self)

    def __repr__(self) -> str:
        return f"<{len(self)} legal actions>"
