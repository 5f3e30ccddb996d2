"""Each slip in a pack gets one message, at its place, with the likely fix."""

import pytest

MODS = [
    ("unit: {x: {extends: pikemen}}", 'a pack has no section "unit"', '"units"?'),
    ("units:\npikemen: {strength: 1}", 'no section "pikemen"', 'indent it under "units:"'),
    ("units: {pikmen: {strength: 7}}", 'the new unit "pikmen" needs', '"pikemen"?'),
    ("units: {pikemen: {strength:7}}", '"strength:7"', "a space after the colon"),
    ("units: {pikemen: {strength: 1,5}}", 'no field "5"', "comma"),
    ("units: {pikemen: {strength: 3:1}}", "must be a whole number", '"3:1"'),
    ("units: {pikemen: {strength: 1939-02-30}}", "must be a whole number", "1939"),
    ("units: {pikemen: {strength: }}", "must be a whole number", "empty"),
    ("units: {pikemen: {strength: -1}}", "must be at least 0", ""),
    ("units: {pikemen: {strength: 1234567890123456}}", "whole number", "15 digits"),
    ("units: {pikemen: {strength: 1.5}}", "must be a whole number", '"1.5"'),
    ('terrain: {snow: {cost: "1,5"}}', "must be a number or never", "with a point"),
    ("dice: {big: {sides: 1001}}", "must be at most 1000", '"1001"'),
    ("units: {pikemen: {fights: 1}}", "must be yes or no", '"1"'),
    ("units: {pikemen: {name: [x]}}", "must be text, not a list", "quotes"),
    ("units: {pikemen: {weapon: [bow]}}", "the id of one of the weapons", "not a list"),
    ("phases: {melee_1: {tags: {a: b}}}", "must be a list", "not a mapping"),
    ("units: {pikemen: {weapon: bows}}", 'there is no weapon "bows"', '"bow"?'),
    ("units: {pikemen: {look: {color: red}}}", 'a look has no field "color"', '"colour"?'),
    ("units: {pikemen: {look: {colour: #ff0000}}}", '"#" starts a comment', "quotes"),
    ("units:\n  pikemen:\n    polish: #ff0000", '"#" starts a comment', "quotes"),
    ("units: {pikemen: {source: mine}}", "printed, inferred or designed", ""),
    ("units: {pikemen: 7}", "must be a mapping of fields", ""),
    ("units:\n  x:\n  strength: 3", "stands among the units", "indent it"),
    ("units: {x: {extend: pikemen}}", 'no field "extend"', '"extends"?'),
    ("units: {x: {extends: pikmen}, y: {extends: x}}", 'no unit type "pikmen"', '"pikemen"?'),
    ("units: {x: {extends: y}, y: {extends: x}}", "in a circle", "x -> y -> x"),
    ("units: {Pikemen: {strength: 3}}", "differ only in letter case", "units.yaml:"),
    ("units: {war dogs: {extends: pikemen}}", "cannot be the id", '"war_dogs"'),
    ("units:\n  pikemen: {}\n  pikemen: {}", "a.yaml:3:3", "given twice, here and at a.yaml:2"),
    ("terrain: {snow: {cost: {foot: 1}}}", 'gives nothing for the class "mounted"', ""),
    ("terrain: {snow: {cost: {foot: 1, monted: 2}}}", 'no class "monted"', '"mounted"?'),
    ("terrain: {snow: {cost: 0}}", "must be more than 0", ""),
    ("terrain: {snow: {cost: -1}}", "must be more than 0", ""),
    ("terrain: {snow: {cost: 1, symbol: w}}", 'the symbol of "wood" already', ""),
    ("classes: {flying: {}}", 'the new class "flying" needs an entry in "cost"', "extends"),
    ("kinds: {units: {fields: {x: flag}}}", 'the new field "x" has no default', "optional"),
    ("kinds: {units: {fields: {x: {type: flag, defualt: no}}}}", '"defualt"', '"default"?'),
    ("kinds: {units: {fields: {x: bool}}}\nunits: {rabble: {x: yes}}", 'type "bool"', '"flag"?'),
    ("kinds: {units: {x: {type: flag}}}\nunits: {rabble: {x: yes}}", 'no key "x"', "fields"),
    ("kinds: {unit: {fields: {x: flag}}}", 'the kind "unit" is new', '"units"?'),
    ("kinds: {dice: {fields: {sides: {maximum: 1000000}}}}", "the engine settles", ""),
    ("kinds: [x]", '"kinds" must be a mapping', ""),
    ("statuses: {lost: {}}", "the engine settles", ""),
    ("variables: {units: {x: {type: flag, default: no}}}", 'no key "units"', '"unit"?'),
    ("variables: {unit: {x: flag}}", "needs a starting value", "default"),
    ("variables: {unit: [x]}", '"unit" must be a mapping', ""),
    ("constants: {x: {valeu: 3}}", 'a constant has no key "valeu"', '"value"?'),
    ("constants: {x: yes}", "must be a number", "type:"),
    ("tables: {melee_table: {rows: {1-2: [1/1, 2/2]}}}", "has 2 cells", "8 columns"),
    ("tables: {melee_table: {rows: {1-2: {3:7: 1/1}}}}", 'no column "3:7"', ""),
    ("tables: {melee_table: {rows: {1-2: {3:1: 4}}}}", "has 2 parts", "attacker/defender"),
    ("tables: {t: {rows: {1-3: 1, 3-4: 2}}}", '"3-4" overlaps "1-3"', ""),
    ("tables: {t: {rows: {1-3: 1, 5-6: 2}}}", "a gap between", ""),
    ("tables: {t: {rows: {foot: 1}}}", 'gives nothing for the class "mounted"', ""),
    ("remove: [units.slinger]", "cannot be removed", '"slingers"?'),
    ("remove: [slingers]", "lists paths", '"units.slingers"?'),
    ("remove: [kinds.units]", "is the engine's", ""),
    ("remove: [units.pikemen]", "duel.yaml:25", "was removed at a.yaml:1"),
    ("remove: [terrain.wood]", "duel.yaml:7:12", "was removed at a.yaml:1"),
    ("remove: [units.rabble]\nsides: {red: {units: [{type: rabble}]}}", "a.yaml:2", "removed"),
    ("phases: {x: {before: y}, y: {before: x}}", "in a circle", "x -> y -> x"),
    ("phases: {melee_1: {tags: {remove: [mele]}}}", "not in the list", '"melee"?'),
    ("sides: {rde: {units: [{type: pikemen}]}}", 'no side "rde"', '"red"?'),
    ("sides: {player 3: {units: [{type: pikemen}]}}", 'no side "player 3"', "red, blue"),
    ("sides: {red: {units: [{id: B1, type: rabble}]}}", "a.yaml:1", "two pieces have the id"),
    ("sides: {red: {units: {add: [{id: r1, type: rabble}]}}}", "two pieces", "duel.yaml:20"),
    ("sides: {red: {units: {remove: [r9]}}}", 'no piece "r9"', "r1, r2"),
    ("sides: {red: {units: [{id: a b, type: rabble}]}}", "cannot be the id of a piece", ""),
    ("sides: {red: {units: {r1: {at: A9-B9}}}}", 'no hex "A9-B9"', "A1-B1 to A3-B5"),
    ("map: {edges: {stream: [[A1-B1, A3-B3]]}}", "are not neighbours", "A1-B2, A2-B1"),
    ("map: {building: {A1-B1: inn}}\nvictory: [{hold: inn}]", '"building"', '"buildings"?'),
    ("map: {buildings: {A1-B1: inn, a1-b1: stable}}", "this hex is given twice", ""),
    ("victory: [{hold: [town_hall]}]", '"town_hall" is not on this map', ""),
    ("regions: {x: [y], y: [x]}", "in a circle", "x -> y -> x"),
    ("start: {wether: rain}", 'no variable "wether"', '"weather"?'),
    ("units: {pikemen: {weapon: “bow”}}", "there is no weapon", "curly quotes"),
    ("```yaml\nunits: {}\n```", "a Markdown fence", "delete both"),
    ("rules: [x]", "must be a block of text", "rules: |"),
]
SCENARIOS = [
    ('"= = = = ="', '"= = = ="', "duel.yaml:8:7: error: row 2 has 4 hexes"),
    ('". f . h ."', '". f . q ."', 'duel.yaml:9:14: error: there is no terrain or symbol "q"'),
    ("turns: 6", "turn: 6", 'did you mean "turns"?'),
    ("turns: 6", "", "does not say how long it lasts"),
    ("sides:", "side:", 'did you mean "sides"?'),
    ("map:", "mapp:", 'did you mean "map"?'),
    ("rows:", "row:", 'did you mean "rows"?'),
    ("wind: N", "wind: E", 'this map has no direction "E"'),
    ("type: pikemen", "typ: pikemen", 'did you mean "type"?'),
]


@pytest.mark.parametrize(("mod", "cause", "fix"), MODS)
def test_a_slip_in_a_mod(faults, mod, cause, fix):
    [fault] = faults(mod)
    assert ": error: " in fault and cause in fault and fix in fault


@pytest.mark.parametrize(("right", "wrong", "words"), SCENARIOS)
def test_a_slip_in_a_scenario(faults, duel, right, wrong, words):
    [fault] = faults(scenario=duel.replace(right, wrong))
    assert words in fault


def test_every_fault_is_found_in_one_run_and_the_rest_is_kept(attempt):
    content = attempt("""
        units:
          pikemen: {strenght: 7, movement: 5}
          archers: {weapon: gun}
        variables: {unit: {luck: {type: numbr, default: 0}}}
    """)
    assert [problem.span.line for problem in content.problems] == [2, 3, 4]
    assert content.records["units"]["pikemen"]["movement"] == 5
    assert "luck" in content.broken
