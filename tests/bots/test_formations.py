"""Games in which a side chooses one formation to act in each turn."""

import pytest
from small_field import HIT, game

from melthoen.bots import decide, make_bot

RULES = """
action activate during play:
    require my side has no active
    choose formation from all formations
    my side.active = formation
rule one_formation_a_turn:
    forbid go, hit when unit.brigade is not my side.active
    on end of play:
        my side.active = nothing
"""
YAML = """formations: [van, main]
kinds:
  formations: {singular: formation}
  units: {fields: {%s}}
variables:
  side: {active: {type: formation, optional: yes}}
  unit: {%s}
sides:
  red: {units: {r: {at: "0101"}, s: {type: man, at: "0903", %s}}}
"""
BRIGADE = "brigade: {type: formation, default: main}"


@pytest.mark.parametrize("bot", ["greedy", "search"])
@pytest.mark.parametrize(
    "way", [(BRIGADE, "", "brigade: van"), ("", BRIGADE, "start: {brigade: van}")]
)
def test_any_formation_fights_whether_a_field_or_a_variable_names_it(bot, way):
    state = game(HIT + RULES, YAML % way).start(1)
    player = make_bot(state.game, bot, "red", 1)
    while state.side == "red":
        state.apply(decide(player, state, 1))
    assert state.orders[0] == "activate van"
    assert "hit s b" in state.orders
