import re

import pytest
from browsing import browser, page, phone  # noqa: F401
from serving import FIELD, HOSTILE, PIKES, hostile, write
from support import command, game_of

from melthoen.pages.replay import replay_page
from melthoen.saves import Match

pytestmark = pytest.mark.usefixtures("sharing")

ORDERS = ["cast rm mire A5-B2", "end", "move r1 A3-B3 via A2-B2", "end", "attack A3-B4"]


def played(text=FIELD):
    match = Match(game_of(text), 1, dice=[1, 1, 7])
    for order in ORDERS:
        match.apply(order)
    return match


@pytest.fixture
def watch(page, tmp_path):  # noqa: F811
    def watch(match, place=""):
        page.goto(write(tmp_path, "replay.html", replay_page(match)).as_uri() + place)
        page.wait_for_selector("body.ready")
        return page

    return watch


def hex_of(window, piece):
    """The label of the hex in which a counter is seen."""
    counter = window.locator(f'#pieces [data-piece="{piece}"]')
    counter.hover()
    return re.search(r"A\d+-B\d+", window.inner_text("#details"))[0]


def test_stepping_shows_each_order_and_can_go_back(watch):
    window = watch(played())
    opening = window.inner_html("#land")
    window.keyboard.press("ArrowRight")
    assert window.inner_html("#land") != opening
    window.click("#forward")
    window.click("#forward")
    assert hex_of(window, "r1") == "A3-B3"
    assert len(window.get_attribute("#trails polyline", "points").split(",")) == 3 * 2
    window.keyboard.press("ArrowLeft")
    assert hex_of(window, "r1") == "A3-B2"
    window.keyboard.press("Home")
    assert window.inner_html("#land") == opening


def test_a_fight_shows_its_dice_its_modifiers_and_its_losses(watch):
    match = played()
    window = watch(match, "#4")
    window.click("#next-fight")
    assert window.locator(".step.latest .die").first.text_content() == "7"
    assert "+1\npikes stand firm" in window.inner_text(".step.latest")
    assert window.locator(".strike").count() == 3
    left = match.state.position()["units"]["b1"]["strength"]
    assert f"−{9 - left}" in window.locator("#strikes").text_content()
    assert window.locator('[data-card="b1"] .boxes .lost').count() == 9 - left
    assert window.inner_text("#phases .now") == "Melee"


def test_a_fights_cell_and_details_are_had_by_touch(phone, tmp_path):  # noqa: F811
    match = played(FIELD.replace("type: barbarians,", "type: barbarians, name: Bear Clan,"))
    phone.goto(write(tmp_path, "replay.html", replay_page(match)).as_uri() + "#5")
    assert "Bear Clan (r2)" in phone.inner_text(".step.latest .order")
    assert phone.locator(".cell th.read").all_inner_texts() == ["2:1", "7-8"]
    assert phone.inner_text(".cell mark") == "1/3"
    phone.tap(".modifier:has-text('pikes stand firm')")
    assert "melee.rules" in phone.wait_for_selector("#note").inner_text()
    phone.tap('#pieces [data-piece="r2"]')
    assert "Bear Clan" in phone.inner_text("#details")


def test_a_whole_game_plays_and_scrubs_to_its_result(watch):
    match = Match(game_of(FIELD), 2, bots=["greedy"])
    match.play_out()
    window = watch(match)
    window.select_option("#speed", label="Fast")
    window.keyboard.press(" ")
    window.wait_for_selector('#journal [data-step="2"]')
    window.locator("#scrub").fill(str(len(match.orders)))
    assert window.inner_text("#run") == "Play"
    verdict = window.inner_text("#verdict").splitlines()
    assert verdict == [match.state.events[-1].text, match.state.ending.text]
    assert window.locator(".score b").all_inner_texts() == list(
        map(str, match.state.scores.values())
    )
    wind = match.state.position()["variables"]["wind"]
    assert window.locator(".rose .now").text_content() == wind
    window.click('#turns [data-turn="2"]')
    assert window.inner_text("#turns .now") == "2"


def test_the_map_zooms_and_pans(watch):
    window = watch(played())
    counter = window.locator('#pieces [data-piece="b1"]')
    before = counter.bounding_box()
    window.keyboard.press("+")
    counter.hover()
    window.mouse.wheel(0, -500)
    width = "document.getElementById('{}').offsetWidth".format
    window.wait_for_function(f"() => {width('sheet')} > {width('viewport')}")
    near = counter.bounding_box()
    assert near["width"] > 1.5 * before["width"]
    window.mouse.down()
    window.mouse.move(near["x"] + near["width"] / 2, 200)
    window.mouse.up()
    assert counter.bounding_box()["y"] < near["y"] - 50


def test_rules_that_change_in_mid_game_are_followed(watch):
    match = played()
    match.change(game_of(FIELD, PIKES + "units: {rabble: {name: Reapers}}"))
    match.apply("end")
    window = watch(match)
    assert "Reapers" not in window.inner_text("#cards")
    window.keyboard.press("End")
    assert "Reapers" in window.inner_text("#cards")


def test_names_that_are_markup_stay_text(watch):
    window = watch(played(hostile(FIELD)), "#5")
    window.locator('#pieces [data-piece="b1"]').hover()
    assert HOSTILE in window.title()
    places = ("#details", "#title", "#cards", "#scores", "#gauges", "#phases", ".step.latest")
    for place in places:
        assert HOSTILE in window.locator(place).text_content(), place
    window.keyboard.press("?")
    assert HOSTILE in window.inner_text("#briefing")
    assert window.locator("img").count() == 0


def test_ids_that_javascript_objects_have_are_ordinary(watch):
    text = FIELD.replace("id: r4", "id: constructor").replace("id: b2", "id: __proto__")
    window = watch(played(text), "#5")
    assert [hex_of(window, id) for id in ("constructor", "__proto__")] == ["A1-B1", "A1-B7"]


def test_the_file_holds_no_users_markup_and_names_no_other_place():
    html = replay_page(played(hostile(FIELD)))
    assert "<img" not in html
    assert set(re.findall(r"https?://[\w.]+", html)) == {"http://www.w3.org"}


@pytest.mark.parametrize(
    "script",
    [
        "<script>document.title = 'ran'</script>",
        "<script type=module src=\"data:text/javascript,document.title = 'ran'\"></script>",
    ],
    ids=["inline", "data"],
)
def test_a_script_in_the_markup_does_not_run(browser, tmp_path, script):  # noqa: F811
    html = replay_page(played()).replace("<body>", f"<body>{script}")
    with browser.new_page() as window:
        window.goto(write(tmp_path, "replay.html", html).as_uri())
        window.wait_for_selector("body.ready")
        assert window.title().endswith("a replay")


def test_run_and_replay_write_the_same_page(tmp_path):
    first, second, save = (tmp_path / name for name in ("a.html", "b.html", "save.json"))
    arguments = ("crossroads", "--until-turn", 2, "--save", save, "--html", first)
    assert (
        command("run", *arguments).status == command("replay", save, "--html", second).status == 0
    )
    assert first.read_bytes() == second.read_bytes()
    assert first.stat().st_size < 300_000
