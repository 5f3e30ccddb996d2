"""The legal orders of a phase, kept up to date by working out again only what a write touched.

The orders of one action that start with one choice make a block. The compiler says which
variables a block can read; running it shows which sides' and which hexes' pieces it looked at.
The journal says what has changed since.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from melthoen.core.language.program import ActionCode, Program
from melthoen.core.play.actions import Verb
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.slots import (
    ACTING,
    HEX,
    ID,
    JOURNAL,
    NEARBY,
    PHASE,
    REACHED,
    READ,
    ROOMS,
    SEEN,
    SIDE,
    TYPE,
    World,
)

_AFRESH = 1 << PHASE | 1 << ACTING | 1 << ID | 1 << TYPE | 1 << SIDE


def plain_blocks(
    world: World, actions: Sequence[ActionCode], window: Arguments, piece: int | None = None
) -> tuple[list[Verb], list[Sequence[Arguments]]]:
    """Every block, or those that start with one piece, with no cache."""
    verbs: list[Verb] = []
    blocks = []
    for action in actions:
        if piece is not None and not action.starts_with_piece:
            continue
        firsts = action.firsts(world, window)
        for first in firsts if piece is None else (piece,) * (piece in firsts):
            if block := action.options(world, window, first):
                verbs.append(action)
                blocks.append(block)
    return verbs, blocks


@dataclass(slots=True)
class _Part:
    """The blocks of one action."""

    action: ActionCode
    firsts: Sequence[Any]
    sides_read: int
    places: range
    by_piece: dict[int, int]
    readers: dict[int, set[int]] = field(default_factory=dict)
    """By side, the blocks that have looked at its pieces."""


class Listing:
    def __init__(self, program: Program, actions: Sequence[ActionCode], world: World) -> None:
        self._program, self._piece_slots = program, program.context.layout.piece_slots
        self._everyone = (1 << program.context.store.sides) - 1
        self._parts: list[_Part] = []
        self._owners: list[_Part] = []
        self._firsts: list[Any] = []
        self._watchers: dict[int, set[int]] = {}
        self._reached: dict[int, int] = {}
        self._rooms: dict[Any, tuple[int, int]] = {}
        for action in actions:
            firsts, sides = self._open(world, action)
            places = range(len(self._firsts), len(self._firsts) + len(firsts))
            by_piece = dict(zip(firsts, places, strict=True)) if action.starts_with_piece else {}
            self._parts.append(_Part(action, firsts, sides, places, by_piece))
            self._owners += self._parts[-1:] * len(firsts)
            self._firsts += firsts
        self.verbs: list[Verb] = [*(part.action for part in self._owners), "end"]
        self.blocks: list[Sequence[Arguments]] = [()] * len(self._firsts) + [((),)]
        self.sizes = [0] * len(self._firsts) + [1]
        self._sides_read = [0] * len(self._firsts)
        self._work_out(world, range(len(self._firsts)))

    def _open(self, world: World, action: ActionCode) -> tuple[Sequence[Any], int]:
        world[READ] = 0
        firsts = action.firsts(world, ())
        anyone = world[READ] & NEARBY or action.first_reads.anyone
        return firsts, self._everyone if anyone else world[READ]

    def _work_out(self, world: World, places: Any) -> None:
        seen, blocks, sizes, sides_read = world[SEEN], self.blocks, self.sizes, self._sides_read
        owners, firsts = self._owners, self._firsts
        seen.clear()
        world[ROOMS] = self._rooms
        world[REACHED] = 0
        try:
            for at in places:
                part = owners[at]
                world[READ] = 0
                blocks[at] = block = part.action.options(world, (), firsts[at])
                sizes[at] = len(block)
                if read := world[READ] & ~sides_read[at]:
                    sides_read[at] |= read & self._everyone
                    for side in range(self._everyone.bit_length()):
                        if read >> side & 1:
                            part.readers.setdefault(side, set()).add(at)
                    for hex in seen:
                        self._watchers.setdefault(hex, set()).add(at)
                    seen.clear()
                if world[REACHED]:
                    self._reached[at], world[REACHED] = world[REACHED], 0
        finally:
            world[ROOMS] = None

    def update(self, world: World) -> bool:
        """Take in the journal. False means that too much has changed, and a new one is needed."""
        shared, piece_slots = 0, self._piece_slots
        pieces: dict[int, int] = {}
        hexes = set()
        for slot, key, old in world[JOURNAL]:
            if slot in piece_slots:
                written = pieces.get(key, 0)
                if slot == HEX and not written >> HEX & 1:
                    hexes.add(old)
                pieces[key] = written | 1 << slot
            else:
                shared |= 1 << slot
        of_pieces, by_side = 0, {}
        for piece, written in pieces.items():
            side = world[SIDE][piece]
            by_side[side] = by_side.get(side, 0) | written
            of_pieces |= written
            hexes.add(world[HEX][piece])
        if (shared | of_pieces) & _AFRESH:
            return False
        hexes.discard(None)
        stale: set[int] = set()
        for part in self._parts:
            first, reads = part.action.first_reads, part.action.option_reads
            if shared & first.shared or (
                of_pieces & first.own
                and any(w & first.own and part.sides_read >> s & 1 for s, w in by_side.items())
            ):
                firsts, part.sides_read = self._open(world, part.action)
                if firsts != part.firsts:
                    return False
            if shared & reads.shared or (reads.anyone and of_pieces & reads.own):
                stale.update(part.places)
            elif of_pieces & reads.own:
                for piece, written in pieces.items():
                    if written & reads.own and piece in part.by_piece:
                        stale.add(part.by_piece[piece])
                for side, written in by_side.items():
                    if written & reads.others and side in part.readers:
                        stale |= part.readers[side]
        for hex in hexes:
            if hex in self._watchers:
                stale |= self._watchers.pop(hex)
        if self._rooms:
            self._update_rooms(world, shared, hexes, stale)
        self._work_out(world, stale)
        return True

    def _update_rooms(self, world: World, shared: int, hexes: set[int], stale: set[int]) -> None:
        pathfinder, rooms = self._program.pathfinder, self._rooms
        key_of = pathfinder.tuning.room_key
        assert key_of
        touched = changed = 0
        for hex in hexes:
            touched |= 1 << hex
        for key, (piece, full) in rooms.items():
            if shared & self._program.room_reads.shared or key_of(world, piece) != key:
                rooms.clear()
                stale.update(self._reached)
                return
            now = full ^ (full & touched) | pathfinder.full_among(world, piece, hexes)
            if now != full:
                rooms[key] = piece, now
                changed |= now ^ full
        if changed:
            stale.update([at for at, area in self._reached.items() if area & changed])
