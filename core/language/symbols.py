"""What the compiler knows of an expression, a name and a compiled function."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from melthoen.core.language.declarations import Clause, Declaration
from melthoen.core.types import Type
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import ABSENT, Node

NOTHING = Type("nothing", optional=True)
EMPTY = Type("list")
"""The type of `[]`, which suits any list and any area."""
VOID = Type("void")
BROKEN = Type("broken")
"""The type of something whose fault has been reported."""

IDENTITY = "*"
"""Read of a piece that is used as itself, and not only for its fields and variables."""
ANYONE = "?"
"""Read by a rule that comes by a piece without looking at a side or a hex."""

Origin = int | None
"""The parameter that something is, if it is one."""


class Fault(Exception):
    """A fault in one line. Without a message, it follows from one already reported."""

    def __init__(self, at: Node | Span | None = None, message: str = "", hint: str = "") -> None:
        super().__init__(message)
        self.span = at.span if isinstance(at, Node) else at
        self.message, self.hint = message, hint


@dataclass(slots=True, eq=False)
class Expr:
    py: ast.expr
    type: Type
    origin: Origin = None
    open: bool = False
    """Whether it may be a roll whose exact result the odds have not yet had to settle."""
    if_true: frozenset[str] = frozenset()
    """What is known to exist if it is true."""
    if_false: frozenset[str] = frozenset()


@dataclass(eq=False)
class Local:
    name: str
    identifier: str
    type: Type
    span: Span
    origin: Origin = None
    open: bool = False
    assignable: bool = False


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    span: Span
    default: Node = ABSENT


class Change(NamedTuple):
    """A write to a variable."""

    slot: int
    whose: int | str | None
    """A parameter by its place, or a piece by its id. None if it could be anyone's."""
    clears: bool
    """Whether what is written may be nothing."""


@dataclass(eq=False)
class Routine:
    """One compiled function, and what the analysis needs to know of it."""

    identifier: str
    name: str
    span: Span
    parameters: tuple[Parameter, ...] = ()
    result: Type | None = None
    """None until it is known."""
    declaration: Declaration | None = None
    acts: bool = False
    reads: set[tuple[int | str, Origin]] = field(default_factory=set)
    """Each slot, or name of a unit type's field, with the parameter that it is read of."""
    writes: set[int] = field(default_factory=set)
    """The slots that its own lines change."""
    changes: set[Change] = field(default_factory=set)
    loose: dict[int, Expr] = field(default_factory=dict)
    """Mentions of a parameter that no read has accounted for."""
    records: dict[int, tuple[Expr, int, str]] = field(default_factory=dict)
    """Each mention of a game variable that holds a record, its slot, and the field that is read."""
    calls: list[tuple["Routine", tuple[Origin, ...]]] = field(default_factory=list)
    weight: int = 1
    """Its own cost in steps, with each loop run once."""
    loops: list[tuple[ast.Constant, int, list["Routine"]]] = field(default_factory=list)
    """For each loop: where its cost goes, its own weight, and what it calls."""


@dataclass
class Meanings:
    """What compiling found the nodes of the rules to mean. The warnings are worked out from it."""

    types: dict[Node, Type] = field(default_factory=dict)
    wanted: dict[Node, Type] = field(default_factory=dict)
    """The type that each was used as."""
    tested: set[Node] = field(default_factory=set)
    """Optional things that are taken to exist, because of an earlier test."""
    locals: dict[Node, Local] = field(default_factory=dict)
    given: dict[Local, list[Node]] = field(default_factory=dict)
    """What a `let` or a loop gives to its name, and then all that is assigned to it."""
    called: dict[Node, Routine] = field(default_factory=dict)
    """By the name in the call."""
    assigned: dict[int, list[Node]] = field(default_factory=dict)
    """By slot, the lines that write it."""
    gaps: dict[Node, list[Node]] = field(default_factory=dict)
    """The formulas in each quoted text."""
    messages: list["Message"] = field(default_factory=list)
    code: dict[Routine, Sequence[Node]] = field(default_factory=dict)
    """The lines of each field that holds code."""
    comparisons: dict[Node, Declaration | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    """A text with gaps. `template` is the text as written."""

    template: str
    parts: tuple[str | int, ...]
    """Plain stretches, and the places of the arguments."""
    names: tuple[str, ...]
    types: tuple[Type, ...]
    owner: Declaration | None
    span: Span
    formulas: tuple[Node, ...] = field(default=(), compare=False)
    """What stands in each gap."""
    scope: tuple[Local, ...] = field(default=(), compare=False)
    """The names that its line can use."""

    @cached_property
    def original(self) -> str:
        """As a `.po` file has it."""
        return "".join(
            re.sub("[{}]", r"\g<0>\g<0>", p) if isinstance(p, str) else f"{{{self.names[p]}}}"
            for p in self.parts
        )

    @cached_property
    def _numbers(self) -> dict[int, bool]:
        """The gaps that hold one, and whether a word follows each."""
        return {
            part: isinstance(after, str) and bool(re.match(r" [^\W\d]", after))
            for part, after in pairwise((*self.parts, ""))
            if isinstance(part, int) and self.types[part].name == "number"
        }

    @property
    def is_plural(self) -> bool:
        return any(self._numbers.values())

    @property
    def counted(self) -> int | None:
        """The gap that chooses its plural form: the first number that a word follows, if any."""
        return max(self._numbers, key=self._numbers.__getitem__, default=None)


@dataclass(frozen=True, eq=False)
class Test:
    """One part of a rule's condition, between its `and`s, and the names that it asks about."""

    clause: Clause
    node: Node
    subjects: tuple[Local, ...]


@dataclass(frozen=True)
class Use:
    """A name in the rules, and what it means there."""

    span: Span
    kind: str
    """A sort of declaration, a section, "constant", "table", "function", "local", and so on."""
    name: str
    declared: Span | None
    description: str = ""
    type: Type | None = None
