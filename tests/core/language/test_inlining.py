"""A rule that has been compiled again with its calls inlined does just what it did before."""

import linecache
import random

import pytest
from support import DUEL, command, game_of, inlining_at_once, rules

import melthoen
from melthoen.core import inlinable
from melthoen.core.errors import RuleError
from melthoen.core.language import originals, warming
from melthoen.core.runtime import operations
from melthoen.core.runtime.slots import FIRED, STEPS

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


def both(*texts):
    plain = game_of(*texts)
    with inlining_at_once():
        return plain, game_of(*texts)


def course_of(game, mode, seed, most=250):
    """Each order of a random game, with the steps that it spent and the rules that it set off."""
    state, dice, course = game.start_in(mode, seed), random.Random(seed), []
    while (actions := state.legal_actions()) and len(course) < most:
        listing = state.world[STEPS]
        state.apply(order := dice.choice(actions))
        course.append((str(order), len(actions), listing, state.world[STEPS], state.world[FIRED]))
    return course, state.hash


@pytest.mark.parametrize("mode", ["fast", "count"])
@pytest.mark.parametrize("scenario", ["stream", "crossroads"])
def test_the_game_its_steps_and_the_rules_that_fire_stay_the_same(scenario, mode):
    plain = course_of(melthoen.load(scenario), mode, 3)
    with inlining_at_once():
        assert course_of(melthoen.load(scenario), mode, 3) == plain


def test_a_large_army_on_a_large_map_finds_the_same_neighbours():
    def rank(name, row):
        return ", ".join(
            f"{{id: {name}{n}, type: rabble, at: A{row}-B{n}}}" for n in range(25, 0, -1)
        )

    rows = ", ".join(['"' + ". " * 40 + '"'] * 40)
    plain, warm = both(CROWD % (rows, rank("r", 30), rank("b", 31)))
    course = course_of(plain, "fast", 1, 60)
    assert course[0][0][1] > 50
    assert course_of(warm, "fast", 1, 60) == course


def test_the_shipped_rule_tests_pass():
    with inlining_at_once():
        result = command("test", "crossroads")
    assert (result.status, result.err) == (0, "")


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
def test_a_failure_names_the_same_line_and_the_same_way_to_it(formula):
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
    for game in both(DUEL, mod):
        with pytest.raises(RuleError) as caught:
            game.start().apply("attack A2-B3")
        messages.append(str(caught.value))
    assert "reached through" in messages[0]
    assert messages[1] == messages[0]


def test_rules_too_deep_for_one_function_still_run():
    chain = "".join(
        f"value v{n}(unit) = sum(v{n + 1}(one) for one in [unit]) + 1\n" for n in range(30)
    )
    mod = rules(f"{chain}value v30(unit) = 0\n")
    assert [game.start().evaluate("v0(r1)") for game in both(DUEL, mod)] == [30, 30]


def test_only_a_busy_rule_is_compiled_again():
    game = game_of(DUEL)
    state, halting = game.start(), game.program.values["halting"]
    stand_in = halting.__code__
    for _ in range(warming.BUSY // 2):
        state.ask("halting", 0)
    assert halting.__code__ is stand_in
    for _ in range(warming.BUSY // 2):
        state.ask("halting", 0)
    assert halting.__code__.co_filename == warming.FILE


def test_every_marked_helper_can_be_copied():
    game_of(DUEL).turns("count")
    shapes = {code.co_name: originals._helper_shape(code) for code in inlinable.MARKED}
    assert "tick" in shapes
    assert [name for name, shape in shapes.items() if not (shape and shape.is_movable)] == []


def test_a_helper_whose_file_has_changed_is_not_copied(monkeypatch):
    code = operations.tick.__code__
    lines = linecache.getlines(code.co_filename)
    assert code in originals._definitions.__wrapped__(code.co_filename)
    edited = [line.replace("* weight", "+ weight") for line in lines]
    monkeypatch.setattr(linecache, "getlines", lambda *_: edited)
    assert code not in originals._definitions.__wrapped__(code.co_filename)
