"""What loading gives: every pack merged, checked, and linked into plain Python values.

Values are held as `melthoen.core.types` describes. Nothing here changes once it is built.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from melthoen.core.board.grid import Grid, tidy_label
from melthoen.core.diagnostics.errors import Problem
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.translation.phrasebook import NO_PHRASES, Phrasebook
from melthoen.core.types import Number, Type
from melthoen.grammar.positions import Excerpt, Span

FIELD_PREFIX = "f_"


@dataclass(frozen=True)
class Field:
    """A field of a kind, or a variable."""

    name: str
    type: Type
    span: Span
    description: str = ""
    default: Any = None
    whole: bool = False
    minimum: Number | None = None
    maximum: Number | None = None
    layer: str = ""
    """For a hex variable, the key under `map` that sets it."""
    signature: Excerpt | None = None
    """For code: what it is given and gives, such as `(unit: Unit) gives Flag`."""
    look: Mapping[str, Any] = field(default_factory=dict)
    above: Number | None = None
    never: bool = False
    """Whether a number may be `never`."""
    required: bool = False
    """Whether it has no default and is not optional."""
    source: str = ""
    secret: bool | None = None
    """For a variable. If it is None, it is known wherever its piece is identified."""


@dataclass(frozen=True)
class Kind:
    """A sort of record. `section` is its key in a pack, and `singular` names one of them."""

    section: str
    singular: str
    fields: Mapping[str, Field]
    span: Span
    description: str = ""


class Record:
    """One entry of a section. Compiled rules read field `x` as the attribute `f_x`."""

    phrasebook = NO_PHRASES

    def __init__(self, section: str, id: str, index: int, span: Span) -> None:
        self.section, self.id, self.index, self.span = section, id, index, span
        self.family: frozenset[str] = frozenset([id])
        """Its own id and those of all the records that it extends."""
        self.base = self
        """Itself, or the unit type that this is one piece's altered copy of."""
        self.parent: Record | None = None
        """The record that it extends."""
        self.sources: Mapping[str, str] = {}
        """The marks of single fields, such as "designed 1.6", where they differ from its own."""

    def __getitem__(self, name: str) -> Any:
        return getattr(self, FIELD_PREFIX + name)

    def get(self, name: str) -> Any:
        """The value of a field, or None if its kind has no such field."""
        return getattr(self, FIELD_PREFIX + name, None)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, FIELD_PREFIX + name, value)

    @property
    def name(self) -> str:
        """As a player is told it. The field of that name holds it as it was written."""
        return self.phrasebook.name(self.section, str(self["name"]))

    @property
    def description(self) -> str:
        """As a player is told it."""
        return self.phrasebook.text(self.get("description") or "")

    def is_called(self, text: str) -> bool:
        """Whether that is its id or its name, however it is spaced or capitalised."""
        names = (self.get("name"), self.name) if self.get("name") else ()
        typed, *own = (tidy_label(t.replace("_", "")) for t in (text, self.id, *names))
        return bool(typed) and typed in own

    def __repr__(self) -> str:
        return f"{self.section}.{self.id}"


@dataclass(frozen=True, eq=False)
class Code:
    """The value of a field of type `code`. Records that inherit it share the one object."""

    excerpt: Excerpt
    pack: str


@dataclass(frozen=True)
class Bands:
    """Ranges of numbers, each with a value, from the lowest up.

    A number falls in the last band that starts at or below it, or else in the first.
    """

    starts: tuple[Number, ...]
    labels: tuple[str, ...]
    values: tuple[Any, ...]


@dataclass(frozen=True)
class Faces:
    """What a die shows, by the number of the face that is up."""

    type: Type
    bands: Bands


@dataclass(frozen=True)
class Axis:
    """A table's rows or columns: `Bands` of positions, or positions by record id."""

    type: Type
    labels: tuple[str, ...]
    positions: Bands | Mapping[str, int]


@dataclass(frozen=True)
class Table:
    """`cells[row][column]`, with one column if there is no `columns`.

    With `parts`, each cell is a tuple of that many values of the `type`.
    """

    id: str
    type: Type
    parts: tuple[str, ...]
    rows: Axis
    columns: Axis | None
    cells: tuple[tuple[Any, ...], ...]
    span: Span
    name: str = ""
    description: str = ""
    source: str = ""


@dataclass(frozen=True)
class Constant:
    id: str
    type: Type
    value: Any
    span: Span
    description: str = ""
    source: str = ""


@dataclass(frozen=True)
class Piece:
    """A piece as the scenario lists it. With no `at` it starts waiting, off the map."""

    id: str
    side: int
    type: Record
    """Its unit type, or a copy of that with the fields that the scenario changes."""
    at: int | None
    variables: Mapping[str, Any]
    """The starting value of every unit variable."""
    span: Span


@dataclass(frozen=True)
class Map:
    grid: Grid
    terrain: tuple[Record | None, ...]
    """For each hex; None in a hole."""
    hexsides: Mapping[tuple[int, int], Record]
    """By the pair of hexes, the lower first."""
    layers: Mapping[str, Mapping[int, Any]]
    """By the name of a hex variable, the hexes where the map sets it."""
    name: str = ""
    description: str = ""
    links: Mapping[tuple[int, int], tuple[Record, ...]] = field(default_factory=dict)
    """By the pair of hexes that they join, the lower first."""

    @cached_property
    def places(self) -> dict[Record, list[int]]:
        """Where the layers put each record."""
        found: dict[Record, list[int]] = {}
        for layer in self.layers.values():
            for hex, value in layer.items():
                if isinstance(value, Record):
                    found.setdefault(value, []).append(hex)
        return {record: sorted(set(hexes)) for record, hexes in found.items()}

    def hexes_called(self, text: str) -> list[int]:
        """The hex with a label, or else those where the layers put the record of that name."""
        if (hex := self.grid.find(text)) is not None:
            return [hex]
        called = [record for record in self.places if record.is_called(text)]
        called = [record for record in called if record.id == text] or called
        return sorted({hex for record in called for hex in self.places[record]})


def several_hexes(grid: Grid, text: str, hexes: Sequence[int]) -> str:
    """Why a name cannot stand for one hex."""
    labels = listing(map(grid.label, hexes))
    return f"{quoted(text)} is {len(hexes)} hexes, and one is needed here: {labels}"


@dataclass(frozen=True)
class Pack:
    id: str
    version: str
    rules: tuple[Excerpt, ...]
    """Its `.rules` files and `rules:` blocks, in order of file name."""
    builds_on: frozenset[str]
    """Every pack that it requires or loads `after`, directly or not."""
    span: Span
    is_scenario: bool = False
    shipped: bool = False
    """Whether it is installed, rather than one of the user's own files."""
    language: int = 1
    title: str = ""
    description: str = ""
    author: str = ""
    licence: str = ""
    after: frozenset[str] = frozenset()
    """The packs that it says it loads after, whether they are loaded or not."""
    phrasebook: Phrasebook = field(default=NO_PHRASES, compare=False, repr=False)


@dataclass(frozen=True)
class Function:
    """A plugin's function for the rules language.

    `signature` reads like `fan(centre: Hex, towards: Direction) gives Area`. `call` gets the
    `Grid` and then the arguments, and must give the same result whenever they are the same.
    """

    signature: str
    call: Callable[..., Any]
    description: str = ""


@dataclass(frozen=True)
class Content:
    """All that a set of packs holds. Without a scenario the map is empty and there are no sides."""

    packs: tuple[Pack, ...]
    """In load order, the engine's own first."""
    kinds: Mapping[str, Kind]
    records: Mapping[str, Mapping[str, Record]]
    """By section and id, in order. `sides` and `phases` are here too, the phases in play order."""
    variables: Mapping[str, Mapping[str, Field]]
    """By owner (`game`, `side`, `unit`, `hex`) and name."""
    constants: Mapping[str, Constant]
    tables: Mapping[str, Table]
    regions: Mapping[str, int]
    map: Map
    pieces: tuple[Piece, ...]
    side_variables: tuple[Mapping[str, Any], ...]
    """For each side, the starting value of every side variable."""
    start: Mapping[str, Any]
    """The starting value of every game variable."""
    start_phase: Record | None
    report: Mapping[str, str]
    """Which unit variables a position gives as `strength` and `state`."""
    scenario: str = ""
    title: str = ""
    story: str = ""
    turns: int = 0
    functions: tuple[tuple[str, Function], ...] = ()
    """Each with the name of its plugin."""
    removed: Mapping[tuple[str, str], Span] = field(default_factory=dict)
    """Where each (section, id) that a pack removed was removed."""
    broken: frozenset[str] = frozenset()
    """Names of ids, fields and variables that are missing here because of a reported problem."""
    problems: tuple[Problem, ...] = ()
    look_fields: Mapping[str, Field] = field(default_factory=dict)
    faces: Mapping[str, Faces] = field(default_factory=dict)
    """By id, for the dice that list them."""
    asked_regions: Mapping[str, Field] = field(default_factory=dict)
    """The regions that a pack describes, and that each scenario places."""
    strength: Field | None = None
    """What is reported as strength if that is no variable: a value, or a field of `units`."""
    tree: Node | None = field(default=None, repr=False)
    """The merged YAML, in which each value knows who set it. `provenance` reads it."""
    phrasebook: Phrasebook = field(default=NO_PHRASES, compare=False, repr=False)
    """The titles and descriptions here have been through it already."""

    def spoken(self, id: str) -> str:
        """The id of a variable, a field, a rule or the like, in a player's words."""
        return self.phrasebook.word(id)

    def where(self, *path: str) -> Span | None:
        """Where the value at a path of keys, such as `"units", "scouts", "look"`, was last set."""
        node = self.tree
        for key in path:
            node = node and node.get(key)
        return node.span if node else None
