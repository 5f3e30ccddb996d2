"""A mod with no `requires`, used on a game that is not Melthoen."""

from pathlib import Path

import pytest
from support import command

import melthoen

GAME = """
scenario: orchard
requires: []
turns: 1
phases: {day: {player: 1}}
terrain: {grass: {symbol: "."}}
kinds: {units: {fields: {wage: whole number}}}
units: {picker: {wage: 3}}
map: {rows: [". ."]}
sides:
  red: {units: [{id: r1, type: picker, at: "0101"}]}
  blue: {}
rules: |
  action pay during day:
      say "{r1.wage}"
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("orchard.yaml").write_text(GAME)
    Path("cheap.yaml").write_text("units: {picker: {wage: 1}}")


def test_it_builds_on_the_game_that_is_played():
    state = melthoen.load("orchard.yaml", mods=["cheap.yaml"]).start()
    assert state.evaluate("r1.wage") == 1


@pytest.mark.parametrize(
    "words",
    ["orchard.yaml cheap.yaml", "cheap.yaml orchard.yaml", "orchard.yaml --mod cheap.yaml"],
)
def test_it_is_checked_with_that_game(words):
    assert "no faults" in command("check", *words.split()).out


def test_a_mod_of_melthoen_is_still_checked_beside_another_game():
    Path("stout.yaml").write_text("units: {pikemen: {strength: 10}}")
    assert "no faults" in command("check", "orchard.yaml", "stout.yaml").out


@pytest.mark.parametrize(("mod", "fix"), [("winter", "leave it out"), ("m.yaml", "[orchard]")])
def test_a_mod_of_melthoen_on_another_game_gets_one_error(mod, fix):
    Path("m.yaml").write_text("requires: [melthoen]")
    with pytest.raises(melthoen.PackError) as caught:
        melthoen.load("orchard.yaml", mods=[mod])
    (problem,) = caught.value.problems
    assert 'builds on the game "melthoen", but is loaded with "orchard"' in problem.message
    assert fix in problem.hint


def test_a_needed_pack_that_lies_nearby_is_named():
    Path("dear.yaml").write_text("requires: [orchard]")
    assert "add --mod orchard.yaml" in command("check", "dear.yaml").err
