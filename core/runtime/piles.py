"""Moving items between variables that hold lists, such as a deck, a hand and the discards.

A pile has no top. Each item is taken at random when it is wanted, so no order has to be kept
secret, and the odds of a deal are those of the items that are left.
"""

from collections.abc import Sequence
from typing import Any

from melthoen.core.runtime import chance
from melthoen.core.runtime.effects import Effects
from melthoen.core.runtime.operations import spend, without
from melthoen.core.runtime.slots import FACES, World
from melthoen.core.runtime.store import Store

Pile = tuple[int, Any]
"""A variable's slot, and whose it is."""


class Piles:
    def __init__(self, store: Store) -> None:
        self._store, self._effects = store, Effects(store)

    def deal_one(self, world: World, deck: Pile, hand: Pile, discards: Pile | None) -> None:
        """Forced faces are left for the dice, or an opening deal would use them all up."""
        if discards and not self._items(world, deck):
            self.shuffle(world, discards, deck)
        if not (items := self._items(world, deck)):
            return
        forced, world[FACES] = world[FACES], ()
        try:
            item = chance.pick(world, items)
        finally:
            world[FACES] = forced
        self._move(world, (item,), deck, hand)

    def discard(self, world: World, items: Sequence[Any], hand: Pile, to: Pile | None) -> None:
        """Only what the hand holds is moved, so nothing is ever copied."""
        lacking = without(world, items, self._items(world, hand))
        self._move(world, without(world, items, lacking), hand, to)

    def shuffle(self, world: World, discards: Pile, deck: Pile) -> None:
        self._move(world, self._items(world, discards), discards, deck)

    def _items(self, world: World, pile: Pile) -> Sequence[Any]:
        return self._store.read(world, *pile)  # type: ignore[no-any-return]

    def _move(self, world: World, items: Sequence[Any], source: Pile, to: Pile | None) -> None:
        spend(world, 50)
        if items and source != to:
            self._effects.shift_for_good(world, *source, (), items)
            if to:
                self._effects.shift_for_good(world, *to, items, ())
