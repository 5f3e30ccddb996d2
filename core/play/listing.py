"""The legal orders of a phase, kept up to date by working out again only what a write touched.

The orders of one action that start with one choice make a block. The compiler says which
variables a block can read; running it shows which sides' and which hexes' pieces it looked at.
The journal says what has changed since.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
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
    PIECES_AT,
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


@dataclass(frozen=True, slots=True)
class _Plan:
    """Which actions, by their place in the phase, a set of writes can touch, and how."""

    reopened: list[tuple[int, bool]]
    """Their first choices; with True, only if those looked at the side of a written piece."""
    whole: list[int]
    own: list[int]
    """The blocks of the pieces that were written."""
    others: list[int]
    """The blocks that looked at those pieces' sides."""


def _plan(actions: tuple[ActionCode, ...], shared: int, of_pieces: int) -> _Plan:
    plan = _Plan([], [], [], [])
    for at, action in enumerate(actions):
        first, reads = action.first_reads, action.option_reads
        if shared & first.shared or of_pieces & first.own:
            plan.reopened.append((at, not shared & first.shared))
        if shared & reads.shared or (reads.anyone and of_pieces & reads.own):
            plan.whole.append(at)
            continue
        if of_pieces & reads.own and action.starts_with_piece:
            plan.own.append(at)
        if of_pieces & reads.others:
            plan.others.append(at)
    return plan


class Listing:
    def __init__(self, program: Program, actions: tuple[ActionCode, ...], world: World) -> None:
        self._program, self._actions = program, actions
        self._plans = program.plans.setdefault(actions, {})
        self._piece_slots, self._sides = (
            program.context.layout.piece_slots,
            program.context.store.sides,
        )
        self._opened = [self._open(world, action) for action in actions]
        self._jobs: list[tuple[Any, Any, int]] = []
        """For each block: what lists it, its first choice, and its action's place."""
        self._places: list[dict[Any, int]] = []
        self.verbs: list[Verb] = []
        for at, (action, (firsts, _)) in enumerate(zip(actions, self._opened, strict=True)):
            self._places.append(dict(zip(firsts, count(len(self._jobs)), strict=False)))
            self._jobs += [(action.options, first, at) for first in firsts]
            self.verbs += [action] * len(firsts)
        self._readers: dict[tuple[int, int], set[int]] = {}
        """By action and side, the blocks that have looked at that side's pieces."""
        self._watchers: dict[int, set[int]] = {}
        self._reached: dict[int, int] = {}
        self._rooms: dict[Any, tuple[int, int]] = {}
        size = len(self._jobs)
        self.verbs.append("end")
        self.blocks: list[Sequence[Arguments]] = [()] * size + [((),)]
        self.sizes, self._sides_read = [0] * size + [1], [0] * size
        self._work_out(world, range(size))

    def _open(self, world: World, action: ActionCode) -> tuple[Sequence[Any], int]:
        """An action's first choices, and the sides whose pieces were looked at for them."""
        world[READ] = 0
        firsts = action.firsts(world, ())
        return firsts, -1 if world[READ] & NEARBY or action.first_reads.anyone else world[READ]

    def _work_out(self, world: World, places: Iterable[int]) -> None:
        blocks, sizes, sides_read, jobs = self.blocks, self.sizes, self._sides_read, self._jobs
        world[SEEN].clear()
        world[ROOMS], world[REACHED], world[READ] = self._rooms, 0, 0
        try:
            for at in places:
                options, first, action = jobs[at]
                blocks[at] = block = options(world, (), first)
                sizes[at] = len(block)
                if read := world[READ]:
                    world[READ] = 0
                    if read & ~sides_read[at]:
                        self._note_reads(world, at, action, read)
                if world[REACHED]:
                    self._reached[at], world[REACHED] = world[REACHED], 0
        finally:
            world[ROOMS] = None

    def _note_reads(self, world: World, at: int, action: int, read: int) -> None:
        if read != NEARBY:
            self._sides_read[at] |= read & ~NEARBY
            for side in range(self._sides):
                if read >> side & 1:
                    self._readers.setdefault((action, side), set()).add(at)
        for hex in world[SEEN]:
            self._watchers.setdefault(hex, set()).add(at)
        world[SEEN].clear()

    def update(self, world: World) -> bool:
        """Take in the journal. False means that too much has changed, and a new one is needed."""
        shared = of_pieces = 0
        piece_slots = self._piece_slots
        origins: dict[int, int] = {}
        pieces = set()
        for slot, key, old in world[JOURNAL]:
            if slot in piece_slots:
                of_pieces |= 1 << slot
                pieces.add(key)
                if slot == HEX and key not in origins:
                    origins[key] = old
            else:
                shared |= 1 << slot
        if (shared | of_pieces) & _AFRESH:
            return False
        plan = self._plans.get((shared, of_pieces))
        if plan is None:
            plan = self._plans[shared, of_pieces] = _plan(self._actions, shared, of_pieces)
        hexes, sides = set(origins.values()), set()
        stale: set[Any] = set()
        for piece in pieces:
            hexes.add(world[HEX][piece])
            sides.add(world[SIDE][piece])
            for at in plan.own:
                stale.add(self._places[at].get(piece))
        stale.discard(None)
        hexes.discard(None)
        for at, through_pieces in plan.reopened:
            firsts, sides_read = self._opened[at]
            if not through_pieces or any(sides_read >> side & 1 for side in sides):
                self._opened[at] = self._open(world, self._actions[at])
                if self._opened[at][0] != firsts:
                    return False
        for at in plan.whole:
            stale.update(self._places[at].values())
        for side in sides:
            for at in plan.others:
                if (at, side) in self._readers:
                    stale |= self._readers[at, side]
        for hex in hexes:
            if hex in self._watchers:
                stale |= self._watchers.pop(hex)
        if self._rooms:
            self._update_rooms(world, shared, of_pieces, hexes, stale)
        self._work_out(world, stale)
        return True

    def _update_rooms(
        self, world: World, shared: int, of_pieces: int, hexes: set[int], stale: set[int]
    ) -> None:
        """A block of routes is touched only if a hex in its reach has filled or emptied."""
        program, rooms, changed = self._program, self._rooms, 0
        reads, has_room = program.room_reads, program.pathfinder.has_room
        if shared & reads.shared or of_pieces & program.room_key_slots:
            rooms.clear()
            stale.update(self._reached)
            return
        if not of_pieces & reads.own:
            return
        for key, (piece, full) in rooms.items():
            for hex in hexes:
                is_full = bool(world[PIECES_AT][hex]) and not has_room(world, piece, hex)
                if is_full != full >> hex & 1:
                    full ^= 1 << hex
                    changed |= 1 << hex
                    rooms[key] = piece, full
        if changed:
            stale.update([at for at, area in self._reached.items() if area & changed])
