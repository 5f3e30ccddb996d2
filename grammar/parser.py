"""Rules text to syntax trees, one declaration at a time so that every fault is found."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from melthoen.grammar.positions import Excerpt
from melthoen.grammar.tree import ABSENT, Node, SyntaxFault
from melthoen.grammar.words import DECLARATIONS

if TYPE_CHECKING:
    from lark import Lark, Token

MAX_DEPTH = 100
MAX_BLOCKS = 12
MAX_DIGITS = 15

_NOT_CODE = re.compile(r'"(?:\\.|[^"\\\n])*"|[“„”][^“”"\n]*[“”"]|#.*|[^\S\n\t ]|[−–]')
_DECLARED = re.compile(rf"(?:replace +|optional +|repeating +)*(?:{'|'.join(DECLARATIONS)}) +(\w+)")
_PLACEHOLDER = re.compile(r"\\.|\{\{|\}\}|\{([^{}]*)\}|[{}]")


class _Unindented(Exception):
    """Carries the line break before a line that lines up with no earlier one."""


class _Indenter:
    """Turns indentation into tokens. Unlike lark's own, it says where a fault is."""

    always_accept = ("_NL", "NAME")

    def process(self, stream: Iterator["Token"]) -> Iterator["Token"]:
        levels, brackets = [0], 0
        for token in stream:
            if token.type != "_NL":
                brackets += (token.type in ("LPAR", "LSQB")) - (token.type in ("RPAR", "RSQB"))
                yield token
            elif brackets <= 0:
                yield token
                indent = len(token.rpartition("\n")[2].expandtabs(4))
                if indent > levels[-1]:
                    levels.append(indent)
                    yield token.update(type="_INDENT")
                while indent < levels[-1]:
                    levels.pop()
                    yield token.update(type="_DEDENT")
                if indent != levels[-1]:
                    raise _Unindented(token, "this line lines up with no line above it")
                if len(levels) - 1 > MAX_BLOCKS:
                    raise _Unindented(token, f"blocks go more than {MAX_BLOCKS} deep here")


@cache
def cache_folder() -> Path | None:
    """The user's own folder, never a shared one, because lark's cache is a pickle."""
    from platformdirs import user_cache_path

    try:
        folder = user_cache_path("melthoen", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder


@cache
def _lark() -> "Lark":
    from lark import Lark

    options: dict[str, Any] = {
        "parser": "lalr",
        "start": ["declaration", "signature", "statements", "lone_formula"],
        "postlex": _Indenter(),
        "propagate_positions": True,
    }
    grammar = files(__package__).joinpath("rules.lark").read_text(encoding="utf-8")
    if folder := cache_folder():
        with suppress(OSError):
            return Lark(grammar, cache=str(folder / "rules.lark.cache"), **options)
    return Lark(grammar, **options)


def _plain(found: re.Match[str]) -> str:
    """Blank a comment, and straighten what word processors curl, keeping every column."""
    text = found.group()
    if text[0] in '"“„”':
        return f'"{text[1:-1]}"'
    return "-" if text in "−–" else " " * len(text)


def parse(excerpt: Excerpt, start: str) -> Node:
    """Parse a `declaration`, a `signature`, `statements` or a `lone_formula`."""
    from lark import Token, UnexpectedInput

    from melthoen.grammar.mistakes import explain

    clean = _NOT_CODE.sub(_plain, excerpt.text).rstrip()
    if (lead := re.match(r"\s*\n", clean)) is not None:
        lines = lead.group().count("\n")
        rest = excerpt.text[lead.end() :]
        return parse(replace(excerpt, text=rest, line=excerpt.line + lines), start)
    try:
        tree = _lark().parse(clean + "\n", start=start)
    except UnexpectedInput as error:
        raise explain(error, excerpt, clean, _lark()) from None
    except _Unindented as error:
        token, message = error.args
        span = excerpt.span(token.end_line, token.end_column)
        raise SyntaxFault(span, message, "indent each block by four spaces") from None

    def build(item: Any, depth: int) -> Node:
        if item is None:
            return ABSENT
        leaf = isinstance(item, Token)
        at = item if leaf else item.meta
        if not hasattr(at, "line"):
            return Node(str(item.data), excerpt.span())
        text = clean[at.start_pos : at.end_pos]
        span = excerpt.span(at.line, at.column, len(text.partition("\n")[0].rstrip()))
        if depth > MAX_DEPTH:
            message = f"this is nested more than {MAX_DEPTH} deep"
            raise SyntaxFault(span, message, "name its parts with let or with values")
        if not leaf:
            parts = tuple([build(part, depth + 1) for part in item.children])
            return Node(str(item.data), span, text, parts)
        if item.type == "NUMBER" and len(text.replace(".", "")) > MAX_DIGITS:
            raise SyntaxFault(span, f"a number has at most {MAX_DIGITS} digits")
        return Node(item.type, span, text)

    return build(tree, 0)


def _dedented(excerpt: Excerpt) -> tuple[list[str], int]:
    lines = textwrap.dedent(excerpt.text).split("\n")
    before = excerpt.text.split("\n")
    return lines, next((len(a) - len(b) for a, b in zip(before, lines, strict=True) if b), 0)


@lru_cache(maxsize=512)
def parse_code(excerpt: Excerpt, *, formula: bool) -> tuple[Node, ...]:
    """The statements in a field. A `formula` needs no `return`."""
    lines, margin = _dedented(excerpt)
    excerpt = replace(excerpt, text="\n".join(lines), indent=excerpt.indent + margin)
    code = _NOT_CODE.sub(_plain, excerpt.text)
    if formula and not re.search(r"\breturn\b", code):
        found = parse(excerpt, "lone_formula")
        return (Node("return", found.span, found.text, found.parts),)
    return parse(excerpt, "statements").parts if code.strip() else ()


@lru_cache(maxsize=256)
def parse_rules(excerpt: Excerpt) -> tuple[Node | SyntaxFault, ...]:
    """Every declaration of a file or a `rules:` block, or the fault in it."""
    lines, margin = _dedented(excerpt)
    starts = [at for at, line in enumerate(lines) if re.match(r"[^\s#)\]]", line)]
    found: list[Node | SyntaxFault] = []
    for start, end in zip([0, *starts], [*starts, len(lines)], strict=True):
        text = "\n".join(lines[start:end])
        if not _NOT_CODE.sub(_plain, text).strip():
            continue
        part = Excerpt(excerpt.source, text, excerpt.line + start, excerpt.indent + margin)
        try:
            node = parse(part, "declaration")
            node.text = text.rstrip()
            found.append(node)
        except SyntaxFault as fault:
            declared = _DECLARED.match(text.lstrip())
            fault.name = declared.group(1) if declared else ""
            found.append(fault)
    return tuple(found)


def unquote(node: Node) -> str:
    """What a quoted text says."""
    return re.sub(r"\\(.)", r"\1", node.text[1:-1])


@lru_cache(maxsize=1024)
def parse_message(node: Node) -> tuple[str | Node, ...]:
    """Split a quoted text into its plain stretches and the formulas in its braces."""
    parts: list[str | Node] = []
    text, span, done = node.text[1:-1], node.span, 0
    whole = Excerpt(span.source, text, span.line, span.column)
    for found in _PLACEHOLDER.finditer(text):
        parts.append(text[done : found.start()])
        done = found.end()
        indent = whole.span(1, found.start(1) + 1).column - 1
        inside = Excerpt(span.source, found.group(1) or "", span.line, indent)
        if inside.text.strip():
            parts.append(parse(inside, "lone_formula")[0])
        elif found.group() in ("{", "}") or found.group(1) is not None:
            at = whole.span(1, found.start() + 1)
            hint = "put a name between braces, as in {unit}, or double a brace to show it"
            raise SyntaxFault(at, "this brace has no partner, or holds nothing", hint)
        else:
            parts.append(found.group()[1])
    return tuple(part for part in [*parts, text[done:]] if part != "")
