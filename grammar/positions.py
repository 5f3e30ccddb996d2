"""Where a piece of text stands in a user's file."""

import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

_LONGEST_MEASURED = 2000


@dataclass(frozen=True)
class Source:
    """One file: its name as messages show it, and its decoded text with "\\n" line ends."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def is_composed(self) -> bool:
        """Whether each accent is one character with its letter, as most editors save it."""
        return unicodedata.is_normalized("NFC", self.text)


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of one line. Lines and columns count characters from 1."""

    source: Source
    line: int = 1
    column: int = 1
    length: int = 1

    @property
    def line_text(self) -> str:
        lines = self.source.lines
        return lines[self.line - 1] if 0 < self.line <= len(lines) else ""

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Rules code, which may be a whole file or sit inside a YAML value.

    The text starts on `line` of the source, and each of its lines stands `indent` characters
    further right there than it does here. Its letters are composed, even if the source's are not.
    """

    source: Source
    text: str
    line: int = 1
    indent: int = 0

    def span(self, line: int = 1, column: int = 1, length: int = 1) -> Span:
        """The place in the source of a place in this text."""
        span = Span(self.source, self.line + line - 1, self.indent + column, length)
        if self.source.is_composed or len(span.line_text) > _LONGEST_MEASURED:
            return span
        written = span.line_text[self.indent :]
        start, end = (_as_written(written, at) for at in (column - 1, column - 1 + length))
        return Span(self.source, span.line, self.indent + start + 1, end - start)


def _as_written(text: str, letters: int) -> int:
    """How many characters of a text make so many composed letters."""

    def composed(end: int) -> int:
        return len(unicodedata.normalize("NFC", text[:end])) + max(0, end - len(text))

    return bisect_right(range(3 * letters + 4), letters, key=composed) - 1
