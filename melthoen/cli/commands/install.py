"""The `install` and `uninstall` commands."""

from collections.abc import Iterator
from textwrap import indent
from typing import Annotated

import typer

from melthoen.cli.common import AsJson, note, report, say, say_json, say_lines
from melthoen.core.api import listing
from melthoen.core.api.files import shown
from melthoen.modding import installing
from melthoen.modding.downloading import is_url

Anyway = Annotated[
    bool, typer.Option("--force", help="Go ahead even if it breaks another installed mod.")
]


def install(
    source: Annotated[
        str,
        typer.Argument(
            metavar="ZIP-FOLDER-OR-URL", help="A zip, a folder, a .yaml file or a zip's address."
        ),
    ],
    force: Anyway = False,
    as_json: AsJson = False,
) -> None:
    """Check a mod and keep a copy, so that its id names it anywhere."""
    if is_url(source):
        note(f"Downloading {shown(source)}")
    done = installing.install(source, force)
    about = done.parcel.manifest
    report(done.warnings)
    if done.parcel.left_out:
        note(f"note: left out {listing(done.parcel.left_out)}")
    if not as_json:
        return say_lines(_told(done))
    return say_json(
        {
            "id": about.id,
            "version": about.version,
            "path": shown(done.path),
            "scenarios": list(done.scenarios),
            "replaced": done.replaced.version if done.replaced else None,
            "changes": [change.as_json() for change in done.changes],
            "files": done.files,
            "left_out": list(done.parcel.left_out),
            "problems": [problem.as_json() for problem in done.warnings],
        }
    )


def _told(done: installing.Installation) -> Iterator[str]:
    about = done.parcel.manifest
    name = f"{about.id} {about.version}".strip()
    if not done.replaced:
        yield f"Installed {name}."
        if done.campaigns:
            words = (
                about.id if len(done.campaigns) == 1 else f"{done.campaigns[0]} --mod {about.id}"
            )
            yield f"To play: melthoen campaign {words}"
        if done.scenarios:
            yield from (f"To play: melthoen run {id}" for id in done.scenarios)
        else:
            yield f"To use it, add to any command: --mod {about.id}"
    elif not done.files:
        yield f"{name} is installed already, and nothing has changed."
    else:
        yield f"Installed {name} in place of {done.replaced.version or 'the earlier copy'}."
        yield from (indent(str(change), "  ") for change in done.changes)
        for how in ("added", "changed", "removed"):
            if paths := [path for path in done.files if done.files[path] == how]:
                yield f"Files {how}: {', '.join(paths)}"


def uninstall(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The id of an installed mod.")],
    force: Anyway = False,
    as_json: AsJson = False,
) -> None:
    """Remove installed mods. Saves that use them still open."""
    gone = installing.uninstall(ids, force)
    if as_json:
        return say_json({"uninstalled": [mod.id for mod in gone]})
    return say(f"Uninstalled {listing(f'{mod.id} {mod.version}'.strip() for mod in gone)}.")
