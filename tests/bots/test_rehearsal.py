"""What `search` learns by playing on, and `greedy` cannot."""

import pytest
from small_field import HIT, first_order, game

from melthoen.bots import decide, search
from melthoen.bots.search import SearchBot

AMBUSHED = """
rule hollows:
    multiply blow by 3 when target.hex in hollows and unit.hex.column > 4
"""
HOLLOWS = """regions: {hollows: [%s]}
sides: {blue: {units: {b: {at: "0603"}}}}
"""


@pytest.mark.parametrize(("hollow", "safe"), [("0503", "0504"), ("0504", "0503")])
def test_search_keeps_out_of_a_danger_that_only_the_real_rules_show(hollow, safe):
    order, _ = first_order(HIT + AMBUSHED, HOLLOWS % f'"{hollow}"', "search")
    assert str(order) == f"go r {safe}"


def test_search_tells_what_a_rehearsal_has_shown():
    order, why = first_order(HIT + AMBUSHED, HOLLOWS % '"0503", "0504"', "search")
    assert str(order) not in ("go r 0503", "go r 0504")
    assert "for how it did in a rehearsal" in why


def test_greedy_walks_into_one_of_those_dangers():
    orders = {str(first_order(HIT + AMBUSHED, HOLLOWS % f'"{hex}"')[0]) for hex in ("0503", "0504")}
    assert len(orders) == 1


def test_a_small_budget_buys_no_rehearsal():
    state = game(HIT + AMBUSHED, HOLLOWS % '"0503"').start(1)
    assert SearchBot(1).mind(state.game).rehearse
    assert not SearchBot(1, 0).mind(state.game).rehearse
    assert decide(SearchBot(1, 0), state, 1).name == "go"


RIDGE = """
rule ridges:
    multiply blow by 3 when unit.hex in ridge and unit.hex.column > 4
"""
TWO_FOES = """regions: {ridge: ["%s"]}
phases:
  clash: {tags: [fight], player: 1, after: first}
  reply: {tags: [fight], player: 2, after: second}
sides: {blue: {units: {b: {at: "0601"}, c: {type: man, at: "0604"}}}}
"""


def test_in_a_large_game_it_finds_the_hex_from_which_its_own_turn_goes_best(monkeypatch):
    monkeypatch.setattr(search, "_SMALL", 0)
    text, ridges = HIT.replace("during play", "during fight") + RIDGE, ("0502", "0504")
    orders = {
        bot: [str(first_order(text, TWO_FOES % hex, bot)[0]) for hex in ridges]
        for bot in ("greedy", "search")
    }
    assert orders["search"] == [f"go r {hex}" for hex in ridges] != orders["greedy"]


def test_in_a_large_game_it_does_not_play_the_enemys_turn(monkeypatch):
    monkeypatch.setattr(search, "_SMALL", 0)
    hollows = (HOLLOWS % f'"{hex}"' for hex in ("0503", "0504"))
    assert len({str(first_order(HIT + AMBUSHED, yaml, "search")[0]) for yaml in hollows}) == 1


def test_where_it_cannot_plan_it_rehearses_which_piece_gets_its_one_order(monkeypatch):
    monkeypatch.setattr(search, "can_be_planned", lambda game: False)
    text = """
action order during play:
    require my side.coins is 0 else "the order has been given"
    choose unit from my units
    my side.coins = 1
    unit.ordered = yes
rule only_the_ordered_act:
    forbid go, hit when not unit.ordered
    on start of play:
        my side.coins = 0
        for unit in my units:
            unit.ordered = no
"""
    yaml = """variables: {unit: {ordered: {type: flag, default: no}}}
sides:
  red: {units: {s: {type: man, at: "0801"}}}
  blue: {units: {b: {at: "0403"}, c: {type: man, at: "0901", life: 4}}}
"""
    asked = []

    def the_reverse(judge, ranked, mover, *, replies):
        asked.append(([str(option.action) for option in ranked], replies))
        return [ranked[-1]._replace(gain=99), *ranked[:-1]]

    monkeypatch.setattr(search, "rehearsed", the_reverse)
    assert str(first_order(HIT + text, yaml, "greedy")[0]) == "order s"
    assert str(first_order(HIT + text, yaml, "search")[0]) == "order r"
    assert asked[0] == (["order s", "order r"], False)
