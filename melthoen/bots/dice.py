"""Dice for judging an order by a few runs, spread evenly over what each roll can show."""

from math import gcd

from melthoen.core.api import next_random

_FINE = 1 << 20


class EvenDice:
    """Over `runs` runs, the nth roll falls once in each of that many equal parts of its range.

    Every order that is judged with the same salt meets the same rolls, so luck favours none.
    """

    def __init__(self, salt: int, runs: int) -> None:
        self.runs, self._random = runs, salt
        self._strides = [stride for stride in range(1, runs + 1) if gcd(stride, runs) == 1]
        self._offsets: list[int] = []
        self.run = self.rolled = 0

    def begin(self, run: int) -> None:
        self.run, self.rolled = run, 0

    def choose(self, count: int) -> int:
        nth, whole = self.rolled, self.runs * _FINE
        self.rolled += 1
        if nth == len(self._offsets):
            self._random, bits = next_random(self._random)
            self._offsets.append(bits % whole)
        stride = self._strides[nth % len(self._strides)]
        return (self.run * stride * _FINE + self._offsets[nth]) % whole * count // whole
