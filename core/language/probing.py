"""Asking the compiler what may stand at the cursor.

A half-typed line does not parse, so it is mended: `PROBE` goes where the cursor is, and whatever
is open is closed. The compiler is then watched until it comes to that name.
"""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import product

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.language.context import Context
from melthoen.core.language.function_body import FORMS, Body, Form
from melthoen.core.language.symbols import Expr, Fault, Routine
from melthoen.core.types import Type
from melthoen.grammar.parser import parse
from melthoen.grammar.positions import Excerpt, Source
from melthoen.grammar.tokens import Code, tokens
from melthoen.grammar.tree import Node, SyntaxFault

PROBE = "zz_cursor_zz"
"""A name put where the cursor is, to see what a parser makes of that place."""

_WATCHED = ("NAME", "field", "has", "has_no", "with", "is", "is_not")
_CHAIN = re.compile(
    r"(?:my side|(?:my|enemy) \w+|\w+)(?:\.\w+)*(?:\.| +(?:is|has|with)( +not?)? +)$"
)


@dataclass(frozen=True)
class Spot:
    """What the compiler knew when it came to the cursor."""

    context: Context
    form: str
    locals: dict[str, Type]
    expected: Type | None = None
    subject: Type | None = None
    """The type of what stands before the dot, `is`, `has` or `with`."""
    subject_text: str = ""


@contextmanager
def watching() -> Iterator[list[Spot]]:
    """Collect each place where the compiler meets `PROBE`. It compiles just as before."""
    spots: list[Spot] = []

    def watched(compile: Form) -> Form:
        def run(body: Body, node: Node, hint: Type | None) -> Expr:
            if (node[-1] if node.parts else node).text == PROBE:
                subject, text = None, node[0].text if node.parts else ""
                with suppress(Fault):
                    subject = body.expr(node[0], open=True).type.present() if text else None
                scope = {name: local.type for name, local in body.locals.items()}
                spots.append(Spot(body.context, node.kind, scope, hint, subject, text))
            return compile(body, node, hint)

        return run

    plain = {kind: FORMS[kind] for kind in _WATCHED}
    FORMS.update({kind: watched(compile) for kind, compile in plain.items()})
    try:
        yield spots
    finally:
        FORMS.update(plain)


def declaration_around(text: str, code: Code, at: int) -> tuple[int, int]:
    """Where the declaration that holds an offset starts and ends."""
    first = re.compile(r"^( *)[^\s#]", re.MULTILINE).search(text, code.start, code.end)
    if not code.declares or not first:
        return code.start, code.end
    heads = re.compile(rf"^{first[1]}[^\s#)\]]", re.MULTILINE).finditer(text, code.start, code.end)
    starts = [head.start() for head in heads]
    return (
        max((start for start in starts if start <= at), default=code.start),
        min((start for start in starts if start > at), default=code.end),
    )


def mended(text: str, code: Code, at: int) -> str | None:
    """A file that holds `PROBE` at an offset, changed so that the code there parses."""
    start, end = declaration_around(text, code, at)
    end = start + len(text[start:end].rstrip())
    head, rest = text[start : at + len(PROBE)], text[at + len(PROBE) : end]
    rests = [rest, rest.partition("\n")[0], ""]
    if re.fullmatch(r"\s*[\w.]+", head.rpartition("\n")[2]):
        rests.reverse()  # what a line starts with is best read alone, not as a call or a target
    for kept in dict.fromkeys(rests):
        for branch, block in product(("", " then 0 else 0", " else 0"), ("", ": stop")):
            attempt = head + kept + branch + _closers(head + kept) + block
            if _parses(attempt, code):
                return text[:start] + attempt + text[end:]
    return None


def _closers(text: str) -> str:
    waiting: list[str] = []
    for token in tokens(text, 0, len(text)):
        if token.text in ("(", "["):
            waiting.append(")" if token.text == "(" else "]")
        elif token.text in (")", "]"):
            del waiting[-1:]
    line = text.rpartition("\n")[2]
    in_message = '"' if line.count('"') % 2 else ""
    in_gap = "}" if in_message and line.rfind("{") > line.rfind("}") else ""
    return "".join(reversed(waiting)) + in_gap + in_message


def _parses(text: str, code: Code) -> bool:
    text = textwrap.dedent(text)
    for start in ("declaration",) if code.declares else ("statements", "lone_formula"):
        with suppress(SyntaxFault):
            return bool(parse(Excerpt(Source("", text), text), start))
    return False


def guessed(context: Context, line: str) -> Spot:
    """For a line that the compiler never reaches, such as `add unit.` with no value yet.

    A name such as `unit` or `target` is taken to have the type that it most often has.
    """
    chain = _CHAIN.search(line[-200:])
    if not chain:
        return Spot(context, "NAME", {})
    text = chain[0] + PROBE
    excerpt, root = Excerpt(Source("", text), text), re.split(r"\W", text)[0]
    body = Body(context, Routine("", "", excerpt.span()))
    seen = [use.type for use in context.uses if use.kind == "local" and use.name == root]
    with watching() as spots, suppress(Fault, SyntaxFault, MelthoenError):
        if type := max(dict.fromkeys(seen), key=seen.count, default=None):
            body.declare(root, type.present(), excerpt.span())
        body.expr(parse(excerpt, "lone_formula")[0])
    return spots[0] if spots else Spot(context, "field" if line.endswith(".") else "NAME", {})
