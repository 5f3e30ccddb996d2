"""What each word of a file means, for colours, hovering and going to a definition."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from melthoen.core.api import Span
from melthoen.core.api.catalogue import DECLARATIONS
from melthoen.core.api.completion import Code
from melthoen.core.api.vocabulary import Name, Token, is_keyword, tokens, unique
from melthoen.language_server.file_parts import Scalar, parts
from melthoen.language_server.workspace import View, Workspace
from melthoen.language_server.yaml_keys import Keys

COLOURS = (
    *("keyword", "comment", "string", "number", "macro", "class", "function", "method", "event"),
    *("type", "property", "variable", "parameter", "enumMember", "namespace"),
)
"""The protocol's standard token types, which every theme knows."""

_COLOUR_OF = {
    **{kind: kind for kind in ("keyword", "comment", "string", "number", "event", "type")},
    **dict.fromkeys(("value", "function"), "function"),
    **dict.fromkeys(("action", "procedure"), "method"),
    **dict.fromkeys(("constant", "table", "game variable"), "variable"),
    **dict.fromkeys(("key", "field", "unit variable", "side variable", "hex variable"), "property"),
    **dict.fromkeys(("kind", "pack"), "namespace"),
    "mark": "macro",
    **dict.fromkeys(("rule", "law"), "class"),
    "window": "event",
    "local": "parameter",
}


@dataclass(frozen=True)
class Word:
    """A stretch of one line, from `start`, which is an offset in the file."""

    start: int
    text: str
    name: Name
    view: View
    scalar: Scalar | None = None


def colour_of(name: Name) -> str:
    return _COLOUR_OF.get(name.kind, "enumMember")


class Meanings:
    """A declaration that does not parse has no meanings, so it keeps those that it last had."""

    def __init__(self, files: Workspace, path: str) -> None:
        self.path, self.text = path, files.texts[path]
        self.view = files.view(path)
        vocabulary, self.content = self.view.vocabulary, self.view.checked.content
        self.keys = Keys(vocabulary, path, self.text)
        self.known: dict[tuple[int, str, int], tuple[Name, View]] = {}
        """By line (0 for any), that line's text and column."""
        for view in (files.last_parsed(path), self.view):
            self._learn(view)
        self.types = unique(vocabulary.type_names())
        ids = [n for section in self.content.records for n in vocabulary.records(section)]
        counts = Counter(name.text for name in ids)
        self.declared = unique(
            [
                *vocabulary.everywhere(),
                *vocabulary.declared(*DECLARATIONS),
                *(name for name in ids if counts[name.text] == 1),
            ]
        )

    def _learn(self, view: View) -> None:
        vocabulary = view.vocabulary
        found = [(name.declared, name) for name in vocabulary.declared(*DECLARATIONS)]
        for mention, name in vocabulary.mentions():
            if view.path_of(mention.source) == self.path:
                found.append((mention, name))
                if name.kind == "local":
                    found.insert(0, (name.declared, name))
        for span, name in found:
            if span and view.path_of(span.source) == self.path:
                for line in (0, span.line):
                    self.known[line, span.line_text, span.column] = name, view

    def words(self, start: int = 0, end: int | None = None) -> Iterator[Word]:
        """In order, all that touch a stretch of the file."""
        end = len(self.text) if end is None else end
        for part in parts(self.path, self.text, self.content):
            if part.end < start or part.start > end:
                continue
            if isinstance(part, Code):
                found = self._in_code(part)
                yield from (w for w in found if start - len(w.text) <= w.start <= end)
            elif self.text[part.start : part.end] == part.text and (
                name := self.keys.meaning(part)
            ):
                yield Word(part.start, part.text, name, self.view, part)

    def at(self, offset: int) -> Word | None:
        plain = ("keyword", "comment", "string", "number", "mark")
        found = [word for word in self.words(offset, offset) if word.name.kind not in plain]
        return found[-1] if found else None

    def _in_code(self, code: Code) -> Iterator[Word]:
        text, counted, number = self.text, 0, 1
        line_start, line = 0, text.partition("\n")[0]
        for token in tokens(text, code.start, code.end):
            if lines := text.count("\n", counted, token.start):
                number, line_start = number + lines, text.rfind("\n", 0, token.start) + 1
                line_end = text.find("\n", line_start)
                line = text[line_start : line_end if line_end >= 0 else None]
            counted, column = token.start, token.start - line_start + 1
            known = self.known.get((number, line, column)) or self.known.get((0, line, column))
            if token.kind == "word" and known and known[0].text == token.text:
                yield Word(token.start, token.text, *known)
            elif name := self._by_spelling(token):
                yield Word(token.start, token.text, name, self.view)

    def _by_spelling(self, token: Token) -> Name | None:
        if token.kind != "word":
            return None if token.kind == "sign" else Name(token.text, token.kind)
        if is_keyword(token.text):
            return Name(token.text, "keyword")
        is_member = self.text[token.start - 1 : token.start] == "."
        return None if is_member else self.types.get(token.text) or self.declared.get(token.text)


def definition(word: Word, path: str, line: int) -> tuple[str, Span] | None:
    """The file and the place where a word on a line is declared, or what it replaces."""
    span, book = word.name.declared, word.view.checked.rules
    found = book.declarations.get(word.name.kind, {}).get(word.name.text)
    if found and (word.view.path_of(found.span.source), found.span.line) == (path, line):
        span = (found.replaced or found).span
    real = word.view.path_of(span.source) if span else None
    return (real, span) if span and real else None
