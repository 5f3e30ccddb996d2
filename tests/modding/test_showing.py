import pytest
from support import command, rules

from melthoen import load
from melthoen.modding.diff import changes
from melthoen.saves import Match

pytestmark = pytest.mark.slow

MOD = rules(
    """\
    rule woods:
        "Woods help."
        add 2 to defence when unit.hex is wood
    replace rule pikes_stand_firm:
        add 5 to defence when unit is pikemen
    remove rule pikes_meet_charge
    """,
    """\
    units:
      pikemen: {strength: 10}
      guards: {extends: pikemen, movement: 5}
    tables: {melee_table: {rows: {1-2: {3:1: 0/3}}}}
    remove: [units.slingers]
    """,
)


@pytest.fixture
def show(write):
    write("mod.yaml", MOD)
    return lambda *arguments: command("show", *arguments, "--mod", "mod.yaml")


def test_a_field_has_its_history(show):
    shown = show("units.pikemen.strength", "--set", "units.pikemen.strength=11", "--json").json
    assert shown["value"] == 11
    assert [(step["value"], step["file"]) for step in shown["history"]] == [
        (11, "--set"),
        (10, "mod.yaml"),
        (9, "melthoen/units.yaml"),
    ]


def test_a_record_says_what_it_inherits_and_what_was_replaced(show):
    lines = [" ".join(line.split()) for line in show("guards").out.splitlines()]
    at = lines.index("strength 10 mod.yaml:2 (from pikemen)")
    assert lines[at + 1].startswith("was 9 melthoen/units.yaml")
    assert show("guards.movement", "--json").json["value"] == 5


def test_a_table_names_its_changed_cells(show):
    assert "rows.1-2.3:1 is set at mod.yaml:4, and was 1/2" in show("melee_table").out


@pytest.mark.parametrize("path", ["defence", "values.defence"])
def test_a_value_lists_the_rules_that_touch_it(show, path):
    shown = show(path, "--json").json
    touching = {rule["rule"]: rule for rule in shown["rules"]}
    assert touching["woods"]["text"] == "add 2 to defence when unit.hex is wood"
    assert (touching["woods"]["file"], touching["woods"]["line"]) == ("mod.yaml", 10)
    assert "pikes_meet_charge" not in touching
    assert shown["value"]["usage"] == "defence(unit: Unit, fight: Fight) gives Number"


def test_actions_rules_and_events(show):
    assert "no_shooting_in_a_storm" in show("actions.shoot").out
    assert "Order: shoot UNIT TARGET" in show("shoot").out
    assert 'It replaces that of "melthoen"' in show("rules.pikes_stand_firm").out
    hooks = show("events", "--json").json["value"]
    assert "enter" in hooks["events"]
    assert "melee" in hooks["procedures"]
    assert "movement" in hooks["moments"]


def test_every_section_can_be_shown(show):
    for section in command("show", "--json").json["value"]:
        assert show(section, "duel.yaml").status == 0, section


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("units.pikeman", 'did you mean "pikemen"?'),
        ("defense", 'did you mean "defence"?'),
        ("rules.defence", 'did you mean "values.defence"?'),
        ("slingers", "removed at mod.yaml:5"),
        ("rules.pikes_meet_charge", "removed at mod.yaml:13"),
        ("nowhere.yaml", "no such file"),
        ("..", "nothing is called"),
    ],
)
def test_a_path_that_leads_nowhere(show, path, words):
    result = show(path)
    assert result.status == 1
    assert words in result.err


def test_a_scenario_and_a_save_give_their_cards(write):
    assert "A duel at the mill" in command("show", "duel.yaml").out
    match = Match(load("duel.yaml"), dice=[5])
    match.apply("attack A2-B3")
    match.save("game.json")
    cards = command("show", "game.json", "--json").json["value"]["cards"]
    assert cards["blue"][0]["strength"] == "8/9"
    assert command("show", "turns", "game.json", "--json").json["value"] == 6


def test_diff_names_each_change_and_no_other(show):
    found = command("diff", "--mod", "mod.yaml", "--json").json["changes"]
    assert {change["path"]: change["change"] for change in found} == {
        "units.pikemen.strength": "changed",
        "units.guards": "added",
        "units.slingers": "removed",
        "tables.melee_table.rows.1-2.3:1": "changed",
        "rules.woods": "added",
        "rules.pikes_stand_firm": "changed",
        "rules.pikes_meet_charge": "removed",
    }
    text = command("diff", "mod.yaml").out
    assert "~ units.pikemen.strength: 9 -> 10   (mod.yaml:2)" in text
    assert "+     add 5 to defence when unit is pikemen" in text


def test_diff_of_a_scenarios_map_and_pieces(write):
    write(
        "mod.yaml",
        """\
        requires: [duel]
        turns: 8
        map: {terrain: {A1-B1 to A1-B2: hill}, edges: {none: [[A1-B3, A1-B4]]}}
        sides: {red: {units: {remove: [r2], r1: {at: A3-B1}}}}
        """,
    )
    found = {c.path: c for c in changes(load("duel.yaml"), load("duel.yaml", ["mod.yaml"]))}
    assert found.keys() == {
        *("turns", "map.terrain", "map.edges.stream"),
        *("sides.red.units.r1.at", "sides.red.units.r2"),
    }
    assert found["map.terrain"].note == "at A1-B1 and A1-B2"
    assert "5 changes" in command("diff", "duel.yaml", "mod.yaml").out


def test_diff_of_little_or_nothing(write):
    assert command("diff").status == 1
    assert (
        command("diff", write("same.yaml", "units: {pikemen: {strength: 9}}")).out.count("9") == 0
    )
    assert "9 -> 3" in command("diff", "--set", "units.pikemen.strength=3").out
    write("any.yaml", "sides: {player 2: {units: [{type: rabble}]}}")
    assert "sides.player 2" in command("diff", "any.yaml").out
