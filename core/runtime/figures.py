"""Noting which of the packs' figures the rules read, in the program that counts.

Each figure has a bit in FIRED, above those of the rules, so the caches remember both alike.
"""

from collections.abc import Sequence
from typing import Any

from melthoen.core.packs.content import FIELD_PREFIX, Record
from melthoen.core.runtime.slots import FIRED, World

Figure = tuple[str, str]
"""What holds it, and its name there: ("units.scouts", "range"), ("constants", "toll"),
("tables.results", "3,0") for a row and a column, or ("values", "pace") for a replacement."""


class Figures(dict[Figure, int]):
    """The bit of each figure. It gets one when it is first read, which keeps FIRED short."""

    def __init__(self, rules: int) -> None:
        self._first = rules

    def __missing__(self, figure: Figure) -> int:
        return self.setdefault(figure, 1 << self._first + len(self))

    def among(self, bits: int) -> list[Figure]:
        return sorted(figure for figure, bit in self.items() if bits & bit)


class FieldReader(dict[Record, int]):
    """Reads one field of any record. It keeps the bit for each."""

    def __init__(self, figures: Figures, name: str) -> None:
        self._figures, self._name, self._attribute = figures, name, FIELD_PREFIX + name

    def __missing__(self, record: Record) -> int:
        return self.setdefault(record, self._figures[repr(record.base), self._name])

    def read(self, world: World, record: Record) -> Any:
        world[FIRED] |= self[record]
        return getattr(record, self._attribute)


class CellReader:
    def __init__(self, figures: Figures, table: str, cells: Sequence[Sequence[Any]]) -> None:
        self._figures, self._path, self._cells = figures, f"tables.{table}", cells

    def read(self, world: World, row: int, column: int) -> Any:
        world[FIRED] |= self._figures[self._path, f"{row},{column}"]
        return self._cells[row][column]


def having_read(world: World, bit: int, value: Any) -> Any:
    world[FIRED] |= bit
    return value
