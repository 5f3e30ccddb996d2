"""Hexes and areas as a pack names them."""

import re
from collections.abc import Mapping

from melthoen.core.board.grid import Grid, area_of, hexes_of
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import did_you_mean
from melthoen.core.packs import limits
from melthoen.core.packs.content import Map, Record, several_hexes
from melthoen.core.packs.merging import edits_of, listed
from melthoen.core.packs.scalars import found
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.positions import Source, Span

_ROW_AND_COLUMN = re.compile(r"R([0-9]{1,4})C([0-9]{1,4})")
_MOST_PLACES = 1000


class Areas:
    """With no map, or one that could not be read, every name passes and means no hex."""

    def __init__(self, log: Log, records: Mapping[str, Mapping[str, Record]]) -> None:
        self.log, self.records = log, records
        self.grid = Grid(0, 0)
        self.regions: dict[str, Node] = {}
        self.placed: dict[str, set[int]] = {}
        """The hexes where the map's layers put each record, by id."""
        self.unsure: set[str] = set()
        """Records that a reported fault may have kept off the map."""
        self._settled: dict[str, int] = {}
        self._areas: dict[str, int] = {}
        self._open: list[str] = []

    @classmethod
    def of_map(
        cls,
        log: Log,
        records: Mapping[str, Mapping[str, Record]],
        map: Map,
        regions: Mapping[str, int],
    ) -> "Areas":
        """For a map that has been loaded."""
        areas, nowhere = cls(log, records), Span(Source("", ""))
        areas.grid, areas._areas = map.grid, dict(regions)
        areas.regions = dict.fromkeys(regions, Node([], nowhere, nowhere))
        areas.placed = {record.id: set(hexes) for record, hexes in map.places.items()}
        return areas

    def forget(self) -> None:
        """Work the regions out afresh, since the map has changed."""
        self._areas = dict(self._settled)

    def settle(self, regions: Mapping[str, Node]) -> None:
        """Fix these regions' hexes now, before the labels change."""
        for name, node in regions.items():
            if self.regions.get(name) is node:
                self._settled[name] = self.region(name)

    def label(self, text: str) -> int | None:
        """The hex with a label, or at "R3C4", which names a row and a column on any map."""
        grid = self.grid
        hex = grid.find(text)
        if hex is None and (pair := _ROW_AND_COLUMN.fullmatch(text)):
            row, column = int(pair[1]) - 1, int(pair[2]) - 1
            hex = row * grid.columns + column
            inside = 0 <= row < grid.rows and 0 <= column < grid.columns
            return hex if inside and grid.area >> hex & 1 else None
        return hex

    def hex(self, node: Node) -> int | None:
        if not node.text:
            self.log.error(node.span, f"the label of a hex is expected here, {found(node)}")
            return None
        if (hex := self.label(node.text)) is not None:
            return hex
        area = self.named(node.text, node.span)
        if area.bit_count() > 1:
            self.log.error(node.span, several_hexes(self.grid, node.text, hexes_of(area)))
        return area.bit_length() - 1 if area else None

    def area(self, node: Node, default: Node | None = None) -> int:
        self.log.spend("hexes in areas", self.grid.size // 500, limits.PAINTED_HEXES, node.span)
        start, edits = edits_of(node, self.log)
        start = start or default
        area = self._union(start.items) if start and not start.is_nothing else 0
        for edit in edits:
            area = area & ~self._union(listed(edit, "remove")) | self._union(listed(edit, "add"))
        return area

    def _union(self, items: list[Node]) -> int:
        area = 0
        for item in items:
            if item.text:
                area |= self.named(item.text, item.span)
            else:
                hint = "list labels, rectangles (first to last) and the names of regions"
                self.log.error(item.span, f"a hex is expected here, {found(item)}", hint)
        return area

    def named(self, text: str, span: Span) -> int:
        """The area of a label, a rectangle, a region or a record that the map places."""
        if not self.grid.size:
            return 0
        self.log.spend("hexes in areas", 1 + self.grid.size // 5000, limits.PAINTED_HEXES, span)
        if (hex := self.label(text)) is not None:
            return 1 << hex
        if text in self.regions:
            return self.region(text)
        if hexes := self.placed.get(text) or self._called(text):
            self.log.spend("hexes in areas", len(hexes), limits.PAINTED_HEXES, span)
            return area_of(hexes)
        corners = re.split(r" to ", text, maxsplit=1, flags=re.IGNORECASE)
        ends = [self.label(corner.strip()) for corner in corners]
        if len(ends) == 2 and ends[0] is not None and ends[1] is not None:
            return self._rectangle(ends[0], ends[1], span)
        self._unknown(corners[ends.index(None) if None in ends else 0].strip(), span)
        return 0

    def _called(self, text: str) -> set[int]:
        """The hexes of a record that is given by its name, or by its id spelt loosely."""
        if " to " in text.lower() or len(self.placed) > _MOST_PLACES:
            return set()
        records = (
            found[id] for found in self.records.values() for id in self.placed if id in found
        )
        return {hex for one in records if one.is_called(text) for hex in self.placed[one.id]}

    def _rectangle(self, first: int, last: int, span: Span) -> int:
        columns = self.grid.columns
        top, bottom = sorted((first // columns, last // columns))
        left, right = sorted((first % columns, last % columns))
        self.log.spend("hexes in areas", bottom - top, limits.PAINTED_HEXES, span)
        row = "0" * (columns - right - 1) + "1" * (right - left + 1) + "0" * left
        return int(row * (bottom - top + 1), 2) << top * columns & self.grid.area

    def _unknown(self, text: str, span: Span) -> None:
        log = self.log
        if text in log.broken or text in self.unsure:
            return
        for section in ("regions", *self.records):
            if (section, text) in log.removed:
                log.unknown(span, "place", text, (), section)
                return
        if any(text in records for records in self.records.values()):
            log.error(span, f"{quoted(text)} is not on this map", "place it, or name a hex")
        elif re.search(r"\d", text) and not did_you_mean(text, self.regions):
            log.error(span, f"there is no hex {quoted(text)}", self.grid.extent())
        else:
            hint = did_you_mean(text, [*self.regions, *self.placed]) or self.grid.extent()
            log.error(span, f"there is no hex or region {quoted(text)}", hint)

    def region(self, name: str) -> int:
        if name not in self._areas:
            node = self.regions[name]
            if name in self._open:
                circle = " -> ".join([*self._open[self._open.index(name) :], name])
                self.log.error(node.key, f"these regions hold each other in a circle: {circle}")
                return 0
            if len(self._open) > limits.NESTING:
                self.log.stop(node.key, f"regions may hold each other {limits.NESTING} deep")
            self._open.append(name)
            self._areas[name] = self.area(node)
            self._open.pop()
        return self._areas[name]
