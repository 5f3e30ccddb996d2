"""YAML as a tree that keeps every value's place, and leaves each scalar as it was written.

Plain loading would read `0101` as 65, `3:1` as 181 and `no` as false, and drop a repeated key.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

from melthoen.core.diagnostics.errors import Problem, refuse
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import MOST_PROBLEMS
from melthoen.core.packs import limits
from melthoen.core.packs.encoding import span_at
from melthoen.grammar.positions import Excerpt, Source, Span

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_COLOUR = re.compile(r"\s*(#[0-9a-fA-F]{6}|#[0-9a-fA-F]{3}|#)\s*$|\s*#[0-9a-fA-F]{6}\b")
_COLOUR_IN_BRACES = re.compile(r": (?=#[0-9a-fA-F]{3,6}[,}])")
_KEPT_LENGTH = 20_000


@dataclass(slots=True, eq=False)
class Node:
    """A scalar, list or mapping. Nodes are shared, so none is changed once it is in a tree."""

    value: "str | list[Node] | dict[str, Node]"
    span: Span
    key: Span
    """Where its key stands; for an item of a list, where it stands itself."""
    pack: str = ""
    style: str = ""
    """A scalar's quote or block sign."""
    replaced: "Node | None" = None
    inherited: str = ""
    """The record that wrote it, if it came through `extends`."""
    laid: "Node | None" = None
    """For a merged mapping, the one that was laid over `replaced` to make it."""

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def entries(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> "list[Node]":
        """A list's items. A lone value counts as a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.is_null else [self]

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.value, str)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_null(self) -> bool:
        return not self.style and self.value in ("", "~", "null")

    @property
    def is_nothing(self) -> bool:
        return self.is_null or (not self.style and self.value in ("none", "nothing"))

    @property
    def last_key(self) -> Span:
        """Where its newest entry stands."""
        return next(reversed(self.entries.values()), self).key

    def get(self, key: str) -> "Node | None":
        return self.value.get(key) if isinstance(self.value, dict) else None

    def part(self, key: str) -> "Node":
        """The entry under a key, or else an empty mapping."""
        return self.get(key) or Node({}, self.span, self.key, self.pack)

    def but(self, **changes: Any) -> "Node":
        node = Node(self.value, self.span, self.key, self.pack, self.style, self.replaced)
        node.inherited, node.laid = self.inherited, self.laid
        for name, value in changes.items():
            setattr(node, name, value)
        return node

    def with_entries(self, /, **entries: "Node") -> "Node":
        return self.but(value=self.entries | entries)

    def without(self, *keys: str) -> "Node":
        if not self.is_mapping:
            return self
        unwanted = set(keys)
        return self.but(value={k: v for k, v in self.entries.items() if k not in unwanted})

    def written(self) -> Any:
        """The bare lists, dicts and strings."""
        if isinstance(self.value, dict):
            return {key: node.written() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.written() for node in self.value]
        return self.value

    def excerpt(self) -> Excerpt:
        """A scalar as rules code that knows its place in the file."""
        span, text = self.span, self.text
        if self.style not in ("|", ">"):
            return Excerpt(span.source, text, span.line, span.column - 1 + bool(self.style))
        body = text.lstrip("\n")
        at = span.line + len(text) - len(body)
        first = "".join(span.source.lines[at : at + 1])
        indent = (len(first) - len(first.lstrip(" "))) - (len(body) - len(body.lstrip(" ")))
        return Excerpt(span.source, text, span.line + 1, max(0, indent))


@dataclass(frozen=True)
class Document:
    root: Node
    problems: tuple[Problem, ...]
    """Faults that left the rest readable."""
    size: int
    """How many values it holds, with aliases written out."""
    lost: frozenset[str] = frozenset()
    """The keys inside what a repeated key left out."""


def parse(source: Source, pack: str = "", text: str | None = None) -> Document:
    """Read a file, or a `text` laid out like it. Raises `PackError` if it is not YAML."""
    return (_parse_short if len(source.text) < _KEPT_LENGTH else _parse_long)(source, pack, text)


def _parse(source: Source, pack: str, text: str | None) -> Document:
    return _Builder(source, pack).build(source.text if text is None else text)


# Reading looks at a file several times, and loading comes back to the same packs.
_parse_short = lru_cache(maxsize=256)(_parse)
_parse_long = lru_cache(maxsize=2)(_parse)


class _Builder:
    def __init__(self, source: Source, pack: str) -> None:
        self.source, self.pack = source, pack
        self.problems: list[Problem] = []
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.size = self.length = self.deepest = 0
        self.lost: set[str] = set()
        self.lengths: dict[str, int] = {}

    def build(self, text: str) -> Document:
        top = Span(self.source)
        root = None
        try:
            self.events = iter(yaml.parse(text, _LOADER))
            for event in self.events:
                if isinstance(event, yaml.NodeEvent):
                    node = self.node(event, 1, None)
                    if root and not node.is_null:
                        hint = 'delete the "---" above, or split the file in two'
                        refuse(node.span, "a second YAML document starts here", hint)
                    root = root if node.is_null else node
        except yaml.MarkedYAMLError as error:
            refuse(*_explain(error, self.source))
        except (yaml.YAMLError, ValueError):
            found = re.search("[^\t\n -~\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]", text)
            span = span_at(self.source, text[: found.start()]) if found else top
            refuse(span, "the file holds a character that YAML does not allow")
        root = root or Node("", top, top, self.pack)
        return Document(root, tuple(self.problems), self.size, frozenset(self.lost))

    def node(self, event: Any, depth: int, key: Span | None) -> Node:
        start, end = event.start_mark, event.end_mark
        length = end.column - start.column if end.line == start.line else 1
        span = Span(self.source, start.line + 1, start.column + 1, max(1, length))
        if isinstance(event, yaml.AliasEvent):
            return self.alias(str(event.anchor), span, depth).but(key=key or span)
        size, text_length, deepest = self.size, self.length, self.deepest
        self.deepest = depth
        self.grow(1, depth, span)
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            self.fault(span, 'a value cannot start with "!"', "put the value in quotes")
        node = Node("", span, key or span, self.pack)
        if isinstance(event, yaml.ScalarEvent):
            self.scalar(node, event)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = items = []
            while not isinstance(inner := next(self.events), yaml.SequenceEndEvent):
                items.append(self.node(inner, depth + 1, None))
        else:
            node.value = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - size, self.deepest - depth
            self.lengths[event.anchor] = self.length - text_length
        self.deepest = max(deepest, self.deepest)
        return node

    def scalar(self, node: Node, event: Any) -> None:
        text, span = event.value, node.span
        node.value = text if text.isascii() else unicodedata.normalize("NFC", text)
        node.style = event.style or ""
        self.length += len(text)
        if not text and not node.style:
            node.span = node.key
            if _COLOUR.match(span.line_text, span.column - 1):
                hint = 'put the value in quotes, as in "#ff0000"'
                self.fault(span, 'this has no value, because "#" starts a comment', hint)

    def alias(self, name: str, span: Span, depth: int) -> Node:
        if name not in self.anchors:
            hint = f'mark a value above with "&{name}", or put this text in quotes'
            refuse(span, f'"*{name}" refers to nothing that is complete before it', hint)
        node, size, height = self.anchors[name]
        self.length += self.lengths[name]
        self.deepest = max(self.deepest, depth + height)
        self.grow(size, depth + height, span)
        return node

    def grow(self, size: int, depth: int, span: Span) -> None:
        self.size += size
        if depth > limits.NESTING:
            refuse(span, f"this is nested more than {limits.NESTING} deep, which is the limit")
        if self.size > limits.VALUES:
            refuse(span, f"the file holds more than {limits.VALUES:,} values, which is the limit")
        if self.length > 2 * limits.FILE_BYTES:
            refuse(span, f"aliases repeat more than {2 * limits.FILE_BYTES:,} characters of text")

    def mapping(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        shared: dict[str, Node] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self.node(event, depth, None)
            value = self.node(next(self.events), depth, key.span)
            if not key.is_scalar:
                self.fault(key.span, "a key must be plain text", "put it in quotes")
            elif key.text == "<<" and not key.style:
                if not all(item.is_mapping for item in value.items):
                    self.fault(key.span, '"<<" must be given a mapping')
                for item in reversed(value.items):
                    shared.update(item.entries)
            elif first := entries.get(key.text):
                message = f"{quoted(key.text)} is given twice, here and at {first.key}"
                self.fault(key.span, message, "join the two, or delete one")
                self.lost.update(value.entries)
            else:
                entries[key.text] = value
        return shared | entries if shared else entries

    def fault(self, span: Span, message: str, hint: str = "") -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(Problem(span, message, hint))


def _explain(error: yaml.MarkedYAMLError, source: Source) -> tuple[Span, str, str]:
    """A syntax error in a modder's words."""

    def place(mark: Any) -> Span:
        return Span(source, mark.line + 1, mark.column + 1) if mark else Span(source)

    context, problem = error.context or "", error.problem or ""
    here, start = place(error.problem_mark), place(error.context_mark or error.problem_mark)
    line = here.line_text
    sign = line[here.column - 1 : here.column]
    quote = "put the value in quotes"
    if line.startswith("```"):
        return here, "this line is a Markdown fence, not YAML", "delete both ``` lines"
    if "depth" in problem or "flow level" in context:
        return here, f"this is nested more than {limits.NESTING} deep, which is the limit", ""
    if "flow" in context and (colour := _COLOUR_IN_BRACES.search(source.text)):
        at = span_at(source, source.text[: colour.end()])
        return at, '"#" starts a comment here', 'put the value in quotes, as in "#ff0000"'
    if "flow node" in context and not sign:
        last = span_at(source, source.text.rstrip()[:-1])
        return last, 'the file ends inside "[" or "{"', "finish the value, and close the bracket"
    if "quoted scalar" in context and "escape" not in problem and "hex" not in problem:
        return start, "this quote is never closed", "end the text with the same quote mark"
    if "escape" in problem or "hexdecimal" in problem:
        return here, 'a "\\" in double quotes starts an escape', 'write "/", or use single quotes'
    if "\t" in line[: len(line) - len(line.lstrip())] or sign == "\t":
        return here, "YAML does not allow a tab here", "indent with spaces"
    if opened := _open_quote(source, here):
        return opened, "this quote is not closed on its line", "end the text with the same mark"
    if "flow" in context and "node" not in context:
        opener, closer = "[]" if "sequence" in context else "{}"
        hint = f'look for a missing "{closer}" or comma up to line {here.line}; '
        return start, f'this "{opener}" is not closed', hint + 'text with ":" or "#" needs quotes'
    if "mapping values" in problem:
        hint = 'check the indentation and the ":" of the line above; text with ": " needs quotes'
        return here, 'a ":" is not expected here', hint
    if "simple key" in context:
        return start, 'this line needs a ":" and a space after its key', "write key: value"
    if "cannot start any token" in problem or "alias" in context or "anchor" in context:
        return start, f"a value cannot start with {quoted(line[start.column - 1 :][:1])}", quote
    if "block" in context and "scalar" not in context:
        if line[: here.column - 1].strip():
            return here, "nothing more is expected on this line", "put the whole value in quotes"
        hint = f"line it up with the entries that it belongs with, such as line {start.line}"
        return here, "this line does not fit the indentation above it", hint
    return here, f"this is not valid YAML: {problem}", ""


def _open_quote(source: Source, fault: Span) -> Span | None:
    """A quote that ran on to the next one in the file, which is where YAML noticed."""
    if not re.search("[\"']$", fault.line_text[: fault.column - 1].rstrip()):
        return None
    for number in range(fault.line - 1, 0, -1):
        line = source.lines[number - 1]
        if found := re.search(r"""(?:: |- |\[|, )("[^"]*|'[^']*)$""", line[:2000]):
            return Span(source, number, found.start(1) + 1)
        if '"' in line:
            break
    return None
