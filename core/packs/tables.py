"""Tables and constants."""

from dataclasses import replace
from typing import Any

from melthoen.core import types
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import did_you_mean, nearest
from melthoen.core.packs import limits
from melthoen.core.packs.content import Axis, Constant, Field, Table
from melthoen.core.packs.keys import misspelt
from melthoen.core.packs.merging import items_of
from melthoen.core.packs.ranges import FORMS, band_of, read_bands
from melthoen.core.packs.scalars import check_name, text_in
from melthoen.core.packs.values import Values, by_family, key_layers
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.positions import Span


def _declared(
    id: str, node: Node, noun: str, key: str, shelf: Node, values: Values
) -> Field | None:
    log, field = values.log, None
    log.spend("constants and tables", 1, limits.FIGURES, node.key)
    if key not in node.entries:
        if id not in log.broken and not misspelt(log, key, node):
            hint = did_you_mean(id, shelf.entries)
            log.error(node.key, f'the new {noun} {quoted(id)} needs "{key}"', hint)
    elif check_name(id, node, f"the name of a {noun}", log):
        field = values.declared.field(id, node, noun)
    if field is None:
        log.broken.add(id)
    return field and replace(field, never=field.never or "never" not in node.entries)


def read_constants(shelf: Node, values: Values) -> dict[str, Constant]:
    constants, values.validator.constants = {}, shelf.entries
    for id, node in shelf.entries.items():
        if field := _declared(id, node, "constant", "value", shelf, values):
            value = values.read(node.entries["value"], field, None, id)
            constants[id] = Constant(
                id, field.type, value, node.key, field.description, field.source
            )
    return constants


def read_tables(shelf: Node, values: Values) -> dict[str, Table]:
    tables = {}
    for id, node in shelf.entries.items():
        field = _declared(id, node, "table", "rows", shelf, values)
        if table := field and _table(node, field, values):
            tables[id] = table
        else:
            values.log.broken.add(id)
    return tables


def _table(node: Node, field: Field, values: Values) -> Table | None:
    log, rows = values.log, node.entries["rows"]
    parts = tuple(
        part.text
        for part in (items_of(node.entries["parts"], log) if node.get("parts") else ())
        if check_name(part.text, part, "the name of a part", log)
    )
    if len(set(parts)) < len(parts):
        log.error(node.entries["parts"].span, "two parts have the same name")
    if not rows.entries:
        log.error(rows.key, '"rows" must be a mapping', 'write a line such as "1-2: 0" for each')
        return None
    row_axis = _axis(rows, key_layers(rows), node.get("row_type"), field.name, values)
    column_axis, labels = None, [""]
    if columns := node.get("columns"):
        keys = [(item.text, item.span) for item in items_of(columns, log)]
        column_axis = _axis(columns, [keys], node.get("column_type"), field.name, values)
        if column_axis is None:
            return None
        labels = column_axis[1]
    if row_axis is None:
        return None
    size = len(row_axis[1]) * len(labels) * (len(parts) or 1)
    log.spend("filled-in values", size, limits.FILLED_VALUES, node.key)
    cells = []
    for key in row_axis[1]:
        row = rows.entries[key]
        given = _row(row, key, labels, columns, field.name, log) if columns else [row]
        cells.append(tuple(cell and _cell(cell, field, parts, values) for cell in given))
    return Table(
        field.name,
        field.type,
        parts,
        row_axis[0],
        column_axis[0] if column_axis else None,
        tuple(cells),
        node.key,
        text_in(node, "name", log),
        field.description,
        field.source,
    )


def _row(
    row: Node, key: str, labels: list[str], columns: Node, table: str, log: Log
) -> list[Node | None]:
    known = set(labels)
    strays = [label for label in row.entries if label not in known]
    for label in strays:
        cell = row.entries[label]
        if cell.key != cell.span or cell.pack == columns.pack:  # else its column was taken away
            log.error(cell.key, f"the table has no column {quoted(label)}", nearest(label, labels))
    missing = [quoted(label) for label in labels if label not in row.entries]
    if missing and table not in log.broken:
        log.broken.add(table)
        at = row.key if row.pack == columns.pack or not columns.replaced else columns.key
        log.error(at, f"the row {quoted(key)} has no cell for {listing(missing)}")
    return [row.get(label) for label in labels]


def _cell(node: Node, field: Field, parts: tuple[str, ...], values: Values) -> Any:
    if not parts:
        return values.read(node, field)
    given = node.items if node.is_list else [node.but(value=text) for text in node.text.split("/")]
    if len(given) != len(parts):
        hint = f"write it like {'/'.join(parts)}, or as a list"
        values.log.error(node.span, f"a cell of this table has {len(parts)} parts", hint)
        return None
    return tuple(values.read(part, field) for part in given)


def _axis(
    node: Node, layers: list[list[tuple[str, Span]]], stated: Node | None, id: str, values: Values
) -> tuple[Axis, list[str]] | None:
    """An axis, and the key as written of each of its positions."""
    log, spans = values.log, {key: span for layer in layers for key, span in layer}
    if not spans:
        log.error(node.key, "this lists nothing", FORMS)
        return None
    if stated.text == "number" if stated else any(map(band_of, spans)):
        bands = read_bands(layers, log)
        if bands is None:
            return None
        positions = replace(bands, values=tuple(range(len(bands.values))))
        return Axis(types.NUMBER, bands.labels, positions), list(bands.values)
    section = values.declared.section(stated) if stated else _section_of(node, spans, values)
    if section is None:
        return None
    records, at = values.records[section], {key: number for number, key in enumerate(spans)}
    strays = [key for key in spans if key not in records]
    for key in strays:
        log.unknown(spans[key], values.noun(section), key, records, section)
    log.spend("filled-in values", len(records), limits.FILLED_VALUES, node.key)
    by_id = {id: by_family(record, at) for id, record in records.items()}
    for key, position in by_id.items():
        if position is None and not did_you_mean(key, strays):
            values.lacks(records[key], node, f'"{id}"', str(node.key))
    by_id = {key: position or 0 for key, position in by_id.items()}
    return Axis(types.record_of(section), tuple(spans), by_id), list(spans)


def _section_of(node: Node, keys: dict[str, Span], values: Values) -> str | None:
    """The kind that has the most of these ids."""
    counts = {name: len(keys.keys() & records.keys()) for name, records in values.records.items()}
    best = [name for name, count in counts.items() if count == max(counts.values()) > 0]
    if len(best) == 1:
        return best[0]
    if best:
        hint = f'say which with "row_type" or "column_type", as in row_type: {values.noun(best[0])}'
        values.log.error(node.key, f"these could be {listing(best, 'or')}", hint)
    elif not keys.keys() & values.log.broken:
        key, span = next(iter(keys.items()))
        values.log.error(span, f"{quoted(key)} is not a number, a range or an id", FORMS)
    return None
