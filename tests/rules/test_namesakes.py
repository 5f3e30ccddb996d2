"""A game and its scenario may have one id, as `crossroads` does."""

import shutil
from importlib import resources

import pytest

import melthoen
from melthoen.core.packs.pack_reader import read_packs
from melthoen.core.packs.sources import Sources

BOTH = ["crossroads", "crossroads.scenario"]


def ids(sources):
    return [pack.id for pack in sources.packs]


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(str(resources.files("melthoen.rules") / "crossroads"), tmp_path / "mine")


def test_the_id_is_the_scenario_to_play_and_the_pack_as_a_mod():
    assert ids(read_packs("crossroads")) == BOTH
    assert ids(read_packs("crossroads", ["crossroads"])) == BOTH
    assert ids(read_packs(None, ["crossroads"])) == BOTH[:1]


def test_the_scenario_keeps_its_own_id_in_a_game_and_in_saved_sources():
    saved = Sources.from_json(read_packs("crossroads").to_json())
    assert melthoen.Game(saved).content.scenario == "crossroads"


@pytest.mark.parametrize(("needed", "loaded"), [(BOTH[0], BOTH[:1]), (BOTH[1], BOTH)])
def test_a_mod_requires_either(tmp_path, needed, loaded):
    mod = tmp_path / "mod.yaml"
    mod.write_text(f"requires: [{needed}]\n")
    assert ids(read_packs(mod)) == [*loaded, "mod"]
    assert ids(read_packs("crossroads", [mod])) == [*BOTH, "mod"]


def test_a_changed_copy_of_the_game_is_played_by_the_same_id(copied):
    scenario = copied / "scenarios" / "crossroads.yaml"
    text = scenario.read_text().replace("requires: [crossroads]\n", "")
    scenario.write_text(text.replace("turns: 8", "turns: 3"))
    assert melthoen.load("crossroads", [copied]).content.turns == 3
    assert ids(read_packs(scenario)) == BOTH
