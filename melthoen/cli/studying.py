"""Showing that the bots are studying a game, which takes some seconds the first time."""

import sys
from collections.abc import Sequence

from melthoen.core.api import Game, tr


def study_with_progress(game: Game, bots: Sequence[str], *, thoroughly: bool = False) -> None:
    """Only a terminal gets the bar. Elsewhere the bots study as they go."""
    from melthoen.bots import studying

    if not (sys.stderr and sys.stderr.isatty()):
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        for done in studying(game, bots, thoroughly=thoroughly):
            if not display.tasks:
                display.add_task(tr("The bots are studying the rules"), total=None)
            display.update(display.task_ids[0], total=1 if done else None, completed=done)
