"""A number that is too long, or has no answer, never reaches a save or an order."""

import json

import pytest
from support import game_of

from melthoen import RuleError

PACK = """
scenario: sums
requires: []
turns: 1
phases: {day: {player: 1}}
terrain: {plain: {symbol: "."}}
map: {rows: [". ."]}
sides: [red, blue]
variables:
  game:
    far: {type: number, default: never, never: yes}
    big: {type: number, default: 900000000000}
    hand: {type: list of number, default: []}
rules: |
  type Box(sizes: list of Number)
  window ask(box: Box)
  action reply during ask:
      stop
  action go during day:
      %s
"""
KEEPERS = [
    "hand += {}",
    "hand = [{}] for 1 turn",
    "offer ask(Box([{}])) to red",
    "choose size from [{}]",
]


def after_go(line):
    state = game_of(PACK % line).start()
    state.apply(str(state.legal_actions()[0]))
    return state


def assert_reopens(state):
    assert state.game.restore(json.loads(json.dumps(state.to_json()))).hash == state.hash


@pytest.mark.parametrize("line", KEEPERS)
@pytest.mark.parametrize(
    ("sum", "words"), [("far - far", "no answer"), ("big * 1000000 + big * 1000000", "18 digits")]
)
def test_a_sum_that_cannot_be_kept_names_its_line(line, sum, words):
    with pytest.raises(RuleError, match=rf"scenario.yaml:20:.*{words}"):
        after_go(line.format(sum))


@pytest.mark.parametrize("line", KEEPERS)
def test_a_fraction_that_is_too_long_is_rounded_to_be_kept(line):
    assert_reopens(after_go(line.format("1 / big + 1 / (big + 1)")))


def test_a_change_that_lasts_never_turns_can_be_saved():
    assert_reopens(after_go("big = 1 for never turns"))


def test_a_sum_with_no_answer_is_told_as_such():
    assert after_go('say "Gap: {far - far}"').events[-1].text == "Gap: no answer"


def test_a_score_with_no_answer_decides_no_game():
    state = after_go("stop\n  rule gap:\n      add far - far to score")
    with pytest.raises(RuleError, match=r"scenario.yaml:22:.*score has no answer"):
        state.apply("end")
