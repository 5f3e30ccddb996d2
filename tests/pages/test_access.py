"""All four pages: on a phone, under axe-core, and in Firefox."""

import pytest
from browsing import browser, firefox, page, phone, serious_faults  # noqa: F401
from serving import FIELD, TO_MELEE, Player, served, table_of, write
from support import command


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The address of each page that is a file."""
    folder = tmp_path_factory.mktemp("pages")
    field = write(folder, "field.yaml", FIELD)
    mod = write(folder, "stout.yaml", "units: {pikemen: {strength: 12}}")
    orders = write(folder, "orders.txt", "end\nend\nattack A3-B4\n")
    makers = {
        "replay": ("run", field, "--orders", orders, "--bots", "idle", "--html"),
        "rulebook": ("docs", field, "--mod", mod, "--out"),
        "report": ("compare", field, "--mod", mod, *("--games", 6, "--bots", "random", "--html")),
    }
    for name, arguments in makers.items():
        workers = ("--workers", 1) * (name == "report")
        made = command(*arguments, folder / f"{name}.html", *workers)
        assert made.status == 0, made.err
    return {name: (folder / f"{name}.html").as_uri() for name in makers}


@pytest.fixture
def table(tmp_path, monkeypatch, sharing):
    monkeypatch.chdir(tmp_path)
    table = table_of(write(tmp_path, "field.yaml", FIELD))
    for order in TO_MELEE:
        table.order(order)
    return table


def fits(window):
    return window.evaluate("document.documentElement.scrollWidth") <= window.viewport_size["width"]


@pytest.mark.parametrize("device", ["page", "phone"])
@pytest.mark.parametrize("name", ["replay", "rulebook", "report"])
def test_a_page_fits_and_has_no_serious_fault(browser, request, files, name, device):  # noqa: F811
    window = request.getfixturevalue(device)
    window.goto(files[name] + "#3" * (name == "replay"))
    window.wait_for_selector(".fight.latest" if name == "replay" else "h1")
    assert fits(window)
    assert serious_faults(window) == []


@pytest.mark.parametrize("device", ["page", "phone"])
def test_the_table_fits_and_has_no_serious_fault(browser, request, table, device):  # noqa: F811
    window = request.getfixturevalue(device)
    with served(table) as address:
        player, faults = Player(window, address), []
        for keys in (["n"], ["Enter", "c"], ["c", "?"]):
            player.press(*keys)
            faults += serious_faults(window)
            assert fits(window)
        player.press("Escape")
        table.begin_setup()
        window.wait_for_selector("#play-on")
        player.click_piece("r1")
        faults += serious_faults(window)
        for control in window.locator("#decider, #bottom > button:visible").all():
            box = control.bounding_box()
            assert box["x"] + box["width"] <= window.viewport_size["width"]
            assert box["y"] + box["height"] <= window.viewport_size["height"]
        window.goto("about:blank")
    assert faults == []


def test_axe_does_find_a_fault(page):  # noqa: F811
    page.set_content("<html lang=en><title>A</title><button></button>")
    assert [fault.partition(":")[0] for fault in serious_faults(page)] == ["button-name"]


def find(driver, selector):
    return driver.find_element("css selector", selector)


def test_firefox_steps_through_a_replay(firefox, files):  # noqa: F811
    firefox.navigate(files["replay"])
    find(firefox, "body.ready #next-fight").click()
    assert "/" in find(firefox, ".fight.latest mark").text
    assert find(firefox, '#pieces [data-piece="b1"]').rect["width"] > 20


@pytest.mark.parametrize(("name", "word"), [("rulebook", "melee"), ("report", "games")])
def test_firefox_shows_a_page_with_its_styles(firefox, files, name, word):  # noqa: F811
    firefox.navigate(files[name])
    assert "Georgia" in find(firefox, "h1").value_of_css_property("font-family")
    assert word in firefox.execute_script("return document.body.innerText")
    assert firefox.execute_script("return document.querySelector('svg').getBBox().width") > 0


def test_firefox_gives_an_order_at_the_table(firefox, table):  # noqa: F811
    with served(table) as address:
        firefox.navigate(address)
        box = find(firefox, "body.ready:not(.busy) .piece.ready[data-piece=r2]").rect
        x, y = (int(box[at] + box[size] / 2) for at, size in (("x", "width"), ("y", "height")))
        mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(x, y).click().perform()
        assert "%" in find(firefox, "#odds .losses").text
        find(firefox, "#give").click()
        find(firefox, ".fight.latest")
        firefox.navigate("about:blank")
    assert table.now.match.orders[-1].startswith("attack A3-B4")
