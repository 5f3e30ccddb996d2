"""How one pack changes another's."""

import pytest


def test_list_edits_from_unrelated_mods_combine(load):
    content = load(
        "phases: {melee_1: {tags: {add: [a, b]}}, fire: {tags: {add: hot}}}",
        "phases: {melee_1: {tags: {add: [c], before: b, remove: [melee]}}}",
    )
    phases = content.records["phases"]
    assert (phases["melee_1"]["tags"], phases["fire"]["tags"]) == (("a", "c", "b"), ("hot",))


def test_a_plain_list_replaces_and_an_edit_reaches_what_is_inherited(load):
    phases = load("""
        phases:
          melee_1: {tags: [x]}
          extra: {extends: melee_1, tags: {add: [y]}}
    """).records["phases"]
    assert (phases["melee_1"]["tags"], phases["extra"]["tags"]) == (("x",), ("x", "y"))


def test_one_cell_of_a_table_changes(load):
    before = load().tables["melee_table"].cells
    after = load("tables: {melee_table: {rows: {3-4: {3:1: 0/9}}}}").tables["melee_table"].cells
    changed = [(r, c) for r in range(5) for c in range(8) if before[r][c] != after[r][c]]
    assert (changed, after[1][5]) == ([(1, 5)], (0, 9))


def test_a_column_can_be_taken_out(load):
    table = load("tables: {melee_table: {columns: {remove: [1:3]}}}").tables["melee_table"]
    assert (table.columns.labels[0], table.cells[0][0]) == ("1:2", (3, 0))


def test_a_later_range_cuts_into_earlier_ones(load):
    content = load("weather: {clear: {next: {3-4: storm, 9-10: rain}}}")
    bands = content.records["weather"]["clear"]["next"]
    assert (bands.labels, bands.starts) == (("1-2", "3-4", "5-7", "8", "9-10"), (1, 3, 5, 8, 9))
    assert [one.id for one in bands.values] == ["clear", "storm", "clear", "windy", "rain"]


def test_removing_records_where_and_lets_a_pack_start_afresh(load):
    content = load("""
        remove: [units.slingers, units.archers.weapon, states.panicked, constants.front_rank]
        states: {panicked: {}}
    """)
    assert "slingers" not in content.records["units"]
    assert content.records["units"]["archers"]["weapon"] is None
    assert content.records["states"]["panicked"]["source"] == ""
    assert str(content.removed["units", "slingers"]) == "a.yaml:1"
    assert ("constants", "front_rank") in content.removed
    assert ("states", "panicked") not in content.removed


def test_two_mods_may_remove_the_same_thing(load):
    assert "slingers" not in load(*["remove: [units.slingers]"] * 2).records["units"]


def test_two_unrelated_mods_set_one_field(attempt):
    content = attempt("\nunits:\n  pikemen: {strength: 10}", "units: {pikemen: {strength: 11}}")
    [warning] = content.problems
    assert (warning.severity, str(warning.span)) == ("warning", "b.yaml:1")
    assert "units.pikemen.strength" in warning.message and "a.yaml:2" in warning.message
    assert content.records["units"]["pikemen"]["strength"] == 11


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("variables: {unit: {x: {type: flag, default: no}}}",) * 2,
        ("map: {terrain: {A1-B1: wood}}", "map: {terrain: {a1-b1: hill}}"),
        ("turns: 3", "turns: 4"),
        ("units: {slingers: {strength: 5}}", "remove: [units.slingers]"),
        ("tables: {wind_shift: {rows: {1-2: 2}}}", "tables: {wind_shift: {rows: {1-2: 3}}}"),
    ],
)
def test_other_clashes_are_warnings_too(faults, first, second):
    [warning] = faults(first, second)
    assert warning.startswith("b.yaml:1") and "warning" in warning and "a.yaml:1" in warning


@pytest.mark.parametrize("link", ["requires: [a]", "after: [a]"])
def test_a_mod_that_builds_on_another_changes_it_without_a_warning(load, link):
    content = load(
        "units: {x: {extends: pikemen, strength: 1}}", f"{link}\nunits: {{x: {{strength: 2}}}}"
    )
    assert content.records["units"]["x"]["strength"] == 2


def test_settings_need_no_file(load):
    content = load(
        "units: {pikemen: {strength: 1}}",
        settings=[
            "units.pikemen.strength=10",
            "constants.front_rank = 3",
            "tables.melee_table.rows.1-2.3:1=0/7",
            "sides.red.units.r1.at=A1-B5",
            "map.terrain.A1-B1=hill",
            "turns=2",
        ],
    )
    assert content.records["units"]["pikemen"]["strength"] == 10
    assert (content.constants["front_rank"].value, content.turns) == (3, 2)
    assert content.tables["melee_table"].cells[0][5] == (0, 7)
    assert (content.pieces[0].at, content.map.terrain[0].id) == (4, "hill")


@pytest.mark.parametrize(
    ("setting", "start", "words"),
    [
        ("units.pikemen.strenght=10", "--set:1:15", 'did you mean "strength"?'),
        ("units.pikemen.strength=ten", "--set:1:24", "a whole number"),
        ("constants.front_rnk=3", "--set:1:11", 'did you mean "front_rank"?'),
        ("units.pikemen.strength", "--set:1:1", "a path, = and a value"),
    ],
)
def test_a_faulty_setting(faults, setting, start, words):
    [fault] = faults(settings=[setting])
    assert fault.startswith(start) and words in fault
