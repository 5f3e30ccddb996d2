"""Notes about mods that nothing in a scenario can use."""

from collections.abc import Iterator

from melthoen.core.api import Content, Problem, listing
from melthoen.core.api.analysis import Reach, reach_of
from melthoen.core.api.catalogue import Loaded, Record, givers_of, written_at
from melthoen.core.api.packs import CONTENT_KEYS, PackSource, packs_with_piece

_ONLY_IF_USED = ("constants", "tables", "variables", "kinds")


def idle_mods(loaded: Loaded) -> list[Problem]:
    """A note for each mod that is sure to leave the game as it was, for want of something."""
    content = loaded.content
    scenario = next((pack for pack in reversed(content.packs) if pack.is_scenario), None)
    if scenario is None:
        return []
    packs = {pack.id: pack for pack in content.packs}
    own = {scenario.id, *scenario.builds_on}
    mods = [pack for pack in loaded.sources.packs if pack.role == "pack" and pack.id not in own]
    unsure = [mod for mod in mods if not _changes_the_scenario(loaded, mod)]
    if not unsure:
        return []
    reach = reach_of(loaded, [mod.id for mod in unsure])
    notes: dict[str, Problem] = {}
    for mod in unsure:
        if mod.id in reach.acting or _changes_what_is_there(content, mod, reach):
            continue
        if lacking := _lacking(content, mod, packs[mod.id].builds_on - own, reach):
            notes = {id: note for id, note in notes.items() if id not in mod.requires}
            message = f'nothing in the scenario "{scenario.id}" can use the mod "{mod.id}": '
            message += f"it has no {listing([record.id for record in lacking], 'or')}"
            notes[mod.id] = Problem(packs[mod.id].span, message, _fix(content, lacking[0]), "note")
    return list(notes.values())


def _changes_the_scenario(loaded: Loaded, mod: PackSource) -> bool:
    """Whether it does something that counts whatever the pieces and the map are."""
    keys = [key for key in (*CONTENT_KEYS, "sides") if key not in _ONLY_IF_USED]
    return (
        any(mod.id in givers_of(loaded.content, key) for key in keys)
        or any(pack.id == mod.id for pack in loaded.rules.removers.values())
        or (mod.id in loaded.sources.plugins and bool(loaded.sources.observers()))
    )


def _given(content: Content, mod: str) -> Iterator[Record]:
    for section, records in content.records.items():
        if mod in givers_of(content, section):
            yield from (
                one for id, one in records.items() if mod in givers_of(content, section, id)
            )


def _removed(content: Content, mod: PackSource) -> Iterator[Record | None]:
    """For each of its removals, the record that loses a field, or None for anything else."""
    for (path, _), span in content.removed.items():
        if span.source in mod.files:
            section, id, *_ = *path.split("."), ""
            yield content.records.get(section, {}).get(id)


def _changes_what_is_there(content: Content, mod: PackSource, reach: Reach) -> bool:
    def alters(*keys: str) -> bool:
        return mod.id in givers_of(content, *keys)[1:]

    for record in _given(content, mod.id):
        section, fields = record.section, content.kinds[record.section].fields
        if reach.has(section, record.id) or (section == "phases" and alters(section, record.id)):
            for name in written_at(content, section, record.id).entries.keys() - {"source"}:
                is_own = givers_of(content, "kinds", section, "fields", name)[:1] == [mod.id]
                is_unread = is_own and fields[name].span not in reach.named
                if mod.id in givers_of(content, section, record.id, name) and not is_unread:
                    return True
            if not alters(section, record.id):
                return True
    figures = [("constants", id, found.span) for id, found in content.constants.items()]
    figures += [("tables", id, found.span) for id, found in content.tables.items()]
    declared: list[tuple[str, ...]] = [
        ("kinds", id, "fields", name) for id, kind in content.kinds.items() for name in kind.fields
    ]
    declared += [
        ("variables", owner, name) for owner, its in content.variables.items() for name in its
    ]
    return (
        any(alters(section, id) and span in reach.named for section, id, span in figures)
        or any(alters(*keys) for keys in declared)
        or any(not one or reach.has(one.section, one.id) for one in _removed(content, mod))
    )


def _lacking(
    content: Content, mod: PackSource, beneath: frozenset[str], reach: Reach
) -> list[Record]:
    """What the scenario would need: pieces or places if that can be told, or else any record."""

    def absent(records: list[Record]) -> list[Record]:
        return [one for one in dict.fromkeys(records) if not reach.has(one.section, one.id)]

    placed = {"units", "terrain", "hexsides", "links"}
    placed |= {field.type.of for field in content.variables["hex"].values() if field.layer}
    given = absent([*_given(content, mod.id), *filter(None, _removed(content, mod))])
    touched = given + absent(list(reach.records_named_by(mod.id)))
    everything = absent(
        [one for name in sorted(placed) for one in content.records.get(name, {}).values()]
    )
    holders = [
        one
        for one in everything
        if any(
            one[name] is other for name in content.kinds[one.section].fields for other in touched
        )
    ]
    brought = [one for one in everything if givers_of(content, one.section, one.id)[0] in beneath]
    for records in (given, touched, holders, brought):
        if found := [one for one in records if one.section in placed]:
            return [one for one in found if one.section == "units"] or found
    return [one for one in given if one.section not in ("phases", "dice")]


def _fix(content: Content, record: Record) -> str:
    grid = content.map.grid
    hex = grid.label(grid.hexes[0]) if grid.hexes else "HEX"
    layers = {
        field.type.of: field.layer for field in content.variables["hex"].values() if field.layer
    }
    if record.section == "units":
        line = f"sides: {{player 1: {{units: [{{type: {record.id}, at: HEX}}]}}}}"
        hint = f'give a side one, in the scenario or in a mod: "{line}"'
        mods = packs_with_piece(record.id, [pack.id for pack in content.packs])
        return f"add --mod {mods[0]}, or {hint}" if mods else hint
    if key := (layers | {"terrain": "terrain"}).get(record.section):
        line = f"map: {{{key}: {{{hex}: {record.id}}}}}"
        return f'put one on the map, in the scenario or in a mod: "{line}"'
    if record.section == "hexsides":
        return 'put one on the map, under "edges"'
    if record.section == "links":
        return 'put one on the map, under "links"'
    return "give it to something that is in the scenario, or name it in a rule"
