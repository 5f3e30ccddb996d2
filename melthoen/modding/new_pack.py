"""The files with which a new mod, scenario, game or plugin starts."""

import json
import keyword
import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from melthoen.core.api import Game, MelthoenError, did_you_mean, listing, quoted
from melthoen.core.api.catalogue import Declaration
from melthoen.core.api.files import limits, shown
from melthoen.core.api.finding import Reader, read_together
from melthoen.core.api.installed import installed
from melthoen.core.api.packs import DEFAULT_PACK, ENGINE, load_content
from melthoen.modding.schemas import schema_files
from melthoen.output_files import Outputs
from melthoen.output_kinds import SCHEMA, STARTER
from melthoen.ruletests.positions import HOMES

TEMPLATES = Path(__file__).parent / "templates"


def start(
    kind: str,
    folder: str,
    *,
    requires: Sequence[str] = (),
    copy: Sequence[str] = (),
    author: str = "",
    licence: str = "",
    force: bool = False,
) -> list[str]:
    """Write the files, and give their paths inside the folder. It must be empty, unless `force`."""
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise MelthoenError(f"{shown(folder)} is there already; choose another name")
    if os.path.isdir(folder) and _visible(folder) and not force:
        hint = "choose another name, or add --force to replace any files of the starter's names"
        raise MelthoenError(f"{shown(folder)} is there already; {hint}")
    outputs = Outputs(force)
    name = shown(os.path.basename(os.path.abspath(folder)))
    id = _id_for(name)
    values: dict[str, Any] = {"id": id, "author": author, "licence": licence}
    values["title"] = (name[:1].upper() + name[1:]).replace("_", " ")
    if kind != "game":
        sources, ids = read_together(requires)
        outputs.spare(sources)
        values |= _about_game(Game(sources), ids, copy, kind)
    if kind == "plugin" and not id.isascii():
        raise MelthoenError("a plugin's name is a Python package's too: use the letters a to z")
    files = _rendered(kind, values)
    inner = next(path for path in files if path.endswith("pack.yaml")).removesuffix("pack.yaml")
    for path in files:
        outputs.check(os.path.join(folder, path), STARTER)
    reader = Reader()
    for other in requires:
        reader.note(reader.find(other))
    for path, text in files.items():
        outputs.write(os.path.join(folder, path), STARTER, text)
    reader.take_all([reader.find(os.path.join(folder, inner, "pack.yaml"))])
    for path, text in schema_files(load_content(reader.finish(()))).items():
        files[f"{inner}schemas/{path}"] = text
        outputs.write(os.path.join(folder, inner, "schemas", path), SCHEMA, text)
    return list(files)


def _visible(folder: str) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if not name.startswith(".")]
    except OSError as error:
        raise MelthoenError(f"{shown(folder)} cannot be read: {error.strerror}") from error


def _id_for(name: str) -> str:
    id = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower()))
    if not id.isidentifier() or keyword.iskeyword(id) or len(id) > limits.ID_LENGTH - 20:
        advice = "start with a letter, and keep it short"
        raise MelthoenError(f"{quoted(name)} cannot be the name of a pack; {advice}")
    there = installed()
    if id in (ENGINE, *there.packs, *there.scenarios):
        raise MelthoenError(f"{quoted(id)} is installed already; choose another name")
    return id


def _about_game(game: Game, ids: Sequence[str], copy: Sequence[str], kind: str) -> dict[str, Any]:
    content = game.content
    if kind == "scenario" and content.scenario:
        raise MelthoenError("a scenario builds on a game; to change a scenario, start a mod of it")
    fighters = [id for id, type in content.records["units"].items() if type["fights"]]
    if not fighters or not content.records["terrain"]:
        raise MelthoenError("these packs hold no game to build on: it needs units and terrain")
    players = max([2, *(phase["player"] or 0 for phase in content.records["phases"].values())])
    sides = [*HOMES, *(f"side_{n}" for n in range(len(HOMES) + 1, players + 1))][:players]
    terrain = next(iter(content.records["terrain"].values()))
    copies = list(dict.fromkeys(_declaration(game, name) for name in copy))
    is_default = any(pack.id == DEFAULT_PACK for pack in content.packs)
    return {
        "requires": ids or [DEFAULT_PACK],
        "example": is_default and not copies and not content.scenario,
        "scenario": content.scenario,
        "unit": fighters[0],
        "sides": [(side, HOMES.get(side)) for side in sides],
        "sign": terrain["symbol"] or terrain.id,
        "label": lambda row, column: content.map.grid.labels.format(row=row, column=column),
        "copies": [(found, "replace " + found.code.removeprefix("replace ")) for found in copies],
    }


def _declaration(game: Game, path: str) -> Declaration:
    shelf, _, name = path.rpartition(".")
    found = [d for d in game.rules if d.name == name and shelf in ("", d.kind, f"{d.kind}s")]
    if not found:
        hint = did_you_mean(name, [other.name for other in game.rules])
        others = [pack.id for pack in game.sources.packs if pack.id != DEFAULT_PACK]
        command = " --mod ".join(["melthoen show rules", *others])
        hint = hint or f'"{command}" lists them'
        raise MelthoenError(f"there is no rule {quoted(path)} to copy; {hint}")
    if found[1:]:
        choices = listing([f"{one.kind}s.{name}" for one in found], "or")
        raise MelthoenError(f"more than one thing is called {quoted(name)}; write {choices}")
    if found[0].pack.id == ENGINE and found[0].kind != "value":
        advice = 'add to it with "before" or "after" in a rule'
        raise MelthoenError(f"the engine's {found[0].kind} {name} cannot be replaced; {advice}")
    return found[0]


def _rendered(kind: str, values: dict[str, Any]) -> dict[str, str]:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["quoted"] = lambda text: json.dumps(shown(text), ensure_ascii=False)
    files = {}
    for name in environment.list_templates(filter_func=lambda name: name.startswith(f"{kind}/")):
        path = name.removeprefix(f"{kind}/").removesuffix(".jinja").replace("NAME", values["id"])
        files[path] = environment.get_template(name).render(values)
    return files
