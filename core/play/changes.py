"""What an order changed, as typed records, each with its cause and a message id.

A game that is watched for changes keeps each write with the line of the rules that made it. The
records are made from those writes only when they are asked for.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from melthoen.core import types
from melthoen.core.language.program import Line, Program
from melthoen.core.packs.content import Record
from melthoen.core.play.actions import Action
from melthoen.core.play.wording import Words
from melthoen.core.runtime.effects import Effect
from melthoen.core.runtime.slots import EFFECTS, HEX, JOURNAL, LOG, OF_PAIRS, STATUS, TERRAIN, World
from melthoen.core.runtime.store import Store
from melthoen.core.translation.language import marked, tr
from melthoen.core.types import Type
from melthoen.grammar.positions import Span


class Cause(NamedTuple):
    order: Action | None
    """None at the start of a game. Its `pieces` are those that acted and were acted on."""
    rule: str | None
    """The innermost rule, action or procedure of a pack. None if the engine did it by itself."""
    place: Span | None

    def cited(self, text: str, words: Words | None = None) -> str:
        """A sentence, followed by the rule and the line behind it if there is one."""
        rule = words.term(self.rule) if words and self.rule else self.rule
        return f"{text}  ({rule}, {self.place})" if rule else text


class Subject(NamedTuple):
    """One variable of the game, or of one piece, side, hex or hexside."""

    owner: str
    """"game", "unit", "side", "hex" or "hexside"."""
    of: Any
    name: str
    type: Type

    def text(self, words: Words) -> str:
        if self.owner == "game":
            return words.term(self.name)
        whose = types.list_of(types.HEX) if self.owner == "hexside" else Type(self.owner)
        return tr(
            "{variable} of {owner}",
            variable=words.term(self.name),
            owner=words.text(self.of, whose),
        )


@dataclass(frozen=True)
class Change:
    cause: Cause
    message_id: ClassVar[str]
    """Its sentence in English, with a named gap for each thing that it is about."""

    def gaps(self, words: Words) -> dict[str, str]:
        raise NotImplementedError

    def text(self, words: Words) -> str:
        return tr(self.message_id, **self.gaps(words))


@dataclass(frozen=True)
class Moved(Change):
    """A walk is one of these for each step."""

    piece: int
    origin: int
    hex: int
    message_id = marked("{piece} moves from {origin} to {hex}")

    def gaps(self, words: Words) -> dict[str, str]:
        hexes = {"origin": words.hex(self.origin), "hex": words.hex(self.hex)}
        return {"piece": words.piece(self.piece), **hexes}


@dataclass(frozen=True)
class EnteredPlay(Change):
    piece: int
    hex: int
    message_id = marked("{piece} enters play in {hex}")

    def gaps(self, words: Words) -> dict[str, str]:
        return {"piece": words.piece(self.piece), "hex": words.hex(self.hex)}


@dataclass(frozen=True)
class LeftPlay(Change):
    piece: int
    hex: int | None
    """Where it last stood, if it ever came on."""
    status: str
    """"eliminated", "left" or "waiting"."""
    old_status: str
    """It is "present" unless the piece was off the map already."""
    message_id = marked("{piece} is out of play: {status}")

    def gaps(self, words: Words) -> dict[str, str]:
        return {"piece": words.piece(self.piece), "status": words.record("statuses", self.status)}


@dataclass(frozen=True)
class VariableSet(Change):
    subject: Subject
    old: Any
    new: Any
    message_id = marked("{subject} goes from {old} to {new}")

    def gaps(self, words: Words) -> dict[str, str]:
        old, new = (words.text(value, self.subject.type) for value in (self.old, self.new))
        return {"subject": self.subject.text(words), "old": old, "new": new}


@dataclass(frozen=True)
class TerrainChanged(VariableSet):
    """What fills a hex, or what lies between two."""


@dataclass(frozen=True)
class EffectChange(Change):
    subject: Subject
    last_turn: int

    def gaps(self, words: Words) -> dict[str, str]:
        return {"subject": self.subject.text(words), "turn": str(self.last_turn)}


@dataclass(frozen=True)
class EffectBegan(EffectChange):
    message_id = marked("a change to {subject} lasts until turn {turn}")


@dataclass(frozen=True)
class EffectLapsed(EffectChange):
    message_id = marked("a change to {subject} lapses")


Tracks = dict[int, list[int | None]]
"""By piece: its hex at first, and after each move, entry or exit. None is off the map."""


def tracks_of(changes: Sequence[Change]) -> Tracks:
    tracks: Tracks = {}
    for change in changes:
        match change:
            case Moved():
                tracks.setdefault(change.piece, [change.origin]).append(change.hex)
            case EnteredPlay():
                tracks.setdefault(change.piece, [None]).append(change.hex)
            case LeftPlay(old_status="present"):
                tracks.setdefault(change.piece, [change.hex]).append(None)
    return tracks


class Write(NamedTuple):
    slot: int
    key: Any
    old: Any
    line: Line | None
    events_before: int


class WriteRecorder:
    """Stands in for the journal during one order, and notes who made each write."""

    def __init__(self, world: World, writes: list[Write], program: Program) -> None:
        self._journal: list[Any] = world[JOURNAL]
        self._world, self._writes, self._program = world, writes, program

    def __len__(self) -> int:
        return len(self._journal)

    def __getitem__(self, part: slice) -> list[Any]:
        return self._journal[part]

    def append(self, entry: tuple[int, Any, Any]) -> None:
        self._journal.append(entry)
        line = self._program.running_line(sys._getframe(1))
        self._writes.append(Write(*entry, line, len(self._world[LOG])))


def changes_of(
    store: Store, world: World, order: Action | None, writes: Sequence[Write]
) -> Iterator[tuple[int, Change]]:
    """Each change of the last step, after the number of events that came before it."""
    told = store.layout.piece_slots | store.layout.hex_slots | {EFFECTS}
    told |= {variable.slot for variable in store.layout.declared}
    writes = [write for write in writes if write.slot in told]
    cells: dict[tuple[int, Any], Any] = {}

    def value(slot: int, key: Any) -> Any:
        return cells[slot, key] if (slot, key) in cells else store.read(world, slot, key)

    written = []
    for write in reversed(writes):
        written.append(value(write.slot, write.key))
        cells[write.slot, write.key] = write.old
    for (slot, key, old, line, events_before), new in zip(writes, reversed(written), strict=True):
        cells[slot, key] = new
        if old == new:
            continue
        cause = Cause(order, line.owner.name, line.span) if line and line.owner else None
        cause = cause or Cause(order, None, None)
        found: Sequence[Change] = ()
        if slot == HEX:
            found = [Moved(cause, key, old, new)] if value(STATUS, key) is store.present else ()
        elif slot == STATUS:
            found = [_status_change(cause, key, value(HEX, key), old, new)]
        elif slot == EFFECTS:
            found = _effect_changes(store, cause, old, new)
        elif slot not in OF_PAIRS or key[0] < key[1]:
            kind = TerrainChanged if slot in (TERRAIN, *OF_PAIRS) else VariableSet
            found = [kind(cause, _subject(store, slot, key), old, new)]
        yield from ((events_before, change) for change in found)


def _subject(store: Store, slot: int, key: Any) -> Subject:
    variable = store.layout.variable(slot)
    return Subject(variable.owner, key, variable.name, variable.type)


def _status_change(cause: Cause, piece: int, hex: Any, old: Record, status: Record) -> Change:
    if status.id == "present":
        return EnteredPlay(cause, piece, hex)
    return LeftPlay(cause, piece, hex, status.id, old.id)


def _effect_changes(
    store: Store, cause: Cause, old: Sequence[Effect], new: Sequence[Effect]
) -> list[Change]:
    before, after = (Counter((e.slot, e.key, e.turn) for e in each) for each in (old, new))
    return [
        kind(cause, _subject(store, slot, key), turn)
        for kind, differing in ((EffectLapsed, before - after), (EffectBegan, after - before))
        for slot, key, turn in differing.elements()
    ]
