"""Rules at the edges of what can run: large armies, deep calls and sums that fail."""

import random

import pytest
from support import DUEL, game_of, rules

from melthoen import RuleError

CROWD = """
scenario: crowd
requires: [melthoen]
turns: 1
map: {rows: [%s]}
start: {phase: melee_1}
sides:
  red: {units: [%s]}
  blue: {units: [%s]}
"""


def course_of(state, most):
    """Each order of a random game, with the number of orders that it was chosen from."""
    dice, course = random.Random(1), []
    while (actions := state.legal_actions()) and len(course) < most:
        state.apply(order := dice.choice(actions))
        course.append((str(order), len(actions)))
    return course, state.hash


def test_a_large_army_on_a_large_map_finds_the_same_neighbours():
    def rank(name, row):
        return ", ".join(
            f"{{id: {name}{n}, type: rabble, at: A{row}-B{n}}}" for n in range(25, 0, -1)
        )

    rows = ", ".join(['"' + ". " * 40 + '"'] * 40)
    game = game_of(CROWD % (rows, rank("r", 30), rank("b", 31)))
    course = course_of(game.start(1), 60)
    assert course[0][0][1] > 50
    assert course_of(game.start(1, explain=True), 60) == course


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        "1 / (unit.strength - unit.strength)",
        "sum(share(other) for other in units where other is not unit)",
        "if any(units where share(it) > 0) then 1 else 0",
        "max(units.strength where it > 99) otherwise share(unit)",
        "count(numbers(1, 100000) where count(numbers(1, 100000)) > it)",
        "count(units sorted by share(it))",
    ],
)
def test_a_failure_names_the_same_line_and_the_same_way_to_it_when_explained(formula):
    mod = rules(
        f"""
        value share(unit):
            if unit.strength > 0:
                return 6 / (unit.strength - unit.strength)
            return 0
        rule faulty:
            add {formula} to attack
        """
    )
    messages = []
    for explain in (False, True):
        with pytest.raises(RuleError) as caught:
            game_of(DUEL, mod).start(explain=explain).apply("attack A2-B3")
        messages.append(str(caught.value))
    assert "reached through" in messages[0]
    assert messages[1] == messages[0]


def test_a_long_chain_of_values_runs():
    chain = "".join(
        f"value v{n}(unit) = sum(v{n + 1}(one) for one in [unit]) + 1\n" for n in range(30)
    )
    mod = rules(f"{chain}value v30(unit) = 0\n")
    assert game_of(DUEL, mod).start().evaluate("v0(r1)") == 30


def test_a_fault_in_a_built_in_is_not_blamed_on_the_rule(monkeypatch):
    state = game_of(DUEL).start()
    monkeypatch.setattr("melthoen.core.language.built_ins.spend", lambda *_: 1 / 0)
    with pytest.raises(RuleError, match='built-in function "within" failed with ZeroDivisionError'):
        state.evaluate("within(r1, 2)")


def test_a_window_whose_orders_cannot_be_listed_names_the_line_in_a_game_that_explains():
    text = """
    window reply
    action answer during reply:
        require 1 / (turn - 1) > 0
    rule ask:
        on end of melee_1: offer reply to red
    """
    state = game_of(DUEL, rules(text)).start(explain=True)
    with pytest.raises(RuleError, match=r"mod1.yaml:6:.*divides by zero"):
        state.apply("end")
