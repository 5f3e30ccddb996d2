"""The legal orders of a phase, kept up to date by working out again only what a write touched.

The orders of one action that start with one choice make a block. The compiler says which
variables a block can read; running it shows which sides' and which hexes' pieces it looked at.
The journal says what has changed since.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from melthoen.core.board.grid import area_of
from melthoen.core.language.program import ActionCode
from melthoen.core.play.actions import Verb
from melthoen.core.play.planning import Plan, Planner
from melthoen.core.runtime import limits
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.piece_costs import SURVEYED, Outdated, Prospect, Survey
from melthoen.core.runtime.routes import Moves, Room, Routes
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
    STEPS,
    World,
)
from melthoen.core.runtime.unusual_orders import Effort

_slot_of = itemgetter(0)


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
    def __init__(self, planner: Planner, world: World, earlier: "Listing | None") -> None:
        """The journal holds what has been written since the `earlier` one was up to date."""
        self._planner, self._phase = planner, world[PHASE]
        self._opened = [self._open(world, action) for action in planner.actions]
        self._layout = layout = planner.layout(tuple([firsts for firsts, _ in self._opened]))
        self._sides_read, self._read = [0] * len(layout.blocks), 0
        """All that each block has put in READ, and all that any has."""
        self._watchers: dict[int, tuple[int, ...]] = {}
        """By hex, the blocks that have looked at its pieces."""
        self._rooms: dict[Any, Room] | None = {} if planner.keeps_rooms else None
        if earlier and planner.room_slots.isdisjoint(map(_slot_of, world[JOURNAL])):
            self._rooms = earlier._rooms
        self.blocks: list[Sequence[Arguments]] = []
        """Those that have held any order. `verbs`, `sizes` and `_places` run beside it."""
        self.sizes: list[int] = []
        self._places: list[int] = []
        self._list_all(world)
        self.verbs: list[Verb] = [*map(layout.verbs.__getitem__, self._places), "end"]
        """It is never altered, so a list of orders can share it."""
        self.blocks.append(((),))
        self.sizes.append(1)
        self._listed = set(self._places)
        self._places.append(len(layout.blocks))

    def _open(self, world: World, action: ActionCode) -> tuple[tuple[Any, ...], int]:
        """An action's first choices, and the sides whose pieces were looked at for them."""
        world[READ] = 0
        firsts = tuple(action.firsts(world, ()))
        return firsts, -1 if world[READ] & NEARBY or action.first_reads.anyone else world[READ]

    def _list_all(self, world: World) -> None:
        world[SEEN].clear()
        world[ROOMS], world[READ] = self._rooms, 0
        try:
            for at, options, first in self._layout.blocks:
                block = options(world, (), first)
                if type(block) is Moves:  # it is listed even when empty, since room may be made
                    self.sizes.append(block.last.area.bit_count())
                    self.blocks.append(block)
                    self._places.append(at)
                elif block:
                    self.sizes.append(len(block))
                    self.blocks.append(block)
                    self._places.append(at)
                if read := world[READ]:
                    world[READ] = 0
                    self._sides_read[at] = read
                    self._read |= read
                    if world[SEEN]:
                        self._watch(world[SEEN], at)
        finally:
            world[ROOMS] = None

    def _list_again(self, world: World, stale: Iterable[int]) -> None:
        known, places = self._layout.blocks, self._places
        world[SEEN].clear()
        world[ROOMS] = self._rooms
        world[READ] = 0
        try:
            for at in stale:
                _, options, first = known[at]
                block = options(world, (), first)
                if at in self._listed:
                    index = bisect_left(places, at)
                    self.blocks[index] = block
                    is_moves = type(block) is Moves
                    self.sizes[index] = block.last.area.bit_count() if is_moves else len(block)
                elif type(block) is Moves or block:
                    self._insert(at, block)
                if read := world[READ]:
                    world[READ] = 0
                    if read != self._sides_read[at]:
                        self._sides_read[at] |= read
                        self._read |= read
                    if world[SEEN]:
                        self._watch(world[SEEN], at)
        finally:
            world[ROOMS] = None

    def _watch(self, seen: set[int], at: int) -> None:
        watchers, block = self._watchers, (at,)
        for hex in seen:
            watchers[hex] = watchers[hex] + block if hex in watchers else block
        seen.clear()

    def _insert(self, at: int, block: Sequence[Arguments]) -> None:
        index = bisect_left(self._places, at)
        self._listed.add(at)
        self.verbs = self.verbs.copy()
        self.verbs.insert(index, self._layout.verbs[at])
        self._places.insert(index, at)
        self.blocks.insert(index, block)
        self.sizes.insert(index, len(block))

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
            pieces: Collection[int] = (piece,)
            stale = {*self._layout.of_piece[piece]} if plan.own else set()
            hexes = (hex, olds[plan.moves[0]]) if plan.moves else (hex,)
            if None in hexes:
                hexes = set(hexes) - {None}
        elif plan.afresh:
            return False
        else:
            pieces, hexes, sides, stale = self._touched(world, plan)
        is_wide = sides & self._read or not plan.is_narrow
        if is_wide and not self._widen(world, plan, sides, stale):
            return False
        for hex in hexes:
            if hex in self._watchers:
                stale.update(self._watchers.pop(hex))
        if self._planner.piece_costs and self._read >> SURVEYED & area_of(pieces):
            self._update_costs(world, area_of(pieces), hexes, stale)
        if self._rooms and plan.fills:
            self._update_rooms(world, hexes, stale)
        self._list_again(world, stale)
        return True

    def _touched(self, world: World, plan: Plan) -> tuple[set[int], set[int], int, set[int]]:
        """The pieces that were written, and their hexes, sides and blocks."""
        journal = world[JOURNAL]
        pieces = {key for slot, key, _ in journal if slot in self._planner.piece_slots}
        hexes = {world[HEX][piece] for piece in pieces} | {journal[at][2] for at in plan.moves}
        sides = sum({2 << world[SIDE][piece] for piece in pieces})
        own = {at for piece in pieces if plan.own for at in self._layout.of_piece[piece]}
        return pieces, hexes - {None}, sides, own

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
            moves = [at for at, block in listed if type(block) is Moves]
            stale.update(self._layout.searchers, moves)
        return True

    def _update_costs(
        self, world: World, pieces: int, hexes: Collection[int], stale: set[int]
    ) -> None:
        """A block of routes is touched only if a step that it could take now costs otherwise."""
        stale.update(self._layout.searchers)
        costs = self._planner.piece_costs
        known: dict[Survey, Outdated] = {}
        for at, block in zip(self._places, self.blocks):  # noqa: B905
            if type(block) is Moves and at not in stale and (old := block.last.survey):
                routes = block.last
                if old not in known:
                    known[old] = costs.outdated(world, routes.unit, old, hexes)
                prospect, starts, origins, cheapest = known[old]
                if (
                    not prospect
                    or (starts and starts >> routes.found.start & 1)
                    or (origins and routes.steps_out_of(origins, cheapest))
                    or (prospect.personal & pieces and not self._is_same(world, routes, prospect))
                ):
                    stale.add(at)
                else:
                    routes.survey = prospect.survey
        for prospect, *_ in known.values():
            self._read |= prospect.minded << SURVEYED if prospect else 0

    def _is_same(self, world: World, routes: Routes, prospect: Prospect) -> bool:
        """Whether a piece's own map is as it was. The same answers give the very same one."""
        return self._planner.piece_costs.own_map(world, routes.unit, prospect) is routes.costs

    def _update_rooms(self, world: World, hexes: Collection[int], stale: set[int]) -> None:
        """A block of routes is touched only if a hex in its reach has filled or emptied."""
        has_room, pieces_at = self._planner.has_room, world[PIECES_AT]
        for room in self._rooms.values():  # type: ignore[union-attr]
            full, changed = room.hexes, 0
            for hex in hexes:
                if pieces_at[hex] and not has_room(world, room.piece, hex):
                    if hex not in full:
                        full.add(hex)
                        changed |= 1 << hex
                elif hex in full:
                    full.remove(hex)
                    changed |= 1 << hex
            if changed:
                room.area ^= changed
                self._refill(room, changed, stale)

    def _refill(self, room: Room, changed: int, stale: set[int]) -> None:
        """The routes themselves stay as they were, so a block of them needs no new search."""
        stale.update(self._layout.searchers)
        for index, block in enumerate(self.blocks):
            if type(block) is Moves and block.last.room is room:
                routes = block.last
                if routes.found.floor < changed.bit_length() and routes.reach & changed:
                    self.blocks[index] = block = block.refilled()
                    self.sizes[index] = len(block)
