"""What a pack has to translate, and the `.po` files in which that is done."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from melthoen.core.api.campaigns import campaign_texts
from melthoen.core.api.finding import Found, Reader
from melthoen.core.diagnostics.errors import MelthoenError, PackError
from melthoen.core.language.originals import Original, originals_in
from melthoen.core.packs import translations
from melthoen.core.packs.campaign_section import CAMPAIGNS
from melthoen.core.packs.sources import ENGINE, Sources
from melthoen.core.play.compiled_game import Checked
from melthoen.core.translation.faults import doubtful_gaps, wrong_gaps
from melthoen.core.translation.gaps import CAPITAL, SEVERAL, Name
from melthoen.core.translation.language import ENGLISH, FOLDER, speaking
from melthoen.core.translation.po_files import Entry, read_catalog, read_translations

__all__ = [
    "CAPITAL",
    "ENGINE",
    "FOLDER",
    "SEVERAL",
    "Entry",
    "Name",
    "Original",
    "Originals",
    "Texts",
    "doubtful_gaps",
    "find_translatable",
    "originals_of",
    "po_files",
    "read_catalog",
    "read_translations",
    "texts_of",
    "usual_path",
    "wrong_gaps",
]

Originals = dict[tuple[str, str], Original]
"""By context and text."""


class Texts(NamedTuple):
    own: Originals
    beneath: Originals
    """Those of the packs that it builds on."""
    sources: Sources


def find_translatable(name: str, others: Sequence[str] = ()) -> Found:
    """The pack whose `.po` files hold the words of whatever a path or an id leads to."""
    if name == ENGINE:
        return Found(translations.engine_place())
    found = Reader().meet(others).find(name)
    if found and "/" in found.path:
        return Found(replace(found._place, path=""))
    if found is None or found.is_map:
        hint = "; a map is translated with the scenario that uses it" if found else ""
        raise MelthoenError(f"{found.name if found else name} is not a pack or a scenario{hint}")
    return found


def po_files(pack: Found) -> Iterator[tuple[Found, str | None]]:
    """Each that seems to be a pack's, with its language if its name gives one."""
    for path, code in translations.po_files(pack._place).items():
        yield pack._file(path), code


def usual_path(pack: Found, code: str) -> Found:
    return pack._file(translations.usual_path(pack._place, code))


def originals_of(sources: Sources) -> Originals:
    """Raises `PackError` unless the packs are sound."""
    with speaking(ENGLISH):
        checked = Checked(sources.with_translations({}))
    if checked.errors:
        raise PackError(p for p in checked.problems if p.severity == "error")
    found: Originals = {}
    meanings = checked._program.context.meanings
    stories = (
        Original(CAMPAIGNS * told.is_name, told.text.strip(), told.span, "Told in a campaign")
        for told in campaign_texts(checked.content)
    )
    for each in (*originals_in(sources, checked.content, checked.rules, meanings), *stories):
        first = found.setdefault(each[:2], each)
        found[each[:2]] = first._replace(is_plural=first.is_plural or each.is_plural)
    return found


def texts_of(pack: Found, others: Sequence[str] = ()) -> Texts:
    """A pack's own are all that it and its scenarios add. It may require `others`."""
    if pack._place == translations.engine_place():
        return Texts(originals_of(Sources()), {}, Sources())
    own: Originals = {}
    beneath: Originals = {}
    for members in ([], *([scenario] for scenario in pack.scenarios.values())):
        reader = Reader().meet(others)
        reader.admit(pack)
        ids = reader.take_all([pack, *members])
        sources = reader.finish()
        own = originals_of(sources) | own
        for each in sources.packs:
            ids += [each.id] * any(id in each.requires for id in ids)
        rest = tuple(each for each in sources.packs if each.id not in ids)
        with suppress(PackError):
            beneath |= originals_of(replace(sources, packs=rest))
    return Texts({key: each for key, each in own.items() if key not in beneath}, beneath, sources)
