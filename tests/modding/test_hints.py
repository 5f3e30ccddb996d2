"""Likely mistakes get the fix, and a place's name serves as its hex."""

import zipfile

import pytest
from support import DUEL, command, game_of, problems_of, rules

from melthoen import MalformedOrder

pytestmark = pytest.mark.slow

MISTAKES = {
    "add 1 to stacking_limit": '"constants: {stacking_limit: ...}", or modify a value',
    "add stacking_limit(unit) to defence": 'is a constant, the same for all: write just "stack',
    "add unit.front_rank to defence": 'write just "front_rank"',
    "add strength(unit) to attack": 'write "unit.strength"',
    "set weather to rain": 'is a variable: write "weather = ..."',
    "add 1 to polish": "is a field: change it under",
    "add 1 to nerve when unit is dead": 'did you mean "eliminated"?',
    "add 1 to nerve when unit is not alive": 'did you mean "present"?',
    "add 1 to nerve when unit.status is killed": 'did you mean "eliminated"?',
    "add 1 to nerve when unit.destroyed": 'write "unit is eliminated"',
    "add 1 to nerve when unit.hex.wood": 'write "unit.hex is wood"',
    "add 1 to nerve when unit.hex has stream": '"hexside(a, b) is stream"',
    "add 1 to nerve when [weather] has fog": '"fog in [weather]"',
    "add 1 to nerve when unit.hex is 0203": 'quotes: "0203"',
    "add distance(unit, 0203) to nerve": 'quotes: "0203"',
    "add count(units.side, red) to nerve": "occurrences(list, item)",
    "add count(unit.side.enemy) to nerve": '"enemy_sides(unit.side)"',
    "add score(enemy sides) to nerve": '"for side in enemy sides:"',
    "on end of melee when side is red: stop": '"my side"',
    "on end of turn: break": 'leave that with "stop"',
    "add 1 to nerve when unit is mage": '"requires: [magic]"',
    "add unit.mana to nerve": '"requires: [magic]"',
    "add 1 to casting_chance": '"requires: [magic]"',
    "add 1 to nerve when unit.hex in cone(unit, N, 2)": '"requires: [magic]"',
    "forbid cast": '"requires: [magic]"',
    "on start of magic: stop": '"requires: [magic]"',
    "add 1 to nerve when unit is undead": '"requires: [fantasy]"',
    "add 1 to nerve when dark": '"requires: [night]"',
    "add distance(unit, temple) to nerve": '"temple" is not on this map',
    'add distance("inn", unit) to nerve': "is 2 hexes, and one is needed here: A1-B2 and A1-B5",
}
INNS = "map: {buildings: {A1-B5: inn, A1-B2: inn, A3-B1: town_hall}}"


def test_each_mistaken_line_is_told_its_fix():
    text = "rule slips:\n" + "".join(f"    {line}\n" for line in MISTAKES)
    told = {p.span.line_text.strip(): str(p) for p in problems_of(DUEL, rules(text, INNS))}
    assert {line: told[line] for line, fix in MISTAKES.items() if fix not in told[line]} == {}


def test_a_variable_of_a_hexside_is_told_what_to_use():
    (problem,) = problems_of(DUEL, "variables: {hexside: {crossed: {type: flag, default: no}}}")
    assert '"list of hex"' in problem.hint


@pytest.mark.parametrize(
    "text",
    [
        "spells: {spark: {cost: 1}}",
        "units: {witch: {extends: mage}}",
        "units: {mage: {movement: 3}}",
        "units: {pikemen: {skill: 20}}",
        "phases: {prayer: {before: magic_1}}",
        "variables: {unit: {pet: {type: spell, optional: yes}}}",
    ],
)
def test_yaml_that_needs_another_pack_is_told_which(text):
    assert '"requires: [magic]"' in problems_of(DUEL, text)[0].hint


def test_a_places_name_is_its_hex_in_rules_and_orders():
    moved = "sides: {red: {units: {r2: {at: Town Hall}}}}\nstart: {phase: movement_1}"
    state = game_of(DUEL, f"{INNS}\n{moved}").start()
    formulas = {
        "distance(mill, town_hall)": 4,
        'distance(r2, "Town Hall")': 0,
        "distance(r2, buildings.mill)": 4,
        "count(town_hall.units)": 1,
        "count(around(inn, 0) + mill)": 3,
        "r2.hex in [mill, town_hall]": True,
        "r2 in town_hall": True,
        "r2.hex in mill or r2.hex is mill or r2.hex in inn": False,
        "mill.capacity": 2,
    }
    assert {text: state.evaluate(text) for text in formulas} == formulas
    with pytest.raises(MalformedOrder, match="A1-B2 and A1-B5"):
        state.apply("move r2 inn")
    with pytest.raises(MalformedOrder, match='did you mean "town_hall"'):
        state.apply("move r2 town_hal")
    for name in ("town_hall", "Town Hall"):
        other = game_of(DUEL, f"{INNS}\nstart: {{phase: movement_1}}").start()
        other.apply(f"move r2 {name}")
        assert other.evaluate("r2.hex") == "A3-B1"


def test_a_save_is_neither_a_mod_nor_a_scenario(write):
    assert command("run", "duel.yaml", "--until-turn", 1, "--save", "kept.json").status == 0
    for words in (("run", "duel.yaml", "--mod"), ("simulate",), ("check",), ("map",)):
        result = command(*words, "kept.json")
        assert result.status == 1 and "melthoen resume kept.json" in result.err


def test_a_pack_stands_for_its_one_scenario_and_names_several(write):
    files = [write("raid/pack.yaml", "pack: raid\nunits: {pikemen: {strength: 2}}")]
    files.append(write("raid/scenarios/duel.yaml", DUEL))
    with zipfile.ZipFile("raid.zip", "w") as archive:
        for name in files:
            archive.write(name)
    for target in ("raid", "raid.zip"):
        assert command("eval", target, "b1.strength").out.split()[-1] == "2"
    assert command("run", "raid.zip", "--until-turn", 1).status == 0
    write("raid/scenarios/ambush.yaml", DUEL.replace("scenario: duel", "scenario: ambush"))
    result = command("simulate", "raid")
    assert result.status == 1 and "ambush and duel" in result.err
    assert "melthoen run ambush --mod raid" in result.err
    assert command("run", "ambush", "--mod", "raid", "--until-turn", 1).status == 0
