"""Finding the laws that an order has broken, and the line that broke each."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from melthoen.core.diagnostics.errors import Problem
from melthoen.core.language.declarations import Declaration
from melthoen.core.language.program import LawCode, Program
from melthoen.core.play.changes import Write
from melthoen.core.play.wording import Wording
from melthoen.core.runtime import limits
from melthoen.core.runtime.limits import FAILURES
from melthoen.core.runtime.slots import (
    FIRED,
    HEX,
    ID,
    JOURNAL,
    NEARBY,
    PIECES_OF,
    READ,
    SEEN,
    SIDE,
    STATUS,
    STEPS,
    TRACE,
    TURN,
    World,
)
from melthoen.core.types import UNIT
from melthoen.grammar.positions import Span

Subjects = tuple[Any, ...]
"""What a law is asked about: one thing, or none."""


class Breach(NamedTuple):
    law: Declaration
    text: str
    """What is wrong, in the law's own words."""
    turn: int
    rule: str | None
    """The rule, action or procedure that broke it. None if no line of a pack did."""
    place: Span
    """That line, or else the law's."""
    order: str | None = None
    """None before the first order."""

    @property
    def problem(self) -> Problem:
        when = f'by the order "{self.order}"' if self.order else "before the first order"
        message = f'the law "{self.law.name}" is broken in turn {self.turn}, {when}: {self.text}'
        hint = f"mend this line of {self.rule}" if self.rule else "mend the scenario or the rules"
        hint += f'; or, if you mean it, write "remove law {self.law.name}"'
        hint += f" (it is declared at {self.law.span})" if self.rule else ""
        return Problem(self.place, message, hint, "warning")


class Looks:
    """Whose pieces one law has looked at, for each of its subjects."""

    def __init__(self) -> None:
        self.by_hex: dict[int, set[Subjects]] = {}
        self.by_side: dict[Subjects, int] = {}
        """For those that have looked at any side's: READ as they left it."""


class LawWatch:
    """Asks the laws whenever the world has come to rest during one order.

    A law is asked only of those subjects for which something that it read has been written.
    """

    def __init__(
        self,
        program: Program,
        wording: Wording,
        writes: Sequence[Write],
        looks: dict[Declaration, Looks],
        *,
        is_start: bool,
    ) -> None:
        self._is_first = is_start
        self._program, self._wording, self._writes = program, wording, writes
        self._checked, self.looks = 0, looks
        self.breaches: list[Breach] = []

    def check(self, world: World) -> None:
        """What was broken already is not reported again."""
        is_first, self._is_first = self._is_first, False
        writes, self._checked = self._writes[self._checked :], len(self._writes)
        written = sum(1 << slot for slot in {write.slot for write in writes})
        for law in self._program.laws:
            if not (is_first or law.reads & written):
                continue
            culprits = set()
            for subjects, text in self._broken(law, world, self._touched(law, world, writes)):
                culprit = self._culprit(law, subjects, world, writes)
                if (culprit is None and not is_first) or (culprit and id(culprit) in culprits):
                    continue
                culprits.add(id(culprit))
                line = culprit.line if culprit else None
                rule = line.owner.name if line and line.owner else None
                place = line.span if line else law.declaration.span
                self.breaches.append(Breach(law.declaration, text, world[TURN], rule, place))

    def _scratch(self, world: World, writes: Sequence[Write]) -> World:
        """A copy on which the writes can be undone."""
        scratch = self._program.context.store.copy(world)
        scratch[TRACE], scratch[STEPS] = None, limits.STEPS
        scratch[JOURNAL] = [(write.slot, write.key, write.old) for write in writes]
        return scratch

    def _subjects(self, law: LawCode, world: World) -> list[Subjects]:
        """A law about a piece is about those on the map."""
        content = self._program.context.content
        if law.about is None:
            return [()]
        if law.about.name == "record":
            return [(record,) for record in content.records.get(law.about.of, {}).values()]
        every: dict[str, Iterable[int]] = {
            "unit": sorted(piece for own in world[PIECES_OF] for piece in own),
            "side": range(len(self._wording.sides)),
            "hex": content.map.grid.hexes,
        }
        return [(each,) for each in every[law.about.name]]

    def _touched(self, law: LawCode, world: World, writes: Sequence[Write]) -> list[Subjects]:
        columns = self._program.context.layout.piece_slots
        writes = [write for write in writes if law.reads >> write.slot & 1]
        looks = self.looks.get(law.declaration)
        is_wide = law.finds_anyone or any(write.slot not in columns for write in writes)
        if looks is None or is_wide or any(write.slot == SIDE for write in writes):
            self.looks[law.declaration] = Looks()
            return self._subjects(law, world)
        pieces = {write.key for write in writes}
        hexes = {world[HEX][piece] for piece in pieces} | {w.old for w in writes if w.slot == HEX}
        sides = sum({2 << world[SIDE][piece] for piece in pieces})
        found = {subjects for subjects, read in looks.by_side.items() if read & sides}
        found.update(*(looks.by_hex.pop(hex, ()) for hex in hexes))
        if law.about == UNIT:
            found.update((piece,) for piece in pieces)
        present = [each for each in found if not self._is_absent(law, world, each)]
        return sorted(present, key=lambda each: [getattr(one, "index", one) for one in each])

    def _is_absent(self, law: LawCode, world: World, subjects: Subjects) -> bool:
        statuses, present = world[STATUS], self._program.context.store.present
        if law.about != UNIT:
            return False
        return subjects[0] >= len(statuses) or statuses[subjects[0]] is not present

    def _broken(
        self, law: LawCode, world: World, among: Iterable[Subjects]
    ) -> list[tuple[Subjects, str]]:
        """Asking uses up none of the order's steps, and is neither counted nor explained."""
        looks, found = self.looks[law.declaration], []
        outer = world[STEPS], world[TRACE], world[READ], world[SEEN], world[FIRED]
        world[TRACE], world[SEEN] = None, (seen := set[int]())
        try:
            for subjects in among:
                world[STEPS], world[READ] = limits.STEPS, 0
                if (text := self._fault(law, world, subjects)) is not None:
                    found.append((subjects, text))
                if world[READ] & ~NEARBY:
                    looks.by_side[subjects] = world[READ]
                while seen:
                    looks.by_hex.setdefault(seen.pop(), set()).add(subjects)
        finally:
            world[STEPS], world[TRACE], world[READ], world[SEEN], world[FIRED] = outer
        return found

    def _fault(self, law: LawCode, world: World, subjects: Subjects) -> str | None:
        try:
            refusal = law.ask(world, *subjects)
        except FAILURES as error:
            problems = getattr(self._program.failure(error), "problems", None)
            if problems is None:
                raise
            world[READ] = -1
            return f"it cannot be worked out, for {problems[0].message}"
        return self._wording.message(world, *refusal) if refusal else None

    def _culprit(
        self, law: LawCode, subjects: Subjects, world: World, writes: Sequence[Write]
    ) -> Write | None:
        """Take the writes back one by one, until the law holds."""
        scratch, store = self._scratch(world, writes), self._program.context.store
        for at in reversed(range(len(writes))):
            store.undo(scratch, at)
            if law.reads >> writes[at].slot & 1 and writes[at].slot != ID:
                scratch[STEPS] = limits.STEPS
                with suppress(*FAILURES):
                    if self._is_absent(law, scratch, subjects) or not law.ask(scratch, *subjects):
                        return writes[at]
        return None
