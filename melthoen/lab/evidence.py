"""The one test behind every verdict. It stays valid however often it is looked at.

It is a confidence sequence: Robbins's normal mixture, with the sum of squares about the mean under
test in place of a known variance. That is exact where a change has no effect, as the differences
are then symmetric, and close otherwise. benchmarks/verdicts.py measures its errors.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import log, sqrt
from typing import Literal

from melthoen.lab.intervals import Estimate, Mean, estimate

ERROR = 0.05
"""The most that the chance of a false verdict may be."""
MARGIN = 0.05
"""A change in a share of games that is smaller than this is taken not to matter."""
_EARLY, _LATE = 3.0, 20.0
"""The mixture's weight. A gap can show in a few games, but that there is none takes hundreds."""
_WIDEST = 2.0
_MOST_GAMES = 10**6

Finding = Literal["gap", "none", "open"]


@dataclass(frozen=True)
class Evidence:
    """Some means of numbers that lie about between -1 and 1. Is any of them not 0?"""

    means: Mapping[str, Mean]
    tests: int
    """How many different means share the chance of showing a false gap."""
    scale: float = 1.0
    """What a mean of 1 comes to as a share of games."""
    tries: int = 1
    """How many such questions are asked, of which the best answer will be picked."""

    @property
    def finding(self) -> Finding:
        if self.gaps:
            return "gap"
        return "none" if all(map(self._is_within_margin, self.means.values())) else "open"

    @property
    def gaps(self) -> list[str]:
        """The means that are clearly not 0, the furthest from it first."""
        found = [name for name, mean in self.means.items() if abs(mean.mean) > self._reach(mean)]
        means = {name: round(self.means[name].mean, 9) for name in found}
        return sorted(found, key=lambda name: (-abs(means[name]), -means[name]))

    @property
    def intervals(self) -> dict[str, Estimate]:
        """As shares of games. They say what `finding` does."""
        bound, found = MARGIN if self.finding == "none" else 1.0, {}
        for name, mean in self.means.items():
            value, reach = mean.mean * self.scale, self._reach(mean) * self.scale
            figures = (max(-bound, min(bound, x)) for x in (value, value - reach, value + reach))
            found[name] = estimate(*figures)
        return found

    def games_left(self) -> int:
        """A guess at how many more would settle it, if the figures held. 0 if it is settled."""
        played = games = max((mean.count for mean in self.means.values()), default=0)
        while games < _MOST_GAMES and self._after(games).finding == "open":
            games += games // 5 + 1
        return games - played

    def _after(self, games: int) -> "Evidence":
        means = {
            name: Mean(games, mean.mean, mean.squares * games / (mean.count or 1))
            for name, mean in self.means.items()
        }
        return replace(self, means=means)

    def _reach(self, mean: Mean) -> float:
        return reach_of(mean, ERROR / self.tests / self.tries, _EARLY)

    def _is_within_margin(self, mean: Mean) -> bool:
        """To be wrong about them all it must be wrong about one, on one side: nothing is shared."""
        reach = reach_of(mean, 2 * ERROR / self.tries, _LATE)
        return (abs(mean.mean) + reach) * self.scale <= MARGIN


def reach_of(mean: Mean, error: float, weight: float) -> float:
    """How far the truth may be from a mean. It is ever further with a chance of only `error`."""
    reach = 0.0 if mean.count else _WIDEST
    while reach < _WIDEST:
        squares = mean.squares + mean.count * reach * reach + weight
        last, reach = reach, sqrt(squares * log(squares / weight / error / error)) / mean.count
        if reach - last < 1e-7:
            return reach
    return _WIDEST
