"""Running the rules that follow `on change of` a variable.

They run once the action, procedure or handler that made the change is over, and are told the net
change. The journal says what was written, so it does not matter who wrote it.
"""

from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any

from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import TOO_DEEP, Failure
from melthoen.core.runtime.operations import spend
from melthoen.core.runtime.slots import DEPTH, JOURNAL, SCANNED, UNTOLD, World
from melthoen.core.runtime.store import Store

Handlers = Callable[[World, Any, Any, Any], None]
"""Takes the world, whose variable it is, the old value and the new one."""

_slot_of = itemgetter(0)


class ReactionFailure(Failure):
    """A limit is met between two handlers, where no rule's line is running."""

    def __init__(self, failure: Failure, slots: list[int]) -> None:
        super().__init__(failure.message, failure.hint)
        self.slots = slots
        """The variables whose handlers were to run next."""


def start_afresh(world: World) -> None:
    """Nothing that has been written so far is to be reacted to."""
    world[SCANNED], world[UNTOLD] = len(world[JOURNAL]), {}


class Reactions:
    def __init__(self, store: Store, handlers: Mapping[int, Handlers]) -> None:
        self._store, self._handlers, self.slots = store, handlers, frozenset(handlers)

    def react(self, world: World, since: int) -> None:
        """To the variables that were written from one place in the journal on."""
        journal = world[JOURNAL]
        if self.slots.isdisjoint(map(_slot_of, journal[since:])):
            return
        world[DEPTH] += 1
        written = journal[since:]
        cells = dict.fromkeys((slot, key) for slot, key, _ in written if slot in self.slots)
        try:
            if world[DEPTH] > limits.DEPTH:
                raise Failure(TOO_DEEP, 'give one of them a "when" that ends the circle')
            spend(world, len(written))
        except Failure as failure:
            raise ReactionFailure(failure, [slot for slot, _ in cells]) from None
        for cell in cells:
            untold = self.untold(world)
            if cell in untold and (old := untold.pop(cell)) != (
                new := self._store.read(world, *cell)
            ):
                at = len(journal)
                self._handlers[cell[0]](world, cell[1], old, new)
                self.react(world, at)
        world[DEPTH] -= 1

    def untold(self, world: World) -> dict[tuple[int, Any], Any]:
        """Each watched variable that was written, with the value that its handlers last knew."""
        journal, untold = world[JOURNAL], world[UNTOLD]
        for slot, key, old in journal[world[SCANNED] :]:
            if slot in self.slots:
                untold.setdefault((slot, key), old)
        world[SCANNED] = len(journal)
        return untold  # type: ignore[no-any-return]
