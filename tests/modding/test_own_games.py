"""Slips that are made in writing a game from nothing."""

import unicodedata

import pytest
from support import command, problems_of, words_of

GAME = """
scenario: tag
requires: []
turns: 2
dice: {D6: {sides: 6}}
phases:
  first: {tags: [chase], player: 1}
  second: {tags: [chase], player: 2}
terrain: {lawn: {symbol: "."}}
units: [child]
variables: {side: {points: {type: number, default: 0}}}
map: {rows: [". . . ."]}
sides:
  red: {units: [{id: ann, type: child, at: "0101"}]}
  blue: {units: [{id: bob, type: child, at: "0401"}]}
rules: |
  action move during chase:
      choose unit from my units
      choose route from routes(unit, 1)
      walk(unit, route)
      my side.points += roll D6
  rule breath:
      on start of chase: my side.points += 1
"""
SECOND = "second: {tags: [chase], player: 2}"


def told(old, new):
    return [f"{p.severity}: {p.message}; {p.hint}" for p in problems_of(GAME.replace(old, new))]


@pytest.mark.parametrize(
    ("phase", "words"),
    [
        ("{tags: [chsae], player: 2}", 'nothing happens in "second"; did you mean "chase"?'),
        ("{tags: [Chase]}", 'the tag "Chase" is never used'),
        ("{tags: [nap], player: 2}", 'the phase "second" is never used'),
        ("{tags: [chase], player: 3}", '"second" is for player 3, but the scenario has 2 sides'),
        ("{tags: [chase, chases, late], player: 2}", None),
        ("{tags: [chase2]}", None),
    ],
)
def test_a_phase_that_cannot_be_meant(phase, words):
    found = told(SECOND, f"second: {phase}")
    assert len(found) == bool(words)
    assert all(text.startswith("warning") and words in text for text in found)


def test_a_game_may_have_phases_for_more_sides_than_a_scenario():
    game = GAME.replace(SECOND, f"{SECOND}\n  third: {{tags: [chase], player: 3}}")
    assert problems_of(game, "scenario: rematch") == ()


@pytest.mark.parametrize(
    ("player", "words"), [(", player: 3", 'has "player: 3", but'), ("", 'has no "player"')]
)
def test_a_rule_that_fails_for_want_of_a_side_names_the_phase(write, player, words):
    result = command("check", write("tag.yaml", GAME.replace(", player: 2", player)))
    assert result.status == 1
    assert f'the phase "second" (tag.yaml:8) {words}' in result.err


def test_a_game_that_forgets_to_require_nothing_is_told_just_that():
    (problem,) = told("requires: []", "")
    assert problem.startswith("error") and problem.endswith('add the line "requires: []"')


@pytest.mark.slow
def test_that_comes_first_among_other_errors_but_is_not_said_to_a_mod():
    first, *others = problems_of(GAME.replace("requires: []", "").replace("+= 1", "+= on"))
    assert "requires: []" in first.hint and others
    mod = """
    phases: {prayer: {before: melee_1, player: 1}}
    terrain: {shrine: {extends: wood, symbol: S}}
    units: {monk: {extends: pikemen, strenght: 1}}
    """
    assert not any("requires" in problem.hint for problem in problems_of(mod))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("player: 2", "player: 1", ['the side "blue" never had an order to give']),
        (', at: "0401"}', ', at: "0401"}, {id: cat, type: child}', ["cat never came on"]),
        ("turns: 2", "turns: 1", []),
    ],
)
def test_play_finds_what_never_takes_part(write, old, new, words):
    result = command("check", "--play", "--json", write("tag.yaml", GAME.replace(old, new)))
    found = result.json["problems"]
    assert (result.status, len(found)) == (0, len(words))
    assert all(word in problem["message"] for word, problem in zip(words, found, strict=True))


def test_a_piece_that_comes_on_in_some_games_is_not_reported(write):
    game = GAME.replace(', at: "0401"}', ', at: "0401"}, {id: cat, type: child}')
    game += '      after move when cat is waiting: place(cat, "0201")\n'
    assert command("check", "--play", "--strict", write("tag.yaml", game)).status == 0


def test_the_command_in_a_hint_looks_at_the_same_game(write):
    write("tag.yaml", GAME)
    write("mod.yaml", "requires: [tag]\nrules: |\n  rule gift:\n      set has_won to yes")
    (problem,) = command("check", "--json", "tag.yaml", "mod.yaml").json["problems"]
    assert "gift" in command(*words_of(problem["hint"].partition("melthoen ")[2])).out


@pytest.mark.parametrize(
    ("test", "left"),
    [
        ("dice: [2, 5], steps: [move ann 0201, move ann 0101, {expect: {red.points: 8}}]", None),
        ("steps: [{dice: [2]}, move ann 0201, {expect: {red.points: 3}}]", None),
        (
            "dice: [2], steps: [{dice: [6], orders: move ann 0201, expect: {red.points: 7}},"
            " {orders: move ann 0101, expect: {red.points: 9}}]",
            None,
        ),
        ("dice: [2, 5], steps: [move ann 0201, {expect: {red.points: 3}}]", "leaving [5]"),
        (
            "steps: [{dice: [2, 4], orders: move ann 0201}, move ann 0101, {expect: {turn: 1}}]",
            "leaving [4]",
        ),
    ],
)
def test_dice_last_through_the_steps_of_a_test_in_a_pack_beside_its_game(write, test, left):
    write("tests.yaml", f"requires: [tag]\ntests:\n  rolling: {{{test}}}")
    result = command("test", write("tag.yaml", GAME), "tests.yaml", "--json")
    (outcome,) = result.json["tests"]
    assert [left in failure["actual"] for failure in outcome["failures"]] == [True] * bool(left)


def test_a_long_move_is_refused_by_the_value_and_by_its_rule(write):
    game = GAME + "      set step_cost to 2\ntests:\n  far:\n    refused:\n"
    game += "      - move ann 0201: step_cost\n      - move ann 0201: breath\n"
    assert command("test", write("tag.yaml", game)).status == 0


def test_accents_in_a_rules_file_match_those_in_yaml_however_they_are_stored(write):
    write("mod/pack.yaml", "requires: [tag]\nconstants: {café: {type: text, value: thé}}")
    write("mod/a.rules", unicodedata.normalize("NFD", 'value served = café is "thé"'))
    result = command("eval", write("tag.yaml", GAME), "served", "--mod", "mod")
    assert result.out.split()[-1] == "yes"
