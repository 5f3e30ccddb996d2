"""Telling how far a batch has got."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from melthoen.lab import Row


class Progress:
    """Counts, and shows nothing."""

    def __init__(self, total: int = 0) -> None:
        self.old = self.new = self.failed = 0
        self.total = total
        """How many games there will be, or 0 if that cannot be guessed yet."""
        self.is_guess = False

    def found(self, games: int) -> None:
        """So many games need not be played, being stored already."""
        self.old += games
        self.show()

    def played(self, row: Row) -> None:
        self.new += 1
        self.failed += row["error"] is not None
        self.show()

    def expect(self, games: int) -> None:
        """About so many more games will settle the answer."""
        self.total, self.is_guess = self.old + self.new + games, True

    def show(self) -> None:
        pass


class Told(Progress):
    """Every so many seconds, gives `tell` the games done, their likely total and some words."""

    def __init__(self, total: int, seconds: float, tell: Callable[[int, int, str], None]) -> None:
        super().__init__(total)
        self._seconds, self._tell = seconds, tell
        self._began = self._told = time.monotonic()

    def show(self) -> None:
        now, done = time.monotonic(), self.old + self.new
        if now - self._told < self._seconds:
            return
        self._told, total = now, max(done, self.total) * bool(self.total)
        about = "about " * self.is_guess
        words = f"{done:,}{f' of {about}{total:,}' * bool(total)} games"
        words += f", {self.failed} failed" * bool(self.failed)
        if self.new and total:
            minutes, seconds = divmod(round((total - done) * (now - self._began) / self.new), 60)
            words += f", {about}{minutes}:{seconds:02} to go"
        self._tell(done, total, words)


def progress_lines(note: Callable[[str], None]) -> Progress:
    """For a batch of unknown length where there is no terminal."""
    return Told(0, 30, lambda done, total, words: note(words))


@contextmanager
def progress_bar(total: int) -> Iterator[Progress]:
    """A bar on standard error. It has no thread of its own, so that workers can be forked."""
    from rich import progress as rich
    from rich.console import Console

    display = rich.Progress(
        rich.BarColumn(),
        rich.TextColumn("{task.description}"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar = display.add_task("", total=total or None)

    def draw(done: int, total: int, words: str) -> None:
        display.update(bar, completed=done, total=total or None, description=words, refresh=True)

    with display:
        yield Told(total, 0.1, draw)
