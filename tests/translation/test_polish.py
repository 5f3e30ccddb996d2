"""The Polish that ships: whole games in it, and that none of it is missing or faulty."""

import io
import re
import shutil
import subprocess
import sys

import pytest
from babel.messages.pofile import write_po
from polish import ROOT, not_polish, words_in
from support import command

from melthoen.core.api import Source
from melthoen.core.api.originals import read_catalog


@pytest.mark.parametrize(
    "game",
    [
        ["stream"],
        *(
            pytest.param(game, marks=pytest.mark.slow)
            for game in (
                ["tithe", "--changes"],
                ["uprising", "--mod", "fog", "--as", "prince"],
                ["fire_and_sword"],
                ["monastery"],
            )
        ),
    ],
    ids=" ".join,
)
def test_a_whole_game_shows_no_english_and_is_the_same_game(game, tmp_path):
    told, saves = {}, {}
    for lang in ("en", "pl"):
        save = tmp_path / "game.json"
        told[lang] = command("run", *game, "--bots", "random", "--lang", lang, "--save", save).out
        saves[lang] = save.read_bytes()
    assert saves["pl"] == saves["en"]
    assert not_polish(told["pl"].rpartition("Zapisano")[0]) == set()
    assert len(not_polish(told["en"])) > 30


@pytest.mark.slow
def test_a_campaign_is_told_in_polish():
    told = command(
        "campaign", "crown_and_valley", "--bots", "idle", "--seed", 1, "--lang", "pl"
    ).out
    assert "Zaczyna się od wozu ziarna." in told
    assert "Kampania dobiegła końca" in told
    assert not_polish(told) == set()


def fill_with_noughts(path):
    """Stands in for a translator: every word outside a gap becomes noughts."""
    catalog = read_catalog(Source(path.name, path.read_text("utf-8")), "pl")
    for message in filter(lambda message: message.id, catalog):
        original = message.id if isinstance(message.id, str) else message.id[0]
        blank = re.sub(r"\{[^}]*\}|[^\W\d]+", lambda m: m[0] if m[0][0] == "{" else "00", original)
        message.string = blank if isinstance(message.id, str) else (blank,) * 3
    with path.open("wb") as file:
        write_po(file, catalog)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["crossroads", "dispatches"])
def test_the_file_of_another_game_holds_all_that_it_shows(game, tmp_path):
    pack = shutil.copytree(ROOT / "rules" / game, tmp_path / game)
    command("translate", pack, "--lang", "pl")
    fill_with_noughts(pack / "locale/pl.po")
    told = command("run", pack, "--bots", "random", "--changes", "--lang", "pl")
    assert (told.status, not_polish(told.out)) == (0, set())
    assert "pl.po" not in command("check", pack).err


def test_the_prompt_shows_no_english_but_what_is_typed(monkeypatch, tmp_path):
    lines = ["help", "card dead", "cast m1 haste b1", "cast m1 fly", "end", "move r1 A1-B1"]
    lines += ["move r2 Poczta Kurierska", "undo", "moves r8", "odds charge r11 A12-B25", "foo"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    told = command("run", "stream", "--seed", 1, "--bots", "human,idle", "--lang", "pl").out
    assert "Cofnięto: move r2 A11-B23" in told
    typed = words_in(" ".join(lines) + " burn build briefing quit lang resume")
    assert not_polish(re.sub("do wyboru są.*", "", told)) <= typed


def test_a_save_finds_the_polish_of_the_packs_that_are_installed(tmp_path):
    save = tmp_path / "game.json"
    command("run", "stream", "--bots", "random", "--until-turn", 2, "--save", save)
    assert "Potyczka" not in save.read_text()
    told = command("replay", save, "--lang", "pl").out
    assert told.startswith("Potyczka nad strumieniem")
    assert not_polish(told) == set()


@pytest.mark.slow
def test_english_does_not_import_babel():
    code = "import sys, melthoen; melthoen.load('tithe').start(); assert 'babel' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_odds_name_a_phase_and_not_its_id():
    assert "faza = Walka wręcz" in command("odds", "tithe", "end", "--lang", "pl").out
