"""How the declarations of the rules bear on each other: who names, calls and modifies what."""

from collections.abc import Iterable
from functools import cached_property

from melthoen.core.api.catalogue import Catalogue, Loaded
from melthoen.core.language.declarations import MODIFIERS, Clause, Declaration
from melthoen.core.language.reach import Reach
from melthoen.core.language.symbols import Routine, Use
from melthoen.grammar.positions import Span

__all__ = ["Analysis", "Reach", "reach_of"]

_ORDER = (*MODIFIERS, "extend", "forbid", "allow", "before")


def reach_of(loaded: Loaded, mods: Iterable[str]) -> Reach:
    """What could come into play in the scenario, and whether some mods' rules are among it."""
    return Reach(Catalogue(loaded)._context, mods)


class Analysis:
    def __init__(self, catalogue: Catalogue) -> None:
        self._rules, self._context = catalogue.rules, catalogue._context

    @cached_property
    def _uses(self) -> list[tuple[Use, Declaration]]:
        """Each name in the rules, but for those that a rule touches, with where it stands."""
        owners = {
            (found.span.source.name, found.span.line + line): found
            for found in self._rules
            for line in range(found.text.rstrip().count("\n") + 1)
        }
        targets = {target.span for clause in self._rules.clauses for target in clause.targets}
        return [
            (use, owner)
            for use in self._context.uses
            if use.span not in targets and use.span != use.declared
            if (owner := owners.get((use.span.source.name, use.span.line)))
        ]

    def users_of(self, declared: Span) -> list[Declaration]:
        """The declarations that name the thing declared at a place."""
        return list(dict.fromkeys(owner for use, owner in self._uses if use.declared == declared))

    def named(self) -> set[Span | None]:
        """Where each thing is declared that a rule, or the code in a record, names."""
        return {use.declared for use in self._context.uses if use.span != use.declared}

    def named_in(self, found: Declaration) -> list[Declaration]:
        """The values, procedures, events and windows that a declaration names."""
        book = self._rules.declarations
        named = (book.get(u.kind, {}).get(u.name) for u, owner in self._uses if owner is found)
        return [one for one in dict.fromkeys(named) if one and one.kind != "type"]

    def clauses_of(self, rule: Declaration) -> list[Clause]:
        return [clause for clause in self._rules.clauses if clause.rule is rule]

    def touching(self, found: Declaration) -> list[Clause]:
        """The lines of rules that modify, forbid or follow it. Modifiers come as they apply."""
        clauses = self._rules.touching(found.kind, found.name)
        return sorted(clauses, key=lambda c: (*_ORDER, c.kind).index(c.kind))

    def watching(self, owner: str, variable: str) -> list[Clause]:
        """The lines that run on a change of a variable."""
        clauses = self._rules.touching("variable", variable)
        return [c for c in clauses if c.node[0][0].text in (owner, variable)]

    def exceptions_to(self, rule: Declaration) -> list[Clause]:
        """The lines that allow an order despite a rule."""
        allowing = (clause for clause in self._rules.clauses if clause.kind == "allow")
        return [c for c in allowing if any(name.text == rule.name for name in c.node[1])]

    def values_behind(self, values: Iterable[str]) -> set[str]:
        """Some values, and all that working them out can ask for."""
        return self._values_reached(self._context.named["value"][name] for name in values)

    def values_in_play(self) -> set[str]:
        """All that an action, a procedure or a rule that follows something can ask for."""
        return self._values_reached(
            routine
            for routine in self._context.routines
            if routine.acts or (routine.declaration and routine.declaration.kind == "action")
        )

    def rules_that_only_modify(self, values: set[str]) -> set[str]:
        clauses = self._rules.clauses
        others = (c for c in clauses if c.kind not in MODIFIERS or not values >= set(c.names))
        return {c.rule.name for c in clauses} - {c.rule.name for c in others}

    def _values_reached(self, roots: Iterable[Routine]) -> set[str]:
        found = set(roots)
        waiting = list(found)
        while waiting:
            fresh = {callee for callee, _ in waiting.pop().calls} - found
            found |= fresh
            waiting += fresh
        return {name for name, value in self._context.named["value"].items() if value in found}
