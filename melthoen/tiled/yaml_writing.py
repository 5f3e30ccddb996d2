"""Writing a map file, laid out to be edited by hand."""

import json
import re
import string
import textwrap
from collections.abc import Iterator
from itertools import chain, count
from typing import Any

from melthoen.core.board.grid import Grid, hexes_of
from melthoen.core.packs.content import Content, Record
from melthoen.core.packs.map_rows import HOLE
from melthoen.pictures.looks import field_of
from melthoen.tiled.spelling import layer_variables, own_values, requirements, spelt


def map_yaml(content: Content) -> str:
    """The map with its regions and the pieces on it, as the text of a map file."""
    map, grid = content.map, content.map.grid
    shape = {"tops": "pointy" if grid.pointy else "flat", "shifted": grid.shifted}
    head = {
        "name": map.name,
        "description": map.description.strip(),
        "requires": requirements(content),
        "grid": shape | {"labels": grid.labels},
    }
    blocks = [[f"{key}: {flow(value)}" for key, value in head.items() if value], _rows(content)]
    edges: dict[str, list[str]] = {}
    for pair, record in sorted(map.hexsides.items(), key=lambda item: (item[1].index, item[0])):
        edges.setdefault(record.id, []).append(flow([grid.label(hex) for hex in pair]))
    blocks.append(_lists("edges", edges))
    for variable in layer_variables(content):
        lines = [
            f"  {flow(grid.label(hex))}: {flow(spelt(content, value, variable.type))}"
            for hex, value in sorted(map.layers.get(variable.name, {}).items())
        ]
        blocks.append([f"{variable.layer}:", *lines] if lines else [])
    regions = {name: list(_stretches(grid, area)) for name, area in content.regions.items()}
    blocks.append(_lists("regions", regions))
    sides = list(content.records["sides"])
    units = [
        {"side": sides[p.side], "id": p.id, "type": p.type.id, "at": grid.label(p.at)}
        | own_values(content, p)
        for p in content.pieces
        if p.at is not None
    ]
    blocks.append(["units:", *(f"  - {flow(unit)}" for unit in units)] if units else [])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(k)}: {flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(flow, value))}]"
    plain = re.fullmatch(r"\w([\w ./-]*\w)?", value) and value != "null"
    return str(value) if plain else json.dumps(value, ensure_ascii=False)


def _rows(content: Content) -> list[str]:
    grid, terrains = content.map.grid, content.records["terrain"]
    used = list(filter(set(content.map.terrain).__contains__, terrains.values()))
    taken = {field_of(terrain, "symbol") for terrain in terrains.values()} | terrains.keys()
    spare = (s for s in chain(string.ascii_letters, map(str, count(1))) if s not in taken)
    signs: dict[Record | None, str] = {t: field_of(t, "symbol") or next(spare) for t in used}
    lines = ["legend:", *(f"  {flow(signs[terrain])}: {terrain.id}" for terrain in used), "rows:"]
    signs[None] = HOLE
    room = max(map(len, signs.values()))
    for row in range(grid.rows):
        hexes = content.map.terrain[row * grid.columns : (row + 1) * grid.columns]
        text = " ".join(signs[terrain].ljust(room) for terrain in hexes)
        lines.append(f"  - {json.dumps(text, ensure_ascii=False)}  # row {row + 1}")
    return lines


def _lists(key: str, named: dict[str, list[str]]) -> list[str]:
    lines = [f"{key}:"] if named else []
    for name, items in named.items():
        joined = ", ".join(item.replace(" ", "\0") for item in items)
        wrapped = textwrap.wrap(joined, 92, break_long_words=False, break_on_hyphens=False)
        body = "\n    ".join(wrapped).replace("\0", " ")
        lines.append(f"  {name}: [\n    {body}]" if wrapped[1:] else f"  {name}: [{body}]")
    return lines


def _stretches(grid: Grid, area: int) -> Iterator[str]:
    """An area as runs along its rows."""
    hexes = set(hexes_of(area))
    for first in sorted(hexes):
        if first - 1 not in hexes or first % grid.columns == 0:
            last = first
            while last + 1 in hexes and (last + 1) % grid.columns:
                last += 1
            yield flow(grid.label(first) + f" to {grid.label(last)}" * (last > first))
