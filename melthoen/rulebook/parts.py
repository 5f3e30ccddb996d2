"""What a rulebook is made of, whatever form it is then given."""

from dataclasses import dataclass, field

from melthoen.core.api import Game, Record

MARKS = {
    "printed": "stated in the game's own rulebook",
    "inferred": "a best reading of a damaged or unclear passage",
    "designed": "made up by the pack's authors",
}


@dataclass(frozen=True)
class Cell:
    text: str
    mark: str = ""
    """Its source, where that differs from its row's."""
    changed: str = ""
    """If a mod has set it: which, and what it was before."""
    is_figure: bool = False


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
class Listing:
    """Text that keeps its own layout."""

    text: str


Block = Table | Article | Listing


@dataclass
class Chapter:
    part: str
    title: str
    anchor: str
    introduction: str = ""
    blocks: list[Block] = field(default_factory=list)
    is_mod: bool = False


@dataclass(frozen=True)
class Book:
    game: Game
    title: str
    description: str
    credits: tuple[str, ...]
    mods: tuple[str, ...]
    chapters: tuple[Chapter, ...]
