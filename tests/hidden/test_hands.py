"""Hands of cards at the prompt, on the play table and in a replay."""

import io
import json

import pytest
from browsing import browser, page  # noqa: F401
from serving import HOSTILE, Player, served, table_of, write
from support import command

HELD = "sides: {red: {hand: [king, ace, king]}, blue: {hand: [queen]}}"
NAMED = "cards: {ace: {name: The Ace, description: It beats a king.}}"


@pytest.fixture
def mod(tmp_path, monkeypatch, sharing):
    monkeypatch.chdir(tmp_path)
    rules = 'rules: "remove rule dealing"'
    return lambda *more: write(
        tmp_path, "held.yaml", "\n".join(["requires: [wagers]", HELD, rules, *more])
    )


def test_the_prompt_shows_ones_own_cards_and_counts_the_others(path_of, mod, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("card blue\nplay king\nend\nquit\n"))
    out = command("run", path_of("cards"), "--mod", mod(NAMED), "--bots", "human,idle").out
    first, second = out.split("Turn 2 of")
    assert "  Hand\n    ace       The Ace: It beats a king.\n    king × 2\n" in first
    assert "  Hand: 1 face down\n" in first
    assert "    king\n" in second
    assert "queen" not in out


def test_the_table_is_sent_only_the_backs_of_an_enemys_cards(path_of, mod):
    view = table_of(path_of("cards"), mod(), players=["human", "idle"]).view()
    (red,), (blue,) = (side["hands"] for _, side in view["scene"]["sides"])
    assert [(card["id"], card["count"]) for card in red["cards"]] == [("ace", 1), ("king", 2)]
    assert (blue["cards"], blue["face_down"]) == ([], 1)
    assert "queen" not in json.dumps(view["scene"]).lower()


def test_a_list_that_a_look_hides_is_no_hand(path_of, mod):
    hidden = mod("variables: {side: {hand: {look: {show: nowhere}}}}")
    view = table_of(path_of("cards"), hidden, players=["human", "idle"]).view()
    assert [side["hands"] for _, side in view["scene"]["sides"]] == [[], []]


def test_a_click_on_a_card_starts_the_order_that_plays_it(page, path_of, mod):  # noqa: F811
    named = mod(f'cards: {{ace: {{name: "{HOSTILE}"}}}}')
    with served(table_of(path_of("cards"), named, players=["human", "idle"])) as address:
        player = Player(page, address)
        assert HOSTILE in player.text('[data-held="ace"]')
        assert page.locator("#hands .back").count() == 1
        page.locator('[data-held="ace"]').click()
        player.button("Do it")
        assert player.text("#hands .held").split() == ["Ki", "King", "×", "2", "points", "3"]
        page.goto("about:blank")
