"""The legal orders of a phase, kept up to date by working out again only what a write touched.

The orders of one action that start with one choice make a block. The compiler says which
variables a block can read; running it shows which sides' and which hexes' pieces it looked at.
The journal says what has changed since.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from melthoen.core.language.program import ActionCode
from melthoen.core.play.actions import Verb
from melthoen.core.play.planning import Plan, Planner
from melthoen.core.runtime import limits
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.piece_costs import SURVEYED, Survey
from melthoen.core.runtime.routes import Moves, Room
from melthoen.core.runtime.slots import (
    HEX,
    JOURNAL,
    NEARBY,
    PHASE,
    PIECES_AT,
    READ,
    ROOMS,
    SEEN,
    SIDE,
    SOUGHT,
    STEPS,
    World,
)
from melthoen.core.runtime.unusual_orders import Effort
from melthoen.core.types import Number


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


class WaysOn(NamedTuple):
    verbs: list[Verb]
    blocks: list[Sequence[Arguments]]
    gave_up_on: ActionCode | None
    """If none was found: an action that has orders which were not tried."""


def ways_on(world: World, actions: Sequence[ActionCode], window: Arguments) -> WaysOn:
    """For a side that must act and has no usual order: some of the others that are legal.

    Every block gets a quick look before any gets a long one.
    """
    verbs: list[Verb] = []
    blocks: list[Sequence[Arguments]] = []
    left = world[STEPS]
    effort = Effort(world, limits.TRIES, 2 * limits.STEPS)
    pending = [(a, first) for a in actions if a.search for first in a.firsts(world, window)]
    while pending and not blocks:
        world[STEPS], unfinished = limits.STEPS, []
        for action, first in pending:
            assert action.search
            effort.gave_up = False
            if block := action.search(world, window, first, effort):
                verbs.append(action)
                blocks.append(block)
            elif effort.gave_up:
                unfinished.append((action, first))
        pending = unfinished
        if effort.each == limits.TRIES:
            break
        effort.each = limits.TRIES
    world[STEPS] = left
    return WaysOn(verbs, blocks, pending[0][0] if pending and not blocks else None)


class Listing:
    def __init__(self, planner: Planner, world: World) -> None:
        self._planner, self._phase = planner, world[PHASE]
        self._opened = [self._open(world, action) for action in planner.actions]
        self._layout = planner.layout(tuple([firsts for firsts, _ in self._opened]))
        size = len(self._layout.firsts)
        self.verbs: list[Verb] = ["end"]
        self.blocks: list[Sequence[Arguments]] = [((),)]
        """Those that hold any order. `verbs`, `sizes` and `_places` run beside it."""
        self.sizes, self._places, self._is_listed = [1], [size], [False] * size
        self._sides_read, self._read = [0] * size, 0
        """All that each block has put in READ, and all that any has."""
        self._watchers: defaultdict[int, tuple[int, ...]] = defaultdict(tuple)
        """By hex, the blocks that have looked at its pieces."""
        self._searchers: set[int] = set()
        """The blocks that have sought routes for more than to list them."""
        self._rooms: dict[Any, Room] | None = {} if planner.keeps_rooms else None
        self._work_out(world, range(size))

    def _open(self, world: World, action: ActionCode) -> tuple[tuple[Any, ...], int]:
        """An action's first choices, and the sides whose pieces were looked at for them."""
        world[READ] = 0
        firsts = tuple(action.firsts(world, ()))
        return firsts, -1 if world[READ] & NEARBY or action.first_reads.anyone else world[READ]

    def _work_out(self, world: World, places: Iterable[int]) -> None:
        options, firsts = self._layout.options, self._layout.firsts
        is_listed, sides_read, seen = self._is_listed, self._sides_read, world[SEEN]
        seen.clear()
        world[ROOMS] = self._rooms
        world[READ] = world[SOUGHT] = 0
        try:
            for at in places:
                block = options[at](world, (), firsts[at])
                if type(block) is Moves:  # it stays listed when empty, since room may be made
                    world[SOUGHT] -= self._rooms is not None
                    self._enter(at, block, block.last.area.bit_count())
                elif block:
                    self._enter(at, block, len(block))
                elif is_listed[at]:
                    self._drop(at)
                if world[READ]:
                    sides_read[at] |= world[READ]
                    self._read |= world[READ]
                    world[READ] = 0
                    if world[SOUGHT]:
                        world[SOUGHT] = 0
                        self._searchers.add(at)
                    while seen:
                        self._watchers[seen.pop()] += (at,)
        finally:
            world[ROOMS] = None

    def _enter(self, at: int, block: Sequence[Arguments], size: int) -> None:
        index = bisect_left(self._places, at)
        if self._is_listed[at]:
            self.blocks[index], self.sizes[index] = block, size
        else:
            self._is_listed[at] = True
            self._places.insert(index, at)
            self.verbs.insert(index, self._layout.verbs[at])
            self.blocks.insert(index, block)
            self.sizes.insert(index, size)

    def _drop(self, at: int) -> None:
        index, self._is_listed[at] = bisect_left(self._places, at), False
        del self._places[index], self.verbs[index], self.blocks[index], self.sizes[index]

    def update(self, world: World) -> bool:
        """Take in the journal. False means that too much has changed, and a new one is needed."""
        if world[PHASE] is not self._phase:
            return False
        journal = world[JOURNAL]
        if not journal:
            return True
        slots, keys, olds = zip(*journal)  # noqa: B905 (`strict` would double the time)
        plan = self._planner.plans.get(slots) or self._planner.plan(slots)
        piece = keys[-1]
        hexes: Collection[Any]
        if plan.is_narrow and keys.count(piece) == plan.of_pieces:
            sides, hex = 2 << world[SIDE][piece], world[HEX][piece]
            stale = {*self._layout.of_piece[piece]} if plan.own else set()
            hexes = (hex, olds[plan.moves[0]]) if plan.moves else (hex,)
            if None in hexes:
                hexes = set(hexes) - {None}
        elif plan.afresh:
            return False
        else:
            hexes, sides, stale = self._touched(world, plan)
        is_wide = sides & self._read or not plan.is_narrow
        if is_wide and not self._widen(world, plan, sides, stale):
            return False
        for hex in hexes:
            if hex in self._watchers:
                stale.update(self._watchers.pop(hex))
        if self._read >> SURVEYED & sides:
            self._update_costs(world, hexes, stale)
        if self._rooms and plan.fills:
            self._update_rooms(world, hexes, stale)
        self._work_out(world, stale)
        return True

    def _touched(self, world: World, plan: Plan) -> tuple[set[int], int, set[int]]:
        """The hexes, the sides and the blocks of the pieces that were written."""
        journal = world[JOURNAL]
        pieces = {key for slot, key, _ in journal if slot in self._planner.piece_slots}
        hexes = {world[HEX][piece] for piece in pieces} | {journal[at][2] for at in plan.moves}
        sides = sum({2 << world[SIDE][piece] for piece in pieces})
        own = {at for piece in pieces if plan.own for at in self._layout.of_piece[piece]}
        return hexes - {None}, sides, own

    def _widen(self, world: World, plan: Plan, sides: int, stale: set[int]) -> bool:
        """Add the blocks that a write touches beyond its own piece. False if the choices change."""
        places, sides_read = self._layout.places, self._sides_read
        for at, through_pieces in plan.reopened:
            firsts, read = self._opened[at]
            if not through_pieces or read & sides:
                self._opened[at] = self._open(world, self._planner.actions[at])
                if self._opened[at][0] != firsts:
                    return False
        for at in plan.whole:
            stale.update(places[at])
        if sides & self._read:
            for at in plan.others:
                stale.update([place for place in places[at] if sides_read[place] & sides])
        if plan.resizes and self._rooms:
            self._rooms.clear()
            listed = zip(self._places, self.blocks, strict=True)
            stale.update(self._searchers, [at for at, block in listed if type(block) is Moves])
        return True

    def _update_costs(self, world: World, hexes: Collection[int], stale: set[int]) -> None:
        """A block of routes is touched only if a step that it could take now costs otherwise."""
        stale |= self._searchers
        known: dict[Survey, tuple[Survey, int, Number]] = {}
        for at, block in zip(self._places, self.blocks):  # noqa: B905
            if type(block) is Moves and at not in stale and (old := block.last.survey):
                routes = block.last
                if old not in known:
                    known[old] = self._planner.piece_costs.outdated(world, routes.unit, old, hexes)
                    self._read |= known[old][0].sides << SURVEYED
                routes.survey, origins, cheapest = known[old]
                if origins and routes.steps_out_of(origins, cheapest):
                    stale.add(at)

    def _update_rooms(self, world: World, hexes: Collection[int], stale: set[int]) -> None:
        """A block of routes is touched only if a hex in its reach has filled or emptied."""
        has_room, pieces_at = self._planner.has_room, world[PIECES_AT]
        for room in self._rooms.values():  # type: ignore[union-attr]
            piece, full = room
            changed = 0
            for hex in hexes:
                if pieces_at[hex] and not has_room(world, piece, hex):
                    if not full >> hex & 1:
                        changed |= 1 << hex
                elif full and full >> hex & 1:
                    changed |= 1 << hex
            if changed:
                room[1] ^= changed
                self._refill(room, changed, stale)

    def _refill(self, room: Room, changed: int, stale: set[int]) -> None:
        """The routes themselves stay as they were, so a block of them needs no new search."""
        stale |= self._searchers
        for index, block in enumerate(self.blocks):
            if type(block) is Moves and block.last.room is room:
                routes = block.last
                if routes.found.floor < changed.bit_length() and routes.reach & changed:
                    self.blocks[index] = block = block.refilled()
                    self.sizes[index] = len(block)
