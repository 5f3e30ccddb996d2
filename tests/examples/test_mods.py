"""The example mods load cleanly, combine, and are played by the bots.

Their rule tests are collected with every other pack's. With MELTHOEN_FULL=1 every bot plays every
scenario to its real end with each mod. Add `-k "not search"` to leave out the slowest bot.
"""

import os
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from support import DUEL, command, game_of

import melthoen
from melthoen.bots import BUILT_IN, decide, make_bots
from melthoen.core.packs.installed import installed
from melthoen.core.packs.pack_reader import read_packs

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parents[2] / "rules" / "examples"
MODS = tuple(sorted(path.stem for path in FOLDER.iterdir()))
EVERYTHING = (*MODS, "fantasy")
FULL = bool(os.environ.get("MELTHOEN_FULL"))
BOTS = [bot for bot in BUILT_IN if FULL or bot != "search"]
SCENARIOS = [
    id for id in installed().scenarios if "melthoen" in [pack.id for pack in read_packs(id).packs]
]


@cache
def load(scenario, mods, turns=None):
    return melthoen.load(scenario, mods, [f"turns={turns}"] if turns else [])


def play(game, bot, seed=1):
    """How often each action was taken in a whole game."""
    state, bots, taken = game.start(seed), make_bots(game, [bot], seed), Counter()
    while not state.finished:
        order = decide(bots[state.side], state, seed)
        taken[str(order).split()[0]] += 1
        state.apply(order)
    return taken


def with_mods(mods):
    return [word for mod in mods for word in ("--mod", mod)]


def test_each_is_data_with_no_fault():
    assert not list(FOLDER.rglob("*.py"))
    result = command("check", "--strict", *MODS)
    assert result.status == 0, result.err


@pytest.mark.parametrize("mods", [EVERYTHING, EVERYTHING[::-1]], ids=["forwards", "backwards"])
def test_all_load_together_with_no_warning(mods):
    result = command("check", "--strict", "stream", *with_mods(mods))
    assert result.status == 0, result.err


@pytest.mark.parametrize("mod", MODS)
def test_none_copies_an_action_and_each_rule_has_a_source(mod):
    own = [found for found in load("tithe", EVERYTHING, 2).rules if found.pack.id == mod]
    assert not [found.name for found in own if found.kind == "action" and found.replaced]
    assert not [found.name for found in own if not found.source]


@pytest.mark.parametrize(
    ("scenario", "bot"),
    [(s, bot) for s in SCENARIOS for bot in BOTS if FULL or bot != "greedy" or s == "tithe"],
)
def test_every_bot_plays_every_scenario_with_all_of_them(scenario, bot):
    assert play(load(scenario, EVERYTHING, None if FULL else 2), bot)["end"]


def test_the_search_bot_plays_with_all_of_them():
    assert play(load("tithe", EVERYTHING, 1), "search")["move"]


@pytest.mark.parametrize("bot", [bot for bot in BOTS if FULL or bot != "greedy"])
@pytest.mark.parametrize("scenario", SCENARIOS if FULL else ["tithe"])
@pytest.mark.parametrize("mod", MODS)
def test_every_bot_plays_with_each_alone(mod, scenario, bot):
    assert play(load(scenario, (mod,), None if FULL else 1), bot)["end"]


@pytest.mark.parametrize(
    ("mod", "action"),
    [
        ("cannon", "bombard"),
        ("flanks", "face"),
        ("night", "light"),
        ("omens", "invoke"),
        ("opportunity_fire", "react"),
    ],
)
def test_the_greedy_bot_uses_a_new_action(mod, action):
    assert any(play(load("tithe", (mod,)), "greedy", seed)[action] for seed in range(5))


def test_breaches_weaken_a_garrison():
    breached = """
        map: {buildings: {A2-B3: monastery}}
        rules: |
          rule battered:
              on start of game:
                  b1.hex.breaches = 2
    """
    state = game_of(DUEL, breached, mods=["garrison", "cannon"]).start()
    assert state.evaluate("total_defence(Fight([r1], [b1, b1], b1, no))") == 2 * (9 + 1 + 12 - 6)


def test_other_phases_come_once_a_turn_under_chit_pull():
    state, phases = load("stream", ("chit_pull", "night")).start(), Counter()
    while state.turn == 1:
        phases.update(event.data["phase"] for event in state.events if event.kind == "phase")
        state.apply("end")
    assert phases["chit_movement"] > 2
    assert [phases[id] for id in ("watch", "magic_1", "magic_2", "movement_1")] == [1, 1, 1, 0]


def test_moves_can_be_asked_before_a_chit_is_drawn():
    state = load("stream", ("chit_pull", "night")).start()
    found = {id: state.moves(id) for id in state.position()["units"]}
    assert found["r1"] == load("stream", ("night",)).start().moves("r1") != {}
