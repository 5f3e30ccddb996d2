"""Sorts of rule that the bots must understand with no hint, each in a game of a few lines."""

import pytest
from small_field import HIT, NEAR, flag, game, played, verbs
from support import game_of

import melthoen
from melthoen.bots import play_out
from melthoen.bots.findings import findings, lines_of


def test_it_plays_the_card_that_lets_a_piece_be_ordered_to_strike():
    text = """
action play during first:
    require not (card exists) else "a card is down"
    choose number from [1, 2, 3]
    card = number
action order during first:
    choose unit from my units where not unit.ordered and card is 2
    unit.ordered = yes
rule only_the_ordered_act:
    forbid go, hit when not unit.ordered
"""
    yaml = """variables:
  unit: {ordered: {type: flag, default: no}}
  game: {card: {type: whole number, optional: yes}}
"""
    assert played(HIT + text, NEAR + yaml).orders[:3] == ["play 2", "order r", "hit r b"]


def test_it_declares_an_attack_that_takes_two_and_is_rolled_as_the_phase_ends():
    text = """
action mark during play:
    choose unit from my units where unit has no mark
    choose target from enemy units where distance(unit, target) is 1
    unit.mark = target
rule marks_are_struck:
    on end of play:
        for target in enemy units where count(my units where it.mark is target) >= 2:
            target.life -= 3
        for unit in my units:
            unit.mark = nothing
    add sum(side.units.life) to score
"""
    yaml = """variables: {unit: {mark: {type: unit, optional: yes}}}
sides:
  red: {units: [{id: r2, type: man, at: "0402"}]}
  blue: {units: {b: {at: "0403"}}}
"""
    assert played(text, yaml).position()["units"]["b"]["status"] == "eliminated"


def test_it_leaves_out_of_a_group_the_member_that_spoils_it():
    text = """
action sing during first:
    choose each unit of choir from my units where not unit.acted
    for unit in my units:
        unit.acted = yes
    my side.coins += count(choir where it is man) - 5 * count(choir where it is cart)
rule coins_count:
    add side.coins to score
"""
    yaml = """sides:
  red: {units: [{id: r2, type: man, at: "0101"}, {id: c, type: cart, at: "0105"}]}
"""
    assert played(text, yaml).orders[0] == "sing r r2"


def test_it_leads_off_the_pieces_whose_leaving_wins():
    text = """
action leave during play:
    choose unit from my units where unit is cart and unit.hex in border_hexes(north)
    withdraw(unit)
rule two_carts_win:
    set has_won to yes when count(side.left) >= 2
"""
    yaml = """sides:
  red: {units: [{id: c1, type: cart, at: "0105"}, {id: c2, type: cart, at: "0205"}]}
"""
    state = played(text, yaml)
    assert (state.winner, state.ending.kind) == ("red", "outright")


def test_it_stays_on_the_hex_that_it_must_hold():
    text = """
rule the_well:
    set has_lost to yes when side is red and turn > 1 and overlap(area(side.units), well) is empty
"""
    state = played(HIT + text, 'regions: {well: ["0303"]}')
    assert state.turn == 5
    assert state.position()["units"]["r"]["at"] == "0303"


def test_it_takes_two_far_hexes_that_win_only_together():
    text = "rule both:\n    set has_won to yes when posts_held(side) is 2\n"
    text += "value posts_held(side) = count(overlap(area(side.units), corners))"
    yaml = """regions: {corners: ["0101", "0105"]}
sides: {red: {units: [{id: r2, type: man, at: "0503"}]}}
"""
    assert played(text, yaml).winner == "red"


def test_it_takes_a_hex_whose_rent_is_paid_later():
    text = """
rule rent:
    on end of turn:
        for unit in units where unit.hex in mine:
            unit.side.coins += 1
    add side.coins to score
"""
    assert played(text, 'regions: {mine: ["0101"]}').scores["red"] >= 3


def test_it_strikes_at_the_piece_whose_loss_decides():
    text = "rule king:\n    set has_lost to yes when any(side.eliminated where it is cart)"
    yaml = """sides:
  blue: {units: {b: {at: "0302", life: 2}, king: {type: cart, at: "0304"}}}
"""
    assert findings(game(HIT + text, yaml))["sides"]["blue"]["key_pieces"] == {"king": 1}
    assert played(HIT + text, yaml).orders[0] == "hit r king"


LASTING = """
action cast during first:
    choose unit from my units where my side.coins is 0
    choose target from {whom} units where not target.touched
    my side.coins = 1
    target.touched = yes
rule touch:
    {effect}
"""
POISON = (
    "on end of turn:\n        for unit in units where unit.touched:\n            unit.life -= 1"
)


@pytest.mark.parametrize(
    ("whom", "effect", "is_cast"),
    [
        ("my", "add 1 to blow when unit.touched", True),
        ("my", "subtract 1 from blow when target.touched", True),
        ("enemy", "subtract 1 from blow when unit.touched", True),
        ("enemy", POISON, True),
        ("my", POISON, False),
        ("my", "add 1 to blow when target.touched", False),
        ("enemy", "add 1 to blow when unit.touched", False),
        ("my", "add 0 to blow when unit.touched", False),
    ],
)
def test_it_casts_what_pays_later_and_not_what_is_useless_or_harmful(whom, effect, is_cast):
    state = played(HIT + LASTING.format(whom=whom, effect=effect), NEAR + flag("touched"))
    assert ("cast" in verbs(state)) is is_cast


def test_it_spends_its_coins_on_the_better_bargain():
    text = """
action hire during first:
    choose sort from unit_types
    choose hex from border_hexes(west) where hex.units is empty
    require my side.coins >= 4 else "too poor"
    my side.coins -= 4
    create(sort, my side, hex)
"""
    state = played(HIT + text, "sides: {red: {coins: 8}}")
    assert [order.split()[1] for order in state.orders if order[:4] == "hire"] == ["man", "man"]


def test_a_hint_is_heeded_unless_hints_are_off():
    hinted = game(HIT + "value promise_hit(unit) = 0", NEAR)
    first = [str(melthoen.bot("greedy", hints=hints)(hinted.start(1))) for hints in (True, False)]
    assert first[0] != first[1] == "hit r b"


def test_a_standing_hint_and_a_goal_draw_a_piece():
    text = "rule homesick:\n    set goals to home\n    add 500 to standing when hex in home"
    state = played(HIT + text, 'regions: {home: ["0101"]}')
    assert state.position()["units"]["r"]["at"] == "0101"


def test_it_keeps_out_of_reach_of_two_that_together_would_destroy_it():
    pair = 'sides: {blue: {units: {b: {at: "0802"}, c: {type: man, at: "0804"}}}}\n'
    ahead = "rule head_start:\n    add 8 to score when side is red"
    state = game(HIT.replace("= 2", "= 3") + ahead, pair + "turns: 3\n").start(1)
    play_out(state, ["greedy", "greedy"], 1)
    assert state.winner == "red"


def test_it_blocks_the_hex_that_would_win_the_race_for_the_enemy():
    text = """
value kills(side) = sum(count(other.eliminated) for other in enemy_sides(side))
value medals(side) = side.coins + kills(side) + count(side.units where it.hex in post)
rule medals_win:
    add medals(side) to score
    set has_won to yes when medals(side) >= 2
"""
    yaml = 'regions: {post: ["0503"]}\nsides: {blue: {coins: 1, units: {b: {at: "0703"}}}}\n'
    assert played(text, yaml).orders[0] == "go r 0503"


def test_it_keeps_walking_where_every_hex_scores():
    text = """
rule claims:
    on enter:
        hex.owner = unit.side
    add count(hexes where it.owner is side) to score
"""
    yaml = "variables: {hex: {owner: {type: side, optional: yes}}}\n"
    assert played(text, yaml).scores["red"] == 10


def number(name):
    return f"variables: {{unit: {{{name}: {{type: whole number, default: 0, minimum: 0}}}}}}\n"


def test_it_loads_a_weapon_that_starts_empty():
    text = """
action reload during play:
    choose unit from my units where unit is man and not unit.acted and not unit.loaded
    unit.acted = yes
    unit.loaded = yes
action shoot during play:
    choose unit from my units where not unit.acted and unit.loaded
    choose target from enemy units where distance(unit, target) <= 4
    unit.acted = yes
    unit.loaded = no
    target.life -= 3
rule life_counts:
    add sum(side.units.life) to score
"""
    state = played(text, flag("loaded") + 'sides: {blue: {units: {b: {at: "0703"}}}}')
    assert state.position()["units"]["b"]["status"] == "eliminated"


def test_it_takes_a_dose_of_poison_for_an_injury_and_not_for_health():
    text = """
action envenom during play:
    choose unit from my units where not unit.acted
    choose target from enemy units where distance(unit, target) <= 4
    unit.acted = yes
    target.poison = 3
rule venom:
    on end of turn:
        for unit in units where unit.poison > 0:
            unit.poison -= 1
            unit.life -= 1
"""
    state = played(HIT + text, number("poison") + 'sides: {blue: {units: {b: {at: "0703"}}}}')
    assert findings(state.game)["health"] == ["life"]
    assert "envenom" in verbs(state)


def test_it_trains_twice_for_a_gain_that_once_does_not_bring():
    text = """
action train during play:
    choose unit from my units where not unit.acted and unit.drill < 2
    unit.acted = yes
    unit.drill += 1
rule veterans:
    add 3 to blow when unit.drill >= 2
"""
    state = played(
        HIT + text, number("drill") + 'turns: 6\nsides: {blue: {units: {b: {at: "0903"}}}}'
    )
    assert verbs(state).count("train") == 2


def test_it_leaves_ground_before_that_turns_deadly():
    text = """
rule the_tide:
    on end of turn when turn >= 2:
        for unit in units where unit.hex.column <= turn + 2:
            eliminate(unit)
    add count(side.units) to score
"""
    state = played(text, 'sides: {red: {units: {r: {at: "0103"}}}}\nturns: 4')
    assert findings(state.game)["hazards"]
    assert state.position()["units"]["r"]["status"] == "present"


def test_it_comes_a_turn_early_to_an_exit_that_takes_a_whole_move():
    text = """
action leave during play:
    choose unit from my units where not unit.moved and unit.hex in border_hexes(west)
    withdraw(unit)
rule escapes:
    add 20 * count(side.left) to score when side is red
"""
    yaml = 'turns: 3\nsides: {red: {units: {r: {at: "0503"}}}, blue: {units: {b: {at: "0603"}}}}'
    assert played(HIT + text, yaml).position()["units"]["r"]["status"] == "left"


def test_a_game_with_no_pieces_is_said_to_be_aimless():
    text = """
scenario: wager
requires: []
turns: 2
terrain: {floor: {symbol: "."}}
phases: {first: {player: 1}, second: {player: 2}}
map: {rows: ["."]}
sides: {red: {}, blue: {}}
"""
    wager = game_of(text)
    assert "may play this game aimlessly" in "\n".join(lines_of(wager, findings(wager)))
