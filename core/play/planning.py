"""What a listing needs to know of a phase's actions that holds from game to game."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from melthoen.core.language.program import ActionCode, Program
from melthoen.core.play.actions import Verb
from melthoen.core.runtime.slots import ACTING, HEX, ID, ORDERS_GIVEN, PHASE, SIDE, TYPE

_AFRESH = 1 << PHASE | 1 << ACTING | 1 << ID | 1 << TYPE | 1 << SIDE
_KEPT_ENTRIES = 50_000
"""Writes in all of a phase's plans, or blocks in all its layouts."""


@dataclass(slots=True)
class Plan:
    """Which actions, by their place in the phase, a run of writes can touch, and how."""

    of_pieces: int
    """How many of the writes are to pieces."""
    moves: list[int]
    """The places of the writes that moved one."""
    afresh: bool
    fills: bool
    """Whether the hexes of the written pieces may have filled or emptied."""
    resizes: bool
    """Whether any hex may have."""
    own: bool = False
    """Whether it touches the blocks of the pieces that were written."""
    others: list[int] = field(default_factory=list)
    """The blocks that looked at those pieces' sides."""
    whole: list[int] = field(default_factory=list)
    reopened: list[tuple[int, bool]] = field(default_factory=list)
    """Their first choices; with True, only if those looked at the side of a written piece."""
    is_narrow: bool = False
    """Whether it ends at a piece, has no other keys, and touches only `own` and `others`."""


class Layout:
    """The place of each block, for some first choices of each action."""

    def __init__(
        self, actions: tuple[ActionCode, ...], firsts: tuple[tuple[Any, ...], ...]
    ) -> None:
        self.blocks: list[tuple[int, Any, Any]] = []
        """For each: its place, what lists it, and its first choice."""
        self.verbs: list[Verb] = []
        self.places: list[range] = []
        self.of_piece: defaultdict[int, tuple[int, ...]] = defaultdict(tuple)
        self.searchers: list[int] = []
        """The blocks that can seek routes for more than to list them."""
        for action, choices in zip(actions, firsts, strict=True):
            self.places.append(range(len(self.blocks), len(self.blocks) + len(choices)))
            self.blocks += zip(self.places[-1], repeat(action.options), choices)
            self.verbs += [action] * len(choices)
            self.searchers += self.places[-1] if action.weighs_routes else ()
            if action.starts_with_piece:
                for piece, place in zip(choices, self.places[-1], strict=True):
                    self.of_piece[piece] += (place,)


class Planner:
    def __init__(self, program: Program, actions: tuple[ActionCode, ...]) -> None:
        self._program, self.actions = program, actions
        self.piece_slots = program.context.layout.piece_slots
        self.has_room = program.pathfinder.has_room
        self.piece_costs = program.pathfinder.piece_costs
        self.keeps_rooms = bool(program.pathfinder.room_key)
        reads = program.room_reads
        filling = reads.shared | reads.own | 1 << ID | 1 << TYPE | 1 << SIDE
        self.room_slots = frozenset(s for s in range(filling.bit_length()) if filling >> s & 1)
        """Those whose writing can fill or empty a hex."""
        self.plans: dict[tuple[int, ...], Plan] = {}
        self._layouts: dict[tuple[Any, ...], Layout] = {}
        self._entries = 0

    def _make_room(self, entries: int) -> None:
        self._entries += entries + 10
        if self._entries > _KEPT_ENTRIES:
            self.plans.clear()
            self._layouts.clear()
            self._entries = 0

    def layout(self, firsts: tuple[tuple[Any, ...], ...]) -> Layout:
        found = self._layouts.get(firsts)
        if found is None:
            found = Layout(self.actions, firsts)
            self._make_room(len(found.blocks))
            self._layouts[firsts] = found
        return found

    def plan(self, slots: tuple[int, ...]) -> Plan:
        """For writes to these slots, in this order."""
        program = self._program
        piece_slots = self.piece_slots
        of_pieces = sum(1 << slot for slot in piece_slots.intersection(slots))
        shared = sum(1 << slot for slot in set(slots) - piece_slots)
        plan = Plan(
            sum(slot in piece_slots for slot in slots),
            [at for at, slot in enumerate(slots) if slot == HEX],
            afresh=bool((shared | of_pieces) & _AFRESH),
            fills=bool(of_pieces & program.room_reads.own),
            resizes=bool(shared & program.room_reads.shared or of_pieces & program.room_key_slots),
        )
        for at, action in enumerate(self.actions):
            first, reads = action.first_reads, action.option_reads
            if shared & first.shared or of_pieces & first.own:
                plan.reopened.append((at, not shared & first.shared))
            if shared & reads.shared or (reads.anyone and of_pieces & reads.own):
                plan.whole.append(at)
                continue
            plan.own |= bool(of_pieces & reads.own and action.starts_with_piece)
            if of_pieces & reads.others:
                plan.others.append(at)
        is_wide = plan.afresh or plan.reopened or plan.whole or plan.resizes
        plan.is_narrow = slots[-1] in piece_slots and not (shared & ~(1 << ORDERS_GIVEN) or is_wide)
        self._make_room(len(slots))
        self.plans[slots] = plan
        return plan
