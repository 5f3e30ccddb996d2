"""One order that a side may give, and the lazy list of all of them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, overload

from melthoen.core.language.program import ActionCode
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.routes import Moves
from melthoen.core.runtime.slots import ID
from melthoen.core.types import HEX, list_of

Verb = ActionCode | str
"""A declared action, or "end" or "pass"."""


Moment = tuple[Wording, tuple[str, ...]]
"""A game's wording and its pieces' ids. Each position has its own, and an action that holds that
very one was listed there, so it needs no second check there."""


class Action:
    """`str(action)` is its order, and two actions are equal if their orders are."""

    __slots__ = ("_arguments", "_brief", "_moment", "_verb")

    def __init__(self, verb: Verb, arguments: Arguments, moment: Moment) -> None:
        self._verb, self._arguments, self._moment = verb, arguments, moment
        self._brief = arguments
        """All that its order says. A route may be only its hex, so that a history stays small."""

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
            found[choice.name] = self._moment[0].plain(self._names(), value, type)
        return found

    def _names(self) -> Any:
        return {ID: self._moment[1]}

    def __str__(self) -> str:
        words, wording, names = [self.name], self._moment[0], self._names()
        marked: list[str] = []
        for choice, value in zip(getattr(self._verb, "choices", ()), self._arguments, strict=True):
            if value is None:
                continue
            if choice.type.name == "bundle" and type(value) is int:
                value = value, 0, (), ()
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

    __slots__ = ("_moment", "_starts", "blocks", "verbs")

    def __init__(
        self,
        verbs: Sequence[Verb],
        blocks: Sequence[Sequence[Arguments]],
        sizes: Sequence[int],
        moment: Moment,
    ) -> None:
        self.verbs, self.blocks, self._moment = verbs, blocks, moment
        self._starts = [0, *accumulate(sizes)]

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> list[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | list[Action]:
        starts = self._starts
        if type(index) is not int or not 0 <= index < starts[-1]:
            if isinstance(index, slice):
                return [self[at] for at in range(len(self))[index]]
            if not -len(self) <= index < len(self):
                raise IndexError("there are not that many legal actions")
            index = range(len(self))[index]
        at = bisect_right(starts, index) - 1
        block, index = self.blocks[at], index - starts[at]
        if type(block) is not Moves:
            return Action(self.verbs[at], block[index], self._moment)
        action = Action.__new__(Action)
        action._verb, action._moment = self.verbs[at], self._moment
        action._arguments, action._brief = block.pick(index)
        return action

    def __iter__(self) -> Iterator[Action]:
        for verb, block in zip(self.verbs, self.blocks, strict=True):
            for arguments in block:
                yield Action(verb, arguments, self._moment)

    def __contains__(self, order: object) -> bool:
        wanted = str(order).casefold().split()
        return any(str(action).casefold().split() == wanted for action in self)

    def __repr__(self) -> str:
        return f"<{len(self)} legal actions>"
