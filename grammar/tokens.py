"""Rules code in pieces, for an editor. Unlike the parser, it takes text that is half typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

_GRAMMAR = files("melthoen.grammar").joinpath("rules.lark").read_text(encoding="utf-8")
_IN_PATTERNS = "all credit deal discard draw enemy losses my pick shuffle"
KEYWORDS = frozenset([*re.findall(r'"([a-z]+)"', _GRAMMAR), *_IN_PATTERNS.split()])

_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    | (?P<string>"(?:\\.|[^"\\\n])*"?|[“„][^“”"\n]*[“”"]?)
    | (?P<mark>\((?:printed|inferred|designed)(?:\ [^()\n]*)?\))
    | (?P<number>[0-9]+(?:\.[0-9]+)?\b) | (?P<word>\w+) | (?P<sign>\S)""",
    re.VERBOSE,
)
_GAP = re.compile(r'\\.|\{\{|\{([^{}"]*)')


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokens(text: str, start: int, end: int) -> Iterator[Token]:
    """Rules code in pieces. The formulas in a quoted text's braces are code too."""
    for found in _TOKEN.finditer(text, start, end):
        done = found.start()
        if found.lastgroup == "string":
            for gap in _GAP.finditer(text, done, found.end()):
                if gap[1]:
                    yield Token("string", text[done : gap.start(1)], done)
                    yield from tokens(text, *gap.span(1))
                    done = gap.end()
        if done < found.end():
            yield Token(found.lastgroup or "", text[done : found.end()], done)


@dataclass(frozen=True)
class Code:
    """A stretch of rules: declarations, or else the statements or the formula of a field."""

    start: int
    end: int
    declares: bool
