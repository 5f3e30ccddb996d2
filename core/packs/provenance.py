"""Any merged value as plain JSON, with who set it, where, and what it replaced."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from melthoen.core.board.grid import hexes_of
from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.diagnostics.phrases import printable, quoted
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs.campaign_section import CAMPAIGNS, campaigns_in
from melthoen.core.packs.content import Bands, Content, Field, Piece, Record, Table
from melthoen.core.packs.links import by_link
from melthoen.core.packs.map_rows import HOLE
from melthoen.core.packs.merging import history, is_edit, layers_of, split_path
from melthoen.core.packs.scalars import FLAGS, number_of
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.types import AREA, HEX, Type, plain_number
from melthoen.grammar.positions import Span

_SECTIONS = ("constants", "tables", "variables", "kinds", "map", "regions", "start", "turns")
_AS_WRITTEN = ("grid", "report", "story")


@dataclass(frozen=True)
class Setting:
    """One pack's word on a value. An edit's `value` is the edit, such as `{"add": ["x"]}`."""

    pack: str
    span: Span
    value: Any
    how: Literal["set", "edited", "inherited", "default"] = "set"
    parent: str = ""
    """The record from which it is inherited."""


@dataclass(frozen=True)
class Entry:
    path: str
    value: Any
    span: Span | None
    """Where it was last set, if any file sets it."""
    history: tuple[Setting, ...]
    """The newest first."""
    children: Mapping[str, "Entry"]


def sections(content: Content) -> list[str]:
    """The first keys of the paths that `describe` knows."""
    written = [key for key in _AS_WRITTEN if content.tree and content.tree.get(key)]
    written += [CAMPAIGNS] if content.tree and campaigns_in(content.tree) else []
    return [*content.records, *_SECTIONS, *written]


def describe(content: Content, path: str) -> Entry:
    """What a dotted path leads to. Raises `MelthoenError`, with the likely fix, if nothing."""
    keys, known = split_path(path, content.tree), sections(content)
    if keys[0] not in known:
        paths = [f"{name}.{id}" for name, records in content.records.items() for id in records]
        paths += [f"constants.{id}" for id in content.constants]
        paths += [f"tables.{id}" for id in content.tables]
        within = [other for other in paths if other.partition(".")[2] == keys[0]]
        hint = f'did you mean "{within[0]}"?' if within else nearest(keys[0], known)
        raise _nothing(f"there is no section {quoted(keys[0])}", hint or ", ".join(known))
    entry = _Describer(content).section(keys[0])
    for key in keys[1:]:
        if keys[0] == "constants" and key == "value" and entry.path.count(".") == 1:
            continue
        if keys[0] == "map" and (hex := content.map.grid.find(key)) is not None:
            key = content.map.grid.label(hex)
        if removal := key not in entry.children and content.removed.get((entry.path, key)):
            raise _nothing(f"{entry.path}.{key} was removed at {removal}", "")
        if key not in entry.children:
            raise _nothing(f"{entry.path} has no {quoted(key)}", nearest(key, entry.children))
        entry = entry.children[key]
    return entry


def _nothing(cause: str, hint: str) -> MelthoenError:
    return MelthoenError(printable(f"{cause}; {hint}" if hint else cause))


def plain_value(content: Content, value: Any, type: Type) -> Any:
    """A value as JSON: records and sides by id, hexes by label, and directions by name."""
    grid = content.map.grid
    if value is None:
        return None
    if item := type.item:
        if isinstance(value, Bands):
            value = dict(zip(value.labels, value.values, strict=True))
        if isinstance(value, dict):
            return {key: plain_value(content, inner, item) for key, inner in value.items()}
        return [plain_value(content, inner, item) for inner in value]
    match type.name:
        case "number":
            return plain_number(value)
        case "record":
            return value.id
        case "hex":
            return grid.label(value)
        case "area":
            return [grid.label(hex) for hex in hexes_of(value)]
        case "direction":
            return grid.directions[value]
        case "side":
            return list(content.records["sides"])[value]
        case "unit":
            return content.pieces[value].id if value < len(content.pieces) else None
        case "code":
            return value.excerpt.text
    return value


def _written(node: Node, like: Any = 0) -> Any:
    """What a node says, its scalars typed in the manner of `like`."""
    if node.is_mapping:
        inner = like if isinstance(like, dict) else {}
        return {key: _written(item, inner.get(key, 0)) for key, item in node.entries.items()}
    if node.is_list:
        return [_written(item) for item in node.items]
    if isinstance(like, list) and "/" in node.text:  # a table's cell, in parts
        return [_written(node.but(value=part.strip())) for part in node.text.split("/")]
    if node.is_null or (isinstance(like, str) and like != "never"):
        return None if node.is_null else node.text
    number = number_of(node.text) if not node.text.startswith("0") or node.text == "0" else None
    return FLAGS.get(node.text.lower(), node.text) if number is None else plain_number(number)


def _history(node: Node, value: Any, default: bool) -> tuple[Setting, ...]:
    steps = layers_of(node)[::-1] if node.laid else list(history(node))
    settings, parent = [], node.inherited if not node.laid else ""
    for step in steps:
        parent = step.inherited or parent
        how: Any = "inherited" if parent else "edited" if is_edit(step) else "set"
        said = value if step is node and not is_edit(step) else _written(step, value)
        settings.append(Setting(step.pack, step.key, said, "default" if default else how, parent))
    return tuple(settings)


def _entry(path: str, value: Any, node: Node | None, default: Node | None = None) -> Entry:
    """A value's entry, and one for each key in it."""
    settings = _history(node, value, False) if node else ()
    if default and (not node or is_edit(node)):
        settings += _history(default, _written(default) if node else value, True)
    children = {
        key: _entry(f"{path}.{key}", inner, _under(node, key), _under(default, key))
        for key, inner in (value.items() if isinstance(value, dict) else ())
    }
    return Entry(path, value, settings[0].span if settings else None, settings, children)


def _under(node: Node | None, key: str) -> Node | None:
    """The node for a key: its own, or else one value that was given for all."""
    for_all = (old for old in history(node) if not old.is_mapping)
    return node and (node.get(key) or next(for_all, None))


def _group(path: str, node: Node | None, children: list[Entry]) -> Entry:
    by_key = {child.path[len(path) + 1 :]: child for child in children}
    value = {key: child.value for key, child in by_key.items()}
    settings = _history(node, value, False) if node else ()
    return Entry(path, value, settings[0].span if settings else None, settings, by_key)


class _Describer:
    def __init__(self, content: Content) -> None:
        assert content.tree
        self.content, self.root = content, content.tree

    def plain(self, value: Any, type: Type) -> Any:
        return plain_value(self.content, value, type)

    def section(self, name: str) -> Entry:
        content, node = self.content, self.root.part(name)
        if name in content.records:
            records = content.records[name].items()
            children = [self.record(f"{name}.{id}", one, node.part(id)) for id, one in records]
        elif name == "constants":
            children = [
                _entry(f"{name}.{id}", self.plain(one.value, one.type), node.part(id).get("value"))
                for id, one in content.constants.items()
            ]
        elif name == "tables":
            tables = content.tables.items()
            children = [_entry(f"{name}.{id}", self.table(one), node.get(id)) for id, one in tables]
        elif name == "start":
            children = self.variables(name, "game", content.start, node)
            phase = content.start_phase and content.start_phase.id
            children.append(_entry("start.phase", phase, node.get("phase")))
        elif name == "regions":
            children = self.regions(name)
        elif name == "map":
            children = self.map(node)
        else:
            value = content.turns if name == "turns" else _written(node)
            return _entry(name, value, self.root.get(name))
        return _group(name, self.root.get(name), children)

    def fields(
        self, path: str, fields: Mapping[str, Field], values: Any, node: Node, shelf: Node
    ) -> list[Entry]:
        return [
            _entry(
                f"{path}.{name}",
                self.plain(values[name], field.type),
                node.get(name),
                shelf.part(name).get("default"),
            )
            for name, field in fields.items()
        ]

    def variables(self, path: str, owner: str, values: Any, node: Node) -> list[Entry]:
        shelf = self.root.part("variables").part(owner)
        return self.fields(path, self.content.variables[owner], values, node, shelf)

    def record(self, path: str, record: Record, node: Node) -> Entry:
        content, section = self.content, record.section
        shelf = self.root.part("kinds").part(section).part("fields")
        children = self.fields(path, content.kinds[section].fields, record, node, shelf)
        look = {k: self.plain(v, content.look_fields[k].type) for k, v in record["look"].items()}
        source = {"all": record["source"], **record.sources} if record.sources else record["source"]
        extras = {"extends": record.parent and record.parent.id, "source": source, "look": look}
        children += [_entry(f"{path}.{k}", v, node.get(k)) for k, v in extras.items() if v]
        if section == "sides":
            children += self.variables(path, "side", content.side_variables[record.index], node)
            pieces = [
                self.piece(f"{path}.units.{piece.id}", piece, node.part("units").part(piece.id))
                for piece in content.pieces
                if piece.side == record.index
            ]
            children.append(_group(f"{path}.units", node.get("units"), pieces))
        return _group(path, node, children)

    def piece(self, path: str, piece: Piece, node: Node) -> Entry:
        """Its type, place and variables, and those fields of its type that it changes."""
        fields = self.content.kinds["units"].fields
        changed = {name: field for name, field in fields.items() if name in node.entries}
        from_type = self.root.part("units").part(piece.type.id).entries
        given = {
            name: from_type[name].but(inherited=piece.type.id)
            for name in fields
            if name in from_type
        }
        children = [
            _entry(f"{path}.type", piece.type.id, node.get("type")),
            _entry(f"{path}.at", self.plain(piece.at, HEX), node.get("at")),
            *self.fields(path, changed, piece.type, node, node.but(value={})),
            *self.variables(path, "unit", piece.variables, node.but(value=given | node.entries)),
        ]
        return _group(path, node, children)

    def table(self, table: Table) -> dict[str, Any]:
        def cell(value: Any) -> Any:
            if table.parts and value:
                return [self.plain(part, table.type) for part in value]
            return self.plain(value, table.type)

        columns = table.columns.labels if table.columns else ()
        rows = {
            label: dict(zip(columns, map(cell, row), strict=True)) if columns else cell(row[0])
            for label, row in zip(table.rows.labels, table.cells, strict=True)
        }
        about = {"name": table.name, "description": table.description, "source": table.source}
        value = {**about, "parts": [*table.parts], "columns": [*columns], "rows": rows}
        return {key: inner for key, inner in value.items() if inner}

    def regions(self, path: str) -> list[Entry]:
        nodes = self.root.part("map").part("regions").entries | self.root.part("regions").entries
        return [
            _entry(f"{path}.{name}", self.plain(area, AREA), nodes.get(name))
            for name, area in self.content.regions.items()
        ]

    def map(self, node: Node) -> list[Entry]:
        map, grid = self.content.map, self.content.map.grid
        signs = [(terrain["symbol"] or terrain.id) if terrain else HOLE for terrain in map.terrain]
        rows = [" ".join(signs[row * grid.columns :][: grid.columns]) for row in range(grid.rows)]
        edges: dict[str, list[list[str]]] = {}
        for pair, hexside in map.hexsides.items():
            edges.setdefault(hexside.id, []).append([grid.label(hex) for hex in pair])
        terrain = {grid.label(hex): one.id for hex, one in enumerate(map.terrain) if one}
        values = {"name": map.name, "description": map.description, "rows": rows, "edges": edges}
        values["terrain"] = terrain
        if node.get("links"):
            values["links"] = {
                link.id: [[grid.label(hex) for hex in pair] for pair in pairs]
                for link, pairs in by_link(map.links).items()
            }
        for name, field in self.content.variables["hex"].items():
            if field.layer:
                layer = sorted(map.layers.get(name, {}).items())
                values[field.layer] = {grid.label(h): self.plain(v, field.type) for h, v in layer}
        children = [_entry(f"map.{key}", value, node.get(key)) for key, value in values.items()]
        return [*children, _group("map.regions", node.get("regions"), self.regions("map.regions"))]
