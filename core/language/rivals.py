"""Warnings about the rules of packs that compete, though neither builds on the other."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice, product
from operator import eq, ge, gt, le, lt

from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Clause, unrelated
from melthoen.core.language.symbols import Use
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import Node

_MOST_PAIRS = 20_000
_DENIALS = {"is_not": "is", "not_in": "in", "has_no": "has"}
_COMPARISONS = {"is": eq, "<": lt, "<=": le, ">": gt, ">=": ge}


def warn_of_rivals(context: Context) -> None:
    conditions = _Conditions(context)
    for name in context.book["value"]:
        for first, second in _pairs(context.clauses("set", name)):
            agree = _shape(first.node[1]) == _shape(second.node[1])
            if not (agree or conditions.exclude(first.node[2], second.node[2])):
                _warn(context, first, second, f'"{name}"')
    writers: dict[tuple[str, str, str], list[Clause]] = {}
    for clause, slot in dict.fromkeys(context.writes):
        if variable := context.layout.by_slot.get(slot):
            for name in dict.fromkeys(clause.names):
                key = f"{variable.owner}.{variable.name}", clause.kind, name
                writers.setdefault(key, []).append(clause)
    for (path, *_), clauses in writers.items():
        for first, second in _pairs(clauses):
            agree = _shape(first.node[2]) == _shape(second.node[2])
            if not (agree or conditions.exclude(first.node[1], second.node[1])):
                moment = second.node.phrase.partition(":")[0].partition(" when ")[0]
                _warn(context, first, second, f'"{path.partition(".")[2]}" {moment}')
    _warn_of_removals(context)


def _pairs(clauses: list[Clause]) -> Iterator[tuple[Clause, Clause]]:
    """The lines of unrelated packs between which only the order of loading decides."""
    by_pack: dict[tuple[str, float], list[Clause]] = {}
    for clause in clauses:
        by_pack.setdefault((clause.rule.pack.id, clause.priority), []).append(clause)
    pairs = (
        pair
        for ours, theirs in combinations(by_pack.values(), 2)
        if ours[0].priority == theirs[0].priority
        and unrelated(ours[0].rule.pack, theirs[0].rule.pack)
        for pair in product(ours, theirs)
    )
    return islice(pairs, _MOST_PAIRS)


def _warn(context: Context, first: Clause, second: Clause, what: str) -> None:
    packs = f'"{second.rule.pack.id}" and "{first.rule.pack.id}"'
    order = f'"after: [{first.rule.pack.id}]"'
    hint = f"where both apply this one wins; give one a priority, or add {order}"
    context.log.warning(second.span, f"{packs} both set {what}, here and at {first.span}", hint)


def _warn_of_removals(context: Context) -> None:
    """A line about an action or a rule that is gone does nothing."""
    book = context.book
    for (kind, name), (_, span) in book.removed.items():
        remover = book.removers[kind, name]
        lines = book.touching(kind, name)
        if kind == "rule":
            allowing = (clause for clause in book.clauses if clause.kind == "allow")
            lines = [c for c in allowing if any(rule.text == name for rule in c.node[1])]
        for clause in lines:
            if unrelated(clause.rule.pack, remover) and not context.log.faulted(clause.span):
                gone = f'the {kind} "{name}", which "{remover.id}" removes at {span}'
                hint = f'if that is meant, add "after: [{remover.id}]"'
                context.log.warning(clause.span, f"this line is about {gone}", hint)


def _shape(node: Node) -> Hashable:
    """The same for two pieces of rules that differ only in spacing and brackets."""
    return tuple(
        (part.kind, len(part.parts) or (_number(part) if part.kind == "NUMBER" else part.text))
        for part in node.walk()
    )


def _number(node: Node) -> Fraction | None:
    digits = node[0] if node.kind == "negative" else node
    if digits.kind != "NUMBER" or len(digits.text) > 40:
        return None
    return Fraction(digits.text) * (1 if digits is node else -1)


def _terms(node: Node) -> list[Node]:
    """The parts of a chain of `and` or of `or`."""
    kind, terms = node.kind, []
    while node.kind == kind:
        node, last = node.parts
        terms.append(last)
    return [node, *terms]


class _Conditions:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.steps = 10 * _MOST_PAIRS

    @cached_property
    def uses(self) -> dict[Span, Use]:
        return {use.span: use for use in self.context.uses}

    def exclude(self, first: Node, second: Node) -> bool:
        """Whether it is plain that two conditions never hold together."""
        self.steps -= 1
        if not (first and second) or self.steps < 0:
            return False
        for kind, combine in (("or", all), ("and", any)):
            for one, other in ((first, second), (second, first)):
                if one.kind == kind:
                    return combine(self.exclude(term, other) for term in _terms(one))
        for one, other in ((first, second), (second, first)):
            if one.kind == "in" and one[1].kind == "list":
                options = (Node("is", one.span, parts=(one[0], item)) for item in one[1])
                if all(self.exclude(option, other) for option in options):
                    return True
            denied = Node(_DENIALS.get(one.kind, ""), one.span, parts=one.parts)
            if _shape(one[0] if one.kind == "not" else denied) == _shape(other):
                return True
        if not {first.kind, second.kind} <= {"is", "compare"}:
            return False
        if _shape(first[0]) != _shape(second[0]):
            return False
        return _no_number_fits(first, second) or (
            first.kind == second.kind == "is" and self._differ(first[1], second[1])
        )

    def _differ(self, first: Node, second: Node) -> bool:
        """Whether nothing can be both of two things that are named."""
        content = self.context.content
        names = [node[1] if node.kind == "field" else node for node in (first, second)]
        ours, theirs = (self.uses.get(name.span) for name in names)
        ids = {name.text for name in names}
        if not (ours and theirs):
            plain = not (ours or theirs) and ids <= set(content.map.grid.directions)
            return len(ids) == 2 and (plain or first.kind == second.kind == "TEXT")
        if ours.kind == theirs.kind == "piece":
            return len(ids) == 2
        if ours.kind == theirs.kind and ours.kind in content.records:
            records = content.records[ours.kind].values()
            is_phase = ours.kind == "phases"
            return not any(
                ids <= one.family.union(one["tags"] if is_phase else ()) for one in records
            )
        return self._no_type_is(ours, theirs) or self._no_type_is(theirs, ours)

    def _no_type_is(self, type: Use, trait: Use) -> bool:
        """Whether no piece of a type has a record, such as a class, in the field that holds one."""
        content = self.context.content
        if type.kind != "units" or trait.kind not in content.records:
            return False
        fields = [f for f in content.kinds["units"].fields.values() if f.type.of == trait.kind]
        changeable = any(v.type.of == trait.kind for v in content.variables["unit"].values())
        if changeable or [field.type.name for field in fields] != ["record"]:
            return False
        types = [*content.records["units"].values(), *(piece.type for piece in content.pieces)]
        held = (one[fields[0].name] for one in types if type.name in one.family)
        return not any(record and trait.name in record.family for record in held)


def _no_number_fits(first: Node, second: Node) -> bool:
    tests = []
    for node in (first, second):
        if (bound := _number(node[-1])) is None:
            return False
        tests.append((_COMPARISONS["is" if node.kind == "is" else node[1].text], bound))
    low, high = sorted(bound for _, bound in tests)
    tried = (low - 1, low, (low + high) / 2, high, high + 1)
    return not any(all(holds(number, bound) for holds, bound in tests) for number in tried)
