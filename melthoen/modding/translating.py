"""Writing a pack's `.po` file, and bringing one up to date without losing any work."""

import difflib
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import write_po

from melthoen.core.api import Source
from melthoen.core.api.originals import Original, Originals, read_catalog, read_translations

_ALSO = re.compile(r"^# *Also: *(.+?) *$", re.MULTILINE | re.IGNORECASE)
_ADVICE = """\
# Keep each {gap} as it is, untranslated. An entry that is left empty stays as it was written.
# A name may list its cases and tags, and a line may use them:
#   msgstr "Pikinierzy | gen: pikinierów | plural"
#   msgstr "{unit} {unit:plural=uciekają|ucieka} od {other:gen}"
"""


@dataclass(frozen=True)
class Update:
    data: bytes
    entries: int
    translated: int
    fuzzy: int
    """Entries whose originals have changed, and that wait for a translator's look."""
    set_aside: int
    """Translations of what is no longer there, which have just been moved to the end."""


def other_packs(source: Source | None) -> list[str]:
    """Those whose words a file also holds, as its opening comment says."""
    return _ALSO.findall(source.text) if source else []


def updated(
    old: Source | None,
    language: str,
    project: str,
    wanted: Originals,
    allowed: Originals,
    also: Sequence[str] = (),
) -> Update:
    """A file with an entry for all that is `wanted`. It keeps those that are merely `allowed`."""
    catalog = _emptied(old, language, project)
    catalog.header_comment = "\n".join(
        [catalog.header_comment.strip()]
        + [f"# Also: {name}" for name in also if name not in other_packs(old)]
    ).strip()
    before = read_catalog(old, language) if old else Catalog()
    live = {_key(message): message for message in before if message.id}
    known = {_key(message): message for message in before.obsolete.values()}
    known |= {key: one for key, one in live.items() if _is_made(one) or key not in known}
    texts = {text: each for (_, text), each in (allowed | wanted).items()}
    kept = {
        key: each._replace(context=key[0])
        for key, message in known.items()
        if _is_made(message) and (each := allowed.get(key) or (not key[0] and texts.get(key[1])))
    }
    originals = wanted | {key: each for key, each in kept.items() if key not in wanted}
    gone = {key: one for key, one in known.items() if key not in originals and _is_worked_on(one)}
    newly_gone = [key for key in gone if key in live and _is_made(gone[key])]
    for key, original in originals.items():
        earlier = known.get(key) or _nearest(key, {each: gone[each] for each in newly_gone})
        message = _message(original, earlier, catalog.num_plurals)
        catalog[message.id] = message
    catalog.obsolete = {(text, context): one for (context, text), one in gone.items()}
    messages = [message for message in catalog if message.id]
    for message in (*messages, *gone.values()):
        message.flags -= {"python-format", "python-brace-format"}  # Babel guesses these
    file = io.BytesIO()
    write_po(file, catalog, width=100, include_previous=True)
    done = [message for message in messages if _is_made(message) and not message.fuzzy]
    fuzzy = sum(message.fuzzy for message in messages)
    return Update(
        file.getvalue().rstrip() + b"\n", len(messages), len(done), fuzzy, len(newly_gone)
    )


def _emptied(old: Source | None, language: str, project: str) -> Catalog:
    """The header of the old file, with all that `msgfmt -c` asks for."""
    if old:
        read_translations(old, language)
    catalog = read_catalog(old or Source("", _ADVICE), language)
    for message in list(catalog):
        catalog.delete(message.id, message.context)
    catalog.charset, catalog.fuzzy = "utf-8", False
    catalog.mime_headers = [("Plural-Forms", catalog.plural_forms)]
    if catalog.project == "PROJECT":
        catalog.project, catalog.version = project, "1"
    if isinstance(catalog.revision_date, str):
        catalog.revision_date = datetime.now(UTC)
    for name in ("last_translator", "language_team", "msgid_bugs_address"):
        if re.search("EMAIL@ADDRESS|LL@li.org", getattr(catalog, name)):
            setattr(catalog, name, "none")
    return catalog


def _forms(text: str | Iterable[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or [""])


def _key(message: Message) -> tuple[str, str]:
    return message.context or "", _forms(message.id)[0].strip()


def _is_made(message: Message) -> bool:
    return any(_forms(message.string))


def _is_worked_on(message: Message) -> bool:
    return _is_made(message) or bool(message.user_comments)


def _nearest(key: tuple[str, str], gone: dict[tuple[str, str], Message]) -> Message | None:
    """The entry of which this may be a new wording."""
    alike = {text: message for (context, text), message in gone.items() if context == key[0]}
    close = difflib.get_close_matches(key[1], alike, n=1)
    return alike[close[0]] if close else None


def _message(original: Original, earlier: Message | None, plurals: int) -> Message:
    forms, text = _forms(earlier.string if earlier else ""), original.text
    is_plural = original.is_plural or len(set(forms) - {""}) > 1
    where = original.span
    message = Message(
        (text, original.plural or text) if is_plural else text,
        (forms + forms[-1:] * plurals)[:plurals] if is_plural else forms[0],
        locations=[(where.source.name.replace(" ", "%20"), where.line)],
        auto_comments=[original.note] if original.note else [],
        context=original.context or None,
    )
    message.locations += [(file, 0) for file in original.other_files]
    if earlier:
        message.user_comments, message.flags = earlier.user_comments, set(earlier.flags)
        if _key(earlier)[1] != text:
            message.flags.add("fuzzy")
            message.previous_id = [_key(earlier)[1]]
    return message
