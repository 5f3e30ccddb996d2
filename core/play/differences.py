"""Which few of many things differ between two worlds. The looking is done by built-in functions,
so that what is redone after an order takes time for the changes, and next to none for the rest.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count
from operator import is_not
from typing import Any

from melthoen.core.runtime.slots import ID, World

Columns = Mapping[int, Sequence[Any]]
"""By slot, a value for each piece."""


def replaced(old: Iterable[Any], new: Iterable[Any]) -> Iterator[int]:
    """The places, as far as both go, that do not hold the very same object."""
    return compress(count(), map(is_not, old, new))


def changed_pieces(old: Columns, world: World, slots: Iterable[int]) -> tuple[set[int], Columns]:
    """The pieces that differ from some columns or are new, and the columns to give next time."""
    ids, known = world[ID], len(old.get(ID, ()))
    if not old or ids[:known] != old[ID]:
        return set(range(len(ids))), {ID: ids} | {slot: world[slot].copy() for slot in slots}
    found, columns = set(range(known, len(ids))), {**old, ID: ids}
    for slot in slots:
        if world[slot] != old[slot]:
            found.update(replaced(old[slot], world[slot]))
            columns[slot] = world[slot].copy()
    return found, columns
