"""Warnings about what may be missing when a line runs, though its type says that it is there.

There are two such things: the hex of a piece that is still waiting, and something optional that was
tested but may have been cleared since. Both are found by following the lines in the order in which
they run, and keeping what is `_Known` at each.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial, reduce
from typing import NamedTuple

from melthoen.core.language.action_heads import CHOICES
from melthoen.core.language.consequences import changes_by, reads_by
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import END, MODIFIERS, Clause, Declaration
from melthoen.core.language.lint_figures import arrivals, number_of, turn_test, variable_of
from melthoen.core.language.statements import exits
from melthoen.core.language.symbols import Change, Routine
from melthoen.core.runtime import slots
from melthoen.core.types import AREA, HEX, NEVER, UNIT, Number
from melthoen.grammar.tree import ABSENT, Node

Doubts = frozenset[int | str]
"""Why a piece, or one of a list, may be waiting: `_WAITING`, its id, or the parameter it is."""

_WAITING = "a waiting piece"
_NONE: Doubts = frozenset()
_ASSIGNMENTS = ("assign", "increase", "decrease")
_ROSTERS = ("units", "pieces", "waiting", "left", "eliminated")


class _Name(NamedTuple):
    key: str
    """The same for every mention of one thing."""
    doubts: Doubts = _NONE


@dataclass(frozen=True)
class _Known:
    names: Mapping[str, _Name] = field(default_factory=dict)
    placed: frozenset[str] = frozenset()
    """The keys of the pieces that are known to have a hex."""
    waiting: frozenset[str] = frozenset()
    tested: Mapping[str, "_Tested"] = field(default_factory=dict)
    turn: Number = 1
    """The earliest that it can be."""

    def key(self, node: Node) -> str:
        if node.kind in ("field", "has", "has_no"):
            return f"{self.key(node[0])}.{node[1].text}"
        if node.parts:
            return f"{node.kind}({','.join(map(self.key, node))})"
        return self.names[node.text].key if node.text in self.names else node.text

    def naming(self, name: _Name, *words: str) -> "_Known":
        return replace(self, names={**self.names, **dict.fromkeys(words, name)})

    def placing(self, keys: Iterable[str]) -> "_Known":
        return replace(self, placed=self.placed.union(keys))

    def either(self, other: "_Known") -> "_Known":
        """What is known after one way or another."""
        names = {
            word: _Name(name.key, name.doubts | other.names[word].doubts)
            for word, name in self.names.items()
            if word in other.names
        }
        spoilt = {key: tested for key, tested in self.tested.items() if tested.spoilt_by}
        tested = {**self.tested, **other.tested, **spoilt}
        placed, waiting = self.placed & other.placed, self.waiting & other.waiting
        return _Known(names, placed, waiting, tested, min(self.turn, other.turn))


class _Tested(NamedTuple):
    """Something optional that was found to exist."""

    slot: int | None
    """The variable that it is, if it is one."""
    whose: str | None
    rests_on: frozenset[int | str]
    """The slots and the keys of the names by which it could come to mean something else."""
    spoilt_by: Node = ABSENT


@dataclass
class _Summary:
    """Of a value or a procedure."""

    needs: set[int] = field(default_factory=set)
    """The parameters whose hex it reads."""
    gives: Doubts = _NONE
    proves: set[int] = field(default_factory=set)
    """The parameters that have a hex if it gives yes."""


def warn_of_missing(context: Context, own_files: frozenset[str]) -> None:
    study = _Study(context, own_files)
    with suppress(RecursionError):  # rules too deep to follow go without these warnings
        for found in context.book:
            if found.span.source.name in own_files:
                study.declaration(found)
        for routine, lines in context.meanings.code.items():
            if routine.span.source.name in own_files:
                _Flow(study).block(lines, _Known())


class _Study:
    """What is worked out once for all the rules."""

    def __init__(self, context: Context, own_files: frozenset[str]) -> None:
        self.context, self.own_files = context, own_files
        self.changes_by = cache(partial(changes_by, context))
        self.reads_by = cache(reads_by)
        self._summaries: dict[Routine, _Summary] = {}
        self._heads: dict[str, _Known] = {}

    @cached_property
    def latecomers(self) -> dict[str, Number]:
        """The pieces that may start off the map, each with the last turn that it does so."""
        content, due = self.context.content, arrivals(self.context)
        openings = (self.handlers.get(c.span) for c in self.context.clauses("on_start", "game"))
        is_set_up = any(phase["once"] for phase in content.records.get("phases", {}).values())
        is_set_up |= any(
            routine.span.source.name in self.own_files and self.moves_pieces(routine)
            for routine in filter(None, openings)
        )
        turns = {id: arrival.turn for id, arrival in due.items()}
        return {
            piece.id: turns.get(piece.id, NEVER)
            for piece in content.pieces
            if turns.get(piece.id, 1) > 1 or (piece.at is None and not is_set_up)
        }

    @cached_property
    def handlers(self) -> dict[object, Routine]:
        """By the place of each one's line."""
        return {routine.span: routine for routine in self.context.routines if routine.acts}

    def moves_pieces(self, routine: Routine) -> bool:
        return any(change.slot == slots.HEX for change in self.changes_by(routine))

    def declaration(self, found: Declaration) -> None:
        if found.kind in ("value", "procedure"):
            self.summary(self.context.named[found.kind][found.name])
        elif found.kind == "action":
            known = self._head(found.name)
            for clause in self.context.clauses("before", found.name):
                changes = self.changes_by(self.handlers[clause.span])
                known = _Flow(self).spoil(
                    known, (c._replace(whose=None) for c in changes), clause.node
                )
            _Flow(self).block(found.lines[_head_length(found) :], known)
        elif found.kind == "law":
            _Flow(self).block([found.part("demand"), *found.lines], _Known())
        for clause in self.context.book.clauses if found.kind == "rule" else ():
            if clause.rule is found and self._is_compiled(clause):
                self._clause(clause)

    def _is_compiled(self, clause: Clause) -> bool:
        """A line about an action that a mod has removed is left out."""
        if clause.kind in ("forbid", "allow", "extend"):
            return any(name == END or name in self.context.book["action"] for name in clause.names)
        return clause.kind in MODIFIERS or clause.span in self.handlers

    def _clause(self, clause: Clause) -> None:
        known = _Known()
        if clause.kind == "on_end" and clause.names == ["turn"]:
            known = replace(known, turn=2)
        starts = [known]
        if clause.kind in ("forbid", "allow", "extend", "before"):
            actions = [name for name in clause.names if name in self.context.book["action"]]
            starts = [replace(self._head(name), tested={}) for name in actions] or starts
        for known in starts:
            _Flow(self).clause(clause, known)

    def _head(self, action: str) -> _Known:
        """What is known once an order has been checked."""
        if action not in self._heads:
            found = self.context.book["action"][action]
            self._heads[action] = _Flow(self).block(found.lines[: _head_length(found)], _Known())
        return self._heads[action]

    def summary(self, routine: Routine) -> _Summary:
        if routine in self._summaries:
            return self._summaries[routine]
        flow, found = _Flow(self), routine.declaration
        self._summaries[routine] = summary = flow.summary
        if routine is self.context.named["function"]["_routes"]:
            summary.needs.add(0)
        if not found or found.kind not in ("value", "procedure"):
            return summary
        names = [parameter.name for parameter in routine.parameters]
        known = _Known({name: _Name(name, frozenset([at])) for at, name in enumerate(names)})
        lines = [found.part("formula")] if found.part("formula") else found.lines
        flow.block(lines, known)
        if len(lines) == 1 and lines[0].kind in ("formula", "return"):
            placed = flow.test(lines[0][0], known)[0].placed
            summary.proves = {at for at, name in enumerate(names) if name in placed}
        for kind in MODIFIERS if found.kind == "value" else ():
            for clause in self.context.clauses(kind, found.name):
                flow.clause(clause, known)
        return summary


def _head_length(action: Declaration) -> int:
    heads = (at for at, line in enumerate(action.lines) if line.kind in (*CHOICES, "require"))
    return max(heads, default=-1) + 1


class _Flow:
    """One pass through some lines."""

    def __init__(self, study: _Study) -> None:
        self.study, self.context, self.meanings = study, study.context, study.context.meanings
        self.summary = _Summary()

    def _warn(self, node: Node, message: str, hint: str) -> None:
        if node.span.source.name in self.study.own_files:
            self.context.log.warning(node.span, message, hint)

    # Lines

    def clause(self, clause: Clause, known: _Known) -> None:
        node = clause.node
        if clause.kind == "extend":
            self.block([node[1]], known)
            return
        when = node[2 if clause.kind in (*MODIFIERS, "allow") else 1]
        if when:
            is_turn_over, known = known.turn > 1, self.test(when, replace(known, turn=1))[0]
            known = replace(known, turn=known.turn + is_turn_over)
        for part in node:
            if part.kind == "block":
                self.block(part.parts, known)
            elif part is not when:
                self.doubts(part, known)

    def block(self, lines: Sequence[Node], known: _Known) -> _Known:
        for line in lines:
            known = self._line(line, known)
        return known

    def _inner(self, lines: Sequence[Node], known: _Known) -> _Known:
        """A block whose own names end with it."""
        after = self.block(lines, known)
        own = {line[0].text for line in lines if line.kind == "let"}
        names = {word: (known if word in own else after).names[word] for word in known.names}
        return replace(after, names=names)

    def _line(self, line: Node, known: _Known) -> _Known:
        if line.kind == "branch":
            yes, no = self.test(line[0], self._after(line[0], known))
            ways = (line[1].parts, yes), (_otherwise(line), no)
            ends = [(self._inner(lines, start), exits(lines)) for lines, start in ways]
            return reduce(_Known.either, [end for end, leaves in ends if not leaves] or [known])
        if line.kind == "loop":
            return self._loop(line, self._after(line[1], known))
        if line.kind in ("require", "demand"):
            yes, no = self.test(line[0], known)
            self.doubts(line[1], no)
            return yes
        if line.kind in ("choose", "choose_group"):
            name, source = line[0], line[2 if line.kind == "choose" else 3]
            when = line[3] if line.kind == "choose" else ABSENT
            known = self._each(source, name, self.test(when, known)[0] if when else known)
            group = _Name(line[1].text, self.doubts(name, known))
            return known.naming(group, line[1].text) if line.kind == "choose_group" else known
        if line.kind == "let":
            doubts = self.doubts(line[2], known)
            return self._after(line, known).naming(_Name(_key_of(line[0]), doubts), line[0].text)
        if line.kind in _ASSIGNMENTS:
            return self._assignment(line, known)
        for part in line:
            doubts = self.doubts(part, known)
            if line.kind in ("return", "formula"):
                self.summary.gives |= doubts
        return self._after(line, known)

    def _assignment(self, line: Node, known: _Known) -> _Known:
        target = line[0]
        if line.kind != "assign":
            self._rely(target, known)
        if target.kind == "field":
            self.doubts(target[0], known)
        doubts = self.doubts(line[1], known)
        known = self._after(line, known)
        if name := known.names.get(target.text):
            doubts |= _NONE if line.kind == "assign" else name.doubts
            known = known.naming(_Name(name.key, doubts), target.text)
            known = replace(known, placed=known.placed - {name.key})
        return known

    def _loop(self, line: Node, known: _Known) -> _Known:
        """Any pass may follow another, and the whole list is made before the first."""
        inside = self._each(line[1], line[0], known)
        item, earlier = _key_of(line[0]), inside.naming(_Name("an earlier item"), line[0].text)
        for node in _repeated(line[2].parts):
            earlier = self._after(node, earlier)
        own = {key: t for key, t in inside.tested.items() if item in t.rests_on}
        outer = {key: t for key, t in earlier.tested.items() if key not in own}
        own = self._spoilt_by_others(own, line, inside)
        after = self._inner(line[2].parts, replace(inside, tested=outer | own))
        names = {word: after.names[word] for word in known.names if word != line[0].text}
        return known.either(replace(after, names={**known.names, **names}))

    def _spoilt_by_others(
        self, tested: dict[str, _Tested], loop: Node, known: _Known
    ) -> dict[str, _Tested]:
        """What was tested of each item, after what the passes for other items have done."""
        item, known = _key_of(loop[0]), replace(known, tested=tested)
        for node in _repeated(loop[2].parts):
            for cause, changes in self._changes(node, known):
                known = self.spoil(known, (c for c in changes if c.whose != item), cause)
        return dict(known.tested)

    # What running a line can change

    def _after(self, node: Node, known: _Known) -> _Known:
        for cause, changes in self._changes(node, known):
            known = self.spoil(known, changes, cause)
            known = known.placing(str(c.whose) for c in changes if c.slot == slots.HEX and c.whose)
        if node.kind in _ASSIGNMENTS and node[0].kind == "NAME":
            key, is_kept = known.key(node[0]), not self._may_be_nothing(node)
            spoilt = {
                its: tested._replace(spoilt_by=node)
                for its, tested in known.tested.items()
                if key in tested.rests_on and not (its == key and is_kept)
            }
            known = replace(known, tested={**known.tested, **spoilt})
        return known

    def _may_be_nothing(self, assignment: Node) -> bool:
        return assignment.kind == "assign" and self.meanings.types[assignment[1]].optional

    def _changes(self, line: Node, known: _Known) -> Iterator[tuple[Node, list[Change]]]:
        """Each with its cause. Whose variable it is, is given by its key."""
        for node in line.walk():
            name = _callee(node) if node.kind == "call" else node
            routine = self.meanings.called.get(name)
            if routine and routine.acts and (node.kind == "call" or not _must_be_given(routine)):
                given = {at: known.key(it) for at, it in self._arguments(node, routine).items()}
                yield (
                    node,
                    [
                        c._replace(whose=given.get(c.whose)) if isinstance(c.whose, int) else c
                        for c in self.study.changes_by(routine)
                    ],
                )
            elif node.kind == "call" and name.text == "expire":
                lines = self.meanings.assigned.items()
                yield node, [Change(s, None, True) for s, its in lines if any(n[2] for n in its)]
        if line.kind in _ASSIGNMENTS and line[0].text not in known.names:
            variable = variable_of(self.context, line[0])
            slot = variable and variable.slot
            if line[0].kind == "call":
                slot = slots.LINKS if line[0][0].text == "links" else slots.HEXSIDES
            whose = known.key(line[0][0]) if line[0].kind == "field" else None
            yield line, [Change(slot, whose, self._may_be_nothing(line))] if slot else []

    def spoil(self, known: _Known, changes: Iterable[Change], cause: Node) -> _Known:
        ids, tested = self.context.piece_ids, dict(known.tested)
        for change in changes if tested else ():
            for key, it in known.tested.items():
                is_another = it.whose != change.whose and it.whose in ids and change.whose in ids
                clears = change.clears and change.slot == it.slot and not is_another
                if clears or change.slot in it.rests_on:
                    tested[key] = it._replace(spoilt_by=cause)
        return replace(known, tested=tested)

    def _testing(self, node: Node, known: _Known) -> _Known:
        """With something found to exist."""
        variable, rests_on = variable_of(self.context, node), set[int | str]()
        is_hexside = node.kind == "call" and node[0].text == "hexside"
        for part in node.walk():
            if part is not node and (read := variable_of(self.context, part)):
                rests_on.add(read.slot)
            if routine := self.meanings.called.get(part):
                rests_on |= self.study.reads_by(routine)
            elif part in self.meanings.locals:
                rests_on.add(known.key(part))
            elif part.kind == "OWNED" or part.text in _ROSTERS:
                rests_on.add(slots.STATUS)
            elif part.kind == "call" and part[0].text == "links":
                rests_on.add(slots.LINKS)
        slot = variable.slot if variable else slots.HEXSIDES if is_hexside else None
        whose = known.key(node[0]) if variable and node.parts else None
        tested = _Tested(slot, whose, frozenset(rests_on))
        return replace(known, tested={**known.tested, known.key(node): tested})

    def _rely(self, node: Node, known: _Known) -> None:
        if (tested := known.tested.get(known.key(node))) and (cause := tested.spoilt_by):
            line = cause.phrase.partition(":")[0] if cause.kind == "before" else cause.phrase
            message = f'"{node.phrase}" may be nothing again here'
            hint = f'since its test, "{line}" ({cause.span}) may have changed it; '
            self._warn(node, message, hint + 'test it again, or keep it first with "let"')

    # Conditions

    def test(self, node: Node, known: _Known) -> tuple[_Known, _Known]:
        """What is known if a condition holds, and if it does not."""
        if node.kind == "not":
            return self.test(node[0], known)[::-1]
        if node.kind == "and":
            yes, no = self.test(node[0], known)
            both, not_second = self.test(node[1], yes)
            return both, no.either(not_second)
        if node.kind == "or":
            yes, no = self.test(node[0], known)
            second, neither = self.test(node[1], no)
            return yes.either(second), neither
        self.doubts(node, known)
        yes, no = self._plain_test(node, known)
        return (no, yes) if node.kind in ("is_not", "not_in", "has_no") else (yes, no)

    def _plain_test(self, node: Node, known: _Known) -> tuple[_Known, _Known]:
        """It is read without any `not` or `no` that it has."""
        if node.kind in ("has", "has_no"):
            yes = self._testing(node, known)
            return yes.placing([known.key(node[0])] * (node[1].text == "hex")), known
        if node.kind == "exists":
            return self._existing(node[0], known), known
        name = _callee(node) if node.kind == "call" else node[-1] if node.parts else node
        if (routine := self.meanings.called.get(name)) and name not in self.meanings.types:
            given, proves = self._arguments(node, routine), self.study.summary(routine).proves
            return known.placing(known.key(given[at]) for at in proves & given.keys()), known
        if node not in self.meanings.comparisons:
            return known, known
        if turns := turn_test(self.context, node):
            turn = number_of(self.context, turns.other) or 1
            later = max(known.turn, turn + (turns.sign in (">", "<=")))
            known_later = replace(known, turn=later)
            return (known, known_later) if turns.sign in ("<", "<=") else (known_later, known)
        return (known, known) if node.kind == "compare" else self._likeness(node[0], node[1], known)

    def _existing(self, node: Node, known: _Known) -> _Known:
        is_hex = node.kind == "field" and node[1].text == "hex"
        return self._testing(node, known).placing([known.key(node[0])] if is_hex else [])

    def _likeness(self, left: Node, right: Node, known: _Known) -> tuple[_Known, _Known]:
        """For `is` and `in`."""
        if right.kind == "nothing":
            return known, self._existing(left, known)
        is_status = left.kind == "field" and left[1].text == "status"
        key = known.key(left[0] if is_status else left)
        if right.text == "waiting" or (right.kind == "field" and right[1].text == "waiting"):
            return replace(known, waiting=known.waiting | {key}), known.placing([key])
        if right.text in self.context.content.records["statuses"]:
            return known.placing([key]), known
        types = [self.meanings.types.get(side) for side in (left, right)]
        if types[1] is None or types[1].name == "record":
            return self._testing(left, known), known
        if UNIT in (types[1], types[1].item):
            sure = not (self._doubts_of(left, known) and self._doubts_of(right, known))
            return known.placing([key, known.key(right)] * sure), known
        return known, known

    def _doubts_of(self, node: Node, known: _Known) -> bool:
        """Of a plain name or field, without going through it again."""
        is_plain = node.kind == "NAME" or (node.kind == "field" and node[0].kind == "NAME")
        return is_plain and any(isinstance(why, str) for why in self.doubts(node, known))

    # Formulas

    def doubts(self, node: Node, known: _Known, *, lenient: bool = False) -> Doubts:
        """Go through a formula. If `lenient`, it does no harm for it to be nothing."""
        wanted = self.meanings.wanted.get(node)
        if node in self.meanings.tested and not lenient and not (wanted and wanted.optional):
            self._rely(node, known)
        found = self._inside(node, known, lenient)
        type = self.meanings.types.get(node)
        if type and (type.item or type).name != "unit":
            return _NONE
        if known.placed or known.waiting:
            key = known.key(node)
            found |= {_WAITING} if key in known.waiting else _NONE
            found = _NONE if key in known.placed else found
        if type == UNIT and wanted in (HEX, AREA) and not lenient:
            self._read_hex(node, found, known)
        return found

    def _inside(self, node: Node, known: _Known, lenient: bool) -> Doubts:
        kind = node.kind
        if kind in ("and", "or", "not"):
            self.test(node, known)
            return _NONE
        if kind == "conditional":
            yes, no = self.test(node[0], known)
            return self.doubts(node[1], yes) | self.doubts(node[2], no)
        if kind in ("where", "sorted"):
            item = Node("NAME", node.span, "it")
            return self.doubts(item, self._each(node, item, known))
        if kind == "each":
            return self.doubts(node[0], self._each(node[2], node[1], known))
        if kind == "TEXT":
            for gap in self.meanings.gaps.get(node, ()):
                self.doubts(gap, known, lenient=gap in self.meanings.tested)
        if kind in ("NAME", "TEXT"):
            return self._name(node, known)
        if kind == "call":
            return self._call(node, known)
        is_described = kind in ("is", "is_not") and node[1] not in self.meanings.types
        if kind in ("field", "has", "has_no", "with") or is_described:
            return self._member(node, known, lenient or kind in ("has", "has_no"))
        forgives = kind in ("exists", "is", "is_not", "otherwise")
        found = [self.doubts(part, known, lenient=forgives) for part in node]
        return found[0] if kind in ("minus", "lookup") else _NONE.union(*found)

    def _name(self, node: Node, known: _Known) -> Doubts:
        if name := known.names.get(node.text):
            return name.doubts
        if routine := self.meanings.called.get(node):
            return self._result(node, routine, {}, known)
        is_piece = self.meanings.types.get(node) == UNIT and node not in self.meanings.locals
        id = node.text.strip('"')
        return frozenset([id]) if is_piece and id in self.study.latecomers else _NONE

    def _member(self, node: Node, known: _Known, lenient: bool) -> Doubts:
        owner, name = node
        type = self.meanings.types.get(owner)
        is_kinship = node.kind != "field" and bool(type and type.name == "record")
        of = self.doubts(owner, known, lenient=is_kinship or name.kind == "nothing")
        if routine := self.meanings.called.get(name):
            return self._result(name, routine, {0: (owner, of)}, known)
        if name.text == "hex" and not lenient:
            self._read_hex(owner, of, known)
        if node.kind == "field" and name.text == "waiting":
            return frozenset([_WAITING])
        return of if node.kind == "with" else _NONE

    def _call(self, node: Node, known: _Known) -> Doubts:
        name = _callee(node)
        if node[0].kind == "field":
            self.doubts(node[0][0], known)
        routine = self.meanings.called.get(name)
        if name.text == "routes":
            routine = self.context.named["function"]["_routes"]
        if routine:
            given = self._arguments(node, routine).items()
            found = {at: (each, self.doubts(each, known)) for at, each in given}
            return self._result(name, routine, found, known)
        parts = [self.doubts(part[1] if part.kind == "named" else part, known) for part in node[1]]
        return parts[0] if name.text in ("first", "last", "distinct") else _NONE

    def _arguments(self, node: Node, routine: Routine) -> dict[int, Node]:
        """By the place of each one's parameter. A field or an `is` gives only its subject."""
        if node.kind != "call":
            return dict(enumerate(node.parts[:1]))
        names = [parameter.name for parameter in routine.parameters]
        given = [node[0][0], *node[1]] if node[0].kind == "field" else node[1].parts
        return dict(
            (names.index(each[0].text), each[1]) if each.kind == "named" else (at, each)
            for at, each in enumerate(given)
        )

    def _result(
        self, name: Node, routine: Routine, given: dict[int, tuple[Node, Doubts]], known: _Known
    ) -> Doubts:
        summary = self.study.summary(routine)
        for at in summary.needs & given.keys():
            if (routine.parameters[at].type.item or routine.parameters[at].type).name == "unit":
                self._read_hex(*given[at], known, reader=name.text)
        passed = [doubts for at, (_, doubts) in given.items() if at in summary.gives]
        return frozenset(why for why in summary.gives if isinstance(why, str)).union(*passed)

    def _each(self, source: Node, alias: Node, known: _Known) -> _Known:
        """What is known of an item that has passed a list's `where`."""
        stages = []
        while source.kind in ("where", "sorted"):
            stages.append(source)
            source = source[0]
        item = _Name(_key_of(alias), self.doubts(source, known))
        inside = known.naming(item, alias.text, "it")
        for stage in reversed(stages):
            if stage.kind == "where":
                inside = self.test(stage[1], inside)[0]
            for key in stage.parts[1:] if stage.kind == "sorted" else ():
                self.doubts(key, inside)
        return replace(inside, names=known.naming(item, alias.text).names)

    def _read_hex(self, piece: Node, doubts: Doubts, known: _Known, reader: str = "") -> None:
        self.summary.needs.update(why for why in doubts if isinstance(why, int))
        late = self.study.latecomers if doubts else {}
        if not any(why == _WAITING or late.get(str(why), 0) >= known.turn for why in doubts):
            return
        message = f'"{piece.phrase}" may be waiting off the map here'
        message += f', and "{reader}" needs its hex' if reader else ", with no hex"
        hint = f'test "{piece.phrase} is present" first'
        if _WAITING in doubts:
            hint = 'a waiting piece has not come on yet: place it, or test "is present" first'
        self._warn(piece, message, hint)


def _key_of(name: Node) -> str:
    return f"{name.text}@{name.span.line}:{name.span.column}"


def _callee(call: Node) -> Node:
    return call[0][1] if call[0].kind == "field" else call[0]


def _must_be_given(routine: Routine) -> bool:
    return not all(parameter.default for parameter in routine.parameters)


def _otherwise(branch: Node) -> Sequence[Node]:
    return [branch[2]] if branch[2].kind == "branch" else branch[2].parts


def _repeated(lines: Sequence[Node]) -> Iterator[Node]:
    """The lines and conditions in a loop after which it can go round again."""
    for line in () if exits(lines) else lines:
        if line.kind == "branch":
            yield from (line[0], *_repeated(line[1].parts), *_repeated(_otherwise(line)))
        elif line.kind == "loop":
            yield from (line[1], *_repeated(line[2].parts))
        else:
            yield line
