"""Telling a whole game from a mod, for a pack that does not say what it requires."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from melthoen.core.diagnostics.errors import PackError, Problem
from melthoen.core.packs.files import is_rules
from melthoen.core.packs.manifest import manifest_of
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.sources import PackSource, Sources
from melthoen.core.packs.yaml_nodes import parse

_OF_A_GAME = {"phases", "units", "terrain"}


def _sections(pack: PackSource) -> set[str]:
    with suppress(PackError):
        roots = (parse(file).root for file in pack.files if not is_rules(file.name))
        return {key for root in roots for key in root.entries}
    return set()


def _other_game(packs: Collection[PackSource]) -> str | None:
    """A pack, other than the default one, that builds on nothing and has a turn of its own."""
    bases = (pack for pack in packs if not pack.requires and pack.id != DEFAULT_PACK)
    return next((pack.id for pack in bases if _sections(pack) >= {"phases", "terrain"}), None)


def game_for_a_mod(loaded: Collection[PackSource]) -> str:
    """What a mod with no `requires` builds on, when it is read after these packs."""
    if any(pack.id == DEFAULT_PACK for pack in loaded):
        return DEFAULT_PACK
    return _other_game(loaded) or DEFAULT_PACK


def mixed_games(sources: Sources) -> Iterator[tuple[Sources, Problem]]:
    """What may be another game beside the default one, by itself, and what to say if it is."""
    game = _other_game(sources.packs)
    over = [pack for pack in sources.packs if DEFAULT_PACK in pack.requires]
    if not (game and over):
        return
    manifest = manifest_of(min(over, key=lambda pack: pack.shipped))
    message = f'"{manifest.id}" builds on the game "{DEFAULT_PACK}", but is loaded with "{game}"'
    hint = f'if it is for "{game}", give it "requires: [{game}]"'
    if all(pack.shipped for pack in over):
        hint = f'leave it out, or write a mod like it for "{game}"'
    alone = tuple(pack for pack in sources.packs if pack.id == game)
    yield replace(sources, packs=alone), Problem(manifest.span, message, hint)


def possible_games(sources: Sources) -> Iterator[tuple[Sources, Problem]]:
    """Each pack that may have forgotten `requires: []`, by itself, and what to say if it has."""
    for pack in sources.packs:
        if pack.shipped or pack.role != "pack" or pack.requires != (DEFAULT_PACK,):
            continue
        with suppress(PackError):
            manifest = manifest_of(pack)
            if manifest.requires is None and _sections(pack) >= _OF_A_GAME:
                message = (
                    f'"{pack.id}" looks like a game of its own, but with no "requires" '
                    f'it is laid over "{DEFAULT_PACK}"'
                )
                problem = Problem(manifest.span, message, 'add the line "requires: []"')
                yield replace(sources, packs=(replace(pack, requires=()),)), problem
