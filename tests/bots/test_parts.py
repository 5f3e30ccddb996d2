from collections import Counter

import pytest
from support import DUEL, game_of, problems_of, rules

from melthoen.bots.dice import EvenDice
from melthoen.core.runtime.chance import ChosenDice, Die


@pytest.mark.parametrize("salt", range(5))
@pytest.mark.parametrize(
    ("record", "runs", "expected"),
    [
        ({"sides": 10, "count": 1, "digits": False}, 10, dict.fromkeys(range(1, 11), 1)),
        ({"sides": 10, "count": 2, "digits": True}, 100, dict.fromkeys(range(1, 101), 1)),
        ({"sides": 3, "count": 2, "digits": False}, 9, {2: 1, 3: 2, 4: 3, 5: 2, 6: 1}),
    ],
)
def test_even_dice_give_every_roll_its_true_share(record, runs, expected, salt):
    dice, die, rolls = EvenDice(salt, runs), Die(record, None), []
    for run in range(runs):
        dice.begin(run)
        rolls.append([ChosenDice(dice.choose).roll([], die) for _ in range(3)])
    for nth in zip(*rolls, strict=True):
        assert Counter(nth) == expected


@pytest.mark.parametrize("salt", range(5))
def test_the_further_runs_are_as_even_and_do_not_pair_the_same_faces_again(salt):
    dice, pairs = EvenDice(salt, 6), []
    for run in dice.more:
        dice.begin(run)
        pairs.append((dice.choose(6), dice.choose(6)))
    for nth in zip(*pairs, strict=True):
        assert Counter(nth) == dict.fromkeys(range(6), 3)
    assert len(set(pairs)) > 6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "expected"),
    [("7 / 2", 3), ("-7 / 2", -4), ("7 / -2", -4), ("(1 / 2) / (1 / 5)", 2), ("3 / never", 0)],
)
def test_a_rounded_division_needs_no_fraction_to_be_right(formula, expected):
    assert game_of(DUEL).start().evaluate(f"round_down({formula})") == expected


def test_only_the_promise_of_a_real_action_counts_as_used():
    assert not problems_of(DUEL, rules("value promise_rally(unit) = 1"))
    (problem,) = problems_of(DUEL, rules("value promise_raly(unit) = 1"))
    assert "never used" in problem.message
