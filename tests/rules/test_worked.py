"""Worked positions from a separate reading of the rulebook."""

import json

import pytest
from support import game_of


@pytest.fixture(scope="module")
def cases(reference):
    return [json.loads(line) for line in (reference / "worked.jsonl").read_text().splitlines()]


def started(case):
    return game_of(json.dumps(case["scenario"])).start(seed=0)


def test_moves(cases):
    wanted = [case for case in cases if "moves" in case]
    assert wanted
    for case in wanted:
        assert started(case).moves(case["unit"]) == case["moves"]


def test_odds(cases):
    wanted = [case for case in cases if "order" in case]
    assert wanted
    for case in wanted:
        odds = started(case).odds(case["order"])
        losses = dict.fromkeys(odds.expected_loss, 0) | case["expected_loss"]
        assert odds.exact
        assert odds.expected_loss == pytest.approx(losses), case["order"]
