"""The packs' records, tables, constants and variables as a rulebook's tables."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from melthoen.core.api import Content, Field, Game, Kind, Record, Type, marked, told_range, tr, trn
from melthoen.core.api.catalogue import Catalogue, Entry, value_text
from melthoen.prose.marks import capital, linked
from melthoen.rulebook.parts import Article, Cell, Row, Table, mark_text

_LONGEST_EXTRACT = 16
_OWNERS = {
    "game": marked("Of the game"),
    "side": marked("Of each side"),
    "unit": marked("Of each unit"),
    "hex": marked("Of each hex"),
}


def titled(content: Content, id: str) -> str:
    return capital(content.spoken(id))


def plain_text(content: Content, value: Any, type: Type | None = None) -> str:
    """A value as a pack gives it. Unless its `type` says what a word is, it is taken for an id."""
    inner = type and (type.item or type)
    if value is None or value in ([], ""):
        return ""
    if isinstance(value, dict):
        keys = Type("record", type.of) if type and type.name == "per" else None
        pairs = (
            (plain_text(content, k, keys), plain_text(content, v, inner)) for k, v in value.items()
        )
        return ", ".join(map(" ".join, pairs))
    if isinstance(value, list):
        return ", ".join(plain_text(content, item, inner) for item in value)
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if not isinstance(value, str):
        return value_text(value)
    if inner and inner.name == "text":
        return content.phrasebook.value(value)
    section = inner and {"side": "sides"}.get(inner.name, inner.of)
    if record := content.records.get(section or "", {}).get(value):
        return record.name
    return tr("never") if value == "never" else told_range(content.spoken(value))


def _is_figure(value: Any) -> bool:
    return value is None or value == "never" or isinstance(value, int | float)


class Figures:
    def __init__(self, game: Game, mods: Collection[str]) -> None:
        self.catalogue, self.content, self.mods = Catalogue(game), game.content, mods

    def added_by(self, entry: Entry) -> str:
        own = [step for step in entry.history if step.how != "inherited"]
        return own[-1].pack if own and own[-1].pack in self.mods else ""

    def changed(self, entry: Entry, whole: Entry) -> str:
        """What a mod did to a value inside something that it did not add itself."""
        if entry.children:
            return next(filter(None, (self.changed(c, whole) for c in entry.children.values())), "")
        step, *earlier = entry.history or (None,)
        if step is None or step.pack not in self.mods or step.pack == self.added_by(whole):
            return ""
        old = earlier[0].value if earlier and earlier[0] else None
        if isinstance(old, dict):  # one figure took the place of several
            old = old.get(entry.path.rpartition(".")[2], old)
        if step.how == "default":
            return ""
        return (
            step.pack
            if old is None
            else tr("{mod}, was {old}", mod=step.pack, old=plain_text(self.content, old))
        )

    def kind(self, kind: Kind, only: Collection[str] = ()) -> Table:
        """Its records, with all their figures or with `only` some."""
        records = self.content.records[kind.section]
        entries = self.catalogue.entry(kind.section).children
        fields = [
            field
            for name, field in kind.fields.items()
            if name not in ("name", "description", "before", "after") and field.type.name != "code"
            if any(self._is_set(entry.children[name]) for entry in entries.values())
            if name in only or not only
        ]
        flags = [field for field in fields if field.type.name == "flag"]
        rare = [
            f
            for f in fields
            if len(records) > 6 and not only and self._count(f, entries) * 4 <= len(records)
        ]
        noted = [field for field in fields if field in flags or field in rare]
        split = [(f, key) for f in fields if f not in noted for key in self._keys(f, entries)]
        heads = [self._head(field, key) for field, key in split]
        rows = []
        for id, record in records.items():
            entry = entries[id]
            cells = [Cell(record.name, changed=self.changed(entry.children["name"], entry))]
            cells += [self._cell(record, entry, field, key) for field, key in split]
            cells += [self._notes(record, entry, noted)] * bool(noted)
            rows.append(
                Row(
                    tuple(cells),
                    record["source"],
                    record.description * (not only),
                    self.added_by(entry),
                    record,
                )
            )
        heads = [titled(self.content, kind.singular), *heads, *[tr("Notes")] * bool(noted)]
        glossary = tuple(
            (titled(self.content, f.name), f.description) for f in fields if f.description
        )
        title = titled(self.content, kind.section) * bool(only)
        return Table(title, "", tuple(heads), tuple(rows), glossary=glossary, has_marks=not only)

    def extracts(self, uses: Collection[str]) -> Iterator[Table]:
        """The columns that some steps read, of each kind but those that every step reads."""
        for section, kind in self.content.kinds.items():
            names = [name for name in kind.fields if f"field-{section}-{name}" in uses]
            names = [name for name in names if kind.fields[name].type.name not in ("code", "area")]
            if names and section not in ("units", "sides", "phases"):
                table = self.kind(kind, names)
                rows = tuple(row for row in table.rows if any(c.text for c in row.cells[1:]))
                if len(rows) > _LONGEST_EXTRACT:
                    about = tr("See {what}.", what=linked(table.title, f"kind-{section}"))
                    table, rows = replace(table, description=about), ()
                if rows or table.description:
                    yield replace(table, rows=rows, is_short=True)

    def code(self, kind: Kind) -> Iterator[Article]:
        entries = self.catalogue.entry(kind.section).children
        for id, record in self.content.records[kind.section].items():
            yield from self._code(kind, record, entries[id])

    def _head(self, field: Field, key: str) -> str:
        whose = plain_text(self.content, key, Type("record", field.type.of))
        return titled(self.content, field.name) + f": {whose}" * bool(key)

    def _is_set(self, entry: Entry) -> bool:
        return entry.value not in (None, []) and any(s.how != "default" for s in entry.history)

    def _count(self, field: Field, entries: Any) -> int:
        return sum(self._is_set(entry.children[field.name]) for entry in entries.values())

    def _keys(self, field: Field, entries: Any) -> list[str]:
        """A figure for each of a few records gets a column for each."""
        keys = list(self.content.records[field.type.of]) if field.type.name == "per" else []
        return keys if 0 < len(keys) <= 4 else [""]

    def _cell(self, record: Record, whole: Entry, field: Field, key: str) -> Cell:
        entry = whole.children[field.name]
        entry = entry.children.get(key, entry) if key else entry
        text = plain_text(self.content, entry.value, field.type)
        if field.type.name == "area" and len(entry.value or ()) > 6:
            text = trn(
                "{n} hex, from {first}",
                "{n} hexes, from {first}",
                len(entry.value),
                first=entry.value[0],
            )
        mark = self._mark(record, whole, field) if text else ""
        return Cell(text, mark, self.changed(entry, whole), _is_figure(entry.value))

    def _mark(self, record: Record, whole: Entry, field: Field) -> str:
        """A field's mark, if it is not its record's. What a mod changes is no longer printed."""
        mark, source = (
            record.sources.get(field.name, record["source"]),
            whole.children.get("source"),
        )
        marked_by_mod = source and source.history and source.history[0].pack in self.mods
        if self.changed(whole.children[field.name], whole) and not marked_by_mod:
            mark = "designed"
        return "" if mark.partition(" ")[0] == record["source"].partition(" ")[0] else mark

    def _notes(self, record: Record, whole: Entry, fields: list[Field]) -> Cell:
        notes, changed = [], []
        for field in fields:
            entry, name = whole.children[field.name], self.content.spoken(field.name)
            change = self.changed(entry, whole)
            if not change and (record[field.name] == field.default or not self._is_set(entry)):
                continue
            note = (
                name
                if entry.value is True
                else f"{name}: {plain_text(self.content, entry.value, field.type)}"
            )
            mark = self._mark(record, whole, field).partition(" ")[0]
            notes.append(f"{note} ({mark_text(mark)})" if mark else note)
            changed += [f"{name}: {change}"] * bool(change)
        return Cell("; ".join(notes), changed="; ".join(changed))

    def _code(self, kind: Kind, record: Record, whole: Entry) -> Iterator[Article]:
        fields = [f for f in kind.fields.values() if f.type.name == "code" and record[f.name]]
        if not fields:
            return
        parts = [f"# {f.name}\n{record[f.name].excerpt.text.strip()}" for f in fields]
        changes = (self.changed(whole.children[field.name], whole) for field in fields)
        changed = self.added_by(whole) or next(filter(None, changes), "").partition(",")[0]
        anchor, code = f"{kind.section}-{record.id}", "\n\n".join(parts)
        about = record.description, code, record["source"], str(record.span)
        yield Article(
            self.content.spoken(kind.singular),
            record.name,
            anchor,
            *about,
            changed=changed and tr("added by {mod}", mod=changed),
        )

    def table(self, id: str, anchor: str = "") -> Table:
        table, entry, rows = (
            self.content.tables[id],
            self.catalogue.entry("tables").children[id],
            [],
        )
        records = self.content.records.get(table.type.of, {})

        def text(value: Any) -> str:
            if table.parts and value:
                return "/".join(map(text, value)) if isinstance(value, list) else value_text(value)
            return plain_text(self.content, value, table.type)

        for label, row in entry.children["rows"].children.items():
            cells = [
                Cell(text(cell.value), changed=self.changed(cell, entry), is_figure=not records)
                for cell in (row.children.values() if table.columns else [row])
            ]
            rows.append(Row((Cell(plain_text(self.content, label, table.rows.type)), *cells)))
        heads = (
            tr("Row"),
            *(
                [plain_text(self.content, key, table.columns.type) for key in table.columns.labels]
                if table.columns
                else [tr("Result")]
            ),
        )
        parts = tr(
            "Each cell is {parts}.", parts=" / ".join(map(self.content.spoken, table.parts))
        ) * bool(table.parts)
        if any(axis and axis.type.name == "number" for axis in (table.rows, table.columns)):
            between = tr("Between two headings use the lower, and beyond the ends the nearest.")
            parts = f"{parts} {between}".strip()
        title = (
            tr("The table “{title}”", title=table.name) if table.name else titled(self.content, id)
        )
        about = title, f"{table.description} {parts}".strip(), heads, tuple(rows)
        return Table(*about, table.source, self.added_by(entry), has_marks=False, anchor=anchor)

    def constants(self) -> Table:
        rows = []
        for id, entry in self.catalogue.entry("constants").children.items():
            constant = self.content.constants[id]
            value = Cell(
                plain_text(self.content, entry.value, constant.type),
                "",
                self.changed(entry, entry),
                _is_figure(entry.value),
            )
            cells = Cell(titled(self.content, id)), value, Cell(constant.description)
            rows.append(Row(cells, constant.source, added_by=self.added_by(entry)))
        return Table("", "", (tr("Name"), tr("Value"), tr("Meaning")), tuple(rows))

    def regions(self) -> Table:
        rows = []
        for name, region in self.content.asked_regions.items():
            hexes = plain_text(self.content, self.catalogue.entry(f"regions.{name}").value)
            rows.append(
                Row(
                    (Cell(titled(self.content, name)), Cell(hexes), Cell(region.description)),
                    region.source,
                )
            )
        return Table("", "", (tr("Name"), tr("Hexes"), tr("Meaning")), tuple(rows))

    def variables(self) -> Iterator[Table]:
        written = self.catalogue.entry("variables").children
        for owner, variables in self.content.variables.items():
            rows = []
            for name, field in variables.items():
                entry = written[owner].children[name]
                default = entry.children.get("default")
                start = (
                    Cell(
                        plain_text(self.content, default.value, field.type),
                        "",
                        self.changed(default, entry),
                    )
                    if default
                    else Cell("")
                )
                secrecy = tr("It is secret.") if field.secret else ""
                meaning = Cell(f"{field.description} {secrecy}".strip())
                cells = Cell(titled(self.content, name)), start, meaning
                rows.append(Row(cells, added_by=self.added_by(entry)))
            if rows:
                title = tr(_OWNERS.get(owner, owner))
                yield Table(
                    title,
                    "",
                    (tr("Name"), tr("At first"), tr("Meaning")),
                    tuple(rows),
                    has_marks=False,
                )
