"""The table of a published site. It runs in the browser, where engine-worker.js calls it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from melthoen.bots import studying
from melthoen.core.api import Game, MelthoenError, Sources, tr
from melthoen.core.api.translation import speak
from melthoen.publishing.studies import learn
from melthoen.saves import Match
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
        match = Match.loads(earlier["save"], "the kept game", explain=True) if kept else None
        self._game = match.game if match and match.game.sources == sources else Game(sources)
        learn(self._game, self._published["study"])
        progress("table", 0)
        self.table = self._new_table(self._published["seed"])
        if match:
            progress("kept", 0)
            self._go_on(match, earlier)
        self._studied: Game | None = None
        self._kept_version = self.table.version

    def _new_table(self, seed: int | None = None) -> Table:
        seed = new_seed() if seed is None else seed
        return Table(_Published(), self._game, seed, self._published["players"])

    def _go_on(self, match: Match, earlier: dict[str, Any]) -> None:
        """As a save is loaded, except that nobody changes seats, or sees another's secrets."""
        players = list(match.bots.values())
        self.table.load(match, "")
        self.table.now = replace(self.table.now, viewer=earlier["viewer"])
        self.table.seat(players)
        if match.game is not self._game:
            self.table.news = tr("This game began under other rules than a new one would have.")

    def answer(self, command: str, request: str) -> str:
        asked = json.loads(request)
        if command == "bot":
            self._study()
        if command == "restart" and self._is_elsewhere():
            self.table = self._new_table()
            command = "look"
        return json.dumps(carry_out(self.table, command, asked))

    def _is_elsewhere(self) -> bool:
        """Whether a save has brought another scenario, from which there must be a way back."""
        return self.table.now.match.game.content.scenario != self._game.content.scenario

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
        return json.dumps({"save": self.table.now.match.dumps(), "viewer": self.table.now.viewer})


def open_table(published: str, kept: str, progress: Progress) -> SiteTable | str:
    """The table, or why there can be none."""
    try:
        return SiteTable(published, kept, progress)
    except MelthoenError as error:
        return str(error)
