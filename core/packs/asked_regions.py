"""Regions that a game's rules name, and that each of its scenarios places."""

from collections.abc import Mapping

from melthoen.core import types
from melthoen.core.packs.content import Field
from melthoen.core.packs.keys import check_keys
from melthoen.core.packs.pack_merging import MergedPacks
from melthoen.core.packs.scalars import check_name, mark_of, text_in
from melthoen.core.packs.values import Values
from melthoen.grammar.positions import Span

ASKED_REGION = {
    "description": "What a scenario should put in it.",
    "optional": "Whether a scenario may leave it out. It is then empty.",
    "source": "printed, inferred or designed, and then where.",
}


def read_asked_regions(
    merged: MergedPacks, values: Values, scenario: Span | None
) -> Mapping[str, Field]:
    """Call it once the map is built. One that is not placed is made, with no hexes."""
    log, placed, found = values.log, values.areas.regions, {}
    for name, node in merged.asked_regions.items():
        if not check_name(name, node, "the name of a region", log):
            continue
        check_keys(log, node, ASKED_REGION, "a region")
        optional = node.get("optional")
        is_optional = optional and values.read(optional, Field("optional", types.FLAG, node.key))
        about, source = text_in(node, "description", log), mark_of(node.get("source"), log)
        found[name] = Field(name, types.AREA, node.key, about, source=source)
        if name not in placed and scenario and not is_optional and name not in log.broken:
            message = f'the scenario does not place the region "{name}", which {node.key} asks for'
            hint = f'add "regions: {{{name}: [...]}}" with its hexes'
            log.error(scenario, message, hint + f". {about}" * bool(about))
        placed.setdefault(name, node.but(value=[], replaced=None))
    return found
