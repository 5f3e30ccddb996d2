"""Choices that a few tries or the threat tables alone get wrong."""

import re
from collections import Counter

import pytest
from small_field import HIT, NEAR, flag, game

import melthoen
from melthoen.bots import decide, decide_and_explain, make_bot
from melthoen.bots.search import SearchBot


def first_order(text, yaml, bot="greedy", seed=1):
    state = game(text, yaml).start(seed)
    return decide_and_explain(make_bot(state.game, bot, "red", seed), state, seed)


def test_of_two_attacks_with_several_dice_it_takes_the_likelier():
    text = """
action shoot during play:
    choose unit from my units where not unit.acted
    choose target from enemy units where distance(unit, target) is 1
    choose whether wildly
    unit.acted = yes
    let one = roll D6
    let two = roll D6
    if (wildly and one is two) or (not wildly and one + two >= 8):
        target.life -= 3
rule life_counts:
    forbid go
    add sum(side.units.life) to score
"""
    orders = {str(first_order(text, NEAR, seed=seed)[0]) for seed in range(30)}
    assert orders == {"shoot r b"}


def test_a_stance_that_costs_this_turns_attack_is_not_taken_for_less():
    text = """
action dig during first:
    choose unit from my units where not unit.moved and not unit.dug
    unit.moved = yes
    unit.acted = yes
    unit.dug = yes
rule trenches:
    forbid go
    forbid hit when phase is first
    subtract 1 from blow when target.dug
    multiply blow by 3 when unit.side is red
"""
    fights = HIT.replace("during play", "during fight")
    yaml = """phases:
  clash: {tags: [fight], player: 1, after: first}
  reply: {tags: [fight], player: 2, after: second}
"""
    order, _ = first_order(fights + text, yaml + NEAR + flag("dug"))
    assert str(order) == "end"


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


def test_a_march_is_explained_by_the_place_or_the_enemy_that_draws_it():
    flag_rule = "rule flag:\n    add 5 to score when overlap(area(side.units), far) is not empty"
    assert "for being nearer to 0801" in first_order(flag_rule, 'regions: {far: ["0801"]}')[1]
    assert "for being nearer to b man" in first_order(HIT, "")[1]


@pytest.mark.parametrize(("yields", "order"), [("yes", "hit r b"), ("no", "rage r b")])
def test_it_counts_what_a_piece_left_reeling_beside_the_enemy_will_lose(yields, order):
    text = f"""
action rage during play:
    choose unit from my units where not unit.acted and not unit.reeling
    choose target from enemy units where distance(unit, target) is 1
    unit.acted = yes
    target.life -= 3
    unit.reeling = yes
rule reeling_men:
    forbid go
    forbid hit when unit.reeling
    on end of play when {yields}:
        for unit in my units where unit.reeling and distance(unit, enemy_hexes(unit.side)) is 1:
            eliminate(unit)
"""
    assert str(first_order(HIT + text, NEAR + flag("reeling"))[0]) == order


def test_a_move_is_never_said_to_near_what_it_leaves_or_to_leave_what_it_nears():
    state, said = melthoen.load("crossroads").start(1), Counter()
    while state.turn < 5:
        order, why = decide_and_explain(make_bot(state.game, "greedy", state.side, 1), state, 1)
        if found := re.search(r"(nearer) to (\d{4})|(farther) from (\d{4})", why):
            (word, goal), unit = filter(None, found.groups()), order.choices["unit"]
            was, now = (
                state.evaluate(f"distance({hex}, {goal})") for hex in (unit, order.choices["route"])
            )
            assert now < was if word == "nearer" else now > was
            said[word] += 1
        state.apply(order)
    assert said["nearer"]
