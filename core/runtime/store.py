"""Every write to a world. Each is journalled, so it can be undone, and drops what it outdates."""

from collections.abc import Callable
from functools import partial
from typing import Any

from melthoen.core.board.grid import area_of
from melthoen.core.packs import limits as pack_limits
from melthoen.core.packs.content import Content, Record
from melthoen.core.packs.links import in_order
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.inlined import inlined
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.operations import fit, round_down
from melthoen.core.runtime.slots import (
    HEX,
    HEXSIDES,
    ID,
    JOURNAL,
    LAND,
    LINKS,
    MEMO,
    OF_PAIRS,
    PIECES_AT,
    PIECES_OF,
    SEEN,
    SIDE,
    STATUS,
    TERRAIN,
    TYPE,
    UNITS_OF,
    UNKNOWN,
    VALID,
    Layout,
    Variable,
    World,
)
from melthoen.core.runtime.step_costs import Land, Lands
from melthoen.core.types import NEVER, Number

Writer = Callable[[World, Any, Any], None]
"""Takes the world, whose variable it is (None for the game's), and the new value."""

Mark = tuple[int, int, list[Any]]


def is_set(variable: Variable, value: Any) -> bool:
    """Whether a hex with this value is among the `hexes with` the variable."""
    if variable.type.optional or variable.type.name in ("side", "hex", "direction", "unit"):
        return value is not None
    return bool(value)


def bounds_of(variable: Variable) -> tuple[Number, Number]:
    field = variable.declared
    low, high = (field.minimum, field.maximum) if field else (None, None)
    return -NEVER if low is None else low, NEVER if high is None else high


def _plain_range(variable: Variable) -> tuple[Number, Number]:
    """The whole numbers that need no fitting."""
    low, high = bounds_of(variable)
    return max(low, -(1 << 29)), min(high, 1 << 29)


def fitter_of(variable: Variable) -> Callable[[Any], Any] | None:
    """What keeps a value within its variable's declaration."""
    if variable.type.name == "list":
        return lambda items: items if items is None else tuple(items)
    field = variable.declared
    if field is None or variable.type.name != "number":
        return None
    low, high = bounds_of(variable)

    def fitted(number: Any) -> Any:
        if number is None:
            return None
        number = max(low, min(high, fit(round_down(number) if field.whole else number)))
        if isinstance(number, float) and not field.never:
            hint = 'if it may be, declare it with "never: yes"'
            raise Failure(f'"{field.name}" cannot be set to never', hint)
        return number

    return fitted


class Store:
    """Makes, copies and changes the worlds of one game."""

    def __init__(self, content: Content, layout: Layout) -> None:
        self.content, self.layout = content, layout
        self.sides = len(content.records.get("sides", ()))
        self.present = content.records["statuses"]["present"]
        self.waiting = content.records["statuses"]["waiting"]
        self.outdates = [[0] * max(1, self.sides) for _ in range(layout.size)]
        """For each slot, and each side of a piece, the entries of MEMO that a write drops."""
        self._outdated_by_moving = self.outdates[HEX]
        self.numbers_by_side = False
        """Where pieces are hidden, a new one's id must not tell of its type, or of the enemy's."""
        self.blank_memo: list[Any] = []
        self.has_worlds = False
        """If so, an entry that is added to MEMO now will be missing from some."""
        self.watched: set[int] = set()
        """The slots that any entry of MEMO can rest on."""
        self.land_slots: frozenset[int] = frozenset()
        """The hex variables that the cost of a step depends on."""
        self._lands = Lands(content.map.grid.size)
        self._fitters = {slot: fitter_of(variable) for slot, variable in layout.by_slot.items()}
        self.writers = {slot: self._writer(variable) for slot, variable in layout.by_slot.items()}
        self._fitters[LINKS] = in_order
        self.writers |= {slot: partial(self._write_pair, slot) for slot in OF_PAIRS}
        self._mutable = [
            *(MEMO, PIECES_AT, PIECES_OF, UNITS_OF, *sorted(layout.piece_slots | layout.hex_slots)),
            *(variable.slot for variable in layout.of("side")),
        ]

    def new_world(self) -> World:
        """The scenario as it is written, before any rule has run."""
        content, pieces = self.content, self.content.pieces
        world: World = [None] * self.layout.size
        self.has_worlds = True
        for slot in (slots.DEPTH, slots.READ, slots.FIRED, slots.TURN):
            world[slot] = 0
        world[slots.ORDERS_GIVEN] = world[slots.PHASES_PLAYED] = world[slots.RANDOM] = 0
        world[slots.WINDOWS] = world[slots.EFFECTS] = world[slots.FACES] = ()
        world[slots.STEPS] = limits.STEPS
        for slot in self.layout.hex_slots:
            world[slot] = self._as_written(slot)
        world[ID] = tuple(piece.id for piece in pieces)
        world[TYPE] = [piece.type for piece in pieces]
        world[SIDE] = [piece.side for piece in pieces]
        world[HEX] = [piece.at for piece in pieces]
        world[STATUS] = [self.waiting if piece.at is None else self.present for piece in pieces]
        for variable in self.layout.declared:
            name = variable.name
            if variable.owner == "game":
                world[variable.slot] = content.start[name]
            elif variable.owner == "side":
                world[variable.slot] = [found[name] for found in content.side_variables]
            elif variable.owner == "unit":
                world[variable.slot] = [piece.variables[name] for piece in pieces]
        self.index(world)
        return self.copy(world)

    def _as_written(self, slot: int) -> Any:
        land = self.content.map
        if slot == TERRAIN:
            return list(land.terrain)
        if slot in OF_PAIRS:
            written: Any = land.hexsides if slot == HEXSIDES else land.links
            return {p: v for (a, b), v in written.items() for p in ((a, b), (b, a))}
        return dict(land.layers.get(self.layout.by_slot[slot].name, {}))

    def _land_of(self, world: World) -> Land:
        land = self._lands.start
        for slot in sorted(self.land_slots):
            now, written = world[slot], world.copy()
            written[slot] = self._as_written(slot)
            if now != written[slot]:
                for key in range(len(now)) if slot == TERRAIN else {*now, *written[slot]}:
                    if (value := self.read(world, slot, key)) != self.read(written, slot, key):
                        land = self._lands.after(land, slot, key, value)
        return land

    def index(self, world: World) -> None:
        """Work out again all that follows from the position."""
        grid = self.content.map.grid
        world[LAND] = self._land_of(world)
        self._forget_all(world)
        world[PIECES_AT] = [()] * grid.size
        world[PIECES_OF], world[UNITS_OF] = [()] * self.sides, [()] * self.sides
        for unit in range(len(world[ID])):
            self._enlist(world, unit, _with)
        for variable in self.layout.of("hex"):
            values = world[variable.slot]
            area = grid.area * is_set(variable, variable.default) & ~area_of(values)
            marked = area_of(hex for hex, value in values.items() if is_set(variable, value))
            world[variable.slot + 1] = area | marked

    def copy(self, world: World) -> World:
        copied = world.copy()
        for slot in self._mutable:
            copied[slot] = world[slot].copy()
        copied[JOURNAL], copied[slots.LOG] = [], []
        copied[SEEN], copied[slots.HALTED] = set(), set()
        copied[slots.UNTOLD], copied[slots.SCANNED], copied[slots.LAWS] = {}, 0, None
        return copied

    def mark(self, world: World) -> Mark:
        return len(world[JOURNAL]), world[VALID], world[MEMO].copy()

    def rewind(self, world: World, mark: Mark) -> None:
        """Undo every write since a mark."""
        self._unwrite(world, mark[0])
        world[VALID], world[MEMO] = mark[1], mark[2].copy()

    def undo(self, world: World, length: int) -> None:
        self._unwrite(world, length)
        self._forget_all(world)

    def _forget_all(self, world: World) -> None:
        world[VALID], world[MEMO] = 0, self.blank_memo.copy()

    def _unwrite(self, world: World, length: int) -> None:
        journal = world[JOURNAL]
        for slot, key, old in reversed(journal[length:]):
            if key is None:
                world[slot] = old
            elif not ID <= slot <= STATUS:
                world[slot][key] = old
            elif slot == ID:
                for column in self.layout.piece_slots:
                    world[column].pop()
            elif slot == HEX and world[STATUS][key] is self.present:
                _shift(world, key, world[HEX][key], old)
            else:
                self._alter(world, slot, key, old)
        del journal[length:]

    def set(self, world: World, slot: int, value: Any) -> None:
        """Write a slot that holds one value."""
        world[JOURNAL].append((slot, None, world[slot]))
        world[slot] = value
        if outdated := world[VALID] & self.outdates[slot][0]:
            _drop(world, outdated)

    def fitted(self, slot: int, value: Any) -> Any:
        """A value as a variable would hold it."""
        return fit_to(value) if (fit_to := self._fitters.get(slot)) else value

    def read(self, world: World, slot: int, key: Any) -> Any:
        if key is None:
            return world[slot]
        if slot in OF_PAIRS:
            return world[slot].get(key, () if slot == LINKS else None)
        if slot != TERRAIN and slot in self.layout.hex_slots:
            return world[slot].get(key, self.layout.by_slot[slot].default)
        return world[slot][key]

    def _writer(self, variable: Variable) -> Writer:
        slot, outdates, fitted = (
            variable.slot,
            self.outdates[variable.slot],
            self._fitters[variable.slot],
        )

        def write_game(world: World, _: None, value: Any) -> None:
            value = fitted(value) if fitted else value
            if world[slot] != value:
                self.set(world, slot, value)

        @inlined
        def write_column(world: World, key: int, value: Any) -> None:
            old = world[slot][key]
            if old != value:
                world[JOURNAL].append((slot, key, old))
                world[slot][key] = value
                if slot in watched:
                    _forget(world, outdates[world[SIDE][key] if of_piece else 0])

        @inlined
        def write_fitted(world: World, key: int, value: Any) -> None:
            if type(value) is not int or value < low or value > high:
                value = fitted(value)  # type: ignore[misc]
            write_column(world, key, value)

        def write_hex(world: World, hex: int, value: Any) -> None:
            bit = 1 << hex
            value = fitted(value) if fitted else value
            if self._write_land(world, slot, hex, value) and slot != TERRAIN:
                area = world[slot + 1]
                self.set(world, slot + 1, area | bit if is_set(variable, value) else area & ~bit)

        def write_identity(world: World, unit: int, value: Any) -> None:
            self._change(world, slot, unit, value)
            self._forget_all(world)

        of_piece, (low, high) = variable.owner == "unit", _plain_range(variable)
        watched, write = self.watched, write_fitted if fitted else write_column
        if slot in (TYPE, SIDE):
            return write_identity
        return {"game": write_game, "hex": write_hex}.get(variable.owner, write)  # type: ignore[return-value]

    def _write_land(self, world: World, slot: int, key: Any, value: Any) -> bool:
        old = self.read(world, slot, key)
        if old == value:
            return False
        world[JOURNAL].append((slot, key, old))
        world[slot][key] = value
        _forget(world, self.outdates[slot][0])
        if slot in self.land_slots:
            self.set(world, LAND, self._lands.after(world[LAND], slot, key, value))
        return True

    def _write_pair(self, slot: int, world: World, pair: tuple[int, int], value: Any) -> None:
        grid, value = self.content.map.grid, self.fitted(slot, value)
        if grid.distance(*pair) != 1:
            raise Failure(f"{' and '.join(map(grid.label, pair))} are not neighbours")
        self._write_land(world, slot, pair, value)
        self._write_land(world, slot, pair[::-1], value)

    @inlined
    def place(self, world: World, unit: int, hex: int) -> None:
        if hex is None or world[STATUS][unit] is not self.present:
            self._bring_on(world, unit, hex)
        else:
            old = world[HEX][unit]
            if old != hex:
                world[JOURNAL].append((HEX, unit, old))
                _shift(world, unit, old, hex)
                _forget(world, self._outdated_by_moving[world[SIDE][unit]])

    def _bring_on(self, world: World, unit: int, hex: int | None) -> None:
        if hex is None:
            raise Failure("this puts a piece where another stands that is not on the map")
        self._change(world, HEX, unit, hex)
        self._change(world, STATUS, unit, self.present)

    def take_off(self, world: World, unit: int, status: Record) -> None:
        """A piece that is taken off remembers its last hex."""
        self._change(world, STATUS, unit, status)

    def create(self, world: World, type: Record, side: int) -> int:
        """A new piece, off the map, numbered within its type."""
        unit = len(world[ID])
        if unit >= pack_limits.PIECES:
            raise Failure(f"there would be more than {unit:,} pieces, which is the limit")
        taken = set(map(str.casefold, world[ID]))
        stem, number = type.id, sum(other.id == type.id for other in world[TYPE]) + 1
        if self.numbers_by_side:
            stem, number = list(self.content.records["sides"])[side], 1
        while f"{stem}_{number}".casefold() in taken:
            number += 1
        return self.add_piece(world, f"{stem}_{number}", type, side)

    def starting_values(self, type: Record) -> dict[int, Any]:
        """By slot, the variables of a new piece."""
        fields = self.content.kinds["units"].fields
        return {
            v.slot: type[v.name] if v.default is None and v.name in fields else v.default
            for v in self.layout.of("unit")
        }

    def add_piece(self, world: World, id: str, type: Record, side: int) -> int:
        unit = len(world[ID])
        self.set(world, ID, (*world[ID], id))
        values = {TYPE: type, SIDE: side, HEX: None, STATUS: self.waiting}
        for slot, value in (values | self.starting_values(type)).items():
            world[slot].append(value)
        world[JOURNAL].append((ID, unit, None))
        self._forget_all(world)
        return unit

    def _change(self, world: World, slot: int, unit: int, value: Any) -> None:
        world[JOURNAL].append((slot, unit, world[slot][unit]))
        self._alter(world, slot, unit, value)
        _forget(world, self.outdates[slot][world[SIDE][unit]])

    def _alter(self, world: World, slot: int, unit: int, value: Any) -> None:
        self._enlist(world, unit, _less)
        world[slot][unit] = value
        self._enlist(world, unit, _with)

    def _enlist(self, world: World, unit: int, edit: Callable[[Any, int], Any]) -> None:
        if world[STATUS][unit] is self.present:
            hex, side = world[HEX][unit], world[SIDE][unit]
            world[PIECES_AT][hex] = edit(world[PIECES_AT][hex], unit)
            world[PIECES_OF][side] = edit(world[PIECES_OF][side], unit)
            if world[TYPE][unit].f_fights:
                world[UNITS_OF][side] = edit(world[UNITS_OF][side], unit)


@inlined
def _forget(world: World, entries: int) -> None:
    if world[VALID] & entries:
        _drop(world, world[VALID] & entries)


def _drop(world: World, entries: int) -> None:
    world[VALID] ^= entries
    memo = world[MEMO]
    while entries:
        entry = entries.bit_length() - 1
        entries ^= 1 << entry
        memo[entry] = UNKNOWN


def _with(pieces: tuple[int, ...], unit: int) -> tuple[int, ...]:
    return tuple(sorted((*pieces, unit)))


def _less(pieces: tuple[int, ...], unit: int) -> tuple[int, ...]:
    at = pieces.index(unit)
    return pieces[:at] + pieces[at + 1 :]


@inlined
def _shift(world: World, unit: int, old: int, hex: int) -> None:
    at = world[PIECES_AT]
    at[old] = () if len(at[old]) == 1 else _less(at[old], unit)
    at[hex] = _with(at[hex], unit) if at[hex] else (unit,)
    world[HEX][unit] = hex
