"""Each hook at work, mostly through the example package."""

import sys

import pytest
from support import command

import melthoen
from melthoen.bots import play_out
from melthoen.core import hooks

WATCHER = """
seen = []

@hookimpl
def melthoen_observers():
    def watch(event):
        if event.text == "end" and "angry" in seen:
            raise ValueError("no")
        seen.append(event.text)
    return [watch]
"""


def test_the_example_uses_every_hook(siege):
    import melthoen_siege

    def named(module):
        return {name for name in vars(module) if name.startswith("melthoen_")}

    assert named(melthoen_siege) == named(hooks)


def test_its_rule_tests_pass(siege):
    assert command("test", "siege", "--json").json["passed"] == 3


def test_its_scenario_is_played_on_its_map_by_its_bot(siege, tmp_path, monkeypatch):
    monkeypatch.setenv("SIEGE_LOG", str(tmp_path / "stones.txt"))
    state = melthoen.load("breach", ["siege"]).start(seed=1)
    play_out(state, ["gunner", "greedy"], 1)
    throws = [order for order in state.orders if order.startswith("bombard")]
    assert state.finished
    assert throws[0] == "bombard r1 A3-B9"
    assert len((tmp_path / "stones.txt").read_text().splitlines()) == len(throws)


def test_its_bot_is_unknown_until_the_plugin_is_named(siege):
    assert 'no bot "gunner"' in command("run", "tithe", "--bots", "gunner").err


def test_its_check_points_at_the_record(siege):
    with pytest.raises(melthoen.PackError, match='the engine "mangonel" can hit nothing'):
        melthoen.load("breach", ["siege"], ["engines.mangonel.shortest=8"])


@pytest.mark.parametrize("text", [b"w,.,\n,hill,\n", b"\xef\xbb\xbfw; .\r\n;hill\r\n;\r\n"])
def test_its_map_reader_takes_a_spreadsheet(siege, tmp_path, text):
    (tmp_path / "x.csv").write_bytes(text)
    found = command("map", tmp_path / "x.csv", "--mod", "siege", "--json").json
    assert found["terrain"] == {"wood": 1, "clear": 1, "hill": 1}
    assert (found["rows"], found["columns"]) == (2, 2)


def test_its_map_reader_refuses_another_encoding(siege, tmp_path):
    (tmp_path / "x.csv").write_bytes("łąka".encode("cp1250"))
    result = command("map", tmp_path / "x.csv", "--mod", "siege")
    assert result.status == 1
    assert "x.csv:1:1: error: this is not UTF-8" in result.err


@pytest.mark.slow
def test_an_observer_sees_real_orders_and_no_trials(install):
    install("watcher", WATCHER)
    state = melthoen.load("stream", ["watcher"]).start()
    seen = sys.modules["trial_watcher"].seen
    assert seen == [event.text for event in state.events]
    seen.clear()
    state.odds("cast m1 haste r1")
    state.view().apply("cast m1 haste r1")
    with state.trial():
        state.apply("end")
    assert seen == []
    state.apply("cast m1 haste r1")
    assert seen == [event.text for event in state.events]
    assert seen[0] == "cast m1 haste r1"


def test_an_observer_that_raises_takes_the_order_back(install):
    install("watcher", WATCHER)
    state = melthoen.load("tithe", ["watcher"]).start()
    sys.modules["trial_watcher"].seen.append("angry")
    before = state.hash
    with pytest.raises(melthoen.MelthoenError, match='"watcher" failed in an observer'):
        state.apply("end")
    assert (state.hash, state.orders) == (before, [])
