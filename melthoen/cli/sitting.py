"""Playing at the terminal: from checking the paths that were given to saving the game."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import typer

from melthoen.broken_laws import BrokenLaws
from melthoen.cli.common import (
    INTERRUPTED,
    is_heard,
    note,
    report,
    say,
    say_json,
    say_lines,
)
from melthoen.cli.studying import study_with_progress
from melthoen.core.api import MelthoenError, Source, Sources, command_line, tr
from melthoen.core.api.files import shown
from melthoen.core.api.translation import ENGLISH, language
from melthoen.output_files import Outputs
from melthoen.output_kinds import REPLAY_PAGE, SAVE
from melthoen.saves import Match
from melthoen.saves.campaign import CampaignMatch
from melthoen.terminal import narration
from melthoen.terminal.campaign import (
    CampaignSession,
    side_called,
)
from melthoen.terminal.orders_file import read_orders
from melthoen.terminal.session import Session


@dataclass
class Sitting:
    """What `run`, `campaign` and `resume` do alike."""

    save_to: str | None
    html: str | None
    until_turn: int | None
    with_changes: bool
    as_json: bool
    plays_on: bool
    """Whether bots and people play when any file of orders has run out."""
    force: bool
    until_battle: int | None = None
    facts: dict[str, Any] = field(default_factory=dict)

    def prepare(self, orders: str | None, sources: Sources, save: str = "") -> Source | None:
        """Find out about faulty paths before the game is played. Gives the file of orders."""
        self.for_save = Outputs(self.force).spare(sources, orders)
        self.for_page = Outputs(self.force).spare(sources, orders, save, self.save_to)
        if self.save_to is not None:
            self.for_save.check(self.save_to, SAVE)
        if self.html is not None:
            self.for_page.check_page(self.html, REPLAY_PAGE)
        return None if orders is None else read_orders(orders)

    def begin(self, played: Match | CampaignMatch, viewer: str | None) -> Session:
        start: Callable[..., Session] = Session
        if isinstance(played, CampaignMatch):
            side = side_called(played.campaign, viewer)
            if side and played.campaign.hides and self.plays_on and set(played.people) - {side}:
                raise typer.BadParameter("each person is shown their own side", param_hint="--as")
            start = partial(CampaignSession, war=played, until_battle=self.until_battle, side=side)
            match, viewer = played.match, None
        else:
            match, viewer = played, side_of(played, viewer)
        deciding = (
            [match.state.side] if match.mail and match.state.side in match.people else match.people
        )
        if viewer and match.game.hides and self.plays_on and set(deciding) - {viewer}:
            raise typer.BadParameter("each person is shown their own side", param_hint="--as")
        people = played.people and self.plays_on
        aside = partial(say_lines, write=note) if people else say_nothing
        tell = aside if self.as_json else say_lines
        session = start(match, tell, self.until_turn, self.save_to, self.with_changes, viewer)
        session.outputs = self.for_save
        session.introduce()
        self.is_told = tell is not say_nothing
        if self.plays_on:
            study_with_progress(match.game, list(match.bots.values()))
        return session

    def _play_on(self, session: Session, is_wanted: Callable[[], bool]) -> None:
        """Each battle, as far as it goes."""
        while True:
            session.let_bots_play(is_wanted)
            goes_on = is_wanted
            if self.plays_on and session.has_people:
                from melthoen.terminal.prompt import Prompt

                (prompt := Prompt(session, own_screen=not self.as_json)).play()
                goes_on = prompt.wants_more
            if not session.go_on(goes_on):
                return
            study_with_progress(session.match.game, list(session.match.bots.values()))

    def play(self, session: Session, script: Source | None) -> None:
        interrupted, scripted, mail = False, script is not None, session.match.mail
        files = bool(self.save_to or self.html)
        with session.interrupts.caught():
            try:
                if script is not None:
                    session.follow(script)
                scripted = False
                if self.plays_on or mail:
                    self._play_on(session, lambda: files or is_heard())
                session.interrupts.hold_to_the_end()
            except KeyboardInterrupt:
                session.interrupts.hold_to_the_end()
                interrupted = True
            except Exception:
                # A file of orders can be given again. Other play would be lost.
                session.interrupts.hold_to_the_end()
                report_laws(session.broken_laws)
                if not scripted and (session.save_to or session.has_people):
                    note(
                        tr(
                            "The game up to this fault is saved in {file}.",
                            file=shown(_rescue(session)),
                        )
                    )
                raise
            unfinished = session.has_people and self.plays_on and not session.is_over
            wanted = session.save_to
            saved = _rescue(session) if interrupted or unfinished or mail or wanted else None
        self._conclude(session, saved, interrupted)
        if interrupted or (wanted and saved != wanted):
            raise typer.Exit(INTERRUPTED if interrupted else 1)

    def _conclude(self, session: Session, saved: str | None, interrupted: bool) -> None:
        tell = note if self.as_json or interrupted else say
        session.conclude()
        laws = report_laws(session.broken_laws)
        if saved and (self.is_told or saved != self.save_to):
            tell(_what_next(session, saved))
        if self.html and not interrupted and isinstance(session, CampaignSession):
            write_pages(session.whole, session.shown_as, self.html, self.for_page, self.as_json)
        elif self.html and not interrupted:
            write_page(session.match, session.viewer, self.html, self.for_page, self.as_json)
        if self.as_json:
            say_json(session.position() | self.facts | laws)


def side_of(match: Match, name: str | None) -> str | None:
    return None if name is None else match.game.sides[match.game.side_index(name)]


def report_laws(broken: BrokenLaws) -> dict[str, Any]:
    """Warn of each, and give what --json adds to the position."""
    report(warnings := broken.warnings())
    return {"broken_laws": broken.as_json()} if warnings else {}


def say_nothing(_: Iterable[str]) -> None:
    pass


def _rescue(session: Session) -> str:
    """Save the game where it was asked for or, failing that, wherever it can be."""
    import tempfile

    for folder in ("", tempfile.gettempdir()):
        try:
            return session.save()
        except MelthoenError as error:
            note(f"error: {error}")
            session.save_to = session.free_name(folder)
    return session.save()


def _what_next(session: Session, saved: str) -> str:
    state = session.match.state
    words = typed(saved) + f" --lang {language()}" * (language() != ENGLISH)
    gaps = {"file": shown(saved), "command": f"melthoen resume {words}"}
    if session.is_over:
        gaps["command"] = f"melthoen replay {words}"
        return tr("Saved in {file}. To see it again: {command}", **gaps)
    if session.must_be_sent():
        other = narration.side_name(state, state.side)
        return tr("Send {file} to whoever plays {side}: {command}", side=other, **gaps)
    return tr("Saved in {file}. To go on: {command}", **gaps)


def set_mail(match: Match | CampaignMatch, mail: bool | None) -> None:
    people = len(match.people)
    if mail and people < 2:
        raise typer.BadParameter("it takes two people: --bots human,human", param_hint="--mail")
    match.mail = people > 1 and (match.mail if mail is None else mail)


def write_page(
    match: Match, viewer: str | None, path: str, outputs: Outputs, quietly: bool
) -> None:
    from melthoen.pages.replay import replay_page

    outputs.write(path, REPLAY_PAGE, replay_page(match, viewer))
    if not quietly:
        say(tr("Wrote {file}.", file=shown(path)))


def write_pages(
    war: CampaignMatch, side: str | None, path: str, outputs: Outputs, quietly: bool
) -> None:
    """One for each battle that the side may see, with its number added to the name."""
    stem, ending = os.path.splitext(path)
    for chapter in (chapter for chapter in war.chapters if chapter.is_seen_by(side)):
        name = f"{stem}-{chapter.stage.number}{ending}"
        write_page(chapter.match, chapter.sides.get(side or ""), name, outputs, quietly)


def typed(path: str) -> str:
    return command_line(shown(path))
