import json
import re
from pathlib import Path

import pytest
from support import rules

from melthoen.lab.comparison import Pairs
from melthoen.lab.second_opinion import second_opinion

DOUBLED = "units: {blues: {strength: 8}}"


def test_a_mod_that_is_played_and_changes_nothing_makes_no_difference(lab, mod):
    idle = mod(rules('rule cries:\n    after strike:\n        say "ouch"'))
    summary = lab("compare", "--mod", idle, "--games", 30, "--json").json
    assert (summary["verdict"], summary["identical"], summary["unused"]) == (
        "no_difference",
        30,
        [],
    )
    assert summary["difference"]["wins"]["red"]["value"] == 0
    assert summary["added"]["rules"]["cries"]["games"] == summary["played"]["rules.cries"] > 25
    assert "did not alter any of the 30 games" in lab("compare", "--mod", idle, "--games", 30).out


def test_doubled_strength_makes_one(lab, mod, rows):
    summary = lab("compare", "--mod", mod(DOUBLED), "--games", 40, "--out", "out", "--json").json
    change = summary["difference"]["wins"]["blue"]
    assert summary["verdict"] == "difference"
    assert 0 < change["low"] < change["value"] < change["high"]
    pairs = [
        (a["winner"], b["winner"]) for a, b in zip(rows("out/base"), rows("out/mod"), strict=True)
    ]
    assert change["gained"] == sum(a != "blue" and b == "blue" for a, b in pairs)
    assert summary["base"] == lab("simulate", "--games", 40, "--json").json
    assert summary["mod"] == lab("simulate", "--mod", "mod.yaml", "--games", 40, "--json").json
    assert json.loads(Path("out/summary.json").read_text()) == summary


def test_three_games_are_too_few(lab):
    result = lab("compare", "--set", "units.blues.strength=8", "--games", 3)
    assert result.out.splitlines()[-1].startswith("Too few games to tell")


def test_both_batches_may_share_mods(lab, mod):
    shared = ("--base-mod", mod(DOUBLED), "--base-set", "turns=2")
    summary = lab("compare", *shared, "--set", "units.blues.strength=8", "--json").json
    assert summary["identical"] == 100
    assert (summary["mods"], summary["settings"]) == ([], ["units.blues.strength=8"])
    assert summary["base"]["turns"]["value"] <= 2


@pytest.mark.slow
def test_a_comparison_resumes_with_one_batch_ahead(lab, mod):
    lab("simulate", "--games", 7, "--out", "out/base")
    arguments = ("compare", "--mod", mod(DOUBLED), "--games", 10, "--json")
    assert lab(*arguments, "--out", "out", "--workers", 2).json == lab(*arguments).json
    assert "belongs to something else" in lab(*arguments, "--out", "out/base").err


def test_a_seed_that_fails_on_one_side_is_left_out_of_both(lab, mod):
    unlucky = mod(rules("rule r:\n    on end of game:\n        let x = 1 / (roll D3 - 1)"))
    result = lab("compare", "--mod", unlucky, "--games", 20, "--json")
    assert result.status == 1
    summary = result.json
    assert 0 < summary["pairs"] == 20 - summary["mod"]["failed"] < 20
    assert (summary["verdict"], summary["base"]["failed"]) == ("games_failed", 0)
    base, changed = summary["paired"]["base"], summary["paired"]["mod"]
    assert base["games"] == changed["games"] == summary["pairs"]
    assert base["scores"] == changed["scores"] != summary["base"]["scores"]
    assert base["fallen"] == changed["fallen"] != summary["base"]["fallen"]

    told = lab("compare", "--mod", unlucky, "--games", 20, "--html", "page.html")
    assert f"With the change, {summary['mod']['failed']} of 20 games failed." in told.err
    means = [line.split()[-3:] for line in told.out.splitlines() if "score" in line]
    assert [(old == new, change) for old, new, change in means] == [(True, "0.0")] * 2
    shares = re.findall(r">([\d.]+% \(.*?\))<", Path("page.html").read_text("utf-8"))
    assert len(shares) == 6
    assert shares[0::2] == shares[1::2]


def test_the_same_packs_are_not_compared(lab, mod):
    result = lab("compare", "--mod", mod(DOUBLED), "--base-mod", "mod.yaml")
    assert "both batches would play the same packs" in result.err


def test_there_must_be_a_change(lab):
    result = lab("compare")
    assert result.status == 2
    assert "name the change to try" in result.err


@pytest.mark.parametrize(
    ("gained", "lost", "same", "verdict"),
    [
        (12, 0, 0, "too_few_games"),
        (13, 0, 0, "difference"),
        (25, 25, 50, "too_few_games"),
        (250, 250, 500, "too_few_games"),
        (500, 500, 1000, "no_difference"),
        (300, 200, 500, "difference"),
        (0, 0, 10, "too_few_games"),
        (0, 0, 0, "too_few_games"),
    ],
)
def test_verdicts(gained, lost, same, verdict):
    def row(winner, decisions):
        empty = dict.fromkeys(("scores", "fallen", "actions", "units"), {})  # noqa: RUF024
        return {"error": None, "winners": [winner], "turns": 1, "decisions": decisions, **empty}

    pairs = Pairs(["a", "b"])
    for before, after in [("b", "a")] * gained + [("a", "b")] * lost + [("a", "a")] * same:
        pairs.add(row(before, 1), row(after, 2))
    batch = {"sides": {"a": "A", "b": "B"}, "actions": {}, "rules": {}}
    batch |= {"settle": False, "complete": True}
    assert pairs.summary(batch, batch)["verdict"] == verdict


def test_it_says_how_the_games_changed(lab, mod, rows):
    arguments = ("compare", "--mod", mod(DOUBLED), "--games", 40)
    summary = lab(*arguments, "--out", "out", "--json").json
    assert len(summary["moved"]) == 3
    (score,) = (one for one in summary["moved"] if one["figure"] == "scores.blue")
    means = [sum(row["scores"]["blue"] for row in rows(f"out/{x}")) / 40 for x in ("base", "mod")]
    assert score["text"] == f"The score of blue is {means[1]:.1f}, up from {means[0]:.1f}."
    assert summary["advice"].startswith("The change gives")
    text = lab(*arguments).out
    assert all(words in text for words in (score["text"], summary["mod"]["typical"]["command"]))
    assert "Victory for blue on points." in text


@pytest.mark.slow
def test_search_is_asked_on_request(lab, mod):
    arguments = ("compare", "--mod", mod(DOUBLED), "--games", 3, "--second-opinion")
    opinion = lab(*arguments, "--out", "out", "--json").json["second_opinion"]
    assert opinion["summary"] == lab(*arguments[:-1], "--bots", "search", "--json").json
    assert opinion["text"] in lab(*arguments, "--out", "out").out
    assert lab(*arguments, "--bots", "search").status == 2


@pytest.mark.parametrize(
    ("verdict", "low", "high", "agrees"),
    [
        ("difference", 0.05, 0.3, True),
        ("difference", -0.3, -0.05, False),
        ("no_difference", -0.05, 0.05, False),
        ("too_few_games", -0.2, 0.2, None),
        ("too_few_games", -0.2, 0.05, False),
    ],
)
def test_agreement(verdict, low, high, agrees):
    def summary(verdict, low, high):
        found = {
            "verdict": verdict,
            "verdict_text": "",
            "evidence": {"a": {"low": low, "high": high}},
        }
        return {"kind": "compare", "complete": True, **found}

    first = summary("difference", 0.1, 0.4)
    assert second_opinion(first, summary(verdict, low, high))["agrees"] is agrees
