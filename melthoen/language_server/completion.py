"""What may be typed at the cursor."""

import re
from collections.abc import Callable, Iterable, Iterator

from melthoen.core.language.context import Context
from melthoen.core.packs.files import is_rules
from melthoen.grammar.words import DECLARATIONS
from melthoen.language_server import vocabulary
from melthoen.language_server.file_parts import (
    ITEM,
    KEYWORDS,
    PROBE,
    Code,
    code_in,
    scalars,
    tokens,
)
from melthoen.language_server.probing import Spot, declaration_around, guessed, mended, watching
from melthoen.language_server.vocabulary import (
    Name,
    declared,
    keywords,
    phases,
    records,
    type_names,
)
from melthoen.language_server.workspace import Workspace
from melthoen.language_server.yaml_keys import Keys

_KINDS = "|".join(DECLARATIONS)
_OPENERS = keywords(f"{', '.join(DECLARATIONS)}, optional window, replace, remove")
_CLAUSES = keywords(
    "add, subtract, set, multiply, divide, keep, forbid, allow, for, before, after, on"
)
_STATEMENTS = keywords(
    "let, if, else, for, choose, require, say, raise, offer, return, stop, cancel"
)
_OPERANDS = keywords(
    "not, yes, no, nothing, never, if, roll, all, my units, my pieces, my side, enemy units, "
    "enemy pieces, enemy sides, draw from, pick from"
)
_LINKS = keywords(
    "when, is, and, or, to, from, by, has, in, where, with, exists, otherwise, then, else, for, "
    "sorted by, at least, at most, default, despite, during, gives, priority"
)
_ENDS_A_TERM = ("yes", "no", "nothing", "never", "it", "turn", "turns", "phase", "type", "exists")
_NAMES = r"(\w+ *, *)*"

Table = dict[str, Callable[[Context], Iterable[Name]]]
"""What follows a line that so far matches a pattern."""

_IN_HEAD: Table = {
    "": lambda c: _OPENERS,
    "(replace|remove) ": lambda c: keywords(", ".join(DECLARATIONS)),
    **{f"(replace|remove) {k} ": lambda c, k=k: declared(c, k) for k in DECLARATIONS},
    f"(optional )?({_KINDS}) ": lambda c: (),
    f".* during {_NAMES}": lambda c: [*phases(c), *declared(c, "window")],
    r".*(gives|list of) |[^=]*\([^)]*: ?": lambda c: [*type_names(c), *keywords("list of")],
    r"[^=]*(\) ?|^(replace )?(rule|action) .*)\(": lambda c: keywords(
        "designed, inferred, printed"
    ),
}
_IN_CLAUSE: Table = {
    "": lambda c: _CLAUSES,
    "(set|multiply|divide|keep) |add .* to |subtract .*(?<!draw)(?<!pick) from ": lambda c: (
        declared(c, "value")
    ),
    "forbid ": lambda c: [*declared(c, "action"), *keywords("any action")],
    f"(forbid|allow|for) {_NAMES}": lambda c: declared(c, "action"),
    f"allow .* despite {_NAMES}": lambda c: declared(c, "rule"),
    "(before|after) ": lambda c: declared(c, "action", "procedure"),
    "on ": lambda c: [*declared(c, "event"), *keywords("start of, end of, pass of")],
    "on (start|end|pass) ": lambda c: keywords("of"),
    "on (start|end) of ": lambda c: [*keywords("game, turn"), *phases(c)],
    "on pass of ": lambda c: declared(c, "window"),
}
_ANYWHERE: Table = {
    r"(.*\W)?roll ": lambda c: records(c, "dice"),
    r"(.*\W)?all ": vocabulary.sections,
    r"(.*\W)?my ": lambda c: keywords("units, pieces, side"),
    r"(.*\W)?enemy ": lambda c: keywords("units, pieces, sides"),
    "(.*: )?raise ": lambda c: declared(c, "event"),
    "(.*: )?offer ": lambda c: declared(c, "window"),
    r"let \w+: ?(list of )*": type_names,
    "(.* )?choose ": lambda c: keywords("each, whether"),
    "let |for ": lambda c: (),
}


def complete(files: Workspace, path: str, at: int) -> tuple[int, list[Name]]:
    """Where the word at an offset starts, and all that may stand there, the likeliest first."""
    text = files.texts[path]
    start, end = at, at
    while start and re.match(r"\w", text[start - 1]):
        start -= 1
    while re.match(r"\w", text[end : end + 1]):
        end += 1
    probed = text[:start] + PROBE + text[end:]
    if is_rules(path):
        found = _in_code(files, path, probed, Code(0, len(probed), declares=True), start)
    else:
        found = _in_yaml(files, path, probed, start)
    return start, list(vocabulary.unique(found).values())


def _in_yaml(files: Workspace, path: str, text: str, at: int) -> Iterable[Name]:
    line_start = text.rfind("\n", 0, at) + 1
    starts_line = not text[line_start:at].strip()
    for attempt in (text, text[:at] + PROBE + ": 0"):
        scalar = next((one for one in scalars(attempt) if PROBE in one.text), None)
        if scalar and (scalar.is_key or scalar.is_block or not starts_line):
            break
    if not scalar:
        return ()
    context = files.last_loaded(path).checked._program.context
    if code := code_in(scalar, context.content):
        return _in_code(files, path, attempt, code, at)
    if not scalar.text.startswith(PROBE):
        return ()
    keys = Keys(context, path, text)
    if scalar.is_key:
        return keys.keys(scalar.path)
    may_be_key = scalar.path[-1:] == (ITEM,) and text[line_start:at].strip() == "-"
    more = keys.keys(scalar.path) if may_be_key else keys.installed(scalar.path)
    return [*keys.values(scalar.path), *more]


def _in_code(files: Workspace, path: str, text: str, code: Code, at: int) -> Iterable[Name]:
    line_start = max(code.start, text.rfind("\n", 0, at) + 1)
    *before, here = tokens(text, line_start, at + len(PROBE))
    if here.text != PROBE:  # it is in a comment, a quoted text or a number
        return ()
    line = re.sub(r"\s+", " ", text[line_start:at].lstrip())
    context = files.last_loaded(path).checked._program.context
    for pattern, offer in _table(text, code, at).items():
        if re.fullmatch(pattern, line):
            return offer(context)
    last = before[-1] if before else None
    if last and line.endswith(" ") and not re.search(r" has no $", line):
        is_word = last.kind == "word" and (last.text not in KEYWORDS or last.text in _ENDS_A_TERM)
        if is_word or last.kind in ("number", "string", "mark") or last.text in ")]":
            return _LINKS
    with watching() as spots:
        if whole := mended(text, code, at):
            files.try_out(path, whole)
    spot = spots[0] if spots else guessed(context, line)
    return _at(spot, starts_statement=not line)


def _table(text: str, code: Code, at: int) -> Table:
    """The fixed phrases of a declaration's first line, of a rule's own lines, or of any other."""
    if not code.declares:
        return _ANYWHERE
    lines = text[declaration_around(text, code, at)[0] : at + 1].split("\n")
    head, *body = [line for line in lines if line.strip() and line.lstrip()[0] != "#"]
    if not body:
        return _IN_HEAD | _ANYWHERE
    first, own = (len(line) - len(line.lstrip()) for line in (body[0], body[-1]))
    is_clause = re.match(r"\s*(replace +)?rule\b", head) and own <= first
    return _IN_CLAUSE | _ANYWHERE if is_clause else _ANYWHERE


def _at(spot: Spot, *, starts_statement: bool) -> Iterator[Name]:
    context, subject = spot.context, spot.subject
    if spot.form not in ("NAME", "is", "is_not"):
        if spot.form == "field" and spot.subject_text not in spot.locals:
            yield from records(context, spot.subject_text)
        yield from vocabulary.after_dot(context, subject) if subject else ()
        return
    described = list(vocabulary.after_is(context, subject)) if subject else []
    yield from described
    yield from vocabulary.ids(context, spot.expected) if spot.expected else ()
    yield from (Name(name, "local", type=type) for name, type in spot.locals.items())
    if described and subject and subject.name in ("unit", "hex", "record"):
        yield from keywords("not, nothing")
        return
    if starts_statement:
        yield from (*_STATEMENTS, *declared(context, "procedure"))
    yield from vocabulary.everywhere(context)
    yield from _OPERANDS
