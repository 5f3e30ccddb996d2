"""Whether a game favours a side."""

from collections.abc import Mapping, Sequence

from melthoen.lab import Summary
from melthoen.lab.evidence import Evidence
from melthoen.lab.intervals import Mean

VERDICTS = {"gap": "uneven", "none": "fair", "open": "too_few_games"}


class Fairness:
    """Adds up each side's lead over its average rival."""

    def __init__(self, sides: Sequence[str]) -> None:
        self._leads = {side: Mean() for side in sides}
        self.games = self.decided = 0

    def add(self, wins: Mapping[str, float], *, is_drawn: bool) -> None:
        self.games += 1
        self.decided += not is_drawn
        total, rivals = sum(wins.values()), len(self._leads) - 1
        for side, lead in self._leads.items():
            lead.add(wins[side] - (total - wins[side]) / rivals if rivals else 0)

    def evidence(self, tries: int = 1) -> Evidence:
        """By how much each side's share of the games that somebody won exceeds an even one."""
        sides = max(2, len(self._leads))
        scale = (sides - 1) / sides * self.games / self.decided if self.decided else 1
        # More tests than sides are allowed for, since with many sides a lead is lopsided.
        return Evidence(self._leads, (sides - 1) ** 2, scale, tries)

    def summary(self, *, is_peaceful: bool) -> Summary:
        evidence = self.evidence()
        verdict = VERDICTS[evidence.finding] if self.decided else "all_drawn"
        if is_peaceful or not self.games:
            verdict = "untested" if self.games else "games_failed"
        return {
            "verdict": verdict,
            "evidence": evidence.intervals,
            "could_be_fair": bool(self.decided) and evidence.finding != "gap",
        }
