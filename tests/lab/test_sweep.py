import csv
import os

import pytest
from support import rules

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.lab.matchup import Matchup
from melthoen.lab.ranges import split_settings

PATH = "units.blues.strength"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("8..12", "8 9 10 11 12"),
        (" 8 .. 10 ", "8 9 10"),
        ("8…10", "8 9 10"),
        ("3..1", "3 2 1"),
        ("-1..1", "-1 0 1"),
        ("1..-1", "1 0 -1"),
        ("10..35:10", "10 20 30"),
        ("8..12 step 2", "8 10 12"),
        ("0.1..0.4:0.1", "0.1 0.2 0.3 0.4"),
        ("5..5", "5"),
        ("1, 2,4..6,5", "1 2 4 5 6"),
        ("wood,stone", "wood stone"),
        ("[a,b],[c]", "[a,b] [c]"),
        ('"a,b",c', '"a,b" c'),
    ],
)
def test_values(text, values):
    assert split_settings([f"x={text}"]) == ([], {"x": values.split()})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["x=8"], "several values"),
        (["x=8-12"], "PATH=8..12"),
        (["x=[1, 2]"], "several values"),
        (["x"], "several values"),
        (["x=a..c"], "not of numbers"),
        (["x=8.."], "not of numbers"),
        (["x=1,,2"], "no value"),
        (["x=1..5:0"], "step of 0"),
        (["x=8..12:10"], "longer than its range"),
        (["x=0.1..0.5"], "needs a step"),
        (["x=1..99999999999"], "larger step"),
        (["x=1..20", "y=1..20"], "400 batches"),
        (["x=1..2", "x=3"], "set twice"),
    ],
)
def test_bad_values(settings, message):
    with pytest.raises(MelthoenError, match=message):
        split_settings(settings)


@pytest.mark.slow
def test_the_fairest_value_is_named(lab):
    result = lab("sweep", "--set", f"{PATH}=2..8:2", "--games", 60, "--out", "out", "--json")
    summary = result.json
    assert summary["fairest"] == {PATH: "4"}
    assert summary["verdict_text"].startswith(f"Nearest to a fair game: {PATH}=4")
    alone = lab("simulate", "--set", f"{PATH}=6", "--games", 60, "--json").json
    assert summary["points"][2]["batch"] == alone
    with open("out/summary.csv", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row[PATH] for row in table] == ["2", "4", "6", "8"]
    assert int(table[2]["wins_blue"]) == alone["wins"]["blue"]
    wider = lab("sweep", "--set", f"{PATH}=2..5", "--games", 60, "--out", "out")
    assert "Read 120 games from out, and played 120" in wider.err


@pytest.mark.slow
def test_a_sweep_says_when_it_has_no_answer(lab):
    def verdict(values, *more):
        return lab("sweep", "--set", values, "--games", 30, *more).out.splitlines()[-1]

    assert "Even that is clearly uneven" in verdict(f"{PATH}=1,7")
    assert "every value gave the same wins" in verdict(f"{PATH}=50,60")
    assert "No value can be called fair" in verdict("turns=1,2", "--bots", "idle")
    assert "Too few games to tell it from" in verdict("turns=2..4")


def test_two_paths_make_a_grid_and_one_value_holds_for_all(lab):
    settings = ("--set", f"{PATH}=3,4", "--set", "turns=1", "--set", "constants.recoil=0..1")
    summary = lab("sweep", *settings, "--games", 2, "--json").json
    assert [point["label"] for point in summary["points"]] == ["3, 0", "3, 1", "4, 0", "4, 1"]
    assert {point["batch"]["turns"]["value"] for point in summary["points"]} == {1}


def test_a_bad_value_is_refused_before_any_game(lab):
    result = lab("sweep", "--set", f"{PATH}=3,4,many", "--out", "out")
    assert result.status == 1
    assert "many" in result.err
    assert not os.path.exists("out")


def test_no_value_names_a_folder_outside_out(lab):
    lab("sweep", "--set", 'units.reds.name="/../../x",X,x', "--games", 1, "--out", "out")
    folders = {name.lower() for name in os.listdir("out") if not name.startswith("summary")}
    assert len(folders) == 3
    assert sorted(os.listdir()) == ["brawl.yaml", "launcher.py", "out"]


def test_a_sweep_that_was_stopped_names_no_value(lab, monkeypatch):
    seeds, play = [], Matchup.play

    def until_stopped(matchup, seed):
        seeds.append(seed)
        if len(seeds) == 8:
            raise KeyboardInterrupt
        return play(matchup, seed)

    monkeypatch.setattr(Matchup, "play", until_stopped)
    result = lab("sweep", "--set", f"{PATH}=2..8:2", "--games", 5, "--json")
    assert (result.status, result.json["fairest"]) == (130, None)
    assert result.json["verdict_text"].endswith("Still to play: 4, 6 and 8.")


def test_a_failure_names_its_value(lab, mod):
    faulty = mod(rules("rule r:\n    on start of game:\n        let x = 1 / (recoil - 1)"))
    result = lab("sweep", "--mod", faulty, "--set", "constants.recoil=0..2", "--games", 2)
    assert "With constants.recoil=1, 2 of 2 games failed." in result.err
    assert "reached through" not in result.err
    assert "Games failed with constants.recoil at 1," in result.out
    assert result.out.count("2 failed") == 1


@pytest.mark.parametrize("study", ["simulate", "compare"])
def test_a_range_elsewhere_points_to_sweep(lab, study):
    assert '"melthoen sweep"' in lab(study, "--set", f"{PATH}=8..12").err
