"""A campaign on the play table."""

import json
from pathlib import Path

import pytest
from browsing import browser, page  # noqa: F401
from serving import HOSTILE, Player, served
from support import command

from melthoen.core.api.campaigns import playable
from melthoen.table.campaign import table_for
from melthoen.table.reloading import Files
from melthoen.table.requests import carry_out
from melthoen.table.start_screen import StartScreen


def table_of(*players, seed=4):
    files = Files("raids")
    return table_for(files, playable(files.read()), seed, players)


def ask(table, name, /, **request):
    return carry_out(table, name, {"version": table.version, **request})


def to_the_end_of_the_battle(table):
    while not table.now.match.state.finished:
        ask(table, "bot") if table.now.bot_to_move else ask(table, "order", order="end")


def reload(table):
    for _ in range(2):
        table.look_at_files()


def test_the_table_plays_what_the_command_does(raids):
    table = table_of("random")
    assert "not over" in ask(table, "next_battle")["error"]
    to_the_end_of_the_battle(table)
    while table.view()["campaign"]["state"] == "between":
        ask(table, "next_battle")
        assert table.unsaved() == ["game"]
        to_the_end_of_the_battle(table)
    Path("war.json").write_text(ask(table, "save")["text"], "utf-8")
    whole = command("campaign", raids, "--bots", "random", "--seed", 4, "--json").json
    assert command("replay", "war.json", "--json").json == whole
    assert table.view()["campaign"]["story"][-1]["paragraphs"][-1] == whole["ending"]["text"]


def test_a_save_from_the_command_line_is_loaded_and_a_new_game_starts_again(raids):
    play = ("--bots", "random", "--seed", 4, "--save", "war.json")
    command("campaign", raids, *play, "--until-battle", 2, "--until-turn", 2)
    table = table_of("human")
    view = ask(table, "load", name="war.json", text=Path("war.json").read_text("utf-8"))["view"]
    assert view["campaign"]["story"][-1]["heading"].startswith("Battle 2")
    assert table.war.bots == {"north": "human", "south": "random"}
    assert "one battle" in ask(table, "load", name="x", text=table.now.match.dumps())["error"]
    assert ask(table, "restart")["view"]["campaign"]["story"][-1]["heading"].startswith("Battle 1")


def test_an_edit_changes_what_follows_and_keeps_what_was_carried(raids, edit):
    table = table_of("human", "idle")
    to_the_end_of_the_battle(table)
    edit("when: attempts < 3, to: landing", "when: attempts < 3, to: inland")
    reload(table)
    assert ask(table, "next_battle")["view"]["players"] == ["idle", "human"]
    edit("riders: {health: 3}", "riders: {health: 3, name: Lancers}")
    reload(table)
    state = table.now.match.state
    assert (state.evaluate("year"), state.words.piece(state.piece("r2").index)) == (2, "r2 lancers")
    Path("war.json").write_text(ask(table, "save")["text"], "utf-8")
    assert command("replay", "war.json").status == 0


def test_a_formula_that_fails_is_shown_and_loses_nothing(raids, edit):
    edit("year + 1", "year / (year - 1)")
    table = table_of("idle")
    to_the_end_of_the_battle(table)
    assert "zero" in table.view()["problems"]
    assert "zero" in ask(table, "next_battle")["error"]
    edit("year / (year - 1)", "year + 2")
    reload(table)
    ask(table, "next_battle")
    assert table.now.match.state.evaluate("year") == 3


def test_the_start_screen_offers_a_campaign(raids, monkeypatch):
    monkeypatch.setenv("MELTHOEN_PATH", str(raids.resolve()))
    screen, choice = StartScreen(), {"game": "coast", "mods": []}
    offered = {game["name"]: game for game in screen.carry_out("offers", {})["games"]}
    assert (offered["coast"]["title"], offered["coast"]["family"]) == ("The Coast", "Campaigns")
    preview = screen.carry_out("preview", choice)
    assert [side["name"] for side in preview["sides"]] == ["The north", "The south"]
    assert screen.carry_out("begin", choice | {"players": ["idle", "human"]}) == {}
    assert screen.table.war.people == ["south"]


@pytest.mark.slow
def test_a_person_goes_through_a_campaign_in_the_browser(raids, edit, page):  # noqa: F811
    edit("Sails are seen.", json.dumps(HOSTILE))
    edit("attempts < 3", "attempts < 2")
    with served(table_of("human")) as address:
        player = Player(page, address)
        assert HOSTILE in player.text("#campaign")
        for battle in (1, 2):
            assert f"Battle {battle}" in player.text("#campaign")
            player.button("To the battle")
            for _ in range(4):
                player.button("End phase")
            if battle == 1:
                player.button("On to the next battle")
        assert "Victory for The south: Thrown back." in player.text("#campaign")
        page.goto("about:blank")
