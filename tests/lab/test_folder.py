import csv
import json
import shutil
import sys
from pathlib import Path

import pytest
from support import command

from melthoen.lab.matchup import Matchup
from melthoen.lab.rows import csv_heading, csv_line

FORMAT_1 = Path(__file__).parent / "data" / "format_1"


@pytest.fixture
def played(monkeypatch):
    """The seeds of the games that are played from now on."""
    seeds, play = [], Matchup.play
    monkeypatch.setattr(
        Matchup, "play", lambda matchup, seed: seeds.append(seed) or play(matchup, seed)
    )
    return seeds


def test_a_batch_is_extended_without_repeating_a_game(lab, results, played):
    lab("simulate", "--games", 5, "--out", "parts")
    result = lab("simulate", "--games", 12, "--out", "parts")
    assert played == list(range(1, 13))
    assert "Read 5 games from parts, and played 7" in result.err
    assert result.out == lab("simulate", "--games", 12, "--out", "whole").out
    assert results("parts") == results("whole")


@pytest.mark.parametrize(("cut", "left"), [(0, 4), (1, 4), (2, 3), (100, 3), (10**6, 0)])
def test_a_torn_last_line_is_played_again(lab, results, played, cut, left):
    lab("simulate", "--games", 6, "--out", "whole")
    shutil.copytree("whole", "torn")
    kept = b"".join(Path("whole/games.jsonl").read_bytes().splitlines(keepends=True)[:4])
    Path("torn/games.jsonl").write_bytes(kept[: max(0, len(kept) - cut)])
    Path("torn/games.csv").write_text("format,se")
    played.clear()
    assert lab("simulate", "--games", 6, "--out", "torn").status == 0
    assert played == list(range(left + 1, 7))
    assert results("torn") == results("whole")


def test_a_batch_killed_after_its_last_row_gets_its_summary(lab, results, played):
    lab("simulate", "--games", 3, "--out", "out")
    whole = results("out")
    Path("out/summary.json").unlink()
    Path("out/games.csv").write_text("")
    lab("simulate", "--games", 3, "--out", "out")
    assert (results("out"), played) == (whole, [1, 2, 3])


def test_asking_for_fewer_games_loses_none(lab, results):
    lab("simulate", "--games", 9, "--out", "out")
    whole = results("out")
    fewer = lab("simulate", "--games", 4, "--out", "out", "--json").json
    assert fewer == lab("simulate", "--games", 4, "--json").json
    assert results("out") == whole


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (["--bots", "idle"], "of --bots random,random, not idle,idle"),
        (["--seed", 2], "from --seed 1, not 2"),
        (["--set", "turns=2"], "other rules, which differ in --set turns=2"),
    ],
)
def test_other_games_are_not_mixed_in(lab, results, other, message):
    lab("simulate", "--games", 3, "--out", "out")
    before = results("out")
    result = lab("simulate", "--games", 5, "--out", "out", *other)
    assert result.status == 1
    assert message in result.err
    assert results("out") == before


def test_an_edited_mod_is_other_rules_and_a_moved_one_is_not(lab, mod, here):
    lab("simulate", "--games", 2, "--out", "out", "--mod", mod("turns: 2"))
    moved = shutil.copy("mod.yaml", (here / "mods").mkdir() or "mods")
    assert lab("simulate", "--games", 3, "--out", "out", "--mod", moved).status == 0
    edited = lab("simulate", "--games", 4, "--out", "out", "--mod", mod("turns: 1"))
    assert "other rules, which differ in mod" in edited.err


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: b"{nonsense\n",
        lambda line: b"\xff\xfe\x00\n",
        lambda line: b"[]\n",
        lambda line: line.replace(b'"seed":2', b'"seed":1'),
        lambda line: line.replace(b'"turns":', b'"turns":NaN,"x":'),
        lambda line: line.replace(b'"rules":{', b'"rules":{"a":"b",'),
    ],
)
def test_a_damaged_row_is_named_and_nothing_is_lost(lab, results, damage):
    lab("simulate", "--games", 3, "--out", "out")
    first, second, third = Path("out/games.jsonl").read_bytes().splitlines(keepends=True)
    Path("out/games.jsonl").write_bytes(first + damage(second) + third)
    before = results("out")
    result = lab("simulate", "--games", 5, "--out", "out")
    assert result.status == 1
    assert "games.jsonl:2: this is not the row of seed 2" in result.err
    assert results("out") == before


def test_rows_saved_again_on_windows_are_read(lab):
    lab("simulate", "--games", 3, "--out", "out")
    path = Path("out/games.jsonl")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert lab("simulate", "--games", 5, "--out", "out").out == lab("simulate", "--games", 5).out
    assert "Read 5 games" in lab("simulate", "--games", 5, "--out", "out").err


@pytest.mark.parametrize("name", ["games.csv", "summary.json", "batch.json"])
def test_a_strangers_file_is_not_written_over(lab, name):
    Path(name).write_text("mine")
    assert "give --out another folder" in lab("simulate", "--games", 1, "--out", ".").err
    assert Path(name).read_text() == "mine"


def test_a_folder_carries_its_rules(lab, mod, results):
    for games, out in ((6, "whole"), (3, "out")):
        lab("simulate", "--games", games, "--mod", mod("turns: 2"), "--out", out)
    Path("mod.yaml").unlink()
    Path("brawl.yaml").unlink()
    assert command("simulate", "out", "--json").json["games"] == 3
    assert command("simulate", "out", "--games", 6, "--workers", 1).status == 0
    assert results("out") == results("whole")
    assert "holds its rules" in command("simulate", "out", "--set", "turns=1").err


def test_a_folder_does_not_hide_a_scenario_of_its_name(lab):
    lab("simulate", "--games", 1, "--out", "tithe")
    summary = command(
        "simulate", "tithe", "--games", 1, "--bots", "idle", "--workers", 1, "--json"
    ).json
    assert summary["scenario"] == "tithe"
    assert command("simulate", "./tithe", "--json").json["scenario"] == "brawl"


def test_format_1_opens(played):
    """This folder must never be made again: it stands for users' stored results."""
    shutil.copytree(FORMAT_1, "old")
    result = command("simulate", "old", "--json", "--html", "old.html")
    stored = json.loads((FORMAT_1 / "summary.json").read_text())
    assert (result.status, played) == (0, [])
    assert {key: result.json[key] for key in stored} == stored
    assert Path("old/games.jsonl").read_bytes() == (FORMAT_1 / "games.jsonl").read_bytes()


def test_another_releases_batch_opens_but_is_not_extended(lab):
    lab("simulate", "--games", 2, "--out", "out")
    batch = json.loads(Path("out/batch.json").read_text())
    Path("out/batch.json").write_text(json.dumps(batch | {"release": "0.9"}))
    assert command("simulate", "out").status == 0
    assert "games of release 0.9" in command("simulate", "out", "--games", 3).err
    Path("out/batch.json").write_text(json.dumps(batch | {"format": 99}))
    assert "upgrade melthoen" in command("simulate", "out").err


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_text_is_never_a_formula(text):
    ((cell, number),) = csv.reader([csv_line([text, -1])])
    assert cell.startswith("'")
    assert number == "-1"


def test_an_error_from_a_file_named_like_a_formula_stays_text(lab, mod):
    text = (
        "pack: x\nrules: |\n  rule r:\n      on start of game:\n          let x = 1 / (turn - turn)"
    )
    name = "=A1,x.yaml" if sys.platform == "win32" else '=A1,"x".yaml'
    lab("simulate", "--games", 1, "--out", "out", "--mod", mod(text, name))
    with open("out/games.csv", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["error"].startswith(f"'{name}:6:")


def test_only_a_heading_beyond_ascii_has_a_byte_order_mark():
    assert csv_heading(["red"]).startswith("format")
    assert csv_heading(["książę"]).startswith("\ufeffformat")
