"""The table of a published site. It runs in the browser, where engine-worker.js calls it."""

import json
from collections.abc import Callable

from melthoen.bots import studying
from melthoen.core.api import Game, MelthoenError, Sources, tr
from melthoen.core.api.campaigns import Campaign, Playable, games_of, playable
from melthoen.core.api.translation import speak
from melthoen.publishing.studies import learn
from melthoen.saves import Match, document
from melthoen.saves.campaign import CampaignMatch, from_any_json
from melthoen.table.campaign import CampaignTable, table_for
from melthoen.table.reloading import Files
from melthoen.table.requests import carry_out, new_seed
from melthoen.table.session import Table

Progress = Callable[[str, float], None]
"""Takes a stage that site.html has words for, and the share of it that is done."""


class _Published(Files):
    """Rules that lie in no file, and so never change."""

    def __init__(self) -> None:
        super().__init__("")


class SiteTable:
    """Texts of JSON go in and come out."""

    def __init__(self, published: str, kept: str, progress: Progress) -> None:
        """`published` is the site's game. `kept` is what `to_keep` last gave, if anything."""
        self._published, self._progress = json.loads(published), progress
        speak(self._published["language"])
        sources = Sources.from_json(self._published["sources"])
        sources = sources.with_translations(self._published["translations"])
        earlier = json.loads(kept) if kept else {}
        progress("rules", 0)
        saved = _opened(earlier["save"]) if kept else None
        before = saved and (saved.game if isinstance(saved, Match) else saved.campaign)
        self._played = before if before and _same(before.sources, sources) else playable(sources)
        for game, study in zip(games_of(self._played), self._published["studies"], strict=True):
            learn(game, study)
        progress("table", 0)
        self.table = self._new_table(self._published["seed"])
        if saved and before:
            progress("kept", 0)
            self.table.pick_up(saved, earlier["viewer"])
            if before.sources != sources:
                self.table.news = tr("This game began under other rules than a new one would have.")
        self._studied: Game | None = None
        self._kept_version = self.table.version

    def _new_table(self, seed: int | None = None) -> Table:
        seed = new_seed() if seed is None else seed
        return table_for(_Published(), self._played, seed, self._published["players"])

    def answer(self, command: str, request: str) -> str:
        """With each view of a published game goes the address of its rulebook."""
        asked = json.loads(request)
        if command == "bot":
            self._study()
        if command == "restart" and self._is_elsewhere():
            self.table = self._new_table()
            command = "look"
        answer = carry_out(self.table, command, asked)
        for game, path in zip(games_of(self._played), self._published["rulebooks"], strict=True):
            if "view" in answer and game.sources == self.table.now.match.sources:
                answer["rulebook"] = path
        return json.dumps(answer)

    def _is_elsewhere(self) -> bool:
        """Whether a save has brought another game, from which there must be a way back."""
        table = self.table
        now = table.war.campaign if isinstance(table, CampaignTable) else table.now.match.game
        return name_of(now) != name_of(self._played)

    def _study(self) -> None:
        match = self.table.now.match
        if match.game is not self._studied:
            for share in studying(match.game, list(match.bots.values())):
                self._progress("study", share)
                self._studied = match.game

    def to_keep(self) -> str:
        """What the browser should store, or nothing if the table is as it was."""
        if self._kept_version == self.table.version:
            return ""
        self._kept_version = self.table.version
        return json.dumps({"save": self.table.dumps(), "viewer": self.table.now.viewer})


def name_of(played: Playable) -> str:
    """The browser keeps a game under this, so it must tell a campaign from a scenario."""
    return f"campaign {played.id}" if isinstance(played, Campaign) else played.content.scenario


def _opened(save: str) -> Match | CampaignMatch:
    return from_any_json(document.parse(save, "the kept game"), "the kept game", explain=True)


def _same(one: Sources, other: Sources) -> bool:
    return one == other and one.translations_as_json() == other.translations_as_json()


def open_table(published: str, kept: str, progress: Progress) -> SiteTable | str:
    """The table, or why there can be none."""
    try:
        return SiteTable(published, kept, progress)
    except MelthoenError as error:
        return str(error)
