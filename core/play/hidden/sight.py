"""Asking `spots` and `identifies`, and keeping each side's memory up to date."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from melthoen.core.board.grid import area_of
from melthoen.core.language.program import FAILURES, Program
from melthoen.core.play.hidden.contents import Contents
from melthoen.core.play.hidden.memory import Memory, Sighting
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.slots import (
    HEX,
    ID,
    MEMORIES,
    PIECES_OF,
    SIDE,
    STATUS,
    STEPS,
    TURN,
    TYPE,
    WINDOWS,
    Variable,
    World,
)
from melthoen.core.types import Type


class Sight:
    def __init__(self, program: Program) -> None:
        context = program.context
        self.program, self.store, self.layout = program, context.store, context.layout
        self.content, self.contents = context.content, Contents(context.types)
        self.sides = range(self.store.sides)
        self.hides_pieces = context.book.changes_engines("spots")
        self.hides_types = context.book.changes_engines("identifies")
        self.secrets = {v.slot: v for v in self.layout.declared if v.is_secret}
        self._of_pieces = self.layout.of("unit")
        self._open = [v for v in self._of_pieces if v.is_open]
        names = ["spots"] * self.hides_pieces + ["identifies"] * self.hides_types
        reads = program.reads_of(*names)
        self.reads = (reads.shared | reads.own | 1 << STATUS) * bool(names)
        """One bit for each slot on which it can depend what is seen."""

    def knows(self, world: World, side: int, slot: int, whose: Any) -> bool:
        """False if the variable is a secret, and not the side's own."""
        if (variable := self.secrets.get(slot)) is None:
            return True
        if variable.owner == "unit" and whose is not None:
            return bool(world[SIDE][whose] == side)
        return variable.owner == "side" and whose == side

    def window_types(self, name: str) -> list[Type]:
        return [p.type for p in self.program.context.named["window"][name].parameters]

    def pieces_of_window(self, name: str, given: Iterable[Any]) -> list[int]:
        pairs = zip(given, self.window_types(name), strict=True)
        return [piece for pair in pairs for piece in self.contents.pieces(*pair)]

    def ask(self, world: World, value: str, side: int, piece: int) -> bool:
        """A rule that needs the hex of a piece that has none hides it. Looking costs no steps."""
        if not (self.hides_pieces if value == "spots" else self.hides_types):
            return True
        left, world[STEPS] = world[STEPS], limits.STEPS
        try:
            return bool(self.program.values[value](world, side, piece))
        except FAILURES:
            if world[HEX][piece] is None:
                return False
            raise
        finally:
            world[STEPS] = left

    def looked(self, world: World, side: int, among: Iterable[int] | None = None) -> Memory:
        """A side's memory once it has looked for every piece, or some. Nothing is written."""
        memory: Memory = world[MEMORIES][side]
        count, hostile = len(world[ID]), self.program.values["hostile"]
        is_enemy = [other != side and hostile(world, side, other) for other in self.sides]
        offered = (window for window in world[WINDOWS][:1] if window[2] == side)
        shown = {
            piece for name, given, _ in offered for piece in self.pieces_of_window(name, given)
        }
        found = [*memory.sightings, *[None] * (count - len(memory.sightings))]
        for piece in range(count) if among is None else among:
            if is_enemy[world[SIDE][piece]]:
                found[piece] = self._sought(world, side, piece, found[piece], piece in shown)
            else:
                found[piece] = self._sighting(world, side, piece, None, identified=True)
        stood = area_of(world[HEX][piece] for piece in world[PIECES_OF][side])
        return memory._replace(
            sightings=tuple(found), trodden=memory.trodden | stood * self.hides_pieces
        )

    def _sought(
        self, world: World, side: int, piece: int, old: Sighting | None, is_shown: bool
    ) -> Sighting | None:
        is_present = world[STATUS][piece] is self.store.present
        was_there = old is not None and old.is_spotted and old.status is self.store.present
        is_met = bool(
            old and old.is_met and (old.hex, old.turn) == (world[HEX][piece], world[TURN])
        )
        has_left = was_there and not is_present
        if is_shown or is_met or has_left or self.ask(world, "spots", side, piece):
            known = bool(old and old.is_identified and not is_present and old.is_current)
            known = known or self.ask(world, "identifies", side, piece)
            new = self._sighting(world, side, piece, old, identified=known)
            return new._replace(is_met=True) if is_met else new
        if old is None or not old.is_spotted:
            return old
        lost = old._replace(is_spotted=False, is_met=False)
        return lost if lost.is_current else lost._replace(is_identified=False)

    def _sighting(
        self, world: World, side: int, piece: int, old: Sighting | None, *, identified: bool
    ) -> Sighting:
        type, variables = (old.type, dict(old.variables)) if old else (None, {})
        owner = world[SIDE][piece]
        for variable in self._of_pieces if identified else self._open:
            value = world[variable.slot][piece]
            if owner == side or variable.slot not in self.secrets:
                variables[variable.slot] = value
            elif variable.type.name == "list":
                variables[variable.slot] = face_down(variable, value)
        type = world[TYPE][piece] if identified else type
        where = world[STATUS][piece], world[HEX][piece], world[TURN]
        return Sighting(owner, *where, type, variables, is_identified=identified)

    def look(self, world: World, among: Iterable[int] | None = None) -> None:
        """Every side looks, and remembers what it sees."""
        among = None if among is None else list(among)
        self.store.set(world, MEMORIES, tuple(self.looked(world, s, among) for s in self.sides))

    def remember(self, world: World, side: int, **changes: Any) -> None:
        memories = list(world[MEMORIES])
        memories[side] = memories[side]._replace(**changes)
        self.store.set(world, MEMORIES, tuple(memories))

    def show(self, world: World, side: int, piece: int) -> None:
        """A side has run into a piece, and spots it until it moves or the turn ends."""
        if world[STATUS][piece] is self.store.present:
            sightings = list(self.looked(world, side, [piece]).sightings)
            found = self._sought(world, side, piece, sightings[piece], is_shown=True)
            sightings[piece] = found and found._replace(is_met=True)
            self.remember(world, side, sightings=tuple(sightings))

    @contextmanager
    def lifted(self, world: World, pieces: Iterable[int]) -> Iterator[None]:
        """Have some pieces off the map for a question. All that is written meanwhile is undone."""
        kept = {s: world[s] for s in (slots.JOURNAL, STEPS, slots.FIRED, slots.ROOMS)}
        world[slots.JOURNAL], world[STEPS], world[slots.ROOMS] = [], limits.STEPS, None
        mark = self.store.mark(world)
        try:
            for piece in pieces:
                self.store.take_off(world, piece, self.store.waiting)
            yield
        finally:
            self.store.rewind(world, mark)
            for slot, value in kept.items():
                world[slot] = value

    def unspotted(self, world: World, memory: Memory) -> list[int]:
        """The pieces on the map that a side does not see."""
        present = (piece for pieces in world[PIECES_OF] for piece in pieces)
        return [p for p in present if not ((found := memory.of(p)) and found.is_spotted)]


def face_down(variable: Variable, value: Any) -> Any:
    """A secret as others know it: a list has None for each item, and anything else is None."""
    return (None,) * len(value or ()) if variable.type.name == "list" else None
