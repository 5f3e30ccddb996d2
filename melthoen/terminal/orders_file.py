"""A file of orders, one to a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from melthoen.core.api import MalformedOrder, MelthoenError, PackError, Problem, Source, Span
from melthoen.core.api.files import limits
from melthoen.output_files import Path
from melthoen.saves.document import read_text


@dataclass(frozen=True)
class OrderLine:
    order: str
    span: Span

    def refusal(self, error: MelthoenError) -> PackError:
        """The error at this line, and at the word that it names if it names one."""
        span = self.span
        if isinstance(error, PackError):
            return PackError([*error.problems, Problem(span, "that happened during this order")])
        message, hint = str(error), ""
        if isinstance(error, MalformedOrder):
            message, _, hint = message.partition("; ")
            named = re.search(r'"(.+?)"', message)
            if named and (
                word := re.search(rf"(?<![^\s,]){re.escape(named[1])}(?![^\s,])", self.order)
            ):
                span = Span(span.source, span.line, span.column + word.start(), len(word[0]))
        return PackError([Problem(span, message, hint)])


def read_orders(path: Path) -> Source:
    return read_text(path, limits.FILE_BYTES)


def lines_of(source: Source) -> Iterator[OrderLine]:
    for number, line in enumerate(source.lines, 1):
        if order := line.partition("#")[0].strip():
            yield OrderLine(order, Span(source, number, line.index(order) + 1, len(order)))
