import pytest
from serving import FIELD, TO_MELEE, hostile, table_of, write
from support import command, rules

import melthoen
from melthoen.pages.steps import replayed_steps
from melthoen.saves import Match
from melthoen.table.requests import carry_out

pytestmark = pytest.mark.slow


def ask(table, name, /, **details):
    return carry_out(table, name, {"version": table.version, **details})


def rearrange(table):
    ask(table, "setup")
    for edit in (
        {"edit": "place", "piece": "r1", "hex": "A5-B7"},
        {"edit": "add", "type": "heavy_cavalry", "side": "red", "hex": "A1-B2"},
        {"edit": "change", "piece": "b1", "variable": "strength", "value": "3"},
        {"edit": "change", "piece": "b1", "variable": "state", "value": "dispersed"},
        {"edit": "remove", "piece": "r4"},
    ):
        assert "error" not in ask(table, "edit", **edit)


def exported(table, folder, *mods):
    """The exported scenario, once `check` has passed it, as it starts."""
    found = ask(table, "export")
    assert found["problems"] == ""
    (folder / "elsewhere").mkdir(exist_ok=True)
    path = write(folder / "elsewhere", found["name"], found["text"])
    checked = command("check", path, *(part for mod in mods for part in ("--mod", mod)))
    assert checked.status == 0, checked.err
    return melthoen.load(path, mods).start(1)


def pieces(state):
    units = state.position()["units"].items()
    keys = ("side", "type", "at", "strength", "state")
    return {id: [unit[key] for key in keys] for id, unit in units if unit["at"]}


def test_a_set_up_is_played_and_exported_alike(table, tmp_path):
    rearrange(table)
    started = exported(table, tmp_path)
    ask(table, "play", keep=True)
    assert pieces(started) == pieces(table.now.state)
    assert pieces(started)["b1"][3:] == [3, "dispersed"]
    assert started.evaluate("b1.type.strength") == 9
    assert "pikes_hold_the_road" in started.game.rules["rule"]
    assert "r4" not in pieces(started)
    assert started.scores == table.now.state.scores == {"red": 5, "blue": 0}
    opening, _ = next(replayed_steps(table.now.match))
    assert pieces(opening) == pieces(started)


def test_in_mid_game_the_phase_begins_again_and_the_save_still_replays(table):
    table.order("end")
    rearrange(table)
    ask(table, "play", keep=True)
    table.order("move heavy_cavalry_1 A1-B3")
    *_, replayed = Match.loads(ask(table, "save")["text"]).retrace()
    assert replayed.state.hash == table.now.state.hash


def test_edits_can_be_undone_or_dropped(table):
    table.order("end")
    before = table.now
    rearrange(table)
    ask(table, "undo")
    assert "r4" in table.now.scene["places"]
    ask(table, "play", keep=False)
    assert table.now is before


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["monastery", "stream", "crossroads"])
def test_a_shipped_scenario_comes_back_as_it_was(scenario, tmp_path):
    table = table_of(scenario)
    ask(table, "setup")
    started, original = exported(table, tmp_path), table.now.match.state
    assert started.position() == original.position()
    assert started.game.content.story == original.game.content.story
    assert started.game.rules["rule"].keys() == original.game.rules["rule"].keys()


def test_a_battle_under_way_is_exported_with_its_map_and_phase(table, tmp_path):
    table.now.match.change(dice=[1, 1])
    for order in ("cast rm mire A5-B2", *TO_MELEE, "attack A3-B4"):
        table.order(order)
    ask(table, "setup")
    started, original = exported(table, tmp_path), table.now.match.state
    assert (pieces(started), started.phase) == (pieces(original), "melee_1")
    assert started.scores == original.scores
    map = started.game.content.map
    assert map.terrain[map.grid.find("A5-B2")].id == "marsh"


def test_an_export_keeps_the_mods_and_the_settings(field, tmp_path):
    text = "units: {giants: {extends: rabble, strength: 20}}\nvictory: {flour: {points: 9}}"
    mod = write(tmp_path, "giants.yaml", text)
    settings = ["units.pikemen.strength=11", "victory.losses.points=2", "turns=5"]
    table = table_of(field, mod, "night", "court_mage", settings=settings)
    ask(table, "setup")
    started = exported(table, tmp_path)
    content = started.game.content
    assert {"night", "court_mage"} <= {pack.id for pack in content.packs}
    assert content.records["units"]["giants"]["strength"] == 20
    assert [aim["points"] for aim in content.records["victory"].values()] == [2, 9]
    assert (content.records["units"]["pikemen"]["strength"], content.turns) == (11, 5)
    assert pieces(started) == pieces(table.now.match.state)


def test_an_export_says_if_a_mod_brings_a_removed_piece_back(field):
    table = table_of(field, "court_mage")
    ask(table, "setup")
    ask(table, "edit", edit="remove", piece="court_mage")
    assert "this adds court_mage" in ask(table, "export")["problems"]


def test_a_mod_that_builds_on_the_scenario_is_kept(tmp_path):
    mod = write(tmp_path, "more.yaml", "requires: [tithe]\nvictory: {granaries: {points: 3}}")
    table = table_of("tithe", mod)
    ask(table, "setup")
    ask(table, "edit", edit="remove", piece="r1")
    started = exported(table, tmp_path)
    assert started.game.content.records["victory"]["granaries"]["points"] == 3
    assert "r1" not in started.piece_ids


def test_a_mod_that_cannot_be_written_in_is_required(field, tmp_path):
    mod = write(tmp_path, "no_flour.yaml", "requires: [field]\nremove: [victory.flour]")
    table = table_of(field, mod)
    ask(table, "setup")
    content = exported(table, tmp_path, field, mod).game.content
    assert list(content.records["victory"]) == ["losses"]


def test_a_variant_of_another_scenario_loses_the_pieces_that_are_removed(tmp_path):
    table = table_of(write(tmp_path, "v.yaml", "scenario: variant\nrequires: [tithe]\nturns: 2"))
    ask(table, "setup")
    ask(table, "edit", edit="remove", piece="r1")
    assert set(pieces(exported(table, tmp_path))) == set(pieces(table.now.match.state)) - {"r1"}


def test_names_that_are_markup_survive(tmp_path):
    table = table_of(write(tmp_path, "field.yaml", hostile(FIELD)))
    ask(table, "setup")
    before, after = table.now.state.game.content, exported(table, tmp_path).game.content
    assert (after.title, after.records["sides"]["red"].name) == (before.title, before.title)


def test_an_export_that_cannot_pass_says_why_and_is_still_given(tmp_path):
    text = FIELD + rules("rule hero:\n    add r4.strength to score when side is red")
    table = table_of(write(tmp_path, "field.yaml", text))
    rearrange(table)
    found = ask(table, "export")
    assert '"r4"' in found["problems"]
    assert "rule hero" in found["text"]


@pytest.mark.parametrize(
    "edit",
    [
        {"edit": "place", "piece": "nobody", "hex": "A1-B1"},
        {"edit": "place", "piece": "r1", "hex": "A99-B1"},
        {"edit": "add", "type": "dragons", "side": "red", "hex": "A1-B1"},
        {"edit": "add", "type": "rabble", "side": "red", "hex": ""},
        {"edit": "change", "piece": "r1", "variable": "strength", "value": "many"},
        {"edit": "change", "piece": "r1", "variable": "strength", "value": "9" * 5000},
        {"edit": "change", "piece": "r1", "variable": "id", "value": "r2"},
    ],
)
def test_a_bad_edit_changes_nothing(table, edit):
    ask(table, "setup")
    before = table.now.state.hash
    assert ask(table, "edit", **edit)["error"]
    assert table.now.state.hash == before


def test_an_overstacked_hex_is_reported_as_check_would(table):
    ask(table, "setup")
    for piece in ("r2", "r3"):
        ask(table, "edit", edit="place", piece=piece, hex="A3-B2")
    found = ask(table, "export")
    assert "A3-B2 is overstacked" in found["problems"]
    assert "requires: [melthoen, magic]\n" in found["text"]


def test_reinforcements_keep_their_time_and_those_placed_are_there_at_once(tmp_path):
    late = (
        "      - {id: b3, type: rabble, arrives: 2}\n      - {id: b4, type: rabble, arrives: 3}\n"
    )
    table = table_of(write(tmp_path, "field.yaml", FIELD.replace("victory:", f"{late}victory:")))
    ask(table, "setup")
    ask(table, "edit", edit="place", piece="b3", hex="A2-B7")
    assert pieces(exported(table, tmp_path))["b3"][2] == "A2-B7"
    ask(table, "play", keep=True)
    while table.now.state.turn < 2:
        table.order("end")
    ask(table, "setup")
    started = exported(table, tmp_path)
    assert pieces(started) == pieces(table.now.state)
    assert [piece.type["arrives"] for piece in started.game.content.pieces[-2:]] == [1, 2]
