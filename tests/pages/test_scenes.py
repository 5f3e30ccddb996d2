"""A scene, a snapshot and a hash start from the one before, and must not depend on it."""

import random

import pytest
from serving import FIELD
from support import game_of, rules

from melthoen.core.play.hashing import hash_of
from melthoen.core.play.position import Snapshotter
from melthoen.pages.scenes import SceneBuilder

UPHEAVAL = rules(
    """
    action upset during movement:
        choose unit from my units
        choose hex from neighbours(unit.hex)
        let face = roll K10
        if face is 1: eliminate(unit)
        if face is 2: unit.friend = create(rabble, my side, hex)
        if face is 3: hex.finder = create(archers, my side, hex)
        if face is 4: hex.terrain = if hex.terrain is wood then clear else wood
        if face is 5: hexside(unit.hex, hex) = stream
        if face is 6: hex.trodden = not hex.trodden
        if face is 7: unit.strength += 1 for 1 turn
        if face > 7: place(unit, hex)
    """,
    """
    variables:
      unit: {friend: {type: unit, optional: yes}}
      hex: {trodden: {type: flag, default: no}, finder: {type: unit, optional: yes}}
    """,
)


@pytest.fixture(scope="module")
def states():
    """Of three games, in runs of neighbours with jumps between them."""
    game, chance, found = game_of(FIELD, UPHEAVAL), random.Random(1), []
    for seed in range(3):
        state = game.start(seed)
        while state.decisions < 24 and (actions := state.legal_actions()):
            upsets = [action for action in actions if action.name == "upset"]
            state.apply(chance.choice(upsets or actions))
            found.append(state.copy())
    assert len({state.piece_ids for state in found}) > 4
    return found + chance.sample(found, 20)


def test_a_hash_is_that_of_the_whole_position(states):
    assert [state.hash for state in states] == [hash_of(state.to_json()) for state in states]


def test_a_snapshot_is_as_if_it_were_the_first(states):
    for state in states:
        play = state._play
        assert state.snapshot() == Snapshotter(play.game).position_of(play.world)


def test_a_scene_is_as_if_it_were_the_first_and_later_ones_leave_it_alone(states):
    builder = SceneBuilder(game := states[0].game)
    scenes = [builder.scene(state) for state in states]
    for state, scene in list(zip(states, scenes, strict=True))[::4]:
        assert scene | {"art": {}} == SceneBuilder(game).scene(state) | {"art": {}}
