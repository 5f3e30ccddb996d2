"""Syntax alone: of a formula, such as a rule test expects, and of a pack's rules."""

from typing import NamedTuple

from melthoen.core.diagnostics.errors import Problem
from melthoen.core.packs.content import Pack
from melthoen.grammar.parser import parse, parse_rules
from melthoen.grammar.positions import Excerpt
from melthoen.grammar.tree import Node, SyntaxFault

_COMPARISONS = ("is", "is_not", "compare", "in", "not_in")


class Condition(NamedTuple):
    """A condition in its parts, each written on one line."""

    text: str
    all_of: tuple["Condition", ...]
    """What `and` joins in it."""
    compared: tuple[str, str] | None
    """Its left and its right side, if it is a comparison."""


def syntax_problem(formula: Excerpt) -> Problem | None:
    try:
        parse(formula, "lone_formula")
    except SyntaxFault as fault:
        return Problem(fault.span, fault.message, fault.hint)
    return None


def rules_parse(pack: Pack) -> bool:
    return not any(
        isinstance(node, SyntaxFault) for code in pack.rules for node in parse_rules(code)
    )


def condition_of(formula: Excerpt) -> Condition:
    """The parts of a formula that has no `syntax_problem`."""
    one_line = Excerpt(formula.source, " ".join(formula.text.split()))
    return _condition(parse(one_line, "lone_formula")[0])


def _condition(node: Node) -> Condition:
    all_of = tuple(map(_condition, node)) if node.kind == "and" else ()
    compared = (node[0].phrase, node.parts[-1].phrase) if node.kind in _COMPARISONS else None
    return Condition(node.phrase, all_of, compared)
