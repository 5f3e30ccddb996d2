"""Games of a few lines, with no hints, in which the right play is plain."""

import pytest
from support import game_of, rules

from melthoen import RuleError
from melthoen.bots import decide, make_bot, play_out

PLAIN = """
scenario: plain
requires: []
turns: 4
terrain:
  grass: {symbol: "."}
units:
  man: {}
dice:
  D6: {sides: 6}
phases:
  first: {tags: [play], player: 1}
  second: {tags: [play], player: 2}
variables:
  unit:
    moved: {type: flag, default: no}
    acted: {type: flag, default: no}
  side:
    coins: {type: whole number, default: 0}
map:
  rows:
    - ". . . . . . . . ."
    - ". . . . . . . . ."
    - ". . . . . . . . ."
sides:
  red: {units: [{id: r, type: man, at: "0102"}]}
  blue: {units: [{id: b, type: man, at: "0902"}]}
rules: |
  action go during play:
      choose unit from my units where not unit.moved
      choose route from routes(unit, 3)
      unit.moved = yes
      walk(unit, route)
  rule refresh:
      on end of turn:
          for unit in units:
              unit.moved = no
              unit.acted = no
  rule coins_count:
      add side.coins to score
"""
STRIKE = """
action strike during play:
    choose unit from my units where not unit.acted
    choose target from enemy units where distance(unit, target) is 1
    unit.acted = yes
    eliminate(target)
    my side.coins += 1
"""
bots = pytest.mark.parametrize("bot", ["greedy", "search"])


def played(bot, text, yaml="", others="idle"):
    state = game_of(PLAIN, rules(text, "requires: [plain]\n" + yaml)).start(1)
    play_out(state, [bot] + [others] * (len(state.game.sides) - 1), 1)
    return state


@bots
def test_it_closes_with_the_enemy_and_strikes(bot):
    assert played(bot, STRIKE).scores == {"red": 1, "blue": 0}


@bots
def test_it_finds_a_far_hex_that_scores_and_stays(bot):
    text = "rule flag:\n    add 5 to score when overlap(area(side.units), corner) is not empty"
    state = played(bot, text, 'regions: {corner: ["0601"]}')
    assert state.position()["units"]["r"]["at"] == "0601"


@bots
def test_it_spares_its_ally(bot):
    yaml = """sides:
  red: {team: one}
  blue: {team: two}
  green: {team: one, units: [{id: g, type: man, at: "0202"}]}
"""
    text = STRIKE.replace("enemy units where", "units where target is not unit and")
    text = text.replace("    my side.coins += 1\n", "")
    units = played(bot, text, yaml).position()["units"]
    assert (units["g"]["status"], units["b"]["status"]) == ("present", "eliminated")


@bots
def test_it_leaves_alone_a_free_action_that_changes_nothing(bot):
    state = played(bot, 'action wave during play:\n    say "hello"')
    assert "wave" not in state.orders


@bots
def test_a_free_action_that_always_pays_still_lets_the_game_end(bot):
    state = played(bot, "action mint during first:\n    my side.coins += 1", "turns: 1")
    assert state.winner == "red"


@bots
def test_it_takes_a_free_chance_in_a_hundred(bot):
    text = """
action dig during first:
    choose unit from my units where not unit.acted
    unit.acted = yes
    if roll D100 <= 1:
        my side.coins += 9
"""
    assert played(bot, text, "dice: {D100: {sides: 100}}").orders.count("dig r") == 4


@bots
def test_it_takes_the_best_bet_among_hundreds(bot):
    text = """
action bet during first:
    choose unit from my units where not unit.acted
    choose wager from all wagers
    choose hex from hexes
    choose towards from directions
    unit.acted = yes
    if hex.units is not empty and roll D6 >= wager.needs:
        my side.coins += wager.pays
"""
    yaml = """
kinds: {wagers: {singular: wager, fields: {needs: {type: number}, pays: {type: number}}}}
wagers: {safe: {needs: 2, pays: 1}, good: {needs: 3, pays: 9}, wild: {needs: 7, pays: 99}}
"""
    bets = [order.split()[2] for order in played(bot, text, yaml).orders if order[:3] == "bet"]
    assert bets == ["good"] * 4


@bots
@pytest.mark.parametrize(("refund", "taken"), [(3, False), (1, True)])
def test_it_expects_the_best_reply_in_the_other_sides_window(bot, refund, taken):
    text = f"""
action rob during first:
    choose unit from my units where not unit.acted
    unit.acted = yes
    my side.coins += 2
    offer outcry to blue
optional window outcry
action sue during outcry:
    red.coins -= {refund}
"""
    state = played(bot, text, others="greedy")
    assert ("rob r" in state.orders) == ("sue" in state.orders) == taken


@bots
@pytest.mark.parametrize("forced", [True, False])
def test_it_deploys_towards_the_enemy(bot, forced):
    text = """
action deploy during setup:
    choose unit from my side.waiting
    choose hex from hexes where distance_to_border(hex, west) < 3 and hex.pieces is empty
    place(unit, hex)
"""
    text += "rule all_out:\n    set may_end to no when phase is setup" * forced
    yaml = "phases: {setup: {once: yes, player: 1}}\nsides: {red: {units: [{id: late, type: man}]}}"
    assert played(bot, text, yaml).orders[0].startswith("deploy late 03")


@bots
def test_it_weighs_a_choice_that_is_added_to_a_move(bot):
    text = """
rule bowing:
    for go choose towards after "facing" from directions default N
    after go when towards is SW:
        my side.coins += 1
"""
    assert played(bot, text).orders[0].endswith("facing SW")


@bots
def test_it_takes_an_order_that_only_allows_a_good_one(bot):
    text = """
action load during first:
    choose unit from my units where not unit.acted and turn is 1 and my side.coins is 0
    unit.acted = yes
action shoot during first:
    choose unit from my units where unit.acted
    unit.acted = no
    my side.coins += 1
"""
    assert played(bot, text).winner == "red"


@bots
def test_it_takes_an_order_that_pays_as_the_phase_ends(bot):
    text = """
action sow during first:
    choose unit from my units where not unit.acted
    unit.acted = yes
rule harvest:
    on end of first:
        red.coins += count(red.units where it.acted)
"""
    assert played(bot, text).scores["red"] == 4


@bots
def test_it_does_not_walk_into_a_blow(bot):
    yaml = 'turns: 1\nsides: {blue: {units: {b: {at: "0802"}}}}'
    assert played(bot, STRIKE, yaml, "greedy").winner is None


def test_a_promise_rules_orders_out():
    assert played("greedy", STRIKE + "value promise_strike(target: Unit) = 0").winner is None


@pytest.mark.parametrize(
    ("hint", "words"),
    [
        ("value promise_strike(victim: Unit) = 1", 'no choice "victim"'),
        ("value promise_strike(target: Hex) = 1", 'no choice "target" of this type'),
        ("rule hurry:\n    add 1 / unit.side.coins to urgency", "divides by zero"),
    ],
)
def test_a_faulty_hint_names_its_line(hint, words):
    game = game_of(PLAIN, rules(STRIKE + hint, "requires: [plain]"))
    with pytest.raises(RuleError, match=words) as caught:
        decide(make_bot(game, "greedy", "red", 1), game.start(1), 1)
    assert caught.value.problems[0].span.source.name == "mod1.yaml"
