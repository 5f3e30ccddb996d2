"""A waiting piece has no hex, though a rule may ask for it."""

import pytest
from support import game_of

from melthoen import MelthoenError, RuleError

PACK = """
scenario: late
requires: []
turns: 2
phases: {day: {player: 1}}
terrain: {plain: {symbol: "."}}
hexsides: [wall]
map: {rows: [". ."]}
units: [scout]
sides:
  red: {units: [{id: r1, type: scout, at: "0101"}, {id: late, type: scout}]}
  blue: {}
variables:
  game: {spot: {type: hex, default: "0101"}, trail: {type: list of hex, default: []}}
rules: |
  window ask(hex)
  action reply during ask:
      stop
  action go during day:
      %s
"""


@pytest.mark.parametrize(
    "line",
    [
        "spot = late.hex",
        "spot = late.hex for 1 turn",
        "trail += late.hex",
        "offer ask(late) to red",
    ],
)
def test_a_game_that_has_kept_its_hex_can_be_restored(line):
    state = game_of(PACK % line).start()
    state.apply("go")
    assert state.game.restore(state.to_json()).to_json() == state.to_json()


def test_a_piece_on_the_map_and_a_hexside_still_need_their_hexes():
    state = game_of(PACK % "stop").start()
    data = state.to_json()
    nowhere = [data["pieces"][0] | {"hex": None}]
    for damage in ({"pieces": nowhere}, {"hexsides": [[["0101", None], "wall"]]}):
        with pytest.raises(MelthoenError, match="damaged"):
            state.game.restore(data | damage)


def test_its_hex_is_not_offered_as_a_choice():
    state = game_of(PACK % "choose hex from [late.hex, r1.hex]").start()
    assert list(map(str, state.legal_actions())) == ["go 0101", "end"]


def test_a_path_from_it_names_the_line():
    state = game_of(PACK % 'say "{path_length(late, r1, hexes)}"').start()
    with pytest.raises(RuleError, match=r"scenario.yaml:20:.*not on the map"):
        state.apply("go")
