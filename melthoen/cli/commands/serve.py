"""The `serve` command."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from melthoen.cli.common import Lang, Mods, Settings, report_on, report_start, say
from melthoen.core.api import MelthoenError, tr
from melthoen.core.api.campaigns import playable
from melthoen.saves import is_save


def serve(
    scenario: Annotated[
        str | None, typer.Argument(help="A scenario or a campaign. Without it, choose on the page.")
    ] = None,
    bots: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Who plays each side: human, or a bot. Without it you play the first side.",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="What the dice follow. Without it, every game differs."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=65535, help="Without it, the first free one from 8765."
        ),
    ] = None,
    open_page: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the page, if run from a terminal.")
    ] = True,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show all that the game hides, and allow set-up mode.")
    ] = False,
    mods: Mods = None,
    settings: Settings = None,
    lang: Lang = None,
) -> None:
    """Play in a browser. The rules reload whenever one of their files is saved."""
    if missing := [name for name in ("starlette", "uvicorn") if not find_spec(name)]:
        fix = 'in the project\'s folder, run: pip install ".[web]"'
        raise MelthoenError(f'the play table needs the "web" extra ({", ".join(missing)}); {fix}')
    if scenario and is_save(scenario):
        raise MelthoenError(
            "this is a save: serve its scenario or campaign, and then press Load on the page"
        )
    from melthoen.table.campaign import table_for
    from melthoen.table.reloading import Files
    from melthoen.table.requests import new_seed
    from melthoen.table.server import ADDRESS, listen, server
    from melthoen.table.session import Table
    from melthoen.table.start_screen import StartScreen

    players = [name.strip() for name in bots.split(",")] if bots else []
    table: Table | StartScreen
    if scenario is None:
        table = StartScreen(mods or (), settings or (), players, seed, reveal)
    else:
        files = Files(scenario, mods or (), settings or ())
        game = playable(files.read())
        report_on(game)
        report_start(game)
        table = table_for(files, game, new_seed() if seed is None else seed, players, reveal=reveal)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = f"http://{ADDRESS}:{listener.getsockname()[1]}/"
        say(tr("The table is at {address} (Ctrl+C closes it)", address=address))
        sys.stdout.flush()
        if open_page and _has_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server(table, listener).run([listener])


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this very terminal."""
    windowed = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    return sys.stdout.isatty() and (windowed or sys.platform in ("win32", "darwin"))
