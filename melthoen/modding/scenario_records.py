"""The records that a scenario brings, such as its aims, whatever the game calls them."""

from collections.abc import Iterator

from melthoen.core.api import Content, Record
from melthoen.core.packs.merging import layers_of


def own_records(content: Content) -> Iterator[Record]:
    """Those first given by the scenario or a mod of it, or of a kind that the game leaves empty."""
    assert content.tree
    scenarios = {pack.id for pack in content.packs if pack.is_scenario}
    scenarios |= {pack.id for pack in content.packs if pack.builds_on & scenarios}
    for section, records in content.records.items():
        if section in ("sides", "units", "phases", "terrain", "hexsides", "dice"):
            continue
        nodes = content.tree.part(section)
        declarer = layers_of(content.tree.part("kinds").part(section))[0].pack
        givers = {id: layers_of(nodes.part(id))[0].pack for id in records}
        left_empty = declarer not in givers.values() and not scenarios.isdisjoint(givers.values())
        yield from (one for id, one in records.items() if left_empty or givers[id] in scenarios)
