"""Writing a map file, laid out to be edited by hand."""

import string
from collections.abc import Iterator
from itertools import chain, count
from typing import Any

from melthoen.core.api import Content, Field, Grid, Record, hexes_of
from melthoen.core.api.files import HOLE
from melthoen.core.api.spelling import by_link, layer_variables, own_values, requirements, spelt
from melthoen.pictures.lines import chains
from melthoen.yaml_text import inline, scalar


def map_sections(content: Content) -> list[dict[str, Any]]:
    """The map with its regions and the pieces on it, for `to_yaml`."""
    map, grid = content.map, content.map.grid
    tops = "pointy" if grid.pointy else "flat"
    needed = requirements(content)
    head = {
        "name": map.name,
        "description": map.description.strip(),
        "requires": needed and inline(needed),
        "grid": inline({"tops": tops, "shifted": grid.shifted, "labels": grid.labels}),
    }
    edges: dict[str, list[Any]] = {}
    for pair, record in sorted(map.hexsides.items(), key=lambda item: (item[1].index, item[0])):
        edges.setdefault(record.id, []).append(inline([grid.label(hex) for hex in pair]))
    links = {
        link.id: [inline([grid.label(hex) for hex in run]) for run in chains(pairs)]
        for link, pairs in by_link(map.links).items()
    }
    layers = [{variable.layer: _layer(content, variable)} for variable in layer_variables(content)]
    regions = {name: list(_stretches(grid, area)) for name, area in content.regions.items()}
    sides = list(content.records["sides"])
    units = [
        inline(
            {"side": sides[p.side], "id": p.id, "type": p.type.id, "at": grid.label(p.at)}
            | own_values(content, p)
        )
        for p in content.pieces
        if p.at is not None
    ]
    sections: list[dict[str, Any]] = [head, _terrain(content), {"edges": edges}, {"links": links}]
    sections += [*layers, {"regions": regions}, {"units": units}]
    return [{key: value for key, value in section.items() if value} for section in sections]


def _terrain(content: Content) -> dict[str, Any]:
    grid, terrains = content.map.grid, content.records["terrain"]
    used = list(filter(set(content.map.terrain).__contains__, terrains.values()))
    taken = {terrain.get("symbol") for terrain in terrains.values()} | terrains.keys()
    spare = (s for s in chain(string.ascii_letters, map(str, count(1))) if s not in taken)
    signs: dict[Record | None, str] = {t: t.get("symbol") or next(spare) for t in used}
    signs[None] = HOLE
    room = max(map(len, signs.values()))
    rows = []
    for row in range(grid.rows):
        hexes = content.map.terrain[row * grid.columns : (row + 1) * grid.columns]
        text = " ".join(signs[terrain].ljust(room) for terrain in hexes)
        rows.append(scalar(text, '"', f"row {row + 1}"))
    return {"legend": {scalar(signs[terrain], '"'): terrain.id for terrain in used}, "rows": rows}


def _layer(content: Content, variable: Field) -> dict[str, Any]:
    return {
        content.map.grid.label(hex): inline(spelt(content, value, variable.type))
        for hex, value in sorted(content.map.layers.get(variable.name, {}).items())
    }


def _stretches(grid: Grid, area: int) -> Iterator[str]:
    """An area as runs along its rows."""
    hexes = set(hexes_of(area))
    for first in sorted(hexes):
        if first - 1 not in hexes or first % grid.columns == 0:
            last = first
            while last + 1 in hexes and (last + 1) % grid.columns:
                last += 1
            yield grid.label(first) + f" to {grid.label(last)}" * (last > first)
