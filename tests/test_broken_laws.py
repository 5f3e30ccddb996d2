"""Every tool tells of a broken law with its order and its line, and knows the words for laws."""

import shutil
from pathlib import Path

import pytest
from browsing import browser, page  # noqa: F401
from serving import Player, served, table_of
from support import command, rules

VIGIL = Path(__file__).parent / "fixtures/vigil.yaml"
LINE = VIGIL.read_text().splitlines().index("      unit.zeal -= 2") + 1
TOLD = (
    f'vigil.yaml:{LINE}:7: warning: the law "zeal_is_not_owed" is broken in turn 1,'
    ' by the order "pray r1": r1 monk is <b>spent</b>'
)
ENDING = "Victory for red at once: the <i>dawn</i> has come."
RUN = ("run", "vigil.yaml", "--orders", "orders.txt", "--bots", "idle")
BATCH = ("vigil.yaml", "--games", 4, "--bots", "random", "--workers", 1)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(VIGIL, tmp_path)
    Path("orders.txt").write_text("pray r1\npray r2\n")


@pytest.mark.parametrize(
    "words", [RUN, ("resume", "start.json", "--orders", "orders.txt"), ("replay", "end.json")]
)
def test_playing_warns_once_for_each_line(words):
    command("run", "vigil.yaml", "--until-turn", 1, "--save", "start.json")
    command(*RUN, "--save", "end.json")
    told = command(*words)
    assert (told.status, told.err.count("warning")) == (0, 1)
    assert f"{TOLD} (and 1 more time)" in told.err
    (found,) = command(*words, "--json").json["broken_laws"]
    wanted = {"law": "zeal_is_not_owed", "order": "pray r1", "rule": "pray", "times": 2}
    assert found.items() >= (wanted | {"file": "vigil.yaml", "line": LINE, "turn": 1}).items()


def test_a_law_that_holds_or_is_removed_is_not_mentioned():
    Path("lax.yaml").write_text(rules("remove law zeal_is_not_owed", "requires: [vigil]"))
    for words in (("run", "vigil.yaml", "--bots", "idle"), (*RUN, "--mod", "lax.yaml")):
        played = command(*words, "--json")
        assert (played.err, "broken_laws" in played.json) == ("", False)


def test_a_law_is_told_even_if_a_later_order_is_refused():
    Path("orders.txt").write_text("pray r1\npray r1\n")
    played = command(*RUN)
    assert played.status == 1 and TOLD in played.err


def test_a_law_that_the_scenario_breaks_is_told_before_the_first_order():
    Path("vigil.yaml").write_text(VIGIL.read_text().replace("id: b1,", "id: b1, zeal: -1,"))
    assert "before the first order: b1 monk" in command("run", "vigil.yaml", "--bots", "idle").err


@pytest.mark.parametrize(
    ("check", "status", "said"),
    [
        ("expect: [r1.zeal < 0]", 0, TOLD),
        ("laws_broken: [zeal_is_not_owed]", 0, ""),
        ("laws_kept: all", 1, "zeal_is_not_owed was broken"),
        ("laws_kept: [zeal_is_not_owed]", 1, f"vigil.yaml:{LINE}"),
        ("steps: [{orders: [end], laws_broken: [zeal_is_not_owed]}]", 1, "was not broken"),
        ("laws_kept: [zeal_is_owed]", 1, 'did you mean "zeal_is_not_owed"'),
    ],
)
def test_a_rule_test_warns_unless_it_speaks_of_the_law(check, status, said):
    steps = check if check.startswith("steps") else f"orders: [pray r1]\n    {check}"
    Path("vigil.yaml").write_text(f"{VIGIL.read_text()}tests:\n  Praying:\n    {steps}\n")
    tested = command("test", "vigil.yaml")
    assert (tested.status, bool(tested.err)) == (status, bool(said))
    assert said in tested.err


def test_a_batch_counts_the_games_and_gives_one_that_shows_it():
    played = command("simulate", *BATCH, "--out", "out", "--html", "report.html", "--json")
    (found,) = played.json["broken_laws"]
    rows = Path("out/games.jsonl").read_text().splitlines()
    assert (played.status, found["line"]) == (0, LINE)
    assert found["games"] == sum("broken_laws" in row for row in rows) > 0
    assert f"broken in {found['games']} of 4 games" in played.err
    assert f'by the order "{found["order"]}"' in command(*found["command"].split()[1:]).err
    assert command("simulate", "out", "--json").json["broken_laws"] == [found]
    assert "&lt;b&gt;spent" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("study", "turns", "label"), [("compare", "1", "with the change"), ("sweep", "1,2", "turns=2")]
)
def test_a_study_says_in_which_batch(study, turns, label):
    told = command(study, *BATCH, "--set", f"turns={turns}").err
    assert f'{label}, the law "zeal_is_not_owed" is broken' in told


@pytest.mark.usefixtures("sharing")
def test_the_table_tells_it_until_a_new_game():
    table = table_of("vigil.yaml")
    assert table.view()["broken_laws"] == ""
    for order in ("pray r1", "end"):
        table.order(order)
    assert TOLD in table.view()["broken_laws"]
    table.restart(1)
    assert table.view()["broken_laws"] == ""


@pytest.mark.usefixtures("sharing")
def test_the_tables_page_shows_the_law_and_the_ending(page):  # noqa: F811
    table = table_of("vigil.yaml")
    table.order("pray r1")
    with served(table) as address:
        player = Player(page, address)
        assert TOLD in player.text("#problems")
        table.order("end")
        table.order("end")
        player = Player(page, address)
        assert player.text("#verdict small") == ENDING
        page.goto("about:blank")


def test_the_replay_page_shows_the_law_and_the_ending(page):  # noqa: F811
    command(*RUN, "--html", "game.html")
    page.goto(Path("game.html").resolve().as_uri() + "#1")
    page.wait_for_selector("body.ready")
    assert f"r1 monk is <b>spent</b> (vigil.yaml:{LINE})" in page.inner_text(".latest .law")
    assert page.locator("#verdict").is_hidden()
    page.keyboard.press("End")
    assert page.inner_text("#verdict small") == ENDING


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("laws", "Nobody has less than no zeal."),
        ("zeal_is_not_owed", "require unit.zeal >= 0"),
        ("variables.unit.zeal", "when it changes:\n  sighs_are_heard"),
        ("events", "unit.zeal"),
        ("values.has_won", 'because "the <i>dawn</i> has come"'),
    ],
)
def test_show_knows_laws_changes_and_reasons(name, shown):
    assert shown in command("show", name, "vigil.yaml").out


def test_diff_knows_laws_and_changes():
    text = "remove law zeal_is_not_owed\nlaw short = turn < 9\nrule r:\n    on change of zeal: stop"
    Path("mod.yaml").write_text(rules(text, "requires: [vigil]"))
    told = command("diff", "vigil.yaml", "mod.yaml").out
    for line in ("- laws.zeal_is_not_owed", "+ laws.short", "It runs on a change of zeal."):
        assert line in told


def test_the_rulebook_knows_laws_changes_and_reasons():
    book = command("docs", "vigil.yaml").out
    for words in ("Nobody has less than no zeal.", "Law, ", "on change of zeal", "because"):
        assert words in book
