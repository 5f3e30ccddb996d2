"""A table of the rules with the cell that was read, as the story of an order shows it."""

from typing import Any

from melthoen.core.api import Axis, Record, State, Table, told_range
from melthoen.core.api.explanations import Lookup
from melthoen.pages.descriptions import heading, id_words

_MOST_ROWS = _MOST_COLUMNS = 12
_SHORT = 8
"""In a table with columns, records with a longer name are told by their ids."""


def cell_line(state: State, lookup: Lookup) -> dict[str, Any]:
    """Of a large table, only the part around the cell."""
    table: Table = lookup.table
    rows = _around(lookup.row, len(table.cells), _MOST_ROWS)
    columns = _around(lookup.column, len(table.cells[0]), _MOST_COLUMNS)
    cells = _worded(state, table, [[table.cells[row][at] for at in columns] for row in rows])
    found = table.cells[lookup.row][lookup.column]
    values = zip(table.parts, found, strict=True) if table.parts else [("", found)]
    content = state.game.content

    def label(axis: Axis, at: int) -> str:
        return told_range(id_words(content, axis.type.of, axis.labels[at]))

    return {
        "kind": "cell",
        "name": heading(table.name or content.spoken(table.id)),
        "about": table.description,
        "columns": [label(table.columns, at) for at in columns] if table.columns else [],
        "rows": [[label(table.rows, at), *row] for at, row in zip(rows, cells, strict=True)],
        "at": [lookup.row - rows.start, lookup.column - columns.start],
        "result": ", ".join(
            f"{content.spoken(part)} {state.words.text(value, table.type)}".strip()
            for part, value in values
        ),
    }


def _around(at: int, count: int, most: int) -> range:
    first = max(0, min(at - most // 2, count - most))
    return range(first, min(count, first + most))


def _worded(state: State, table: Table, cells: list[list[Any]]) -> list[list[str]]:
    parted = [[cell if table.parts else (cell,) for cell in row] for row in cells]
    values = [value for row in parted for cell in row for value in cell]
    by_id = table.columns and any(isinstance(v, Record) and len(v.name) > _SHORT for v in values)

    def words(value: Any) -> str:
        if by_id and value:
            return id_words(state.game.content, value.section, value.id)
        return state.words.text(value, table.type)

    return [["/".join(map(words, cell)) for cell in row] for row in parted]
