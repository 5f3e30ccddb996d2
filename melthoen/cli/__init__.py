"""The command line. Only the module of the command that is asked for is imported."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from melthoen.cli.common import INTERRUPTED, discard, note, say, say_json
from melthoen.cli.wildcards import expanded
from melthoen.core.api import VERSION, MelthoenError, PackError
from melthoen.core.api.translation import ENGLISH, speak

COMMANDS = {
    "list": "list:list_installed",
    "run": "run:run",
    "campaign": "run:campaign",
    "resume": "run:resume",
    "replay": "run:replay",
    "check": "check:check",
    "test": "test:test",
    "show": "show:show",
    "diff": "show:diff",
    "moves": "queries:moves",
    "odds": "queries:odds",
    "eval": "queries:evaluate",
    "map": "map:map",
    "simulate": "simulate:simulate",
    "compare": "simulate:compare",
    "sweep": "simulate:sweep",
    "new": "new:new",
    "pack": "pack:pack",
    "install": "install:install",
    "uninstall": "install:uninstall",
    "translate": "translate:translate",
    "docs": "docs:docs",
    "schema": "docs:schema",
    "serve": "serve:serve",
    "publish": "publish:publish",
    "lsp": "lsp:lsp",
}
"""Each command as "module:function" in `commands/`, in the order in which --help lists them."""


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"melthoen {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A rules engine for hex wargames. Try: melthoen run tithe"""


def application(only: str = "") -> typer.Typer:
    """Every command, or just one if `only` names it."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name in [only] if only in COMMANDS else COMMANDS:
        module, function = COMMANDS[name].split(":")
        app.command(name)(getattr(import_module(f"melthoen.cli.commands.{module}"), function))
    return app


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 for success, 1 for a fault in the input, and 2 for a wrong command line."""
    if arguments is None:
        arguments = expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    gc.set_threshold(50_000)  # loading makes many objects and almost no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    try:
        application(arguments[0] if arguments else "")(arguments, prog_name="melthoen")
    except MelthoenError as error:
        problems = error.problems if isinstance(error, PackError) else ()
        note(str(error) if problems else f"error: {error}")
        if "--json" in arguments:
            with suppress(MelthoenError):
                say_json({"error": str(error), "problems": [p.as_json() for p in problems]})
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        speak(ENGLISH)
        if sys.stdout:
            try:
                sys.stdout.flush()
            except OSError:
                discard(sys.stdout)
