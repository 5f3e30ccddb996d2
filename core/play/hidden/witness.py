"""Watching one order of a game that hides something: what each side could see, and when."""

import sys
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import Any, NamedTuple

from melthoen.core import types
from melthoen.core.language.lines import FILE
from melthoen.core.language.program import FAILURES
from melthoen.core.language.symbols import Local, Message
from melthoen.core.play.hidden.masking import Masker
from melthoen.core.play.hidden.memory import Memory
from melthoen.core.runtime.chance import Die
from melthoen.core.runtime.slots import ACTING, HEX, JOURNAL, MEMORIES, World
from melthoen.core.runtime.trace import Working

Entry = tuple[Any, Any]


class Circumstances(NamedTuple):
    """Of one entry of the log."""

    memories: Sequence[Memory]
    acting: int | None
    names: Mapping[Local, Any] = {}
    """What the names in scope held."""
    fooled: frozenset[int] = frozenset()
    """For a working: the sides that would have got another result."""


class Witness(list[Entry]):
    """Stands in for the log during the order."""

    def __init__(self, masker: Masker, world: World, *, is_start: bool) -> None:
        self._masker, self._sight, self._world = masker, masker.sight, world
        self.is_blind = is_start
        """While the game is being set up, when pieces may pass through places that they leave."""
        self.since = len(world[JOURNAL])
        self.before: Sequence[Memory] = world[MEMORIES]
        self.visible = [masker.cards.visible(world, side) for side in self._sight.sides]
        self.circumstances: list[Circumstances] = []
        self.glimpses: list[set[tuple[int, int | None]]] = [set() for _ in self._sight.sides]
        """For each side, every piece that it spotted, with each hex where it did."""
        self.walkers: list[int] = []
        self.is_futile = False
        self._note_glimpses()

    def look(self, among: Sequence[int] | None = None) -> None:
        if not self.is_blind:
            self._sight.look(self._world, among)
            self._note_glimpses()

    def finish(self) -> None:
        self.is_blind = False
        self.look()

    def _note_glimpses(self) -> None:
        for glimpses, memory in zip(self.glimpses, self._world[MEMORIES], strict=True):
            glimpses |= {(at, s.hex) for at, s in enumerate(memory.sightings) if s and s.is_spotted}

    def append(self, entry: Entry) -> None:
        super().append(entry)
        what, names, fooled = entry and entry[0], {}, frozenset[int]()
        if isinstance(what, Message | Die):
            names = _names_of(what.rolled_by if isinstance(what, Die) else what, sys._getframe(1))
            held = [(value, local.type) for local, value in names.items()]
            held += zip(entry[1], what.types, strict=True) if isinstance(what, Message) else ()
            pieces = [piece for pair in held for piece in self._sight.contents.pieces(*pair)]
            # A piece that is coming on is asked about once it has a hex.
            if placed := [piece for piece in pieces if self._world[HEX][piece] is not None]:
                self.look(placed)
        elif isinstance(what, Working) and what.routine.result == types.NUMBER:
            fooled = frozenset(side for side in self._sight.sides if self._fools(what, side))
        world = self._world
        self.circumstances.append(Circumstances(world[MEMORIES], world[ACTING], names, fooled))

    def _fools(self, working: Working, side: int) -> bool:
        """Whether a number rests on something that a side does not know."""
        mask, routine = self._masker.mask(self._world, side), working.routine
        number = {piece: at for at, piece in enumerate(mask.real)}
        pairs = zip(working.arguments, routine.parameters, strict=True)
        given = [self._sight.contents.with_pieces(x, p.type, number.get) for x, p in pairs]
        try:
            ask = self._sight.program.values[routine.name]
            return bool(ask(mask.world, *given) != working.result)
        except FAILURES:
            return True


def _names_of(message: Message, frame: FrameType | None) -> dict[Local, Any]:
    while frame and frame.f_code.co_filename != FILE:
        frame = frame.f_back
    held = frame.f_locals if frame else {}
    return {local: held[local.identifier] for local in message.scope if local.identifier in held}
