"""Links, such as roads and rails, which run from the middle of one hex to that of the next.

The kind `links` exists only once a pack uses it, so the name stays free for packs that mean
something else by it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from melthoen.core.board.grid import Grid
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.packs import limits
from melthoen.core.packs.content import Record
from melthoen.core.packs.keys import check_keys
from melthoen.core.packs.scalars import found
from melthoen.core.packs.values import Values
from melthoen.core.packs.yaml_nodes import Node

LINKS = "links"
ABOUT = "What runs from the middle of one hex to the middle of the next, as a road does."
_A_PATH = "write each path as a list of the hexes that it runs through: [first, second, third]"

Pair = tuple[int, int]


def with_links_kind(root: Node) -> Node:
    """The merged packs, with the kind declared if they use it and do not declare it themselves."""
    kinds = root.part("kinds")
    kind = kinds.get(LINKS) or (root.get(LINKS) and root.part(LINKS).but(value={}, replaced=None))
    if not kind or not (kind.is_mapping or kind.is_null) or kind.get("singular"):
        return root
    taken = any(other.part("singular").text == "link" for other in kinds.entries.values())
    texts = {"singular": "map link" if taken else "link", "description": ABOUT}
    given = {key: Node(text, kind.key, kind.key, kind.pack) for key, text in texts.items()}
    kind = kind.but(value=given | kind.entries)
    return root.with_entries(kinds=kinds.with_entries(**{LINKS: kind}))


def in_order(links: Iterable[Record]) -> tuple[Record, ...]:
    """Each once, as their section lists them."""
    return tuple(sorted(set(links), key=lambda link: link.index))


def by_link(links: Mapping[Pair, Iterable[Record]]) -> dict[Record, list[Pair]]:
    """The pairs of hexes that each link joins. Both are in order."""
    used = in_order(link for its in links.values() for link in its)
    return {link: sorted(pair for pair, its in links.items() if link in its) for link in used}


def straight_path(grid: Grid, first: int, last: int) -> list[int] | None:
    """The hexes from one to another along a row, a column or a straight line, if there is one."""
    (row, column), (last_row, last_column) = divmod(first, grid.columns), divmod(last, grid.columns)
    if row == last_row or column == last_column:
        stride = (1 if row == last_row else grid.columns) * (1 if first <= last else -1)
        hexes = list(range(first, last + stride, stride))
    else:
        hexes = [first, *grid.ray(first, grid.direction(first, last), grid.distance(first, last))]
    return hexes if hexes[-1] == last and all(grid.area >> hex & 1 for hex in hexes) else None


class LinkReader:
    """Lays each layer's `links` over those before it. `note` is told who sets what."""

    def __init__(self, values: Values, note: Callable[[str, Any, Node, Any], Any]) -> None:
        self.values, self.log, self.areas, self.note = values, values.log, values.areas, note
        self.links: dict[Pair, tuple[Record, ...]] = {}

    def lay(self, given: dict[str, Node]) -> None:
        """`none` clears first, so that one layer can put another link in the place of one."""
        records = self.values.records.get(LINKS, {})
        for id, node in sorted(given.items(), key=lambda entry: entry[0] != "none"):
            if id not in records and id != "none":
                self._unknown(id, node)
                continue
            if node.is_mapping:
                check_keys(self.log, node, ("add", "remove"), "a list edit")
            link = records.get(id)
            for pair, at in self._steps(node.get("remove")):
                if link in self.links.get(pair, ()):
                    self._set(pair, link, at, present=False)
                else:
                    between = " and ".join(map(self.areas.grid.label, pair))
                    self.log.error(at.span, f'there is no "{id}" between {between}')
            for pair, at in self._steps(node.get("add") if node.is_mapping else node):
                for one in [link] if link else self.links.get(pair, ()):
                    self._set(pair, one, at, present=bool(link))

    def _set(self, pair: Pair, link: Any, at: Node, *, present: bool) -> None:
        self.note(LINKS, (pair, link), at, present)
        kept = [other for other in self.links.pop(pair, ()) if other is not link] + [link] * present
        if kept:
            self.links[pair] = in_order(kept)

    def _unknown(self, id: str, node: Node) -> None:
        records = self.values.records
        if records.get(LINKS) and id not in records["hexsides"]:
            self.log.unknown(node.key, "link", id, records[LINKS], LINKS)
        elif id not in self.log.broken:
            hint = f'declare it outside the map, as "links: {{{id}: {{}}}}"'
            if id in records["hexsides"]:
                hint = f'{quoted(id)} is a hexside, so list it under "edges"; or {hint}'
            self.log.error(node.key, f"there is no link {quoted(id)}", hint)

    def _steps(self, paths: Node | None) -> Iterator[tuple[Pair, Node]]:
        """Each pair of hexes that some paths join. A list of bare hexes is one path."""
        if paths is None or paths.is_null:
            return
        items = paths.items
        for path in items if any(item.is_list for item in items) else [paths] * bool(items):
            yield from self._path(path)

    def _path(self, path: Node) -> Iterator[tuple[Pair, Node]]:
        grid, log = self.areas.grid, self.log
        stops = [(hex, item) for item in path.items for hex in self._stretch(item)]
        if not grid.size or any(hex is None for hex, _ in stops):
            return
        if len({hex for hex, _ in stops}) < 2:
            log.error(path.span, "a path needs at least two hexes", _A_PATH)
        for (a, _), (b, item) in pairwise(stops):
            assert a is not None and b is not None
            if grid.distance(a, b) == 1:
                yield (min(a, b), max(a, b)), item
            elif a != b:
                first, second = grid.label(a), grid.label(b)
                hint = f"next to {first} lie {', '.join(map(grid.label, grid.neighbours[a]))}"
                if straight_path(grid, a, b):
                    hint = f'for all the hexes between, write "{first} to {second}"'
                hint += "; to start another path, put each in its own [ ]"
                log.error(item.span, f"{first} and {second} are not neighbours", hint)

    def _stretch(self, item: Node) -> list[int | None]:
        """The hexes of one item of a path: a hex, or "first to last". None is a reported fault."""
        areas, log = self.areas, self.log
        if not item.text:
            log.error(item.span, f"a hex is expected here, {found(item)}", _A_PATH)
            return [None]
        words = item.text.replace(",", " ").split()
        if len(words) > 1 and all(areas.label(word) is not None for word in words):
            hint = f"write it as a list: [{', '.join(words[:3])}{', ...' * (len(words) > 3)}]"
            log.error(item.span, "these hexes are written as one text", hint)
            return [None]
        labels = re.split(r"\s+to\s+", item.text, flags=re.IGNORECASE)
        ends = [areas.hex(item.but(value=label)) for label in labels]
        hexes = ends[:1]
        for first, last in pairwise(ends):
            if first is None or last is None:
                return [None]
            if (run := straight_path(areas.grid, first, last)) is None:
                between = f"{areas.grid.label(first)} to {areas.grid.label(last)}"
                message = f"no row, column or straight line of the map's hexes runs from {between}"
                log.error(item.span, message, "name the hexes at which the path turns")
                return [None]
            log.spend("hexes in areas", 10 * len(run), limits.PAINTED_HEXES, item.span)
            hexes += run[1:]
        return hexes
