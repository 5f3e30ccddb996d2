"""The `new` command."""

import os
from enum import StrEnum
from typing import Annotated

import typer

from melthoen.cli.common import AsJson, Force, say, say_json
from melthoen.core.api import command_line
from melthoen.core.api.files import shown


class Starter(StrEnum):
    mod = "mod"
    scenario = "scenario"
    game = "game"
    plugin = "plugin"


def new(
    kind: Annotated[Starter, typer.Argument(help="What to start.")],
    name: Annotated[str, typer.Argument(help="Its folder, which gives its id.")],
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
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Start a mod, a scenario, a game or a plugin."""
    from melthoen.modding.new_pack import start

    if copy and kind not in ("mod", "plugin"):
        raise typer.BadParameter("--copy is for a mod or a plugin")
    if requires and kind == "game":
        raise typer.BadParameter("a game requires nothing; to build on a pack, start a mod")
    paths = start(
        kind,
        name,
        requires=requires or (),
        copy=copy or (),
        author=author,
        licence=licence,
        force=force,
    )
    if as_json:
        return say_json({"written": [shown(os.path.join(name, path)) for path in paths]})
    own = [path for path in paths if not path.endswith(".schema.json")]
    folder = command_line(shown(name))
    given = "".join(f" --mod {command_line(shown(p))}" for p in requires or () if os.path.exists(p))
    scenario = next((path for path in own if path.startswith("scenarios/")), "")
    last = {
        "mod": f"melthoen diff {folder}{given}",
        "scenario": f"melthoen run {folder}{given}",
        "game": f"melthoen run {command_line(shown(os.path.join(name, scenario)))}",
        "plugin": f"pip install -e {command_line(shown(os.path.join('.', name)))}",
    }[kind]
    lines = [f"Started the {kind} in {shown(name)}:", *(f"  {path}" for path in own), "Next:"]
    steps = [f"melthoen check {folder}{given}", f"melthoen test {folder}{given}", last]
    return say("\n".join([*lines, *(f"  {step}" for step in steps)]))
