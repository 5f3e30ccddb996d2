"""An attack that pins its target, as `odds`, `show` and `show bots` tell it."""

import re

import pytest
from small_field import FIELD, flag, game
from support import command

from melthoen.bots.findings import findings, lines_of
from melthoen.terminal.odds import odds_lines

PIN = """
action fire during play:
    choose unit from my units where not unit.acted and not unit.pinned
    choose target from enemy units
    unit.acted = yes
    let die = roll D6
    if die >= 4:
        target.pinned = yes
    if die is 6:
        target.life -= 1
"""


@pytest.mark.parametrize(
    ("report", "words"), [("", "pinned = yes"), ("report: {state: pinned}\n", "is pinned")]
)
def test_odds_tell_of_a_flag_in_every_outcome_that_sets_it(report, words):
    state = game(PIN, report + flag("pinned")).start(1)
    lines = [line.strip() for line in odds_lines(state, state.odds("fire r b"))]
    assert lines[3:6] == ["50.0%  no effect", f"33.3%  b {words}", f"16.7%  b loses 1, {words}"]


def test_show_bots_names_the_flag_that_an_attack_sets():
    found = findings(pinning := game(PIN, flag("pinned")))
    assert "They know that an attack can also change: pinned" in lines_of(pinning, found)


def test_a_briefing_names_a_flag_that_is_the_reported_state(tmp_path):
    (field := tmp_path / "field.yaml").write_text(FIELD)
    pinned = "report: {state: pinned}\nsides: {red: {units: {r: {pinned: yes}}}}\n"
    (mod := tmp_path / "pin.yaml").write_text("requires: [field]\n" + pinned + flag("pinned"))
    assert re.search(r"0303.*pinned", command("show", field, "--mod", mod).out)
