"""Keeping the trees of installed packs between runs, since parsing them is most of a load."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from melthoen.grammar.parser import cache_folder, parse_rules
from melthoen.grammar.positions import Excerpt, Source, Span
from melthoen.grammar.tree import ABSENT, Node, SyntaxFault


@cache
def _parser_digest() -> bytes:
    names = ("rules.lark", "parser.py", "cache.py")
    return hashlib.sha256(
        b"".join(files(__package__).joinpath(n).read_bytes() for n in names)
    ).digest()


@lru_cache(maxsize=256)
def parse_installed(excerpt: Excerpt) -> tuple[Node | SyntaxFault, ...]:
    """The same as `parse_rules`. A cache that is missing, damaged or read-only changes nothing."""
    if (folder := cache_folder()) is None:
        return parse_rules(excerpt)
    written = f"{excerpt.line} {excerpt.indent} {excerpt.text}".encode(errors="replace")
    key = hashlib.sha256(_parser_digest() + written).hexdigest()
    path = folder / f"{key[:3]}.json"  # few names, so that the folder cannot grow without end
    with suppress(OSError, ValueError, TypeError):
        stored, trees = json.loads(path.read_bytes())
        if stored == key:
            return tuple(_unpacked(tree, excerpt.source) for tree in trees)
    found = parse_rules(excerpt)
    if len(nodes := [node for node in found if isinstance(node, Node)]) == len(found):
        with suppress(OSError):
            _write(path, json.dumps([key, list(map(_packed, nodes))]))
    return found


def _write(path: Path, text: str) -> None:
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(text, encoding="ascii")
    draft.replace(path)


def _packed(node: Node) -> Any:
    if not node:
        return None
    span = node.span
    return node.kind, span.line, span.column, span.length, node.text, list(map(_packed, node.parts))


def _unpacked(data: Any, source: Source) -> Node:
    if data is None:
        return ABSENT
    kind, line, column, length, text, parts = data
    inner = tuple([_unpacked(part, source) for part in parts]) if parts else ()
    return Node(kind, Span(source, line, column, length), text, inner)
