"""What the players are told before, between and after the battles of a campaign."""

from collections.abc import Iterator
from typing import NamedTuple

from melthoen.core.api import listed, tr, trn
from melthoen.core.api.campaigns import Campaign, Outcome, Sequel, Stage, Text


class Passage(NamedTuple):
    heading: str
    paragraphs: list[str]


def prologue(campaign: Campaign) -> Passage:
    return Passage(campaign.title, _told(campaign.outline.story))


def aftermath(sequel: Sequel) -> Passage:
    return Passage("", _told(sequel.story))


def before_battle(campaign: Campaign, stage: Stage) -> Passage:
    """The scenario's own story is left to its briefing."""
    title = campaign.battle_title(stage.battle)
    heading = tr("Battle {number}: {title}", number=stage.number, title=title)
    story = campaign.outline.battles[stage.battle].story
    return Passage(heading, [*_told(story), *_forces(campaign, stage)])


def epilogue(campaign: Campaign, sequel: Sequel, outcome: Outcome) -> Passage:
    results = []
    for number, (battle, winners) in enumerate(sequel.results, 1):
        names = [campaign.side_names[side] for side in winners]
        won = listed(names) if names else tr("no winner")
        results.append(f"{number}. {campaign.battle_title(battle)}: {won}")
    paragraphs = [*_told(outcome.story), "\n".join(results), outcome.text]
    return Passage(tr("The campaign is over"), paragraphs)


def _told(story: Text | None) -> list[str]:
    return [line.strip() for line in story.text.splitlines() if line.strip()] if story else []


def _forces(campaign: Campaign, stage: Stage) -> Iterator[str]:
    """Who plays whom, and how many survivors come. Those go untold if any battle has secrets."""
    names = {side.id: side.name for side in campaign.games[stage.battle].side_records}
    is_open = not campaign.hides
    lines = []
    for side, id in campaign.sides_in(stage.battle).items():
        own = campaign.side_names[side]
        parts = [] if own.casefold() == names[id].casefold() else [names[id]]
        if is_open and (come := sum(one.side == side for one in stage.baggage.fielded.values())):
            parts.append(trn("{n} survivor returns", "{n} survivors return", come))
        if is_open and (stay := sum(one.side == side for one in stage.baggage.reserve)):
            parts.append(trn("{n} waits in reserve", "{n} wait in reserve", stay))
        lines += [f"{own}: {'; '.join(parts)}"] * bool(parts)
    if lines:
        yield "\n".join(lines)
