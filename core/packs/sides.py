"""The sides and their pieces, made ready to merge: each side by its id, each piece by its own."""

import re
from collections.abc import Callable, Mapping

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import did_you_mean, nearest
from melthoen.core.packs import limits
from melthoen.core.packs.merging import Path, is_edit, listed
from melthoen.core.packs.scalars import is_name
from melthoen.core.packs.yaml_nodes import Node


def player_number(text: str) -> int | None:
    found = re.fullmatch(r"player +([0-9]{1,3})", text, re.IGNORECASE)
    return int(found[1]) if found else None


class Rosters:
    def __init__(
        self,
        log: Log,
        builds_on: Mapping[str, frozenset[str]],
        scenarios: set[str],
        merge: Callable[[Node, Node], Node],
        removals: list[tuple[Path, Node]],
    ) -> None:
        self.removals = removals
        self.log, self.builds_on, self.scenarios, self.merge = log, builds_on, scenarios, merge
        self.waiting: list[tuple[str, Node]] = []
        """What packs give to "player 1" and the like, until a scenario says who that is."""
        self.ids: set[str] = set()
        """Every piece's id so far, in lower case."""
        self.numbers: dict[str, int] = {}

    def side_named(self, name: str, sides: Node) -> str | None:
        ids, number = list(sides.entries), player_number(name)
        if number and number <= len(ids):
            return ids[number - 1]
        return name if name in ids else None

    def lay(self, root: Node, sides: Node | None, maps: list[Node]) -> Node:
        """The tree with one pack's sides, and the pieces on its maps, laid over it."""
        given = list(sides.entries.items()) if sides else []
        placed = [item for map in maps for item in listed(map, "units")]
        for _, side in given:
            self._reserve(side.part("units"))
        self.ids.update(item.part("id").text.casefold() for item in placed)
        self.waiting += [(name, side) for name, side in given if player_number(name) is not None]
        for name, side in given:
            if player_number(name) is None and self._may_name(name, side, root):
                root = self._lay_side(name, side, root)
        if not self.scenarios:
            return root
        by_side: dict[str, list[Node]] = {}
        for item in placed:
            if named := item.get("side"):
                name = f"player {named.text}" if named.text.isdigit() else named.text
                by_side.setdefault(name, []).append(item.without("side").but(key=named.span))
            else:
                self.log.error(item.span, 'a piece on a map needs a "side"')
        for name, items in by_side.items():
            self._place(name, items, root)
        waiting, self.waiting = self.waiting, []
        for name, side in waiting:
            there = root.part("sides")
            if id := self.side_named(name, there):
                root = self._lay_side(id, side, root)
            elif there.entries:
                self.log.unknown(side.key, "side", name, there.entries, "sides")
        return root

    def _place(self, name: str, items: list[Node], root: Node) -> None:
        """A map's pieces. To one that the scenario lists too, the map gives only its hex."""
        sides = root.part("sides")
        there = sides.part(self.side_named(name, sides) or "").part("units").entries
        pieces = []
        for item in items:
            known = there.get(item.part("id").text)
            pieces.append(item.without(*known.entries.keys() - {"at"}) if known else item)
        units = items[0].but(value=pieces)
        self.waiting.insert(0, (name, units.but(value={"units": units})))

    def _may_name(self, name: str, side: Node, root: Node) -> bool:
        """A mod adds a side only to a scenario that it requires. Otherwise the name is a slip."""
        there = root.part("sides").entries
        if name not in there and len(there) >= limits.SIDES:
            self.log.stop(side.key, f"a scenario may have at most {limits.SIDES} sides")
        if name in there or not self.scenarios or side.pack in self.scenarios:
            return True
        hint = did_you_mean(name, there)
        if self.scenarios & self.builds_on[side.pack] and (side.get("home") or not hint):
            return True
        hint = hint or f'write "player 1" or "player 2", or {nearest("", there)}'
        self.log.error(side.key, f"the scenario has no side {quoted(name)}", hint)
        return False

    def _reserve(self, units: Node) -> None:
        """Note the ids that are spelt out, so that no numbered id takes one of them."""
        self.ids.update(id.casefold() for id in units.entries)
        for item in (*units.items, *listed(units, "add")):
            self.ids.add(item.part("id").text.casefold())

    def _lay_side(self, name: str, side: Node, root: Node) -> Node:
        if units := side.get("units"):
            there = root.part("sides").part(name)
            old = there.part("units")
            pieces, removed = self.keyed(units, old.entries)
            self.removals += [(("sides", name, "units", id), item) for id, item in removed.items()]
            if removed:
                there = there.with_entries(units=old.without(*removed))
                sides = root.part("sides").with_entries(**{name: there})
                root = root.with_entries(sides=sides)
            side = side.with_entries(units=pieces)
        return self.merge(root, side.but(value={"sides": side.but(value={name: side})}))

    def keyed(self, units: Node, there: Mapping[str, Node] | None) -> tuple[Node, dict[str, Node]]:
        """The pieces by id, and the ids to remove. `there` is None when no scenario is loaded."""
        spelling = {id.casefold(): id for id in there or ()}
        pieces: dict[str, Node] = {}
        removed = {}
        for item in listed(units, "remove"):
            if id := spelling.pop(item.text.casefold(), None):
                removed[id] = item
            elif there is not None:
                self.log.unknown(item.span, "piece", item.text, there)
        given = [(id, node, False) for id, node in units.without("add", "remove").entries.items()]
        if is_edit(units) or not units.is_mapping:
            items = listed(units, "add") if is_edit(units) else units.items
            given += [(*self._identify(item), is_edit(units)) for item in items]
        elif units.part("type").text:
            given = [(*self._identify(units), False)]
        for id, node, is_new in given:
            known = spelling.get(id.casefold())
            first = pieces.get(known or id) or (
                there[known] if there and known and is_new else None
            )
            if not node.is_mapping:
                hint = "write it like {type: ..., at: ...}"
                if node.is_null and " " in id:
                    hint = "between { and }, put quotes round a text that holds a comma"
                self.log.error(node.span, "a piece must be a mapping of fields", hint)
            elif first:
                message = f"two pieces have the id {quoted(id)}, here and at {first.key}"
                self.log.error(node.key, message, "give one another id")
            else:
                self.log.spend("pieces", not known, limits.PIECES, node.span)
                pieces[known or id] = node
        return units.but(value=pieces, style=""), removed

    def _identify(self, item: Node) -> tuple[str, Node]:
        if named := item.get("id"):
            return named.text, item.without("id").but(key=named.span)
        type = item.part("type").text
        stem = type if is_name(type) and len(type) < limits.ID_LENGTH - 5 else "piece"
        while True:
            number = self.numbers[stem] = self.numbers.get(stem, 0) + 1
            if (id := f"{stem}_{number}").casefold() not in self.ids:
                return id, item.but(key=item.span)
