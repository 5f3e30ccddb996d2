"""Which line of the packs each line of generated code stands for."""

from collections.abc import Iterator
from types import FrameType
from typing import NamedTuple

from melthoen.core.language.declarations import Declaration
from melthoen.grammar.positions import Span

FILE = "<rules>"
"""The file name of all compiled code."""
TABLE = "lines of the packs"
"""The key under which a program's namespace holds its `LineTable`. No code can name it."""


class Line(NamedTuple):
    """A line of the packs, and the declaration that it is in."""

    span: Span
    owner: Declaration | None


class LineTable:
    def __init__(self) -> None:
        self._chains: list[tuple[Line, ...]] = [()]

    def number(self, span: Span, owner: Declaration | None) -> int:
        """A new line number for generated code."""
        self._chains.append((Line(span, owner),))
        return len(self._chains) - 1

    def called_from(self, number: int, caller: int) -> int:
        """The number for a line that is inlined in another."""
        self._chains.append(self._chains[number] + self._chains[caller])
        return len(self._chains) - 1

    def __getitem__(self, number: int) -> tuple[Line, ...]:
        """A line, and then those that it was inlined in."""
        return self._chains[number]


def running_lines(frame: FrameType | None) -> Iterator[Line]:
    """Of any program, the innermost first."""
    while frame:
        if frame.f_code.co_filename == FILE:
            yield from frame.f_globals[TABLE][frame.f_lineno or 0]
        frame = frame.f_back
