"""Collecting the problems of one load."""

from collections.abc import Iterable
from itertools import islice
from typing import NoReturn

from melthoen.core.errors import PackError, Problem, suggest
from melthoen.core.packs import limits
from melthoen.grammar.positions import Source, Span


def refuse(where: Span | str, message: str, hint: str = "") -> NoReturn:
    """Give up, over a place or a whole file."""
    span = Span(Source(where, "")) if isinstance(where, str) else where
    raise PackError([Problem(span, message, hint)])


def nearest(word: str, known: Iterable[str]) -> str:
    """`suggest`, at a bounded cost."""
    return suggest(word, islice(known, 1000))


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def a(noun: str) -> str:
    vowel = noun[:1] in tuple("aeiou") and not noun.startswith(("uni", "use"))
    return f"an {noun}" if vowel else f"a {noun}"


def listing(words: Iterable[str], joint: str = "and") -> str:
    *others, last = words
    if len(others) > 8:
        return f"{', '.join(others[:8])} {joint} {len(others) - 7} more"
    return f"{', '.join(others)} {joint} {last}" if others else last


class Log:
    """Problems, each once, and the names about which nothing more need be said."""

    def __init__(self) -> None:
        self._problems: dict[tuple[Span, str], Problem] = {}
        self.errors = 0
        self.broken: set[str] = set()
        self.removed: dict[tuple[str, ...], Span] = {}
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
        self._problems[key] = problem
        self.errors += problem.severity == "error"
        if self.errors >= limits.PROBLEMS:
            self.stop(problem.span, f"stopped after {limits.PROBLEMS} errors", "mend those first")

    def error(self, span: Span, message: str, hint: str = "") -> None:
        self.add(Problem(span, message, hint))

    def warning(self, span: Span, message: str, hint: str = "") -> None:
        self.add(Problem(span, message, hint, "warning"))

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
        if removal := self.removed.get((*section, name)):
            message = f"the {noun} {quoted(name)} is used here, but was removed at {removal}"
            self.error(span, message, "change this too, or do not remove it")
        elif name not in self.broken:
            self.error(span, f"there is no {noun} {quoted(name)}", nearest(name, known))
