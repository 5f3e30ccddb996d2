"""Files of version 1.0 that a corrected result touches."""

import base64
import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from fixtures.ferry import STORED
from support import command

from melthoen.core.api import VERSION
from melthoen.saves import Match, SaveError, document

HINT = f"melthoen 1.0.0 began this game, and this is {VERSION}. A result that has since been"
BATCH = ("--bots", "idle", "--workers", 1, "--out", "batch")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "rally.yaml", tmp_path)
    shutil.copy(STORED / "rally.save.json", "old.json")
    shutil.copytree(STORED / "rally_batch", "batch")


def stored(folder="batch"):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def frames(page):
    packed = re.search(r'"packed": ?"([^"]+)"', Path(page).read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))["frames"]


def test_the_save_resumes_and_its_replay_names_the_likely_cause():
    assert command("resume", "old.json", "--json").json["winner"] == "red"
    for more in ([], ["--html", "page.html"]):
        replayed = command("replay", "old.json", "--json", *more)
        assert (replayed.status, replayed.json["differs"]) == (1, 0)
        assert HINT in replayed.err and HINT in replayed.json["error"]


def test_the_cause_is_still_named_once_this_release_has_saved_the_game():
    assert command("resume", "old.json", "--save", "old.json").status == 0
    assert document.read("old.json")["engine"] == VERSION
    assert HINT in command("replay", "old.json").err


def test_it_is_named_when_an_old_order_is_refused_beside_a_mod():
    data = document.read("old.json")
    del data["checksums"]
    data["orders"][0] = "wait r1"
    Path("old.json").write_text(json.dumps(document.sealed(data)))
    assert HINT in command("replay", "old.json", "--set", "turns=4").err


def test_a_game_of_this_release_gets_no_such_excuse():
    command("run", "rally.yaml", "--bots", "idle", "--save", "new.json")
    data = document.read("new.json")
    del data["checksums"]
    Path("new.json").write_text(json.dumps(document.sealed(data | {"seed": 9})))
    replayed = command("replay", "new.json")
    assert replayed.status == 1 and "corrected" not in replayed.err
    with pytest.raises(SaveError, match="begun_by"):
        Match.from_json(document.sealed(data | {"begun_by": 1}))


@pytest.mark.parametrize(("more", "orders"), [([], 2), (["--set", "turns=4", "--seed", 5], 4)])
def test_the_page_of_the_resumed_game_starts_from_the_saved_position(more, orders):
    assert command("resume", "old.json", "--html", "page.html", *more).status == 0
    first, *rest = (frame["step"] for frame in frames("page.html"))
    assert "starts from the saved position" in first["lines"][0]["text"]
    assert [step["order"] for step in rest] == ["end"] * orders
    assert f"after turn {2 + orders // 2}" in rest[-1]["lines"][-1]["text"]


def test_the_page_of_an_untouched_game_is_whole():
    position = command("resume", STORED / "ferry.save.json", "--html", "page.html", "--json").json
    assert len(frames("page.html")) == position["decisions"] + 1


def test_the_batch_opens_with_its_old_figures():
    before, old = stored(), json.loads(Path("batch/summary.json").read_text())
    assert command("simulate", "batch", "--json").json["scores"] == old["scores"]
    assert stored() == before


@pytest.mark.parametrize("more", [[], ["--force"]])
def test_new_games_are_not_mixed_with_games_that_now_go_otherwise(more):
    before = stored()
    refused = command("simulate", "rally.yaml", "--games", 3, *BATCH, *more)
    assert refused.status == 1
    assert "games of release 1.0.0" in refused.err and "corrected result" in refused.err
    assert stored() == before


def test_a_batch_whose_games_go_the_same_way_is_extended():
    shutil.copytree(Path(__file__).parent / "lab/data/format_1", "old")
    games = len(Path("old/games.jsonl").read_text().splitlines())
    extended = command("simulate", "old", "--games", games + 1, "--workers", 1)
    assert extended.status == 0 and "still go the same way" in extended.err
    assert len(Path("old/games.jsonl").read_text().splitlines()) == games + 1
    assert json.loads(Path("old/batch.json").read_text())["release"] == VERSION
