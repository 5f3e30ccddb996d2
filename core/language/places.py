"""A record that the map places stands for its hex, or for all its hexes where an area will do."""

from melthoen.core import types
from melthoen.core.board.grid import area_of
from melthoen.core.language.context import Context
from melthoen.core.language.symbols import Expr, Fault
from melthoen.core.packs.content import Record, several_hexes
from melthoen.grammar.tree import Node


def place_called(context: Context, name: str) -> Record | None:
    content = context.content
    sections = (v.type.of for v in content.variables["hex"].values() if v.layer)
    records = (
        record for section in sections for record in content.records.get(section, {}).values()
    )
    found = [record for record in records if record.is_called(name)]
    return next((record for record in found if record.id == name), found[0] if found else None)


def as_place(context: Context, node: Node, name: str, wanted: types.Type | None) -> Expr | None:
    """None unless a hex or an area is wanted, and a map could place the record of that name."""
    if wanted is None or wanted.name not in ("hex", "area"):
        return None
    if (record := place_called(context, name)) is None:
        return None
    map = context.content.map
    context.use(node, record.section, record.span, record["description"], wanted.present())
    hexes = map.places.get(record, []) if map.grid.hexes else [0]
    if not hexes:
        raise Fault(node, f'"{name}" is not on this map', "place it, or name a hex")
    if len(hexes) == 1:
        return Expr(context.constant(hexes[0]), types.HEX)
    if wanted.name == "area":
        return Expr(context.constant(area_of(hexes)), types.AREA)
    raise Fault(node, several_hexes(map.grid, name, hexes), "give the label of one, in quotes")
