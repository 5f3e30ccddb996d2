"""Syntax trees. A node's `kind` is the name of its rule or terminal in `rules.lark`."""

from collections.abc import Iterator
from dataclasses import dataclass

from melthoen.grammar.positions import Source, Span


@dataclass(slots=True, eq=False)
class Node:
    """One construct, with the text that it was read from. A part left out is false."""

    kind: str
    span: Span
    text: str = ""
    parts: tuple["Node", ...] = ()

    def __getitem__(self, index: int) -> "Node":
        return self.parts[index]

    def __iter__(self) -> Iterator["Node"]:
        return iter(self.parts)

    def __bool__(self) -> bool:
        return self.kind != "absent"

    def walk(self) -> Iterator["Node"]:
        """This node and all below it."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)

    @property
    def phrase(self) -> str:
        """Its text on one line."""
        return " ".join(self.text.split())


ABSENT = Node("absent", Span(Source("", "")))


class SyntaxFault(Exception):
    """Text that does not parse. `name` is what it seemed to declare, if anything."""

    def __init__(self, span: Span, message: str, hint: str = "", name: str = "") -> None:
        super().__init__(span, message, hint, name)
        self.span, self.message, self.hint, self.name = span, message, hint, name
