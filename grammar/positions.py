"""Where a piece of text stands in a user's file."""

from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Source:
    """One file: its name as messages show it, and its decoded text with "\\n" line ends."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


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
    further right there than it does here.
    """

    source: Source
    text: str
    line: int = 1
    indent: int = 0

    def span(self, line: int = 1, column: int = 1, length: int = 1) -> Span:
        """The place in the source of a place in this text."""
        return Span(self.source, self.line + line - 1, self.indent + column, length)
