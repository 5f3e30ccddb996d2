"""Recording why each value came out as it did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from melthoen.core.runtime.operations import say
from melthoen.core.runtime.slots import FIRED, LOG, TRACE, World

_PLACES = ("hex", "area", "direction", "unit")


@dataclass
class Note:
    """One line that took effect, what it gave, and the values that it asked for."""

    clause: Any
    amount: Any
    workings: list["Working"]


@dataclass
class Working:
    """How a value was worked out once."""

    routine: Any
    arguments: tuple[Any, ...]
    result: Any = None
    notes: list[Note] = field(default_factory=list)
    pending: list["Working"] = field(default_factory=list)


class Lookup(NamedTuple):
    """A cell of a table that was read."""

    table: Any
    row: int
    column: int
    at: int
    """How long the log was."""
    depth: int
    """How many values were being worked out."""


class Shape(NamedTuple):
    """An area that a function of the grid alone gave, such as a ring or a cone."""

    area: int
    given: tuple[tuple[str, Any], ...]
    """Each argument that says where, after the name of its type."""


class Recorder:
    def __init__(self) -> None:
        self.open: list[Working] = []
        self.noted: set[Any] = set()
        self.quiet = 0
        """Above 0 while values are asked for that explain nothing."""
        self.verdicts: dict[Any, list[tuple[tuple[Any, ...], bool]]] = {}
        """For each tested part of a condition: what it was asked about, and its answer."""
        self.lookups: list[Lookup] = []
        self.shapes: list[Shape] = []


def looked_up(world: World, table: Any, row: int, column: int) -> Any:
    recorder: Recorder | None = world[TRACE]
    if recorder and not recorder.quiet:
        recorder.lookups.append(Lookup(table, row, column, len(world[LOG]), len(recorder.open)))
    return table.cells[row][column]


def shaped(draw: Callable[..., int], types: list[str]) -> Callable[..., int]:
    """`draw` takes the world, and then an argument of each of these types."""

    def note(world: World, *given: Any) -> int:
        area, recorder = draw(world, *given), world[TRACE]
        if recorder and not recorder.quiet and area:
            places = (pair for pair in zip(types, given, strict=True) if pair[0] in _PLACES)
            recorder.shapes.append(Shape(area, tuple(places)))
        return area

    return note


def traced(compute: Callable[..., Any], routine: Any) -> Callable[..., Any]:
    def work_out(world: World, *arguments: Any) -> Any:
        recorder: Recorder = world[TRACE]
        working = Working(routine, arguments)
        recorder.open.append(working)
        try:
            working.result = compute(world, *arguments)
        finally:
            recorder.open.pop()
        if recorder.open:
            recorder.open[-1].pending.append(working)
        elif not recorder.quiet:
            say(world, working, ())
        return working.result

    return work_out


def count_note(world: World, clause: Any, amount: Any) -> Any:
    world[FIRED] |= clause.bit
    return amount


def trace_note(world: World, clause: Any, amount: Any) -> Any:
    recorder: Recorder = world[TRACE]
    world[FIRED] |= clause.bit
    recorder.noted.add(clause)
    if recorder.open:
        working = recorder.open[-1]
        working.notes.append(Note(clause, amount, working.pending))
        working.pending = []
    return amount


def tested(world: World, part: Any, subjects: tuple[Any, ...], test: Callable[[], bool]) -> bool:
    """Answer one part of a rule's condition, and keep the answer rather than its workings."""
    recorder: Recorder = world[TRACE]
    pending = list(recorder.open[-1].pending) if recorder.open else []
    recorder.quiet += 1
    try:
        answer = bool(test())
    finally:
        recorder.quiet -= 1
    if recorder.open:
        recorder.open[-1].pending = pending
    verdicts = recorder.verdicts.setdefault(part, [])
    if len(verdicts) < 200:
        verdicts.append((subjects, answer))
    return answer
