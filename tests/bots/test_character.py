"""Pieces differ a little from game to game, so that a batch does not rest on one opening."""

from statistics import mean

import pytest

import melthoen
from melthoen.bots.character import Character, character_of


def opening(game, seed):
    state, player = game.start(seed), melthoen.bot("greedy", seed)
    while state.side == game.sides[0]:
        state.apply(player(state))
    return tuple(state.orders)


def test_an_opening_without_dice_varies_with_the_seed_and_with_nothing_else():
    game = melthoen.load("tithe")
    openings = [opening(game, seed) for seed in range(8)]
    assert len(set(openings)) >= 3
    assert opening(game, 0) == openings[0]


@pytest.mark.parametrize("trait", Character._fields)
def test_pieces_are_usual_on_average_and_never_far_from_it(trait):
    factors = [getattr(character_of(1, piece), trait) for piece in range(500)]
    assert mean(factors) == pytest.approx(1, abs=0.03)
    assert (min(factors), max(factors)) == pytest.approx((0.7, 1.3), abs=0.02)
