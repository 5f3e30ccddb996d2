"""The same seeds without and with a change, and what may honestly be said of the difference."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from melthoen.core.api import MelthoenError, listing
from melthoen.lab import FORMAT, Row, Summary, verdicts
from melthoen.lab.batch import Lab, summary_of
from melthoen.lab.changes import parts_of
from melthoen.lab.evidence import MARGIN, Evidence
from melthoen.lab.folder import check_free, has_summary, write_summary
from melthoen.lab.intervals import Mean, corrected_difference, paired_difference
from melthoen.lab.luck import Luck, share_drawn
from melthoen.lab.phrases import counted, percent, points, points_range
from melthoen.lab.plan import Plan, fingerprints
from melthoen.lab.shifts import Shifts
from melthoen.lab.tally import Tally
from melthoen.lab.unused import Review
from melthoen.lab.uses import FEWEST_GAMES

HALVES = ("base", "mod")
DRAWS = "(draws)"
"""Its key beside those of the sides, none of which can have this id."""
_COURSE = ("winners", "turns", "decisions", "scores", "fallen", "actions", "units")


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
    parts, shifts = parts_of(base.game, mod.game), Shifts()

    def take(*rows: Row) -> None:
        if pairs.add(*rows):
            shifts.add(*rows)
            for tally, row in zip(tallies, rows, strict=True):
                tally.add(row)

    def review() -> Review:
        is_known = all(tally.knows_uses for tally in tallies)
        return Review(parts if is_known else [], tallies[0].seen | tallies[1].seen)

    def seeds_left() -> int:
        if review().is_untested and not pairs.failed:
            return max(0, FEWEST_GAMES - pairs.count)
        return pairs.seeds_left()

    before, after = lab.play([base, mod], [out and out / name for name in HALVES], take, seeds_left)
    halves = list(map(summary_of, (base, mod), tallies)) if pairs.failed else [before, after]
    uses = review().summary(mod)
    summary = {
        "format": FORMAT,
        "kind": "compare",
        "games": after["games"],
        "complete": after["complete"],
        "settle": mod.settles,
        "mods": after["mods"][len(before["mods"]) :],
        "settings": after["settings"][len(before["settings"]) :],
        **uses,
        **pairs.summary(*halves),
        **(_untested(uses) if review().is_untested and not pairs.failed else {}),
        "moved": shifts.summary(*halves),
        "base": before,
        "mod": after,
        "paired": dict(zip(HALVES, halves, strict=True)) if pairs.failed else None,
    }
    if out and summary["complete"] and (lab.progress.new or not has_summary(out, summary)):
        write_summary(out, lab.outputs, summary)
    return summary


def like_for_like(summary: Summary) -> tuple[Summary, Summary]:
    """A comparison's two batches, without the seeds that failed in either."""
    halves = summary["paired"] or summary
    return halves["base"], halves["mod"]


def _untested(uses: Summary) -> Summary:
    text = (
        f"No verdict: the change was not tested, as {listing(uses['unused'])} never came into play."
    )
    return _verdict("untested", text, verdicts.never_played(uses))


def _verdict(verdict: str, text: str, advice: str) -> Summary:
    return {"verdict": verdict, "verdict_text": text, "advice": advice}


class Pairs:
    """Adds up the seeds whose games both finished."""

    def __init__(self, sides: Sequence[str]) -> None:
        self.sides, self.count, self.identical, self.failed = sides, 0, 0, 0
        self.gained: Counter[str] = Counter()
        self.lost: Counter[str] = Counter()
        self.held: Counter[str] = Counter()
        self.turns, self.scores = Mean(), {side: Mean() for side in sides}
        self.luck, self.changes = Luck(sides), {name: Mean() for name in (*sides, DRAWS)}
        self.evidence = Evidence(self.changes, len(self.changes))

    def add(self, base: Row, mod: Row) -> bool:
        """False if the seed is left out."""
        if base["error"] is not None or mod["error"] is not None:
            self.failed += 1
            return False
        self.count += 1
        self.identical += all(base[key] == mod[key] for key in _COURSE)
        before, after = (set(row["winners"] or [DRAWS]) for row in (base, mod))
        self.gained.update(after - before)
        self.lost.update(before - after)
        self.held.update(before & after)
        old, new = (self.luck.wins(row) | {DRAWS: share_drawn(row)} for row in (base, mod))
        for name, mean in self.changes.items():
            mean.add(new[name] - old[name])
        for row in (base, mod):
            self.luck.learn(row)
        self.turns.add(mod["turns"] - base["turns"])
        for side, mean in self.scores.items():
            mean.add(mod["scores"].get(side, 0) - base["scores"].get(side, 0))
        return True

    def seeds_left(self) -> int:
        return 0 if self.failed else self.evidence.games_left()

    def summary(self, base: Summary, mod: Summary) -> Summary:
        changes = {name: self._change(name, settles=mod["settle"]) for name in self.changes}
        new = {
            kind: {name: use for name, use in mod[kind].items() if name not in base[kind]}
            for kind in ("actions", "rules")
        }
        return {
            **self._verdict(mod),
            "evidence": self.evidence.intervals,
            "luck_removed": self.luck.is_known,
            "pairs": self.count,
            "identical": self.identical,
            "difference": {
                "wins": {side: changes[side] for side in self.sides},
                "draws": changes[DRAWS],
                "scores": {side: mean.estimate() for side, mean in self.scores.items()},
                "turns": self.turns.estimate(),
            },
            "added": new,
        }

    def _change(self, outcome: str, *, settles: bool) -> dict[str, Any]:
        gained, lost, held = self.gained[outcome], self.lost[outcome], self.held[outcome]
        counts = {"base": held + lost, "mod": held + gained, "gained": gained, "lost": lost}
        if settles:  # an interval for a fixed number of games would not hold
            return {**self.evidence.intervals[outcome], **counts}
        if self.luck.is_known and self.count > 1:
            return {**corrected_difference(self.changes[outcome]), **counts}
        return {**paired_difference(gained, lost, self.count), **counts}

    def _verdict(self, mod: Summary) -> Summary:
        count = self.count
        if self.failed:
            seeds = counted(self.failed + count, "seed")
            rest = f" The figures are of the other {count:,}, which may not be typical."
            text = f"No verdict: a game failed with {self.failed:,} of {seeds}. Mend that first."
            advice = "Mend the rule that makes games fail, and compare again."
            return _verdict("games_failed", text + rest * bool(count), advice)
        unsure = verdicts.cannot_tell("the change matters", mod)
        if not count:
            text = "Too few games to tell: no seed was played to the end twice."
            return _verdict("too_few_games", text, unsure)
        if self.identical == count:
            games = f"{'the' if count == 1 else 'any of the'} {counted(count, 'game')}"
            advice = "The change altered no game, so make it bigger if you want it to matter."
            return _verdict(
                "no_difference", f"No difference: the change did not alter {games}.", advice
            )
        if self.evidence.gaps:
            return self._difference(mod, self.evidence.gaps[0])
        if self.evidence.finding == "none":
            text = (
                "No difference that matters: games go otherwise, but no side's chance of winning"
                f" moves by more than {verdicts.POINTS}."
            )
            advice = "The change leaves the balance as it was, so keep it if you like how it plays."
            return _verdict("no_difference", text, advice)
        intervals = self.evidence.intervals
        name = max(
            intervals, key=lambda name: max(-intervals[name]["low"], intervals[name]["high"])
        )
        text = (
            f"Too few games to tell: {_outcome(mod, name)} could change by"
            f" {points_range(intervals[name])} points."
            f" {verdicts.to_be_sure(mod)}"
        )
        return _verdict("too_few_games", text, unsure)

    def _difference(self, mod: Summary, name: str) -> Summary:
        change, held = self.evidence.intervals[name], self.held[name]
        old, new = ((held + counts[name]) / self.count for counts in (self.lost, self.gained))
        rises, size = change["value"] > 0, abs(change["value"]) * 100
        text = (
            f"A real difference: {_outcome(mod, name)} {'rise' if rises else 'fall'}"
            f" from {percent(old)} to {percent(new)} ({points(change['value'])} points"
            f"{' once luck is taken off' * self.luck.is_known},"
            f" 95% interval {points_range(change)})."
        )
        games = f"about {size:.0f} {'more' if rises else 'fewer'}"
        effect = f"makes {games} games in 100 end in a draw"
        if name != DRAWS:
            effect = f"gives {mod['sides'][name]} {games} wins in 100 games"
        then = (
            "so keep it only if you want that" if size >= MARGIN * 100 else "which hardly matters"
        )
        return _verdict("difference", text, f"The change {effect}, {then}.")


def _outcome(batch: Summary, name: str) -> str:
    return "draws" if name == DRAWS else f"wins for {batch['sides'][name]}"
