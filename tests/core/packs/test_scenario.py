"""Scenarios and maps, and mods that patch them."""

import pytest

from melthoen.core.hooks import hookimpl
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_map, read_packs


def test_the_scenario_gives_pieces_and_starting_values(load):
    content = load()
    assert (content.scenario, content.turns, content.start_phase.id) == ("duel", 6, "melee_1")
    assert [(p.id, p.side, p.at) for p in content.pieces] == [
        ("r1", 0, 6),
        ("r2", 0, 0),
        ("b1", 1, 7),
    ]
    assert [piece.variables["strength"] for piece in content.pieces] == [12, 3, 9]
    assert (content.start["weather"].id, content.start["wind"]) == ("clear", 0)


def test_a_piece_with_its_own_fields_has_an_altered_copy_of_its_type(load):
    content = load()
    archers, altered = content.records["units"]["archers"], content.pieces[1].type
    assert (altered["endurance"], archers["endurance"]) == (60, 45)
    assert altered.base is archers and (altered.id, altered.index) == ("archers", archers.index)


def test_a_mod_patches_the_scenario(load):
    content = load("""
        requires: [duel]
        turns: 9
        victory: [{side: red, hold: mill, points: 5}]
        sides:
          red:
            barricades: 2
            units: {r1: {state: dispersed}, remove: [r2], add: [{type: rabble, at: A1-B2}]}
          green: {home: north}
    """)
    assert [piece.id for piece in content.pieces] == ["r1", "rabble_1", "b1"]
    assert (content.pieces[0].at, content.pieces[0].variables["state"].id) == (6, "dispersed")
    assert [side["barricades"] for side in content.side_variables] == [2, 0, 0]
    assert (content.turns, content.records["victory"]["victory_1"]["hold"]) == (9, 1 << 14)


def test_a_mod_gives_a_piece_to_a_player_of_any_scenario(load, faults, duel):
    mod = "sides: {player 2: {units: [{type: rabble}]}}"
    added = load(mod, mod).pieces[3:]
    assert [(p.id, p.side, p.at) for p in added] == [("rabble_1", 1, None), ("rabble_2", 1, None)]
    assert load(mod, scenario=None).pieces == ()
    [fault] = faults(mod.replace("rabble", "rable"), scenario=None)
    assert 'did you mean "rabble"?' in fault


def test_a_mod_patches_the_map(load):
    content = load("""
        map:
          terrain: {A1-B1: hill, A3-B1 to A3-B2: m}
          buildings: {A3-B5: none, A1-B5: inn}
          barricades: [road]
          edges: {ford: [[A1-B4, A1-B3]], none: [[A2-B3, A2-B4]]}
          regions: {road: {remove: [A2-B1 to A2-B3]}, beds: inn}
    """)
    map = content.map
    assert [map.terrain[hex].id for hex in (0, 2, 10, 11)] == ["hill", "wood", "marsh", "marsh"]
    assert {hex: one.id for hex, one in map.layers["building"].items()} == {4: "inn"}
    assert map.layers["barricade"] == {8: True, 9: True}
    assert {pair: one.id for pair, one in map.hexsides.items()} == {(2, 3): "ford"}
    assert content.regions == {"road": 0b11 << 8, "beds": 1 << 4}


def test_holes_a_legend_and_a_pointy_grid(load):
    content = load(
        scenario="""{scenario: s, turns: 1, sides: [a, b], map: {
            rows: ["- 7 wood", ". . x"], legend: {7: hill, x: none}, grid: {tops: pointy}}}"""
    )
    assert [one and one.id for one in content.map.terrain[:3]] == [None, "hill", "wood"]
    assert (content.map.grid.hexes, content.map.grid.pointy) == ((1, 2, 3, 4), True)


def test_the_village_can_be_labelled_anew(load):
    map = '{from: village, grid: {labels: "{column:02}{row:02}"}, terrain: {0101: pond}}'
    content = load(scenario=f"scenario: s\nturns: 1\nsides: [a, b]\nmap: {map}")
    assert content.map.layers["building"][content.map.grid.find("2911")].id == "monastery"
    assert content.map.terrain[0].id == "pond" and all(content.regions.values())


CONVERTED = """\
legend: {"1": wood, "7": tile_7}
rows: ["1 7", "7 1"]
building: {R2C1: mill}
units: [{side: red, id: r1, type: pikemen, at: R1C2}]
"""


@pytest.fixture
def converted(write, plug_in):
    @hookimpl
    def melthoen_read_map(path):
        return CONVERTED if path.endswith(".odd") else None

    plug_in(melthoen_read_map=melthoen_read_map)
    write({"x.odd": ""})


def test_a_lone_converted_map_has_stand_ins(converted):
    content = load_content(read_map("x.odd"))
    assert content.problems == ()
    assert [one.id for one in content.map.terrain] == ["wood", "tile_7", "tile_7", "wood"]
    assert (list(content.records["sides"]), content.pieces[0].at) == (["red"], 1)


def test_a_lone_map_keeps_what_it_can_of_its_pieces(write):
    write({"m.yaml": "rows: [w]\nunits: [{side: 1, type: rabble, strength: 3, regiment: first}]"})
    content = load_content(read_map("m.yaml"))
    assert [problem.severity for problem in content.problems] == ["warning"]
    assert (content.pieces[0].variables["strength"], content.pieces[0].type["regiment"]) == (
        3,
        None,
    )


def test_in_a_scenario_an_unnamed_tile_needs_a_legend(converted, write):
    scenario = "scenario: s\nturns: 1\nsides: {red: {units: [{id: r1, type: rabble}]}, blue: {}}\n"
    write({"s.yaml": scenario + "map: x.odd"})
    [problem] = load_content(read_packs("s.yaml")).problems
    assert str(problem.span) == "x.odd:1" and "legend: {tile_7: ...}" in problem.hint

    write({"s.yaml": scenario + "map: {from: x.odd, legend: {tile_7: marsh, tile_1: hill}}"})
    content = load_content(read_packs("s.yaml"))
    assert content.problems == ()
    assert [one.id for one in content.map.terrain[:2]] == ["hill", "marsh"]
    assert [(piece.type.id, piece.at) for piece in content.pieces] == [("rabble", 1)]
    assert content.map.layers["building"][2].id == "mill"
