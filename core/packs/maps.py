"""The map, made from its layers: a map file, then a scenario's changes, then each mod's."""

from typing import Any

from melthoen.core.board.grid import Grid, hexes_of, label_pattern_fault
from melthoen.core.diagnostics.suggestions import near_miss
from melthoen.core.packs import limits
from melthoen.core.packs.content import Field, Map, Record
from melthoen.core.packs.keys import check_keys
from melthoen.core.packs.kinds import MAP_KEYS
from melthoen.core.packs.links import LINKS, LinkReader
from melthoen.core.packs.map_rows import RowReader
from melthoen.core.packs.merging import is_edit, listed, merge
from melthoen.core.packs.pack_merging import MergedPacks
from melthoen.core.packs.scalars import check_name, found, text_in
from melthoen.core.packs.values import Values
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.positions import Span

GRID_CHOICES = {"tops": ("flat", "pointy"), "shifted": ("even", "odd")}


class MapBuilder:
    def __init__(self, merged: MergedPacks, values: Values) -> None:
        self.merged, self.values, self.log, self.areas = merged, values, values.log, values.areas
        self.whole = merged.root.part("map")
        hexes = values.declared.variables["hex"].values()
        self.fields = {field.layer: field for field in hexes if field.layer}
        self.hexsides: dict[tuple[int, int], Record] = {}
        self.layers: dict[str, dict[int, Any]] = {f.name: {} for f in self.fields.values()}
        self.setters: dict[tuple[str, Any], tuple[Node, Any]] = {}
        self.rows = RowReader(values, self._mapping(self.whole, "legend"))
        self.terrain = self.rows.terrain
        self.links = LinkReader(values, self._set)

    def build(self) -> Map:
        maps, log, areas = self.merged.maps, self.log, self.areas
        size = self.rows.read(self.whole.get("rows"))
        shapes = [self.merged.root.part("grid")]
        for map in maps:
            shapes.append(merge(shapes[-1], map.part("grid"), ("grid",)))
        own_regions = self.merged.root.part("regions")
        for map in (*maps, own_regions.but(value={"regions": own_regions})):
            for name, node in self._mapping(map, "regions").items():
                if check_name(name, node, "the name of a region", log):
                    old, path = areas.regions.get(name), ("regions", name)
                    areas.regions[name] = merge(old, node, path, self.merged.clashes.meet)
        grid = self._grid(shapes[-1], shapes[-1], *size)
        for map, shape in zip(maps, shapes[1:], strict=True):
            # Each layer names hexes by the labels that were in force when it was written.
            same = shape.get("labels") is shapes[-1].get("labels")
            areas.grid = grid if same else self._grid(shapes[-1], shape, *size)
            self._lay(map)
            if not same:
                areas.settle(map.part("regions").entries)
        areas.grid = grid
        areas.forget()
        name, description = (text_in(self.whole, key, log) for key in ("name", "description"))
        land = areas.grid, tuple(self.terrain), self.hexsides, self.layers
        return Map(*land, name, description, self.links.links)

    def _mapping(self, map: Node, key: str) -> dict[str, Node]:
        node = map.part(key)
        if not (node.is_mapping or node.is_null):
            self.log.error(node.key, f'"{key}" must be a mapping, {found(node)}')
        return node.entries

    def _grid(self, shape: Node, labelled: Node, rows: int, columns: int) -> Grid:
        log, labels = self.log, labelled.part("labels")
        for key, choices in GRID_CHOICES.items():
            if (node := shape.get(key)) and node.text not in choices:
                log.error(node.span, f'"{key}" must be {" or ".join(choices)}, {found(node)}')
        log.spend("hexes in areas", 5 * rows * columns, limits.PAINTED_HEXES, labels.span)
        holes = "".join("0" if terrain else "1" for terrain in reversed(self.terrain))
        pointy = shape.part("tops").text == "pointy"
        shifted = "odd" if shape.part("shifted").text == "odd" else "even"
        if fault := label_pattern_fault(labels.text):
            log.error(labels.span, "this cannot be the pattern of the labels", fault)
        else:
            holed = int(holes or "0", 2)
            grid = Grid(
                rows, columns, pointy=pointy, shifted=shifted, labels=labels.text, holes=holed
            )
            if grid.has_unique_labels:
                return grid
            hint = 'give the map a "grid" whose labels keep the two apart, as "{column}.{row}" does'
            log.error(labels.span, "this pattern gives two hexes of the map the same label", hint)
        self.terrain.clear()
        return Grid(0, 0, pointy=pointy, shifted=shifted)

    def _lay(self, map: Node) -> None:
        fields = self.fields
        if map.span.source in self.log.converted:
            fields = self.values.declared.variables["hex"] | fields
        misplaced = self._misplaced_links(map, fields)
        check_keys(self.log, map, (*MAP_KEYS, LINKS, *fields, *misplaced), "a map")
        for key, node in map.entries.items():
            if key in fields and key not in MAP_KEYS:
                self._lay_variable(node, fields[key])
            elif key == LINKS:
                self.links.lay(self._mapping(map, LINKS))
            elif key not in MAP_KEYS:
                self.areas.unsure.update(value.text for value in node.entries.values())
                if near_miss(key, MAP_KEYS) == "regions":
                    self.log.broken.update(node.entries)
        for label, node in self._mapping(map, "terrain").items():
            terrain = self.rows.signs.get(node.text) or self.values.record(node, "terrain")
            for hex in self._hexes(label, node.key) if terrain else ():
                self.terrain[hex] = self._set("terrain", hex, node, terrain)
        self._lay_edges(self._mapping(map, "edges"))

    def _misplaced_links(self, map: Node, fields: dict[str, Field]) -> list[str]:
        """Report each key of a map that was meant for a link."""
        is_drawn = map.span.source in self.log.converted
        links = [*self.values.records.get(LINKS, ()), *["link"] * is_drawn]
        keys = [key for key in map.entries if key in links and key not in (*MAP_KEYS, *fields)]
        for key in keys:
            hint = f'indent it under "{LINKS}:"'
            if is_drawn:
                hint = 'in Tiled, a link is a polygon that is left open, with the class "link"'
            self.log.error(map.entries[key].key, f'a map has no key "{key}"', hint)
        return keys

    def _hexes(self, text: str, span: Span) -> tuple[int, ...]:
        if (hex := self.areas.label(text)) is not None:
            return (hex,)
        hexes = hexes_of(self.areas.named(text, span))
        self.log.spend("hexes in areas", 3 * len(hexes), limits.PAINTED_HEXES, span)
        return hexes

    def _set(self, what: str, where: Any, node: Node, value: Any) -> Any:
        """Note who sets something, and warn if an unrelated mod has set it otherwise."""
        old, was = self.setters.get((what, where), (node, value))
        self.setters[what, where] = node, value
        base = self.whole.part("rows").pack
        if was != value and old.pack != base and self.merged.clashes.unrelated(old, node, True):
            self.merged.clashes.clash(old, node, f'this part of the map\'s "{what}"')
        return value

    def _lay_variable(self, node: Node, field: Field) -> None:
        layer, placed = self.layers.setdefault(field.name, {}), self.areas.placed
        if field.type.name == "flag" and (is_edit(node) or not node.is_mapping):
            added = listed(node, "add") if node.is_mapping else node.items
            given = [(item.text, item, False) for item in listed(node, "remove")]
            given += [(item.text, item, True) for item in added]
        else:
            if not (node.is_mapping or node.is_null):
                hint = 'write a line such as "label: value" for each hex'
                self.log.error(node.key, f'"{field.layer}" must be a mapping, {found(node)}', hint)
            given = [
                (key, item, self.values.read(item, field)) for key, item in node.entries.items()
            ]
        seen: dict[int, Node] = {}
        for label, item, value in given:
            hexes = self._hexes(label, item.key)
            if value is None and not item.is_nothing:
                self.areas.unsure.add(
                    near_miss(item.text, self.values.records.get(field.type.of, ()))
                )
            elif isinstance(value, Record) and not hexes:
                self.areas.unsure.add(value.id)
            alone = label in node.entries and self.areas.label(label) is not None
            if alone and (first := seen.setdefault(hexes[0], item)) is not item:
                self.log.error(item.key, f"this hex is given twice, here and at {first.key}")
            for hex in hexes:
                if isinstance(old := layer.pop(hex, None), Record):
                    placed[old.id].discard(hex)
                if self._set(field.layer, hex, item, value) is not None:
                    layer[hex] = value
                if isinstance(value, Record):
                    placed.setdefault(value.id, set()).add(hex)

    def _lay_edges(self, edges: dict[str, Node]) -> None:
        """Of two hexsides that one layer gives to one edge, the later in its section stays."""
        records = self.values.records["hexsides"]
        for id in sorted(edges, key=lambda id: records[id].index if id in records else -1):
            node = edges[id]
            if id not in records and id in self.values.records.get(LINKS, {}):
                hint = f'list its paths under the map\'s "{LINKS}"'
                self.log.error(node.key, f'"{id}" is a link, not a hexside', hint)
                continue
            if id not in records and id != "none":
                self.log.unknown(node.key, "hexside", id, records, "hexsides")
                continue
            if node.is_mapping:
                check_keys(self.log, node, ("add", "remove"), "a list edit")
            for item in listed(node, "remove"):
                if (pair := self._pair(item)) and self.hexsides.get(pair) is records.get(id):
                    self.hexsides.pop(pair, None)
                elif pair:
                    self.log.error(item.span, f'there is no "{id}" between these hexes')
            items = listed(node, "add") if node.is_mapping else node.items
            if len(items) == 2 and all(item.is_scalar for item in items):
                items = [node.but(value=items)]
            for item in items:
                if pair := self._pair(item):
                    self.hexsides.pop(pair, None)
                    if self._set("edges", pair, item, records.get(id)):
                        self.hexsides[pair] = records[id]

    def _pair(self, item: Node) -> tuple[int, int] | None:
        if not item.is_list or len(item.items) != 2:
            hint = "write each as [first, second], in a list"
            self.log.error(item.span, "an edge is the two hexes on either side of it", hint)
            return None
        first, second = map(self.areas.hex, item.items)
        if first is None or second is None:
            return None
        grid = self.areas.grid
        if grid.distance(first, second) != 1:
            near = ", ".join(grid.label(hex) for hex in grid.neighbours[first])
            message = f"{grid.label(first)} and {grid.label(second)} are not neighbours"
            self.log.error(item.span, message, f"next to {grid.label(first)} lie {near}")
            return None
        return min(first, second), max(first, second)
