"""What may be typed at a place in rules code."""

import re
from collections.abc import Callable, Iterable, Iterator

from melthoen.core.api.catalogue import Catalogue
from melthoen.core.api.vocabulary import Name, Vocabulary, keywords
from melthoen.core.language.probing import (
    PROBE,
    Spot,
    declaration_around,
    guessed,
    mended,
    watching,
)
from melthoen.grammar.tokens import KEYWORDS, Code, tokens
from melthoen.grammar.words import DECLARATIONS

__all__ = ["PROBE", "Code", "names_at"]

_KINDS = "|".join(DECLARATIONS)
_OPENERS = keywords(
    f"{', '.join(DECLARATIONS)}, optional window, repeating window, replace, remove"
)
_CLAUSES = keywords(
    "add, subtract, set, multiply, divide, keep, forbid, allow, for, before, after, on"
)
_STATEMENTS = keywords(
    "let, if, else, for, choose, require, say, raise, offer, return, stop, cancel, deal, discard, "
    "shuffle, credit losses of"
)
_OPERANDS = keywords(
    "not, yes, no, nothing, never, if, roll, all, my units, my pieces, my side, enemy units, "
    "enemy pieces, enemy sides, draw from, pick from"
)
_LINKS = keywords(
    "when, is, and, or, to, from, by, has, in, where, with, exists, otherwise, then, else, for, "
    "sorted by, at least, at most, default, despite, during, gives, priority, "
    "because, into, reshuffling, next, times, offered as"
)
_ENDS_A_TERM = (
    "yes",
    "no",
    "nothing",
    "never",
    "it",
    "turn",
    "turns",
    "phase",
    "type",
    "exists",
    "next",
)
_OWNERS = ("unit", "side", "hex", "game")
_NAMES = r"(\w+ *, *)*"

Table = dict[str, Callable[[Vocabulary], Iterable[Name]]]
"""What follows a line that so far matches a pattern."""

_IN_HEAD: Table = {
    "": lambda v: _OPENERS,
    "(replace|remove) ": lambda v: keywords(", ".join(DECLARATIONS)),
    **{f"(replace|remove) {k} ": lambda v, k=k: v.declared(k) for k in DECLARATIONS},
    f"(optional )?(repeating )?({_KINDS}) ": lambda v: (),
    "optional ": lambda v: keywords("window, repeating window"),
    f".* during {_NAMES}": lambda v: [*v.phases(), *v.declared("window")],
    r".*(gives|list of) |[^=]*\([^)]*: ?": lambda v: [*v.type_names(), *keywords("list of")],
    r"[^=]*(\) ?|^(replace )?(rule|action) .*)\(": lambda v: keywords(
        "designed, inferred, printed"
    ),
}
_IN_CLAUSE: Table = {
    "": lambda v: _CLAUSES,
    "(set|multiply|divide|keep) |add .* to |subtract .*(?<!draw)(?<!pick) from ": lambda v: (
        v.declared("value")
    ),
    "forbid ": lambda v: [*v.declared("action"), *keywords("any action, end")],
    f"(forbid|allow|for) {_NAMES}": lambda v: v.declared("action"),
    f"allow .* despite {_NAMES}": lambda v: v.declared("rule"),
    "(before|after) ": lambda v: v.declared("action", "procedure"),
    "on ": lambda v: [*v.declared("event"), *keywords("start of, end of, pass of, change of")],
    "on (start|end|pass|change) ": lambda v: keywords("of"),
    f"on (start|end) of {_NAMES}": lambda v: [*keywords("game, turn, phase"), *v.phases()],
    "on pass of ": lambda v: v.declared("window"),
    "on change of ": lambda v: [*v.watchable(), *keywords(", ".join(_OWNERS))],
    **{rf"on change of {owner}\.": lambda v, o=owner: v.watchable(o) for owner in _OWNERS},
    r"set .* because ": lambda v: (),
}
_ANYWHERE: Table = {
    r"(.*\W)?roll ": lambda v: v.records("dice"),
    r"(.*\W)?all ": Vocabulary.sections,
    r"(.*\W)?my ": lambda v: keywords("units, pieces, side"),
    r"(.*\W)?enemy ": lambda v: keywords("units, pieces, sides"),
    "(.*: )?raise ": lambda v: v.declared("event"),
    "(.*: )?offer ": lambda v: v.declared("window"),
    r"let \w+: ?(list of )*": Vocabulary.type_names,
    "(.* )?choose ": lambda v: keywords("each, whether"),
    "let |for ": lambda v: (),
}


def names_at(
    known: Vocabulary, text: str, code: Code, at: int, check: Callable[[str], object]
) -> Iterable[Name]:
    """All that may stand where a file's text holds `PROBE`, the likeliest first.

    `check` must check the packs as if the file held the text that it is given.
    """
    line_start = max(code.start, text.rfind("\n", 0, at) + 1)
    *before, here = tokens(text, line_start, at + len(PROBE))
    if here.text != PROBE:  # it is in a comment, a quoted text or a number
        return ()
    line = re.sub(r"\s+", " ", text[line_start:at].lstrip())
    for pattern, offer in _table(text, code, at).items():
        if re.fullmatch(pattern, line):
            return offer(known)
    last = before[-1] if before else None
    if last and line.endswith(" ") and not re.search(r" has no $", line):
        is_word = last.kind == "word" and (last.text not in KEYWORDS or last.text in _ENDS_A_TERM)
        if is_word or last.kind in ("number", "string", "mark") or last.text in ")]":
            return _LINKS
    with watching() as spots:
        if whole := mended(text, code, at):
            check(whole)
    spot = spots[0] if spots else guessed(known._context, line)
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
    known, subject = Vocabulary(Catalogue(spot.context)), spot.subject
    if spot.form not in ("NAME", "is", "is_not"):
        if spot.form == "field" and spot.subject_text not in spot.locals:
            yield from known.records(spot.subject_text)
        yield from known.after_dot(subject) if subject else ()
        return
    described = list(known.after_is(subject)) if subject else []
    yield from described
    yield from known.ids(spot.expected) if spot.expected else ()
    yield from (Name(name, "local", type=type) for name, type in spot.locals.items())
    if described and subject and subject.name in ("unit", "hex", "record"):
        yield from keywords("not, nothing")
        return
    if starts_statement:
        yield from (*_STATEMENTS, *known.declared("procedure"))
    yield from known.everywhere()
    yield from _OPERANDS
