"""Laying the packs over each other, in load order, into one tree."""

from collections.abc import Mapping

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import did_you_mean, nearest
from melthoen.core.packs import limits
from melthoen.core.packs.campaign_section import CAMPAIGNS, in_full, is_the_engines
from melthoen.core.packs.clashes import Clashes
from melthoen.core.packs.merging import history, is_edit, items_of, listed, merge, split_path
from melthoen.core.packs.pack_tree import SCENARIO_KEYS, TOP_KEYS, PackTree
from melthoen.core.packs.protected import allowed
from melthoen.core.packs.sides import Rosters
from melthoen.core.packs.sources import ENGINE, PackSource
from melthoen.core.packs.yaml_nodes import Node


class MergedPacks:
    def __init__(self, log: Log, root: Node, builds_on: Mapping[str, frozenset[str]]) -> None:
        self.log, self.root, self.builds_on = log, root, builds_on
        self.maps: list[Node] = []
        """The layers of the map, from the bottom up."""
        self.scenarios: set[str] = set()
        self.clashes = Clashes(log, builds_on, self.scenarios)
        self.rosters = Rosters(log, builds_on, self.scenarios, self._merged, self.clashes.removals)
        self.alone = False
        """Whether a map is loaded with no scenario."""
        self.stand_ins: set[tuple[str, str]] = set()
        self.asked_regions: dict[str, Node] = {}
        """Those that a pack describes, and leaves to each scenario to place."""

    def lay(self, pack: PackSource, layer: PackTree, is_scenario: bool) -> None:
        if is_scenario:
            self.scenarios.add(pack.id)
        if pack.role == "map":
            self.clashes.lone_maps.add(pack.id)
        for removal in layer.removals:
            self._remove(removal)
        entries = {}
        for key, node in layer.tree.entries.items():
            if key not in TOP_KEYS:
                node = self._section(key, node)
                if key == CAMPAIGNS and is_the_engines(self.root, layer.tree):
                    node = in_full(node, self.log)
            elif key == "regions":
                node = self._without_asked(node)
            elif key == "tables":
                node = _name_cells(node, self.root.part(key), self.log)
            kept = allowed(self.root.get(key), node, (key,), self.log)
            if kept and (pack.role != "setting" or self._exists(key, kept)):
                entries[key] = kept
        sides = entries.pop("sides", None)
        self.root = self._merged(self.root, layer.tree.but(value=entries))
        for map in layer.maps:
            if map.get("rows"):
                self.maps.clear()
                self.root = self.root.without("map")
            self.maps.append(map)
            self.clashes.trees.append(map.but(value={"regions": map.part("regions")}))
            self.root = merge(self.root, map.but(value={"map": map}), ())
        self.root = self.rosters.lay(self.root, sides, layer.maps)

    def stand_in(self, section: str, id: str, named: Node) -> None:
        """Add a record that needs no fields."""
        self.log.spend("unknown names on a map", 1, limits.STAND_INS, named.span)
        self.stand_ins.add((section, id))
        entry = named.but(value={}, key=named.span, style="")
        records = self.root.part(section).with_entries(**{id: entry})
        self.root = self.root.with_entries(**{section: records})

    def _without_asked(self, regions: Node) -> Node:
        asked = {
            k: node for k, node in regions.entries.items() if node.entries and not is_edit(node)
        }
        for name, node in asked.items():
            self.asked_regions[name] = merge(self.asked_regions.get(name), node, ("regions", name))
        return regions.without(*asked) if asked else regions

    def _merged(self, root: Node, tree: Node) -> Node:
        self.clashes.trees.append(tree)
        return merge(root, tree, (), self.clashes.meet)

    def finish(self) -> None:
        """Warn of clashes, those too between pieces that still wait for a scenario."""
        armies = self.root.but(value={})
        for name, side in self.rosters.waiting:
            units = side.part("units")
            if is_edit(units) or not units.is_mapping:
                items = listed(units, "add") if units.is_mapping else units.items
                named = {id.text: item for item in items if (id := item.get("id"))}
                units = units.but(value=named)
            sides = side.but(value={name: side.with_entries(units=units)})
            armies = self._merged(armies, side.but(value={"sides": sides}))
        self.clashes.finish()

    def _section(self, name: str, section: Node) -> Node:
        """A section as mappings by id. As a list, it holds bare ids or entries with an `id`."""
        if section.is_list:
            section = section.but(value=self._by_id(name, section.items))
        elif not section.is_mapping:
            if name in self.root.part("kinds").entries:
                hint = 'indent each entry below it, as "id: {field: value}"'
                self.log.error(section.key, f'"{name}" must be a mapping of ids', hint)
            return section.but(value={})
        if all(node.is_mapping for node in section.entries.values()):
            return section
        there, entries = self.root.part(name).entries, {}
        for id, node in section.entries.items():
            if node.is_null:
                node = node.but(value={})
            if id in there and not node.is_mapping:
                hint = f"write it like {id}: {{field: value}}"
                if node.is_nothing:
                    hint = f'to remove it, write "remove: [{name}.{id}]"'
                self.log.error(node.span, f"{quoted(id)} must be a mapping of fields", hint)
            else:
                entries[id] = node
        return section.but(value=entries)

    def _by_id(self, name: str, items: list[Node]) -> dict[str, Node]:
        there, number = self.root.part(name).entries, 0
        entries: dict[str, Node] = {}
        for item in items:
            if named := item if item.is_scalar else item.get("id"):
                id, fields = named.text, item.without("id").entries
                item = item.but(value=fields, key=named.span, style="")
            else:
                while (id := f"{name}_{(number := number + 1)}") in there or id in entries:
                    pass
            if (first := entries.setdefault(id, item)) is not item:
                self.log.error(item.key, f"{quoted(id)} is given twice, here and at {first.key}")
        return entries

    def _exists(self, key: str, node: Node) -> bool:
        """A setting changes what is there, so a new id in one is a slip."""
        if key in SCENARIO_KEYS or key == "sides" or key not in self.root.entries:
            return True
        there = self.root.part(key).entries
        for id, entry in node.entries.items():
            if id not in there:
                self.log.error(entry.key, f'"{key}" has no {quoted(id)}', nearest(id, there))
                return False
        return True

    def _remove(self, item: Node) -> None:
        keys = split_path(item.text, self.root)
        if not 2 <= len(keys) <= limits.NESTING or not all(keys):
            places = [key for key, node in self.root.entries.items() if item.text in node.entries]
            hint = f'did you mean "{places[0]}.{item.text}"?' if places else ""
            message = '"remove" lists paths, each a section and an id with a dot between'
            self.log.error(item.span, message, hint or "write it like remove: [section.id]")
            return
        if keys[0] == "map":
            hint = 'under "map", set the hex to "none"'
            self.log.error(item.span, '"remove" cannot change the map', hint)
            return
        if keys[0] == "sides":
            keys[1] = self.rosters.side_named(keys[1], self.root.part("sides")) or keys[1]
        self.clashes.removals.append((tuple(keys), item))
        if keys[0] == "regions" and keys[1] in self.asked_regions:
            del self.asked_regions[keys[1]]
            self.log.removed["regions", keys[1]] = item.span
        if keys[0] == "regions":
            self.maps = [_less(map, ["regions", keys[1]], self.log) for map in self.maps]
            if self.root.part("map").part("regions").get(keys[1]):
                keys.insert(0, "map")
        node = self.root
        for depth, key in enumerate(keys):
            if key not in node.entries:
                self._not_there(item, keys, depth, node)
                return
            node = node.entries[key]
        if any(step.pack == ENGINE for step in history(node)):
            self.log.error(item.span, f"{item.text} is the engine's, and cannot be removed")
            return
        self.root = _less(self.root, keys, self.log)
        if len(keys) == 2 and keys[0] == "kinds":
            self.root = self.root.without(keys[1])
            self.log.gone["type", node.part("singular").text] = item.span
        if len(keys) == 2 and keys[0] == "terrain":
            self.log.gone["symbol", node.part("symbol").text] = item.span
        self.log.removed[tuple(keys[keys[0] == "map" :])] = item.span

    def _not_there(self, item: Node, keys: list[str], depth: int, node: Node) -> None:
        if tuple(keys[: depth + 1]) in self.log.removed or keys[depth] in self.log.broken:
            return
        where = ".".join(keys[:depth])
        known = [f"{where}.{key}".lstrip(".") for key in node.entries]
        hint = did_you_mean(keys[depth], node.entries) or nearest("", known)
        message = f"{quoted(item.text)} cannot be removed: there is no {quoted(keys[depth])}"
        self.log.error(item.span, f"{message} in {where}" if where else message, hint)


def _less(node: Node, keys: list[str], log: Log) -> Node:
    log.spend("removals and copies", len(node.entries), 20 * limits.FILLED_VALUES, node.span)
    if len(keys) == 1 or keys[0] not in node.entries:
        return node.without(keys[0])
    return node.with_entries(**{keys[0]: _less(node.entries[keys[0]], keys[1:], log)})


def _name_cells(tables: Node, below: Node, log: Log) -> Node:
    """A pack's tables with each row's cells keyed by column, so that a later one can change one."""
    entries = dict(tables.entries)
    for id, table in tables.entries.items():
        columns = below.part(id).get("columns")
        if own := table.get("columns"):
            columns = merge(columns, own, ("tables", id, "columns"))
        if not columns or not table.part("rows").entries:
            continue
        labels = [item.text for item in items_of(columns, log)]
        rows = dict(table.part("rows").entries)
        for key, row in rows.items():
            if row.is_mapping:
                continue
            if len(row.items) != len(labels):
                message = f"the row {quoted(key)} has {len(row.items)} cells"
                hint = "give one for each column, or name the ones to change: {column: value}"
                log.error(row.key, f"{message}, and the table has {len(labels)} columns", hint)
                log.broken.add(id)
            rows[key] = row.but(value=dict(zip(labels, row.items, strict=False)), style="")
        entries[id] = table.with_entries(rows=table.part("rows").but(value=rows))
    return tables.but(value=entries) if tables.is_mapping else tables
