"""Aims that take several turns of work, which the bots must find with no hint."""

import pytest
from small_field import HIT, flag, game, played, verbs
from support import game_of, rules

from melthoen.bots import play_out
from melthoen.bots.findings import findings, lines_of

COINS = "rule coins_count:\n    add side.coins to score\n"
BY_ARRIVING = """
rule carrying:
    on enter:
        if hex in depot:
            unit.laden = yes
        if hex in camp and unit.laden:
            unit.laden = no
            unit.side.coins += 1
"""
BY_ORDER = """
action load during play:
    choose unit from my units where distance(unit, depot) is 1 and not unit.laden
    unit.laden = yes
action sell during play:
    choose unit from my units where unit.hex in camp and unit.laden
    unit.laden = no
    my side.coins += 1
"""


@pytest.mark.parametrize("text", [BY_ARRIVING, BY_ORDER], ids=["by arriving", "by order"])
def test_it_fetches_a_load_and_brings_it_home(text):
    text += "rule coins_count:\n    add side.coins to score"
    yaml = flag("laden") + 'turns: 6\nregions: {depot: ["0705"], camp: ["0201"]}\n'
    state = played(text, yaml)
    assert state.scores["red"] == 1
    assert findings(state.game)["sides"]["red"]["ventures"][0]["steps"][-1]["hexes"] == ["0201"]


def number(name, owner):
    return f"  {owner}: {{{name}: {{type: whole number, default: 0}}}}\n"


CIDER = """
action plant during play:
    choose unit from my units where not unit.acted and unit.hex in orchard and unit.hex.crop is 0
    require my side.coins >= 1 else "no seed"
    unit.acted = yes
    my side.coins -= 1
    unit.hex.crop = 1
rule growth:
    on end of turn:
        for hex in orchard where hex.crop > 0 and hex.crop < 4:
            hex.crop += 1
action pick during play:
    choose unit from my units where not unit.acted and unit.hex.crop is 4
    unit.acted = yes
    unit.hex.crop = 0
    unit.apples += 2
action sell during play:
    choose unit from my units where unit.hex in market and unit.apples > 0
    my side.coins += PRICE * unit.apples
    unit.apples = 0
"""
ORCHARD = (
    "variables:\n" + number("crop", "hex") + number("apples", "unit")
    + 'regions: {orchard: ["0201", "0301", "0401"], market: ["0605"]}\nsides: {red: {coins: 2}}\n'
)  # fmt: skip


def test_it_plants_waits_picks_and_sells():
    state = played(CIDER.replace("PRICE", "3") + COINS, ORCHARD + "turns: 12")
    assert state.scores["red"] >= 12
    told = "plant in 0201, 0301 or 0401, then pick, then sell in 0605"
    assert told in "\n".join(lines_of(state.game, findings(state.game)))


@pytest.mark.parametrize(("price", "turns"), [("0", 12), ("3", 3)], ids=["for nothing", "too late"])
def test_it_does_not_plant_what_will_not_pay(price, turns):
    state = played(CIDER.replace("PRICE", price) + COINS, ORCHARD + f"turns: {turns}")
    assert "plant" not in verbs(state)


def test_it_gathers_two_things_in_two_places_to_build_in_a_third():
    text = """
action fell during play:
    choose unit from my units where not unit.acted and unit.hex in forest
    unit.acted = yes
    my side.wood += 1
rule quarrying:
    on end of turn:
        for unit in units where unit.hex in quarry:
            unit.stone += 1
action erect during play:
    choose unit from my units where unit.hex in hill and unit.stone >= 1 and my side.wood >= 3
    unit.stone -= 1
    my side.wood -= 3
    my side.coins += 10
"""
    yaml = "variables:\n" + number("wood", "side") + number("stone", "unit") + "turns: 11\n"
    yaml += 'regions: {forest: ["0101"], quarry: ["0501"], hill: ["0405"]}'
    assert played(text + COINS, yaml).scores["red"] >= 10


def test_it_keeps_at_work_that_needs_luck_and_pays_only_when_it_is_done():
    text = """
action sap during play:
    choose unit from my units where not unit.acted and distance(unit, gate) is 1
    unit.acted = yes
    if roll D6 >= 3:
        my side.tunnel += 1
action storm during play:
    choose unit from my units where unit.hex in gate and my side.tunnel >= 3
    my side.coins = 1
rule the_gate:
    set has_won to yes when side.coins > 0
"""
    yaml = "variables:\n" + number("tunnel", "side") + 'turns: 12\nregions: {gate: ["0601"]}'
    assert played(text, yaml).winner == "red"


LINE = """
value wired(side) gives Area = hexes where it.wire is side
rule joined:
    set has_won to yes when any(overlap(wired(side), town)
        where path_length(it, port, wired(side)) < never)
"""
LAID = {
    "underfoot": """
action lay during play:
    choose unit from my units where not unit.acted and unit.hex has no wire
    require unit.hex not in lake else "too wet"
    unit.acted = yes
    unit.hex.wire = my side
""",
    "from the end of the line": """
action lay during play:
    choose unit from my units where not unit.acted
    choose hex from neighbours(unit) where hex has no wire and hex not in lake
        and (hex in town or overlap(wired(my side), around(area([hex]), 1)) is not empty)
    unit.acted = yes
    hex.wire = my side
""",
    "by walking": """
rule unreeling:
    on enter when hex has no wire and hex not in lake:
        hex.wire = unit.side
""",
}


@pytest.mark.parametrize("way", LAID)
def test_it_joins_two_places_by_a_line_around_a_lake(way):
    yaml = """turns: 14
variables: {hex: {wire: {type: side, optional: yes}}}
regions: {town: ["0202"], port: ["0802"], lake: ["0501", "0502", "0503"]}
"""
    assert played(LINE + LAID[way], yaml).winner == "red"


@pytest.mark.slow
def test_it_finds_a_venture_among_all_of_melthoens_rules():
    text = """
action distil during movement:
    choose unit from my units where unit.hex.terrain is orchard and unit.hex.still < 2
    require not unit.has_spent else "it has moved"
    spend(unit, unit.moves_left)
    unit.hex.still += 1
action bottle during movement:
    choose unit from my units where unit.hex.still is 2 and unit.brandy is 0
    unit.hex.still = 0
    unit.brandy = 1
action vend during movement:
    choose unit from my units where unit.brandy > 0 and distance(unit, "A12-B13") <= 1
    unit.brandy = 0
    my side.takings += 12
rule takings_count:
    add side.takings to score
"""
    numbers = number("still", "hex") + number("brandy", "unit") + number("takings", "side")
    found = findings(game_of(rules(text, "requires: [tithe]\nvariables:\n" + numbers)))
    for side in found["sides"].values():
        steps = [step["action"] for step in side["ventures"][0]["steps"]]
        assert list(dict.fromkeys(steps)) == ["distil", "bottle", "vend"]


def test_a_side_with_no_pieces_saves_up_for_what_pays():
    text = """
scenario: ledger
requires: []
turns: 6
terrain: {floor: {symbol: "."}}
phases: {first: {player: 1}, second: {player: 2}}
variables:
  side:
    notes: {type: whole number, default: 0}
    fame: {type: whole number, default: 0}
    busy: {type: flag, default: no}
map: {rows: [". ."]}
sides: {red: {}, blue: {}}
rules: |
  action study during first:
      require not my side.busy else "busy"
      my side.busy = yes
      my side.notes += 1
  action publish during first:
      require my side.notes >= 3 else "too few notes"
      my side.notes -= 3
      my side.fame += 5
  rule fame_counts:
      add side.fame to score
      on end of turn:
          red.busy = no
"""
    state = game_of(text).start(1)
    play_out(state, ["greedy"], 1)
    assert state.scores["red"] == 10


def test_what_a_turn_wipes_out_is_no_load():
    text = """
action cheer during play:
    choose unit from my units where not unit.acted and unit.hex in green
    unit.acted = yes
    my side.coins += 1
"""
    found = findings(game(HIT + text + COINS, 'regions: {green: ["0101"]}'))
    assert found["sides"]["red"]["ventures"] == []


def test_an_income_is_not_taken_for_the_pay_of_an_order_given_in_the_same_place():
    text = """
action dig during play:
    require my side.coins >= 1
    choose unit from my units where not unit.moved
    my side.coins -= 1
    unit.moved = yes
rule towns_pay:
    forbid go when my side.coins < 1
    after go:
        my side.coins -= 1
    on start of play:
        my side.coins += 2
        my side.points += count(my units where it.hex in towns)
    add side.points to score
"""
    yaml = """regions: {towns: ["0603"]}
variables: {side: {points: {type: whole number, default: 0}}}
"""
    sides = findings(game(text, yaml))["sides"].values()
    assert all(side["goals"] and not side["ventures"] for side in sides)
