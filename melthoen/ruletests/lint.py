"""The faults in a rule test that show without playing it."""

from collections.abc import Iterable, Iterator

from melthoen.core.api import PackError, Problem
from melthoen.core.api.finding import Found
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import Unsaved
from melthoen.grammar.parser import parse
from melthoen.grammar.tree import SyntaxFault
from melthoen.ruletests.loader import RuleTest, lines, pairs
from melthoen.ruletests.positions import Position


def faults_of(
    test: RuleTest, overlay: Unsaved = None, known: Iterable[Found | None] = ()
) -> Iterator[Problem]:
    """Those in its position, and in the syntax of its formulas. `known` packs may be required."""
    position = Position(test, overlay)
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
            for formula in lines(given):
                try:
                    parse(formula.excerpt(), "lone_formula")
                except SyntaxFault as fault:
                    yield Problem(fault.span, fault.message, fault.hint)
