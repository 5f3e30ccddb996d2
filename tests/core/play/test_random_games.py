"""What must hold at every step of any game, and that no cache ever changes an answer."""

import pickle
import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import command, game_of, rules

import melthoen
from melthoen import IllegalAction
from melthoen.core.play.actions import LegalActions
from melthoen.core.play.listing import plain_blocks
from melthoen.core.runtime.slots import LOG, TRACE
from melthoen.core.runtime.trace import Recorder

BRAWL = """
scenario: brawl
turns: 3
map:
  rows: [". f f w . . .", ". f . . o m .", "= = = = = = =", ". . h . . w .", ". p . . f f ."]
  edges: {stream: [[A1-B3, A1-B4], [A2-B3, A2-B4], [A4-B3, A4-B4]], bridge: [[A3-B3, A3-B4]]}
  buildings: {A2-B3: mill, A4-B5: tower_ulgor, A2-B4: healer}
sides:
  red:
    home: west
    barricades: 2
    units:
      - {id: r1, type: light_cavalry, at: A3-B1}
      - {id: r2, type: archers, at: A2-B2}
      - {id: r3, type: barbarians, at: A2-B2, strength: 3}
      - {id: r4, type: mercenaries, at: A4-B3, state: dispersed}
      - {id: r5, type: rabble, arrives: 2}
      - {id: rc, type: commander, at: A3-B2}
  blue:
    home: east
    exit: east
    units:
      - {id: b1, type: pikemen, at: A3-B5}
      - {id: b2, type: crossbowmen, at: A4-B5}
      - {id: b3, type: rabble, at: A3-B5, strength: 2}
      - {id: b4, type: heavy_cavalry, at: A1-B6}
      - {id: bc, type: commander, at: A2-B5}
"""

MARKS = """
variables: {hex: {trodden: {type: flag, default: no}}, game: {steps: {type: number, default: 0}}}
"""
MODS = {
    "none": rules(""),
    "costs by hexes and turns": rules(
        """
        rule a:
            add 1/2 to step_cost when origin.trodden and unit.strength > 3
            add remainder(steps, 2) to step_cost
            after move:
                route.hex.trodden = yes
                steps += 1
                weather = pick from all weather otherwise clear
        """,
        MARKS,
    ),
    "costs by far hexes": rules(
        """
        rule a:
            add 1 to step_cost when any(neighbours(hex) where it.trodden)
            after move when neighbour(unit, N) exists:
                route.hex.trodden = yes
                hexside(unit, neighbour(unit, N) otherwise unit.hex) = stream for 1 turn
        """,
        MARKS,
    ),
    "costs by pieces": rules(
        """
        rule a:
            add 1 to step_cost when hex.units is not empty
            add 1 to first_step_cost when count(unit.hex.units) > 1
            set has_room to no when any(neighbours(hex) where count(it.units) > 1)
        """
    ),
    "costs by fields and by whole records": rules(
        """
        value gloom = if weather is fog then 2 else 0
        rule a:
            add gloom to step_cost when hex.row > 2
            add 3 to step_cost when unit is foot and weather.mud > 0
            after move:
                weather = pick from all weather otherwise clear
                route.hex.terrain = pick from [field, road, wood] otherwise road
        """
    ),
    "routes that are counted": rules(
        """
        value freedom(side) = sum(count(routes(unit, 1)) for unit in side.units)
        rule a:
            set has_room to no when sum(hex.units.strength) > 5
            forbid burn when remainder(count(routes(unit, 2)), 2) is 0
            forbid build when remainder(freedom(my side), 2) is 0
            set may_end to no when any(my units where it.moves_left > 5)
            set has_won to yes when side is red and r1.hex.column > 6 and r2.has_spent
            keep first_step_cost at least 2 when unit.has_spent and hex.row is 2
        action dash during movement:
            choose unit from my units where unit is mounted where unit.moves_left > 1
            require count(routes(unit, 1)) > 3
            choose route from routes(unit, 2)
            walk(unit, route)
        """
    ),
    "zones and room": rules(
        """
        rule a:
            add within(unit, 2) to zone when unit.strength > 5 and unit.moves_left is 0
            set has_room to no when sum(hex.units.strength) + unit.strength > 12
            add area(unit.side.units where it.has_spent) to halting
            add b1.hex to barred when b1.moves_left > 2
        """
    ),
    "sight and choices": rules(
        """
        value crowded(side) = count(side.units where count(it.hex.units) > 1)
        rule a:
            set blocks_sight to yes when any(hex.units where it.moves_left is 0)
            forbid shoot when crowded(target.side) + crowded(my side) is 2
            forbid move when route.cost > 4 and r1.has_spent
            forbid burn when any(units where it.has_kindled)
            for rally choose whether loudly
        action hire during movement:
            require count(pieces) < 13
            choose hex from hexes where it.pieces is empty and it is road
            create(rabble, my side, hex)
        """
    ),
}


@cache
def brawl(mod):
    return game_of(BRAWL, MODS[mod])


def uncached_orders(state):
    """From the rules that use no cache, and networkx for every route."""
    play = state._play.copy("trace")
    world, turns = play.world, play.turns
    world[TRACE], world[LOG] = Recorder(), []
    world[TRACE].quiet = 1
    verbs, blocks = plain_blocks(world, *turns.offered(world))
    return [str(a) for a in LegalActions(verbs, blocks, list(map(len, blocks)), play.step.moment)]


def choose(dice, actions):
    """First a sort of action and then one of them, so that rare ones are taken too."""
    name = dice.choice(sorted({action.name for action in actions} - {"end"}) or ["end"])
    return dice.choice([action for action in actions if action.name == name])


@pytest.mark.slow
@pytest.mark.parametrize("mod", MODS)
@settings(max_examples=2)
@given(seed=st.integers(1, 10**6))
def test_no_cache_changes_the_legal_actions_or_what_they_do(mod, seed):
    game, dice = brawl(mod), random.Random(seed)
    state, plain = game.start(seed), game.start(seed, explain=True)
    while not state.finished:
        if dice.random() < 0.3:
            with state.trial():
                state.apply(dice.choice(state.legal_actions()))
                state.legal_actions()
        actions = list(state.legal_actions())
        assert [str(a) for a in actions if a.name not in ("end", "pass")] == uncached_orders(state)
        action = choose(dice, actions)
        state.apply(action)
        plain.apply(str(action))
        assert state.to_json() == plain.to_json()


@settings(max_examples=5)
@given(seed=st.integers(1, 10**6))
def test_the_rules_hold_at_every_step(seed):
    game, dice = brawl("none"), random.Random(seed)
    state, seen = game.start(seed), set()
    while not state.finished:
        before, actions = state.hash, list(state.legal_actions())
        orders = set(map(str, actions))
        assert len(orders) == len(actions)
        for action in dice.sample(actions, min(6, len(actions))):
            state.copy().apply(action)
            state.copy().apply(str(action))
        if not state.window:
            for order in dice.sample(sorted(seen - orders), min(6, len(seen - orders))):
                if " with " not in order or len(order.split()) == 4:
                    with pytest.raises(IllegalAction):
                        state.apply(order)
        assert state.hash == before == game.restore(state.to_json()).hash
        seen |= orders
        state.apply(choose(dice, actions))
        assert state.evaluate("all(unit.strength > 0 for unit in units)")
        assert state.evaluate("all(count(unit.hex.units) <= capacity(unit) for unit in units)")
        assert state.evaluate("all(count(distinct(unit.hex.pieces.side)) is 1 for unit in pieces)")
        assert min(unit["strength"] for unit in state.position()["units"].values()) >= 0


def test_a_list_of_actions_outlives_its_position_and_is_checked_again():
    state = brawl("none").start()
    actions = state.legal_actions()
    first = str(actions[0])
    state.apply(actions[0])
    state.legal_actions()
    assert (str(actions[0]), str(actions[-1]), first in actions) == (first, "end", True)
    with pytest.raises(IllegalAction):
        state.apply(actions[0])


def test_a_view_does_not_know_the_dice_and_a_state_pickles():
    state = game_of(BRAWL).start(3, dice=[4])
    state.apply("move r1 A3-B2")
    view = state.view("red").to_json()
    assert (view["faces"], view["random"] == state.to_json()["random"]) == ([], False)
    again = pickle.loads(pickle.dumps(state))
    assert (again.hash, again.orders) == (state.hash, state.orders)


@pytest.mark.slow
def test_the_api_plays_and_opens_the_game_that_the_command_does(tmp_path):
    save = tmp_path / "game.json"
    played = command("run", "tithe", "--seed", 4, "--bots", "random", "--save", save, "--json")
    state = melthoen.load("tithe").start(4)
    melthoen.play(state, ["random"], 4)
    assert state.hash == played.json["hash"] == melthoen.open_save(save).hash
