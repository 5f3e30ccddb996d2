"""A tree as YAML text, remembering where each line came from so that faults lead back there."""

import json
import re
from dataclasses import dataclass, field, replace

from melthoen.core.diagnostics.errors import Problem
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.positions import Span


@dataclass
class Transcript:
    name: str
    lines: list[str] = field(default_factory=list)
    origins: list[tuple[Span, int, Span]] = field(default_factory=list)
    """For each line: where its key was, the column of its value here, and where that was."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def write(self, node: Node, indent: str = "") -> None:
        entries = [(f"{_quoted(key)}:", value) for key, value in node.entries.items()]
        for head, value in [("-", item) for item in node.items] if node.is_list else entries:
            self._entry(f"{indent}{head} ", value, indent + "  ")

    def _entry(self, head: str, node: Node, indent: str) -> None:
        text = node.text
        if not node.is_scalar:
            self._line(head, "" if node.value else "{}" if node.is_mapping else "[]", node)
            self.write(node, indent)
        elif node.style == "|":
            self._line(head, "|2", node)
            block = node.excerpt()
            for number, line in enumerate(text.rstrip("\n").split("\n"), 1):
                span = block.span(number, 1, len(line))
                self._line(indent, line, node.but(span=span, key=span))
        else:
            self._line(head, _quoted(text) if node.style or "\n" in text else text, node)

    def _line(self, head: str, value: str, node: Node) -> None:
        self.lines.append(head + value)
        self.origins.append((node.key, len(head) + 1, node.span))

    def origin(self, span: Span) -> Span:
        if span.source.name != self.name:
            return span
        key, column, value = self.origins[min(span.line, len(self.origins)) - 1]
        if span.column < column:
            return key
        return replace(value, column=value.column + span.column - column, length=span.length)

    def traced(self, text: str) -> str:
        """A message, with each of its references to this text leading to the original."""

        def original(found: re.Match[str]) -> str:
            return str(self.origins[min(int(found[1]), len(self.origins)) - 1][0])

        return re.sub(rf"{re.escape(self.name)}:([0-9]{{1,9}})", original, text)

    def located(self, problem: Problem) -> Problem:
        message, hint = self.traced(problem.message), self.traced(problem.hint)
        return replace(problem, span=self.origin(problem.span), message=message, hint=hint)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
