"""How the declarations of the rules language bear on each other."""

import textwrap
from functools import cached_property

from melthoen.core.api import Game, Span, listing
from melthoen.core.language.declarations import MODIFIERS, Clause, Declaration
from melthoen.core.language.symbols import Use

_EFFECTS = {
    **dict.fromkeys(MODIFIERS, "modifies"),
    "forbid": "forbids",
    "allow": "allows",
    "extend": "adds a choice to",
    "on": "follows",
    "on_start": "runs at the start of",
    "on_end": "runs at the end of",
    "on_pass": "runs on a pass of",
    "before": "runs before",
    "after": "runs after",
}


def effect_of(clause: Clause) -> str:
    return f"{_EFFECTS[clause.kind]} {listing([target.text for target in clause.targets])}"


def code_of(found: Declaration) -> str:
    """A declaration as written, from the margin and without the comments that follow it."""
    lines = textwrap.dedent(found.text).strip().splitlines()
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    return "\n".join(lines)


def head_of(clause: Clause) -> str:
    """A rule's line, without the block that it may open."""
    block = next((part for part in clause.node if part.kind == "block"), None)
    text = clause.node.text
    return " ".join((text[: text.rfind(block.text.rstrip())] if block else text).split())


class Usage:
    def __init__(self, game: Game) -> None:
        self.game, self.context = game, game.program.context

    @cached_property
    def _owners(self) -> dict[tuple[str, int], Declaration]:
        return {
            (found.span.source.name, found.span.line + line): found
            for found in self.game.rules
            for line in range(found.text.rstrip().count("\n") + 1)
        }

    @cached_property
    def _uses(self) -> list[tuple[Use, Declaration]]:
        """Each name in the rules, but for those that a rule touches, with where it stands."""
        targets = {t.span for clause in self.game.rules.clauses for t in clause.targets}
        return [
            (use, owner)
            for use in self.context.uses
            if use.span not in targets and use.span != use.declared
            if (owner := self._owners.get((use.span.source.name, use.span.line)))
        ]

    def users(self, declared: Span) -> list[Declaration]:
        """The declarations that name the thing declared at a place."""
        return list(dict.fromkeys(owner for use, owner in self._uses if use.declared == declared))

    def used_by(self, found: Declaration) -> list[Declaration]:
        """The values, procedures, events and windows that a declaration names."""
        book = self.game.rules.declarations
        named = (book.get(u.kind, {}).get(u.name) for u, owner in self._uses if owner is found)
        return [one for one in dict.fromkeys(named) if one and one.kind != "type"]

    def touching(self, found: Declaration) -> list[Clause]:
        """Modifiers come in the order in which they apply."""
        clauses = self.game.rules.touching(found.kind, found.name)
        order = (*MODIFIERS, "extend", "forbid", "allow", "before")
        return sorted(clauses, key=lambda c: order.index(c.kind) if c.kind in order else len(order))

    def signature(self, found: Declaration) -> str:
        """Its parameters with their types or, for an action, how its order is written."""
        if found.kind == "action":
            return self.game.actions[found.name.casefold()].usage
        routine = self.context.named.get(found.kind, {}).get(found.name)
        return self.routine_signature(found.kind, found.name) if routine else found.name

    def routine_signature(self, kind: str, name: str) -> str:
        routine, write = self.context.named[kind][name], self.context.types.write
        parameters = ", ".join(f"{p.name}: {write(p.type)}" for p in routine.parameters)
        result = routine.result if routine.result and routine.result.name != "void" else None
        gives = f" gives {write(result)}" if result else ""
        return name + f"({parameters})" * bool(parameters) + gives
