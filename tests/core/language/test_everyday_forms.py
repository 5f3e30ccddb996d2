"""Entries of a variable, dice with faces, ids that start with digits, regions and strengths."""

from fractions import Fraction
from pathlib import Path

import pytest
from support import DUEL, command, game_of, problems_of, rules

from melthoen.core.api import Watch
from melthoen.lab.losses import Losses


def doing(*lines):
    return "action act during command:\n" + "".join(f"    {line}\n" for line in lines)


def acted(game, dice=()):
    state = game.start(dice=dice)
    state.apply("act")
    return state


def test_one_entry_is_written_within_its_bounds_and_is_saved(sortie):
    game = sortie(
        doing("my side.stock[wood] += 9", "my side.stock.iron = 3/2", 'say "{red.stock}"')
    )
    state = acted(game)
    assert state.events[-1].text == "(wood 5; iron 1)"
    assert state.evaluate("red.stock") == {"wood": 5, "iron": 1}
    assert (
        state.evaluate("blue.stock") == game.start().evaluate("red.stock") == {"wood": 2, "iron": 2}
    )
    assert game.restore(state.to_json()).evaluate("red.stock") == state.evaluate("red.stock")


def test_a_variable_that_holds_a_table_is_saved(sortie):
    ranges = "{2 or less: 1/3, 3-5: 1, 6 or more: 2}"
    game = sortie(
        yaml=f"variables: {{game: {{scale: {{type: table of number, default: {ranges}}}}}}}"
    )
    state = game.restore(game.start().to_json())
    assert state.evaluate("[scale[0] * 3, scale[4], scale[9]]") == [1, 1, 2]


def test_an_entry_shows_in_the_odds_and_wakes_a_handler(sortie):
    watch = "rule watch:\n    on change of stock: tally = old[wood] - new[wood]"
    game = sortie(doing("if roll D6 > 4: my side.stock[wood] -= 2") + watch)
    outcomes = game.start().odds("act").outcomes
    assert [o.probability for o in outcomes] == [Fraction(2, 3), Fraction(1, 3)]
    assert outcomes[1].changes["game"] == {"tally": 2}


def test_a_die_shows_its_symbol_and_has_exact_odds(sortie):
    state = sortie(yaml="start: {phase: combat_1}").start(dice=[3])
    odds = state.odds("strike b1")
    assert odds.exact
    assert odds.expected_loss["b1"] == pytest.approx(1 / 3)
    state.apply("strike b1")
    assert [e.text for e in state.events if e.kind == "roll"] == ["battle rolls banner"]


def test_a_handful_of_dice_is_a_list(sortie):
    game = sortie(doing("b2.steps -= count(roll battle (1 + 3) times where it is sword)"))
    assert acted(game, [1, 3, 2, 6]).evaluate("b2.steps") == 2
    odds = game.start().odds("act")
    assert odds.exact
    assert min(o.probability for o in odds.outcomes) == Fraction(1, 81)


def test_a_large_handful_still_has_exact_odds(sortie):
    odds = sortie(doing("tally = occurrences(roll battle 12 times, sword)")).start().odds("act")
    assert odds.exact
    assert min(o.probability for o in odds.outcomes) == Fraction(1, 3**12)


def test_a_rule_test_gives_symbols_for_all_its_steps(tmp_path):
    test = """
tests:
  Two blows:
    phase: combat_1
    steps: [strike b1, {expect: {b1.steps: 2}}, strike b1, strike b1, {expect: {b1.steps: 1}}]
    dice: [sword, blank, 2]
"""
    game = (Path(__file__).parents[2] / "fixtures" / "sortie.yaml").read_text()
    (path := tmp_path / "sortie.yaml").write_text(game + test)
    assert command("test", path).status == 0
    path.write_text(game + test.replace("blank", "blnk"))
    result = command("test", path)
    assert 'did you mean "blank"' in result.out + result.err


def test_faces_may_be_numbers_or_counted(sortie):
    dice = "dice: {average: {faces: [2, 3, 3, 4, 4, 5]}, coin: {faces: {wood: 1, iron: 2}}}"
    game = sortie(doing("tally = sum(roll average 2 times)", "my side.stock[roll coin] = 0"), dice)
    state = acted(game, [1, 6, 3])
    assert state.evaluate("[tally, red.stock.iron]") == [7, 0]


def test_an_id_may_start_with_digits(sortie):
    yaml = """
        units: {1st_guards: {extends: guards}}
        dice: {2D6: {sides: 6, count: 2}}
        sides: {red: {units: {add: [{id: 1shock, type: 1st_guards, at: 0202}]}}}
    """
    game = sortie(doing("require 1shock is 1st_guards", "1shock.steps += roll 2D6 for 1turn"), yaml)
    assert acted(game, [1, 2]).evaluate("1shock.steps") == 7


def test_a_value_or_a_field_is_reported_as_strength(sortie):
    text = doing("b1.steps -= 1") + "value might(unit) = 2 * unit.steps"
    game = sortie(text, "report: {strength: might}")
    state = game.start_watched(Watch.CHANGES)
    losses = Losses(state)
    assert state.odds("act").expected_loss["b1"] == 2
    state.apply("act")
    losses.after(state.last_action)
    assert state.position()["units"]["b1"]["strength"] == 4
    assert losses.by_type["blue"]["foot"]["taken"] == 2
    by_field = (
        "kinds: {units: {fields: {punch: {type: number, default: 7}}}}\nreport: {strength: punch}"
    )
    assert sortie(yaml=by_field).start().position()["units"]["b1"]["strength"] == 7


def test_losses_go_to_the_pieces_that_a_rule_names(sortie):
    game = sortie(
        doing(
            *("credit losses of b2 to [r1, r3]", "b2.steps -= 2"),
            *("credit losses of enemy units to r3", "b2.steps -= 1"),
            *("r1.steps -= 1", "credit losses of r1 to b1"),
        )
    )
    state = game.start_watched(Watch.CHANGES)
    losses, plain = Losses(state), acted(game)
    state.apply("act")
    losses.after(state.last_action)
    dealt = {
        (side, t): own["dealt"] for side, ts in losses.by_type.items() for t, own in ts.items()
    }
    assert dealt == {
        ("red", "foot"): 1,
        ("red", "guards"): 2,
        ("blue", "foot"): 1,
        ("blue", "guards"): 0,
    }
    assert state.position() == plain.position()


GAME = """
pack: raid
requires: []
terrain: {plain: {}}
phases: {only: {player: 1}}
regions:
  prizes: {description: The hexes that score.}
  bogs: {optional: yes}
rules: |
  action wait during only: say "{count(prizes)} and {count(bogs)}"
"""
BATTLE = """
scenario: battle
requires: [raid]
turns: 1
sides: {red: {}, blue: {}}
map:
  rows: [plain plain]
"""


@pytest.mark.parametrize("margin", ["", "  "])
def test_a_scenario_or_its_map_places_a_region_that_the_rules_name(margin):
    state = game_of(GAME, f"{BATTLE}{margin}regions: {{prizes: [0101, 0201]}}").start()
    assert state.evaluate("[count(prizes), count(bogs)]") == [2, 0]


def test_a_scenario_that_leaves_it_out_is_told_but_the_game_and_its_tests_are_not(tmp_path):
    (error,) = problems_of(GAME, BATTLE)
    assert 'does not place the region "prizes"' in error.message
    assert "The hexes that score." in error.hint
    assert not problems_of(GAME)
    (tmp_path / "raid.yaml").write_text(
        GAME + "tests:\n  None: {expect: [prizes is empty]}\n"
        "  Own rows: {map: {rows: [plain]}, expect: [prizes is empty]}\n"
        "  Placed: {map: {rows: [plain], regions: {prizes: [0101]}}, expect: [count(prizes) is 1]}"
    )
    assert command("test", tmp_path / "raid.yaml").status == 0


@pytest.mark.parametrize(
    ("text", "yaml", "words"),
    [
        (doing("red.stock[wood] += 1 for 1 turn"), "", "for a time"),
        (doing("red.stock[probe] += 1"), "", "a good is needed"),
        (doing("red.hand[1] = probe"), "", 'write "+=" or "-="'),
        (doing("tally = roll battle"), "", "is a symbol"),
        (doing("tally = roll 3 D6"), "", "roll D6 3 times"),
        (doing("credit losses of b1 to my side"), "", '"my side.units"'),
        (doing("choose each u of team from units offered as team"), "", 'write "[team]"'),
        (doing("choose u from units offered as [units]"), "", "is for a group"),
        (doing("credit r1"), "", "credit losses of"),
        ("", "dice: {odd: {faces: [hit, miss]}}", '"symbols: [hit, miss]"'),
        ("", "dice: {odd: {faces: [sword, bannr]}}", 'did you mean "banner"'),
        ("", "dice: {odd: {faces: [sword, blank], sides: 6}}", "has 2 faces"),
        ("", "dice: {odd: {faces: [sword, blank], count: 2}}", "3 times"),
        ("", "dice: {odd: {faces: []}}", "lists nothing"),
        ("", "report: {strength: stepz}", 'did you mean "steps"'),
        ("value might = 1", "report: {strength: might}", "value might(unit)"),
        ("value bold(unit) = yes", "report: {strength: bold}", "a strength is a number"),
        ("", "cards: {12: {}}", "at least one letter"),
    ],
)
def test_a_slip_is_explained(error_in, text, yaml, words):
    assert words in error_in(text, yaml)


def test_with_shows_that_each_item_has_the_thing():
    mod = rules(
        "value reach = sum(unit.weapon.range for unit in units with weapon where unit is present)\n"
        "action aim during melee:\n"
        "    choose unit from my units with weapon where unit.weapon.range > 1\n"
        '    say "{unit.weapon.range}"\n'
        "    for other in units with weapon:\n"
        "        let held = other.weapon\n"
        "        held = nothing\n"
    )
    state = game_of(DUEL, mod).start()
    state.apply("aim r2")
    assert state.events[-1].text == str(state.evaluate("reach")) != "0"
    (problem,) = problems_of(DUEL, rules("value far = sum(u.weapon.range for u in units with id)"))
    assert "may be nothing" in problem.message
