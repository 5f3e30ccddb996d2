"""Kinds, records and the values of their fields."""

from fractions import Fraction

import pytest

from melthoen.core.types import NEVER


def test_a_mod_changes_only_the_fields_that_it_gives(load):
    pikemen = load("units: {pikemen: {strength: 10}}").records["units"]["pikemen"]
    assert (pikemen["strength"], pikemen["movement"], pikemen.name) == (10, 4, "Pikemen")
    assert (pikemen["weapon"], pikemen["resistance"]) == (None, {"arrows": 0, "bolts": 0})


def test_a_change_to_a_parent_reaches_its_children_whichever_comes_first(load):
    child = "units: {pike_guard: {extends: pikemen, resistance: {bolts: -1}}}"
    parent = "units: {pikemen: {strength: 11, resistance: -2}}"
    for mods in ((child, parent), (parent, child)):
        guard = load(*mods).records["units"]["pike_guard"]
        assert (guard["strength"], guard["resistance"]) == (11, {"arrows": -2, "bolts": -1})
        assert guard.family == {"pike_guard", "pikemen"}
        assert (guard.name, guard["source"]) == ("pike guard", "")


def test_marks_are_kept_for_a_record_and_for_single_fields(load):
    archers = load().records["units"]["archers"]
    assert (archers["source"], archers.sources["strength"]) == ("printed 1.6", "inferred 1.6")


def test_a_new_class_shares_the_costs_of_the_one_it_extends(load):
    content = load("classes: {wagon: {extends: mounted}}\nterrain: {wood: {cost: {wagon: never}}}")
    terrain = content.records["terrain"]
    assert (terrain["field"]["cost"]["wagon"], terrain["wood"]["cost"]["wagon"]) == (2, NEVER)


def read_as(load, type, text):
    mod = f"kinds: {{things: {{singular: thing, fields: {{x: {type}}}}}}}\nthings:\n  one:\n"
    return load(f"{mod}    x: {text}\n").records["things"]["one"]["x"]


@pytest.mark.parametrize(
    ("type", "text", "value"),
    [
        *(("text", text, text) for text in ("0101", "3:1", "no", "on", "08", "+4", "1939-02-30")),
        ("text", '"#ff0000"', "#ff0000"),
        ("whole number", "0101", 101),
        ("whole number", "08", 8),
        ("whole number", "+4", 4),
        ("whole number", '"7"', 7),
        ("whole number", "−2", -2),
        ("number", "1.5", Fraction(3, 2)),
        ("number", "1/3", Fraction(1, 3)),
        ("{type: number, never: yes}", "never", NEVER),
        ("flag", "no", False),
        ("flag", "On", True),
        ("hex", "a2-b3", 7),
        ("hex", "A2 - B3", 7),
        ("hex", "A2–B3", 7),
        ("hex", "mill", 14),
        ("area", "[A1-B2 to A2-B1, mill]", 0b100_0000_0110_0011),
        ("area", "road", 0b11111_00000),
        ("direction", "south west", 4),
        ("side", "blue", 1),
        ("side", "player 1", 0),
        ("list of numbers", "[1, 2]", (1, 2)),
        ("{type: number, per: classes}", "2", {"foot": 2, "mounted": 2}),
    ],
)
def test_a_scalar_is_read_as_its_declaration_says(load, type, text, value):
    assert read_as(load, type, text) == value


def test_keys_are_read_as_written(load):
    assert list(load("regiments: {no: {}, on: {}}").records["regiments"]) == ["no", "on"]


def test_a_kind_may_refer_to_itself(load):
    assert read_as(load, "thing", "one").id == "one"


def test_code_keeps_its_place_and_is_shared_by_heirs(load):
    aims = load("""
        victory:
          first:
            count: |
              1 + 2
          second: {extends: first}
    """).records["victory"]
    code = aims["first"]["count"]
    span = code.excerpt.span(1, 5)
    assert (span.line_text[span.column - 1], code.pack) == ("2", "a")
    assert aims["second"]["count"] is code


def test_phases_slip_in_anywhere(load):
    content = load(
        "phases: {dawn: {before: movement_1}, noon: {after: dawn}, night: {}}",
        "phases: {omens: {before: movement_1}, fire: {after: weather}}",
    )
    order = [id for id in content.records["phases"] if not id.endswith("2")]
    assert order[:4] == ["dawn", "noon", "omens", "movement_1"]
    assert order[-3:] == ["weather", "fire", "night"]
    assert content.records["phases"]["omens"].index == 2


def test_a_constant_is_a_number_unless_it_says_otherwise(load):
    constants = load("constants: {front_rank: 3, foe: {type: unit type, value: rabble}}").constants
    assert (constants["front_rank"].value, constants["foe"].value.id) == (3, "rabble")
    assert constants["front_rank"].source == "designed 9"


def test_a_table_has_bands_and_parts(load):
    table = load().tables["melee_table"]
    assert table.rows.positions.starts == (1, 3, 5, 7, 9)
    assert table.columns.positions.starts[:4] == (Fraction(1, 3), Fraction(1, 2), 1, Fraction(3, 2))
    assert (table.parts, table.cells[0][0]) == (("attacker", "defender"), (4, 0))


def test_a_table_may_be_by_id_and_hold_records(load):
    table = load("""
        tables:
          t:
            type: state
            columns: [2 or more, 1 or less]
            rows: {mounted: [ordered, panicked], foot: [ordered, dispersed]}
    """).tables["t"]
    assert table.rows.positions == {"mounted": 0, "foot": 1}
    assert [cell.id for cell in table.cells[0]] == ["panicked", "ordered"]
