"""Warnings about comparisons that a minimum, a maximum or a die's faces rule out."""

from typing import NamedTuple

from melthoen.core.language.context import Context
from melthoen.core.language.lint_figures import number_of, variable_of
from melthoen.core.language.members import fields_of
from melthoen.core.packs.content import Field
from melthoen.core.types import NEVER, Number, plain_number
from melthoen.grammar.tree import Node


class _End(NamedTuple):
    at: Number
    why: str = ""
    """The declaration that puts it there, if one does."""


class _Range(NamedTuple):
    low: _End = _End(-NEVER)
    high: _End = _End(NEVER)


def warn_of_bounds(context: Context, own_files: frozenset[str]) -> None:
    ranges = _Ranges(context)
    for node in context.meanings.comparisons:
        if node.span.source.name in own_files and (why := ranges.ruled_out(node)):
            message = f"this can never be true: {why}"
            context.log.warning(node.span, message, "compare with a figure that it can reach")


def _exceeds(low: _End, high: _End, *, or_equals: bool = False) -> str:
    """Why one thing is always more than another, or ""."""
    is_more = low.at >= high.at if or_equals else low.at > high.at
    return ", and ".join(filter(None, (low.why, high.why))) * is_more


class _Ranges:
    def __init__(self, context: Context) -> None:
        self.context, self.meanings = context, context.meanings
        self.changing: dict[Node, Field | None] = {}
        """Each `old` and `new` under `on change of`, with its variable."""
        for slot, clauses in context.watched.items():
            for node in (node for clause in clauses for node in clause.node.walk()):
                local = self.meanings.locals.get(node)
                if local and local.name in ("old", "new") and local.span == clauses[0].span:
                    self.changing[node] = context.layout.by_slot[slot].declared
        self._known: dict[Node, _Range] = {}

    def ruled_out(self, comparison: Node) -> str:
        left, right = comparison[0], comparison[-1]
        sign = comparison[1].text if comparison.kind == "compare" else comparison.kind
        if sign in ("<", "<=", ">", ">="):
            less, more = (left, right) if "<" in sign else (right, left)
            return _exceeds(self.of(less).low, self.of(more).high, or_equals="=" not in sign)
        others = {"is": (right,), "in": right.parts if right.kind == "list" else ()}.get(sign, ())
        a = self.of(left)
        whys = [_exceeds(a.low, b.high) or _exceeds(b.low, a.high) for b in map(self.of, others)]
        return whys[0] if whys and all(whys) else ""

    def of(self, node: Node) -> _Range:
        if node not in self._known:
            self._known[node] = _Range()
            self._known[node] = self._work_out(node)
        return self._known[node]

    def _work_out(self, node: Node) -> _Range:
        context, type = self.context, self.meanings.types.get(node)
        if not type or type.name != "number":
            return _Range()
        if node.kind in ("plus", "minus"):
            if (amount := number_of(context, node[1])) is None:
                return _Range()
            amount *= 1 if node.kind == "plus" else -1
            return _Range(*(_End(end.at + amount, end.why) for end in self.of(node[0])))
        if (number := number_of(context, node)) is not None:
            return _Range(_End(number), _End(number))
        if node.kind == "roll":
            return self._of_die(node[0].text)
        if node in self.changing:
            return _declared(self.changing[node])
        if local := self.meanings.locals.get(node):
            given = self.meanings.given.get(local, ())
            return self.of(given[0]) if len(given) == 1 else _Range()
        if variable := variable_of(context, node):
            return _declared(variable.declared)
        of = self.meanings.types.get(node[0]) if node.kind == "field" else None
        return _declared(fields_of(context, of).get(node[1].text) if of else None)

    def _of_die(self, name: str) -> _Range:
        die = self.context.content.records["dice"].get(name)
        if die is None or die["digits"] or name in self.context.content.faces:
            return _Range()
        low, high = die["count"], die["count"] * die["sides"]
        why = f"{name} rolls from {low} to {high}"
        return _Range(_End(low, why), _End(high, why))


def _declared(field: Field | None) -> _Range:
    if field is None or field.never:
        return _Range()

    def end(bound: Number | None, key: str, otherwise: Number) -> _End:
        if bound is None:
            return _End(otherwise)
        return _End(bound, f'"{field.name}" has "{key}: {plain_number(bound)}" ({field.span})')

    return _Range(end(field.minimum, "minimum", -NEVER), end(field.maximum, "maximum", NEVER))
