"""Lines that cannot apply with the records that are loaded, such as those about an absent aim."""

from collections.abc import Iterable, Iterator

from melthoen.core.api.catalogue import Clause
from melthoen.core.api.reading import Node, Reading


class RuledOut:
    """It errs on the side of saying that a line may apply."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.records = reading, reading.content.records

    def clause(self, clause: Clause) -> bool:
        condition = clause.node[2]
        adds_nothing = clause.kind in ("add", "subtract") and self._is_zero(clause.node[0])
        return adds_nothing or bool(condition and self.never(condition))

    def live(self, nodes: Iterable[Node]) -> Iterator[Node]:
        """These and all below them, but for the branches that are never taken."""
        for node in nodes:
            if node.kind == "branch" and self.never(node[0]):
                yield from self.live([node[2]])
            else:
                yield node
                yield from self.live(node.parts)

    def never(self, node: Node) -> bool:
        if node.kind in ("and", "or"):
            return (any if node.kind == "and" else all)(map(self.never, node))
        if node.kind in ("has", "field") and (found := self.reading.field(node[1])):
            kind, field = found
            values = [record[field.name] for record in self.records[kind.section].values()]
            return kind.section != "units" and all(v is None or v is False for v in values)
        if node.kind == "is" and node[1].text == "empty":
            return self._kind(node[0]) == "kind" and bool(self.records[node[0].text])
        if node.kind == "is_not" and node[1].text == "empty":
            return self._is_empty(node[0])
        if self._kind(node) == "constant":
            return self.reading.content.constants[node.text].value is False
        return node.kind == "no" or (self._calls(node, "any") and self._is_empty(node[1][0]))

    def _kind(self, node: Node) -> str:
        use = self.reading.use(node) if node.kind == "NAME" else None
        return use.kind if use else ""

    def _calls(self, node: Node, *functions: str) -> bool:
        is_call = node.kind == "call" and node[0].text in functions
        return is_call and self._kind(node[0]) == "function"

    def _is_zero(self, node: Node) -> bool:
        return self._calls(node, "sum", "count") and self._is_empty(node[1][0])

    def _is_empty(self, node: Node) -> bool:
        if node.kind == "where" and self.never(node[1]):
            return True
        item = self.reading.type(node).item
        if item and item.name == "record" and not self.records.get(item.of):
            return True
        return node.kind == "each" and self._is_empty(node[2])
