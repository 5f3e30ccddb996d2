"""The types that fields, variables and rules share, and how each is held in Python.

    number     int, Fraction or NEVER       hex        int: row * columns + column, from 0
    flag       bool                         area       int: one bit for each hex
    text       str                          direction  int: 0 to 5, clockwise
    unit       int: the piece's index       side       int: the side's index
    record     Record                       list       tuple
    bundle     tuple, in field order        per        Per: record id -> item
    table      Bands                        code       Code

An optional value that is absent is None.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

Number = int | Fraction | float
NEVER = math.inf
"""The number `never`: more than any other. It is the only float that a game holds."""


@dataclass(frozen=True, slots=True)
class Type:
    """A type. `of` is the section of a record or of a `per`'s keys, or the name of a bundle."""

    name: str
    of: str = ""
    item: "Type | None" = None
    optional: bool = False

    def or_nothing(self) -> "Type":
        return replace(self, optional=True)

    def present(self) -> "Type":
        return replace(self, optional=False) if self.optional else self


class Per(dict[str, Any]):
    """A value for each record of a section. None is ever changed, so it can be part of a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


NUMBER = Type("number")
FLAG = Type("flag")
TEXT = Type("text")
HEX = Type("hex")
AREA = Type("area")
DIRECTION = Type("direction")
UNIT = Type("unit")
SIDE = Type("side")
CODE = Type("code")


def record_of(section: str) -> Type:
    return Type("record", section)


def list_of(item: Type) -> Type:
    return Type("list", item=item)


def plain_number(number: Number) -> int | float | str:
    """A number as JSON and messages give it."""
    if number in (NEVER, -NEVER):
        return "never" if number > 0 else "-never"
    if number != number:
        return "no answer"  # as `never - never` has none
    return int(number) if number == int(number) else round(float(number), 6)
