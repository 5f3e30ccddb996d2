"""Collecting the problems of one load."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from melthoen.core.diagnostics.errors import PackError, Problem
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.grammar.positions import Source, Span

MOST_PROBLEMS = 100


class Log:
    """Problems, each once, and the names about which nothing more need be said."""

    def __init__(self) -> None:
        self._problems: dict[tuple[Span, str], Problem] = {}
        self.errors = 0
        self.broken: set[str] = set()
        self.removed: dict[tuple[str, ...], Span] = {}
        self.gone: dict[tuple[str, ...], Span] = {}
        """Words that lost their meaning with something removed, such as a terrain's symbol."""
        self.converted: set[Source] = set()
        """Maps from other formats, whose lines here are not those of the user's file."""
        self._spent: dict[str, int] = {}

    @property
    def problems(self) -> tuple[Problem, ...]:
        """By file, in the order in which files were first faulted, and then by line."""
        files = {span.source.name: None for span, _ in self._problems}
        rank = {name: at for at, name in enumerate(files)}
        return tuple(
            sorted(
                self._problems.values(),
                key=lambda p: (rank[p.span.source.name], p.span.line, p.span.column),
            )
        )

    def add(self, problem: Problem) -> None:
        key = problem.span, problem.message
        if key in self._problems:
            return
        warnings = len(self._problems) - self.errors
        if problem.severity == "warning" and warnings >= MOST_PROBLEMS:
            if warnings > MOST_PROBLEMS:
                return
            message = f"there are more warnings, but {MOST_PROBLEMS} is the most that are shown"
            problem = Problem(problem.span, message, "mend those first", "warning")
        if (span := problem.span).source in self.converted:
            line = Source(span.source.name, span.line_text)
            problem = replace(problem, span=Span(line, 1, span.column, span.length))
        self._problems[key] = problem
        self.errors += problem.severity == "error"
        if self.errors >= MOST_PROBLEMS:
            self.stop(problem.span, f"stopped after {MOST_PROBLEMS} errors", "mend those first")

    def error(self, span: Span, message: str, hint: str = "") -> None:
        self.add(Problem(span, message, hint))

    def warning(self, span: Span, message: str, hint: str = "") -> None:
        self.add(Problem(span, message, hint, "warning"))

    def first_error_of(self, attempt: Callable[[], object]) -> Problem | None:
        """Try something, and leave none of its problems in the log."""
        kept = self._problems, self.errors, self.broken
        self._problems, self.errors, self.broken = {}, 0, set(self.broken)
        try:
            with suppress(PackError):
                attempt()
            return next((it for it in self._problems.values() if it.severity == "error"), None)
        finally:
            self._problems, self.errors, self.broken = kept

    def faulted(self, span: Span) -> bool:
        """Whether a line has an error already."""
        return any(
            (at.source, at.line) == (span.source, span.line) and problem.severity == "error"
            for (at, _), problem in (self._problems.items() if self.errors else ())
        )

    def stop(self, span: Span, message: str, hint: str = "") -> NoReturn:
        raise PackError([*self.problems, Problem(span, message, hint)])

    def spend(self, what: str, amount: int, limit: int, span: Span) -> None:
        """Count work that a short text can multiply, and stop at its limit."""
        total = self._spent[what] = self._spent.get(what, 0) + amount
        if total > limit:
            self.stop(span, f"the packs come to more than {limit:,} {what}, which is the limit")

    def unknown(
        self, span: Span, noun: str, name: str, known: Iterable[str], *section: str
    ) -> None:
        """Report a name that means nothing, unless an earlier problem is the cause."""
        if removal := self.removed.get((*section, name)) or self.gone.get((*section, name)):
            message = f"the {noun} {quoted(name)} is used here, but was removed at {removal}"
            self.error(span, message, "change this too, or do not remove it")
        elif name not in self.broken:
            self.error(span, f"there is no {noun} {quoted(name)}", nearest(name, known))
