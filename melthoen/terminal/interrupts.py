"""Ctrl-C, a closed terminal and `kill` all interrupt a game, but never in the midst of an order."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class Interrupts:
    def __init__(self) -> None:
        self._holding = self._waiting = False

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Within it, each of those signals raises `KeyboardInterrupt`, unless it is ignored."""
        mine = threading.current_thread() is threading.main_thread()
        wanted = [n for n in _SIGNALS if mine and signal.getsignal(n) not in (signal.SIG_IGN, None)]
        before = {number: signal.signal(number, self._handle) for number in wanted}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _handle(self, *_: object) -> None:
        self._waiting = self._holding
        if not self._holding:
            raise KeyboardInterrupt

    @contextmanager
    def held(self) -> Iterator[None]:
        """An interruption waits for the end of this block."""
        outer, self._holding = self._holding, True
        try:
            yield
        finally:
            self._holding = outer
        if self._waiting and not outer:
            self._waiting = False
            raise KeyboardInterrupt

    def hold_to_the_end(self) -> None:
        """For the last steps, which save the game."""
        self._holding = True
