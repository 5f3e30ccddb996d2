"""The packs' records, tables, constants and variables as a rulebook's tables."""

from collections.abc import Collection, Iterator
from typing import Any

from melthoen.core.api import Field, Game, Kind, Record
from melthoen.core.api.catalogue import Catalogue, Entry, value_text
from melthoen.rulebook.parts import Article, Block, Cell, Row, Table


def titled(id: str) -> str:
    return (id[:1].upper() + id[1:]).replace("_", " ")


def _text(value: Any, *, ids: bool = False) -> str:
    if value is None or value in ([], ""):
        return ""
    if isinstance(value, dict):
        return ", ".join(f"{key} {_text(item, ids=ids)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(_text(item, ids=ids) for item in value)
    return value_text(value).replace("_", " ") if ids else value_text(value)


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
        was = "" if old is None else f", was {_text(old)}"
        return "" if step.how == "default" else f"{step.pack}{was}"

    def kind(self, kind: Kind, extra: dict[str, dict[str, str]] | None = None) -> list[Block]:
        """Its table, and any code in its records. `extra` gives more columns, by record."""
        records = self.content.records[kind.section]
        entries = self.catalogue.entry(kind.section).children
        fields = [
            field
            for name, field in kind.fields.items()
            if name not in ("name", "description", "before", "after") and field.type.name != "code"
            if any(self._is_set(entry.children[name]) for entry in entries.values())
        ]
        flags = [field for field in fields if field.type.name == "flag"]
        rare = [
            f for f in fields if len(records) > 6 and self._count(f, entries) * 4 <= len(records)
        ]
        noted = [field for field in fields if field in flags or field in rare]
        split = [(f, key) for f in fields if f not in noted for key in self._keys(f, entries)]
        heads = [f"{titled(f.name)}{': ' * bool(key)}{key}" for f, key in split]
        rows = []
        for id, record in records.items():
            entry = entries[id]
            cells = [Cell(record.name, changed=self.changed(entry.children["name"], entry))]
            cells += [self._cell(record, entry, field, key) for field, key in split]
            cells += [Cell(column.get(id, "")) for column in (extra or {}).values()]
            cells += [self._notes(record, entry, noted)] * bool(noted)
            rows.append(
                Row(
                    tuple(cells),
                    record["source"],
                    record["description"],
                    self.added_by(entry),
                    record,
                )
            )
        heads = [titled(kind.singular), *heads, *(extra or ()), *["Notes"] * bool(noted)]
        glossary = tuple((titled(f.name), f.description) for f in fields if f.description)
        table = Table("", "", tuple(heads), tuple(rows), glossary=glossary)
        return [table, *(a for id in records for a in self._code(kind, records[id], entries[id]))]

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
        text = _text(entry.value, ids=field.type.name != "text")
        if field.type.name == "area" and len(entry.value or ()) > 6:
            text = f"{len(entry.value)} hexes, from {entry.value[0]}"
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
            entry, name = whole.children[field.name], field.name.replace("_", " ")
            change = self.changed(entry, whole)
            if not change and (record[field.name] == field.default or not self._is_set(entry)):
                continue
            note = name if entry.value is True else f"{name}: {_text(entry.value, ids=True)}"
            mark = self._mark(record, whole, field).partition(" ")[0]
            notes.append(f"{note} ({mark})" if mark else note)
            changed += [f"{name} by {change}"] * bool(change)
        return Cell("; ".join(notes), changed="; ".join(changed))

    def _code(self, kind: Kind, record: Record, whole: Entry) -> Iterator[Article]:
        fields = [f for f in kind.fields.values() if f.type.name == "code" and record[f.name]]
        if not fields:
            return
        parts = [f"# {f.name}\n{record[f.name].excerpt.text.strip()}" for f in fields]
        changes = (self.changed(whole.children[field.name], whole) for field in fields)
        changed = self.added_by(whole) or next(filter(None, changes), "").partition(",")[0]
        anchor, code = f"{kind.section}-{record.id}", "\n\n".join(parts)
        about = record["description"], code, record["source"], str(record.span)
        yield Article(
            kind.singular, record.name, anchor, *about, changed=changed and f"from {changed}"
        )

    def tables(self) -> Iterator[Table]:
        for id, entry in self.catalogue.entry("tables").children.items():
            table, rows = self.content.tables[id], []
            for label, row in entry.children["rows"].children.items():
                cells = [
                    Cell(
                        "/".join(map(value_text, c.value))
                        if table.parts and c.value
                        else _text(c.value),
                        changed=self.changed(c, entry),
                        is_figure=True,
                    )
                    for c in (row.children.values() if table.columns else [row])
                ]
                rows.append(Row((Cell(label), *cells)))
            heads = ("", *(table.columns.labels if table.columns else ["Result"]))
            parts = f" Each cell is {' / '.join(table.parts)}." * bool(table.parts)
            about = titled(table.name or id), table.description + parts, heads, tuple(rows)
            yield Table(*about, table.source, self.added_by(entry), has_marks=False)

    def constants(self) -> Table:
        rows = []
        for id, entry in self.catalogue.entry("constants").children.items():
            constant = self.content.constants[id]
            value = Cell(
                _text(entry.value), "", self.changed(entry, entry), _is_figure(entry.value)
            )
            cells = Cell(id), value, Cell(constant.description)
            rows.append(Row(cells, constant.source, added_by=self.added_by(entry)))
        return Table("", "", ("Name", "Value", "Meaning"), tuple(rows))

    def regions(self) -> Table:
        rows = []
        for name, region in self.content.asked_regions.items():
            hexes = _text(self.catalogue.entry(f"regions.{name}").value)
            rows.append(Row((Cell(name), Cell(hexes), Cell(region.description)), region.source))
        return Table("", "", ("Name", "Hexes", "Meaning"), tuple(rows))

    def variables(self) -> Iterator[Table]:
        written = self.catalogue.entry("variables").children
        for owner, variables in self.content.variables.items():
            rows = []
            for name, field in variables.items():
                entry = written[owner].children[name]
                default = entry.children.get("default")
                start = (
                    Cell(_text(default.value), "", self.changed(default, entry))
                    if default
                    else Cell("")
                )
                cells = Cell(name), start, Cell(field.description)
                rows.append(Row(cells, added_by=self.added_by(entry)))
            if rows:
                title = "Of the game" if owner == "game" else f"Of each {owner}"
                yield Table(
                    title, "", ("Name", "At first", "Meaning"), tuple(rows), has_marks=False
                )
