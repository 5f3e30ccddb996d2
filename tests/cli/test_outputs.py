"""No command replaces a file of the user's, and each replaces its own."""

import io
import shutil
from pathlib import Path

import pytest
from fixtures.ferry import STORED
from support import command

PLAY = ("game.yaml", "--bots", "idle")
BATCH = (*PLAY, "--games", 1, "--workers", 1)
WRITERS = {
    "rally.save.json": ("run", *PLAY, "--save"),
    "rally.html": ("run", *PLAY, "--html"),
    "report.html": ("simulate", *BATCH, "--html"),
    "rally.md": ("docs", "game.yaml", "--out"),
    "book.html": ("docs", "game.yaml", "--out"),
    "map.schema.json": ("schema", "game.yaml", "--of", "map", "--out"),
    "rally.zip": ("pack", "game.yaml", "--out"),
    "rally.svg": ("map", "game.yaml", "--out"),
    "rally.tmx": ("map", "game.yaml", "--out"),
    "rally.yaml": ("map", "game.yaml", "--out"),
}
"""By the name under which version 1.0 wrote each."""
MORE_WRITERS = {
    "on.json": ("resume", STORED / "ferry.save.json", "--save"),
    "again.html": ("replay", STORED / "ferry.save.json", "--html"),
    "compared.html": ("compare", *BATCH, "--set", "turns=2", "--html"),
    "swept.html": ("sweep", *BATCH, "--set", "turns=1,2", "--html"),
}
MINE = b"My notes\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "rally.yaml", "game.yaml")


def files():
    return {path: path.read_bytes() for path in Path().rglob("[!.]*") if path.is_file()}


def refused(*words):
    """The message of a command that must fail and change nothing."""
    before, result = files(), command(*words)
    assert (result.status, files()) == (1, before)
    return result.err


@pytest.mark.parametrize(("name", "words"), (WRITERS | MORE_WRITERS).items())
def test_a_users_file_needs_force_and_an_earlier_output_does_not(name, words):
    Path(name).write_bytes(MINE)
    assert "add --force" in refused(*words, name)
    assert command(*words, name, "--force").status == 0
    assert Path(name).read_bytes() != MINE
    written = files().keys()
    assert command(*words, name).status == 0
    assert files().keys() == written


@pytest.mark.parametrize("name", WRITERS)
def test_an_output_of_the_first_release_is_replaced(name):
    shutil.copytree(STORED / "outputs", ".", dirs_exist_ok=True)
    shutil.copy(STORED / "rally.save.json", ".")
    assert command(*WRITERS[name], name).status == 0


def test_an_unseen_edit_of_the_first_releases_map_is_kept_beside_it():
    edited = (STORED / "outputs/rally.yaml").read_text().replace("r1", "hero")
    Path("rally.yaml").write_text(edited)
    assert "kept as rally.yaml.old" in command("map", "game.yaml", "--out", "rally.yaml").err
    assert Path("rally.yaml.old").read_text() == edited


@pytest.mark.parametrize("name", ["rally.html", "rally.md", "rally.svg", "rally.tmx", "rally.yaml"])
def test_an_edited_output_is_the_users_but_other_line_ends_are_no_edit(name):
    command(*WRITERS[name], name)
    written = Path(name).read_bytes()
    Path(name).write_bytes(written.replace(b"\n", b"\r\n"))
    assert command(*WRITERS[name], name).status == 0
    Path(name).write_bytes(written.replace(b"r", b"R", 1))
    assert "has been edited" in refused(*WRITERS[name], name)


def test_one_kind_of_output_does_not_replace_another():
    command(*WRITERS["book.html"], "book.html")
    assert "a replay page" in refused("run", *PLAY, "--html", "book.html")
    assert "in use" in refused("run", *PLAY, "--save", "x.html", "--html", "x.html")


@pytest.mark.parametrize("name", ["mine.tsx", "mine-tiles.png"])
def test_a_file_beside_an_export_stops_all_of_it(name):
    Path(name).write_bytes(MINE)
    assert name in refused("map", "game.yaml", "--out", "mine.tmx")


@pytest.mark.parametrize("name", ["site.yaml", "site.tmx", "site.tsx", "mod.zip", "orders.txt"])
def test_not_even_force_replaces_a_file_that_is_being_read(name):
    command("map", "game.yaml", "--out", "site.tmx")
    game = Path("game.yaml").read_text()
    Path("site.yaml").write_text(game.replace('map:\n  rows: [". .", ". ."]', "map: site.tmx"))
    Path("mod.yaml").write_text("pack: mod\nrequires: []\n")
    shutil.make_archive("mod", "zip", ".", "mod.yaml")
    Path("orders.txt").write_text("end\n")
    words = ("run", "site.yaml", "--mod", "mod.zip", "--orders", "orders.txt", "--force")
    assert "is in use" in refused(*words, "--save", name)


def test_a_file_that_is_being_read_is_known_under_another_name():
    Path("link.yaml").hardlink_to("game.yaml")
    assert "is in use" in refused("map", "game.yaml", "--out", "link.yaml", "--force")


@pytest.mark.parametrize("name", ["games.csv", "games.jsonl", "summary.json", "batch.json"])
def test_a_batch_spares_files_that_have_its_names(name):
    Path("out").mkdir()
    Path("out", name).write_bytes(MINE)
    assert name in refused("simulate", *BATCH, "--out", "out")
    assert command("simulate", *BATCH, "--out", "out", "--force").status == 0


def test_a_batch_spares_its_table_once_that_is_edited():
    command("simulate", *BATCH, "--out", "out")
    with open("out/games.csv", "ab") as table:
        table.write(MINE)
    assert "games.csv" in refused("simulate", "out", "--games", 2, "--workers", 1)


def test_new_fills_a_folder_in_use_only_by_force():
    Path("mine").mkdir()
    for name in ("pack.yaml", "notes.txt"):
        Path("mine", name).write_bytes(MINE)
    assert "--force" in refused("new", "game", "mine")
    assert command("new", "game", "mine", "--force").status == 0
    assert Path("mine/notes.txt").read_bytes() == MINE != Path("mine/pack.yaml").read_bytes()


def test_save_at_the_keyboard_is_guarded_too(monkeypatch):
    for name in ("kept", "forced"):
        Path(name).write_bytes(MINE)
    typed = "save kept\nsave game.yaml --force\nsave forced --force\nquit\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    command("run", "game.yaml", "--bots", "human")
    assert Path("kept").read_bytes() == MINE
    assert Path("game.yaml").read_bytes() == (STORED / "rally.yaml").read_bytes()
    assert command("replay", "forced").status == 0
