"""Faults are found before play, once each, where they are written."""

import pytest
from support import DUEL, problems_of, rules

ADD = "rule a:\n    add 1 to defence when "
DO = "rule a:\n    after shoot:\n        "
ACT = "action a during movement:\n    "

FAULTS = [
    ("rule a:\n    add 1 to defense", "defense", 'did you mean "defence"?'),
    ("rule a:\n    add 1 to movement", "movement", "allowance"),
    (ADD + "unit is pikeman", "pikeman", 'did you mean "pikemen"?'),
    (ADD + "unit.strenght > 1", "strenght", 'did you mean "strength"?'),
    (ADD + "unit.hex.terrain is woods", "woods", 'did you mean "wood"?'),
    (ADD + "unit.terrain is wood", "terrain", "unit.hex.terrain"),
    (ADD + "strength > 1", "strength", "unit.strength"),
    (ADD + "target is pikemen", "target", "unit and fight"),
    (ADD + "unit.strength", "unit.strength", "compare it"),
    (ADD + "fight.attackers is pikemen", "pikemen", "ask it of each"),
    (ADD + "unit.weapon.range > 1", "unit.weapon", "unit has weapon"),
    (ADD + "unit has weapon or unit.weapon.range > 1", "unit.weapon", "may be nothing"),
    (ADD + "roll K10 > 5", "roll K10", "cannot roll dice"),
    (ADD + "passes_endurance(unit)", "passes_endurance", "may roll or change"),
    (ADD + "nerve(unit) > 1", "nerve", 'needs its "modifier"'),
    (ADD + "engaged(unit, 1)", "1", "more than it takes"),
    (ADD + 'unit.hex is "A9-B9"', '"A9-B9"', "the map runs from"),
    (ADD + "unit.hex is A1-B1", "A1", "in quotes"),
    (ADD + "count(wood) > 1", "wood", '"terrain.wood"'),
    (ADD + "melee_tabel[1, 1] > 1", "melee_tabel", 'did you mean "melee_table"?'),
    (ADD + "1 / 0 > 1", "0", "divides by zero"),
    (ADD + "true", "true", '"yes"'),
    ("rule a:\n    add 1 to sees", "sees", '"set sees to'),
    ("rule a:\n    forbid shot", "shot", 'did you mean "shoot"?'),
    ("rule a:\n    allow shoot despite stacking", "stacking", "no rule that forbids"),
    ("rule a:\n    on move:\n        stop", "move", '"after move"'),
    ("rule a:\n    on start of movment:\n        stop", "movment", 'did you mean "movement"?'),
    ("rule a:\n    for move choose x from directions", "choose", "needs a default"),
    (DO + "unit.movement = 2", "unit.movement", "it is a field"),
    (DO + "unit.hex = target.hex", "unit.hex", "place(unit, hex)"),
    (DO + "total = 2", "total", "let total"),
    (DO + "unit.strength = yes", "yes", "a number is needed"),
    (DO + "let x = roll D6", "D6", "K10, K100"),
    (DO + "cancel", "cancel", '"before"'),
    (DO + "nerve(unit, 0)", "nerve", "does nothing with it"),
    (DO + "choose x from units", "choose", "window"),
    (DO + 'say "{unti} ducks"', "unti", 'did you mean "unit"?'),
    (DO + "_place(unit, target)", "_place", "there is no value"),
    (ACT + "let x = roll K10\n    choose unit from my units", "roll K10", "cannot roll"),
    (ACT + 'say "x"\n    choose unit from my units', "say", "move this below"),
    ("action a during movment:\n    stop", "movment", 'did you mean "movement"?'),
    ("action end during movement:\n    stop", "end", "is taken"),
    ("value a(x) = 1", "x", "needs a type"),
    ("value a(x: Uint) = 1", "Uint", 'did you mean "Unit"?'),
    ("value a(unit):\n    if unit is foot:\n        return 1", "a", "without giving anything"),
    ("value a(unit):\n    unit.strength = 1\n    return 1", "unit.strength", "cannot change"),
    ("value a = b\nvalue b = a", "a", "a -> b -> a"),
    ("rule a:\n    add defence(unit, fight) to defence", "defence", "defence -> defence"),
    ("rule a:\n    add total_attack(fight) to attack", "total_attack", "in a circle"),
    ("rule stacking:\n    add 1 to capacity", "stacking", "replace rule stacking"),
    ("remove rule pikes_meet_charg", "pikes_meet_charg", 'did you mean "pikes_meet_charge"?'),
    ("replace rule nonesuch:\n    add 1 to attack", "nonesuch", "to replace"),
    ("replace value cover(unit) = 1", "cover", "must take what the original takes"),
    ("remove value step_cost", "step_cost", "the engine needs"),
    ("rule a with nonesuch:\n    add 1 to attack", "nonesuch", "after: [nonesuch]"),
    ("value distance = 1", "distance", "built in"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("text", "marked", "words"), FAULTS)
def test_a_fault_is_reported_once_where_it_is_written(text, marked, words):
    (problem,) = problems_of(DUEL, rules(text))
    span = problem.span
    assert (problem.severity, span.source.name) == ("error", "mod1.yaml")
    assert span.line_text[span.column - 1 :].startswith(marked)
    assert words in f"{problem.message} {problem.hint}"


def test_every_fault_is_found_in_one_run_with_no_echo():
    text = """
        value lost(unit) = unit.nonesuch
        value unparsed = = 1
        rule a:
            add lost(unit) + unparsed to defence
            add 1 to atack
            after shoot:
                let x = mystery
                unit.strength = x
                if riddle:
                    unit.strenght = 1
    """
    found = [problem.span.line for problem in problems_of(DUEL, rules(text))]
    assert found == [4, 5, 8, 10, 12, 13]


def test_a_removed_type_that_only_a_rule_uses_is_an_error_at_load():
    (problem,) = problems_of(DUEL, "remove: [units.barbarians]")
    assert "was removed at mod1.yaml:1" in problem.message
    assert problem.span.source.name == "melthoen/melee.rules"


def test_a_removed_action_takes_the_rules_about_it_along():
    assert problems_of(DUEL, rules("remove action demolish")) == ()


def test_things_that_are_never_used_are_warned_of():
    text = rules(
        "value idle = 1\nevent silent\nrule a:\n    add 1 to idle", "constants: {spare: 1}"
    )
    found = problems_of(DUEL, text)
    assert {problem.severity for problem in found} == {"warning"}
    assert sorted(problem.message.split('"')[1] for problem in found) == ["idle", "silent", "spare"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "rule r{0}:\n    set capacity to {0}",
        "replace rule stacking:\n    add {0} to capacity",
        "rule r{0}:\n    on start of turn:\n        wind = turned(N, {0})",
    ],
)
def test_unrelated_mods_that_compete_are_warned_of_with_both_lines(text):
    first, second = (rules(text.format(n), "requires: [melthoen]") for n in (1, 2))
    (problem,) = problems_of(DUEL, first, second)
    assert (problem.severity, problem.span.source.name) == ("warning", "mod2.yaml")
    assert "mod1.yaml:" in problem.message
    assert problems_of(DUEL, first, f"after: [mod1]\n{second}") == ()
