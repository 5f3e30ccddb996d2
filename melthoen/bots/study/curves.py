"""What a joint attack gains, by the total power of the attackers."""

from bisect import bisect_left
from math import fsum

RUNGS = (1, 2, 3, 4, 6)
"""For how many of the yardstick's pieces a curve is measured. Power is counted in those pieces."""
_FACTORS = [f for step in range(41) for f in (10 / (10 + step), (10 + step) / 10)]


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
        """The factor on power that best turns this curve into another. Of equals, the mildest."""

        def misfit(factor: float) -> float:
            gaps = [self._beyond(n * factor) - gain for n, gain in zip(RUNGS, other, strict=True)]
            return fsum(gap * gap for gap in gaps)

        return min(_FACTORS, key=misfit)

    def _beyond(self, power: float) -> float:
        """As `at`, but the slope at either end goes on for a while."""
        if power < 1 and self[0] <= 0:
            return self[0] - (self[1] - self[0]) * (1 - power)
        return self.at(power) + (self[4] - self[3]) / 4 * max(0.0, min(power - 6, 6))
