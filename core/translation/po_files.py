"""Reading a `.po` file with Babel, which is imported only when there is one to read."""

import gettext
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from melthoen.core.diagnostics.errors import refuse
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.translation.gaps import Plural
from melthoen.grammar.positions import Source, Span

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog, Message

_LINE = re.compile(r'(#.*|(msgctxt |msgid |msgid_plural |msgstr(\[\d\])? )? *"(\\.|[^"\\])*")?')
"""Babel cuts the first and last characters off a text, whether or not they are quotes."""
_ENTRY = 'an entry is a line msgid "the original" and then a line msgstr "its translation"'


class Entry(NamedTuple):
    context: str
    original: str
    forms: tuple[str, ...]
    """The translation, or one for each plural form. One left empty is the one before."""
    is_fuzzy: bool
    span: Span
    files: tuple[str, ...]
    """Those in which the original stands."""

    @property
    def is_done(self) -> bool:
        return bool(self.forms[0]) and not self.is_fuzzy


@dataclass(frozen=True, eq=False)
class Translations:
    entries: tuple[Entry, ...]
    plural: Plural


@lru_cache(maxsize=64)
def read_translations(source: Source, language: str) -> Translations:
    """Raises `PackError`, with the line at fault."""
    catalog = read_catalog(source, language)
    try:
        rule = gettext.c2py(catalog.plural_expr)
        if not {rule(count) for count in range(200)} <= set(range(catalog.num_plurals)):
            raise ValueError
    except (ValueError, ZeroDivisionError):
        hint = "delete that line, and the usual rule for the language is used"
        refuse(_header_line(source, "Plural-Forms"), "this is not a rule for plural forms", hint)

    def plural(count: int) -> int:
        return rule(count if count < 200 else 100 + count % 100)

    return Translations(tuple(_entry(source, each) for each in catalog if each.id), plural)


def _entry(source: Source, message: "Message") -> Entry:
    original = message.id if isinstance(message.id, str) else message.id[0]
    forms = [message.string] if isinstance(message.string, str) else message.string or [""]
    return Entry(
        message.context or "",
        original.strip(),
        tuple(accumulate((form.strip() for form in forms), lambda before, form: form or before)),
        message.fuzzy,
        _line(source, message.lineno or 1),
        tuple(file for file, _ in message.locations),
    )


def read_catalog(source: Source, language: str) -> "Catalog":
    """The file as Babel holds it. What Babel would pass over in silence is refused."""
    from babel.messages.catalog import Catalog
    from babel.messages.pofile import PoFileError, PoFileParser

    class Strict(Catalog):
        def __setitem__(self, id: Any, message: "Message") -> None:
            if id and (first := self.get(id, message.context)):
                cause = f"{quoted(str(first.id))} has an entry already, on line {first.lineno}"
                refuse(_line(source, message.lineno or 1), cause, "keep one of the two")
            try:
                super().__setitem__(id, message)
            except ValueError as error:
                hint = "correct that line of it, or delete the line"
                refuse(_line(source, message.lineno or 1), f"the header is faulty: {error}", hint)

    lines = ["" if line.startswith(("#|", "#~|")) else _tidy(line) for line in source.lines]
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            hint = r"a text stands between straight quotes, and a quote inside it is written \""
            hint = hint if line.startswith(("msg", '"')) else _ENTRY
            refuse(_line(source, number), "this is not a line of a .po file", hint)
    catalog = Strict(language, header_comment="", fuzzy=False)
    try:
        PoFileParser(catalog, abort_invalid=True).parse(lines)
    except PoFileError as error:
        cause = str(error).removesuffix(f" on {error.lineno}")
        at, count = _line(source, error.lineno + 1), catalog.num_plurals
        if "num_plurals" in cause:
            cause = f"this entry has more plural forms than the {count} of its language"
            refuse(at, cause, f"delete msgstr[{count}], and any after it")
        refuse(at, cause[:1].lower() + cause[1:], _ENTRY)
    catalog.locale = catalog.locale or language
    return catalog


def _tidy(line: str) -> str:
    """gettext allows any space after a keyword, and Babel only one."""
    return re.sub(r'^(msg[\w\[\]]+)\s*"', r'\1 "', line.strip())


def _line(source: Source, number: int) -> Span:
    return Span(source, number, 1, len(Span(source, number).line_text))


def _header_line(source: Source, name: str) -> Span:
    return _line(source, next((at for at, line in enumerate(source.lines, 1) if name in line), 1))
