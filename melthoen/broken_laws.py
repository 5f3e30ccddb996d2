"""Counting broken laws, so that each is told once for each line that breaks it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from melthoen.core.api import Breach, Problem

Key = tuple[str, str, int]
"""A law, a file and a line."""


class BrokenLaws:
    def __init__(self) -> None:
        self._first: dict[Key, Breach] = {}
        self._times: Counter[Key] = Counter()

    def add(self, breaches: Iterable[Breach]) -> None:
        for breach in breaches:
            key = breach.law.name, breach.place.source.name, breach.place.line
            self._first.setdefault(key, breach)
            self._times[key] += 1

    def firsts(self) -> list[Problem]:
        """The warnings without their counts, so that one reads the same however play goes on."""
        return [breach.problem for breach in self._first.values()]

    def warnings(self) -> list[Problem]:
        return [_warning(breach, self._times[key]) for key, breach in self._first.items()]

    def as_json(self) -> list[dict[str, Any]]:
        """Each as a problem is written, with the law and the first order that broke it."""
        return [
            breach.problem.as_json()
            | {"law": breach.law.name, "text": breach.text, "rule": breach.rule}
            | {"order": breach.order, "turn": breach.turn, "times": self._times[key]}
            for key, breach in self._first.items()
        ]


def _warning(first: Breach, times: int) -> Problem:
    problem = first.problem
    again = f" (and {times - 1:,} more time{'s' * (times > 2)})" * (times > 1)
    return replace(problem, message=problem.message + again)
