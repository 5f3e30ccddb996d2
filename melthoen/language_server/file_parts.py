"""What stands where in a file, read leniently, since it is often half typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import yaml

from melthoen.core.api import Content
from melthoen.core.api.completion import Code
from melthoen.core.api.files import is_rules, limits

ITEM = "-"
"""Stands in a path for any item of a list."""

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Scalar:
    """A YAML key or value. `path` holds the keys above it, and `start` and `end` are offsets."""

    path: tuple[str, ...]
    is_key: bool
    text: str
    start: int
    end: int
    is_block: bool = False


def line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


def scalars(text: str) -> Iterator[Scalar]:
    """Those before the first fault, without their quotes or block signs."""
    starts = [*line_starts(text), len(text)]
    path: list[str | None] = []  # None where a mapping waits for its next key
    in_mapping: list[bool] = []
    with suppress(yaml.YAMLError, ValueError, IndexError):
        event: Any
        for event in yaml.parse(text, _LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                if len(path) > limits.NESTING:
                    return
                in_mapping.append(isinstance(event, yaml.MappingStartEvent))
                path.append(None if in_mapping[-1] else ITEM)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                del path[-1], in_mapping[-1]
            elif not isinstance(event, yaml.NodeEvent):
                continue
            is_key = bool(path) and path[-1] is None
            if isinstance(event, yaml.ScalarEvent):
                above = tuple(key for key in path if key is not None)
                yield _scalar(event, above, is_key, starts)
            if path and in_mapping[-1]:
                path[-1] = getattr(event, "value", "") if is_key else None


def _scalar(event: Any, path: tuple[str, ...], is_key: bool, starts: list[int]) -> Scalar:
    start, end = (starts[mark.line] + mark.column for mark in (event.start_mark, event.end_mark))
    if event.style in ("|", ">"):
        return Scalar(path, is_key, event.value, starts[event.start_mark.line + 1], end, True)
    quote = bool(event.style)
    return Scalar(path, is_key, event.value, start + quote, end - quote)


def code_in(scalar: Scalar, content: Content) -> Code | None:
    if scalar.is_key or not scalar.path:
        return None
    *above, key = scalar.path
    if key == "rules" and (scalar.is_block or not above):
        return Code(scalar.start, scalar.end, declares=True)
    sections = [*above, "units"] if "sides" in above else above
    if key == "default" and above[:1] == ["kinds"]:
        key = above[-1]
    for kind in filter(None, map(content.kinds.get, sections)):
        if key in kind.fields and kind.fields[key].type.name == "code":
            return Code(scalar.start, scalar.end, declares=False)
    return None


def parts(path: str, text: str, content: Content) -> Iterator[Code | Scalar]:
    """A file's code, and its other keys and values."""
    if is_rules(path):
        yield Code(0, len(text), declares=True)
    else:
        yield from (code_in(scalar, content) or scalar for scalar in scalars(text))
