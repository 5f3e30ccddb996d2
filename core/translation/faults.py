"""What is wrong with the gaps of a translation."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from melthoen.core.diagnostics.errors import Problem
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.diagnostics.suggestions import near_miss, suggest
from melthoen.core.translation.gaps import Gap, gaps_in, has_loose_brace
from melthoen.core.translation.po_files import Entry, Translations
from melthoen.grammar.positions import Span


def wrong_gaps(file: Translations) -> Iterator[Problem]:
    """Gaps that cannot be filled, so that the original is shown instead."""
    for entry, names, gaps in _sentences(file):
        if any(map(has_loose_brace, entry.forms)):
            hint = "close the gap, or double a brace to show it"
            yield Problem(_at(entry, "{"), "a brace in this translation has no partner", hint)
        for name in dict.fromkeys(gap.name for gap in gaps if gap.name not in names):
            known = [near] if (near := near_miss(name, names)) else names
            hint = f"write {listing(_braced(known), 'or')}, and do not translate it"
            message = f"the original has no gap {{{name}}}"
            yield Problem(_at(entry, "{" + name), message, hint if names else "leave it out")


def doubtful_gaps(
    file: Translations, cases: Collection[str], tags: Collection[str]
) -> Iterator[Problem]:
    """Gaps that are left out, and the cases and tags that no name has."""
    for entry, names, gaps in _sentences(file):
        used = {gap.name for gap in gaps}
        if used <= set(names) and (lacking := [name for name in names if name not in used]):
            message = f"this translation leaves out {listing(_braced(lacking))}"
            yield Problem(_at(entry, ""), message, "put it back, braces and all", "warning")
        for gap in gaps:
            asked = [("case", gap.case, cases)] * bool(gap.case)
            asked += [("tag", tag, tags) for wanted, _ in gap.choices for tag in wanted.split()]
            for noun, word, known in asked:
                if word not in known:
                    example = f"{word}: its form" if noun == "case" else word
                    hint = suggest(word, sorted(known)) or f'give a name one: "Name | {example}"'
                    message = f"no name has the {noun} {quoted(word)}"
                    yield Problem(_at(entry, "{" + gap.name), message, hint, "warning")


def _sentences(file: Translations) -> Iterator[tuple[Entry, list[str], list[Gap]]]:
    for entry in file.entries:
        if entry.is_done:
            names = list(dict.fromkeys(gap.name for gap in gaps_in(entry.original)))
            yield entry, names, [gap for form in entry.forms for gap in gaps_in(form, names)]


def _braced(names: list[str]) -> list[str]:
    return [f"{{{name}}}" for name in names]


def _at(entry: Entry, text: str) -> Span:
    """Where some text stands in an entry's translation, or else where that starts."""
    source, start = entry.span.source, None
    for number, line in enumerate(source.lines[entry.span.line :], entry.span.line + 1):
        if start and not line.lstrip().startswith(("msgstr", '"')):
            break
        if line.lstrip().startswith("msgstr"):
            start = start or Span(source, number, 1, len(line))
        if start and text and text in line:
            return replace(start, line=number, column=line.index(text) + 1, length=len(text))
    return start or entry.span
