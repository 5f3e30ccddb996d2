"""States of the world within one order, as values that are equal when the states are."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from melthoen.core.runtime.chance import Branches, Die, OpenRoll
from melthoen.core.runtime.reactions import Reactions
from melthoen.core.runtime.slots import HALTED, ID, JOURNAL, SCANNED, SIDE, TYPE, UNTOLD, World
from melthoen.core.runtime.store import Store

Cell = tuple[int, Any]
"""A slot, and whose it is."""
Cells = tuple[Cell, ...]


class _Roll(NamedTuple):
    """An `OpenRoll`. Two with one `owner` are the same roll, and narrow together."""

    owner: int
    die: Die
    low: int
    high: int
    offset: Any


@dataclass(frozen=True)
class _Boxed:
    """A value that holds a mapping, and so has no hash of its own."""

    key: Hashable
    value: Any = field(compare=False)


def hashable(value: Any) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, hashable(item)) for key, item in value.items())
    return tuple(map(hashable, value)) if isinstance(value, tuple | list) else value


def packed(value: Any, place: int = 0, owners: dict[int, int] | None = None) -> Any:
    """A value as a state holds it. The first `place` that holds an open roll is its owner."""
    if type(value) is OpenRoll:
        low, high = value.bounds
        owner = place if owners is None else owners.setdefault(id(value.bounds), place)
        return _Roll(owner, value.die, low, high, value.offset) if low < high else value.settle()
    try:
        hash(value)
    except TypeError:
        return _Boxed(hashable(value), value)
    return value


def unpacked(value: Any, dice: Branches | None = None, rolls: Any = None) -> Any:
    """`rolls` gathers the range of each open roll, by its owner."""
    if type(value) is _Roll and dice:
        bounds = rolls.setdefault(value.owner, [value.low, value.high])
        return OpenRoll(dice, value.die, bounds, value.offset)
    return value.value if type(value) is _Boxed else value


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Only one is made for each state."""

    cells: dict[Cell, Any]
    """All that differs from the world before the order."""
    untold: dict[Cell, Any]
    halted: frozenset[int]


class Snapshots:
    """Takes snapshots of one world, and moves it on to any that follows from where it rests."""

    def __init__(self, store: Store, world: World, reactions: Reactions) -> None:
        self._store, self._world, self._reactions = store, world, reactions
        self._before = store.copy(world)
        self._pieces, self._length = len(world[ID]), len(world[JOURNAL])
        self._known: dict[Hashable, Snapshot] = {}
        self.start_again()

    def start_again(self) -> None:
        """With the order taken back. A halt does not outlast its order, but is never journalled."""
        self._world[HALTED] = set()
        self._rest = Snapshot({}, {}, frozenset())
        self._last = self._rest, self._length
        """A snapshot, and how long the journal was when the world was in it."""

    def watched_since(self, length: int) -> Cells:
        """The cells with rules `on change of` them, in the order that they were first written."""
        watched, written = self._reactions.slots, self._world[JOURNAL][length:]
        return tuple(dict.fromkeys((slot, key) for slot, key, _ in written if slot in watched))

    def take(self) -> tuple[Snapshot, Cells]:
        """The world as it is, and the watched cells written since it was last put in a snapshot."""
        world, read, (last, length) = self._world, self._store.read, self._last
        cells, columns = dict(last.cells), self._store.layout.piece_slots
        for slot, key, _ in world[JOURNAL][length:]:
            if slot == ID and key is not None:
                cells |= {(column, key): packed(world[column][key]) for column in columns}
                continue
            value, is_new = read(world, slot, key), slot in columns and key >= self._pieces
            if is_new or value != read(self._before, slot, key):
                cells[slot, key] = packed(value)
            else:
                cells.pop((slot, key), None)
        due = self._reactions.untold(world).items()
        untold = {cell: packed(old) for cell, old in due if old != read(world, *cell)}
        key = frozenset(cells.items()), frozenset(untold.items()), frozenset(world[HALTED])
        if key not in self._known:
            self._known[key] = Snapshot(cells, untold, key[2])
        return self._known[key], self.watched_since(length)

    @contextmanager
    def resting_at(self, here: Snapshot) -> Iterator[None]:
        """The world is in this snapshot, and goes back to it after each visit to another."""
        outer, self._rest = (self._rest, self._last), here
        yield
        self._rest, self._last = outer

    @contextmanager
    def visiting(self, snapshot: Snapshot) -> Iterator[None]:
        length = len(self._world[JOURNAL])
        self.move(self._rest, snapshot)
        self._last = snapshot, len(self._world[JOURNAL])
        yield
        self._store.undo(self._world, length)

    def take_back(self) -> None:
        """To the start of the visit."""
        snapshot, length = self._last
        self._store.undo(self._world, length)
        self._set_unjournalled(snapshot)

    def touch(self, cells: Cells) -> None:
        """Note some cells in the journal as written, and leave them as they are."""
        world = self._world
        world[JOURNAL] += [(*cell, self._store.read(world, *cell)) for cell in cells]

    def move(self, here: Snapshot, there: Snapshot, written: Cells = ()) -> None:
        """It is journalled as any change is, with the cells of `written` first."""
        world, store, cells = self._world, self._store, there.cells
        for piece, id in enumerate(cells.get((ID, None), ())):
            if piece >= len(world[ID]):
                store.add_piece(world, id, cells[TYPE, piece], cells[SIDE, piece])
        self.touch(written)
        changes = []
        # By slot, since a piece must have its hex before it is present.
        for cell in sorted(here.cells.keys() | cells.keys(), key=itemgetter(0)):
            new = unpacked(cells[cell]) if cell in cells else store.read(self._before, *cell)
            if new != (old := store.read(world, *cell)):
                world[JOURNAL].append((*cell, old))
                changes.append((*cell, new))
        length = len(world[JOURNAL])
        world[JOURNAL] += reversed(changes)
        store.undo(world, length)  # which writes them, and keeps the indexes right
        self._set_unjournalled(there)

    def _set_unjournalled(self, snapshot: Snapshot) -> None:
        world = self._world
        world[UNTOLD] = {cell: unpacked(old) for cell, old in snapshot.untold.items()}
        world[SCANNED], world[HALTED] = len(world[JOURNAL]), set(snapshot.halted)
