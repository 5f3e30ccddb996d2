from contextlib import ExitStack

import pytest
from browsing import browser, page, phone  # noqa: F401
from serving import FIELD, HOSTILE, PIKES, TO_MELEE, Player, hostile, served, table_of, write
from support import command


@pytest.fixture
def sit(page):  # noqa: F811
    """Opens a table's page. It is left again before the server stops."""
    with ExitStack() as stack:

        def sit(table, window=page):
            address = stack.enter_context(served(table))
            stack.callback(window.goto, "about:blank")
            return Player(window, address)

        yield sit


def test_a_turn_with_a_spell_a_move_and_a_fight_against_a_bot(sit, field):
    table = table_of(field, players=["human", "greedy"])
    player = sit(table)
    player.click_piece("rm")
    player.button("Stone skin")
    player.click_piece("r1")
    assert "%" in player.text("#odds")
    player.button("Roll")
    assert player.page.locator(".step.latest .die").count() == 2
    player.press("e")

    player.click_piece("r1")
    assert player.page.locator(".reach").count() == len(table.now.state.moves("r1"))
    player.click_hex("A2-B2")
    player.press("u")
    player.drag("r1", "A3-B3")
    player.click_piece("r4")
    player.click_piece("b1")
    player.button("Roll")
    assert "r4" in player.text(".in-hand")
    assert player.page.locator(".strike").count() == 1
    player.button("End phase")

    player.click_piece("b1")
    player.click_piece("r3")
    player.page.get_by_label("Frenzied").check()
    player.settle()
    assert "pikes stand firm" in player.text("#odds")
    assert len(table.now.match.orders) == 5
    player.press("Enter")
    assert table.now.match.orders == [
        *("cast rm stone_skin r1", "end", "move r1 A3-B3", "shoot r4 b1", "end"),
        "attack A3-B4 with r1 r2 frenzied",
    ]
    assert "frenzy doubles" in player.text(".step.latest")
    assert player.page.locator(".strike").count() == 2
    assert player.page.locator("#undo").is_disabled()

    while table.now.state.side == "red":
        player.press("e")
    player.page.keyboard.press(" ")
    player.page.wait_for_selector('#turns .now[data-turn="2"], #verdict:visible')
    assert any(step["side"] == 1 for step in table.now.steps)


def test_an_edited_mod_reloads_or_shows_its_errors(sit, table, mod):
    for order in TO_MELEE:
        table.order(order)
    player = sit(table)
    mod.write_text(PIKES.replace("defence when", "defense when"))
    player.page.wait_for_selector("#problems:visible")
    assert "pikes.yaml:5" in player.text("#problems")
    player.button("Hide")
    player.click_piece("b1")
    assert "+2\npikes hold the road" in player.text("#odds")
    mod.write_text(PIKES.replace("add 2", "add 17"))
    player.page.wait_for_selector('#news:has-text("reloaded")')
    player.settle()
    player.click_piece("b1")
    assert "+17\npikes hold the road" in player.text("#odds")
    assert table.now.match.orders == ["end", "end"]


def test_set_up_export_save_and_load(sit, table, tmp_path):
    player = sit(table)
    saved = player.download("Save", tmp_path)
    player.button("Set up")
    player.drag("b1", "A5-B5")
    player.click_piece("b2")
    player.press("Delete")
    player.page.get_by_label("Unit type").select_option("slingers")
    player.click_hex("A5-B1")
    scenario = player.download("Export scenario", tmp_path)
    assert command("check", scenario).status == 0
    player.button("Play from here")
    units = table.now.state.position()["units"]
    assert [units[id]["at"] for id in ("b1", "b2", "slingers_1")] == ["A5-B5", None, "A5-B1"]
    player.page.locator("#file").set_input_files(saved)
    player.button(f"Load {saved.name}")
    player.page.wait_for_selector('#news:has-text("Loaded")')
    assert (player.counter("b2").count(), player.counter("slingers_1").count()) == (1, 0)


def test_another_game_is_played_by_keyboard_alone(sit):
    table = table_of("crossroads")
    player = sit(table)
    player.press("n", "ArrowRight", "Enter")
    assert table.now.match.orders == ["move e1 0409"]
    player.press("/")
    player.page.keyboard.type("move e2 1301")
    player.press("Enter")
    assert "refused" in player.text("#problems")


def test_names_that_are_markup_stay_text(sit, tmp_path):
    table = table_of(write(tmp_path, "field.yaml", hostile(FIELD)))
    player = sit(table)
    player.click_piece("rm")
    assert HOSTILE in player.text('[data-choice="spell"]')
    player.press("e", "e")
    player.click_piece("b1")
    for place in ("#odds", "#details", "#cards", "#scores", "#title", "#gauges", "#phases"):
        assert HOSTILE in player.page.locator(place).text_content(), place
    player.press("Enter")
    assert HOSTILE in player.text(".step.latest")
    for opener, place in (("Briefing", "#briefing"), ("Players", "#seats"), ("Set up", "#desk")):
        player.button(opener)
        assert HOSTILE in player.page.locator(place).text_content(), place
        assert player.page.locator("img").count() == 0
        player.press("Escape")


def test_no_order_is_given_by_accident(sit, table):
    player = sit(table)
    player.page.dblclick("#finish", delay=120)
    player.settle()
    assert table.now.match.orders == ["end"]
    player.press("u")
    for _ in range(3):  # a key that is held down repeats
        player.page.keyboard.down("e")
        player.settle()
    assert table.now.match.orders == ["end"]

    player.click_piece("r1")
    player.click_hex("A1-B6")
    assert "costs 5, and r1 heavy infantry has 4" in player.text("#why")
    player.click_hex("A2-B4")
    assert "r1" not in table.now.drafter.ready()
    player.click_piece("r4")
    player.click_piece("r1")
    assert table.now.match.orders == ["end", "move r1 A2-B4"]
    assert "r1 has nothing to do" in player.text("#desk")


def test_unsaved_work_is_asked_about(sit, table, tmp_path):
    player = sit(table)
    player.press("e")
    player.button("New game")
    player.button("Go back")
    player.button("Set up")
    player.drag("b1", "A5-B5")
    player.button("Cancel")
    assert player.text("#sure").count("has not been") == 1
    player.press("Escape")
    assert (table.now.match.orders, table.unsaved()) == (["end"], ["game", "setup"])
    files = []
    player.page.on("download", lambda file: files.append(file.suggested_filename))
    player.button("New game")
    player.button("Save, then go on")
    player.page.wait_for_selector('#news:has-text("A new game")')
    assert files == ["field-turn-1.json", "field_setup.yaml"]


def test_a_typed_figure_and_the_next_click_both_take_effect(sit, table):
    player = sit(table)
    player.button("Set up")
    player.click_piece("b1")
    player.page.get_by_label("Strength").fill("3")
    player.click_hex("A5-B5")
    player.click_piece("b2")
    player.page.get_by_label("Strength").fill("2")
    player.page.click("#play-on", delay=300)
    player.settle()
    units = table.now.match.state.position()["units"]
    assert [units["b1"]["at"], units["b1"]["strength"], units["b2"]["strength"]] == ["A5-B5", 3, 2]


def test_a_set_up_is_made_by_keyboard_alone(sit, table):
    player = sit(table)
    for place in ("#set-up", '[data-card="b2"]'):
        player.page.focus(place)
        player.press("Enter")
    player.press("k", "k", "o")
    player.page.focus("#add")
    player.press("Enter")
    assert player.page.evaluate("document.activeElement.id") == "add"
    assert table.now.state.position()["units"]["b2"]["at"] == "A3-B7"


def test_a_game_is_played_by_touch_on_a_phone(phone, sit, tmp_path):  # noqa: F811
    text = FIELD.replace("magic]", "fantasy]").replace("type: mage", "type: necromancer")
    table = table_of(write(tmp_path, "dark.yaml", text))
    player = sit(table, phone)
    player.tap_hex("A1-B7")
    assert "Rabble" in player.text("#details")
    player.tap_hex("A4-B2")
    player.tap("text=Terror")
    assert phone.locator("#area .covered").count() == 12
    assert "b1 dispersed" in player.text("#odds")
    assert "marsh" not in player.text("#odds")
    player.tap(".rare summary")
    assert "marsh" in player.text("#odds")
    player.tap("#finish")
    player.tap_hex("A3-B2")
    player.tap_hex("A3-B3")
    assert table.now.match.orders == ["end"]
    player.tap_hex("A3-B3")
    assert table.now.match.orders == ["end", "move r1 A3-B3"]
    while table.now.state.side == "red":
        player.press("e")
    assert "Blue to decide" in player.text("#decider")
    while not table.now.state.finished:
        table.order("end")
    assert "Flour\t0 × 5\t0" in phone.wait_for_selector("#result:visible").inner_text()
