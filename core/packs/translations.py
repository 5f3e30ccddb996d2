"""A pack's `.po` files: where they lie, and laying them over what the packs hold.

They change only what is shown. The rules read names as they were written, so a game goes the same
way in every language.
"""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import resources
from typing import Any

from melthoen.core.diagnostics.errors import MelthoenError, PackError, refuse
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs import limits, plugins
from melthoen.core.packs.content import Content, Field
from melthoen.core.packs.files import Folder, Place, fold, stem
from melthoen.core.packs.installed import Catalogue, main_file
from melthoen.core.packs.sources import PackSource, Sources, TranslationFile
from melthoen.core.translation.faults import wrong_gaps
from melthoen.core.translation.language import (
    ENGLISH,
    FOLDER,
    codes_for,
    language,
    language_code,
)
from melthoen.core.translation.phrasebook import Phrasebook
from melthoen.core.translation.po_files import read_translations
from melthoen.grammar.positions import Source

LABELS = "label"
"""The context of a look's label."""


def stands_alone(place: Place) -> bool:
    """Whether it is one file, and no part of a pack that is a folder."""
    return bool(place.path) and "/" not in place.path


def usual_path(place: Place, code: str) -> str:
    return f"{stem(place.path)}.{code}.po" if stands_alone(place) else f"{FOLDER}/{code}.po"


def po_files(place: Place) -> dict[str, str | None]:
    """The path of each that seems to be a pack's, with its language if its name gives one."""
    store, own = place.store, fold(stem(main_file(place) or "")) + "."
    found: dict[str, str | None] = {}
    for folder in [""] if stands_alone(place) else ["", *filter(None, [store.find(FOLDER)])]:
        for name, is_folder in store.names(folder).items():
            is_named = fold(name).startswith(own)
            if (
                not is_folder
                and fold(name).endswith(".po")
                and (is_named or not stands_alone(place))
            ):
                code = language_code(fold(name).removesuffix(".po").removeprefix(own))
                found[posixpath.join(folder, name)] = code
    return found


def read_po_files(place: Place, codes: list[str] | None = None) -> dict[str, TranslationFile]:
    """By path. One that cannot be read is a fault only for those who ask for its language."""
    found: dict[str, TranslationFile] = {}
    for path, code in po_files(place).items():
        if code and (codes is None or code in codes):
            try:
                found[path] = TranslationFile(code, place.store.source(path))
            except PackError as error:
                empty = Source(place.store.name(path), "")
                found[path] = TranslationFile(code, empty, error.problems)
            if sum(len(file.source.text) for file in found.values()) > limits.TOTAL_BYTES:
                most = limits.TOTAL_BYTES // 1_000_000
                refuse(place.name, f"its translations are over {most} MB, which is the limit")
    return found


@cache
def engine_place() -> Place:
    return Place(Folder(str(resources.files("melthoen.core") / "engine_pack"), "engine/"), "", True)


def _files(
    sources: Sources, codes: list[str]
) -> Iterator[tuple[PackSource | None, TranslationFile]]:
    """In load order. A pack that is installed may have gained some since it went into a save."""
    catalogue = None
    if codes != [ENGLISH]:
        yield from ((None, file) for file in read_po_files(engine_place(), codes).values())
        catalogue = Catalogue({})
        for name in sources.plugins:
            catalogue.add_plugin(plugins.load_plugin(name))
    for pack in sources.packs:
        own = [file for file in pack.translations if file.language in codes]
        is_saved = pack.role == "pack" and pack.files[0].name not in sources.paths
        if catalogue and pack.role == "pack" and (pack.shipped or is_saved):
            with suppress(MelthoenError):
                place = catalogue.find(pack.id, "packs", "scenarios")
                own += read_po_files(place, codes).values() if place else ()
        yield from ((pack, file) for file in sorted(own, key=lambda f: codes.index(f.language)))


def load_phrasebook(sources: Sources, log: Log | None = None) -> Phrasebook:
    """For the language in use."""
    found, log = [], log or Log()
    for pack, file in _files(sources, codes_for(language())):
        try:
            if file.faults:
                raise PackError(file.faults)
            found.append(read_translations(file.source, file.language))
        except PackError as error:
            for problem in error.problems:
                log.add(problem)
            continue
        if pack and not pack.shipped:
            for problem in wrong_gaps(found[-1]):
                log.add(replace(problem, severity="warning"))
    return Phrasebook(found)


def translated(content: Content, book: Phrasebook) -> Content:
    """It is given a `Content` that nothing else holds yet, and alters its records."""
    if not book:
        return content

    def look(given: Mapping[str, Any]) -> Mapping[str, Any]:
        label = given.get("label")
        return {**given, "label": book.name(LABELS, label)} if label else given

    def fields(given: Mapping[str, Field]) -> dict[str, Field]:
        return {
            name: replace(field, description=book.text(field.description), look=look(field.look))
            for name, field in given.items()
        }

    def described(thing: Any, **others: Any) -> Any:
        return replace(thing, description=book.text(thing.description), **others)

    listed = [record for section in content.records.values() for record in section.values()]
    for record in dict.fromkeys([*listed, *(piece.type for piece in content.pieces)]):
        record.phrasebook, record["look"] = book, look(record.get("look") or {})
    return replace(
        content,
        phrasebook=book,
        packs=tuple(described(p, title=book.text(p.title), phrasebook=book) for p in content.packs),
        kinds={id: described(k, fields=fields(k.fields)) for id, k in content.kinds.items()},
        variables={owner: fields(own) for owner, own in content.variables.items()},
        constants={id: described(constant) for id, constant in content.constants.items()},
        tables={id: described(t, name=book.text(t.name)) for id, t in content.tables.items()},
        asked_regions=fields(content.asked_regions),
        map=described(content.map, name=book.text(content.map.name)),
        title=book.text(content.title),
        story=book.text(content.story),
    )
