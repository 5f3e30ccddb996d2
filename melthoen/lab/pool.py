"""Playing games on this machine's cores.

The standard library's pools will not do: when a worker dies, one hangs and the other fails every
game in hand without saying which was to blame, and both leave workers behind if they are killed.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

from melthoen.bots import studying
from melthoen.lab import Row
from melthoen.lab.matchup import WATCHED, Matchup, Task
from melthoen.lab.subjects import games_of

_IN_HAND = 2
"""Games given to a worker at once, so that it never waits for the next."""
_AHEAD = 32
"""Games for each worker that may be started before an earlier one ends. It bounds memory."""
_MOST_WORKERS = 61 if sys.platform == "win32" else sys.maxsize
"""Windows waits on at most 64 things at once, and Python needs some of those itself."""


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Pool:
    """A `Runner`. With one worker, it plays in this process."""

    workers: int

    def __call__(
        self, matchups: Sequence[Matchup], tasks: Iterable[Task], count: int
    ) -> Generator[Row, None, None]:
        if self.workers == 1:
            yield from (matchups[matchup].play(seed) for matchup, seed in tasks)
            return
        for matchup in matchups:
            for game in games_of(matchup.game):
                game.prepare(WATCHED)  # compiled once here, for forked workers to inherit
                deque(studying(game, matchup.bots, thoroughly=True), 0)
        crew = _Crew(matchups, tasks, count)
        try:
            size = min(self.workers, count, _MOST_WORKERS)
            crew.workers.extend(_Worker(matchups) for _ in range(size))
            yield from map(crew.row, range(count))
        finally:
            for worker in crew.workers:
                worker.stop()


class _Worker:
    def __init__(self, matchups: Sequence[Matchup]) -> None:
        may_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if may_fork else "spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(matchups, far_end), daemon=True)
        self.in_hand: deque[tuple[int, Task]] = deque()
        with _ctrl_c_held():
            self.process.start()
        far_end.close()

    def give(self, number: int, task: Task) -> None:
        self.in_hand.append((number, task))
        with suppress(OSError):  # if it has died, reading from it will tell
            self.pipe.send(task)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker inherits this, so it is not interrupted before it can ignore Ctrl-C itself."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Crew:
    def __init__(self, matchups: Sequence[Matchup], tasks: Iterable[Task], count: int) -> None:
        self.matchups, self.tasks, self.count, self.given = matchups, iter(tasks), count, 0
        self.workers: list[_Worker] = []
        self.done: dict[int, Row] = {}
        self.suspects: set[int] = set()

    def row(self, number: int) -> Row:
        while number not in self.done:
            self._hand_out(number + _AHEAD * len(self.workers))
            ready = wait([worker.pipe for worker in self.workers if worker.in_hand])
            for at, worker in enumerate(self.workers):
                if worker.pipe in ready:
                    self._hear(at)
        return self.done.pop(number)

    def _hand_out(self, limit: int) -> None:
        """The last few games wait for whichever worker is free first."""
        for depth in range(_IN_HAND):
            most = min(limit, self.count - depth * len(self.workers))
            for worker in self.workers:
                wanting = len(worker.in_hand) <= depth and self.given < most
                if wanting and (task := next(self.tasks, None)):
                    worker.give(self.given, task)
                    self.given += 1

    def _hear(self, at: int) -> None:
        worker = self.workers[at]
        try:
            row = worker.pipe.recv()
        except (EOFError, OSError):
            self._replace(at)
        else:
            self.done[worker.in_hand.popleft()[0]] = row

    def _replace(self, at: int) -> None:
        """A game whose worker dies is played again, and fails if the next one dies too."""
        dead = self.workers[at]
        dead.stop()
        number, (matchup, seed) = dead.in_hand[0]
        if number in self.suspects:
            cause = f"two workers died in this game, the last with status {dead.process.exitcode}"
            self.done[dead.in_hand.popleft()[0]] = self.matchups[matchup].failed(seed, cause)
        self.suspects.add(number)
        self.workers[at] = _Worker(self.matchups)
        for number, task in dead.in_hand:
            self.workers[at].give(number, task)


def _serve(matchups: Sequence[Matchup], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and callable(signal.getsignal(getattr(signal, name))):
            signal.signal(getattr(signal, name), signal.SIG_DFL)  # the parent's handler was forked
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            matchup, seed = pipe.recv()
            pipe.send(matchups[matchup].play(seed))


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
