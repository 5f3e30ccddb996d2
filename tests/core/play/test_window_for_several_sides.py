"""A window that is offered to a list of sides."""

import pytest
from support import game_of

PACK = """
scenario: council
requires: []
turns: 1
phases: {day: {player: 1}}
dice: {D6: {sides: 6}}
terrain: {plain: {symbol: "."}}
map: {rows: [". ."]}
sides: [red, blue, green]
variables:
  side: {paid: {type: whole number, default: 0}}
rules: |
  window levy(amount: Number)
  action pay during levy:
      my side.paid += amount
  action demand during day:
      offer levy(roll D6) to %s
"""


@pytest.mark.parametrize("whom", ["enemy sides", "[blue, green] next"])
def test_each_side_is_asked_in_turn_about_the_same_thing(whom):
    state = game_of(PACK % whom).start()
    state.force_dice([2, 5])
    state.apply("demand")
    for side in ("blue", "green"):
        assert state.side == side
        state.apply("pay")
    assert (state.side, state.evaluate("blue.paid"), state.evaluate("green.paid")) == ("red", 2, 2)


def test_an_empty_list_is_offered_nothing():
    state = game_of(PACK % "sides where it.paid > 0").start()
    state.apply("demand")
    assert (state.side, state.window) == ("red", None)
