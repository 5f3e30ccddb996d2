"""Opening a folder of results again."""

import json
import shutil
from pathlib import Path

import pytest
from support import command

DATA = Path(__file__).parent / "data"
STUDIES = {
    "simulate": ["--set", "turns=2"],
    "compare": ["--base-set", "turns=2", "--set", "units.blues.strength=5"],
    "sweep": [
        "--set",
        "units.blues.name=A b,C",
        "--set",
        "turns=2",
        "--set",
        "constants.recoil=0,1",
    ],
}


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def only_keys_of(old, new):
    if isinstance(old, dict):
        return {key: only_keys_of(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [only_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.slow
@pytest.mark.parametrize("study", STUDIES)
def test_it_opens_and_extends_with_no_packs(lab, study):
    more = lab(study, *STUDIES[study], "--games", 6, "--json").json
    first = lab(study, *STUDIES[study], "--games", 3, "--out", "out", "--json").json
    Path("brawl.yaml").unlink()
    before = contents("out")
    assert command(study, "out", "--json", "--html", "page.html").json == first
    assert contents("out") == before
    assert command(study, "out", "--games", 6, "--workers", 1, "--json").json == more
    assert json.loads(Path("out/summary.json").read_text()) == more
    assert "holds its rules" in command(study, "out", "--set", "turns=1,2").err
    assert "of --bots random,random" in command(study, "out", "--bots", "idle").err
    for other in STUDIES.keys() - {study}:
        assert f"open it with: melthoen {study} out" in command(other, "out").err


@pytest.mark.parametrize("study", ["compare", "sweep"])
def test_format_1_opens(study):
    """These folders must never be made again: they stand for users' stored results."""
    shutil.copytree(DATA / f"format_1_{study}", "old")
    before = contents("old")
    result = command(study, "old", "--json", "--html", "old.html")
    stored = json.loads(Path("old/summary.json").read_text())
    del stored["verdict_text"]
    assert only_keys_of(stored, result.json) == stored
    assert contents("old") == before


def test_a_damaged_summary_is_made_again(lab, results):
    lab("simulate", "--games", 3, "--out", "out")
    whole = results("out")
    Path("out/summary.json").write_text("[")
    assert command("simulate", "out").status == 0
    assert results("out") == whole


def test_a_folder_that_has_lost_its_rules_says_so(lab):
    lab("simulate", "--games", 1, "--out", "out")
    Path("out/batch.json").unlink()
    assert "batch.json is missing" in command("simulate", "out").err


@pytest.mark.parametrize(
    "text", [None, "[", '{"games": 1, "paths": [], "points": [{"values": {}}]}']
)
def test_a_sweep_with_no_summary_says_how_to_go_on(lab, text):
    lab("sweep", "--set", "turns=1,2", "--games", 1, "--out", "out")
    Path("out/summary.json").unlink()
    if text:
        Path("out/summary.json").write_text(text)
    assert "give the command that began it again" in command("sweep", "out").err
