"""The `run`, `campaign`, `resume` and `replay` commands."""

import os
import re
from contextlib import suppress
from typing import Annotated, Any

import typer

from melthoen.cli.common import (
    AsJson,
    Force,
    Lang,
    Mods,
    Scenario,
    Settings,
    load_game,
    note,
    report_on,
    report_start,
    say,
    say_json,
    say_lines,
)
from melthoen.cli.profiling import Profile, profiled
from melthoen.cli.sitting import (
    Sitting,
    report_laws,
    say_nothing,
    set_mail,
    side_of,
    typed,
    write_page,
    write_pages,
)
from melthoen.core.api import MelthoenError, quoted
from melthoen.core.api.campaigns import Campaign, read_campaign
from melthoen.core.api.files import shown
from melthoen.output_files import Outputs, check_writable
from melthoen.output_kinds import REPLAY_PAGE
from melthoen.saves import HUMAN, Match, is_save
from melthoen.saves.campaign import CampaignMatch, open_any
from melthoen.terminal.campaign import (
    CampaignReplay,
    changed_campaign,
    changing,
    side_called,
)
from melthoen.terminal.replay import Replay, changed_rules, news, open_for_replay, resuming_changed

Save = Annotated[str, typer.Argument(help="The path of a save.")]
Seed = Annotated[
    int | None,
    typer.Option(metavar="N", help="What the dice and the bots follow."),
]
Bots = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="Who plays each side: idle, random, greedy, search or human."),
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
        raise MelthoenError(f"this is a save; go on with it by: melthoen resume {typed(scenario)}")
    game = load_game(scenario, mods, settings)
    plays_on = orders is None or bots is not None
    sitting = Sitting(save_to, html, until_turn, changes, as_json, plays_on, force)
    script = sitting.prepare(orders, game.sources)
    report_start(game)
    match = Match(game, _seed(seed, names), dice=faces or (), explain=explain)
    if names or plays_on:
        match.seat(names)
    set_mail(match, mail)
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
        raise MelthoenError(f"this is a save; go on with it by: melthoen resume {typed(name)}")
    report_on(loaded := Campaign(read_campaign(name, mods or (), settings or ())))
    plays_on = orders is None or bots is not None
    sitting = Sitting(save_to, html, until_turn, changes, as_json, plays_on, force, until_battle)
    script = sitting.prepare(orders, loaded.sources)
    report_start(loaded)
    war = CampaignMatch.begin(loaded, _seed(seed, names), dice=faces or (), explain=explain)
    if names or plays_on:
        war.seat(names)
    set_mail(war, mail)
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
    sitting = Sitting(save_to, html, until_turn, changes, as_json, plays_on, force, until_battle)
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
    set_mail(saved, mail)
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
        tell = say_nothing if as_json else say_lines
        retold = CampaignReplay(match, tell, explain, changes, side_called(match.campaign, viewer))
        retold.run(changed_campaign(match.sources, *edits) if any(edits) else None)
        _conclude_replay(retold, save, html, outputs, as_json)
        return
    viewer = side_of(match, viewer)
    again = Replay(match, say_nothing if as_json else say_lines, explain, changes, viewer)
    if any(edits):
        rules = changed_rules(match.game.sources, *edits)
        report_on(game := rules(match.game.sources))
        if html:
            outputs.spare(game.sources).check_unused(html)
        again.run_changed(rules)
    else:
        again.run()
    laws = report_laws(again.broken_laws)
    if html:
        write_page(again.reached, viewer, html, outputs, as_json)
    if as_json:
        say_json(_position(again.reached, viewer) | again.facts | laws)
    if error := again.facts.get("error"):
        note(f"{shown(save)}: error: {error if as_json else again.verdict or error}")
        raise typer.Exit(1)


def _conclude_replay(
    again: CampaignReplay, save: str, html: str | None, outputs: Outputs, as_json: bool
) -> None:
    laws = report_laws(again.broken_laws)
    if html:
        write_pages(again.reached, again.side, html, outputs, as_json)
    if as_json:
        say_json(again.reached.position(again.side) | again.facts | laws)
    if error := again.facts.get("error"):
        note(f"{shown(save)}: error: {error}")
        raise typer.Exit(1)


def _seed(given: int | None, names: list[str]) -> int:
    """People would soon learn the rolls of one fixed seed."""
    if given is None:
        return int.from_bytes(os.urandom(3)) if HUMAN in names else 0
    return given


def _position(match: Match, viewer: str | None) -> dict[str, Any]:
    return match.state.observe(viewer) if viewer else match.state.position()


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
