"""Playing games on the workers of a Dask scheduler. The rules travel with the matchup."""

import json
import logging
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any

from melthoen.core.api import VERSION, MelthoenError, Sources, quoted
from melthoen.core.api.campaigns import playable
from melthoen.lab import Row
from melthoen.lab.matchup import Matchup, Runner, Task

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 120.0
_POLL_SECONDS = 2.0
_LARGEST_LOT = 8
"""Games in one Dask task."""
_LOTS_A_THREAD = 4
_FORM = "write it like tcp://HOST:8786"

_playing = threading.Lock()
"""A worker's threads share its compiled games, whose caches are not made for that."""


@contextmanager
def cluster(address: str, tell: Callable[[str], None]) -> Iterator[Runner]:
    """A `Runner` for as long as the connection lasts. `tell` hears of any wait for workers."""
    try:
        from distributed import Client
    except ImportError:
        raise MelthoenError('--scheduler needs Dask: pip install "melthoen[cluster]"') from None
    if not address.strip():  # Dask would start a cluster of its own
        raise MelthoenError(f"--scheduler needs an address; {_FORM}")
    level = logging.root.manager.disable
    logging.disable()  # what Dask would log as tracebacks is reported as errors here
    try:
        try:
            client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except OSError:
            hint = 'give the address that "dask scheduler" prints'
            raise MelthoenError(f"no Dask scheduler answers at {quoted(address)}; {hint}") from None
        except Exception as error:
            cause = "its port is not a number" if "int()" in str(error) else error
            raise MelthoenError(f"{quoted(address)} cannot be used: {cause}; {_FORM}") from None
        with closing(client):
            yield _Cluster(client, address, tell).play
    finally:
        logging.disable(level)


class _Cluster:
    def __init__(self, client: Any, address: str, tell: Callable[[str], None]) -> None:
        self.client, self.address, self.tell = client, address, tell
        self.threads, self.counted = 0, float("-inf")
        self.errand = _errand()

    def play(
        self, matchups: Sequence[Matchup], tasks: Iterable[Task], count: int
    ) -> Generator[Row, None, None]:
        try:
            yield from self._play(matchups, iter(tasks), count)
        except MelthoenError:
            raise
        except (Exception, CancelledError) as error:
            lost = isinstance(error, OSError | CancelledError) or self.client.status != "running"
            cause = f"failed with {error!r}; each of its machines needs this release of melthoen"
            raise self._error("stopped answering" if lost else cause) from None

    def _play(
        self, matchups: Sequence[Matchup], tasks: Iterator[Task], count: int
    ) -> Iterator[Row]:
        # A task, unlike scattered data, is run again if the workers that hold its result die.
        parcel = self.client.submit(bytes, _parcel(matchups))
        waiting: deque[tuple[list[Task], Any]] = deque()
        while True:
            lots = _LOTS_A_THREAD * max(1, self._threads())
            size = max(1, min(_LARGEST_LOT, count // (4 * lots)))
            while len(waiting) < lots and (lot := list(islice(tasks, size))):
                waiting.append((lot, self.client.submit(self.errand, parcel, lot, pure=False)))
            if not waiting:
                return
            lot, future = waiting.popleft()
            yield from self._rows(future) or self._singly(matchups, parcel, lot)

    def _singly(self, matchups: Sequence[Matchup], parcel: Any, lot: list[Task]) -> Iterator[Row]:
        """Dask gives up on a task that several workers died in. Find the game to blame."""
        for matchup, seed in lot:
            future = self.client.submit(self.errand, parcel, [(matchup, seed)], pure=False)
            yield from self._rows(future) or [
                matchups[matchup].failed(seed, "workers died in this game")
            ]

    def _rows(self, future: Any) -> list[Row] | None:
        from distributed import KilledWorker

        alone_since = None
        while True:
            try:
                rows: list[Row] | str = future.result(timeout=_POLL_SECONDS)
            except KilledWorker:
                return None
            except TimeoutError:
                if self._threads():
                    alone_since = None
                elif alone_since is None:
                    alone_since = time.monotonic()
                    self.tell(f'Waiting for workers. Start some with "dask worker {self.address}".')
                elif time.monotonic() - alone_since > WORKERLESS_SECONDS:
                    raise self._error(f"had no worker for {WORKERLESS_SECONDS:g} seconds") from None
            else:
                if isinstance(rows, str):
                    raise MelthoenError(rows)
                return rows

    def _threads(self) -> int:
        """Asked now and then, since workers come and go."""
        if time.monotonic() - self.counted > _POLL_SECONDS / 2:
            self.threads, self.counted = sum(self.client.nthreads().values()), time.monotonic()
        return self.threads

    def _error(self, cause: str) -> MelthoenError:
        return MelthoenError(f"the cluster at {quoted(self.address)} {cause}")


def _errand() -> Callable[[bytes, list[Task]], list[Row] | str]:
    """What a worker is sent, whatever release it has. It gives the rows, or why there are none.

    Dask sends an inner function whole, and not by name. A refusal comes back as text, since one
    release cannot unpickle another's errors.
    """
    release = VERSION

    def play(parcel: bytes, lot: list[Task]) -> list[Row] | str:
        try:
            from melthoen import MelthoenError
            from melthoen.lab.cluster import play_lot
        except ImportError as error:
            return f"a worker cannot run melthoen ({error}); install {release} on every machine"
        try:
            return play_lot(parcel, lot)
        except (MelthoenError, RuntimeError) as error:
            return str(error)

    return play


def _parcel(matchups: Sequence[Matchup]) -> bytes:
    packed = [(matchup.game.sources.to_json(), matchup.bots) for matchup in matchups]
    return zlib.compress(json.dumps([VERSION, packed]).encode())


@lru_cache(maxsize=2)
def _unpacked(parcel: bytes) -> list[Matchup]:
    release, packed = json.loads(zlib.decompress(parcel))
    if release != VERSION:
        cause = f"a worker has melthoen {VERSION}, and this is {release}"
        # Of a built-in type, which a client of release 1.0 can unpickle.
        raise RuntimeError(f"{cause}; install the same release on every machine")
    try:
        return [
            Matchup(playable(Sources.from_json(sources)), tuple(bots)) for sources, bots in packed
        ]
    except MelthoenError as error:
        raise MelthoenError(f"a worker cannot load the rules: {error}") from None


def play_lot(parcel: bytes, lot: list[Task]) -> list[Row]:
    """What a worker runs, by this name in every release. It compiles each parcel's rules once."""
    with _playing:
        matchups = _unpacked(parcel)
        return [matchups[matchup].play(seed) for matchup, seed in lot]
