"""Finding a pack that may be a whole game, but has forgotten to say `requires: []`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from melthoen.core.diagnostics.errors import PackError, Problem
from melthoen.core.packs.files import is_rules
from melthoen.core.packs.manifest import manifest_of
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.sources import Sources
from melthoen.core.packs.yaml_nodes import parse

_OF_A_GAME = {"phases", "units", "terrain"}


def possible_games(sources: Sources) -> Iterator[tuple[Sources, Problem]]:
    """Each such pack by itself, and what to say if it does better so."""
    for pack in sources.packs:
        if pack.shipped or pack.role != "pack" or pack.requires != (DEFAULT_PACK,):
            continue
        with suppress(PackError):
            roots = (parse(file).root for file in pack.files if not is_rules(file.name))
            manifest, sections = manifest_of(pack), {key for root in roots for key in root.entries}
            if manifest.requires is None and sections >= _OF_A_GAME:
                message = (
                    f'"{pack.id}" looks like a game of its own, but with no "requires" '
                    f'it is laid over "{DEFAULT_PACK}"'
                )
                problem = Problem(manifest.span, message, 'add the line "requires: []"')
                yield replace(sources, packs=(replace(pack, requires=()),)), problem
