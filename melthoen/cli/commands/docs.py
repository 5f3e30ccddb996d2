"""The `docs` and `schema` commands, which describe the loaded packs."""

import os
from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from melthoen.cli.common import (
    AsJson,
    Force,
    Lang,
    Mods,
    Settings,
    is_folder,
    note,
    report,
    say,
    say_json,
)
from melthoen.core.api import Game, MelthoenError, PackError, listing
from melthoen.core.api.campaigns import names_a_campaign
from melthoen.core.api.files import is_rules, is_yaml, shown
from melthoen.core.api.finding import pack_around, read_together, whole_pack
from melthoen.output_files import Outputs
from melthoen.output_kinds import RULEBOOK_PAGE, RULEBOOK_TEXT, SCHEMA

Packs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PACK or SCENARIO]...",
        help="Ids or paths. The default is this folder's pack, or else the base game.",
    ),
]


def _load(packs: list[str] | None, mods: list[str] | None, settings: list[str] | None) -> Game:
    here = None if packs or mods else pack_around("pack.yaml")
    names = [*map(whole_pack, packs or ()), *(mods or ()), *filter(None, [here])]
    try:
        game = Game(read_together(names, settings or ())[0])
    except PackError as error:
        first = error.problems[0]
        if first.span.source.text or not names_a_campaign(first.span.source.name, mods or ()):
            raise
        hint = "that is a campaign: name the pack that holds it, or one of its scenarios"
        raise PackError([replace(first, hint=hint)]) from None
    report(game.warnings)
    return game


class Form(StrEnum):
    markdown = "markdown"
    html = "html"


def docs(
    packs: Packs = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="A .md or .html file. Without it, print.")
    ] = None,
    form: Annotated[
        Form | None, typer.Option("--format", help="The default follows the file's name.")
    ] = None,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    lang: Lang = None,
) -> None:
    """Write the rulebook of some packs, as Markdown or as one page."""
    from melthoen.rulebook.chapters import book_of

    ending = os.path.splitext(out or "")[1].lower()
    if out and (is_yaml(out) or is_rules(out) or (not form and ending not in _ENDINGS)):
        raise MelthoenError(f"{shown(out)} is no name for a rulebook; end it with .md or .html")
    game = _load(packs, mods, settings)
    outputs = Outputs(force, note).spare(game.sources)
    kind = RULEBOOK_PAGE if (form or _ENDINGS.get(ending)) == "html" else RULEBOOK_TEXT
    if out:
        outputs.check(out, kind)
    book = book_of(game)
    if kind is RULEBOOK_PAGE:
        from melthoen.rulebook.page import page_of

        text = page_of(book)
    else:
        from melthoen.rulebook.markdown import markdown_of

        text = markdown_of(book)
    if out:
        outputs.write(out, kind, text)
    say(f"Wrote {shown(out)}." if out else text.rstrip("\n"))


_ENDINGS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "markdown",
    ".html": "html",
    ".htm": "html",
}


class Subject(StrEnum):
    pack = "pack"
    map = "map"
    tests = "tests"


def schema(
    packs: Packs = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="A folder for all three, or a .json file. Without it, print."
        ),
    ] = None,
    of: Annotated[Subject, typer.Option(help="Which one to print or write alone.")] = Subject.pack,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write JSON Schemas of the loaded packs, for an editor."""
    from melthoen.modding.schemas import SCHEMAS, schema_files

    game = _load(packs, mods, settings)
    content, outputs = game.content, Outputs(force).spare(game.sources)
    if out is None:
        return say_json(SCHEMAS[of](content))
    files = schema_files(content)
    if out.lower().endswith(".json") and not is_folder(out):
        written = {out: files[f"{of}.schema.json"]}
    else:
        written = {os.path.join(out, name): text for name, text in files.items()}
    for path in written:
        outputs.check(path, SCHEMA)
    for path, text in written.items():
        outputs.write(path, SCHEMA, text)
    names = list(map(shown, written))
    return say_json({"written": names}) if as_json else say(f"Wrote {listing(names)}.")
