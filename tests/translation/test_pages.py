"""The pages in Polish, as a browser shows them."""

import re

import pytest
from browsing import browser, page  # noqa: F401
from polish import not_polish
from serving import Player, served
from support import command

from melthoen.core.api import Game
from melthoen.core.api.translation import speaking
from melthoen.table.reloading import Files
from melthoen.table.session import Table

KEYS = {"delete", "down", "end", "enter", "esc", "home", "page", "tab"}
"""What is written on a keyboard."""
FORMULA = re.compile(r"^[^(\n]*?(\w\()?\w+[._]\w.* \(\S+\.rules:\d+.*", re.MULTILINE)
"""A tooltip that quotes a line of the rules."""
FIGHT = "cast m1 haste r1\nend\nshoot r8 b1\nend\nattack A12-B23\nend\nend"
ALL_TEXT = """() => {
  const root = document.body.cloneNode(true);
  for (const typed of root.querySelectorAll("script, style, code, pre, noscript")) typed.remove();
  for (const order of root.querySelectorAll(".order [title], .order")) order.title = "";
  const [found, walker] = [[document.title], document.createTreeWalker(root)];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const names = ["title", "aria-label", "placeholder"];
    found.push(node.nodeValue, ...names.map((name) => node.getAttribute?.(name)));
  }
  return found.filter(Boolean).join("\\n");
}"""


def foreign(window):
    """In all that the page holds, whether it is in view or in a tooltip or a dialog."""
    lines = FORMULA.sub("", window.evaluate(ALL_TEXT)).splitlines()
    return sorted({line.strip() for line in lines if not_polish(line) - KEYS})


@pytest.fixture
def polish():
    with speaking("pl"):
        yield


def test_the_replay(page, tmp_path):  # noqa: F811
    path = tmp_path / "game.html"
    (orders := tmp_path / "orders.txt").write_text(FIGHT)
    near = ["--set", "sides.dead.units.b1.at=A12-B23", "--dice", "1," * 20]
    command("run", "stream", *near, "--orders", orders, "--lang", "pl", "--html", path)
    page.goto(path.as_uri())
    page.wait_for_selector("body.ready")
    assert page.get_attribute("html", "lang") == "pl"
    found = foreign(page)
    for _ in range(3):
        page.click("#next-fight")
        found += foreign(page)
    assert "Walka wręcz o" in page.inner_text("#journal")
    page.click("#last")
    assert not (left := {*found, *foreign(page)}), "\n".join(left)


def test_the_rulebook(page, tmp_path):  # noqa: F811
    path = tmp_path / "book.html"
    command("docs", "stream", "--mod", "fog", "--lang", "pl", "--out", path)
    page.goto(path.as_uri())
    assert "Ciężka jazda" in page.inner_text("body")
    ids = {"magic", "fantasy", "fog", "cone", "never"}
    left = not_polish(re.sub("`[^`]*`", "", page.evaluate(ALL_TEXT))) - ids
    assert not left, " ".join(left)


def test_the_table(page, polish):  # noqa: F811
    files = Files("stream", [], [])
    table = Table(files, Game(files.read()), 1, ["human", "idle"])
    with served(table) as address:
        player = Player(page, address)
        found = foreign(page)
        for deed, *given in (
            (player.click_piece, "m1"),
            (player.button, "Kamienna skóra"),
            (player.click_piece, "r2"),
            (player.button, "Rzuć"),
            (player.button, "Zakończ fazę"),
            (player.click_piece, "r4"),
            (player.click_hex, "A12-B19"),
            (player.click_piece, "r8"),
            (player.click_piece, "b1"),
            (player.button, "Gracze"),
            (player.press, "Escape"),
            (player.button, "Ustaw"),
            (player.click_piece, "r2"),
        ):
            deed(*given)
            found += foreign(page)
        page.goto("about:blank")
    assert table.now.match.orders[:2] == ["cast m1 stone_skin r2", "end"]
    assert not found, "\n".join(set(found))
