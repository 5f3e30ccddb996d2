"""The `test` command."""

from typing import Annotated

import typer

from melthoen.cli.common import AsJson, Mods, Settings, note, report, say, say_json
from melthoen.core.api import MelthoenError, PackError, Problem, quoted
from melthoen.core.api.files import shown
from melthoen.core.api.finding import Reader, current_pack, whole_pack
from melthoen.core.api.packs import Checked
from melthoen.ruletests.loader import RuleTest, Subject, find_tests
from melthoen.ruletests.runner import law_warnings, run_tests


def test(
    packs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PACK]...",
            help="A pack's id or path, or one of its test files. The default is this folder's.",
        ),
    ] = None,
    words: Annotated[
        str,
        typer.Option(
            "-k", "--only", metavar="WORDS", help="Only tests whose name or file has these."
        ),
    ] = "",
    verbose: Annotated[bool, typer.Option("-v", "--verbose", help="Name every test.")] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="How many processes. The default suits the machine.")
    ] = None,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Run a pack's rule tests."""
    tests: list[RuleTest] = []
    problems: list[Problem] = []
    targets = packs or [current_pack("test")]
    for target in targets:
        beside = [whole_pack(other) for other in targets if other != target]
        suite = find_tests(target, mods or (), settings or (), beside=beside)
        _must_load(suite.subject)
        if not suite.tests and not suite.problems:
            where = 'write them in its "tests" folder, or under "tests:"'
            note(f"{shown(target)} has no rule tests; {where}")
        tests += suite.tests
        problems += suite.problems
    wanted = words.casefold().split()
    chosen = [t for t in tests if all(w in f"{t.name} {t.span}".casefold() for w in wanted)]
    if tests and not chosen:
        raise MelthoenError(f"none of the {len(tests)} tests has {quoted(words)} in its name")
    report(problems)
    outcomes, seen = [], set()
    for outcome in run_tests(chosen, workers):
        outcomes.append(outcome)
        if outcome.failures in seen:  # such as a fault in a file's shared set-up
            note(f"{outcome.heading}\n  for the same reason: {outcome.failures[0].problem.span}\n")
        elif not outcome.passed:
            seen.add(outcome.failures)
            note(f"{outcome}\n")
        elif verbose and not as_json:
            say(str(outcome))
    for warning in law_warnings(outcomes):
        note(warning)
    passed = sum(outcome.passed for outcome in outcomes)
    failed = len(outcomes) - passed + len(problems)
    if as_json:
        say_json(
            {
                "passed": passed,
                "failed": failed,
                "tests": [outcome.as_json() for outcome in outcomes],
                "problems": [problem.as_json() for problem in problems],
            }
        )
    elif passed or failed:
        say(f"{passed} passed, {failed} failed")
    if failed:
        raise typer.Exit(1)


def _must_load(subject: Subject) -> None:
    """A pack's own faults are reported once, and not by each of its tests."""
    reader = Reader()
    places = [reader.find(name) for name in (subject.target, *subject.mods)]
    for place in places:
        reader.note(place)
    reader.meet(subject.beside).take_all(places)
    checked = Checked(reader.finish(()))
    if checked.errors:
        raise PackError(checked.problems)
