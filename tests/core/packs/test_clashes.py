"""Mods that meet say so, whichever loads first."""

import pytest
from support import DUEL, problems_of, rules

SCOUT = "sides: {red: {units: [{id: spy, type: archers, at: A1-B2%s}]}}"
MEETING = [
    ("units: {guard: {extends: pikemen}}", "units: {guard: {extends: pikemen, movement: 2}}"),
    ("constants: {toll: 2}", "constants: {toll: {value: 2, description: A fee.}}"),
    ("tables: {luck: {rows: {1: 0}}}", "tables: {luck: {rows: {2: 1}}}"),
    ("regions: {camp: [A1-B1]}", "regions: {camp: {add: [A1-B2]}}"),
    (SCOUT % "", SCOUT % ", strength: 2"),
    ("weather: {rain: {next: {2-3: storm}}}", "weather: {rain: {next: {3 or less: clear}}}"),
    ("tables: {wind_shift: {rows: {2-4: 2}}}", "tables: {wind_shift: {rows: {4-5: 3}}}"),
    ("units: {slingers: {weapon: bow}}", "remove: [units.slingers.weapon]"),
    ("units: {archers: {resistance: {arrows: 3}}}", "units: {archers: {resistance: 1}}"),
    ("phases: {melee_1: {tags: {add: [melee]}}}", "phases: {melee_1: {tags: {remove: [melee]}}}"),
    ("phases: {melee_1: {tags: [melee, x]}}", "phases: {melee_1: {tags: {remove: [melee]}}}"),
    ("sides: {red: {units: {r2: {strength: 1}}}}", "sides: {player 1: {units: {remove: [r2]}}}"),
    ("buildings: {inn: {polish: Zajazd}}", "remove: [kinds.buildings.fields.polish]"),
    (
        "tables: {melee_table: {rows: {1-2: {1:3: 9/9}}}}",
        "tables: {melee_table: {columns: {remove: [1:3]}}}",
    ),
]
APART = [
    ("units: {guard: {extends: pikemen}}",) * 2,
    ("units: {pikemen: {strength: 3}}", "units: {pikemen: {movement: 3}}"),
    ("weather: {rain: {next: {2-3: storm}}}", "weather: {rain: {next: {3-4: storm, 5: clear}}}"),
    ("units: {slingers: {strength: 2}}", "remove: [units.slingers.weapon]"),
    ("units: {slingers: {weapon: none}}", "remove: [units.slingers.weapon]"),
    ("regions: {road: {add: [A1-B1]}}", "regions: {road: {add: [A1-B2]}}"),
    ("sides: {red: {units: {r2: {strength: 1}}}}", "sides: {red: {units: {r2: {at: A1-B2}}}}"),
]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("mods", MEETING)
def test_mods_that_meet_get_one_warning_with_both_lines(faults, mods, step):
    [warning] = [text for text in faults(*mods[::step]) if ": warning: " in text]
    assert warning.startswith("b.yaml:1") and "a.yaml:1" in warning


@pytest.mark.parametrize("mods", MEETING)
def test_a_mod_that_loads_after_the_other_gets_none(faults, mods):
    assert not [text for text in faults(mods[0], f"after: [a]\n{mods[1]}") if "warning" in text]


@pytest.mark.parametrize("mods", APART)
def test_mods_that_agree_or_keep_apart_get_none(faults, mods):
    assert faults(*mods) == faults(*mods[::-1]) == []


def test_pieces_meet_before_there_is_a_scenario(faults):
    mod = "sides: {player 1: {units: [{id: spy, type: %s}]}}"
    [warning] = faults(mod % "archers", mod % "pikemen", scenario=None)
    assert "spy is created here" in warning


def lines_warned_of(first, second):
    found = problems_of(DUEL, *(rules(text, "requires: [melthoen]") for text in (first, second)))
    assert {problem.severity for problem in found} <= {"warning"}
    return [(problem.span.line_text.strip(), problem.message) for problem in found]


@pytest.mark.slow
def test_every_pair_of_set_lines_is_compared_unless_they_exclude_each_other():
    pairs = [
        ("range", "unit is archers", "unit is pikemen or unit is mounted"),
        ("allowance", "turn < 3 and unit has weapon", "turn >= 3 or unit has no weapon"),
        ("nerve", "weather in [rain, storm]", "weather is clear"),
        ("capacity", "turn <= 3", "turn >= 3"),
        ("capacity", "turn is 3", "turn is 3"),
    ]
    first, second = (
        f"rule r{at}:\n"
        + "".join(f"    set {p[0]} to {1 if 'is 3' in p[1] else at} when {p[at]}\n" for p in pairs)
        for at in (1, 2)
    )
    found = lines_warned_of(first, second)
    assert [line for line, _ in found] == ["set capacity to 2 when turn >= 3"] * 2
    assert [message[-11:] for _, message in found] == ["mod1.yaml:7", "mod1.yaml:8"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("replace rule stacking:\n    add 1 to capacity", "remove rule stacking"),
        ("rule calm:\n    forbid shoot when turn is 1", "remove action shoot"),
        ("remove action shoot", 'rule loud:\n    after shoot:\n        say "Twang"'),
    ],
)
def test_removing_what_another_mod_changes(first, second):
    [(_, message)] = lines_warned_of(first, second)
    assert "remove" in message and ".yaml:" in message
