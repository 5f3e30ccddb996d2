"""A campaign's `Sources`: every pack that any battle needs, and an index that says which is which.

They cannot be loaded as one game. `Library` picks out the packs of each battle.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from melthoen.core.diagnostics.errors import MelthoenError, PackError, refuse
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs.campaign_section import CAMPAIGNS
from melthoen.core.packs.campaigns.outline import Battle
from melthoen.core.packs.files import is_rules
from melthoen.core.packs.load_order import check_together, foundations, load_order
from melthoen.core.packs.manifest import manifest_of
from melthoen.core.packs.pack_merging import MergedPacks
from melthoen.core.packs.pack_tree import PackTree, read_tree
from melthoen.core.packs.saved_packs import check_edits, edited
from melthoen.core.packs.sources import ENGINE, PackSource, Sources
from melthoen.core.packs.yaml_nodes import Node, parse
from melthoen.grammar.positions import Source, Span


@dataclass
class Index:
    campaign: str = ""
    own: list[str] = field(default_factory=list)
    """The pack that was named for the campaign."""
    mods: list[str] = field(default_factory=list)
    named: dict[str, str] = field(default_factory=dict)
    """The pack that each mention of a scenario or a mod leads to, by its `mention`."""

    def as_pack(self) -> PackSource:
        file = Source("the campaign's index", json.dumps(asdict(self)))
        return PackSource("the campaign", (file,), role="campaign")


def mention(shelf: str, node: Node) -> str:
    return f"{shelf} {node.text} in {node.pack}"


def is_campaign(sources: Sources) -> bool:
    return any(pack.role == "campaign" for pack in sources.packs)


def roots_with(pack: PackSource, key: str) -> Iterator[Node]:
    """Those of its files that have a top-level key. A faulty one is reported as it loads."""
    for file in pack.files:
        if key in file.text and not is_rules(file.name):
            with suppress(PackError):
                if (root := parse(file, pack.id).root).get(key):
                    yield root


class Library:
    def __init__(self, sources: Sources, index: Index | None = None) -> None:
        self.sources, self.index = sources, index or _index_of(sources)
        self.packs = {pack.id: pack for pack in sources.packs if pack.role == "pack"}
        self.settings = [pack for pack in sources.packs if pack.role == "setting"]

    def under(self, ids: Iterable[str]) -> dict[str, PackSource]:
        """Some packs, each after all that it requires."""
        found: dict[str, PackSource] = {}
        started: set[str] = set()

        def take(id: str) -> None:
            if id in self.packs and id not in started:
                started.add(id)
                for other in self.packs[id].requires:
                    take(other)
                found[id] = self.packs[id]

        for id in ids:
            take(id)
        return found

    def campaigns(self, log: Log) -> Node | None:
        """The section, with every mod and setting laid over it. None if it is a pack's own kind."""
        given = self.under([*self.index.own, *self.index.mods])
        if any(root.part("kinds").get(CAMPAIGNS) for p in given.values() for root in _kinds(p)):
            return None
        manifests = {pack.id: manifest_of(pack) for pack in (*given.values(), *self.settings)}
        packs = [*load_order(list(given.values()), manifests), *self.settings]
        top = Span(Source(ENGINE, ""))
        merged = MergedPacks(log, Node({}, top, top, ENGINE), foundations(packs, manifests))
        for pack in packs:
            is_concerned = any(CAMPAIGNS in file.text for file in pack.files)
            if is_concerned and (pack.role == "pack" or changes_the_campaign(pack)):
                layer = read_tree(pack, log, merged.root)
                tree = layer.tree.without(*layer.tree.entries.keys() - {CAMPAIGNS})
                removals = [one for one in layer.removals if one.text.startswith(f"{CAMPAIGNS}.")]
                merged.lay(pack, PackTree(tree, removals=removals), is_scenario=False)
        merged.finish()
        return merged.root.part(CAMPAIGNS)

    def without_mods(self) -> Sources | None:
        if not (self.index.mods or self.settings):
            return None
        index = replace(self.index, mods=[]).as_pack()
        return replace(self.sources, packs=(index, *self.packs.values()))

    def named(self, shelf: str, node: Node) -> str:
        if (id := self.index.named.get(mention(shelf, node))) is None:
            raise _damaged()
        return id

    def of_battle(self, battle: Battle) -> Sources:
        """Its scenario, the campaign's pack, its own mods, those of the user's mods that can go
        with that scenario, and the settings."""
        scenario = self.named("scenarios", battle.scenario)
        base = self.under([scenario])
        for own in self.index.own:
            if others := self._games([own]) - base.keys():
                message = f'"{scenario}" is not a scenario of {listing(sorted(others))}, which the '
                hint = f'in {self.packs[own].files[0].name}, name its game under "requires"'
                hint += '; for battles of several games, write "requires: []"'
                refuse(battle.scenario.span, f'{message}pack "{own}" builds on', hint)
        own_mods = [self.named("packs", mod) for mod in battle.mods]
        first, last = (
            [id for id in ids if self._fits(id, base)] for ids in (self.index.own, self.index.mods)
        )
        given = self.under([scenario, *first, *own_mods, *last])
        manifests = {id: manifest_of(pack) for id, pack in given.items()}
        packs = load_order(list(given.values()), manifests)
        check_together(packs, manifests)
        needed = {*given, *own_mods, *(id for pack in packs for id in pack.requires)}
        wanted = {*self.packs, *self.index.named.values()}
        wanted.update(id for pack in self.packs.values() for id in pack.requires)
        plugins = tuple(name for name in self.sources.plugins if name not in wanted - needed)
        settings = (pack for pack in self.settings if not changes_the_campaign(pack))
        return replace(self.sources, packs=(*packs, *settings), plugins=plugins)

    def _games(self, ids: Iterable[str]) -> set[str]:
        roots = (pack for pack in self.under(ids).values() if not pack.requires)
        return {
            pack.id
            for pack in roots
            if any(roots_with(pack, "phases")) and not manifest_of(pack).is_scenario
        }

    def _fits(self, mod: str, base: dict[str, PackSource]) -> bool:
        """Not if it is for another scenario, or another game."""
        scenarios = {id for id, pack in self.under([mod]).items() if manifest_of(pack).is_scenario}
        return scenarios | self._games([mod]) <= base.keys()


def check_campaign_edits(
    sources: Sources, drops: Collection[str], renames: Mapping[str, str]
) -> None:
    """Raises `MelthoenError` unless each names a saved pack that can be dropped or renamed."""
    index = _index_of(sources)
    for id in (id for id in drops if id in (*index.own, *index.named.values())):
        raise MelthoenError(f"{quoted(id)} is part of the campaign, so it cannot be dropped")
    check_edits(without_index(sources), drops, renames)


def edited_campaign(
    sources: Sources, drops: Collection[str], renames: Mapping[str, str]
) -> Sources:
    """Less some packs, and with new ids for others."""
    old, sources = _index_of(sources), edited(without_index(sources), drops, renames)
    own, mods = (
        [renames.get(id, id) for id in ids if id not in drops] for ids in (old.own, old.mods)
    )
    index = Index(old.campaign, own, mods)
    for key, id in old.named.items():
        what, _, pack = key.rpartition(" in ")
        index.named[f"{what} in {renames.get(pack, pack)}"] = renames.get(id, id)
    return replace(sources, packs=(index.as_pack(), *sources.packs))


def without_index(sources: Sources) -> Sources:
    return replace(sources, packs=tuple(pack for pack in sources.packs if pack.role != "campaign"))


def _kinds(pack: PackSource) -> Iterator[Node]:
    return roots_with(pack, "kinds") if any(CAMPAIGNS in f.text for f in pack.files) else iter(())


def changes_the_campaign(setting: PackSource) -> bool:
    return setting.files[0].text.partition(".")[0].strip() == CAMPAIGNS


def _damaged() -> MelthoenError:
    return MelthoenError("the saved packs are damaged: the campaign's index does not fit them")


def _index_of(sources: Sources) -> Index:
    try:
        (text,) = (pack.files[0].text for pack in sources.packs if pack.role == "campaign")
        index = Index(**json.loads(text))
        names = [index.campaign, *index.named.values(), *index.own + index.mods]
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise _damaged() from None
    if not all(type(name) is str for name in names) or type(index.own) is not list:
        raise _damaged()
    return index
