"""From `Sources` to `Content`: merge the packs, and then read each value by its declaration."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from importlib import resources

from melthoen.core import types
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs import plugins
from melthoen.core.packs.asked_regions import read_asked_regions
from melthoen.core.packs.content import Content, Field, Pack
from melthoen.core.packs.dice import read_faces
from melthoen.core.packs.files import is_rules, is_yaml
from melthoen.core.packs.kinds import Declarations
from melthoen.core.packs.links import with_links_kind
from melthoen.core.packs.load_order import foundations
from melthoen.core.packs.lone_map import add_stand_ins
from melthoen.core.packs.manifest import manifest_of
from melthoen.core.packs.maps import MapBuilder
from melthoen.core.packs.pack_merging import MergedPacks
from melthoen.core.packs.pack_tree import read_tree
from melthoen.core.packs.records import fill_records, make_records, with_defaults
from melthoen.core.packs.retired import without_retired
from melthoen.core.packs.scalars import text_in
from melthoen.core.packs.scenario import ScenarioBuilder
from melthoen.core.packs.sources import ENGINE, NAMESAKE, PackSource, Sources
from melthoen.core.packs.tables import read_constants, read_tables
from melthoen.core.packs.total_size import TotalSize
from melthoen.core.packs.translations import load_phrasebook, translated
from melthoen.core.packs.validation import Validator, check_declarations
from melthoen.core.packs.values import Values
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.positions import Source, Span


@cache
def engine_pack() -> PackSource:
    folder = resources.files("melthoen.core") / "engine_pack"
    names = [file.name for file in folder.iterdir() if is_yaml(file.name) or is_rules(file.name)]
    names.sort(key=lambda name: (name != "pack.yaml", name))
    files = (Source(f"{ENGINE}/{name}", (folder / name).read_text("utf-8")) for name in names)
    return PackSource(ENGINE, tuple(files), shipped=True)


def load_content(sources: Sources, *, thorough: bool = False) -> Content:
    """All that the packs hold, with every fault in `problems`.

    Raises `PackError` only when it cannot go on: at a limit, or after too many errors. The
    packs that come with the engine are held against their schemas in full only if `thorough`.
    """
    log = Log()
    merged, packs = _merge(sources, log, thorough)
    content = _read(merged, packs, Validator(log, trusted=not thorough and _built_in(sources)))
    content = replace(content, functions=tuple(plugins.functions(sources.plugins)))
    if not log.errors:
        for problem in plugins.checks(sources.plugins, content):
            log.add(problem)
    content = translated(content, load_phrasebook(sources, log))
    return replace(content, problems=log.problems)


def _built_in(sources: Sources) -> bool:
    """Whether all is the engine's own, read from its files and not out of a save."""
    on_disk = all(file.name in sources.paths for pack in sources.packs for file in pack.files)
    return on_disk and not sources.plugins and all(pack.shipped for pack in sources.packs)


def _merge(sources: Sources, log: Log, thorough: bool) -> tuple[MergedPacks, list[Pack]]:
    given = [engine_pack(), *without_retired(sources.packs)]
    total = TotalSize()
    for file in (file for pack in sources.packs for file in pack.all_files()):
        total.add(file)
    manifests = {pack.id: manifest_of(pack) for pack in given}
    builds_on = foundations(given, manifests)
    top = Span(given[0].files[0])
    merged, packs = MergedPacks(log, Node({}, top, top, ENGINE), builds_on), []
    for pack in given:
        about, layer = manifests[pack.id], read_tree(pack, log, merged.root)
        if thorough or not pack.shipped:
            check_declarations(layer.tree, log)
        merged.lay(pack, layer, about.is_scenario)
        packs.append(
            Pack(
                pack.id,
                about.version,
                tuple(layer.rules),
                builds_on[pack.id],
                about.span,
                about.is_scenario,
                pack.shipped,
                about.language,
                about.title,
                about.description,
                about.author,
                about.licence,
                frozenset(need.id for need in about.after),
            )
        )
    merged.finish()
    if not merged.scenarios and any(pack.role == "map" for pack in given):
        add_stand_ins(merged, bool(log.converted))
        merged.alone = True
    merged.root = with_links_kind(merged.root)
    return merged, packs


def _read(merged: MergedPacks, packs: list[Pack], validator: Validator) -> Content:
    root, log = merged.root, merged.log
    declared = Declarations(root, validator)
    declared.unknown_sections(root)
    values = Values(declared, validator, merged)
    make_records(root, values)
    faces = read_faces(values)
    map = MapBuilder(merged, values).build()
    scenario = next((pack for pack in reversed(packs) if pack.is_scenario), None)
    asked_regions = read_asked_regions(merged, values, scenario.span if scenario else None)

    declared.looks = with_defaults(declared.looks, root.part("look_fields"), values)
    shelves = {name: root.part("kinds").part(name).part("fields") for name in declared.kinds}
    kinds = {
        name: replace(kind, fields=with_defaults(kind.fields, shelves[name], values))
        for name, kind in declared.kinds.items()
    }
    variables = {
        owner: with_defaults(fields, root.part("variables").part(owner), values)
        for owner, fields in declared.variables.items()
    }
    for name, kind in kinds.items():
        others = ("units", *variables["side"]) if name == "sides" else ()
        fill_records(kind, shelves[name], values, others)
    constants = read_constants(root.part("constants"), values)
    tables = read_tables(root.part("tables"), values)
    regions = {name: values.areas.region(name) for name in values.areas.regions}

    builder = ScenarioBuilder(merged, values, kinds, variables)
    pieces, turns = builder.pieces(), builder.turns()
    side_variables = tuple(builder.starting("side", side) for side in builder.sides.values())
    start, start_phase = builder.start()
    if scenario:
        builder.check_whole(scenario.span)
    else:
        builder.check_waiting()
    if not (scenario or merged.alone):
        pieces, side_variables, values.records["sides"] = (), (), {}
    report, strength = _report(root.part("report"), variables["unit"], log)
    story = text_in(root, "story", log)
    values.report_gathered()

    sections = {name: root.part(name).but(value=nodes) for name, nodes in values.nodes.items()}
    there: dict[str, Collection[str]] = {
        "constants": constants,
        "tables": tables,
        "regions": regions,
        **values.records,
    }
    return Content(
        tuple(packs),
        kinds,
        values.records,
        variables,
        constants,
        tables,
        regions,
        map,
        pieces,
        side_variables,
        start,
        start_phase,
        report,
        scenario=scenario.id.removesuffix(NAMESAKE) if scenario else "",
        title=(scenario.title or scenario.id.removesuffix(NAMESAKE)) if scenario else "",
        story=story or (scenario.description if scenario else ""),
        turns=turns,
        removed={
            (".".join(path[:-1]), path[-1]): span
            for path, span in log.removed.items()
            if path[-1] not in there.get(path[0], ()) or len(path) > 2
        },
        broken=frozenset(log.broken if log.errors else ()) - {""},
        look_fields=declared.looks,
        faces=faces,
        asked_regions=asked_regions,
        strength=strength,
        tree=root.with_entries(**sections),
    )


def _report(
    node: Node, variables: dict[str, Field], log: Log
) -> tuple[dict[str, str], Field | None]:
    """The variables, and any other strength. Only the rules can say whether that exists."""
    report, strength = {}, None
    for key, name in node.entries.items():
        if name.text in variables:
            report[key] = name.text
        elif key == "strength" and name.text and not name.is_nothing:
            strength = Field(name.text, types.NUMBER, name.span)
        elif not name.is_nothing:
            log.unknown(name.span, "unit variable", name.text, variables, "variables", "unit")
    return report, strength
