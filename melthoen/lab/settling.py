"""Which values of a sweep are still in the running, and how many games each is to have next."""

from collections.abc import Mapping

from melthoen.lab.evidence import MARGIN, Evidence

FIRST_ROUND = 40


def unevenness(evidence: Evidence) -> tuple[float, float, float]:
    """How far the most unequal side is from an even share: most likely, at least and at most."""
    found = evidence.intervals.values()
    return (
        max(abs(one["value"]) for one in found),
        max(max(0, one["low"], -one["high"]) for one in found),
        max(max(-one["low"], one["high"]) for one in found),
    )


def best_of(rated: Mapping[int, Evidence]) -> int:
    """The one that is surest to be near an even game."""
    return min(rated, key=lambda at: unevenness(rated[at])[::-1])


def in_the_running(rated: Mapping[int, Evidence]) -> list[int]:
    """Those that need more games. A rival must be able to be fair, and clearly beat the best."""
    if not rated:
        return []
    best = best_of(rated)
    bar = min(MARGIN, unevenness(rated[best])[2] - MARGIN)
    rivals = [at for at in rated if at != best and unevenness(rated[at])[1] < bar]
    return [best, *rivals] if rivals or rated[best].finding == "open" else []


def next_round(games: int) -> int:
    return games + games // 2 if games else FIRST_ROUND
