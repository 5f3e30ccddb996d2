"""The rules as syntax trees, with what the compiler found each name and formula to mean.

A `Node`'s kind is the name of its rule in `grammar/rules.lark`.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from melthoen.core.api.catalogue import Catalogue, Loaded
from melthoen.core.language.compiler import ROUTE_VALUES
from melthoen.core.language.declarations import END, MODIFIERS, Clause
from melthoen.core.language.phase_names import phases_meant
from melthoen.core.language.symbols import Parameter, Use
from melthoen.core.packs.content import Field, Kind, Record
from melthoen.core.play.wording import Wording, Words
from melthoen.core.types import Type
from melthoen.grammar.parser import unquote
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import Node

__all__ = ["END", "MODIFIERS", "ROUTE_VALUES", "Node", "Reading", "Use", "unquote"]


def _key(span: Span) -> tuple[str, int, int]:
    return span.source.name, span.line, span.column


class Reading:
    def __init__(self, loaded: Loaded) -> None:
        self._context = context = Catalogue(loaded)._context
        self.content, self.rules, self._meanings = context.content, context.book, context.meanings
        self._uses = {(*_key(use.span), use.name): use for use in context.uses}
        self._code = {_key(one.span): lines for one, lines in context.meanings.code.items()}
        self._fields = {
            (*_key(field.span), field.name): (kind, field)
            for kind in self.content.kinds.values()
            for field in kind.fields.values()
        }

    def use(self, name: Node) -> Use | None:
        """What a name stands for where it is written."""
        return self._uses.get((*_key(name.span), name.text))

    def type(self, formula: Node) -> Type:
        """It has no name if the formula was never compiled."""
        use = self.use(formula) if formula.kind == "NAME" else None
        return self._meanings.types.get(formula) or (use and use.type) or Type("")

    def field(self, name: Node) -> tuple[Kind, Field] | None:
        """The field of a kind that a name reads, if it reads one."""
        use = self.use(name)
        return self._fields.get((*_key(use.declared), use.name)) if use and use.declared else None

    def is_only_said(self, name: Node) -> bool:
        """Whether the name that a `let` gives is used in `say` lines and nowhere else."""
        return self._only_said.get(_key(name.span), False)

    @cached_property
    def _only_said(self) -> dict[tuple[str, int, int], bool]:
        lines = [*(found.node for found in self.rules), *chain(*self._code.values())]
        says = (_key(node.span) for line in lines for node in line.walk() if node.kind == "say")
        starts = {(file, line): column for file, line, column in says}
        found: dict[tuple[str, int, int], bool] = {}
        for use in self._context.uses:
            if use.kind == "local" and use.declared and use.declared != use.span:
                file, line, column = _key(use.span)
                is_said = starts.get((file, line), column) < column
                found[_key(use.declared)] = is_said and found.get(_key(use.declared), True)
        return found

    def parameters(self, kind: str, name: str) -> Sequence[Parameter]:
        """Of a value, a procedure, an event, a window or a type."""
        if kind == "type":
            return self._context.types.bundles.get(name, ())
        found = self._context.named.get(kind, {}).get(name)
        return found.parameters if found else ()

    def result(self, value: str) -> Type:
        return self._context.named["value"][value].result or Type("")

    def code(self, record: Record, field: str) -> Sequence[Node]:
        """The statements in a field of type `code`."""
        code = record.get(field)
        return self._code.get(_key(code.excerpt.span()), ()) if code else ()

    def phases_meant(self, names: Iterable[str]) -> list[Record]:
        """By the ids and tags after `on start of` or `on end of`."""
        return phases_meant(self.content, names)

    def modifiers(self, value: str) -> list[Clause]:
        """As they apply, so that a later `set` overrides an earlier one."""
        found = [c for c in self.rules.touching("value", value) if c.kind in MODIFIERS]
        return sorted(found, key=lambda c: (MODIFIERS.index(c.kind), c.priority))

    def text(self, value: Any, type: Type) -> str:
        """A figure or a record, as a sentence gives it."""
        return self._words.text(value, type)

    @cached_property
    def _words(self) -> Words:
        return Words(Wording(self.content, self._context.types), self._context.store.new_world())

    def word(self, id: str) -> str:
        """An id in a player's words."""
        return self.content.spoken(id.strip("_"))
