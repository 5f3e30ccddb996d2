"""The figures here come from scipy and statsmodels."""

from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melthoen.lab.intervals import Mean, paired_difference, proportion, student


def limits(estimate):
    return pytest.approx((estimate["low"], estimate["high"]), abs=2e-6)


@pytest.mark.parametrize(
    ("hits", "trials", "low", "high"),
    [(0, 10, 0, 0.277533), (81, 263, 0.255289, 0.366210), (29, 29, 0.883030, 1), (0, 0, 0, 1)],
)
def test_wilson(hits, trials, low, high):
    assert (low, high) == limits(proportion(hits, trials))


@pytest.mark.parametrize(
    ("gained", "lost", "pairs", "low", "high"),
    [
        (0, 0, 200, -0.027774, 0.027774),
        (30, 12, 100, 0.044604, 0.310744),
        (5, 0, 20, -0.027743, 0.518973),
        (1, 7, 21, -0.561308, 0.030660),
        (240, 260, 1000, -0.064769, 0.024848),
    ],
)
def test_tango_agrees_with_a_numerical_fit_of_the_likelihood(gained, lost, pairs, low, high):
    assert (low, high) == limits(paired_difference(gained, lost, pairs))


@given(st.integers(0, 60), st.integers(0, 60), st.integers(0, 500))
def test_the_paired_interval_leaves_out_0_when_mcnemar_does(gained, lost, same):
    found = paired_difference(gained, lost, gained + lost + same)
    significant = max(0, abs(gained - lost) - 1) ** 2 > 3.841459 * (gained + lost)
    assert (found["low"] > 0 or found["high"] < 0) == significant
    assert -1 <= found["low"] <= found["value"] <= found["high"] <= 1


@pytest.mark.parametrize(("gain", "loss"), [(0.25, 0.25), (0.4, 0.05), (0.02, 0.1)])
def test_the_paired_interval_holds_the_truth_95_times_in_100(gain, loss):
    pairs, covered = 30, 0
    for b in range(pairs + 1):
        for c in range(pairs + 1 - b):
            found = paired_difference(b, c, pairs)
            chance = gain**b * loss**c * (1 - gain - loss) ** (pairs - b - c)
            chance *= comb(pairs, b) * comb(pairs - b, c)
            covered += chance * (found["low"] <= gain - loss <= found["high"])
    assert 0.95 <= covered < 0.9999


@pytest.mark.parametrize(
    ("freedom", "point"), [(1, 12.7062), (2, 4.3027), (3, 3.1824), (10, 2.2281), (100, 1.9840)]
)
def test_student(freedom, point):
    assert student(freedom) == pytest.approx(point, rel=0.002)


def test_a_mean_has_an_interval_from_two_numbers_on():
    mean = Mean()
    assert mean.estimate() == {"value": None, "low": None, "high": None}
    mean.add(3)
    assert mean.estimate() == {"value": 3, "low": None, "high": None}
    for number in (5, 8, 13, 21):
        mean.add(number)
    assert mean.estimate() == pytest.approx({"value": 10, "low": 1.046, "high": 18.954}, abs=0.005)
