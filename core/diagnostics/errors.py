"""Every error that the library raises on purpose, and the located problems they carry."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

from melthoen.core.diagnostics.phrases import printable
from melthoen.grammar.positions import Source, Span

_QUOTED_WIDTH = 120


@dataclass(frozen=True)
class Problem:
    """One fault in a user's file: where it is, its cause and the likely fix."""

    span: Span
    message: str
    hint: str = ""
    severity: Literal["error", "warning", "note"] = "error"

    def __str__(self) -> str:
        span = self.span
        lines = [f"{span}:{span.column}: {self.severity}: {self.message}"]
        if (text := span.line_text.replace("\t", " ")).strip():
            start = max(0, span.column - _QUOTED_WIDTH + 30) if len(text) > _QUOTED_WIDTH else 0
            shown, at = text[start : start + _QUOTED_WIDTH], span.column - 1 - start
            marks = "^" * max(1, _width(shown[at : at + span.length]))
            at += _width(shown[:at]) - len(shown[:at])
            lines.append(f"  {span.line} | {unicodedata.normalize('NFC', shown)}")
            lines.append(f"  {' ' * len(str(span.line))} | {' ' * at}{marks}")
        if self.hint:
            lines.append(f"  {self.hint}")
        return printable("\n".join(lines))

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.span.source.name,
            "line": self.span.line,
            "column": self.span.column,
            "severity": self.severity,
            "message": self.message,
            "hint": self.hint,
        }


def _width(text: str) -> int:
    """In a terminal's cells: an accent takes none, and a Chinese character two."""
    letters = (c for c in unicodedata.normalize("NFC", text) if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in letters)


class MelthoenError(Exception):
    """A fault in the user's input. Its text says the cause and, where known, the fix."""


class PackError(MelthoenError):
    """Files that cannot be loaded. `problems` holds every fault found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RuleError(PackError):
    """A rule failed in play, by dividing by zero for example. The state is as it was."""


class IllegalAction(MelthoenError):
    """The rules refuse an order. The state is as it was."""


class MalformedOrder(IllegalAction):
    """The text is no order at all: an unknown action, piece or hex, or words out of place."""


def fault(where: Span | str, message: str, hint: str = "") -> PackError:
    """An error at a place, or over a whole file."""
    span = Span(Source(where, "")) if isinstance(where, str) else where
    return PackError([Problem(span, message, hint)])


def refuse(where: Span | str, message: str, hint: str = "") -> NoReturn:
    raise fault(where, message, hint)
