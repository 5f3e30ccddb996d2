"""What could ever come into play in a scenario, found without playing.

It starts from the pieces and the map, and follows every line whose condition might hold, until
nothing more is found. When in doubt, a thing can happen.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from melthoen.core.language.context import Context
from melthoen.core.language.declarations import END, MODIFIERS, Clause, Declaration
from melthoen.core.language.symbols import Use
from melthoen.core.packs.content import Bands, Code, Field, Record
from melthoen.core.packs.sources import ENGINE
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import Node

_WRITES = ("assign", "increase", "decrease")
_EFFECTS = ("say", "cancel", "offer", "roll", "rolls", "draw", "pick", "credit")
_PILES = {"deal": slice(1, 4), "discard": slice(1, 3), "shuffle": slice(0, 2)}
"""The parts of each such statement that name the variables which it writes."""
_SUBJECTS = {"on": "event", "on_pass": "window", **dict.fromkeys(MODIFIERS, "value")}
_ZERO = ("flag", "number", "list", "area")
"""The types whose no, 0 or empty value is false in Python too."""


class Reach:
    def __init__(self, context: Context, mods: Iterable[str]) -> None:
        """The search stops once each of the `mods` is known to act, and is then not complete."""
        self._context, self._content, self._book = context, context.content, context.book
        self._mods = set(mods)
        self.records: set[Record] = set()
        self.named: set[Span | None] = set()
        """Where each thing was declared that a line in play names."""
        self.acting: set[str] = set()
        """The packs whose rules can make a difference."""
        self._written: set[Span | None] = set()
        self._borrowed: set[Span] = set()
        """The variables that a line in play names, though another pack declared them."""
        self._uses = {use.span: use for use in context.uses}
        self._owners = {file.source: pack.id for pack in self._content.packs for file in pack.rules}
        self._targets = {target.span for clause in self._book.clauses for target in clause.targets}
        self._pack = ""
        self._settled: set[Declaration | Clause | Code] = set()
        """Those that have been followed with nothing left out."""
        self._skipped = False
        self._idle: dict[str, bool] = {}
        self._start()
        size = None
        while size != self._size and not self._mods <= self.acting:
            size, self._idle = self._size, {}
            self._follow_all()
            self.acting.update(self._declarers[span] for span in self._borrowed & self._written)

    @property
    def _size(self) -> int:
        return len(self.records) + len(self.named) + len(self._written)

    def has(self, section: str, id: str) -> bool:
        """Whether a record, or one that extends it, can come into play."""
        return any(one.section == section and id in one.family for one in self.records)

    def records_named_by(self, pack: str) -> Iterator[Record]:
        for use in self._context.uses:
            record = self._content.records.get(use.kind, {}).get(use.name)
            if record and self._owners.get(use.span.source) == pack:
                yield record

    def _start(self) -> None:
        content, map = self._content, self._content.map
        self._hold([*set(map.terrain), *set(map.hexsides.values()), *map.places])
        self._hold([link for links in map.links.values() for link in links])
        self._hold([content.start, *content.side_variables, content.start_phase])
        self._hold([(piece.type, piece.variables) for piece in content.pieces])
        self._hold([field.default for its in content.variables.values() for field in its.values()])
        self._hold([content.records.get(name) for name in ("sides", "borders", "statuses")])
        for phase in content.records.get("phases", {}).values():
            if not (content.tree and content.tree.part("phases").part(phase.id).pack in self._mods):
                self._hold(phase)
        asked = {use.declared for use in self._context.uses if use.span not in self._targets}
        for found in self._book:
            is_outer = found.span not in asked and found.original.pack.id not in self._mods
            if (
                found.kind == "law"
                or found.original.pack.id == ENGINE
                or (is_outer and found.kind == "value")
            ):
                self.named.add(found.span)

    def _hold(self, value: Any) -> None:
        """Take in each record that a value holds, and those that their fields hold."""
        waiting = [value]
        while waiting:
            value = waiting.pop()
            if isinstance(value, Record) and value not in self.records:
                self.records.add(value)
                if value.section != "phases":
                    waiting += [value[name] for name in self._content.kinds[value.section].fields]
            elif isinstance(value, Bands):
                waiting += value.values
            elif isinstance(value, dict | list | tuple):
                waiting += value.values() if isinstance(value, dict) else value

    def _follow_all(self) -> None:
        for found in self._book:
            if found.kind == "action" and found.span not in self.named:
                self._try_action(found)
            if found.replaced and (found.span in self.named or found.kind in ("rule", "action")):
                self.acting.add(found.pack.id)
            if found.span in self.named and found.kind != "rule" and self._begin(found, found):
                self.acting.update([found.pack.id] * (found.kind in ("action", "law")))
                self._follow(found.node)
                self._end(found)
        for clause in self._book.clauses:
            if self._applies(clause) and self._begin(clause, clause.rule):
                self._follow_clause(clause)
                self._end(clause)
        for record in list(self.records):
            for name, field in self._content.kinds[record.section].fields.items():
                code = record[name]
                if (
                    isinstance(code, Code)
                    and field.span in self.named
                    and code not in self._settled
                ):
                    self._follow_code(code)

    def _begin(self, part: Declaration | Clause, owner: Declaration) -> bool:
        self._pack, self._skipped = owner.pack.id, False
        return part not in self._settled

    def _end(self, part: Declaration | Clause) -> None:
        if not self._skipped:
            self._settled.add(part)

    def _phases(self, names: list[str]) -> list[Record]:
        phases = self._content.records.get("phases", {}).values()
        return [phase for phase in phases if {phase.id, *phase["tags"]}.intersection(names)]

    def _try_action(self, action: Declaration) -> None:
        for line in action.lines:
            if line.kind == "require" and self._never(line[0]):
                return
            is_needed = line.kind == "choose" and not (line[3] or line[4])
            if is_needed and self._never(line[2]):
                return
        hint = self._book["value"].get(f"promise_{action.name}")
        self.named |= {action.span, (hint or action).span}
        self.acting.update([hint.pack.id] if hint else [])
        self._hold(self._phases(action.during))

    def _subjects(self, clause: Clause) -> Iterator[Declaration]:
        for kind in (
            [_SUBJECTS[clause.kind]] if clause.kind in _SUBJECTS else ["action", "procedure"]
        ):
            yield from filter(None, map(self._book[kind].get, clause.names))
        if clause.kind in ("forbid", "allow") and END in clause.names:
            yield self._book["value"]["may_end"]

    def _applies(self, clause: Clause) -> bool:
        if clause.kind in ("on_start", "on_end", "on_change"):
            return True
        return any(found.span in self.named for found in self._subjects(clause))

    def _follow_clause(self, clause: Clause) -> None:
        node = clause.node
        is_handler = node[-1].kind == "block"
        at = 1 if is_handler or clause.kind == "forbid" else 2
        amounts = [node[0]] * (clause.kind in ("add", "subtract"))
        if any(map(self._never, [*node.parts[at : at + 1], *amounts])):
            self._skipped = True
            return
        if clause.kind in ("on_start", "on_end") and self._content.tree:
            for phase in self._phases(clause.names):
                if self._content.tree.part("phases").part(phase.id).pack != self._pack:
                    self._hold(phase)
        subjects = (found.original for found in self._subjects(clause) if found.span in self.named)
        if not is_handler and any(found.pack.id != self._pack for found in subjects):
            self.acting.add(self._pack)
        for part in node:
            self._follow(part)

    def _follow(self, start: Node) -> None:
        waiting = [start]
        while waiting:
            node = waiting.pop()
            kind, parts = node.kind, node.parts
            if kind == "NAME" and node.span not in self._targets:
                self._note(self._uses.get(node.span))
            elif kind == "TEXT" and "{" in node.text:
                for use in self._by_line.get((node.span.source.name, node.span.line), ()):
                    self._note(use, makes=False)
            elif kind in ("branch", "loop") and self._never(node[kind == "loop"]):
                self._skipped, parts = True, parts[2:] if kind == "branch" else ()
            elif kind in ("is", "is_not", "lookup", "in", "not_in"):
                tested = [*(node[1] if node[1].kind == "list" else [node[1]]), *parts[2:]]
                parts = (node[0], *(part for part in tested if not self._record(part)))
            elif kind in _WRITES:
                self._note_write(node[0])
            elif kind in _PILES:
                for pile in filter(None, parts[_PILES[kind]]):
                    self._note_write(pile)
            elif kind in _EFFECTS:
                self.acting.add(self._pack)
            waiting += parts

    def _note_write(self, target: Node) -> None:
        """A pack that only keeps count in a variable of its own makes no difference by that."""
        use = self._uses.get((target[1] if target.kind == "field" else target).span)
        if target.kind == "lookup" or (target.kind == "field" and use is None):  # one entry
            return self._note_write(target[0])
        self._written.add(use.declared if use else None)
        if not (use and use.declared and self._declarers.get(use.declared) == self._pack):
            self.acting.add(self._pack)
        return None

    def _note(self, use: Use | None, makes: bool = True) -> None:
        if use is None:
            return
        content = self._content
        owner = use.declared and self._owners.get(use.declared.source)
        if use.kind in ("value", "procedure", "event") and owner and owner != self._pack:
            self.acting.update([owner] if use.kind == "value" else [owner, self._pack])
        if use.declared and self._declarers.get(use.declared, self._pack) != self._pack:
            self._borrowed.add(use.declared)
        self.named.add(use.declared)
        if not makes:
            return
        if use.kind == "kind" or (use.kind, use.name) == ("function", "unit_types"):
            self._hold(content.records.get(use.name if use.kind == "kind" else "units"))
        elif use.kind == "constant":
            self._hold(content.constants[use.name].value)
        elif use.kind == "table":
            self._hold(content.tables[use.name].cells)
        elif use.kind in content.records:
            self._hold(content.records[use.kind].get(use.name))

    def _follow_code(self, code: Code) -> None:
        """Code in a field is taken whole: all that it names may be run, made or written."""
        self._settled.add(code)
        self._pack, excerpt = code.pack, code.excerpt
        self.acting.add(code.pack)
        for line in range(excerpt.line, excerpt.line + excerpt.text.count("\n") + 1):
            for use in self._by_line.get((excerpt.source.name, line), ()):
                self._note(use)
                self._written.add(use.declared)

    @cached_property
    def _by_line(self) -> dict[tuple[str, int], list[Use]]:
        found: dict[tuple[str, int], list[Use]] = {}
        for use in self._context.uses:
            found.setdefault((use.span.source.name, use.span.line), []).append(use)
        return found

    @cached_property
    def _declarers(self) -> dict[Span, str]:
        """The pack that declares each variable."""
        shelves = self._content.tree.part("variables").entries if self._content.tree else {}
        return {
            field.span: shelves[owner].part(name).pack
            for owner, fields in self._content.variables.items()
            for name, field in fields.items()
        }

    def _record(self, node: Node) -> Record | None:
        use = self._uses.get((node[1] if node.kind == "field" else node).span)
        is_name = use and node.kind in ("NAME", "field")
        return self._content.records.get(use.kind, {}).get(use.name) if use and is_name else None

    def _never(self, node: Node, depth: int = 0) -> bool:
        """Whether something is sure to be no, nothing, 0 or empty."""
        if depth > 60:
            return False

        def never(part: Node) -> bool:
            return self._never(part, depth + 1)

        match node.kind:
            case "and" | "where" | "times":
                return any(map(never, node))
            case "or" | "plus":
                return all(map(never, node))
            case "sorted":
                return never(node[0])
            case "each":
                return never(node[2])
            case "is":
                if record := self._record(node[1]):
                    return not self.has(record.section, record.id)
                use = self._uses.get(node[1].span)
                if use and use.kind == "phases":  # a tag
                    return self.records.isdisjoint(self._phases([use.name]))
                is_trait = use and use.kind in ("value", "field", "unit variable", "hex variable")
                is_flag = use and (use.kind == "value" or (use.type and use.type.name == "flag"))
                is_said = node[1].kind == "NAME" and is_trait and is_flag
                return bool(is_said) and self._takes_one(node[1].text) and never(node[1])
            case "is_not":
                return node[1].text == "empty" and never(node[0])
            case "has" | "with":
                return self._is_unset(node[1]) or self._is_idle(node[1], depth)
            case "field":
                return never(node[1])
            case "NAME":
                return self._is_unset(node) or self._is_idle(node, depth)
            case "compare":
                bound = node[2].text if node[2].kind == "NUMBER" else None
                is_above = node[1].text == ">" or (node[1].text == ">=" and bound and float(bound))
                return bool(bound and is_above) and never(node[0])
            case "in":
                return self._never_among(node[0], node[1]) or never(node[1])
            case "call" if (
                node[0].text in ("any", "count") and node[0].text not in self._book["value"]
            ):
                return any(
                    never(part)
                    or (part.kind == "each" and node[0].text == "any" and never(part[0]))
                    for part in node[1].parts[:1]
                )
            case "call":
                return self._is_idle(node[0], depth)
        return False

    def _takes_one(self, name: str) -> bool:
        """Whether `x is name` asks something about x, and does not compare the two."""
        routine = self._context.named["value"].get(name)
        return routine is None or len(routine.parameters) == 1

    def _never_among(self, item: Node, among: Node) -> bool:
        if among.kind == "list":
            records = [self._record(part) for part in among]
            return all(one and not self.has(one.section, one.id) for one in records)
        if item.kind == "TEXT" and among.kind == "field" and among[1].text == "tags":
            field, values = self._values(among[1])
            return bool(field) and not any(item.text[1:-1] in (tags or ()) for tags in values)
        return False

    def _is_idle(self, name: Node, depth: int) -> bool:
        """Whether a name is that of a value which is never anything."""
        use = self._uses.get(name.span)
        if name.kind != "NAME" or not use or use.kind != "value":
            return False
        if use.name not in self._idle:
            value = self._book["value"][use.name]
            lines = [value.part("formula")] if value.part("formula") else value.lines
            self._idle[use.name] = (
                [line.kind for line in lines] in (["return"], ["formula"])
                and self._never(lines[0][0], depth + 1)
                and not any(self._context.clauses(kind, use.name) for kind in MODIFIERS)
            )
        return self._idle[use.name]

    def _is_unset(self, name: Node) -> bool:
        field, values = self._values(name)
        if field and (field.type.optional or field.type.name not in _ZERO):
            return field.type.optional and all(value is None for value in values)
        return bool(field) and not any(values)

    def _values(self, name: Node) -> tuple[Field | None, list[Any]]:
        """A field, or a variable that nothing writes, and every value that it can have."""
        use, content = self._uses.get(name.span), self._content
        if use and use.kind == "field":
            for section, kind in content.kinds.items():
                if (field := kind.fields.get(use.name)) and field.span == use.declared:
                    return field, [one[use.name] for one in self.records if one.section == section]
        if not use or not use.kind.endswith(" variable") or use.declared in self._written:
            return None, []
        owner, id = use.kind.split()[0], use.name
        if (field := content.variables[owner].get(id)) is None:
            return None, []
        if owner == "unit":
            types = [one.get(id) for one in self.records if one.section == "units"]
            return field, [field.default, *types, *(one.variables[id] for one in content.pieces)]
        if owner == "hex":
            return field, [field.default, *content.map.layers.get(id, {}).values()]
        return field, [
            its[id] for its in ([content.start] if owner == "game" else content.side_variables)
        ]
