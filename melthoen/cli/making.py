"""The commands that write files for a modder: `new`, `pack`, `docs` and `schema`."""

import os
import shlex
from enum import StrEnum
from typing import Annotated

import typer

from melthoen.cli.common import AsJson, Mods, Settings, note, report, say, say_json
from melthoen.core.api import Game, MelthoenError, PackError, listing
from melthoen.core.packs.files import is_rules, is_yaml, shown
from melthoen.modding.subjects import current_pack, pack_around, read_together, whole_pack
from melthoen.output_files import write_file

Packs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PACK or SCENARIO]...",
        help="Ids or paths. The default is this folder's pack, or else the base game.",
        show_default=False,
    ),
]


class Starter(StrEnum):
    mod = "mod"
    scenario = "scenario"
    game = "game"
    plugin = "plugin"


def new(
    kind: Annotated[Starter, typer.Argument(help="What to start.", show_default=False)],
    name: Annotated[
        str, typer.Argument(help="Its folder, which gives its id.", show_default=False)
    ],
    copy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RULE", help="Copy in a rule, value or action to edit. May be repeated."
        ),
    ] = None,
    requires: Annotated[
        list[str] | None,
        typer.Option("--requires", "--mod", metavar="PACK", help="A pack to build on."),
    ] = None,
    author: Annotated[str, typer.Option(help="Who makes it.")] = "",
    licence: Annotated[str, typer.Option("--licence", "--license", help="Its terms.")] = "",
    as_json: AsJson = False,
) -> None:
    """Start a mod, a scenario, a game or a plugin."""
    from melthoen.modding.starters import start

    if copy and kind not in ("mod", "plugin"):
        raise typer.BadParameter("--copy is for a mod or a plugin")
    if requires and kind == "game":
        raise typer.BadParameter("a game requires nothing; to build on a pack, start a mod")
    paths = start(
        kind, name, requires=requires or (), copy=copy or (), author=author, licence=licence
    )
    if as_json:
        return say_json({"written": [shown(os.path.join(name, path)) for path in paths]})
    own = [path for path in paths if not path.endswith(".schema.json")]
    folder = shlex.quote(shown(name))
    given = "".join(f" --mod {shlex.quote(shown(p))}" for p in requires or () if os.path.exists(p))
    scenario = next((path for path in own if path.startswith("scenarios/")), "")
    last = {
        "mod": f"melthoen diff {folder}{given}",
        "scenario": f"melthoen run {folder}{given}",
        "game": f"melthoen run {shlex.quote(shown(os.path.join(name, scenario)))}",
        "plugin": f"pip install -e {shlex.quote(shown(os.path.join('.', name)))}",
    }[kind]
    lines = [f"Started the {kind} in {shown(name)}:", *(f"  {path}" for path in own), "Next:"]
    steps = [f"melthoen check {folder}{given}", f"melthoen test {folder}{given}", last]
    return say("\n".join([*lines, *(f"  {step}" for step in steps)]))


def pack(
    target: Annotated[
        str | None,
        typer.Argument(metavar="[PACK]", help="Its path or id. The default is this folder's pack."),
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="The zip. The default is ID-VERSION.zip.")
    ] = None,
    tests: Annotated[bool, typer.Option(help="Run its rule tests first.")] = True,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    mods: Mods = None,
    as_json: AsJson = False,
) -> None:
    """Check a pack, run its tests, and zip it for sharing."""
    from melthoen.modding.checks import check
    from melthoen.modding.sharing import parcel_of
    from melthoen.ruletests.reading import find_tests
    from melthoen.ruletests.running import run_tests

    target, mods = whole_pack(target or current_pack("pack")), mods or []
    problems = check([target], mods)
    if any(problem.severity == "error" for problem in problems):
        raise PackError(problems)
    parcel = parcel_of(target, mods)
    problems += tuple(parcel.warnings())
    if strict and problems:
        raise PackError(problems)
    report(problems)
    outcomes = list(run_tests(find_tests(target, mods).tests)) if tests else []
    if failed := [outcome for outcome in outcomes if not outcome.passed]:
        note("\n\n".join(map(str, failed)))
        raise MelthoenError(f"{len(failed)} of its tests failed; mend them, or give --no-tests")
    out = os.path.join(out, parcel.name) if out and _is_folder(out) else out or parcel.name
    if not out.lower().endswith(".zip"):
        raise MelthoenError(f"{shown(out)} would not be read as a pack; end its name with .zip")
    write_file(out, parcel.zipped())
    about = {key: getattr(parcel.manifest, key) for key in ("id", "version", "author", "licence")}
    if as_json:
        lists = {"files": [*map(shown, parcel.files)], "left_out": [*map(shown, parcel.left_out)]}
        faults = {"problems": [problem.as_json() for problem in problems]}
        return say_json({"written": shown(out), **about, **lists, **faults})
    if left := [shown(path) for path in parcel.left_out if not path.lower().endswith(".zip")]:
        note(f"note: left out {listing(left)}")
    facts = [f"{len(parcel.files)} file{'s' * (len(parcel.files) > 1)}"]
    facts += [f"by {about['author']}"] * bool(about["author"])
    return say(f"Wrote {shown(out)}: {', '.join(filter(None, [*facts, about['licence']]))}.")


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) or path.endswith(("/", os.sep))


def _load(packs: list[str] | None, mods: list[str] | None, settings: list[str] | None) -> Game:
    here = None if packs or mods else pack_around("pack.yaml")
    names = [*map(whole_pack, packs or ()), *(mods or ()), *filter(None, [here])]
    game = Game(read_together(names, settings or ())[0])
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
    mods: Mods = None,
    settings: Settings = None,
) -> None:
    """Write the rulebook of some packs, as Markdown or as one page."""
    from melthoen.rulebook.chapters import book_of

    ending = os.path.splitext(out or "")[1].lower()
    if out and (is_yaml(out) or is_rules(out) or (not form and ending not in _ENDINGS)):
        raise MelthoenError(f"{shown(out)} is no name for a rulebook; end it with .md or .html")
    book = book_of(_load(packs, mods, settings))
    if (form or _ENDINGS.get(ending)) == "html":
        from melthoen.rulebook.page import page_of

        text = page_of(book)
    else:
        from melthoen.rulebook.markdown import markdown_of

        text = markdown_of(book)
    if out:
        write_file(out, text)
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
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write JSON Schemas of the loaded packs, for an editor."""
    from melthoen.modding.schemas import SCHEMAS, schema_files

    content = _load(packs, mods, settings).content
    if out is None:
        return say_json(SCHEMAS[of](content))
    files = schema_files(content)
    if out.lower().endswith(".json") and not _is_folder(out):
        written = {out: files[f"{of}.schema.json"]}
    else:
        written = {os.path.join(out, name): text for name, text in files.items()}
    for path, text in written.items():
        write_file(path, text)
    names = list(map(shown, written))
    return say_json({"written": names}) if as_json else say(f"Wrote {listing(names)}.")
