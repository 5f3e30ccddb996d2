"""Counting cards: which items may be in the secret lists that a side cannot see.

The count goes only by what the side has been shown. It never looks in those lists, whose items
may have come from anywhere.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from melthoen.core.play.hidden.common_knowledge import CommonKnowledge
from melthoen.core.play.hidden.memory import Memory
from melthoen.core.play.hidden.memory_codec import secret_lists
from melthoen.core.play.hidden.sight import Sight
from melthoen.core.runtime.slots import Variable, World
from melthoen.core.types import Type

Visible = dict[Type, Counter[Any]]


class CardCounter:
    def __init__(self, sight: Sight, common: CommonKnowledge) -> None:
        self._sight, self._common = sight, common
        variables = (*sight.layout.of("game"), *sight.layout.of("side"))
        self._holders = {
            item: [v for v in variables if _holds(v, item)]
            for item in secret_lists(sight.layout)
            if not sight.contents.holds_pieces(item)
        }

    def _cells(self, world: World, item: Type) -> Iterator[tuple[Variable, Any, tuple[Any, ...]]]:
        for variable in self._holders[item]:
            for whose in self._sight.sides if variable.owner == "side" else [None]:
                if (value := self._sight.store.read(world, variable.slot, whose)) is not None:
                    yield variable, whose, value if variable.type.name == "list" else (value,)

    def visible(self, world: World, side: int) -> Visible:
        return {
            item: Counter(
                each
                for variable, whose, items in self._cells(world, item)
                if self._sight.knows(world, side, variable.slot, whose)
                for each in items
            )
            for item in self._holders
        }

    def _all(self, item: Type) -> Counter[Any]:
        cells = self._cells(self._common.starts[0], item)
        return Counter(each for _, _, items in cells for each in items)

    def unseen(self, world: World, side: int, memory: Memory) -> dict[Type, tuple[Any, ...]]:
        """As remembered or, where nothing is, all that the game began with and that is not seen."""
        return {
            item: memory.unseen[item] if item in memory.unseen else _listed(self._all(item) - seen)
            for item, seen in self.visible(world, side).items()
        }

    def counted(
        self,
        world: World,
        side: int,
        memory: Memory,
        before: Visible,
        named: list[tuple[Any, Type]],
    ) -> dict[Type, tuple[Any, ...]]:
        """The count after an order, given what was visible before it and what was named in it."""
        found = self.unseen(world, side, memory)
        for item, now in self.visible(world, side).items() if memory.unseen else ():
            pool = Counter(found[item]) - (now - before[item])
            cells = self._cells(world, item)
            knows = self._sight.knows
            held = sum(len(items) for v, key, items in cells if not knows(world, side, v.slot, key))
            pool += _first(before[item] - now, held - pool.total())
            pool += _first(self._all(item) - now - pool, held - pool.total())
            played = Counter({each for each, type in named if type == item}) & pool
            found[item] = _listed(pool - _first(played, pool.total() - held))
        return found


def _holds(variable: Variable, item: Type) -> bool:
    """A list of such items, or a place where one record may lie face up."""
    if variable.type.name == "list":
        return variable.type.item == item
    return item.name == "record" and variable.type == item.or_nothing() and not variable.is_secret


def _listed(items: Counter[Any]) -> tuple[Any, ...]:
    return tuple(sorted(items.elements(), key=repr))


def _first(items: Counter[Any], count: int) -> Counter[Any]:
    kept: Iterable[Any] = _listed(items)[: max(0, count)]
    return Counter(kept)
