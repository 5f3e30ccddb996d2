"""A walk whose uneventful steps are taken at once ends as one that goes hex by hex does."""

import random

import pytest
from support import FIELD, game_of, rules

from melthoen.core.api import RuleError, Watch
from melthoen.core.api.lookahead import Lookahead
from melthoen.core.runtime.walks import Walker

VARIABLES = """
variables:
  game: {tally: {type: number, default: 0}}
  hex: {trodden: {type: flag, default: no}}
"""
STRIDDEN = [
    "add enemy_zone(unit.side) to halting",
    "on enter when hex in enemy_zone(unit.side): halt(unit)",
    "after place when count(hex.pieces) > 1: place(unit, first(neighbours(hex)) otherwise hex)",
    "before place when unit is herald and distance(hex, r3) > 1: cancel",
    "after place when hex in border_hexes(north): tally += distance(unit, b1)",
    "on enter: tally = tally * 2 - roll K6 * cost - tally",
    "on enter: origin.trodden = yes",
    'on enter when hex is wood: say "{unit} enters {hex}"',
    "add border_hexes(south) + enemy_zone(unit.side) to barred when unit.points < 3",
    "add 1 to step_cost when hex in enemy_zone(unit.side)",
]
WALKED = [
    "on enter: tally += distance(unit, b1)",
    "on enter when hex is wood: halt(unit)",
    "on enter when unit.points is 2: halt(unit)",
    "on enter when hex in around(unit.side.pieces, 1) - around(r1, 0) - unit.hex: halt(unit)",
    "on enter when any(unit.side.pieces where it.hex is hex and it.points > 1): halt(unit)",
    "on change of unit.hex: tally += 1",
    "on change of unit.points when new is 2: halt(unit)",
    "add around(unit.side.pieces where it.points < 3, 1) to halting",
    "add ring(unit.hex, 1) to barred when unit.hex is wood",
    "set step_cost to never when unit.points < 3 and hex is wood",
]


def strides_in_play(line, monkeypatch):
    """How many steps were left out of the walks of a game, which is held equal to a watched one."""
    stride, left_out = Walker.stride, []

    def counted(walker, world, walk, steps):
        left = stride(walker, world, walk, steps)
        left_out.append(len(steps) - len(left))
        return left

    monkeypatch.setattr(Walker, "stride", counted)
    game = game_of(FIELD, rules(f"rule odd:\n    {line}", VARIABLES + "dice: {K6: {sides: 6}}"))
    dice, state, watched = random.Random(2), game.start(1), game.start_watched(Watch.CHANGES, 1)
    while not state.finished:
        actions = state.legal_actions()
        action = dice.choice([a for a in actions if a.name == "move"] or actions[-1:])
        state.apply(action)
        watched.apply(str(action))
        assert (state.to_json(), state.events) == (watched.to_json(), watched.events)
    return sum(left_out)


@pytest.mark.parametrize("line", STRIDDEN)
def test_a_stride_leaves_the_same_position_and_events(line, monkeypatch):
    assert strides_in_play(line, monkeypatch) > 10


@pytest.mark.parametrize("line", WALKED)
def test_a_rule_that_can_matter_at_any_step_is_run_at_each(line, monkeypatch):
    assert strides_in_play(line, monkeypatch) == 0


def test_a_test_that_the_walk_never_comes_to_does_not_fail():
    mod = rules("""
        rule never_mind:
            before place when unit is soldier: cancel
            on enter when hex in within(b1, 1 / (turn - 1)): halt(unit)
    """)
    state = game_of(FIELD, mod).start()
    state.legal_actions()
    state.apply("move r1 0201")
    with pytest.raises(RuleError, match="divides by zero"):
        state.apply("move r3 0206")


def test_a_bot_is_told_the_same_changes_in_the_same_order():
    game, found = game_of(FIELD), []
    for watch in (Watch.NOTHING, Watch.CHANGES):
        ahead = Lookahead(game.start_watched(watch))
        ahead.state.legal_actions()
        with ahead.state.trial():
            mark = ahead.mark()
            ahead.state.apply("move r3 0404")
            found.append(list(ahead.changed_since(mark).items()))
    assert found[0] == found[1] and len(found[0]) == 2
