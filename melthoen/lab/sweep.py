"""A batch for each value of a setting, and the value that is nearest to a fair game."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from melthoen.core.api import listing
from melthoen.core.api.campaigns import playable, with_mods
from melthoen.lab import FORMAT, Summary, verdicts
from melthoen.lab.batch import Lab
from melthoen.lab.changes import Part, parts_of
from melthoen.lab.evidence import Evidence
from melthoen.lab.folder import check_free, count_games, read_summary, write_summary
from melthoen.lab.phrases import percent, settings_of
from melthoen.lab.plan import Plan, matchup_of
from melthoen.lab.rows import csv_line, fits
from melthoen.lab.settling import best_of, in_the_running, next_round
from melthoen.lab.tally import Tally
from melthoen.lab.unused import Review
from melthoen.lab.uses import FEWEST_GAMES
from melthoen.output_files import write_file
from melthoen.output_kinds import Kind

TABLE = "summary.csv"
_KEPT_GAMES = 12
Values = Mapping[str, str]


@dataclass(frozen=True)
class Sweep:
    base: Plan
    swept: Mapping[str, Sequence[str]]

    @property
    def points(self) -> list[Values]:
        """Every combination, the last path changing fastest."""
        return [dict(zip(self.swept, v, strict=True)) for v in product(*self.swept.values())]

    def plan(self, values: Values) -> Plan:
        """Compiled afresh each time, since a sweep's games would not all fit in memory."""
        base, settings = self.base, settings_of(values)
        game = playable(with_mods(base.game.sources, (), settings))
        return Plan(
            base.setup.plus(settings=settings), matchup_of(game, base.matchup.bots), base.seeds
        )


def sweep(lab: Lab, wanted: Sweep, out: Path | None) -> Summary:
    settles = wanted.base.settles
    if out:
        check_free(out, lab.outputs, "sweep", TABLE)
        stored = [count_games(out / folder_name(values)) for values in wanted.points]
        lab.is_adding = (max if settles else min)(stored) < len(wanted.base.seeds)
        if lab.is_adding or not _is_stored(out, wanted.points, len(wanted.base.seeds)):
            table = Kind("the table of this sweep", partial(_is_table_of, read_summary(out)))
            lab.outputs.check(out / TABLE, table, "move it away")
    race = Race(wanted)
    race.run(lab, out)
    summary = {
        "format": FORMAT,
        "kind": "sweep",
        "games": max(tally.games for tally in race.tallies) if settles else len(wanted.base.seeds),
        "complete": not lab.interrupted,
        "settle": settles,
        "mods": list(wanted.base.setup.mods),
        "settings": list(wanted.base.setup.settings),
        "paths": list(wanted.swept),
        **race.summary(is_stopped=lab.interrupted),
    }
    is_new = out and (lab.progress.new or not _is_stored(out, wanted.points, summary["games"]))
    if out and is_new and not lab.interrupted:
        write_summary(out, lab.outputs, summary)
        write_file(out / TABLE, _table(summary))
    return summary


class Race:
    """The batches of a sweep, each known by its place. To settle, they are played in rounds."""

    def __init__(self, wanted: Sweep) -> None:
        self.wanted, self.values = wanted, wanted.points
        self._plan = lru_cache(_KEPT_GAMES)(lambda at: wanted.plan(self.values[at]))
        self.tallies: list[Tally] = []
        self.batches: dict[int, Summary] = {}
        parts: dict[Part, None] = {}
        for at in range(len(self.values)):  # a value that cannot load is refused before any game
            game = self._plan(at).game
            self.tallies.append(Tally(game))
            parts |= dict.fromkeys(parts_of(wanted.base.game, game))
        self.parts = list(parts)

    def run(self, lab: Lab, out: Path | None) -> None:
        most, settles = len(self.wanted.base.seeds), self.wanted.base.settles
        places = list(range(len(self.values)))
        while places:
            for at in places:
                games = min(most, next_round(self.tallies[at].games)) if settles else most
                self._play(lab, at, games, out and out / folder_name(self.values[at]))
                if lab.interrupted:
                    return
            if not settles:
                return
            places = [at for at in self._unsettled() if self.tallies[at].games < most]
            lab.progress.expect(sum(self._guess(at, most) for at in places))

    def _play(self, lab: Lab, at: int, games: int, folder: Path | None) -> None:
        try:
            plan = replace(self._plan(at), seeds=self.wanted.base.seeds[:games])
            (self.batches[at],) = lab.play([plan], [folder], tallies=[self.tallies[at]])
        except KeyboardInterrupt:
            if not self.batches:
                raise
            lab.interrupted = True

    def _guess(self, at: int, most: int) -> int:
        tally = self.tallies[at]
        games = tally.games + tally.fairness.evidence(len(self.values)).games_left()
        return min(most, max(games, next_round(tally.games))) - tally.games

    def _review(self, places: Iterable[int]) -> Review:
        tallies = [self.tallies[at] for at in places if self.tallies[at].finished]
        is_known = tallies and all(tally.knows_uses for tally in tallies)
        return Review(self.parts if is_known else [], sum((t.seen for t in tallies), Counter()))

    def _rated(self) -> dict[int, Evidence]:
        """Those whose games say something of the balance, and of the figures that are swept."""
        return {
            at: self.tallies[at].fairness.evidence(len(self.values))
            for at in self.batches
            if self.tallies[at].is_telling and not self._review([at]).unused
        }

    def _unsettled(self) -> list[int]:
        if any(batch["failed"] for batch in self.batches.values()):
            return []
        rated = self._rated()
        unheard = (at for at in self.batches if self.tallies[at].games < FEWEST_GAMES)
        return sorted({*in_the_running(rated), *(at for at in unheard if at not in rated)})

    def summary(self, *, is_stopped: bool) -> Summary:
        points: dict[int, Summary] = {
            at: {"values": self.values[at], "label": _label(self.values[at]), "batch": batch}
            for at, batch in self.batches.items()
        }
        uses, rated = self._review(points).summary(self._plan(max(points))), self._rated()
        settles, fairest = self.wanted.base.settles, None
        if is_stopped:
            done = [at for at, batch in self.batches.items() if batch["complete"]]
            left = [at for at in range(len(self.values)) if at not in done]
            left = sorted({*left, *(self._unsettled() if settles else ())})
            text = advice = _unfinished([self.values[at] for at in left])
        elif uses["unused"]:
            text = f"No value is named, as {listing(uses['unused'])} never came into play."
            advice = verdicts.never_played(uses)
        elif not rated:
            text, advice = _nothing_to_rate(list(self.batches.values()))
        else:
            best = best_of(rated) if settles else min(rated, key=lambda at: _gaps(points[at]))
            could_be_fair = (at for at in rated if points[at]["batch"]["could_be_fair"])
            rivals = in_the_running(rated) if settles else could_be_fair
            others = [points[at] for at in rated if at != best]
            fairest = points[best]["values"]
            text, advice = _verdict(
                points[best], others, [points[at] for at in rivals if at != best], settles=settles
            )
            if unrated := [_named(self.values[at]) for at in points if self._review([at]).unused]:
                text += f" Left out, as the figure never came into play: {listing(unrated)}."
        if failing := [_named(p["values"]) for p in points.values() if p["batch"]["failed"]]:
            where = f"{listing(self.wanted.swept)} at {listing(failing)}"
            text = f"Games failed with {where}, so this may mislead. {text}"
            advice = "Mend the rule that makes games fail, and sweep again."
        found = {"fairest": fairest, "verdict_text": text, "advice": advice}
        return {**uses, **found, "points": list(points.values())}


def stored_points(summary: Summary) -> list[Any]:
    """The values of each batch in a summary that was read from a folder, if it is whole."""
    is_whole = fits(summary, {"points": [{"values": {str: str}}]})
    return [point["values"] for point in summary["points"]] if is_whole else []


def _is_stored(out: Path, points: list[Values], games: int) -> bool:
    old = read_summary(out)
    is_same = old.get("games") == games and stored_points(old) == points
    return is_same and (out / TABLE).exists()


def folder_name(values: Values) -> str:
    """The settings themselves, unless some system would refuse or confuse them."""
    name = ",".join(settings_of(values))
    if re.fullmatch(r"[a-z0-9_][a-z0-9_.=,+-]{0,100}[a-z0-9_]", name):
        return name
    digest = hashlib.sha256(ascii(name).encode()).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_=-]+', '_', name)[-80:]}-{digest}"


def _gaps(point: dict[str, Any]) -> tuple[float, float]:
    """Of two values with the same gap in wins, the one with the closer scores is the fairer."""
    scores = [score["value"] or 0 for score in point["batch"]["scores"].values()]
    return point["batch"]["gap"], max(scores) - min(scores)


def _label(values: Values) -> str:
    return ", ".join(values.values())


def _named(values: Values) -> str:
    return f"({_label(values)})" if len(values) > 1 else _label(values)


def _unfinished(left: Sequence[Values]) -> str:
    rest = f" Still to play: {listing(map(_named, left))}." if left else ""
    return f"No value is named yet.{rest}"


def _nothing_to_rate(batches: Sequence[Summary]) -> tuple[str, str]:
    if any(batch["verdict"] == "untested" for batch in batches):
        cause = "the sides never came to blows"
    elif any(batch["gap"] is not None for batch in batches):
        cause = "in no batch did all the figures come into play"
    else:
        cause = "no batch had a game that somebody won"
    return f"No value can be called fair: {cause}.", f"Choose no value yet, for {cause}."


def _verdict(
    fairest: Summary, others: list[Summary], rivals: list[Summary], *, settles: bool
) -> tuple[str, str]:
    batch, named = fairest["batch"], listing(settings_of(fairest["values"]))
    rates = [f"{batch['sides'][s]} {percent(r['value'])}" for s, r in batch["win_rates"].items()]
    text = f"Nearest to a fair game: {named} ({', '.join(rates)})."
    next_step = verdicts.how_to_settle(settles=settles, is_at_limit=True)
    unsure = f"{named} looks best, but is not sure: {next_step}."
    if others and all(point["batch"]["wins"] == batch["wins"] for point in others):
        advice = "Every value gave the same wins, so balance the game by another figure."
        return f"{text} But every value gave the same wins.", advice
    if rivals:
        names = listing(_named(point["values"]) for point in rivals)
        also = f", which could be {'fairer' if settles else 'fair too'}"
        return f"{text} Too few games to tell it from {names}{also}.", unsure
    if not batch["could_be_fair"]:
        advice = f"None of these values is fair, so try others; {named} comes nearest."
        return f"{text} Even that is clearly uneven: try other values.", advice
    if batch["verdict"] == "fair":
        return f"{text} It is within {verdicts.POINTS} of even.", f"For a fair game, use {named}."
    return text, unsure


def _table(summary: Summary) -> str:
    sides = list(summary["points"][0]["batch"]["sides"])
    parts = ("wins", "rate", "low", "high")
    heading = ["format", *summary["paths"], "games", "draws", "failed", "turns"]
    lines = [csv_line([*heading, *(f"{p}_{side}" for side in sides for p in parts)], first=True)]
    for point in summary["points"]:
        batch = point["batch"]
        cells = [FORMAT, *map(_cell, point["values"].values())]
        cells += [batch["games"], batch["draws"], batch["failed"], batch["turns"]["value"]]
        for side in sides:
            cells += [batch["wins"][side], *batch["win_rates"][side].values()]
        lines.append(csv_line(cells))
    return "".join(lines)


def _is_table_of(summary: Summary, data: bytes) -> bool:
    try:
        return _table(summary).encode().splitlines() == data.splitlines()
    except (LookupError, TypeError, AttributeError):  # the summary is missing or damaged
        return False


def _cell(value: str) -> str | int | float:
    if re.fullmatch(r"[+-]?[0-9]{1,15}(\.[0-9]+)?", value):
        return float(value) if "." in value else int(value)
    return value
