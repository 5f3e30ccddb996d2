"""A tree as YAML text, remembering where each line came from so that faults lead back there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import yaml

from melthoen.core.api import Problem, Span
from melthoen.core.api.files import Node
from melthoen.yaml_text import scalar, to_yaml


@dataclass(frozen=True)
class _Origin:
    """Where the key and the value on one line of the text were."""

    key: Span
    value: Span
    column: int
    """Where the value starts in the text."""


class MappedYaml:
    def __init__(self, name: str, tree: Node) -> None:
        self.name, self.tree, self.text = name, tree, to_yaml(_data(tree))

    def located(self, problem: Problem) -> Problem:
        message, hint = self.traced(problem.message), self.traced(problem.hint)
        return replace(problem, span=self._original(problem.span), message=message, hint=hint)

    def traced(self, text: str) -> str:
        """A message, with each of its references to this text leading to the original."""
        reference = rf"{re.escape(self.name)}:([0-9]{{1,9}})"
        return re.sub(reference, lambda found: str(self._origin(int(found[1])).key), text)

    def _original(self, span: Span) -> Span:
        if span.source.name != self.name:
            return span
        origin = self._origin(span.line)
        if span.column < origin.column:
            return origin.key
        column = origin.value.column + span.column - origin.column
        return replace(origin.value, column=column, length=span.length)

    def _origin(self, line: int) -> _Origin:
        return self._origins[max((n for n in self._origins if n <= line), default=1)]

    @cached_property
    def _origins(self) -> dict[int, _Origin]:
        return dict(_origins(self.tree, yaml.compose(self.text, yaml.BaseLoader)))


def _data(node: Node) -> Any:
    if node.is_mapping:
        return {key: _data(value) for key, value in node.entries.items()}
    if node.is_list:
        return [_data(item) for item in node.items]
    if node.style == "|":
        return scalar(node.text.rstrip("\n") + "\n", "|")
    return scalar(node.text, node.style and '"')


def _origins(parent: Node, copy: Any) -> Iterator[tuple[int, _Origin]]:
    """The origin of each line of a copy, by its number. The last one given for a line holds."""
    children = parent.items if parent.is_list else parent.entries.values()
    for node, entry in zip(children, copy.value, strict=True):
        key, value = (entry, entry) if parent.is_list else entry
        line = key.start_mark.line + 1
        start = value.start_mark if value.start_mark.line + 1 == line else key.end_mark
        yield line, _Origin(node.key, node.span, start.column + 1)
        if not node.is_scalar:
            yield from _origins(node, value)
        elif value.style == "|":
            column = copy.start_mark.column + 3  # a block is indented by two
            for number in range(1, value.value.count("\n") + 1):
                span = node.excerpt().span(number)
                yield line + number, _Origin(span, span, column)
