"""Finding the laws that an order has broken, and the line that broke each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from melthoen.core.diagnostics.errors import Problem
from melthoen.core.language.declarations import Declaration
from melthoen.core.language.program import FAILURES, LawCode, Program
from melthoen.core.play.changes import Write
from melthoen.core.play.wording import Wording
from melthoen.core.runtime import limits
from melthoen.core.runtime.slots import ID, JOURNAL, PIECES_OF, STEPS, TRACE, TURN, World
from melthoen.core.types import UNIT
from melthoen.grammar.positions import Span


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


class LawWatch:
    """Asks the laws whenever the world has come to rest during one order."""

    def __init__(
        self, program: Program, wording: Wording, writes: Sequence[Write], *, is_start: bool
    ) -> None:
        self._is_first = is_start
        self._program, self._wording, self._writes = program, wording, writes
        self._checked = 0
        self.breaches: list[Breach] = []

    def check(self, world: World) -> None:
        """What was broken already is not reported again."""
        is_first, self._is_first = self._is_first, False
        writes, self._checked = self._writes[self._checked :], len(self._writes)
        written = sum(1 << slot for slot in {write.slot for write in writes})
        laws = [law for law in self._program.laws if is_first or law.reads & written]
        if not laws:
            return
        scratch = self._scratch(world, ())
        for law in laws:
            culprits = set()
            for subjects, text in self._broken(law, scratch):
                culprit = self._culprit(law, subjects, world, writes)
                if (culprit is None and not is_first) or (culprit and id(culprit) in culprits):
                    continue
                culprits.add(id(culprit))
                line = culprit.line if culprit else None
                rule = line.owner.name if line and line.owner else None
                place = line.span if line else law.declaration.span
                self.breaches.append(Breach(law.declaration, text, world[TURN], rule, place))

    def _scratch(self, world: World, writes: Sequence[Write]) -> World:
        """A copy, so that asking a law uses up no steps, and is neither counted nor explained."""
        scratch = self._program.context.store.copy(world)
        scratch[TRACE], scratch[STEPS] = None, limits.STEPS
        scratch[JOURNAL] = [(write.slot, write.key, write.old) for write in writes]
        return scratch

    def _subjects(self, law: LawCode, world: World) -> list[tuple[Any, ...]]:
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

    def _is_absent(self, law: LawCode, world: World, subjects: tuple[Any, ...]) -> bool:
        return law.about == UNIT and not any(subjects[0] in own for own in world[PIECES_OF])

    def _broken(self, law: LawCode, world: World) -> Iterator[tuple[tuple[Any, ...], str]]:
        for subjects in self._subjects(law, world):
            world[STEPS] = limits.STEPS
            try:
                refusal = law.ask(world, *subjects)
            except FAILURES as error:
                problems = getattr(self._program.failure(error), "problems", None)
                if problems is None:
                    raise
                yield subjects, f"it cannot be worked out, for {problems[0].message}"
            else:
                if refusal:
                    yield subjects, self._wording.message(world, *refusal)

    def _culprit(
        self, law: LawCode, subjects: tuple[Any, ...], world: World, writes: Sequence[Write]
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
