"""Dropping and renaming the packs that a save carries."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from melthoen.core.diagnostics.errors import MelthoenError
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.diagnostics.suggestions import did_you_mean
from melthoen.core.packs.manifest import is_id, manifest_of
from melthoen.core.packs.sources import ENGINE, PackSource, Sources


def check_edits(sources: Sources, drops: Collection[str], renames: Mapping[str, str]) -> None:
    """Raises `MelthoenError` unless each names a saved pack that can be dropped or renamed."""
    packs = {_name(pack): pack for pack in sources.packs}
    known = list(dict.fromkeys([*packs, *sources.plugins]))
    for id in (*drops, *renames):
        if id not in known:
            hint = did_you_mean(id, known) or f"it has {listing(known)}"
            raise MelthoenError(f"the save has no pack {quoted(id)}; {hint}")
    scenarios = [id for id, pack in packs.items() if manifest_of(pack).is_scenario]
    if scenarios and set(scenarios) <= set(drops):
        raise MelthoenError(f"{quoted(scenarios[-1])} is the scenario, so it cannot be dropped")
    taken = {ENGINE, *known}.difference(drops, renames)
    for old, new in renames.items():
        if old in drops or old in sources.plugins or packs[old].role != "pack":
            cause = "is dropped" if old in drops else "is a plugin or a setting"
            raise MelthoenError(f"{quoted(old)} {cause}, so it cannot be renamed")
        if not is_id(new):
            raise MelthoenError(f'{quoted(new)} cannot be an id: use letters, digits and "_"')
        if new in taken:
            raise MelthoenError(f"the save has a pack {quoted(new)} already; drop one of the two")
        taken.add(new)


def edited(sources: Sources, drops: Collection[str], renames: Mapping[str, str]) -> Sources:
    """Less some packs, and with new ids for others. What requires a renamed pack follows it."""
    packs = tuple(
        replace(
            pack,
            id=renames.get(pack.id, pack.id),
            requires=tuple(renames.get(id, id) for id in pack.requires),
        )
        for pack in sources.packs
        if _name(pack) not in drops
    )
    plugins = tuple(name for name in sources.plugins if name not in drops)
    return replace(sources, packs=packs, plugins=plugins)


def check_needs(sources: Sources, drops: Collection[str]) -> None:
    """Raises `MelthoenError` if a pack requires one that has been dropped."""
    there = {*(pack.id for pack in sources.packs), *sources.plugins}
    for id in (id for id in drops if id not in there):
        if needing := [quoted(pack.id) for pack in sources.packs if id in pack.requires]:
            raise MelthoenError(
                f"{quoted(id)} cannot be dropped, since it is required by {listing(needing)}"
            )


def _name(pack: PackSource) -> str:
    """Its id or, for a setting, the path that it sets."""
    return pack.files[0].text.partition("=")[0].strip() if pack.role == "setting" else pack.id
