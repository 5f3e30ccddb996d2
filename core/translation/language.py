"""The language in which this process speaks, and the program's own sentences in it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import resources
from itertools import islice

from melthoen.core.diagnostics.suggestions import candidates
from melthoen.core.translation.gaps import made_of
from melthoen.core.translation.phrasebook import Phrasebook
from melthoen.core.translation.po_files import read_translations
from melthoen.grammar.positions import Source

ENGLISH = "en"
FOLDER = "locale"
"""Where the program, and a pack that is a folder, keep their `.po` files."""

_spoken = ENGLISH


def language_code(typed: str) -> str | None:
    """Such as "pt_BR" for "pt-br" or "pt_BR.UTF-8". None if it has not the form of a code."""
    found = re.fullmatch(r"([a-z]{2,3})((?:[_-][a-z0-9]{2,4}){0,2})(?:\.utf-?8)?", typed.lower())
    if not found:
        return None
    others = re.split("[_-]", found[2])[1:]
    return "_".join([found[1], *(p.title() if len(p) == 4 else p.upper() for p in others)])


def language() -> str:
    return _spoken


def codes_for(code: str) -> list[str]:
    """Those whose files serve a language, the most exact last: "pt" and then "pt_BR"."""
    parts = code.split("_")
    return ["_".join(parts[: at + 1]) for at in range(len(parts))]


def speak(code: str) -> None:
    """A game keeps the language in which it was loaded, so this comes first."""
    global _spoken
    _spoken = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = _spoken
    speak(code)
    try:
        yield
    finally:
        speak(before)


@cache
def own_phrasebook(code: str) -> Phrasebook:
    """The program's own sentences in a language."""
    folder = resources.files("melthoen") / FOLDER
    files = [(each, folder / f"{each}.po") for each in codes_for(code) if each != ENGLISH]
    return Phrasebook(
        read_translations(Source(f"{FOLDER}/{file.name}", file.read_text("utf-8")), each)
        for each, file in files
        if file.is_file()
    )


def tr(english: str, /, **gaps: object) -> str:
    """A sentence for a player, as in `tr("Victory for {sides}", sides=names)`."""
    return trc("", english, **gaps)


def trc(context: str, english: str, /, **gaps: object) -> str:
    """The same, for words that mean something else elsewhere."""
    return translation_of(english, gaps, context=context) or english.format_map(gaps)


def trn(one: str, many: str, count: object, /, **gaps: object) -> str:
    """The same, in the form that goes with a count. The gap `{n}` holds that."""
    gaps = {"n": count} | gaps
    english = one if str(count) == "1" else many
    return translation_of(one, gaps, str(count)) or english.format_map(gaps)


def marked(english: str) -> str:
    """Puts a constant in the catalogue, for `tr` to be given later."""
    return english


def told_mark(source: str) -> str:
    """A mark such as "printed 1.6", in the language in use."""
    word, space, rest = source.partition(" ")
    marks = {"printed": tr("printed"), "inferred": tr("inferred"), "designed": tr("designed")}
    return marks.get(word, word) + space + rest


def told_range(label: str) -> str:
    """The heading of a table's row or column, such as "6 or less", in the language in use."""
    number, _, rest = label.partition(" ")
    ends = {"or less": tr("{n} or less", n=number), "or more": tr("{n} or more", n=number)}
    return ends.get(rest, label)


def translation_of(
    english: str, gaps: Mapping[str, object], count: str = "", context: str = ""
) -> str | None:
    """Of one of the program's own sentences, if it has one in the language in use."""
    if _spoken == ENGLISH:
        return None
    values = {name: x if isinstance(x, str) else str(x) for name, x in gaps.items()}
    return own_phrasebook(_spoken).sentence(english, values, count, context)


def listed(names: Iterable[str], *, either: bool = False, count: int | None = None) -> str:
    """A list for a player, which can stand in any case. Told their `count`, it reads only a few."""
    shown = list(names if count is None else islice(names, 10))
    more = (count or len(shown)) - 8 if len(shown) > 9 else 0

    def joined(words: list[str]) -> str:
        *others, last = [*words[:8], trn("{n} more", "{n} more", more)] if more else words
        gaps = {"others": ", ".join(others), "last": last}
        if not others:
            return last
        return tr("{others} or {last}", **gaps) if either else tr("{others} and {last}", **gaps)

    return made_of(shown, joined) if shown else ""


def suggested(word: str, known: Iterable[str], *, or_list: bool = True) -> str:
    """What a player may have meant by a word: the nearest known one, a short list, or nothing."""
    close, few = candidates(unicodedata.normalize("NFKC", word[:80]), islice(known, 1000))
    if close:
        return tr('did you mean "{word}"?', word=close)
    return tr("choose from: {words}", words=few) if few and or_list else ""
