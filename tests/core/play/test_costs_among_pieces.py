"""A `step_cost` that reads where pieces stand is kept as maps, and gives the right routes."""

import random

import pytest
from support import FIELD, game_of, problems_of, rules

from melthoen.core.api import RuleError, Watch
from melthoen.core.play.listing import plain_blocks
from melthoen.core.runtime import slots
from melthoen.core.runtime.trace import Recorder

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
    "add 1 to step_cost when any(neighbours(hex).units where it.side is not unit.side)",
    "add count(within(origin, 1).pieces where it.tired) to step_cost",
    "add 1 to step_cost when not any(my pieces where it is herald and distance(it, unit) <= 2)",
    "set step_cost to never when any(hex.pieces where it is herald) and unit.hex is not wood",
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
        action = dice.choice([a for a in actions if a.name == name] or actions[-1:])
        traced = state.sandbox(Watch.WORKINGS)
        state.apply(action)
        traced.apply(action)
        assert state.hash == traced.hash


@pytest.mark.slow
@pytest.mark.parametrize("line", KEPT)
def test_the_kept_costs_give_the_routes_that_each_step_does(line):
    game = game_of(FIELD, mod(line))
    play_and_compare(game, 30)
    assert game._compiled.program.pathfinder.piece_costs._latest
    assert not game._compiled.program.pathfinder.piece_costs._given_up


def test_a_rule_that_asks_for_one_step_gets_its_cost_as_the_enemy_moves():
    asks = rules("""
        rule crowd:
            add count(enemy_units(unit.side) where hex in zone(it)) to step_cost
        value way_east(unit):
            return step_cost(unit, "0402", "0502") + 10 * step_cost(unit, "0402", "0702")
        value way_in(unit):
            return step_cost(unit, unit.hex, "0502")
    """)
    late = FIELD.replace('herald, at: "0205"', "herald")
    state = game_of(late, asks).start()
    assert state.ask("way_in", 2) == 2
    assert state.ask("way_east", 0) == 22
    for order in ("end", "move b1 0701"):
        state.apply(order)
    assert state.ask("way_east", 0) == 21


def test_a_step_that_costs_nothing_is_still_an_error():
    game = game_of(FIELD, mod("subtract 1 from step_cost when hex.units is not empty"))
    with pytest.raises(RuleError, match=r"mod1.yaml:4.*costs 0"):
        game.start().legal_actions()


def test_a_rule_that_cannot_be_kept_is_warned_of_and_still_holds():
    (problem,) = [each for each in problems_of(FIELD, mod(TWO_HEXES)) if "slow" in each.message]
    assert (problem.severity, problem.span.line_text.strip()) == ("warning", TWO_HEXES)
    play_and_compare(game_of(FIELD, mod(TWO_HEXES)), 10)
