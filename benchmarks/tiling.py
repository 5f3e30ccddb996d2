"""A scenario laid side by side with copies of itself, to see how costs grow."""

import json
from itertools import product
from typing import Any

import melthoen


def tiled_scenario(id: str, down: int, across: int) -> str:
    """Its map and pieces, so many times down and across, as the text of a scenario."""
    content = melthoen.load(id).content
    land, grid = content.map, content.map.grid
    tiles = list(product(range(down), range(across)))

    def label(hex: int, tile: tuple[int, int]) -> str:
        row, column = divmod(hex, grid.columns)
        row, column = row + tile[0] * grid.rows, column + tile[1] * grid.columns
        return grid.labels.format(row=row + 1, column=column + 1)

    names = [terrain.id if terrain else "-" for terrain in land.terrain]
    rows = [
        " ".join(names[at : at + grid.columns] * across) for at in range(0, grid.size, grid.columns)
    ]
    edges: dict[str, list[list[str]]] = {}
    for (pair, hexside), tile in product(land.hexsides.items(), tiles):
        edges.setdefault(hexside.id, []).append([label(hex, tile) for hex in pair])
    buildings = {label(h, t): b.id for (h, b), t in product(land.layers["building"].items(), tiles)}
    sides: dict[str, Any] = {side: {"units": []} for side in content.records["sides"]}
    for piece, tile in product(content.pieces, tiles):
        unit = {"type": piece.type.id, "arrives": piece.type["arrives"]}
        for key, hex in (("at", piece.at), ("entry", piece.type["entry"])):
            unit |= {} if hex is None else {key: label(hex, tile)}
        list(sides.values())[piece.side]["units"].append(unit)
    whole = {"rows": rows * down, "edges": edges, "buildings": buildings}
    return json.dumps({"scenario": "tiled", "turns": content.turns, "map": whole, "sides": sides})
