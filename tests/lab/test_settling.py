"""Verdicts that hold however often they are looked at, and batches that play for one."""

import json
import random
from pathlib import Path

import pytest
from support import command, rules

from melthoen.lab.fairness import Fairness
from melthoen.lab.settling import in_the_running

STRENGTH = "units.blues.strength"


@pytest.mark.parametrize("sides", ["ab", "abcd"])
def test_a_fair_game_seldom_seems_uneven_however_often_one_looks(sides):
    chance, false = random.Random(1), 0
    for _ in range(100):
        fairness = Fairness(sides)
        for game in range(1, 201):
            winner = chance.choice(sides)
            fairness.add({side: side == winner for side in sides}, is_drawn=False)
            if game % 10 == 0 and fairness.evidence().gaps:
                false += 1
                break
    assert false <= 5


@pytest.mark.slow
@pytest.mark.parametrize(("study", "verdict"), [("simulate", "uneven"), ("compare", "difference")])
def test_a_batch_stops_when_it_knows(lab, study, verdict):
    arguments = (study, "--set", f"{STRENGTH}=6", "--settle", "--json")
    summary = lab(*arguments, "--out", "out").json
    assert (summary["verdict"], summary["complete"]) == (verdict, True)
    assert summary["games"] < 200
    assert lab(*arguments, "--workers", 3).json == summary
    stored = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    assert command(study, "out", "--json").json == summary
    assert lab(*arguments, "--out", "out").json == summary
    assert {path: path.read_bytes() for path in stored} == stored
    assert command(study, "out", "--games", 210, "--workers", 1, "--json").json["games"] == 210


def test_games_is_the_most_to_play(lab):
    summary = lab("compare", "--set", "constants.recoil=1", "--settle", "--games", 5, "--json").json
    assert (summary["games"], summary["verdict"]) == (5, "too_few_games")
    assert "allow more games with --games" in summary["advice"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "verdict", "games"),
    [
        ("add 1 to blow when turn > 9", "untested", range(60, 61)),
        ("add 0.001 to score", "no_difference", range(150, 300)),
        ("on end of game:\n        let x = 1 / (roll D3 - 1)", "games_failed", range(30, 31)),
    ],
)
def test_other_answers_settle_too(lab, mod, line, verdict, games):
    summary = lab("compare", "--mod", mod(rules(f"rule r:\n    {line}")), "--settle", "--json").json
    assert summary["verdict"] == verdict
    assert summary["games"] in games


@pytest.mark.slow
def test_a_sweep_spends_its_games_on_the_values_in_the_running(lab):
    arguments = ("sweep", "--set", f"{STRENGTH}=1,4,12", "--settle", "--games", 135, "--json")
    summary = lab(*arguments, "--out", "out").json
    weak, even, strong = (point["batch"]["games"] for point in summary["points"])
    assert summary["fairest"] == {STRENGTH: "4"}
    assert max(weak, strong) < even == 135
    assert lab(*arguments, "--workers", 2).json == summary
    assert command("sweep", "out", "--json").json == summary
    assert json.loads(Path("out/summary.json").read_text()) == summary


def test_no_games_are_spent_on_a_tie_between_uneven_values():
    def evidence(wins):
        fairness = Fairness("ab")
        for game in range(200):
            fairness.add({"a": game < wins, "b": game >= wins}, is_drawn=False)
        return fairness.evidence()

    assert in_the_running({0: evidence(150), 1: evidence(50)}) == []
    assert in_the_running({0: evidence(150), 1: evidence(110), 2: evidence(98)}) == [2, 1]
