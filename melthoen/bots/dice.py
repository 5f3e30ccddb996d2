"""Dice for judging an order by a few runs, spread evenly over what each roll can show."""

from functools import lru_cache
from math import gcd

from melthoen.core.api import next_random

_FINE = 1 << 20
_MORE = 3


class EvenDice:
    """Over `runs` runs, the nth roll falls once in each of that many equal parts of its range.

    Every order that is judged with the same salt meets the same rolls, so luck favours none.

    So few runs tell little about what several rolls come to together. The runs in `more` are for
    that: each roll is spread as evenly over them, in an order of its own.
    """

    def __init__(self, salt: int, runs: int) -> None:
        self.runs, self._random = runs, salt
        self._strides = [stride for stride in range(1, runs + 1) if gcd(stride, runs) == 1]
        self._offsets: list[int] = []
        self.run = self.rolled = 0
        self.ways = 1
        """In how many ways the rolls of this run could have fallen."""
        self.more = range(runs, runs + _MORE * runs)

    def begin(self, run: int) -> None:
        self.run, self.rolled, self.ways = run, 0, 1

    def choose(self, count: int) -> int:
        nth, whole = self.rolled, self.runs * _FINE
        self.rolled += 1
        self.ways *= count
        if nth == len(self._offsets):
            self._random, bits = next_random(self._random)
            self._offsets.append(bits % whole)
        if self.run in self.more:
            part = _shuffled(self._offsets[nth], len(self.more))[self.run - self.runs]
            return (part * _FINE + self._offsets[nth] % _FINE) * count // (len(self.more) * _FINE)
        stride = self._strides[nth % len(self._strides)]
        return (self.run * stride * _FINE + self._offsets[nth]) % whole * count // whole


@lru_cache(maxsize=64)
def _shuffled(salt: int, count: int) -> list[int]:
    keys = []
    for _ in range(count):
        salt, bits = next_random(salt)
        keys.append(bits)
    return sorted(range(count), key=keys.__getitem__)
