"""Telling how far a batch has got."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from melthoen.lab import Row

_REDRAW_SECONDS = 0.1


class Progress:
    """Counts, and shows nothing."""

    def __init__(self) -> None:
        self.old = self.new = self.failed = 0

    def found(self, games: int) -> None:
        """So many games need not be played, being stored already."""
        self.old += games
        self.show()

    def played(self, row: Row) -> None:
        self.new += 1
        self.failed += row["error"] is not None
        self.show()

    def show(self) -> None:
        pass


@contextmanager
def progress_bar(total: int) -> Iterator[Progress]:
    """A bar on standard error. It has no thread of its own, so that workers can be forked."""
    from rich import progress as rich
    from rich.console import Console

    display = rich.Progress(
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TextColumn("games{task.description}"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar, began = display.add_task("", total=total), time.monotonic()

    class Bar(Progress):
        drawn = 0.0

        def show(self) -> None:
            now, done = time.monotonic(), self.old + self.new
            if now - self.drawn < _REDRAW_SECONDS:
                return
            self.drawn, words = now, f", {self.failed} failed" * bool(self.failed)
            if self.new:
                minutes, seconds = divmod(round((total - done) * (now - began) / self.new), 60)
                words += f", {minutes}:{seconds:02} to go"
            display.update(bar, completed=done, description=words, refresh=True)

    with display:
        yield Bar()
