"""The queue of windows that wait to open. Each is a name, its arguments and a side."""

from typing import Any

from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import ORDERS_GIVEN, WINDOWS, World
from melthoen.core.runtime.store import Store


class _Urgent(tuple[Any, ...]):
    """A window that was offered `next`.

    Nothing runs while windows wait until one is answered or closed, which adds to ORDERS_GIVEN.
    So that count tells which were offered together, and a save can do without it.
    """

    orders_given: int


class Windows:
    def __init__(self, store: Store) -> None:
        self._store = store

    def offer(self, world: World, name: str, arguments: tuple[Any, ...], side: int) -> None:
        self._insert(world, len(world[WINDOWS]), (name, arguments, side))

    def offer_next(self, world: World, name: str, arguments: tuple[Any, ...], side: int) -> None:
        """Ahead of all but those that the same order has offered `next`."""
        window = _Urgent((name, arguments, side))
        window.orders_given = now = world[ORDERS_GIVEN]
        at = sum(isinstance(w, _Urgent) and w.orders_given == now for w in world[WINDOWS])
        self._insert(world, at, window)

    def _insert(self, world: World, at: int, window: tuple[Any, ...]) -> None:
        queue = world[WINDOWS]
        if len(queue) >= limits.WINDOWS:
            raise Failure(f"more than {limits.WINDOWS:,} windows are open, which is the limit")
        self._store.set(world, WINDOWS, (*queue[:at], window, *queue[at:]))
