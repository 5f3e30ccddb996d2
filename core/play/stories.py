"""What is said in several ways of one order, told as one story.

A number that differs between them is given as all that it can be, and a roll that can be any of
its die's results is not named.
"""

from collections.abc import Iterable
from typing import Any

from melthoen.core.language.symbols import Message
from melthoen.core.play.events import event_of
from melthoen.core.play.wording import Wording, number_text
from melthoen.core.runtime.chance import OpenRoll
from melthoen.core.runtime.slots import World
from melthoen.core.translation.language import listed, tr
from melthoen.core.types import NUMBER, Number

Said = list[tuple[Any, Any]]
"""Entries of a log."""
Range = tuple[Number, Number]
_MOST_RANGES = 4


def said_in(log: Iterable[tuple[Any, Any]]) -> Said:
    return [entry for entry in log if isinstance(entry[0], Message) or entry[0] == "order_limit"]


class Story:
    """It is that of the first way, widened by each other for as long as they agree."""

    def __init__(self, wording: Wording, world: World, said: Said) -> None:
        self._wording, self._said = wording, said
        self._gaps = [_gaps(wording, world, *entry) for entry in said]
        self._ranges: dict[tuple[int, int], set[Range]] = {}
        """By line and gap, what the other ways have there."""
        self._shared, self._is_whole = len(said), True

    def widen(self, said: Said) -> None:
        self._is_whole &= len(said) == len(self._said)
        self._shared = min(self._shared, len(said))
        for line in range(self._shared):
            (what, mine), (other, theirs) = self._said[line], said[line]
            gaps = [at for at, value in enumerate(mine) if what is other and value != theirs[at]]
            if what is not other or not all(_are_numbers(what, at, mine, theirs) for at in gaps):
                self._shared, self._is_whole = line, False
                return
            for at in gaps:
                self._ranges.setdefault((line, at), set()).add(_range(theirs[at]))

    def told(self) -> list[str]:
        """The whole of it. If the ways part, it is the first alone."""
        return self.shared() if self._is_whole else self._sentences(self._gaps)

    def shared(self) -> list[str]:
        """What is said in all the ways."""
        lines = [list(gaps) for gaps in self._gaps[: self._shared]]
        for (line, gap), ranges in self._ranges.items():
            if line < self._shared:
                lines[line][gap] = _numbers(self._said[line][1][gap], ranges)
        return self._sentences(lines)

    def _sentences(self, lines: list[list[str]]) -> list[str]:
        return [
            self._wording.sentence(what, gaps) if isinstance(what, Message) else gaps[0]
            for (what, _), gaps in zip(self._said, lines, strict=False)
        ]


def _are_numbers(what: Any, at: int, *ways: tuple[Any, ...]) -> bool:
    is_number = isinstance(what, Message) and what.types[at].present() == NUMBER
    return is_number and all(given[at] is not None for given in ways)


def _range(number: Any) -> Range:
    if type(number) is OpenRoll:
        return number.bounds[0] + number.offset, number.bounds[1] + number.offset
    return number, number


def _numbers(first: Any, others: Iterable[Range] = ()) -> str:
    runs: list[Range] = []
    for low, high in sorted([_range(first), *others]):
        if runs and (low <= runs[-1][1] or low == runs[-1][1] + 1):
            low, high = runs[-1][0], max(runs.pop()[1], high)
        runs.append((low, high))
    if type(first) is OpenRoll:
        low, high = first.die.low + first.offset, first.die.high + first.offset
        if low < high and runs == [(low, high)]:
            return tr("anything")
    if len(runs) > _MOST_RANGES:
        return tr(
            "from {low} to {high}", low=number_text(runs[0][0]), high=number_text(runs[-1][1])
        )
    return listed([_run(*map(number_text, run)) for run in runs], either=True)


def _run(low: str, high: str) -> str:
    return low if low == high else tr("{low} to {high}", low=low, high=high)


def _gaps(wording: Wording, world: World, what: Any, given: Any) -> list[str]:
    """The words for each gap of a message. Anything else is one gap."""
    if not isinstance(what, Message):
        event = event_of(wording, world, what, given)
        return [event.text if event else ""]

    def text(gap: int) -> str:
        if type(given[gap]) is OpenRoll:
            return _numbers(given[gap])
        return wording.text(world, given[gap], what.types[gap])

    return list(map(text, range(len(given))))
