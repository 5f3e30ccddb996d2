"""What a joint attack gains, by the total power of the attackers."""

from bisect import bisect_left
from statistics import median

RUNGS = (1, 2, 3, 4, 6)
"""For how many of the yardstick's pieces a curve is measured. Power is counted in those pieces."""


class Curve(tuple[float, ...]):
    """The gain at each of `RUNGS`."""

    def at(self, power: float) -> float:
        if power <= 1:
            return self[0] * power if self[0] > 0 else self[0]
        if power >= 6:
            return self[4]
        if power >= 4:
            return self[3] + (self[4] - self[3]) * (power - 4) / 2
        low = int(power) - 1
        return self[low] + (self[low + 1] - self[low]) * (power - 1 - low)

    def power_for(self, gain: float) -> float | None:
        """None if the curve is flat there."""
        if 0 < gain < self[0]:
            return gain / self[0]
        high = bisect_left(self, gain)
        if not self[0] <= gain < self[-1] or (high < 4 and gain == self[high + 1]):
            return None
        if not high:
            return 1.0
        part = (gain - self[high - 1]) / (self[high] - self[high - 1])
        return RUNGS[high - 1] + part * (RUNGS[high] - RUNGS[high - 1])

    def shift_to(self, other: "Curve") -> float:
        """The factor on power that turns this curve into another."""
        ratios = [
            p / n for n, gain in zip(RUNGS, other, strict=True) if (p := self.power_for(gain))
        ]
        ratios += [
            n / p for n, gain in zip(RUNGS, self, strict=True) if (p := other.power_for(gain))
        ]
        if self == other or not ratios:
            return 1.0 if self == other else 0.2 if other < self else 3.0
        return median(ratios)
