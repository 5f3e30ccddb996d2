"""Writing YAML that a modder will edit and that our own reader will read.

That reader keeps every scalar as text, so `no`, `08` and `1e3` are left bare, as a modder would
type them. Each value stays on one line, unless it is a block of text.

>>> print(to_yaml({"grid": inline({"tops": "flat"}), "rows": [scalar(". w", '"', "row 1")]}))
grid: {tops: flat}
rows:
  - ". w"  # row 1
<BLANKLINE>
"""

import re
import sys
from collections.abc import Mapping
from typing import Any

import yaml

from melthoen.core.api import printable

_PROSE_WIDTH = 92
_SPECIAL = ("", "~", "null", "<<")
"""Texts that mean something else to the reader when they are bare."""
_UNFIT_FOR_A_BLOCK = re.compile(
    r"\A\n*(\t|\Z)|\n\n\Z|[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
)


def to_yaml(*sections: Mapping[Any, Any] | yaml.MappingNode) -> str:
    """One document, with a blank line between its sections.

    Values are mappings, lists, text, numbers, None, or what `inline` and `scalar` give.
    """
    nodes = (node for node in map(_node, sections) if node.value)
    return "\n".join(
        yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=sys.maxsize)
        for node in nodes
    )


def inline(value: Any) -> yaml.Node:
    """A value to be written on one line, as in `{id: r1, at: [A1, A2]}`."""
    return _node(value, flow=True)


def scalar(text: str, style: str | None = None, comment: str = "") -> yaml.ScalarNode:
    """Text in a style (`""` for bare, `'"'` or `"|"`), with a comment to end its line."""
    value = _Commented(text.encode(errors="replace").decode())
    value.comment = comment
    style = '"' if style is None and text in _SPECIAL else style
    return yaml.ScalarNode(_Dumper.DEFAULT_SCALAR_TAG, value, style=style)


def as_comment(text: str) -> str:
    return "# " + re.sub("[\ufffe\uffff]", "?", printable(" ".join(text.split())))


def _node(value: Any, flow: bool = False) -> yaml.Node:
    if isinstance(value, yaml.Node):
        return value
    if isinstance(value, Mapping):
        pairs = [(_node(key), _node(item)) for key, item in value.items()]
        return yaml.MappingNode(_Dumper.DEFAULT_MAPPING_TAG, pairs, flow_style=flow)
    if isinstance(value, list | tuple):
        items = [_node(item) for item in value]
        return yaml.SequenceNode(_Dumper.DEFAULT_SEQUENCE_TAG, items, flow_style=flow)
    if isinstance(value, bool):
        return scalar("yes" if value else "no")
    return scalar("null", "") if value is None else scalar(str(value))


class _Commented(str):
    comment = ""


class _Dumper(yaml.BaseDumper):
    """PyYAML's layout, but with comments, indented lists and only double quotes."""

    event: Any
    comment = ""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def choose_scalar_style(self) -> str:
        text, style = self.event.value, self.event.style
        self.comment = getattr(text, "comment", "") or self.comment
        if style in ("|", ">"):  # PyYAML would give up a block for a tab or a trailing space
            return '"' if self.flow_level or _UNFIT_FOR_A_BLOCK.search(text) else str(style)
        return '"' if super().choose_scalar_style() else ""

    def write_folded(self, text: str) -> None:
        self.best_width = _PROSE_WIDTH
        super().write_folded(text)
        self.best_width = sys.maxsize

    def write_line_break(self, data: str | None = None) -> None:
        if self.comment:
            self.stream.write(f"  {as_comment(self.comment)}")
            self.comment = ""
        super().write_line_break(data)
