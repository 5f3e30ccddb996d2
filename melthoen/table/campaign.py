"""A table on which a campaign is played, one battle at a time."""

from collections.abc import Sequence
from typing import Any

from melthoen.bots import DEFAULT
from melthoen.core.api import MelthoenError, Sources, tr
from melthoen.core.api.campaigns import Campaign, Playable
from melthoen.saves import HUMAN, Match, document, interludes
from melthoen.saves.campaign import CampaignMatch, from_any_json
from melthoen.saves.interludes import Passage
from melthoen.table.reloading import Files
from melthoen.table.session import Table


def table_for(
    files: Files, played: Playable, seed: int, players: Sequence[str] = (), *, reveal: bool = False
) -> Table:
    if isinstance(played, Campaign):
        return CampaignTable(files, played, seed, players, reveal=reveal)
    return Table(files, played, seed, players, reveal=reveal)


class CampaignTable(Table):
    def __init__(
        self,
        files: Files,
        campaign: Campaign,
        seed: int,
        players: Sequence[str] = (),
        *,
        reveal: bool = False,
    ) -> None:
        """`players` go by the campaign's sides."""
        war = CampaignMatch.begin(campaign, seed, explain=True)
        war.seat(players or [HUMAN, *[DEFAULT] * (len(campaign.sides) - 1)])
        super().__init__(files, war.match.game, seed, ["idle"], reveal=reveal)
        self._campaign_on_disk = campaign
        self._lay_out(war)

    @property
    def war(self) -> CampaignMatch:
        return self._war.at(self.now.match)

    def _lay_out(self, war: CampaignMatch, news: str = "") -> None:
        """Put its present battle on the table."""
        story = _story_before(war)
        self._put(war.match, news)
        self._war, self._story = war, story

    def view(self, setting: int | None = None) -> dict[str, Any]:
        view, war = super().view(setting), self.war
        story, recent = self._story, len(self._story) - 2
        try:
            sequel = war.now.sequel
        except MelthoenError as error:
            sequel, view["problems"] = None, view["problems"] or str(error)
        if sequel and sequel.outcome:
            ending = interludes.epilogue(war.campaign, sequel, sequel.outcome)
            story, recent = [*story, interludes.aftermath(sequel), ending], len(story)
        state = "fighting" if not sequel else "over" if sequel.outcome else "between"
        told = [passage._asdict() for passage in story]
        return view | {"campaign": {"story": told, "recent": recent, "state": state}}

    def next_battle(self) -> None:
        saved, war = self._saved, self.war
        war.advance()
        self._lay_out(war)
        self._saved = saved

    def unsaved(self) -> list[str]:
        own = super().unsaved()
        has_past = len(self._war.chapters) > 1 and self.now.match is not self._saved
        return ["game", *own] if has_past and "game" not in own else own

    def dumps(self) -> str:
        return self.war.dumps()

    def pick_up(self, saved: Match | CampaignMatch, viewer: str | None) -> None:
        assert isinstance(saved, CampaignMatch)
        self._war, self._story = saved, _story_before(saved)
        super().pick_up(saved, viewer)

    def restart(self, seed: int) -> None:
        old = self.war
        campaign = self._campaign_on_disk if self._follows_files() else old.campaign
        war = CampaignMatch.begin(campaign, seed, explain=True)
        war.seat([old.bots.get(side, DEFAULT) for side in campaign.sides])
        self._lay_out(war, tr("A new game."))

    def open(self, text: str, name: str) -> None:
        """If no person plays in it, one takes over the first side."""
        war = from_any_json(document.parse(text, name), name, explain=True)
        if not isinstance(war, CampaignMatch):
            raise MelthoenError(f"{name} is the save of one battle; serve its scenario to load it")
        players = [war.bots.get(side, HUMAN) for side in war.campaign.sides]
        war.seat(players if HUMAN in players else [HUMAN, *players[1:]])
        self._lay_out(war, self._loaded(name, war.sources))

    def _follows_files(self) -> bool:
        return self._war.campaign.id == self._campaign_on_disk.id

    def _sources_on_disk(self) -> Sources:
        return self._campaign_on_disk.sources

    def _follow(self, played: Playable) -> None:
        if not isinstance(played, Campaign):
            raise MelthoenError("the files no longer hold a campaign; start the table again")
        self._campaign_on_disk, war = played, self.war
        if not self._follows_files() or played.sources == war.sources:
            self._keep(self.now, tr("The files can be loaded."))
        elif len(war.chapters) == 1 and not (war.match.state.decisions or war.match.changes):
            self.restart(war.seed)
            self.news = tr("The rules are reloaded.")
        else:
            if (game := war.check_fit(played)).sources != war.match.game.sources:
                self._reload(game)
            else:
                self._keep(self.now, tr("The rules are reloaded."))
            self._war = self.war
            self._war.change(played)
            self._story = _story_before(self._war)


def _story_before(war: CampaignMatch) -> list[Passage]:
    """All that has been told up to the start of the present battle."""
    told = [interludes.prologue(war.campaign)]
    for chapter in war.chapters:
        told.append(interludes.before_battle(chapter.campaign, chapter.stage))
        if chapter is not war.now and (sequel := chapter.sequel):
            told.append(interludes.aftermath(sequel))
    return told
