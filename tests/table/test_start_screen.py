import pytest
from browsing import browser, page  # noqa: F401
from serving import FIELD, HOSTILE, Player, served, write
from support import command

from melthoen.core.api.translation import speaking
from melthoen.table.requests import BadRequest
from melthoen.table.start_screen import StartScreen

MODS = {
    "stout": f'title: "{HOSTILE}"\nunits: {{pikemen: {{strength: 10}}}}',
    "feeble": "units: {pikemen: {strength: 4}}",
    "proud": "conflicts: [stout]\nunits: {rabble: {strength: 9}}",
    "reeds": "requires: [field]\nturns: 2",
    "torn": "requires: [nothing_known]",
}


@pytest.fixture(autouse=True)
def own_packs(tmp_path, monkeypatch):
    (shelf := tmp_path / "shelf").mkdir()
    for id, text in {"field": FIELD, **MODS}.items():
        write(shelf, f"{id}.yaml", text)
    monkeypatch.setenv("MELTHOEN_PATH", str(shelf))
    monkeypatch.setenv("MELTHOEN_HOME", str(tmp_path / "home"))


def offered(screen, kind):
    return {offer["name"]: offer for offer in screen.carry_out("offers", {})[kind]}


def test_it_offers_mods_with_what_they_need_and_no_base_game():
    mods = offered(StartScreen(), "mods")
    assert (mods["fantasy"]["needs"], mods["reeds"]["needs"]) == (
        ["melthoen"],
        ["melthoen", "field"],
    )
    assert not mods.keys() & {"melthoen", "crossroads", "dispatches"}
    assert "nothing_known" in mods["torn"]["fault"]


def test_offers_are_named_in_the_language_in_use():
    english = offered(StartScreen(), "games")
    with speaking("pl"):
        polish = offered(StartScreen(), "games")
    for name in ("tithe", "crown_and_valley"):
        assert polish[name]["title"] != english[name]["title"]


def test_a_mod_that_is_installed_meanwhile_is_offered(mod):
    screen = StartScreen()
    assert "pikes" not in offered(screen, "mods")
    assert command("install", mod).status == 0
    assert "pikes" in offered(screen, "mods")


def test_a_mod_on_the_command_line_may_require_another(tmp_path, mod):
    given = [write(tmp_path, "more.yaml", "requires: [pikes]").name, mod.name]
    screen = StartScreen(given, ["turns=7"], seed=5)
    assert offered(screen, "mods")["more.yaml"]["packs"] == ["melthoen", "more", "pikes"]
    assert screen.carry_out("begin", {"game": "field", "mods": given, "players": ["human"]}) == {}
    match = screen.table.now.match
    assert (match.seed, match.game.content.turns) == (5, 7)


@pytest.mark.parametrize(
    "choice",
    [{"game": "field.yaml", "mods": []}, {"game": "field", "mods": ["pikes.yaml"]}, {"mods": 3}],
)
def test_a_file_that_is_not_on_offer_is_not_read(field, mod, choice):
    with pytest.raises(BadRequest):
        StartScreen().carry_out("preview", choice)


@pytest.mark.parametrize(("option", "said"), [("--mod", "gredy"), ("--bots", '"greedy"')])
def test_a_slip_on_the_command_line_is_reported_there(option, said):
    done = command("serve", option, "gredy", "--no-open")
    assert done.status == 1
    assert said in done.err


def test_choosing_a_game_its_mods_and_its_players(page):  # noqa: F811
    screen = StartScreen()
    with served(screen) as address:
        player = Player(page, f"{address}/table")

        def click(name):
            page.click(f'input[value="{name}"]')
            player.settle()

        wide = page.viewport_size
        page.set_viewport_size({"width": 360, "height": 600})
        assert page.locator("#begin").bounding_box()["y"] < 560
        page.set_viewport_size(wide)

        click("crossroads")
        assert not page.locator('input[value="winter"]').count()
        click("field")
        assert page.locator('input[value="magic"]').is_disabled()
        for name in ("feeble", "stout"):
            click(name)
        assert f"({HOSTILE}): units.pikemen.strength is set here" in player.text("#conflicts")
        click("proud")
        assert '"proud" cannot be loaded together with "stout"' in player.text("#conflicts")
        assert page.locator("#begin").is_disabled()
        click("proud")
        page.get_by_label("Blue").select_option("idle")
        with page.expect_navigation():
            page.click("#begin")
        player.settle()
        player.press("e")
        first = screen.table
        assert first.now.match.bots == {"red": "human", "blue": "idle"}
        assert first.now.match.game.content.records["units"]["pikemen"]["strength"] == 10

        with page.expect_navigation():
            page.click("text=Other games")
        player.settle()
        assert player.text("#in-play") == "Back to A field"
        click("stout")
        player.button("Start the game")
        assert screen.table is first
        with page.expect_navigation():
            page.click("#leave")
        player.settle()
        assert screen.table.now.match.game.content.records["units"]["pikemen"]["strength"] == 4
        page.goto("about:blank")
