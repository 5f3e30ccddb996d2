"""The faults in a rule test that show without playing it."""

from collections.abc import Iterable, Iterator

from melthoen.core.api import PackError, Problem
from melthoen.core.api.finding import Found
from melthoen.core.api.formulas import syntax_problem
from melthoen.core.api.packs import Unsaved, load_content
from melthoen.ruletests.loader import RuleTest, lines, pairs
from melthoen.ruletests.positions import StartingPosition


def faults_of(
    test: RuleTest, overlay: Unsaved = None, known: Iterable[Found | None] = ()
) -> Iterator[Problem]:
    """Those in its position, and in the syntax of its formulas. `known` packs may be required."""
    position = StartingPosition(test, overlay)
    try:
        for place in known:
            position.reader.note(place)
        _ = position.seed
        problems = load_content(position.sources()).problems
    except PackError as error:
        problems = error.problems
    yield from (position.located(problem) for problem in problems if problem.severity == "error")
    for step in test.steps:
        for given, _ in pairs(step.entries["expect"]) if "expect" in step.entries else ():
            yield from filter(None, (syntax_problem(line.excerpt()) for line in lines(given)))
