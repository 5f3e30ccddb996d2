"""The `lsp` command."""

from importlib.util import find_spec
from typing import Annotated

import typer

from melthoen.core.api import MelthoenError


def lsp(
    stdio: Annotated[
        bool,
        typer.Option("--stdio", hidden=True, help="Some editors add this. It is the only way."),
    ] = True,
) -> None:
    """Run the language server, which an editor starts: errors as you type, completion and more."""
    if not find_spec("pygls"):
        fix = 'in the project\'s folder, run: pip install ".[editor]"'
        raise MelthoenError(f'the language server needs the "editor" extra (pygls); {fix}')
    from melthoen.language_server.server import serve

    raise typer.Exit(serve())
