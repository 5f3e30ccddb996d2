"""Stand-ins for what a map expects from a scenario, so that it can be counted and drawn alone."""

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import did_you_mean
from melthoen.core.packs.links import LINKS
from melthoen.core.packs.map_rows import HOLE, TILE, rows_of
from melthoen.core.packs.merging import listed
from melthoen.core.packs.pack_merging import MergedPacks
from melthoen.core.packs.yaml_nodes import Node


def add_stand_ins(merged: MergedPacks, converted: bool) -> None:
    """Make up the terrain of unnamed tiles, links, and the sides and types of the map's pieces."""
    map = merged.root.part("map")
    legend, terrain = map.part("legend").entries, merged.root.part("terrain").entries
    symbols = {node.part("symbol").text for node in terrain.values()} | {HOLE}
    used = {sign: row for row, signs in rows_of(map.part("rows")) for sign in signs}
    for sign, row in used.items():
        named = legend.get(sign) or row.but(value=sign)
        known = named.is_nothing or named.text in symbols or named.text in legend
        if not known and (converted or TILE.fullmatch(named.text)):
            _stand_in(merged, "terrain", "terrain", named)

    variables = merged.root.part("variables").part("hex").entries
    layers = {node.part("layer").text for node in variables.values()}
    if LINKS not in layers and not (converted and LINKS in variables):
        for id, node in map.part(LINKS).without("none").entries.items():
            _stand_in(merged, LINKS, "link", node.but(value=id, span=node.key))

    sides: dict[str, list[Node]] = {}
    for piece in (piece for layer in merged.maps for piece in listed(layer, "units")):
        if type := piece.get("type"):
            _stand_in(merged, "units", "unit type", type)
        name = piece.part("side").text.replace(" ", "_")
        kept = piece.without("side", *_foreign(merged, piece))
        sides.setdefault(name if name.isidentifier() else f"player_{name}", []).append(kept)
    if sides:
        rosters = {
            name: items[0].but(value={"units": items[0].but(value=items)})
            for name, items in sides.items()
        }
        merged.root = merged.rosters.lay(merged.root, map.but(value=rosters), [])


def _foreign(merged: MergedPacks, piece: Node) -> list[str]:
    """A piece's keys that need a field, a variable or a record which only a scenario has."""
    root, keys = merged.root, []
    kinds = root.part("kinds").entries
    sections = {kind.part("singular").text: section for section, kind in kinds.items()}
    fields, variables = kinds["units"].part("fields"), root.part("variables").part("unit")
    for key, node in piece.without("side", "id", "type", "at", "name", "look").entries.items():
        declared = fields.get(key) or variables.get(key)
        section = sections.get(declared.part("type").text) if declared else None
        missing = section and not node.is_nothing and node.text not in root.part(section).entries
        if missing or not (declared or key == "description"):
            name = quoted(node.text if missing else key)
            hint = "a scenario that uses this map must supply it"
            merged.log.warning(
                node.key, f"{name} means nothing without a scenario, and is left out", hint
            )
            keys.append(key)
    return keys


def _stand_in(merged: MergedPacks, section: str, noun: str, named: Node) -> None:
    there, id = merged.root.part(section), named.text
    if id in there.entries or not id:
        return
    if not TILE.fullmatch(id):
        real = [other for other in there.entries if (section, other) not in merged.stand_ins]
        hint = did_you_mean(id, real) or "a scenario that uses this map must supply it"
        merged.log.warning(named.span, f"there is no {noun} {quoted(id)}", hint)
    merged.stand_in(section, id, named)
