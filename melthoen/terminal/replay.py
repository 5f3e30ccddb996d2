"""Telling a saved game again, under its own rules or under changed ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from textwrap import indent
from typing import Any

from melthoen.broken_laws import BrokenLaws
from melthoen.core.api import VERSION, Game, MelthoenError, Problem, Sources, tr, trn
from melthoen.core.api.files import shown
from melthoen.core.api.packs import PackSource, add_mods, check_edits, check_needs, edited
from melthoen.core.api.seen import seen_by
from melthoen.saves import Match, ReplayError, SaveError, document
from melthoen.saves.campaign import CampaignMatch, from_any_json
from melthoen.saves.divergence import Comparison, Divergence
from melthoen.terminal import narration
from melthoen.terminal.narration import Narrator
from melthoen.terminal.text import Say, value_text

Rules = Callable[[Sources], Game]
_DIFFERENCES = 8


def changed_rules(
    saved: Sources,
    mods: Sequence[str],
    settings: Sequence[str],
    drops: Sequence[str],
    renames: Mapping[str, str],
) -> Rules:
    """What makes the changed game from the `saved` rules, or from those of earlier in the game."""
    check_edits(saved, drops, renames)

    @lru_cache(4)
    def changed(sources: Sources) -> Game:
        sources = add_mods(edited(sources, drops, renames), mods, settings)
        check_needs(sources, drops)
        return Game(sources)

    return changed


def open_for_replay(path: str) -> Match | CampaignMatch:
    """An edited save is refused, with the first step that the edit spoils if there is one."""
    data, name = document.read(path), shown(path)
    try:
        return from_any_json(data, name)
    except document.EditedSave as spoilt:
        try:
            parts = {key: part for key, part in data.items() if key != "checksums"}
            for _ in Match.from_json(document.sealed(parts), name).retrace():
                pass
        except ReplayError as error:
            also = Problem(spoilt.problems[0].span, str(error))
            raise SaveError([*spoilt.problems, also]) from None
        except MelthoenError:
            pass
        raise spoilt from None


@dataclass
class Replay:
    match: Match
    say: Say
    explain: bool
    with_changes: bool
    viewer: str | None = None

    def __post_init__(self) -> None:
        self.reached = self.match
        """The game as far as it could be played again."""
        self.facts: dict[str, Any] = {}
        """What --json adds to the position. It has an "error" if the replay failed."""
        self.broken_laws = BrokenLaws()
        self.verdict = ""
        """That error in short, if the rest of it has been told."""

    def _tell(self, steps: Iterable[Match]) -> None:
        self.say(narration.opening(self.match, self.viewer))
        narrator, changes = None, 0
        for again in steps:
            self.reached, state = again, seen_by(again.state, self.viewer)
            self.broken_laws.add(state.breaches)
            narrator = narrator or Narrator(state, with_changes=self.with_changes)
            if len(again.changes) > changes:
                self.say(
                    ["", tr("(Here the players changed the rules, the dice or the position.)")]
                )
                changes = len(again.changes)
            self.say(narrator.tell(state))

    def run(self) -> None:
        try:
            self._tell(self.match.retrace(explain=self.explain))
        except ReplayError as error:
            self.facts = {"differs": error.step, "error": str(error)}
            if self.viewer:
                self.facts = {"error": "the replay differs here; without --as it says how"}
            self.facts["error"] += self._other_release()
            return
        self.say(narration.closing(seen_by(self.reached.state, self.viewer)))
        count = self.match.state.decisions
        orders = "" if self.viewer else " " + trn("({n} order)", "({n} orders)", f"{count:,}")
        self.say([tr("The replay matches the save at every step{orders}.", orders=orders)])

    def _other_release(self) -> str:
        if self.match.begun_by == VERSION:
            return ""
        return (
            f"\n  melthoen {self.match.begun_by[:40]} began this game, and this is {VERSION}."
            " A result that has since been corrected may be the cause:\n  the upgrade notes"
            " (docs/upgrading.md) list them. `melthoen resume` can still carry the game on."
        )

    def run_changed(self, rules: Rules) -> None:
        changes, facts = what_changed(self.match.game, rules(self.match.game.sources))
        comparison = Comparison(self.match, rules, self.explain)
        try:
            self._tell(comparison.steps())
        except ReplayError as error:  # under the saved rules, so the change is not at fault
            raise MelthoenError(f"{error}{self._other_release()}") from error
        self.say([*narration.closing(self.reached.state), "", *changes, ""])
        self.say(_divergence_lines(comparison))
        self.facts = facts | _divergence_facts(comparison)
        if first := comparison.position or comparison.refusal:
            where = f"at {first.where}" if isinstance(first, Divergence) else f"as {first}"
            self.facts["error"] = f"under the changed rules the games part {where}"
            if isinstance(first, ReplayError):
                where = f"order {first.step:,}" if first.step else "the start"
                self.verdict = f"under the changed rules the games part at {where}"


def resuming_changed(
    match: Match, rules: Rules, *, is_open: bool = True
) -> tuple[list[str], dict[str, Any]]:
    """What to say, and to add to the JSON, when a game is about to go on under changed rules.

    Unless the game `is_open` to whoever reads this, nothing is said of its orders.
    """
    lines, facts = what_changed(match.game, rules(match.game.sources))
    state = match.state
    if not is_open:
        return [*lines, "", "The changed rules hold from here."], facts
    lines += [
        "",
        f"The changed rules hold from here: turn {state.turn}, after {state.decisions:,} orders.",
        "Every piece keeps the values that it has now.",
    ]
    comparison = Comparison(match, rules)
    with suppress(MelthoenError):  # going on must not depend on a replay
        for _ in comparison.steps():
            pass
        lines.append("Had they held from the start:")
        lines += (f"  {line}" for line in _divergence_lines(comparison))
        facts |= _divergence_facts(comparison)
    return lines, facts


def what_changed(before: Game, after: Game) -> tuple[list[str], dict[str, Any]]:
    from melthoen.modding.diff import changes

    old, new = ({_name(pack): pack for pack in game.sources.packs} for game in (before, after))
    gone, lines = {name: _texts(pack) for name, pack in old.items() if name not in new}, []
    for name, pack in new.items():
        if name in old:
            if _texts(pack) != _texts(old[name]):
                lines.append(f"{name} takes the place of the saved pack of that id.")
        elif was := next((other for other in gone if gone[other] == _texts(pack)), None):
            lines.append(f"{was} is now called {name}.")
            del gone[was]
        else:
            lines.append(f"{name} is added to the saved rules.")
    lines += (f"{name} is no longer among the saved rules." for name in gone)
    found = changes(before, after)
    lines = [*lines, *(indent(str(change), "  ") for change in found)]
    if not found:
        lines.append("No rule or figure differs from those in the save.")
    return lines, {"changes": [change.as_json() for change in found]}


def _name(pack: PackSource) -> str:
    return f"--set {pack.files[0].text}" if pack.role == "setting" else pack.id


def _texts(pack: PackSource) -> list[str]:
    return [file.text for file in pack.all_files()]


def _divergence_lines(comparison: Comparison) -> Iterator[str]:
    position, story, refusal = comparison.position, comparison.story, comparison.refusal
    if position:
        yield f"The games part at {position.where}:"
        for found in position.differences[:_DIFFERENCES]:
            yield f"  {found.what}: {value_text(found.before)} -> {value_text(found.after)}"
        if (more := len(position.differences) - _DIFFERENCES) > 0:
            yield f"  and {more:,} more"
    if story:
        if position and story.step != position.step:
            yield f"The first order to go otherwise is {story.where}:"
        yield f"  was: {story.differences[0].before or '(nothing)'}"
        yield f"  now: {story.differences[0].after or '(nothing)'}"
    if refusal:
        yield str(refusal)[:1].upper() + str(refusal)[1:]
    if not (position or refusal):
        yield "The games do not part: every saved order leads to the same position."


def _divergence_facts(comparison: Comparison) -> dict[str, Any]:
    position, refusal = comparison.position, comparison.refusal
    first = position or refusal
    return {
        "differs": first.step if first else None,
        "differences": [asdict(found) for found in position.differences] if position else [],
        "refused": refusal.step if refusal else None,
    }


def news(match: Match, *, with_changes: bool, viewer: str | None = None) -> list[str]:
    """What has happened since the side to play last did something, from the turn before at most."""
    lines: list[str] = []
    narrator, side = None, viewer or match.state.side
    try:
        for again in match.retrace():
            state = seen_by(again.state, viewer)
            order = next((event.data for event in state.events if event.kind == "order"), None)
            is_own = order and order["side"] == side and order["action"] not in ("end", "pass")
            is_known = is_own or state.turn < match.state.turn - 1
            if is_known or not narrator:
                lines, narrator = [], Narrator(state, with_changes=with_changes)
            if not is_known:
                lines += narrator.tell(state)
    except MelthoenError as error:
        if viewer:
            return ["", tr("What led up to this cannot be told.")]
        return ["", tr("What led up to this cannot be told, for {reason}", reason=error)]
    return ["", tr("Since your last order:"), *lines] if any(lines) else []
