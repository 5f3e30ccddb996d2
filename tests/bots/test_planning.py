"""How search plans a turn where cards or commands let only a few pieces act."""

import pytest
from small_field import HIT, NEAR, armies, game

from melthoen.bots import decide, decide_and_explain, make_bot, play_out
from melthoen.bots.findings import findings, lines_of
from melthoen.bots.greedy import GreedyBot
from melthoen.bots.planning.allowances import Allowances
from melthoen.bots.planning.exchange import Exchange
from melthoen.bots.planning.fates import Fate, at_least
from melthoen.bots.planning.field import Field
from melthoen.bots.search import SearchBot
from melthoen.bots.study.blows import FULL, Blow

FIGHT = """
action hit during play:
    choose unit from my units where not unit.acted and may_act(unit)
    choose target from enemy units where distance(unit, target) is 1
    unit.acted = yes
    pay(unit)
    %s
rule kills_count:
    forbid go when not may_act(unit)
    add sum(count(other.eliminated) for other in enemy_sides(side)) to score
"""
COMMANDS = """
value may_act(unit) = unit.side.coins > 0
procedure pay(unit):
    unit.side.coins -= 1
rule commands:
    on start of play:
        my side.coins = 2
    after go:
        pay(unit)
"""
WINGS = """
value in_wing(unit) = unit.side.wing is (if unit.hex.column <= 5 then 1 else 2)
value may_act(unit) = unit.ordered
procedure pay(unit):
    say "{unit} strikes"
action west during play:
    require my side.wing is 0
    my side.wing = 1
    my side.coins = 1
action east during play:
    require my side.wing is 0
    my side.wing = 2
    my side.coins = 2
action order during play:
    require my side.coins > 0
    choose unit from my units where in_wing(unit) and not unit.ordered
    my side.coins -= 1
    unit.ordered = yes
rule orders_lapse:
    on end of play:
        my side.wing = 0
        my side.coins = 0
        for unit in my units:
            unit.ordered = no
"""
VARIABLES = """variables:
  unit: {ordered: {type: flag, default: no}}
  side: {wing: {type: whole number, default: 0}}
"""
SURE = "target.life -= 3"
RED = {"r": ("0101", 6), "s": ("0901", 6), "t": ("1101", 6)}
BLUE = {"b": ("0102", 6), "c": ("1001", 6)}


def start(orders, red=RED, blue=BLUE, blow=SURE):
    return game(FIGHT % blow + orders, VARIABLES + armies(red, blue)).start(1)


def reds_turn(state):
    bot = make_bot(state.game, "search", "red", 1)
    while state.side == "red":
        state.apply(decide(bot, state, 1))
    return [order for order in state.orders if order != "end"]


def allowances(state):
    judge = GreedyBot(1).judge(state)
    return Allowances(judge.study, judge.ahead)


def shown(state):
    return "\n".join(lines_of(state.game, findings(state.game)))


def told(state, allowance):
    return allowance.orders, "".join(sorted(state.piece_ids[p] for p in allowance.pieces))


@pytest.mark.parametrize("orders", [COMMANDS, WINGS])
def test_a_game_of_few_orders_is_planned_and_the_modder_is_told(orders):
    state = start(orders)
    assert SearchBot(1).plans(state)
    assert "search plans each turn whole" in shown(state)
    assert not SearchBot(1, budget=10).plans(state)


def test_a_game_in_which_every_piece_acts_is_not_planned():
    state = game(HIT, NEAR).start(1)
    assert not SearchBot(1).plans(state)
    assert "Only some pieces" not in shown(state)


def test_commands_are_counted_as_they_are_spent():
    state = start(COMMANDS)
    left = allowances(state).left()
    assert (told(state, left), left.is_dear) == ((2, "rst"), True)
    state.apply("hit r b")
    assert allowances(state).left().orders == 1


def test_each_card_allows_its_own_pieces_and_number_of_orders():
    state = start(WINGS)
    assert {told(state, a) for a in allowances(state).choices()} == {(0, ""), (1, "r"), (2, "st")}


def test_the_enemy_is_expected_to_choose_among_the_cards_that_he_has():
    state = start(WINGS)
    his, _ = allowances(state).coming()
    assert {told(state, one)[1] for one in his} == {"b", "c"}


def test_an_attack_is_known_by_the_chance_of_each_wound():
    state = start(COMMANDS, blow="target.life -= (if roll D6 >= 5 then 3 else 0)")
    field = Field(GreedyBot(1).judge(state))
    r, b = map(state.piece_ids.index, "rb")
    blow = field.blow(r, field.arms(r)[0], field.hexes[r], b, field.hexes[b])
    assert dict(blow.wounds) == pytest.approx({0: 2 / 3, FULL // 2: 1 / 3})
    assert blow.recoil is None


def test_two_half_wounds_kill_only_if_both_are_dealt():
    blow = Blow([(0, 2 / 3), (FULL // 2, 1 / 3)], push=0, extra=0)
    once = Fate({FULL: 1.0}, 1.0, lambda health: health == 0).after(blow)
    assert once.dead == 0
    assert once.after(blow).dead == pytest.approx(1 / 9)
    assert once.after(blow, chance=0.5).dead == pytest.approx(1 / 18)


@pytest.mark.parametrize(("count", "chance"), [(0, 1), (1, 0.6), (2, 0.1), (3, 0)])
def test_the_chances_of_the_steps_to_a_win_are_combined(count, chance):
    assert at_least(count, [0.5, 0.2]) == pytest.approx(chance)


def test_both_commands_go_to_the_attacks_that_kill_together():
    assert sorted(reds_turn(start(COMMANDS))) == ["hit s c", "hit t c"]


def test_the_card_is_played_that_orders_the_pieces_which_kill_together():
    orders = reds_turn(start(WINGS))
    assert orders[0] == "east"
    assert {"hit s c", "hit t c"} < set(orders)


def test_a_command_is_kept_for_the_attack_that_a_move_was_made_for():
    red = {"r": ("0101", 6), "s": ("0603", 6), "t": ("1101", 6)}
    move, attack = reds_turn(start(COMMANDS, red, {"b": ("0803", 3), "c": ("0105", 6)}))
    assert move.startswith("go s ")
    assert attack == "hit s b"


def test_the_reason_gives_the_whole_plan():
    state = start(WINGS)
    order, why = decide_and_explain(make_bot(state.game, "search", "red", 1), state, 1)
    assert str(order) == "east"
    assert "it plans s" in why
    assert why.count("against c") == 2
    assert "for the attacks" in why


@pytest.mark.parametrize("orders", [COMMANDS, WINGS])
def test_a_plan_is_the_same_for_a_bot_that_joins_in_the_middle_of_it(orders):
    blow = "target.life -= (if roll D6 >= 3 then 2 else 0)"
    whole = start(orders, blow=blow)
    play_out(whole, ["search", "search"], 1)
    assert any(order.startswith("hit") for order in whole.orders)
    again = start(orders, blow=blow)
    while not again.finished:
        again.apply(decide(make_bot(again.game, "search", again.side, 1), again, 1))
    assert again.orders == whole.orders


def test_the_last_turn_goes_to_a_small_chance_of_a_kill_and_not_to_a_march():
    red, blue = {"r": ("0101", 6), "s": ("0601", 6)}, {"b": ("0102", 3), "c": ("1105", 6)}
    blow = "target.life -= (if roll D6 + roll D6 is 12 then 3 else 0)"
    state = start(COMMANDS.replace("coins = 2", "coins = 1"), red, blue, blow)
    while state.turn < 5:
        state.apply("end")
    assert reds_turn(state) == ["hit r b"]


def test_a_piece_is_ousted_by_a_kill_or_by_a_push_that_it_survives():
    blow = Blow([(0, 3 / 4), (FULL, 1 / 4)], push=1 / 3, extra=0)
    assert Fate({FULL: 1.0}, 1.0, lambda health: 0).ousted(blow) == pytest.approx(1 / 2)


def test_the_enemy_is_expected_to_strike_the_piece_in_a_place_and_not_a_decoy():
    town = "rule towns_pay:\n    add count(side.units where it.hex in towns) to score\n"
    red, blue = {"r": ("0303", 3), "s": ("0305", 3)}, {"b": ("0304", 6)}
    yaml = 'regions: {towns: ["0305"]}\n' + VARIABLES + armies(red, blue)
    state = game(FIGHT % SURE + COMMANDS + town, yaml).start(1)
    field = Field(GreedyBot(1).judge(state))
    assert field.places[field.hexes[state.piece_ids.index("s")]].worth[0] > 0
    assert Exchange(field, *allowances(state).coming(), 0, 0).of(()).ground == 0
