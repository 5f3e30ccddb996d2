"""A `step_cost` that reads where pieces stand is kept as maps, and gives the right routes."""

import random

import pytest
from support import game_of, problems_of, rules

from melthoen.core.api import RuleError
from melthoen.core.play.listing import plain_blocks
from melthoen.core.runtime import slots
from melthoen.core.runtime.trace import Recorder

FIELD = """
scenario: field
requires: []
turns: 9
phases: {first: {player: 1, tags: [march]}, second: {player: 2, tags: [march]}}
kinds: {terrain: {fields: {cost: {type: whole number, default: 1}}}}
terrain: {open: {symbol: "."}, wood: {symbol: w, cost: 2}}
units: {soldier: {}, herald: {fights: no}}
variables: {unit: {points: {type: number, default: 0}, tired: {type: flag, default: no}}}
map:
  rows:
    - ". . w . . . ."
    - ". w . . . w ."
    - ". . . w . . ."
    - "w . . . . . ."
    - ". . w . w . ."
    - ". . . . . . w"
sides:
  red:
    units:
      - {id: r1, type: soldier, at: "0202"}
      - {id: r2, type: soldier, at: "0103"}
      - {id: r3, type: herald, at: "0205"}
  blue:
    units:
      - {id: b1, type: soldier, at: "0602"}
      - {id: b2, type: soldier, at: "0505"}
      - {id: b3, type: herald, at: "0704"}
rules: |
  rule ground priority -1:
      set step_cost to hex.terrain.cost
      on start of march:
          for unit in my pieces:
              unit.points = 4
      on enter:
          unit.points -= cost
  action move during march:
      choose unit from my pieces
      choose route from routes(unit, unit.points)
      walk(unit, route)
  action tire during march:
      choose unit from my pieces
      unit.tired = not unit.tired
  action fell during march:
      choose unit from my pieces where it.hex.terrain is wood
      unit.hex.terrain = open
  action split during march:
      choose unit from my pieces where it.tired and count(pieces) < 8
      let made = create(soldier, my side, unit.hex)
  action leave during march:
      choose unit from my pieces where it.tired and count(my pieces) > 3
      withdraw(unit)
  value zone(unit) gives Area:
      return if unit.tired then [] else area(neighbours(unit))
  value enemy_zone(side):
      return area(zone(unit) for unit in enemy_units(side))
  value watched(unit, hex):
      let foes = enemy_units(unit.side)
      if unit is herald:
          return no
      return any(foes where distance(it, hex) < 2)
"""

KEPT = [
    "add 1 to step_cost when hex.units is not empty",
    "add count(hex.pieces) + count(origin.units) to step_cost",
    "add 2 to step_cost when any(origin.pieces where it is not unit)",
    "add 1 to step_cost when any(neighbours(hex).pieces where it is not unit and not it.tired)",
    "add 1 to step_cost when first(hex.units) exists and first(hex.units).tired",
    "set step_cost to never when hex in enemy_zone(unit.side) and origin in enemy_zone(unit.side)",
    "set step_cost to 1/2 when any(unit.side.pieces where it is herald and distance(it, hex) <= 1)",
    "add 1 to step_cost when distance(hex, enemy_hexes(unit.side)) <= 1.5 or hex in area(my units)",
    "add 1 to step_cost when all(distance(hex, foe) is not 2 for foe in enemy_units(unit.side))",
    "add count(enemy_pieces(unit.side) where hex in zone(it)) to step_cost",
    "add count(overlap(within(hex, 1), units)) to step_cost when hex is wood",
    "add 1 to step_cost when any(neighbours(hex) where it in enemy_hexes(unit.side))",
    "add 1 to step_cost when any(units where it.hex in neighbours(origin) or it.hex is origin)",
    "add 1 to step_cost when any(enemy units where distance(it, hex) < 3 and in_line(it, hex))",
    "add 1 to step_cost when distance(unit, hex) > 1",
    "add 1 to step_cost when unit.hex is wood or unit.hex in enemy_zone(unit.side)",
    "add 1 to step_cost when not any(my pieces where it is not unit and distance(it, unit) < 3)",
    "add 1 to step_cost when r3 is present and distance(r3, hex) < 2 and unit is not r1",
    "add 1 to step_cost when watched(unit, hex) or count(enemy_units(unit.side)) > 2",
    "subtract 1 from step_cost when hex is wood and hex.units is not empty",
]
TWO_HEXES = "add 1 to step_cost when any(units where distance(it, hex) < distance(it, origin))"


def mod(line):
    return rules(f"rule crowd:\n    {line}")


def in_full(orders):
    return [[tuple(part) if hasattr(part, "hex") else part for part in each] for each in orders]


def asked_step_by_step(state):
    play = state._play.copy("trace")
    world, turns = play.world, play.turns
    world[slots.TRACE] = Recorder()
    world[slots.TRACE].quiet = 1
    with play.running(turns.program):
        blocks = plain_blocks(world, *turns.offered(world))[1]
        return in_full(order for block in blocks for order in block)


def play_and_compare(game, orders):
    """Two games take turns, since they share what is kept."""
    dice, states = random.Random(1), [game.start(1), game.start(2)]
    for _ in range(orders):
        state = states[dice.random() < 0.25]
        actions = list(state.legal_actions())
        assert in_full(action.arguments for action in actions[:-1]) == asked_step_by_step(state)
        name = dice.choice(["move"] * 4 + sorted({action.name for action in actions}))
        state.apply(dice.choice([a for a in actions if a.name == name] or actions[-1:]))


@pytest.mark.slow
@pytest.mark.parametrize("line", KEPT)
def test_the_kept_costs_give_the_routes_that_each_step_does(line):
    game = game_of(FIELD, mod(line))
    play_and_compare(game, 30)
    assert game._compiled.program.pathfinder.piece_costs._latest
    assert not game._compiled.program.pathfinder.piece_costs._given_up


def test_a_step_that_costs_nothing_is_still_an_error():
    game = game_of(FIELD, mod("subtract 1 from step_cost when hex.units is not empty"))
    with pytest.raises(RuleError, match=r"mod1.yaml:4.*costs 0"):
        game.start().legal_actions()


def test_a_rule_that_cannot_be_kept_is_warned_of_and_still_holds():
    (problem,) = [each for each in problems_of(FIELD, mod(TWO_HEXES)) if "slow" in each.message]
    assert (problem.severity, problem.span.line_text.strip()) == ("warning", TWO_HEXES)
    play_and_compare(game_of(FIELD, mod(TWO_HEXES)), 10)
