"""Two people at one screen, in fog."""

from browsing import browser, page  # noqa: F401
from serving import Player, served, table_of


def test_a_curtain_covers_the_page_while_the_screen_is_passed(page, path_of, sharing):  # noqa: F811
    table = table_of(path_of("hunt"), players=["human"])
    with served(table) as address:
        player = Player(page, address)
        assert (player.counter("r1").count(), player.counter("b1").count()) == (1, 0)
        player.press("e")
        player.button("Pass the screen")
        page.keyboard.press("Escape")
        assert "blue" in player.text("#curtain[open]").lower()
        assert player.counter("b1").count() == 0
        player.button("Nobody else is looking: show my side")
        assert (player.counter("r1").count(), player.counter("b1").count()) == (0, 1)
        assert not page.locator("#curtain[open]").count()
        page.goto("about:blank")
