"""Estimates with their 95% confidence intervals."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import pi, sqrt, tan
from typing import TypedDict

Z = 1.959963984540054
"""The point of the normal distribution that 2.5% lies beyond."""


class Estimate(TypedDict):
    value: float
    low: float
    high: float


def estimate(value: float, low: float, high: float) -> Estimate:
    return {"value": round(value, 6) + 0, "low": round(low, 6) + 0, "high": round(high, 6) + 0}


def proportion(hits: int, trials: int) -> Estimate:
    """A share, with Wilson's score interval.

    >>> proportion(60, 100)
    {'value': 0.6, 'low': 0.502003, 'high': 0.690599}
    """
    if not trials:
        return estimate(0.0, 0.0, 1.0)
    centre = (hits + Z * Z / 2) / (trials + Z * Z)
    reach = Z * sqrt(hits * (trials - hits) / trials + Z * Z / 4) / (trials + Z * Z)
    return estimate(hits / trials, max(0.0, centre - reach), min(1.0, centre + reach))


def paired_difference(gained: int, lost: int, pairs: int) -> Estimate:
    """The change in a share between the two games of each pair, by Tango's score interval.

    `gained` pairs had the outcome only in their second game, and `lost` only in their first.
    With its continuity correction, the interval leaves out 0 just when McNemar's test does.
    """
    if not pairs:
        return estimate(0.0, -1.0, 1.0)
    low, high = -_upper_limit(lost, gained, pairs), _upper_limit(gained, lost, pairs)
    return estimate((gained - lost) / pairs, low, high)


def _upper_limit(gained: int, lost: int, pairs: int) -> float:
    def is_too_high(change: float) -> bool:
        b = (2 * pairs - gained + lost) * change - gained - lost
        root = sqrt(max(0.0, b * b + 8 * pairs * lost * change * (1 - change)))
        losing = (root - b) / (4 * pairs)  # the likeliest chance of a lost pair, given the change
        variance = pairs * (2 * losing + change * (1 - change))
        return pairs * change - (gained - lost) - 1 > Z * sqrt(max(0.0, variance))

    low, high = (gained - lost) / pairs, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if is_too_high(middle) else (middle, high)
    return high


def student(freedom: int) -> float:
    """What `Z` is for Student's t: exact up to 2 degrees of freedom, and then within 0.2%."""
    if freedom == 1:
        return tan(0.475 * pi)
    if freedom == 2:
        return 0.95 * sqrt(2 / (1 - 0.95**2))
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return sum(term / float(freedom**power) for power, term in enumerate(terms))


@dataclass
class Mean:
    """A running mean, by Welford's method, which keeps none of the numbers."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0

    def add(self, number: float) -> None:
        self.count += 1
        step = number - self.mean
        self.mean += step / self.count
        self.squares += step * (number - self.mean)

    def estimate(self) -> Mapping[str, object]:
        """With Student's interval, and None for what there are too few numbers to give."""
        if self.count < 2:
            return {"value": self.mean if self.count else None, "low": None, "high": None}
        reach = student(self.count - 1) * sqrt(self.squares / (self.count - 1) / self.count)
        return estimate(self.mean, self.mean - reach, self.mean + reach)


def corrected_difference(changes: Mean) -> Estimate:
    """A change in a share, from numbers that are not whole. It takes at least two.

    Student's interval would have no width if no pair differed, so two are supposed to, as in
    Agresti and Min's interval.
    """
    reach = student(changes.count - 1) * sqrt(changes.squares + 2) / changes.count
    figures = changes.mean, changes.mean - reach, changes.mean + reach
    return estimate(*(max(-1.0, min(1.0, figure)) for figure in figures))
