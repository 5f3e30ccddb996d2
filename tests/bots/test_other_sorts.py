"""Sorts of game that are unlike Melthoen, each of which the bots once misread."""

from small_field import HIT, flag, game, played, verbs

from melthoen.bots import decide, make_bot
from melthoen.bots.findings import findings, lines_of


def goals(text, yaml, side="red"):
    return findings(game(text, yaml))["sides"][side]["goals"]


def first_orders(text, yaml, count=1):
    state = game(text, yaml).start(1)
    for _ in range(count):
        state.apply(decide(make_bot(state.game, "greedy", state.side, 1), state, 1))
    return state


def test_it_studies_a_game_whose_phases_repeat_until_every_piece_has_been_woken():
    text = """
action wake during play:
    require awake is nothing else "one is awake"
    choose unit from my units where not unit.woken
    unit.woken = yes
    unit.points = 2
    awake = unit
action step during play:
    choose unit from my units where unit.points > 0 and unit is awake
    choose route from routes(unit, 3)
    unit.points -= 1
    walk(unit, route)
rule by_turns:
    forbid go
    set next_phase to first when phase is second and any(units where not it.woken)
    forbid end when awake is nothing
    on end of play:
        awake = nothing
        for unit in units:
            unit.points = 0
    on end of turn:
        for unit in units:
            unit.woken = no
            unit.side.coins += if unit.hex in mine then 1 else 0
    add side.coins to score
"""
    yaml = """regions: {mine: ["0801"]}
variables:
  game: {awake: {type: unit, optional: yes}}
  unit: {woken: {type: flag, default: no}, points: {type: whole number, default: 0}}
"""
    assert findings(game(text, yaml))["sides"]["red"]["types"]["man"]["pace"] == 6
    assert [goal["hexes"] for goal in goals(text, yaml)] == [["0801"]]
    assert played(text, yaml).scores["red"] >= 4


def test_a_place_that_changes_hands_as_a_phase_ends_pays_once():
    text = """
rule titles:
    on end of play:
        for unit in units where unit.hex in mill:
            unit.hex.holder = unit.side
    add 3 * count(mill where it.holder is side) to score
"""
    yaml = 'regions: {mill: ["0601"]}\nvariables: {hex: {holder: {type: side, optional: yes}}}'
    assert [(goal["hexes"], goal["gain"]) for goal in goals(text, yaml)] == [(["0601"], 3)]


def test_it_finds_places_that_win_together_only_when_a_rule_notes_it():
    text = """
rule both:
    on end of turn when count(overlap(area(red.units), corners)) is 2:
        fallen = yes
    set has_won to yes when side is red and fallen
"""
    yaml = """regions: {corners: ["0101", "0105"]}
sides: {red: {units: [{id: r2, type: man, at: "0503"}]}}
"""
    assert played(text, yaml + flag("fallen", "game")).winner == "red"


def test_each_of_several_scattered_places_is_a_goal_of_its_own():
    text = "rule posts_count:\n    add count(overlap(area(side.units), posts)) to score"
    posts = ["0101", "0105", "0501", "0505", "0701", "0705", "0901", "0905"]
    found = goals(text, f"regions: {{posts: {posts}}}")
    assert sorted(goal["hexes"] for goal in found) == [[post] for post in posts]


def test_an_attack_that_only_some_types_suffer_is_found():
    text = HIT + "rule only_carts:\n    forbid hit when target is man"
    yaml = """sides:
  blue: {units: [{id: b2, type: man, at: "1101"}, {id: c, type: cart, at: "1105"}]}
"""
    assert [attack["action"] for attack in findings(game(text, yaml))["attacks"]] == ["hit"]


def test_it_closes_with_the_enemy_whom_a_friend_already_faces():
    text = (
        HIT
        + """
rule flanks:
    add 2 * count(unit.side.units where it is not unit and distance(it, target) is 1) to blow
"""
    )
    yaml = """sides:
  red: {units: {r: {at: "0503"}, r2: {type: man, at: "0805"}}}
  blue: {units: {b: {at: "0501"}, b2: {type: man, at: "0705"}}}
"""
    assert first_orders(text, yaml, 2).orders[1] == "hit r b2"


def test_it_stands_between_an_enemy_and_the_edge_that_he_makes_for():
    text = """
action leave during second:
    choose unit from my units where unit.hex in border_hexes(west)
    withdraw(unit)
action hit during play:
    choose unit from my units where not unit.acted
    choose target from enemy units where distance(unit, target) is 1
    unit.acted = yes
    target.life -= 1
rule escapes:
    add 10 * count(side.left) to score
"""
    yaml = 'sides: {red: {units: {r: {at: "0701"}}}, blue: {units: {b: {at: "0905"}}}}'
    assert int(first_orders(text, yaml).position()["units"]["r"]["at"][:2]) <= 7


SAILING = """
kinds: {helms: {singular: helm, fields: {swing: whole number}}}
helms: {port: {swing: 5}, steady: {swing: 0}, starboard: {swing: 1}}
variables:
  unit: {heading: {type: direction, default: N}, empty: {type: flag, default: no}}
"""
SHIPS = """
action sail during play:
    choose unit from my units where not unit.moved
    choose knots from numbers(1, 2) where count(ray(unit, unit.heading, knots)) is knots
    choose helm from all helms
    place(unit, last(ray(unit, unit.heading, knots)) otherwise unit.hex)
    unit.heading = turned(unit.heading, helm.swing)
    unit.moved = yes
action fire during play:
    choose unit from my units where not unit.acted and not unit.empty
    choose target from enemy units where distance(unit, target) <= 2
    require direction(unit, target) is turned(unit.heading, 2) else "no gun bears"
    unit.acted = yes
    unit.empty = yes
    target.life -= 2
action reload during play:
    choose unit from my units where not unit.acted and unit.empty
    unit.acted = yes
    unit.empty = no
rule sea:
    forbid go
    add sum(side.units.life) to score
"""


def test_it_sails_and_turns_so_that_its_gun_bears():
    yaml = SAILING + 'sides: {red: {units: {r: {at: "0305"}}}, blue: {units: {b: {at: "0503"}}}}'
    found = findings(game(SHIPS, yaml))
    assert found["sides"]["red"]["types"]["man"]["pace"] == 2
    assert verbs(first_orders(SHIPS, yaml, 2)) == ["sail", "fire"]


def test_it_reloads_with_no_enemy_in_sight():
    yaml = SAILING + "sides: {red: {units: {r: {empty: yes}}}}"
    assert "reload r" in first_orders(SHIPS, yaml, 2).orders


def test_it_comes_at_an_enemy_from_behind():
    text = HIT + "rule backs:\n    add 3 to blow when direction(unit, target) is target.heading"
    yaml = SAILING + 'sides: {blue: {units: {b: {at: "0403", heading: S}}}}'
    assert first_orders(text, yaml, 2).orders == ["go r 0402", "hit r b"]


def test_it_batters_one_hex_of_a_wall_down_and_goes_through():
    text = """
action batter during first:
    choose unit from my units where not unit.acted
    choose hex from within(unit, 2) where hex.terrain is wall
    unit.acted = yes
    hex.cracks += 1
    if hex.cracks is 3:
        hex.terrain = grass
rule keep:
    set step_cost to never when hex.terrain is wall
    set has_won to yes when side is red and any(side.units where it.hex in tower)
"""
    yaml = """terrain: {wall: {symbol: W}}
variables: {hex: {cracks: {type: whole number, default: 0}}}
regions: {tower: ["0603"]}
map:
  rows:
""" + ('    - ". . . . W . . . . . ."\n' * 5)
    state = played(text, yaml)
    assert state.winner == "red"
    assert len({order for order in state.orders if order.startswith("batter")}) == 1


def test_it_takes_a_stance_that_stops_it_but_can_be_dropped_for_nothing():
    text = (
        HIT
        + """
action brace during play:
    choose unit from my units where not unit.braced and not unit.moved
    unit.braced = yes
action relax during play:
    choose unit from my units where unit.braced and not unit.moved
    unit.braced = no
rule bracing:
    forbid go, hit when unit.braced
    subtract 1 from blow when target.braced
    add 20 to score when any(side.units where it.hex in well)
"""
    )
    yaml = 'regions: {well: ["0303"]}\nsides: {blue: {units: {b: {at: "0603"}}}}\n'
    assert first_orders(text, yaml + flag("braced")).orders == ["brace r"]


def test_it_keeps_watch_where_an_enemy_is_about_to_come():
    text = """
action watch during play:
    choose unit from my units where not unit.acted and not unit.watching
    unit.acted = yes
    unit.watching = yes
rule watchers_shoot:
    forbid go when unit.side is red
    on enter:
        for foe in enemy_units(unit.side) where foe.watching and distance(foe, hex) <= 2:
            foe.watching = no
            unit.life -= 2
"""
    yaml = 'sides: {blue: {units: {b: {at: "0603"}}}}\n' + flag("watching")
    assert first_orders(HIT + text, yaml).orders == ["watch r"]


def test_a_piece_that_strikes_harder_is_worth_more():
    text = HIT + "rule carts_crush:\n    add 3 to blow when unit is cart"
    yaml = """units: {cart: {life: 6}}
sides: {red: {units: [{id: c, type: cart, at: "0101"}]}}
"""
    types = findings(game(text, yaml))["sides"]["red"]["types"]
    assert types["cart"]["worth"] > types["man"]["worth"]


def test_it_takes_a_hill_that_scores_only_for_two():
    text = """
rule hill:
    on end of turn:
        for side in sides where count(side.units where it.hex in summit) >= 2:
            side.coins += 1
    add side.coins to score
"""
    yaml = """regions: {summit: ["0501", "0502", "0601"]}
sides: {red: {units: [{id: c, type: cart, at: "0301"}]}}
"""
    assert played(text, yaml).scores["red"] >= 4


def test_it_shares_its_pieces_among_provinces_that_pay_once():
    text = """
rule majorities:
    add 3 to score when any(side.units where it.hex in upland)
    add 3 to score when any(side.units where it.hex in lowland)
"""
    yaml = """regions: {upland: ["0401 to 0702"], lowland: ["0404 to 0705"]}
sides: {red: {units: [{id: r2, type: man, at: "0302"}]}}
"""
    assert [len(goal["hexes"]) for goal in goals(text, yaml)] == [8, 8]
    assert played(text, yaml).scores["red"] == 6


CHITS = """kinds:
  wings: {singular: wing}
  units: {fields: {wing: {type: wing, optional: yes}}}
wings: [vanguard, rearguard]
variables: {game: {called: {type: wing, default: vanguard}}}
sides:
  red: {units: {r: {wing: rearguard}}}
  blue: {units: {b: {wing: vanguard}}}
regions: {mine: ["0601"]}
"""


def test_it_moves_a_piece_that_acts_only_when_its_wing_is_called():
    text = """
rule calling:
    on end of turn:
        called = if called is vanguard then rearguard else vanguard
    forbid go when unit.wing is not called
    add count(side.units where it.hex in mine) to score
"""
    assert played(text, CHITS).scores["red"] == 1


def test_an_attack_by_all_who_are_beside_its_target_is_a_joint_one():
    text = """
value beside(foe: Unit) = enemy_units(foe.side) where distance(it, foe) is 1 and not it.acted
action storm during play:
    choose target from enemy units where any(beside(target))
    for unit in beside(target):
        unit.acted = yes
        target.life -= 1
"""
    assert findings(game(text))["attacks"] == [
        {"action": "storm", "joint": True, "declared": False}
    ]


def test_it_finds_an_exit_that_opens_late():
    text = """
action board during first:
    require turn >= 4 else "the boat has not come"
    choose unit from my units where unit.hex in jetty
    withdraw(unit)
rule aboard:
    add 5 * count(side.left) to score
"""
    assert played(text, 'regions: {jetty: ["0701"]}').scores["red"] == 5


def test_an_order_that_changes_the_ground_is_not_taken_for_one_that_wakes_a_piece():
    text = """
action pile during play:
    choose unit from my units where not unit.acted
    unit.acted = yes
    unit.hex.stones += 1
action hurl during play:
    choose unit from my units where unit.hex.stones > 0
    choose target from enemy units where distance(unit, target) is 1
    unit.hex.stones -= 1
    target.life -= 1
"""
    yaml = "variables: {hex: {stones: {type: whole number, default: 0}}}"
    assert played(text, yaml).finished


def test_the_findings_tell_a_side_whom_to_hunt():
    text = "rule king:\n    set has_lost to yes when any(side.eliminated where it is cart)"
    found = game(HIT + text, 'sides: {blue: {units: [{id: king, type: cart, at: "1105"}]}}')
    lines = list(lines_of(found, findings(found)))
    assert lines.index("  Hunt king") < lines.index("  Protect king: losing it is a defeat")
