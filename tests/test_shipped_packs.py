"""Every rule test of every shipped pack, scenario and plugin, each as an item of its own."""

import pytest

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.packs.installed import installed
from melthoen.ruletests.loader import find_tests
from melthoen.ruletests.runner import run_test

TESTS, FAULTS = {}, {}
for id in (*installed().packs, *installed().scenarios):
    try:
        suite = find_tests(id)
    except MelthoenError as error:
        FAULTS[id] = [error]
        continue
    FAULTS[id] = suite.problems
    for test in suite.tests:
        TESTS.setdefault((test.span.source.text, test.span.line, test.span.column), test)


@pytest.mark.parametrize("id", FAULTS)
def test_the_test_files_can_be_read(id):
    assert not FAULTS[id], "\n".join(map(str, FAULTS[id]))


@pytest.mark.slow
@pytest.mark.parametrize("test", TESTS.values(), ids=lambda t: f"{t.span.source.name}: {t.name}")
def test_rule(test):
    outcome = run_test(test)
    if not outcome.passed:
        pytest.fail(str(outcome), pytrace=False)
