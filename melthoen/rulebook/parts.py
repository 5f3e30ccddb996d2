"""What a rulebook is made of, whatever form it is then given."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from melthoen.core.api import Game, Record, marked, tr
from melthoen.core.api.catalogue import Declaration
from melthoen.prose.marks import Stretch, stretches
from melthoen.prose.steps import Step

MARKS = {
    "printed": marked("stated in the game's own rulebook"),
    "inferred": marked("a best reading of a damaged or unclear passage"),
    "designed": marked("made up by the pack's authors"),
}
_MARK_NAMES = {
    "printed": marked("printed"),
    "inferred": marked("inferred"),
    "designed": marked("designed"),
    "": marked("unmarked"),
}


def mark_text(source: str) -> str:
    """Such as "printed 1.6", in the language in use."""
    word, space, section = source.partition(" ")
    return tr(_MARK_NAMES.get(word, word)) + space + section


@dataclass(frozen=True)
class Cell:
    text: str
    mark: str = ""
    """Its source, where that differs from its row's."""
    changed: str = ""
    """If a mod has set it: which, and what it was before."""
    is_figure: bool = False
    is_new: bool = False
    """Whether it stands beside what it replaces."""


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    mark: str = ""
    note: str = ""
    added_by: str = ""
    record: Record | None = None


@dataclass(frozen=True)
class Table:
    title: str
    description: str
    heads: tuple[str, ...]
    rows: tuple[Row, ...]
    mark: str = ""
    added_by: str = ""
    glossary: tuple[tuple[str, str], ...] = ()
    has_marks: bool = True
    is_short: bool = False
    anchor: str = ""


@dataclass(frozen=True)
class Article:
    """A declaration of the rules language, or the code in a record."""

    kind: str
    name: str
    anchor: str
    description: str
    code: str
    mark: str
    place: str
    usage: str = ""
    changed: str = ""
    touched_by: tuple[tuple[str, str], ...] = ()
    """The name and the anchor of each rule."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    """It may hold the marks of `prose/marks.py`, as may a cell and a step."""
    usage: str = ""
    """How an order is typed."""


@dataclass(frozen=True)
class Heading:
    title: str
    anchor: str = ""
    description: str = ""


@dataclass(frozen=True)
class Sequence:
    """Numbered steps."""

    title: str
    steps: tuple[Step, ...]
    anchor: str = ""
    description: str = ""
    mark: str = ""
    mod: str = ""
    """The mod that adds or replaces it."""
    is_short: bool = False
    """Whether it is one of several under a heading, which may stand side by side."""
    given: str = ""
    """What it is told by whatever leads to it."""


Block = Table | Article | Paragraph | Heading | Sequence


@dataclass(eq=False)
class Chapter:
    part: str
    title: str
    anchor: str
    introduction: str = ""
    blocks: list[Block] = field(default_factory=list)
    is_mod: bool = False
    number: int = 0
    """The chapters of the rules as written have none, and are not printed."""


@dataclass(frozen=True)
class Book:
    game: Game
    title: str
    description: str
    credits: tuple[str, ...]
    mods: tuple[str, ...]
    chapters: tuple[Chapter, ...]
    places: dict[str, tuple[str, Chapter]]
    """The anchor and the chapter of each thing that a sentence can name."""

    @cached_property
    def has_marks(self) -> bool:
        """Whether any of its own packs says where a rule or a figure comes from."""
        records = (one for kind in self.game.content.records.values() for one in kind.values())
        rules = (found for found in self.game.rules if found.source)
        return any(rules) or any(one["source"][:5] in ("print", "infer") for one in records)

    def stretches(self, sentence: str, here: Chapter) -> Iterator[tuple[Stretch, str, int]]:
        """Each with its anchor, if it has one, and its chapter's number, if that is another."""
        for stretch in stretches(sentence):
            anchor, chapter = self.places.get(stretch.target or "", ("", here))
            is_figure = (stretch.target or "").startswith(("constant-", "kind-dice", "table-"))
            yield stretch, anchor, 0 if chapter is here or is_figure else chapter.number


def with_notes(
    steps: Iterable[Step], told: set[Declaration]
) -> Iterator[tuple[Step, Declaration | None]]:
    """Each step with the rule that adds it, unless that is among those `told` already."""
    for step in steps:
        is_new = step.rule is not None and step.rule not in told
        told.update(filter(None, [step.rule]))
        yield step, step.rule if is_new else None
