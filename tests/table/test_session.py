import pytest
from serving import FIELD, PIKES, TO_MELEE, table_of, write
from support import command, rules

from melthoen import MelthoenError
from melthoen.saves import Match
from melthoen.table.requests import carry_out

pytestmark = pytest.mark.slow


def ask(table, name, /, **details):
    return carry_out(table, name, {"version": table.version, **details})


def give(table, *orders):
    for order in orders:
        table.order(order)


def edit(table, path, text):
    """Save a file, and let the page look twice, as it does within a second."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    ask(table, "look")
    return ask(table, "look").get("view")


def defence(table):
    accounts = table.now.state.odds("attack A3-B4").accounts
    return int(next(a.result for a in accounts if a.value == "total_defence"))


def test_undo_goes_back_as_far_as_the_last_roll(table):
    give(table, "end", "shoot r4 b1")
    after_roll = table.now.state.hash
    give(table, "move r1 A3-B3", "end")
    table.undo()
    table.undo()
    assert (table.now.state.hash, table.now.match.orders) == (after_roll, ["end", "shoot r4 b1"])
    assert "die roll" in ask(table, "undo")["error"]


def test_undo_does_not_pass_a_random_draw(field, tmp_path):
    mod = rules(
        """
        action wander during magic:
            choose unit from my units
            place(unit, pick from neighbours(unit) otherwise unit.hex)
    """,
        "requires: [magic]",
    )
    table = table_of(field, write(tmp_path, "wander.yaml", mod))
    give(table, "wander r1")
    assert not any(line["kind"] == "roll" for line in table.now.steps[-1]["lines"])
    assert not table.view()["can_undo"]


def test_undo_takes_back_a_bots_answer_too():
    table = table_of("crossroads", players=["human", "idle", "idle"])
    give(table, "end", "end")
    assert "no order is wanted" in ask(table, "order", order="end")["error"]
    table.let_bot_move()
    table.undo()
    assert table.now.match.orders == ["end"]


def test_a_second_click_on_an_old_page_does_nothing(table):
    request = {"version": table.version, "order": "end"}
    carry_out(table, "order", request)
    assert carry_out(table, "order", request)["stale"]
    assert table.now.match.orders == ["end"]


def test_a_refused_order_gives_its_reason(table):
    give(table, "end")
    assert "nothing to shoot with" in ask(table, "order", order="shoot r1 b1")["error"]


def test_a_save_goes_on_at_another_table_and_on_the_command_line(table, tmp_path):
    give(table, *TO_MELEE, "attack A3-B4")
    saved = ask(table, "save")
    other = table_of("crossroads")
    view = ask(other, "load", **saved)["view"]
    assert other.now.state.hash == table.now.state.hash
    assert view["steps"] == table.now.steps
    assert view["setting"]["title"] == "A field"
    path = write(tmp_path, saved["name"], saved["text"])
    assert command("replay", path, "--json").json["hash"] == table.now.state.hash


@pytest.mark.parametrize("text", ["", "scenario: x", '{"melthoen_save": 1', '{"melthoen_save": 1}'])
def test_a_bad_save_is_refused_and_the_game_kept(table, text):
    before = table.now
    assert "old.json" in ask(table, "load", name="old.json", text=text)["error"]
    assert table.now is before


def test_an_edited_mod_reloads_into_the_running_game(table, mod):
    give(table, *TO_MELEE)
    before, position = defence(table), table.now.state.hash
    view = edit(table, mod, PIKES.replace("add 2", "add 12"))
    assert (view["news"], view["problems"]) == ("The rules are reloaded.", "")
    assert (defence(table), table.now.state.hash) == (before + 10, position)
    give(table, "attack A3-B4")
    *_, replayed = Match.loads(ask(table, "save")["text"]).retrace()
    assert replayed.state.hash == table.now.state.hash
    assert ask(table, "replay")["text"].startswith("<!DOCTYPE html>")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PIKES.replace("defence when", "defense when"), "pikes.yaml:5"),
        ('rules: "unclosed', "pikes.yaml:1"),
        (rules("rule none:\n    add 1 / (turn - 1) to score"), "pikes.yaml:4"),
    ],
)
def test_errors_appear_and_the_game_is_kept_until_they_are_mended(table, mod, text, cause):
    give(table, *TO_MELEE)
    before = table.now
    assert cause in edit(table, mod, text)["problems"]
    assert table.now is before
    assert edit(table, mod, PIKES)["problems"] == ""
    assert table.now.state.hash == before.state.hash


def test_a_deleted_mod_is_an_error_until_it_is_back(table, mod):
    mod.unlink()
    ask(table, "look")
    assert "no such file" in ask(table, "look")["view"]["problems"]
    assert edit(table, mod, PIKES)["problems"] == ""


def test_a_new_file_in_a_mods_folder_is_noticed(field, tmp_path):
    (tmp_path / "folder").mkdir()
    write(tmp_path / "folder", "pack.yaml", "pack: folder")
    table = table_of(field, tmp_path / "folder")
    edit(table, tmp_path / "folder" / "units.yaml", "units: {rabble: {strength: 7}}")
    assert table.now.scene["pieces"]["b2"]["strength"] == 7


def test_what_play_has_not_touched_takes_its_new_figure(table, mod, field):
    give(table, *TO_MELEE, "attack A3-B4")
    hurt = table.now.scene["pieces"]["b1"]["strength"]
    assert hurt < 9
    edit(table, mod, "units: {rabble: {strength: 7}, pikemen: {strength: 20}}")
    edit(table, field, FIELD.replace("{A5-B7: mill}", "{A5-B7: mill, A5-B1: inn}"))
    position = table.now.state.position()
    assert [position["units"][id]["strength"] for id in ("b1", "b2")] == [hurt, 7]
    assert position["hexes"]["building"] == {"A5-B1": "inn", "A5-B7": "mill"}


def with_blue(piece):
    return FIELD.replace("victory:", f"      - {piece}\nvictory:")


def test_a_piece_that_is_added_or_changed_in_the_file_is_so_in_the_game(table, field):
    give(table, "end")
    text = with_blue("{id: b3, type: archers, at: A2-B7}").replace("rabble", "slingers")
    view = edit(table, field, text.replace("at: A1-B1", "at: A2-B1"))
    units = table.now.state.position()["units"]
    assert [units["b3"]["at"], units["b2"]["type"], units["r4"]["at"]] == [
        *("A2-B7", "slingers", "A2-B1")
    ]
    for told in ("b3 is added, in A2-B7", "b2 is now of the type slingers", "r4 is now in A2-B1"):
        assert told in view["news"]
    assert (view["left_out"], view["can_restart"]) == ("", False)
    *_, replayed = Match.loads(ask(table, "save")["text"]).retrace()
    assert replayed.state.hash == table.now.state.hash


@pytest.mark.parametrize(
    ("text", "part", "told"),
    [
        (FIELD.replace("at: A3-B2", "at: A2-B2"), "left_out", "r1 has left its first hex"),
        (FIELD.replace("type: pikemen", "type: rabble"), "left_out", "the strength of b1"),
        (FIELD.replace("id: b2", "id: b5").replace("A1-B7", "A2-B7"), "left_out", "b2 is gone"),
        (with_blue("{id: b3, type: archers, at: A3-B3}"), "problems", "no room for b3 in A3-B3"),
    ],
    ids=["moved", "hurt", "removed", "no room"],
)
def test_an_edit_that_play_has_overtaken_is_told_with_a_restart(table, field, text, part, told):
    give(table, "end", "move r1 A3-B3", "end", "attack A3-B4")
    view = edit(table, field, text)
    assert told in view[part]
    assert view["can_restart"]
    assert ask(table, "restart")["view"][part] == ""


def test_what_is_unsaved_is_known(table):
    assert table.unsaved() == []
    give(table, "end")
    ask(table, "setup")
    ask(table, "edit", edit="remove", piece="r4")
    assert table.unsaved() == ["game", "setup"]
    ask(table, "export")
    saved = ask(table, "save")
    assert table.unsaved() == []
    ask(table, "play", keep=True)
    assert table.unsaved() == ["game"]
    ask(table, "load", **saved)
    assert table.unsaved() == []


def test_a_position_that_no_longer_fits_is_kept_and_a_new_game_uses_the_files(table, field):
    give(table, "end")
    smaller = FIELD.replace(
        '    - ". . . . . . ."\n  buildings: {A5-B7: mill}', "  buildings: {A1-B5: mill}"
    )
    give(table, "move r1 A5-B2")
    assert "A5-B2" in edit(table, field, smaller)["problems"]
    assert table.now.match.orders[-1] == "move r1 A5-B2"
    assert ask(table, "restart")["view"]["problems"] == ""
    assert table.now.state.game.content.map.grid.rows == 4


def test_a_rule_that_fails_in_play_changes_nothing(field, tmp_path):
    mod = rules("rule odd:\n    add 1 / (1 - count(units where it.has_shot)) to score")
    table = table_of(field, write(tmp_path, "odd.yaml", mod))
    give(table, "end")
    with pytest.raises(MelthoenError, match=r"odd\.yaml:4"):
        table.order("shoot r4 b1")
    assert table.now.match.orders == ["end"]
