"""Choices that a few tries or the threat tables alone get wrong."""

import re
from collections import Counter

import pytest
from small_field import HIT, NEAR, first_order, flag

import melthoen
from melthoen.bots import decide_and_explain, make_bot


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


def test_a_march_is_explained_by_the_place_or_the_enemy_that_draws_it():
    flag_rule = "rule flag:\n    add 5 to score when overlap(area(side.units), far) is not empty"
    assert "for being nearer to 0801" in first_order(flag_rule, 'regions: {far: ["0801"]}')[1]
    assert "for being nearer to b man" in first_order(HIT, "")[1]
    assert "for reaching 0503" in first_order(flag_rule, 'regions: {far: ["0503"]}')[1]


@pytest.mark.parametrize(("least", "often"), [(1, "[,;]"), (4, r" in \d of \d tries")])
def test_an_order_that_changes_no_figure_is_explained_by_the_state_that_it_ends(least, often):
    text = f"""
action steady during play:
    choose unit from my units where unit.dazed and not unit.moved
    unit.moved = yes
    if roll D6 >= {least}:
        unit.dazed = no
rule blows_daze:
    forbid go
    forbid hit when unit.dazed
    after hit:
        target.dazed = yes
"""
    dazed = "sides: {red: {units: {r: {dazed: yes}}}}\n"
    order, reason = first_order(HIT + text, dazed + flag("dazed"))
    assert str(order) == "steady r"
    assert re.search(f"r man is no longer dazed{often}", reason)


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
