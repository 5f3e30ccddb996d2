"""Stacks, leaders, cover and company, and places that may yet be lost."""

from functools import cache

import pytest
from small_field import HIT, game, played

import melthoen
from melthoen.bots import decide_and_explain, make_bot
from melthoen.bots.findings import findings, lines_of
from melthoen.bots.greedy import GreedyBot, mind_of


@cache
def tithe():
    state = melthoen.load("tithe").start(1)
    return GreedyBot(1).judge(state.view(state.side, 1))


def profile(id):
    judge = tithe()
    return judge.study.profiles.of(judge.ahead, [judge.state.piece_ids.index(id)])[0]


def test_a_leader_is_noticed_though_he_only_adds_1_to_a_die_whose_faces_go_in_pairs():
    aura = tithe().study.leaders.aura(profile("rc").fresh)
    assert aura.radius == 3
    assert aura.helps > 0


def test_show_bots_tells_how_far_a_leader_helps():
    scenario = tithe().state.game
    lines = [line.strip() for line in lines_of(scenario, findings(scenario)) if "helps" in line]
    assert [line.partition(":")[0] for line in lines] == ["commander", "commander"]
    assert all(line.endswith("helps units within 3") for line in lines)


def test_a_stack_defends_with_the_strength_of_both_its_units():
    threats = tithe().study.threats
    melee = next(weapon for weapon in threats.drill.weapons if weapon.joint)
    heavy, light, archers = (profile(id).target for id in ("r1", "r2", "r6"))
    assert threats.shelter(melee, heavy, None, light) == (threats.curve(melee, heavy), 12 / 18)
    curve, factor = threats.shelter(melee, archers, None, archers)
    assert factor == 6 / 8
    assert curve[-1] > threats.curve(melee, archers)[-1]


OWNED = """variables: {hex: {owner: {type: side, optional: yes}}}
terrain: {well: {symbol: w}}
map: {terrain: {"0603": well}}
"""
TAKING = """
rule wells:
    after place when hex.terrain is well%s:
        hex.owner = unit.side
    add 10 * count(hexes where it.owner is side) to score
"""


@pytest.mark.parametrize(("only", "is_fickle"), [("", True), (" and hex has no owner", False)])
def test_a_place_counts_for_less_early_on_only_if_it_can_be_taken_back(only, is_fickle):
    state = game(HIT + TAKING % only, OWNED).start(1)
    (claim,) = GreedyBot(1).judge(state.view("red", 1)).claims.places
    assert (claim.ours < 10) is is_fickle
    assert claim.swing > 0


def test_a_place_that_counts_for_less_is_still_taken():
    state = played(HIT + TAKING % "", OWNED)
    assert state.evaluate("count(hexes where it.owner is red)") == 1


def test_a_piece_that_cannot_fight_leaves_although_the_enemy_would_score_more_by_it():
    text = """
action leave during play:
    choose unit from my units where unit is cart and unit.hex in border_hexes(west)
    withdraw(unit)
rule carts:
    forbid hit when unit is cart
    add count(side.left) to score
    add 9 * count(red.eliminated) to score when side is blue
"""
    hits = HIT[: HIT.index("rule life_counts")]
    yaml = 'turns: 9\nsides: {red: {units: {c: {type: cart, at: "0301"}}}}\n'
    state = played(hits + text, yaml)
    assert "leave c" in state.orders[:8]


WOODS = """terrain: {wood: {symbol: w}}
map: {terrain: {"%s": wood}}
sides: {blue: {units: {b: {at: "0903"}}}}
"""
SHELTER = """
rule woods:
    subtract 1 from blow when target.hex.terrain is wood
"""


def test_the_study_measures_cover_as_the_share_of_a_blow_that_it_stops():
    study = mind_of(game(HIT + SHELTER, WOODS % "0502")).study
    fresh = study.stage.armies[0][0].fresh
    covers = {study.profiles.cover(fresh, ground) for ground in study.stage.grounds.values()}
    assert sorted(covers) == pytest.approx([0, 0.5], abs=0.01)


@pytest.mark.parametrize(("friend", "nearer"), [("0501", "0502"), ("0505", "0504")])
def test_of_two_equal_marches_it_takes_the_one_nearer_to_a_friend(friend, nearer):
    text = HIT + "rule rooted:\n    forbid go when unit is cart\n"
    text += 'rule pond:\n    set step_cost to never when hex is "0503"\n'
    yaml = f'sides: {{red: {{units: {{c: {{type: cart, at: "{friend}"}}}}}}}}\n'
    state = game(text, yaml).start(1)
    order, why = decide_and_explain(make_bot(state.game, "greedy", "red", 1), state, 1)
    assert str(order) == f"go r {nearer}"
    assert "for the friends and the cover near it" in why


def test_a_side_that_is_behind_cares_less_for_its_formation_as_time_runs_out():
    state = game(HIT + "rule head_start:\n    add 9 to score when side is blue").start(1)
    restraints = {"red": [], "blue": []}
    while not state.finished:
        judge = GreedyBot(1).judge(state.view(state.side, 1))
        restraints[state.side].append(judge.situation.restraint)
        state.apply("end")
    assert restraints["blue"] == [1] * 5
    first, *later = restraints["red"]
    assert first == 1 > later[0] > later[1] > later[2] > later[3] == 0
