"""The code that reads a figure of the packs. The programs that count and trace note it too."""

import ast

from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.packs.content import FIELD_PREFIX, Table
from melthoen.core.runtime.figures import CellReader, FieldReader, Figure, having_read
from melthoen.core.runtime.trace import looked_up


def read_field(context: Context, record: ast.expr, name: str) -> ast.expr:
    if context.mode != "count":
        return ast.Attribute(record, FIELD_PREFIX + name, ast.Load())
    reader = context.constant(FieldReader(context.figures, name).read)
    return emit.expression("f(S, record)", f=reader, record=record)


def read_cell(context: Context, table: Table, row: ast.expr, column: ast.expr | int) -> ast.expr:
    if context.mode == "trace":
        note, read = context.constant(looked_up), context.constant(table)
        return emit.expression("f(S, t, row, column)", f=note, t=read, row=row, column=column)
    if context.mode != "count":
        cells = context.constant(table.cells)
        return emit.expression("cells[row][column]", cells=cells, row=row, column=column)
    reader = context.constant(CellReader(context.figures, table.id, table.cells).read)
    return emit.expression("f(S, row, column)", f=reader, row=row, column=column)


def read_figure(context: Context, figure: Figure, value: ast.expr) -> ast.expr:
    """For a figure that is known as the rule is compiled."""
    if context.mode != "count":
        return value
    note, bit = context.constant(having_read), context.constant(context.figures[figure])
    return emit.expression("f(S, bit, x)", f=note, bit=bit, x=value)
