import os
import subprocess
import sys
from functools import cache

import pytest

import melthoen
from melthoen.bots import decide, make_bot, make_bots, play_out

pytestmark = pytest.mark.slow

SCENARIOS = ["tithe", "uprising", "fire_and_sword", "monastery"]
load = cache(melthoen.load)


def test_every_action_is_taken_somewhere_with_no_hints():
    wanted = {*load("tithe").actions, "frenzied"}
    for seed in range(8):
        for scenario in ("uprising", "fire_and_sword"):
            state, player = load(scenario).start(seed), melthoen.bot("greedy", seed, hints=False)
            while not state.finished:
                state.apply(player(state))
            wanted -= {word for order in state.orders for word in order.split()}
        if not wanted:
            break
    assert not wanted


def test_every_unit_type_and_every_kind_of_aim_is_used():
    contents = [load(scenario).content for scenario in SCENARIOS]
    types = [{piece.type.id for piece in content.pieces} for content in contents]
    assert set().union(*types) == set(contents[0].records["units"])
    assert "slingers" not in types[0]
    aims = [aim for content in contents for aim in content.records["victory"].values()]
    for kind in ("destroy", "hold", "burn", "save", "capture", "lead_off", "count", "win_when"):
        assert any(aim[kind] for aim in aims), kind


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    ("scenario", "other"), [*((s, "idle") for s in SCENARIOS), ("tithe", "random")]
)
def test_greedy_beats_a_side_that_does_not_try(scenario, other, side):
    state, names = load(scenario).start(1), [other, other]
    names[side] = "greedy"
    play_out(state, names, 1)
    assert state.winner == state.game.sides[side]


@pytest.mark.parametrize(("bot", "orders"), [("greedy", 400), ("search", 12)])
@pytest.mark.parametrize("scenario", ["tithe", "crossroads"])
def test_a_choice_depends_on_neither_memory_nor_the_real_dice(scenario, bot, orders):
    game = load(scenario)
    state, bots = game.start(3), make_bots(game, [bot], 3)
    while state.side and state.decisions < orders:
        before = state.hash
        order = decide(bots[state.side], state, 3)
        restored = game.restore(state.to_json(), state.orders)
        restored.force_dice([1] * 50)
        assert decide(make_bot(game, bot, state.side, 3), restored, 3) == order
        assert state.hash == before
        state.apply(order)


def test_another_process_with_cold_caches_plays_the_same_game():
    for seed in (4, 5):
        state = load("fire_and_sword").start(seed)
        play_out(state, ["greedy"], seed)
    code = (
        "import melthoen, melthoen.bots as bots; state = melthoen.load('fire_and_sword').start(5);"
        "bots.play_out(state, ['greedy'], 5); print(state.hash)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "77"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == state.hash
