"""From a campaign's id or path to its `Sources`."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from melthoen.core.diagnostics.command_lines import command_line
from melthoen.core.diagnostics.errors import MelthoenError, PackError, fault, refuse
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs import plugins
from melthoen.core.packs.campaign_section import CAMPAIGNS, in_full
from melthoen.core.packs.campaigns.library import Index, Library, mention, roots_with, without_index
from melthoen.core.packs.campaigns.outline import read_outline
from melthoen.core.packs.files import Place, is_yaml, shown
from melthoen.core.packs.installed import Catalogue, is_map, main_file, peek
from melthoen.core.packs.manifest import Manifest, Need, manifest_of
from melthoen.core.packs.pack_reader import PackReader, PathOrId, Unsaved, listed_mods
from melthoen.core.packs.sources import Sources
from melthoen.core.packs.yaml_nodes import Node, parse
from melthoen.grammar.positions import Source


def read_campaign(
    target: PathOrId,
    mods: Iterable[PathOrId] = (),
    settings: Iterable[str] = (),
    *,
    overlay: Unsaved = None,
) -> Sources:
    """`target` is a campaign's id, or the id or path of a pack that holds one."""
    reader = _Reader(Sources(), overlay)
    index = Index(mods=reader.note_mods(mods))
    place, index.campaign = reader.find_campaign(target)
    index.own = [reader.note(place)]
    return reader.read_all(index, settings, shown(os.fspath(target)))


def add_campaign_mods(
    sources: Sources, mods: Iterable[PathOrId] = (), settings: Iterable[str] = ()
) -> Sources:
    """With further mods. One with the id of a pack already there takes its place."""
    index = Library(sources).index
    reader = _Reader(without_index(sources), None)
    new = reader.note_mods(mods)
    index.mods += [id for id in new if id not in reader.packs]
    return reader.read_all(index, settings, index.campaign)


def names_a_campaign(target: PathOrId, mods: Iterable[PathOrId] = ()) -> bool:
    """Whether it stands for a campaign where a scenario would do too. A scenario comes first."""
    mods = listed_mods(mods)
    with suppress(MelthoenError):
        reader = _Reader(Sources(), None)
        reader.note_mods(mods)
        try:
            place = reader.locate(target, ("scenarios", "packs", "maps"))
        except PackError:
            return bool(reader.find_campaign(target))
        if place and not is_map(place) and (manifest := peek(place)):
            return not manifest.is_scenario and bool(campaigns_of(place, mods))
    return False


def campaigns_of(place: Place, others: Iterable[PathOrId] = ()) -> dict[str, Node]:
    """Those that a pack writes or changes. None, if `campaigns` is a kind of its game's own."""
    written = _written(place)
    if written:
        with suppress(MelthoenError):
            reader = _Reader(Sources(), None)
            reader.note_mods(others)
            index = Index(own=[reader.take_place(place)])
            if Library(reader.unordered(()), index).campaigns(Log()) is None:
                return {}
    return written


def files_named(place: Place) -> Iterator[Node]:
    """Where a pack's campaigns give the path of a scenario or a mod."""
    log = Log()
    for id, node in campaigns_of(place).items():
        whole = in_full(node.but(value={id: node}), log).entries[id]
        for battle in read_outline(id, whole, log).battles.values():
            yield from (one for one in (battle.scenario, *battle.mods) if _is_path(one.text, place))


def _is_path(text: str, beside: Place) -> bool:
    folder = posixpath.dirname(beside.path)
    return is_yaml(text) and beside.store.find(posixpath.join(folder, text)) is not None


def installed_campaigns(catalogue: Catalogue) -> dict[str, tuple[Place, Node]]:
    """By id, with the pack that each comes from. A mod of one comes after its own pack."""
    found: dict[str, tuple[Place, Node]] = {}
    for place in _places(catalogue):
        for id, node in campaigns_of(place).items():
            manifest, first = peek(place), found.get(id)
            needs = (peek(first[0]) or manifest) if first else None
            if not needs or any(manifest and it.id == manifest.id for it in needs.requires or ()):
                found[id] = place, node
    return found


def _places(catalogue: Catalogue) -> Iterator[Place]:
    catalogue.add_path()
    finders: list[Callable[[], Place]] = list(catalogue.shelves["packs"].values())
    for find in finders:
        with suppress(MelthoenError):
            yield find()


def _written(place: Place) -> dict[str, Node]:
    found: dict[str, Node] = {}
    with suppress(MelthoenError):
        own = place.store.walk(skip=("scenarios", "maps", "tests"))
        for path in filter(is_yaml, [main_file(place) or ""] if place.path else own):
            if CAMPAIGNS in (source := place.store.source(path)).text:
                section = parse(source).root.part(CAMPAIGNS)
                listed = (item for item in section.items if item.get("id"))
                found |= section.entries or {item.part("id").text: item for item in listed}
    return found


class _Reader(PackReader):
    def __init__(self, sources: Sources, overlay: Unsaved) -> None:
        self.places: dict[str, Place] = {}
        super().__init__(sources, overlay)

    def take(
        self, manifest: Manifest, files: list[Source], place: Place | None, default: list[str]
    ) -> None:
        if place:
            self.places[manifest.id] = place
        super().take(manifest, files, place, default)

    def note_mods(self, mods: Iterable[PathOrId]) -> list[str]:
        places = (self.locate(mod, ("packs", "scenarios")) for mod in listed_mods(mods))
        return list(dict.fromkeys(filter(None, map(self.note, places))))

    def find_campaign(self, target: PathOrId) -> tuple[Place, str]:
        """The pack, and the campaign's id unless the pack is to say which.

        A pack that was given comes before an installed one, unless it may be a mod of that.
        """
        text = os.fspath(target)
        holders = [place for place in self.given.values() if text in _written(place)]
        if holders and text not in installed_campaigns(self.catalogue):
            return next((one for one in holders if not self._builds_on(one)), holders[0]), text
        if game := next(filter(_is_a_game, holders), None):
            return game, text
        try:
            place = self.locate(target, ("packs", "scenarios"))
        except PackError:
            if os.path.exists(text) or any(sign in text for sign in ("/", os.sep, ".")):
                raise
            place = None
        if place and not is_map(place) and (own_ids := _written(place)):
            return place, text if text in own_ids else ""
        known = installed_campaigns(self.catalogue)
        if text in known:
            manifest = peek(installed := known[text][0])
            return self.given.get(manifest.id if manifest else "", installed), text
        if place is None:
            own = [id for given in self.given.values() for id in _written(given)]
            hint = nearest(text, [*own, *known])
            raise fault(shown(text), f"there is no campaign or file {quoted(shown(text))}", hint)
        return place, ""

    def _builds_on(self, place: Place) -> bool:
        """Whether a pack only changes the campaigns of another that was given."""
        manifest = peek(place)
        others = (self.given.get(need.id) for need in (manifest and manifest.requires) or ())
        return any(other and _written(other).keys() & _written(place) for other in others)

    def read_all(self, index: Index, settings: Iterable[str], typed: str) -> Sources:
        for id in [*index.own, *self.given]:
            if id in self.given:
                self.take_place(self.given.pop(id))
        index.mods = [id for id in index.mods if id not in index.own]
        log, settings = Log(), [settings] if isinstance(settings, str) else list(settings)
        section = Library(self.unordered(settings), index).campaigns(log)
        if section is None:
            message = f'"{CAMPAIGNS}" is a kind of this game\'s own, so it can have no campaign'
            refuse(typed, message, "give that kind another name")
        if not log.errors:
            index.campaign = self._chosen(index, section, typed)
            outline = read_outline(index.campaign, section.entries[index.campaign], log)
            for battle in outline.battles.values():
                named = [("scenarios", battle.scenario), *(("packs", m) for m in battle.mods)]
                for shelf, node in named:
                    self._follow(index, shelf, node, log)
        if log.errors:
            raise PackError(log.problems)
        sources = self.unordered(settings)
        return replace(sources, packs=(index.as_pack(), *sources.packs))

    def _chosen(self, index: Index, section: Node, typed: str) -> str:
        if index.campaign:
            if index.campaign not in section.entries:
                refuse(typed, f'the campaign "{index.campaign}" has been removed')
            return index.campaign
        pack = self.packs[index.own[0]]
        own = _written(self.places[pack.id])
        ids = [id for id in section.entries if id in own] or list(section.entries)
        if not ids:
            for file in (file for file in pack.files if is_yaml(file.name)):
                parse(file)  # a fault in the YAML may be why none is found
            slip = next((root.entries["campaign"] for root in roots_with(pack, "campaign")), None)
            hint = f'write one under "{CAMPAIGNS}:", with its id on the next line'
            if manifest_of(pack).is_scenario:
                hint = f"it is a scenario; play it with: melthoen run {command_line(typed)}"
            refuse(slip.key if slip else typed, "there is no campaign in this pack", hint)
        if len(ids) > 1:
            example = command_line(ids[0], "--mod", typed)
            hint = f"name the one to play, as in: melthoen campaign {example}"
            refuse(typed, f"this pack holds {len(ids)} campaigns: {listing(ids)}", hint)
        return ids[0]

    def _follow(self, index: Index, shelf: str, node: Node, log: Log) -> None:
        if mention(shelf, node) not in index.named and node.text:
            try:
                index.named[mention(shelf, node)] = self._read_named(shelf, node)
            except PackError as error:
                for problem in error.problems:
                    log.add(problem)

    def _read_named(self, shelf: str, node: Node) -> str:
        """A path starts from the pack that gives it, and cannot leave it."""
        text, beside, noun = node.text, self.places.get(node.pack), shelf.removesuffix("s")
        is_scenario = text in self.packs and manifest_of(self.packs[text]).is_scenario
        if text in self.packs and is_scenario == (shelf == "scenarios"):
            return text
        place = self.catalogue.find(text, shelf)
        if shelf == "packs" and not place and text in plugins.entry_points():
            return self.fetch(Need(text, node.span))
        if beside and not place and any(sign in text for sign in "./\\"):
            path = beside.store.follow(posixpath.dirname(beside.path), text, node.span)
            place = Place(beside.store, path, beside.shipped)
        if place is None:
            files = beside.store.names(posixpath.dirname(beside.path)) if beside else {}
            near = [name for name in files if is_yaml(name) and name.startswith(f"{text}.")]
            hint = f'for the file, write "{near[0]}"' if near else ""
            hint = hint or nearest(text, self.catalogue.ids(shelf))
            refuse(node.span, f"there is no {noun} {quoted(text)}", hint)
        manifest = None if is_map(place) else peek(place)
        if manifest is None or manifest.is_scenario != (shelf == "scenarios"):
            hint = 'a scenario starts with "scenario: its_id", and a mod does not'
            refuse(node.span, f"{quoted(text)} is not a {noun}", hint)
        id = self.told_apart(manifest, place).id
        if id not in self.packs:
            return self.take_place(place)
        if (first := self.places.get(id)) and _where(first) != _where(place):
            message = f'{place.name} has the id "{id}", and so has {first.name}'
            refuse(node.span, message, "give one of them another id")
        return id


def _is_a_game(place: Place) -> bool:
    manifest = peek(place)
    return manifest is not None and manifest.requires == () and bool(place.members("scenarios"))


def _where(place: Place) -> str:
    return place.store.real(place.path) or place.name
