"""The same seeds without and with a change, and what may honestly be said of the difference."""

from collections import Counter
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from melthoen.core.api import MelthoenError
from melthoen.lab import FORMAT, Row, Summary
from melthoen.lab.batch import Lab, summary_of
from melthoen.lab.folder import check_free, has_summary, write_summary
from melthoen.lab.intervals import Mean, Z, paired_difference
from melthoen.lab.phrases import counted, percent, points, points_range
from melthoen.lab.plan import Plan, fingerprints
from melthoen.lab.tally import Tally

MARGIN = 0.05
"""A change in a win rate that is smaller than this is taken not to matter."""
HALVES = ("base", "mod")
_COURSE = ("winners", "turns", "decisions", "scores", "fallen", "actions", "units")
_DRAW = None


def compare(lab: Lab, base: Plan, mod: Plan, out: Path | None) -> Summary:
    sides = [side for side in base.game.sides if side in mod.game.sides]
    if not sides:
        raise MelthoenError(
            "the mods leave none of the scenario's sides, so nothing can be compared"
        )
    if fingerprints(base.game.sources) == fingerprints(mod.game.sources):
        raise MelthoenError(
            "both batches would play the same packs; name a mod that is not in both"
        )
    if out:
        check_free(out, lab.outputs, "compare")
    pairs, tallies = Pairs(sides), [Tally(plan.game) for plan in (base, mod)]

    def take(*rows: Row) -> None:
        if pairs.add(*rows):
            for tally, row in zip(tallies, rows, strict=True):
                tally.add(row)

    before, after = lab.play([base, mod], [out and out / name for name in HALVES], take)
    paired = dict(zip(HALVES, map(summary_of, (base, mod), tallies), strict=True))
    summary = {
        "format": FORMAT,
        "kind": "compare",
        "games": after["games"],
        "complete": after["complete"],
        "mods": after["mods"][len(before["mods"]) :],
        "settings": after["settings"][len(before["settings"]) :],
        **pairs.summary(paired["base"], paired["mod"]),
        "base": before,
        "mod": after,
        "paired": paired if pairs.failed else None,
    }
    if out and summary["complete"] and (lab.progress.new or not has_summary(out, summary)):
        write_summary(out, lab.outputs, summary)
    return summary


def like_for_like(summary: Summary) -> tuple[Summary, Summary]:
    """A comparison's two batches, without the seeds that failed in either."""
    halves = summary["paired"] or summary
    return halves["base"], halves["mod"]


class Pairs:
    """Adds up the seeds whose games both finished."""

    def __init__(self, sides: list[str]) -> None:
        self.sides, self.count, self.identical, self.failed = sides, 0, 0, 0
        self.gained: Counter[str | None] = Counter()
        self.lost: Counter[str | None] = Counter()
        self.held: Counter[str | None] = Counter()
        self.turns, self.scores = Mean(), {side: Mean() for side in sides}

    def add(self, base: Row, mod: Row) -> bool:
        """False if the seed is left out."""
        if base["error"] is not None or mod["error"] is not None:
            self.failed += 1
            return False
        self.count += 1
        self.identical += all(base[key] == mod[key] for key in _COURSE)
        before, after = (set(row["winners"] or [_DRAW]) for row in (base, mod))
        self.gained.update(after - before)
        self.lost.update(before - after)
        self.held.update(before & after)
        self.turns.add(mod["turns"] - base["turns"])
        for side, mean in self.scores.items():
            mean.add(mod["scores"].get(side, 0) - base["scores"].get(side, 0))
        return True

    def summary(self, base: Summary, mod: Summary) -> Summary:
        wins = {side: self._change(side) for side in self.sides}
        draws = self._change(_DRAW)
        outcomes = {f"wins for {mod['sides'][side]}": change for side, change in wins.items()}
        verdict, text = self._verdict(outcomes | {"draws": draws})
        new = {
            kind: {name: use for name, use in mod[kind].items() if name not in base[kind]}
            for kind in ("actions", "rules")
        }
        return {
            "verdict": verdict,
            "verdict_text": text,
            "pairs": self.count,
            "identical": self.identical,
            "difference": {
                "wins": wins,
                "draws": draws,
                "scores": {side: mean.estimate() for side, mean in self.scores.items()},
                "turns": self.turns.estimate(),
            },
            "added": new,
        }

    def _change(self, outcome: str | None) -> dict[str, Any]:
        gained, lost, held = self.gained[outcome], self.lost[outcome], self.held[outcome]
        counts = {"base": held + lost, "mod": held + gained, "gained": gained, "lost": lost}
        return {**paired_difference(gained, lost, self.count), **counts}

    def _verdict(self, outcomes: dict[str, dict[str, Any]]) -> tuple[str, str]:
        count = self.count
        if self.failed:
            seeds = counted(self.failed + count, "seed")
            rest = f" The figures are of the other {count:,}, which may not be typical."
            return "games_failed", (
                f"No verdict: a game failed with {self.failed:,} of {seeds}. Mend that first."
                f"{rest * bool(count)}"
            )
        if not count:
            return "too_few_games", "Too few games to tell: no seed was played to the end twice."
        if self.identical == count:
            return "no_difference", (
                f"No difference: the change did not alter {'the' if count == 1 else 'any of the'}"
                f" {counted(count, 'game')}."
            )
        clear = {name: c for name, c in outcomes.items() if c["low"] > 0 or c["high"] < 0}
        if clear:
            name = max(clear, key=lambda name: (abs(clear[name]["value"]), clear[name]["value"]))
            change = clear[name]
            return "difference", (
                f"A real difference: {name} {'rise' if change['value'] > 0 else 'fall'}"
                f" from {percent(change['base'] / count)} to {percent(change['mod'] / count)}"
                f" ({points(change['value'])} points, 95% interval {points_range(change)})."
            )
        name = max(outcomes, key=lambda name: _reach(outcomes[name]))
        if _reach(outcomes[name]) <= MARGIN:
            return "no_difference", (
                "No difference that matters: games go otherwise, but no side's chance of winning"
                f" moves by more than {MARGIN * 100:.0f} points."
            )
        return "too_few_games", (
            f"Too few games to tell: {name} could change by"
            f" {points_range(outcomes[name])} points. "
            f"Try {self._needed(outcomes[name]):,} games."
        )

    def _needed(self, change: dict[str, Any]) -> int:
        """About the games that would settle it either way if the figures held; at least double."""
        swings = (change["gained"] + change["lost"] + 1) / (self.count + 2)
        size = abs(change["value"])
        games = max(2 * self.count, Z * Z * swings / max(size, MARGIN - size) ** 2)
        step = 10 ** floor(log10(games))
        return int(ceil(games / step) * step)


def _reach(change: dict[str, Any]) -> float:
    return float(max(-change["low"], change["high"]))
