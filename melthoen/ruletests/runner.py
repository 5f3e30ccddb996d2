"""Running rule tests, and telling how each went."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from melthoen.broken_laws import BrokenLaws
from melthoen.core.api import Game, PackError, Problem, Sources, printable, quoted
from melthoen.core.api.packs import ENGINE
from melthoen.ruletests.loader import RuleTest
from melthoen.ruletests.positions import BYSTANDERS, StartingPosition
from melthoen.ruletests.steps import Failure, StepPlayer

TESTS_A_WORKER = 6
_STORY_LINES = 25


@dataclass(frozen=True)
class Outcome:
    name: str
    file: str
    line: int
    failures: tuple[Failure, ...] = ()
    fired: tuple[tuple[str, str], ...] = ()
    """The rules that fired in the step that failed, each with its place."""
    story: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()
    """Of the laws that were broken, unless the test spoke of them."""

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def heading(self) -> str:
        return f"{'passed' if self.passed else 'FAILED'}  {self.name}  ({self.file}:{self.line})"

    def __str__(self) -> str:
        lines = [self.heading]
        for failure in self.failures:
            lines.append(str(failure.problem))
            if failure.expected is not None:
                lines += [f"  expected: {failure.expected}", f"  actual:   {failure.actual}"]
            lines += [f"  changed:  {change}" for change in failure.changes]
        if self.story:
            cut = ["..."] * (len(self.story) > _STORY_LINES)
            lines += [
                "  what happened:",
                *(f"    {t}" for t in (*cut, *self.story[-_STORY_LINES:])),
            ]
            lines.append("  rules that fired:" + " none" * (not self.fired))
            width = max((len(name) for name, _ in self.fired), default=0)
            lines += [f"    {name:<{width}}  {place}" for name, place in self.fired]
        return printable("\n".join(lines))

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "file": self.file,
            "line": self.line,
            "passed": self.passed,
            "failures": [failure.as_json() for failure in self.failures],
            "fired": [name for name, _ in self.fired],
            "warnings": [warning.as_json() for warning in self.warnings],
        }


@lru_cache(maxsize=4)
def _game_of(sources: Sources) -> Game:
    return Game(sources)


def run_test(test: RuleTest) -> Outcome:
    """Never raises for a faulty test or pack."""
    outcome = Outcome(test.name, test.span.source.name, test.span.line)
    if test.faults:
        return replace(outcome, failures=tuple(map(Failure, test.faults)))
    position = StartingPosition(test)
    try:
        game = _game_of(position.sources())
        # Investigating needs a second compilation, which most tests can spare.
        plain = StepPlayer(test, game, position.seed, investigates=False)
        if not any(step.get("fired") or step.get("not_fired") for step in test.steps):
            plain.run()
            if not plain.failures:
                return replace(outcome, warnings=_warnings(plain, position))
        play = StepPlayer(test, game, position.seed, investigates=True)
        play.run()
    except PackError as error:
        faults = (position.located(p) for p in error.problems if p.severity == "error")
        return replace(outcome, failures=tuple(map(Failure, faults)))
    outcome, traced = replace(outcome, warnings=_warnings(play, position)), position.traced
    failures = [
        replace(f, actual=traced(f.actual or ""), changes=tuple(map(traced, f.changes)))
        for f in play.failures or plain.failures
    ]
    if not failures:
        return outcome
    rules = (game.rules["rule"][name] for name in play.fired if name != BYSTANDERS)
    fired = [(r.name, traced(str(r.span))) for r in rules if r.pack.id != ENGINE]
    return replace(outcome, failures=tuple(failures), fired=tuple(fired), story=tuple(play.story))


def _warnings(play: StepPlayer, position: StartingPosition) -> tuple[Problem, ...]:
    broken = BrokenLaws()
    broken.add(play.breaches)
    return tuple(map(position.located, broken.warnings()))


def law_warnings(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """Each line that breaks a law once, with the first test that shows it."""
    by_line: dict[str, list[tuple[Problem, Outcome]]] = {}
    for outcome in outcomes:
        for warning in outcome.warnings:
            law_and_line = f"{warning.span} {warning.message.partition(' is broken')[0]}"
            by_line.setdefault(law_and_line, []).append((warning, outcome))
    for (warning, first), *others in by_line.values():
        more = f", and in {len(others):,} more" * bool(others)
        yield f"{warning}\n  in the test {quoted(first.name)} ({first.file}:{first.line}){more}\n"


def run_tests(tests: Sequence[RuleTest], workers: int | None = None) -> Iterator[Outcome]:
    """In order. Many tests are shared out among processes."""
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        workers = min(cores or 1, len(tests) // TESTS_A_WORKER)
    if workers < 2:
        yield from map(run_test, tests)
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(min(workers, 60))
    try:
        yield from pool.map(run_test, tests, chunksize=3)
    finally:
        pool.shutdown(cancel_futures=True)
