"""The `publish` command."""

import os
from typing import Annotated

import typer

from melthoen.cli.common import (
    AsJson,
    Force,
    Lang,
    Mods,
    Settings,
    note,
    report_on,
    report_start,
    say,
    say_json,
)
from melthoen.cli.studying import study_with_progress
from melthoen.core.api import MelthoenError
from melthoen.core.api.campaigns import games_of, playable
from melthoen.core.api.files import shown
from melthoen.output_files import Outputs
from melthoen.saves import is_save


def publish(
    scenario: Annotated[str, typer.Argument(help="A scenario or a campaign, by id or path.")],
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder for the site.")],
    runtime: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="A copy of Pyodide to bundle. Without it, players fetch Pyodide."
        ),
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Who plays each side at first: human, or a bot. Without it, a person the first.",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="What the dice of a first game follow. Without it, chance."),
    ] = None,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    lang: Lang = None,
    as_json: AsJson = False,
) -> None:
    """Write a static web site on which anyone can play a game, with nothing to install."""
    from melthoen.bots import DEFAULT
    from melthoen.publishing.runtime import ADDRESS, VERSION, local_copy
    from melthoen.publishing.site import INDEX, Site, check_plugins
    from melthoen.table.campaign import table_for
    from melthoen.table.reloading import Files

    if is_save(scenario):
        raise MelthoenError("this is a save: publish its game, and then press Load on the page")
    local = None if runtime is None else local_copy(runtime)
    if local and local.version not in ("", VERSION):
        note(f"note: this is Pyodide {local.version}, and Melthoen is tested with {VERSION}")
    files = Files(scenario, mods or (), settings or ())
    game = playable(files.read())
    report_on(game)
    check_plugins(game)
    report_start(game)
    players = [name.strip() for name in bots.split(",")] if bots else []
    table_for(files, game, seed or 0, players)  # what would stop the page is reported here
    site = Site(out, Outputs(force, note).spare(game.sources))
    for battle in games_of(game):
        study_with_progress(battle, [DEFAULT], thoroughly=True)
    size, page = site.write(game, players, seed, local), shown(os.path.join(out, INDEX))
    if as_json:
        say_json({"page": page, "bytes": size, "runtime": None if local else ADDRESS})
        return
    say(f"Wrote {page}. Put the whole folder, {size / 1e6:.1f} MB, on any web host.")
    say("To try it here, run this in the folder: python -m http.server --bind 127.0.0.1")
