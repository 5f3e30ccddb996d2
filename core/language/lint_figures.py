"""Warnings about what is written out in a rule: a text, a turn or a cost that cannot be right."""

import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from melthoen.core.diagnostics.suggestions import did_you_mean, nearest
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Declaration
from melthoen.core.language.members import fields_of, section_of
from melthoen.core.runtime import slots
from melthoen.core.runtime.operations import fit
from melthoen.core.runtime.slots import Variable
from melthoen.core.types import TEXT, UNIT, Number
from melthoen.grammar.parser import unquote
from melthoen.grammar.tree import Node

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SUMS: dict[str, Callable[[Number, Number], Number]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
}


def warn_of_figures(context: Context, own_files: frozenset[str]) -> None:
    texts = _Texts(context)
    for node, owner in context.meanings.comparisons.items():
        if node.span.source.name in own_files:
            texts.judge(node, _is_for_this_scenario(context, owner))
            if _is_for_this_scenario(context, owner):
                _turn_that_never_comes(context, node)
    _late_arrivals(context)
    for value in ("step_cost", "first_step_cost"):
        for node in _free_steps(context, value):
            message = f'this makes "{value}" 0 or less, and a step must cost more than 0'
            hint = f'give a small cost such as 0.5, or add "keep {value} at least 0.5"'
            context.log.warning(node.span, message, hint)


def _is_for_this_scenario(context: Context, owner: Declaration | None) -> bool:
    """The rules of a game that a scenario builds on may be meant for its other scenarios."""
    scenarios = [pack for pack in context.content.packs if pack.is_scenario]
    return bool(owner and scenarios and owner.pack.id not in scenarios[-1].builds_on)


def variable_of(context: Context, node: Node) -> Variable | None:
    """The variable that a name or a field reads, if it reads one."""
    meanings, variables = context.meanings, context.layout.variables
    if node.kind in ("field", "has", "has_no") and (of := meanings.types.get(node[0])):
        return variables.get((of.item or of).name, {}).get(node[1].text)
    is_name = node.kind == "NAME" and node not in meanings.locals
    return variables["game"].get(node.text) if is_name else None


def number_of(context: Context, node: Node) -> Number | None:
    """What a formula of plain numbers and constants comes to."""
    if node.kind == "NUMBER":
        return Fraction(node.text)
    if node.kind == "negative":
        return (number := number_of(context, node[0])) and -number
    if node.kind in _SUMS:
        a, b = (number_of(context, part) for part in node)
        return None if a is None or b is None else _SUMS[node.kind](a, b)
    if node.kind != "NAME" or node in context.meanings.locals:
        return None
    if node.text == "turns":
        return context.content.turns
    constant = context.content.constants.get(node.text)
    return constant.value if constant and constant.type.name == "number" else None


# Turns


class TurnTest(NamedTuple):
    """A comparison, read with `turn` on its left."""

    sign: str
    """Such as ">=", "is" or "not_in"."""
    other: Node


def turn_test(context: Context, node: Node) -> TurnTest | None:
    sign = node[1].text if node.kind == "compare" else node.kind
    for left, right, reading in ((0, -1, sign), (-1, 0, _MIRRORED.get(sign, sign))):
        if (variable := variable_of(context, node[left])) and variable.slot == slots.TURN:
            return TurnTest(reading, node[right])
    return None


def _last_turn(context: Context) -> int | None:
    """None if there is no scenario, or if a rule has a say in it."""
    book = context.book
    is_ruled = book["value"]["last_turn"].replaced or book.touching("value", "last_turn")
    return None if is_ruled else context.content.turns or None


def _turn_that_never_comes(context: Context, node: Node) -> None:
    test, last = turn_test(context, node), _last_turn(context)
    if not (test and last and test.sign in ("is", "in", ">", ">=")):
        return
    for written in test.other.parts if test.other.kind == "list" else [test.other]:
        turn = number_of(context, written)
        if turn is not None and (turn >= last if test.sign == ">" else turn > last):
            message = f"this is about a turn that never comes: the game ends after turn {last}"
            context.log.warning(written.span, message, 'name an earlier turn, or raise "turns"')


class Arrival(NamedTuple):
    turn: Number
    field: str


def arrivals(context: Context) -> dict[str, Arrival]:
    """By a piece's id. It is read from the field that a rule for waiting pieces holds to `turn`."""
    found, about_waiting = {}, _about_waiting(context)
    for node, owner in context.meanings.comparisons.items():
        test = turn_test(context, node) if owner in about_waiting else None
        if test and test.sign in ("is", ">=", ">") and (due := _unit_field(context, test.other)):
            name, later = due
            for piece in context.content.pieces:
                if turn := piece.variables.get(name, piece.type.get(name)):
                    found[piece.id] = Arrival(fit(turn + later + (test.sign == ">")), name)
    return found


def _about_waiting(context: Context) -> set[Declaration]:
    """Those that speak of waiting pieces, and the values and procedures that they use."""
    book = context.book
    speaking = {found for found in book if "waiting" in found.text}
    words = {node.text for found in speaking for node in found.node.walk() if node.kind == "NAME"}
    shelves = book["value"], book["procedure"]
    return speaking | {shelf[word] for shelf in shelves for word in words if word in shelf}


def _unit_field(context: Context, node: Node) -> tuple[str, Number] | None:
    """The field of a piece that a formula reads, and what it adds to that."""
    meanings = context.meanings
    later: Number = 0
    while node.kind != "field":
        local = meanings.locals.get(node)
        if local and len(given := meanings.given.get(local, [])) == 1:
            node = given[0]
        elif node.kind == "otherwise":
            node = node[0]
        elif node.kind in ("plus", "minus") and (amount := number_of(context, node[1])) is not None:
            node, later = node[0], _SUMS[node.kind](later, amount)
        else:
            return None
    return (node[1].text, later) if meanings.types.get(node[0]) == UNIT else None


def _late_arrivals(context: Context) -> None:
    content, last = context.content, _last_turn(context)
    due, sides = arrivals(context), list(content.records.get("sides", ()))
    for piece in content.pieces:
        if last and (arrival := due.get(piece.id)) and arrival.turn > last:
            span = content.where("sides", sides[piece.side], "units", piece.id, arrival.field)
            message = f"{piece.id} is due in turn {arrival.turn}, but the last turn is {last}"
            hint = f'it never comes on by itself: lower "{arrival.field}", or raise "turns"'
            context.log.warning(span or piece.span, message, hint)


# Costs


def _free_steps(context: Context, value: str) -> Iterator[Node]:
    """The figures that bring a cost to 0 or less, where no line that always applies mends it."""
    clauses = context.book.touching("value", value)
    always = {clause.kind for clause in clauses if not clause.node[2]}
    kinds = {"at_most"}
    if always.isdisjoint(("add", "at_least")):
        kinds |= {"set", "multiply", "divide", "base"}
    declared = context.book["value"][value]
    nodes = [clause.node[1] for clause in clauses if clause.kind in kinds]
    if "base" in kinds:
        nodes += [node[0] for node in declared.node.walk() if node.kind in ("return", "formula")]
    for node in nodes:
        if node.kind == "conditional":
            nodes += node.parts[1:]
        elif (cost := number_of(context, node)) is not None and cost <= 0:
            yield node


# Texts


class _Holder(NamedTuple):
    texts: frozenset[str]
    is_open: bool
    """Whether a scenario is likely to give it others."""


class _Texts:
    def __init__(self, context: Context) -> None:
        self.context, self.meanings = context, context.meanings
        self._known: dict[Node, _Holder | None] = {}

    def judge(self, comparison: Node, is_for_this_scenario: bool) -> None:
        sides = comparison[0], comparison[-1]
        for written, other in (sides, sides[::-1]):
            items = written.parts if written.kind == "list" else [written]
            quoted = [n for n in items if n.kind == "TEXT" and self.meanings.types.get(n) == TEXT]
            if not (quoted and other.kind not in ("TEXT", "list") and (held := self.held(other))):
                continue
            for node in quoted:
                text, known = unquote(node), sorted(filter(None, held.texts))
                is_sure = is_for_this_scenario or not held.is_open
                if text and text not in known and (is_sure or did_you_mean(text, known)):
                    message = f'"{other.phrase}" never holds {node.text}'
                    hint = nearest(text, known) or "nothing in these packs gives it that text"
                    self.context.log.warning(node.span, message, hint)

    def held(self, node: Node) -> _Holder | None:
        """Every text that something can be or list, if that can be told."""
        if node not in self._known:
            self._known[node] = None
            self._known[node] = self._work_out(node)
        return self._known[node]

    def _work_out(self, node: Node) -> _Holder | None:
        content = self.context.content
        if node.kind in ("TEXT", "nothing"):
            return _holder([unquote(node)] if node.kind == "TEXT" else [])
        passed_on = {
            **dict.fromkeys(("list", "otherwise", "plus"), node.parts),
            **dict.fromkeys(("where", "sorted", "minus", "each", "pick", "draw"), node.parts[:1]),
            "conditional": node.parts[1:],
        }
        if node.kind in passed_on:
            return self._together(passed_on[node.kind])
        if local := self.meanings.locals.get(node):
            given = self.meanings.given.get(local)
            return self._together(given) if given else None
        if variable := variable_of(self.context, node):
            return self._of_variable(variable)
        if node.kind == "NAME" and node.text in content.constants:
            return _holder([content.constants[node.text].value])
        if node.kind == "field":
            return self._of_field(node)
        if node.kind == "lookup" and (table := content.tables.get(node[0].text)):
            return _holder(table.cells)
        if node.kind == "call" and node[0].text in ("first", "last", "distinct"):
            return self.held(node[1][0])
        if node.kind == "call" and node[0].text in ("row", "column"):
            table = content.tables[node[1][0].text]
            axis = table.rows if node[0].text == "row" else table.columns
            return _holder(axis.labels) if axis else None
        return None

    def _together(self, nodes: Iterable[Node], *more: _Holder) -> _Holder | None:
        found = [*map(self.held, nodes), *more]
        known = [holder for holder in found if holder]
        texts = frozenset(text for holder in known for text in holder.texts)
        return None if None in found else _Holder(texts, any(each.is_open for each in known))

    def _of_field(self, node: Node) -> _Holder | None:
        content, name = self.context.content, node[1].text
        of = self.meanings.types.get(node[0])
        field = of and fields_of(self.context, of.item or of).get(name)
        if not (of and field) or (field.type.item or field.type).name != "text":
            return None
        section = section_of(of.item or of)
        records = [*content.records.get(section, {}).values()]
        records += [piece.type for piece in content.pieces if section == "units"]
        return _holder([record[name] for record in records], is_open=section != "phases")

    def _of_variable(self, variable: Variable) -> _Holder | None:
        content, name = self.context.content, variable.name
        if variable.slot == slots.ID:
            creates = self.context.named["procedure"]["create"] in self.meanings.called.values()
            return None if creates else _holder(self.context.piece_ids, is_open=True)
        starts = {
            "game": [content.start.get(name)],
            "side": [side.get(name) for side in content.side_variables],
            "hex": list(content.map.layers.get(name, {}).values()),
            "unit": [
                *(piece.variables.get(name) for piece in content.pieces),
                *(type.get(name) for type in content.records.get("units", {}).values()),
            ],
        }[variable.owner]
        lines = self.meanings.assigned.get(variable.slot, ())
        given = [line[1] for line in lines if line.kind != "decrease"]
        return self._together(given, _holder([variable.default, *starts], is_open=True))


def _holder(values: Iterable[Any], *, is_open: bool = False) -> _Holder:
    """Of the texts among some values, however deep in lists they lie."""
    texts, waiting = set(), list(values)
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            texts.add(value)
        elif isinstance(value, tuple | dict):
            waiting += value.values() if isinstance(value, dict) else value
    return _Holder(frozenset(texts), is_open)
