"""Why a number came out as it did: each line that made it, with its rule and place."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from melthoen.core import types
from melthoen.core.play.wording import Wording, number_text
from melthoen.core.runtime.slots import ID, TYPE, World
from melthoen.core.runtime.trace import Note, Working
from melthoen.core.translation.language import told_mark, tr
from melthoen.grammar.positions import Span

_SIGNS = {
    "base": "",
    "set": "=",
    "multiply": "x",
    "divide": "/",
    "add": "+",
    "subtract": "-",
    "at_least": ">=",
    "at_most": "<=",
}


@dataclass(frozen=True)
class Line:
    amount: str
    """With its sign, such as "x3" or "+1"."""
    label: str
    """The rule's name or, for the first line, what the value starts from."""
    file: str
    line: int
    source: str
    rule: str | None
    words: str = field(default="", compare=False)
    """The label in the language in use."""


@dataclass(frozen=True)
class Account:
    value: str
    about: str
    result: str
    lines: tuple[Line, ...]
    parts: tuple["Account", ...]
    """The accounts of the numbers that went into it."""
    words: str = field(default="", compare=False)
    """The value's name in the language in use."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if k != "words"})

    @property
    def is_telling(self) -> bool:
        """False for a bare zero that no rule has touched."""
        return bool(self.parts or len(self.lines) > 1 or self.result != "0")

    def _rows(self, indent: str) -> Iterator[str]:
        told = tr("{value} is {result}", value=self.words, result=self.result)
        yield f"{indent}{self.about}{': ' * bool(self.about)}{told}"
        width = max((len(line.words) for line in self.lines), default=0)
        for line in self.lines:
            where = f"{line.file}:{line.line}   {told_mark(line.source)}".rstrip()
            yield f"{indent}{line.amount:>5}  {line.words:<{width}}  {where}"
        for part in self.parts:
            yield from part._rows(indent + "    ")

    def __str__(self) -> str:
        return "\n".join(self._rows(""))


def account_of(wording: Wording, world: World, working: Working) -> Account | None:
    """None for a value that is no number."""
    routine = working.routine
    if routine.result != types.NUMBER:
        return None
    lines, inner = _lines(wording, world, working)
    parts = [account_of(wording, world, part) for part in inner]
    about = [
        wording.text(world, argument, parameter.type)
        for argument, parameter in zip(working.arguments, routine.parameters, strict=True)
        if parameter.type in (types.UNIT, types.HEX, types.SIDE)
    ]
    telling = (part for part in parts if part and part.is_telling)
    result = number_text(working.result)
    name = wording.content.phrasebook.term(routine.name)
    return Account(
        routine.name, ", ".join(about), result, lines, tuple(dict.fromkeys(telling)), name
    )


def _lines(
    wording: Wording, world: World, working: Working
) -> tuple[tuple[Line, ...], list[Working]]:
    lines: list[Line] = []
    inner: list[Working] = []
    for note in working.notes:
        clause = note.clause
        if clause.kind == "base" and clause.node.kind == "call" and len(note.workings) == 1:
            (only,) = note.workings
            if only.routine.name == clause.node[0].text and len(only.notes) == 1:
                first, rest = _lines(wording, world, only)
                lines, inner = [*lines, *first], inner + rest
                continue
        if not _changes_nothing(note, working):
            lines.append(_line(wording, world, working, note))
            inner += note.workings
    return tuple(lines), inner


def _changes_nothing(note: Note, working: Working) -> bool:
    kind = note.clause.kind
    if kind in ("at_least", "at_most"):
        return bool(note.amount != working.result)
    return bool(note.amount == {"add": 0, "subtract": 0, "multiply": 1, "divide": 1}.get(kind))


def _line(wording: Wording, world: World, working: Working, note: Note) -> Line:
    clause, amount, sign = note.clause, note.amount, _SIGNS[note.clause.kind]
    if sign in ("+", "-") and amount < 0:
        sign, amount = "+-"[sign == "+"], -amount
    span, label, source, rule = clause.span, clause.rule.name, clause.rule.source, clause.rule.name
    words = ""
    if clause.kind == "base":
        label, rule = clause.node.phrase, None
        if note.workings and (len(label) > 40 or label == clause.rule.name):
            label, words = "from what follows", tr("from what follows")
        label = label if len(label) <= 40 else f"{label[:37]}..."
        if figure := _figure(wording, world, working, note):
            label, words, span, source = figure
    words = words or wording.content.phrasebook.term(label)
    return Line(sign + number_text(amount), label, span.source.name, span.line, source, rule, words)


def _figure(
    wording: Wording, world: World, working: Working, note: Note
) -> tuple[str, str, Span, str] | None:
    """Where a piece's own figure is written, if that is all that the value starts from."""
    node = note.clause.node
    pieces = {
        parameter.name: argument
        for argument, parameter in zip(working.arguments, working.routine.parameters, strict=True)
        if parameter.type == types.UNIT
    }
    content = wording.content
    if node.kind != "field" or node[0].text not in pieces or content.tree is None:
        return None
    unit, name = pieces[node[0].text], node[1].text
    type = world[TYPE][unit].base
    if name not in content.kinds["units"].fields:
        return None
    written = content.tree.part("units").part(type.id).get(name)
    if written and type[name] == note.amount:
        mark = type.sources.get(name, type["source"])
        return name, "", written.key, tr("changed by a mod") if written.replaced else mark
    piece = next((piece for piece in content.pieces if piece.id == world[ID][unit]), None)
    words = tr("{figure} now", figure=content.phrasebook.term(name))
    return f"{name} now", words, piece.span if piece else note.clause.span, ""
