"""The `map` command: describe a map, draw it or convert it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from melthoen.cli.common import AsJson, Force, Lang, Mods, Settings, note, report, say, say_json
from melthoen.core.api import Content, MelthoenError, PackError, Sources, listing
from melthoen.core.api.files import shown
from melthoen.core.api.packs import load_content, read_map
from melthoen.core.api.spelling import by_link, spelt
from melthoen.output_files import Outputs
from melthoen.terminal.text import wrapped


def map(
    target: Annotated[
        str,
        typer.Argument(
            metavar="MAP", help="The id or path of a map or a scenario. A Tiled map will do."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write it as .svg (a picture), .tmx (Tiled) or .yaml."),
    ] = None,
    layer: Annotated[
        str | None, typer.Option(metavar="NAME", help="The Tiled layer that holds the terrain.")
    ] = None,
    text: Annotated[bool, typer.Option("--text", help="Show it in the terminal.")] = False,
    force: Force = False,
    mods: Mods = None,
    settings: Settings = None,
    as_json: AsJson = False,
    lang: Lang = None,
) -> None:
    """Describe a map, draw it, or convert it to or from Tiled."""
    sources = read_map(target, mods or (), settings or (), layer=layer)
    content = _load(sources, target, layer)
    written = []
    if out:
        from melthoen.tiled.exporting import export

        outputs = Outputs(force, note).spare(sources)
        written = [shown(str(path)) for path in export(content, out, outputs)]
    facts = summary(content)
    if as_json:
        say_json(facts | {"written": written})
        return
    if text:
        from shutil import get_terminal_size

        from melthoen.pictures.text import as_text

        say(as_text(content, width=get_terminal_size((142, 0)).columns))
    elif not written:
        say("\n".join(_lines(facts, content)))
    if written:
        say(f"Wrote {listing(written)}.")


def _load(sources: Sources, target: str, layer: str | None) -> Content:
    tiled = any(pack.role == "map" and pack.maps[0].converted for pack in sources.packs)
    if layer is not None and not tiled:
        advice = 'in a scenario or a map file, write "layer:" beside "from:"'
        raise MelthoenError(f"--layer is for a Tiled map, and {shown(target)} is not one; {advice}")
    content = load_content(sources)
    if any(problem.severity == "error" for problem in content.problems):
        raise PackError(content.problems)
    report(content.problems)
    if not content.map.grid.hexes:
        raise MelthoenError(f"{shown(target)} has no map; give a map or a scenario")
    for source in (source for pack in sources.packs for source in pack.maps if source.converted):
        from melthoen.tiled.from_tiled import passed_over

        if objects := passed_over(source.file.text):
            note(f"{source.file.name}: note: no class, so nothing is placed by {listing(objects)}")
    return content


def summary(content: Content) -> dict[str, Any]:
    """What `--json` gives."""
    board, grid = content.map, content.map.grid
    layers = {
        variable.layer: [grid.label(hex) for hex in sorted(board.layers[name])]
        for name, variable in content.variables["hex"].items()
        if board.layers.get(name)
    }
    return {
        "name": board.name or content.title,
        "rows": grid.rows,
        "columns": grid.columns,
        "hexes": len(grid.hexes),
        "tops": "pointy" if grid.pointy else "flat",
        "shifted": grid.shifted,
        "labels": grid.labels,
        "terrain": dict(Counter(terrain.id for terrain in board.terrain if terrain).most_common()),
        "hexsides": dict(Counter(record.id for record in board.hexsides.values()).most_common()),
        "links": {link.id: len(pairs) for link, pairs in by_link(board.links).items()},
        "layers": layers,
        "regions": {name: area.bit_count() for name, area in content.regions.items()},
        "units": {p.id: grid.label(p.at) for p in content.pieces if p.at is not None},
    }


def _lines(facts: Mapping[str, Any], content: Content) -> Iterator[str]:
    grid = content.map.grid
    if facts["name"]:
        yield facts["name"]
    yield (
        f"{grid.rows} rows by {grid.columns} columns: {facts['hexes']} {facts['tops']}-topped "
        f"hexes, from {grid.label(grid.hexes[0])} to {grid.label(grid.hexes[-1])}"
    )
    parts = {
        key: [f"{id} {figure}" for id, figure in facts[key].items()]
        for key in ("terrain", "hexsides", "links", "regions", "units")
    }
    for name, variable in content.variables["hex"].items():
        for hex, value in sorted(content.map.layers.get(name, {}).items()):
            what = "" if value is True else f"{spelt(content, value, variable.type)} "
            parts.setdefault(variable.layer, []).append(what + grid.label(hex))
    for heading, items in parts.items():
        yield from wrapped(items, f"  {heading:<11} ", gap=", ")
