"""Functions that are compiled again with their calls inlined do just what they did."""

import random

import pytest
from support import DUEL, game_of, rules

import melthoen
from melthoen.core.api import RuleError, Watch
from melthoen.core.language import first_call
from melthoen.core.language.inlining import Inliner


@pytest.fixture
def inline_soon(monkeypatch):
    """Gives the names of the functions that have been compiled again."""
    again, names = Inliner.function, []

    def noting(inliner, definition):
        made = again(inliner, definition)
        names.append(definition.name)
        return made

    monkeypatch.setattr(first_call, "UNFIT", ())
    monkeypatch.setattr(Inliner, "function", noting)
    return lambda: monkeypatch.setattr(first_call, "MUCH_USED", 1) or names


def random_game(watch):
    state, dice, seen = melthoen.load("tithe").start_watched(watch, 3), random.Random(3), []
    while state.turn < 5:
        actions = state.legal_actions()
        state.apply(dice.choice(actions))
        causes = [change.cause.cited("") for change in state.changes]
        seen.append((len(actions), state.steps_taken, state.hash, causes))
        seen.append(state.rules_fired if Watch.RULES in watch else None)
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("watch", [Watch.CHANGES, Watch.CHANGES | Watch.RULES])
def test_a_game_takes_the_same_steps_and_gives_the_same_causes(watch, inline_soon, monkeypatch):
    monkeypatch.setattr(first_call, "MUCH_USED", 10**9)
    plain, names = random_game(watch), inline_soon()
    assert random_game(watch) == plain
    assert len(names) > 50


def test_a_failure_names_the_same_lines(inline_soon):
    mod = rules("""
        value share(unit):
            return 6 / (3 - turn)
        procedure tire(unit):
            unit.moves_left -= share(unit)
        rule weariness:
            on start of turn:
                for unit in units:
                    tire(unit)
    """)

    def failure():
        state = game_of(DUEL, mod).start()
        with pytest.raises(RuleError) as raised:
            while True:
                state.apply(state.legal_actions()[-1])
        return str(raised.value)

    plain, names = failure(), inline_soon()
    assert "rule weariness" in plain and "procedure tire" in plain
    assert failure() == plain
    assert names
