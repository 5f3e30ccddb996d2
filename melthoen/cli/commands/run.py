"""The `run`, `campaign`, `resume` and `replay` commands."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

import typer

from melthoen.broken_laws import BrokenLaws
from melthoen.cli.common import (
    INTERRUPTED,
    AsJson,
    Force,
    Lang,
    Mods,
    Scenario,
    Settings,
    is_heard,
    load_game,
    note,
    report,
    report_on,
    report_start,
    say,
    say_json,
    say_lines,
)
from melthoen.cli.profiling import Profile, profiled
from melthoen.cli.studying import study_with_progress
from melthoen.core.api import MelthoenError, Source, Sources, command_line, quoted, tr
from melthoen.core.api.campaigns import Campaign, read_campaign
from melthoen.core.api.files import shown
from melthoen.core.api.translation import ENGLISH, language
from melthoen.output_files import Outputs, check_writable
from melthoen.output_kinds import REPLAY_PAGE, SAVE
from melthoen.saves import HUMAN, Match, is_save
from melthoen.saves.campaign import CampaignMatch, open_any
from melthoen.terminal import narration
from melthoen.terminal.campaign import (
    CampaignReplay,
    CampaignSession,
    changed_campaign,
    changing,
    side_called,
)
from melthoen.terminal.orders_file import read_orders
from melthoen.terminal.replay import Replay, changed_rules, news, open_for_replay, resuming_changed
from melthoen.terminal.session import Session

Save = Annotated[str, typer.Argument(help="The path of a save.")]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="What the dice and the bots follow."),
]
Bots = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="Who plays each side: random, greedy, search or human."),
]
Orders = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Give these orders first. Without --bots, stop after them."),
]
Dice = Annotated[
    str | None,
    typer.Option(metavar="3,10,5", help="The next die faces, after which the seed takes over."),
]
UntilTurn = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Stop as this turn begins.")
]
UntilBattle = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, help="In a campaign, stop before this battle, or at its --until-turn."
    ),
]
SaveTo = Annotated[
    str | None, typer.Option("--save", metavar="FILE", help="Save the game when play stops.")
]
Html = Annotated[str | None, typer.Option(metavar="FILE", help="Write a page that replays it.")]
Explain = Annotated[
    bool,
    typer.Option("--explain", help="Account for every number, and say why a bot gives an order."),
]
Changes = Annotated[
    bool, typer.Option("--changes", help="Tell every change, with the rule that made it.")
]
As = Annotated[
    str | None,
    typer.Option("--as", metavar="SIDE", help="Show only what this side may know."),
]
Drops = Annotated[
    list[str] | None,
    typer.Option("--drop", metavar="PACK", help="Go without a saved pack. May be repeated."),
]
Renames = Annotated[
    list[str] | None,
    typer.Option("--rename", metavar="OLD=NEW", help="Give a saved pack another id."),
]
Mail = Annotated[
    bool | None,
    typer.Option(
        "--mail/--no-mail", help="Save and stop whenever the game passes to another person."
    ),
]


def run(
    scenario: Scenario,
    seed: Seed = None,
    bots: Bots = None,
    orders: Orders = None,
    dice: Dice = None,
    until_turn: UntilTurn = None,
    save_to: SaveTo = None,
    html: Html = None,
    explain: Explain = False,
    changes: Changes = False,
    viewer: As = None,
    mail: Mail = None,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    profile: Profile = False,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Play a game and tell it."""
    names, faces = _names(bots) or [HUMAN] * bool(mail), _faces(dice)
    if is_save(scenario):
        raise MelthoenError(f"this is a save; go on with it by: melthoen resume {_typed(scenario)}")
    game = load_game(scenario, mods, settings)
    plays_on = orders is None or bots is not None
    sitting = _Sitting(save_to, html, until_turn, changes, as_json, plays_on, force)
    script = sitting.prepare(orders, game.sources)
    report_start(game)
    match = Match(game, _seed(seed, names), dice=faces or (), explain=explain)
    if names or plays_on:
        match.seat(names)
    _set_mail(match, mail)
    with profiled(profile):
        session = sitting.begin(match, viewer)
        session.tell()
        sitting.play(session, script)


def campaign(
    name: Annotated[
        str, typer.Argument(metavar="CAMPAIGN", help="A campaign's id, or the pack that holds it.")
    ],
    seed: Seed = None,
    bots: Bots = None,
    orders: Orders = None,
    dice: Dice = None,
    until_battle: UntilBattle = None,
    until_turn: UntilTurn = None,
    save_to: SaveTo = None,
    html: Html = None,
    explain: Explain = False,
    changes: Changes = False,
    viewer: As = None,
    mail: Mail = None,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Play a campaign's battles, one after another, and tell them."""
    names, faces = _names(bots) or [HUMAN] * bool(mail), _faces(dice)
    if is_save(name):
        raise MelthoenError(f"this is a save; go on with it by: melthoen resume {_typed(name)}")
    report_on(loaded := Campaign(read_campaign(name, mods or (), settings or ())))
    plays_on = orders is None or bots is not None
    sitting = _Sitting(save_to, html, until_turn, changes, as_json, plays_on, force, until_battle)
    script = sitting.prepare(orders, loaded.sources)
    report_start(loaded)
    war = CampaignMatch.begin(loaded, _seed(seed, names), dice=faces or (), explain=explain)
    if names or plays_on:
        war.seat(names)
    _set_mail(war, mail)
    session = sitting.begin(war, viewer)
    session.tell()
    sitting.play(session, script)


def resume(
    save: Save,
    seed: Seed = None,
    bots: Bots = None,
    orders: Orders = None,
    dice: Dice = None,
    until_battle: UntilBattle = None,
    until_turn: UntilTurn = None,
    save_to: SaveTo = None,
    html: Html = None,
    explain: Explain = False,
    changes: Changes = False,
    viewer: As = None,
    mail: Mail = None,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    drops: Drops = None,
    renames: Renames = None,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Carry a saved game on, under the rules that it was played with."""
    names, faces = _names(bots), _faces(dice)
    saved = open_any(save, explain=explain)
    match = saved.match if isinstance(saved, CampaignMatch) else saved
    plays_on = orders is None or bots is not None
    sitting = _Sitting(save_to, html, until_turn, changes, as_json, plays_on, force, until_battle)
    edits = mods or (), settings or (), drops or (), _pairs(renames)
    if isinstance(saved, CampaignMatch):
        if any(edits):
            report_on(rules_now := changed_campaign(saved.sources, *edits)(saved.campaign))
            lines, sitting.facts = changing(saved, rules_now)
            (note if as_json else say)("\n".join([*lines, ""]))
    elif until_battle:
        raise typer.BadParameter("this is not the save of a campaign", param_hint="--until-battle")
    elif any(edits):
        rules = changed_rules(match.game.sources, *edits)
        report_on(game := rules(match.game.sources))
        is_open = not (viewer or (game.hides and (match.people or HUMAN in names)))
        lines, sitting.facts = resuming_changed(match, rules, is_open=is_open)
        match.change(game)
        (note if as_json else say)("\n".join([*lines, ""]))
    script = sitting.prepare(orders, saved.sources, save)
    saved.change(seed=None if seed == saved.seed else seed, dice=faces)
    if names or plays_on:
        saved.seat(names or list(saved.bots.values()) or [HUMAN] * bool(mail))
    _set_mail(saved, mail)
    if saved.people and not save_to and (plays_on or match.mail):
        with suppress(MelthoenError):  # a read-only save goes on under a new name
            check_writable(save)
            sitting.save_to = save
    session = sitting.begin(saved, viewer)
    if match.people:
        session.say(news(match, with_changes=changes, viewer=session.viewer))
    sitting.play(session, script)


def replay(
    save: Save,
    html: Html = None,
    explain: Explain = False,
    changes: Changes = False,
    viewer: As = None,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    drops: Drops = None,
    renames: Renames = None,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Play the saved orders again and check every step."""
    match = open_for_replay(save)
    outputs = Outputs(force).spare(save)
    if html:
        outputs.check_page(html, REPLAY_PAGE)
    edits = mods or (), settings or (), drops or (), _pairs(renames)
    if viewer and any(edits):
        cause = "two games are compared in full, so it cannot go with changed rules"
        raise typer.BadParameter(cause, param_hint="--as")
    if isinstance(match, CampaignMatch):
        tell = _say_nothing if as_json else say_lines
        retold = CampaignReplay(match, tell, explain, changes, side_called(match.campaign, viewer))
        retold.run(changed_campaign(match.sources, *edits) if any(edits) else None)
        _conclude_replay(retold, save, html, outputs, as_json)
        return
    viewer = _side(match, viewer)
    again = Replay(match, _say_nothing if as_json else say_lines, explain, changes, viewer)
    if any(edits):
        rules = changed_rules(match.game.sources, *edits)
        report_on(game := rules(match.game.sources))
        if html:
            outputs.spare(game.sources).check_unused(html)
        again.run_changed(rules)
    else:
        again.run()
    laws = _report_laws(again.broken_laws)
    if html:
        _write_page(again.reached, viewer, html, outputs, as_json)
    if as_json:
        say_json(_position(again.reached, viewer) | again.facts | laws)
    if error := again.facts.get("error"):
        note(f"{shown(save)}: error: {error if as_json else again.verdict or error}")
        raise typer.Exit(1)


def _conclude_replay(
    again: CampaignReplay, save: str, html: str | None, outputs: Outputs, as_json: bool
) -> None:
    laws = _report_laws(again.broken_laws)
    if html:
        _write_pages(again.reached, again.side, html, outputs, as_json)
    if as_json:
        say_json(again.reached.position(again.side) | again.facts | laws)
    if error := again.facts.get("error"):
        note(f"{shown(save)}: error: {error}")
        raise typer.Exit(1)


@dataclass
class _Sitting:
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
            match, viewer = played, _side(played, viewer)
        deciding = (
            [match.state.side] if match.mail and match.state.side in match.people else match.people
        )
        if viewer and match.game.hides and self.plays_on and set(deciding) - {viewer}:
            raise typer.BadParameter("each person is shown their own side", param_hint="--as")
        people = played.people and self.plays_on
        aside = partial(say_lines, write=note) if people else _say_nothing
        tell = aside if self.as_json else say_lines
        session = start(match, tell, self.until_turn, self.save_to, self.with_changes, viewer)
        session.outputs = self.for_save
        session.introduce()
        self.is_told = tell is not _say_nothing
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
                _report_laws(session.broken_laws)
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
        laws = _report_laws(session.broken_laws)
        if saved and (self.is_told or saved != self.save_to):
            tell(_what_next(session, saved))
        if self.html and not interrupted and isinstance(session, CampaignSession):
            _write_pages(session.whole, session.shown_as, self.html, self.for_page, self.as_json)
        elif self.html and not interrupted:
            _write_page(session.match, session.viewer, self.html, self.for_page, self.as_json)
        if self.as_json:
            say_json(session.position() | self.facts | laws)


def _seed(given: int | None, names: list[str]) -> int:
    """People would soon learn the rolls of one fixed seed."""
    if given is None:
        return int.from_bytes(os.urandom(3)) if HUMAN in names else 0
    return given


def _side(match: Match, name: str | None) -> str | None:
    return None if name is None else match.game.sides[match.game.side_index(name)]


def _position(match: Match, viewer: str | None) -> dict[str, Any]:
    return match.state.observe(viewer) if viewer else match.state.position()


def _report_laws(broken: BrokenLaws) -> dict[str, Any]:
    """Warn of each, and give what --json adds to the position."""
    report(warnings := broken.warnings())
    return {"broken_laws": broken.as_json()} if warnings else {}


def _say_nothing(_: Iterable[str]) -> None:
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
    words = _typed(saved) + f" --lang {language()}" * (language() != ENGLISH)
    gaps = {"file": shown(saved), "command": f"melthoen resume {words}"}
    if session.is_over:
        gaps["command"] = f"melthoen replay {words}"
        return tr("Saved in {file}. To see it again: {command}", **gaps)
    if session.must_be_sent():
        other = narration.side_name(state, state.side)
        return tr("Send {file} to whoever plays {side}: {command}", side=other, **gaps)
    return tr("Saved in {file}. To go on: {command}", **gaps)


def _set_mail(match: Match | CampaignMatch, mail: bool | None) -> None:
    people = len(match.people)
    if mail and people < 2:
        raise typer.BadParameter("it takes two people: --bots human,human", param_hint="--mail")
    match.mail = people > 1 and (match.mail if mail is None else mail)


def _write_page(
    match: Match, viewer: str | None, path: str, outputs: Outputs, quietly: bool
) -> None:
    from melthoen.pages.replay import replay_page

    outputs.write(path, REPLAY_PAGE, replay_page(match, viewer))
    if not quietly:
        say(tr("Wrote {file}.", file=shown(path)))


def _write_pages(
    war: CampaignMatch, side: str | None, path: str, outputs: Outputs, quietly: bool
) -> None:
    """One for each battle that the side may see, with its number added to the name."""
    stem, ending = os.path.splitext(path)
    for chapter in (chapter for chapter in war.chapters if chapter.is_seen_by(side)):
        name = f"{stem}-{chapter.stage.number}{ending}"
        _write_page(chapter.match, chapter.sides.get(side or ""), name, outputs, quietly)


def _typed(path: str) -> str:
    return command_line(shown(path))


def _names(bots: str | None) -> list[str]:
    names = [] if bots is None else [name.strip() for name in bots.split(",")]
    if not all(names):
        raise typer.BadParameter("write names with commas: human,greedy", param_hint="--bots")
    return names


def _pairs(renames: list[str] | None) -> dict[str, str]:
    pairs = [[id.strip() for id in text.split("=")] for text in renames or ()]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise typer.BadParameter("write both ids: OLD=NEW", param_hint="--rename")
    return {pair[0]: pair[1] for pair in pairs}


def _faces(dice: str | None) -> list[int] | None:
    if dice is None:
        return None
    words = dice.replace(",", " ").split()
    for word in words:
        if not re.fullmatch(r"[0-9]{1,5}", word):
            cause = f"{quoted(shown(word))} is not a die face; write whole numbers, such as 3,10,5"
            raise typer.BadParameter(ascii(cause)[1:-1], param_hint="--dice")
    return list(map(int, words))
