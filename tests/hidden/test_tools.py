"""`--as`, the prompt, the play table and the bots, in games that hide things."""

import base64
import gzip
import io
import json
import re

import pytest
from support import command

import melthoen
from melthoen.bots import decide
from melthoen.core.api import Game
from melthoen.core.api.seen import seen_by
from melthoen.modding.briefing import point_card
from melthoen.table.reloading import Files
from melthoen.table.requests import carry_out
from melthoen.table.session import Table

WAYS = {"idle": "end\nend\n", "busy": "end\nset_snare 1104\nmove b1 1203\nend\n"}


def unpacked(page):
    packed = re.search(r'"packed": ?"([^"]+)"', page)[1]
    return page + gzip.decompress(base64.b64decode(packed)).decode()


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch, sharing):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("form", [[], ["--json"], ["--changes", "--explain"]])
def test_games_that_differ_out_of_sight_are_told_alike(path_of, tmp_path, form):
    def told(way, seed):
        (tmp_path / "orders").write_text("move r1 0202\n" + WAYS[way])
        (tmp_path / "more").write_text("move r1 0302\n")
        files = ["--save", "game.json", "--html", "game.html", "--force"]
        results = [
            command(
                "run",
                path_of("hunt"),
                "--seed",
                seed,
                "--orders",
                "orders",
                "--as",
                "red",
                *files,
                *form,
            ),
            command("replay", "game.json", "--as", "red", *form),
            command("resume", "game.json", "--orders", "more", "--as", "red", *form),
        ]
        assert [result.status for result in results] == [0, 0, 0]
        return [*(r.out + r.err for r in results), unpacked((tmp_path / "game.html").read_text())]

    idle, busy = told("idle", 918273), told("busy", 645342)
    assert idle == busy
    assert "0202" in idle[0]
    assert not re.search(r"\bb1\b|stag\b|918273", re.sub(r'"packed": ?"[^"]+"', "", "".join(idle)))
    assert "set_snare" in command("replay", "game.json", "--as", "blue").out
    assert "1203" in (tmp_path / "game.json").read_text()


def test_a_side_that_is_not_in_the_game_is_named(path_of):
    result = command("run", path_of("hunt"), "--as", "blew")
    assert result.status == 1
    assert 'did you mean "blue"' in result.err


def test_two_people_at_a_terminal_each_see_their_own_side(path_of, monkeypatch):
    lines = "move r1 0102\nundo\ncard blue\nend\nmove b1 1203\nboard all\nend\nquit\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(lines))
    out = command("run", path_of("hunt"), "--bots", "human,human").out
    red, blue, red_again = re.split("Pass the screen to (?:blue|red)", out)
    assert "chance to learn something" in red
    assert "b1" not in red + red_again
    assert "seed" not in out
    assert "1203" in blue
    assert "r1" not in blue


def table_for(path, *players, **options):
    files = Files(path)
    return Table(files, Game(files.read()), 918273, players, **options)


def ask(table, command, **details):
    return carry_out(table, command, {"version": table.version, **details})


def test_the_table_sends_only_what_its_person_knows(path_of):
    table = table_for(path_of("hunt"), "human", "random")
    sent = [table.view(), ask(table, "draft", piece="r1", given={}, via=[])]
    sent += [ask(table, "order", order="move r1 0102"), ask(table, "undo"), ask(table, "setup")]
    sent += [ask(table, "order", order="end"), ask(table, "bot")]
    assert not re.search(r"\bb1\b|stag\b|918273", json.dumps(sent))
    assert "--reveal" in sent[4]["error"]
    assert "learn something" in sent[3]["error"]
    assert not table.now.bot_to_move
    assert table.now.match.state.decisions > 3
    assert [step["order"] for step in table.now.steps] == ["", "move r1 0102", "end", "end"]
    assert "918273" not in unpacked(ask(table, "replay")["text"])
    assert "b1" in json.dumps(table_for(path_of("hunt"), "human", "random", reveal=True).view())


def test_the_table_waits_for_the_screen_to_be_passed(path_of):
    table = table_for(path_of("hunt"), "human", "human")
    waiting = ask(table, "order", order="end")["view"]
    assert (waiting["pass_to"], waiting["plain"]) == (1, [])
    assert not re.search(r"\bb1\b", json.dumps(waiting))
    assert "passed" in ask(table, "order", order="move b1 1203")["error"]
    assert "passed" in ask(table, "draft", piece=None, given={}, via=[])["error"]
    passed = ask(table, "pass_screen")["view"]
    assert [id for id, _ in passed["scene"]["pieces"]] == ["b1"]
    assert (passed["pass_to"], passed["can_undo"]) == (None, False)


def test_a_loaded_save_is_told_as_its_person_knew_it(path_of):
    table = table_for(path_of("hunt"), "human", "random")
    ask(table, "order", order="end")
    ask(table, "bot")
    steps = table.now.steps
    ask(table, "load", name="game.json", text=ask(table, "save")["text"])
    assert table.now.steps == steps


def test_a_plugins_bot_gets_the_same_view_whatever_is_hidden(load):
    class Peeker:
        def choose(self, view):
            views.append((view.to_json(), view.orders, view.events, view.decisions))
            return view.legal_actions()[0]

    views = []
    for seed, way in enumerate(WAYS.values()):
        state = load("hunt").start(seed)
        for order in way.splitlines():
            state.apply(order)
        state.apply(decide(Peeker(), state, 7))
    assert views[0] == views[1]


@pytest.mark.slow
def test_greedy_scouts_until_it_finds_a_piece_that_never_moves(load):
    wins = 0
    for seed in range(6):
        melthoen.play(state := load("hunt").start(seed), ["greedy", "idle"], seed)
        wins += state.winner == "red"
    assert wins >= 5


def test_a_view_puts_a_lost_piece_near_where_it_was_last_seen(load):
    data = load("hunt").start().to_json()
    data["pieces"][2]["hex"] = "0306"
    state = load("hunt").restore(data)
    for order in ("end", "move b1 0606", "end"):
        state.apply(order)
    assert state.observe("red")["last_seen"]["b1"]["at"] == "0306"
    for seed in range(10):
        assert state.view("red", seed).evaluate('distance(b1, "0306")') <= 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hunt", "blocks", "cards"])
def test_a_resumed_game_of_bots_goes_on_as_an_unbroken_one(path_of, name):
    whole = command("run", path_of(name), "--seed", 2, "--until-turn", 4, "--json").json
    command("run", path_of(name), "--seed", 2, "--until-turn", 2, "--save", "game.json")
    assert command("resume", "game.json", "--until-turn", 4, "--json").json == whole


def test_a_point_card_does_not_add_up_what_is_unknown(load):
    state = load("blocks").start()
    assert "3 units, strength ?" in point_card(seen_by(state, "red"), "blue")
    state.apply("assault r1 b1")
    assert re.search(r"strength \d \+ \?", point_card(seen_by(state, "red"), "blue"))


def test_a_batch_and_a_comparison_play_a_game_that_hides_things(path_of):
    batch = [path_of("blocks"), "--games", 2, "--bots", "random", "--workers", 1, "--json"]
    assert command("simulate", *batch).json["games"] == 2
    compared = command("compare", *batch, "--set", "units.levy.steps=3")
    assert (compared.status, compared.json["games"]) == (0, 2)


def test_the_odds_command_does_not_say_what_a_block_is(path_of):
    out = command("odds", path_of("blocks"), "assault r1 b1").out
    assert re.search(r"unknown piece \(b1\) +0.89 of \?", out)
    assert "levy" not in out


def test_a_rulebook_says_which_variables_are_secret(tmp_path):
    command("docs", "dispatches", "--out", "book.md")
    lines = (tmp_path / "book.md").read_text(encoding="utf-8").lower().splitlines()
    assert [line.split()[1] for line in lines if "it is secret" in line] == ["deck", "hand"]
