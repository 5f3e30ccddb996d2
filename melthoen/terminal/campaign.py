"""A campaign in the terminal: one sitting over several battles, and telling a saved one again."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from melthoen.broken_laws import BrokenLaws
from melthoen.core.api import MelthoenError, Sources, quoted, suggest, tr
from melthoen.core.api.campaigns import (
    Campaign,
    Sequel,
    Stage,
    add_campaign_mods,
    check_campaign_edits,
    edited_campaign,
)
from melthoen.core.api.packs import check_needs
from melthoen.saves import interludes, player_name
from melthoen.saves.campaign import CampaignMatch, Chapter
from melthoen.saves.interludes import Passage
from melthoen.terminal.replay import Replay, what_changed
from melthoen.terminal.session import Session
from melthoen.terminal.text import WIDTH, Say


def side_called(campaign: Campaign, name: str | None) -> str | None:
    """One of the campaign's own, in any letter case."""
    sides = {side.casefold(): side for side in campaign.sides}
    if name is not None and name.casefold() not in sides:
        hint = suggest(name, campaign.sides)
        raise MelthoenError(f"the campaign has no side {quoted(name)}; {hint}")
    return name and sides[name.casefold()]


def lines_of(passage: Passage) -> Iterator[str]:
    if passage.heading:
        yield from ("", f"##### {passage.heading} #####")
    for paragraph in passage.paragraphs:
        yield ""
        yield from (textwrap.fill(line, WIDTH) for line in paragraph.splitlines())


def _opening(war: CampaignMatch, *, with_seed: bool) -> Iterator[str]:
    names, bots = war.campaign.side_names, war.bots
    sides = ", ".join(
        name + (f" ({player_name(bots[id])})" if id in bots else "") for id, name in names.items()
    )
    yield war.campaign.title
    yield tr("{sides}; seed {seed}", sides=sides, seed=war.seed) if with_seed else sides


def _before(chapter: Chapter) -> Iterator[str]:
    if not chapter.stage.earlier:
        yield from lines_of(interludes.prologue(chapter.campaign)._replace(heading=""))
    yield from lines_of(interludes.before_battle(chapter.campaign, chapter.stage))


def _after(campaign: Campaign, sequel: Sequel) -> Iterator[str]:
    yield from lines_of(interludes.aftermath(sequel))
    if sequel.outcome:
        yield from lines_of(interludes.epilogue(campaign, sequel, sequel.outcome))


@dataclass
class CampaignSession(Session):
    """Its `match` is the present battle's, and its `viewer` one of that battle's sides."""

    war: CampaignMatch = field(kw_only=True)
    until_battle: int | None = field(default=None, kw_only=True)
    side: str | None = field(default=None, kw_only=True)
    """The campaign's side as which it is shown, if one was named."""

    def __post_init__(self) -> None:
        self._tell_all, self._is_closed = self.say, False
        if self.until_battle is None and self.until_turn is not None:
            self.until_battle = self.war.now.stage.number + self.match.state.finished
        super().__post_init__()

    def meet_players(self) -> None:
        self.viewer = self.war.now.sides.get(self.side or "")
        self.say = self._tell_all if self.war.now.is_seen_by(self.side) else _say_nothing
        super().meet_players()

    @property
    def whole(self) -> CampaignMatch:
        return self.war.at(self.match)

    @property
    def shown_as(self) -> str | None:
        """In a campaign with secrets, that is a person's side even if none was named."""
        seen = [own for own, id in self.war.now.sides.items() if id == self.viewer]
        return self.side or next(iter(seen + self.war.people * self.war.campaign.hides), None)

    @property
    def stem(self) -> str:
        return self.war.campaign.id

    @property
    def has_people(self) -> bool:
        return bool(self.war.people)

    @property
    def is_over(self) -> bool:
        return self.whole.outcome is not None

    def dumps(self) -> str:
        return self.whole.dumps()

    def position(self) -> dict[str, Any]:
        return self.whole.position(self.shown_as)

    def introduce(self) -> None:
        self._tell_all(_opening(self.war, with_seed=not self.shown_as))
        if not (self.match.state.finished and self.match.state.decisions):
            self._tell_all(_before(self.war.now))

    def _may_go_on(self) -> bool:
        """Whether the next battle is before the place at which play is to stop."""
        following = self.war.now.stage.number + 1
        return following < (self.until_battle or following + 1) + (self.until_turn is not None)

    def is_time_up(self) -> bool:
        number, last = self.war.now.stage.number, self.until_battle
        if last is None or self.match.state.finished:
            return not self._may_go_on()
        return number > last or (
            number == last and (self.until_turn is None or super().is_time_up())
        )

    def conclude(self) -> None:
        if not self._is_closed:
            self._is_closed = self.match.state.finished
            super().conclude()
            if sequel := self.whole.now.sequel:
                self._tell_all(_after(self.war.campaign, sequel))

    def go_on(self, is_wanted: Callable[[], bool] = lambda: True) -> bool:
        if not self.match.state.finished or self.is_over or not self._may_go_on():
            return False
        self.conclude()
        if not is_wanted():
            return False
        holder = next((own for own, id in self.war.now.sides.items() if id == self.holder), None)
        with self.interrupts.held():
            (war := self.whole).advance()
            self.war, self.match, self._is_closed = war, war.match, False
            self.meet_players()
        if holder:
            self.holder = war.now.sides.get(holder, "no side of this battle")
        self._tell_all(_before(war.now))
        self.tell()
        return True


def changed_campaign(
    saved: Sources,
    mods: Sequence[str],
    settings: Sequence[str],
    drops: Sequence[str],
    renames: Mapping[str, str],
) -> Callable[[Campaign], Campaign]:
    """What makes the changed campaign from the `saved` rules, or from those of earlier in it."""
    check_campaign_edits(saved, drops, renames)

    @cache
    def changed(old: Campaign) -> Campaign:
        sources = add_campaign_mods(edited_campaign(old.sources, drops, renames), mods, settings)
        check_needs(sources, drops)
        return Campaign(sources)

    return changed


def changing(war: CampaignMatch, campaign: Campaign) -> tuple[list[str], dict[str, Any]]:
    """Go on under other rules. Gives what to say, and to add to the JSON."""
    lines, facts = what_changed(war.match.game, war.check_fit(campaign))
    if own := [f"  ~ {path}" for path, _ in campaign.differences(war.campaign)]:
        lines = [*(lines if facts["changes"] else ()), "In the campaign:", *own]
    war.change(campaign)
    return [*lines, "", f"The changed rules hold from here, in battle {len(war.chapters)}."], facts


@dataclass
class CampaignReplay:
    """Each battle again, and each step from one to the next."""

    war: CampaignMatch
    say: Say
    explain: bool
    with_changes: bool
    side: str | None = None

    def __post_init__(self) -> None:
        self.broken_laws = BrokenLaws()
        self.facts: dict[str, Any] = {}
        """What --json adds. It has an "error" and the "battle" if the replay failed."""
        self._reached: list[Chapter] = []

    @property
    def reached(self) -> CampaignMatch:
        return CampaignMatch(self._reached, self.war.seed)

    def run(self, changed: Callable[[Campaign], Campaign] | None = None) -> None:
        """`changed` gives the rules to use in place of each that were played."""
        self.say(_opening(self.war, with_seed=not self.side))
        first = self.war.chapters[0]
        stage: Stage | None = changed(first.campaign).opening() if changed else first.stage
        rules = "the changed rules" if changed else "its rules"
        for old in self.war.chapters:
            if stage is None or stage.battle != old.stage.battle:
                other = f"lead to {quoted(stage.battle)}" if stage else "have ended the campaign"
                return self._fail(old, f"{rules} {other} instead")
            if (changed or stage.earlier) and stage.arrival != old.match.arrival:
                return self._fail(old, f"{rules} carry something else into it")
            new = Chapter(changed(old.campaign) if changed else old.campaign, stage, old.match)
            again = self._battle(new, is_changed=bool(changed))
            self._reached.append(new := replace(new, match=again.reached))
            self.facts |= again.facts
            if error := again.facts.get("error"):
                return self._fail(old, again.verdict or error)
            if sequel := new.sequel:
                self.say(_after(new.campaign, sequel))
                stage = sequel.stage
        if _course(self._reached[-1].sequel) != _course(self.war.now.sequel):
            self._fail(self.war.now, f"{rules} lead elsewhere from its end")
        return None

    def _battle(self, chapter: Chapter, *, is_changed: bool) -> Replay:
        say = self.say if chapter.is_seen_by(self.side) else _say_nothing
        self.say([*_before(chapter), ""])
        viewer = chapter.sides.get(self.side or "")
        again = Replay(chapter.match, say, self.explain, self.with_changes, viewer)
        again.broken_laws = self.broken_laws
        if is_changed:
            again.run_changed(lambda _: chapter.campaign.games[chapter.stage.battle])
        else:
            again.run()
        return again

    def _fail(self, chapter: Chapter, cause: str) -> None:
        self._reached, number = self._reached or [chapter], chapter.stage.number
        self.facts |= {"battle": number, "error": f"in battle {number}, {cause}"}


def _course(sequel: Sequel | None) -> object:
    if sequel and sequel.outcome:
        return sequel.outcome.kind, sequel.outcome.winners
    return sequel and sequel.stage and sequel.stage.battle


def _say_nothing(_: Iterable[str]) -> None:
    pass
