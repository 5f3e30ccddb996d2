"""The scenario: its pieces, and the starting values of the variables."""

import copy
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from melthoen.core import types
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import did_you_mean
from melthoen.core.packs import limits
from melthoen.core.packs.content import Field, Kind, Piece, Record
from melthoen.core.packs.keys import check_keys, misspelt
from melthoen.core.packs.merging import merge
from melthoen.core.packs.pack_merging import MergedPacks
from melthoen.core.packs.records import set_fields
from melthoen.core.packs.scalars import found
from melthoen.core.packs.validation import record_schema
from melthoen.core.packs.values import Values
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.positions import Span

_PIECE_ID = re.compile(rf"\w[\w.-]{{0,{limits.ID_LENGTH - 1}}}")


class ScenarioBuilder:
    def __init__(
        self,
        merged: MergedPacks,
        values: Values,
        kinds: Mapping[str, Kind],
        variables: Mapping[str, Mapping[str, Field]],
    ) -> None:
        self.merged, self.root, self.values, self.log = merged, merged.root, values, values.log
        self.kinds, self.variables = kinds, variables
        self.sides = values.nodes["sides"]
        self.listed = [
            (id, side, node)
            for side, roster in enumerate(self.sides.values())
            for id, node in roster.part("units").entries.items()
        ]
        own = {*kinds["units"].fields, *variables["unit"]}
        keys = {"id", "type", "at", "look", "start", *own}
        self.takes_start = "start" not in own
        """A pack's own field or variable of that name comes first."""
        self.piece_schema = record_schema("a piece", sorted(keys), ["type"])
        self._check_ids()

    def _check_ids(self) -> None:
        log, values = self.log, self.values
        for index, (id, _, node) in enumerate(self.listed):
            first = values.pieces.setdefault(id.casefold(), index)
            if not _PIECE_ID.fullmatch(id):
                hint = f'orders name it, so use up to {limits.ID_LENGTH} letters, digits and "_"; '
                hint += 'other text goes under "name"'
                log.error(node.key, f"{quoted(id)} cannot be the id of a piece", hint)
            elif first != index:
                order = list(values.builds_on)
                twins = (self.listed[first][2], node)
                old, new = sorted(twins, key=lambda twin: order.index(twin.pack))
                message = f'two pieces have the id "{id}", here and at {old.key}'
                log.error(new.key, message, "give one another id; letter case does not count")

    def starting(self, owner: str, node: Node) -> dict[str, Any]:
        """The value of each of an owner's variables: the one given, or else its default."""
        shelf, fields = self.root.part("variables").part(owner), self.variables[owner]
        self.log.spend("filled-in values", len(fields) // 4, limits.FILLED_VALUES, node.span)
        start = {name: field.default for name, field in fields.items()}
        for name, given in node.entries.items():
            if name in fields:
                start[name] = self.values.read(given, fields[name], shelf.part(name).get("default"))
        return start

    def start(self) -> tuple[dict[str, Any], Record | None]:
        node, log = self.root.part("start"), self.log
        if not node.is_mapping and not log.faulted(node.key):
            log.error(node.span, f'"start" must be a mapping of variables, {found(node)}')
        check_keys(log, node, ("phase", *self.variables["game"]), "the game", "variable")
        phase = node.get("phase")
        wanted = Field("phase", types.record_of("phases").or_nothing(), node.span)
        return self.starting("game", node), self.values.read(phase, wanted) if phase else None

    def turns(self) -> int:
        node = self.root.get("turns")
        if node is None:
            return 0
        wanted = Field("turns", types.NUMBER, node.key, whole=True, minimum=1, maximum=limits.TURNS)
        return int(self.values.read(node, wanted))

    def check_whole(self, span: Span) -> None:
        """What every scenario needs."""
        log, map = self.log, self.root.part("map")
        if not map.get("rows") and "map" not in log.broken and not misspelt(log, "rows", map):
            log.error(span, "the scenario has no map", 'add "map:" with an id, a path or "rows:"')
        if "turns" not in self.root.entries and "turns" not in log.broken:
            log.error(span, "the scenario does not say how long it lasts", 'add "turns: 8"')
        if len(self.root.part("sides").entries) < 2 and "sides" not in log.broken:
            log.error(span, "a scenario needs at least two sides", 'list them under "sides"')
        if not self.values.records["phases"] and "phases" not in log.broken:
            log.error(span, "the game has no phases", 'list them under "phases", or require a game')

    def check_waiting(self) -> None:
        """With no scenario, check what mods would give to its players."""
        kind, shelf = self.kinds["sides"], self.root.part("kinds").part("sides").part("fields")
        known = (*kind.fields, *self.variables["side"], "units", "look", "source")
        for _, side in self.merged.rosters.waiting:
            self.values.validator.record(side, record_schema("a side", known))
            record = Record("sides", "side", 0, side.key)
            record["name"] = ""
            set_fields(record, side, kind, shelf, self.values)
            self.starting("side", side)
            pieces, _ = self.merged.rosters.keyed(side.part("units"), None)
            for id, node in pieces.entries.items():
                if node.get("type"):
                    self._piece(id, 0, node)

    def pieces(self) -> tuple[Piece, ...]:
        pieces = (self._piece(id, side, self._fitting(id, node)) for id, side, node in self.listed)
        return tuple(filter(None, pieces))

    def _fitting(self, id: str, piece: Node) -> Node:
        """Less each list or mapping that does not fit it, if a map of another format gave that.

        Such a map may hold them for other programs too.
        """
        entries, log = piece.entries.items(), self.log
        given = [key for key, it in entries if it.span.source in log.converted and not it.is_scalar]
        bare = piece.without(*given)
        if not given or log.first_error_of(partial(self._piece, id, 0, bare)):
            return bare
        for key in given:
            with_it = bare.with_entries(**{key: piece.entries[key]})
            if fault := log.first_error_of(partial(self._piece, id, 0, with_it)):
                message = f"the property {quoted(key)} of {id} is left out: {fault.message}"
                log.warning(piece.entries[key].key, message, fault.hint)
                piece = piece.without(key)
        return piece

    def _piece(self, id: str, side: int, node: Node) -> Piece | None:
        log, values, kind = self.log, self.values, self.kinds["units"]
        fields = self.variables["unit"]
        missing = values.validator.record(node, self.piece_schema, "units")
        at = node.get("at")
        hex = values.areas.hex(at) if at and not at.is_nothing else None
        variables = self.starting("unit", node)
        named = node.get("type")
        if missing and not misspelt(log, "type", node):
            hint = did_you_mean(id, [other for other, _, node in self.listed if node.get("type")])
            log.error(node.key, 'a new piece needs a "type"', hint)
        type = named and values.read(named, Field("type", types.record_of("units"), named.key))
        if not type:
            log.broken.add(id)
            return None
        own = {key: v for key, v in node.entries.items() if key in kind.fields or key == "look"}
        if own:
            type = self._altered(type, node.but(value=own))
        for name, field in fields.items():
            if field.required and name in kind.fields and name not in node.entries:
                variables[name] = type[name]
        if self.takes_start and (start := node.get("start")):
            variables |= self._own_start(start)
        return Piece(id, side, type, hex, variables, node.span)

    def _own_start(self, node: Node) -> dict[str, Any]:
        """Values for a piece's variables alone, even where its type has a field of that name."""
        if not (node.is_mapping or node.is_null or self.log.faulted(node.key)):
            self.log.error(node.span, f'"start" must be a mapping of variables, {found(node)}')
        check_keys(self.log, node, tuple(self.variables["unit"]), "a piece", "variable")
        values = self.starting("unit", node)
        return {name: value for name, value in values.items() if name in node.entries}

    def _altered(self, type: Record, changes: Node) -> Record:
        written, altered = self.values.nodes["units"][type.id], copy.copy(type)
        self.log.spend("filled-in values", len(vars(type)) // 4, limits.FILLED_VALUES, changes.span)
        merged = {
            name: merge(written.get(name), given, ("units", type.id, name))
            for name, given in changes.entries.items()
        }
        shelf = self.root.part("kinds").part("units").part("fields")
        set_fields(altered, changes.but(value=merged), self.kinds["units"], shelf, self.values)
        if "look" in merged:
            altered["look"] = self.values.look(merged["look"])
        return altered
