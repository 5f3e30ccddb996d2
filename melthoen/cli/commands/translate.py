"""The `translate` command."""

from typing import Annotated, Any

import typer

from melthoen.cli.common import AsJson, Mods, checked_language, say, say_json
from melthoen.core.api import MelthoenError, Source, Span
from melthoen.core.api.files import decode_text, shown
from melthoen.core.api.finding import Found, current_pack, whole_pack
from melthoen.core.api.originals import (
    ENGINE,
    Originals,
    find_translatable,
    po_files,
    texts_of,
    usual_path,
)
from melthoen.core.api.translation import ENGLISH
from melthoen.output_files import write_file


def translate(
    lang: Annotated[
        str,
        typer.Option(metavar="CODE", callback=checked_language, help="The language, such as pl."),
    ],
    target: Annotated[
        str | None,
        typer.Argument(metavar="[PACK]", help="An id or a path. The default is this folder's."),
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="PACK", help="Take in another pack's words too. May be repeated."),
    ] = None,
    mods: Mods = None,
    as_json: AsJson = False,
) -> None:
    """Write or update the file in which a pack is translated or reworded."""
    from melthoen.modding.translating import other_packs, updated

    name, others = whole_pack(target) if target else current_pack("translate"), mods or []
    pack = find_translatable(name, others)
    if pack.real_path is None:
        hint = f"unzip it, or make a mod and give that --also {shown(name)}"
        raise MelthoenError(f"{shown(name)} is a zip, and cannot be written to; {hint}")
    file = next((found for found, code in po_files(pack) if code == lang), None)
    old = file.read() if file else None
    texts = texts_of(pack, others)
    wanted = _placed(texts.own, pack)
    for other in dict.fromkeys([*other_packs(old), *(also or ())]):
        wanted = wanted | texts_of(find_translatable(other, others), others).own | wanted
    project = pack.manifest.id if pack.manifest else ENGINE
    file = file or usual_path(pack, lang)
    assert file.real_path
    update = updated(old, lang, project, wanted, texts.beneath, also or ())
    done = [(file.real_path if pack.shipped else file.name, file.real_path, update)]
    if name == ENGINE and lang != ENGLISH:
        from melthoen.modding.own_sentences import own_catalogue, own_sentences

        path = own_catalogue(lang)
        old = (
            Source(str(path), decode_text(path.read_bytes(), str(path))) if path.exists() else None
        )
        done.append((str(path), str(path), updated(old, lang, "melthoen", own_sentences(), {})))
    reports = []
    for label, where, update in done:
        write_file(where, update.data)
        counts = {key: n for key, n in vars(update).items() if key != "data"}
        reports.append({"file": shown(label), **counts})
    if as_json:
        say_json({"language": lang, "files": reports})
    else:
        say("\n".join(map(_told, reports)))
        if reports[0]["set_aside"] and name != ENGINE:
            say("  If those are another pack's, run this again with --also PACK.")


def _placed(originals: Originals, pack: Found) -> Originals:
    """By their paths within the pack, whichever way it was named."""
    prefix = pack.name.removesuffix(pack.path) if pack.path else f"{pack.name}/"

    def within(span: Span) -> Span:
        return Span(Source(span.source.name.removeprefix(prefix), ""), span.line)

    return {key: each._replace(span=within(each.span)) for key, each in originals.items()}


def _told(report: dict[str, Any]) -> str:
    lines = ["Wrote {file}: {translated} of {entries} entries are translated.".format_map(report)]
    if count := report["fuzzy"]:
        lines.append(f'  Marked "fuzzy", to be checked before they are used: {count}.')
    if count := report["set_aside"]:
        lines.append(f"  Set aside at its end, as their originals are gone: {count}.")
    return "\n".join(lines)
