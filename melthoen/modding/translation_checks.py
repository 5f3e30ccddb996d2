"""The faults in a pack's `.po` files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from melthoen.core.api import (
    MelthoenError,
    PackError,
    Problem,
    Source,
    Sources,
    Span,
    command_line,
    quoted,
)
from melthoen.core.api.finding import Found
from melthoen.core.api.originals import (
    CAPITAL,
    SEVERAL,
    Entry,
    Name,
    Originals,
    doubtful_gaps,
    find_translatable,
    originals_of,
    po_files,
    read_translations,
    texts_of,
    usual_path,
    wrong_gaps,
)
from melthoen.core.api.translation import load_phrasebook, speaking


def translation_problems(
    pack: Found, others: Sequence[str], beside: Iterable[Sources]
) -> Iterator[Problem]:
    """For a sound pack. It may require `others`, and may reword what is loaded `beside` it."""
    if not (files := list(po_files(pack))):
        return
    from melthoen.modding.translating import other_packs

    texts = texts_of(pack, others)
    known = texts.own | texts.beneath
    for sources in beside:
        with suppress(PackError):
            known |= originals_of(sources) if sources != texts.sources else {}
    for file, language in files:
        if language is None:
            message = "the name of this file gives no language, so it is not used"
            hint = f"name it by the language's code, as in {usual_path(pack, 'pl').path}"
            yield Problem(Span(Source(file.name, "")), message, hint, "warning")
            continue
        try:
            source = file.read()
            found = read_translations(source, language)
        except PackError as error:
            yield from error.problems
            continue
        also = dict(known)
        for name in other_packs(source):
            with suppress(MelthoenError):
                also |= texts_of(find_translatable(name, others), others).own
        yield from wrong_gaps(found)
        yield from doubtful_gaps(found, *_grammar(texts.sources, language, found.entries))
        update = command_line("melthoen", "translate", pack.name, "--lang", language)
        yield from _stale(found.entries, also, update)


def _grammar(sources: Sources, language: str, own: Iterable[Entry]) -> tuple[set[str], set[str]]:
    """The cases and the tags that the names have."""
    with speaking(language):
        entries = [*own, *(entry for entry, _ in load_phrasebook(sources).entries())]
    names = [
        n for each in entries if isinstance(n := Name.read(each.forms[0]), Name) and each.context
    ]
    tags = {SEVERAL, CAPITAL, *(tag for name in names for tag in name.tags)}
    return {case for name in names for case in name.cases}, tags


def _stale(entries: Iterable[Entry], known: Originals, command: str) -> Iterator[Problem]:
    texts = {text for _, text in known}
    for entry in filter(lambda each: each.forms[0], entries):
        original = quoted(entry.original)
        if (entry.context, entry.original) not in known and (
            entry.context or entry.original not in texts
        ):
            message = f"this entry is stale: the packs no longer have {original}"
            if entry.original in texts:
                message += f" with the context {quoted(entry.context)}"
            hint = f"run {command}, adding --also PACK if the text is another pack's"
            yield Problem(entry.span, message, hint, "warning")
        elif entry.is_fuzzy:
            message = f"the translation of {original} is marked fuzzy, so it is not used"
            hint = 'check it, and then delete the line "#, fuzzy" (in Poedit, untick "Needs work")'
            yield Problem(entry.span, message, hint, "warning")
