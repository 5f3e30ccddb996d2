from pathlib import Path

import pytest
from fixtures.ferry import FERRY, STORED, SURE_BLOWS, midgame
from support import DUEL, command, rules

from melthoen.core.play import odds


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duel.yaml").write_text(DUEL)
    midgame().rewound(8).save("mid.json")


def test_moves_in_a_scenario_and_in_a_save():
    found = command("moves", FERRY, "W1", "--json").json["moves"]
    assert (found["0101"], found["0302"], "0102" in found) == (1, 2, False)
    assert "0102" in command("moves", "mid.json", "w1", "--json").json["moves"]
    assert "    1  0101  0201  0202  0103" in command("moves", FERRY, "w1").out


def test_odds_in_a_save_ignore_its_forced_dice_and_follow_a_mod():
    plain = command("odds", "mid.json", "strike w1 e1", "--json").json
    assert plain["exact"] and [o["probability"] for o in plain["outcomes"]] == [2 / 3, 1 / 3]
    assert plain["expected_loss"] == {"w1": 0, "e1": 4 / 3, "levy_1": 0}
    told = command("odds", "mid.json", "strike", "w1", "e1", "--mod", SURE_BLOWS).out
    assert "83.3%  e1 loses 2, is shaken\n   16.7%  no effect" in told
    assert "e1 guard  1.67 of 6    shaken 83.3%" in told
    assert "+1  guards_hit_hard" in told and "sure_blows.yaml:14" in told


def test_a_variable_is_shown_only_where_it_tells_outcomes_apart():
    text = """
    action dare during orders:
        choose unit from my units
        if roll D6 is 1:
            unit.busy = yes
            unit.strength -= 1
        else if roll D6 <= 3:
            unit.foe = e1
    """
    Path("dare.yaml").write_text(rules(text, "requires: [ferry]"))
    told = command("odds", FERRY, "dare w1", "--mod", "dare.yaml").out
    assert "41.7%  w1 foe = e1\n" in told and "41.7%  no effect\n" in told
    assert "16.7%  w1 loses 1\n" in told


def test_sampled_odds_say_so(monkeypatch):
    monkeypatch.setattr(odds, "BRANCHES", 1)
    monkeypatch.setattr(odds, "SAMPLES", 100)
    assert (
        "sampled from 100 tries (each within 9.8%"
        in command("odds", "mid.json", "strike w1 e1").out
    )
    assert command("odds", "mid.json", "strike w1 e1", "--json").json["exact"] is False


def test_the_stored_mod_changes_the_odds_as_it_says():
    Path("duel.yaml").write_text(DUEL.replace('"= = = = ="', '"= = w = ="'))
    told = command("odds", "duel.yaml", "attack A2-B3", "--mod", STORED / "veteran_pikes.yaml").out
    assert "b1 pikemen: defence is 13" in told and "+2  pikes_hold_the_woods" in told


def test_why_names_the_condition_that_failed():
    ask = ("odds", "duel.yaml", "attack A2-B3", "--why", "pikes_meet_charge")
    told = command(*ask).out
    assert "pikes_meet_charge does not take effect" in told and "no   fight.charge" in told
    whys = command(*ask, "--why", "pikes_stand_firm", "--json").json["why"]
    assert [why["fired"] for why in whys] == [False, True]
    assert whys[1]["lines"][0]["conditions"][0]["about"] == "b1 pikemen"


def test_why_works_on_a_refused_order():
    text = 'rule truce:\n    "No blows."\n    forbid strike when turn is 3'
    Path("truce.yaml").write_text(rules(text, "requires: [ferry]"))
    result = command("odds", "mid.json", "strike w1 e1", "--mod", "truce.yaml", "--why", "truce")
    assert result.status == 1 and "No blows" in result.err and "yes  turn is 3" in result.out


def test_eval_gives_words_or_json():
    assert command("eval", FERRY, "distance(w1,", "e1)").out == "3\n"
    assert command("eval", "mid.json", "units where it.busy is no").out == "[w1, e1, levy_1]\n"
    asked = command("eval", FERRY, "w1.strength", "--set", "units.guard.strength=7", "--json")
    assert asked.json == {"value": 7}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["moves", FERRY, "w11"], 'did you mean "w1"'),
        (["odds", FERRY, "strike w1 e1"], "is refused"),
        (["odds", FERRY, ""], "the order is empty"),
        (["odds", FERRY, "end", "--why", "hit_score"], 'did you mean "hits_score"'),
        (["eval", FERRY, "w1.strenght"], 'did you mean "strength"'),
        (["eval", FERRY, "1 / (turn - 1)"], "zero"),
        (["eval", FERRY, "roll D6"], "error"),
        (["eval", "lost.json", "turn"], "no such file"),
    ],
)
def test_a_faulty_question_is_an_error_in_json_too(arguments, words):
    result = command(*arguments, "--json")
    assert result.status == 1 and words in result.err and words in result.json["error"]
